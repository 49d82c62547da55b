"""Initial weights that are typed or pasted, in the table that the notation lays out."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Self

import numpy as np

from .errors import InputError, listed, quoted
from .language import _, ngettext
from .numeric import Ints
from .run.experiment import Experiment
from .tables.matrices import Block, check_spelling, shape, turned
from .tables.numbers import typed_number

Placed = tuple[int, int, Block]  # the first row, the first column, and what goes there
BIAS_NAME = re.compile(r"(b|bias)\d*")
THRESHOLD_NAME = re.compile(r"(θ|theta)\d*")


@dataclass(frozen=True)
class UnitTable:
    """The table of weights with a row for each unit, whichever way round the screen has it."""

    cells: Ints  # −1 where a layer has fewer inputs than the widest
    titles: Sequence[str]  # of the columns
    bias: int | None  # its column
    layers: Sequence[range]
    is_turned: bool  # the screen has a column for each unit

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        settings, data = experiment.settings, experiment.data
        grid = settings.weight_grid(data)
        is_turned = not settings.needs_labels or (
            len(grid.columns) == 1 and not settings.has_deltas
        )
        cells, titles = (grid.cells.T, grid.rows) if is_turned else (grid.cells, grid.columns)
        bias = None
        if settings.needs_labels and getattr(settings, "bias", True):
            bias = 0 if settings.symbols.bias_place == "first" else len(titles) - 1
        sizes = [len(cells)]
        if settings.has_deltas:
            sizes = list(map(len, settings.nested(np.zeros(settings.weight_count(data)), data)))
        layers = [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]
        return cls(cells, titles, bias, layers, is_turned)

    def swapped(self, top: int, left: int, block: Block) -> Placed:
        """Convert from the screen's rows and columns to these, or back."""
        return (left, top, turned(block)) if self.is_turned else (top, left, block)

    def layer_of(self, unit: int) -> range:
        return next(layer for layer in self.layers if unit in layer)

    def columns(self, unit: int, with_bias: bool = True) -> list[int]:
        used = np.flatnonzero(self.cells[unit] >= 0).tolist()
        return [column for column in used if with_bias or column != self.bias]

    def reached(self, unit: int, column: int, block: Block) -> list[int] | None:
        """Return the columns that a block fills from this cell on, or None if it does not fit."""
        height, width = shape(block)
        if unit + height > len(self.cells):
            return None
        first, *others = (
            [each for each in self.columns(row) if each >= column][:width]
            for row in range(unit, unit + height)
        )
        fits = len(first) == width and first[0] == column and all(o == first for o in others)
        return first if fits else None

    def whole(self, rows: range, block: Block) -> Placed | None:
        """Place a block that has all the weights of these units, with their biases or without."""
        for with_bias in (True, False):
            columns = self.columns(rows[0], with_bias)
            alike = all(self.columns(row, with_bias) == columns for row in rows)
            if alike and shape(block) == (len(rows), len(columns)):
                return rows[0], columns[0], block
        return None

    def partly(self, unit: int, column: int, block: Block) -> Placed | None:
        """Place a block at the cursor, unless weights would run into the biases."""
        columns = self.reached(unit, column, block)
        fits = columns and (self.bias not in columns or len(columns) == 1)
        return (unit, column, block) if fits else None

    def place_vector(self, unit: int, column: int, vector: Block) -> Placed | None:
        """A vector is one unit's weights if it can be, or else a number for each unit."""
        layer, inputs = self.layer_of(unit), len(self.columns(unit, with_bias=False))
        across, down = sorted([vector, turned(vector)], key=len)
        one_each = unit == layer[0] and len(down) == len(layer)
        if one_each and column == self.bias == 0 and len(down) == inputs:
            message = _(
                "These could be biases, or one unit's weights. Write “b =” before biases, "
                "or put weights into the column {name}."
            )
            raise InputError(message.format(name=self.titles[1]))
        own = self.whole(range(unit, unit + 1), across)
        if own and not (one_each and column == self.bias != 0):
            return own
        way = down if one_each else across if len(self.cells) == 1 else vector
        return self.partly(unit, column, way)

    def place_matrix(self, unit: int, column: int, matrix: Block) -> Placed | None:
        """A matrix is the cursor's layer or the whole table if it can be, or else a part."""
        layer, ways = self.layer_of(unit), [matrix, turned(matrix)]
        found = [self.whole(rows, way) for way in ways for rows in (layer, range(len(self.cells)))]
        for way in ways:
            if unit + len(way) <= layer.stop:
                found.append(self.whole(range(unit, unit + len(way)), way))
            found.append(self.partly(unit, column, way))
        return next(filter(None, found), None)

    def misfit(self, unit: int, block: Block) -> InputError:
        count = len(self.columns(unit, with_bias=False))
        message = _("{rows} × {columns} numbers do not fit from this cell on.")
        if self.bias is not None:
            message += " " + ngettext(
                "A unit here has {count} weight and a bias.",
                "A unit here has {count} weights and a bias.",
                count,
            )
        return InputError(message.format(rows=len(block), columns=len(block[0]), count=count))


