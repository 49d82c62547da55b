"""Logistic regression: a sigmoid unit goes down the slope of its cross-entropy."""

import numpy as np

from ..numeric import Floats, sigmoid
from .rule import Rule, Step
from .ties import Weights, difference, summed


class Logistic(Rule):
    """w ← w + ρ Σ (t − o) x, where o is the sigmoid of a, and t is 1 or 0."""

    is_smooth = True

    def step(self, w: Weights, x: Floats, t: Floats, rate: float) -> Step:
        a, o = self.respond(w, x)
        e = difference(t, o)
        return Step(a, o, e, w + rate * summed(e, x))

    def activate(self, a: Floats) -> Floats:
        return sigmoid(a)

    def costs(self, a: Floats, o: Floats, t: Floats) -> Floats:
        """A sample costs −ln o if t = 1, and −ln(1 − o) if t = 0."""
        return np.logaddexp(0, np.where(t > 0, -a, a))

    def curvatures(self, o: Floats) -> Floats:
        return o * (1 - o)

    @property
    def low(self) -> float:
        return 0.0
