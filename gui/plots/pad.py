"""Offer a pad to draw on where the features are pixels, and show what the model makes of it."""

from html import escape
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from gui.plots.colour_scale import ColourScale, blend
from gui.plots.diagram import Diagram, heading
from gui.plots.geometry import rectangle
from gui.plots.shapes import Dots, Label, Picture, Polygon, Segments, Shape, at, elided, joined
from gui.widgets.controls import Combo, FlowLayout, boxed, button
from gui.widgets.theme import faded, look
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
PAD_SHARE, PEN = 0.42, 0.05  # The first is a share of the view's width, the second of the pad's.
MOST_BARS = 10


class Pad(Diagram[Any]):
    key = "pad"
    title = N_("Pad")

    def __init__(self) -> None:
        super().__init__()
        self._box = at((0, 0), (1, 1))
        self._pen: Floats | None = None  # It is at this place while a stroke goes on.
        self._label: str | None = None
        self.clear = button(_("Wipe"), lambda: self._draw(()), _("Wipe the pad."), "tool")
        self.classes = Combo(_("Class of the drawing"), self._pick_class, letters=6)
        self.classes.setObjectName("tool")
        help = _("Add the drawing to the data in the chosen class, and learn again.")
        self.add = button(_("Add as a sample"), self._add, help, "tool")
        self._bar = boxed(FlowLayout(self.clear, self.classes, self.add))
        self.box.insertWidget(0, self._bar)
        self.canvas.dragged.connect(self._move_pen)
        self.canvas.setCursor(Qt.CursorShape.CrossCursor)

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return experiment.data.picture_side is not None

    @property
    def _takes_pen(self) -> bool:
        return hasattr(self, "scene") and (self.interactive or self.is_large) and not self.exported

    @property
    def _strokes(self) -> tuple[Stroke, ...]:
        return () if self.scene.probe is None else self.scene.view.strokes

    def _on_pad(self, point: Floats) -> tuple[float, float]:
        across, down = ((point - self._box[0]) / (self._box[1] - self._box[0])).clip(0, 1)
        return round(float(across), 3), round(float(down), 3)

    def _click(self, point: Floats) -> None:
        inside = (self._box[0] <= point).all() and (point <= self._box[1]).all()
        self._pen = point if inside and self._takes_pen else None
        if self._pen is not None:
            self._draw((*self._strokes, (self._on_pad(point),)))

    def _move_pen(self, way: Floats) -> None:
        if self._pen is not None and self._strokes:
            self._pen = self._pen + way
            *done, last = self._strokes
            self._draw((*done, (*last, self._on_pad(self._pen))))

    def _draw(self, strokes: tuple[Stroke, ...]) -> None:
        handwriting = handwriting_of(self.scene.frame.experiment.source)
        probe = tuple(handwriting.pixels(strokes).tolist()) if strokes else None
        self.adjust(strokes=strokes, probe=probe)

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
        self._draw(())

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
        frame, c, x = self.scene.frame, look.colours, self.scene.probe
        self._offer_tools()
        side = max(min(height - HEADING - 2, width * PAD_SHARE), 3 * HEADING)
        top = max((height + HEADING - side) / 2, HEADING)
        self._box = at((2, top), (2 + side, top + side))
        shapes = [Polygon(rectangle(self._box), c.window, c.muted, tag="pad"), *self._ink(side)]
        shapes.append(heading(2 + side / 2, top - HEADING / 2, _("Draw here")))
        if x is None:
            self.caption.say(escape(self._advice()))
            return shapes
        handwriting, scaled = handwriting_of(frame.experiment.source), frame.experiment.scaled
        paper = scaled.bounded(np.full(len(x), handwriting.paper))
        reading, lost = frame.learner.weigh_pixels(frame.state, x, paper)
        shades = (scaled.to_raw(x) - handwriting.paper) / (handwriting.ink - handwriting.paper)
        images = {
            "input": (_("input"), ColourScale(0, 1, blend(c.window, c.ink)).of(shades)),
            "counted": (_("what counted"), ColourScale.signed(lost).of(lost)),
        }
        small, left = (side - HEADING) / 2, side + GAP + 2
        for place, (tag, (title, image)) in enumerate(images.items()):
            box = at((0, 0), (small, small)) + at(left, top + place * (small + HEADING))
            shapes.append(Picture(box, image.reshape(handwriting.side, -1, 4), tag=tag))
            shapes.append(heading(left + small / 2, box[0, 1] - HEADING / 2, title))
        answer = self._answer(reading)
        shapes += self._bars(reading, answer, at((left + small + GAP, top), (width, top + side)))
        text = _("Ink on a blue pixel spoke for {answer}, and on an orange one against.")
        self.caption.say(escape(f"{self._advice()} {text.format(answer=answer)}".strip()))
        return shapes

    def _ink(self, side: float) -> list[Shape]:
        lines = [self._box[0] + np.array(stroke) * side for stroke in self._strokes]
        ink = look.colours.ink
        return [
            Segments(at([], *map(joined, lines)), faded(ink, 0.995), side * PEN, tag="ink"),
            Dots(at([], *lines), side * PEN, ink),
        ]

    def _advice(self) -> str:
        frame = self.scene.frame
        if frame.learner.data.y is not None and len(frame.learner.data.counts()) < 2:
            return _("Draw a sign, choose its class, and add it. It takes two classes to learn.")
        if not frame.state.step:
            return _("It has learned nothing yet. Press End to run to the end.")
        return "" if self.scene.probe is not None else _("Draw at any size, anywhere on the pad.")

    def _answer(self, reading: Reading) -> str:
        frame, x = self.scene.frame, self.scene.probe
        assert x is not None
        return frame.learner.class_of(frame.state, frame.metrics, x) or reading.names[reading.best]

    def _bars(self, reading: Reading, answer: str, box: Floats) -> list[Shape]:
        """Draw the answer, and under it a bar for each of the largest values."""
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
        texts = {
            k: (elided(reading.names[k], 11, 60), marked(reading.values[k], 2))
            for k in sorted(shown)
        }
        start, end = left + 7 * max(len(name) for name, _value in texts.values()) + 6, right - 62
        for line, (k, (name, value)) in enumerate(texts.items()):
            y, ink = top + (line + 0.5) * pitch, c.accent if k == reading.best else c.muted
            ends = start + (np.array([0, values[k]]) - low) / (high - low or 1) * max(
                end - start, 0
            )
            shapes += [
                Segments(at((ends[0], y), (ends[1], y)), ink, pitch * 0.6, tag="bar"),
                Label(at((left, y)), name, ink, 11, (0, 0.5), gap=0, tag="name"),
                Label(at((right, y)), value, ink, 11, (1, 0.5), gap=0, tag="value"),
            ]
        return shapes
