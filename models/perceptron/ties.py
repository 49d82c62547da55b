"""Arithmetic on weights that ties wherever exact decimals do, so that the rules need not care.

In floats, 0.1 + 0.2 − 0.3 is not 0. Here such a remainder is recognised by being tiny beside the
numbers that it came from.
"""

from dataclasses import dataclass

import numpy as np

from models.numeric import Floats, Mask, zero_if_rounding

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
    if e.ndim == 2:
        return np.array([summed(column, x) for column in e.T])
    terms = e[e != 0, None] * x[e != 0]
    return zero_if_rounding(terms.sum(axis=0), np.abs(terms).sum(axis=0))


def added_in_turn(w: Weights, changes: Floats) -> Weights:
    """Return w + changes[0] + changes[1] + …, with the same bits as if added one by one."""
    changes = changes * (np.arange(changes.shape[1]) >= w.holds_bias) + 0.0
    done, block = 0, 64
    while done < len(changes):
        sums = np.cumsum(np.vstack([w.values, changes[done : done + block]]), axis=0)[1:]
        peaks = np.maximum.accumulate(np.vstack([w.peak, np.abs(sums)]))
        settled = zero_if_rounding(sums, peaks[:-1])
        # The sums hold up to the first row in which a remainder had to be made 0.
        last = int(np.append((settled != sums).any(axis=1)[:-1], True).argmax())
        w = Weights(settled[last], np.maximum(peaks[last], np.abs(settled[last])), w.holds_bias)
        done, block = done + last + 1, 2 * last + 16
    return w
