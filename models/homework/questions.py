"""What the quiz asks before a phase is shown: a value is hidden, and all its operands are given."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..registry import board_of, working_of
from ..run.timeline import AnyFrame
from ..run.working import FEW_SAMPLES, AnyWorking
from ..tables.numbers import typed_numbers
from ..working import terms
from ..working.board import BoardOptions, Members
from ..working.digits import DIGITS, digits_to_tell
from ..working.printing import digits_for, has_tiny_change, is_long_sum, work_out
from ..working.terms import Quantity, Term
from .checking import typed_entries
from .slips import Slip, StudentRow
from .student_step import Estimate, Precision, StudentStep

MOST_GIVEN = 20  # numbers
MOST_ASKED = 4
CANDIDATES = 4  # of a large map, the best few nodes stand for all
GIVEN_DIGITS = 5  # at least


@dataclass(frozen=True)
class Judgement:
    wrong: Sequence[Quantity]  # those of the asked that were missed
    slips: Sequence[Slip] = ()  # each of which would give all the wrong numbers


@dataclass(frozen=True)
class Question:
    working: AnyWorking
    asked: Sequence[Quantity]
    givens: Sequence[Quantity]
    members: Members | None = None  # if the answer is the set of the asked that are 1

    @property
    def digits(self) -> int:
        """Return the digits that the givens need, to work from and to tell any two apart."""
        needed = [work_out(each, DIGITS, math.inf).digits for each in self.asked]
        pairs = ((a, b) for a in self.givens for b in self.givens if a.group is b.group)
        return max([GIVEN_DIGITS, *needed, *(digits_to_tell(a.value, b.value) for a, b in pairs)])

    @property
    def answer_digits(self) -> int:
        """Return the digits of an answer: three, or enough to show that a weight has moved."""
        return max(map(digits_for, self.asked))

    def may_start(self, text: str) -> bool:
        """Return whether an answer can start with this text, which ends in a letter or a point."""
        names = self.working.label_values() if self.asked[0].group.name == "output" else {}
        if not self.members and any(name.startswith(text.strip().casefold()) for name in names):
            return True
        whole = self.members or self.asked[0].group.spelled  # It may yet be written as 1.0.
        return bool(re.search(r"(?<![\d.])\d+\.$" if whole else r"(?<![\d.])\d*\.$", text))

    def judge(self, text: str) -> Judgement | None:
        """Judge a typed answer. Return None if the text is no answer to this question at all."""
        if (values := self._read(text)) is None:
            return None
        missed = [(q, v) for q, v in zip(self.asked, values, strict=True) if not _is_right(v, q)]
        wrong = [quantity for quantity, _value in missed]
        # A large step has so many ways to slip that one would fit by chance.
        if not missed or not self.working.is_small or len(self.working.x) > FEW_SAMPLES:
            return Judgement(wrong)
        known = {given.key: Estimate(float(given.value)) for given in self.givens}
        row = StudentRow(self.working, StudentStep(known, Precision(12, 12)), {}, {})
        rounding = Precision(12, self.answer_digits)
        slips = [row.slips(q, value, rounding.unit(value)) for q, value in missed]
        named = (slip for slip in slips[0] if all(slip in each for each in slips))
        return Judgement(wrong, [slip for slip in named if slip is not Slip.BATCH])

    def _read(self, text: str) -> list[float] | None:
        if self.members or len(self.asked) == 1:
            entries = typed_entries(self.members or self.asked[0], text, self.working)
            if entries or self.members:  # the comma of a lone number is a decimal mark
                return [typed.value for _quantity, typed in entries] or None
        values = typed_numbers(text.replace("≈", ""))
        return values if values and len(values) == len(self.asked) else None


def _is_right(typed: float, quantity: Quantity) -> bool:
    """A choice or a short exact answer must be hit exactly; a longer one may be rounded."""
    answer, old = float(quantity.value), quantity.old
    if Estimate(answer).allows(typed, 0):
        return True
    if quantity.group.spelled or math.isclose(float(f"{answer:.3g}"), answer, rel_tol=1e-11):
        return False
    moved = old and answer != old.value and not has_tiny_change(quantity)
    if old and moved and abs(typed - answer) >= abs(typed - old.value):
        return False  # it does not show the change
    two_decimals = abs(answer) >= 0.1 and typed == round(answer, 2)
    return two_decimals or abs(typed - answer) <= Precision(300, DIGITS).unit(answer)


def questions(frame: AnyFrame) -> list[Question]:
    """Return the questions about the next frame that can be worked out from a few givens."""
    board, working = board_of(frame, BoardOptions()), working_of(frame)
    found = []
    for asked in (board.asked, board.asked_next):
        if isinstance(asked, Members):
            each = [asked.member(k) for k in range(asked.count)]
            found.append(Question(working, each, _givens(each, "output")[:MOST_GIVEN], asked))
            continue
        asked = _as_changes(asked, working)
        for count in range(min(len(asked), MOST_ASKED), 0, -1):
            givens = _givens(asked[:count])
            finite = all(np.isfinite(each.value) for each in (*givens, *asked[:count]))
            if len(givens) <= MOST_GIVEN and finite:
                found.append(Question(working, asked[:count], givens))
                break
    return found


def _as_changes(asked: Sequence[Quantity], working: AnyWorking) -> Sequence[Quantity]:
    """Ask for the changes instead of the new weights, if one is too tiny to show in its weight."""
    added_to = "moved weight" if working.has("moved weight") else "new weight"
    if any(each.group.name == added_to and has_tiny_change(each) for each in asked):
        return [working.quantity(("change", each.index)) for each in asked]
    return asked


def _givens(asked: Sequence[Quantity], hidden: str = "") -> list[Quantity]:
    """Return the operands by group. One in the group `hidden` is replaced by its own operands."""
    found: dict[object, Quantity] = {}
    for operand in (each for q in asked if q.term for each in _operands(q.term, hidden)):
        found[operand.key] = operand
        if len(found) > 2 * MOST_GIVEN:
            break
    kinds = list(dict.fromkeys(each.group.name for each in found.values()))
    given = (each for each in found.values() if each.symbol != "1")
    return sorted(given, key=lambda each: kinds.index(each.group.name))


def _operands(term: Term, hidden: str) -> Iterator[Quantity]:
    parts: Iterable[Term | float | None] = []
    match term:
        case Quantity() if term.group.name != hidden:
            yield term
        case Quantity():
            parts = [term.term]
        case terms.Inline(quantity):
            parts = [quantity if is_long_sum(quantity) else quantity.term]
        case terms.Operation():
            parts = term.parts
        case terms.When(condition, then, otherwise):
            parts = [then, otherwise, condition]
        case terms.Cases(branches):
            parts = [part for branch in branches for part in branch]
        case terms.Sum():
            parts = map(term.body, term.members().tolist())
        case terms.Best(greatest, _letter, count, body):
            values = terms.evaluate(body(np.arange(count)))
            best = np.argsort(-values if greatest else values, kind="stable")[:CANDIDATES]
            parts = map(body, sorted({*best.tolist(), terms.first_best(values, greatest)}))
    for part in parts:
        if isinstance(part, Term):
            yield from _operands(part, hidden)
