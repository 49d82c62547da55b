"""Tables that numbers are typed and pasted into, as a book prints them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from PySide6 import QtWidgets
from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from gui.widgets.controls import button, label
from gui.widgets.grid import Grid, PointAligner
from gui.workbench.session import Session
from models.errors import InputError
from models.language import _
from models.progress import Cancelled
from models.run.experiment import Experiment
from models.tables.matrices import Block, has_brackets, read_matrix, turned, typed_matrix
from models.tables.numbers import typed_number, typed_numbers

Move = QtWidgets.QAbstractItemView.CursorAction
Hint = QtWidgets.QAbstractItemDelegate.EndEditHint
ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter


class TypingGrid(Grid):
    """Enter goes down and then to the next column, and Tab across and then to the next row."""

    pasted = Signal()
    finished = Signal()  # Enter in the last cell

    def __init__(self, name: str, commit: Callable[[int, int, str], None]) -> None:
        super().__init__(name, commit)
        self.of_samples = False  # then a last row adds a sample, and a last column has names
        self.refused = False  # the text just typed: the cursor stays
        self.filled_to: tuple[int, int] | None = None  # the last cell of a matrix just typed
        self._by_rows = False  # the last row was typed across, with Tab
        self.setItemDelegate(delegate := _Delegate(self))
        delegate.pasted.connect(self.pasted)

    def _is_stop(self, row: int, column: int) -> bool:
        content = self.content
        rows = content.rows - (self.of_samples and column > 0)
        inside = 0 <= row < rows and 0 <= column < len(content.columns) - self.of_samples
        return inside and content.cell(row, column).full is not None

    def _next(self, row: int, column: int, down: bool, by: int = 1) -> QModelIndex:
        rows, columns = self.content.rows, len(self.content.columns)
        here = column * rows + row if down else row * columns + column
        for place in range(here + by, rows * columns if by > 0 else -1, by):
            row, column = divmod(place, rows)[::-1] if down else divmod(place, columns)
            if self._is_stop(row, column):
                return self.model().index(row, column)
        return QModelIndex()

    def moveCursor(self, action: Move, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        here = self.currentIndex()
        if action not in (Move.MoveNext, Move.MovePrevious) or not here.isValid():
            return super().moveCursor(action, modifiers)
        return self._next(here.row(), here.column(), False, 1 if action == Move.MoveNext else -1)

    def move_on(self, row: int, column: int) -> None:
        if self.of_samples and column == len(self.content.columns) - 1:
            following = self.model().index(min(row + 1, self.content.rows - 1), column)
        elif self.of_samples and self._by_rows and row == self.content.rows - 1:
            following = QModelIndex()
        else:
            following = self._next(row, column, down=True)
        if following.isValid():
            self.setCurrentIndex(following)
        else:
            self.finished.emit()

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        """After a run of Tabs, Enter goes to where they began, in the next row."""
        if self.refused:
            hint, self.refused = Hint.NoHint, False
        row, column = self.currentIndex().row(), self.currentIndex().column()
        start = column if self._row_start is None else self._row_start
        self._row_start = start if hint == Hint.EditNextItem else None
        QTableView.closeEditor(self, editor, hint)
        filled_to, self.filled_to = self.filled_to, None
        if hint != Hint.SubmitModelCache:
            return
        if filled_to:
            row, column = filled_to
            start = column
        self._by_rows = start != column
        self.move_on(row, start if self._is_stop(row + 1, start) else column)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing = self.state() == self.State.EditingState
        if event.matches(QKeySequence.StandardKey.Paste):
            self.pasted.emit()
        elif event.key() not in ENTER:
            super().keyPressEvent(event)
        elif not editing:
            self.move_on(self.currentIndex().row(), self.currentIndex().column())


class _Delegate(PointAligner):
    """Several numbers that are pasted into a cell's editor go into the table."""

    pasted = Signal()

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.matches(QKeySequence.StandardKey.Paste)
            and re.search(r"\t|\n.|\d\W*[ ,;]\W*\d", text := QApplication.clipboard().text())
            and typed_number(text) is None
        ):
            self.closeEditor.emit(editor, Hint.RevertModelCache)
            self.pasted.emit()
            return True
        return super().eventFilter(editor, event)


class Pasted(NamedTuple):
    before: Experiment
    top: int
    left: int
    block: Block

    @property
    def last_cell(self) -> tuple[int, int]:
        return self.top + len(self.block) - 1, self.left + len(self.block[0]) - 1


