"""Shortcuts for long runs and many samples. They give the rule's results, to the last bit."""

import math
from functools import partial

import numpy as np

from ..numeric import TIE, Floats, Ints, Mask
from ..progress import report_progress
from .lattice import Lattice
from .rule import Pulls, Rounds, Rule, nearest, tie_limit

BLOCK = 2**17  # scores held at once
STRETCH = 2**15  # distances that are checked for ties at once
MOST_TABULATED = 1024  # nodes


def pulls(lattice: Lattice, rule: Rule, samples: int, rate: float, sigma: float) -> Pulls:
    """Return a function from the winner to α h for every node. A small map looks it up."""
    table = rate * rule.h_at(*lattice.gaps, sigma)
    if len(lattice) > min(MOST_TABULATED, samples):
        return partial(lattice.around, table)
    return list(table.take(lattice.pair_places)).__getitem__


class Tied(Exception):
    """Two nodes were equally near but for rounding, so the wrong one may have been moved."""


def rounds(w: Floats, x: Floats, y: Ints, lengths: Floats, careful: bool) -> Rounds:
    """Yield x − w, the nearest node and the class for each sample, as the caller changes w.

    Unless it is `careful`, it looks for ties only after a stretch of samples, and raises Tied.
    """
    gap, squares, ones = np.empty_like(w), np.empty_like(w), np.ones(len(w))
    table = np.empty((min(STRETCH // w.shape[1] + 1, len(x)), w.shape[1]))
    for first in range(0, len(x), len(table)):
        some = slice(first, first + len(table))
        each = zip(x[some, :, None], y[some].tolist(), lengths[some].tolist(), table, strict=False)
        for sample, label, length, d in each:
            np.subtract(sample, w, gap)
            ones.dot(np.square(gap, squares), d)
            yield gap, nearest(d, length) if careful else int(d.argmin()), label
        filled = table[: len(x) - first]
        if filled.max() == math.inf:  # A dot product may overflow without an error.
            raise FloatingPointError
        if not careful and ties(filled, lengths[some])[1] is not None:
            raise Tied


def ties(d: Floats, x_lengths: Floats) -> tuple[Ints, Mask | None]:
    """Return the place of the least in each row of d. If any ties, also mark all that do."""
    least = d.argmin(axis=1)
    tied = d <= tie_limit(np.sqrt(d[np.arange(len(d)), least]), x_lengths)[:, None]
    return least, tied if np.count_nonzero(tied) > len(d) else None


def winners(w: Floats, x: Floats, rule: Rule) -> Ints:
    return best_nodes(x, w.T.copy(), rule)[:, 0]


def best_nodes(x: Floats, weights: Floats, rule: Rule, count: int = 1) -> Ints:
    """Return each sample's `count` best nodes. The weights have a row for each node.

    A matrix product ranks the nodes, in single precision. Samples for which that is too close to
    call are ranked in double precision, and what is still in doubt goes to the rule.
    """
    best, sure = _ranked(x, weights, rule, count, np.float32)
    left = np.flatnonzero(~sure)
    if len(left):
        best[left], sure = _ranked(x[left], weights, rule, count, np.float64)
        # A flat picture has thousands of equal samples, and each is decided only once.
        doubtful, copies = np.unique(x[left[~sure]], axis=0, return_inverse=True)
        decided = np.empty((len(doubtful), count), dtype=np.intp)
        for k, sample in enumerate(doubtful):
            report_progress(k / len(doubtful))
            decided[k] = _best_by_the_rule(sample, weights.T.copy(), rule, count)
        best[left[~sure]] = decided[copies.ravel()]
    return best


def _ranked(
    x: Floats, weights: Floats, rule: Rule, count: int, precision: type[np.floating]
) -> tuple[Ints, Mask]:
    """Return the best nodes by |w|² − 2 x·w, and for which samples they are beyond doubt."""
    by_distance = rule.match == "distance"
    centre = weights[0] if by_distance else np.zeros(weights.shape[1])
    x, w = x - centre, weights - centre
    w_squared = (w * w).sum(axis=1)
    reach = np.sqrt(np.einsum("ij,ij->i", x, x)) + math.sqrt(w_squared.max())
    best, rows = np.empty((len(x), count), dtype=np.intp), max(BLOCK // len(w), 16)
    least = np.empty((count + 1, len(x)))
    with np.errstate(all="ignore"):  # What overflows is left in doubt.
        scoring = np.vstack([-2 * w.T, w_squared * by_distance], dtype=precision)
        inputs = np.hstack([x, np.ones((len(x), 1))], dtype=precision)
        for first in range(0, len(x), rows):
            report_progress(first / len(x))
            block = slice(first, first + rows)
            scores = inputs[block] @ scoring
            flat, starts = scores.ravel(), np.arange(0, scores.size, len(w))
            for rank in range(count + 1):
                nodes = scores.argmin(axis=1)  # quicker than min
                places = starts + nodes
                least[rank, block], flat[places] = flat[places], np.inf
                best[block, rank : rank + 1] = nodes[:, None]
        limits = np.finfo(precision)
        rounding = (len(scoring) + 4) * (limits.eps * reach * reach + limits.tiny)
        tie = 10 * TIE * reach * (reach + np.abs(centre).sum())
        clear = np.diff(least, axis=0).min(axis=0) > rounding + tie
        return best, clear & (2 * reach * reach < limits.max)


def _best_by_the_rule(x: Floats, w: Floats, rule: Rule, count: int) -> list[int]:
    nodes, left = [], np.arange(w.shape[1])
    for _rank in range(count):
        place = rule.compete(w, x)[1]
        nodes.append(int(left[place]))
        w, left = np.delete(w, place, axis=1), np.delete(left, place)
    return nodes
