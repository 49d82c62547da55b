"""Open and save files, and ask before unsaved work is dropped."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from gui.classroom.lesson_writer import LessonWriter
from gui.data.pasting import has_picture, photo_of, picture_in
from gui.data.preview import Preview
from gui.open_tabs import TABS
from gui.shell.preferences import Preferences
from gui.shell.recovery import Recovery
from gui.shell.unsaved import ask_which_to_save, work_name
from gui.widgets.chooser import FileChooser, file_stem, local_path
from gui.widgets.controls import ask, run_dialog, show_error
from gui.widgets.names import dropped_rows_text
from gui.widgets.progress import in_background
from models.commands.opening import is_experiment
from models.commands.starting import started, starting_view
from models.data import photo_colours
from models.data.dataset import Dataset
from models.disk import readable
from models.errors import InputError
from models.language import _, ngettext
from models.progress import Cancelled
from models.run.snapshot import Snapshot
from models.storage import chalk, lesson, saving
from models.storage.document import Document, Version
from models.storage.history import Location, Work
from models.tables.matching import read_test_rows
from models.tables.sheets import TEXTS, WORKBOOKS, Sheet, read_sheet, split_text
from models.text import decoded

MOST_LISTED = 12


class Documents:
    """Any method that asks a question raises Cancelled if the user backs out."""

    def __init__(
        self, window: QWidget, writer: LessonWriter, preferences: Preferences, chooser: FileChooser
    ) -> None:
        self._window, self._writer = window, writer
        self._tabs, self._lessons = writer.tabs, writer.lessons
        self._preferences, self._chooser = preferences, chooser

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show bad input as a message, and let Cancel pass quietly."""
        try:
            yield
        except InputError as error:
            show_error(self._window, readable(str(error)))
        except Cancelled:
            pass

    def _remember(self, path: Path) -> None:
        self._chooser.folder = readable(str(path.absolute().parent))
        self._preferences.remember(path)
        self._tabs.changed.emit()

    def choose_and_open(self) -> None:
        known = [chalk.SUFFIX, lesson.SUFFIX, *TEXTS, *WORKBOOKS, *photo_colours.ENDINGS]
        kinds = {_("Experiments, lessons, tables and pictures"): known, _("All files"): [""]}
        self.open(self._chooser.to_open(_("Open"), kinds))

    def open(self, path: Path) -> None:
        with self.reporting():
            try:
                self._open(path)
            except InputError as error:
                if not os.path.lexists(path):
                    self._preferences.forget(path)
                text = _("{name} was not opened.").format(name=path.name)
                raise InputError(f"{text}\n\n{error}") from None
            if path not in lesson.SHIPPED:
                self._remember(path)

    def _open(self, path: Path) -> None:
        name = readable(path.name)
        text = _("Reading {name}…").format(name=name)
        if is_experiment(path):
            snapshot = in_background(self._window, text, partial(chalk.load, path))
            self._tabs.resume(Version.of_file(snapshot, path))
        elif path.suffix.lower() == lesson.SUFFIX:
            self._settle(self._writer.unsaved(of_lesson=True))  # This may write the same file.
            opened = in_background(self._window, text, partial(lesson.load, path))
            built_in = path in lesson.SHIPPED
            document = Document(opened) if built_in else Document.of_file(opened, path)
            self._lessons.start(opened, document)
        elif photo_colours.is_picture(path):
            read = partial(photo_colours.read_picture, path, name)
            self._open_colours(in_background(self._window, text, read))
        else:
            snapshot = self._preview(name, partial(read_sheet, path))
            self._tabs.resume(Version(snapshot, Document(kept=snapshot)))

    def _open_colours(self, data: Dataset) -> None:
        """Give a picture's colours to the map. A pasted picture has no file, and so is unsaved."""
        experiment = started("som", data, {})[0]
        snapshot = Snapshot(experiment, view=starting_view(experiment))
        self._tabs.resume(Version(snapshot, Document(kept=snapshot if data.origin else None)))

    def opener_of(self, carried: QMimeData | None) -> Callable[[], None] | None:
        """Return a function that opens a dropped or pasted file or picture, if there is one."""
        for url in carried.urls() if carried else ():
            if url.isLocalFile():
                return partial(self.open, local_path(url))
        if carried and has_picture(carried):
            return partial(self._paste_picture, picture_in(carried))
        return None

    def _paste_picture(self, picture: bytes | QImage) -> None:
        title = _("Pasted picture")
        photo = in_background(self._window, title, partial(photo_of, picture))
        self._open_colours(photo_colours.colours(photo, title))

    def paste(self) -> None:
        """Open the clipboard's file, picture or table."""
        clipboard = QApplication.clipboard()
        if opener := self.opener_of(clipboard.mimeData()):
            opener()
        elif len(clipboard.text().strip().splitlines()) > 1:
            self.paste_table(clipboard.text())
        else:
            self._tabs.session.noticed.emit(_("The clipboard holds no picture and no table."))

    def open_standard_input(self) -> None:
        """Open an experiment that another program hands over. Saving it asks for a name."""
        with self.reporting():
            text = decoded(sys.stdin.buffer.read() if sys.stdin else b"")[0]
            snapshot = chalk.unpack(chalk.decode(text, chalk.ExperimentFile))
            self._tabs.resume(Version(snapshot, Document(kept=snapshot)))

    def open_test_rows(self) -> None:
        """Open a table of test rows, in place of any that were opened or drawn before."""
        kinds = {_("Tables"): [*TEXTS, *WORKBOOKS], _("All files"): [""]}
        path, session = self._chooser.to_open(_("Open test rows"), kinds), self._tabs.session
        data = session.experiment.source
        text = _("Reading {name}…").format(name=readable(path.name))
        rows = in_background(self._window, text, partial(read_test_rows, path, data))
        session.edit(session.experiment.edited({}, replace(data, test=rows)))
        if rows.dropped_rows:
            session.noticed.emit(dropped_rows_text(rows.dropped_rows))

    def paste_table(self, text: str) -> None:
        with self.reporting():
            snapshot = self._preview(_("Pasted table"), lambda sheet: split_text(text))
            self._tabs.resume(Version(snapshot, Document(kept=None)))

    def _preview(self, title: str, read: Callable[[str | None], Sheet]) -> Snapshot:
        tabs = {model: _(tab.title) for model, tab in TABS.items()}
        preview = Preview(self._window, title, read, tabs, self._tabs.model)
        run_dialog(preview)
        if not preview.experiment:
            raise Cancelled
        return Snapshot(preview.experiment, view=starting_view(preview.experiment))

    def offer_recovered(self, recovery: Recovery) -> None:
        """Offer the work left by a crash. If the user puts it off, offer it again next time."""
        for found in recovery.orphans():
            if found.host:
                heading = _("This work was left unsaved on {host}, where it may still be open:")
            else:
                heading = _("Neurochalk was not closed properly. This work had not been saved:")
            lines = [heading.format(host=found.host), ""]
            lines += [f"• {work_name(work)}" for work in found.works[:MOST_LISTED]]
            if len(found.works) > MOST_LISTED:
                lines.append("…")
            with self.reporting():
                if ask(self._window, "\n".join(lines), _("Restore"), _("Discard"), _("Later")):
                    self.end_lesson()
                    recovery.restore(found)
                else:
                    found.discard()
            found.lock.unlock()

    def choose_file(self, work: Work) -> Path:
        title = _("Save “{name}”").format(name=work_name(work))
        if isinstance(work.snapshot, lesson.Lesson):
            stem = Path(work.document.name).stem or lesson.localized(work.snapshot.title)
            return self._chooser.to_save(title, {_("Lessons"): lesson.SUFFIX}, stem)
        stem = file_stem(work.document, work.snapshot.experiment.data)
        return self._chooser.to_save(title, {_("Experiments"): chalk.SUFFIX}, stem)

    def replaces_changed(self, path: Path) -> bool:
        text = _("{name} may have been changed elsewhere since it was opened.")
        text = text.format(name=readable(path.name))
        return not ask(self._window, text, _("Save as…"), _("Replace"))

    def wait_for(self, path: Path, writing: Callable[[], None]) -> None:
        in_background(self._window, _("Saving {name}…").format(name=readable(path.name)), writing)

    def save(self, elsewhere: bool = False) -> None:
        """Save the lesson while one is being written, and otherwise the experiment in front."""
        session = self._tabs.session
        if self._writer.writing:
            self.save_lesson(elsewhere)
        else:
            self._save(Work(session.snapshot, session.document), elsewhere)

    def _save(self, work: Work, elsewhere: bool = False) -> None:
        self._remember(saving.save(work, self, self._tabs.histories(), elsewhere))

    def save_lesson(self, elsewhere: bool = False) -> None:
        writer, lessons = self._writer, self._lessons
        draft, text = writer.with_screen(views_too=True), _("The lesson is saved as {name}.")
        if not writer.holds_screen():
            text = _("The lesson is saved as {name}. What is on screen is not one of its stages.")
        if changed := [str(n) for n, stage in enumerate(draft.stages, 1) if stage.original]:
            question = ngettext(
                "Stage {numbers} has been changed on screen. Save it with the changes?",
                "Stages {numbers} have been changed on screen. Save them with the changes?",
                len(changed),
            ).format(numbers=", ".join(changed))
            if ask(self._window, question, _("With the changes"), _("Without them")):
                writer.accept_changes()
                draft = writer.lesson
            else:
                draft = draft.with_stages(stage.reverted() for stage in draft.stages)
                text = _("The lesson is saved as {name}, without the changes on screen.")
        self._save(Work(draft, lessons.document), elsewhere)
        self._tabs.session.noticed.emit(text.format(name=lessons.document.name))

    def _settle(self, works: Sequence[Work]) -> None:
        """Have the user save each piece of unsaved work, or expressly discard it."""
        for work in ask_which_to_save(self._window, works) if works else ():
            if isinstance(work.snapshot, lesson.Lesson) and work.location is Location.SHOWN:
                self.save_lesson()
            else:
                self._save(work)

    def end_lesson(self) -> None:
        self._settle(self._writer.unsaved(of_lesson=True))
        self._lessons.end()

    def may_close(self) -> bool:
        with self.reporting():
            self._settle(self._writer.unsaved())
            return True
        return False
