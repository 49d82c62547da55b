"""The batch map: once in an epoch, each node moves to a weighted mean of all samples."""

import numpy as np

from ..numeric import Floats, Ints
from .rule import Rule, Step


class BatchRule(Rule):
    online = False

    def step(self, w: Floats, x: Floats, y: Ints, rate: float, sigma: float) -> Step:
        return self.to_means(w, x, self.find_winners(w, x, self), sigma)

    def to_means(self, w: Floats, x: Floats, winners: Ints, sigma: float) -> Step:
        """wⱼ ← Σₖ h(cₖ, j) xₖ / Σₖ h(cₖ, j). A node at which no sample pulls stays."""
        hits = np.bincount(winners)
        won = np.flatnonzero(hits)  # Samples with the same winner pull alike, so add them up first.
        sums = np.array([np.bincount(winners, feature)[won] for feature in x.T])
        w, pull = w.copy(), np.zeros(w.shape[1])
        for nodes in np.array_split(np.arange(w.shape[1]), w.shape[1] * len(won) // 2**15 + 1):
            h = self.h(won[:, None], nodes, sigma)
            pull[nodes] = h.max(axis=0)
            pulled = pull[nodes] > 0
            h = h[:, pulled] / pull[nodes[pulled]]  # This cancels, but keeps a tiny h's digits.
            w[:, nodes[pulled]] = sums @ h / (hits[won] @ h)
        moved = self.cleaned(w, np.abs(x).max(axis=0)[:, None]) if self.exact else w
        return Step(winners, self.normalised(moved, pull), moved)
