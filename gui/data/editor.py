"""The table editor. Each change is at once an edit of the experiment."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QInputDialog, QWidget

from gui.widgets.controls import FlowLayout, boxed, button, column, label, row
from gui.widgets.grid import Cell, Content, Grid
from gui.widgets.names import class_title, data_facts, feature_name
from gui.widgets.theme import look
from gui.workbench.session import Session
from models.data import editing
from models.data.dataset import Dataset
from models.errors import InputError
from models.language import _
from models.tables import typing_in
from models.tables.sheets import split_text
from models.working.digits import number, symbol


class TableEditor(QDialog):
    table_pasted = Signal(str)

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Table"))
        self._session = session
        self.grid = Grid(_("Table"), self._type)
        self.grid.setTabKeyNavigation(True)
        self.grid.share_width(84)
        self.grid.horizontalHeader().sectionDoubleClicked.connect(self.rename)
        self.facts, self.error = label(style="muted", wrap=True), label(style="error", wrap=True)
        self.buttons = [
            button(_("Add row"), self.add_row),
            button(_("Remove rows"), self.remove_rows, _("Remove the rows of the selected cells.")),
            button(_("Add feature"), lambda: self._edit(editing.with_feature)),
            button(_("Remove features"), self.remove_features, _("Remove the selected columns.")),
            button(_("Rename…"), lambda: self.rename(self.grid.currentIndex().column())),
            button(
                _("Paste"), self.paste, _("Paste cells here, or a whole table with its header.")
            ),
        ]
        footer = row(self.facts, button(_("Close"), self.close))
        footer.setStretch(0, 1)
        tools = boxed(FlowLayout(*self.buttons, gap=6))
        self.setLayout(column(tools, self.grid, self.error, footer, spacing=8, margin=12))
        self.resize(look.px(660), look.px(440))
        keys = QKeySequence.StandardKey
        for key, act in (
            (keys.Paste, self.paste),
            (keys.Copy, self.copy),
            (keys.Delete, self._delete),
            (keys.Undo, session.undo),
            ("Ctrl+Shift+Z", session.redo),
        ):
            QShortcut(QKeySequence(key), self).activated.connect(act)
        session.changed.connect(self._show)
        self._show()
        self.grid.setFocus()

    def done(self, result: int) -> None:
        self.grid.finish_typing()
        super().done(result)

    @property
    def _data(self) -> Dataset:
        return self._session.experiment.data

    def _show(self) -> None:
        data, current = self._data, self.grid.currentIndex()
        place = max(current.row(), 0), max(current.column(), 0)
        features, values = len(data.features), typing_in.numbers(data)

        def cell(k: int, i: int) -> Cell:
            if k == len(data):
                return Cell("", "", fill=look.colours.window, tip=_("Type here to add a row."))
            if i < values.shape[1]:
                return Cell(number(values[k, i], 12), f"{values[k, i]:.15g}")
            if i == features and data.y is not None:
                title = class_title(data, data.classes[data.y[k]])
                return Cell(title, title, bold=True)
            name = data.word(data.names[k]) if data.names else ""
            return Cell(name, name, look.colours.muted)

        columns = [feature_name(data, i) for i in range(features)]
        columns += [symbol("t", i + 1) for i in range(values.shape[1] - features)]
        if data.y is not None:
            columns.append(data.word(data.label or "y"))
        columns.append(_("row name"))
        self.grid.show_content(
            Content(len(data) + 1, columns, lambda k: str(k + 1) if k < len(data) else "+", cell)
        )
        if not self.grid.currentIndex().isValid():
            self._go_to(*place)
        self.facts.setText(" · ".join(data_facts(data)))
        self.error.hide()

    def _go_to(self, k: int, i: int) -> None:
        content = self.grid.content
        place = min(k, content.rows - 1), min(i, len(content.columns) - 1)
        self.grid.setCurrentIndex(self.grid.model().index(*place))

    def _edit(self, change: Callable[[Dataset], Dataset]) -> None:
        try:
            self._session.edit(self._session.experiment.edited({}, change(self._data)))
        except InputError as error:
            self.error.setText(str(error))
            self.error.show()

    def _type(self, k: int, i: int, text: str) -> None:
        self._edit(lambda data: typing_in.filled(data, k, i, [[text]]))

    def _selected(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows and the columns of the selection, without listing its cells."""
        rows, columns = np.zeros(len(self._data), bool), np.zeros(typing_in.width(self._data), bool)
        selection = self.grid.selectionModel().selection()
        for part in map(selection.at, range(selection.count())):
            rows[part.top() : part.bottom() + 1] = columns[part.left() : part.right() + 1] = True
        return np.flatnonzero(rows), np.flatnonzero(columns)

    def add_row(self) -> None:
        self._edit(lambda data: editing.with_rows(data, 1))
        self._go_to(len(self._data) - 1, 0)

    def remove_rows(self) -> None:
        if len(rows := self._selected()[0]):
            self._edit(lambda data: editing.without(data, rows))

    def _delete(self) -> None:
        """The key removes rows only when whole rows are selected."""
        if len(self._selected()[1]) == typing_in.width(self._data):
            self.remove_rows()

    def remove_features(self) -> None:
        if features := [i for i in self._selected()[1].tolist() if i < len(self._data.features)]:
            self._edit(lambda data: editing.without_features(data, features))

    def rename(self, i: int) -> None:
        if 0 <= i < len(self._data.features) + (self._data.y is not None):
            old = self.grid.content.columns[i]
            name, accepted = QInputDialog.getText(self, _("Rename"), _("Column name"), text=old)
            if accepted and name.strip() not in ("", old):
                self._edit(lambda data: editing.renamed(data, i, name.strip()))

    def copy(self) -> None:
        (rows, columns), cell = self._selected(), self.grid.content.cell
        lines = ("\t".join(cell(k, i).full or "" for i in columns) for k in rows)
        QApplication.clipboard().setText("\n".join(lines))

    def paste(self) -> None:
        text, current = QApplication.clipboard().text(), self.grid.currentIndex()
        top, left = max(current.row(), 0), max(current.column(), 0)

        def pasted(data: Dataset) -> Dataset:
            block = list(split_text(text, "\t" if "\t" in text else None).rows.values())
            if not block:
                raise InputError(_("There is no text on the clipboard."))
            if not typing_in.is_whole_table(data, left, block):
                return typing_in.filled(data, top, left, block)
            self.table_pasted.emit(text)
            return self._data

        self._edit(pasted)
