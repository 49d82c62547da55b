"""Terms as formulas, and as arithmetic that a calculator, given the printed operands, confirms."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import reduce
from typing import NamedTuple

import numpy as np

from . import digits as written
from . import terms
from .columns import Entry, Number
from .digits import CALCULATOR, DIGITS, EXACT_DIGITS, exact_decimal, shown
from .markup import to_latex
from .terms import Inline, Matrix, Operation, Quantity, Rank, Sum, Term, evaluate

MOST_TERMS = 5  # of a sum; in a longer one, the small terms are given as one number
MOST_INLINE = 3  # terms of a sum that stands for a quantity in a longer line


class Piece(NamedTuple):
    markup: str
    source: Term | None = None  # the quantity or the matrix that it shows


def joined(pieces: list[Piece]) -> str:
    return "".join(piece.markup for piece in pieces)


def _pieces(
    term: Term,
    leaf: Callable[[Term], str],
    symbolic: bool = False,
    stacked: bool = False,
    needs: Rank = Rank.RELATION,
    leads: bool = True,
) -> list[Piece]:
    """Write a term as pieces. `leads` says that a minus sign may stand here without brackets."""
    if isinstance(term := _opened(term), Operation):
        how, parts = term.operator, term.parts
        if how is terms.PLUS and (taken := _without_minus(parts[1])):
            how, parts = terms.MINUS, (parts[0], taken)
        pattern, rank, ranks = (symbolic and how.in_formula) or how.pattern, how.rank, how.needs
        if stacked and how is terms.OVER:
            pattern, ranks = r"\frac{#}{#}", (Rank.SUM, Rank.SUM)
        if stacked and how is terms.ROOT:
            pattern = r"\sqrt{#}"
    elif isinstance(term, Sum):
        pattern, rank, ranks = f"∑{term.limits} #", Rank.PRODUCT, (Rank.PRODUCT,)
        parts = (term.body(term.letter),)
    elif isinstance(term, terms.Best):
        name = "argmax" if term.greatest else "argmin"
        pattern = f"{name}_{{{term.letter}}}\N{THIN SPACE}#"
        rank, ranks = Rank.SUM, (Rank.PRODUCT,)
        parts = (term.body(term.letter),)
    elif isinstance(term, terms.Cases):
        parts = tuple(terms.as_term(part) for branch in term.branches for part in reversed(branch))
        pattern = "; ".join(["# (#)"] * len(term.branches))
        if stacked:
            rows = r" \\ ".join(["{#} & (#)"] * len(term.branches))
            pattern = rf"\begin{{cases}} {rows} \end{{cases}}"
        rank, ranks = Rank.ATOM, (Rank.RELATION,) * len(parts)
    else:
        text = leaf(term)
        bare = (leads or text[0] != "−") and not (needs is Rank.ATOM and "×" in text)
        return [Piece(text, term)] if bare else [Piece("("), Piece(text, term), Piece(")")]
    bracketed = rank < needs or (pattern[0] == "−" and not leads)
    between = (f"({pattern})" if bracketed else pattern).split("#")
    pieces = [Piece(between[0])]
    for i, (part, part_needs) in enumerate(zip(parts, ranks, strict=True)):
        opens = between[i].endswith(("(", "[", "{", "|", ", ", "; ")) or rank is Rank.RELATION
        part_leads = (opens or (leads and not between[i])) and part_needs is not Rank.ATOM
        pieces += _pieces(part, leaf, symbolic, stacked, part_needs, part_leads)
        pieces.append(Piece(between[i + 1]))
    return pieces


def _opened(term: Term) -> Term:
    while isinstance(term, Inline | terms.When):
        term = term.then if isinstance(term, terms.When) else _definition(term.quantity)
    return term


def _without_minus(term: Term) -> Term | None:
    """Return b for −b, a × b for a × (−b), and None for a term with no such minus."""
    if not isinstance(term := _opened(term), Operation):
        return None
    if term.operator is terms.TIMES and (last := _without_minus(term.parts[1])):
        return term.parts[0] * last
    return term.parts[0] if term.operator is terms.NEGATIVE else None


def _definition(quantity: Quantity) -> Term:
    return quantity.term or quantity


# Formulas


def _conditions(term: Term) -> Iterator[Term]:
    if isinstance(term, terms.When):
        yield term.condition
    elif isinstance(term, Inline):
        yield from _conditions(_definition(term.quantity))
    elif isinstance(term, Operation):
        for part in term.parts:
            yield from _conditions(part)


def in_symbols(term: Term, stacked: bool = False) -> str:
    def leaf(term: Term) -> str:
        if isinstance(term, terms.Constant):
            return written.number(term.value)
        assert isinstance(term, Quantity | Matrix)
        return _bold(term.symbol) if stacked and isinstance(term, Matrix) else term.symbol

    return joined(_pieces(term, leaf, True, stacked))


def _bold(symbol: str) -> str:
    change, letter, rest = re.split("([^Δ_^]+)", symbol + " ", maxsplit=1)
    command = "mathbf" if letter.isascii() else "boldsymbol"
    return f"{change}\\{command}{{{letter.strip()}}}{rest.strip()}"


@dataclass(frozen=True)
class Formula:
    left: Term
    right: Term
    sign: str = "="

    @classmethod
    def of(cls, quantity: Quantity) -> "Formula":
        return cls(quantity, _definition(quantity), "←" if quantity.old else "=")

    def markup(self, stacked: bool = False) -> str:
        left, right = (in_symbols(side, stacked) for side in (self.left, self.right))
        conditions = (f"({in_symbols(each, stacked)})" for each in _conditions(self.right))
        return "\N{EM SPACE}".join([f"{left} {self.sign} {right}", *conditions])

    @property
    def latex(self) -> str:
        return to_latex(self.markup(stacked=True))


# Arithmetic


def written_out(term: Term, most: float = MOST_TERMS, nested: bool = False) -> Term:
    """Return the term as plain operations on numbers, with sums unrolled and branches taken."""
    match term:
        case Operation(how, parts):
            first, *others = (written_out(part, most, True) for part in parts)
            negated_number = how is terms.NEGATIVE and not isinstance(first, Operation)
            return first if negated_number and not evaluate(first) else how(first, *others)
        case terms.When(condition, then, otherwise):
            return written_out(
                then if evaluate(condition) else terms.as_term(otherwise), most, nested
            )
        case terms.Cases():
            return written_out(term.taken(evaluate)[1], most)
        case Inline(quantity):
            return (
                quantity
                if is_long_sum(quantity)
                else written_out(_definition(quantity), most, nested)
            )
        case Sum():
            return _unrolled(term, most, nested)
    return term


def _unrolled(term: Sum, most: float, nested: bool) -> Term:
    """A long sum keeps its largest terms: one fewer in a bracket, which cannot be broken."""
    members, rest = term.members(), []
    if len(members) > most:
        values, kept = np.asarray(evaluate(term.body(members))), max(int(most) - 2 - nested, 1)
        largest = np.sort(np.argsort(-np.abs(values), kind="stable")[:kept])
        with np.errstate(all="ignore"):
            members, rest = members[largest], [terms.REST(np.delete(values, largest).sum())]
    parts = [written_out(term.body(i), most) for i in members.tolist()] + rest
    return reduce(terms.PLUS, parts) if parts else terms.Constant(0)


def is_long_sum(quantity: Quantity) -> bool:
    """Return whether a quantity is a sum with too many terms to write within another line."""
    return isinstance(term := quantity.term, Sum) and len(term.members()) > MOST_INLINE


def leaves(term: Term) -> Iterator[Term]:
    if isinstance(term, Operation):
        for part in term.parts:
            yield from leaves(part)
    else:
        yield term


def spelled(quantity: Quantity, digits: int = DIGITS) -> tuple[str, str]:
    """Return the = or ≈ that may stand before a quantity's value, and the value as text."""
    value = float(quantity.value)
    if quantity.group.spelled and math.isfinite(value):
        return "=", quantity.group.spelled(value)
    digits = digits_for(quantity, digits)
    return written.relation(value, digits=digits), written.number(value, digits)


