"""Common slips. Each is a way to misread an operand, so it needs to know no model."""

import math
import operator
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from models.homework.student_step import Estimate, Misreading, StudentStep
from models.language import N_, _
from models.run.working import AnyWorking
from models.working.terms import Best, Key, Quantity, evaluate

SUMS = "sum", "score"
FEW_SKIPPED = 4  # up to this many untyped steps, a slip is also tried in each one alone
MANY_SKIPPED = 24  # past this many, only the HABITS are tried, to save time


class Slip(Enum):
    SIGN = N_("The sign is the wrong way round.")
    BIAS = N_("The bias is left out.")
    RATE = N_("The learning rate is left out.")
    OLD_RATE = N_("This uses an earlier learning rate: it has decayed since.")
    STALE = N_("This uses the weights from before the last update.")
    EARLY = N_("This uses weights that are already updated. δ goes back through the old ones.")
    RIGHT_SAMPLE = N_("This sample is right, so it changes no weight.")
    NODE = N_("The wrong node is taken for the winner.")
    ROOT = N_("This is the square root. D is the squared distance.")
    BATCH = N_("This is the batch rule. The online rule updates after every sample.")


HABITS = Slip.SIGN, Slip.BIAS, Slip.RATE, Slip.OLD_RATE
Variant = tuple[Slip, object]  # a slip, and which of its forms it takes


def explanation(slips: Sequence[Slip]) -> str:
    """Name the one slip that fits, or number all that fit as alternatives."""
    if len(slips) < 2:
        return "".join(_(slip.value) for slip in slips)
    numbered = (f"({number}) {_(slip.value)}" for number, slip in enumerate(slips, 1))
    return " ".join([_("Any one of these would give your number."), *numbered])


