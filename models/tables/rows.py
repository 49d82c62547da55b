"""Rows of cells, as they come from a text file or a workbook."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..errors import CELLS, COLUMNS, ROWS
from ..progress import report_progress

SAMPLE = 200  # rows that guesses are made from
MARGIN = 1000  # rows of titles and comments that may come on top of the limit

Row = list[str]

# A row's name may be #12 or #ff8800, and a spreadsheet's error #N/A or #DIV/0!.
_COMMENT = re.compile(r"```|//|%( |%|$)|#(?!(\d+|[\da-fA-F]{6}|N/A|NAME\?|[A-Z/0]+!)$)")


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: dict[int, Row]  # by row number, without the empty ones
    separator: str | None  # None in a workbook
    others: tuple[str, ...] = ()  # all of a workbook's sheets
    encoding: str | None = None  # of a text file
    headers: tuple[str, ...] = ()  # where the format declares its columns; all rows are then data
    label: int | None = None  # the place, from 1, of the column that it declares as the label
    first_index: int | None = None  # 0 or 1, in a format whose rows may leave out any feature


def is_comment(row: Row) -> bool:
    return bool(_COMMENT.match(row[0]))


def collect(records: Iterable[tuple[int, Row]], expected: int) -> dict[int, Row]:
    """Keep the numbered rows that hold anything. Stop as soon as they are clearly too many."""
    rows, cells = {}, 0
    for count, (number, row) in enumerate(records, 1):
        if any(row):
            rows[number] = row
            cells += len(row)
            if len(row) > COLUMNS.most:
                COLUMNS.check(sum(map(bool, row)) - 1)
        if count % 512 == 0:
            ROWS.check(len(rows) - MARGIN)
            CELLS.check(cells - len(rows) - MARGIN * len(row))
            report_progress(count / expected / 2)
    return rows
