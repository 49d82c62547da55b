"""Offer a pad to draw on where the features are pixels, and show what the model makes of it."""

from dataclasses import replace
from html import escape
from typing import Any

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtGui import QEnterEvent, QHideEvent

from gui.plots.colour_scale import ColourScale, blend
from gui.plots.diagram import Diagram, heading
from gui.plots.geometry import rectangle
from gui.plots.shapes import Dots, Label, Picture, Polygon, Segments, Shape, at, elided, joined
from gui.widgets.controls import Combo, FlowLayout, boxed, button
from gui.widgets.theme import faded, look
from gui.widgets.view import AnyScene
from models.data import editing
from models.data.drawing import handwriting_of
from models.errors import InputError
from models.language import N_, _
from models.numeric import Floats
from models.run.clock import END
from models.run.experiment import Experiment
from models.run.learner import Reading
from models.run.snapshot import Stroke
from models.working.digits import marked

HEADING, GAP = 20, 12
PEN = 0.05  # The pen's width is this share of the pad's.
MOST_BARS = 10
WIPED = {"strokes": (), "probe": None}
SKIP_MOVES = Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents


def _boxes(width: float, height: float) -> list[Floats]:
    """Return the corners of the pad, of two small pictures, and of the room that is left.

    The small ones go beside the pad or under it, whichever leaves the pad larger.
    """
    beside = max(min(height - HEADING - 2, width * 0.44), 3 * HEADING)
    above = min((height - 2 * HEADING - 6) / 1.4, width * 0.58)
    side = max(beside, above)
    if above > beside:
        small, below = side * 0.4, side + HEADING + 4
        squares, rest = [(0, below), (side - small, below)], (side + GAP, below + small)
    else:
        small, right = (side - HEADING) / 2, side + GAP
        squares, rest = [(right, 0), (right, small + HEADING)], (right + small + GAP, side)
    boxes = [at((0, 0), (side, side)), *(at(each, np.add(each, small)) for each in squares)]
    boxes.append(at((rest[0], 0), (width - 4, rest[1])))
    return [box + np.array([2, HEADING]) for box in boxes]


