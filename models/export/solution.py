"""The arithmetic of an answer key, with every result rounded to the same decimal places."""

from collections.abc import Container, Iterable, Iterator
from decimal import Decimal

from ..homework.table import set_text
from ..run.working import AnyWorking, Column
from ..working import terms
from ..working.board import Members
from ..working.digits import CALCULATOR, TRUSTED_DIGITS, spell
from ..working.printing import in_numbers, joined, leaves, written_out
from ..working.terms import Best, Cases, Key, Operation, Quantity, Term, evaluate

MOST_TERMS = 16  # of a sum: all that an exercise has


def _trusted(value: float) -> Decimal:
    return Decimal(f"{value:.{TRUSTED_DIGITS}g}")


def _rounded(value: float, places: int) -> Decimal:
    exact = _trusted(value)
    if not exact.is_finite() or exact.adjusted() > TRUSTED_DIGITS:
        return exact
    return exact.quantize(Decimal(1).scaleb(-places), context=CALCULATOR)


def _signed(value: float, places: int) -> tuple[str, str]:
    """Return = or ≈, and the number. One that is rounded keeps its last zeros."""
    near = _rounded(value, places)
    if near == _trusted(value):
        return "=", spell(near.normalize(CALCULATOR))
    short = near.adjusted() < TRUSTED_DIGITS
    return "≈", f"{near + 0:f}".replace("-", "−") if short else spell(near)


def _result(quantity: Quantity, places: int) -> tuple[str, str]:
    value, as_choice = float(quantity.value), quantity.group.spelled
    return ("=", as_choice(value)) if as_choice else _signed(value, places)


def answer(item: Quantity | Members, places: int) -> str:
    """Write a value for a table, with ≈ in front if it is rounded."""
    return (
        set_text(item) if isinstance(item, Members) else "".join(_result(item, places)).lstrip("=")
    )


def _cut(term: Term, places: int) -> Term:
    if isinstance(term, Operation):
        return Operation(term.operator, tuple(_cut(part, places) for part in term.parts))
    return terms.Constant(float(_rounded(float(evaluate(term)), places)))


def _with_numbers(term: Term, wanted: float, places: int) -> tuple[str, str]:
    """Put in the numbers, with more places only where a calculator needs them for the result."""
    for enough in range(places, TRUSTED_DIGITS + 1):
        cut = _cut(term, enough)
        if _rounded(float(evaluate(cut)), places) == _rounded(wanted, places):
            break
    exact = all(_signed(float(evaluate(leaf)), enough)[0] == "=" for leaf in leaves(term))
    return "=" if exact else "≈", joined(in_numbers(cut, TRUSTED_DIGITS))


def _line(quantity: Quantity, term: Term, places: int) -> str:
    """Write one line of arithmetic as markup."""
    parts, (closing, result) = [quantity.symbol], _result(quantity, places)
    if isinstance(term, Operation) and term.operator.rank is not terms.Rank.RELATION:
        opening, numbers = _with_numbers(term, float(quantity.value), places)
        closing = closing if opening == "=" else opening
        parts += [opening, numbers] if numbers != result else []
    parts += [closing, result]
    if isinstance(own := quantity.term, Cases):
        condition = written_out(own.taken(evaluate)[0], MOST_TERMS)
        if isinstance(condition, Operation):
            parts.append(f"({_with_numbers(condition, 1, places)[1]})")
    return " ".join(parts)


def _has_stayed(quantity: Quantity) -> bool:
    if quantity.old:
        return bool(quantity.value == quantity.old.value)
    return quantity.group.name == "change" and not quantity.value


def lines(
    working: AnyWorking, columns: Iterable[Column], places: int, untold: Container[str] = ()
) -> list[str]:
    """Work out these columns, each after whatever it needs. Unmoved weights are left out."""
    told: set[Key] = set()

    def tell(quantity: Quantity, wanted: bool) -> Iterator[str]:
        if quantity.key in told or quantity.term is None or _has_stayed(quantity):
            return
        if quantity.group.name in untold:
            return
        told.add(quantity.key)
        term = written_out(quantity.term, MOST_TERMS)
        needed = map(term.body, range(term.count)) if isinstance(term, Best) else leaves(term)
        for each in needed:
            if isinstance(each, Quantity):
                yield from tell(each, False)
        if wanted or isinstance(term, Operation) or isinstance(quantity.term, Cases | Best):
            yield _line(quantity, term, places)

    found: list[str] = []
    for item in map(working.item, columns):
        if isinstance(item, Members):
            found.append(f"{item.symbol} = {set_text(item)}")
        else:
            found += tell(item, True)
    return found
