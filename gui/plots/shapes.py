"""A view fills a list of these shapes for each frame, and any QPainter can draw them.

Places are in the view's own coordinates; widths and sizes are pixels at the normal text size.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from itertools import product

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen, QTransform

from gui.plots.stamps import Style, paint_dots, primitives, shuffled
from gui.widgets.theme import faded, look
from models.numeric import Floats

Colour = str | QColor
ToPixels = Callable[[Floats], Floats]

# These are pyqtgraph's symbols, with the characters that stand for them in a legend.
MARKERS = {"o": "●", "s": "■", "t1": "▲", "d": "◆", "t": "▼", "star": "★", "+": "✚", "t2": "▶",
           "h": "⬢", "t3": "◀"}  # fmt: skip
MOST_SMOOTH = 1500  # Smoothing more lines in one shape would triple the time of a frame.
MOST_AVOIDED = 600  # Among more dots than this, a label would find no gap anyway.
AROUND = (1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1), (0, 1), (1, 0), (-1, 0)
SHARES = np.linspace(0, 1, 60)  # A label sees a line as discs at these places.
KEY_GAP = " &nbsp; "
FAR = 1e5  # Qt is slow, or fails, with lines that reach further than this many pixels.


def marker(index: int) -> str:
    return list(MARKERS)[(index + index // len(MARKERS)) % len(MARKERS)]


def pen(colour: Colour | None, width: float = 1, dashed: bool = False) -> QPen:
    if colour is None:
        return QPen(Qt.PenStyle.NoPen)
    result = QPen(QColor(colour), width * look.scale)
    result.setCosmetic(result.widthF() <= 1)  # Qt draws cosmetic lines quickly.
    result.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashed:
        result.setDashPattern([4, 2.5])
    return result


@dataclass
class Shape:
    points: Floats
    tag: str = field(default="", kw_only=True)  # It says what the shape shows.

    def paint(self, painter: QPainter, pixels: Floats) -> None:
        raise NotImplementedError

    def discs(self, pixels: Floats) -> Floats | None:
        """Return what labels should keep off, with a row of x, y and radius for each disc."""
        return None


Placed = tuple[Shape, Floats]  # This is a shape with its points as pixels.


def _discs(centres: Floats, radius: float) -> Floats:
    discs = np.full((len(centres), 3), radius * look.scale)
    discs[:, :2] = centres
    return discs


def _discs_along(starts: Floats, ends: Floats, shares: Floats, radius: float) -> Floats:
    return _discs((starts + shares[:, None, None] * (ends - starts)).reshape(-1, 2), radius)


def _dashes(pixels: Floats) -> Floats:
    """Leave gaps in a curve, whose pieces are each too short for the pen to break."""
    ways, period = np.abs(pixels[1::2] - pixels[:-1:2]), look.px(16)
    along = np.where(ways[:, 0] > ways[:, 1], pixels[:-1:2, 0], pixels[:-1:2, 1])
    kept = (ways.max(axis=1) > period) | (along % period < 0.6 * period)
    return pixels.compress(np.repeat(kept, 2), axis=0)


@dataclass
class Segments(Shape):
    """A line runs from the first point to the second, from the third to the fourth, and so on."""

    colour: Colour
    width: float = 1
    dashed: bool = False

    def paint(self, painter: QPainter, pixels: Floats) -> None:
        if not len(pixels := _dashes(pixels) if self.dashed else pixels):
            return
        lines = primitives(QLineF, pixels.reshape(-1, 4))
        stroke = pen(self.colour, self.width, self.dashed)
        if (
            self.width >= 2
            and len(pixels) > 8
            and stroke.color().alpha() == 255
            and not self.dashed
        ):
            stroke.setCapStyle(Qt.PenCapStyle.SquareCap)  # It covers the seams of a curve.
        painter.setPen(stroke)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(pixels) < 2 * MOST_SMOOTH)
        painter.drawLines(*lines.drawargs())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@dataclass
class Boundary(Segments):
    """Labels keep off these lines."""

    def discs(self, pixels: Floats) -> Floats | None:
        return _discs_along(pixels[:-1:2], pixels[1::2], SHARES[:: len(pixels) // 40 + 1], 5)


@dataclass
class Arrow(Shape):
    colour: Colour
    width: float = 2

    def discs(self, pixels: Floats) -> Floats | None:
        return _discs_along(pixels[:1], pixels[1:], SHARES[:-6:6], 4)

    def paint(self, painter: QPainter, pixels: Floats) -> None:
        tail, tip = pixels
        if length := float(np.hypot(*(tip - tail))):
            back = (tail - tip) / length * min(look.px(7 + 2 * self.width), length * 0.6)
            side = back[::-1] * (0.4, -0.4)
            Segments(pixels, self.colour, self.width).paint(painter, np.array([tail, tip + back]))
            head = np.array([tip, tip + back + side, tip + back - side])
            Polygon(head, self.colour).paint(painter, head)


@dataclass
class Polygon(Shape):
    fill: Colour | None
    outline: Colour | None = None
    width: float = 1

    def paint(self, painter: QPainter, pixels: Floats) -> None:
        painter.setPen(pen(self.outline, self.width))
        painter.setBrush(QColor(self.fill or "transparent"))
        painter.drawPolygon(pg.functions.arrayToQPolygonF(*pixels.T))

    def discs(self, pixels: Floats) -> Floats | None:
        if not self.outline or self.width < 2 or len(pixels) > 10:
            return None
        return _discs_along(pixels, np.roll(pixels, 1, axis=0), SHARES, 4)


@dataclass
class Dots(Shape):
    size: float
    fill: Colour | None
    outline: Colour | None = None
    width: float = 1.5
    marker: str = "o"

    @property
    def style(self) -> Style:
        fill, outline = (QColor(c or "transparent").rgba() for c in (self.fill, self.outline))
        return Style(self.marker, self.size * look.scale, fill, outline, self.width * look.scale)

    def paint(self, painter: QPainter, pixels: Floats) -> None:
        order = np.arange(len(pixels))
        paint_dots(painter, pixels, (self.style,), np.zeros_like(order), order)

    def discs(self, pixels: Floats) -> Floats | None:
        radius = self.size * (0.6 if self.marker == "s" else 0.5) + 2 + self.width
        return _discs(pixels, radius) if len(pixels) <= MOST_AVOIDED else None


@dataclass
class Cloud(Shape):
    """Several kinds of dots are shuffled together, so that no kind lies on top of the others."""

    parts: Sequence[Dots]

    @classmethod
    def of(cls, parts: Sequence[Dots], tag: str) -> "Cloud":
        return cls(at([], *(part.points for part in parts)), parts, tag=tag)

    def paint(self, painter: QPainter, pixels: Floats) -> None:
        styles: dict[Style, int] = {}
        kinds = [styles.setdefault(part.style, len(styles)) for part in self.parts]
        each = np.repeat(kinds, [len(part.points) for part in self.parts])
        paint_dots(painter, pixels, tuple(styles), each, shuffled(len(pixels)))

    def discs(self, pixels: Floats) -> Floats | None:
        return self.parts[0].discs(pixels)


@lru_cache(maxsize=4096)
def _extent(text: str, size: float, serif: bool, bold: bool, _scale: float) -> tuple[float, float]:
    extent = QFontMetricsF(look.font(size, serif=serif, bold=bold)).size(0, text)
    return extent.width(), extent.height()


@lru_cache(maxsize=4096)
def _elided(text: str, size: float, width: float, scale: float) -> str:
    metrics = QFontMetricsF(look.font(size))
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, width * scale)


def elided(text: str, size: float, width: float) -> str:
    """Return as much of the text as fits the width, with … for the rest."""
    return _elided(text, size, width, look.scale)


@dataclass
class Text(Shape):
    """The text is plain. The point `anchor` of its box, from (0, 0) to (1, 1), is at the place."""

    text: str
    colour: Colour
    size: float = 12
    anchor: tuple[float, float] = (0.5, 0.5)
    offset: tuple[float, float] = (0, 0)
    serif: bool = False
    bold: bool = False
    backed: bool = False  # A patch of background keeps it legible over lines.

    @property
    def extent(self) -> tuple[float, float]:
        return _extent(self.text, self.size, self.serif, self.bold, look.scale)

    def corner(self, x: float, y: float) -> tuple[float, float]:
        """Return the top left corner of the text when its place is at this pixel."""
        (width, height), (across, down) = self.extent, self.offset
        left = x + across * look.scale - self.anchor[0] * width
        return left, y + down * look.scale - self.anchor[1] * height

    def box(self, pixel: Floats) -> QRectF:
        return QRectF(*self.corner(*pixel.tolist()), *self.extent)

    def paint(self, painter: QPainter, pixels: Floats) -> None:
        self.write(painter, self.box(pixels[0]))

    def write(self, painter: QPainter, box: QRectF) -> None:
        if self.backed:
            painter.fillRect(box.adjusted(-2, 0, 2, 0), faded(look.colours.card, 0.85))
        painter.setFont(look.font(self.size, serif=self.serif, bold=self.bold))
        painter.setPen(QColor(self.colour))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, self.text)


@dataclass
class Label(Text):
    """A label is a text that gives way. It may stand at any of its points, the first for choice."""

    rank: int = field(default=0, kw_only=True)  # Higher ranks choose first, and so are kept.
    orbits: tuple[float, ...] = field(default=(), kw_only=True)  # It may circle at these radii.
    gap: float = field(default=3, kw_only=True)  # Other texts stay this far away.

    def paint(self, painter: QPainter, pixels: Floats) -> None:
        """Leave the label to the surface, which writes it once it has a place."""

    def boxes(self, pixels: Floats, room: QRectF) -> Iterator[QRectF]:
        """Give the places that the label could take in the room, the best one first."""
        (width, height), reach = self.extent, room.adjusted(-1, -1, 1, 1)
        left, top, right, bottom = room.left(), room.top(), room.right(), room.bottom()
        anchors = [pixel for pixel in pixels.tolist() if reach.contains(*pixel)]
        if anchors and width <= room.width() and height <= room.height():
            for x, y in self._corners(anchors):
                x, y = max(min(x, right - width), left), max(min(y, bottom - height), top)
                yield QRectF(x, y, width, height)

    def _corners(self, anchors: list[list[float]]) -> Iterator[tuple[float, float]]:
        yield from (self.corner(x, y) for x, y in anchors)
        (width, height), (x, y) = self.extent, anchors[0]
        for radius, (across, down) in product(self.orbits, AROUND):
            away = radius * look.scale * (0.7 if across and down else 1)
            left = x + across * away + (across - 1) * width / 2
            yield left, y + down * away + (down - 1) * height / 2


@dataclass
class Picture(Shape):
    """The image lies between two corners, with its first row at the first corner."""

    rgba: np.ndarray
    smooth: bool = False

    def paint(self, painter: QPainter, pixels: Floats) -> None:
        upright = self.rgba[::-1] if pixels[0, 1] > pixels[1, 1] else self.rgba
        content = np.ascontiguousarray(upright, dtype=np.uint8)
        height, width = content.shape[:2]
        image = QImage(content.data, width, height, QImage.Format.Format_RGBA8888)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
        painter.drawImage(QRectF(QPointF(*pixels[0]), QPointF(*pixels[1])).normalized(), image)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


@dataclass
class Slanted(Shape):
    """The image fills a parallelogram. Its first row runs from the first corner to the second."""

    rgba: np.ndarray

    def paint(self, painter: QPainter, pixels: Floats) -> None:
        sides = (pixels[[1, 3]] - pixels[0]).ravel().tolist()
        painter.save()
        painter.setTransform(QTransform(*sides, *pixels[0].tolist()), combine=True)
        Picture(pixels, self.rgba, smooth=True).paint(painter, at((0, 0), (1, 1)))
        painter.restore()


@dataclass
class Tiles(Shape):
    """Tiles are squares or hexagons of one size, each in its own colour."""

    size: float  # It is the distance from one centre to the next.
    rgba: np.ndarray
    hexagonal: bool = False

    def paint(self, painter: QPainter, pixels: Floats) -> None:
        size = self.size * look.scale
        side = size - min(size // 12, 2)
        colours = (QColor(*each) for each in self.rgba.tolist())
        if not self.hexagonal:
            corners = np.round([pixels - size / 2, pixels + side - size / 2]).astype(int)
            boxes = np.hstack([corners[0], corners[1] - corners[0]]).tolist()
            for (x, y, width, height), colour in zip(boxes, colours, strict=True):
                painter.fillRect(x, y, width, height, colour)
            return
        turns = np.arange(6) * np.pi / 3
        reach = (side + 0.5) / np.sqrt(3)
        hexagon = pg.functions.arrayToQPolygonF(reach * np.sin(turns), reach * np.cos(turns))
        painter.setPen(pen(None))
        for (x, y), colour in zip(pixels.tolist(), colours, strict=True):
            painter.setBrush(colour)
            painter.drawPolygon(hexagon.translated(x, y))


def at(*points: ArrayLike) -> Floats:
    """Return any points, or arrays of them, as one array of rows."""
    return np.concatenate([np.asarray(p, dtype=float).reshape(-1, 2) for p in points])


def joined(points: Floats) -> Floats:
    """Return the segments that join each point to the next, along the first axis."""
    return np.concatenate([points[:-1], points[1:]], axis=-1, dtype=float).reshape(-1, 2)


def in_pixels(shapes: Sequence[Shape], to_pixels: ToPixels) -> list[Placed]:
    """Return each shape that can be drawn, with its points as pixels."""
    points = np.concatenate([at([]), *(shape.points for shape in shapes)])
    with np.errstate(all="ignore"):
        all_pixels = to_pixels(points).clip(-FAR, FAR)
    any_lost, end, placed = np.isnan(all_pixels).any(), 0, []
    for shape in shapes:
        start, end = end, end + len(shape.points)
        pixels = all_pixels[start:end]
        if len(pixels) and not (any_lost and np.isnan(pixels).any()):
            placed.append((shape, pixels))
    return placed


def paint_shapes(painter: QPainter, shapes: Sequence[Placed]) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for shape, pixels in shapes:
        shape.paint(painter, pixels)


def key(glyph: str, colour: Colour, text: str) -> str:
    """Return one entry of a legend, as rich text that is not broken across lines."""
    words = escape(text).replace(" ", "&nbsp;")
    return f'<nobr><span style="color:{QColor(colour).name()}">{glyph}</span>&nbsp;{words}</nobr>'


def legend(keys: Sequence[str]) -> str:
    return KEY_GAP.join(keys)
