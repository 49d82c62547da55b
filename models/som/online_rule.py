"""Kohonen's rule: after each sample, the winner and its neighbours move towards it."""

import numpy as np

from ..numeric import Floats, Ints
from .rule import Pulls, Rounds, Rule, Step


class OnlineRule(Rule):
    def step(self, w: Floats, x: Floats, y: Ints, rate: float, sigma: float) -> Step:
        """wᵢⱼ ← wᵢⱼ + α h(c, j) (xᵢ − wᵢⱼ), where c is the winner for the one sample x."""
        scores, c = self.compete(w, x[0])
        h = self.h(c, np.arange(w.shape[1]), sigma)
        moved = self.cleaned(w + rate * h * (x.T - w), w)
        return Step(np.array([c]), self.normalised(moved, rate * h), moved, scores, h)

    def shortcut(self, w: Floats, rounds: Rounds, rate: float, pulls: Pulls) -> bool:
        for gap, c, _label in rounds:
            pull = pulls(c)
            gap *= pull
            w += gap
            if self.normalise:
                self.normalised(w, pull, out=w)
        return True
