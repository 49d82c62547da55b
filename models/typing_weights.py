"""Initial weights that are typed or pasted, in the table that the notation lays out."""

import numpy as np

from models.errors import InputError, quoted
from models.language import _
from models.run.experiment import Experiment
from models.run.settings import WeightGrid
from models.tables.matrices import Block, shape, turned
from models.tables.numbers import typed_number


def _fits(layout: WeightGrid, top: int, left: int, block: Block) -> bool:
    rows, columns = shape(block)
    cells = layout.cells[top : top + rows, left : left + columns]
    return cells.shape == (rows, columns) and bool((cells >= 0).all())


def placed(layout: WeightGrid, top: int, left: int, block: Block) -> tuple[int, int, Block]:
    """Where a block goes, and which way round. A vector is one unit's weights if it can be."""
    ways = [block, turned(block)]
    if 1 in shape(block):
        units_go_down = len(layout.cells) > 1 and layout.cells[1, 0] - layout.cells[0, 0] == 1
        ways.sort(key=len, reverse=bool(units_go_down))
    for way in ways:
        if shape(way) == layout.cells.shape:
            return 0, 0, way
    return top, left, next((way for way in ways if _fits(layout, top, left, way)), block)


def filled(experiment: Experiment, top: int, left: int, block: Block) -> Experiment:
    layout = experiment.settings.weight_grid(experiment.data)
    if not _fits(layout, top, left, block):
        message = _("{rows} × {columns} numbers do not fit from this cell on.")
        raise InputError(message.format(rows=len(block), columns=len(block[0])))
    weights = np.array(experiment.learner().start().weights)
    for row, cells in enumerate(block, top):
        for column, text in enumerate(cells, left):
            if (value := typed_number(text)) is None:
                raise InputError(_("{text} is not a number.").format(text=quoted(text)))
            weights = layout.with_typed(weights, row, column, value)
    return experiment.started_from(weights)
