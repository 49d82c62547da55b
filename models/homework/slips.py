"""Common slips, and how each would work a step.

A slip takes a wrong number or a wrong formula for some quantities. It finds them by the names of
their groups and the shapes of their terms, and so knows no model and no rule.
"""

import math
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, lru_cache

from ..language import N_, _
from ..run.learner import AnyLearner
from ..run.schedule import Schedule
from ..run.working import AnyWorking
from ..working import terms
from ..working.terms import Best, Key, Operation, Quantity, Sum, Term, When, operands
from .student_step import Estimate, Misreading, StudentStep

SUMS = "sum", "score"
FEW_SKIPPED = 4  # up to this many untyped steps, a slip is also tried in each one alone
MANY_SKIPPED = 24  # past this many, only the HABITS are tried, to save time


class Slip(Enum):
    SIGN = N_("The sign is the wrong way round.")
    BIAS = N_("The bias is left out.")
    RATE = N_("The learning rate is left out.")
    OLD_RATE = N_("This uses an earlier learning rate: it has decayed since.")
    STEP_DECAY = N_("The decay is applied after each step. Here it comes after each epoch.")
    EPOCH_DECAY = N_("The decay is applied after each epoch. Here it comes after each step.")
    STALE = N_("This uses the weights from before the last update.")
    EARLY = N_("This uses weights that are already updated. δ goes back through the old ones.")
    ACTIVATION = N_("The activation function is skipped: the weighted sum is taken as the output.")
    SLOPE = N_("f′, the slope of the activation function, is left out of δ.")
    MOMENTUM = N_("The momentum is left out: μ times the previous change is added too.")
    PENALTY = N_("The L2 penalty is left out: λ times the weight is added to its slope.")
    NO_HALF = N_("The ½ of the squared error is left out.")
    EXTRA_HALF = N_("The squared error has no ½ here.")
    NO_TWO = N_("The slope of the squared error is only half as large as it should be: mind the 2.")
    EXTRA_TWO = N_("The slope of the squared error has a factor 2 too many.")
    RIGHT_SAMPLE = N_("This sample is right, so it changes no weight.")
    EVERY_SAMPLE = N_("This rule updates on every sample, even on one that is right.")
    NODE = N_("The wrong node is taken for the winner.")
    NO_NEIGHBOURS = N_("The neighbours are left out. They move too, not only the winner.")
    FULL_PULL = N_("The neighbours are moved in full. Each one's change is multiplied by its h.")
    NO_LENGTH = N_("The node is not divided by its length after the move.")
    ROOT = N_("This is the square root. D is the squared distance.")
    NO_ROOT = N_("The square root is left out. D is the distance itself, not its square.")
    BATCH = N_("This is the batch rule. The online rule updates after every sample.")


