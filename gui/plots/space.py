"""Three features as a box that can be turned. It is drawn with QPainter, and needs no OpenGL."""

import itertools
from dataclasses import replace
from html import escape

import numpy as np

from gui.plots import samples
from gui.plots.axes import AxisChooser, Outlook, outlook
from gui.plots.diagram import Diagram
from gui.plots.geometry import nearest
from gui.plots.shapes import Segments, Shape, Text, at, legend
from gui.widgets.controls import FlowLayout, Slider, boxed, label, row
from gui.widgets.names import axis_symbol, shortened
from gui.widgets.theme import faded, look
from gui.widgets.view import FrameT
from models.language import N_, _
from models.numeric import Floats, Mask
from models.run.experiment import Experiment
from models.working.arithmetic import brief
from models.working.focus import Focus

CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit])
MOST_SAMPLES = 20_000


class Space(Diagram[FrameT]):
    key = "space"
    title = N_("3-D")

    def __init__(self) -> None:
        super().__init__()
        self.axes = AxisChooser(self, 3)
        self.turn, self.tilt = Slider(_("Turn"), 361), Slider(_("Tilt"), 181)
        for slider in (self.turn, self.tilt):
            slider.setFixedWidth(look.px(64))
            slider.actionTriggered.connect(self._slid)
        turning = label(_("Turn"), "muted"), self.turn, label(_("Tilt"), "muted"), self.tilt
        self._bar = boxed(FlowLayout(*self.axes.widgets, boxed(row(*turning))))
        self.box.insertWidget(0, self._bar)
        self.canvas.dragged.connect(self._drag)
        self._dots = at([])

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return len(experiment.data.features) >= 3

    def solids(self) -> tuple[list[Shape], Mask | bool, list[str]]:
        """The model's shapes, the samples that lie in front of them, and their legend."""
        raise NotImplementedError

    @property
    def outlook(self) -> Outlook:
        return outlook(self.scene.frame.experiment, self.scene.view, 3)

    def to_canvas(self, places: Floats) -> Floats:
        return self._from_box((places - self.centre) / self.half)

    def _from_box(self, points: Floats) -> Floats:
        return at(points @ self.camera[:2].T * self._zoom + self._middle)

    def shapes(self, width: float, height: float) -> list[Shape]:
        scene, view, c = self.scene, self.outlook, look.colours
        self._bar.setVisible(self.roomy and self.interactive)
        self.axes.offer(scene.frame.experiment, scene.view)
        places = view.places if len(view.places) else CORNERS
        low, high = places.min(axis=0) / 2, places.max(axis=0) / 2
        self.centre, self.half = low + high, np.where(high > low, (high - low) * 1.15, 1.0)
        self.turn.setValue(scene.view.angles[0])
        self.tilt.setValue(scene.view.angles[1])
        turn, tilt = np.radians([self.turn.value() - 180, self.tilt.value() - 90])
        right, away = (
            np.array([np.cos(turn), 0, -np.sin(turn)]),
            np.array([np.sin(turn), 0, np.cos(turn)]),
        )
        up = np.array([0, np.cos(tilt), 0]) + np.sin(tilt) * away
        self.camera = np.array([right, -up, np.cross(right, up)])  # the last points away
        self._zoom, self._middle = (
            min(width, height + 20 * self.roomy) / 3.7,
            np.array([width, height]) / 2,
        )
        self._dots = self.to_canvas(view.places)
        solids, in_front, keys = self.solids()
        groups, stride = samples.grouped(scene.frame.experiment), len(places) // MOST_SAMPLES + 1
        front = np.broadcast_to(in_front, len(self._dots))

        def dots(mask: Mask) -> list[Shape]:
            parts = [replace(g, members=g.members[mask[g.members]][::stride]) for g in groups]
            return samples.dots(parts, self._dots, scale=1 if self.roomy else 0.6)

        shapes = [
            Segments(self._from_box(CORNERS[EDGES.ravel()]), faded(c.neutral, 0.55)),
            *self._axes(view),
        ]
        if (k := scene.focused("sample", len(self._dots))) is not None:
            shapes.append(samples.halo(self._dots[k], samples.dot_size(len(places)), "focus"))
        shapes += [*dots(~front), *solids, *dots(front)]
        if self.roomy:
            shapes += samples.names(scene.frame.experiment.data, self._dots)
        remark = _("Drag to turn it.")
        if len(scene.frame.experiment.data.features) > 3:
            remark += " " + _("The other features are left out, and held at their means.")
        lines = legend(samples.keys(groups) + keys), escape(remark) * self.roomy
        self.caption.say("<br>".join(filter(None, lines)))
        return shapes

    def _axes(self, view: Outlook) -> list[Shape]:
        shapes: list[Shape] = []
        for axis, name in enumerate(view.names):
            along = np.eye(3)[axis]
            starts = CORNERS[CORNERS[:, axis] < 0]
            middles = self._from_box(starts + along)
            start = starts[(-middles[:, 0] if axis == 1 else middles[:, 1]).argmax()]
            outwards = (start + along) * 0.16
            shapes.append(
                Segments(self._from_box(np.array([start, start + 2 * along])), look.colours.muted)
            )
            place = self._from_box(start + along + 1.8 * outwards)
            text = shortened(name.split(" (")[0], 18) if self.roomy else axis_symbol(name)
            shapes.append(Text(place, text, look.colours.ink, 12, backed=True))
            for end in (-0.87, 0.87) * self.roomy:
                value = brief(self.centre[axis] + end * self.half[axis])
                place = self._from_box(start + (1 + end) * along + outwards * 0.7)
                shapes.append(Text(place, value, look.colours.muted, 10))
        return shapes

    def focus_at(self, point: Floats) -> Focus | None:
        found = nearest(self._dots, point, np.ones(2), 10)
        return None if found is None else Focus("sample", found)

    def _click(self, point: Floats) -> None:
        if self.focus_at(point):
            super()._click(point)

    def _drag(self, by: Floats) -> None:
        turn, tilt = self.turn.value() + round(by[0] * 0.7), self.tilt.value() + round(by[1] * 0.7)
        self.adjusted.emit(replace(self.scene.view, angles=(turn % 360, min(max(tilt, 0), 180))))

    def _slid(self) -> None:
        self.adjusted.emit(
            replace(
                self.scene.view, angles=(self.turn.sliderPosition(), self.tilt.sliderPosition())
            )
        )
