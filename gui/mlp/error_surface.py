"""The network's error over two of its weights, with the path of the run."""

from functools import lru_cache

import numpy as np

from gui.plots.colour_scale import ColourScale
from gui.plots.geometry import contours
from gui.plots.shapes import Dots, Label, Segments, Shape, at, key
from gui.plots.weight_plane import CELLS, WeightPlane
from gui.widgets.theme import faded, look
from models.language import N_, _
from models.mlp import surface
from models.mlp.learner import Mlp, MlpFrame
from models.mlp.settings import MlpSettings
from models.numeric import Floats
from models.run.experiment import Experiment
from models.working.digits import brief, stated

EFFORT, EFFORT_IN_PLAY = 2e6, 2.5e5  # A picture may take this many outputs of units.
MOST_OFFERED = 200  # weights
STRETCH = 200  # A rise of E shows this many times as much at the bottom as at the top.
LEVELS = np.linspace(0, 1, 19)[1:-1]


@lru_cache(maxsize=4)
def _names(learner: Mlp, pair: tuple[int, int]) -> dict[int, str]:
    """Name the weights that are on offer, by their places."""
    places = sorted({*pair, *surface.liveliest(learner)[:MOST_OFFERED].tolist()})
    owners = {place: learner.owner(place) for place in places}
    return {place: unit.weight_name(source) for place, (unit, source) in owners.items()}


class ErrorSurface(WeightPlane[MlpFrame]):
    title = N_("Error surface")

    def __init__(self) -> None:
        super().__init__("weight_pair")
        self._shaded: tuple[object, ...] = (None,)
        self._keys: list[str] = []
        for combo in self.axes.combos:
            combo.activated.connect(self._let_go)

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        settings = experiment.settings_as(MlpSettings)
        held, shapes = settings.bias and not settings.train_bias, settings.shapes(experiment.data)
        learning = sum(rows * (columns - held) for rows, columns in shapes)
        return learning >= 2 and settings.output_unit != "step"

    def _choose_pair(self) -> None:
        """Choose the axes. A weight that is pointed at or chosen takes the vertical one."""
        frame, chosen = self.scene.frame, self.scene.view.weight_pair
        learning = surface.liveliest(frame.learner)
        if not chosen or np.isin(learning, chosen).sum() < 2:
            chosen = int(learning[:2].min()), int(learning[:2].max())
        focus = self.scene.focused("weight", len(frame.state.weights))
        if focus is not None and focus not in chosen and focus in learning:
            chosen = chosen[0], focus
        names = _names(frame.learner, chosen)
        self.pair = self.axes.offer(names, None, chosen)
        owners = map(frame.learner.owner, chosen)
        self.signs = np.array([unit.inputs.signs[source] for unit, source in owners])
        self.axes.setVisible(self.is_large and self.interactive and len(learning) > 2)
        self.plot.name_axes(names[chosen[0]], names[chosen[1]], self.is_large)

    def _let_go(self) -> None:
        """Release a chosen weight, which would keep its axis against the user's choice."""
        if (chosen := self.scene.view.chosen) and chosen.kind == "weight":
            self.choose(None)

    def start_at(self, point: Floats) -> None:
        if self.is_at_hand:  # The new start might otherwise bring up other axes.
            self.adjust(weight_pair=tuple(self.pair))
        super().start_at(point)

    def draw(self) -> None:
        scene, frame, c = self.scene, self.scene.frame, look.colours
        self._choose_pair()
        left = scene.motion.earlier if scene.motion else frame
        kept = [*surface.path(left, scene.summary), *scene.drawn.trail[len(left.trail) :]]
        across, up = self.pair
        path = np.array([(weights[across], weights[up]) for weights in kept]) * self.signs
        self.follow(at(path, frame.state.weights[self.pair] * self.signs), least_reach=1.5)
        corners, is_slice = self.plot.corners, len(surface.liveliest(frame.learner)) > 2
        subject = frame.state, self.pair, corners.tolist(), frame.transient
        if subject[0] is not self._shaded[0] or subject[1:] != self._shaded[1:]:
            self._shaded, self._keys = subject, self._shade(is_slice)
        shapes: list[Shape] = []
        if (focus := scene.focused("weight", len(kept[0]))) in self.pair:
            along = np.where(np.equal(self.pair, focus), corners, path[-1])
            shapes.append(Segments(along, faded(c.accent, 0.4), 5, tag="focus"))
        cost = stated("E", frame.metrics.cost, scene.view.digits)
        height = Label(
            path[-1:], cost, c.ink, 13, (0, 1), (9, -7), backed=True, orbits=(12, 30), tag="height"
        )
        self.plot.over.show_shapes([*shapes, *self.path_shapes(path), height])
        self.explain(self._keys, self._remarks(is_slice))

    def _shade(self, is_slice: bool) -> list[str]:
        """Draw the shades and the contours, which are finer where E is low. Return their keys."""
        frame = self.scene.frame
        fineness, effort = (1, EFFORT_IN_PLAY) if frame.transient else (2, EFFORT)
        grid = self.plot.grid_points(CELLS * fineness)
        cost = surface.heights(frame, self.pair, grid * self.signs, effort)
        if not np.isfinite(cost).all():
            self.plot.under.show_shapes([])
            return [_("E is too large to draw.")]
        scale = ColourScale.between(min(cost.min(), frame.metrics.cost), cost.max())
        shares = np.log1p(STRETCH * scale.shares(cost)) / np.log1p(STRETCH)
        shapes: list[Shape] = [self.ground(shares)]
        colour = faded(look.colours.muted, 0.55)
        for level in LEVELS[:: 2 // fineness]:
            shapes.append(Segments(contours(grid, shares, [level]), colour, tag="contours"))
        lowest, c = at(grid.reshape(-1, 2)[cost.argmin()]), look.colours
        self.plot.under.show_shapes(
            [*shapes, Dots(lowest, 17, c.trail, c.card, 1, "star", tag="lowest")]
        )
        name = _("slice: E up to {most}") if is_slice else _("E up to {most}")
        return [
            key("■", c.negative, name.format(most=brief(scale.high))),
            key("─", colour, _("equal E")),
            key("★", c.trail, _("about the lowest in view")),
        ]

    def _remarks(self, is_slice: bool) -> list[str]:
        learner = self.scene.frame.learner
        remarks = [
            _("This is a slice, with the other weights as they are now: it shifts as they learn.")
            if is_slice
            else _("Only these two weights learn, so this is the whole surface.")
        ]
        if len(surface.examined(learner)[0]) < len(learner.x):
            remarks.append(_("It is drawn from some of the samples."))
        return remarks + ([_("E leaves out the L2 penalty.")] if learner.rule.l2 else [])
