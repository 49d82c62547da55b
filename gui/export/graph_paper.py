"""The grid on which a student draws a boundary or the nodes, in black and white."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen, QPolygonF

from gui.export.pages import picture
from gui.plots.curved import ground
from gui.plots.geometry import half_plane, line_within, rectangle
from gui.widgets.theme import SANS
from models.data.planes import side_leads
from models.export.assignment import Problem
from models.numeric import Floats, tidy
from models.run.learner import AnyLearner
from models.run.worksheet import Edge, Sketch, given
from models.working.digits import symbol
from models.working.markup import to_plain

SIDE, LEFT, TOP, RIGHT, BOTTOM = 250, 42, 20, 26, 20  # pixels
SHARPNESS = 3
CORNERS = 24, 4, 3, 5, 6  # of the classes' markers


def _window(points: Floats) -> tuple[Floats, float]:
    """Return a square with round corner values around the points, and the distance of its ticks."""
    low, high = points.min(axis=0), points.max(axis=0)
    span = float((high - low).max()) or 1.0
    power = 10.0 ** math.floor(math.log10(span / 5))
    tick = next(power * each for each in (1, 2, 5, 10, 20) if power * each >= span / 4.5)
    first, last = np.ceil(low / tick - 1.5), np.floor(high / tick + 1.5)
    count = (last - first).max()
    first -= (count - (last - first)) // 2
    return np.array([first, first + count]) * tick, tick


def _nearest_point(edge: Edge, middle: Floats) -> Floats:
    normal = edge.plane[1:]
    return middle - normal * float((edge.plane[0] + normal @ middle) / (normal @ normal))


class _Paper:
    def __init__(self, painter: QPainter, points: Floats) -> None:
        self._painter = painter
        self._corners, self._tick = _window(points)
        self._taken = [self._at(point) for point in points]  # places that a tag keeps away from

    def _at(self, point: Floats) -> QPointF:
        across, up = (point - self._corners[0]) / np.ptp(self._corners, axis=0)
        return QPointF(LEFT + across * SIDE, TOP + (1 - up) * SIDE)

    def _write(self, middle: QPointF, text: str) -> None:
        self._painter.setPen(Qt.GlobalColor.black)
        box = QRectF(middle.x() - 60, middle.y() - 8, 120, 16)
        self._painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def rule(self, letter: str) -> None:
        count = round(np.ptp(self._corners[:, 0]) / self._tick) * 2
        for half in range(count + 1):
            values = self._corners[0] + half * self._tick / 2
            x, y = (at := self._at(values)).x(), at.y()
            lines = QLineF(x, TOP, x, TOP + SIDE), QLineF(LEFT, y, LEFT + SIDE, y)
            labels = QPointF(x, TOP + SIDE + 10), QPointF(LEFT - 18, y)
            for value, line, place in zip(values, lines, labels, strict=True):
                zero = abs(value) < self._tick / 100
                self._painter.setPen(QPen(QColor("#555" if zero else "#ccc"), 1 if zero else 0.6))
                self._painter.drawLine(line)
                if half % 2 == 0:
                    self._write(place, "0" if zero else given(tidy(value)))
        self._write(QPointF(LEFT + SIDE + 14, TOP + SIDE - 4), symbol(letter, 1))
        self._write(QPointF(LEFT, TOP - 11), symbol(letter, 2))

    def sample(self, point: Floats, kind: int, name: str) -> None:
        corners, at = CORNERS[kind % len(CORNERS)], self._at(point)
        angles = (np.arange(corners) + 0.5) * 2 * np.pi / corners
        radius = 3.5 if corners > 6 else 5
        self._painter.setPen(Qt.GlobalColor.black)
        self._painter.setBrush(QColor("white" if kind % 2 else "black"))
        outline = [at + QPointF(math.sin(a), math.cos(a)) * radius for a in angles]
        self._painter.drawPolygon(QPolygonF(outline))
        self._write(at + QPointF(8 + 3 * len(name), -8), name)

    def _lines(self, edge: Edge, learner: AnyLearner) -> list[QLineF]:
        """Return an edge as one line, or as the short pieces of a curve."""
        if learner.settings.derived_inputs:
            ends = ground(learner, self._corners).curve(edge.plane[None])
            for plane in edge.within:
                inside = side_leads(plane[None], learner.extended(ends[::2]))[0] >= 0
                ends = ends[np.repeat(inside, 2)]
        else:
            region = rectangle(self._corners)
            for plane in edge.within:
                region = half_plane(region, plane[0], plane[1:])
            ends = line_within(region, edge.plane[0], edge.plane[1:])
        return list(map(QLineF, map(self._at, ends[::2]), map(self._at, ends[1::2])))

    def sketch(self, sketch: Sketch, learner: AnyLearner) -> None:
        ink, letter = QPen(Qt.GlobalColor.black, 1.8), learner.settings.symbols.weight
        for edge in sketch.edges:
            if lines := self._lines(edge, learner):
                self._painter.setPen(ink)
                self._painter.drawLines(lines)
                self._tag(lines, to_plain(edge.name))
        for number, node in enumerate(sketch.nodes, 1):
            at = self._at(node)
            self._painter.setPen(ink)
            for arm in (QPointF(4, 4), QPointF(4, -4)):
                self._painter.drawLine(at - arm, at + arm)
            self._write(at + QPointF(-11, 9), symbol(letter, number))

    def _tag(self, lines: list[QLineF], text: str) -> None:
        middle = max(
            (
                lines[int(share * len(lines))].pointAt(share)
                for share in (0.15, 0.3, 0.5, 0.7, 0.85)
            ),
            key=lambda place: min(QLineF(place, each).length() for each in self._taken),
        )
        self._taken.append(middle)
        box = QRectF(0, 0, self._painter.fontMetrics().horizontalAdvance(text) + 4, 12)
        box.moveCenter(middle)
        self._painter.fillRect(box, Qt.GlobalColor.white)
        self._write(middle, text)


def graph_paper(problem: Problem, finished: bool) -> str:
    """Draw the grid as rich text. The sheet and the key have the same, with room for the answer."""
    data, symbols = problem.experiment.data, problem.experiment.settings.symbols
    sketch = problem.worksheet.sketch(problem.final_weights)
    middle, reach = data.x.mean(axis=0), 3 * (np.ptp(data.x) or 1)
    straight = (edge for edge in sketch.edges if len(edge.plane) == 3 and edge.plane[1:].any())
    passed = [_nearest_point(edge, middle) for edge in straight]
    near = [point for point in passed if np.abs(point - middle).max() <= reach]
    width, height = LEFT + SIDE + RIGHT, TOP + SIDE + BOTTOM
    image = QImage(width * SHARPNESS, height * SHARPNESS, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(SHARPNESS, SHARPNESS)
        font = QFont(SANS)
        font.setPixelSize(10)
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        painter.setFont(font)
        paper = _Paper(painter, np.array([*data.x, *sketch.nodes, *near]))
        paper.rule(symbols.input)
        if finished:
            paper.sketch(sketch, problem.learner)
        for point in np.unique(data.x, axis=0):
            rows = np.flatnonzero((data.x == point).all(axis=1))
            kind = int(data.y[rows[0]]) if data.y is not None and problem.worksheet.targets() else 0
            paper.sample(point, kind, ",".join(map(str, rows + 1)))
    return picture(image, width)
