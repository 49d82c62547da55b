"""The question about unsaved work, with a choice for each piece."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from gui.open_tabs import TABS
from gui.widgets.controls import button, column, describe, label, row
from gui.widgets.names import data_facts, data_title
from gui.widgets.theme import look
from models.language import N_, _
from models.progress import Cancelled
from models.storage import lesson
from models.storage.history import Whereabouts, Work
from models.storage.saving import own_file

Piece = Work | lesson.Lesson

WHEREABOUTS = {
    Whereabouts.OPENED_OVER: N_("opened over"),
    Whereabouts.UNDONE: N_("undone"),
    Whereabouts.SET_ASIDE: N_("set aside for the lesson"),
}
MOST_IN_SIGHT = 6
DISCARD = 2  # a dialog's result, beside Rejected and Accepted


def piece_name(piece: Piece) -> str:
    if isinstance(piece, lesson.Lesson):
        return f"{_('Lesson')}: {lesson.spoken(piece.title)}"
    experiment = piece.snapshot.experiment
    name = piece.document.name or data_title(experiment.data)
    text = f"{_(TABS[experiment.model.name].title)}: {name}"
    if piece.whereabouts in WHEREABOUTS:
        text += f" ({_(WHEREABOUTS[piece.whereabouts])})"
    return text


def _details(piece: Piece) -> str:
    if isinstance(piece, lesson.Lesson):
        return _("you choose the file")
    where = (
        _("to be saved to its own file") if own_file(piece) else _("to be saved under a new name")
    )
    return f"{data_facts(piece.snapshot.experiment.data)[0]} · {where}"


class UnsavedDialog(QDialog):
    def __init__(self, parent: QWidget, pieces: Sequence[Piece]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Neurochalk")
        self._pieces, several = pieces, len(pieces) > 1
        self.list = QListWidget()
        describe(self.list, _("Unsaved work"))
        self.list.setToolTip("")
        self.list.setSpacing(3)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSelectionMode(self.list.SelectionMode.NoSelection)
        for piece in pieces:
            item = QListWidgetItem(f"{piece_name(piece)}\n{_details(piece)}", self.list)
            if several:
                item.setCheckState(Qt.CheckState.Checked)
        rows = min(len(pieces), MOST_IN_SIGHT)
        self.list.setFixedHeight(rows * (self.list.sizeHintForRow(0) + 6) + 8)
        self.list.setMinimumWidth(look.px(480))
        self.list.itemChanged.connect(self._offer_save)
        self._save = button(
            _("Save ticked") if several else _("Save"), self.accept, style="primary"
        )
        self._save.setDefault(True)
        discard = button(_("Discard all") if several else _("Discard"), partial(self.done, DISCARD))
        buttons = row(discard, None, button(_("Cancel"), self.reject), self._save)
        text = _("These changes have not been saved:")
        if several:
            text = _("These changes have not been saved. Any that you untick are discarded.")
        self.setLayout(column(label(text, wrap=True), self.list, buttons, spacing=10, margin=14))
        self._save.setFocus()

    def ticked(self) -> list[Piece]:
        if len(self._pieces) == 1:
            return list(self._pieces)
        states = (self.list.item(i).checkState() for i in range(self.list.count()))
        pairs = zip(self._pieces, states, strict=True)
        return [piece for piece, state in pairs if state == Qt.CheckState.Checked]

    def _offer_save(self) -> None:
        self._save.setEnabled(bool(self.ticked()))


def ask_which_to_save(parent: QWidget, pieces: Sequence[Piece]) -> list[Piece]:
    """The others may be discarded. Raises Cancelled."""
    dialog = UnsavedDialog(parent, pieces)
    answer = dialog.exec()
    dialog.deleteLater()
    if not answer:
        raise Cancelled
    return [] if answer == DISCARD else dialog.ticked()
