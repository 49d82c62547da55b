"""Reads a text file or a workbook into rows of cells."""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from ..disk import read_bytes
from ..errors import MEGABYTE, EncodingError
from ..language import _
from ..text import decoded
from . import delimited, formats
from .oversize import check_bytes, check_lines
from .rows import Sheet as Sheet
from .workbooks import read_workbook

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TEXTS = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".arff", ".libsvm", ".tsp")
_WORKBOOK = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0|\x09[\0\x02\x04\x08]")
_WORKBOOK_PART = re.compile(rb"xl/workbook|opendocument\.spreadsheet|W\0o\0r\0k\0b\0o\0o\0k")


def read_sheet(path: Path, name: str | None = None, encoding: str | None = None) -> Sheet:
    """Read a text file, or a workbook's named sheet, or else its first sheet with a table."""
    content, ending = read_bytes(path), path.suffix.lower()
    # Many a text file is called .xls, so the first bytes decide.
    if _WORKBOOK.match(content) and (ending in WORKBOOKS or _WORKBOOK_PART.search(content)):
        return read_workbook(content, name)
    formats.refuse_other_programs(content, ending)
    if len(content) > MEGABYTE:
        check_bytes(content, encoding, _split)
    try:
        text, encoding = decoded(content, encoding)
    except EncodingError as error:
        advice = _(
            "Choose its encoding (--encoding on the command line), or save it as a workbook."
        )
        raise EncodingError(f"{error} {advice}") from None
    del content
    return replace(_split(text), encoding=encoding)


def split_text(text: str, separator: str | None = None) -> Sheet:
    if len(text) > MEGABYTE:
        lines = (line[0] for line in re.finditer(r"[^\r\n]+", text))
        check_lines(lines, lambda ends: _split(ends, separator))
    return _split(text, separator)


def _split(text: str, separator: str | None = None) -> Sheet:
    text = unicodedata.normalize("NFC", text).replace("\0", "").lstrip("\ufeff")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return formats.read(text) or delimited.split(text, separator)