class Cells(QWidget):
    """A grid of part of an experiment. Each change is at once an edit."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.session = session
        self._pasted: tuple[Pasted, Experiment] | None = None  # and what came of it
        self.grid = TypingGrid(name, self._typed)
        self.grid.pasted.connect(self.paste)
        self.error = label(style="error", wrap=True)
        self.error.hide()
        self.paste_button = button(
            _("Paste"), self.paste, _("Paste cells, or a matrix such as [0.2 0.6; 0.8 0.4].")
        )
        help = _(
            "Swap the rows and columns of what was just pasted, or of a square block of cells."
        )
        self.transpose_button = button(_("Transpose"), self.transpose, help)

    def placed(self, top: int, left: int, block: Block) -> tuple[int, int, Block]:
        """Return where a matrix goes, and which way round."""
        raise NotImplementedError

    def with_matrix(self, pasted: Pasted) -> Experiment:
        raise NotImplementedError

    def with_text(self, top: int, left: int, text: str) -> Experiment:
        """Return the experiment with one cell as it was typed."""
        raise NotImplementedError

    def paste_text(self, top: int, left: int, text: str) -> None:
        """Put a vector or a matrix into the table, or raise InputError."""
        if not (block := read_matrix(text)):
            raise InputError(_("There is no vector or matrix of numbers on the clipboard."))
        self.put(Pasted(self.session.experiment, *self.placed(top, left, block)))

    def put(self, pasted: Pasted) -> None:
        self.remember(pasted)  # even if it is refused, as it may be right the other way round
        self.session.edit(self.with_matrix(pasted))
        self.remember(pasted)

    def remember(self, pasted: Pasted) -> None:
        """Keep what was pasted, so that it can be transposed."""
        self._pasted = pasted, self.session.experiment

    @property
    def cursor_place(self) -> tuple[int, int]:
        current = self.grid.currentIndex()
        return max(current.row(), 0), max(current.column(), 0)

    def attempt(self, act: Callable[[], object]) -> bool:
        self.error.hide()
        try:
            act()
        except Cancelled:
            return False
        except InputError as error:
            self.error.setText(str(error))
            self.error.show()
        return self.error.isHidden()

    def _typed(self, top: int, left: int, text: str) -> None:
        def write() -> None:
            if self.takes_matrix(left) and self.is_matrix(text):
                self._pasted = None
                self.paste_text(top, left, f"[{text}]" if typed_numbers(text) else text)
                self.grid.filled_to = self._pasted[0].last_cell if self._pasted else None
            else:
                self.session.edit(self.with_text(top, left, text))

        self.grid.refused = not self.attempt(write)

    def is_matrix(self, typed: str) -> bool:
        block = typed_matrix(typed)
        if not block or has_brackets(typed) or not self.grid.of_samples:
            return block is not None
        # A bare 1 0 0 in a label's cell may be one sample's targets, so it adds no samples.
        top, _left, placed = self.placed(*self.cursor_place, block)
        return len(placed) == len(block) or top + len(placed) < self.grid.content.rows

    def takes_matrix(self, column: int) -> bool:
        return True

    def paste(self) -> None:
        self.grid.finish_typing()
        self.grid.setFocus()
        self.attempt(lambda: self.paste_text(*self.cursor_place, QApplication.clipboard().text()))

    def transpose(self) -> None:
        self.grid.finish_typing()
        self.grid.setFocus()
        self.attempt(self._transpose)

    def _transpose(self) -> None:
        pasted, result = self._pasted or (None, None)
        if pasted is None or result is not self.session.experiment:
            pasted = self._square()
        self.put(pasted._replace(block=turned(pasted.block)))

    def _square(self) -> Pasted:
        """Return the selected cells, or else the whole table, if they form a square."""
        content, selection = self.grid.content, self.grid.selectionModel().selection()
        extra = self.grid.of_samples
        rows, columns = range(content.rows - extra), range(len(content.columns) - extra)
        if selection.count() == 1 and (part := selection.at(0)).width() > 1:
            rows = rows[part.top() : part.bottom() + 1]
            columns = columns[part.left() : part.right() + 1]
        if len(rows) == len(columns) > 1:
            block = [[content.cell(r, c).full or "" for c in columns] for r in rows]
            if all(map(all, block)):
                return Pasted(self.session.experiment, rows[0], columns[0], block)
        raise InputError(_("First paste a matrix, or select a square block of cells."))
