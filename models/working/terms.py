"""Quantities, and the terms that give them.

A term is written once, for any index. With a letter for the index it prints as a formula, and with
a number as a line of arithmetic. It can be evaluated on the model's numbers or on a student's.
"""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, is_dataclass, replace
from decimal import Decimal
from enum import IntEnum
from functools import partial
from inspect import isfunction, ismethod
from typing import Any

import numpy as np

from ..numeric import Floats, Ints, zero_if_rounding
from .focus import Focus
from .markup import Label, indexed

Index = Any  # a number from 0; a letter, in a formula; or an array of numbers, for all at once
Key = tuple[str, tuple[int, ...]]


class Rank(IntEnum):
    RELATION = 0
    SUM = 1
    PRODUCT = 2
    ATOM = 3


@dataclass(frozen=True, eq=False)
class Operator:
    pattern: str  # markup, with # for each part
    rank: Rank
    needs: tuple[Rank, ...]  # a part of a lower rank gets brackets
    compute: Callable[..., Any]  # on floats, or arrays of them
    calculate: Callable[..., Decimal] | None = None  # on decimals, where that differs
    in_formula: str = ""  # the pattern between symbols, where that differs

    def __call__(self, *parts: "Term | float") -> "Operation":
        return Operation(self, tuple(map(as_term, parts)))


class Term:
    def __add__(self, other: "Term | float") -> "Term":
        return PLUS(self, other)

    def __radd__(self, other: float) -> "Term":
        return PLUS(other, self)

    def __sub__(self, other: "Term | float") -> "Term":
        return MINUS(self, other)

    def __rsub__(self, other: float) -> "Term":
        return MINUS(other, self)

    def __mul__(self, other: "Term | float") -> "Term":
        return TIMES(self, other)

    def __rmul__(self, other: float) -> "Term":
        return TIMES(other, self)

    def __truediv__(self, other: "Term | float") -> "Term":
        return OVER(self, other)

    def __rtruediv__(self, other: float) -> "Term":
        return OVER(other, self)

    def __neg__(self) -> "Term":
        return NEGATIVE(self)


@dataclass(frozen=True)
class Constant(Term):
    value: float


def as_term(value: Term | float) -> Term:
    return value if isinstance(value, Term) else Constant(float(value))


@dataclass(frozen=True, eq=False)
class Operation(Term):
    operator: Operator
    parts: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class QuantityGroup:
    """Quantities of one kind, such as all the weights. Call it with an index to get one."""

    name: str  # says what they are, whatever the notation
    symbol: str | Callable[..., str]  # markup; a string gets the index as a subscript
    meaning: str | Callable[..., str]  # plain text
    values: Any  # a number, an array, or a function of the index: the model's own
    term: Callable[..., Term] | None = None  # None for what is given
    _: KW_ONLY
    focus: Callable[..., Focus | None] = lambda *index: None
    heading: Callable[..., str] | None = None  # in a CSV file, if not the symbol
    spelled: Callable[[float], str] | None = None  # for a choice, which is never rounded
    replaces: "QuantityGroup | None" = None  # the old values, of which these are the new

    def __call__(self, *index: Index) -> "Quantity":
        return Quantity(self, index)


def label(index: Index) -> Label:
    """Return an index as it is printed, counting from 1."""
    return index if isinstance(index, str) else int(index) + 1


def counter(letter: str, meaning: str) -> QuantityGroup:
    """Return a group whose quantities are their own indices, counted from 1."""
    return QuantityGroup(f"number {letter}", lambda j: letter, meaning, lambda j: j + 1)


@dataclass(frozen=True)
class Quantity(Term):
    group: QuantityGroup
    index: tuple[Index, ...]

    @property
    def key(self) -> Key:
        return self.group.name, tuple(map(int, self.index))

    @property
    def symbol(self) -> str:
        symbol = self.group.symbol
        return symbol(*self.index) if callable(symbol) else indexed(symbol, *map(label, self.index))

    @property
    def meaning(self) -> str:
        meaning = self.group.meaning
        return meaning(*self.index) if callable(meaning) else meaning

    @property
    def value(self) -> Any:
        values = self.group.values
        return values(*self.index) if callable(values) else np.asarray(values)[self.index]

    @property
    def term(self) -> Term | None:
        return self.group.term(*self.index) if self.group.term else None

    @property
    def focus(self) -> Focus | None:
        return self.group.focus(*self.index)

    @property
    def old(self) -> "Quantity | None":
        return self.group.replaces(*self.index) if self.group.replaces else None