def placed(experiment: Experiment, top: int, left: int, block: Block) -> Placed:
    """Return where a block goes on the screen, and which way round."""
    if shape(block) == (1, 1):
        return top, left, block
    units = UnitTable.of(experiment)
    place = units.place_vector if 1 in shape(block) else units.place_matrix
    unit, column, way = units.swapped(top, left, block)
    if not (found := place(unit, column, way)):
        raise units.misfit(unit, block)
    return units.swapped(*found)


def filled(experiment: Experiment, top: int, left: int, block: Block) -> Experiment:
    units, grid = UnitTable.of(experiment), experiment.settings.weight_grid(experiment.data)
    first, start, rows = units.swapped(top, left, block)
    if not (columns := units.reached(first, start, rows)):
        raise units.misfit(first, block)
    weights = np.array(experiment.learner().start().weights)
    for unit, texts in enumerate(rows, first):
        for column, text in zip(columns, texts, strict=True):
            check_spelling(text.strip())
            if (value := typed_number(text)) is None:
                raise InputError(_("{text} is not a number.").format(text=quoted(text)))
            cell = (column, unit) if units.is_turned else (unit, column)
            weights = grid.with_typed(weights, *cell, value)
    return experiment.started_from(weights)


def _spelling(name: str) -> str:
    """Return w1 for w₁, w_1 and W_{1} alike."""
    return re.sub(r"[_^{}]", "", unicodedata.normalize("NFKC", name)).lower()


def _is_bias(name: str) -> bool:
    return any(each.fullmatch(_spelling(name)) for each in (BIAS_NAME, THRESHOLD_NAME))


def names_matter(parts: Sequence[tuple[str, Block]]) -> bool:
    """Return False where a name only stands before one block of weights, as in W = […]."""
    return len(parts) > 1 or any(shape(block) == (1, 1) or _is_bias(name) for name, block in parts)


def with_named(
    experiment: Experiment, top: int, left: int, parts: Sequence[tuple[str, Block]]
) -> Experiment:
    """Put a number where its name says, and vectors or matrices into one unit after another."""
    units = UnitTable.of(experiment)
    unit, titles = left if units.is_turned else top, list(map(_spelling, units.titles))
    bias_name = THRESHOLD_NAME if experiment.settings.has_threshold else BIAS_NAME
    sizes = [shape(block) for name, block in parts if not _is_bias(name)]
    if sum(min(size) == 1 < max(size) for size in sizes) == len(units.cells):  # a vector for each
        unit = 0
    rows = range(unit, unit)  # the units that were filled last
    for name, block in parts:
        spelling, down = _spelling(name), [[cell] for row in block for cell in row]
        is_numbered = len(down) == 1 < len(units.cells) and spelling[-1].isdigit() and not rows
        found: Placed | None
        if bias_name.fullmatch(spelling) and units.bias is not None and not is_numbered:
            owners = units.layer_of(unit) if len(down) > 1 else rows or range(unit, unit + 1)
            found = (owners[0], units.bias, down) if len(down) == len(owners) else None
        elif len(down) == 1 and spelling in titles:
            found = unit, titles.index(spelling), block
        elif len(down) == 1 or _is_bias(name):
            message = _("There is no weight {name} in this table. It has {names}.")
            raise InputError(message.format(name=quoted(name), names=listed(units.titles, 8)))
        elif (unit := rows.stop) < len(units.cells):
            rows = range(unit, unit + 1) if 1 in shape(block) else units.layer_of(unit)
            ways = [turned(block), block] if units.is_turned else [block, turned(block)]
            fitting = (units.whole(rows, way) for way in ways if unit == rows[0])
            found = next(filter(None, fitting), None)
        else:
            found, unit = None, rows[0]
        if not found:
            raise units.misfit(unit, block)
        experiment = filled(experiment, *units.swapped(*found))
    return experiment
