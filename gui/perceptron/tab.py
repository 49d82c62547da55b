"""The Perceptron tab, and its smaller views."""

from typing import ClassVar

import numpy as np

from gui.perceptron.network import Network
from gui.perceptron.plane import EDGE_ON, PerceptronPlane
from gui.perceptron.status import status
from gui.perceptron.weight_space import WeightSpace
from gui.plots.axes import Outlook, edge_on
from gui.plots.colour_scale import BAR_ROOM, ColourScale, blend
from gui.plots.curves import Curves
from gui.plots.diagram import Diagram
from gui.plots.geometry import cut_box, hull
from gui.plots.shapes import Picture, Polygon, Shape, Text, at, key
from gui.plots.space import CORNERS, EDGES, Space
from gui.widgets.theme import faded, look
from gui.workbench.steps import Steps
from gui.workbench.tab import Tab
from models.language import N_, _
from models.numeric import Floats, Mask
from models.perceptron.learner import PerceptronFrame
from models.run.experiment import Experiment
from models.working.digits import signed


class PerceptronCurves(Curves[PerceptronFrame]):
    measures: ClassVar = ({"wrong": N_("wrong")}, {"rate": "ρ"}, {"cost": N_("cost J")})


class PerceptronSpace(Space[PerceptronFrame]):
    def true_view(self) -> str:
        return _(EDGE_ON) if len(self.scene.frame.experiment.data.features) > 3 else ""

    def true_outlook(self) -> Outlook:
        frame = self.scene.frame
        return edge_on(frame.experiment, frame.learner.split(frame.state.weights)[1], 3)

    def _plane(self) -> tuple[float, Floats]:
        frame = self.scene.frame
        return self.outlook.projection.cut(*frame.learner.split(frame.state.weights))

    def in_front(self, places: Floats) -> Mask:
        bias, normal = self._plane()
        towards_us = -(normal * self.half) @ self.camera[2]
        return np.asarray((bias + places @ normal) * towards_us >= 0)

    def solids(self) -> tuple[list[Shape], list[str]]:
        c, corners = look.colours, self.centre + CORNERS * self.half
        face = cut_box(corners[EDGES], *self._plane())
        shapes: list[Shape] = [
            Polygon(hull(self.to_canvas(face)), faded(c.neutral, 0.5), c.ink, 1.5, tag="boundary"),
            self.wrong_rings(self.scene.frame.survey.wrong),
        ]
        name = _("decision plane") if len(face) else _("decision plane: out of view")
        return shapes, [key("○", c.accent, _("wrong now")), key("▱", c.ink, name)]


class WeightPicture(Diagram[PerceptronFrame]):
    key = "picture"
    title = N_("Picture")

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return experiment.data.picture_side is not None

    def shapes(self, width: float, height: float) -> list[Shape]:
        scene, frame, c = self.scene, self.scene.frame, look.colours
        learner, data = frame.learner, frame.experiment.data
        pixels = (data.picture_side or 1,) * 2
        weights = learner.split(frame.state.weights)[1]
        side = min((width - BAR_ROOM - 30) / 2, height - 24)
        top, right = (height - side + 20) / 2, side + BAR_ROOM + 20
        scale = ColourScale.signed(weights)
        shapes: list[Shape] = [
            Text(at((side / 2, top - 10)), _("weights"), c.ink),
            Picture(
                at((0, top), (side, top + side)), scale.of(weights.reshape(pixels)), tag="weights"
            ),
            *scale.bar(side + 6, top, top + side),
        ]
        self.caption.say(_("Ink on a blue pixel speaks for +1, and on an orange one for −1."))
        if not len(data):
            return shapes
        k = scene.focused("sample", len(data))
        if k is None:
            k = int(frame.survey.wrong.argmax()) if frame.sample is None else frame.sample
        x, name = (learner.x[k], data.sample_name(k)) if scene.probe is None else (scene.probe, "x")
        ink = ColourScale.between(data.x.min(), data.x.max(), blend(c.window, c.ink))
        image = ink.of(frame.experiment.scaled.to_raw(x).reshape(pixels))
        words = f"{name} → {signed(learner.respond(frame.state, x).output)}"
        return [
            *shapes,
            Text(at((right + side / 2, top - 10)), words, c.ink),
            Picture(at((right, top), (right + side, top + side)), image, tag="input"),
        ]


TAB = Tab(
    model="perceptron",
    title=N_("Perceptron"),
    error=N_("wrong samples"),
    views=(
        PerceptronPlane,
        Network,
        Steps,
        PerceptronCurves,
        WeightSpace,
        PerceptronSpace,
        WeightPicture,
    ),
    status=status,
)
