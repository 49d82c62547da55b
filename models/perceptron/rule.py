"""The perceptron's learning rule. x has a row for each sample, and t a target for each.

`peak` is the largest |wᵢ| so far: the scale on which rounding is told from a real difference.
"""

from typing import NamedTuple

import numpy as np

from models.numeric import Floats, sigmoid, zero_if_rounding


class Rule(NamedTuple):
    unit: str  # step, linear, sigmoid, or largest: a row of w for each class, numbered from 0
    low: float  # the output for "no": −1 or 0
    at_zero: float  # the step function's output at a = 0
    dead_zone: float  # that output holds wherever |a| is no larger than this
    by_label: bool  # a mistake counts as its label, and not as t − o
    gain: float  # 2 for a squared error without its ½, else 1
    train_bias: bool


class Step(NamedTuple):
    a: Floats
    o: Floats
    e: Floats
    direction: Floats  # Σ e x
    change: Floats
    weights: Floats
    peak: Floats


def step(w: Floats, peak: Floats, x: Floats, t: Floats, rate: float, rule: Rule) -> Step:
    """Online, x holds one sample. In a batch it holds all of them."""
    a, o = respond(w, peak, x, rule)
    e = error(t, o, len(w), rule)
    direction = descent(x, e) if w.ndim == 1 else np.array([descent(x, each) for each in e.T])
    return Step(a, o, e, direction, *update(w, peak, direction, rate, rule))


def respond(w: Floats, peak: Floats, x: Floats, rule: Rule) -> tuple[Floats, Floats]:
    """The sums a, and the outputs o."""
    if rule.unit == "largest":  # the class with the largest sum; on a tie, the first
        a, scale = np.transpose(
            [weighted_sum(*row, x) for row in zip(w, peak, strict=True)], (1, 2, 0)
        )
        behind = zero_if_rounding(
            a.max(axis=1, keepdims=True) - a, scale.max(axis=1, keepdims=True)
        )
        return a, (behind == 0).argmax(axis=1).astype(float)
    a, scale = weighted_sum(w, peak, x)
    if rule.unit == "step":
        undecided = (
            zero_if_rounding(np.abs(a) - rule.dead_zone, scale) <= 0 if rule.dead_zone else a == 0
        )
        return a, np.where(undecided, rule.at_zero, np.where(a > 0, 1.0, rule.low))
    return a, sigmoid(a) if rule.unit == "sigmoid" else a


def weighted_sum(w: Floats, peak: Floats, x: Floats) -> tuple[Floats, Floats]:
    """a = Σ wᵢxᵢ, and the size of the numbers that it came from."""
    # Not x @ w, whose last bit depends on how many rows are multiplied at once.
    scale = (np.abs(x) * peak).sum(axis=-1)
    return zero_if_rounding((x * w).sum(axis=-1), scale), scale


def error(t: Floats, o: Floats, classes: int, rule: Rule) -> Floats:
    """e: how much of each sample's input is added to the weights."""
    if rule.unit == "largest":  # +1 for the sample's class, and −1 for the one that won
        return np.equal.outer(t, range(classes)) * 1.0 - np.equal.outer(o, range(classes))
    if rule.by_label:
        return np.where(o == t, 0.0, t)
    return zero_if_rounding(t - o, np.abs(t))


def descent(x: Floats, e: Floats) -> Floats:
    """Σ eₖxₖᵢ"""
    terms = e[e != 0, None] * x[e != 0]
    return zero_if_rounding(terms.sum(axis=0), np.abs(terms).sum(axis=0))


def update(
    w: Floats, peak: Floats, direction: Floats, rate: float, rule: Rule
) -> tuple[Floats, Floats, Floats]:
    """Δw = ρ Σ e x, then w + Δw, and its peak."""
    change = rule.gain * rate * direction
    if not rule.train_bias:
        change[..., 0] = 0
    w = zero_if_rounding(w + change, peak)
    return change, w, np.maximum(peak, np.abs(w))


def costs(a: Floats, o: Floats, t: Floats, rule: Rule) -> Floats:
    """Each sample's part of the cost, down which the rule goes."""
    if rule.unit == "linear":
        return rule.gain * np.square(error(t, o, 1, rule)) / 2
    if rule.unit == "sigmoid":  # the cross-entropy: −ln o for t = 1, and −ln(1 − o) for t = 0
        return np.logaddexp(0, np.where(t > 0, -a, a))
    if rule.unit == "largest":
        return np.asarray(-(error(t, o, a.shape[1], rule) * a).sum(axis=1) + 0.0)
    return np.where(o == t, 0.0, np.where(t > 0, -a, a)) + 0.0  # −y a, for the wrong samples
