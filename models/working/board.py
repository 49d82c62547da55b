"""What is said about one phase, as data. Strings are plain text unless they say otherwise."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from ..language import _, ngettext
from ..numeric import Ints
from . import printing
from .columns import Entry, tabulated
from .digits import DIGITS, number
from .focus import Focus, Kind
from .markup import to_plain
from .printing import (
    Formula,
    Piece,
    entry_of,
    in_numbers,
    joined,
    spelled,
    work_out,
    written_out,
)
from .terms import Matrix, Quantity

LINES = 4  # of one kind, before the rest is folded
UNFOLDED = 100
MOST_LISTED = 6  # numbers of a vector, or rows of a matrix


@dataclass(frozen=True)
class Vector:
    symbol: str  # markup
    member: Callable[[int], Quantity]
    order: Sequence[int]
    factor: str = ""  # markup in front of the brackets


@dataclass(frozen=True)
class Members:
    """The set of the samples for which a quantity is 1."""

    symbol: str  # markup
    member: Callable[..., Quantity]
    among: Ints  # each sample's number in the table

    @property
    def count(self) -> int:
        return len(self.among)

    @property
    def numbers(self) -> Ints:
        return self.among[np.flatnonzero(self.member(np.arange(self.count)).value)]


@dataclass(frozen=True)
class Worked:
    """A quantity with its arithmetic, where a bare quantity gives only its value."""

    quantity: Quantity
    most_terms: int = printing.MOST_TERMS

    @cached_property
    def to_digits(self) -> Callable[[int], printing.WorkedOut]:
        """Return a cached `work_out`, as a board is written in several sizes before one fits."""
        return cache(partial(work_out, self.quantity, most=self.most_terms))


@dataclass(frozen=True)
class Math:
    markup: str


Fact = str | Math | Quantity | Worked | Vector | Members


@dataclass(frozen=True)
class Statement:
    facts: Sequence[Fact]
    marked: bool = False
    focus: Focus | None = None

    @cached_property
    def shortened(self) -> "Statement":
        """Return the statement with only the largest term of each sum of three or more."""
        facts = [replace(f, most_terms=2) if isinstance(f, Worked) else f for f in self.facts]
        return replace(self, facts=facts)


def equation(quantity: Quantity, *remarks: Fact, marked: bool = False) -> Statement:
    return Statement([Worked(quantity), *remarks], marked, quantity.focus)


@dataclass(frozen=True)
class Matrices:
    """Matrices that stand side by side. A formula is written out with its matrices."""

    shown: Sequence[Matrix | Formula]


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Fold:
    """A line that stands for those left out, and brings them in when it is clicked."""

    text: str


Line = Statement | Matrices | Note | Fold


def is_worked(line: Line) -> bool:
    return isinstance(line, Statement) and any(isinstance(fact, Worked) for fact in line.facts)


@dataclass(frozen=True)
class Board:
    caption: str
    formulas: Sequence[Formula]
    lines: Sequence[Line]
    asked: Sequence[Quantity] | Members = ()  # by the quiz, before this phase is shown
    asked_next: Sequence[Quantity] = ()  # once that has been answered


@dataclass(frozen=True)
class BoardOptions:
    """How much the reader wants to see, and in which form."""

    unfolded: bool = False
    matrix: bool = False
    digits: int = DIGITS
    foci: tuple[Focus, ...] = ()
    most_lines: int = UNFOLDED  # of one kind, on a board that is short of room
    layers: Mapping[str, bool] = field(default_factory=dict)  # the plane's switched ones
    nudge: float = 0  # how far the chosen weight is tried from its place
    can_point: bool = True  # It is False where the board is only printed.

    def hinted(self, caption: str, hint: str) -> str:
        """Add what pointing does to a caption."""
        return f"{caption} {hint}".strip() if self.can_point else caption

    def focused(self, kind: Kind, count: int) -> int | None:
        return next((f.index for f in self.foci if f.kind == kind and f.index < count), None)

    def fit(
        self,
        ranked: range | Ints,
        line: Callable[[int], Line],
        kind: Kind | Literal["path"],
        wanted: int | None = None,
        lines: int = LINES,
    ) -> list[Line]:
        """Return the lines of `wanted` and the first few of `ranked`, and fold the rest."""
        lines = min(lines, self.most_lines)
        most = UNFOLDED if self.unfolded else lines
        chosen = {int(index) for index in (ranked if len(ranked) <= most + 1 else ranked[:most])}
        chosen |= set() if wanted is None else {wanted}
        shown = [line(index) for index in sorted(chosen)]
        if (count := len(ranked) - len(chosen)) > 0:
            more = {
                "sample": ngettext("{count:,} more sample", "{count:,} more samples", count),
                "node": ngettext("{count:,} more node", "{count:,} more nodes", count),
                "weight": ngettext("{count:,} more weight", "{count:,} more weights", count),
                "path": ngettext("{count:,} more path", "{count:,} more paths", count),
            }
            return [*shown, Fold(more[kind].format(count=count))]
        return [*shown, Fold(_("show fewer"))] if len(ranked) > lines + 1 else shown


def listed(order: Sequence[int] | Ints, active: int | None = None) -> list[int | None]:
    """Return the places that there is room for, including the active one. None is a gap."""
    if len(order) <= MOST_LISTED:
        return [int(index) for index in order]
    kept = {0, 1, 2, len(order) - 1, *np.flatnonzero(np.asarray(order) == active).tolist()}
    places: list[int | None] = []
    for place in sorted(kept):
        if place and place - 1 not in kept:
            places.append(None)
        places.append(int(order[place]))
    return places


class MatrixCell(NamedTuple):
    piece: Piece
    active: bool = False  # It is in the active row or column.
    exact: bool = True


def cells(matrix: Matrix, digits: int) -> list[list[MatrixCell]]:
    """Return the printed cells of a matrix. Each column has one precision."""
    rows = listed(matrix.rows, matrix.active_row)
    columns = listed(matrix.columns, matrix.active_column)

    def entry(row: int | None, column: int | None) -> Entry:
        if row is None or column is None:
            return "⋱" if row == column else "⋮" if row is None else "⋯"
        return entry_of(matrix.cell(row, column), digits)

    def cell(row: int | None, column: int | None, text: str) -> MatrixCell:
        if row is None or column is None:
            return MatrixCell(Piece(text))
        active = row == matrix.active_row or column == matrix.active_column
        return MatrixCell(Piece(text.lstrip("≈"), matrix.cell(row, column)), active, text[0] != "≈")

    texts = tabulated([[entry(row, column) for column in columns] for row in rows])
    return [
        list(map(partial(cell, row), columns, own)) for row, own in zip(rows, texts, strict=True)
    ]


def matrix_pieces(shown: Matrix | Formula, digits: int) -> list[Piece]:
    """Write “name = matrices = result”. A piece whose source is a matrix stands for its cells."""
    result = shown if isinstance(shown, Matrix) else shown.left
    assert isinstance(result, Matrix | Quantity)
    parts = [] if isinstance(shown, Matrix) else in_numbers(written_out(shown.right), digits)
    last = Piece("" if isinstance(result, Matrix) else spelled(result, digits)[1], result)
    sources = [piece.source for piece in (*parts, last)]
    exact = all(spelled(each, digits)[0] == "=" for each in sources if isinstance(each, Quantity))
    for matrix in (each for each in sources if isinstance(each, Matrix)):
        exact &= all(cell.exact for cell in chain(*cells(matrix, digits)))
    sides = filter(None, ([Piece(result.symbol)] if result.symbol else [], parts, [last]))
    return [piece for side in sides for piece in (Piece(" = " if exact else " ≈ "), *side)][1:]


def pieces(fact: Math | Quantity | Worked | Vector | Members, digits: int) -> list[Piece]:
    """Write a fact as mathematics, with the quantity that each number stands for."""
    match fact:
        case Math(markup):
            return [Piece(markup)]
        case Quantity():
            sign, text = spelled(fact, digits)
            return [Piece(f"{fact.symbol} {sign} "), Piece(text, fact)]
        case Worked(quantity):
            worked = fact.to_digits(digits)
            parts = [Piece(quantity.symbol)]
            if worked.expression:
                parts += [Piece(f"\N{NO-BREAK SPACE}{worked.opening} "), *worked.expression]
            parts += [Piece(f" {worked.closing} "), Piece(worked.result, quantity)]
            if worked.reason:
                parts += [Piece("\N{EN SPACE}("), *worked.reason, Piece(")")]
            return parts
        case Vector(symbol, member, order, factor):
            parts, sign = [], "="
            for index in listed(order):
                own, text = ("=", "…") if index is None else spelled(member(index), digits)
                sign = sign if own == "=" else own
                parts += [Piece(", "), Piece(text, None if index is None else member(index))]
            return [Piece(f"{symbol} {sign} {factor}("), *parts[1:], Piece(")")]
        case Members(symbol):
            numbers = [number(k) for k in fact.numbers[:9]]
            return [Piece(f"{symbol} = ⦃{', '.join(numbers[:8] + ['…' for _k in numbers[8:]])}⦄")]


def in_words(board: Board, digits: int) -> str:
    """Return the whole board as plain text, for reading aloud."""

    def said(piece: Piece) -> str:
        if not isinstance(piece.source, Matrix):
            return piece.markup
        rows = (", ".join(cell.piece.markup for cell in row) for row in cells(piece.source, digits))
        return f"[{'; '.join(rows)}]"

    def fact(each: Fact) -> str:
        return each if isinstance(each, str) else to_plain(joined(pieces(each, digits)))

    texts = [board.caption, *(to_plain(each.markup()) for each in board.formulas)]
    for line in board.lines:
        if isinstance(line, Statement):
            texts.append(", ".join(map(fact, line.facts)).replace(":, ", ": "))
        elif isinstance(line, Matrices):
            texts += [to_plain("".join(map(said, matrix_pieces(m, digits)))) for m in line.shown]
        else:
            texts.append(line.text)
    return "\n".join(" ".join(text.split()) for text in texts if text)
