"""Kohonen's rule: after each sample, the winner and its neighbours move towards it."""

import numpy as np

from models.numeric import Floats
from models.som.rule import Pulls, Rounds, Rule, Step


class OnlineRule(Rule):
    def step(self, w: Floats, x: Floats, rate: float, sigma: float) -> Step:
        """wᵢⱼ ← wᵢⱼ + α h(c, j) (xᵢ − wᵢⱼ), where c is the winner for the one sample x."""
        scores, c = self.compete(w, x[0])
        h = self.h(c, np.arange(w.shape[1]), sigma)
        moved = w + rate * h * (x.T - w)
        return Step(np.array([c]), self.cleaned(moved, w), scores, h)

    def shortcut(self, w: Floats, rounds: Rounds, rate: float, sigma: float, pulls: Pulls) -> bool:
        pull = pulls(rate, sigma)
        for gap, c in rounds:
            gap *= pull(c)
            w += gap
        return True
