"""Show a table whose cells are asked for only when they come into sight."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFont,
    QFontMetrics,
    QInputMethodEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from gui.widgets.controls import ENTER, tooltip
from gui.widgets.theme import look

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
MEASURED_ROWS = 30  # The column of row names is as wide as this many rows need.
MOST_ANNOUNCED = 1000  # A screen reader is told of at most this many selected cells.
ROOT = QModelIndex()
ZEROS = str.maketrans("123456789", "0" * 9)  # Digits are equally wide, so few texts need measuring.
# This matches a cell's number, or the new one of "old → new", up to its decimal point.
WHOLE_PART = re.compile(r"(\S+ → )?≈?[-−+]?\d+(?=$|\.\d|×10| [−+] \d| [✓↳✗]$)")


@dataclass(frozen=True)
class Cell:
    text: str = ""
    full: str | None = None  # Editing starts from this text. None forbids editing.
    colour: str | None = None
    fill: str | None = None
    tip: str = ""
    bold: bool = False


@dataclass(frozen=True)
class Content:
    rows: int = 0
    columns: Sequence[str] = ()
    row_name: Callable[[int], str] = lambda row: str(row + 1)
    cell: Callable[[int, int], Cell] = lambda row, column: Cell()


class _Model(QAbstractTableModel):
    def __init__(self, grid: "Grid", commit: Callable[[int, int, str], None] | None) -> None:
        super().__init__(grid)
        self.content, self._commit = Content(), commit
        self._rows = self._columns = 0

    def show_content(self, content: Content) -> None:
        """Grow or shrink at the end, as a reset would lose the cursor and an open editor."""
        rows, columns = content.rows, len(content.columns)
        if rows < self._rows:
            self.beginRemoveRows(ROOT, rows, self._rows - 1)
            self._rows = rows
            self.endRemoveRows()
        if columns < self._columns:
            self.beginRemoveColumns(ROOT, columns, self._columns - 1)
            self._columns = columns
            self.endRemoveColumns()
        self.content = content
        if columns > self._columns:
            self.beginInsertColumns(ROOT, self._columns, columns - 1)
            self._columns = columns
            self.endInsertColumns()
        if rows > self._rows:
            self.beginInsertRows(ROOT, self._rows, rows - 1)
            self._rows = rows
            self.endInsertRows()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._columns

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        across = orientation == Qt.Orientation.Horizontal
        if role != Role.DisplayRole or section >= (self._columns if across else self._rows):
            return None
        return self.content.columns[section] if across else self.content.row_name(section)

    def data(self, index: Index, role: int = 0) -> object:
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role not in _ROLES:
            return None
        return _ROLES[role](self.content.cell(index.row(), index.column()))

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        if self._commit and self.content.cell(index.row(), index.column()).full is not None:
            flags |= Qt.ItemFlag.ItemIsEditable
        return flags

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        if self._commit and value != self.data(index, Role.EditRole):
            self._commit(index.row(), index.column(), str(value))
        return True


_BOLD = QFont()
_BOLD.setBold(True)
_ROLES: dict[int, Callable[[Cell], object]] = {
    Role.DisplayRole: lambda cell: cell.text,
    Role.EditRole: lambda cell: cell.full,
    Role.ForegroundRole: lambda cell: cell.colour and QColor(cell.colour),
    Role.BackgroundRole: lambda cell: cell.fill and QColor(cell.fill),
    Role.FontRole: lambda cell: _BOLD if cell.bold else None,
    Role.ToolTipRole: lambda cell: tooltip(cell.tip),
}


def _around_point(texts: Iterable[str], metrics: QFontMetrics) -> tuple[int, int]:
    """Return the room that the numbers among the texts need before and after their points."""
    shapes = {text.translate(ZEROS) for text in texts}
    halves = [
        (found[0], each[found.end() :]) for each in shapes if (found := WHOLE_PART.match(each))
    ]
    before, after = (
        max((metrics.horizontalAdvance(h[i]) for h in halves), default=0) for i in (0, 1)
    )
    return before, after


def column_width(texts: Iterable[str], metrics: QFontMetrics) -> int:
    """Return the width that a column's texts need, with their decimal points aligned."""
    shapes = {text.translate(ZEROS) for text in texts}
    return max(sum(_around_point(shapes, metrics)), *map(metrics.horizontalAdvance, shapes))


