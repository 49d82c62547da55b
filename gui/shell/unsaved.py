"""Ask about unsaved work, with a choice for each piece."""

from collections.abc import Sequence
from functools import partial
from itertools import compress

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from gui.open_tabs import TABS
from gui.widgets.controls import button, column, label, row, run_dialog
from gui.widgets.names import data_facts, data_title
from gui.widgets.theme import look
from models.language import N_, _, ngettext
from models.storage.history import Location, Work
from models.storage.lesson import Lesson, localized
from models.storage.saving import own_file

LOCATIONS = {
    Location.OPENED_OVER: N_("opened over"),
    Location.UNDONE: N_("undone"),
    Location.SET_ASIDE: N_("set aside for the lesson"),
}
MOST_IN_SIGHT = 6
DISCARD = 2  # This is a dialog's result, beside Rejected and Accepted.


def work_name(work: Work) -> str:
    if isinstance(saved := work.snapshot, Lesson):
        kind, title = _("Lesson"), localized(saved.title)
    else:
        kind, title = _(TABS[saved.experiment.model.name].title), data_title(saved.experiment.data)
    where = f" ({_(LOCATIONS[work.location])})" if work.location in LOCATIONS else ""
    return f"{kind}: {work.document.name or title}{where}"


def _details(work: Work) -> str:
    if isinstance(saved := work.snapshot, Lesson):
        count = len(saved.stages)
        size = ngettext("{count:,} stage", "{count:,} stages", count).format(count=count)
    else:
        size = data_facts(saved.experiment.data)[0]
    if not own_file(work):
        return f"{size} · {_('to be saved under a new name')}"
    if work.document.lost_its_file:
        return f"{size} · {_('its file was deleted or changed elsewhere')}"
    return f"{size} · {_('to be saved to its own file')}"


class UnsavedDialog(QDialog):
    def __init__(self, parent: QWidget, pieces: Sequence[Work]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Neurochalk")
        self._pieces, several = pieces, len(pieces) > 1
        self.list = QListWidget()
        self.list.setAccessibleName(_("Unsaved work"))
        self.list.setSpacing(3)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSelectionMode(self.list.SelectionMode.NoSelection)
        for piece in pieces:
            item = QListWidgetItem(f"{work_name(piece)}\n{_details(piece)}", self.list)
            if several:
                item.setCheckState(Qt.CheckState.Checked)
        rows = min(len(pieces), MOST_IN_SIGHT)
        self.list.setFixedHeight(rows * (self.list.sizeHintForRow(0) + 6) + 8)
        self.list.setMinimumWidth(look.px(480))
        self._save = button(_("Save ticked") if several else _("Save"), self.accept, "", "primary")
        self._save.setDefault(True)
        self.list.itemChanged.connect(lambda: self._save.setEnabled(bool(self.ticked())))
        discard = button(_("Discard all") if several else _("Discard"), partial(self.done, DISCARD))
        buttons = row(discard, None, button(_("Cancel"), self.reject), self._save)
        text = _("These changes have not been saved:")
        if several:
            text = _("These changes have not been saved. Any that you untick are discarded.")
        self.setLayout(column(label(text, wrap=True), self.list, buttons, spacing=10, margin=14))
        self._save.setFocus()

    def ticked(self) -> list[Work]:
        items = map(self.list.item, range(self.list.count()))
        ticks = (item.checkState() == Qt.CheckState.Checked for item in items)
        return list(self._pieces if len(self._pieces) == 1 else compress(self._pieces, ticks))


def ask_which_to_save(parent: QWidget, pieces: Sequence[Work]) -> list[Work]:
    """Return the pieces to save; the others may be discarded. Raise Cancelled on Cancel."""
    dialog = UnsavedDialog(parent, pieces)
    return [] if run_dialog(dialog) == DISCARD else dialog.ticked()
