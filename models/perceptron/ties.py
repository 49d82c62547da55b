"""Arithmetic on weights that ties wherever exact decimals do, so that the rules need not care.

In floats, 0.1 + 0.2 − 0.3 is not 0. Here such a remainder is recognised by being tiny beside the
numbers that it came from.
"""

from dataclasses import dataclass

import numpy as np

from ..numeric import TIE, Floats, Mask, zero_if_rounding

LARGEST = np.finfo(float).max


@dataclass(slots=True)
class Weights:
    """One unit's weights, or a row for each of several. The bias comes first, if there is one."""

    values: Floats
    peak: Floats  # the largest |wᵢ| so far, beside which rounding is measured
    holds_bias: bool = False
    change: Floats | None = None  # the Δw that led to these weights

    def __add__(self, change: Floats) -> "Weights":
        if self.holds_bias:
            change = np.where(np.arange(change.shape[-1]) == 0, 0.0, change)
        values = zero_if_rounding(self.values + change, self.peak)
        return Weights(values, np.maximum(self.peak, np.abs(values)), self.holds_bias, change)

    def along(self, path: Floats) -> "Weights":
        """Return the weights after they have passed through each row of `path`."""
        return Weights(path[-1].copy(), np.maximum(self.peak, np.abs(path).max(0)), self.holds_bias)


def _sum_and_size(w: Floats, peak: Floats, x: Floats) -> tuple[Floats, Floats]:
    # This is not x @ w, whose last bit depends on how many rows are multiplied at once.
    size = np.minimum((np.abs(x) * peak).sum(axis=-1), LARGEST)
    return zero_if_rounding((x * w).sum(axis=-1), size), size


def weighted_sum(w: Weights, x: Floats) -> Floats:
    """Return a = Σᵢ wᵢxᵢ for each row of x."""
    return _sum_and_size(w.values, w.peak, x)[0]


def sum_within(w: Weights, x: Floats, zone: float) -> tuple[Floats, Mask]:
    """Return a for each row of x, and whether |a| ≤ zone."""
    a, size = _sum_and_size(w.values, w.peak, x)
    return a, zero_if_rounding(np.abs(a) - zone, size) <= 0 if zone else a == 0


def largest_sum(w: Weights, x: Floats) -> tuple[Floats, Floats]:
    """Return each unit's a for each row of x, and the first unit whose a is the largest."""
    units = [_sum_and_size(*unit, x) for unit in zip(w.values, w.peak, strict=True)]
    a, size = np.transpose(units, (1, 2, 0))
    behind = zero_if_rounding(a.max(axis=1, keepdims=True) - a, size.max(axis=1, keepdims=True))
    return a, (behind == 0).argmax(axis=1).astype(float)


def difference(t: Floats, o: Floats) -> Floats:
    """Return t − o."""
    return zero_if_rounding(t - o, np.abs(t))


def summed(e: Floats, x: Floats) -> Floats:
    """Return Σₖ eₖxₖ. If e has a column for each unit, return a row for each."""
    if x.ndim == 3:  # Many runs are stacked along the first axis.
        terms = np.multiply(e[..., None], x, order="C")  # It is then summed as below, row by row.
    elif e.ndim == 2:
        return np.array([summed(column, x) for column in e.T])
    else:
        terms = e[e != 0, None] * x[e != 0]
    total, size = (each.sum(axis=-2, keepdims=x.ndim == 3) for each in (terms, np.abs(terms)))
    return zero_if_rounding(total, size)


def added_in_turn(w: Weights, changes: Floats) -> Floats:
    """Return a row for w, and for each of w + changes[0], that + changes[1], and so on.

    The rows have the same bits as if the changes were added one by one.
    """
    sums = np.vstack([w.values, changes]).T.copy()  # Each weight has a row, which sums quickly.
    sums[: w.holds_bias, 1:] = 0
    sizes = np.abs(np.cumsum(sums, axis=1, out=sums))
    tiny = sizes <= TIE * np.maximum(sizes.max(axis=1), w.peak)[:, None]
    for i in np.flatnonzero((tiny & (sizes > 0)).any(axis=1)):
        # This weight may leave a remainder on the way, so its sums are taken again with care.
        values, peak = [value := w.values.item(i)], w.peak.item(i)
        for change in [] if w.holds_bias and not i else changes[:, i].tolist():
            size = abs(value := value + change)
            if size > peak:
                peak = size
            elif size <= TIE * peak:
                value = 0.0
            values.append(value)
        sums[i] = values
    return sums.T + 0.0
