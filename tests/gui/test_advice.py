"""The status names the true trouble of a run, and a run with its advice taken does better."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from gui.widgets.view import Scene
from gui.workbench.slots import status_html
from models.data.ready import READY
from models.examples import EXAMPLES
from models.registry import MODELS
from models.run.cures import advice
from models.run.experiment import Experiment
from models.run.snapshot import ViewState
from models.run.timeline import Timeline
from tests.helpers import GATE, OR, XOR, experiment
from tests.models.test_target_scaling import X, regression

IRIS = READY["iris"].load()
RANDOM = np.random.RandomState(3)
CLOUD = RANDOM.normal(size=(60, 2))
NOISY = np.where(CLOUD.sum(axis=1) + RANDOM.normal(size=60) > 0, 1, -1).tolist()
WAVE = np.sin(X)
TOO_LARGE = "The rate is too large"


def ended(run):
    timeline = Timeline(run)
    timeline.run_ahead(np.inf)
    timeline.findings = timeline.learner.analyse_data()
    return timeline


def told(timeline, position=None):
    summary, run = timeline.summary(), timeline.experiment
    scene = Scene(timeline.seek(position or summary.end), summary, ViewState(), run)
    return " ".join(f"{d.sentence()} {advice(d.cures, run.settings)}" for d in scene.diagnoses)


def error(run):
    """The cost at the end; for numeric targets the RMS error, which no scaling changes."""
    timeline = ended(run)
    frame = timeline.seek(timeline.summary().end)
    if run.model.name == "som":
        return frame.metrics.quantization_error
    return frame.metrics.cost if run.data.targets is None else frame.training.error


def adaline(**settings):
    settings = {"activation": "linear", "epochs": 30} | settings
    return Experiment.of(MODELS["perceptron"], IRIS, settings)


def line(**settings):
    return regression(X / 4, X / 3 - 1, **{"output": "linear", "epochs": 60} | settings)


def xor(**settings):
    return experiment("mlp", GATE, XOR, **settings)


BLOWN = {
    "frozen": adaline(learning_rate=0.4, decay=0.7, epochs=60),
    "frozen, with test rows": adaline(learning_rate=0.4, decay=0.7, epochs=60, hold_out=0.3),
    "linear": adaline(learning_rate=0.002, schedule="linear"),
    "inverse": adaline(learning_rate=0.004, schedule="inverse"),
    "online": adaline(learning_rate=0.06, decay=0.5, rule="online"),
    "at each step": adaline(learning_rate=1, decay=0.9, rule="online", decay_each="step"),
    "sigmoid": adaline(learning_rate=5, decay=0.5, activation="sigmoid", positive="versicolor"),
    "linear output": line(learning_rate=1.5, decay=0.9),
    "relu": line(learning_rate=0.3, decay=0.97, rule="batch", activation="relu"),
}


@pytest.mark.parametrize("name", BLOWN)
def test_a_run_that_blew_up_is_told_so_under_any_schedule(name):
    run = BLOWN[name]
    assert TOO_LARGE in told(ended(run))
    lower = run.edited({"learning_rate": run.settings.learning_rate / 30})
    lowest = run.edited({"learning_rate": run.settings.learning_rate / 3000})
    assert min(error(lower), error(lowest)) < error(run) / 1.2


def test_a_run_that_blew_up_and_came_back_is_judged_by_where_it_is():
    run = experiment("perceptron", GATE, OR, activation="linear", learning_rate=0.6, decay=0.97)
    timeline = ended(run.edited({"epochs": 200}))
    assert TOO_LARGE in told(timeline, run.clock.after(28))
    assert TOO_LARGE not in told(timeline)
    assert error(timeline.experiment) == pytest.approx(0.5, abs=0.02)  # the least squares of OR


def test_noise_above_the_safe_rate_is_no_alarm():
    shared = {"activation": "sigmoid", "rule": "online", "order": "shuffled", "epochs": 20}
    timeline = ended(experiment("perceptron", CLOUD, NOISY, learning_rate=0.8, **shared))
    assert timeline.findings.safe_rate < 0.8
    assert TOO_LARGE not in told(timeline)


def test_the_least_error_is_that_of_the_normal_equations_and_of_scikit_learn():
    def least(unit):
        return (
            experiment("perceptron", CLOUD, NOISY, activation=unit)
            .learner()
            .analyse_data()
            .least_cost
        )

    squares = np.linalg.lstsq(np.column_stack([np.ones(60), CLOUD]), NOISY)[1][0]
    chances = LogisticRegression(C=1e9).fit(CLOUD, NOISY).predict_proba(CLOUD)
    assert least("linear") == pytest.approx(squares / 2)
    assert least("sigmoid") == pytest.approx(log_loss(NOISY, chances, normalize=False), rel=1e-4)


def test_a_blown_up_run_is_not_called_overfitting():
    timeline = ended(BLOWN["frozen, with test rows"])
    summary = timeline.summary()
    early = summary.steps == 0
    summary.curves["test_error"] = np.where(early, 0.1, 0.9)
    summary.curves["training_error"] = np.where(early, 0.5, 0.4)
    scene = Scene(timeline.seek(summary.end), summary, ViewState(), timeline.experiment)
    assert TOO_LARGE in status_html(scene)


FAR = {"initial_weights": [9, 0, 0], "activation": "linear", "epochs": 20}
MAP = {"rows": 3, "columns": 3, "epochs": 10, "radius": 0, "initial_weights": "samples"}
ADVISED = {
    "low rate": (xor(learning_rate=0.001), "Raise the rate", {"learning_rate": 0.5}),
    "low rate, linear": (
        xor(learning_rate=0.001, schedule="linear", decay_each="step"),
        "Raise the rate",
        {"learning_rate": 0.5},
    ),
    "large features": (
        experiment("mlp", np.multiply(GATE, 1000) + 500, XOR, learning_rate=0.001),
        "from the start. Scale the data",
        {"scaling": "standard", "learning_rate": 0.1},
    ),
    "swinging": (
        experiment("mlp", CLOUD, NOISY, learning_rate=0.3, output="linear", epochs=60),
        "jumps up and down. Lower the rate",
        {"learning_rate": 0.01},
    ),
    "set back": (
        line(learning_rate=1, decay=0.2, rule="online", decay_each="step", seed=0),
        "E rose, and is still high",
        {"learning_rate": 0.2},
    ),
    "fast decay": (xor(decay=0.8), "Decay closer to 1", {"decay": 1}),
    "one unit": (xor(hidden=[1]), "add hidden units", {"hidden": [4]}),
    "few epochs": (xor(epochs=20), "Raise Epochs", {"epochs": 1000}),
    "typed thousands": (
        regression(X / 4, 3000 + 900 * WAVE),
        "Target scaling to Min–max",
        {"target_scaling": "minmax"},
    ),
    "typed tiny targets": (
        regression(X / 4, 1e-4 * (WAVE + 1)),
        "Target scaling to Min–max",
        {"target_scaling": "minmax"},
    ),
    "linear thousands": (
        regression(X / 4, 3000 + 900 * WAVE, output="linear", learning_rate=0.03),
        "Target scaling to Rounded",
        {"target_scaling": "rounded"},
    ),
    "slow Adaline": (
        experiment("perceptron", GATE, OR, **FAR | {"learning_rate": 1e-5}),
        "Raise the rate",
        {"learning_rate": 0.1},
    ),
    "slow map": (
        experiment("som", CLOUD, learning_rate=0.001, schedule="linear", **MAP),
        "Raise the rate",
        {"learning_rate": 0.3},
    ),
}


@pytest.mark.sample(2)
@pytest.mark.parametrize("name", ADVISED)
def test_advice_that_is_taken_helps_and_is_not_given_again(name):
    run, words, cure = ADVISED[name]
    assert words in told(ended(run))
    assert error(run.edited(cure)) < 0.95 * error(run)
    assert words not in told(ended(run.edited(cure)))


@pytest.mark.parametrize("name", ["low rate", "low rate, linear", "large features"])
def test_a_low_rate_is_not_told_to_be_lower(name):
    assert "lower" not in told(ended(ADVISED[name][0])).lower()


def test_more_epochs_are_not_advised_where_the_test_error_is_flat():
    run = experiment("mlp", CLOUD, NOISY, hidden=[8], learning_rate=0.1, epochs=120)
    assert "Raise Epochs" in told(ended(run))
    tested = ended(run.edited({"hold_out": 0.3}))
    errors = tested.summary().curves["test_error"]
    assert errors[len(errors) // 2 :].min() >= errors[: len(errors) // 2].min()
    assert "test error has long stopped falling" in told(tested)
    assert "Raise Epochs" not in told(tested)


def test_a_slower_decay_is_advised_only_where_it_can_end_the_mistakes():
    def status(labels):
        return told(
            ended(experiment("perceptron", GATE, labels, decay=0.1, initial_weights=[9, 0, 0]))
        )

    assert "Decay closer to 1" in status(OR)
    assert "The rate has died away." in status(XOR)


@pytest.mark.parametrize("name", ["xor-hidden", "regression", "softmax"])
def test_a_healthy_example_is_never_told_to_change_its_rate(name):
    timeline = ended(EXAMPLES[name].open().experiment)
    for step in np.geomspace(1, timeline.clock.last_step, 25).astype(int).tolist():
        assert "rate" not in told(timeline, timeline.clock.after(step))
