"""Each diagnosis of the network has a run that is built to have it, and a neighbour without it."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pytest

from models.mlp.diagnosis import Kind
from models.registry import diagnoses_of
from models.run.cures import advice
from models.run.experiment import Experiment
from models.run.timeline import Timeline
from tests.helpers import GATE, XOR, experiment
from tests.models.test_surface import two_wells
from tests.models.test_target_scaling import X, regression

RANDOM = np.random.RandomState(3)
CLOUD = RANDOM.normal(size=(60, 2))
NOISY = np.where(CLOUD.sum(axis=1) + RANDOM.normal(size=60) > 0, 1, -1).tolist()


def xor(**settings):
    return experiment("mlp", GATE, XOR, **{"epochs": 100} | settings)


def cloud(**settings):
    return experiment("mlp", CLOUD, NOISY, **{"epochs": 60} | settings)


def line(**settings):
    return regression(X / 4, X / 3 - 1, **{"output": "linear", "epochs": 60} | settings)


def wave(middle, height, **settings):
    return regression(X / 4, middle + height * np.sin(X), **{"epochs": 60} | settings)


def neuron(x, t, weights, **settings):
    """One linear unit without a bias, whose run can be followed by hand."""
    own = {"hidden": [], "bias": False, "output": "linear", "initial_weights": [[weights]]}
    return regression(x, t, **own | settings)


@cache
def finished(run):
    timeline = Timeline(run)
    timeline.run_ahead(np.inf)
    return timeline


def frame_of(run, step=None):
    timeline = finished(run)
    return timeline.seek(timeline.summary().end if step is None else run.clock.after(step))


def diagnoses(run, step=None, advising=True):
    return diagnoses_of(frame_of(run, step), finished(run).summary(), advising)


def kinds(run, step=None):
    return [each.kind.name for each in diagnoses(run, step)]


def said(run, step=None, advising=True):
    found = diagnoses(run, step, advising)
    parts = (part for d in found for part in (d.sentence(), advice(d.cures, run.settings)))
    return " ".join(" ".join(parts).split())


def error(run):
    """The cost at the end; for numeric targets the RMS error, which no scaling changes."""
    frame = frame_of(run)
    return frame.metrics.cost if run.data.targets is None else frame.training.error


class Case(NamedTuple):
    kind: str
    run: Experiment
    neighbour: dict  # changes that make a run without this diagnosis
    text: str
    cures: list  # the first one must help


LOWER, SCALED = "Lower the rate.", {"scaling": "standard"}
SATURATED = "The units are saturated and hardly learn. Lower the rate, or scale the data."
UNSCALED = "The targets are very large, or hardly differ. Set Target scaling to {}."
OUTSIDE = "Some targets lie outside {}…1, which these output units cannot reach. Set {}."
SINGLE = "The error is stuck: a single layer learns only linear patterns. Add hidden units{}."
ORIGIN = "Without biases, each unit's line must pass through the origin. Tick Biases."
HELD = "The L2 penalty keeps the weights small. Lower L2 penalty λ."
MINMAX, ROUNDED = {"target_scaling": "minmax"}, {"target_scaling": "rounded"}
FAR = np.multiply(GATE, 1000) + 500
CASES = {
    # Each step multiplies the miss by 1 − 3, so E goes from ½ to ½ × 4³.
    "rate too large": Case(
        "RATE_TOO_LARGE", neuron([[1]], [[1]], [0], learning_rate=3, epochs=3),
        {"learning_rate": 1.9}, f"The rate is too large: E has risen, 0.5 → 32. {LOWER}",
        [{"learning_rate": 0.3}],
    ),
    "rate and targets too large": Case(
        "RATE_TOO_LARGE", regression(X / 4, 900 * X, output="linear", learning_rate=0.8, epochs=9),
        {"learning_rate": 0.001}, "Lower the rate and set Target scaling to Rounded.",
        [{"learning_rate": 0.08} | ROUNDED],
    ),
    "beyond the sigmoid": Case(
        "UNREACHABLE_TARGETS", line(output="sigmoid"), {"output": "linear", "learning_rate": 0.1},
        OUTSIDE.format(0, "Target scaling to Min–max"), [MINMAX],
    ),
    "within tanh": Case(
        "UNREACHABLE_TARGETS", regression([[0], [1]], [[-1], [1]], epochs=60), {"output": "tanh"},
        OUTSIDE.format(0, "Target scaling to Min–max, or set Output units to tanh"),
        [MINMAX, {"output": "tanh"}],
    ),
    "beyond tanh": Case(
        "UNREACHABLE_TARGETS", line(output="tanh"), MINMAX,
        OUTSIDE.format("−1", "Target scaling to Min–max"), [MINMAX],
    ),
    "beyond softmax": Case(
        "UNREACHABLE_TARGETS",
        regression([[0], [1]], [[2, 0], [0, 2]], output="softmax", learning_rate=0.1, epochs=60),
        MINMAX, OUTSIDE.format(0, "Output units to Linear"), [{"output": "linear"}],
    ),
    "large targets": Case(
        "UNSCALED_TARGETS", wave(3000, 900, output="linear", learning_rate=0.1, epochs=200),
        {"learning_rate": 1e-6}, UNSCALED.format("Rounded"), [ROUNDED],
    ),
    "narrow targets": Case(
        "UNSCALED_TARGETS", wave(1e-4, 1e-4), MINMAX, UNSCALED.format("Min–max"), [MINMAX]
    ),
    "saturated by the rate": Case(
        "SATURATED_BY_RATE", xor(learning_rate=30), {"learning_rate": 3}, SATURATED,
        [{"learning_rate": 3}, SCALED],
    ),
    "saturated at the start": Case(
        "SATURATED_AT_START", experiment("mlp", FAR, XOR, learning_rate=0.3, epochs=60), SCALED,
        "The units are saturated from the start. Scale the data, or try another seed.",
        [SCALED, {"seed": 1}],
    ),
    "unsteady": Case(
        "UNSTEADY", cloud(learning_rate=0.3, output="linear"), {"output": "sigmoid"},
        f"E jumps up and down. {LOWER}", [{"learning_rate": 0.03}],
    ),
    "set back": Case(
        "SET_BACK", line(learning_rate=1, decay=0.2, decay_each="step"), {"learning_rate": 0.7},
        f"E rose, and is still high. {LOWER}", [{"learning_rate": 0.1}],
    ),
    "momentum": Case(
        "LONG_STEPS", line(learning_rate=0.1, momentum=0.95), {"learning_rate": 0.01},
        "Momentum makes the steps up to 20 times as long. Lower Momentum μ.", [{"momentum": 0.5}],
    ),
    "momentum that saturates": Case(
        "LONG_STEPS", xor(learning_rate=5, momentum=0.9), {"learning_rate": 30, "momentum": 0.4},
        "Momentum makes the steps up to 10 times as long. Lower Momentum μ.", [{"momentum": 0}],
    ),
    # The rates of the 400 steps add up to 200, and the cure is 0.1 / 200.
    "penalty overshoots": Case(
        "PENALTY_OVERSHOOTS", xor(l2=5), {"l2": 1.9},
        "The rate times λ is above 1, so the L2 penalty throws weights past 0. Lower L2 penalty λ.",
        [{"l2": 0.0005}],
    ),
    "shrunk": Case("HELD_BY_PENALTY", xor(l2=0.1), {"l2": 0.006}, HELD, [{"l2": 0.0005}]),
    "shrunk until ReLU is flat": Case(
        "HELD_BY_PENALTY", xor(l2=0.1, activation="relu"), {"l2": 0}, HELD, [{"l2": 0.0005}]
    ),
    "a perfect start is shrunk": Case(
        "HELD_BY_PENALTY",
        neuron([[1], [1.1]], [[5], [5.5]], [5], learning_rate=0.01, l2=5, epochs=50),
        {"l2": 0.01}, HELD, [{"l2": 0.1}],
    ),
    "rate died": Case(
        "RATE_DIED", xor(decay=0.8), {"decay": 0.99},
        "The rate has died away. Bring Decay closer to 1.", [{"decay": 0.978}],
    ),
    "rate too low": Case(
        "RATE_TOO_LOW", xor(learning_rate=0.02), {"momentum": 0.9},
        "It learns very slowly. Raise the rate.", [{"learning_rate": 0.2}],
    ),
    "linear units": Case(
        "ONLY_STRAIGHT", xor(activation="linear", learning_rate=0.3), {"learning_rate": 0.2},
        "Linear units draw only straight boundaries. Set Activation f to tanh.",
        [{"activation": "tanh"}],
    ),
    "single layer": Case(
        "SINGLE_LAYER", xor(hidden=[]), {"epochs": 20}, SINGLE.format(""), [{"hidden": [4]}]
    ),
    "single layer that kept its steps": Case(
        "SINGLE_LAYER",
        xor(hidden=[], activation="step", output="linear", rule="batch", learning_rate=0.1),
        {"learning_rate": 0.0001}, SINGLE.format(" and set Activation f to tanh"),
        [{"hidden": [4], "activation": "tanh"}],
    ),
    "a sample at the origin": Case(
        "NO_BIAS", xor(bias=False, activation="relu"), {"activation": "sigmoid", "epochs": 20},
        ORIGIN, [{"bias": True}],
    ),
    "a line that misses the origin": Case(
        "NO_BIAS", line(hidden=[], bias=False, learning_rate=0.1), {"epochs": 50}, ORIGIN,
        [{"bias": True}],
    ),
    "stuck": Case(
        "STUCK", xor(hidden=[1], epochs=400), {"epochs": 50},
        "The error is stuck. Try another seed, or add hidden units.",
        [{"seed": 1}, {"hidden": [4]}],
    ),
    "a local minimum": Case(
        "IN_A_MINIMUM", two_wells(-2, 1.5), {"initial_weights": [[[0.25, 2]], [[0, -1.5]]]},
        "The error is stuck in a minimum, which may be only a local one. "
        "Set Initial weights to Random, or add hidden units.",
        [{"initial_weights": "random"}, {"hidden": [4]}],
    ),
    "still learning": Case(
        "STILL_LEARNING", xor(epochs=20), {"epochs": 60},
        "The epochs ran out while it was still learning. Raise Epochs.", [{"epochs": 200}],
    ),
    "flat test error": Case(
        "TEST_FLAT", cloud(hidden=[8], learning_rate=0.1, epochs=40, hold_out=0.3),
        {"learning_rate": 0.03},
        "The test error has long stopped falling, so more epochs may not help on new rows.", [],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_a_run_is_told_its_trouble_and_its_neighbour_is_not(name):
    kind, run, neighbour, text, cures = CASES[name]
    found = diagnoses(run)[-1]
    assert (found.kind.name, list(found.cures)) == (kind, cures)
    assert said(run).endswith(f". {text}")
    assert kind not in kinds(run.edited(neighbour))
    assert text not in said(run, advising=False)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.cures])
def test_the_cure_helps(name):
    run, cure = CASES[name].run, CASES[name].cures[0]
    assert error(run.edited(cure)) < 0.95 * error(run)


def test_every_kind_has_a_case():
    scores = {"ALL_RIGHT", "SCALED_ERROR", "ERROR_IN_DATA_UNITS", "SET_BY_HAND"}  # tested below
    assert set(Kind.__members__) <= scores | {case.kind for case in CASES.values()}


def test_the_scores_have_their_figures():
    settings = {"hidden": [], "output": "linear", "initial_weights": [[[0, 1]]], "positive": "b"}
    right, wrong = (experiment("mlp", [[0], [2], [1]], y, **settings) for y in ("abb", "bba"))
    assert said(right, 0) == "All 3 are right. Error E = 0.5."
    assert said(wrong, 0) == "2 of 3 wrong. Error E = 1.5."
    numeric = neuron([[0], [1]], [[6], [8]], [0], epochs=1)
    assert said(numeric, 0) == "Error E = 50."
    scaled = numeric.edited(MINMAX)  # The outputs stand for 6, and so miss by 0 and 2.
    assert said(scaled, 0) == "Scaled error E = 0.5. In the data's units: RMS error ≈ 1.41."


def test_step_units_are_told_to_be_set_by_hand():
    run = xor(activation="step", hidden=[1], initial_weights=[[[-0.5, 1, 1]], [[0, 1]]])
    hint = "Step units do not learn: type their weights in the Weights view."
    assert said(run) == f"1 of 4 wrong. {hint}"
    assert said(run, advising=False) == "1 of 4 wrong."
    assert kinds(wave(0, 1, activation="step")) == ["ERROR"]


def test_the_rate_is_named_before_the_momentum_that_adds_to_it():
    assert kinds(CASES["momentum"].run) == ["ERROR", "RATE_TOO_LARGE", "LONG_STEPS"]
    assert "up to 2 times" in said(xor(learning_rate=30, momentum=0.5))
    assert kinds(xor(hidden=[], momentum=0.5)) == ["SOME_WRONG", "SINGLE_LAYER"]
    assert kinds(neuron([[1]], [[1]], [0], learning_rate=4, l2=0.25, epochs=3)) == [
        "ERROR",
        "RATE_TOO_LARGE",
    ]


def test_momentum_counts_towards_the_way_that_a_run_has_come():
    slow = xor(activation="linear", learning_rate=0.1)
    assert kinds(slow)[1] == "RATE_TOO_LOW"
    assert kinds(slow.edited({"momentum": 0.8}))[1] == "ONLY_STRAIGHT"


def test_a_penalty_that_costs_only_a_few_mistakes_is_named_without_advice():
    assert said(cloud(learning_rate=0.1, l2=0.003)).endswith("penalty keeps the weights small.")
    assert kinds(xor(hidden=[1], l2=0.001))[1] == "STUCK"


def test_a_spent_rate_is_not_blamed_if_the_error_levelled_after_a_long_way():
    assert kinds(xor(activation="linear", learning_rate=2, decay=0.96))[1] == "ONLY_STRAIGHT"
    assert kinds(xor(activation="linear", learning_rate=0.5, decay=0.9))[1] == "RATE_DIED"
    falling = neuron([[-0.1], [0.1]], [[-1], [1]], [0], learning_rate=1, decay=0.9, epochs=40)
    assert kinds(falling)[1] == "RATE_DIED"


def test_a_run_is_given_fifty_epochs_before_it_is_called_stuck():
    run = xor(hidden=[1], initial_weights=[[[0, 0, 0]], [[0, 0]]], rule="batch")
    assert kinds(run, 50) == ["SOME_WRONG", "ERROR"]
    assert list(diagnoses(run, 51)[1].cures) == [{"initial_weights": "random"}, {"hidden": [4]}]
    assert kinds(CASES["unsteady"].run, 50 * 60) == ["SOME_WRONG", "ERROR"]
    assert kinds(xor(learning_rate=0.05), 300) == ["SOME_WRONG", "ERROR"]


def test_no_more_hidden_units_are_advised_than_a_layer_can_have():
    def cures(units):
        run = xor(hidden=[units], rule="batch").started_from(np.zeros(4 * units + 1))
        return [cure.get("hidden") for cure in diagnoses(run)[1].cures]

    assert (cures(9), cures(16)) == ([None, [16]], [None])


def one_wrong(count, a, **settings):
    """A unit whose sum is `a` for the only wrong sample, and ±1 for the others."""
    x, y = [[a], [1], *[[-1]] * (count - 2)], [0, 1, *[0] * (count - 2)]
    return experiment("mlp", x, y, hidden=[], initial_weights=[[[0, 1]]], epochs=1, **settings)


@pytest.mark.parametrize(
    ("run", "saturated"),
    [
        (one_wrong(19, 5.4), True),  # The slope is 0.0045, which is 1.8% of the steepest.
        (one_wrong(19, 5.2), False),  # 2.2%
        (one_wrong(19, 2.7, output="tanh"), True),
        (one_wrong(19, 2.6, output="tanh"), False),
        (one_wrong(20, 9), False),  # 5% of the samples may be wrong.
    ],
)
def test_saturation_is_judged_on_the_wrong_samples(run, saturated):
    assert ("SATURATED_AT_START" in kinds(run, 0)) == saturated


@pytest.mark.parametrize(
    ("targets", "kind"),
    [
        ([-10, 10], "SATURATED_AT_START"),
        ([-10.5, 10], "UNSCALED_TARGETS"),
        ([0, 0.04], "UNSCALED_TARGETS"),
        ([0, 0.05], "SATURATED_AT_START"),
    ],
)
def test_targets_need_scaling_above_10_or_within_a_twentieth(targets, kind):
    t = [[each, 1] for each in targets]  # A constant column needs none.
    weights = [[[9, 0]], [[0, 0], [0, 0]]]
    run = regression([[0], [1]], t, hidden=[1], output="linear", initial_weights=weights, epochs=1)
    assert kinds(run, 0)[1] == kind


def test_a_good_fit_and_constant_targets_get_no_advice():
    def found(weight, t):
        return kinds(neuron([[-1], [1]], t, [weight], learning_rate=1e-9, epochs=1))

    assert found(0.3, [[-1], [1]]) == ["ERROR"]  # 49% of the variance is left
    assert found(0.29, [[-1], [1]]) == ["ERROR", "STILL_LEARNING"]
    assert found(0, [[1], [1]]) == ["ERROR"]


@pytest.mark.parametrize(("weight", "set_back"), [(0.4, True), (0.5, False)])
def test_a_linear_unit_is_set_back_only_where_it_does_worse_than_the_mean(weight, set_back):
    """The step doubles the miss, so E goes from 0.36 to 1.44, or from ¼ to the mean's 1."""
    run = neuron([[-1], [1]], [[-1], [1]], [weight], rule="batch", learning_rate=1.5, epochs=1)
    assert ("SET_BACK" in kinds(run)) == set_back


