"""Reads a second table as test rows for the data of the first."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ..data.dataset import Dataset, default_features
from ..data.editing import target_count
from ..data.origin import Origin
from ..data.unseen import UnseenRows
from ..disk import readable
from ..errors import InputError, check_size, listed, quoted
from ..language import _
from ..numeric import Floats, Mask
from .columns import INPUT, Column, Kind, label_key
from .meanings import Meanings
from .numbers import is_number
from .one_hot import is_one_hot, joined
from .sheets import Sheet, read_sheet
from .table import Table


def read_test_rows(
    path: Path, data: Dataset, encoding: str | None = None, decimal: str | None = None
) -> UnseenRows:
    """Read test rows. Columns are matched by name if both tables have names, or else by place."""
    sheet = _with_absent_features(read_sheet(path, None, encoding), data)
    table = _with_one_label(Table.of(sheet, None, decimal, _meanings(data)), data)
    sources = [_source(name, table) for name in data.features]
    needed = list(dict.fromkeys(name for name, _word in sources))
    found = _by_name(table, data, needed) or _by_place(table, data, needed)
    for name, column in found.items():
        if marks := [i for i, (source, word) in enumerate(sources) if source == name and word]:
            _check_words(column, [sources[i][1] or "" for i in marks], data.x[:, marks])
    x = np.column_stack([_feature(table, found[name], word) for name, word in sources])
    rows = np.flatnonzero(~(np.isnan(x) | _coded_gaps(x, data)).any(axis=1)).tolist()
    if not rows:
        raise InputError(_("Every row has a gap in one of the columns used."))
    rest = [column for column in table.columns if column not in found.values()]
    labels = names = targets = None
    if label := _label_column(rest, data):
        key = partial(label_key, keeps_case=label.keeps_case)
        classes = {key(spelt): name for name in data.classes for spelt in (data.word(name), name)}
        cells = (label.labels[k] for k in rows)
        labels = [None if cell is None else classes.get(key(cell), cell) for cell in cells]
    if columns := _target_columns(rest, data):
        targets = np.column_stack([_feature(table, column, None) for column in columns])[rows]
    if naming := [column for column in rest if column is not label and column.kind is Kind.NAME]:
        names = [naming[0].cells[k] for k in rows]
    unseen = UnseenRows.of(x[rows], labels, names, targets)
    return replace(unseen, dropped_rows=len(x) - len(rows), file=readable(path.name))


def _with_absent_features(sheet: Sheet, data: Dataset) -> Sheet:
    """Add the zeros that a libsvm file leaves out, so that it has all of the data's features."""
    if sheet.first_index is None:
        return sheet
    first = data.origin.first_index if data.origin else None
    before = ["0"] * (first == 0 and sheet.first_index == 1)
    start = 2 if first == 1 and sheet.first_index == 0 else 1  # The data had no feature 0.
    numbers = (int(name[1:]) for name in data.features if re.fullmatch(r"x\d{1,4}", name))
    count = max(numbers, default=len(data.features))
    check_size(len(sheet.rows), count)
    rows = {
        number: [row[0], *[*before, *row[start:], *["0"] * count][:count]]
        for number, row in sheet.rows.items()
    }
    return replace(sheet, rows=rows, headers=("y", *default_features(count)))


def _meanings(data: Dataset) -> Meanings:
    """Read the cells as those of the training table were read."""
    words = [*data.classes, *data.features]
    has_na = any(word.rpartition("=")[2] == "NA" for word in words)
    has_twins = len(set(map(label_key, words))) < len({label_key(word, True) for word in words})
    origin = data.origin or Origin("")
    values = origin.not_gaps + ("NA",) * has_na
    gaps = tuple(code for code in origin.gap_codes if not is_number(code))
    return Meanings(gaps + ("NA",) * (not has_na), values, "keep" if has_twins else "ignore")


def _coded_gaps(x: Floats, data: Dataset) -> Mask:
    """Mark the training table's codes for a gap, in the features whose range they lie outside."""
    codes = [float(c) for c in data.origin.gap_codes if is_number(c)] if data.origin else []
    low, high = data.x.min(axis=0, initial=np.inf), data.x.max(axis=0, initial=-np.inf)
    return np.asarray(np.isin(x, codes) & ((x < low) | (x > high)))


def _with_one_label(table: Table, data: Dataset) -> Table:
    """Join the one-hot columns that name the data's classes, if the table has such."""
    columns, count = table.columns, len(data.classes)
    for start in reversed(range(len(columns) - count + 1)) if count > 1 else ():
        group, rest = columns[start : start + count], columns[:start] + columns[start + count :]
        is_spare = len(rest) >= len(data.features)
        if any(column.header for column in group):
            is_spare = not {column.header for column in group} & set(data.features)
        if is_spare and is_one_hot(group) and set(joined(group).values) <= set(data.classes):
            return replace(table, columns=(*rest, joined(group)))
    return table


