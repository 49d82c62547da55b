"""The stops on the way from the input plane into hidden space, and the grid that is taken along."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gui.plots.axes import plot_axes
from gui.plots.geometry import bounds, contours
from gui.plots.shapes import Segments, Shape, at, key
from gui.widgets.theme import faded, look
from gui.widgets.view import Scene
from models.data.planes import side_leads
from models.data.projection import Projection
from models.language import N_, _
from models.mlp import bending
from models.mlp.learner import MlpFrame
from models.mlp.units import Unit
from models.numeric import Floats
from models.working.markup import indexed, to_plain

CELLS, PIECES = 12, 4  # The grid has this many cells across, and a cell's side this many pieces.
Placing = Callable[[list[Floats]], Floats]  # It takes the inputs and each layer's outputs.
PLAIN, UNNUMBERED = ((0.0, 1.0),) * 2, ((0.0, 0.0),) * 2


class HiddenAxes(NamedTuple):
    """A flat view of the space of all hidden units."""

    projection: Projection
    names: tuple[str, ...]
    layer: int  # the deepest that it shows
    edge_on: bool = False  # It looks along the output's boundary.

    @classmethod
    def of_units(cls, units: list[Unit], values: Floats) -> "HiddenAxes":
        """Return the view of the first two units. If there is only one, an axis stays empty."""
        numbers, names = zip(*[*((u.number, u.name) for u in units), (-1, "")][:2], strict=True)
        return cls(Projection.on_features(values, numbers), names, max(u.layer for u in units))


class Stop(NamedTuple):
    place: Placing
    names: tuple[str, ...]  # of the axes
    corners: Floats  # of what should be in view
    readings: tuple[tuple[float, float], ...] = PLAIN

    def towards(self, other: "Stop", share: float) -> "Stop":
        """Return a picture on the way. Both ends are brought to one size, for an even pace."""

        def mixed(here: Floats, there: Floats) -> Floats:
            return (1 - share) * self._to_unit_size(here) + share * other._to_unit_size(there)

        pairs = zip(self.names, other.names, strict=True)
        return Stop(
            lambda layers: mixed(self.place(layers), other.place(layers)),
            tuple(" → ".join(name.split(" (")[0] for name in pair if name) for pair in pairs),
            mixed(self.corners, other.corners),
            UNNUMBERED,
        )

    def _to_unit_size(self, places: Floats) -> Floats:
        low, high = self.corners
        return np.asarray((places - (low + high) / 2) / ((high - low).max() or 1))


def stop_titles(layers: int) -> list[str]:
    numbers = [f" {number}" for number in range(1, layers + 1)] if layers > 1 else [""]
    return [_("Input"), *(name + n for n in numbers for name in (_("Sums"), _("Activated")))]


def what_happens(place: float) -> str:
    """Say what the picture at this place of the slider shows. It is still to be translated."""
    if not place:
        return N_("These are the samples as they are given, before any layer.")
    if math.ceil(place) % 2:
        return N_(
            "Weighted sums only turn, stretch and shift the space: straight lines stay straight."
        )
    return N_("The activation acts on each axis by itself, and only that can bend the space.")


def stop_at(scene: Scene[MlpFrame], number: int, end: HiddenAxes, rows: list[list[Floats]]) -> Stop:
    """Return a stop that frames these rows. After the input, each layer has two of them."""
    learner, (layer, is_activated) = scene.frame.learner, divmod(number - 1, 2)
    if number == 0:
        plane, features = plot_axes(scene.frame.experiment, scene.view, 2), learner.x.shape[1]

        def on_plane(layers: list[Floats]) -> Floats:
            return plane.place(layers[0][:, :features])

        seen = at(*map(on_plane, rows))
        return Stop(on_plane, plane.names, bounds(seen if len(seen) else np.eye(2)), plane.readings)
    axes = end
    if layer < end.layer or (end.edge_on and not is_activated):
        units = [unit for unit in learner.units if unit.layer == layer]
        axes = HiddenAxes.of_units(units, end.projection.basis[:0])

    def place(layers: list[Floats]) -> Floats:
        if is_activated:
            return axes.projection.project(bending.hidden_values(layers))
        return axes.projection.project(
            bending.hidden_sums(learner, scene.drawn.state.weights, layers)
        )

    low = -1 if learner.settings.activation in ("tanh", "step") and not axes.edge_on else 0
    least, most = bounds(at(*map(place, rows), (low, low), (1, 1)))
    a = to_plain(indexed(learner.settings.symbols.sum))
    names = tuple(f"{a}({name})" if name and not is_activated else name for name in axes.names)
    return Stop(place, names, at(np.floor(least), np.ceil(most)))


def carried_grid(
    frame: MlpFrame, x: Floats, place: Placing, with_boundary: bool
) -> tuple[list[Shape], list[str]]:
    """Return the shapes and keys of a grid over the inputs x, in the colours of its classes."""
    learner, c, features = frame.learner, look.colours, x.shape[1]
    if features > 2 or not len(x) or learner.by_hand:  # Step units would tear the grid.
        return [], []
    low, high = bounds(x)
    margin = (high - low) / (CELLS - 2)
    fineness = PIECES // 2 if frame.transient else PIECES
    sides = np.linspace(low - margin, high + margin, CELLS * fineness + 1).T
    mesh = np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, len(sides[0]), features)
    layers = learner.respond(frame.state, mesh.reshape(-1, features))
    places, numbers = place(layers), np.arange(mesh[..., 0].size).reshape(mesh.shape[:2])
    lines = numbers[::fineness], numbers.T[::fineness]
    starts = np.concatenate([each[:, :-1] for each in lines], axis=None)
    ends = np.concatenate([each[:, 1:] for each in lines], axis=None)
    pieces, colour = np.hstack([places[starts], places[ends]]), faded(c.muted, 0.6)
    keys = [key("▦", c.muted, _("the input's grid"))]
    if not len(planes := bending.output_planes(learner, frame.state.weights)):
        return [Segments(at(pieces), colour, tag="grid")], keys
    leads = side_leads(planes, bending.hidden_values(layers)).T
    classes = leads[starts].argmax(axis=1)
    shapes: list[Shape] = [
        Segments(at(pieces[classes == j]), faded(c.of_class(j), 0.6), tag="grid")
        for j in np.unique(classes)
    ]
    if with_boundary and features == 2:
        for lead in leads.T[np.unique(leads.argmax(axis=1))[1:]]:
            curve = contours(places.reshape(mesh.shape), lead.reshape(numbers.shape), [0])
            shapes.append(Segments(curve, c.ink, 2.4, tag="bent boundary"))
        keys.append(key("━", c.ink, _("boundary")))
    return shapes, keys
