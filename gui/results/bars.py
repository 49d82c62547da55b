"""Draw a bar in a table's cell, with a part for each class."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from gui.widgets.grid import Cell, Grid, Index
from gui.widgets.theme import look


@dataclass(frozen=True)
class BarCell(Cell):
    parts: tuple[tuple[float, str], ...] = ()  # Each has its share of the full width, and a colour.
    longest: str = ""  # The table's longest count, for which each bar leaves room.


class BarPainter(QStyledItemDelegate):
    """In a wide cell the count stands before its bar, and in a narrow one above it."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell = self._grid.content.cell(index.row(), index.column())
        if not isinstance(cell, BarCell):
            super().paint(painter, option, index)
            return
        whole = QRectF(option.rect)
        current = self._grid.hasFocus() and index == self._grid.currentIndex()
        if fill := look.colours.line if current else cell.fill:
            painter.fillRect(whole, QColor(fill))
        count = whole.adjusted(2, 0, -2, 0)
        bar, digits = QRectF(count), option.fontMetrics.horizontalAdvance(cell.longest)
        if whole.width() > digits + look.px(60):
            count.setWidth(digits + look.px(12))
            thickness = min(whole.height() * 0.62, look.px(30))
            bar.setRect(count.right(), whole.center().y() - thickness / 2, 0, thickness)
            bar.setRight(whole.right() - look.px(6))
        else:
            bar.setTop(whole.bottom() - max(whole.height() * 0.3, 5))
            bar.setBottom(whole.bottom() - 2)
            count.setBottom(bar.top())
            bar.translate((1 - sum(share for share, _colour in cell.parts)) * bar.width() / 2, 0)
        painter.setFont(QFont(option.font))
        painter.setPen(QColor(cell.colour or look.colours.ink))
        painter.drawText(count, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, cell.text)
        left = bar.left()
        for share, colour in cell.parts:
            width = share * bar.width()
            painter.fillRect(QRectF(left, bar.top(), max(width, 1), bar.height()), QColor(colour))
            left += width
