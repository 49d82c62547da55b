"""Shortcuts for the step unit. `signed` has a row yₖxₖ for each sample, with yₖ = ±1."""

import math

import numpy as np

from ..numeric import TIE, Floats
from .ties import Weights

FIRST_BLOCK, LAST_BLOCK = 512, 8192  # samples looked at together in search of the next wrong one
NEARBY = 96  # samples whose sums are kept up to date together
MOST_MISTAKES = 1000  # found in one go


def doubt(size: float, largest_input: float) -> float:
    """Return how near to a threshold a quick yₖaₖ must be to need the rule's own arithmetic.

    `size` is the sum of each weight's largest |wᵢ| so far.
    """
    near = 4 * TIE * largest_input * size
    return near if near < 1e290 else math.inf  # the sum may overflow


def next_doubtful(signed: Floats, first: int, w: Floats, safe: float) -> int:
    """Return the first sample from `first` on whose yₖaₖ is not above `safe`.

    The samples before it are right, and so change nothing. It is past the last if all are.
    """
    block = FIRST_BLOCK
    while first < len(signed) and safe < math.inf:
        heights = signed[first : first + block] @ w
        k = int((heights <= safe).argmax())
        if heights.item(k) <= safe:
            return first + k
        first, block = first + block, min(block * 2, LAST_BLOCK)
    return min(first, len(signed))


def plain_mistakes(
    signed: Floats, start: Weights, sizes: Floats, zone: float, largest_input: float
) -> tuple[list[int], int]:
    """Follow the rule as long as each sample is plainly right or plainly wrong.

    A mistake on sample k adds sizes[k] × signed[k]. Return the mistakes, and the next sample.
    """
    w, found, first, crowded = start.values.copy(), list[int](), 0, False
    size, growth = sum(start.peak.tolist()), NEARBY * len(w) * largest_input * sizes.item(0)
    near = doubt(size, largest_input)
    while len(found) < MOST_MISTAKES:
        first = first if crowded else next_doubtful(signed, first, w, zone + near)
        # No remainder is made 0 here, so each update adds to the doubt.
        size, before = max(size, sum(map(abs, w.tolist())) + growth), len(found)
        near = doubt(size, largest_input) * (before + NEARBY)
        if first == len(signed) or near == math.inf:
            break
        block = signed[first : first + NEARBY].copy("F")
        moves = np.multiply(block, sizes[first : first + NEARBY, None], order="C")
        if start.holds_bias:
            moves[:, 0] = 0
        heights, right, wrong = block.dot(w), zone + near, -zone - near
        sum_again = block.dot
        for k, height in enumerate(heights.data):  # This reads each height as it is by then.
            if height <= right:
                if height >= wrong:
                    return found, first + k
                found.append(first + k)
                w += moves[k]
                sum_again(w, heights)
        first, crowded = first + len(block), len(found) > before + 1
    return found, first
