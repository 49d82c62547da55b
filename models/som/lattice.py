"""The lattice says where the nodes sit, for the shortcuts, the drawings and the measures."""

import math
from functools import cached_property

import numpy as np

from ..numeric import Floats, Ints, Mask
from .rule import Topology


class Lattice(Topology):
    def __len__(self) -> int:
        return self.rows * self.columns

    @property
    def middle(self) -> int:
        return self.rows // 2 * self.columns + self.columns // 2

    @cached_property
    def places(self) -> Floats:
        """Return each node's (across, down), row by row."""
        row, column = np.divmod(np.arange(len(self)), self.columns)
        return np.column_stack([column + self.hexagonal * (row % 2) / 2, row * self._row_height])

    @cached_property
    def gaps(self) -> tuple[Floats, Floats]:
        """Return the `offsets` of every way from a node in an even row, and in an odd row.

        This stands in for a nodes × nodes table: `around` reads one node's part of it.
        """
        down = np.arange(1 - self.rows, self.rows)[:, None]
        across = np.arange(1 - self.columns, self.columns)
        shift = self.hexagonal * (down % 2) / 2
        dx, dy = np.abs(np.stack([across + shift, across - shift])), np.abs(down * 1.0)
        if self.wrap:
            return np.minimum(dx, self.columns - dx), np.minimum(dy, self.rows - dy)
        return dx, dy

    def around(self, table: Floats, node: int) -> Floats:
        """Return every node's value as seen from `node`, from a table shaped like `gaps`."""
        row, column = divmod(node, self.columns)
        top, left = self.rows - 1 - row, self.columns - 1 - column
        return table[row % 2, top : top + self.rows, left : left + self.columns].ravel()

    @cached_property
    def pair_places(self) -> Ints:
        """Return the place of every two nodes in a flattened table of `gaps`. It can be large."""
        shape = self.gaps[0].shape
        places = np.arange(math.prod(shape), dtype=float).reshape(shape)
        return np.array([self.around(places, node) for node in range(len(self))], dtype=np.intp)

    def touch(self, first: Ints, second: Ints) -> Mask:
        """Tell which pairs of nodes touch. Diagonals do on a rectangular lattice."""
        return self.squared_distance(*self.offsets(first, second)) <= 2

    @cached_property
    def edges(self) -> Ints:
        """Return the pairs of nodes at d = 1, each pair once."""
        node = np.arange(len(self))
        row, column = np.divmod(node, self.columns)
        pairs = []
        for down, across in ((0, 1), (1, -1), (1, 0), (1, 1)):
            other = (row + down) % self.rows * self.columns + (column + across) % self.columns
            adjacent = (self.squared_distance(*self.offsets(node, other)) == 1) & (node != other)
            pairs.append(np.column_stack([node, other])[adjacent])
        return np.unique(np.sort(np.concatenate(pairs)), axis=0)

    def borders(self, groups: Ints) -> Floats:
        """Return the two ends of each line that parts adjacent nodes of different groups."""
        parted = self.edges[groups[self.edges[:, 0]] != groups[self.edges[:, 1]]]
        first, second = self.places[parted[:, 0]], self.places[parted[:, 1]]
        way, period = second - first, np.array([self.columns, self.rows * self._row_height])
        joined = np.hypot(*way.T) > 1.1  # A line across the join shows at both rims.
        way[joined] -= period * (way[joined] / period).round()
        middles = np.vstack([first + way / 2, (second - way / 2)[joined]])
        half = np.vstack([way, way[joined]])[:, ::-1] * (0.5, -0.5)
        half /= math.sqrt(3) if self.hexagonal else 1
        return np.stack([middles - half, middles + half], axis=1)

    @property
    def _row_height(self) -> float:
        return math.sqrt(3) / 2 if self.hexagonal else 1.0