HABITS = Slip.SIGN, Slip.BIAS, Slip.RATE, Slip.OLD_RATE, Slip.STEP_DECAY, Slip.EPOCH_DECAY
MOVED = 0.01  # a typed weight that differs by less may only have been rounded
Variant = tuple[Slip, object]  # a slip, and which of its forms it takes
Variants = Iterator[tuple[Variant, Misreading]]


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
        renewed = [*weights, *self.working.handed_on(), *(rate() for rate in rates)]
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
        if quantity.group.name == "cost" and (half := _half_of_square(self.working)):
            slip, factor = (Slip.EXTRA_HALF, 0.5) if half == 1 else (Slip.NO_HALF, 2)
            estimates.append((slip, Estimate(factor * right.value, factor * right.slack)))
        for (slip, _form), misread in self._variants():
            student = self.student.copy(misread)
            student.known.pop(quantity.key, None)
            estimates.append((slip, student.slipped(quantity)))
        estimates += [(slip, each.slipped(quantity)) for slip, each in self._after_skipped_slips]
        differing = ((s, e) for s, e in estimates if not math.isclose(e.value, right.value))
        fitting = {slip for slip, estimate in differing if estimate.allows(typed, unit)}
        return [slip for slip in Slip if slip in fitting]

    @cached_property
    def _after_skipped_slips(self) -> list[tuple[Slip, StudentStep]]:
        """Return this step after each slip, made in every step or in a single skipped one."""
        if not self.skipped:
            return []
        rows = [*self.skipped, self]
        variants = {variant for row in rows for variant, _misread in row._variants()}
        if len(self.skipped) > MANY_SKIPPED:
            variants = {variant for variant in variants if variant[0] in HABITS}
        occasions = [[row.working.step for row in rows]]
        if len(self.skipped) <= FEW_SKIPPED:
            occasions += [[row.working.step] for row in self.skipped]
        return [(each[0], self._replayed(each, steps)) for each in variants for steps in occasions]

    def _replayed(self, variant: Variant, steps: Sequence[int]) -> StudentStep:
        """Work again from the first of `steps` to this step, making the slip in each of `steps`."""
        rows = [row for row in (*self.skipped, self) if row.working.step >= steps[0]]
        row = replace(rows[0], student=rows[0].student.copy())
        for later in (*rows[1:], None):
            found = (misread for each, misread in row._variants() if each == variant)
            if row.working.step in steps and (misread := next(found, None)):
                row = replace(row, student=row.student.copy(misread))
            if later:
                row = row.followed_by(later.working)
        return row.student

    def _variants(self) -> Variants:
        working = self.working
        yield (Slip.SIGN, None), _taking("change", lambda q: -self.student.read(q).value)
        yield from _about_rates(working)
        yield from self._about_weights()
        if working.has("sum"):
            yield from self._about_units()
        for slip, name in (Slip.MOMENTUM, "momentum"), (Slip.PENALTY, "l2"):
            if working.has(name) and working.quantity((name, ())).value:
                yield (slip, None), _taking(name, _always(0))
        if working.has("wrong") and working.single:
            yield from self._about_right_samples()
        if working.has("winner"):
            yield from self._about_winners()
        if working.has("length of node"):
            yield (Slip.NO_LENGTH, None), _taking("length of node", _always(1))
        if working.has("pull"):
            yield from _about_neighbours(working)

    def _about_weights(self) -> Variants:
        working, finding = self.working, (*SUMS, "delta", "change")

        def weights(value: Callable[[Quantity], float | None], users: Container[str]) -> Misreading:
            def misread(operand: Quantity, user: Quantity | None) -> float | None:
                wanted = operand.group.name == "weight" and user and user.group.name in users
                return value(operand) if wanted else None

            return misread

        def earlier(values: Mapping[Key, Estimate]) -> Callable[[Quantity], float]:
            return lambda weight: values.get(weight.key, Estimate(weight.value)).value

        def no_bias(weight: Quantity) -> float | None:
            return 0 if working.is_bias(weight) else None

        def updated(weight: Quantity) -> float:
            return self.student.read(working.quantity(("new weight", weight.key[1]))).value

        if working.has("sum"):
            yield (Slip.BIAS, "sum"), weights(no_bias, SUMS)
            yield (Slip.BIAS, "update"), _taking("change", no_bias)
        if working.has("delta"):
            yield (Slip.EARLY, None), weights(updated, ["delta"])
        for users in (SUMS, (*SUMS, "delta"), finding, (*finding, "new weight")):
            yield (Slip.STALE, users), weights(earlier(self.stale), users)
        if working.learner.settings.online:
            yield (Slip.BATCH, "opening"), weights(earlier(self.opening), finding)
            if not working.learner.clock.ends_epoch(working.step) and not self._has_moved():
                yield (Slip.BATCH, "waiting"), _taking("change", lambda change: 0)

    def _has_moved(self) -> bool:
        """Return whether the student has typed a change in this step, or a weight that changed."""
        known = self.student.known
        return any(
            (name == "change" and typed.value != 0)
            or (name == "new weight" and abs(typed.value - known["weight", index].value) > MOVED)
            for (name, index), typed in known.items()
        )

    def _about_units(self) -> Variants:
        """A weight's index starts with its layer, if there are layers, and so does a unit's."""
        working = self.working
        layers = sorted({weight.index[:-2] for weight in working.new_weights()})

        def skipping(chosen: Container[object], activation: bool, slope: bool) -> Misreading:
            def misread(operand: Quantity, user: Quantity | None) -> Term | float | None:
                name, term = operand.group.name, None
                if name == "wrong":  # A sum is not compared with a target.
                    return self.student.read(operand).value
                if not user and name in ("output", "delta") and operand.index[1:-1] in chosen:
                    term = operand.term
                if term and name == "output" and activation and not isinstance(term, Best):
                    return next((q for q in operands(term) if q.group.name == "sum"), None)
                return _without_slope(term) if term and name == "delta" and slope else None

            return misread

        for chosen in dict.fromkeys([tuple(layers), *((layer,) for layer in layers)]):
            yield (Slip.ACTIVATION, chosen), skipping(chosen, activation=True, slope=False)
            if working.has("delta"):
                yield (Slip.SLOPE, chosen), skipping(chosen, activation=False, slope=True)
        if _half_of_square(working):
            name = "delta" if working.has("delta") else "push"
            for slip, factor in (Slip.NO_TWO, 0.5), (Slip.EXTRA_TWO, 2):
                yield (slip, None), _scaling(name, layers[-1], factor)

    def _about_right_samples(self) -> Variants:
        wrong, target = (self.working.quantity((name, (0,))) for name in ("wrong", "target"))
        if self.student.read(wrong).value:
            return
        error = self.working.quantity(("error", (0, 0))).term
        if error and operands(error) == [target]:  # The output has no say in the update.
            yield (Slip.EVERY_SAMPLE, None), _taking("change", lambda change: 0)
            return
        label = 1 if target.value > 0 else -1
        yield (Slip.RIGHT_SAMPLE, 1), _taking("error", lambda error: label)
        yield (Slip.RIGHT_SAMPLE, 2), _taking("error", lambda error: 2 * label)

    def _about_winners(self) -> Variants:
        winner, read = self.working.quantity(("winner", (0,))), self.student.read
        if not isinstance(best := winner.term, Best):
            return
        if not isinstance(self.working.quantity(("score", (0, 0))).term, Sum):
            yield (Slip.NO_ROOT, None), _taking("score", lambda d: read(d).value ** 2)
        elif not best.greatest:
            yield (Slip.ROOT, None), _taking("score", lambda d: math.sqrt(abs(read(d).value)))
        opposite = replace(best, greatest=not best.greatest)
        yield (Slip.NODE, "worst"), _taking("winner", lambda winner: opposite)
        for node in range(best.count):
            yield (Slip.NODE, node), _taking("winner", _always(terms.Constant(node + 1)))


