"""Many online maps take the rule's shortcut together. Here w is features × runs × nodes."""

from collections.abc import Sequence

import numpy as np

from ..numeric import Floats, Ints
from ..run.learner import State
from ..run.stack import NUMBERS, Stack
from .fast import MOST_TABULATED, ties
from .learner import Som
from .online_rule import OnlineRule
from .rule import Pulls, Rounds

MOST_PULLS = 2**22  # tabulated for a whole stack


class SomStack(Stack[Som, State]):
    @classmethod
    def most(cls, learner: Som) -> int:
        rule, nodes = learner.rule, learner.settings.nodes
        plain = rule.match == "distance" and not (rule.normalise or rule.exact)
        if not (plain and isinstance(rule, OnlineRule) and nodes <= MOST_TABULATED):
            return 0
        return min(NUMBERS // learner.settings.weight_count(learner.data), MOST_PULLS // nodes**2)

    def learn(self, states: Sequence[State], stop: int) -> list[State]:
        w, tabulated = np.stack([state.weights.T for state in states], axis=1).copy(), None
        for samples, rates in self.stretches(states[0].step, stop):
            if rates is not tabulated:
                tabulated, pulls = rates, self._pulls(*rates)
            self.first.rule.shortcut(w, self._rounds(w, samples), 0, pulls)
        return [State(weights=each.copy(), step=stop) for each in w.transpose(1, 2, 0)]

    def _rounds(self, w: Floats, samples: Ints) -> Rounds:
        gap, squares, x = np.empty_like(w), np.empty_like(w), self.first.x[samples].mT
        for sample, lengths in zip(x[..., None], self.first.x_lengths[samples], strict=True):
            gap[...] = sample  # Copying first is quicker than subtracting across the nodes.
            gap -= w
            d, *others = np.square(gap, squares)
            for each in others:
                d += each
            least, tied = ties(d, lengths)
            yield gap, least if tied is None else tied.argmax(axis=1), 0

    def _pulls(self, rates: Floats, radii: Floats) -> Pulls:
        """Look up α h for all runs' winners at once. Runs with the same α and σ share a table."""
        lattice, rule = self.first.lattice, self.first.rule
        pairs, places = np.unique(np.column_stack([rates, radii]), axis=0, return_inverse=True)
        h = {sigma: rule.h_at(*lattice.gaps, sigma).ravel() for sigma in set(radii.tolist())}
        tables = np.array([rate * h[sigma] for rate, sigma in pairs.tolist()])
        rows = tables.take(lattice.pair_places, axis=1).reshape(-1, len(lattice))
        firsts = places.ravel() * len(lattice)
        return lambda winners: rows.take(firsts + winners, axis=0)
