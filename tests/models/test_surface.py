"""The error surface against a forward pass in plain loops, and what its examples claim."""

import math
from functools import cache

import numpy as np
import pytest
from scipy.optimize import minimize

from models.mlp import surface
from models.registry import diagnoses_of
from models.run.timeline import Timeline
from tests.helpers import experiment
from tests.models.test_target_scaling import regression

FUNCTIONS = {
    "tanh": math.tanh,
    "sigmoid": lambda a: (1 + math.tanh(a / 2)) / 2,
    "relu": lambda a: max(a, 0),
    "linear": lambda a: a,
    "softmax": math.exp,
}
DERIVED = {"x1*x2": lambda x: x[0] * x[1], "x1^2": lambda x: x[0] ** 2}
RISING = np.linspace(-0.5, 3, 8)


def forward(run, weights, x):
    """Return x, and then each layer's sums and outputs in turn."""
    s, weights, stages = run.settings, iter(weights), [list(x)]
    values = [*x, *(DERIVED[name](x) for name in s.derived)]
    for layer, (units, _columns) in enumerate(s.shapes(run.data)):
        sums = [sum(next(weights) * v for v in [1] * s.bias + values) for _ in range(units)]
        name = s.activation if layer < len(s.hidden) else s.output
        values = [FUNCTIONS[name](a) for a in sums]
        values = [v / sum(values) for v in values] if name == "softmax" else values
        stages += [sums, values]
    return stages


learner_of = cache(lambda run: run.learner())


def error(run, weights):
    total, learner = 0, learner_of(run)
    for x, targets in zip(learner.x.tolist(), learner.targets.tolist(), strict=True):
        for t, o in zip(targets, forward(run, weights, x)[-1], strict=True):
            square = (t - o) ** 2 / (2 if run.settings.halved else 1)
            total += -t * math.log(o) if run.settings.output == "softmax" else square
    return total


def error_at(run, weights, pair, point):
    moved = np.array(weights, dtype=float)
    moved[pair] = point
    return error(run, moved.tolist())


def random_run(seed, count=9, **fixed):
    random = np.random.RandomState(seed)
    choices = {
        "hidden": [[], [2], [3, 2], [1, 4, 2]],
        "activation": ["tanh", "sigmoid", "relu", "linear"],
        "output": ["sigmoid", "tanh", "linear", "softmax"],
        "derived": [[], [], ["x1*x2", "x1^2"]],
        "bias": [True, False],
        "halved": [True, False],
        "rule": ["online", "batch"],
        "scaling": ["none", "standard"],
    }
    settings = {key: each[random.randint(len(each))] for key, each in choices.items()}
    settings |= {"seed": seed, "epochs": 2, "learning_rate": 0.1 / count} | fixed
    labels = (np.arange(count) % random.randint(2, 4)).tolist()
    return experiment("mlp", random.uniform(-1, 1, (count, 2)), labels, **settings)


def two_wells(w, v):
    settings = {"hidden": [1], "output": "linear", "rule": "batch", "train_bias": False}
    settings |= {"learning_rate": 0.05, "epochs": 300, "initial_weights": [[[0.25, w]], [[0, v]]]}
    targets = (2 * np.tanh(0.25 + 0.5 * RISING)).round(2)
    return regression(RISING[:, None], targets[:, None], **settings)


def valley(**changes):
    settings = {"hidden": [], "output": "linear", "rule": "batch", "learning_rate": 0.056}
    settings |= {"epochs": 40, "initial_weights": [[[-3, 0.3]]]} | changes
    return regression([[1], [2], [3], [4]], [[2.4], [2.1], [1.6], [0.9]], **settings)


def at_end(run):
    timeline = Timeline(run)
    return timeline.seek(run.clock.after(run.clock.last_step)), timeline.summary()


def kinds_on_the_way(run):
    timeline = Timeline(run)
    frames = (timeline.seek(run.clock.after(n)) for n in range(run.clock.last_step + 1))
    return {d.kind.name for f in frames for d in diagnoses_of(f, timeline.summary(), True)}


def grid_around(point, side, reach):
    return point + np.stack(np.meshgrid(*[np.linspace(-reach, reach, side)] * 2), axis=-1)


