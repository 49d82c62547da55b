"""PyInstaller's recipe for the double-click app: one folder."""

import platform
import re
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.utils.hooks import collect_data_files

ROOT = Path(globals()["SPECPATH"]).parent.parent
WORK = Path(globals()["workpath"])
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PROJECT = PYPROJECT["project"]

sys.path.insert(0, str(ROOT))
from gui.shell.licences import notices, package_notice, packages  # noqa: E402

UNUSED_MODULES = [
    *("PySide6." + name for name in ("QtDBus", "QtDesigner", "QtNetwork", "QtQml", "QtQuick")),
    *("PySide6." + name for name in ("QtSql", "QtTest", "QtUiTools", "QtXml")),
    *("PIL." + name for name in ("AvifImagePlugin", "ImageCms", "ImageFont", "ImageTk")),
    *("PIL._" + name for name in ("avif", "imagingcms", "imagingft", "imagingtk", "webp")),
    *("numpy." + name for name in ("f2py", "fft", "polynomial", "testing")),
    *("babel", "hypothesis", "matplotlib", "mypy", "pandas", "pytest", "scipy", "setuptools"),
    "sklearn",
    *(
        "_hashlib",
        "_ssl",
        "pygments",
        "readline",
        "rich",
        "sqlite3",
        "tkinter",
        "yaml",
    ),
]
UNUSED_FILES = re.compile(
    r"Qt6?(Quick|Qml|Network|Pdf|VirtualKeyboard|EglFS|EglFs)|opengl32sw"
    r"|plugins/(tls|networkinformation|generic|egldeviceintegrations|imageformats/(?!.*qico))"
    r"|plugins/platforms/.*(eglfs|linuxfb|minimal|vnc|vkkhr)|qgtk3|virtualkeyboard"
    r"|translations/(?!qtbase_ko|ko/)|pyqtgraph/(examples|icons/peegee)"
    r"|^lib(gtk|gdk|atk|atspi|cairo|pango|epoxy|gio|gobject|gmodule|harfbuzz|json-glib|cloudprov)"
    r"|^lib(gssapi|krb5|k5|keyutils|com_err|thai|datrie|pixman|graphite|fribidi|mount|blkid|selinux)"
    # Every Linux desktop has these, and its own suit its drivers and fonts best.
    r"|^lib(stdc\+\+|gcc_s|glib|gthread|pcre2|dbus|systemd|gcrypt|gpg-error|fontconfig|freetype|gbm)"
    r"|^lib(X11|zstd|z|png16|jpeg|expat|lz4|cap|brotlidec|brotlicommon)\.so"
)
# These libraries carry up to 35 MB of debugging symbols.
WITH_SYMBOLS = re.compile(r"^libpython|lib-dynload|^PIL/_imaging\.|^python_calamine/")


def versions():
    """A file that says what went in."""
    lines = [
        f"Neurochalk {PROJECT['version']}",
        f"built on {platform.platform()}",
        f"Python {platform.python_version()}",
        f"PyInstaller {metadata.version('pyinstaller')}",
        *(f"{name} {package.version}" for name, package in sorted(packages().items())),
    ]
    file = WORK / "versions.txt"
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return str(file), "."


def system_notices(binaries):
    """Return the copyright files of the Debian or Ubuntu packages that gave libraries."""
    found = {}
    for _name, source, _kind in binaries if shutil.which("dpkg-query") else ():
        if source.startswith(("/lib", "/usr/lib")):
            pattern = f"*/{Path(source).resolve().name}"
            owner = subprocess.run(["dpkg-query", "-S", pattern], capture_output=True, text=True)
            if package := owner.stdout.partition(":")[0]:
                text = Path("/usr/share/doc", package, "copyright").read_text(encoding="utf-8")
                cited = set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text))
                cited = [Path(name) for name in sorted(cited) if Path(name).is_file()]
                found[package] = "\n\n".join([text, *(file.read_text("utf-8") for file in cited)])
    return found


def licences(binaries):
    """Write a notice for every part of the bundle, and yield the files' entries."""
    starter = {"PyInstaller": package_notice(metadata.distribution("pyinstaller"))}
    for name, text in (notices() | starter | system_notices(binaries)).items():
        file = WORK / f"licence of {name}.txt"
        file.write_text(text, encoding="utf-8")
        yield f"licences/{name}.txt", str(file), "DATA"


def stripped(source):
    copy = WORK / Path(source).name
    subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
    return str(copy)


datas = [versions()]
datas += [*collect_data_files("ziamath"), *collect_data_files("ziafont")]
datas += collect_data_files("latex2mathml")
# An exported script is made of the rule's own source.
sources = [
    *ROOT.glob("models/*/*rule.py"),
    ROOT / "models/perceptron/ties.py",
    ROOT / "models/numeric.py",
    ROOT / "models/run/schedule.py",
    ROOT / "models/data/derived.py",
]
# The bundle has the wheel's resources and manual, but gathers its licences in a folder of its own.
patterns = PYPROJECT["tool"]["setuptools"]["package-data"]["neurochalk"]
sources += [file for each in patterns if "licences" not in each for file in ROOT.glob(each)]
datas += [(str(source), str(source.parent.relative_to(ROOT))) for source in sources]
analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=datas,
    hiddenimports=["ziamath.fonts", "ziafont.fonts"],
    excludes=UNUSED_MODULES,
)
binaries, files = (
    [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]
    for entries in (analysis.binaries, analysis.datas)
)
files += licences(binaries)
if sys.platform == "linux":
    binaries = [
        (name, stripped(source) if WITH_SYMBOLS.search(name) else source, kind)
        for name, source, kind in binaries
    ]
archive = PYZ(analysis.pure)


def program(name, console):
    icon = str(ROOT / "resources/packaging/neurochalk.ico") if sys.platform == "win32" else None
    return EXE(
        archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon
    )


programs = [program("Neurochalk", console=False)]
if sys.platform == "win32":  # where a windowed program cannot print
    programs.append(program("neurochalk-cli", console=True))
folder = COLLECT(*programs, binaries, files, name="Neurochalk")
if sys.platform == "darwin":
    documents = {
        "CFBundleTypeName": "Neurochalk",
        "CFBundleTypeExtensions": ["chalk", "lesson"],
        "CFBundleTypeRole": "Editor",
    }
    BUNDLE(
        folder,
        name="Neurochalk.app",
        icon=str(ROOT / "resources/icons/neurochalk.png"),
        bundle_identifier="org.neurochalk.Neurochalk",
        version=PROJECT["version"],
        info_plist={
            "CFBundleVersion": PROJECT["version"],
            "CFBundleDocumentTypes": [documents],
            "LSMinimumSystemVersion": "14.4",
        },
    )
