"""Guesses what each column of a table is for."""

import re

import numpy as np

from models.errors import InputError, quoted
from models.language import _
from models.tables.table import Column, Role, Table

_ID = re.compile(
    r"(?i:(.*[\W_])?(id|no|nr|index|idx)\.?|#|row(\W?(names?|num(ber)?))?|obs|number|unnamed: 0)"
    r"|.*[a-z]I[dD]|.*번호|순번|연번|학번"
)
_LABEL = re.compile(r"label|class|target|레이블|라벨|클래스", re.IGNORECASE)
_FEATURE = re.compile(r"x_?\d*", re.IGNORECASE)
MOST_NUMERIC_CLASSES = 12
MOST_TEXT_CLASSES = 100


def guess_roles(table: Table, label: str | None = None, for_map: bool = False) -> list[Role]:
    """`label` overrides the guess with a column's name or number, or "none"."""
    if for_map and label is None and _holds_bit_vectors(table):
        label = "none"
    ids = [column for column in table.columns if _is_id(column, table)]
    rest = [c for c in table.columns if not any(c is i for i in ids) and not _is_sparse(c)]
    chosen = _guess_label(rest) if label is None else _named(table, label)
    names = [c for c in rest if _holds_names(c)] + [c for c in ids if not _counts_rows(c)]
    name = next((column for column in names if column is not chosen), None)
    roles = {column.place: Role.FEATURE for column in rest if column.is_numeric}
    roles |= {c.place: role for c, role in ((name, Role.NAME), (chosen, Role.LABEL)) if c}
    return [roles.get(column.place, Role.IGNORED) for column in table.columns]


def _holds_bit_vectors(table: Table) -> bool:
    """A textbook's exercise for a map, in which no column stands out."""
    return not table.header_row and all(set(c.cells) <= {"0", "1"} for c in table.columns)


def _named(table: Table, label: str) -> Column | None:
    for same in (str, lambda text: text.strip().casefold()):
        for column in table.columns:
            if same(column.header) == same(label):
                return column
    if label.casefold() == "none":
        return None
    for column in table.columns:
        if label == str(column.place):
            return column
    names = ", ".join(column.header or str(column.place) for column in table.columns[:20])
    message = _("There is no column {name}. The columns are: {names}.")
    raise InputError(message.format(name=quoted(label), names=names))


def _guess_label(columns: list[Column]) -> Column | None:
    """The last or the first column if it holds a few repeated values, text before numbers."""
    named = [column for column in columns if _LABEL.fullmatch(column.header)]
    columns = [column for column in columns if column.is_numeric or len(set(column.labels)) > 1]
    if not columns:
        return None
    inner = [column for column in columns if not _holds_names(column)] or columns
    edges = [columns[-1], columns[0], *(c for c in (inner[-1], inner[0]) if not c.is_numeric)]
    candidates = sorted(filter(_holds_classes, edges), key=lambda column: column.is_numeric)
    for column in [*named, *candidates]:
        if any(other.is_numeric for other in columns if other is not column):
            return column
    return None


def _holds_classes(column: Column) -> bool:
    rows = len(column.cells)
    if column.is_numeric:
        values = np.unique(column.numbers[~np.isnan(column.numbers)])
        whole = (values == values.round()).all()
        count, most = len(values), MOST_NUMERIC_CLASSES if whole else min(rows // 10, 3)
    else:
        count, most = len(set(column.labels) - {None}), MOST_TEXT_CLASSES
    few = 2 <= count <= most and not _FEATURE.fullmatch(column.header)
    return few and count < rows and (2 * count <= rows or count <= 3)


def _holds_names(column: Column) -> bool:
    varied = 2 * len(set(column.cells)) > len(column.cells) if not column.is_numeric else False
    return varied and not _holds_classes(column)


def _is_sparse(column: Column) -> bool:
    """A column that is mostly gaps would take most rows with it."""
    filled = np.count_nonzero(~np.isnan(column.numbers) | column.words)
    return bool(column.is_numeric and 2 * filled < len(column.cells))


def _counts_rows(column: Column) -> bool:
    return column.numbers[0] in (0, 1) and bool((np.diff(column.numbers) == 1).all())


def _is_id(column: Column, table: Table) -> bool:
    others = sum(other.is_numeric for other in table.columns) - 1
    if not column.is_numeric or not others or (column.numbers % 1 > 0).any():
        return False
    rows, first = len(column.cells), column is table.columns[0]
    if _ID.fullmatch(column.header) or (first and table.header_row and not column.header):
        return 2 * len(set(column.cells)) > rows or column.header.casefold() == "id"
    enough = 10 if column.header or others < 3 else 4
    return (
        first and rows >= enough and not _FEATURE.fullmatch(column.header) and _counts_rows(column)
    )