def test_a_short_step_that_kills_a_relu_is_blamed_on_the_rate():
    run = regression([[0], [1]], [[0.5], [0.9]], hidden=[1], activation="relu", rule="batch")
    run = run.edited({"learning_rate": 400, "epochs": 1, "initial_weights": [[[0, 1]], [[0, 5]]]})
    assert kinds(run)[1] == "SATURATED_BY_RATE"


def test_targets_that_are_scaled_are_not_told_to_be_scaled():
    outlier = np.eye(150)[:, :1]  # It lies 12 deviations from the mean.
    run = regression(outlier, outlier, hidden=[1], output="linear", target_scaling="standard")
    run = run.edited({"epochs": 1, "initial_weights": [[[9, 0]], [[0, 0]]]})
    assert kinds(run, 0)[1] == "SATURATED_AT_START"


def test_a_flat_test_error_is_mentioned_only_at_the_end():
    run = CASES["flat test error"].run.edited({"epochs": 70})
    assert kinds(run)[1] == "TEST_FLAT"
    assert "TEST_FLAT" not in kinds(run, 69 * len(run.data))


def test_a_hidden_layer_needs_a_longer_way_than_a_single_one():
    run = xor(activation="linear", output="linear", learning_rate=0.05)
    assert kinds(run)[1] == "RATE_TOO_LOW"
    assert kinds(run.edited({"hidden": []}))[1] == "SINGLE_LAYER"
