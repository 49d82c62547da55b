"""The network's units and weights by name."""

from typing import NamedTuple

from ..language import _
from ..working.markup import indexed, to_plain
from ..working.notation import Inputs, Notation


class Unit(NamedTuple):
    number: int  # counted through all layers, from 0
    layer: int
    row: int
    symbol: str  # markup, like the sources
    sources: list[str]  # what its weights come from, any bias first
    inputs: Inputs
    first_weight: int  # the place of its first weight among the flat weights

    @property
    def name(self) -> str:
        return to_plain(self.symbol)

    def weight_symbol(self, source: int) -> str:
        if not source and self.inputs.bias_symbol:
            return f"{indexed(self.inputs.bias_symbol)}({self.symbol})"
        return f"{indexed(self.inputs.notation.weight)}({self.sources[source]}→{self.symbol})"

    def weight_name(self, source: int) -> str:
        return to_plain(self.weight_symbol(source))


def bias_name(inputs: Inputs) -> str:
    return to_plain(indexed(inputs.bias_symbol)) or _("bias")


def name_units(shapes: list[tuple[int, int]], notation: Notation, bias: bool) -> list[Unit]:
    found: list[Unit] = []
    sources, first = [indexed(notation.input, i + 1) for i in range(shapes[0][1] - bias)], 0
    for layer, (rows, columns) in enumerate(shapes):
        symbols = [indexed("h", len(found) + row + 1) for row in range(rows)]
        if layer == len(shapes) - 1:
            symbols = [indexed(notation.output, row + 1 if rows > 1 else "") for row in range(rows)]
        carried, inputs = ["1", *sources] if bias else sources, Inputs(notation, len(sources), bias)
        for row, symbol in enumerate(symbols):
            found.append(Unit(len(found), layer, row, symbol, carried, inputs, first))
            first += columns
        sources = symbols
    return found
