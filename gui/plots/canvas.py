"""Show shapes on a plain canvas, or on a plot with axes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QSizePolicy, QWidget

from gui.plots.geometry import bounds, cell_centres, nearest
from gui.plots.labels import LabelPlacer
from gui.plots.shapes import Label, Placed, Segments, Shape, at, in_pixels, paint_shapes
from gui.plots.ticks import Axis
from gui.widgets.controls import SteadyLabel
from gui.widgets.names import axis_symbol
from gui.widgets.theme import faded, look
from gui.widgets.view import View
from models.numeric import Floats

Drag = Callable[[Floats], None]
REACH = 14  # Within this many pixels, the pointer is on something.
USUAL_ROOM = 460, 290  # The sizes of shapes were chosen for a view of this size.


def _place(event: QMouseEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])


def _scale_of(surface: QWidget) -> float:
    """Return the scale of shapes: the text's, or in a presented view one that suits its room."""
    view = surface.parentWidget()
    if not isinstance(view, View) or view.interactive or not view.is_large:
        return look.scale
    if surface.minimumHeight() == surface.maximumHeight():  # It is a strip under a table.
        return look.scale
    across, down = surface.width() / USUAL_ROOM[0], surface.height() / USUAL_ROOM[1]
    if isinstance(surface, Canvas):  # A diagram has to fit, and so may shrink too.
        return min(max(min(across, down), 0.65 * look.scale), 1.6 * look.scale)
    return float(np.clip(np.sqrt(across * down), look.scale, 1.6 * look.scale))


@contextmanager
def _scaled(scale: float) -> Iterator[None]:
    usual, look.scale = look.scale, scale
    try:
        yield
    finally:
        look.scale = usual


def _write_labels(
    painter: QPainter, surface: "Canvas | Plot", shapes: Sequence[Placed], room: QRectF
) -> None:
    scene = getattr(surface.parentWidget(), "scene", None)
    moving = bool(scene and (scene.motion or scene.frame.transient))
    for label, box in surface.placer.place(shapes, room, moving):
        label.write(painter, box)


class Canvas(QWidget):
    """A canvas's coordinates are pixels at the normal text size."""

    resized = Signal()
    hovered = Signal(object)  # It sends a point, or None.
    clicked = Signal(object)
    dragged = Signal(object)  # It sends the way that the pointer has moved.
    released = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.shapes: Sequence[Shape] = []
        self.placer = LabelPlacer()
        self._last = np.zeros(2)
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(60, 60)

    @property
    def room(self) -> tuple[float, float]:
        return self.width() / _scale_of(self), self.height() / _scale_of(self)

    def show_shapes(self, shapes: Sequence[Shape]) -> None:
        self.shapes = shapes
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter, _scaled(_scale_of(self)):
            placed = in_pixels(self.shapes, lambda points: points * look.scale)
            paint_shapes(painter, placed)
            _write_labels(painter, self, placed, QRectF(self.rect()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last = _place(event) / _scale_of(self)
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self._last)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = _place(event) / _scale_of(self)
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged.emit(point - self._last)
        else:
            self.hovered.emit(point)
        self._last = point

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)


class Layer(pg.GraphicsObject):  # type: ignore[misc]
    """A layer takes shapes in data coordinates and draws in pixels, so any units draw well."""

    def __init__(self, plot: "Plot", depth: int, cached: bool = False) -> None:
        super().__init__()
        self.shapes: Sequence[Shape] = []
        self.has_labels = False
        self._placed: list[Placed] | None = None
        self._plot, self._box = plot, plot.getViewBox()
        self.setParentItem(self._box)
        self.setZValue(depth)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        if cached:
            self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def show_shapes(self, shapes: Sequence[Shape]) -> None:
        self.shapes, self._placed = shapes, None
        self.has_labels = any(isinstance(shape, Label) for shape in shapes)
        self._plot.labels.setVisible(any(layer.has_labels for layer in self._plot.layers))
        self.update()

    @property
    def placed(self) -> list[Placed]:
        if self._placed is None:
            self._placed = in_pixels(self.shapes, self._to_pixels)
        return self._placed

    def boundingRect(self) -> QRectF:
        return QRectF(self._box.rect())

    def paint(self, painter: QPainter, *_options: object) -> None:
        with _scaled(_scale_of(self._plot)):
            paint_shapes(painter, self.placed)

    def _to_pixels(self, points: Floats) -> Floats:
        (left, right), (bottom, top) = self._box.viewRange()
        pixels: Floats = points - np.array([left, top])
        pixels[..., 0] *= self._box.width() / (right - left)
        pixels[..., 1] *= self._box.height() / (bottom - top)
        return pixels


