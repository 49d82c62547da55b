"""Paint many dots quickly, by stamping small pictures of them."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QTransform

from gui.widgets.theme import look
from models.numeric import Floats, Ints

MANY_DOTS = 5000  # Past this many dots, most of them hide each other.
WIDEST = 6000  # No plot has more pixels across.


def primitives(kind: type, rows: Floats) -> Any:
    """Make Qt objects from rows of numbers with no Python loop, by a private part of pyqtgraph."""
    array = pg.Qt.internals.PrimitiveArray(kind, rows.shape[1])
    array.resize(len(rows))
    array.ndarray()[:] = rows
    return array


class Style(NamedTuple):
    marker: str
    size: float
    fill: int
    outline: int
    width: float


@lru_cache(maxsize=4)
def shuffled(count: int) -> Ints:
    return np.random.default_rng(0).permutation(count)


def _uppermost(pixels: Floats, order: Ints, cell: float) -> Ints:
    """Return the part of `order` that can be seen, which is the last dot in each small square."""
    column, row = (pixels.clip(-50, WIDEST) / cell).astype(np.int32).T
    column, row = column - column.min(), row - row.min()
    squares = row * (column.max() + 1) + column
    last = np.zeros(squares.max() + 1, dtype=np.int32)
    last[squares[order]] = np.arange(1, len(order) + 1, dtype=np.int32)
    seen: Ints = order[np.sort(last[last > 0]) - 1]
    return seen


def paint_dots(
    painter: QPainter, pixels: Floats, styles: tuple[Style, ...], kinds: Ints, order: Ints
) -> None:
    if len(order) > MANY_DOTS:
        order = _uppermost(pixels, order, 2 * look.scale)
    pixels, kinds = pixels[order], kinds[order]
    if len(pixels) < 8 or painter.paintEngine().type() != painter.paintEngine().Type.Raster:
        for (x, y), kind in zip(pixels.tolist(), kinds.tolist(), strict=True):
            _paint_marker(painter, styles[kind], x, y)
        return
    ratio = painter.device().devicePixelRatioF()
    sheet = _stamps(styles, ratio)
    rows = np.empty((len(pixels), 10))
    rows[:] = 0, 0, 0, 0, sheet.height(), sheet.height(), 1 / ratio, 1 / ratio, 0, 1
    rows[:, :2], rows[:, 2] = pixels, kinds * sheet.height()
    stamps = primitives(QPainter.PixmapFragment, rows)
    painter.drawPixmapFragments(*stamps.drawargs(), sheet)  # type: ignore[call-arg]


@lru_cache(maxsize=256)
def _marker_path(marker: str, size: float) -> QPainterPath:
    size *= {"o": 1, "s": 0.88, "d": 1.35}.get(marker, 1.2)  # They should look equally large.
    path: QPainterPath = QTransform.fromScale(size, size).map(Symbols[marker])
    return path


def _paint_marker(painter: QPainter, style: Style, x: float, y: float) -> None:
    outline = QPen(QColor.fromRgba(style.outline), style.width)
    painter.setBrush(QColor.fromRgba(style.fill))
    painter.setPen(outline if style.outline else Qt.PenStyle.NoPen)
    painter.drawPath(_marker_path(style.marker, style.size).translated(x, y))


@lru_cache(maxsize=256)
def _stamps(styles: tuple[Style, ...], ratio: float) -> QPixmap:
    """Return a row of squares, with one marker in each."""
    side = max(2 * int((style.size * 0.7 + style.width) * ratio + 1) for style in styles)
    sheet = QPixmap(side * len(styles), side)
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        for i, style in enumerate(styles):
            _paint_marker(painter, style, (i + 0.5) * side / ratio, side / 2 / ratio)
    return sheet
