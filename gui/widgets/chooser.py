"""Let the user choose a file to open or to write, and propose its name."""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from urllib.parse import unquote

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QFileDialog, QWidget

from gui.widgets.controls import confirm, run_dialog
from gui.widgets.names import data_title
from models.data.dataset import Dataset
from models.disk import readable
from models.language import _
from models.progress import Cancelled
from models.storage.document import Document

LONGEST_STEM = 60  # It counts letters, and a file's name has 255 bytes at most.


def document_title(document: Document, data: Dataset) -> str:
    if document.name and not document.path:
        return _("Copy of {name}").format(name=document.name)
    return document.name or data_title(data)


def file_stem(document: Document, data: Dataset) -> str:
    if document.name:
        return Path(document.name).stem
    return re.sub(r"\.[A-Za-z]+\b", "", data_title(data))  # A table's title has an ending.


def local_path(url: QUrl) -> Path:
    """Return a URL's path. Qt's own conversion spoils a name that is not UTF-8."""
    if os.name == "nt":
        return Path(url.toLocalFile())
    encoded = url.path(QUrl.ComponentFormattingOption.FullyEncoded)
    return Path(unquote(encoded, errors="surrogateescape"))


def confirm_replacing(parent: QWidget, path: Path) -> None:
    """Raise Cancelled unless the file is new or the user agrees to replace it."""
    question = _("{name} exists already.").format(name=readable(path.name))
    if os.path.lexists(path) and not confirm(parent, question, _("Replace"), _("Cancel")):
        raise Cancelled


class FileChooser:
    """Each method raises Cancelled if the user backs out."""

    def __init__(self, window: QWidget, folder: str) -> None:
        self._window, self.folder = window, folder

    def to_open(self, title: str, kinds: Mapping[str, Sequence[str]]) -> Path:
        """Ask for a file to open. `kinds` gives the endings under each label."""
        filters = [f"{text} ({' '.join('*' + e for e in each)})" for text, each in kinds.items()]
        dialog = QFileDialog(self._window, title, self.folder, ";;".join(filters))
        dialog.setFileMode(dialog.FileMode.ExistingFile)
        return self._run(dialog)

    def to_save(self, title: str, kinds: Mapping[str, str], stem: str) -> Path:
        """Ask for a new file, or one that may be replaced. `kinds` gives each label's ending.

        The ending and the question are ours, since a desktop's dialog may ask before it adds the
        ending. The name proposed is one that no file has.
        """
        filters = {f"{text} (*{ending})": ending for text, ending in kinds.items()}
        endings = list(kinds.values())
        stem = self._free_stem(stem, endings)
        dialog = QFileDialog(self._window, title, self.folder, ";;".join(filters))
        dialog.setAcceptMode(dialog.AcceptMode.AcceptSave)
        dialog.setOption(dialog.Option.DontConfirmOverwrite)
        dialog.selectFile(stem + endings[0])
        path = self._run(dialog)
        ending = filters.get(dialog.selectedNameFilter(), endings[0])
        if path.suffix.lower() not in endings:
            path = path.with_name(path.name + ending)
        elif path.suffix == endings[0]:  # GTK leaves it when another kind is chosen.
            path = path.with_suffix(ending)
        confirm_replacing(self._window, path)
        return path

    def _free_stem(self, title: str, endings: Sequence[str]) -> str:
        plain = re.sub(r'[\\/:*?"<>|\x00-\x1f\ufffd]', " ", title)[:LONGEST_STEM].strip(" .")
        first = stem = plain or "Neurochalk"
        numbers = count(2)
        while any(os.path.lexists(Path(self.folder, stem + ending)) for ending in endings):
            stem = f"{first} ({next(numbers)})"
        return stem

    def _run(self, dialog: QFileDialog) -> Path:
        run_dialog(dialog)
        if not (files := dialog.selectedFiles()):
            raise Cancelled
        self.folder = str(Path(files[0]).parent)
        return Path(files[0])
