"""Set up Linux's system libraries, input method and launcher. Qt is not imported here."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from gui.shell.libraries import missing_libraries
from models import RESOURCES
from models.disk import write_atomically
from models.errors import InputError
from models.language import _
from models.screen import has_screen

MIME = """<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-neurochalk">
    <comment>Neurochalk</comment>
    <icon name="neurochalk"/>
    <glob pattern="*.chalk"/>
    <glob pattern="*.lesson"/>
  </mime-type>
</mime-info>
"""
LAUNCHER = """[Desktop Entry]
Type=Application
Name=Neurochalk
Comment=Perceptron and self-organizing map simulator
Comment[ko]=퍼셉트론과 자기조직화지도 시뮬레이터
Exec={command} %f
Icon=neurochalk
Categories=Education;Science;
MimeType=application/x-neurochalk;
"""


def check_libraries(for_screen: bool) -> None:
    """Raise InputError if a library is missing. Qt would give a misleading message and abort."""
    if sys.platform != "linux":
        return
    platform, wayland = os.environ.get("QT_QPA_PLATFORM"), os.environ.get("WAYLAND_DISPLAY")
    if for_screen and not has_screen():
        raise InputError(_("There is no display. The commands run and export need none."))
    needs_x = for_screen and (platform == "xcb" or not (platform or wayland))
    if missing := missing_libraries(needs_x):
        message = _(
            "Some system libraries are missing.\n"
            "On Debian or Ubuntu: sudo apt install {packages}\n"
            "On Fedora: sudo dnf install {libraries}"
        )
        libraries = " ".join(f"'{library}()(64bit)'" for library in missing)
        raise InputError(message.format(packages=" ".join(missing.values()), libraries=libraries))


def choose_input_method() -> None:
    """Have Qt reach fcitx through IBus, as PySide6 comes without fcitx's own plugin."""
    modules = os.environ.get("QT_IM_MODULES") or os.environ.get("QT_IM_MODULE") or ""
    if not modules and "fcitx" in os.environ.get("XMODIFIERS", ""):
        modules = "wayland;fcitx"  # Qt takes the first that works.
    if "fcitx" in modules:
        os.environ["QT_IM_MODULES"] = re.sub("fcitx5?", "ibus", modules)
        os.environ["IBUS_USE_PORTAL"] = "1"  # Otherwise Qt insists that IBus itself is installed.


def _desktop_quoted(argument: str) -> str:
    escaped = re.sub(r'(["`$\\])', r"\\\1", argument).replace("\\", "\\\\").replace("%", "%%")
    return f'"{escaped}"'


def install_launcher() -> None:
    """Add an entry to this user's applications menu, which also opens .chalk files."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    script = [] if getattr(sys, "frozen", False) else [str(RESOURCES.parent / "main.py")]
    command = " ".join(map(_desktop_quoted, [sys.executable, *script]))
    icon = RESOURCES / "icons/neurochalk.png"
    files = {
        "applications/neurochalk.desktop": LAUNCHER.format(command=command).encode(),
        "mime/packages/neurochalk.xml": MIME.encode(),
        "icons/hicolor/256x256/apps/neurochalk.png": icon.read_bytes(),
    }
    for name, content in files.items():
        with contextlib.suppress(OSError):  # Writing the file will name the cause.
            (data / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(data / name, content)
    updaters = {"update-mime-database": "mime", "update-desktop-database": "applications"}
    for tool, folder in updaters.items():
        if shutil.which(tool):
            subprocess.run([tool, data / folder], capture_output=True, check=False)
