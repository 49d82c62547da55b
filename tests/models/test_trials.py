"""A cure is offered only if it has been tried, and it does what its button says."""

from collections import Counter

import numpy as np
import pytest

from models.commands import report
from models.examples import EXAMPLES
from models.exploring.trials import try_cures
from models.language import set_language
from tests.bad_runs import bad_run, broken_promise
from tests.helpers import GATE, OR, XOR, experiment


@pytest.mark.sample(1)
@pytest.mark.parametrize("model", range(3))
def test_every_offer_is_kept(model, pytestconfig):
    ends = Counter()
    for seed in range(model, 90 * pytestconfig.getoption("--effort"), 3):
        trial = try_cures(run := bad_run(seed))
        ends[bool(trial.cure)] += bool(trial.tried)
        assert bool(trial.tried) == any(each["cures"] for each in report.run(run)["diagnoses"])
        if trial.cure:
            assert not broken_promise(trial), (seed, trial.offer())
            assert trial.cure in trial.tried
            assert trial.cure.get("epochs", 0) <= max(200, 10 * run.settings.epochs)
        else:
            assert trial.remark().startswith("Tried without success") == bool(trial.tried)
    assert ends[True] > 3 * ends[False]


def test_a_sound_run_has_nothing_tried():
    trial = try_cures(experiment("perceptron", GATE, OR))
    assert (trial.tried, trial.offer(), trial.remark()) == ((), "", "")


def test_xor_is_offered_the_product_in_both_languages():
    run = experiment("perceptron", GATE, XOR)
    epochs = report.run(run.edited({"derived": ["x1*x2"]}))["epochs"]
    assert try_cures(run).offer() == f"Derived inputs x₁x₂: converges in {epochs} epochs"
    set_language("ko")
    assert try_cures(run).offer() == f"파생 입력 x₁x₂: {epochs}에폭 만에 수렴"


def test_a_cure_that_is_not_enough_is_followed_up():
    trial = try_cures(experiment("mlp", GATE, XOR, output="linear", learning_rate=10, epochs=300))
    assert trial.tried[0] == {"learning_rate": 1}
    assert trial.offer() == "Learning rate 0.1: all 4 right"


def test_what_failed_is_named_and_not_offered():
    run = experiment("mlp", [[0], [0], [1], [1]], OR[:2] * 2, hidden=[1], epochs=100)
    trial = try_cures(run)  # Equal samples have different labels, so nothing can help.
    assert trial.offer() == ""
    assert trial.remark().startswith("Tried without success: Seed 1, 2")
    assert "; Hidden units 4" in trial.remark()


def test_stopping_early_is_called_too_hopeful():
    run = EXAMPLES["overfitting"].open().experiment
    trial = try_cures(run)
    before, after = (report.run(each)["test"] for each in (run, run.edited(trial.cure)))
    assert after["wrong"] < before["wrong"]
    assert trial.offer().endswith(f": test error {after['wrong'] / after['rows']:.0%}")
    assert "too hopeful" in trial.remark()


def test_a_slow_adaline_is_cured_where_no_line_separates():
    run = EXAMPLES["explore-rates"].open().experiment.edited({"learning_rate": 1e-6})
    x = np.column_stack([np.ones(len(run.data)), run.data.x])
    least = np.linalg.lstsq(x, run.learner().targets)[1][0] / 2
    cured = run.edited(try_cures(run).cure)
    assert report.run(cured)["cost"] == pytest.approx(least, rel=0.01)


def test_no_cure_makes_the_test_rows_worse():
    offered = 0
    for seed in range(12):
        x = np.random.RandomState(seed).standard_normal((40, 6))
        y = (x[:, 0] + x[::-1, 1] > 0).tolist()
        run = experiment("mlp", x, y, hold_out=0.5, epochs=5, learning_rate=0.2, seed=seed)
        if (trial := try_cures(run)).cure:
            before, after = (report.run(each)["test"] for each in (run, run.edited(trial.cure)))
            assert after["wrong"] <= before["wrong"]
            assert trial.offer().endswith(f"test error {after['wrong'] / after['rows']:.0%}")
            offered += 1
    assert 0 < offered < 12


def test_run_tries_cures_only_when_asked(command, write):
    file = write({"format": 3, "model": "perceptron", "data": {"x": GATE, "y": XOR}})
    assert "cure" not in command("run", file)[1]
    cure = command("run", file, "--cure")[1]["cure"]
    assert cure["tried"] == [cure["worked"]] == [{"derived": ["x1*x2"]}]
    assert "converges in" in cure["text"]
