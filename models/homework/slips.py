"""Common slips. Each is a way to misread an operand, so it needs to know no model."""

import math
import operator
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from models.homework.hand import Estimate, Hand, Misreading, Typed
from models.language import N_
from models.run.working import AnyWorking
from models.working.terms import Best, Key, Quantity

SUMS = "sum", "score"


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


HABITS = Slip.SIGN, Slip.BIAS, Slip.RATE, Slip.OLD_RATE  # can be told without the steps between


@dataclass(frozen=True)
class Row:
    """A step as the student has worked it so far."""

    working: AnyWorking
    hand: Hand
    stale: Mapping[Key, Estimate]  # the weights before their last change
    opening: Mapping[Key, Estimate]  # and at the start of the epoch
    skipped: Sequence["Row"] = ()  # the steps just before, of which nothing is typed

    def handed_on(self) -> dict[Key, Estimate]:
        """The weights and the rates that the next step starts from."""
        renewed = [*self.working.new_weights(), *(pace() for pace in self.working.paces.values())]
        return {new.old.key: self.hand.read(new) for new in renewed if new.old}

    def slips(self, quantity: Quantity, typed: Typed, unit: float) -> list[Slip]:
        """Those that give exactly the typed number."""
        if self.skipped:
            return [s for s in HABITS if self._habit(s, quantity).allows(typed.value, unit)]
        found = []
        for slip, misread in self._misreadings(quantity):
            hand = Hand(dict(self.hand.known), self.hand.precision, misread)
            hand.known.pop(quantity.key, None)
            own = misread(quantity, None)
            estimate = hand.expected(quantity) if own is None else Estimate(own)
            changed = estimate.value != self.hand.expected(quantity).value
            if changed and slip not in found and estimate.allows(typed.value, unit):
                found.append(slip)
        return found

    def _habit(self, slip: Slip, quantity: Quantity) -> Estimate:
        """What comes of making the slip in each of the skipped steps, and in this one."""
        known = dict(self.skipped[0].hand.known)
        for row in (*self.skipped, self):
            row = replace(row, hand=Hand(known, row.hand.precision))
            misread = next(way for each, way in row._misreadings(quantity) if each is slip)
            row = replace(row, hand=Hand(known, row.hand.precision, misread))
            known = row.handed_on()
        return row.hand.expected(quantity)

    def _misreadings(self, quantity: Quantity) -> Iterator[tuple[Slip, Misreading]]:
        working, hand = self.working, self.hand

        def taking(name: str, value: float) -> Misreading:
            return lambda operand, user: value if operand.family.name == name else None

        def changing(name: str, change: Callable[[float], float]) -> Misreading:
            return lambda q, user: change(hand.read(q).value) if q.family.name == name else None

        def weights(values: Mapping[Key, Estimate], users: Container[str]) -> Misreading:
            def misread(operand: Quantity, user: Quantity | None) -> float | None:
                wanted = operand.family.name == "weight" and user and user.family.name in users
                return values.get(operand.key, Estimate(operand.value)).value if wanted else None

            return misread

        def without_bias(operand: Quantity, user: Quantity | None) -> float | None:
            summed = operand.family.name == "weight" and user and user.family.name in SUMS
            return 0 if summed and working.is_bias(operand) else None

        def bias_held(operand: Quantity, user: Quantity | None) -> float | None:
            return 0 if operand.family.name == "change" and working.is_bias(operand) else None

        def early(operand: Quantity, user: Quantity | None) -> float | None:
            if operand.family.name != "weight" or not user or user.family.name != "delta":
                return None
            return hand.read(working.quantity(("new weight", operand.key[1]))).value

        yield Slip.SIGN, changing("change" if quantity.old else quantity.family.name, operator.neg)
        yield Slip.RATE, taking("rate", 1)
        yield Slip.ROOT, changing("score", lambda d: math.sqrt(abs(d)))
        rates = working.learner.schedules["rate"]
        for step in (1, working.step - rates.stride):
            yield Slip.OLD_RATE, taking("rate", rates.at(step))
        if (
            working.has("wrong")
            and working.single
            and not hand.read(working.quantity(("wrong", (0,)))).value
        ):
            label = 1 if working.quantity(("target", (0,))).value > 0 else -1
            for error in (label, 2 * label):
                yield Slip.RIGHT_SAMPLE, taking("error", error)
        if working.has("winner") and isinstance(
            best := working.quantity(("winner", (0,))).term, Best
        ):
            for node in range(min(best.count, 100)):
                yield Slip.NODE, taking("winner", node + 1)
        yield Slip.BIAS, without_bias
        yield Slip.BIAS, bias_held
        yield Slip.EARLY, early
        finding = *SUMS, "delta", "change"
        for users in (SUMS, finding, (*finding, "new weight")):
            yield Slip.STALE, weights(self.stale, users)
        if working.learner.settings.online:
            yield Slip.BATCH, weights(self.opening, finding)
            if not working.learner.clock.ends_epoch(working.step):
                yield Slip.BATCH, taking("change", 0)
