"""Fasten a pen's mark to what lies under it, so that it keeps its place at any window size."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QTableView, QTextBrowser, QWidget

from gui.plots.canvas import Canvas, Plot
from gui.plots.shapes import Dots, Tiles
from models.numeric import Floats
from models.run.marks import Mark

NEAR = 1.5  # Within this many diameters, a mark belongs to a diagram's dot or a map's tile.
LEAST_UNDER = 16  # Fewer letters, such as a matrix's 1, might stand on another board by chance.
MOST_SPANNED = 20  # A mark heeds the cells up to this far from its own.


class Anchor(NamedTuple):
    """An anchor's origin, unit and clipping area are in the view's pixels."""

    origin: Floats
    unit: Floats
    clip: QRectF

    def to_pixels(self, points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.nan_to_num(self.origin + points * self.unit).clip(-1e5, 1e5)


def _corner(part: QWidget, view: QWidget) -> Floats:
    return np.array(part.mapTo(view, QPoint()).toTuple(), dtype=float)


def _area(part: QWidget, view: QWidget) -> QRectF:
    return QRectF(part.mapTo(view, QPointF()), part.size())


def _plots(view: QWidget) -> list[Plot]:
    """Return the view's visible plots in reading order."""
    plots = [plot for plot in view.findChildren(Plot) if plot.isVisibleTo(view)]
    return sorted(plots, key=lambda plot: (_area(plot, view).bottom(), _area(plot, view).left()))


def _on_plot(plot: Plot, view: QWidget) -> Anchor:
    box, (low, high) = plot.getViewBox(), plot.corners
    area = box.mapRectToScene(box.rect()).translated(_area(plot.viewport(), view).topLeft())
    unit = np.array([area.width(), -area.height()]) / (high - low)
    return Anchor(np.array([area.left(), area.bottom()]) - low * unit, unit, _area(plot, view))


def _on_dots(view: QWidget) -> dict[str, list[Anchor]]:
    found: dict[str, list[Anchor]] = {}
    for canvas in view.findChildren(Canvas):
        scale, corner = canvas.width() / canvas.room[0], _corner(canvas, view)
        for dots in canvas.shapes:
            if isinstance(dots, Dots | Tiles) and dots.tag:
                unit = np.full(2, max(dots.size * scale, 1))
                found.setdefault(dots.tag, []).extend(
                    Anchor(corner + point * scale, unit, QRectF(view.rect()))
                    for point in dots.points
                )
    return found


def _letters(text: QTextBrowser) -> list[tuple[str, int]]:
    """Return each letter with its position. Spaces are left out, as they change with the layout."""
    letters, block = [("\n", 0)], text.document().begin()
    while block.isValid():
        position, count = block.position(), len(letters)
        for letter in block.text():
            letters += [] if letter.isspace() else [(letter, position)]
            position += 1 + (ord(letter) > 0xFFFF)  # Qt counts in 16-bit units.
        letters += [("\n", position)] if len(letters) > count else []
        block = block.next()
    return letters


def _held_by_text(mark: Mark, text: QTextBrowser, corners: Sequence[QPoint]) -> Mark:
    """Fasten a mark to the lines that it spans, and to enough others to make them unique."""
    letters = _letters(text)
    whole, positions = "".join(letter for letter, _at in letters), [at for _letter, at in letters]
    found = (text.cursorForPosition(corner).position() for corner in corners)
    places = [min(bisect_left(positions, position, 1), len(letters) - 1) for position in found]
    start, end = max(whole.rfind("\n", 0, min(places)), 0), whole.find("\n", max(places)) + 1
    while (end - start < LEAST_UNDER or whole.count(whole[start:end]) > 1) and end - start < len(
        whole
    ):
        start, end = max(whole.rfind("\n", 0, start), 0), whole.find("\n", end) + 1 or end
    return replace(mark, on="text", index=places[0] - start, under=whole[start:end])


def _on_text(mark: Mark, text: QTextBrowser, view: QWidget) -> Anchor | None:
    position = mark.index
    if mark.under is not None:
        letters = _letters(text)
        start = "".join(letter for letter, _at in letters).find(mark.under)
        if start < 0:
            return None
        position = letters[min(start + mark.index, len(letters) - 1)][1]
    cursor = QTextCursor(text.document())
    cursor.setPosition(min(position, text.document().characterCount() - 1))
    origin = _corner(text.viewport(), view) + text.cursorRect(cursor).center().toTuple()
    size = max(text.document().defaultFont().pixelSize(), 1)
    scrolls = text.verticalScrollBar().maximum() > 0
    return Anchor(origin, np.full(2, size), _area(text, view) if scrolls else QRectF(view.rect()))


