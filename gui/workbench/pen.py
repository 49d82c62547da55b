"""Draw with the pen, the spotlight and the eraser, on an overlay above any view."""

from enum import Enum
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QMouseEvent,
    QPaintDevice,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
)
from PySide6.QtWidgets import QWidget

from gui.widgets.theme import faded, look
from gui.widgets.view import View
from gui.workbench.anchors import anchor_of, anchored
from gui.workbench.session import Session
from models.language import N_
from models.numeric import Floats
from models.run.marks import Mark
from models.storage.lesson import localized

WIDTH, HEAD, RING, SPOT, RUBBER = 3, 13, 20, 60, 24  # They are pixels at the normal text size.


class PenTool(Enum):
    PEN = N_("Pen"), N_("Draw on any view (P)."), "P"
    SPOTLIGHT = N_("Spotlight"), N_("Point to light a place; click or drag to keep it (S)."), "S"
    ERASER = N_("Eraser"), N_("Click or drag over marks to remove them (E)."), "E"


def _bounds(pixels: Floats, radius: float) -> QRectF:
    """Return the points' bounding box. A single point gets a small square."""
    reach = look.px(radius) if len(pixels) == 1 else 0
    return QRectF(QPointF(*pixels.min(axis=0) - reach), QPointF(*pixels.max(axis=0) + reach))


def _outline(mark: Mark, pixels: Floats) -> QPainterPath:
    path = QPainterPath()
    if mark.kind in ("ring", "spotlight"):
        path.addEllipse(_bounds(pixels, RING if mark.kind == "ring" else SPOT))
    elif mark.kind == "box":
        path.addRoundedRect(_bounds(pixels, RING), 6, 6)
    elif mark.kind != "label":
        line = [*pixels, pixels[-1] + 0.1]  # Even a tap leaves a dot.
        path.addPolygon(QPolygonF([QPointF(*pixel) for pixel in line]))
    if mark.kind == "arrow" and len(pixels) > 1:
        angle = np.arctan2(*(pixels[-2] - pixels[-1])[::-1])
        for turn in (angle - 0.45, angle + 0.45):
            path.moveTo(*pixels[-1])
            path.lineTo(*pixels[-1] + look.px(HEAD) * np.array([np.cos(turn), np.sin(turn)]))
    return path


