"""Opening and saving, and the question that keeps unsaved work from being dropped."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from gui.background import in_background
from gui.data.preview import Preview
from gui.desk import TABS, Desk
from gui.preferences import Preferences
from gui.widgets import complain, message_box
from gui.words import data_title
from gui.workbench.history import Entry
from models import chalk
from models.errors import InputError
from models.files import is_experiment
from models.language import _
from models.progress import Cancelled
from models.snapshot import Snapshot
from models.tables.sheets import TEXTS, WORKBOOKS, Sheet, read_sheet, split_text


def entry_name(entry: Entry) -> str:
    path = entry.document.path
    return path.name if path else data_title(entry.snapshot.experiment.data)


class Documents:
    def __init__(self, window: QWidget, desk: Desk, preferences: Preferences) -> None:
        self._window, self._desk, self._preferences = window, desk, preferences

    @contextmanager
    def reporting(self, heading: str = "") -> Iterator[None]:
        """Bad input becomes a message, and Cancel is no error."""
        try:
            yield
        except InputError as error:
            complain(self._window, f"{heading}\n\n{error}".strip())
        except Cancelled:
            pass

    def ask_for_file(
        self, title: str, filters: dict[str, list[str]], name: str | None = None
    ) -> Path:
        """To save to, if `name` is given. `filters` are labels with endings. Raises Cancelled."""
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
        self._preferences.folder = str(Path(files[0]).parent)
        return Path(files[0])

    def choose_and_open(self) -> None:
        known = [chalk.SUFFIX, *TEXTS, *WORKBOOKS]
        with self.reporting():
            filters = {_("Experiments and tables"): known, _("All files"): [""]}
            self.open(self.ask_for_file(_("Open"), filters))

    def open(self, path: Path) -> None:
        with self.reporting(_("{name} was not opened.").format(name=path.name)):
            if is_experiment(path):
                text = _("Reading {name}…").format(name=path.name)
                snapshot = in_background(self._window, text, partial(chalk.load, path))
                self._desk.open(snapshot, path.absolute())
            else:
                self._import(path.name, partial(read_sheet, path), kept=True)

    def paste_table(self, text: str) -> None:
        with self.reporting():
            self._import(_("Pasted table"), lambda sheet: split_text(text), kept=False)

    def _import(self, title: str, read: Callable[[str | None], Sheet], kept: bool) -> None:
        tabs = {model: _(tab.title) for model, tab in TABS.items()}
        preview = Preview(self._window, title, read, tabs, self._desk.model)
        if preview.exec() and preview.experiment:
            self._desk.open(Snapshot(preview.experiment), kept=kept)
        preview.deleteLater()

    def save(self, elsewhere: bool = False) -> None:
        session = self._desk.session
        self._save(Entry(session.snapshot, session.document), elsewhere)

    def _save(self, entry: Entry, elsewhere: bool = False) -> bool:
        document, experiment = entry.document, entry.snapshot.experiment
        with self.reporting(_("The experiment was not saved.")):
            path = None if elsewhere else document.path
            if path is None:
                title = Path(entry_name(entry).replace("/", "-")).stem
                filters = {_("Experiments"): [chalk.SUFFIX]}
                path = self.ask_for_file(_("Save"), filters, title + chalk.SUFFIX)
                if not is_experiment(path):
                    raise InputError(_("The name of an experiment file must end in .chalk."))
            text = _("Saving {name}…").format(name=path.name)
            in_background(self._window, text, partial(chalk.save, path, entry.snapshot))
            document.kept, document.path = experiment, path
            self._desk.changed.emit()
            return True
        return False

    def may_close(self) -> bool:
        unsaved = self._desk.unsaved()
        if not unsaved:
            return True
        names = [
            f"• {_(TABS[e.snapshot.experiment.model.name].title)}: {entry_name(e)}" for e in unsaved
        ]
        answer = ask_to_save(self._window, "\n".join(names[:12] + ["…"] * (len(names) > 12)))
        return answer is not None and (not answer or all(map(self._save, unsaved)))


def ask_to_save(window: QWidget, what: str) -> bool | None:
    """None for Cancel."""
    box = message_box(window, f"{_('These changes have not been saved:')}\n\n{what}")
    save = box.addButton(_("Save"), QMessageBox.ButtonRole.AcceptRole)
    discard = box.addButton(_("Discard"), QMessageBox.ButtonRole.DestructiveRole)
    box.addButton(_("Cancel"), QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(save)
    box.exec()
    box.deleteLater()
    clicked = box.clickedButton()
    return clicked is save if clicked in (save, discard) else None
