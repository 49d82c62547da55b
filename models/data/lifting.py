"""Why derived inputs curve a boundary: it is a plane among samples that are raised by them."""

import numpy as np

from ..numeric import Floats
from .projection import Projection


def lifting(planes: Floats, features: int) -> tuple[Projection, float]:
    """Return a projection onto x₁, height and x₂, and the factor that scales its height.

    The height is the derived input. If there are several, it is their weighted sum in the first
    unit. Either way the three axes keep all that this unit's sum depends on.
    """
    mix = planes[0, 1 + features :]
    mix = np.ones(1) if len(mix) == 1 else mix
    length = float(np.hypot.reduce(mix, initial=0.0)) or 1.0
    basis = np.zeros((3, features + len(mix)))
    basis[0, 0], basis[1, features:], basis[2, 1] = 1, mix / length, features - 1
    return Projection(basis, np.zeros(basis.shape[1])), length
