"""Flat views of data with any number of features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models.numeric import Floats


@dataclass(frozen=True)
class Projection:
    """A plane, or a 3-D space, through the mean of the data."""

    basis: Floats  # a unit vector for each axis; zeros for an axis that has nothing to show
    anchor: Floats  # the point of feature space where all axes read 0

    @classmethod
    def through_mean(cls, x: Floats, basis: Floats) -> "Projection":
        mean = (x / max(len(x), 1)).sum(axis=0)
        return cls(basis, mean - (basis @ mean) @ basis)

    @classmethod
    def on_features(cls, x: Floats, axes: Sequence[int]) -> "Projection":
        return cls.through_mean(x, np.equal.outer(axes, np.arange(x.shape[1])).astype(float))

    def project(self, points: Floats) -> Floats:
        return points @ self.basis.T

    def lift(self, points: Floats) -> Floats:
        return self.anchor + points @ self.basis

    def cut(self, bias: float, weights: Floats) -> tuple[float, Floats]:
        """The bias and weights, along the axes, of a linear function within this plane."""
        return bias + float(weights @ self.anchor), self.basis @ weights


@dataclass(frozen=True)
class Components:
    directions: Floats  # components × features, each with its largest entry positive
    deviations: Floats
    shares: Floats  # of the total variance


def principal_components(x: Floats, count: int) -> Components:
    """The first `count` components, padded with zeros where there are fewer features."""
    rows, size = max(len(x), 1), np.abs(x).max(initial=0) or 1.0
    centred = x / size - (x / size).sum(axis=0) / rows
    variances, vectors = np.linalg.eigh(centred.T @ centred / rows)
    variances, vectors = variances[::-1].clip(0), vectors.T[::-1][:count]
    largest = vectors[np.arange(len(vectors)), np.abs(vectors).round(9).argmax(axis=1)]
    missing = count - len(vectors)
    kept = np.pad(variances[:count], (0, missing))
    return Components(
        np.pad(vectors * np.sign(largest)[:, None], ((0, missing), (0, 0))),
        np.sqrt(kept) * size,
        kept / (variances.sum() or 1.0),
    )
