"""The network on the data plane, and the samples in the space of two hidden units."""

from html import escape
from typing import ClassVar

import numpy as np

from gui.mlp.units import passing, units
from gui.plots import samples
from gui.plots.axes import PairChooser
from gui.plots.canvas import Plot
from gui.plots.colour_scale import rgba
from gui.plots.geometry import half_plane, line_within, nearest, rectangle
from gui.plots.plane import REACH, SLICE, DataPlane, Drawing, Switchable
from gui.plots.shapes import Dots, Picture, Polygon, Segments, Shape, Text, at, key, legend
from gui.widgets.controls import SteadyLabel, column
from gui.widgets.theme import faded, look
from gui.widgets.view import View
from models.data.projection import Projection
from models.language import N_, _
from models.mlp.learner import MlpFrame
from models.mlp.settings import MlpSettings
from models.numeric import Floats
from models.run.experiment import Experiment
from models.working.focus import Focus

CELLS = 120  # along each side of the picture of the regions


class MlpPlane(DataPlane[MlpFrame]):
    flattened = SLICE
    layers: ClassVar = {
        "regions": Switchable(N_("Decision regions"), True),
        "lines": Switchable(N_("Lines of the first layer's units"), True),
    }

    telling = ("regions",)

    def overlay(self) -> Drawing:
        frame, c, drawing = self.scene.frame, look.colours, Drawing()
        places = self.outlook.projection.project(frame.learner.x)
        if self.shows("regions"):
            drawing.under.append(self._regions())
        if frame.survey.wrong is not None and not self.scene.quiz:
            drawing.over.append(samples.rings(places[frame.survey.wrong], len(places), "wrong"))
            drawing.keys.append(key("○", c.accent, _("wrong now")))
        if frame.working and frame.learner.settings.rule == "online" and not frame.ends_epoch:
            drawing.mark_input(places[frame.working.samples], len(places))
        if self.shows("lines"):
            self._draw_lines(drawing)
        return drawing

    def _regions(self) -> Picture:
        """Each place in the colour of its class, and paler where the network is unsure."""
        frame, c = self.scene.frame, look.colours
        count = CELLS if len(frame.state.weights) < 2000 else CELLS // 4
        points = self.outlook.projection.lift(self.plot.grid_points(count).reshape(-1, 2))
        classes, clearness = frame.learner.decide(frame.learner.respond(frame.state, points)[-1])
        image = np.array([rgba(colour) for colour in c.classes])[classes % len(c.classes)]
        image[:, 3] = 14 + 40 * np.nan_to_num(clearness)
        return Picture(
            self.plot.corners, image.reshape(count, count, 4), smooth=True, tag="regions"
        )

    def _draw_lines(self, drawing: Drawing) -> None:
        frame, c, box = self.scene.frame, look.colours, rectangle(self.plot.corners)
        each = units(frame.experiment)
        focus = self.scene.focused("node", len(each))
        for unit, weights in zip(each, frame.learner.layers(frame.state.weights)[0], strict=False):
            ends = line_within(box, *self.outlook.projection.cut(weights[0], weights[1:]))
            colour, width = (c.accent, 3.0) if unit.number == focus else (faded(c.ink, 0.7), 1.4)
            drawing.under.append(Segments(ends, colour, width, dashed=True, tag="unit"))
            if len(ends):
                place = ends[0] + (ends[1] - ends[0]) * (0.08 + 0.05 * (unit.number % 4))
                drawing.over.append(Text(at(place), unit.name, c.ink, 13, serif=True, backed=True))
        drawing.keys.append(key("╌", c.ink, _("where a unit's sum is 0")))


class HiddenSpace(View[MlpFrame]):
    key = "hidden"
    title = N_("Hidden space")

    def __init__(self) -> None:
        super().__init__()
        self.plot, self.legend = Plot(_("Hidden space")), SteadyLabel("muted")
        self.axes = PairChooser(self)
        self.setLayout(column(self.axes, self.plot, self.legend, spacing=2))
        self._places = at([])
        self.plot.setMouseEnabled(False, False)
        self.plot.moved.connect(self.redraw)
        self.plot.hovered.connect(lambda point: self.pointed.emit(self._sample_at(point)))
        self.plot.clicked.connect(lambda point: self.choose(self._sample_at(point)))

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return sum(experiment.settings_as(MlpSettings).hidden) >= 2

    def draw(self) -> None:
        frame, c = self.scene.frame, look.colours
        values = np.nan_to_num(np.hstack(frame.survey.outputs[1:-1]))
        count, last = values.shape[1], frame.learner.settings.hidden[-1]
        names = [unit.name for unit in units(frame.experiment)[:count]]
        first = count - max(last, 2)
        pair = self.axes.offer(names, self.scene.view.pair, (first, first + 1))
        self.axes.setVisible(self.roomy and self.interactive and count > 2)
        self.plot.name_axes(names[pair[0]], names[pair[1]], self.roomy)
        self._places = places = values[:, pair]
        low = -1 if frame.learner.settings.activation in ("tanh", "step") else 0
        self.plot.frame_points(at((low, low), (1, 1), np.ceil(places)), 0.16)
        marks = samples.grouped(frame.experiment)
        shapes, keys, remark = self._output_line(values, pair, count - last)
        if (k := self.scene.focused("sample", len(places))) is not None:
            shapes.append(samples.halo(places[k], samples.dot_size(len(places)), "focus"))
        shapes += samples.dots(marks, places, scale=1 if self.roomy else 0.65)
        shapes += samples.names(frame.experiment.data, places.round(1), 1 if self.roomy else 0.3)
        if (through := passing(self.scene)) and through.sample is None:
            tried = np.concatenate(through.values[1:-1])[pair]
            shapes.append(Dots(at(tried), 15, c.ink, c.card, marker="+", tag="probe"))
        self.plot.over.show_shapes(shapes)
        self.legend.say(legend(samples.keys(marks) + keys) + f"<br>{escape(remark)}" * self.roomy)

    def _output_line(
        self, values: Floats, pair: list[int], first: int
    ) -> tuple[list[Shape], list[str], str]:
        """The output unit is a perceptron in the space of the last hidden layer."""
        frame, c = self.scene.frame, look.colours
        remark = _("Each sample lies where the two hidden units send it.")
        output = frame.learner.layers(frame.state.weights)[-1]
        if len(output) > 1 or min(pair) < first:
            return [], [], remark
        projection = Projection.on_features(values[:, first:], [unit - first for unit in pair])
        (bias, normal), box = (
            projection.cut(output[0, 0], output[0, 1:]),
            rectangle(self.plot.corners),
        )
        shapes: list[Shape] = [
            Polygon(half_plane(box, bias, normal), faded(c.positive, 0.11)),
            Polygon(half_plane(box, -bias, -normal), faded(c.negative, 0.11)),
            Segments(line_within(box, bias, normal), c.ink, 2.4, tag="boundary"),
        ]
        if output.shape[1] > 3:
            remark += " " + _("The line is a slice at the mean of the other units.")
        return shapes, [key("━", c.ink, _("the output's line"))], remark

    def _sample_at(self, point: Floats | None) -> Focus | None:
        k = None if point is None else nearest(self._places, point, self.plot.pixel, REACH)
        return None if k is None else Focus("sample", k)