class PenOverlay(QWidget):
    """The overlay shows a view's marks. With a pen in hand, it takes the mouse from the view."""

    marked = Signal(object)  # It sends all the marks.

    def __init__(self, view: View[Any]) -> None:
        super().__init__(view)
        self._view = view
        self._marks: tuple[Mark, ...] = ()
        self._tool: PenTool | None = None
        self._stroke: list[tuple[float, float]] = []  # The stroke under way is in pixels.
        self._painted: tuple[object, QPixmap] | None = None
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.CrossCursor)
        view.installEventFilter(self)

    @classmethod
    def over(cls, view: View[Any]) -> "PenOverlay":
        return view.findChild(cls) or cls(view)

    def show_marks(self, marks: tuple[Mark, ...], tool: PenTool | None = None) -> None:
        if (marks, tool) != (self._marks, self._tool):
            self._marks, self._tool, self._stroke = marks, tool, []
            self.update()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, tool is None)
        self.setGeometry(self._view.rect())
        self.setVisible(bool(tool) or any(mark.view == self._view.key for mark in marks))
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False

    def _placed(self) -> list[tuple[Mark, Floats, QRectF]]:
        """Return the marks in sight, each with its pixels and the area that it is cut to."""
        return [
            (mark, anchor.to_pixels(np.array(mark.points)), anchor.clip)
            for mark in self._marks
            if mark.view == self._view.key and (anchor := anchor_of(mark, self._view))
        ]

    def _drawn(self) -> Mark:
        kind = "spotlight" if self._tool is PenTool.SPOTLIGHT else "line"
        return Mark(self._view.key, tuple(self._stroke), kind)  # type: ignore[arg-type]

    def _label_box(self, mark: Mark, pixels: Floats, outline: QPainterPath) -> QRectF:
        """Place a mark's words: at a label's point, behind an arrow's tail, or above the mark."""
        size = QFontMetricsF(look.font(15, bold=True)).size(0, localized(mark.text))
        box, centre = QRectF(0, 0, size.width() + 8, size.height() + 2), QPointF(*pixels[0])
        if mark.kind == "arrow" and len(pixels) > 1:
            away, half = pixels[0] - pixels[1], np.array(box.size().toTuple()) / 2 + 3
            centre += QPointF(*away / max((np.abs(away) / half).max(), 1e-9))
        elif mark.kind != "label":
            around = outline.boundingRect()
            centre = QPointF(around.center().x(), around.top() - box.height() / 2 - 3)
        box.moveCenter(centre)
        box.moveLeft(max(min(box.left(), self.width() - box.width()), 0))
        box.moveTop(max(min(box.top(), self.height() - box.height()), 0))
        return box

    def paintEvent(self, event: QPaintEvent) -> None:
        placed, whole = self._placed(), QRectF(self.rect())
        if self._stroke:
            placed.append((self._drawn(), np.array(self._stroke), whole))
        if self._view.exported:
            self._paint(self, placed)
            return
        # Every frame of the view below repaints the overlay, and wide lines are slow to draw.
        ratio = self.devicePixelRatioF()
        content = whole, ratio, [(mark, pixels.tobytes(), clip) for mark, pixels, clip in placed]
        if not self._painted or self._painted[0] != content:
            picture = QPixmap(self.size() * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            self._paint(picture, placed)
            self._painted = content, picture
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._painted[1])

    def _paint(self, device: QPaintDevice, placed: list[tuple[Mark, Floats, QRectF]]) -> None:
        pen = QPen(QColor(look.colours.error), look.px(WIDTH), c=Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if lights := [_outline(m, pixels) for m, pixels, _ in placed if m.kind == "spotlight"]:
                shade = QPainterPath()
                shade.addRect(self.rect())
                for light in lights:
                    shade = shade.subtracted(light)
                painter.fillPath(shade, faded("black", 0.5))
            painter.setPen(pen)
            painter.setFont(look.font(15, bold=True))
            for mark, pixels, clip in placed:
                outline = _outline(mark, pixels)
                if mark.kind != "spotlight":
                    painter.setClipRect(clip)
                    painter.drawPath(outline)
                    painter.setClipping(False)
                if words := localized(mark.text):
                    box = self._label_box(mark, pixels, outline)
                    painter.fillRect(box, faded(look.colours.card, 0.9))
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, words)

    def _erase(self, point: QPointF) -> None:
        rubber, hit = QPainterPathStroker(), []
        rubber.setWidth(look.px(RUBBER))
        for mark, pixels, _clip in self._placed():
            outline = _outline(mark, pixels)
            on_words = mark.text and self._label_box(mark, pixels, outline).contains(point)
            lit = mark.kind == "spotlight" and outline.contains(point)
            if on_words or lit or rubber.createStroke(outline).contains(point):
                hit.append(mark)
        if hit:
            self.marked.emit(tuple(mark for mark in self._marks if mark not in hit))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._stroke = []
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, held = (event.position().x(), event.position().y()), bool(event.buttons())
        if self._tool is PenTool.SPOTLIGHT:
            start = self._stroke[:1] if held else []
            far = start and np.hypot(*np.subtract(point, start[0])) > look.px(RING)
            self._stroke = [*start, point] if far else start or [point]
        elif held and self._tool is PenTool.PEN:
            self._stroke.append(point)
        elif held:
            self._erase(event.position())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._stroke:
            new, self._stroke = anchored(self._drawn(), self._view), []
            kept = self._marks
            if new.kind == "spotlight":  # A view has one spotlight, which moves.
                kept = tuple(m for m in kept if (m.view, m.kind) != (new.view, new.kind))
            self.marked.emit((*kept, new))

    def leaveEvent(self, event: QEvent) -> None:
        if self._tool is PenTool.SPOTLIGHT:
            self._stroke = []
            self.update()


class Pen(QObject):
    """The pen keeps the marks of a tab's views in the tab's view state."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.tool: PenTool | None = None

    def pick(self, tool: PenTool | None) -> None:
        """Take a pen in hand. Picking the one that is in hand puts it down."""
        self.tool = None if tool is self.tool else tool
        self.changed.emit()

    def cover(self, view: View[Any]) -> None:
        overlay = view.findChild(PenOverlay, options=Qt.FindChildOption.FindDirectChildrenOnly)
        if not overlay:
            overlay = PenOverlay(view)
            overlay.marked.connect(self._keep)
        overlay.show_marks(self._session.wanted.view.marks, self.tool)

    def clear(self) -> None:
        self._keep(())

    def _keep(self, marks: tuple[Mark, ...]) -> None:
        self._session.mark(marks)
        self.changed.emit()
