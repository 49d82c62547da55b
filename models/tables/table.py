"""A table's columns, and the data set that they make in given roles."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from models.data.dataset import Dataset, class_name
from models.errors import InputError, check_size, quoted
from models.language import N_, _
from models.numeric import Floats, Mask
from models.progress import report_progress
from models.tables.layout import find_layout
from models.tables.numbers import GAPS, Spelt, is_gap
from models.tables.sheets import Sheet


class Role(StrEnum):
    FEATURE = N_("Feature")
    LABEL = N_("Label")
    NAME = N_("Row name")
    IGNORED = N_("Ignored")


def label_key(text: str) -> str:
    """Equal for labels that differ only in case, spaces or a closing full stop."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")


@dataclass(frozen=True)
class Column:
    header: str  # may be empty
    place: int  # from 1
    cells: Sequence[str]
    numbers: Floats  # NaN for gaps and words
    disputed: int | None  # a row whose value depends on a decimal mark that nothing settles

    @property
    def name(self) -> str:
        return self.header or _("column {number}").format(number=self.place)

    @cached_property
    def words(self) -> Mask:
        """The cells that are neither numbers nor gaps."""
        words = np.isnan(self.numbers)
        words[words] = [not is_gap(self.cells[i]) for i in np.flatnonzero(words).tolist()]
        return words

    @cached_property
    def is_numeric(self) -> bool:
        return bool(0 < np.count_nonzero(~np.isnan(self.numbers)) >= np.count_nonzero(self.words))

    @cached_property
    def labels(self) -> list[str | None]:
        """Each cell as a class, or None for a gap. Case and spaces make no difference."""
        spellings: dict[str, str] = {}
        classes: dict[str, str | None] = {}
        numbers = dict(zip(self.cells, self.numbers.tolist(), strict=True))
        for cell, _count in Counter(self.cells).most_common():
            if self.is_numeric and not np.isnan(numbers[cell]):
                classes[cell] = class_name(numbers[cell])
            elif is_gap(cell) if self.is_numeric else cell.casefold() in GAPS:
                classes[cell] = None
            else:
                classes[cell] = spellings.setdefault(label_key(cell), " ".join(cell.split()))
        return [classes[cell] for cell in self.cells]

    def strays(self, role: Role) -> Mask:
        """The words that have no business in this column. A word that recurs may be a class."""
        if role is Role.FEATURE:
            return self.words
        strays = np.zeros(len(self.cells), dtype=bool)
        if role is Role.LABEL and self.is_numeric and self.words.any():
            counts = Counter(self.labels)
            strays = self.words & [counts[label] == 1 for label in self.labels]
        return strays


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]  # without the empty ones
    row_numbers: list[int]
    header_row: int  # 0 for none
    skipped_rows: list[int]  # titles, comments and totals

    @classmethod
    def of(cls, sheet: Sheet, header_row: int | None = None, decimal: str | None = None) -> "Table":
        layout = find_layout(sheet, header_row)
        rows, found = layout.body.values(), []
        for i in range(layout.width):
            report_progress(0.5 + i / layout.width / 2)
            cells = [row[i] if i < len(row) else "" for row in rows]
            if any(cells):
                header = " ".join(layout.header[i].split()) if i < len(layout.header) else ""
                found.append((header, i + 1, cells, Spelt.of(cells)))
        check_size(len(rows), len(found) - 1)
        evidence = {spelt.evidence() for *_rest, spelt in found} - {None}
        usual = evidence.pop() if len(evidence) == 1 else None
        columns = []
        for header, place, cells, spelt in found:
            mark = decimal or spelt.evidence() or usual
            disputed = [] if mark else spelt.disputed()
            if disputed and _is_point(cells[disputed[0]], cells, sheet.separator):
                disputed = []
            numbers = spelt.by_mark[mark or "."] + 0.0
            columns.append(Column(header, place, cells, numbers, next(iter(disputed), None)))
        skipped = [n for n in sheet.rows if n not in layout.body and n != layout.header_row]
        return cls(tuple(columns), list(layout.body), layout.header_row, skipped)

    def in_role(self, roles: Sequence[Role], role: Role) -> list[Column]:
        return [column for column, its in zip(self.columns, roles, strict=True) if its is role]

    def dataset(self, roles: Sequence[Role], title: str = "", drop_strays: bool = False) -> Dataset:
        features, labels = self.in_role(roles, Role.FEATURE), self.in_role(roles, Role.LABEL)
        if not features:
            raise InputError(_("The table has no column of numbers to use as a feature."))
        x = np.column_stack([column.numbers for column in features])
        kept: Mask = np.count_nonzero(np.isnan(x), axis=1) == 0
        for column, role in zip(self.columns, roles, strict=True):
            self._check(column, role, drop_strays)
            kept &= ~column.strays(role)
        for column in labels:
            kept &= [label is not None for label in column.labels]
        rows = np.flatnonzero(kept).tolist()
        if not rows:
            raise InputError(_("Every row has a gap in one of the columns used."))
        headers = tuple(column.header or f"x{i + 1}" for i, column in enumerate(features))
        data = Dataset(x[kept], headers, title=title, dropped_rows=len(kept) - len(rows))
        for column in labels:
            data = data.labelled(column.labels[k] or "" for k in rows)
            data = replace(data, label=column.header or "y")
        for column in self.in_role(roles, Role.NAME):
            data = replace(data, names=tuple(column.cells[k] for k in rows))
        return data

    def _check(self, column: Column, role: Role, drop_strays: bool) -> None:
        strays = column.strays(role)
        if strays.any() and not drop_strays:
            row = int(strays.argmax())
            message = _("Row {row} of {column} holds {cell}, which is not a number.")
        elif role is Role.FEATURE and column.disputed is not None:
            row = column.disputed
            message = _(
                "Row {row} of {column} holds {cell}, which could have decimals or thousands. "
                "Choose the decimal mark (--decimal on the command line)."
            )
        else:
            return
        raise InputError(
            message.format(
                row=self.row_numbers[row],
                column=quoted(column.name),
                cell=quoted(column.cells[row]),
            )
        )


def _is_point(disputed: str, cells: list[str], separator: str | None) -> bool:
    """Whether the decimal mark is a point, where no number settles it.

    Semicolons leave it open. Otherwise 1.395 is a decimal, and 1,395 beside 869 is a count.
    """
    hundreds = any(len(cell) == 3 and cell.isdigit() for cell in cells)
    return separator == "," or (separator != ";" and ("." in disputed or hundreds))