def _bars(reading: Reading, answer: str, box: Floats, reach: float) -> list[Shape]:
    """Draw the answer, and under it the largest values. A lone bar has the range ± `reach`."""
    c, ((left, top), (right, bottom)) = look.colours, box
    right, letters = min(right, left + 320), min((bottom - top) / 7, 34)
    title = elided(f"→ {answer}", letters * 1.2, right - left)
    shapes: list[Shape] = [
        Label(
            at(((left + right) / 2, top)),
            title,
            c.accent,
            letters,
            (0.5, 0.25),
            bold=True,
            rank=2,
            tag="answer",
        ),
        heading(
            (left + right) / 2, (top := top + letters + HEADING) - HEADING / 2, reading.heading
        ),
    ]
    room = int(np.clip((bottom - top) // 14, 1, MOST_BARS))
    values = np.nan_to_num(reading.values) / 2  # Halves have a finite range.
    largest = np.argsort(-values, kind="stable")[: room - 1].tolist()
    shown = range(len(values)) if len(values) <= room else {reading.best, *largest}
    pitch, (low, high) = (
        min((bottom - top) / len(shown), 26),
        np.percentile([0, *values], [0, 100]),
    )
    if len(values) == 1:
        low, high = min(low, -reach / 2), max(high, reach / 2)
    is_tiny = np.abs(values) < np.abs(values).max() / 1000
    texts = {
        k: (
            elided(reading.names[k], 11, 60),
            "≈0" if is_tiny[k] and values[k] else marked(reading.values[k]),
        )
        for k in sorted(shown)
    }
    start, end = left + 7 * max(len(name) for name, _value in texts.values()) + 6, right - 62
    for line, (k, (name, value)) in enumerate(texts.items()):
        y, ink = top + (line + 0.5) * pitch, c.accent if k == reading.best else c.muted
        ends = start + (np.array([0, values[k]]) - low) / (high - low or 1) * max(end - start, 0)
        shapes += [
            Segments(at((ends[0], y), (ends[1], y)), ink, pitch * 0.6, tag="bar"),
            Segments(at((ends[0], y - pitch / 2), (ends[0], y + pitch / 2)), c.line),
            Label(at((left, y)), name, ink, 11, (0, 0.5), gap=0, tag="name"),
            Label(at((right, y)), value, ink, 11, (1, 0.5), gap=0, tag="value"),
        ]
    return shapes


class Pad(Diagram[Any]):
    key = "pad"
    title = N_("Pad")

    def __init__(self) -> None:
        super().__init__()
        self._box = at((0, 0), (1, 1))
        self._pen = np.zeros(2)
        self._stroke: Stroke = ()  # This one is under way.
        self._label: str | None = None
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.redraw)
        self.clear = button(_("Wipe"), lambda: self.drawn.emit(WIPED), _("Wipe the pad."), "tool")
        self.classes = Combo(_("Class of the drawing"), self._pick_class, letters=6)
        self.classes.setObjectName("tool")
        help = _("Add the drawing to the data in the chosen class, and learn again.")
        self.add = button(_("Add as a sample"), self._add, help, "tool")
        self._bar = boxed(FlowLayout(self.clear, self.classes, self.add))
        self.box.insertWidget(0, self._bar)
        self.canvas.dragged.connect(self._move_pen)
        self.canvas.released.connect(self._lift_pen)
        self.canvas.setCursor(Qt.CursorShape.CrossCursor)

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return experiment.data.picture_side is not None

    @property
    def _takes_pen(self) -> bool:
        return hasattr(self, "scene") and self.takes_input

    def _on_pad(self, point: Floats) -> tuple[float, float]:
        across, down = ((point - self._box[0]) / (self._box[1] - self._box[0])).clip(0, 1)
        return round(float(across), 3), round(float(down), 3)

    def _click(self, point: Floats) -> None:
        if self._takes_pen and (self._box[0] <= point).all() and (point <= self._box[1]).all():
            self._pen, self._stroke = point, (self._on_pad(point),)
            self.redraw()

    def _move_pen(self, way: Floats) -> None:
        """Redraw only the pad, and only once for all the moves that are waiting."""
        if self._stroke:
            self._pen = self._pen + way
            self._stroke += (self._on_pad(self._pen),)
            self._soon.start()

    def _lift_pen(self) -> None:
        if self._stroke:
            view, self._stroke = self._with_stroke().view, ()
            self.drawn.emit({"strokes": view.strokes, "probe": view.probe})

    def _with_stroke(self) -> AnyScene:
        """Return the scene with the stroke that is under way."""
        scene = self.scene
        if not self._stroke:
            return scene
        strokes = (*(() if scene.probe is None else scene.view.strokes), self._stroke)
        probe = tuple(handwriting_of(scene.frame.experiment.source).pixels(strokes).tolist())
        return replace(scene, view=replace(scene.view, strokes=strokes, probe=probe))

    def enterEvent(self, event: QEnterEvent) -> None:
        """Have Qt keep every move of the mouse, or a busy moment would straighten a curve."""
        QCoreApplication.setAttribute(SKIP_MOVES, False)

    def leaveEvent(self, event: QEvent) -> None:
        QCoreApplication.setAttribute(SKIP_MOVES, True)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._stroke = ()
        self.leaveEvent(event)

    def _pick_class(self, label: str) -> None:
        self._label = label

    def _add(self) -> None:
        experiment, pixels = self.scene.experiment, np.array([self.scene.view.probe])
        try:
            learning = experiment.edited({}, editing.added(experiment.source, pixels, self._label))
        except InputError as error:
            self.refused.emit(str(error))
            return
        self.edited.emit(learning, None)
        self.sought.emit(END)
        self.adjusted.emit(WIPED)

    def _offer_tools(self) -> None:
        data, is_drawn = self.scene.experiment.source, self.scene.probe is not None
        names, counts = data.listed_classes() if data.y is not None else [], data.counts()
        self._label = self._label if self._label in names else next(iter(names), None)
        titles = [(name, f"{data.class_title(name)} ({counts.get(name, 0):,})") for name in names]
        self.classes.offer(titles, self._label)
        self._bar.setVisible(self._takes_pen)
        self.classes.setVisible(bool(names))
        self.add.setVisible(data.targets is None)
        self.add.setEnabled(is_drawn and not self.scene.stale)
        self.clear.setEnabled(is_drawn)

    def shapes(self, width: float, height: float) -> list[Shape]:
        scene = self._with_stroke()
        frame, c, x = scene.frame, look.colours, scene.probe
        self._offer_tools()
        # The caption does not depend on the drawing, so the pad never moves under the pen.
        key = _("Ink on a violet pixel spoke for the answer, and on a green one against it.")
        self.caption.say(escape(self._advice() or key))
        self._box, *small, rest = _boxes(width, height)
        titles = "" if self.exported else _("Draw here, at any size"), _("input"), _("what counted")
        shapes: list[Shape] = []
        for box, title in zip((self._box, *small), titles, strict=True):
            shapes.append(Polygon(rectangle(box), c.window, c.line, tag="frame"))
            shapes.append(heading(box[:, 0].mean(), box[0, 1] - HEADING / 2, title))
        if x is None:
            return shapes
        handwriting, scaled = handwriting_of(frame.experiment.source), frame.experiment.scaled
        paper = scaled.bounded(np.full(len(x), handwriting.paper))
        reading, lost = frame.learner.weigh_pixels(frame.state, x, paper)
        shades = (scaled.to_raw(x) - handwriting.paper) / (handwriting.ink - handwriting.paper)
        images = {
            "input": ColourScale(0, 1, blend(c.window, c.ink)).of(shades),
            "counted": replace(
                ColourScale.signed(lost), table=blend(c.trail, c.window, c.accent)
            ).of(lost),
        }
        for box, (tag, image) in zip(small, images.items(), strict=True):
            shapes.append(Picture(box, image.reshape(handwriting.side, -1, 4), tag=tag))
        answer = frame.class_title(x) or reading.names[reading.best]
        reach = max(np.abs(lost).sum(), 1)
        return shapes + self._ink(scene.view.strokes) + _bars(reading, answer, rest, reach)

    def _ink(self, strokes: tuple[Stroke, ...]) -> list[Shape]:
        side = float(np.ptp(self._box[:, 0]))
        lines = [self._box[0] + np.array(stroke) * side for stroke in strokes]
        ink = look.colours.ink
        return [
            # An opaque line would have square ends.
            Segments(at([], *map(joined, lines)), faded(ink, 0.99), side * PEN, tag="ink"),
            Dots(at([], *lines), side * PEN, ink),
        ]

    def _advice(self) -> str:
        frame = self.scene.frame
        if frame.learner.data.y is not None and len(frame.learner.data.counts()) < 2:
            return _("Draw a sign, choose its class, and add it. It takes two classes to learn.")
        if not frame.state.step:
            return _("It has learned nothing yet. Press End to run to the end.")
        return ""
