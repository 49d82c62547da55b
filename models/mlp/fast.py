"""Online steps in arrays that are made once. The operations, and so the bits, are the rule's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..numeric import Floats
from .rule import SLOPE, F, Rule, inputs_from, penalty, without_bias


def split(flat: Floats, shapes: list[tuple[int, int]]) -> list[Floats]:
    """Return the layers, as views into the flat weights."""
    layers, first = [], 0
    for rows, columns in shapes:
        own = flat[..., first : first + rows * columns]
        layers.append(own.reshape(*flat.shape[:-1], rows, columns))
        first += rows * columns
    return layers


def joined(layers: Sequence[Floats]) -> Floats:
    """Return the layers as flat weights."""
    return np.concatenate(layers, axis=None)


def learn(
    weights: Floats,
    changes: Floats,
    shapes: list[tuple[int, int]],
    x: Floats,
    t: Floats,
    rate: float | Floats,
    rule: Rule,
) -> tuple[Floats, Floats]:
    """Return the flat weights after a step on each row of x, and under momentum the last Δw.

    Stacked runs have a row of weights and a rate each, and x has a row for each in every step.
    """
    runs = weights.shape[:-1]
    times: Any = np.matmul if runs else np.ndarray.dot  # The second is quicker, where it will do.
    outer: Any = np.multiply if runs else np.ndarray.dot
    weights, changes = weights.copy(), changes.copy() if rule.momentum else changes
    gradient, rates = np.empty_like(weights), np.ones_like(weights) * rate
    if rule.bias and not rule.train_bias:
        for layer in split(rates, shapes):
            layer[..., 0] = 0
    lambdas = joined([penalty(np.ones(shape), rule) for shape in shapes]) if rule.l2 else None
    layers, gradients = split(weights, shapes), split(gradient, shapes)
    # These hold each hidden layer's outputs, after the 1 for the bias.
    carried = [np.ones((*runs, 1, columns)) for _rows, columns in shapes[1:]]
    hidden, skipped = [without_bias(each, rule) for each in carried], int(rule.bias)
    onwards = list(zip([w.mT for w in layers[1:]], carried, hidden, strict=True))
    back = list(zip(layers[1:], gradients[1:], carried, hidden, strict=True))[::-1]
    f, slope, first = F[rule.hidden], SLOPE[rule.hidden], layers[0].mT
    last_f, last_slope, gain = F[rule.output], SLOPE[rule.output], rule.gain
    for inputs, target in zip(inputs_from(x, rule)[..., None, :], t[..., None, :], strict=True):
        a = times(inputs, first)
        for w, with_bias, h in onwards:
            h[...] = f(a)
            a = times(with_bias, w)
        o = last_f(a)
        delta = (o - target if gain == 1 else gain * (o - target)) * last_slope(o)
        for w, own, with_bias, h in back:
            outer(delta.mT, with_bias, own)
            delta = times(delta, w)[..., skipped:] * slope(h)
        outer(delta.mT, inputs, gradients[0])
        if lambdas is not None:
            gradient += lambdas * weights
        gradient *= rates
        if rule.momentum:
            changes *= rule.momentum
            changes -= gradient
            weights += changes
        else:
            weights -= gradient
    return weights, changes
