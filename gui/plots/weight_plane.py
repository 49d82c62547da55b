"""What the perceptron's and the network's plots of a cost over two weights share."""

import numpy as np

from gui.plots.axes import PairChooser
from gui.plots.canvas import Plot
from gui.plots.colour_scale import ColourScale, blend
from gui.plots.geometry import rounded
from gui.plots.legend import Legend
from gui.plots.shapes import Arrow, Dots, Picture, Segments, Shape, at, joined, key
from gui.widgets.controls import column
from gui.widgets.theme import faded, look
from gui.widgets.view import FrameT, PlotState, View
from models.language import _
from models.numeric import Floats

CELLS = 56  # along each side of the picture


class WeightPlane(View[FrameT]):
    """A subclass's `draw` sets `pair` to the places of two weights, and `signs` to theirs."""

    key = "cost"
    animates = True
    pair: list[int]
    signs: Floats  # An axis shows a threshold as the bias with the other sign.

    def __init__(self, axes_field: str = "pair") -> None:
        super().__init__()
        self.plot, self.legend = Plot(_(self.title)), Legend(self)
        self.axes = PairChooser(self, axes_field)
        self.setLayout(column(self.axes, self.plot, self.legend, spacing=2))
        self._framed: object = None
        self._framed_for: object = None
        self.plot.moved.connect(self.redraw)
        self.plot.clicked.connect(self.start_at)

    def plot_state(self) -> PlotState:
        return PlotState(self.scene.experiment, self.plot.corners)

    def resume(self, plot_state: PlotState) -> None:
        self.plot.resumed = plot_state.corners

    def follow(self, path: Floats, least_reach: float = 0) -> None:
        """Keep the view as it is until the path leaves it."""
        data, (low, high) = self.scene.frame.experiment.data, self.plot.corners
        subject = data.title, not len(data), self.pair, self.signs.tolist(), self.is_large
        outside = not ((low < path) & (path < high)).all()
        if subject != self._framed or (outside and self.scene.frame is not self._framed_for):
            reach = max(float(np.abs(path).max()), least_reach) or 1.0
            self.plot.frame_points(at((-reach, -reach), (reach, reach)), 0.35)
        self._framed, self._framed_for = subject, self.scene.frame

    def ground(self, shares: Floats) -> Picture:
        """Shade the view by a grid of heights, from 0 for the lowest to 1 for the highest."""
        colour = look.colours.negative
        scale = ColourScale(0, 1, blend(faded(colour, 0), faded(colour, 0.6)))
        return Picture(self.plot.corners, scale.of(shares), smooth=True, tag="cost")

    def path_shapes(self, path: Floats) -> list[Shape]:
        c = look.colours
        shapes: list[Shape] = [
            Segments(joined(path), c.accent, 2, tag="path"),
            Dots(path, 5, c.accent),
            Dots(path[:1], 10, c.card, c.accent, 2),
            Dots(path[-1:], 12, c.accent, c.card, tag="now"),
        ]
        if (motion := self.scene.motion) and motion.later.before.step == motion.earlier.state.step:
            ends = at(*(each.state.weights[self.pair] for each in (motion.earlier, motion.later)))
            shapes.append(Arrow(ends * self.signs, c.ink, tag="change"))
        return shapes

    def explain(self, keys: list[str], remarks: list[str]) -> None:
        invites = self.is_at_hand and not self.scene.captioned  # A goal may forbid it.
        hint = [_("Click to start from there.")] if invites else []
        keys = [*keys, key("●", look.colours.accent, _("path"))]
        self.legend.explain(keys, remarks[:1] + hint + remarks[1:], self.is_large)

    def start_at(self, point: Floats) -> None:
        if self.is_at_hand and not self.scene.stale:
            weights = self.scene.frame.state.weights.copy()
            weights[self.pair] = rounded(point, self.plot.pixel) * self.signs + 0.0
            self.edited.emit(self.scene.experiment.started_from(weights), None)
