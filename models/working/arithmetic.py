"""Arithmetic written so that a calculator, given the printed operands, shows the printed result.

A Term is an expression over the model's numbers. `work_out` finds how many digits they need, and
whether "=" or "≈" is the truth.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from enum import IntEnum
from functools import lru_cache

DIGITS = 3  # of a rounded number
EXACT_DIGITS = 7  # an exact number up to this long is written in full

_CALCULATOR = Context(prec=60, rounding=ROUND_HALF_UP, traps=[])
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def symbol(letter: str, index: int) -> str:
    return letter + str(index).translate(_LOWERED)


def _length(number: Decimal) -> int:
    return len(number.normalize(_CALCULATOR).as_tuple().digits)


@lru_cache(maxsize=1024)
def _exact(value: float) -> Decimal | None:
    """The decimal that a float stands for, if it is one that a person could have written."""
    if not math.isfinite(value):
        return None
    for text, longest in ((f"{value:.12g}", EXACT_DIGITS), (repr(value), 12)):
        if _length(Decimal(text)) <= longest:
            return Decimal(text).normalize(_CALCULATOR)
    return None


def _round(number: Decimal, digits: int) -> Decimal:
    if not number.is_finite() or not number:
        return number
    place = number.adjusted() + 1 - digits
    whole = min(place, 0) if number.adjusted() < 12 else place
    return number.quantize(Decimal(1).scaleb(whole), context=_CALCULATOR)


def _shown(value: float, digits: int) -> Decimal:
    exact = _exact(value)
    if exact is not None and _length(exact) <= max(digits, EXACT_DIGITS):
        return exact
    return _round(Decimal(f"{value:.{max(digits, 12)}g}"), digits)


def _spell(number: Decimal) -> str:
    if not number.is_finite():
        return "—" if number.is_nan() else "−∞" if number < 0 else "∞"
    if not number:
        return "0"
    power = number.adjusted()
    if -6 < power < 12:
        return f"{number:f}".replace("-", "−")
    mantissa = f"{number.scaleb(-power):f}".replace("-", "−")
    return f"{mantissa}×10{str(power).translate(_RAISED)}"


def number(value: float, digits: int = DIGITS) -> str:
    """In full if it is exact and short, else rounded."""
    return _spell(_shown(float(value), digits))


def brief(value: float) -> str:
    """Never more than a few digits, for the ends of a scale."""
    return _spell(Decimal(f"{value:.{DIGITS}g}"))


def signed(value: float) -> str:
    return ("+" if value > 0 else "") + number(value)


def relation(*values: float) -> str:
    """The sign that may stand before `number` of these values."""
    return "=" if all(_shown(float(v), DIGITS) == _exact(float(v)) for v in values) else "≈"


def marked(value: float) -> str:
    """A number that stands alone, as in a table: "≈" comes first if it is rounded."""
    return relation(value).strip("=") + number(value)


def stated(name: str, value: float) -> str:
    return f"{name}\N{NO-BREAK SPACE}{relation(value)}\N{NO-BREAK SPACE}{number(value)}"


def stated_vector(name: str, values: Sequence[float], most: int = 6) -> str:
    parts = [number(value) for value in values[:most]] + ["…"] * (len(values) > most)
    return f"{name} {relation(*values[:most])} ({', '.join(parts)})"


class Rank(IntEnum):
    SUM = 1
    PRODUCT = 2
    ATOM = 3


@dataclass(frozen=True)
class Term:
    pattern: str  # with {} for each part
    parts: tuple["Term | float", ...]
    compute: Callable[..., Decimal]
    rank: Rank
    needs: tuple[Rank, ...]  # a part of a lower rank gets brackets

    def __add__(self, other: "Operand") -> "Term":
        return total([self, other])

    def __sub__(self, other: "Operand") -> "Term":
        return Term("{} − {}", (self, other), operator.sub, Rank.SUM, (Rank.SUM, Rank.PRODUCT))

    def __mul__(self, other: "Operand") -> "Term":
        return Term("{} × {}", (self, other), operator.mul, Rank.PRODUCT, (Rank.PRODUCT,) * 2)

    def __truediv__(self, other: "Operand") -> "Term":
        needs = Rank.PRODUCT, Rank.ATOM
        return Term("{} / {}", (self, other), operator.truediv, Rank.PRODUCT, needs)

    def __neg__(self) -> "Term":
        return Term("−{}", (self,), operator.neg, Rank.PRODUCT, (Rank.PRODUCT,))

    @property
    def is_folded(self) -> bool:
        inner = (part.is_folded for part in self.parts if isinstance(part, Term))
        return self.pattern == "[{}]" or any(inner)

    def squared(self) -> "Term":
        return Term("{}²", (self,), lambda base: base * base, Rank.ATOM, (Rank.ATOM,))


Operand = Term | float


def term(value: float) -> Term:
    return Term("{}", (value,), operator.pos, Rank.ATOM, (Rank.SUM,))


def times(first: Operand, second: Operand) -> Term:
    """The tight product that is used within sums."""
    return Term("{}·{}", (first, second), operator.mul, Rank.PRODUCT, (Rank.PRODUCT,) * 2)


def _add(*parts: Decimal) -> Decimal:
    return sum(parts, Decimal(0))


def total(terms: Iterable[Operand], rest: float | None = None) -> Term:
    """A sum. `rest` stands, in square brackets, for all the terms that are not written out."""
    parts = [*terms] + ([] if rest is None else [call("[{}]", operator.pos, rest)]) or [0.0]
    if len(parts) == 1:
        return parts[0] if isinstance(parts[0], Term) else term(parts[0])
    pattern = " + ".join(["{}"] * len(parts))
    return Term(pattern, tuple(parts), _add, Rank.SUM, (Rank.SUM,) * len(parts))


def folded_total(terms: Sequence[Operand], count: int, whole: float) -> Term:
    """A sum of `count` terms that comes to `whole`, of which only `terms` are written out."""
    if len(terms) >= count:
        return total(terms)
    with localcontext(_CALCULATOR):
        rest = Decimal(f"{whole:.13g}") - _value(total(terms), 13)
    return total(terms, float(rest))


def call(pattern: str, function: Callable[[Decimal], Decimal], argument: Operand) -> Term:
    return Term(pattern, (argument,), function, Rank.ATOM, (Rank.SUM,))


def exp(argument: Operand) -> Term:
    return call("exp({})", Decimal.exp, argument)


def _numbers(operand: Operand) -> Iterator[float]:
    if isinstance(operand, Term):
        for part in operand.parts:
            yield from _numbers(part)
    else:
        yield float(operand)


def _value(operand: Operand, digits: int) -> Decimal:
    if isinstance(operand, Term):
        return operand.compute(*(_value(part, digits) for part in operand.parts))
    return _shown(float(operand), digits)


def _text(operand: Operand, digits: int, needs: Rank = Rank.SUM, leads: bool = True) -> str:
    """`leads` says that a minus sign may stand here without brackets."""
    if not isinstance(operand, Term):
        text = number(operand, digits)
        bare = (leads or operand >= 0) and not (needs is Rank.ATOM and "×" in text)
        return text if bare else f"({text})"
    if operand.pattern == "{}":
        return _text(operand.parts[0], digits, needs, leads)
    bracketed = operand.rank < needs or (operand.pattern[0] == "−" and not leads)
    opens = operand.pattern.split("{}")[0].endswith(("(", "["))
    first_leads = opens or ((leads or bracketed) and operand.pattern.startswith(("{} ", "{}·")))
    parts = (
        _text(part, digits, rank, first_leads and i == 0)
        for i, (part, rank) in enumerate(zip(operand.parts, operand.needs, strict=True))
    )
    text = operand.pattern.format(*parts)
    return f"({text})" if bracketed else text


@dataclass(frozen=True)
class WorkedOut:
    """name `opening` expression `closing` result"""

    opening: str
    expression: str
    closing: str
    result: str

    def __str__(self) -> str:
        return f"{self.opening} {self.expression} {self.closing} {self.result}"


def work_out(expression: Term, result: float) -> WorkedOut:
    """`result` is the model's own value of the expression."""
    operands, result = list(_numbers(expression)), float(result)
    least = _digits_to_tell(result, operands[0]) if expression.rank is Rank.SUM else DIGITS
    printed = _shown(result, least)
    with localcontext(_CALCULATOR):
        for digits in (*range(least, 18), EXACT_DIGITS):  # the last, if it is all rounding noise
            value = _value(expression, digits)
            exact = all(_shown(each, digits) == _exact(each) for each in operands)
            if (
                exact
                and _length(value) <= EXACT_DIGITS
                and math.isclose(value, result, rel_tol=1e-5)
            ):
                return WorkedOut("=", _text(expression, digits), "=", _spell(value.normalize()))
            if _agrees(value, printed, expression):
                break
    closing = "=" if exact and value == printed else "≈"
    return WorkedOut("=" if exact else "≈", _text(expression, digits), closing, _spell(printed))


def _digits_to_tell(new: float, old: float) -> int:
    """Enough to see that an update has changed a number, unless it hardly has."""
    enough = (d for d in range(DIGITS, EXACT_DIGITS) if f"{new:.{d}g}" != f"{old:.{d}g}")
    return next(enough, DIGITS)


def _agrees(value: Decimal, printed: Decimal, expression: Term) -> bool:
    """Whether `value` rounds to `printed`."""
    if not printed.is_finite() or not value.is_finite():
        return True
    if not printed:
        return abs(value) <= Decimal("1e-12") * Decimal(max(map(abs, _numbers(expression))))
    return _round(value, max(len(printed.as_tuple().digits), DIGITS)) == printed
