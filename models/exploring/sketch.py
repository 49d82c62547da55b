"""A sketch is a small picture of how a run ended, in a square from 0 to 1."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from ..data.dataset import Dataset
from ..data.projection import principal_components
from ..data.scaling import scaled
from ..numeric import Floats, Ints, Mask
from ..run.scores import Score
from ..som.learner import Som
from .sweep import Ending

CELLS = 48  # along each side
MOST_DOTS = 150
MOST_LINES = 1000


@dataclass(frozen=True)
class Sketch:
    dots: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    classes: Ints | None = None  # of the dots, as places among the categories
    wrong: Mask | None = None
    regions: Ints | None = None  # the class in each cell, from the bottom row up
    shades: Floats | None = None  # a map's U-matrix
    lines: Floats | None = None  # the two ends of each
    nodes: Floats | None = None


@lru_cache(maxsize=2)
def _flat(data: Dataset, scaling: str) -> tuple[Floats, Floats]:
    """Return a matrix that takes rows of features to a plane, and some samples' places there."""
    x = scaled(data, scaling).x[:: len(data) // MOST_DOTS + 1]
    basis = principal_components(x, 2).directions if x.shape[1] > 2 else np.eye(2, x.shape[1])
    return basis.T, x @ basis.T


def _square(places: Floats) -> tuple[Floats, Floats]:
    """Return the lowest corner and the sides of a box around the places."""
    low, span = places.min(axis=0), np.ptp(places, axis=0)
    sides = np.where(span > 0, span, 1.0) * (1.6 if len(places) <= 16 else 1.15)
    return low + (span - sides) / 2, sides


def sketch_of(ending: Ending, score: Score) -> Sketch:
    learner, state, metrics, _outcome = ending
    some, features = slice(None, None, len(learner.x) // MOST_DOTS + 1), learner.x.shape[1]
    to_plane, places = _flat(learner.data, learner.settings.scaling)
    (low, sides), along = _square(places), (np.arange(CELLS) + 0.5) / CELLS
    dots = (places - low) / sides
    if isinstance(learner, Som) and not learner.rule.supervised:
        lattice = learner.lattice
        if features > 2 or len(lattice.edges) > MOST_LINES:
            return Sketch(shades=metrics.u_matrix.reshape(lattice.rows, -1).astype(np.float32))
        nodes = ((state.weights @ to_plane - low) / sides).clip(0, 1)
        return Sketch(dots, lines=nodes[lattice.edges.ravel()], nodes=nodes)
    if score.targets is not None and score.predicted.values is not None:
        t, o = score.targets[some, 0], score.predicted.values[some, 0]
        if features > 1:  # Each output is drawn against its target.
            low, sides = _square(t[:, None])
            dots = ((np.column_stack([t, o]) - low) / sides).clip(0, 1)
            return Sketch(dots, lines=np.array([[0.0, 0.0], [1.0, 1.0]]))
        low, sides = _square(places := np.column_stack([places[:, 0], t]))
        curve = learner.predict(state, metrics, low[:1] + along[:, None] * sides[0]).values
        assert curve is not None
        points = np.column_stack([along, ((curve[:, 0] - low[1]) / sides[1]).clip(0, 1)])
        return Sketch((places - low) / sides, lines=points.repeat(2, axis=0)[1:-1])
    regions: Any = None
    if features <= 2:
        grid = low + np.stack(np.meshgrid(along, along), axis=-1).reshape(-1, 2) * sides
        regions = learner.predict(state, metrics, grid @ to_plane.T).classes
        regions = regions.reshape(CELLS, CELLS).astype(np.int32)
    return Sketch(dots, score.truth[some].copy(), score.wrong[some].copy(), regions)
