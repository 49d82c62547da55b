"""The perceptron's boundaries among three features."""

from gui.perceptron.labels import groups
from gui.perceptron.plane import EDGE_ON
from gui.plots import samples
from gui.plots.axes import PlotAxes, edge_on
from gui.plots.lift import Lift
from gui.plots.shapes import Polygon, Shape, key
from gui.plots.space import Space
from gui.widgets.theme import faded, look
from models.data.planes import planes_of
from models.language import _
from models.numeric import Floats
from models.perceptron.learner import PerceptronFrame
from models.perceptron.settings import PerceptronSettings
from models.run.experiment import Experiment


class PerceptronSpace(Space[PerceptronFrame]):
    animates = True

    def groups(self) -> list[samples.Group]:
        return groups(self.scene.frame.experiment)

    def true_view(self) -> str:
        learner = self.scene.frame.learner
        return _(EDGE_ON) if len(learner.data.features) > 3 and not learner.multiclass else ""

    def true_axes(self) -> PlotAxes:
        frame = self.scene.drawn
        return edge_on(frame.experiment, frame.learner.split(frame.state.weights)[1], 3)

    def planes(self) -> Floats:
        return planes_of(self.scene.drawn.state.weights, self.scene.frame.learner.settings.bias)

    def solids(self) -> tuple[list[Shape], list[str]]:
        frame, c = self.scene.frame, look.colours
        faces, keys = self.faces(), [samples.wrong_key()]
        fill = faded(c.neutral, 0.25 if frame.learner.multiclass else 0.5)
        shapes: list[Shape] = []
        if not frame.learner.multiclass:
            keys.append(self.key_of(faces, _("decision plane")))
        elif faces:
            keys.append(key("▱", c.ink, _("boundary")))
        if zone := frame.learner.rule.zone:
            edges = (self.to_canvas(self.face(self.planes()[0], shift)) for shift in (zone, -zone))
            shapes += [Polygon(edge, faded(c.neutral, 0.15), c.muted, tag="zone") for edge in edges]
            keys.append(key("▱", c.muted, _("edges of the dead zone")))
        shapes += [Polygon(self.to_canvas(f), fill, c.ink, 1.5, tag="boundary") for f in faces]
        return [*shapes, self.wrong_rings(frame.metrics.wrong)], keys


class PerceptronLift(Lift[PerceptronFrame], PerceptronSpace):
    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        """Several units would each raise the samples to their own sum of several inputs."""
        settings = experiment.settings_as(PerceptronSettings)
        count = len(settings.derived_inputs)
        return count == 1 or (count > 1 and not settings.has_unit_per_class)
