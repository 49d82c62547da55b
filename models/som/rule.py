"""What the map's rules share. As in the lesson, w has a row per feature and a column per node."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..numeric import TIE, Floats, Ints, zero_if_rounding

Rounds = Iterable[tuple[Floats, Any, int]]  # x − w, the winner and the class, sample by sample
Pulls = Callable[[Any], Floats]  # It gives α h for all nodes, from the winner.

ones = cache(np.ones)


class Step(NamedTuple):
    winners: Ints  # one for each sample
    weights: Floats
    moved: Floats  # the weights before they are normalised
    scores: Floats = np.zeros(0)  # these two for each node, and only for a single sample
    h: Floats = np.zeros(0)


@dataclass(frozen=True)
class Topology:
    """The nodes lie in rows and columns, and are numbered row by row."""

    rows: int
    columns: int
    hexagonal: bool = False
    wrap: bool = False

    def offsets(self, c: Ints | int, j: Ints) -> tuple[Floats, Floats]:
        """Return how many columns and how many rows apart the nodes c and j lie."""
        row, column = np.divmod(c, self.columns)
        other_row, other_column = np.divmod(j, self.columns)
        shift = 0.5 if self.hexagonal else 0.0  # of every second row
        across = np.abs((column + shift * (row % 2)) - (other_column + shift * (other_row % 2)))
        down = np.abs(row * 1.0 - other_row)
        if self.wrap:
            return np.minimum(across, self.columns - across), np.minimum(down, self.rows - down)
        return across, down

    def squared_distance(self, across: Floats, down: Floats) -> Floats:
        """Return d². The rows of a hexagonal lattice are √3/2 apart."""
        return across * across + down * down * (0.75 if self.hexagonal else 1.0)


def winners_one_by_one(w: Floats, x: Floats, rule: "Rule") -> Ints:
    return np.array([rule.compete(w, sample)[1] for sample in x])


@dataclass(frozen=True)
class Rule:
    topology: Topology
    match: str  # distance or dot
    neighbourhood: str  # gaussian, bubble, square or listed
    pulls: tuple[float, ...]
    normalise: bool
    classes: tuple[int, ...]  # of the nodes, if the rule is supervised
    exact: bool  # Numbers that cancel by hand come out as 0.
    find_winners: Callable[[Floats, Floats, "Rule"], Ints] = field(
        default=winners_one_by_one, repr=False
    )

    online = True  # A step takes one sample, and not all of them.
    supervised = False  # The nodes have classes, and the rule reads the samples' labels.
    uses_lattice = True  # The winner may pull its neighbours along.

    def step(self, w: Floats, x: Floats, y: Ints, rate: float, sigma: float) -> Step:
        """Learn from the samples in the rows of x, whose classes are y."""
        raise NotImplementedError

    def shortcut(self, w: Floats, rounds: Rounds, rate: float, pulls: Pulls) -> bool:
        """Take many steps on w in place, to the same bits. Return False if there is no shortcut."""
        return False

    def compete(self, w: Floats, x: Floats) -> tuple[Floats, int]:
        """Return each node's score for an input, and the winner. Of tied nodes, the first wins."""
        if self.match == "dot":
            terms = w * x[:, None]
            scale = np.abs(terms).sum(axis=0)
            products = zero_if_rounding(terms.sum(axis=0), scale)
            tied = zero_if_rounding(products.max() - products, scale.max()) == 0
            return products, int(tied.argmax())
        gap = x[:, None] - w
        d = np.einsum("ij,ij->j", gap, gap)  # Dⱼ = Σᵢ (wᵢⱼ − xᵢ)²
        return d, nearest(d, float(np.hypot.reduce(x, initial=0.0)))

    def h(self, c: Ints | int, j: Ints, sigma: float) -> Floats:
        """Return the pull on the node j when the node c wins."""
        return self.h_at(*self.topology.offsets(c, j), sigma)

    def h_at(self, across: Floats, down: Floats, sigma: float) -> Floats:
        """Return the pull on a node that lies so far from the winner."""
        squared = self.topology.squared_distance(across, down)
        if self.neighbourhood == "listed":
            places = np.ceil(np.sqrt(squared)).astype(int)
            return np.array([*self.pulls, 0.0]).take(places, mode="clip")
        if self.neighbourhood == "gaussian" and sigma >= 0.01:  # Below that, h underflows.
            return np.exp(-squared / (2 * sigma * sigma))
        d = np.maximum(across, down) if self.neighbourhood == "square" else np.sqrt(squared)
        return (d <= sigma * (1 + TIE)).astype(float)

    def cleaned(self, w: Floats, source: Floats) -> Floats:
        """Return w with 0 for what is only the rounding of the numbers that it came from."""
        return zero_if_rounding(w, np.abs(source)) if self.exact else w

    def normalised(self, w: Floats, pull: Floats, out: Floats | None = None) -> Floats:
        """Scale each node that was pulled to length 1, if that is asked for. Zero stays zero."""
        if not self.normalise:
            return w
        lengths: Floats = np.sqrt(ones(len(w)).dot(np.square(w)))  # This is quicker than sum().
        lengths[lengths * pull == 0.0] = 1.0
        return np.divide(w, lengths, out)


def nearest(d: Floats, x_length: float) -> int:
    """Return the first node whose Dⱼ differs from the least only by rounding."""
    c = int(d.argmin())
    limit = tie_limit(math.sqrt(d.item(c)), x_length)
    tied = c > 0 and d.item(d[:c].argmin()) <= limit
    return int((d <= limit).argmax()) if tied else c


def tie_limit(least: Any, x_length: Any) -> Any:
    """Return the largest Dⱼ that ties with the distance `least`. Both may be arrays."""
    reach = least + TIE * (x_length + least)
    return reach * reach