def _cell_texts(mark: Mark, table: QTableView) -> str:
    """Return the texts of a mark's cell and of those whose middles it spans.

    A change "old → new" counts as its new number, and zeros that only fill a column are left out.
    """
    model, points = table.model(), np.array(mark.points).clip(-MOST_SPANNED, MOST_SPANNED)
    low, high = np.ceil(points.min(axis=0) - 0.5), np.floor(points.max(axis=0) - 0.5)
    across, down = (
        range(int(min(a, 0)), int(max(b, 0)) + 1) for a, b in zip(low, high, strict=True)
    )
    cells = (
        model.index(mark.index + row, mark.column + column) for row in down for column in across
    )
    texts = (str(cell.data() or "").split(" → ")[-1] for cell in cells if cell.isValid())
    return "\n".join(re.sub(r"(\.\d*?[1-9])0+$|\.0+$", r"\1", text) for text in texts)


def _text(view: QWidget) -> QTextBrowser | None:
    return next((each for each in view.findChildren(QTextBrowser) if each.isVisibleTo(view)), None)


def _table(view: QWidget) -> QTableView | None:
    return next((each for each in view.findChildren(QTableView) if each.isVisibleTo(view)), None)


def anchor_of(mark: Mark, view: QWidget) -> Anchor | None:
    """Return a mark's anchor, or None if the view does not now show what the mark is on."""
    match mark.on:
        case "view":
            return Anchor(np.zeros(2), np.array(view.size().toTuple()), QRectF(view.rect()))
        case "plot":
            plots = _plots(view)
            return _on_plot(plots[mark.index], view) if mark.index < len(plots) else None
        case "text":
            text = _text(view)
            return _on_text(mark, text, view) if text else None
        case "cell":
            table = _table(view)
            if not table or mark.index >= table.model().rowCount():
                return None
            cell = table.visualRect(table.model().index(mark.index, mark.column))
            if cell.isEmpty() or mark.under not in (None, _cell_texts(mark, table)):
                return None
            origin = _corner(table.viewport(), view) + cell.topLeft().toTuple()
            return Anchor(origin, np.array(cell.size().toTuple()), _area(table, view))
    dots = _on_dots(view).get(mark.on, [])
    return dots[mark.index] if mark.index < len(dots) else None


def _holding(mark: Mark, view: QWidget, low: Floats, high: Floats) -> Mark:
    middle = (low + high) / 2
    point = QPointF(*middle).toPoint()
    for index, plot in enumerate(_plots(view)):
        if _area(plot, view).contains(point):
            return replace(mark, on="plot", index=index)
    text, table = _text(view), _table(view)
    if text and _area(text, view).contains(point):
        reach = min(text.document().defaultFont().pixelSize(), (high - low)[1] / 2)
        inside = middle, (middle[0], low[1] + reach), (middle[0], high[1] - reach)
        corners = [text.viewport().mapFrom(view, QPointF(*each).toPoint()) for each in inside]
        return _held_by_text(mark, text, corners)
    if table and (cell := table.indexAt(table.viewport().mapFrom(view, point))).isValid():
        return replace(mark, on="cell", index=cell.row(), column=cell.column())
    dots = (
        (float(np.hypot(*(middle - anchor.origin)) / anchor.unit[0]), tag, index)
        for tag, anchors in _on_dots(view).items()
        for index, anchor in enumerate(anchors)
    )
    distance, tag, index = min(dots, default=(np.inf, "", 0))
    return replace(mark, on=tag, index=index) if distance < NEAR else mark


def anchored(mark: Mark, view: QWidget) -> Mark:
    """Fasten a mark, whose points are the view's pixels, to what lies under its middle."""
    pixels = np.array(mark.points)
    mark = _holding(replace(mark, on="view"), view, pixels.min(axis=0), pixels.max(axis=0))
    anchor = anchor_of(mark, view)
    assert anchor
    points = (pixels - anchor.origin) / np.where(anchor.unit, anchor.unit, 1)
    mark = replace(mark, points=tuple((x, y) for x, y in points.tolist()))
    table = _table(view)
    return replace(mark, under=_cell_texts(mark, table)) if table and mark.on == "cell" else mark
