from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.examples import EXAMPLES
from tests.helpers import GATE, XOR, experiment, final_state


@given(
    hidden=st.lists(st.integers(1, 4), min_size=1, max_size=3),
    activation=st.sampled_from(["tanh", "sigmoid", "relu"]),
    classes=st.integers(2, 4),
    seed=st.integers(0, 999),
)
def test_a_batch_step_follows_the_gradient_by_finite_differences(hidden, activation, classes, seed):
    x, y = np.random.RandomState(seed).standard_normal((6, 3)), [k % classes for k in range(6)]
    run = experiment("mlp", x, y, hidden=hidden, activation=activation, rule="batch", seed=seed)
    learner = run.learner()
    start = learner.start()

    def cost(nudge):
        return learner.evaluate(replace(start, weights=start.weights + nudge)).cost

    slopes = [(cost(nudge) - cost(-nudge)) / 2e-6 for nudge in np.eye(len(start.weights)) * 1e-6]
    assert np.concatenate([g.ravel() for g in learner.take(start).gradients]) == pytest.approx(
        slopes, abs=1e-7
    )
    step = learner.advance(start, 1).weights - start.weights
    assert step == pytest.approx(-0.5 * np.array(slopes), abs=1e-7)


def wrong_at_the_end(run):
    return run.learner().evaluate(final_state(run)).wrong_count


def test_the_defaults_solve_xor():
    wrong = [wrong_at_the_end(experiment("mlp", GATE, XOR, seed=seed)) for seed in range(20)]
    assert wrong.count(0) >= 19


@pytest.mark.parametrize(
    ("name", "most"), [("moons", 0), ("circles", 0), ("xor-hidden", 0), ("iris-classes", 7)]
)
def test_the_presets_learn(name, most):
    assert wrong_at_the_end(EXAMPLES[name].open().experiment) <= most


def test_step_units_tie_as_by_hand():
    weights = [[[0.3, -0.2, -0.1]], [[0, 1]]]
    run = experiment("mlp", [[1, 1]], [1], hidden=[1], activation="step", initial_weights=weights)
    assert wrong_at_the_end(run) == 0


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("hidden=[17]", "1 to 16"),
        ("hidden=[1,1,1,1]", "1 to 3"),
        ("initial_weights=[[[1]]]", "4×3, 1×5"),
    ],
)
def test_bad_shapes_are_named(setting, cause, command, write):
    file = write({"format": 1, "model": "mlp", "data": {"x": GATE, "y": XOR}})
    assert cause in command("run", file, "--set", setting)[2]
