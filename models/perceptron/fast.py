"""Shortcuts for the step unit. `signed` has a row yₖxₖ for each sample, with yₖ = ±1."""

import math

from models.numeric import TIE, Floats

FIRST_BLOCK, LAST_BLOCK = 512, 8192  # samples looked at together in search of the next wrong one


def doubt(peak: Floats, largest_input: float) -> float:
    """Return how near to a threshold a quick yₖaₖ must be to need the rule's own arithmetic."""
    near: float = 4 * TIE * largest_input * sum(peak.tolist())
    return near if near < 1e290 else math.inf  # the sum may overflow


def next_doubtful(signed: Floats, first: int, w: Floats, safe: float) -> tuple[int, float]:
    """Return the first sample from `first` on whose yₖaₖ is not above `safe`, and that yₖaₖ.

    The samples before it are right, and so change nothing. It is past the last if all are.
    """
    if safe == math.inf:
        return first, math.nan
    block = FIRST_BLOCK
    while first < len(signed):
        heights = signed[first : first + block] @ w
        k = int((heights <= safe).argmax())
        if (height := heights.item(k)) <= safe:
            return first + k, height
        first, block = first + block, min(block * 2, LAST_BLOCK)
    return len(signed), math.nan
