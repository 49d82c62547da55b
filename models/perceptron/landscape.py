"""What the plots show: the cost over a plane of weights, and how clearly classes win."""

from dataclasses import dataclass

import numpy as np

from ..numeric import Floats, Ints
from .learner import Perceptron, PerceptronState
from .rule import Rule

MOST_SAMPLES = 400  # that the cost is drawn from


@dataclass(frozen=True)
class Landscape:
    """Two of one unit's weights vary, as p. Sample k has yₖaₖ = offsets[k] + normals[k]·p."""

    offsets: Floats
    normals: Floats
    y: Floats
    rule: Rule

    @classmethod
    def of(cls, learner: Perceptron, weights: Floats, pair: list[int]) -> "Landscape":
        """Return the axes have the notation's signs: along a threshold's, the bias falls."""
        held, signs = weights.copy(), learner.settings.inputs(learner.data).signs
        held[pair] = 0
        normals = np.array([learner.y * learner.inputs[:, i] * signs[i] for i in pair]).T
        offsets = learner.y * np.einsum("ki,i->k", learner.inputs, held)
        return cls(offsets, normals, learner.y, learner.rule)

    @property
    def clearances(self) -> Floats:
        """Sample k is right where clearances[k] + normals[k]·p > 0."""
        return self.offsets - self.rule.zone

    @property
    def stride(self) -> int:
        return (len(self.offsets) - 1) // MOST_SAMPLES + 1 or 1

    def cost(self, points: Floats) -> Floats:
        """Return the cost at each point. For many samples it is estimated from some of them."""
        rule, some = self.rule, slice(None, None, self.stride)
        a = (points @ self.normals[some].T + self.offsets[some]) * self.y[some]
        costs = rule.costs(a, rule.activate(a), self.y[some].clip(rule.low))
        return np.asarray(self.stride * costs.sum(axis=-1) + 0.0)


def leads(learner: Perceptron, state: PerceptronState, features: Floats) -> tuple[Ints, Floats]:
    """Return each input's winning class, and how far its sum is ahead of the next."""
    a, winners = learner.outputs(state, learner.inputs_of(features))
    best = np.sort(a, axis=1)[:, -2:]
    return winners.astype(np.intp), best[:, -1] - best[:, 0]
