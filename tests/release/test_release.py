"""The built bundle and the wheel, away from the checkout. `.ci/run` builds them and runs this."""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import openpyxl
import pytest

from models.examples import EXAMPLES
from models.storage import chalk

ROOT = Path(__file__).parent.parent.parent


@pytest.fixture(scope="module", params=["bundle", "wheel"])
def program(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    if request.param == "bundle":
        return (
            shutil.copytree(ROOT / "dist/Neurochalk", folder / "app", symlinks=True) / "Neurochalk"
        )
    (wheel,) = ROOT.glob("dist/*.whl")
    uv = os.environ.get("UV", "uv")
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, folder], check=True)
    subprocess.run([uv, "pip", "install", "-q", "--python", folder, wheel], check=True)
    assert not list(folder.glob("lib/*/site-packages/models"))
    return folder / "bin/neurochalk"


@pytest.fixture
def environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.setenv("NEUROCHALK_HOME", str(tmp_path / "home"))
    chalk.save(tmp_path / "or.chalk", EXAMPLES["or-learned"].open())


def xdotool(*arguments):
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True).stdout.strip()


def window_titled(words):
    for _attempt in range(300):
        for window in xdotool("search", "--onlyvisible", "--name", "Neurochalk").split():
            if words in xdotool("getwindowname", window):
                return window
        time.sleep(0.1)
    pytest.fail(f"no window is titled {words}")


@pytest.mark.usefixtures("environment")
def test_it_starts_and_opens_an_example_in_korean(program, monkeypatch, tmp_path):
    monkeypatch.setenv("LANGUAGE", "ko")
    monkeypatch.setenv("LANG", "C.UTF-8")
    with subprocess.Popen([program]) as app:
        try:
            xdotool("windowfocus", "--sync", window_titled("OR 게이트"))
            xdotool("key", "--delay", "600", "Home", "alt+x", "Up", "Return")
            window = window_titled("붓꽃")
            xdotool("windowfocus", "--sync", window, "key", "--delay", "500", "End", "ctrl+q")
            assert app.wait(30) == 0
        finally:
            app.kill()
    assert not (tmp_path / "home/neurochalk.log").exists()


@pytest.mark.usefixtures("environment")
def test_the_parts_that_load_late_are_there(program, tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY")
    book = openpyxl.Workbook()
    for row in [["a", "kind"], [1.5, "p"], [2.5, "p"], [3.5, "q"]]:
        book.active.append(row)
    book.save("book.xlsx")
    assert json.loads(subprocess.check_output([program, "run", "book.xlsx"]))["separable"]
    for name in ("a.png", "a.svg", "a.gif", "a.pdf"):
        subprocess.run(
            [
                program,
                "export",
                "book.xlsx",
                name,
                "--model",
                "som",
                "--view",
                "map",
                "--steps",
                "2",
            ],
            check=True,
        )
        assert (tmp_path / name).stat().st_size > 2000
    subprocess.run([program, "export", "or.chalk", "a.py"], check=True)


def test_the_wheel_holds_every_source_file_and_resource():
    tracked = {
        path.relative_to(ROOT).as_posix()
        for folder in ("gui", "models", "resources")
        for path in (ROOT / folder).rglob("*.*")
        if path.suffix not in (".pyc", ".po") and "packaging" not in path.parts
    }
    packed = zipfile.ZipFile(next(ROOT.glob("dist/*.whl"))).namelist()
    assert tracked <= {name.removeprefix("neurochalk/") for name in packed}


def test_the_bundle_is_small_and_carries_its_licences():
    bundle = ROOT / "dist/Neurochalk"
    assert sum(path.lstat().st_size for path in bundle.rglob("*")) < 200_000_000
    licences = {path.name.lower() for path in (bundle / "_internal/licences").iterdir()}
    assert {"lgpl-3", "python", "numpy", "pyqtgraph", "highspy", "pillow"} <= licences
