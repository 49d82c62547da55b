"""Finds the header and the rows of data among titles, comments and footnotes."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, pairwise

from models.errors import InputError
from models.language import _
from models.tables.numbers import is_gap, is_number, typed_number
from models.tables.sheets import SAMPLE, Row, Sheet, is_comment

_TOTAL = re.compile(
    r"(grand )?totals?|sum(me)?|gesamt|average|mean|합\s?계|총\s?계|평\s?균|계", re.I
)


@dataclass(frozen=True)
class Layout:
    header_row: int  # 0 for none
    header: Row
    body: dict[int, Row]
    width: int


def find_layout(sheet: Sheet, header_row: int | None = None) -> Layout:
    """With `header_row` given, only what lies below it is data; 0 means no header."""
    rows = {n: r for n, r in sheet.rows.items() if n > (header_row or 0) and not is_comment(r)}
    shape = _Shape(list(islice(rows.values(), SAMPLE)))
    first = next(iter(rows)) if header_row else shape.first_data_row(rows)
    if header_row is None:
        header_row, first = _guess_header(sheet, rows, first, shape)
    body = {number: row for number, row in rows.items() if number >= first}
    while len(body) > 1 and _is_footer(body[next(reversed(body))], body, shape):
        body.popitem()
    if not body:
        raise InputError(_("The table has no rows of numbers."))
    header = _header_cells(sheet.rows.get(header_row, []), shape, header_row in rows)
    width = max(shape.length, len(header))
    for number, row in body.items():
        if any(row[width:]):
            raise _uneven(number, len(row), width)
    if header and len(header) < shape.filled_length:
        if len(header) + 1 < shape.filled_length or not _names_rows(list(body.values())):
            raise _uneven(header_row, len(header), width)
        header = ["", *header]  # R leaves the row names' column without a name
    return Layout(header_row, header, body, width)


class _Shape:
    """What an ordinary row of the table looks like."""

    def __init__(self, sample: list[Row]) -> None:
        rows = [row for row in sample if any(map(is_number, row))]
        if not rows:
            raise InputError(_("The table has no rows of numbers."))
        self.length = _commonest([len(row) for row in rows])
        self.filled = _commonest([sum(map(bool, row)) for row in rows])
        self.filled_length = _commonest([_filled_length(row) for row in rows])
        wide = [row for row in rows if self.is_wide(row)]
        columns = [[row[i] for row in wide if i < len(row)] for i in range(self.length)]
        self.numeric = [
            i
            for i, cells in enumerate(columns)
            if 0 < 2 * sum(map(is_number, cells)) >= sum(not is_gap(cell) for cell in cells)
        ]
        self._texts = {i: set(cells) for i, cells in enumerate(columns) if i not in self.numeric}
        self.columns = columns

    def is_wide(self, row: Row) -> bool:
        return 2 * sum(map(bool, row)) > self.filled

    def numbers(self, row: Row) -> list[str]:
        return [row[i] for i in self.numeric if i < len(row) and is_number(row[i])]

    def is_data(self, row: Row) -> bool:
        cells = [row[i] for i in self.numeric if i < len(row)]
        numbers, words = len(self.numbers(row)), sum(not is_gap(cell) for cell in cells)
        if numbers:
            return 2 * numbers >= words
        known = any(cell in self._texts.get(i, ()) for i, cell in enumerate(row) if cell)
        return known or (not words and any(cells))

    def first_data_row(self, rows: dict[int, Row]) -> int:
        data = (n for n, row in rows.items() if self.is_data(row))
        first = next((n for n in data if sum(map(bool, rows[n])) >= self.filled), min(rows))
        above = [number for number in rows if number < first]
        while above and self.is_data(rows[above[-1]]):  # rows with gaps
            first = above.pop()
        return first


def _guess_header(sheet: Sheet, rows: dict[int, Row], first: int, shape: _Shape) -> tuple[int, int]:
    """The header's row number, or 0, and the number of the first row of data."""
    above = [number for number in sheet.rows if number < first]
    plain = [number for number in above if number in rows]
    block = plain[-1:]
    while block and block[0] - 1 in plain:
        block.insert(0, block[0] - 1)
    wide = [number for number in block if shape.is_wide(rows[number])]
    if wide:
        best = max(wide, key=lambda n: (len(rows[n]) <= shape.length, len(set(rows[n]) - {""})))
        # Words in one column of numbers may be a slip, and are reported; in several they are units.
        return best, first if len(shape.numeric) > 1 else best + 1
    if _has_numbers_for_names(rows[first], shape):
        return first, first + 1
    if block and sheet.separator == "," and 1 < len(rows[block[-1]]) < shape.length:
        return block[-1], first  # decimal commas without quotes, most likely: let it be refused
    for number in reversed([number for number in above if number not in rows]):
        cells = _header_cells(sheet.rows[number], shape, plain=False)
        if _filled_length(cells) == shape.filled_length and not shape.numbers(cells):
            return number, first
    return 0, first


def _has_numbers_for_names(row: Row, shape: _Shape) -> bool:
    """Columns that are called 2021, 2022, …, or 0, 1, … above numbers of another kind."""
    names = shape.numbers(row)
    if len(names) < 2 or not all(name.isascii() and name.isdigit() for name in names):
        return False
    values = [int(name) for name in names]
    if any(second - first != 1 for first, second in pairwise(values)):
        return False
    below = [cell for i in shape.numeric for cell in shape.columns[i][1:]]
    if 1900 <= values[0] <= 2100:
        return 2 * sum(1900 <= (typed_number(cell) or 0) <= 2100 for cell in below) < len(below)
    return values[0] == 0 and len(below) >= 20 and 4 * sum(map(str.isdigit, below)) < len(below)


def _header_cells(row: Row, shape: _Shape, plain: bool) -> Row:
    if plain or not row:
        return row
    first = row[0].lstrip("#/ ") if is_comment(row) else row[0]
    return row[1:] if not first and len(row) > shape.length else [first, *row[1:]]


def _is_footer(row: Row, body: dict[int, Row], shape: _Shape) -> bool:
    filled = [cell for cell in row if cell]
    if _TOTAL.fullmatch(filled[0].rstrip(":")):
        return sum(filled[0] in other for other in body.values()) == 1
    return shape.filled > 1 and not shape.is_data(row) and len(filled) != shape.filled


def _names_rows(rows: list[Row]) -> bool:
    names = [row[0] for row in rows]
    counted = names == [str(number) for number in range(1, len(names) + 1)]
    return counted or (len(set(names)) == len(names) and not any(map(is_number, names[:SAMPLE])))


def _uneven(row: int, found: int, needed: int) -> InputError:
    message = _(
        "Row {row} has {found} cells, but the other rows have {needed}. "
        "A value that holds the separator needs quotes around it."
    )
    return InputError(message.format(row=row, found=found, needed=needed))


def _filled_length(row: Row) -> int:
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def _commonest(sizes: list[int]) -> int:
    """Weighted by size, so that a few lines of details do not outvote a short table."""
    return max(Counter(sizes).items(), key=lambda pair: pair[0] * pair[1])[0]
