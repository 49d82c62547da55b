"""The perceptron's boundaries among three features."""

from itertools import combinations

import numpy as np

from gui.perceptron.labels import groups
from gui.perceptron.plane import EDGE_ON
from gui.plots import samples
from gui.plots.axes import PlotAxes, edge_on
from gui.plots.geometry import cut_box, half_plane
from gui.plots.shapes import Polygon, Shape, key
from gui.plots.space import CORNERS, EDGES, Space
from gui.widgets.theme import faded, look
from models.language import _
from models.numeric import Floats, Mask
from models.perceptron.learner import PerceptronFrame

MOST_CLASSES = 12  # whose borders are drawn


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

    def _plane(self, weights: Floats) -> tuple[float, Floats]:
        return self.plot_axes.projection.cut(*self.scene.frame.learner.split(weights))

    def _face(self, weights: Floats, shift: float = 0) -> Floats:
        """Return the corners, in order, of the part of a plane that lies within the box."""
        bias, normal = self._plane(weights)
        face = cut_box((self.centre + CORNERS * self.half)[EDGES], bias + shift, normal)
        seen = self.to_canvas(face)
        return face[np.argsort(np.arctan2(*(seen - seen.sum(axis=0) / max(len(seen), 1)).T))]

    def _borders(self, rows: Floats) -> list[Floats]:
        """Return, for each two classes, where their sums are equal and no other is larger."""
        faces = []
        for pair in combinations(range(len(rows)), 2):
            face = self._face(rows[pair[0]] - rows[pair[1]])
            for other in np.delete(rows, pair, axis=0):
                face = half_plane(face, *self._plane(rows[pair[0]] - other))
            faces.append(face)
        return faces

    def in_front(self, places: Floats) -> Mask:
        if self.scene.frame.learner.multiclass:
            return np.ones(len(places), dtype=bool)
        bias, normal = self._plane(self.scene.drawn.state.weights)
        towards_us = -(normal * self.half) @ self.camera[2]
        return np.asarray((bias + places @ normal) * towards_us >= 0)

    def solids(self) -> tuple[list[Shape], list[str]]:
        frame, c = self.scene.frame, look.colours
        weights, keys = self.scene.drawn.state.weights, [key("○", c.accent, _("wrong now"))]
        shapes: list[Shape] = []
        if not frame.learner.multiclass:
            faces, fill = [self._face(weights)], faded(c.neutral, 0.5)
            name = _("decision plane") if len(faces[0]) else _("decision plane: out of view")
            keys.append(key("▱", c.ink, name))
        elif len(weights) <= MOST_CLASSES:
            faces, fill = self._borders(weights), faded(c.neutral, 0.25)
            keys.append(key("▱", c.ink, _("boundary")))
        else:
            faces = []
        if zone := frame.learner.rule.zone:
            edges = (self.to_canvas(self._face(weights, shift)) for shift in (zone, -zone))
            shapes += [Polygon(edge, faded(c.neutral, 0.15), c.muted, tag="zone") for edge in edges]
            keys.append(key("▱", c.muted, _("edges of the dead zone")))
        shapes += [Polygon(self.to_canvas(f), fill, c.ink, 1.5, tag="boundary") for f in faces]
        return [*shapes, self.wrong_rings(frame.metrics.wrong)], keys