class LabelLayer(Layer):
    """This layer lies on top, and writes the labels of all the others."""

    def paint(self, painter: QPainter, *_options: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(self._plot.over.opacity())  # They fade with a stale drawing.
        with _scaled(_scale_of(self._plot)):
            placed = [each for layer in self._plot.layers for each in layer.placed]
            _write_labels(painter, self._plot, placed, self.boundingRect())


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """A plot has axes and layers. A press goes to `grab_at`; if that declines, dragging pans."""

    moved = Signal()  # The range or the size has changed.
    hovered = Signal(object)  # It sends a point, or None.
    clicked = Signal(object)
    released = Signal()

    def __init__(self, name: str) -> None:
        axes = {side: Axis(side) for side in ("left", "bottom")}
        super().__init__(background=look.colours.card, enableMenu=False, axisItems=axes)
        self.grab_at: Callable[[Floats], Drag | None] = lambda point: None
        self.resumed: Floats | None = None  # If given, these corners are the first framing.
        self._drag: Drag | None = None
        self._pressed: Floats | None = None
        self._titles = "", "", True
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setMinimumSize(80, 70)
        self.hideButtons()
        self.disableAutoRange()
        self.getPlotItem().layout.setContentsMargins(1, look.px(6), 1, 1)  # The top tick fits.
        self.placer = LabelPlacer()
        self.grid = Layer(self, -1, cached=True)
        self.under, self.steady, self.over = Layer(self, 0), Layer(self, 1, True), Layer(self, 2)
        self.labels = LabelLayer(self, 3)
        self.layers: tuple[Layer, ...] = self.grid, self.under, self.steady, self.over, self.labels
        self.getViewBox().sigRangeChanged.connect(self._on_moved)
        self.getViewBox().sigResized.connect(self._on_moved)

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    @property
    def corners(self) -> Floats:
        """Return the lowest and the highest point in view."""
        return np.array(self.viewRange(), dtype=float).T

    @property
    def pixel(self) -> Floats:
        """Return the size of a pixel at the normal text size, along each axis."""
        box = self.getViewBox()
        size: Floats = np.ptp(self.corners, axis=0) / (max(box.width(), 1), max(box.height(), 1))
        return size * _scale_of(self)

    def nearest(self, places: Floats, point: Floats, reach: float = REACH) -> int | None:
        return nearest(places, point, self.pixel, reach)

    def grid_points(self, count: int) -> Floats:
        return cell_centres(self.corners, count)

    def name_axes(self, across: str, up: str, is_large: bool = True) -> None:
        """Name the axes. Where room is short, only their symbols are written, inside the plot."""
        if (across, up, is_large) != self._titles:
            self._titles = across, up, is_large
            self._on_moved()

    def read_axes(self, readings: Sequence[tuple[float, float]]) -> None:
        """Set the offset and the unit by which each axis is labelled. Nothing moves."""
        axes = self.getAxis("bottom"), self.getAxis("left")
        if [axis.reading for axis in axes] != list(readings):
            for axis, reading in zip(axes, readings, strict=True):
                axis.reading, axis.picture = reading, None
                axis.update()
            self._on_moved()

    def frame_points(self, points: Floats, padding: float, equal: bool = True) -> None:
        """Bring the points into view, with equal scales if `equal` and the units are alike."""
        low, high = np.nan_to_num(bounds(points)).clip(-1e150, 1e150)
        flat = (high - low).max() if equal else 0.0  # An axis with no span gets this one.
        span = np.where(high - low > 1e-150, high - low, flat or 1.0)
        span = np.maximum(span, 1e-9 * np.abs(high) + 1e-150)
        self.setAspectLocked(equal and bool(span.max() < 8 * span.min()))
        across, up = ((low + high) / 2 + np.outer([-1, 1], span) * (0.5 + padding)).T.tolist()
        if self.resumed is not None:
            (across, up), self.resumed = self.resumed.T.tolist(), None
        self.setRange(xRange=across, yRange=up, padding=0)

    def _to_data(self, event: QMouseEvent) -> Floats:
        box, (low, high) = self.getViewBox(), self.corners
        inside = box.mapFromScene(self.mapToScene(event.position().toPoint()))
        share = inside.x() / max(box.width(), 1), 1 - inside.y() / max(box.height(), 1)
        point: Floats = low + (high - low) * share
        return point

    def _on_moved(self) -> None:
        (across, up, is_large), box, lines = self._titles, self.getViewBox(), []
        for side, name in (("bottom", across), ("left", up)):
            # With equal scales the width decides the ticks, so shrinking could go back and forth.
            self.getAxis(side).fit(name if is_large else "", not box.state["aspectLocked"])
        (left, bottom), (right, top) = self.corners
        for _spacing, ticks in self.getAxis("bottom").tickValues(left, right, box.width()):
            lines += [((x, bottom), (x, top)) for x in ticks]
        for _spacing, ticks in self.getAxis("left").tickValues(bottom, top, box.height()):
            lines += [((left, y), (right, y)) for y in ticks]
        shapes: list[Shape] = [Segments(at(lines), faded(look.colours.line, 0.6))]
        if not is_large:
            title = partial(Label, colour=look.colours.muted, rank=3, tag="axis")
            shapes += [
                title(at((right, bottom)), axis_symbol(across), anchor=(1, 1), offset=(-3, -1)),
                title(at((left, top)), axis_symbol(up), anchor=(0, 0), offset=(4, 1)),
            ]
        self.grid.show_shapes(shapes)
        for layer in self.layers:
            layer.prepareGeometryChange()
            layer.show_shapes(layer.shapes)
        self.moved.emit()

    def _hold_labels(self, held: bool) -> None:
        for label in self.window().findChildren(SteadyLabel):
            label.held = held

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, (low, high) = self._to_data(event), self.corners
        if event.button() == Qt.MouseButton.LeftButton and ((low < point) & (point < high)).all():
            self._hold_labels(True)
            self._pressed, self._drag = _place(event), self.grab_at(point)
        if self._drag is None:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and np.hypot(*(_place(event) - self._pressed)) > 3:
            self._pressed = None  # It is no longer a click.
        if self._drag is None:
            super().mouseMoveEvent(event)
            if not event.buttons():
                self.hovered.emit(self._to_data(event))
        elif self._pressed is None:
            self._drag(np.clip(self._to_data(event), *self.corners))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag is None:
            super().mouseReleaseEvent(event)
        was_click, self._drag, self._pressed = self._pressed is not None, None, None
        self._hold_labels(False)
        if was_click:
            self.clicked.emit(self._to_data(event))
        self.released.emit()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hovered.emit(None)
