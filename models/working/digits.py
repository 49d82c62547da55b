"""How numbers are written: in full where they are exact and short, else rounded."""

import math
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from .markup import RAISED, indexed, to_plain

DIGITS = 3  # of a rounded number, unless the user chooses otherwise
FEWEST_DIGITS, MOST_DIGITS = 2, 10
TRUSTED_DIGITS = 12  # beyond these, floats hold rounding
EXACT_DIGITS = 7  # An exact number with up to this many digits and places is written in full.

CALCULATOR = Context(prec=60, rounding=ROUND_HALF_UP, traps=[])


@lru_cache(maxsize=1024)
def symbol(letter: str, index: int) -> str:
    return to_plain(indexed(letter, index))


def length(number: Decimal) -> int:
    return len(number.normalize(CALCULATOR).as_tuple().digits)


@lru_cache(maxsize=1024)
def exact_decimal(value: float) -> Decimal | None:
    """Return the decimal that a float stands for, if a person could have written it."""
    if not math.isfinite(value):
        return None
    for text, longest in ((f"{value:.12g}", EXACT_DIGITS), (repr(value), TRUSTED_DIGITS)):
        if length(Decimal(text)) <= longest:
            return Decimal(text).normalize(CALCULATOR)
    return None


def rounded(number: Decimal, digits: int) -> Decimal:
    if not number.is_finite() or not number:
        return number
    place = number.adjusted() + 1 - digits
    whole = min(place, 0) if number.adjusted() < 12 else place
    return number.quantize(Decimal(1).scaleb(whole), context=CALCULATOR)


def is_short(exact: Decimal, digits: int) -> bool:
    """Return whether an exact number is written in full. 0.00098304 has too many places."""
    places = length(exact) - 1 - exact.adjusted()
    return length(exact) <= digits or max(length(exact), places) <= max(digits, EXACT_DIGITS)


@lru_cache(maxsize=1024)
def shown(value: float, digits: int) -> Decimal:
    exact = exact_decimal(value)
    if exact is not None and is_short(exact, digits):
        return exact
    return rounded(Decimal(f"{value:.{max(digits, 14)}g}"), digits)


def spell(number: Decimal, in_powers: bool = False) -> str:
    if not number.is_finite():
        return "—" if number.is_nan() else "−∞" if number < 0 else "∞"
    if not number:
        return "0"
    power = number.adjusted()
    in_powers |= power < -3 and -int(number.as_tuple().exponent) > EXACT_DIGITS
    if -6 < power < 12 and not (in_powers and power):
        return f"{number:f}".replace("-", "−")
    mantissa = f"{number.scaleb(-power):f}".replace("-", "−")
    return f"{mantissa}×10{str(power).translate(RAISED)}"


def number(value: float, digits: int = DIGITS) -> str:
    """Write a number in full if it is exact and short, and rounded otherwise."""
    return spell(shown(float(value), digits))


def brief(value: float) -> str:
    """Write a number with only a few digits, as at the ends of a scale."""
    return spell(Decimal(f"{value:.{DIGITS}g}"))


def signed(value: float) -> str:
    return ("+" if value > 0 else "") + number(value)


def relation(*values: float, digits: int = DIGITS) -> str:
    """Return = if `number` writes all these values exactly, and ≈ otherwise."""
    return "=" if all(shown(float(v), digits) == exact_decimal(float(v)) for v in values) else "≈"


def digits_to_tell(new: float, old: float, digits: int = DIGITS) -> int:
    """Return at least `digits`, and enough to tell two numbers apart."""
    for enough in range(digits, TRUSTED_DIGITS + 1):
        if f"{new:.{enough}g}" != f"{old:.{enough}g}":
            return enough
    return digits


def is_tiny_change(new: float, old: float, digits: int = DIGITS) -> bool:
    """Return whether a change lies beyond one more digit. It is then written as old + change."""
    if not math.isfinite(new - old) or abs(new - old) <= abs(old) * 10.0**-TRUSTED_DIGITS:
        return False
    if not old or relation(new, old, digits=digits) == "=":
        return False
    unit = 10.0 ** (math.floor(math.log10(abs(old))) - digits)
    return abs(new - old) < unit / 2 or digits_to_tell(new, old, digits + 1) > digits + 1


def digits_of_change(new: float, old: float, digits: int = DIGITS) -> int:
    """Return `digits`, or one more where that keeps a change in sight."""
    enough = digits_to_tell(new, old, digits)
    return digits if enough == digits or is_tiny_change(new, old, digits) else digits + 1


def marked(value: float, digits: int = DIGITS, was: float | None = None) -> str:
    """Write a number that stands alone. It starts with ≈ if it is rounded."""
    if was is not None:
        digits = digits_of_change(value, was, digits)
    return relation(value, digits=digits).strip("=") + number(value, digits)


def added(change: Decimal) -> str:
    """Write a tiny change as a term that follows the old value."""
    return f" {'−' if change < 0 else '+'} {spell(abs(change), in_powers=change.adjusted() < -3)}"


def change(old: float, new: float, digits: int = DIGITS) -> str:
    """Write a change as 0.15 → ≈0.1498, a tiny one as ≈0.15 + 3.1×10⁻⁹, and none as the number."""
    if is_tiny_change(new, old, digits):
        return f"≈{number(old, digits)}{added(Decimal(f'{new - old:.{FEWEST_DIGITS}g}'))}"
    return " → ".join(dict.fromkeys([marked(old, digits, new), marked(new, digits, old)]))


def stated(name: str, value: float, digits: int = DIGITS) -> str:
    return "\N{NO-BREAK SPACE}".join([name, relation(value, digits=digits), number(value, digits)])


def stated_vector(name: str, values: Sequence[float], most: int = 6) -> str:
    parts = [number(value) for value in values[:most]]
    if len(values) > most:
        parts.append("…")
    return f"{name} {relation(*values[:most])} ({', '.join(parts)})"
