"""The cost J over two weights, each sample's constraint, the solutions and the path taken."""

from html import escape

import numpy as np

from gui.plots.axes import PairChooser
from gui.plots.canvas import Plot
from gui.plots.colour_scale import ColourScale, blend
from gui.plots.geometry import common_part, line_within, rectangle, rounded
from gui.plots.shapes import Dots, Picture, Polygon, Segments, Shape, at, joined, key, legend
from gui.widgets.controls import SteadyLabel, column
from gui.widgets.theme import faded, look
from gui.widgets.view import View
from models.language import N_, _
from models.numeric import Floats
from models.perceptron.landscape import Landscape
from models.perceptron.learner import PerceptronFrame
from models.perceptron.settings import PerceptronSettings
from models.run.experiment import Experiment
from models.working.digits import brief, symbol

CELLS = 56  # along each side of the picture
MOST_LINES = 40


class WeightSpace(View[PerceptronFrame]):
    key = "cost"
    title = N_("Weight space")

    def __init__(self) -> None:
        super().__init__()
        self.plot, self.legend = Plot(_("Weight space")), SteadyLabel("muted")
        self.axes = PairChooser(self)
        self.setLayout(column(self.axes, self.plot, self.legend, spacing=2))
        self._framed: object = None
        self._framed_for: object = None
        self.plot.moved.connect(self.redraw)
        self.plot.clicked.connect(self._start_at)

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return len(experiment.data.features) + experiment.settings_as(PerceptronSettings).bias >= 2

    def draw(self) -> None:
        frame, c = self.scene.frame, look.colours
        weights, skip = frame.state.weights, not frame.learner.settings.bias
        names = [symbol("w", i + skip) for i in range(len(weights))]
        first = int(not skip and len(weights) > 2)
        pair = self.axes.offer(names, self.scene.view.pair, (first, first + 1))
        self.axes.setVisible(self.roomy and self.interactive and len(weights) > 2)
        self.plot.name_axes(names[pair[0]], names[pair[1]], self.roomy)
        path = np.array([each[pair] for each in frame.trail])
        data = frame.experiment.data
        self._frame(path, (data.title, not len(data), pair, self.roomy))
        landscape, corners = Landscape.of(frame.learner, weights, pair), self.plot.corners
        box, cost = rectangle(corners), landscape.cost(self.plot.grid_points(CELLS))
        scale = ColourScale.between(
            0, float(cost.max()), blend(faded(c.negative, 0), faded(c.negative, 0.6))
        )
        count = len(landscape.offsets)

        def constraint(k: int) -> Floats:
            return line_within(box, landscape.offsets[k], landscape.normals[k])

        borders = [constraint(k) for k in range(0, count, count // MOST_LINES + 1)]
        solutions = common_part(box, landscape.offsets, landscape.normals)
        shapes: list[Shape] = [
            Picture(corners, scale.of(cost), smooth=True, tag="cost"),
            Segments(at([], *borders), faded(c.muted, 0.7), tag="constraints"),
            Polygon(solutions, faded(c.trail, 0.3), tag="solutions"),
            Segments(joined(path), c.accent, 2, tag="path"),
            Dots(path, 5, c.accent),
            Dots(path[:1], 10, c.card, c.accent, 2),
            Dots(path[-1:], 12, c.accent, c.card, tag="now"),
        ]
        if (k := self.scene.focused("sample", count)) is not None:
            shapes.append(Segments(constraint(k), faded(c.accent, 0.5), 5, tag="focus"))
        self.plot.over.show_shapes(shapes)
        keys = [
            key(
                "░▒▓",
                c.negative,
                _("J from 0 to {most}").format(most=brief(float(cost.max()) + 0.0)),
            ),
            key("─", c.muted, _("a sample's a = 0")),
            key("■", c.trail, _("all right") if len(solutions) else _("all right: nowhere here")),
            key("●", c.accent, _("path")),
        ]
        lines = [legend(keys)]
        if self.roomy:
            lines.append(escape(" ".join(self._remarks(len(weights), count))))
        self.legend.say("<br>".join(lines))

    def _remarks(self, weights: int, samples: int) -> list[str]:
        remarks = [_("Click to start from there.")] if self.interactive else []
        if weights > 2:
            remarks.append(_("The other weights are held as they are now."))
        if samples >= MOST_LINES:
            remarks.append(_("Lines and J are drawn from some of the samples."))
        return remarks

    def _frame(self, path: Floats, subject: object) -> None:
        """Stays put until the path leaves the view."""
        low, high = self.plot.corners
        outside = not ((low < path) & (path < high)).all()
        if subject != self._framed or (outside and self.scene.frame is not self._framed_for):
            reach = float(np.abs(path).max()) or 1.0
            self.plot.frame_points(at((-reach, -reach), (reach, reach)), 0.35)
        self._framed, self._framed_for = subject, self.scene.frame

    def _start_at(self, point: Floats) -> None:
        if self.interactive and not self.scene.stale:
            weights = self.scene.frame.state.weights.copy()
            weights[self.axes.pair] = rounded(point, self.plot.pixel)
            self.edited.emit(self.scene.experiment.started_from(weights), None)
