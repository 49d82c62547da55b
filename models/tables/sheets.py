"""Splits a text file or a workbook into rows of cells."""

import csv
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from models.disk import read_bytes
from models.errors import CELLS, COLUMNS, FILE_MEGABYTES, MEGABYTE, ROWS, InputError, quoted
from models.language import _
from models.progress import report_progress
from models.tables.numbers import is_gap, is_number
from models.text import read_text

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TEXTS = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat")
SEPARATORS = "\t;|, "  # in order of preference; a space stands for any run of blanks
SAMPLE = 200  # rows that guesses are made from
MARGIN = 1000  # rows of titles and comments that may come on top of the limit

Row = list[str]

# A row's name may be #12 or #ff8800, and a spreadsheet's error #N/A or #DIV/0!.
_COMMENT = re.compile(r"```|//|#(?!(\d+|[\da-fA-F]{6}|N/A|NAME\?|[A-Z/0]+!)$)")


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: dict[int, Row]  # by row number, without the empty ones
    separator: str | None  # None in a workbook
    others: tuple[str, ...] = ()  # all of a workbook's sheets


def read_sheet(path: Path, name: str | None = None) -> Sheet:
    """The named sheet of a workbook, else the first that holds numbers; or a text file."""
    if path.suffix.lower() in WORKBOOKS:
        return _read_workbook(path, name)
    return split_text(read_text(path))


def split_text(text: str, separator: str | None = None) -> Sheet:
    text = unicodedata.normalize("NFC", text).replace("\0", "").lstrip("\ufeff")
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*(?=[\r\n])', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    separator = separator or max(SEPARATORS, key=lambda each: _fit(text[:MEGABYTE], each))
    rows = _collect(_records(text, separator), max(text.count("\n"), text.count("\r")) + 1)
    return Sheet("", _without_padding_tabs(rows) if separator == "\t" else rows, separator)


def is_comment(row: Row) -> bool:
    return bool(_COMMENT.match(row[0]))


def _records(text: str, separator: str) -> Iterator[Row]:
    lines: Iterable[str] = io.StringIO(text, newline=None)
    # A lone quote in a comment must not swallow the rows below it.
    lines = (ln.replace('"', "") if ln[0] == "#" and ln.count('"') % 2 else ln for ln in lines)
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            if reader.line_num > line and _swallowed_rows(record, separator):
                raise csv.Error
            yield record
            line = reader.line_num + 1
    except csv.Error:
        message = _("Line {line} has a quote that is never closed, or a cell that is far too long.")
        raise InputError(message.format(line=line)) from None


def _swallowed_rows(record: Row, separator: str) -> bool:
    """Whether the text in a cell of several lines is really the rows that followed a quote."""
    lines = (line for cell in record for line in cell.split("\n")[1:])
    return any(separator in ln and any(map(is_number, ln.split(separator))) for ln in lines)


def _fit(text: str, separator: str) -> float:
    """How much the start of the text looks like a table of numbers when split this way."""
    rows: list[Row] = []
    try:
        records = (r for r in _records(text, separator) if any(r) and not is_comment(r))
        rows.extend(islice(records, SAMPLE))
    except InputError:
        pass  # the rows before the fault still tell
    cells = [[cell.strip() for cell in row[:50] if not is_gap(cell.strip())] for row in rows]
    numbers = [sum(map(is_number, row)) / max(len(row), 1) for row in cells]
    widths = Counter(len(row) for row, share in zip(rows, numbers, strict=True) if share)
    if not widths:
        return 0.0
    width = widths.most_common(1)[0][0]
    fits = [share for row, share in zip(rows, numbers, strict=True) if len(row) == width]
    # Every regular row counts for more than its share of numbers, which only breaks ties.
    return (sum(1 + share / 4 for share in fits if share) + len(fits) / 2) * (1 + (width > 1) / 100)


def _collect(records: Iterable[Row], expected: int) -> dict[int, Row]:
    rows, cells = {}, 0
    for number, record in enumerate(records, 1):
        row = [cell.strip() for cell in record]
        if any(row):
            rows[number] = row
            cells += len(row)
            if len(row) > COLUMNS.most:
                COLUMNS.check(sum(map(bool, row)))
        if number % 512 == 0:
            ROWS.check(len(rows) - MARGIN)
            CELLS.check(cells - len(rows) - MARGIN * len(row))
            report_progress(number / expected / 2)
    return rows


def _without_padding_tabs(rows: dict[int, Row]) -> dict[int, Row]:
    """Extra tabs that only line the columns up are no gaps."""
    body = [row for row in rows.values() if not is_comment(row)]
    if len(set(map(len, body))) > 1 and len({sum(map(bool, row)) for row in body}) == 1:
        return {number: [cell for cell in row if cell] for number, row in rows.items()}
    return rows


def _read_workbook(path: Path, wanted: str | None) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook

    content = io.BytesIO(read_bytes(path))
    try:
        if zipfile.is_zipfile(content):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(content).infolist())
            FILE_MEGABYTES.check(unpacked / MEGABYTE)
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        names = tuple(book.sheet_names)
        if wanted is not None and wanted not in names:
            message = _("There is no sheet {name}. The sheets are: {names}.")
            raise InputError(message.format(name=quoted(wanted), names=", ".join(names)))
        sheet = Sheet("", {}, None, names)
        for name in names if wanted is None else [wanted]:
            grid = book.get_sheet_by_name(name, load_merged_cells=False)
            CELLS.check((grid.height - MARGIN) * (grid.width - 1))
            records = (list(map(_cell_text, row)) for row in grid.to_python(skip_empty_area=False))
            sheet = Sheet(name, _collect(records, grid.total_height + 1), None, names)
            if sum(any(map(is_number, row)) for row in islice(sheet.rows.values(), SAMPLE)) > 1:
                break
        return sheet
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(_("The workbook cannot be read: {reason}.").format(reason=error)) from None


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return unicodedata.normalize("NFC", str(value))
    text = repr(value).removesuffix(".0")
    return text + "0" if re.search(r"\.\d{3}$", text) else text  # 1.3950 is never 1,395
