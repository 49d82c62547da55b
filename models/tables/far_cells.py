"""Finds the sheets of a zipped workbook whose cells lie too far apart to be loaded.

The workbook reader sets memory aside for the whole rectangle around a sheet's cells, so one stray
cell can cost gigabytes. These sheets are taken out before the reader sees the file.
"""

import html
import io
import re
import struct
from collections.abc import Iterable, Iterator
from typing import IO
from zipfile import ZipFile

from ..errors import CELLS, MEGABYTE
from ..progress import report_progress
from .rows import MARGIN

Places = Iterator[tuple[int, int]]  # rows and columns of filled cells, the outermost among them

_XLSX_COLUMN = re.compile(rb' r="([A-Z]{1,3})[0-9]+"[^>/]*>\s*<[^/]')  # of a cell with content
_XLSX_ROW = rb' r="[A-Z]{1,3}([0-9]{1,9})"[^>/]*>\s*<[^/]'
_XLSX_USED_RANGE = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})([0-9]{1,9})"')
_ODS_SHEET = re.compile(rb'(<table:table [^>]*?table:name="([^"]*)"[^>]*(?<!/)>)(.*)', re.DOTALL)
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table-(row|cell)(?=[\s/>])([^>]*)")
_ODS_REPEAT = re.compile(rb'-repeated="(\d{1,12})"')
_XLSB_ROW, _XLSB_VALUES, _XLSB_USED_RANGE = 0, range(2, 12), 148  # kinds of record


def spans_too_much(height: int, width: int) -> bool:
    return (height - MARGIN) * (width - 1) > CELLS.most


def without_far_cells(book: ZipFile) -> tuple[bytes | None, set[str]]:
    """Return a copy without such sheets, or None if there are none, and the emptied ones' names.

    An OpenDocument sheet is emptied. An Excel sheet is a file of its own, which is left out.
    """
    changed: dict[str, bytes | None] = {}
    emptied = set()

    def checked(sheet: re.Match[bytes]) -> bytes:
        if not _too_far(_ods_places(sheet[3])):
            return sheet[0]
        emptied.add(html.unescape(sheet[2].decode(errors="replace")))
        return sheet[1]

    for part in book.namelist():
        if kind := re.search(r"worksheets/[^/]+\.(xml|bin)$", part):
            with book.open(part) as file:
                if _too_far(_xlsx_places(file) if kind[1] == "xml" else _xlsb_places(file)):
                    changed[part] = None
        elif part == "content.xml":
            end = b"</table:table>"
            sheets = [_ODS_SHEET.sub(checked, xml) for xml in book.read(part).split(end)]
            if emptied:
                changed[part] = end.join(sheets)
    if not changed:
        return None, emptied
    with ZipFile(content := io.BytesIO(), "w") as copy:
        for part in dict.fromkeys(book.namelist()):
            if (kept := changed[part] if part in changed else book.read(part)) is not None:
                copy.writestr(part, kept)
    return content.getvalue(), emptied


def _too_far(places: Iterable[tuple[int, int]]) -> bool:
    rows, columns = set(), set()
    for row, column in places:
        rows.add(row)
        columns.add(column)
    return bool(rows) and spans_too_much(max(rows) - min(rows) + 1, max(columns) - min(columns) + 1)


def _xlsx_places(file: IO[bytes]) -> Places:
    text = file.read(MEGABYTE)
    # A long sheet is slow to search, so the range that it states is believed if that is small.
    stated = len(text) == MEGABYTE and _XLSX_USED_RANGE.search(text)
    if stated and not spans_too_much(int(stated[2]), _column_number(stated[1])):
        return
    while text:
        report_progress(0)
        ends = re.search(_XLSX_ROW, text), re.match(b".*" + _XLSX_ROW, text, re.DOTALL)
        for column in map(_column_number, set(_XLSX_COLUMN.findall(text))):
            yield from ((int(end[1]), column) for end in ends if end)
        piece = file.read(MEGABYTE)
        text = piece and text[-200:] + piece  # A cell may begin in the piece before.


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**i for i, code in enumerate(reversed(letters)))


def _xlsb_places(file: IO[bytes]) -> Places:
    def number() -> int:
        """Read a number of up to four bytes. Each holds seven bits, and says if another follows."""
        value = 0
        for shift in (0, 7, 14, 21):
            byte = int.from_bytes(file.read(1))
            value |= byte % 128 << shift
            if byte < 128:
                break
        return value

    row = 0
    while True:
        kind, record = number(), file.read(number())
        first, *others = struct.unpack_from("<4I", record + bytes(16))
        if kind == _XLSB_USED_RANGE:
            bottom, left, right = others
            # The range includes cells that are only formatted, so a large one proves nothing.
            if not spans_too_much(bottom - first + 1, right - left + 1):
                return
        elif kind in _XLSB_VALUES:
            yield row, first
        elif kind == _XLSB_ROW:
            if not record:  # The file has ended.
                return
            row = first


def _ods_places(xml: bytes) -> Places:
    top = bottom = column = 0
    for tag in _ODS_TAG.finditer(xml):
        count = int(repeat[1]) if (repeat := _ODS_REPEAT.search(tag[2])) else 1
        if tag[1] == b"row":
            top, bottom, column = bottom + 1, bottom + count, 0
        else:
            if b"value-type" in tag[2]:
                yield from ((top, column + 1), (bottom, column + count))
            column += count
