"""How the hidden layers carry the inputs to where the outputs' straight lines divide them."""

import numpy as np

from ..data.planes import side_leads
from ..data.projection import Projection
from ..numeric import Floats, Ints, with_one
from .learner import Mlp


def hidden_values(layers: list[Floats]) -> Floats:
    """Return the outputs of all hidden units, from the inputs and each layer's outputs."""
    return np.nan_to_num(np.hstack(layers[1:-1]))


def hidden_sums(learner: Mlp, weights: Floats, layers: list[Floats]) -> Floats:
    """Return the weighted sums of all hidden units, from the same list."""
    sums = [with_one(x) @ learner.planes(weights, i).T for i, x in enumerate(layers[:-2])]
    return np.nan_to_num(np.hstack(sums))


def output_planes(learner: Mlp, weights: Floats) -> Floats:
    """Return each output's bias and its weights from all hidden units, if there are classes."""
    earlier = [1] * sum(learner.settings.hidden[:-1])  # These units feed no output.
    planes = np.insert(learner.planes(weights, -1), earlier, 0, axis=1)
    planes[:, 0] -= 0.5 if learner.rule.output == "linear" else 0  # halfway between the targets
    return planes if learner.data.targets is None else planes[:0]


def classes_at(planes: Floats, projection: Projection, places: Floats) -> Ints:
    return np.asarray(side_leads(planes, projection.lift(places)).argmax(axis=0))
