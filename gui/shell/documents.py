"""Opening and saving, and the questions that keep unsaved work from being dropped."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from gui.classroom.lesson_player import LessonPlayer
from gui.data.preview import Preview
from gui.open_tabs import TABS, OpenTabs
from gui.shell.preferences import Preferences
from gui.shell.recovery import Recovery
from gui.widgets.controls import ask, complain
from gui.widgets.names import data_title
from gui.widgets.progress import in_background
from models.commands.opening import is_experiment
from models.disk import check_ending, stamp
from models.errors import InputError
from models.language import _
from models.progress import Cancelled
from models.run.snapshot import Snapshot
from models.storage import chalk, lesson
from models.storage.history import Version
from models.tables.sheets import TEXTS, WORKBOOKS, Sheet, read_sheet, split_text


def entry_name(entry: Version) -> str:
    path = entry.document.path
    return path.name if path else data_title(entry.snapshot.experiment.data)


def file_stem(entry: Version) -> str:
    return _plain_name(entry_name(entry))


def _plain_name(title: str) -> str:
    """With no dot, so that the chooser adds the ending."""
    return (
        re.sub(r'[\\/:*?"<>|.]', " ", re.sub(r"\.[A-Za-z]+\b", "", title)).strip() or "Neurochalk"
    )


def _listed(entries: list[Version], draft: lesson.Lesson | None) -> str:
    names = [f"{_(TABS[e.snapshot.experiment.model.name].title)}: {entry_name(e)}" for e in entries]
    names += [f"{_('Lesson')}: {lesson.spoken(draft.title)}"] if draft else []
    return "\n".join([f"• {name}" for name in names[:12]] + ["…"] * (len(names) > 12))


class Documents:
    """A method that asks raises Cancelled if the user backs out."""

    def __init__(
        self, window: QWidget, tabs: OpenTabs, lessons: LessonPlayer, preferences: Preferences
    ) -> None:
        self._window, self._tabs, self._lessons = window, tabs, lessons
        self._preferences = preferences

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Bad input becomes a message, and Cancel is no error."""
        try:
            yield
        except InputError as error:
            complain(self._window, str(error))
        except Cancelled:
            pass

    def ask_for_file(
        self, title: str, filters: dict[str, list[str]], name: str | None = None
    ) -> Path:
        """To save to, if `name` is given. `filters` are labels with their endings."""
        endings = {
            f"{text} ({' '.join('*' + e for e in each)})": each[0] for text, each in filters.items()
        }
        dialog = QFileDialog(self._window, title, self._preferences.folder, ";;".join(endings))
        dialog.setFileMode(dialog.FileMode.AnyFile if name else dialog.FileMode.ExistingFile)
        if name:
            dialog.setAcceptMode(dialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix(next(iter(endings.values())))
            dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(endings[text]))
            dialog.selectFile(name)
        accepted, files = dialog.exec(), dialog.selectedFiles()
        dialog.deleteLater()
        if not accepted:
            raise Cancelled
        path = Path(files[0])
        self._preferences.folder = str(path.parent)
        if name:
            check_ending(path, [ending for each in filters.values() for ending in each])
        return path

    # Opening

    def choose_and_open(self) -> None:
        known = [chalk.SUFFIX, lesson.SUFFIX, *TEXTS, *WORKBOOKS]
        with self.reporting():
            filters = {_("Experiments, lessons and tables"): known, _("All files"): [""]}
            self.open(self.ask_for_file(_("Open"), filters))

    def open(self, path: Path) -> None:
        text = _("Reading {name}…").format(name=path.name)
        with self.reporting():
            try:
                if is_experiment(path):
                    self._tabs.open(
                        in_background(self._window, text, partial(chalk.load, path)),
                        path.absolute(),
                    )
                elif path.suffix.lower() == lesson.SUFFIX:
                    opened = in_background(self._window, text, partial(lesson.load, path))
                    self._settle([], with_lesson=True)
                    self._lessons.start(
                        opened, None if path in lesson.BUILT_IN else path.absolute()
                    )
                else:
                    self._import(path.name, partial(read_sheet, path), kept=True)
            except InputError as error:
                raise InputError(
                    f"{_('{name} was not opened.').format(name=path.name)}\n\n{error}"
                ) from None

    def paste_table(self, text: str) -> None:
        with self.reporting():
            self._import(_("Pasted table"), lambda sheet: split_text(text), kept=False)

    def _import(self, title: str, read: Callable[[str | None], Sheet], kept: bool) -> None:
        tabs = {model: _(tab.title) for model, tab in TABS.items()}
        preview = Preview(self._window, title, read, tabs, self._tabs.model)
        if preview.exec() and preview.experiment:
            self._tabs.open(Snapshot(preview.experiment), kept=kept)
        preview.deleteLater()

    def offer_recovered(self, recovery: Recovery) -> None:
        """Work that the user neither restores nor discards is offered again next time."""
        for found in recovery.orphans():
            text = _("Neurochalk was not closed properly. This work had not been saved:")
            with self.reporting():
                text = f"{text}\n\n{_listed(found.entries, found.draft)}"
                if ask(self._window, text, _("Restore"), _("Discard"), _("Later")):
                    self._settle([], with_lesson=found.draft is not None)
                    recovery.restore(found)
                else:
                    found.discard()
            found.lock.unlock()

    # Saving

    def save(self, elsewhere: bool = False) -> None:
        session = self._tabs.session
        self._save(Version(session.snapshot, session.document), elsewhere)

    def _save(self, entry: Version, elsewhere: bool = False) -> None:
        document = entry.document
        path = None if elsewhere else document.path
        if path is None:
            path = self.ask_for_file(
                _("Save"), {_("Experiments"): [chalk.SUFFIX]}, file_stem(entry)
            )
        elif stamp(path) not in (None, document.stamp):
            changed = _("{name} may have been changed elsewhere since it was opened.")
            ask(self._window, changed.format(name=path.name), _("Replace"))
        in_background(
            self._window,
            _("Saving {name}…").format(name=path.name),
            partial(chalk.save, path, entry.snapshot),
        )
        document.kept, document.path, document.stamp = entry.snapshot.experiment, path, stamp(path)
        self._tabs.changed.emit()

    def save_lesson(self) -> None:
        lessons = self._lessons
        if draft := lessons.lesson:
            name = str(lessons.path) if lessons.path else _plain_name(lesson.spoken(draft.title))
            path = self.ask_for_file(_("Save the lesson"), {_("Lessons"): [lesson.SUFFIX]}, name)
            in_background(
                self._window,
                _("Saving {name}…").format(name=path.name),
                partial(lesson.save, path, draft),
            )
            lessons.kept, lessons.path = draft, path

    def _settle(self, entries: list[Version], with_lesson: bool) -> None:
        """Has this unsaved work saved or expressly discarded."""
        draft = self._lessons.lesson if with_lesson and self._lessons.unsaved else None
        text = f"{_('These changes have not been saved:')}\n\n{_listed(entries, draft)}"
        if (entries or draft) and ask(self._window, text, _("Save"), _("Discard")):
            for entry in entries:
                self._save(entry)
            if draft:
                self.save_lesson()

    def end_lesson(self) -> None:
        with self.reporting():
            self._settle([], with_lesson=True)
            self._lessons.end()

    def may_close(self) -> bool:
        with self.reporting():
            self._settle(self._tabs.unsaved(), with_lesson=True)
            return True
        return False
