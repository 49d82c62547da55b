"""A step worked on a student's own numbers, with room for their rounding."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from ..tables.numbers import AMBIGUOUS_NUMBER, typed_number
from ..working.terms import Key, Quantity, Term, evaluate

NOISE = 1e-9  # relative
FEWEST_DECIMALS = 2  # a number with fewer is taken to be exact, and not rounded
MOST_DRIFT = 20  # units of the last place that rounding may add up to


class Typed(NamedTuple):
    value: float
    decimals: int | None = None  # None for a fraction, which is exact
    digits: int = 0

    @classmethod
    def read(cls, text: str, names: Mapping[str, float] | None = None) -> "Typed | None":
        """Read a typed number. `names` are other ways to write one, such as a class's name."""
        text = text.strip().removeprefix("≈")
        if names and text.casefold() in names:
            return cls(names[text.casefold()])
        text = re.sub(r"^\((.*)\)$", r"\1", text)  # in a ledger, brackets would mean a minus
        if (value := typed_number(text)) is None or AMBIGUOUS_NUMBER.fullmatch(text):
            return None
        if "/" in text:
            return cls(value)
        _sign, digits, exponent = Decimal(repr(value)).normalize().as_tuple()
        written = re.search(r"[.,](\d+)$", text)
        decimals = max(len(written[1]) if written else 0, -int(exponent), 0)
        return cls(value, decimals, len(digits))


class Precision(NamedTuple):
    """How far somebody rounds: to decimals or to significant digits, whichever is coarser."""

    decimals: int
    digits: int

    @classmethod
    def of(cls, numbers: Iterable[Typed]) -> "Precision":
        """Return the precision of the longest of the numbers."""
        numbers = list(numbers)
        decimals = max([FEWEST_DECIMALS, *(each.decimals or 0 for each in numbers)])
        return cls(decimals, max([2, *(each.digits for each in numbers)]))

    def unit(self, value: float) -> float:
        """Return the size of one in the last place that is kept of a value."""
        power = math.floor(math.log10(abs(value))) if 0 < abs(value) < math.inf else -math.inf
        return float(10.0 ** max(-self.decimals, min(power + 1 - self.digits, 0)))

    def unit_of(self, typed: Typed) -> float:
        """Return the place that a number is rounded at: 0.68 at its own, 0.5 at its column's."""
        if typed.decimals is None:
            return 0
        own = 10.0**-typed.decimals
        return own if typed.decimals >= FEWEST_DECIMALS else min(self.unit(typed.value), own)

    def loss(self, value: float) -> float:
        """Return the most that rounding or cutting off could change a value by."""
        unit = self.unit(value)
        short = not math.isfinite(value) or abs(math.remainder(value, unit)) <= NOISE * unit
        return 0 if short else max(abs(math.fmod(value, unit)), min(abs(value), unit / 2))


class Estimate(NamedTuple):
    value: float
    slack: float = 0  # how far rounding on the way could have moved it
    after_mistake: bool = False  # it follows from a mistake

    def allows(self, typed: float, unit: float) -> bool:
        """Return whether `typed` is this value, rounded or cut off at `unit`."""
        gap, noise = abs(typed - self.value), NOISE * max(abs(typed), abs(self.value)) + 1e-300
        cut_off = abs(typed) < abs(self.value) and typed * self.value >= 0 and gap < unit - noise
        return gap <= unit / 2 + self.slack + noise or cut_off


# What a slip takes for an operand of a quantity: a wrong number, a wrong formula, or None if right.
# A wrong formula has no effect on a number that the student has typed.
Misreading = Callable[[Quantity, Quantity | None], Term | float | None]


