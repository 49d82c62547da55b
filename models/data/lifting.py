"""Why derived inputs curve a boundary: it is a plane among samples that are raised by them.

`planes` has a row for each unit: its bias, and its weights for the features and derived inputs.
"""

import numpy as np

from models.data.projection import Projection
from models.numeric import Floats


def planes_of(weights: Floats, has_bias: bool) -> Floats:
    """Return one or more units' weights with the biases first, which are 0 if there are none."""
    return np.pad(np.atleast_2d(weights), ((0, 0), (int(not has_bias), 0)))


def lifting(planes: Floats, features: int) -> tuple[Projection, float]:
    """Return the axes x₁, height and x₂, and what 1 along the second stands for.

    The height is the derived input. If there are several, it is their weighted sum in the first
    unit. Either way the three axes keep all that its sum depends on.
    """
    mix = planes[0, 1 + features :]
    mix = np.ones(1) if len(mix) == 1 else mix
    length = float(np.hypot.reduce(mix, initial=0.0)) or 1.0
    basis = np.zeros((3, features + len(mix)))
    basis[0, 0], basis[1, features:], basis[2, 1] = 1, mix / length, features - 1
    return Projection(basis, np.zeros(basis.shape[1])), length


def side_leads(planes: Floats, inputs: Floats) -> Floats:
    """Return how far each side is ahead at each input. The boundary is where a lead is 0.

    One unit has two sides, with the leads a and −a. Of several, each is set against its best rival.
    """
    sums = planes[:, 1:] @ inputs.T + planes[:, :1]
    if len(planes) == 1:
        return np.vstack([sums, -sums])
    second, best = np.sort(sums, axis=0)[-2:]
    return np.asarray(sums - np.where(sums == best, second, best))
