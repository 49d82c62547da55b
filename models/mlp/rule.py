"""Backpropagation. A layer has a row for each unit, bias first; x has a row for each sample."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from models.numeric import Floats, settle


class Activation(NamedTuple):
    f: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]  # f′(a), from the output f(a)


SIGMOID = Activation(lambda a: np.exp(-np.logaddexp(0, -a)), lambda o: o * (1 - o))
TANH = Activation(np.tanh, lambda o: 1 - o * o)
RELU = Activation(lambda a: np.maximum(a, 0), lambda o: (o > 0).astype(float))


def forward(layers: list[Floats], x: Floats, hidden: Activation) -> list[Floats]:
    """The inputs, then the outputs of each layer: o = f(w₀ + Σ wᵢxᵢ)."""
    outputs = [x]
    for w in layers:
        a = outputs[-1] @ w[:, 1:].T + w[:, 0]
        outputs.append(SIGMOID.f(a) if w is layers[-1] else hidden.f(a))
    return outputs


def error(o: Floats, t: Floats) -> float:
    """E = ½ Σ (t − o)²"""
    return float(np.square(t - o).sum() / 2)


def backward(
    layers: list[Floats], outputs: list[Floats], t: Floats, hidden: Activation
) -> list[Floats]:
    """δ = ∂E/∂a for each layer: (o − t) o (1 − o) at the output, and f′ Σ w δ before it."""
    deltas = [(outputs[-1] - t) * SIGMOID.slope(outputs[-1])]
    for w, o in zip(layers[:0:-1], outputs[-2:0:-1], strict=True):
        deltas.insert(0, deltas[0] @ w[:, 1:] * hidden.slope(o))
    return deltas


def update(w: Floats, rho: float, delta: Floats, inputs: Floats, train_bias: bool) -> None:
    """w ← w − ρ ∂E/∂w, in place, with ∂E/∂w = Σ δ × the input that the weight carries."""
    w[:, 1:] -= rho * (delta.T @ inputs)
    if train_bias:
        w[:, 0] -= rho * np.add.reduce(delta)


def forward_by_steps(layers: list[Floats], x: Floats) -> list[Floats]:
    """As `forward`, with every unit a perceptron: +1 if a ≥ 0, else −1."""
    outputs = [x]
    for w in layers:
        a = outputs[-1] @ w[:, 1:].T + w[:, 0]
        scale = np.abs(outputs[-1]) @ np.abs(w[:, 1:].T) + np.abs(w[:, 0])
        outputs.append(np.where(settle(a, scale) >= 0, 1.0, -1.0))
    return outputs
