"""The perceptron's learning rule. x holds one row for each sample, with x₀ = 1 first.

`peak` is the largest |wᵢ| so far: the scale on which rounding is told from a real difference.
"""

import numpy as np

from models.numeric import Floats, settle


def activation(w: Floats, x: Floats, peak: Floats) -> Floats:
    """a = Σ wᵢxᵢ"""
    # Not x @ w, whose last bit depends on how many rows are multiplied at once.
    return settle((x * w).sum(axis=-1), (np.abs(x) * peak).sum(axis=-1))


def tau(a: Floats, at_zero: float = 1.0) -> Floats:
    """The step function: +1 above zero, −1 below."""
    return np.where(a == 0, at_zero, np.sign(a))


def cost(a: Floats, y: Floats) -> float:
    """J = Σ −yₖaₖ, over the wrong samples."""
    return float((-y * a).sum()) + 0.0


def descent(x: Floats, y: Floats) -> Floats:
    """−∂J/∂wᵢ = Σ yₖxₖᵢ, over the wrong samples: all of them (batch), or one (online)."""
    return settle((y[:, None] * x).sum(axis=0), np.abs(x).sum(axis=0))


def update(w: Floats, rho: float, direction: Floats, peak: Floats) -> Floats:
    """wᵢ ← wᵢ + ρ Σ yₖxₖᵢ"""
    return settle(w + rho * direction, peak)
