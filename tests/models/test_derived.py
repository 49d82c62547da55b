"""Derived inputs give the run of a table that has them as columns, worked out by hand."""

import json
import math
import sys
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.commands import report
from models.data.dataset import Dataset
from models.data.lifting import lifting
from models.data.planes import side_leads
from models.errors import InputError
from models.export.assignment import Problem
from models.export.script import write_script
from models.export.tables import weights_table
from models.homework.questions import questions
from models.homework.table import Layout, workings
from models.registry import board_of
from models.run.clock import START, Position
from models.run.snapshot import Snapshot
from models.run.timeline import Timeline
from models.storage import chalk
from models.working.board import BoardOptions, in_words
from models.working.markup import to_plain
from tests import exercises
from tests.helpers import GATE, XOR, cases, experiment, final_state
from tests.models.test_working import check_step

BY_HAND = {
    "x1^2": lambda a, b: a**2,
    "x2^2": lambda a, b: b**2,
    "x1^3": lambda a, b: a**3,
    "x1*x2": lambda a, b: a * b,
    "x1^2+x2^2": lambda a, b: a**2 + b**2,
    "sin(x1)": lambda a, b: math.sin(a),
    "sin(x2)": lambda a, b: math.sin(b),
}
NAMES = st.lists(st.sampled_from(list(BY_HAND)), min_size=1, max_size=3, unique=True)
RUNS = st.one_of(exercises.ANY["perceptron"], exercises.ANY["mlp"])
ONLINE = {"rule": "online", "learning_rate": 1, "initial_weights": [0, 0, 0, 0]}


def widened(rows, names):
    exact = [[Fraction(repr(value)) for value in row] for row in np.asarray(rows).tolist()]
    return [
        [*map(float, row), *(float(BY_HAND[n](row[0], row[-1])) for n in names)] for row in exact
    ]


def pair(run, names):
    """The run with derived inputs, and the same run on a table with those columns."""
    derived = run.edited({"derived": names})
    wide = Dataset.of(widened(run.data.x, names))
    table = replace(run.data, x=wide.x, features=wide.features)
    return derived, run.edited({"initial_weights": derived.settings.initial_weights}, table)


@cases(60)
@given(RUNS, NAMES)
def test_every_step_and_the_verdict_are_those_of_the_longer_vector(run, names):
    found = []
    for each in pair(run, names):
        learner, said = each.learner(), report.run(each)
        layout = Layout.of(learner, whole=True)
        found.append(
            (
                [layout.values(w) for w in workings(learner, learner.start(), 6)],
                [said.get(key) for key in ("status", "steps", "wrong", "separable", "reachable")],
                said.get("margin") or 0,
            )
        )
    (steps, results, margin), (wanted_steps, wanted_results, wanted_margin) = found
    assert results == wanted_results
    assert margin == pytest.approx(wanted_margin, rel=1e-4)
    for step, wanted in zip(steps, wanted_steps, strict=True):
        assert step == pytest.approx(wanted, abs=1e-9)


@cases(40)
@given(RUNS, NAMES)
def test_the_blackboard_is_right_and_the_script_repeats_the_run(run, names):
    run = run.edited({"derived": names})
    check_step(run, 1)
    printed = []
    exec(write_script(run, sys.maxsize), {"print": printed.append})
    assert printed == [report.run(run)["weights"]]


def test_they_come_from_the_scaled_features_in_the_order_listed():
    x, names = [[10, 1], [30, 5], [20, 2]], ["x1*x2", "x1^2"]
    run = experiment("perceptron", x, [1, -1, 1], scaling="minmax", derived=names)
    assert run.learner().inputs.tolist() == [
        [1, 0, 0, 0, 0],
        [1, 1, 1, 1, 1],
        [1, 0.5, 0.25, 0.125, 0.25],
    ]
    assert run.data.features == ("x1", "x2")
    assert weights_table(run, 0).decode("utf-8-sig").splitlines()[0].endswith('"x₁x₂","x₁²"')


@pytest.mark.parametrize("model", ["perceptron", "mlp"])
@pytest.mark.parametrize(("features", "used"), [(1, ["x1^2"]), (2, ["x2^2", "x1^2"]), (3, [])])
def test_those_that_do_not_apply_are_kept_and_ignored(model, features, used, tmp_path):
    x, y = np.random.RandomState(0).rand(6, features), [1, -1] * 3
    run = experiment(model, x, y, derived=["x2^2", "x1^2"], epochs=3)
    chalk.save(tmp_path / "a.chalk", Snapshot(run))
    opened = chalk.load(tmp_path / "a.chalk").experiment
    assert opened.settings.derived == ("x2^2", "x1^2")
    wanted = final_state(experiment(model, widened(x, used), y, epochs=3)).weights
    assert final_state(opened).weights == pytest.approx(wanted)


