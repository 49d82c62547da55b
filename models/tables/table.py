"""A table's columns, and the data set that they make in given roles."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from ..data.dataset import Dataset
from ..errors import InputError, check_size, quoted
from ..language import N_, _
from ..numeric import Floats, Mask
from ..progress import report_progress
from .columns import TRUTH, Column, label_key, with_incidentals
from .layout import find_layout
from .meanings import Meanings, with_meanings
from .numbers import ColumnNumbers, is_gap, is_number
from .one_hot import joined
from .rows import Sheet


class Role(StrEnum):
    FEATURE = N_("Feature")
    LABEL = N_("Label")
    TARGET = N_("Target")
    NAME = N_("Row name")
    IGNORED = N_("Ignored")


def strays(column: Column, role: Role) -> Mask:
    """Mark the words in a column of numbers. In a label, a word that recurs is a class."""
    if not column.is_numeric or role in (Role.NAME, Role.IGNORED):
        return np.zeros(len(column.cells), dtype=bool)
    if role is Role.LABEL and column.words.any():
        counts = Counter(column.labels)
        return column.words & [counts[label] == 1 for label in column.labels]
    return column.words


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]  # without the empty ones
    row_numbers: list[int]
    header_row: int  # 0 for none
    skipped_rows: list[int]  # titles, comments and totals
    label: int | None  # the place of the label, in a format that declares it
    meanings: Meanings

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        header_row: int | None = None,
        decimal: str | None = None,
        meanings: Meanings | None = None,
    ) -> "Table":
        layout = find_layout(sheet, header_row)
        rows, found = layout.body.values(), []
        headers = _unique([" ".join(header.split()) for header in layout.header])
        for i in range(layout.width):
            report_progress(0.5 + i / layout.width / 2)
            cells = [row[i] if i < len(row) else "" for row in rows]
            if any(cells):
                found.append(
                    (headers[i] if i < len(headers) else "", i + 1, cells, _read_numbers(cells))
                )
        check_size(len(rows), len(found) - 1)
        evidence = {parsed.evidence() for *_rest, parsed in found} - {None}
        usual = evidence.pop() if len(evidence) == 1 else None
        columns = []
        for header, place, cells, parsed in found:
            mark = decimal or parsed.evidence() or usual
            disputed = [] if mark else parsed.disputed()
            if disputed and _is_point(cells[disputed[0]], cells, sheet.separator):
                disputed = []
            numbers = parsed.by_mark[mark or "."] + 0.0
            columns.append(Column(header, place, cells, numbers, next(iter(disputed), None)))
        meanings = meanings or Meanings()
        columns = with_incidentals(with_meanings(columns, meanings))
        skipped = [n for n in sheet.rows if n not in layout.body and n != layout.header_row]
        numbers_of_rows, header_row = list(layout.body), layout.header_row
        return cls(tuple(columns), numbers_of_rows, header_row, skipped, sheet.label, meanings)

    def named(self, *names: str, key: Callable[[str], str] = label_key) -> Column | None:
        """Find the column with one of these headers, or else with one that has the same `key`."""
        for same in (str, key):
            for column in self.columns:
                if column.header and same(column.header) in map(same, names):
                    return column
        return None

    def column(self, name: str) -> Column:
        """Find a column by its header, or else by its number."""
        numbered = next((c for c in self.columns if name.strip() == str(c.place)), None)
        if found := self.named(name, key=lambda text: text.strip().casefold()) or numbered:
            return found
        names = ", ".join(column.header or str(column.place) for column in self.columns[:20])
        message = _("There is no column {name}. The columns are: {names}.")
        raise InputError(message.format(name=quoted(name), names=names))

    def in_role(self, roles: Sequence[Role], role: Role) -> list[Column]:
        return [column for column, its in zip(self.columns, roles, strict=True) if its is role]

    def dataset(self, roles: Sequence[Role], title: str = "", drop_strays: bool = False) -> Dataset:
        kept = np.ones(len(self.row_numbers), dtype=bool)
        for column, role in zip(self.columns, roles, strict=True):
            if role not in (Role.NAME, Role.IGNORED):
                stray = strays(column, role)
                self._check(column, role, stray & (not drop_strays))
                kept &= ~column.gaps & ~stray
        label = joined(labels) if (labels := self.in_role(roles, Role.LABEL)) else None
        kept &= ~label.gaps if label else True
        if Role.FEATURE not in roles:
            raise InputError(_("The table has no column to use as a feature."))
        rows = np.flatnonzero(kept).tolist()
        if not rows:
            raise InputError(_("Every row has a gap in one of the columns used."))
        names, x = self._matrix(self.in_role(roles, Role.FEATURE))
        data = Dataset(x[kept], names, title=title, dropped_rows=len(kept) - len(rows))
        if targets := self.in_role(roles, Role.TARGET):
            sources = tuple((column.header, column.place) for column in targets)
            data = replace(data, targets=self._matrix(targets)[1][kept], target_columns=sources)
        if label:
            data = data.labelled(label.labels[k] or "" for k in rows)
            data = replace(data, label=label.header or "y")
        for column in self.in_role(roles, Role.NAME):
            data = replace(data, names=tuple(str(column.cells[k]) for k in rows))
        return data

    def _matrix(self, columns: list[Column]) -> tuple[tuple[str, ...], Floats]:
        width = sum(1 if column.is_numeric else len(column.marked) for column in columns)
        check_size(len(self.row_numbers), width)
        parts = [c.features(c.header or f"x{i}") for i, c in enumerate(columns, 1)]
        names = _unique([name for part in parts for name in part])
        return tuple(names), np.column_stack([each for part in parts for each in part.values()])

    def check_numbers(self, column: Column) -> None:
        """Raise InputError unless the column holds only numbers and gaps."""
        self._check(column, Role.FEATURE, column.words)

    def _check(self, column: Column, role: Role, stray: Mask) -> None:
        if stray.any():
            row = int(stray.argmax())
            if is_number(column.cells[row]):
                message = _(
                    "Row {row} of {column} holds {cell}, which is not written like the rest of "
                    "the column. Give all its numbers the same unit and decimal mark."
                )
            else:
                message = _("Row {row} of {column} holds {cell}, which is not a number.")
        elif role is not Role.LABEL and column.is_numeric and column.disputed is not None:
            row = column.disputed
            message = _(
                "Row {row} of {column} holds {cell}, which could have decimals or thousands. "
                "Choose the decimal mark (--decimal on the command line), or save it as a workbook."
            )
        else:
            return
        name, cell = quoted(column.name), quoted(column.cells[row])
        raise InputError(message.format(row=self.row_numbers[row], column=name, cell=cell))


def _read_numbers(cells: list[str]) -> ColumnNumbers:
    """Read a column's numbers. TRUE and FALSE are 1 and 0 in a column that holds nothing else."""
    bits = TRUTH | {"0": 0.0, "1": 1.0}
    if all(cell.casefold() in bits or is_gap(cell) for cell in cells):
        values = np.array([bits.get(cell.casefold(), np.nan) for cell in cells])
        return ColumnNumbers({".": values, ",": values})
    return ColumnNumbers.of(cells)


def _unique(names: list[str]) -> list[str]:
    """Add a number to each name that came before."""
    found: list[str] = []
    seen = set()
    for name in names:
        unique, count = name, 1
        while unique and unique in seen:
            count += 1
            unique = f"{name} ({count})"
        found.append(unique)
        seen.add(unique)
    return found


def _is_point(disputed: str, cells: list[str], separator: str | None) -> bool:
    """Return whether the decimal mark is a point, where no number settles it.

    Semicolons leave it open. Otherwise 1.395 is a decimal, and 1,395 beside 869 is a count.
    """
    hundreds = any(len(cell) == 3 and cell.isdigit() for cell in cells)
    return separator == "," or (separator != ";" and ("." in disputed or hundreds))
