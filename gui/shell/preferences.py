"""Remember the user's preferences between runs."""

import contextlib
import os
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec
from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QStandardPaths, QTranslator

from gui.widgets.theme import DARK, LIGHT, apply_look, look
from models import RESOURCES
from models.disk import write_atomically
from models.errors import InputError
from models.language import LANGUAGES, best_language, current_language, set_language

TEXT_SCALES = 0.85, 1.0, 1.15, 1.3, 1.5
MOST_RECENT = 10


def home() -> Path:
    """Return the folder for preferences, recovery files and the log."""
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    folder = Path(os.environ.get("NEUROCHALK_HOME") or Path(shared, "neurochalk"))
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


@cache
def _qt_words() -> tuple[QTranslator, QTranslator]:
    """Return the translators for Qt's own dialogs: Qt's, and ours for what that one lacks."""
    return QTranslator(QCoreApplication.instance()), QTranslator(QCoreApplication.instance())


def _translate_qt(language: str) -> None:
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    files = Path(folder, f"qtbase_{language}.qm"), RESOURCES / "translations" / language / "qt.qm"
    for translator, file in zip(_qt_words(), files, strict=True):
        QCoreApplication.removeTranslator(translator)
        if language != "en" and translator.load(str(file)):
            QCoreApplication.installTranslator(translator)


class Preferences(msgspec.Struct):
    language: str = ""  # If it is empty, the system's language is used.
    dark: bool = False
    motion: bool = True
    text_scale: Annotated[float, msgspec.Meta(ge=TEXT_SCALES[0], le=TEXT_SCALES[-1])] = 1.0
    folder: str = ""
    recent: list[bytes] = []  # They are bytes, since a path need not be text.
    screen: str = ""  # This names the screen to present on.
    geometry: bytes = b""
    splitters: dict[str, list[bytes]] = {}

    @classmethod
    def load(cls) -> "Preferences":
        try:
            return msgspec.json.decode((home() / "preferences.json").read_bytes(), type=cls)
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            return cls()

    def apply(self, magnification: float) -> None:
        """Apply the preferences to everything that is built from now on."""
        system = best_language(QLocale.system().uiLanguages())
        set_language(self.language if self.language in LANGUAGES else system)
        _translate_qt(current_language())
        look.colours = DARK if self.dark else LIGHT
        look.moving = self.motion
        look.scale = magnification * self.text_scale ** (1 if magnification == 1 else 0.4)
        apply_look()

    def recent_files(self) -> list[Path]:
        return [Path(os.fsdecode(each)) for each in self.recent]

    def remember(self, path: Path) -> None:
        self.forget(path)
        self.recent = [os.fsencode(path.absolute()), *self.recent][:MOST_RECENT]
        self.save()

    def forget(self, path: Path) -> None:
        self.recent = [each for each in self.recent if each != os.fsencode(path.absolute())]

    def forget_all(self) -> None:
        self.recent = []
        self.save()

    def save(self) -> None:
        with contextlib.suppress(InputError):  # Nothing here is worth an interruption.
            write_atomically(home() / "preferences.json", msgspec.json.encode(self))
