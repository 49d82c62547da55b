"""The built bundle and the wheel, away from the checkout. `.ci/run` builds them and runs this."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import tomllib
import zipfile
from base64 import b64decode
from pathlib import Path

import openpyxl
import pypdf
import PySide6
import pytest

from models.examples import EXAMPLES
from models.storage import chalk

ROOT = Path(__file__).parent.parent.parent
WINDOWS, LINUX = sys.platform == "win32", sys.platform == "linux"
# The bundle's folder, and within it the windowed program, the console program and the data
BUNDLE, WINDOWED, CONSOLE, DATA = {
    "linux": ("Neurochalk", "Neurochalk", "Neurochalk", "_internal"),
    "win32": ("Neurochalk", "Neurochalk.exe", "neurochalk-cli.exe", "_internal"),
    "darwin": ("Neurochalk.app", *["Contents/MacOS/Neurochalk"] * 2, "Contents/Resources"),
}[sys.platform]


@pytest.fixture(scope="module", params=["bundle", "wheel"])
def programs(request, tmp_path_factory):
    """The windowed one and the console one."""
    folder = tmp_path_factory.mktemp("설치한 곳")
    if request.param == "bundle":
        copy = shutil.copytree(ROOT / "dist" / BUNDLE, folder / BUNDLE, symlinks=True)
        return copy / WINDOWED, copy / CONSOLE
    (wheel,) = ROOT.glob("dist/*.whl")
    uv = os.environ.get("UV", "uv")
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, folder], check=True)
    subprocess.run([uv, "pip", "install", "-q", "--python", folder, wheel], check=True)
    assert not list(folder.glob("**/site-packages/models"))
    scripts = folder / ("Scripts" if WINDOWS else "bin")
    return scripts / "neurochalk-gui", scripts / "neurochalk"


@pytest.fixture
def environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.setenv("NEUROCHALK_HOME", str(tmp_path / "home"))
    chalk.save(tmp_path / "or.chalk", EXAMPLES["or-learned"].open())


def xdotool(*arguments):
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True).stdout.strip()


def window_titled(words, pattern="Neurochalk"):
    for _attempt in range(300):
        for window in xdotool("search", "--onlyvisible", "--name", pattern).split():
            if words in xdotool("getwindowname", window):
                return window
        time.sleep(0.1)
    pytest.fail(f"no window is titled {words}")


@pytest.mark.usefixtures("environment")
def test_its_window_opens_a_file_with_a_korean_name(programs, tmp_path):
    file = Path("or.chalk").rename("논리합 숙제.chalk")
    preferences = tmp_path / "home/preferences.json"  # written once a file is open
    with subprocess.Popen([programs[0], file]) as app:
        try:
            deadline = time.monotonic() + 120
            while not preferences.exists() and app.poll() is None and time.monotonic() < deadline:
                time.sleep(0.2)
            time.sleep(2)  # for it to draw
            assert app.poll() is None
        finally:
            app.kill()
    (recent,) = json.loads(preferences.read_bytes())["recent"]
    assert b64decode(recent).decode().endswith("논리합 숙제.chalk")
    assert not (tmp_path / "home/neurochalk.log").exists()


@pytest.mark.skipif(not LINUX, reason="xdotool presses the keys")
@pytest.mark.usefixtures("environment")
def test_it_starts_and_opens_an_example_in_korean(programs, monkeypatch, tmp_path):
    monkeypatch.setenv("LANGUAGE", "ko")
    monkeypatch.setenv("LANG", "C.UTF-8")
    with subprocess.Popen([programs[0]]) as app:
        try:
            xdotool("windowfocus", "--sync", window_titled("OR 게이트"))
            to_iris = ["Up"] * (len(EXAMPLES) - list(EXAMPLES).index("iris-classes"))
            xdotool("key", "--delay", "600", "Home", "alt+x", "Up", "Right", *to_iris, "Return")
            window = window_titled("붓꽃")
            xdotool("windowfocus", "--sync", window, "key", "--delay", "500", "End", "ctrl+q")
            assert app.wait(30) == 0
        finally:
            app.kill()
    assert not (tmp_path / "home/neurochalk.log").exists()


@pytest.mark.skipif(not LINUX, reason="xdotool presses the keys")
@pytest.mark.usefixtures("environment")
@pytest.mark.parametrize(
    ("key", "title"),
    [("ctrl+g", "Gallery"), ("F1", "Manual"), ("ctrl+slash", "Keys"), ("ctrl+shift+e", "Export")],
)
def test_the_windows_that_load_late_open(programs, tmp_path, key, title):
    with subprocess.Popen([programs[0]]) as app:
        try:
            xdotool("windowfocus", "--sync", window_titled("OR gate"))
            xdotool("key", "--delay", "600", "Home", key)
            window_titled(title, f"^{title}")
            time.sleep(1)  # for it to draw
        finally:
            app.kill()
    assert not (tmp_path / "home/neurochalk.log").exists()


@pytest.mark.usefixtures("environment")
def test_the_parts_that_load_late_are_there(programs, tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    program = programs[1]
    book = openpyxl.Workbook()
    for row in [["a", "kind"], [1.5, "p"], [2.5, "p"], [3.5, "q"]]:
        book.active.append(row)
    book.save("book.xlsx")
    assert json.loads(subprocess.check_output([program, "run", "book.xlsx"]))["separable"]
    swept = subprocess.check_output([program, "sweep", "book.xlsx", "--over", "seed=[1,2,3,4]"])
    assert len(json.loads(swept)["runs"]) == 4
    Path("old.csv").write_bytes("몸무게,종류\n1.5,고양이\n2.5,고양이\n9,강아지\n".encode("cp949"))
    assert "몸무게" in subprocess.check_output([program, "run", "old.csv"], encoding="utf-8")
    for name in ("a.png", "a.svg", "a.gif", "a.pdf"):
        options = ["--model", "som", "--view", "map", "--steps", "2"]
        subprocess.run([program, "export", "book.xlsx", name, *options], check=True)
        assert (tmp_path / name).stat().st_size > 2000
    subprocess.run([program, "export", "book.xlsx", "report.pdf", "--report"], check=True)
    words = pypdf.PdfReader("report.pdf").pages[-1].extract_text().split()
    assert "neurochalk run book.xlsx" in " ".join(words)
    photo = [ROOT / "resources/data/balloons.jpg", "b.png", "--view", "picture", "--steps", "2"]
    subprocess.run([program, "export", *photo], check=True)
    ran = json.loads(subprocess.check_output([program, "run", "b.png", "--steps", "2"]))
    assert ran["model"] == "som"


@pytest.mark.usefixtures("environment")
def test_the_wheel_is_imported_beside_a_models_py_and_shows_a_run(programs, tmp_path):
    python = shutil.which("python", path=programs[1].parent)
    if not python:
        pytest.skip("the bundle cannot be imported")
    Path("models.py").write_text("mine = True")
    Path("homework.py").write_text(
        "import subprocess, models, neurochalk\n"
        "class Noted(subprocess.Popen):\n"
        "    def __init__(self, *arguments, **options):\n"
        "        super().__init__(*arguments, **options, stdout=subprocess.DEVNULL)\n"
        "        print(self.pid)\n"
        "subprocess.Popen = Noted\n"
        "gate = neurochalk.load('or.chalk')\n"
        "assert models.mine and gate.predict([[0, 0], [1, 0]]).tolist() == [-1, 1]\n"
        "gate.show()\n"
    )
    window = int(subprocess.check_output([python, "homework.py"]))
    try:
        if LINUX:
            window_titled("Neurochalk")
        time.sleep(3)  # for it to draw
    finally:
        os.kill(window, signal.SIGTERM)
    assert not (tmp_path / "home/neurochalk.log").exists()


@pytest.mark.usefixtures("environment")
def test_a_worksheet_has_typeset_formulas(programs):
    subprocess.run([programs[1], "export", "or.chalk", "a.pdf"], check=True)
    pictures = [each.image for each in pypdf.PdfReader("a.pdf").pages[0].images]
    formulas = [each for each in pictures if each.width > 2 * each.height]
    assert any(each.getchannel("A").getbbox() for each in formulas)


@pytest.mark.usefixtures("environment")
@pytest.mark.parametrize("model", ["perceptron", "som", "mlp"])
def test_an_exported_script_runs(programs, model):
    Path("t.csv").write_text("a,b,kind\n0,0,p\n0,1,q\n1,0,q\n1,1,q\n")
    options = ["--model", model, "--steps", "3"]
    subprocess.run([programs[1], "export", "t.csv", "a.py", *options], check=True)
    assert json.loads(subprocess.check_output([sys.executable, "a.py"]))


def test_the_wheel_holds_every_source_file_and_resource():
    tracked = {
        path.relative_to(ROOT).as_posix()
        for folder in ("gui", "models", "resources")
        for path in (ROOT / folder).rglob("*.*")
        if path.suffix not in (".pyc", ".po", ".ts") and "packaging" not in path.parts
    }
    packed = zipfile.ZipFile(next(ROOT.glob("dist/*.whl"))).namelist()
    assert tracked <= {name.removeprefix("neurochalk/") for name in packed}


def test_the_wheel_and_the_bundle_hold_the_manual_and_qts_korean():
    names = "using", "homework", "teaching", "mathematics", "tables", "files", "python"
    pages = [ROOT / f"docs/{name}.md" for name in names] + list(ROOT.glob("docs/ko/*.md"))
    wanted = {page.relative_to(ROOT).as_posix() for page in pages} | {"docs/images/check.png"}
    wheel, data = zipfile.ZipFile(next(ROOT.glob("dist/*.whl"))), ROOT / "dist" / BUNDLE / DATA
    for name in [*wanted, "resources/translations/ko/qt.qm"]:
        assert wheel.read(f"neurochalk/{name}") == (ROOT / name).read_bytes()
        assert (data / name).read_bytes() == (ROOT / name).read_bytes()
    assert not [name for name in wheel.namelist() if name.endswith(".gif")]
    assert not list(data.glob("docs/**/*.gif"))
    assert list((ROOT / "dist" / BUNDLE).rglob("qtbase_ko.qm"))


def test_the_bundle_is_small_and_says_what_is_in_it():
    bundle = ROOT / "dist" / BUNDLE
    if LINUX:
        assert sum(path.lstat().st_size for path in bundle.rglob("*")) < 200_000_000
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    versions = (bundle / DATA / "versions.txt").read_text("utf-8").splitlines()
    assert {f"Neurochalk {version}", f"pyside6_essentials {PySide6.__version__}"} <= set(versions)
    assert PySide6.__version_info__[:2] <= (6, 12)  # Later ones drop Windows 10.


def test_the_bundle_has_a_notice_for_every_part():
    data = ROOT / "dist" / BUNDLE / DATA
    notices = {file.stem: file.read_text("utf-8") for file in (data / "licences").iterdir()}
    for part, words in {
        "STIX": "SIL OPEN FONT LICENSE",
        "HiGHS": "cuPDLP",
        "ICU": "Unicode, Inc.",
        "Qt": "GNU LESSER GENERAL PUBLIC LICENSE",
        "Python": "PYTHON SOFTWARE FOUNDATION LICENSE",
        "PyInstaller": "Bootloader Exception",
        "numpy": "OpenBLAS",
        "python-calamine": "quick-xml",
    }.items():
        assert words in notices[part]
    packages = {line.split()[0] for line in (data / "versions.txt").read_text("utf-8").splitlines()}
    for package in packages - {"Neurochalk", "built", "highspy", "pyside6_essentials", "shiboken6"}:
        assert "copyright" in notices[package].lower()
    for library in data.glob("libicuuc.so.*"):
        assert f"ICU {library.suffix[1:]} " in notices["ICU"]
    if shutil.which("dpkg-query"):
        assert {"libxcb-cursor0", "libxkbcommon0"} <= notices.keys()
