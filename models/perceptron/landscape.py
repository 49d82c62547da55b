"""What the plots survey: the cost over a plane of weights, and how clearly classes win."""

from dataclasses import dataclass

import numpy as np

from models.numeric import Floats, Ints
from models.perceptron.learner import Perceptron, PerceptronState
from models.perceptron.rule import Rule, costs, respond

MOST_SAMPLES = 400  # that the cost is drawn from


@dataclass(frozen=True)
class Landscape:
    """Two of one unit's weights vary, as p. Sample k has yₖaₖ = offsets[k] + normals[k]·p."""

    offsets: Floats
    normals: Floats
    rule: Rule

    @classmethod
    def of(cls, learner: Perceptron, weights: Floats, pair: list[int]) -> "Landscape":
        """The axes have the notation's signs: along a threshold's, the bias falls."""
        held, signs = weights.copy(), learner.settings.inputs(learner.data).signs
        held[pair] = 0
        normals = np.array([learner.y * learner.inputs[:, i] * signs[i] for i in pair]).T
        return cls(learner.y * np.einsum("ki,i->k", learner.inputs, held), normals, learner.rule)

    @property
    def clearances(self) -> Floats:
        """Sample k is right where clearances[k] + normals[k]·p > 0."""
        return self.offsets - self.rule.dead_zone

    @property
    def stride(self) -> int:
        return (len(self.offsets) - 1) // MOST_SAMPLES + 1 or 1

    def cost(self, points: Floats) -> Floats:
        """At each point; for many samples, an estimate from every `stride`-th."""
        heights = points @ self.normals[:: self.stride].T + self.offsets[:: self.stride]
        if self.rule.unit == "step":
            each = -heights * (heights <= self.rule.dead_zone)
        else:  # a sample costs what a positive one with the sum yₖaₖ would
            each = costs(heights, heights, np.ones(1), self.rule)
        return np.asarray(self.stride * each.sum(axis=-1) + 0.0)


def leads(learner: Perceptron, state: PerceptronState, features: Floats) -> tuple[Ints, Floats]:
    """With a unit for each class: each input's winner, and how far its sum is ahead of the next."""
    a, winners = respond(state.weights, state.peak, learner.inputs_of(features), learner.rule)
    best = np.sort(a, axis=1)[:, -2:]
    return winners.astype(np.intp), best[:, -1] - best[:, 0]
