"""Reads a sheet of an Excel or OpenDocument workbook."""

import io
import math
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from ..errors import CELLS, FILE_MEGABYTES, MEGABYTE, InputError, LimitError, quoted
from ..language import _
from .far_cells import spans_too_much, without_far_cells
from .numbers import Stored, is_number
from .oversize import check_ends
from .rows import SAMPLE, Row, Sheet, collect

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

UNPACKING_ERRORS = zlib.error, EOFError, OSError, RuntimeError, ValueError  # of a damaged archive


def read_workbook(content: bytes, wanted: str | None) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        copy, emptied = None, set[str]()
        if zipfile.is_zipfile(io.BytesIO(content)):
            archive = zipfile.ZipFile(io.BytesIO(content))
            FILE_MEGABYTES.check(sum(part.file_size for part in archive.infolist()) / MEGABYTE)
            copy, emptied = without_far_cells(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(copy or content))

        def read(name: str) -> Sheet:
            try:
                if name not in emptied:
                    return _sheet(book, name)
            except CalamineError:  # The copy lacks the Excel sheets that span too much.
                if not copy:
                    raise
            raise _too_far(name)

        return _first_table(book, read) if wanted is None else read(wanted)
    except InputError:
        raise
    except (CalamineError, zipfile.BadZipFile, *UNPACKING_ERRORS) as error:
        raise InputError(_("The workbook cannot be read: {reason}.").format(reason=error)) from None


def _too_far(name: str) -> LimitError:
    message = _(
        "The sheet {name} spans more than the limit of {most:,} cells. "
        "If a stray cell lies far from the table, delete it."
    )
    return LimitError(message.format(name=quoted(name), most=CELLS.most))


def _first_table(book: "CalamineWorkbook", read: Callable[[str], Sheet]) -> Sheet:
    """Return the first visible sheet with rows of numbers, or else the one with most cells."""
    from python_calamine import SheetVisibleEnum

    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sheets = []
    for name in visible or book.sheet_names:
        sheet = read(name)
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
    if spans_too_much(grid.height, grid.width):
        raise _too_far(name)
    try:
        numbered = enumerate(grid.iter_rows(), 1)
        rows = {number: row for number, row in numbered if row.count("") < len(row)}
    except BaseException as error:  # the library's panic is no Exception, and cannot be imported
        if type(error).__name__ not in ("OverflowError", "PanicException"):
            raise
        message = _(
            "The sheet {name} has a date or a time that is too large. Format it as a number."
        )
        raise InputError(message.format(name=quoted(name))) from None
    indent = [""] * (grid.start[1] if grid.start else 0)

    def read(numbers: Collection[int]) -> Sheet:
        records = ((number, indent + _cells(rows[number])) for number in numbers)
        return Sheet(name, collect(records, len(numbers)), None, names)

    check_ends(list(islice(rows, SAMPLE)), islice(rows, SAMPLE, None), read)
    return read(rows)


def _cells(values: Sequence[object]) -> Row:
    return [
        Stored(repr(value).removesuffix(".0"))
        if isinstance(value, float) and math.isfinite(value)
        else unicodedata.normalize("NFC", str(value)).strip()
        for value in values
    ]
