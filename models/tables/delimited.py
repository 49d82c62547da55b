"""Splits text at its commas, semicolons, tabs, bars or blanks."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from ..errors import COLUMNS, MEGABYTE, InputError
from ..language import _
from .numbers import is_gap, is_number
from .rows import SAMPLE, Row, Sheet, collect, is_comment

SEPARATORS = "\t;|, "  # in order of preference; a space stands for any run of blanks


def split(text: str, separator: str | None) -> Sheet:
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*(?=\n)', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    separator = separator or max(SEPARATORS, key=lambda each: _fit(text[:MEGABYTE], each))
    rows = collect(enumerate(_records(lines_of(text), separator), 1), text.count("\n") + 1)
    return Sheet("", _without_padding_tabs(rows) if separator == "\t" else rows, separator)


def lines_of(text: str) -> Iterator[str]:
    """Yield the lines one at a time, so that a large text is not held twice."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def _records(lines: Iterable[str], separator: str) -> Iterator[Row]:
    prepared = (_prepared(line, separator) for line in lines)
    reader = csv.reader(prepared, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            if reader.line_num > line and _swallowed_rows(record, separator):
                raise csv.Error
            yield [cell.strip() for cell in record]
            line = reader.line_num + 1
    except csv.Error:
        message = _("Line {line} has a quote that is never closed, or a cell that is far too long.")
        raise InputError(message.format(line=line)) from None


def _prepared(line: str, separator: str) -> str:
    if len(line) > MEGABYTE:
        COLUMNS.check(line.count(separator))
    if line[0] == "#" and line.count('"') % 2:
        line = line.replace('"', "")  # a lone quote in a comment must not swallow the rows below
    return line.replace("\t", " ").strip() + "\n" if separator == " " else line


def _swallowed_rows(record: Row, separator: str) -> bool:
    """Return whether a cell of several lines really holds the rows after an unclosed quote."""
    lines = (line for cell in record for line in cell.split("\n")[1:])
    return any(separator in ln and any(map(is_number, ln.split(separator))) for ln in lines)


def _fit(text: str, separator: str) -> float:
    """Score how much the start of the text looks like a table when it is split this way."""
    rows: list[Row] = []
    with suppress(InputError):  # the rows before the fault still tell
        records = (r for r in _records(lines_of(text), separator) if any(r) and not is_comment(r))
        rows.extend(islice(records, SAMPLE))
    return max(_fit_of_numbers(rows), _fit_of_words(rows, narrowest=3 if separator == " " else 2))


def _fit_of_numbers(rows: list[Row]) -> float:
    cells = [[cell for cell in row[:50] if not is_gap(cell)] for row in rows]
    numbers = [sum(map(is_number, row)) / max(len(row), 1) for row in cells]
    widths = Counter(len(row) for row, share in zip(rows, numbers, strict=True) if share)
    if not widths:
        return 0.0
    width = widths.most_common(1)[0][0]
    fits = [share for row, share in zip(rows, numbers, strict=True) if len(row) == width]
    # Every regular row counts for more than its share of numbers, which only breaks ties.
    return (sum(1 + share / 4 for share in fits if share) + len(fits) / 2) * (1 + (width > 1) / 100)


def _fit_of_words(rows: list[Row], narrowest: int) -> float:
    """Words make a table where the rows are equally long and some word recurs in its column."""
    width = max(Counter(map(len, rows)).most_common(1), default=(0, 0))[0]
    fits = [row for row in rows if len(row) == width]
    recurs = any(len(set(cells)) < len(fits) for cells in zip(*fits, strict=True))
    return len(fits) / 2 if width >= narrowest and len(fits) > 2 and recurs else 0.0


def _without_padding_tabs(rows: dict[int, Row]) -> dict[int, Row]:
    """Remove the extra tabs that only line the columns up, so that they are not read as gaps."""
    body = [row for row in rows.values() if not is_comment(row)]
    if len(set(map(len, body))) > 1 and len({sum(map(bool, row)) for row in body}) == 1:
        return {number: [cell for cell in row if cell] for number, row in rows.items()}
    return rows
