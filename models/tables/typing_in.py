"""Cells that are typed or pasted into a data set: features, then label or targets, then names."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..data import editing
from ..data.dataset import Dataset, class_name
from ..errors import InputError, quoted
from ..language import _
from ..numeric import Floats
from .columns import label_key
from .matrices import AMBIGUOUS, NOT_PLAIN, Block, check_spelling, shape, turned
from .numbers import SCRIPTS, ColumnNumbers, is_number, spellings, typed_number

FACTORS = "%", "k", "K", "M", "만", "억"


def numbers(data: Dataset) -> Floats:
    return data.x if data.targets is None else np.hstack([data.x, data.targets])


def width(data: Dataset) -> int:
    return len(data.features) + editing.target_count(data) + (data.y is not None) + 1


def is_whole_table(data: Dataset, first_column: int, block: Sequence[Sequence[str]]) -> bool:
    """Return whether a pasted block is a table of its own, with a header or another shape."""
    names = block[0][: max(len(data.features) - first_column, 0)]
    numeric = any(is_number(cell) or typed_number(cell) is not None for cell in names)
    headed = len(block) > 1 and bool(names) and not numeric
    spills_into_names = data.names is None and len(block[0]) > 1
    return headed or first_column + max(map(len, block)) > width(data) - spills_into_names


def _is_blank(data: Dataset) -> bool:
    return len(data) <= 1 and not data.x.any()


def upright(data: Dataset, left: int, block: Block) -> Block:
    """Transpose a matrix if it fits only that way, or is one sample as a column."""
    options, (rows, columns) = width(data) - 1 - left, shape(block)
    if _is_blank(data) and not left:
        return turned(block) if columns == 1 and rows == len(data.features) else block
    if columns == 1 and rows != len(data) and rows in (len(data.features), options) and not left:
        return turned(block)  # one sample, as a column vector
    return turned(block) if rows <= options < columns else block


def shaped_for(data: Dataset, left: int, block: Block) -> Dataset:
    """Give a blank table as many features as a matrix has. Any other table must have room."""
    rows, columns = shape(block)
    features, outputs = len(data.features), width(data) - 1 - len(data.features)
    if _is_blank(data) and not left and columns > features + outputs:
        return editing.with_features(data, columns - outputs)
    if left + columns > features + outputs:
        message = _("{rows} × {columns} numbers do not fit from this cell on.")
        raise InputError(message.format(rows=rows, columns=columns))
    return data


def filled(data: Dataset, top: int, left: int, block: Sequence[Sequence[str]]) -> Dataset:
    """Write `block` from the cell at (top, left), and add rows as needed."""
    data = editing.with_rows(data, max(top + len(block) - len(data), 0))
    x, rows = numbers(data).copy(), slice(top, top + len(block))
    for column in range(left, left + max(map(len, block))):
        cells = ["".join(row[column - left : column - left + 1]).strip() for row in block]
        if column < x.shape[1]:
            _check_spellings(cells, is_whole_column=1 < len(block) == len(data))
            x[rows, column] = _numbers(cells, top)
        elif column == len(data.features) and data.y is not None:
            data = _labelled(data, rows, cells)
        else:
            names = list(data.names or [""] * len(data))
            names[rows] = cells
            data = replace(data, names=tuple(names) if any(names) else None)
    x, targets = np.hsplit(x, [len(data.features)])
    return replace(data, x=x.copy(), targets=targets if targets.size else None)


def _check_spellings(cells: list[str], is_whole_column: bool) -> None:
    """Refuse 3k or 50% among other numbers. A whole column may be in such a unit, as in a file."""
    for cell in filter(re.compile(r"[^-+.\deE]|\d-$").search, cells):
        unit = spellings(cell)[1]
        if unit in FACTORS and not is_whole_column:
            raise InputError(_(NOT_PLAIN).format(text=quoted(cell)))
        if not unit and (len(cells) == 1 or re.search(SCRIPTS, cell)):
            check_spelling(cell)


def _numbers(cells: list[str], top: int) -> list[float]:
    parsed = ColumnNumbers.of(cells)
    mark, disputed = parsed.evidence(), parsed.disputed()
    if not mark and disputed and "," in cells[disputed[0]]:
        raise InputError(_(AMBIGUOUS).format(text=quoted(cells[disputed[0]])))
    values = parsed.by_mark[mark or "."] + 0.0
    for k in np.flatnonzero(np.isnan(values)).tolist():
        if "/" not in cells[k] or (fraction := typed_number(cells[k])) is None:
            message = _("Row {row} would hold {text}, which is not a number.")
            raise InputError(message.format(row=top + k + 1, text=quoted(cells[k])))
        values[k] = fraction
    return list(values.tolist())


def _labelled(data: Dataset, rows: slice, cells: list[str]) -> Dataset:
    assert data.y is not None
    if not all(cells):
        raise InputError(_("A label cannot be empty."))
    places = {label_key(w): i for i, own in enumerate(data.classes) for w in (data.word(own), own)}
    y, classes, found = data.y.copy(), list(data.classes), {}
    for cell in dict.fromkeys(cells):
        value = None if label_key(cell) in places else typed_number(cell)
        if label_key(cell) not in places and not re.search(r"[^\W\d]", cell):
            check_spelling(cell)
        name = cell if value is None else class_name(value)
        found[cell] = places.setdefault(label_key(name), len(classes))
        if found[cell] == len(classes):
            classes.append(name)
    y[rows] = [found[cell] for cell in cells]
    used = np.unique(y)
    # The other classes stay, to go on with, until a new label shows that they were not meant.
    if len(used) < 2 and len(classes) == len(data.classes):
        return replace(data, y=y)
    return replace(data, y=np.searchsorted(used, y), classes=tuple(classes[i] for i in used))
