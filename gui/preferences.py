"""What the app remembers between runs, and where."""

import contextlib
import os
from pathlib import Path
from typing import Annotated

import msgspec
from PySide6.QtCore import QStandardPaths

from models.disk import write_atomically
from models.errors import InputError

TEXT_SCALES = 0.85, 1.0, 1.15, 1.3, 1.5


def home() -> Path:
    """The folder for preferences, recovery files and the log."""
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    folder = Path(os.environ.get("NEUROCHALK_HOME") or Path(shared, "neurochalk"))
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


class Preferences(msgspec.Struct):
    language: str = ""  # the system's
    dark: bool = False
    text_scale: Annotated[float, msgspec.Meta(ge=TEXT_SCALES[0], le=TEXT_SCALES[-1])] = 1.0
    folder: str = ""
    geometry: bytes = b""
    splitters: dict[str, list[bytes]] = {}

    @classmethod
    def load(cls) -> "Preferences":
        try:
            return msgspec.json.decode((home() / "preferences.json").read_bytes(), type=cls)
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            return cls()

    def save(self) -> None:
        with contextlib.suppress(InputError):  # nothing here is worth an interruption
            write_atomically(home() / "preferences.json", msgspec.json.encode(self))
