"""The network on the data plane."""

from typing import ClassVar

import numpy as np

from gui.mlp.units import groups, units
from gui.plots import samples
from gui.plots.axes import Outlook, by_answer
from gui.plots.colour_scale import rgba
from gui.plots.geometry import line_within, rectangle
from gui.plots.plane import SLICE, DataPlane, Drawing, Switchable
from gui.plots.shapes import Picture, Polygon, Segments, Text, at, key
from gui.widgets.names import shortened
from gui.widgets.theme import faded, look
from models.language import N_, _
from models.mlp.learner import MlpFrame
from models.mlp.settings import MlpSettings
from models.numeric import Floats

CELLS = 120  # along each side of the picture of the regions


class MlpPlane(DataPlane[MlpFrame]):
    flattened = SLICE
    layers: ClassVar = {
        "regions": Switchable(N_("Decision regions"), True),
        "lines": Switchable(N_("Lines of the first layer's units"), True),
    }

    telling = ("regions",)
    sliced = ("lines",)

    def groups(self) -> list[samples.Group]:
        return groups(self.scene.experiment)

    def colouring(self) -> object:
        return self.scene.experiment.settings_as(MlpSettings).activation

    def true_view(self) -> str:
        has_sides = self.scene.frame.survey.wrong is not None
        return _("By output") if has_sides and not self.scene.quiz else ""

    def true_outlook(self) -> Outlook:
        frame, experiment = self.scene.frame, self.scene.experiment
        learner, state, outputs = frame.learner, frame.state, frame.survey.outputs[-1]

        def across(outputs: Floats) -> Floats:
            """One output as it is; of several, the winner's band and how clearly it wins."""
            if outputs.shape[1] == 1:
                return outputs[:, 0]
            classes, clearness = learner.decide(outputs)
            return np.asarray(bands[classes] + 0.1 + 0.8 * clearness)

        def answer(x: Floats) -> Floats:
            return across(learner.respond(state, x)[-1])

        listed = {name: i for i, name in enumerate(learner.data.listed_classes())}
        bands = np.array([listed[name] for name in learner.data.classes])
        seen = experiment.scaled.x is learner.x
        name = (
            _("o (the output)")
            if outputs.shape[1] == 1
            else _("o (the class of the largest output; clearer to the right)")
        )
        answers = across(outputs) if seen else answer(experiment.scaled.x)
        return by_answer(experiment, name, answer, np.nan_to_num(answers))

    def _bands(self) -> list[tuple[float, float, str, str]]:
        """In the view by output: where each class starts and ends, its colour and its title."""
        learner, c = self.scene.frame.learner, look.colours
        if learner.targets.shape[1] == 1:
            middle = (learner.low + 1) / 2
            return [(learner.low, middle, c.negative, ""), (middle, 1, c.positive, "")]
        return [(i, i + 1, g.colour, g.title) for i, g in enumerate(samples.by_class(learner.data))]

    def landmarks(self) -> Floats:
        if not self.outlook.answer or not len(self.outlook.places):
            return at([])
        bands, height = self._bands(), self.outlook.places[0, 1]
        return at((bands[0][0], height), (bands[-1][1], height))

    def _draw_bands(self, drawing: Drawing) -> None:
        bands, ((left, bottom), (right, top)) = self._bands(), self.plot.corners
        ink, letters = look.colours.ink, int(1 / self.plot.pixel[0] / 7)
        for i, (start, end, colour, title) in enumerate(bands):
            if title and letters > 1 and self.roomy:
                place, words = at(((start + end) / 2, top)), shortened(title, letters)
                drawing.over.append(Text(place, words, ink, 12, (0.5, 0), backed=True))
            if i:
                drawing.under.append(
                    Segments(at((start, bottom), (start, top)), ink, 1.5, tag="boundary")
                )
            if self.shows("regions"):
                corners = at(
                    (start if i else left, bottom), (end if i < len(bands) - 1 else right, top)
                )
                drawing.under.append(Polygon(rectangle(corners), faded(colour, 0.11), tag="band"))
        drawing.remarks.append(_("Each sample lies at its output, and so on its true side."))

    def overlay(self) -> Drawing:
        frame, drawing = self.scene.frame, Drawing()
        if self.outlook.answer:
            self._draw_bands(drawing)
        elif self.shows("regions"):
            drawing.under.append(self._regions())
        if frame.survey.wrong is not None and not self.scene.quiz:
            self.mark_wrong(drawing, frame.survey.wrong)
        if (k := self.scene.sample) is not None:
            drawing.mark_input(self.places_of(np.array([k])), len(frame.learner.x))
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
