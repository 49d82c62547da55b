"""Vectors and matrices as books, slides and programs print them."""

import re
from collections.abc import Sequence

from models.errors import InputError
from models.language import _
from models.tables.numbers import typed_number

Block = Sequence[Sequence[str]]  # rows of cells

_OPEN, _CLOSE = "([{⎡⎢⎣⎛⎜⎝|", ")]}⎤⎥⎦⎞⎟⎠|"
_TRANSPOSED = re.compile(r"(?<=[)\]])\s*(\^\s*\{?\s*(T|t|\\top|⊤)\s*\}?|[ᵀ⊤Tt'′](?!\w| *=))")
_NAME = re.compile(r"[^\W\d][\w{}^]*(\(\d+\))?\s*[=:]")  # "w₁ =" or "W(0) ="
_REWRITTEN = (
    (r"\\frac\{([\d.]+)\}\{([\d.]+)\}", r"\1/\2"),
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


def printed(text: str) -> Block | None:
    """The rows of `[1 2; 3 4]`, `(1, −1)ᵀ` or a block of cells; None unless all are numbers."""
    for pattern, plain in _REWRITTEN:
        text = re.sub(pattern, plain, text)
    text, marks = _TRANSPOSED.subn("", text)
    text = _NAME.sub("\n", text)
    # In "0,5 1,5" commas are decimal marks: spaces part the numbers, and commas part nothing.
    commas_part = re.search(r"\d\.|\.\d|,\s*[^\d\s(\[]|\d,\s+\d|,\d+,", text) or not re.search(
        r"\d[ \t]+[-−–+\d]", text
    )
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
