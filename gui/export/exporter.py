"""Save or copy what was chosen for export. A file is written whole, or not at all."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from gui.classroom.comparison import Comparison
from gui.export.kinds import Kind, Options, Picture, Slides, Source, Worksheets, table_of
from gui.export.worksheet import key_path, practice_files, worksheets
from gui.export.worksheet_dialog import WorksheetDialog
from gui.open_tabs import OpenTabs
from gui.widgets.chooser import FileChooser, confirm_replacing, file_stem
from gui.widgets.progress import in_foreground
from models.disk import readable, write_atomically
from models.language import _
from models.progress import Cancelled
from models.storage.lesson import Lesson, localized


class Exporter:
    def __init__(
        self, window: QWidget, tabs: OpenTabs, comparison: Comparison, chooser: FileChooser
    ) -> None:
        self._window, self._tabs, self._chooser = window, tabs, chooser
        self.comparison = comparison
        # The dialog's last choices are kept, and which view was in the centre then.
        self.kind: type[Kind] = Picture
        self.options, self.centre = Options(), ""

    def source(self, lesson: Lesson | None = None, stage: int = 0) -> Source:
        """Return what the window shows. Raise Cancelled if it has not drawn anything yet."""
        session = self._tabs.session
        if not session.scene:
            raise Cancelled
        stem = file_stem(session.document, session.experiment.data)
        return Source(session.snapshot, session.scene, self.comparison.scenes, lesson, stage, stem)

    def _ask(self, kind: Kind) -> Path:
        """Ask for a name. The format that was chosen comes first."""
        stem = kind.source.stem
        if isinstance(kind, Slides):
            stem = localized(kind.lesson.title)
        stem += f" - {_(kind.suffix)}" if kind.suffix else ""
        formats = sorted(kind.formats.items(), key=lambda each: each[1] != kind.options.ending)
        return self._chooser.to_save(_("Export"), dict(formats), stem)

    def _write(self, files: dict[Path, bytes], remark: str = "") -> None:
        for path, content in files.items():
            write_atomically(path, content)
        names = ", ".join(readable(path.name) for path in files)
        self._tabs.session.noticed.emit(f"{_('Exported {name}.').format(name=names)} {remark}")

    def save(self, kind: Kind) -> None:
        path = self._ask(kind)
        as_named = type(kind)(kind.source, replace(kind.options, ending=path.suffix.lower()))
        self._write({path: as_named.content(self._window)})

    def copy(self, kind: Kind) -> None:
        kind.copy(self._window)
        self._tabs.session.noticed.emit(_("It is on the clipboard."))

    def tables(self, keys: list[str]) -> dict[str, Kind]:
        """Return the exports of the tables that a view names, by their titles."""
        kinds = filter(None, (table_of(key, self.source()) for key in keys))
        return {kind.views().get(kind.options.view) or _(kind.title): kind for kind in kinds}

    def save_slides(self, lesson: Lesson) -> None:
        self._tabs.player.pause()
        self.save(Slides(self.source(lesson), Options()))

    def set_up_worksheets(self, kind: Worksheets) -> None:
        write = partial(self._write_worksheets, kind)
        WorksheetDialog(self._window, kind.assignment(), write).open()

    def _write_worksheets(self, kind: Worksheets, dialog: WorksheetDialog) -> None:
        path, problems = self._ask(kind), dialog.problems
        wanted = problems if dialog.practice.isChecked() else []
        practice = practice_files(dialog.assignment, wanted, path)
        for other in (key_path(path), *practice):
            confirm_replacing(dialog, other)
        work = partial(worksheets, dialog.assignment, problems, path)
        files = in_foreground(dialog, _("Exporting…"), work)
        for other, content in practice.items():
            write_atomically(other, content)
        self._write(files, _("The practice files are beside them.") if practice else "")
