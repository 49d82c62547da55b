"""Vectors and matrices as books, slides and programs print them."""

import re
from collections.abc import Sequence
from contextlib import suppress

from ..errors import InputError, quoted
from ..language import N_, _
from .numbers import AMBIGUOUS_NUMBER, SCRIPTS, typed_number, typed_numbers

Block = Sequence[Sequence[str]]  # rows of cells

NOT_PLAIN = N_("Write {text} as a plain decimal or fraction, such as −0.25 or 1/3.")
AMBIGUOUS = N_(
    "{text} could have decimals or thousands. Write it with a point, or without the comma."
)

_OPEN, _CLOSE = "([{⎡⎢⎣⎛⎜⎝|", ")]}⎤⎥⎦⎞⎟⎠|"
_TRANSPOSED = re.compile(r"(?<=[)\]])\s*(\^\s*\{?\s*(T|t|\\top|⊤)\s*\}?|[ᵀ⊤Tt'′](?!\w| *=))")
_NAME = re.compile(r"[^\W\d][\w{}^]*(\(\d+\))?\s*[=:]")  # "w₁ =" or "W(0) ="
_REWRITTEN = (
    (r"(?<!\d)\\frac\{([\d.]+)\}\{([\d.]+)\}", r"\1/\2"),
    (r"\\begin\{array\}\{\w*\}|\\begin\{\w*matrix\}", "["),
    (r"\\end\{\w+\}", "]"),
    (r"\\left|\\right|\\[,;]|\$|\b(np\.)?array(?=\()", ""),
    (r"\\\\", ";"),
    (r"&", " "),
    (r"([-−–+]) +(?=[\d.])", r"\1"),
    (r" */ *", "/"),
)


def turned(block: Block) -> Block:
    return list(zip(*block, strict=True))


def shape(block: Block) -> tuple[int, int]:
    return len(block), len(block[0])


def has_brackets(text: str) -> bool:
    return any(sign in text for sign in _OPEN + "&")


def check_spelling(text: str) -> None:
    """Refuse a number that would be read as another, such as 10² as 102."""
    if re.search(r"\d \S+ [^\W\d]+\s*[;\])]", text):
        message = _(
            "{text} has words in it, and a matrix holds only numbers. Type them one by one."
        )
    elif re.search(SCRIPTS + r"|\d[-−–]$|^\(", text):
        message = _(NOT_PLAIN)
    elif AMBIGUOUS_NUMBER.fullmatch(text) and "," in text:
        message = _(AMBIGUOUS)
    elif re.search(r"\d[ ,;]*[ ;][-−–+.]*\d|\.\d{3},\d", text):
        message = _(
            "{text} can be read in more than one way. Write decimals with a point, "
            "and put a vector in brackets."
        )
    else:
        return
    raise InputError(message.format(text=quoted(text)))


def named_parts(text: str) -> list[tuple[str, Block]]:
    """Split `W = [1 2; 3 4], b = (0, 1)` at its names. Return nothing unless all is named."""
    names = list(_NAME.finditer(text))
    if not names or re.search(r"\d", text[: names[0].start()]):
        return []
    ends = [*(name.start() for name in names[1:]), len(text)]
    parts = [
        (re.sub(r"\(\d+\)|[\s=:]", "", name[0]), block)
        for name, end in zip(names, ends, strict=True)
        if (block := read_matrix(text[name.end() : end].rstrip(" \\")))
    ]
    return parts if len(parts) == len(names) else []


def read_matrix(text: str) -> Block | None:
    """Read `[1 2; 3 4]`, `(1, −1)ᵀ` or a block of cells. Return None unless all are numbers."""
    for pattern, plain in _REWRITTEN:
        text = re.sub(pattern, plain, text)
    text, marks = _TRANSPOSED.subn("", text)
    text = _NAME.sub("\n", text)
    if re.search(r"^ *[-−–+]?[\d./]+ *[(\[]", text, re.MULTILINE):
        raise InputError(_("A number stands before the brackets. Multiply it in first."))
    if re.search(r"\d(, *,|\t\t)\s*[-−–+.\d]", text):
        raise InputError(_("A number is missing in the middle of a row."))
    # In "0,5 1,5" commas are decimal marks: spaces part the numbers, and commas part nothing.
    spaced = re.search(r"\d[ \t]+[-−–+\d]", text)
    commas_part = not spaced or re.search(r"\d\.|\.\d|,\s*[^\d\s(\[]|\d,\s+\d|,\d+,", text)
    cell = f"[^\\s{re.escape(_OPEN)}{',' if commas_part else ''}]+"
    lines = re.split(f"[;\n{re.escape(_CLOSE)}]", text)
    rows = [[c.strip(",") for c in re.findall(cell, line) if c.strip(",")] for line in lines]
    rows = [row for row in rows if row and row != ["."]]
    if not rows or any(typed_number(each) is None for row in rows for each in row):
        return None
    if len(lengths := dict.fromkeys(map(len, rows))) > 1:
        message = _("The rows have different lengths: {lengths}.")
        raise InputError(message.format(lengths=", ".join(map(str, lengths))))
    return turned(rows) if marks == 1 else rows


def typed_matrix(text: str) -> Block | None:
    """Read a vector or a matrix that is typed into one cell, unless it could be read otherwise."""
    if has_brackets(text):
        return read_matrix(text)
    if typed_number(text) is not None or not (block := read_matrix(text)):
        return None
    values = [typed_number(cell) for row in block for cell in row]
    return block if len(values) > 1 and values == typed_numbers(text) else None


def pasted_cells(text: str) -> list[Sequence[str]]:
    """Split text into a row for each line, at its tabs if it has any. {1, 2} is one cell."""
    lines = [line for line in text.splitlines() if line.strip()]
    return [line.split("\t") if "\t" in text else _cells_of(line) for line in lines]


def _cells_of(line: str) -> Sequence[str]:
    with suppress(InputError):
        if not re.search(r"(?<![\w}^])\{", line) and (block := read_matrix(line)):
            return [cell for row in block for cell in row]
    return re.findall(r"\{.*?\}|[^\s,;()\[\]|]+", line)
