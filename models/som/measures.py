"""These measures say how well a map fits its data. Weights here have one row for each node."""

import math
from dataclasses import dataclass

import numpy as np

from ..numeric import Floats, Ints
from ..run.scores import UNKNOWN
from .fast import best_nodes
from .lattice import Lattice
from .rule import Rule


@dataclass(frozen=True)
class Metrics:
    winners: Ints
    hits: Ints  # samples won by each node
    quantization_error: float
    topographic_error: float  # NaN where the nodes have no neighbours
    u_matrix: Floats  # a value for each node


def lengths(vectors: Floats) -> Floats:
    result: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    extreme = ~((result > 1e-150) & (result < np.inf))  # The squares have left the floats' range.
    result[extreme] = np.hypot.reduce(vectors[extreme], axis=1, initial=0.0)
    return result


def edge_lengths(weights: Floats, lattice: Lattice) -> Floats:
    first, second = lattice.edges.T
    return lengths(weights[first] - weights[second])


def u_matrix(weights: Floats, lattice: Lattice) -> Floats:
    """Return each node's mean distance to the nodes adjacent to it."""
    ends = lattice.edges.ravel()
    total = np.bincount(ends, edge_lengths(weights, lattice).repeat(2), len(lattice))
    means: Floats = total / np.bincount(ends, minlength=len(lattice)).clip(1)
    return means


def evaluate(x: Floats, weights: Floats, lattice: Lattice, rule: Rule) -> Metrics:
    ordered = len(lattice) > 1 and rule.uses_lattice
    nearest = best_nodes(x, weights, rule, 2 if ordered else 1)
    winners = nearest[:, 0]
    quantization = float(lengths(x - weights[winners]).mean()) if len(x) else math.nan
    topographic = float((~lattice.touch(*nearest.T)).mean()) if ordered and len(x) else math.nan
    hits = np.bincount(winners, minlength=len(lattice))
    return Metrics(winners, hits, quantization, topographic, u_matrix(weights, lattice))


def commonest_classes(winners: Ints, y: Ints, nodes: int) -> Ints:
    """Return each node's commonest class: the first on a tie, and UNKNOWN if it won nothing."""
    width = int(y.max(initial=0)) + 1
    pairs, counts = np.unique(winners * width + y, return_counts=True)
    node, label = np.divmod(pairs[np.argsort(-counts, kind="stable")], width)
    won, first = np.unique(node, return_index=True)
    classes = np.full(nodes, UNKNOWN)
    classes[won] = label[first]
    return classes


def u_matrix_between(weights: Floats, lattice: Lattice) -> tuple[Floats, Floats]:
    """Return places at the nodes and between them, and the distance that each shows."""
    ends = lattice.places[lattice.edges]
    inner = lengths(ends[:, 0] - ends[:, 1]) < 1.1  # not across the join of a ring or torus
    places = [lattice.places, ends[inner].mean(axis=1)]
    values = [u_matrix(weights, lattice), edge_lengths(weights, lattice)[inner]]
    if not lattice.hexagonal:
        corner = np.arange(len(lattice)).reshape(lattice.rows, -1)[:-1, :-1].ravel()
        below = corner + lattice.columns
        diagonals = weights[corner] - weights[below + 1], weights[corner + 1] - weights[below]
        places.append(lattice.places[corner] + 0.5)
        values.append((lengths(diagonals[0]) + lengths(diagonals[1])) / math.sqrt(8))
    return np.concatenate(places), np.concatenate(values)


def tour(x: Floats, weights: Floats, winners: Ints) -> Ints:
    """Return the samples in the order in which a ring of nodes passes them."""
    onwards = np.roll(weights, -1, axis=0) - np.roll(weights, 1, axis=0)
    return np.lexsort((((x - weights[winners]) * onwards[winners]).sum(axis=1), winners))


def tour_length(x: Floats, order: Ints) -> float:
    return float(lengths(x[order] - x[np.roll(order, 1)]).sum())


def usual_range(values: Floats) -> tuple[float, float]:
    """Return the least and the greatest value, but for a few that lie far beyond the others."""
    low, high = np.percentile(values, [5, 95])
    margin = (high - low) / 2
    if margin <= np.ptp(values) * 1e-6:  # Those few are all that there is to see.
        return float(values.min()), float(values.max())
    return float(max(values.min(), low - margin)), float(min(values.max(), high + margin))