@pytest.mark.parametrize("seed", range(20))
def test_the_heights_are_the_error_with_the_other_weights_held(seed):
    frame = at_end(run := random_run(seed))[0]
    weights = frame.state.weights
    pair = np.random.RandomState(seed).choice(len(weights), 2, replace=False).tolist()
    grid = grid_around(weights[pair], 9, 2 if seed % 2 else 0.1)
    heights = surface.heights(frame, pair, grid, np.inf)
    expected = [[error_at(run, weights, pair, point) for point in row] for row in grid]
    assert heights == pytest.approx(np.array(expected), rel=1e-5 if seed % 2 else 1e-11)
    assert heights[4, 4] == pytest.approx(frame.metrics.cost, rel=1e-5)


def test_a_large_run_is_estimated_well_and_agrees_with_the_run_where_it_is():
    x = np.random.RandomState(0).uniform(-1, 1, (1500, 2))
    run = experiment("mlp", x, (x[:, 0] * x[:, 1] > 0).tolist(), hidden=[3], epochs=1)
    frame = at_end(run)[0]
    weights, pair = frame.state.weights, [1, 11]
    grid = grid_around(weights[pair], 21, 2)
    heights = surface.heights(frame, pair, grid, effort=0)
    assert heights[10, 10] == pytest.approx(frame.metrics.cost, rel=1e-5)
    for place in (3, 17), (16, 2), (19, 13):
        assert heights[place] == pytest.approx(error_at(run, weights, pair, grid[place]), rel=0.1)


def test_the_first_pair_learns_and_does_not_depend_on_the_rate_or_the_momentum():
    run = experiment("mlp", [[0, 1], [0, 2], [0, 3]], [1, 2, 1], hidden=[2], train_bias=False)
    order = surface.liveliest(run.learner()).tolist()
    assert sorted(order) == [1, 2, 4, 5, 7, 8]
    assert order[-2:] == [1, 4]  # Their input is always 0.
    other = run.edited({"momentum": 0.9, "learning_rate": 3})
    assert surface.liveliest(other.learner()).tolist() == order


def test_the_local_minimum_is_one_in_the_whole_weight_space():
    frame = at_end(run := two_wells(-2, 1.5))[0]
    weights, pair = frame.state.weights, [1, 3]
    assert sorted(surface.liveliest(frame.learner)) == pair
    turns = np.linspace(0, 2 * np.pi, 720)
    rim = weights[pair] + 0.2 * np.column_stack([np.cos(turns), np.sin(turns)])
    assert min(error_at(run, weights, pair, point) for point in rim) > frame.metrics.cost + 0.005
    bottom = minimize(lambda point: error_at(run, weights, pair, point), weights[pair])
    assert bottom.x == pytest.approx(weights[pair], abs=1e-3)
    assert error_at(run, weights, pair, (0.5, 2)) < 1e-4 < 1 < bottom.fun
    assert kinds_on_the_way(run) == {"ERROR", "IN_A_MINIMUM"}
    assert at_end(two_wells(2, -1.5))[0].metrics.cost < 1e-4


def test_the_depth_that_is_left_is_exact_in_a_bowl_and_endless_on_a_saddle():
    frame = at_end(valley())[0]
    assert surface.depth_left(frame) == pytest.approx(frame.metrics.cost - 0.02, rel=1e-4)
    assert surface.depth_left(at_end(two_wells(0, 0).edited({"epochs": 1}))[0]) == np.inf


def test_the_path_zigzags_down_the_valley_and_momentum_reaches_its_bottom():
    path = np.array(surface.path(*at_end(valley())))
    inputs, w = np.array([[1, 1], [1, 2], [1, 3], [1, 4]]), np.array([-3, 0.3])
    for kept in path:
        assert kept == pytest.approx(w)
        w = w - 0.056 * inputs.T @ (inputs @ w - [2.4, 2.1, 1.6, 0.9])
    moves = np.diff(path, axis=0)
    assert len(moves) == 40
    assert (moves[1:20, 1] * moves[:19, 1] < 0).all()
    assert np.hypot(*path[-1] - (3, -0.5)) > 0.7
    assert at_end(valley(momentum=0.7))[0].state.weights == pytest.approx([3, -0.5], abs=0.01)
    assert kinds_on_the_way(valley()) == {"ERROR", "STILL_LEARNING"}
    assert kinds_on_the_way(valley(momentum=0.7)) == {"ERROR"}
