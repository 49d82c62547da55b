"""One label that is written as a column for each class, with a single 1 in each row."""

import os
import re
from collections.abc import Sequence

import numpy as np

from ..errors import InputError, listed
from ..language import _
from .columns import INPUT, Column, Kind

FEW_ROWS = 12  # In a table this short, one column may be another's opposite by chance.


def _is_flag(column: Column) -> bool:
    return column.is_numeric and column.kind is Kind.YES_NO


def is_one_hot(columns: Sequence[Column]) -> bool:
    if not all(map(_is_flag, columns)):
        return False
    values = np.column_stack([column.numbers for column in columns])
    complete = values[~np.isnan(values).any(axis=1)]
    return bool(len(complete) and ((complete == 1).sum(axis=1) == 1).all())


def one_hot_group(column: Column, columns: Sequence[Column]) -> list[Column]:
    """Return the neighbours that have one 1 in each row together with the column, else only it."""
    if not _is_flag(column):
        return [column]
    place = columns.index(column)
    left, right = columns[:place][::-1], columns[place + 1 :]
    for sides in ((left, right), (right, left)):
        group, is_hot = [column], column.numbers == 1
        for side in sides:
            for other in side:
                if not _is_flag(other) or INPUT.fullmatch(other.header):
                    break
                if (is_hot & (other.numbers == 1)).any() or is_hot.all():
                    break
                group, is_hot = [*group, other], is_hot | (other.numbers == 1)
        group.sort(key=lambda each: each.place)
        is_telling = len(group) > 2 or len(is_hot) > FEW_ROWS or _stem(group)
        if 1 < len(group) < len(columns) and is_telling and is_one_hot(group):
            return group
    return [column]


def _stem(columns: Sequence[Column]) -> str:
    """Return the start that the headers share, such as “kind_” of “kind_a” and “kind_b”."""
    headers = [column.header for column in columns]
    stem = re.match(r".*[\W_]|", os.path.commonprefix(headers))  # noqa: RUF071
    return stem[0] if stem and stem[0] not in headers else ""


def joined(columns: Sequence[Column]) -> Column:
    """Return a single column of classes. They are named by the headers, or else counted from 1."""
    if len(columns) == 1:
        return columns[0]
    if not is_one_hot(columns):
        message = _("Several columns are one label only if each row has a single 1: {columns}.")
        raise InputError(message.format(columns=listed([column.name for column in columns], 6)))
    stem, values = _stem(columns), np.column_stack([column.numbers for column in columns])
    names = [c.header.removeprefix(stem) or str(i) for i, c in enumerate(columns, 1)]
    places = np.where(np.isnan(values).any(axis=1), -1, (values == 1).argmax(axis=1))
    cells = np.array([*names, ""], dtype=object)[places].tolist()
    header, words = re.sub(r"[\W_]+$", "", stem), np.full(len(cells), np.nan)
    return Column(header, columns[0].place, cells, words, None, keeps_na=True, keeps_case=True)
