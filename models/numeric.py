"""Array types, and the tolerance that makes floats tie where decimals do."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

TIE = 1e-13  # a difference this small, relative to the numbers it came from, is rounding


def zero_if_rounding(values: Floats, scale: Floats) -> Floats:
    """Return the values, with 0 for any that is only left over from numbers of size `scale`."""
    return np.where(np.abs(values) <= TIE * scale, 0.0, values)


def tidy(value: float) -> float:
    """Drop a float's stray last digits: 0.24000000000000002 becomes 0.24."""
    return float(f"{value:.12g}") + 0.0


def with_one(x: Floats) -> Floats:
    """Return the rows with the bias's input, x₀ = 1, in front."""
    return np.concatenate([np.ones((*x.shape[:-1], 1)), x], axis=-1)


def sigmoid(a: Floats) -> Floats:
    """Return 1 / (1 + exp(−a)), in a form that cannot overflow."""
    return np.exp(-np.logaddexp(0.0, -a))
