"""One label that is written as a column for each class, with a single 1 in each row."""

import os
import re
from collections.abc import Sequence

import numpy as np

from ..errors import InputError, listed
from ..language import _
from ..numeric import Floats
from .columns import INPUT, Column, Kind

FEW_ROWS = 12  # In a table this short, one column may be another's opposite by chance.
SLIPS = 0.1  # This share of the rows may have no 1, or several. They count as gaps.


def _is_flag(column: Column) -> bool:
    """Tell whether a column holds 0 and 1, −1 and 1, or a textbook's 0.1 and 0.9."""
    values = column.distinct
    is_soft = len(values) == 2 and 0.5 < values[1] < 1 and round(values.sum(), 9) in (0, 1)
    return column.is_numeric and (column.kind is Kind.YES_NO or bool(is_soft))


def _places(columns: Sequence[Column]) -> Floats:
    """Return the place of each row's 1, or −1 if it has none or several, or NaN if it has a gap.

    Named columns may leave one class out, as pandas can. Its rows get the place after the last.
    """
    values = np.column_stack([column.numbers for column in columns])
    counts = (values > 0.5).sum(axis=1)
    places = np.where(counts == 1, (values > 0.5).argmax(axis=1), -1)
    is_class = np.mean(counts == 0) > SLIPS and counts.max() == 1 and len(counts) > FEW_ROWS
    if is_class and _stem(columns):
        places[counts == 0] = len(columns)
    return np.where(np.isnan(values).any(axis=1), np.nan, places)


def is_one_hot(columns: Sequence[Column]) -> bool:
    """Two columns must be exact opposites, as otherwise one may just predict the other well."""
    if not all(map(_is_flag, columns)):
        return False
    places, allowed = _places(columns), SLIPS if len(columns) > 2 else 0
    return bool((places >= 0).any() and (places < 0).sum() <= allowed * len(places))


def one_hot_group(column: Column, columns: Sequence[Column]) -> list[Column]:
    """Return the neighbours that have one 1 in each row together with the column, else only it."""
    if not _is_flag(column):
        return [column]
    place = columns.index(column)
    left, right = columns[:place][::-1], columns[place + 1 :]
    found = []
    for sides in ((left, right), (right, left)):
        group, is_hot = [column], column.numbers > 0.5
        for side in sides:
            for other in side:
                if not _is_flag(other) or INPUT.fullmatch(other.header) or is_hot.all():
                    break
                if (own := other.numbers > 0.5).any() and is_hot[own].mean() > 2 * SLIPS:
                    break
                group, is_hot = [*group, other], is_hot | own
        group.sort(key=lambda each: each.place)
        is_telling = len(group) > 2 or len(is_hot) > FEW_ROWS or _stem(group)
        may_cover = is_hot.mean() > 0.5 or _stem(group)  # This spares most wide tables the rest.
        if 1 < len(group) < len(columns) and is_telling and may_cover and is_one_hot(group):
            found.append(group)
    return min(found, key=_rows_without_a_column, default=[column])


def _rows_without_a_column(group: list[Column]) -> int:
    return int(np.isin(_places(group), (-1, len(group))).sum())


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
    stem, places = _stem(columns), np.nan_to_num(_places(columns), nan=-1).astype(np.intp)
    names = [c.header.removeprefix(stem) or str(i) for i, c in enumerate(columns, 1)]
    cells = np.array([*names, "other", ""], dtype=object)[places].tolist()
    header, words = re.sub(r"[\W_]+$", "", stem), np.full(len(cells), np.nan)
    return Column(header, columns[0].place, cells, words, None, keeps_na=True, keeps_case=True)
