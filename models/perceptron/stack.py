"""Many perceptrons take the rule's own steps together. They keep no pocket and seek no cycle."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..run.stack import NUMBERS, Stack
from .learner import Perceptron, PerceptronState
from .ties import Weights

MOST_SKIPPING = 500  # On more samples, a step unit's own shortcut is quicker than a stack.


class PerceptronStack(Stack[Perceptron, PerceptronState]):
    @classmethod
    def most(cls, learner: Perceptron) -> int:
        (samples, inputs), online = learner.inputs.shape, learner.settings.online
        skips = online and not learner.rule.is_smooth and samples > MOST_SKIPPING
        # A single column is summed in another order, and so to other bits.
        if skips or learner.multiclass or inputs == 1:
            return 0
        return int(NUMBERS // (inputs if online else samples * inputs))

    def learn(self, states: Sequence[PerceptronState], stop: int) -> list[PerceptronState]:
        first, step, x, t = self.first, states[0].step, self.first.inputs, self.first.targets
        values, peak = np.array([[(state.weights, state.peak)] for state in states]).transpose(
            2, 0, 1, 3
        )
        w, online = Weights(values, peak, first.settings.holds_bias), first.settings.online
        updates, latest = np.array([(state.updates, state.last_update) for state in states]).T
        for samples, (rates,) in self.stretches(step, stop):
            rate: Any = rates[:, None, None]
            for k in samples[..., None]:
                rows, targets = (x.take(k, axis=0), t.take(k)) if online else (x[None], t[None])
                taken, step = first.rule.step(w, rows, targets, rate), step + 1
                w, erred = taken.w, taken.e.any(axis=-1)
                updates, latest = updates + erred, np.where(erred, step, latest)
        each = zip(states, w.values, w.peak, updates.tolist(), latest.tolist(), strict=True)
        return [
            self._ended(replace(state, weights=v[0], peak=p[0], updates=u, last_update=last), stop)
            for state, v, p, u, last in each
        ]

    def _ended(self, state: PerceptronState, stop: int) -> PerceptronState:
        """A run has converged at the end of its first epoch without a mistake."""
        clock = self.first.clock
        end = (clock.epoch(state.last_update) + bool(state.last_update)) * clock.per_epoch
        converged = self.first.rule.corrects_mistakes and end <= stop
        return replace(state, step=end if converged else stop, converged=converged)
