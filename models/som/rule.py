"""The map's learning rule. As in the lesson, w has a row per feature and a column per node."""

import math
from typing import NamedTuple

import numpy as np

from models.numeric import TIE, Floats, Ints, zero_if_rounding


class Rule(NamedTuple):
    rows: int
    columns: int
    hexagonal: bool
    wrap: bool
    match: str  # distance or dot
    neighbourhood: str  # gaussian, bubble, square or listed
    pulls: tuple[float, ...]
    exact: bool  # numbers that cancel by hand come out as 0


class Step(NamedTuple):
    winners: Ints  # one for each sample
    weights: Floats
    scores: Floats = np.zeros(0)  # these two for each node, and only online
    h: Floats = np.zeros(0)


def step(w: Floats, x: Floats, rate: float, sigma: float, rule: Rule) -> Step:
    """wᵢⱼ ← wᵢⱼ + α h(c, j) (xᵢ − wᵢⱼ), where c is the winner for the one sample x."""
    scores, c = compete(w, x, rule)
    h = neighbourhood(*offsets(c, np.arange(w.shape[1]), rule), sigma, rule)
    moved = w + rate * h * (x[:, None] - w)
    return Step(
        np.array([c]), zero_if_rounding(moved, np.abs(w)) if rule.exact else moved, scores, h
    )


def batch_step(w: Floats, x: Floats, winners: Ints, sigma: float, rule: Rule) -> Step:
    """wⱼ ← Σₖ h(cₖ, j) xₖ / Σₖ h(cₖ, j). A node at which no sample pulls stays."""
    hits = np.bincount(winners)
    won = np.flatnonzero(hits)  # samples with the same winner pull alike, so add them up first
    sums = np.array([np.bincount(winners, feature)[won] for feature in x.T])
    w = w.copy()
    for nodes in np.array_split(np.arange(w.shape[1]), w.shape[1] * len(won) // 2**15 + 1):
        h = neighbourhood(*offsets(won[:, None], nodes, rule), sigma, rule)
        pulled = h.any(axis=0)
        h = h[:, pulled] / h.max(axis=0)[pulled]  # cancels out, and keeps the digits of a tiny h
        w[:, nodes[pulled]] = sums @ h / (hits[won] @ h)
    return Step(winners, zero_if_rounding(w, np.abs(x).max(axis=0)[:, None]) if rule.exact else w)


def compete(w: Floats, x: Floats, rule: Rule) -> tuple[Floats, int]:
    """Each node's score for an input, and the winner. Of nodes that tie, the first wins."""
    if rule.match == "dot":
        terms = w * x[:, None]
        scale = np.abs(terms).sum(axis=0)
        products = zero_if_rounding(terms.sum(axis=0), scale)
        return products, int(
            (zero_if_rounding(products.max() - products, scale.max()) == 0).argmax()
        )
    d = distances(x[:, None] - w)
    return d, nearest(d, float(np.hypot.reduce(x, initial=0.0)))


def distances(gap: Floats) -> Floats:
    """Dⱼ = Σᵢ (wᵢⱼ − xᵢ)², from gap = x − w."""
    squared: Floats = np.einsum("ij,ij->j", gap, gap)
    return squared


def nearest(d: Floats, x_length: float) -> int:
    """The first node whose Dⱼ differs from the least only by rounding."""
    c = int(d.argmin())
    least = math.sqrt(d.item(c))
    reach = least + TIE * (x_length + least)
    tied = c > 0 and d.item(d[:c].argmin()) <= reach * reach
    return int((d <= reach * reach).argmax()) if tied else c


def offsets(c: Ints | int, j: Ints, rule: Rule) -> tuple[Floats, Floats]:
    """How many columns and how many rows apart nodes lie on the lattice."""
    (row, column), (other_row, other_column) = (
        np.divmod(c, rule.columns),
        np.divmod(j, rule.columns),
    )
    shift = 0.5 if rule.hexagonal else 0.0  # of every second row
    across = np.abs((column + shift * (row % 2)) - (other_column + shift * (other_row % 2)))
    down = np.abs(row * 1.0 - other_row)
    if rule.wrap:
        return np.minimum(across, rule.columns - across), np.minimum(down, rule.rows - down)
    return across, down


def squared_distance(across: Floats, down: Floats, hexagonal: bool) -> Floats:
    """d²; the rows of a hexagonal lattice are √3/2 apart."""
    return across * across + down * down * (0.75 if hexagonal else 1.0)


def neighbourhood(across: Floats, down: Floats, sigma: float, rule: Rule) -> Floats:
    """The pull h on a node that lies so far from the winner."""
    squared = squared_distance(across, down, rule.hexagonal)
    if rule.neighbourhood == "listed":
        return np.array([*rule.pulls, 0.0]).take(np.ceil(np.sqrt(squared)).astype(int), mode="clip")
    if rule.neighbourhood == "gaussian" and sigma >= 0.01:  # below that, neighbours' h underflows
        return np.exp(-squared / (2 * sigma * sigma))
    d = np.maximum(across, down) if rule.neighbourhood == "square" else np.sqrt(squared)
    return (d <= sigma * (1 + TIE)).astype(float)