def entry_of(quantity: Quantity, digits: int) -> Entry:
    """Return a quantity as a table's entry. A choice is text, and a number awaits its column."""
    if quantity.group.spelled:
        return spelled(quantity, digits)[1]
    return Number(float(quantity.value), digits_for(quantity, digits))


def digits_for(quantity: Quantity, digits: int = DIGITS) -> int:
    """Return `digits`, or one more if that tells a quantity from the old value it replaces."""
    old = quantity.old
    return written.digits_of_change(quantity.value, old.value, digits) if old else digits


def has_tiny_change(quantity: Quantity, digits: int = DIGITS) -> bool:
    old = quantity.old
    return old is not None and written.is_tiny_change(quantity.value, old.value, digits)


Digits = int | Mapping[float, int]  # They are for all operands, or for each by its value.


def _shown(term: Term, digits: Digits) -> Decimal:
    value = float(evaluate(term))
    return shown(value, digits if isinstance(digits, int) else digits.get(value, DIGITS))


def in_numbers(term: Term, digits: Digits = DIGITS) -> list[Piece]:
    """Put the numbers into a term that is written out. A matrix is left to the caller."""

    def leaf(term: Term) -> str:
        return term.symbol if isinstance(term, Matrix) else written.spell(_shown(term, digits))

    return _pieces(term, leaf)


