"""Finds the header and the rows of data among titles, comments, totals and footnotes."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from ..errors import InputError
from ..language import _
from .numbers import is_gap, is_number, spellings
from .rows import MARGIN, SAMPLE, Row, Sheet, is_comment

_TOTAL = re.compile(
    r"(grand )?totals?|sum(me)?|gesamt|average|mean"
    r"|(합|총|소)?\s*계|평\s*균|전\s*[국체]|총\s*합계?",
    re.IGNORECASE,
)
_PERIOD = re.compile(r"(19|20)\d\d(\.? ?[01]\d|\.1)?")  # a year, or a year and a month
_DASHES = re.compile(r"[-–—=:]*")


@dataclass(frozen=True)
class Layout:
    header_row: int  # 0 for none
    header: Row
    body: dict[int, Row]
    width: int


def find_layout(sheet: Sheet, header_row: int | None = None) -> Layout:
    """Find the header and the data. Data lie below a given `header_row`; 0 means no header."""
    if sheet.headers and sheet.rows:
        return Layout(0, list(sheet.headers), sheet.rows, len(sheet.headers))
    rows = {n: r for n, r in sheet.rows.items() if n > (header_row or 0) and not is_comment(r)}
    shape = _Shape(list(islice(rows.values(), SAMPLE)))
    if not header_row and _gives_sizes(rows[min(rows)], len(rows) - 1, shape):
        del rows[min(rows)]
        shape = _Shape(list(islice(rows.values(), SAMPLE)))
    if header_row is None:
        heading, first = _guess_heading(sheet, rows, shape)
    elif header_row:
        heading, first = [header_row], min(rows)
    else:
        heading, first = [], shape.first_data_row(rows)
    header_row, header = _names({n: sheet.rows.get(n, []) for n in heading}, shape)
    repeats = [sheet.rows.get(number) for number in heading]
    body = {n: row for n, row in rows.items() if n >= first and row not in repeats}
    _trim(body, shape)
    if not body:
        raise _no_rows()
    width = max(shape.length, len(header))
    for number, row in body.items():
        if any(row[width:]):
            raise _uneven(number, len(row), width)
    if header and len(header) < shape.filled_length:
        if len(header) + 1 < shape.filled_length or not _names_rows(list(body.values())):
            raise _uneven(header_row, len(header), width)
        header = ["", *header]  # R leaves the row names' column without a name
    return Layout(header_row, header, body, width)


def could_be_label(cells: set[str]) -> bool:
    """Return whether a column holds several words or whole numbers, as a label does."""
    return len(cells) > 1 and not any(_value(cell) % 1 for cell in cells)


class _Shape:
    """What an ordinary row of the table looks like."""

    def __init__(self, sample: list[Row]) -> None:
        if not sample:
            raise _no_rows()
        rows = [row for row in sample if any(map(is_number, row))]
        length = _commonest([len(row) for row in sample])
        regular = [row for row in sample if len(row) == length and sum(map(bool, row)) > 1]
        if not rows or 4 * len(rows) < len(regular):  # a table of words
            rows = regular or sample
        self.length = _commonest([len(row) for row in rows])
        self.filled = _commonest([sum(map(bool, row)) for row in rows])
        self.filled_length = _commonest([_filled_length(row) for row in rows])
        wide = [row for row in rows if self.is_wide(row)]
        self.columns = [[row[i] for row in wide if i < len(row)] for i in range(self.length)]
        self.numeric = [
            i
            for i, cells in enumerate(self.columns)
            if 0 < 2 * sum(map(is_number, cells)) >= sum(not is_gap(cell) for cell in cells)
        ]
        words = set(range(self.length)) - set(self.numeric)
        self._words = {i: set(self.columns[i]) for i in words}

    def is_wide(self, row: Row) -> bool:
        return 2 * sum(map(bool, row)) > self.filled

    def numbers(self, row: Row) -> list[str]:
        return [row[i] for i in self.numeric if i < len(row) and is_number(row[i])]

    def words_for_numbers(self, row: Row) -> int:
        cells = (row[i] for i in self.numeric if i < len(row))
        return sum(not is_gap(cell) and not is_number(cell) for cell in cells)

    def is_data(self, row: Row) -> bool:
        if not self.numeric:
            return self.is_wide(row) and len(row) >= self.filled_length
        numbers, words = len(self.numbers(row)), self.words_for_numbers(row)
        if numbers:
            return numbers >= words
        seen = sum(cell in self._words.get(i, ()) for i, cell in enumerate(row) if cell)
        known = seen > 0 and seen >= words
        gaps = not words and any(row[i] for i in self.numeric if i < len(row))
        return (known or gaps) and not _DASHES.fullmatch("".join(row))

    def first_data_row(self, rows: dict[int, Row]) -> int:
        data = (n for n, row in rows.items() if self.is_data(row))
        least = self.filled if self.numeric else self.filled - 1  # the corner may be empty
        first = next((n for n in data if sum(map(bool, rows[n])) >= least), min(rows))
        above = [number for number in rows if number < first]
        while above and self.numeric and self.is_data(rows[above[-1]]):  # rows with gaps
            first = above.pop()
        return first


def _gives_sizes(row: Row, below: int, shape: _Shape) -> bool:
    """Return whether a first line gives the numbers of rows and features, as some files do."""
    sizes = {str(below), str(shape.length), str(shape.length - 1)}
    odd = len(row) != shape.length or shape.words_for_numbers(row) > 1
    return odd and below > 2 and set(row[:2]) <= sizes


def _guess_heading(sheet: Sheet, rows: dict[int, Row], shape: _Shape) -> tuple[list[int], int]:
    """Return the numbers of the rows that name the columns, and of the first row of data."""
    first = shape.first_data_row(rows)
    top = [number for number in islice(rows, MARGIN) if number >= first][:4]
    if names := _names_among_data([rows[n] for n in top], rows.get(first - 1, []), shape):
        first = top[names - 1] + 1
    above = [number for number in sheet.rows if number < first]
    plain = [number for number in above if number in rows]
    block = plain[-1:]
    while block and block[0] - 1 in plain:
        block.insert(0, block[0] - 1)
    wide = [n for n in block if shape.is_wide(rows[n]) and not _is_keyword(rows[n], sheet)]
    # Words in one column of numbers may be a slip, and are reported; in several they are units.
    if wide and len(shape.numeric) == 1 and not names:
        best = max(wide, key=lambda number: _distinct(rows[number], shape))
        return [best], best + 1
    if wide:
        # Names that span several columns leave most of their row empty.
        spans = [n for n in block if n == wide[0] - 1 and any(rows[n][1:])]
        return spans + wide, first
    if block and sheet.separator == "," and 1 < len(rows[block[-1]]) < shape.length:
        return block[-1:], first  # decimal commas without quotes, most likely: let it be refused
    for number in reversed([number for number in above if is_comment(sheet.rows[number])]):
        cells = _uncommented(sheet.rows[number], shape)
        if _filled_length(cells) == shape.filled_length and not shape.numbers(cells):
            return [number], first
    return [], first


def _names_among_data(top: list[Row], above: Row, shape: _Shape) -> int:
    """Count the first rows that look like data but are really the names of columns."""
    row, numbers = top[0], shape.numbers(top[0])
    if not shape.numeric:  # names do not recur in their columns, as values do
        others = [other for other in zip(*shape.columns, strict=False) if list(other) != row]
        columns = zip(row, zip(*others, strict=True), strict=False)
        return int(2 * sum(cell in cells for cell, cells in columns) < shape.filled)
    periods = bool(numbers) and all(map(_PERIOD.fullmatch, numbers))
    names = 1
    while names < len(top) - 1 and shape.words_for_numbers(top[names]) == len(shape.numeric):
        names += 1
    if periods and names > 1 and (len(shape.numeric) > 1 or top[1][0] in ("", row[0])):
        return names
    if len(numbers) < 2 or _names_each_column(above, shape):
        return 0
    below = [cell for i in shape.numeric for cell in shape.columns[i][1:]]
    if periods:
        in_order = bool(above) or numbers in (sorted(numbers), sorted(numbers, reverse=True))
        return int(in_order and 2 * len(list(filter(_PERIOD.fullmatch, below))) < len(below))
    counted = numbers == [str(i) for i in range(len(numbers))]  # as pandas names columns
    return int(counted and len(below) >= 20 and 4 * sum(map(str.isdigit, below)) < len(below))


def _names_each_column(row: Row, shape: _Shape) -> bool:
    names = [row[i] for i in shape.numeric if i < len(row) and row[i]]
    return len(set(names)) == len(shape.numeric)


def _is_keyword(row: Row, sheet: Sheet) -> bool:
    """Return whether this is a line such as “TYPE : map”, above a table that is split at blanks."""
    return sheet.separator == " " and (row[0].endswith(":") or row[1:2] in ([":"], ["="]))


def _distinct(row: Row, shape: _Shape) -> int:
    return len(set(row) - {""}) if len(row) <= shape.length else 0


def _names(heading: dict[int, Row], shape: _Shape) -> tuple[int, Row]:
    """Return the number of the row with most names, and its names, completed by the other rows."""
    if not heading:
        return 0, []
    best = max(heading, key=lambda number: _distinct(heading[number], shape))
    names = _uncommented(heading[best], shape)
    *upper, lowest = [row for row in heading.values() if len(row) == len(names)] or [names]
    spread = [_spread(row) for row in upper]
    varied = [row for row in spread if len(set(row[1:])) > 1 or row == names]
    parts = zip(*varied, lowest, strict=True)
    joined = [" ".join(dict.fromkeys(filter(None, each))) for each in parts]
    if not upper:
        return best, names
    if len(set(joined) - {""}) > len(set(names) - {""}) + (not names[0]):
        return best, joined
    return best, [name or whole for name, whole in zip(names, joined, strict=True)]


def _spread(row: Row) -> Row:
    """Copy each name into the empty cells to its right, as merged cells mean it."""
    spread = row[:1]
    for cell in row[1:]:
        spread.append(cell or spread[-1])
    return spread


def _uncommented(row: Row, shape: _Shape) -> Row:
    if not row or not is_comment(row) or (row[0] in ("#", "%") and len(row) <= shape.length):
        return row
    first = "" if row[0] == "%" else row[0].lstrip("#/ ")
    return row[1:] if not first and len(row) > shape.length else [first, *row[1:]]


def _trim(body: dict[int, Row], shape: _Shape) -> None:
    """Remove the footnotes, and the totals at either end."""
    while len(body) > 1:
        first, last = next(iter(body)), next(reversed(body))
        filled = sum(map(bool, body[last]))
        is_note = shape.filled > 1 and filled != shape.filled and not shape.is_data(body[last])
        if is_note or _is_total(last, body, shape):
            del body[last]
        elif _is_total(first, body, shape) or _DASHES.fullmatch("".join(body[first])):
            del body[first]
        else:
            return


def _is_total(number: int, body: dict[int, Row], shape: _Shape) -> bool:
    """Return whether a row is called a total, or has a name and holds the other rows' sums."""
    row = body[number]
    names = [cell for cell in row[: max(min(shape.numeric, default=0), 1)] if cell]
    names = [name for name in names or [next(filter(None, row))] if not is_number(name)]
    if not names or not shape.numeric:
        return False
    totals = (name for name in names if _TOTAL.fullmatch(name.rstrip(":")))
    if any(sum(name in other for other in body.values()) == 1 for name in totals):
        return True
    if not 4 < len(body) <= MARGIN:
        return False
    sums = 0
    for i in shape.numeric[:20]:
        parts = {n: _value(other[i]) if i < len(other) else 0 for n, other in body.items()}
        total = parts.pop(number)
        sums += total > max(parts.values()) + 1 and math.isclose(total, sum(parts.values()))
    return sums >= max(2, len(shape.numeric[:20]) / 2)


def _value(cell: str) -> float:
    return next(iter(spellings(cell)[0].values()), 0.0)


def _names_rows(rows: list[Row]) -> bool:
    names = [row[0] for row in rows]
    counted = names == [str(number) for number in range(1, len(names) + 1)]
    return counted or (len(set(names)) == len(names) and not any(map(is_number, names[:SAMPLE])))


def _no_rows() -> InputError:
    return InputError(_("The table has no rows of data."))


def _uneven(row: int, found: int, needed: int) -> InputError:
    message = _(
        "Row {row} has {found} cells, but the other rows have {needed}. "
        "A value that holds the separator needs quotes around it."
    )
    return InputError(message.format(row=row, found=found, needed=needed))


def _filled_length(row: Row) -> int:
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def _commonest(sizes: list[int]) -> int:
    """Return the commonest size, weighted by size so that short notes do not outvote a table."""
    return max(Counter(sizes).items(), key=lambda pair: pair[0] * pair[1])[0]