def _source(feature: str, table: Table) -> tuple[str, str | None]:
    """Return the column that a feature comes from, and its word if it is “column=word”."""
    if "=" not in feature or table.named(feature):
        return feature, None
    splits = [(feature[:i], feature[i + 1 :]) for i, sign in enumerate(feature) if sign == "="]
    return next((each for each in splits if table.named(each[0])), splits[0])


def _by_name(table: Table, data: Dataset, needed: list[str]) -> dict[str, Column]:
    """Match the columns by name. Return nothing if one of the tables has no names."""
    found = {name: column for name in needed if (column := table.named(name, data.word(name)))}
    if len(found) == len(needed):
        return found
    own = (column.header for column in table.columns if column.place != table.label)
    has_names = table.header_row or any(name and not INPUT.fullmatch(name) for name in own)
    if not has_names or (tuple(needed) == default_features(len(needed)) and not found):
        return {}
    message = _("The test file lacks these columns: {missing}. Its columns are: {names}.")
    missing = listed([data.word(name) for name in needed if name not in found])
    raise InputError(message.format(missing=missing, names=_names(table)))


def _by_place(table: Table, data: Dataset, needed: list[str]) -> dict[str, Column]:
    columns = list(table.columns)
    if len(columns) > len(needed):
        columns = [c for c in columns if c.kind not in (Kind.ID, Kind.SPLIT)]
    if len(columns) > len(needed):
        answers = [_label_column(columns, data), *_target_columns(columns, data)]
        columns = [column for column in columns if column not in answers]
    if len(columns) > len(needed):
        columns = [column for column in columns if column.is_numeric]
    if len(columns) != len(needed):
        message = _("The test file needs the columns {needed}, but has {names}.")
        wanted = listed([data.word(name) for name in needed])
        raise InputError(message.format(needed=wanted, names=_names(table)))
    return dict(zip(needed, columns, strict=True))


def _label_column(columns: list[Column], data: Dataset) -> Column | None:
    """Find the column with the label's name, or else the last that holds most known classes."""
    if data.y is None or not columns:
        return None
    for column in columns:
        if data.label and label_key(column.header) == label_key(data.label):
            return column
    classes = {label_key(text) for name in data.classes for text in (name, data.word(name))}

    def share_known(column: Column) -> float:
        known = {value for value in column.values if label_key(value) in classes}
        cells = [cell for cell in column.labels if cell is not None]
        return sum(cell in known for cell in cells) / max(len(cells), 1)

    best = max(reversed(columns), key=share_known)
    is_another = best.header and data.label not in (None, "y") and best.is_numeric
    return best if share_known(best) >= 0.5 and not is_another else None


def _target_columns(columns: list[Column], data: Dataset) -> list[Column]:
    """Find the targets by name, or without names by place, or else as the last numbers."""
    count, sources = target_count(data), data.target_columns
    numeric = [column for column in columns if column.is_numeric]
    if any(header for header, _place in sources) and any(column.header for column in numeric):
        named = {label_key(column.header): column for column in numeric}
        found = [named[key] for header, _place in sources if (key := label_key(header)) in named]
    else:
        numeric = [column for column in numeric if column.kind is not Kind.ID]
        found = [c for _header, place in sources for c in numeric if c.place == place]
        found = found if len(found) == count else numeric[-count:]
    return found if len(found) == count else []


def _check_words(column: Column, words: list[str], training: Floats) -> None:
    """Refuse words that the test file spells otherwise: all would be read as “none of these”."""
    known = set(map(label_key, words))
    cells = [label for label in column.labels if label is not None]
    others = [cell for cell in cells if label_key(cell) not in known]
    if len(words) == 1:  # the training table's second word has no feature
        misspelt = len(set(map(label_key, others))) > 1
    else:
        misspelt = bool(training.any(axis=1).all()) and 2 * len(others) > len(cells)
    if misspelt:
        message = _(
            "The test file's column {column} holds {others}, but the model has learned {words}. "
            "Spell the words as in the training table."
        )
        name, strange = quoted(column.name), listed(list(dict.fromkeys(others)))
        raise InputError(message.format(column=name, others=strange, words=listed(words)))


def _feature(table: Table, column: Column, word: str | None) -> Floats:
    """Return a feature's values, with NaN for each gap."""
    if word is not None:
        key = partial(label_key, keeps_case=column.keeps_case)
        marked = {value for value in column.values if key(value) == key(word)}
        return np.where(column.gaps, np.nan, [label in marked for label in column.labels])
    table.check_numbers(column)
    return column.numbers


def _names(table: Table) -> str:
    return listed([column.name for column in table.columns])
