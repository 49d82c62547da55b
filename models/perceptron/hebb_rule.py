"""Hebb's rule: a weight grows where its input and the target agree. Outputs play no part."""

from ..numeric import Floats
from .rule import Step, StepUnit
from .ties import Weights, added_in_turn, summed


class Hebb(StepUnit):
    """w ← w + ρ Σ t x, over all samples, right or wrong."""

    adds_target = True
    uses_outputs = False

    def step(self, w: Weights, x: Floats, t: Floats, rate: float) -> Step:
        a, o = self.respond(w, x)
        return Step(a, o, t, w + rate * summed(t, x))

    def costs(self, a: Floats, o: Floats, t: Floats) -> Floats:
        """Return −t a for each sample. This cost has no bottom, so the rule never stops."""
        return -t * a + 0.0

    def shortcut(self, w: Weights, x: Floats, t: Floats, rate: float) -> Weights:
        return w.along(added_in_turn(w, rate * (t[:, None] * x)))
