"""Adaline, or the delta rule: a linear unit goes down the slope of its squared error."""

from dataclasses import dataclass

import numpy as np

from ..numeric import Floats
from .rule import Rule, Step
from .ties import Weights, difference, summed, weighted_sum


@dataclass(frozen=True)
class Adaline(Rule):
    """w ← w + ρ Σ (t − a) x. Without the ½ in E = ½ Σ (t − a)², the move is doubled."""

    is_smooth = is_quadratic = True
    halved: bool
    absorb_two: bool  # The 2 is taken to be part of the rate.

    def step(self, w: Weights, x: Floats, t: Floats, rate: float) -> Step:
        a = weighted_sum(w, x)
        e = difference(t, a)
        return Step(a, a, e, w + self.gain * rate * summed(e, x))

    def costs(self, a: Floats, o: Floats, t: Floats) -> Floats:
        return np.square(difference(t, o)) / (2 if self.halved else 1)

    def curvatures(self, o: Floats) -> Floats:
        return np.full_like(o, self.gain)

    @property
    def gain(self) -> float:
        return 1.0 if self.halved or self.absorb_two else 2.0
