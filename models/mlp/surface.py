"""The network's error over a plane of two weights, while all the others are held."""

from functools import lru_cache
from typing import Any

import numpy as np

from ..numeric import Floats, Ints
from ..run.timeline import Summary
from . import fast, rule
from .learner import Mlp, MlpFrame

MOST_SAMPLES = 400  # The surface is drawn from no more than this many.
FEWEST_POINTS, MOST_POINTS = 9, 64  # E is computed at this many points along each side.
MOST_CURVED = 16  # The curvature is found for no more weights than this.
TRIAL_STEPS, TRIAL_RATE = 400, 0.1


@lru_cache(maxsize=4)
def examined(learner: Mlp) -> tuple[Floats, Floats]:
    """Return the inputs and the targets of all samples, or of a fixed draw of them."""
    count, most = len(learner.x), min(MOST_SAMPLES, 8000 // len(learner.units) + 1)
    rows = np.arange(count) if count <= most else np.random.RandomState(0).randint(count, size=most)
    return learner.extended(learner.x[rows]), learner.targets[rows]


def costs(learner: Mlp, weights: Floats, pair: list[int], points: Floats) -> Floats:
    """Return the examined samples' E with the pair of weights at each of the points.

    The arrays are points × units × samples. Layers before the pair are computed only once.
    """
    (x, t), how, held = examined(learner), learner.rule, weights.copy()
    held[pair] = 0
    # Single precision is five times as quick, and does for a picture where all numbers are small.
    is_small = all(np.abs(each).max(initial=0) < 100 for each in (x, t, weights, points))
    kind: Any = np.float32 if is_small and np.ptp(points[:, 0]) > 1 else np.float64
    outputs, moved = x.T[None].astype(kind), list(map(learner.owner, pair))
    for layer in range(len(learner.shapes)):
        w = learner.planes(held, layer).astype(kind)
        sums = w[:, 1:] @ outputs
        sums += w[:, :1]
        for (unit, source), values in zip(moved, points.T.astype(kind), strict=True):
            if unit.layer == layer:
                carried = 1 if source < how.bias else outputs[:, source - how.bias]
                sums = sums if len(sums) == len(points) else sums.repeat(len(points), axis=0)
                sums[:, unit.row] += values[:, None] * carried
        outputs = rule.F[how.hidden if layer < len(learner.shapes) - 1 else how.output](sums.mT).mT
    return np.asarray(rule.costs(sums, outputs, t.T[None], how).sum(axis=1))


def heights(frame: MlpFrame, pair: list[int], grid: Floats, effort: float) -> Floats:
    """Return E on a square grid, for about `effort` outputs of units.

    Where that is too few for every point, √E is interpolated between those of a coarser grid.
    """
    learner, weights, side = frame.learner, frame.state.weights, len(grid)
    count = max(len(examined(learner)[0]), 1)
    affordable = np.sqrt(effort / count / len(learner.units))
    coarse = int(np.clip(affordable, FEWEST_POINTS, min(side, MOST_POINTS)))
    axes = np.linspace(grid[0, 0], grid[-1, -1], coarse).T
    points = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    found = costs(learner, weights, pair, np.vstack([points, weights[pair]]))
    if count < len(learner.x):  # The estimate is shifted to agree with the run where that is now.
        found = frame.metrics.cost + (found - found[-1]) * len(learner.x) / count
    between, roots = _cubic_shares(coarse, side), np.sqrt(found[:-1].clip(0))
    return np.asarray((between @ roots.reshape(coarse, coarse) @ between.T) ** 2)


@lru_cache(maxsize=4)
def _cubic_shares(known: int, wanted: int) -> Floats:
    """Return the matrix that spreads evenly spaced values over more places, by a cubic spline."""
    knots = np.linspace(0, 1, known)

    def terms(places: Floats) -> Floats:
        bends = (places[:, None] - knots[2:-2]).clip(0) ** 3
        return np.hstack([np.vander(places, 4), bends])

    return terms(np.linspace(0, 1, wanted)) @ np.linalg.inv(terms(knots))


@lru_cache(maxsize=4)
def liveliest(learner: Mlp) -> Ints:
    """Return the weights that learn, with those first that move furthest in a short trial.

    The trial has its own rate and no momentum, so that runs from one start get the same order.
    """
    start, plain = learner.start().weights, learner.rule._replace(momentum=0, l2=0)
    steps = min(TRIAL_STEPS, 10**6 // len(start))
    x, t = (np.resize(each, (steps, each.shape[1])) for each in examined(learner))
    with np.errstate(all="ignore"):
        reached = fast.learn(start, start, learner.shapes, x, t, TRIAL_RATE, plain)[0]
        order = np.argsort(-np.abs(reached - start), kind="stable")
    held = [unit.first_weight for unit in learner.units if plain.bias and not plain.train_bias]
    return order[np.isin(order, held, invert=True)]


def depth_left(frame: MlpFrame) -> float:
    """Return how much further E can fall in the bowl that it is in, judged by its curvature.

    It is infinite on a plateau or a saddle, and for a run that is too large to examine.
    """
    learner, weights, (x, t) = frame.learner, frame.state.weights, examined(frame.learner)
    if len(weights) > MOST_CURVED or len(x) < len(learner.x):
        return np.inf
    learning, tiny = liveliest(learner), 1e-5

    def gradient(nudge: Floats | float) -> Floats:
        layers = learner.layers(weights + nudge)
        return fast.joined(rule.step(layers, layers, x, t, 0, learner.rule).gradients)[learning]

    with np.errstate(all="ignore"):
        slopes, nudged = gradient(0), [gradient(tiny * n) for n in np.eye(len(weights))[learning]]
        curvatures, directions = np.linalg.eigh(np.nan_to_num((nudged - slopes) / tiny))
        is_bowl = curvatures[0] > 1e-3 * curvatures[-1] > 0
        return float(((slopes @ directions) ** 2 / curvatures).sum() / 2) if is_bowl else np.inf


def path(frame: MlpFrame, summary: Summary) -> list[Floats]:
    """Return the weights so far, at each step that is kept. A short run keeps them all."""
    kept = {each.step: each.weights for each in summary.checkpoints if each.step < frame.state.step}
    kept.update(zip(frame.trail_steps, frame.trail, strict=True))
    return [kept[step] for step in sorted(kept)]
