"""Backpropagation. A layer has a row for each unit, bias first; x has a row for each sample.

Many runs can be stacked along one more axis in front. That is why `.mT` stands for `.T`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..numeric import Floats, sigmoid, with_one, zero_if_rounding


class Rule(NamedTuple):
    hidden: str  # the name of the hidden units' function
    output: str
    halved: bool  # the squared error has its ½
    gain: float  # 2 where the square's 2 stays in δ, else 1
    bias: bool  # without it, a layer has no bias column
    train_bias: bool
    momentum: float  # μ
    l2: float  # λ
    exact: bool  # numbers that cancel by hand come out as 0


class Step(NamedTuple):
    sums: list[Floats]  # a, for each layer
    outputs: list[Floats]  # the inputs, then each layer's outputs
    deltas: list[Floats]  # ∂E/∂a
    gradients: list[Floats]  # ∂E/∂w
    changes: list[Floats]  # Δw
    layers: list[Floats]


def softmax(a: Floats) -> Floats:
    powers: Floats = np.exp(a - a.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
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


def step(
    layers: list[Floats], previous: list[Floats], x: Floats, t: Floats, rate: float, rule: Rule
) -> Step:
    """Find g = Σ δ × the weight's input, and move: w ← w + Δw. `previous` holds the last Δw."""
    sums, outputs = forward(layers, x, rule)
    deltas = backward(layers, outputs, t, rule)
    gradients, changes, moved = [], [], []
    for w, delta, o, last in zip(layers, deltas, outputs[:-1], previous, strict=True):
        gradient = product(delta.mT, inputs_from(o, rule), rule)
        if rule.bias and not rule.train_bias:
            gradient[..., 0] = 0
        gradients.append(gradient)
        changes.append(change(w, gradient, last, rate, rule))
        moved.append(plus(w, changes[-1], rule))
    return Step(sums, outputs, deltas, gradients, changes, moved)


def forward(layers: list[Floats], x: Floats, rule: Rule) -> tuple[list[Floats], list[Floats]]:
    """Find a = w₀ + Σ wᵢxᵢ and o = f(a), layer by layer."""
    sums, outputs = [], [x]
    for w in layers:
        sums.append(product(inputs_from(outputs[-1], rule), w.mT, rule))
        outputs.append(F[rule.output if w is layers[-1] else rule.hidden](sums[-1]))
    return sums, outputs


def backward(layers: list[Floats], outputs: list[Floats], t: Floats, rule: Rule) -> list[Floats]:
    """Find δ = (o − t) f′ for the output layer, and δ = f′ Σ w δ for each layer before it."""
    deltas = [rule.gain * minus(outputs[-1], t, rule) * SLOPE[rule.output](outputs[-1])]
    for w, h in zip(layers[:0:-1], outputs[-2:0:-1], strict=True):
        passed = without_bias(product(deltas[0], w, rule), rule)
        deltas.insert(0, passed * SLOPE[rule.hidden](h))
    return deltas


def change(w: Floats, gradient: Floats, previous: Floats, rate: float, rule: Rule) -> Floats:
    """Return Δw = −ρ (g + λ w) + μ × the previous Δw."""
    if rule.l2:
        gradient = plus(gradient, penalty(w, rule), rule)
    if rule.momentum:
        return minus(rule.momentum * previous, rate * gradient, rule)
    return -rate * gradient


def penalty(w: Floats, rule: Rule) -> Floats:
    """Return λ w, with 0 for the biases."""
    slopes = rule.l2 * w
    if rule.bias:
        slopes[..., 0] = 0
    return slopes


def costs(a: Floats, o: Floats, t: Floats, rule: Rule) -> Floats:
    """Return each sample's E = ½ Σ (t − o)², or for softmax −Σ t ln o."""
    if rule.output == "softmax":
        return np.asarray((t * (np.logaddexp.reduce(a, axis=1, keepdims=True) - a)).sum(axis=1))
    squares: Floats = np.square(minus(o, t, rule)).sum(axis=1)
    return squares / 2 if rule.halved else squares


def inputs_from(outputs: Floats, rule: Rule) -> Floats:
    return with_one(outputs) if rule.bias else outputs


def without_bias(w: Floats, rule: Rule) -> Floats:
    return w[..., 1:] if rule.bias else w


def product(a: Floats, b: Floats, rule: Rule) -> Floats:
    return zero_if_rounding(a @ b, np.abs(a) @ np.abs(b)) if rule.exact else a @ b


def plus(a: Floats, b: Floats, rule: Rule) -> Floats:
    return zero_if_rounding(a + b, np.abs(a)) if rule.exact else a + b


def minus(a: Floats, b: Floats, rule: Rule) -> Floats:
    return zero_if_rounding(a - b, np.abs(a)) if rule.exact else a - b