@pytest.mark.parametrize(
    "value", ["x1^2", ["x3^2"], ["x1^2", "x1^2"], [["x1^2"]], ["__import__('os')"]]
)
def test_other_names_are_refused(value):
    with pytest.raises(InputError, match=r"Derived inputs \(derived\) must be a list with any of"):
        experiment("perceptron", GATE, XOR, derived=value)


def test_features_whose_cube_would_overflow_are_refused_until_they_are_scaled():
    x = [[1e200, 0], [0, 1]]
    with pytest.raises(InputError, match="too large to derive"):
        experiment("perceptron", x, [1, -1], derived=["x1^3"])
    assert report.run(experiment("perceptron", x, [1, -1], derived=["x1^3"], scaling="minmax"))[
        "separable"
    ]


def test_typed_weights_stay_with_their_inputs():
    run = experiment(
        "perceptron", GATE, XOR, derived=["x1^2", "x1*x2"], initial_weights=[1, 2, 3, 4, 5]
    )
    assert run.edited({"derived": ["x1*x2"]}).settings.initial_weights == (1, 2, 3, 5)
    network = experiment(
        "mlp", GATE, XOR, derived=["x1^2", "x1*x2"], hidden=[], initial_weights=[[[1, 2, 3, 4, 5]]]
    )
    assert network.edited({"derived": ["x1*x2"]}).settings.initial_weights == (((1, 2, 3, 5),),)


def test_the_blackboard_the_quiz_and_the_worksheet_tell_of_it():
    run = experiment("perceptron", [[3, -2], *GATE], [1, *XOR], derived=["x1*x2"], **ONLINE)
    timeline = Timeline(run)
    start, sample = (timeline.seek(at) for at in (START, Position(1, 1)))
    assert "x₃ = x₁x₂\n" in in_words(board_of(start, BoardOptions()), 3)
    assert "x₃ = x₁x₂ = 3·(−2) = −6" in in_words(board_of(sample, BoardOptions()), 3)
    givens = questions(timeline.seek(Position(1, 2)))[0].givens
    assert ("x₃", -6) in [(to_plain(each.symbol), each.value) for each in givens]
    rule = map(to_plain, Problem(run, 2).worksheet.rule())
    assert "The input x₃ = x₁x₂ is derived from the features." in rule


def cures(run):
    return [
        cure
        for each in json.loads(report.to_json(report.run(run)))["diagnoses"]
        for cure in each["cures"]
    ]


@pytest.mark.parametrize("seed", range(12))
def test_an_input_that_the_status_proposes_makes_the_classes_separable(seed):
    from scipy.optimize import linprog

    def is_separable(names):
        rows = np.column_stack([np.ones(len(x)), widened(x, names)]) * y[:, None]
        return linprog(
            np.zeros(rows.shape[1]), -rows, -np.ones(len(x)), bounds=(None, None)
        ).success

    random = np.random.RandomState(seed)
    x, y = random.randint(-9, 10, (7, 2)) / 5, np.array([1, -1] * 3 + [1])
    proposed = [
        cure["derived"]
        for cure in cures(experiment("perceptron", x, y.tolist()))
        if "derived" in cure
    ]
    helps = not is_separable([]) and any(is_separable([name]) for name in BY_HAND)
    assert [is_separable(names) for names in proposed] == [True] * helps


@pytest.mark.parametrize(("across", "up", "widest"), [(2, 1, "x1^2"), (1, 2, "x2^2")])
def test_the_proposed_input_is_the_one_with_the_widest_margin(across, up, widest):
    # The classes lie at 4 and 0 on the long arm's square, at 0 and 1 on the short arm's,
    # and at 4 and 1 on their sum. By hand, the margins are 0.89, 0.45 and 0.56.
    cross = [[across, 0], [-across, 0], [0, up], [0, -up]]
    assert {"derived": [widest]} in cures(experiment("perceptron", cross, [1, 1, -1, -1]))


@cases(100)
@given(NAMES, st.integers(1, 2), st.integers(0, 1000))
def test_the_raised_samples_are_as_far_from_the_plane_as_their_sums_say(names, features, seed):
    random = np.random.RandomState(seed)
    inputs = np.array(widened(random.uniform(-2, 2, (9, features)), names))
    plane = random.uniform(-1, 1, 1 + inputs.shape[1])
    projection, unit = lifting(plane[None], features)
    bias, normal = projection.cut(plane[0], plane[1:])
    places, sums = projection.project(inputs), plane[0] + inputs @ plane[1:]
    assert bias + places @ normal == pytest.approx(sums)
    mix = plane[1 + features :] if len(names) > 1 else [1]
    assert places[:, 1] * unit == pytest.approx(inputs[:, features:] @ mix)
    assert side_leads(plane[None], inputs) == pytest.approx(np.array([sums, -sums]))