def _taking(name: str, wrong: Callable[[Quantity], Term | float | None]) -> Misreading:
    """Take what `wrong` gives for each quantity of a group."""
    return lambda operand, user: wrong(operand) if operand.group.name == name else None


def _always(value: Term | float) -> Callable[[Quantity], Term | float]:
    return lambda quantity: value


def _scaling(name: str, layer: tuple[int, ...], factor: float) -> Misreading:
    return _taking(name, lambda q: q.term and factor * q.term if q.index[1:-1] == layer else None)


def _about_rates(working: AnyWorking) -> Variants:
    rates = working.learner.schedules["rate"]
    yield (Slip.RATE, None), _taking("rate", _always(1))
    if not rates.is_constant:
        for form, step in ("first", 1), ("last", working.step - rates.stride):
            yield (Slip.OLD_RATE, form), _taking("rate", _always(rates.at(step)))
    others = _other_schedules(working.learner)

    def decayed(operand: Quantity, user: Quantity | None) -> float | None:
        if (name := operand.group.name) not in others:
            return None
        is_next = operand.group is not working.rates[name]  # The quiz asks for the next step's.
        return others[name].at(working.step + is_next)

    if others:
        yield (Slip.EPOCH_DECAY if rates.each_step else Slip.STEP_DECAY, None), decayed


@lru_cache(maxsize=1)
def _other_schedules(learner: AnyLearner) -> dict[str, Schedule]:
    """Return the schedules that decay, with each step in place of each epoch, or the reverse."""
    each = "epoch" if learner.schedules["rate"].each_step else "step"
    others = replace(learner.settings, decay_each=each).schedules(learner.data)
    return {name: other for name, other in others.items() if not other.is_constant}


def _about_neighbours(working: AnyWorking) -> Variants:
    def pulled(by: Callable[[Term], Term | float]) -> Misreading:
        def formula(pull: Quantity) -> Term:
            (k, j), own = pull.index, pull.term
            assert own
            return When(terms.EQUAL(working.quantity(("winner", (k,))), j + 1), own, by(own))

        return _taking("pull", formula)

    yield (Slip.NO_NEIGHBOURS, None), pulled(lambda h: 0)
    yield (Slip.FULL_PULL, None), pulled(lambda h: terms.ABOVE(h, 0))


def _without_slope(delta: Term) -> Term:
    """Remove the last factors, or the condition, that depend on nothing but a unit's output."""
    if isinstance(delta, When):
        return delta.then
    if isinstance(delta, Operation) and delta.operator is terms.TIMES:
        first, last = delta.parts
        if {each.group.name for each in operands(last)} == {"output"}:
            return _without_slope(first)
    return delta


def _half_of_square(working: AnyWorking) -> float | None:
    """Return the ½ or the 1 that stands before a squared error, or None for any other cost."""
    cost, factor = working.quantity(("own cost", (0,))).term, 1.0
    if isinstance(cost, Operation) and cost.operator is terms.HALF:
        cost, factor = cost.parts[0], 0.5
    square = cost.body(0) if isinstance(cost, Sum) else cost
    return factor if isinstance(square, Operation) and square.operator is terms.SQUARED else None