@dataclass
class StudentStep:
    """Typed numbers count as they are. All others are worked out from them."""

    known: dict[Key, Estimate]
    precision: Precision
    misread: Misreading = lambda operand, user: None
    choices: dict[Key, Quantity] = field(default_factory=dict)  # outputs and winners that it found
    _expected: dict[Key, Estimate] = field(default_factory=dict)

    def copy(self, misread: Misreading = lambda operand, user: None) -> "StudentStep":
        return StudentStep(dict(self.known), self.precision, misread)

    def read(self, quantity: Quantity, user: Quantity | None = None) -> Estimate:
        if not isinstance(slipped := self.misread(quantity, user), Term | None):
            return Estimate(slipped, self.precision.loss(slipped))
        if quantity.key in self.known:
            return self.known[quantity.key]
        value, slack, after_mistake = self.expected(quantity)
        if not quantity.group.term and round(value, self.precision.decimals) == value:
            return Estimate(value)  # a short given number is copied as it is
        return Estimate(value, slack + self.precision.loss(value), after_mistake)

    def expected(self, quantity: Quantity) -> Estimate:
        """Return what the quantity's term gives on the student's numbers."""
        if quantity.key not in self._expected:
            self._expected[quantity.key] = self._work_out(quantity)
        return self._expected[quantity.key]

    def slipped(self, quantity: Quantity) -> Estimate:
        """Return what the slip makes of a quantity itself, or else of its operands."""
        own = self.misread(quantity, None)
        return self.expected(quantity) if isinstance(own, Term | None) else Estimate(own)

    def as_short_as(self, typed: Typed) -> "StudentStep":
        """Return this step, rounded on the way to as few decimals as `typed` shows."""
        if not FEWEST_DECIMALS <= (decimals := typed.decimals or 0) < self.precision.decimals:
            return self
        shorter = self.precision._replace(decimals=decimals)
        return StudentStep(self.known, shorter, choices=self.choices)

    def write(self, quantity: Quantity, estimate: Estimate) -> None:
        self.known[quantity.key] = estimate
        self._expected.clear()

    def rivals(self, choice: Quantity) -> list[float]:
        """Return what else an output or a winner could be, if rounding tipped a near tie."""
        term = choice.term
        assert term

        def tipped(favoured: Key, way: int) -> float:
            def read(operand: Quantity) -> float:
                value, slack, _after_mistake = self.read(operand)
                return value + way * slack if operand.key == favoured else value - way * slack

            return float(evaluate(term, read))

        keys: list[Key] = []

        def noted(operand: Quantity) -> float:
            keys.append(operand.key)
            return self.read(operand).value

        own = float(evaluate(term, noted))
        return sorted({tipped(key, way) for key in keys for way in (1, -1)} - {own})

    def _work_out(self, quantity: Quantity) -> Estimate:
        wrong = self.misread(quantity, None)
        if (term := wrong if isinstance(wrong, Term) else quantity.term) is None:
            return Estimate(float(quantity.value))
        operands: dict[Key, Estimate] = {}
        jotted: list[float] = []

        def value(nudged: Key | int | None = None) -> float:
            """Evaluate the term with one operand, or the nth jotted number, rounded badly."""
            jotted.clear()

            def read(operand: Quantity) -> float:
                if operand.key not in operands:
                    operands[operand.key] = self.read(operand, quantity)
                value, slack, _after_mistake = operands[operand.key]
                return value + slack if operand.key == nudged else value

            def jot(value: float) -> float:
                jotted.append(value)
                return value + self.precision.loss(value) if len(jotted) - 1 == nudged else value

            return float(evaluate(term, read, jot))

        middle, after_mistake = value(), any(each.after_mistake for each in operands.values())
        if quantity.group.spelled:
            if any(each.slack for each in operands.values()):
                self.choices[quantity.key] = quantity
            return Estimate(middle, 0, after_mistake)
        sources: list[Key | int] = [key for key, each in operands.items() if each.slack]
        counted = {abs(middle), *(abs(each.value) for each in operands.values())}
        uncounted = [(n, v) for n, v in enumerate(jotted) if abs(v) not in counted]
        sources += [n for n, v in uncounted if self.precision.loss(v)]
        most = MOST_DRIFT * self.precision.unit(max(map(abs, [middle, *jotted])))
        drift = sum(abs(value(each) - middle) for each in sources)
        return Estimate(middle, min(drift, most), after_mistake)
