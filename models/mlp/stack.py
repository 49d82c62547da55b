"""Many networks learn together: online by the shortcut, and otherwise by the rule itself."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..numeric import Floats
from ..run.stack import NUMBERS, Stack
from . import fast, rule
from .learner import Mlp, MlpState


class MlpStack(Stack[Mlp, MlpState]):
    @classmethod
    def most(cls, learner: Mlp) -> int:
        samples = 1 if learner.settings.online else len(learner.x)
        numbers = learner.settings.weight_count(learner.data) + samples * len(learner.units)
        return 0 if learner.by_hand else NUMBERS // numbers

    def learn(self, states: Sequence[MlpState], stop: int) -> list[MlpState]:
        first, x, t = self.first, self.first.extended(self.first.x), self.first.targets
        weights, changes = np.array([(s.weights, s.changes) for s in states]).swapaxes(0, 1)
        for samples, (rates,) in self.stretches(states[0].step, stop):
            if first.settings.online and not first.rule.exact:
                given = first.shapes, x[samples], t[samples], rates[:, None], first.rule
                weights, changes = fast.learn(weights, changes, *given)
                continue
            for k in samples[..., None] if first.settings.online else [slice(None)]:
                weights, changes = self._step(weights, changes, x[k], t[k], rates[:, None, None])
        return [first.checked(*each, stop) for each in zip(weights, changes, strict=True)]

    def _step(
        self, weights: Floats, changes: Floats, x: Floats, t: Floats, rates: Any
    ) -> tuple[Floats, Floats]:
        first = self.first
        taken = rule.step(first.layers(weights), first.layers(changes), x, t, rates, first.rule)
        weights, last = (
            np.hstack([layer.reshape(len(weights), -1) for layer in layers])
            for layers in (taken.layers, taken.changes)
        )
        return weights, last if first.rule.momentum else changes