@dataclass(frozen=True)
class StudentRow:
    """A step as the student has worked it so far."""

    working: AnyWorking
    student: StudentStep
    stale: Mapping[Key, Estimate]  # the weights before their last change
    opening: Mapping[Key, Estimate]  # and at the start of the epoch
    skipped: Sequence["StudentRow"] = ()  # the steps just before, of which nothing is typed

    def followed_by(self, working: AnyWorking) -> "StudentRow":
        """Return the next step, which starts from the weights and the rates that this one gives."""
        weights, rates = self.working.new_weights(), self.working.rates.values()
        renewed = [*weights, *(rate() for rate in rates)]
        before = self.student.known
        after = {new.old.key: self.student.read(new) for new in renewed if new.old}
        moved = any(after[w.old.key].value != before[w.old.key].value for w in weights if w.old)
        opening = after if working.learner.clock.turn(working.step) == 1 else self.opening
        student = StudentStep(dict(after), self.student.precision)
        return StudentRow(working, student, before if moved else self.stale, opening)

    def slips(self, quantity: Quantity, typed: float, unit: float) -> list[Slip]:
        """Return the slips that give the typed number, in this step or in the skipped ones."""
        right, estimates = self.student.expected(quantity), []
        if not quantity.old:
            estimates.append((Slip.SIGN, right._replace(value=-right.value)))
        for (slip, _form), misread in self._misreadings():
            student = self.student.copy(misread)
            student.known.pop(quantity.key, None)
            estimates.append((slip, student.slipped(quantity)))
        estimates += [(slip, each.slipped(quantity)) for slip, each in self._after_skipped_slips]
        fitting = {s for s, e in estimates if e.value != right.value and e.allows(typed, unit)}
        return [slip for slip in Slip if slip in fitting]

    @cached_property
    def _after_skipped_slips(self) -> list[tuple[Slip, StudentStep]]:
        """Return this step after each slip, made in every step or in a single skipped one."""
        if not self.skipped:
            return []
        rows = [*self.skipped, self]
        variants = {variant for row in rows for variant, _misread in row._misreadings()}
        if len(self.skipped) > MANY_SKIPPED:
            variants = {variant for variant in variants if variant[0] in HABITS}
        occasions = [[row.working.step for row in rows]]
        if len(self.skipped) <= FEW_SKIPPED:
            occasions += [[row.working.step] for row in self.skipped]
        return [
            (variant[0], self._replayed(variant, steps))
            for variant in variants
            for steps in occasions
        ]

    def _replayed(self, variant: Variant, steps: Sequence[int]) -> StudentStep:
        """Work again from the first of `steps` to this step, making the slip in each of `steps`."""
        rows = [row for row in (*self.skipped, self) if row.working.step >= steps[0]]
        row = replace(rows[0], student=rows[0].student.copy())
        for later in (*rows[1:], None):
            if row.working.step in steps and (misread := dict(row._misreadings()).get(variant)):
                row = replace(row, student=row.student.copy(misread))
            if later:
                row = row.followed_by(later.working)
        return row.student

    def _misreadings(self) -> Iterator[tuple[Variant, Misreading]]:
        working, student = self.working, self.student

        def taking(name: str, value: float) -> Misreading:
            return lambda operand, user: value if operand.group.name == name else None

        def changing(name: str, change: Callable[[float], float]) -> Misreading:
            return lambda q, user: change(student.read(q).value) if q.group.name == name else None

        def weights(values: Mapping[Key, Estimate], users: Container[str]) -> Misreading:
            def misread(operand: Quantity, user: Quantity | None) -> float | None:
                wanted = operand.group.name == "weight" and user and user.group.name in users
                return values.get(operand.key, Estimate(operand.value)).value if wanted else None

            return misread

        def without_bias(operand: Quantity, user: Quantity | None) -> float | None:
            summed = operand.group.name == "weight" and user and user.group.name in SUMS
            return 0 if summed and working.is_bias(operand) else None

        def bias_held(operand: Quantity, user: Quantity | None) -> float | None:
            return 0 if operand.group.name == "change" and working.is_bias(operand) else None

        def early(operand: Quantity, user: Quantity | None) -> float | None:
            if operand.group.name != "weight" or not user or user.group.name != "delta":
                return None
            return student.read(working.quantity(("new weight", operand.key[1]))).value

        yield (Slip.SIGN, None), changing("change", operator.neg)
        yield (Slip.RATE, None), taking("rate", 1)
        rates = working.learner.schedules["rate"]
        if not rates.is_constant:
            yield (Slip.OLD_RATE, "first"), taking("rate", rates.at(1))
            yield (Slip.OLD_RATE, "last"), taking("rate", rates.at(working.step - rates.stride))
        judged = working.has("wrong") and working.single
        if judged and not student.read(working.quantity(("wrong", (0,)))).value:
            label = 1 if working.quantity(("target", (0,))).value > 0 else -1
            for factor in (1, 2):
                yield (Slip.RIGHT_SAMPLE, factor), taking("error", factor * label)
        best = working.quantity(("winner", (0,))).term if working.has("winner") else None
        if isinstance(best, Best):
            yield (Slip.ROOT, None), changing("score", lambda d: math.sqrt(abs(d)))
            opposite = replace(best, greatest=not best.greatest)
            worst = evaluate(opposite, lambda q: student.read(q).value)
            yield (Slip.NODE, "worst"), taking("winner", float(worst))
            for node in range(best.count):
                yield (Slip.NODE, node), taking("winner", node + 1)
        if working.learner.settings.needs_labels:
            yield (Slip.BIAS, "sum"), without_bias
            yield (Slip.BIAS, "update"), bias_held
        if working.has("delta"):
            yield (Slip.EARLY, None), early
        finding = *SUMS, "delta", "change"
        for users in (SUMS, (*SUMS, "delta"), finding, (*finding, "new weight")):
            yield (Slip.STALE, users), weights(self.stale, users)
        if working.learner.settings.online:
            yield (Slip.BATCH, "opening"), weights(self.opening, finding)
            if not working.learner.clock.ends_epoch(working.step):
                yield (Slip.BATCH, "waiting"), taking("change", 0)
