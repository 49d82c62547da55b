"""Each run of a sweep is, to the last bit, the run that is taken alone."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.data.dataset import Dataset
from models.exploring import sweep as sweeping
from models.exploring.sweep import combinations, sweep
from models.progress import Cancelled, watching
from models.registry import MODELS, STACKS
from models.run.clock import END
from models.run.experiment import Experiment
from models.run.timeline import Timeline
from tests.exercises import ANY
from tests.helpers import GATE, OR, XOR, bits, cases, experiment, final_state

CHOICES = {
    "perceptron": {
        "activation": ["step", "step", "linear", "sigmoid"],
        "update": ["label", "error", "hebb"],
        "at_zero": ["positive", "negative", "wrong"],
        "dead_zone": [0, 0.2],
        "initial_weights": ["random", "zeros"],
        "multiclass": [False] * 5 + [True],
    },
    "mlp": {
        "hidden": [[], [1], [5], [3, 2], [16]],
        "activation": ["tanh", "sigmoid", "relu", "linear"],
        "output": ["sigmoid", "tanh", "linear", "softmax"],
        "momentum": [0, 0.9],
        "l2": [0, 0.01],
    },
    "som": {
        "rows": [1, 3],
        "columns": [2, 4],
        "neighbourhood": ["gaussian", "gaussian", "bubble", "listed"],
        "lattice": ["rectangular", "hexagonal"],
        "initial_weights": ["random", "samples", "pca"],
        "normalise": [False] * 5 + [True],
        "lvq": [False] * 5 + [True],
    },
}
SHARED = {
    "rule": ["online", "online", "batch"],
    "order": ["fixed", "shuffled"],
    "schedule": ["geometric", "linear", "inverse"],
    "decay_each": ["epoch", "epoch", "step"],
    "scaling": ["none", "standard"],
    "hold_out": [0, 0.2],
    "epochs": [3, 8],
}
WITH_A_BIAS = {
    "bias": [True, True, False],
    "train_bias": [True, True, False],
    "halved": [True, False],
    "derived": [[], [], ["x1^2"]],
}


def mixed(model, seed, rows=(5, 40, 70)):
    """An experiment under a random mix of settings, on whole numbers, tenths or any numbers."""
    pick, numbers = random.Random(seed).choice, np.random.RandomState(seed)
    x = numbers.standard_normal((pick(rows), pick([1, 2, 2, 3, 9, 20]))).round(pick([0, 1, 15]))
    y = np.where(x.sum(axis=1) + pick([0, 1]) * numbers.standard_normal(len(x)) > 0, "a", "b")
    y[:2] = "a", "b"
    choices = SHARED | CHOICES[model] | ({} if model == "som" else WITH_A_BIAS)
    data = Dataset.of(np.asarray(x, order=pick("CF")), y.tolist())
    return Experiment.of(MODELS[model], data, {key: pick(each) for key, each in choices.items()})


def variants(run):
    rates = [0.05, 0.5, 1] if run.model.name == "som" else [0.05, 0.4, 30, 1e40]
    other = {"radius": [0, 2]} if run.model.name == "som" else {"decay": [1, 0.5]}
    runs = [run.edited(m) for m in combinations({"learning_rate": rates, "seed": [0, 1], **other})]
    return [*runs, run.edited({"epochs": 1}), run.edited({"epochs": 30, "decay": 1e-20})]


def assert_same_as_alone(runs):
    endings = dict(sweep(runs))
    assert sorted(endings) == list(range(len(runs)))
    for place, run in enumerate(runs):
        timeline = Timeline(run, drawn=False)
        alone, (_learner, state, metrics, outcome) = timeline.seek(END), endings[place]
        assert (state.step, outcome) == (alone.state.step, timeline.summary().outcome)
        assert bits([state.weights, metrics]) == bits([alone.state.weights, alone.metrics])
        assert getattr(state, "updates", 0) == getattr(alone.state, "updates", 0)
    return Counter(ending.outcome for ending in endings.values())


@pytest.mark.sample(1)
@pytest.mark.parametrize("model", MODELS)
def test_a_sweep_agrees_with_single_runs_under_any_settings(model, monkeypatch, pytestconfig):
    stacked, learn, outcomes = set(), STACKS[model].learn, Counter()
    monkeypatch.setattr(STACKS[model], "learn", lambda *given: stacked.add(seed) or learn(*given))
    seeds = range(20 * pytestconfig.getoption("--effort"))
    for seed in seeds:
        outcomes += assert_same_as_alone(variants(mixed(model, seed)))
    assert len(stacked) > len(seeds) / 3
    assert len(outcomes) == {"perceptron": 3, "mlp": 2, "som": 1}[model]


@cases(30)
@given(st.one_of(*ANY.values()))
def test_a_sweep_ties_where_hand_exercises_do(run):
    assert_same_as_alone([run.edited({"learning_rate": n / 10}) for n in range(1, 7)])


@pytest.mark.parametrize("model", ["perceptron", "som"])
def test_the_shortcuts_agree_with_the_rule_taken_step_by_step(model, pytestconfig):
    for seed in range(40 * pytestconfig.getoption("--effort")):
        run = mixed(model, seed, rows=(40, 300))
        run = run.edited({"rule": "online", "epochs": 2, "learning_rate": [0.4, 1][seed % 2]})
        learner = run.learner()
        state = learner.start()
        for step in range(1, run.clock.last_step + 1):
            state = learner.advance(state, step)
        assert bits(final_state(run)) == bits(state), seed


def test_a_long_noisy_epoch_has_the_weights_of_a_plain_loop_in_whole_numbers():
    numbers = np.random.RandomState(0)
    x, y = numbers.randint(-9, 10, (6000, 4)), numbers.choice([-1, 1], 6000)
    w, updates = np.zeros(5, dtype=int), 0
    for row, label in zip(np.column_stack([np.ones(6000, dtype=int), x]), y, strict=True):
        if label * (row @ w) <= 0:
            w, updates = w + label * row, updates + 1
    shared = {"rule": "online", "initial_weights": "zeros", "at_zero": "wrong", "epochs": 1}
    state = final_state(experiment("perceptron", x, y.tolist(), learning_rate=0.4, **shared))
    assert (state.updates, updates > 2000) == (updates, True)
    assert state.weights == pytest.approx(0.4 * w, abs=1e-9)


def test_batches_keep_to_the_memory_budget(monkeypatch):
    run, sizes = mixed("mlp", 1, rows=[70]).edited({"hold_out": 0}), []
    each = 8 * sweeping.COPIES * 70 * (len(run.data.features) + 2)
    monkeypatch.setattr(sweeping, "HISTORY_BYTES", 5 * each)
    advance = sweeping.advance_all
    monkeypatch.setattr(
        sweeping, "advance_all", lambda *given: sizes.append(len(given[1])) or advance(*given)
    )
    assert_same_as_alone([run.edited({"seed": seed}) for seed in range(15)])
    assert sizes == [5, 5, 5]


def test_progress_only_rises_and_can_cancel():
    runs, shares = variants(experiment("mlp", GATE, XOR, epochs=200)), []
    with watching(shares.append):
        list(sweep(runs))
    assert 0.9 < max(shares) <= 1

    def cancel(share):
        raise Cancelled

    with watching(cancel), pytest.raises(Cancelled):
        next(sweep(runs))


TABLE = "u,v,kind\n" + "".join(
    f"{u:.2f},{v:.2f},{'yes' if u + v > 0 else 'no'}\n"
    for u, v in np.random.RandomState(0).standard_normal((40, 2))
)
OR_FILE = {"format": 1, "model": "perceptron", "data": {"x": GATE, "y": OR}}


def assert_each_is_what_run_prints(command, file, options, overs):
    status, printed, _message = command("sweep", file, *options, *(f"--over={o}" for o in overs))
    assert status == 0
    for each in printed["runs"]:
        sets = [f"--set={key}={value}" for key, value in each.pop("settings").items()]
        alone = command("run", file, *options, *sets)[1]
        tested = each.pop("test", {})
        assert each == {
            key: value
            for key, value in alone.items()
            if not isinstance(value, list | dict) and key != "model"
        }
        assert tested.items() <= alone.get("test", {}).items()
        assert ("wrong" in tested) == ("test" in alone)
    return printed["runs"]


@pytest.mark.parametrize("model", MODELS)
def test_the_command_prints_what_run_would_for_a_table(model, command, write):
    options = "--model", model, "--set", "epochs=5"
    overs = "learning_rate=[0.1,1]", "hold_out=[0,0.25]", "seed=[0,1]"
    assert len(assert_each_is_what_run_prints(command, write(TABLE, "t.csv"), options, overs)) == 8


def test_the_command_takes_test_rows_steps_and_words(command, write):
    options = "--test", write(TABLE, "test.csv"), "--steps", 50, "--set", "rule=online"
    overs = 'activation=["linear","sigmoid"]', "learning_rate=[0.01,0.1,1,1e200]"
    runs = assert_each_is_what_run_prints(command, write(TABLE, "t.csv"), options, overs)
    assert {each["status"] for each in runs} == {"paused", "diverged"}


def test_the_runs_come_in_the_order_of_the_options(command, write):
    runs = command("sweep", write(OR_FILE), "--over", "epochs=[9,1]", "--over", "seed=[3,2]")[1]
    order = [tuple(each["settings"].values()) for each in runs["runs"]]
    assert order == [(9, 3), (9, 2), (1, 3), (1, 2)]


@pytest.mark.parametrize(
    ("overs", "words"),
    [
        (["seed=3"], "needs a JSON list for “seed”"),
        (["seed=[]"], "needs a JSON list"),
        (["rule=[online,batch]"], "needs a JSON list for “rule”"),
        (["seed=[1]", "seed=[2]"], "twice"),
        (["rate=[1]"], "no setting “rate”"),
        (["learning_rate=[1,-1]"], "must be a number above 0"),
        ([f"{key}={list(range(1, 102))}" for key in ("seed", "epochs")], "limit of 10,000 runs"),
    ],
)
def test_a_bad_sweep_is_refused_by_its_cause(overs, words, command, write):
    status, printed, message = command("sweep", write(OR_FILE), *(f"--over={o}" for o in overs))
    assert (status, printed) == (2, None)
    assert words in message


@pytest.mark.parametrize("bias", [True, False])
def test_data_that_lie_in_memory_by_columns_are_summed_alike(bias):
    x = np.random.RandomState(0).standard_normal((12, 70)).T
    run = experiment("perceptron", x, [1, -1] * 35, activation="sigmoid", bias=bias, epochs=3)
    assert_same_as_alone([run.edited({"seed": seed}) for seed in range(5)])
