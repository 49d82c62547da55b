"""Refuses a table that is past a limit, from its two ends and a count of the rows between."""

import io
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import TypeVar

from ..errors import COLUMNS, MEGABYTE, ROWS, InputError, LimitError, check_size
from ..text import decoded
from .layout import could_be_label, find_layout
from .rows import MARGIN, Sheet

T = TypeVar("T")

LAST_ROWS = 20  # enough to hold the totals and footnotes
_COMMENTS = "#", "%", "//", "```"
_OPEN_QUOTE = re.compile(r'(^|[,;\t| ])"([^"]|"")*$')


def check_ends(first: list[T], rest: Iterable[T], read: Callable[[list[T]], Sheet]) -> None:
    """Raise LimitError for too large a table. Only `first` and the last rows go to `read`."""
    last = deque(enumerate(islice(rest, ROWS.most + MARGIN), 1), LAST_ROWS)
    if not last:
        return
    try:
        sheet = read([*first, *(row for _count, row in last)])
        body = find_layout(sheet).body
    except LimitError:
        raise
    except InputError:
        return  # The full reading will say what is wrong, and where.
    columns = [set(column) for column in zip(*body.values(), strict=False) if any(column)]
    labelled = bool(sheet.label) or any(map(could_be_label, columns[:1] + columns[-1:]))
    check_size(len(body) + last[-1][0] - len(last), len(columns) - labelled)


def check_lines(lines: Iterable[str], read: Callable[[str], Sheet]) -> None:
    """Raise LimitError for too large a table in text. `read` splits a short text into rows."""
    # TSPLIB has lines in other sections that are not rows, and so is counted by its own reader.
    rows = takewhile(lambda line: "_SECTION" not in line, _rows(iter(lines)))
    first, length = [], 0
    for row in islice(rows, COLUMNS.most + MARGIN):  # ARFF has a line for each column.
        first.append(row)
        if (length := length + len(row)) > MEGABYTE:
            break
    check_ends(first, rows, lambda ends: read("\n".join(ends)))


def check_bytes(content: bytes, encoding: str | None, read: Callable[[str], Sheet]) -> None:
    """Raise LimitError for too large a table in a text file, without decoding all of it."""
    # Latin-1 keeps every byte, and finds the lines of all our encodings but UTF-16.
    with suppress(UnicodeError, LookupError):  # The full reading will name the wrong encoding.
        start = content[:4096]
        codec = encoding or ("utf_16" if start[:2] in (b"\xff\xfe", b"\xfe\xff") else "latin_1")
        if codec != "latin_1" or b"\0" not in start:
            lines = io.TextIOWrapper(io.BytesIO(content), codec)
            check_lines(lines, lambda ends: read(decoded(ends.encode(codec), encoding)[0]))


def _rows(lines: Iterator[str]) -> Iterator[str]:
    """Yield one line for each row. A cell of several lines keeps its first and its last."""
    for line in lines:
        if line.strip(',;| \t"\n\0') and not line.lstrip().startswith(_COMMENTS):
            if line.count('"') % 2 and _OPEN_QUOTE.search(line):
                line = line.rstrip("\n") + next((end for end in lines if end.count('"') % 2), "")
            yield line.rstrip("\n")