class PointAligner(QStyledItemDelegate):
    """The numbers of a column are centred as one block, with their decimal points aligned."""

    def __init__(self, grid: "Grid") -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell = self._grid.content.cell(index.row(), index.column())
        found = WHOLE_PART.match(cell.text)
        point = self._grid.point_in(index.column()) if found else None
        if not found or point is None:
            super().paint(painter, option, index)
            return
        rect, palette, font = option.rect, option.palette, QFont(option.font)
        colour = QColor(cell.colour) if cell.colour else palette.text().color()
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, palette.highlight())
            colour = palette.highlightedText().color()
        elif cell.fill:
            painter.fillRect(rect, QColor(cell.fill))
        font.setBold(cell.bold)
        painter.setFont(font)
        painter.setPen(colour)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.drawRect(rect.adjusted(0, 0, -1, -1))
        left = point - painter.fontMetrics().horizontalAdvance(found[0])
        painter.drawText(rect.adjusted(left, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, cell.text)
        painter.restore()


class Grid(QTableView):
    def __init__(self, name: str, commit: Callable[[int, int, str], None] | None = None) -> None:
        super().__init__()
        self._least = self._name_length = 0
        self._row_start: int | None = None  # A run of Tabs began in this column.
        self.tabbed_into = False
        self._model = _Model(self, commit)
        self.setModel(self._model)
        self.setItemDelegate(PointAligner(self))
        self._points: dict[int, int | None] = {}  # They hold for one painting.
        self.verticalScrollBar().valueChanged.connect(lambda _top: self.viewport().update())
        self.setAccessibleName(name)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.verticalHeader().setDefaultSectionSize(look.px(24))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # Sharing the selection, a header would check every cell of a column to paint itself.
            header.setSelectionModel(QItemSelectionModel(self._model, header))

    @property
    def content(self) -> Content:
        return self._model.content

    def show_content(self, content: Content) -> None:
        longest = max(content.columns[:50], key=len, default="")
        wanted = min(self.fontMetrics().horizontalAdvance(longest) + look.px(14), look.px(180))
        self.horizontalHeader().setMinimumSectionSize(max(self._least, wanted))
        self._model.show_content(content)
        names = [content.row_name(row) for row in range(min(content.rows, MEASURED_ROWS))]
        if self._name_length != (length := max(map(len, names), default=0)):
            self._name_length = length
            self.verticalHeader().headerDataChanged(Qt.Orientation.Vertical, 0, 0)
            self.updateGeometries()
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def point_in(self, column: int) -> int | None:
        """Return how far into a column its decimal points stand, or None if it is too narrow."""
        if column not in self._points:
            bottom = self.rowAt(self.viewport().height() - 1)
            rows = range(max(self.rowAt(0), 0), self.content.rows if bottom < 0 else bottom + 1)
            font = self.font()
            font.setBold(True)  # The points then stay where they are when a cell turns bold.
            texts = {self.content.cell(row, column).text for row in rows}
            before, after = _around_point(texts, QFontMetrics(font))
            spare = self.columnWidth(column) - before - after
            self._points[column] = before + spare // 2 if spare > 1 else None
        return self._points[column]

    def paintEvent(self, event: QPaintEvent) -> None:
        self._points.clear()
        super().paintEvent(event)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        """Skip telling a screen reader of many cells, as Qt would first list every one of them."""
        parts = [each.at(i) for each in (selected, deselected) for i in range(each.count())]
        if sum(part.width() * part.height() for part in parts) > MOST_ANNOUNCED:
            self.viewport().update()
        else:
            super().selectionChanged(selected, deselected)

    def focusInEvent(self, event: QFocusEvent) -> None:
        reason = Qt.FocusReason
        if event.reason() != reason.OtherFocusReason:  # It is not just back from an editor.
            self.tabbed_into = event.reason() in (reason.TabFocusReason, reason.BacktabFocusReason)
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Treat Enter as a click in a table that is only for pointing at."""
        enter, index = event.key() in ENTER, self.currentIndex()
        if enter and index.isValid() and self.selectionMode() == self.SelectionMode.NoSelection:
            self.clicked.emit(index)
        else:
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        """Pass a finished syllable on to the editor, which Qt opens for it but leaves empty."""
        was_open = self.indexWidget(self.currentIndex())
        super().inputMethodEvent(event)
        editor = self.indexWidget(self.currentIndex())
        if editor and not was_open and not event.preeditString():
            QApplication.sendEvent(editor, event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Move as a spreadsheet does: Enter goes down, and back to where the Tabs began."""
        row, column = self.currentIndex().row(), self.currentIndex().column()
        start = column if self._row_start is None else self._row_start
        self._row_start = start if hint == hint.EditNextItem else None
        super().closeEditor(editor, hint)
        if hint == hint.SubmitModelCache and (below := self._model.index(row + 1, start)).isValid():
            self.setCurrentIndex(below)

    def finish_typing(self) -> None:
        """Take the text of a cell that is still being typed."""
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)

    def set_type(self, row_height: int, size: float) -> None:
        if row_height != self.verticalHeader().defaultSectionSize():
            self.verticalHeader().setDefaultSectionSize(row_height)
        if (sheet := f"* {{ font-size: {look.px(size)}px; }}") != self.styleSheet():
            self.setStyleSheet(sheet)

    def spare_height(self) -> int:
        self.updateGeometries()
        return self.viewport().height() - self.verticalHeader().length()

    def share_width(self, least: float) -> None:
        """Fill the width with equal columns, or scroll if they would be narrower than `least`."""
        self._least = look.px(least)
        header = self.horizontalHeader()
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSectionResizeMode(header.ResizeMode.Stretch)
