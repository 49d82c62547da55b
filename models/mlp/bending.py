"""How the hidden layers carry the inputs to where the outputs' straight lines divide them."""

import numpy as np

from models.data.projection import Projection
from models.mlp.learner import Mlp
from models.numeric import Floats, Ints, with_one

Plane = tuple[float, Floats]  # a bias, and weights


def hidden_values(layers: list[Floats]) -> Floats:
    """Return the outputs of all hidden units, from the inputs and each layer's outputs."""
    return np.nan_to_num(np.hstack(layers[1:-1]))


def hidden_sums(learner: Mlp, weights: Floats, layers: list[Floats]) -> Floats:
    """Return the weighted sums of all hidden units, from the same list."""
    sums = [with_one(x) @ learner.planes(weights, i).T for i, x in enumerate(layers[:-2])]
    return np.nan_to_num(np.hstack(sums))


def output_planes(learner: Mlp, weights: Floats) -> list[Plane]:
    """Return each output's bias and its weights from all hidden units, if there are classes."""
    if learner.data.targets is not None:
        return []
    earlier = sum(learner.settings.hidden[:-1])
    border = 0.5 if learner.rule.output == "linear" else 0  # halfway between the targets
    return [(row[0] - border, np.pad(row[1:], (earlier, 0))) for row in learner.planes(weights, -1)]


def leads(planes: list[Plane], values: Floats) -> Floats:
    """Return how far each class is ahead of the best other one, for rows of hidden outputs."""
    totals = np.column_stack([bias + values @ weights for bias, weights in planes])
    if len(planes) == 1:
        return np.hstack([totals, -totals])
    second, best = np.hsplit(np.sort(totals, axis=1)[:, -2:], 2)
    return np.asarray(totals - np.where(totals == best, second, best))


def classes_at(planes: list[Plane], projection: Projection, places: Floats) -> Ints:
    return np.asarray(leads(planes, projection.lift(places)).argmax(axis=1))