@dataclass(frozen=True, eq=False)
class Inline(Term):
    """A quantity that is printed as its own term."""

    quantity: Quantity


@dataclass(frozen=True, eq=False)
class Sum(Term):
    letter: str
    limits: str  # markup that follows the ∑
    over: range
    body: Callable[[Index], Term]
    only: Callable[[Index], Term] | None = None  # leaves out each index for which this is 0

    def members(self) -> Ints:
        over = np.arange(self.over.start, self.over.stop)
        return over[np.flatnonzero(evaluate(self.only(over)))] if self.only else over


@dataclass(frozen=True, eq=False)
class Best(Term):
    """The number of the candidate with the least or the greatest value; on a tie, the first."""

    greatest: bool
    letter: str
    count: int
    body: Callable[[Index], Term]


@dataclass(frozen=True, eq=False)
class Cases(Term):
    """The value that goes with the first condition that holds, or else the last."""

    branches: Sequence[tuple[Term, Term | float]]

    def taken(self, value_of: Callable[[Term], Any]) -> tuple[Term, Term]:
        holding = (branch for branch in self.branches if value_of(branch[0]))
        condition, term = next(holding, self.branches[-1])
        return condition, as_term(term)


@dataclass(frozen=True, eq=False)
class When(Term):
    """A term under a condition. A formula shows only `then`, with the condition after it."""

    condition: Term
    then: Term
    otherwise: Term | float = 0.0


@dataclass(frozen=True, eq=False)
class Matrix(Term):
    symbol: str
    cell: Callable[[int, int], Quantity]
    rows: Sequence[int] | Ints = (0,)
    columns: Sequence[int] | Ints = (0,)
    active_row: int | None = None
    active_column: int | None = None

    def __matmul__(self, other: "Matrix") -> Term:
        return MATRIX_TIMES(self, other)

    def transposed(self, symbol: str = "") -> "Matrix":
        return Matrix(
            symbol or self.symbol + "^{T}", lambda row, column: self.cell(column, row),
            self.columns, self.rows, self.active_column, self.active_row,
        )  # fmt: skip


def total(*parts: Any) -> Any:
    return zero_if_rounding(np.asarray(sum(parts)), np.asarray(sum(map(abs, parts))))[()]


def _relation(sign: str, holds: Callable[[Any, int], Any]) -> Operator:
    needs = Rank.SUM, Rank.SUM
    return Operator(f"# {sign} #", Rank.RELATION, needs, lambda a, b: holds(total(a, -b), 0))


def _decimal_tanh(a: Decimal) -> Decimal:
    return a if abs(a) < 1e-30 else 1 - 2 / ((2 * a).exp() + 1)


_FACTORS = Rank.PRODUCT, Rank.PRODUCT
_BESIDE = "#\N{THIN SPACE}#"
_function = partial(Operator, rank=Rank.ATOM, needs=(Rank.SUM,))

