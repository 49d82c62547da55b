"""The chain rule's paths against finite differences of a network written out in loops."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from models.data.dataset import Dataset
from models.mlp.chain import Chain, has_chain
from models.registry import MODELS
from models.run.clock import END, START, Position
from models.run.experiment import Experiment
from models.run.timeline import Timeline
from models.working.board import BoardOptions, in_words
from models.working.focus import Focus
from models.working.notation import NOTATIONS
from models.working.terms import evaluate
from tests.calculator import check_line
from tests.helpers import GATE, XOR, experiment

FUNCTIONS = {
    "tanh": math.tanh,
    "sigmoid": lambda a: 1 / (1 + math.exp(-a)),
    "relu": lambda a: max(a, 0),
    "linear": lambda a: a,
    "softmax": math.exp,
}
TINY = 1e-6


def error(run, flat, rows):
    s, whole = run.settings, 0
    for k in rows:
        values, weights = run.data.x[k].tolist(), iter(flat)
        values += [values[0] * values[1]] * len(s.derived)
        for size, name in [*((size, s.activation) for size in s.hidden), (3, s.output)]:
            sums = [sum(next(weights) * v for v in [1] * s.bias + values) for _unit in range(size)]
            values = [FUNCTIONS[name](a) for a in sums]
        targets = [1 if j == run.data.y[k] else -(s.output == "tanh") for j in range(3)]
        if s.output == "softmax":
            whole -= math.log(values[run.data.y[k]] / sum(values))
        else:
            squares = sum((t - o) ** 2 for t, o in zip(targets, values, strict=True))
            whole += squares / 2 if s.halved else squares
    return whole


def random_case(seed):
    random = np.random.RandomState(seed)
    options = {
        "hidden": [[], [2], [3, 2], [2, 3, 2]],
        "activation": ["tanh", "sigmoid", "relu", "linear"],
        "output": ["sigmoid", "tanh", "linear", "softmax"],
        "notation": list(NOTATIONS),
        "rule": ["online", "batch"],
        "derived": [[], ["x1*x2"]],
        "l2": [0, 0.1],
        "momentum": [0, 0.5],
        "bias": [True, True, False],
    } | {name: [True, False] for name in ("halved", "absorb_two", "train_bias")}
    settings = {name: each[random.randint(len(each))] for name, each in options.items()}
    x = random.uniform(-1, 1, (4, 2)).round(2)
    run = experiment("mlp", x, "abca", learning_rate=0.1, epochs=3, seed=seed, **settings)
    frame = Timeline(run).seek([START, Position(2, 1), Position(2, 4), END][seed % 4])
    units = frame.learner.units
    unit = units[random.randint(len(units)) * (seed % 3 > 0)]
    i = random.randint(len(unit.inputs))
    is_threshold = settings["notation"] == "negnevitsky" and settings["bias"] and i == 0
    return run, frame, unit.first_weight + i, -1 if is_threshold else 1


def board(chain, **options):
    return in_words(chain.board("", BoardOptions(**options)), 3).splitlines()


@pytest.mark.parametrize("seed", range(120))
def test_the_paths_multiply_out_to_a_finite_difference(seed):
    run, frame, place, sign = random_case(seed)
    chain, in_step = Chain(frame, place, 2), seed % 4 in (1, 2)
    weights, online = (frame.before if in_step else frame.state).weights, run.settings.online
    own = [1] if in_step and online else [2]
    rows = own if online else range(4)

    def moved(by, rows):
        return error(run, weights + sign * by * (np.arange(len(weights)) == place), rows)

    def slope(rows):
        return pytest.approx((moved(TINY, rows) - moved(-TINY, rows)) / 2 / TINY, abs=1e-7)

    paths = [math.prod(q.value for q in chain.slopes(p)) for p in range(len(chain.products))]
    assert paths == pytest.approx(chain.products, abs=1e-12)
    assert sum(paths) == slope(own)
    assert chain.own_gradient().value == slope(own)
    assert chain.gradient().value == slope(rows)
    assert chain.error_after(0.3) == pytest.approx(moved(0.3, rows))
    for nudge in (0, 0.3):
        worked = chain.board("", BoardOptions(nudge=nudge)).lines
        for fact in (fact for line in worked for fact in getattr(line, "facts", [])):
            if quantity := getattr(fact, "quantity", None):
                assert evaluate(quantity.term) == pytest.approx(quantity.value, abs=1e-12)
        assert sum(map(check_line, board(chain, nudge=nudge))) >= 1
    if frame.phase == "update" and not chain.is_held(chain.index[2]):
        change = chain.board("", BoardOptions()).lines[-1].facts[0].quantity
        assert evaluate(change.term) == pytest.approx(sign * (frame.state.weights - weights)[place])


def test_each_path_is_listed_once_and_many_are_folded():
    frame = Timeline(experiment("mlp", GATE, "abca", hidden=[2, 3, 2])).seek(START)
    chain = Chain(frame, 0, None)
    listed = [line.split(":")[0] for line in board(chain, unfolded=True) if line.startswith("h₁→")]
    routes = product(["h₁"], ["h₃", "h₄", "h₅"], ["h₆", "h₇"], ["o₁", "o₂", "o₃"])
    assert listed == ["→".join(route) for route in routes]
    assert "16 more paths" in board(chain)


def test_a_worked_chain_reads_as_by_hand():
    settings = {"activation": "linear", "output": "linear", "initial_weights": [[[1, 2]], [[0, 3]]]}
    data = replace(Dataset.of([[0.5]]), targets=np.array([[4.0]]))
    run = Experiment.of(MODELS["mlp"], data, settings | {"hidden": [1], "learning_rate": 0.1})
    chain = Chain(Timeline(run).seek(Position(1, 1)), 1, None)
    assert board(chain)[2:] == [
        "#1: w(x₁→h₁) = 2, x₁ = 0.5, h₁ = 2, o = 6, t = 4",
        "∂E/∂w = 0.5 × 1 × 3 × 1 × 2 = 3",
        "In short: δ(h₁) x₁ = 6·0.5 = 3",
        "Δw = −ρ ∂E/∂w = −0.1 × 3 = −0.3",
    ]
    assert board(chain, nudge=0.2)[-2:] == [
        "Nudged: ε = 0.2, ΔE = 2.645 − 2 = 0.645",
        "Predicted: ε ∂E/∂w = 0.2 × 3 = 0.6",
    ]


def test_a_large_batch_is_nudged_on_one_sample_and_says_so():
    x = np.random.RandomState(0).uniform(size=(600, 2))
    run = experiment("mlp", x, ["a", "b", "c"] * 200, rule="batch", epochs=1)
    frame = Timeline(run).seek(Position(1, 1))
    chain = Chain(frame, 1, 7)
    assert chain.error_after(0) == pytest.approx(error(run, frame.state.weights, [7]))
    assert " ΔE[8] " in board(chain, nudge=0.1)[-2]


def test_there_is_no_chain_where_delta_is_no_slope():
    odd = replace(Dataset.of(GATE), targets=np.array(GATE, dtype=float))
    for run, expected in [
        (experiment("mlp", GATE, XOR), True),
        (experiment("mlp", GATE, XOR, activation="step"), False),
        (experiment("perceptron", GATE, XOR), False),
        (Experiment.of(MODELS["mlp"], odd, {"output": "softmax"}), False),
    ]:
        frame = Timeline(run).seek(START)
        assert has_chain(frame, Focus("weight", 1)) == expected
        assert not has_chain(frame, Focus("weight", 99))
