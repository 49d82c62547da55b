"""The map's learning rule. As in the lesson, w has a row per feature and a column per node."""

import math

import numpy as np

from models.numeric import TIE, Floats


def distances(gap: Floats) -> Floats:
    """Dⱼ = Σᵢ (wᵢⱼ − xᵢ)², from gap = x − w."""
    squared: Floats = np.einsum("ij,ij->j", gap, gap)
    return squared


def winner(d: Floats, x_length: float) -> int:
    """The node with the least Dⱼ. Of nodes that differ only by rounding, the first."""
    least = math.sqrt(d.item(d.argmin()))
    reach = least + TIE * (x_length + least)
    return int((d <= reach * reach).argmax())


def gaussian(squared: Floats, sigma: float) -> Floats:
    """h = exp(−d²/2σ²)"""
    if sigma < 0.01:  # every neighbour's h has underflowed to 0
        return bubble(squared, 0)
    return np.exp(-squared / (2 * sigma * sigma))


def bubble(squared: Floats, sigma: float) -> Floats:
    """h = 1 where d ≤ σ"""
    return (np.sqrt(squared) <= sigma * (1 + TIE)).astype(float)


def update(w: Floats, gap: Floats, pull: Floats) -> None:
    """wᵢⱼ ← wᵢⱼ + α h(c, j) (xᵢ − wᵢⱼ), with pull = α h. It works in place, and uses up `gap`."""
    gap *= pull
    w += gap


def batch_update(h: Floats, sums: Floats, hits: Floats) -> Floats:
    """wⱼ ← Σₖ h(cₖ, j) xₖ / Σₖ h(cₖ, j), from each winner's sum and count of samples."""
    h = h / h.max(axis=1, keepdims=True)  # cancels out, and keeps the digits of a tiny h
    means: Floats = h @ sums / (h @ hits)[:, None]
    return means
