"""PyInstaller's recipe for the double-click app: one folder, and no console."""

import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.utils.hooks import collect_data_files

ROOT = Path(globals()["SPECPATH"]).parent.parent
ICON = str(ROOT / "resources/icons/neurochalk.png")

UNUSED_MODULES = [
    *("PySide6." + name for name in ("QtDBus", "QtDesigner", "QtNetwork", "QtQml", "QtQuick")),
    *("PySide6." + name for name in ("QtSql", "QtUiTools", "QtXml")),
    *("PIL." + name for name in ("AvifImagePlugin", "ImageCms", "ImageFont", "ImageTk")),
    *("PIL._" + name for name in ("avif", "imagingcms", "imagingft", "imagingtk", "webp")),
    *("numpy." + name for name in ("f2py", "fft", "polynomial", "testing")),
    *("babel", "hypothesis", "matplotlib", "mypy", "pytest", "scipy", "setuptools", "sklearn"),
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


def licences():
    """The licence files of Python and of every package that the app needs."""
    names, found = ["neurochalk"], []
    for name in names:
        package = metadata.distribution(name)
        needs = map(Requirement, package.requires or [])
        names += [
            n.name
            for n in needs
            if n.name not in names and (not n.marker or n.marker.evaluate({"extra": ""}))
        ]
        files = [f for f in package.files or [] if re.search("LICEN[CS]E|COPYING|METADATA", f.name)]
        found += [
            (str(f.locate()), f"licences/{name}/{f.parent.name}")
            for f in files
            if name != "neurochalk"
        ]
    python = (Path(sys.base_prefix, "LICENSE.txt"), Path(re.__file__).parent.parent / "LICENSE.txt")
    found += [(str(file), "licences/Python") for file in python if file.exists()]
    return [*found, (str(ROOT / "resources/packaging/licences"), "licences")]


def is_pythons(name):
    return name.startswith("libpython") or "lib-dynload" in name


def stripped(source):
    copy = Path(globals()["workpath"], Path(source).name)
    subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
    return str(copy)


folders = "data", "fonts", "icons", "lessons", "translations"
datas = [(str(ROOT / "resources" / name), f"resources/{name}") for name in folders]
datas += [(str(ROOT / "resources/style.qss"), "resources"), *licences()]
datas += [*collect_data_files("ziamath"), *collect_data_files("ziafont")]
datas += collect_data_files("latex2mathml")
# An exported script is made of the rule's own source.
sources = [
    *ROOT.glob("models/*/rule.py"),
    ROOT / "models/numeric.py",
    ROOT / "models/run/schedule.py",
]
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
if sys.platform == "linux":  # a Python built from source carries 30 MB of debugging symbols
    binaries = [
        (name, stripped(source) if is_pythons(name) else source, kind)
        for name, source, kind in binaries
    ]
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="Neurochalk",
    console=False,
    icon=None if sys.platform == "linux" else ICON,
)
folder = COLLECT(program, binaries, files, name="Neurochalk")
if sys.platform == "darwin":
    documents = {"CFBundleTypeExtensions": ["chalk", "lesson"], "CFBundleTypeRole": "Editor"}
    BUNDLE(
        folder, name="Neurochalk.app", icon=ICON, info_plist={"CFBundleDocumentTypes": [documents]}
    )
