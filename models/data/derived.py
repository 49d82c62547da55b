"""Derived inputs, which are worked out from one or two features and follow them."""

from collections.abc import Callable, Sequence

import numpy as np

from ..numeric import Floats

DERIVED: dict[str, Callable[[Floats, Floats], Floats]] = {
    "x1^2": lambda x1, x2: x1 * x1,
    "x2^2": lambda x1, x2: x2 * x2,
    "x1^3": lambda x1, x2: x1 * x1 * x1,
    "x1*x2": lambda x1, x2: x1 * x2,
    "x1^2+x2^2": lambda x1, x2: x1 * x1 + x2 * x2,
    "sin(x1)": lambda x1, x2: np.sin(x1),
    "sin(x2)": lambda x1, x2: np.sin(x2),
}


def derivable(features: int) -> list[str]:
    """Return the names of the inputs that can be derived from this many features."""
    return [name for name in DERIVED if features == 2 or (features == 1 and "x2" not in name)]


def extended(x: Floats, names: Sequence[str]) -> Floats:
    """Return the rows of features with the named inputs after them."""
    if not names:
        return x
    with np.errstate(all="ignore"):  # A tried input may lie at any distance.
        return np.column_stack([x, *(DERIVED[name](x[:, 0], x[:, -1]) + 0.0 for name in names)])
