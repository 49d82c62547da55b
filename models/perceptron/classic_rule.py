"""Rosenblatt's rule: each wrong sample is added to the weights, or taken from them."""

import numpy as np

from ..numeric import Floats
from .rule import Step, StepUnit
from .ties import Weights, summed


class Classic(StepUnit):
    """w ← w + ρ Σ t x, over the wrong samples, whose targets t are ±1."""

    corrects_mistakes = adds_target = True

    def step(self, w: Weights, x: Floats, t: Floats, rate: float) -> Step:
        a, o = self.respond(w, x)
        e = np.where(o != t, t, 0.0)
        return Step(a, o, e, w + rate * summed(e, x))

    def costs(self, a: Floats, o: Floats, t: Floats) -> Floats:
        """A wrong sample costs as much as its sum is on the wrong side."""
        return np.where(o == t, 0.0, np.where(t > 0, -a, a)) + 0.0

    @property
    def mistake(self) -> float:
        return 1.0

    @property
    def keeps_bound(self) -> bool:
        return not self.zone


class ClassicByError(Classic):
    """w ← w + ρ Σ (t − o) x"""

    adds_target = False

    def step(self, w: Weights, x: Floats, t: Floats, rate: float) -> Step:
        a, o = self.respond(w, x)
        e = t - o
        return Step(a, o, e, w + rate * summed(e, x))

    @property
    def mistake(self) -> float:
        return 1 - self.low

    @property
    def keeps_bound(self) -> bool:
        return self.at_zero != "wrong"  # An output of 0 makes an error of half the size.
