"""The network's units and weights by name."""

from typing import NamedTuple

import numpy as np

from models.numeric import Ints
from models.working.arithmetic import symbol


class Unit(NamedTuple):
    number: int  # through all layers, as a Focus has it
    layer: int
    row: int
    name: str
    sources: list[str]  # what its weights come from, the bias first
    first_weight: int  # its place in the flat weights

    def weight_name(self, source: int) -> str:
        return f"w({self.sources[source]}→{self.name})"


def name_units(shapes: list[tuple[int, int]], sources: list[str]) -> list[Unit]:
    """`sources` name the features."""
    found: list[Unit] = []
    first = 0
    for layer, (rows, columns) in enumerate(shapes):
        names = [symbol("h", len(found) + row + 1) for row in range(rows)]
        if layer == len(shapes) - 1:
            names = [symbol("o", row + 1) for row in range(rows)] if rows > 1 else ["o"]
        carried = ["1", *sources]
        for row, name in enumerate(names):
            found.append(Unit(len(found), layer, row, name, carried, first))
            first += columns
        sources = names
    return found


def owners(units: list[Unit]) -> Ints:
    """For each of the flat weights, the number of its unit."""
    return np.repeat(np.arange(len(units)), [len(unit.sources) for unit in units])
