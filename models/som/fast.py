"""Shortcuts for long runs and many samples. They give the rule's results, to the last bit."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from models.numeric import TIE, Floats, Ints
from models.progress import report_progress
from models.som.lattice import Lattice
from models.som.rule import Rule, compete, nearest, neighbourhood

BLOCK = 2**16  # scores held at once
PRODUCT_ERROR = 1e-11  # generous for the rounding in a matrix product
MOST_TABULATED = 1024  # nodes

Pulls = Callable[[int], Floats]


def pulls(lattice: Lattice, rule: Rule, samples: int, rate: float, sigma: float) -> Pulls:
    """α h for every node, given the winner. A small map with long epochs looks it up."""
    table = rate * neighbourhood(*lattice.gaps, sigma, rule)
    if len(lattice) > min(MOST_TABULATED, samples):
        return partial(lattice.around, table)
    return list(table.take(lattice.pair_places)).__getitem__


def learn(w: Floats, x: Floats, lengths: Floats, pull: Pulls) -> Floats:
    """A step on each row of x, in place. As in the rule, w has a column for each node."""
    gap, squares, ones = np.empty_like(w), np.empty_like(w), np.ones(len(w))
    with np.errstate():
        np.setbufsize(16)  # or numpy copies each sample across the nodes before it subtracts
        for sample, length in zip(x[:, :, None], lengths.tolist(), strict=True):
            np.subtract(sample, w, gap)
            d = ones.dot(np.multiply(gap, gap, squares))
            c = nearest(d, length)
            if d.item(c) == math.inf:  # a dot product may overflow without a word
                raise FloatingPointError
            gap *= pull(c)
            w += gap
    return w


def best_nodes(x: Floats, weights: Floats, rule: Rule, count: int = 1) -> Ints:
    """For each sample its `count` best nodes. The weights have a row for each node.

    A matrix product ranks the nodes; samples for which it is too close to call go to the rule.
    """
    by_distance = rule.match == "distance"
    centre = weights[0] if by_distance else np.zeros(weights.shape[1])
    w = weights - centre
    w_squared = (w * w).sum(axis=1)
    scoring = np.vstack([-2 * w.T, w_squared if by_distance else np.zeros(len(w))])
    best, rows = np.empty((len(x), count), dtype=np.intp), max(BLOCK // len(w), 16)
    centred, gaps = np.ones((len(x), len(scoring))), np.empty((count + 1, len(x)))
    np.subtract(x, centre, out=centred[:, :-1])
    for first in range(0, len(x), rows):
        report_progress(first / len(x))
        block = slice(first, first + rows)
        scores = centred[block] @ scoring
        flat, starts = scores.ravel(), np.arange(0, scores.size, len(w))
        for rank in range(count + 1):
            nodes = scores.argmin(axis=1)  # quicker than min
            places = starts + nodes
            gaps[rank, block], flat[places] = flat[places], np.inf
            best[block, rank : rank + 1] = nodes[:, None]
    reach = np.sqrt(np.einsum("ij,ij->i", centred[:, :-1], centred[:, :-1])) + math.sqrt(
        w_squared.max()
    )
    doubt = reach * (PRODUCT_ERROR * reach + 4 * TIE * np.abs(centre).sum())
    for k in np.flatnonzero(~(np.diff(gaps, axis=0).min(axis=0) > doubt)).tolist():
        report_progress(k / len(x))
        best[k] = _best_by_the_rule(x[k], weights.T.copy(), rule, count)
    return best


def _best_by_the_rule(x: Floats, w: Floats, rule: Rule, count: int) -> list[int]:
    nodes, left = [], np.arange(w.shape[1])
    for _rank in range(count):
        place = compete(w, x, rule)[1]
        nodes.append(int(left[place]))
        w, left = np.delete(w, place, axis=1), np.delete(left, place)
    return nodes