PLUS = Operator("# + #", Rank.SUM, (Rank.SUM, Rank.SUM), total, operator.add)
MINUS = Operator(
    "# − #", Rank.SUM, (Rank.SUM, Rank.PRODUCT), lambda a, b: total(a, -b), operator.sub
)
TIMES = Operator("# × #", Rank.PRODUCT, _FACTORS, operator.mul, in_formula=_BESIDE)
DOT = Operator("#·#", Rank.PRODUCT, _FACTORS, operator.mul, in_formula=_BESIDE)  # within sums
OVER = Operator("# / #", Rank.PRODUCT, (Rank.PRODUCT, Rank.ATOM), operator.truediv)
NEGATIVE = Operator("−#", Rank.PRODUCT, (Rank.PRODUCT,), operator.neg)
HALF = Operator("0.5 × #", Rank.PRODUCT, (Rank.PRODUCT,), lambda a: a / 2, in_formula="½ #")
SQUARED = Operator("#²", Rank.ATOM, (Rank.ATOM,), lambda a: a * a)
CUBED = Operator("#³", Rank.ATOM, (Rank.ATOM,), lambda a: a * a * a)
MATRIX_TIMES = Operator(_BESIDE, Rank.PRODUCT, _FACTORS, operator.matmul)
EACH_TIMES = Operator("# ⊙ #", Rank.PRODUCT, (Rank.ATOM, Rank.ATOM), operator.mul)
EXP = _function("exp(#)", compute=np.exp, calculate=Decimal.exp)
LN = _function("ln(#)", compute=np.log, calculate=Decimal.ln)
ROOT = _function("√(#)", compute=np.sqrt, calculate=Decimal.sqrt)
SIN = _function("sin(#)", compute=np.sin, calculate=lambda a: Decimal(math.sin(a)))
TANH = _function("tanh(#)", compute=np.tanh, calculate=_decimal_tanh)
RELU = _function("max(0, #)", compute=partial(np.maximum, 0), calculate=partial(max, Decimal(0)))
SIZE = _function("|#|", compute=abs)
REST = _function("[#]", compute=operator.pos)  # the terms of a sum that are not written out
EQUAL, UNEQUAL = _relation("=", operator.eq), _relation("≠", operator.ne)
ABOVE, AT_LEAST = _relation(">", operator.gt), _relation("≥", operator.ge)
BELOW, AT_MOST = _relation("<", operator.lt), _relation("≤", operator.le)
ONLY = Operator("# = # ≠ #", Rank.RELATION, (Rank.SUM,) * 3, lambda a, b, c: a == b != c)
NEITHER = Operator("# ≠ # ≠ #", Rank.RELATION, (Rank.SUM,) * 3, lambda a, b, c: a != b != c)


def evaluate(
    term: Term,
    read: Callable[[Quantity], Any] | None = None,
    jot: Callable[[Any], Any] = lambda value: value,
) -> Any:
    """Return a term's value. `read` gives each quantity's value, in place of the model's own.

    Each product, power and function value passes through `jot`, as one jots it down by hand.
    """

    def value_of(term: Term) -> Any:
        match term:
            case Quantity():
                return np.float64(read(term)) if read else term.value
            case Operation(how, parts):
                result = how.compute(*map(value_of, parts))
                return jot(result) if how.rank > Rank.SUM and how is not NEGATIVE else result
            case Constant(value):
                return np.float64(value)
            case Inline(quantity):
                return value_of(quantity)
            case When(condition, then, otherwise):
                return value_of(then if value_of(condition) else as_term(otherwise))
            case Cases():
                return value_of(term.taken(value_of)[1])
            case Sum(_letter, _limits, over, body, only):
                return total(*(value_of(body(i)) for i in over if not only or value_of(only(i))))
            case Best(greatest, _letter, count, body):
                return first_best(np.array([value_of(body(j)) for j in range(count)]), greatest) + 1
        raise TypeError(term)

    with np.errstate(all="ignore"):
        return value_of(term)


def operands(term: Term) -> list[Quantity]:
    """Return the quantities that are read to evaluate a term on the model's own numbers."""
    found: list[Quantity] = []

    def read(quantity: Quantity) -> Any:
        found.append(quantity)
        return quantity.value

    evaluate(term, read)
    return found


def first_best(values: Floats, greatest: bool) -> int:
    return int((total(values, -(values.max() if greatest else values.min())) == 0).argmax())


def substituted(quantity: Quantity, read: Callable[[Quantity], float]) -> Quantity:
    """Return the quantity with each operand, however far back, as `read` gives it."""

    def swapped(part: Any) -> Any:
        if isinstance(part, Quantity):
            return substituted(part, read)
        if isinstance(part, tuple | list):
            return tuple(map(swapped, part))
        if isinstance(part, Term) and is_dataclass(part):
            return replace(part, **{name: swapped(each) for name, each in vars(part).items()})
        if isfunction(part) or ismethod(part) or isinstance(part, QuantityGroup):
            return lambda *index: swapped(part(*index))
        return part

    own = quantity.group
    values = np.vectorize(lambda *index: read(own(*map(int, index))), otypes=[float])
    theirs = replace(own, values=lambda *index: values(*index)[()] if index else read(own()))
    return replace(theirs, term=swapped(own.term), replaces=None)(*quantity.index)
