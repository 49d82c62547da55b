"""Reads a sheet of an Excel or OpenDocument workbook."""

import io
import math
import unicodedata
import zipfile
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from models.errors import CELLS, FILE_MEGABYTES, MEGABYTE, InputError, quoted
from models.language import _
from models.tables.layout import check_size_early
from models.tables.numbers import Stored, is_number
from models.tables.rows import MARGIN, SAMPLE, Row, Sheet, collect

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook


def read_workbook(content: bytes, wanted: str | None) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
            FILE_MEGABYTES.check(sum(part.file_size for part in parts) / MEGABYTE)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return _first_table(book) if wanted is None else _sheet(book, wanted)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(_("The workbook cannot be read: {reason}.").format(reason=error)) from None


def _first_table(book: "CalamineWorkbook") -> Sheet:
    """The first visible sheet with rows of numbers, else the visible one with the most cells."""
    from python_calamine import SheetVisibleEnum

    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sheets = []
    for name in visible or book.sheet_names:
        sheet = _sheet(book, name)
        if sum(any(map(is_number, row)) for row in islice(sheet.rows.values(), SAMPLE)) > 1:
            return sheet
        sheets.append(sheet)
    return max(sheets, key=lambda s: sum(map(len, s.rows.values())), default=Sheet("", {}, None))


def _sheet(book: "CalamineWorkbook", name: str) -> Sheet:
    names = tuple(book.sheet_names)
    if name not in names:
        message = _("There is no sheet {name}. The sheets are: {names}.")
        raise InputError(message.format(name=quoted(name), names=", ".join(names)))
    grid = book.get_sheet_by_name(name, load_merged_cells=False)
    CELLS.check((grid.height - MARGIN) * (grid.width - 1))
    try:
        rows = grid.to_python(skip_empty_area=False)
    except BaseException as error:  # the library's panic is no Exception, and cannot be imported
        if type(error).__name__ not in ("OverflowError", "PanicException"):
            raise
        message = _(
            "The sheet {name} has a date or a time that is too large. Format it as a number."
        )
        raise InputError(message.format(name=quoted(name))) from None
    check_size_early((row for row in rows if row.count("") < len(row)), _cells, None)
    return Sheet(name, collect(enumerate(map(_cells, rows), 1), len(rows)), None, names)


def _cells(values: Sequence[object]) -> Row:
    return [
        Stored(repr(value).removesuffix(".0"))
        if isinstance(value, float) and math.isfinite(value)
        else unicodedata.normalize("NFC", str(value)).strip()
        for value in values
    ]
