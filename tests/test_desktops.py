"""Saving beside a virus scanner, and typing under fcitx."""

import os
from pathlib import Path

import pytest

from gui.shell import linux
from models import disk
from models.errors import InputError


@pytest.fixture
def hold(monkeypatch):
    """Makes so many renamings fail, as they do on Windows while a scanner has the file open."""
    refusals, replace = [], Path.replace

    def refusing(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    return lambda times: refusals.extend([PermissionError(13, "denied")] * times)


def test_a_file_that_is_held_for_a_moment_is_saved(write, hold):
    hold(3)
    disk.write_atomically(path := write("old"), b"new")
    assert [file.read_text() for file in path.parent.iterdir()] == ["new"]


def test_a_file_that_stays_held_is_left_as_it_was(write, hold):
    hold(100)
    with pytest.raises(InputError, match="cannot be written"):
        disk.write_atomically(path := write("old"), b"new")
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("session", "modules"),
    [
        ({"QT_IM_MODULE": "fcitx"}, "ibus"),
        ({"QT_IM_MODULE": "fcitx5"}, "ibus"),
        ({"QT_IM_MODULES": "wayland;fcitx"}, "wayland;ibus"),
        ({"XMODIFIERS": "@im=fcitx"}, "wayland;ibus"),
        ({"XMODIFIERS": "@im=fcitx", "QT_IM_MODULE": "ibus"}, None),
        ({}, None),
    ],
)
def test_fcitx_is_reached_through_the_ibus_portal(session, modules, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(session))
    linux.choose_input_method()
    added = {"QT_IM_MODULES": modules, "IBUS_USE_PORTAL": "1"} if modules else {}
    assert os.environ == session | added
