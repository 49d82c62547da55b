"""Many networks take the rule's own steps together."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from models.mlp import rule
from models.mlp.learner import Mlp, MlpState
from models.run.stack import NUMBERS, Stack


class MlpStack(Stack[Mlp, MlpState]):
    @classmethod
    def most(cls, learner: Mlp) -> int:
        samples = 1 if learner.settings.online else len(learner.x)
        numbers = learner.settings.weight_count(learner.data) + samples * len(learner.units)
        return 0 if learner.by_hand else NUMBERS // numbers

    def learn(self, states: Sequence[MlpState], stop: int) -> list[MlpState]:
        first, online = self.first, self.first.settings.online
        x, t = first.extended(first.x), first.targets
        layers = first.layers(np.array([state.weights for state in states]))
        changes = first.layers(np.array([state.changes for state in states]))
        for samples, (rates,) in self.stretches(states[0].step, stop):
            rate: Any = rates[:, None, None]
            for k in samples[..., None]:
                rows, targets = (x.take(k, axis=0), t.take(k, axis=0)) if online else (x, t)
                *_, changes, layers = rule.step(layers, changes, rows, targets, rate, first.rule)
        weights, last = (
            np.hstack([layer.reshape(len(states), -1) for layer in each])
            for each in (layers, changes)
        )
        return [
            first.checked(w, change if first.rule.momentum else state.changes, stop)
            for w, change, state in zip(weights, last, states, strict=True)
        ]