@dataclass(frozen=True)
class WorkedOut:
    """The parts of a line of arithmetic, in the order in which they follow its symbol."""

    opening: str
    expression: list[Piece]  # empty where there is nothing to work out
    closing: str
    result: str  # After a tiny change, it is the old value and the change.
    reason: list[Piece]  # the condition that chose the branch
    digits: int  # that the operands need


def work_out(quantity: Quantity, digits: int = DIGITS, most: float = MOST_TERMS) -> WorkedOut:
    term, reason = _definition(quantity), []
    if isinstance(term, terms.Cases):
        condition = term.taken(evaluate)[0]
        if isinstance(condition, Operation) and len(condition.parts) == 2:  # the sides must differ
            left, right = map(evaluate, condition.parts)
            reason = in_numbers(condition, written.digits_to_tell(left, right, digits))
    term = written_out(term, most)
    if not isinstance(term, Operation) or term.operator.rank is Rank.RELATION:
        return WorkedOut("", [], *spelled(quantity, digits), reason, digits)
    result, old = float(quantity.value), quantity.old
    if old and has_tiny_change(quantity, digits):
        change = result - float(old.value)
        opening, needed, closing, found = _calculated(term - old, change, digits, DIGITS)
        if (longest := max(needed.values())) <= digits + 2:
            text = written.spell(_shown(old, needed)) + written.added(found)
            return WorkedOut(opening, in_numbers(term, needed), closing, text, reason, longest)
        reason = [Piece(f"Δ ≈ {written.brief(change)}")]  # The old value is no part of the term.
    digits = digits_for(quantity, digits)
    opening, needed, closing, found = _calculated(term, result, digits, digits)
    text = written.spell(found)
    return WorkedOut(opening, in_numbers(term, needed), closing, text, reason, max(needed.values()))


def _calculated(
    term: Term, result: float, least: int, of_result: int
) -> tuple[str, dict[float, int], str, Decimal]:
    """Return the opening sign, each operand's digits, the closing sign and the result."""
    operands = [float(evaluate(leaf)) for leaf in leaves(term)]
    printed, largest = shown(result, of_result), max(map(abs, operands))
    with localcontext(CALCULATOR):
        for digits in range(least, 18):
            value, needed = _calculate(term, digits), dict.fromkeys(operands, digits)
            exact = all(shown(each, digits) == exact_decimal(each) for each in operands)
            short = value.is_finite() and written.is_short(value, least)
            if exact and short and math.isclose(value, result, rel_tol=1e-5):
                return "=", needed, "=", value.normalize()
            if _agrees(value, printed, of_result, largest):
                break
        else:  # the result lies on the edge between two roundings, or is all rounding noise
            if math.isclose(value, result, rel_tol=1e-11):
                printed = written.rounded(value, max(len(printed.as_tuple().digits), of_result))
            else:
                needed = dict.fromkeys(operands, EXACT_DIGITS)
        for operand in needed if digits > least + 1 else ():  # Few of them need so many digits.
            for fewer in range(least, digits):
                trial = _calculate(term, needed | {operand: fewer})
                if _agrees(trial, printed, of_result, largest):
                    needed[operand], value = fewer, trial
                    break
    exact = all(shown(each, needed[each]) == exact_decimal(each) for each in operands)
    closing = "=" if exact and value == printed else "≈"
    return "=" if exact else "≈", needed, closing, printed


def _calculate(term: Term, digits: Digits) -> Decimal:
    if isinstance(term, Operation):
        calculate = term.operator.calculate or term.operator.compute
        value = calculate(*(_calculate(part, digits) for part in term.parts))
        return value if isinstance(value, Decimal) else Decimal(repr(float(value)))
    return _shown(term, digits)


def _agrees(value: Decimal, printed: Decimal, digits: int, largest: float) -> bool:
    """Return whether `value` rounds to `printed`."""
    if not printed.is_finite() or not value.is_finite():
        return not printed.is_finite()
    if not printed:
        return abs(value) <= Decimal("1e-12") * Decimal(largest)
    return written.rounded(value, max(len(printed.as_tuple().digits), digits)) == printed
