"""The cost over a plane in weight space, on which two weights vary and the others are held."""

from dataclasses import dataclass

import numpy as np

from models.numeric import Floats
from models.perceptron.learner import Perceptron

MOST_SAMPLES = 400  # that the cost is drawn from


@dataclass(frozen=True)
class Landscape:
    """Sample k is on its right side at the point p where offsets[k] + normals[k]·p > 0."""

    offsets: Floats
    normals: Floats

    @classmethod
    def of(cls, learner: Perceptron, weights: Floats, pair: list[int]) -> "Landscape":
        held = weights.copy()
        held[pair] = 0
        normals = np.array([learner.y * learner.inputs[:, i] for i in pair]).T
        return cls(learner.y * np.einsum("ki,i->k", learner.inputs, held), normals)

    @property
    def stride(self) -> int:
        return (len(self.offsets) - 1) // MOST_SAMPLES + 1 or 1

    def cost(self, points: Floats) -> Floats:
        """J at each point; for many samples, an estimate from every `stride`-th."""
        heights = points @ self.normals[:: self.stride].T + self.offsets[:: self.stride]
        costs: Floats = -self.stride * heights.clip(max=0).sum(axis=-1)
        return costs
