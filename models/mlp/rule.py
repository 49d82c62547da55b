"""Backpropagation. A layer has a row for each unit, bias first; x has a row for each sample."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from models.numeric import Floats, sigmoid, with_one, zero_if_rounding


class Rule(NamedTuple):
    hidden: str  # the name of the hidden units' function
    output: str
    gain: float  # 2 for a squared error without its ½, else 1
    train_bias: bool
    exact: bool  # numbers that cancel by hand come out as 0


class Step(NamedTuple):
    sums: list[Floats]  # a, for each layer
    outputs: list[Floats]  # the inputs, then each layer's outputs
    deltas: list[Floats]  # ∂E/∂a
    gradients: list[Floats]  # ∂E/∂w
    layers: list[Floats]


def softmax(a: Floats) -> Floats:
    powers: Floats = np.exp(a - a.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


Function = Callable[[Floats], Floats]
F: dict[str, Function] = {
    "tanh": np.tanh,
    "sigmoid": sigmoid,
    "relu": lambda a: np.maximum(a, 0),
    "linear": lambda a: a,
    "step": lambda a: np.where(a >= 0, 1.0, -1.0),
    "softmax": softmax,
}
SLOPE: dict[str, Function] = {  # f′(a), from the output f(a)
    "tanh": lambda o: 1.0 - o * o,
    "sigmoid": lambda o: o * (1.0 - o),
    "relu": lambda o: (o > 0).astype(float),
    "linear": np.ones_like,
    "step": np.zeros_like,
    "softmax": np.ones_like,  # its slope cancels against that of the cross-entropy
}


def step(layers: list[Floats], x: Floats, t: Floats, rate: float, rule: Rule) -> Step:
    """Move each weight: w ← w − ρ Σ δ × the input that the weight carries."""
    sums, outputs = forward(layers, x, rule)
    deltas = backward(layers, outputs, t, rule)
    gradients = [product(d.T, with_one(o), rule) for d, o in zip(deltas, outputs, strict=False)]
    if not rule.train_bias:
        for gradient in gradients:
            gradient[:, 0] = 0
    moved = [minus(w, rate * gradient, rule) for w, gradient in zip(layers, gradients, strict=True)]
    return Step(sums, outputs, deltas, gradients, moved)


def forward(layers: list[Floats], x: Floats, rule: Rule) -> tuple[list[Floats], list[Floats]]:
    """Find a = w₀ + Σ wᵢxᵢ and o = f(a), layer by layer."""
    sums, outputs = [], [x]
    for w in layers:
        sums.append(product(with_one(outputs[-1]), w.T, rule))
        outputs.append(F[rule.output if w is layers[-1] else rule.hidden](sums[-1]))
    return sums, outputs


def backward(layers: list[Floats], outputs: list[Floats], t: Floats, rule: Rule) -> list[Floats]:
    """Find δ = (o − t) f′ for the output layer, and δ = f′ Σ w δ for each layer before it."""
    deltas = [rule.gain * minus(outputs[-1], t, rule) * SLOPE[rule.output](outputs[-1])]
    for w, h in zip(layers[:0:-1], outputs[-2:0:-1], strict=True):
        deltas.insert(0, product(deltas[0], w, rule)[:, 1:] * SLOPE[rule.hidden](h))
    return deltas


def costs(a: Floats, o: Floats, t: Floats, rule: Rule) -> Floats:
    """Return each sample's E = ½ Σ (t − o)², or for softmax −Σ t ln o."""
    if rule.output == "softmax":
        return np.asarray((t * (np.logaddexp.reduce(a, axis=1, keepdims=True) - a)).sum(axis=1))
    return np.asarray(rule.gain * np.square(minus(o, t, rule)).sum(axis=1) / 2)


def product(a: Floats, b: Floats, rule: Rule) -> Floats:
    return zero_if_rounding(a.dot(b), np.abs(a).dot(np.abs(b))) if rule.exact else a.dot(b)


def minus(a: Floats, b: Floats, rule: Rule) -> Floats:
    return zero_if_rounding(a - b, np.abs(a)) if rule.exact else a - b
