"""The cost over two weights, each sample's constraint, the solutions and the path taken."""

import numpy as np

from gui.perceptron.labels import letter, rate_remarks
from gui.plots.colour_scale import ColourScale
from gui.plots.geometry import common_part, contours, line_within, rectangle
from gui.plots.shapes import Polygon, Segments, Shape, at, key
from gui.plots.weight_plane import CELLS, WeightPlane
from gui.widgets.theme import faded, look
from models.language import N_, _
from models.numeric import Floats
from models.perceptron.landscape import Landscape
from models.perceptron.learner import PerceptronFrame
from models.perceptron.settings import PerceptronSettings
from models.run.experiment import Experiment
from models.working.digits import brief
from models.working.markup import to_plain

MOST_LINES = 40


class WeightSpace(WeightPlane[PerceptronFrame]):
    title = N_("Weight space")

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        settings = experiment.settings_as(PerceptronSettings)
        learning = settings.input_count(experiment.data) + (settings.bias and settings.train_bias)
        return learning >= 2 and not settings.has_unit_per_class

    def _choose_pair(self) -> list[int]:
        """Return the places of the two weights on the axes. A fixed bias is not on offer."""
        learner = self.scene.frame.learner
        inputs = learner.settings.inputs(learner.data)
        places = range(int(learner.settings.holds_bias), len(inputs))
        first = int(inputs.is_bias(places[0]) and len(places) > 2)
        names = [to_plain(inputs.weight(i)) for i in places]
        across, up = self.axes.offer(
            dict(enumerate(names)), self.scene.view.pair, (first, first + 1)
        )
        self.axes.setVisible(self.is_large and self.interactive and len(places) > 2)
        self.plot.name_axes(names[across], names[up], self.is_large)
        return [places[across], places[up]]

    def draw(self) -> None:
        frame, c, data = self.scene.frame, look.colours, self.scene.frame.experiment.data
        learner, weights = frame.learner, frame.state.weights
        self.pair = pair = self._choose_pair()
        self.signs = learner.settings.inputs(data).signs[pair]
        whole, path = (
            np.array([weights[pair] for weights in each.trail]) * self.signs
            for each in (frame, self.scene.drawn)
        )
        self.follow(whole)
        landscape, corners = Landscape.of(learner, weights, pair), self.plot.corners
        box, grid = rectangle(corners), self.plot.grid_points(CELLS)
        cost, count = np.nan_to_num(landscape.cost(grid)), len(landscape.offsets)
        bottom = landscape.cost(whole[-1]) if learner.rule.is_smooth else 0  # The grid may miss it.
        least, most = float(min(cost.min(), bottom)), float(cost.max())
        clearances = landscape.clearances

        def constraint(k: int) -> Floats:
            return line_within(box, clearances[k], landscape.normals[k])

        if learner.rule.is_smooth:
            levels = least + (most - least) * np.linspace(0.04, 1, 10)[:-1] ** 2
            lines = Segments(contours(grid, cost, levels), faded(c.muted, 0.7), tag="contours")
            meaning = _("equal E")
        else:
            borders = [constraint(k) for k in range(0, count, count // MOST_LINES + 1)]
            lines = Segments(at([], *borders), faded(c.muted, 0.7), tag="constraints")
            meaning = _("a sample's {sum} = 0").format(sum=letter(learner.settings.symbols.sum))
            if learner.rule.zone:
                meaning = _("a sample leaves the dead zone")
        solutions = common_part(box, clearances, landscape.normals)
        shapes: list[Shape] = [
            self.ground(ColourScale.between(least, most).shares(cost)),
            lines,
            Polygon(solutions, faded(c.trail, 0.3), tag="solutions"),
            *self.path_shapes(path),
        ]
        if (k := self.scene.focused("sample", count)) is not None:
            shapes.append(Segments(constraint(k), faded(c.accent, 0.5), 5, tag="focus"))
        self.plot.over.show_shapes(shapes)
        span = _("{cost} from {least} to {most}").format(
            cost="E" if learner.rule.is_smooth else "J", least=brief(least), most=brief(most)
        )
        keys = [
            key("■", c.negative, span),
            key("─", c.muted, meaning),
            key("■", c.trail, _("all right") if len(solutions) else _("all right: nowhere here")),
        ]
        self.explain(keys, self._remarks(landscape))

    def _remarks(self, landscape: Landscape) -> list[str]:
        frame, remarks = self.scene.frame, []
        if len(frame.state.weights) > 2:
            remarks.append(_("The other weights are held as they are now."))
        if landscape.stride > 1:
            remarks.append(_("It is drawn from some of the samples."))
        elif len(landscape.offsets) >= MOST_LINES and not frame.learner.rule.is_smooth:
            remarks.append(_("Only some of the samples have a line."))
        return remarks + rate_remarks(frame.learner, from_zero=not frame.trail[0].any())
