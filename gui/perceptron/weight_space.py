"""The cost over two weights, each sample's constraint, the solutions and the path taken."""

from html import escape

import numpy as np

from gui.perceptron.labels import letter, rate_remarks
from gui.plots.axes import PairChooser
from gui.plots.canvas import Plot
from gui.plots.colour_scale import ColourScale, blend
from gui.plots.geometry import common_part, contours, line_within, rectangle, rounded
from gui.plots.legend import Legend
from gui.plots.shapes import Arrow, Dots, Picture, Polygon, Segments, Shape, at, joined, key, legend
from gui.widgets.controls import column
from gui.widgets.theme import faded, look
from gui.widgets.view import PlotState, View
from models.language import N_, _
from models.numeric import Floats
from models.perceptron.landscape import Landscape
from models.perceptron.learner import PerceptronFrame
from models.perceptron.settings import PerceptronSettings
from models.run.experiment import Experiment
from models.working.digits import brief
from models.working.markup import to_plain

CELLS = 56  # along each side of the picture
MOST_LINES = 40


class WeightSpace(View[PerceptronFrame]):
    key = "cost"
    title = N_("Weight space")
    animates = True

    def __init__(self) -> None:
        super().__init__()
        self.plot, self.legend = Plot(_("Weight space")), Legend(self)
        self.axes = PairChooser(self)
        self.setLayout(column(self.axes, self.plot, self.legend, spacing=2))
        self._framed: object = None
        self._framed_for: object = None
        self.plot.moved.connect(self.redraw)
        self.plot.clicked.connect(self._start_at)

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        settings = experiment.settings_as(PerceptronSettings)
        learning = settings.input_count(experiment.data) + (settings.bias and settings.train_bias)
        return learning >= 2 and not settings.has_unit_per_class

    def plot_state(self) -> PlotState:
        return PlotState(self.scene.experiment, self.plot.corners)

    def resume(self, plot_state: PlotState) -> None:
        self.plot.resumed = plot_state.corners

    def _choose_pair(self) -> list[int]:
        """Return the places of the two weights on the axes. A fixed bias is not on offer."""
        learner = self.scene.frame.learner
        inputs = learner.settings.inputs(learner.data)
        places = range(int(learner.settings.holds_bias), len(inputs))
        first = int(inputs.is_bias(places[0]) and len(places) > 2)
        names = [to_plain(inputs.weight(i)) for i in places]
        across, up = self.axes.offer(names, self.scene.view.pair, (first, first + 1))
        self.axes.setVisible(self.is_large and self.interactive and len(places) > 2)
        self.plot.name_axes(names[across], names[up], self.is_large)
        return [places[across], places[up]]

    def draw(self) -> None:
        frame, c, data = self.scene.frame, look.colours, self.scene.frame.experiment.data
        learner, weights = frame.learner, frame.state.weights
        self._pair = pair = self._choose_pair()
        self._signs = learner.settings.inputs(data).signs[pair]
        whole, path = (
            np.array([weights[pair] for weights in each.trail]) * self._signs
            for each in (frame, self.scene.drawn)
        )
        self._frame(whole, (data.title, not len(data), pair, self._signs.tolist(), self.is_large))
        landscape, corners = Landscape.of(learner, weights, pair), self.plot.corners
        box, grid = rectangle(corners), self.plot.grid_points(CELLS)
        cost, count = np.nan_to_num(landscape.cost(grid)), len(landscape.offsets)
        bottom = landscape.cost(whole[-1]) if learner.rule.is_smooth else 0  # The grid may miss it.
        least, most = float(min(cost.min(), bottom)), float(cost.max())
        scale = ColourScale.between(
            least, most, blend(faded(c.negative, 0), faded(c.negative, 0.6))
        )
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
            Picture(corners, scale.of(cost), smooth=True, tag="cost"),
            lines,
            Polygon(solutions, faded(c.trail, 0.3), tag="solutions"),
            Segments(joined(path), c.accent, 2, tag="path"),
            Dots(path, 5, c.accent),
            Dots(path[:1], 10, c.card, c.accent, 2),
            Dots(path[-1:], 12, c.accent, c.card, tag="now"),
        ]
        if (motion := self.scene.motion) and motion.later.before.step == motion.earlier.state.step:
            ends = at(motion.earlier.state.weights[pair], motion.later.state.weights[pair])
            shapes.append(Arrow(ends * self._signs, c.ink, tag="change"))
        if (k := self.scene.focused("sample", count)) is not None:
            shapes.append(Segments(constraint(k), faded(c.accent, 0.5), 5, tag="focus"))
        self.plot.over.show_shapes(shapes)
        span = _("{cost} from {least} to {most}").format(
            cost="E" if learner.rule.is_smooth else "J", least=brief(least), most=brief(most)
        )
        keys = [
            key("░▒▓", c.negative, span),
            key("─", c.muted, meaning),
            key("■", c.trail, _("all right") if len(solutions) else _("all right: nowhere here")),
            key("●", c.accent, _("path")),
        ]
        texts = [legend(keys)]
        if self.is_large:
            texts.append(escape(" ".join(self._remarks(landscape))))
        self.legend.say("<br>".join(texts))

    def _remarks(self, landscape: Landscape) -> list[str]:
        frame = self.scene.frame
        remarks = [_("Click to start from there.")] if self.interactive else []
        if len(frame.state.weights) > 2:
            remarks.append(_("The other weights are held as they are now."))
        if landscape.stride > 1:
            remarks.append(_("It is drawn from some of the samples."))
        elif len(landscape.offsets) >= MOST_LINES and not frame.learner.rule.is_smooth:
            remarks.append(_("Only some of the samples have a line."))
        return remarks + rate_remarks(frame.learner, from_zero=not frame.trail[0].any())

    def _frame(self, path: Floats, subject: object) -> None:
        """Keep the view as it is until the path leaves it."""
        low, high = self.plot.corners
        outside = not ((low < path) & (path < high)).all()
        if subject != self._framed or (outside and self.scene.frame is not self._framed_for):
            reach = float(np.abs(path).max()) or 1.0
            self.plot.frame_points(at((-reach, -reach), (reach, reach)), 0.35)
        self._framed, self._framed_for = subject, self.scene.frame

    def _start_at(self, point: Floats) -> None:
        if self.interactive and not self.scene.stale:
            weights = self.scene.frame.state.weights.copy()
            weights[self._pair] = rounded(point, self.plot.pixel) * self._signs + 0.0
            self.edited.emit(self.scene.experiment.started_from(weights), None)
