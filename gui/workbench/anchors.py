"""Fasten a pen's mark to what lies under it, so that it keeps its place at any window size."""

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


def _on_text(text: QTextBrowser, view: QWidget, index: int) -> Anchor:
    cursor = QTextCursor(text.document())
    cursor.setPosition(min(index, text.document().characterCount() - 1))
    origin = _corner(text.viewport(), view) + text.cursorRect(cursor).center().toTuple()
    size = max(text.document().defaultFont().pixelSize(), 1)
    return Anchor(origin, np.full(2, size), QRectF(view.rect()))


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
            text = view.findChild(QTextBrowser)
            return _on_text(text, view, mark.index) if text else None
        case "cell":
            table = _table(view)
            if not table or mark.index >= table.model().rowCount():
                return None
            cell = table.visualRect(table.model().index(mark.index, mark.column))
            if cell.isEmpty():
                return None
            origin = _corner(table.viewport(), view) + cell.topLeft().toTuple()
            return Anchor(origin, np.array(cell.size().toTuple()), _area(table, view))
    dots = _on_dots(view).get(mark.on, [])
    return dots[mark.index] if mark.index < len(dots) else None


def _holding(mark: Mark, view: QWidget, middle: Floats) -> Mark:
    point = QPointF(*middle).toPoint()
    for index, plot in enumerate(_plots(view)):
        if _area(plot, view).contains(point):
            return replace(mark, on="plot", index=index)
    text, table = view.findChild(QTextBrowser), _table(view)
    if text and _area(text, view).contains(point):
        cursor = text.cursorForPosition(text.viewport().mapFrom(view, point))
        return replace(mark, on="text", index=cursor.position())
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
    mark = _holding(replace(mark, on="view"), view, (pixels.min(axis=0) + pixels.max(axis=0)) / 2)
    anchor = anchor_of(mark, view)
    assert anchor
    points = (pixels - anchor.origin) / np.where(anchor.unit, anchor.unit, 1)
    return replace(mark, points=tuple((x, y) for x, y in points.tolist()))
