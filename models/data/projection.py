"""Flat views of data with any number of features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..numeric import Floats


@dataclass(frozen=True)
class Projection:
    """A plane, or a 3-D space, through the mean of the data."""

    basis: Floats  # a unit vector for each axis; zeros for an axis that has nothing to show
    anchor: Floats  # the point of feature space where all axes read 0

    @classmethod
    def through_mean(cls, x: Floats, basis: Floats) -> "Projection":
        return cls.through(mean(x), basis)

    @classmethod
    def through(cls, point: Floats, basis: Floats) -> "Projection":
        with np.errstate(over="ignore", invalid="ignore"):
            return cls(basis, point - (basis @ point) @ basis)

    @classmethod
    def on_features(cls, x: Floats, axes: Sequence[int]) -> "Projection":
        return cls.through_mean(x, np.equal.outer(axes, np.arange(x.shape[1])).astype(float))

    def project(self, points: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return points @ self.basis.T

    def lift(self, points: Floats) -> Floats:
        return self.anchor + points @ self.basis

    def cut(self, bias: float, weights: Floats) -> tuple[float, Floats]:
        """Return the bias and the weights, along the axes, of a linear function in this plane."""
        return bias + float(weights @ self.anchor), self.basis @ weights


def mean(x: Floats) -> Floats:
    """Return the mean of the rows. It is finite even where their sum is not."""
    ones = np.ones(len(x))
    with np.errstate(over="ignore", invalid="ignore"):
        means: Floats = ones @ x / max(len(x), 1)
        return means if np.isfinite(means).all() else np.nan_to_num(ones / len(x) @ x)


@dataclass(frozen=True)
class Components:
    directions: Floats  # components × features, each with its largest entry positive
    deviations: Floats
    shares: Floats  # of the total variance

    def edge_on(self, normal: Floats, count: int) -> Floats:
        """Return `count` unit vectors: one along `normal`, then those across it with most spread.

        Seen along these axes, a hyperplane with this normal hides nothing behind it.
        """
        if not normal.any():
            return self.directions[:count]
        along = normal / np.abs(normal).max()
        along /= np.linalg.norm(along)
        spread = np.sqrt(self.shares + 1e-9)[:, None] * self.directions
        across = np.linalg.svd(spread - np.outer(spread @ along, along), full_matrices=False)[2]
        return np.vstack([along, _upright(across[: count - 1])])


def _upright(vectors: Floats) -> Floats:
    """Give each vector the sign that makes its largest entry positive."""
    largest = vectors[np.arange(len(vectors)), np.abs(vectors).round(9).argmax(axis=1)]
    upright: Floats = vectors * np.sign(largest)[:, None]
    return upright


def principal_components(x: Floats, count: int) -> Components:
    """Return the first `count` components, padded with zeros where there are fewer features."""
    rows, size = max(len(x), 1), np.abs(x).max(initial=0) or 1.0
    centred = x / size - (x / size).sum(axis=0) / rows
    variances, vectors = np.linalg.eigh(centred.T @ centred / rows)
    variances, vectors = variances[::-1].clip(0), vectors.T[::-1][:count]
    missing = count - len(vectors)
    kept = np.pad(variances[:count], (0, missing))
    with np.errstate(over="ignore"):
        deviations = np.nan_to_num(np.sqrt(kept) * size)
    directions = np.pad(_upright(vectors), ((0, missing), (0, 0)))
    return Components(directions, deviations, kept / (variances.sum() or 1.0))
