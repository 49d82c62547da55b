"""Where the nodes sit. One lattice serves training, drawing and measures."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.numeric import Floats, Ints, Mask
from models.som.rule import squared_distance


@dataclass(frozen=True)
class Lattice:
    rows: int
    columns: int
    hexagonal: bool = False
    wrap: bool = False

    def __len__(self) -> int:
        return self.rows * self.columns

    @cached_property
    def places(self) -> Floats:
        """Each node's (across, down), row by row."""
        row, column = np.divmod(np.arange(len(self)), self.columns)
        return np.column_stack([column + self._shift * (row % 2), row * self._row_height])

    @cached_property
    def gaps(self) -> tuple[Floats, Floats]:
        """`rule.offsets` for each way from a node in an even row, and from one in an odd row.

        This stands in for a nodes × nodes table: `around` reads one node's part of it.
        """
        down = np.arange(1 - self.rows, self.rows)[:, None]
        across = np.arange(1 - self.columns, self.columns)
        shift = self._shift * (down % 2)
        dx, dy = np.abs(np.stack([across + shift, across - shift])), np.abs(down * 1.0)
        if self.wrap:
            return np.minimum(dx, self.columns - dx), np.minimum(dy, self.rows - dy)
        return dx, dy

    @cached_property
    def offsets(self) -> Floats:
        """d² for each of the `gaps`."""
        return squared_distance(*self.gaps, self.hexagonal)

    def around(self, table: Floats, node: int) -> Floats:
        """From a table shaped like `offsets`, the value for every node as seen from `node`."""
        row, column = divmod(node, self.columns)
        top, left = self.rows - 1 - row, self.columns - 1 - column
        return table[row % 2, top : top + self.rows, left : left + self.columns].ravel()

    def between(self, table: Floats, first: Ints, second: Ints) -> Floats:
        """From a table shaped like `offsets`, the value for each pair of nodes."""
        row, column = np.divmod(first, self.columns)
        other_row, other_column = np.divmod(second, self.columns)
        down, across = other_row - row + self.rows - 1, other_column - column + self.columns - 1
        values: Floats = table[row % 2, down, across]
        return values

    @cached_property
    def pair_places(self) -> Ints:
        """For every two nodes, their place in a flattened `offsets`. Only for small maps."""
        places = np.arange(self.offsets.size, dtype=float).reshape(self.offsets.shape)
        return np.array([self.around(places, node) for node in range(len(self))], dtype=np.intp)

    def touch(self, first: Ints, second: Ints) -> Mask:
        """Diagonals touch on a rectangular lattice."""
        return self.between(self.offsets, first, second) <= 2

    @cached_property
    def edges(self) -> Ints:
        """The pairs of nodes at d = 1, each pair once."""
        node = np.arange(len(self))
        row, column = np.divmod(node, self.columns)
        pairs = []
        for down, across in ((0, 1), (1, -1), (1, 0), (1, 1)):
            other = (row + down) % self.rows * self.columns + (column + across) % self.columns
            adjacent = (self.between(self.offsets, node, other) == 1) & (node != other)
            pairs.append(np.column_stack([node, other])[adjacent])
        return np.unique(np.sort(np.concatenate(pairs)), axis=0)

    def borders(self, groups: Ints) -> Floats:
        """The two ends of each line that parts adjacent nodes of different groups."""
        parted = self.edges[groups[self.edges[:, 0]] != groups[self.edges[:, 1]]]
        first, second = self.places[parted[:, 0]], self.places[parted[:, 1]]
        way, period = second - first, np.array([self.columns, self.rows * self._row_height])
        joined = np.hypot(*way.T) > 1.1  # across the join, so that it shows at both rims
        way[joined] -= period * (way[joined] / period).round()
        middles = np.vstack([first + way / 2, (second - way / 2)[joined]])
        half = np.vstack([way, way[joined]])[:, ::-1] * (0.5, -0.5)
        half /= math.sqrt(3) if self.hexagonal else 1
        return np.stack([middles - half, middles + half], axis=1)

    @property
    def _shift(self) -> float:
        return 0.5 if self.hexagonal else 0.0

    @property
    def _row_height(self) -> float:
        return math.sqrt(3) / 2 if self.hexagonal else 1.0
