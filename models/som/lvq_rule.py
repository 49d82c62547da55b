"""LVQ1: each node has a class. The winner moves towards its own class, and away from others."""

import numpy as np

from ..numeric import Floats, Ints
from .rule import Pulls, Rounds, Rule, Step


class LvqRule(Rule):
    supervised = True
    uses_lattice = False

    def step(self, w: Floats, x: Floats, y: Ints, rate: float, sigma: float) -> Step:
        """The winner moves by α (x − w) if its class is the sample's, and else by −α (x − w)."""
        scores, c = self.compete(w, x[0])
        h = np.zeros(w.shape[1])
        h[c] = 1 if self.classes[c] == y[0] else -1
        moved = self.cleaned(w + rate * h * (x.T - w), w)
        return Step(np.array([c]), self.normalised(moved, rate * h), moved, scores, h)

    def shortcut(self, w: Floats, rounds: Rounds, rate: float, pulls: Pulls) -> bool:
        for gap, c, label in rounds:
            pull = np.zeros(w.shape[1])
            pull[c] = rate if self.classes[c] == label else -rate
            gap *= pull
            w += gap
            if self.normalise:
                self.normalised(w, pull, out=w)
        return True
