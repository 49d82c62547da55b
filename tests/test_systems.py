"""What differs between systems: their errors, their code pages and their libraries."""

import errno
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import start
from gui.shell import libraries, linux
from models import disk
from models.errors import InputError
from models.language import set_language

ROOT = Path(__file__).parent.parent
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the libraries are Linux's")
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows holds files")


@on_windows
@pytest.mark.parametrize(("language", "words"), [("en", "such as Excel"), ("ko", "엑셀")])
def test_saving_over_a_file_that_another_program_holds_says_so(write, language, words):
    set_language(language)
    path = write("old", "성적.csv")
    with path.open("rb"), pytest.raises(InputError, match=words):
        disk.write_atomically(path, b"new")
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


@on_windows
def test_a_file_that_is_not_even_shared_for_reading(write):
    import _winapi

    path = write("old", "a.csv")
    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        with pytest.raises(InputError, match="such as Excel"):
            disk.read_bytes(path)
        with pytest.raises(InputError, match="such as Excel"):
            disk.write_atomically(path, b"new")
    finally:
        _winapi.CloseHandle(handle)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (errno.ENOSPC, "공간"),
        (errno.EACCES, "권한"),
        (errno.EROFS, "읽기 전용"),
        (errno.EDOM, "odd"),
    ],
)
def test_a_system_error_is_translated_if_it_is_common(write, monkeypatch, code, words):
    def fail(descriptor):
        raise OSError(code, "odd")

    set_language("ko")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=words):
        disk.write_atomically(write("old"), b"new")


def test_a_folder_and_a_missing_file_are_told_apart(tmp_path):
    set_language("ko")
    with pytest.raises(InputError, match="폴더입니다"):
        disk.read_bytes(tmp_path)
    with pytest.raises(InputError, match="폴더가 없습니다"):
        disk.read_bytes(tmp_path / "gone")


def test_korean_is_piped_as_utf8_whatever_the_code_page():
    western = os.environ | {"LANGUAGE": "ko", "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [sys.executable, ROOT / "main.py", "--help"], env=western, capture_output=True, check=True
    )
    assert "퍼셉트론" in done.stdout.decode()


@on_linux
def test_every_missing_library_is_named_at_once(monkeypatch):
    absent = "libEGL.so.1", "libxcb-cursor.so.0", "libxcb-icccm.so.4"
    monkeypatch.setattr(libraries, "_loads", lambda library: library not in absent)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    with pytest.raises(InputError, match="apt install libegl1 libxcb-cursor0 libxcb-icccm4\n"):
        linux.check_libraries(for_screen=True)
    with pytest.raises(InputError, match="apt install libegl1\n"):
        linux.check_libraries(for_screen=False)


@on_linux
def test_the_first_command_installs_the_libraries_and_no_development_tools(monkeypatch):
    commands = []
    monkeypatch.setattr(libraries, "_loads", lambda library: "icccm" not in library)
    monkeypatch.setattr(start.shutil, "which", lambda name: name)
    monkeypatch.setattr(subprocess, "call", lambda command, **how: commands.append(command))
    start.main(["my file.chalk"])
    *_, installing, opening = commands
    assert {"apt-get", "install", "libxcb-icccm4"} <= set(installing)
    assert "--no-dev" in opening
    assert opening[-1] == "my file.chalk"


def test_the_wheel_lists_every_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    found = {
        ".".join(["neurochalk", *file.parent.relative_to(ROOT).parts])
        for folder in ("gui", "models")
        for file in (ROOT / folder).rglob("__init__.py")
    }
    assert {"neurochalk", *found} == set(project["tool"]["setuptools"]["packages"])
