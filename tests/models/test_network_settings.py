"""No hidden layer, no biases, tanh outputs, momentum, the L2 penalty, and the 2 in the rate."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neural_network import MLPRegressor

from models import typing_weights
from models.commands import report
from models.commands.starting import starting_settings
from models.errors import InputError
from models.examples import EXAMPLES
from models.export.assignment import Assignment
from models.homework.checking import Mark, check
from models.homework.questions import questions
from models.homework.table import Layout, workings
from models.run.clock import Position
from models.run.snapshot import Snapshot
from models.run.timeline import Timeline
from models.storage import chalk
from tests.exercises import networks
from tests.helpers import GATE, XOR, bits, cases, experiment, final_state
from tests.models.test_target_scaling import regression
from tests.models.test_working import CLASSES, POINTS, check_step

NEW = {"hidden": [], "bias": False, "output": "tanh", "momentum": 0.5, "l2": 0.1}
NEW |= {"halved": False, "absorb_two": True}


def xor(**values):
    return experiment("mlp", GATE, XOR, **{"epochs": 3} | values)


@given(
    hidden=st.sampled_from([[], [3], [2, 3]]),
    output=st.sampled_from(["sigmoid", "tanh", "linear", "softmax"]),
    bias=st.booleans(),
    halved=st.booleans(),
    absorb_two=st.booleans(),
    l2=st.sampled_from([0, 0.3]),
)
def test_a_step_descends_the_penalised_error_by_finite_differences(**values):
    x = np.random.RandomState(1).standard_normal((6, 3))
    run = experiment("mlp", x, [0, 1, 2] * 2, rule="batch", **values)
    learner, s = run.learner(), run.settings
    start = learner.start()
    share = 0.5 if s.absorb_two and not s.halved and s.output != "softmax" else 1

    def objective(nudge):
        weights = start.weights + nudge
        squares = sum(np.square(w)[:, int(s.bias) :].sum() for w in s.nested(weights, run.data))
        return share * learner.evaluate(replace(start, weights=weights)).cost + s.l2 * squares / 2

    nudges = np.eye(len(start.weights)) * 1e-6
    slopes = np.array([(objective(nudge) - objective(-nudge)) / 2e-6 for nudge in nudges])
    step = learner.advance(start, 1).weights - start.weights
    assert step == pytest.approx(-0.5 * slopes, abs=1e-6)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("hidden", "l2"), [([4], 0), ([3, 2], 0.02), ([], 0.02)])
def test_momentum_and_the_penalty_equal_scikit_learns(hidden, l2):
    x = np.random.RandomState(0).standard_normal((40, 3))
    t = np.sin(x[:, :2])
    theirs = MLPRegressor(
        hidden_layer_sizes=hidden, activation="tanh", solver="sgd", alpha=l2, batch_size=1,
        learning_rate_init=0.01, momentum=0.8, nesterovs_momentum=False, shuffle=False,
        random_state=0, max_iter=1, warm_start=True,
    )  # fmt: skip

    def layers():
        pairs = zip(theirs.intercepts_, theirs.coefs_, strict=True)
        return [np.column_stack([b, w.T]).tolist() for b, w in pairs]

    theirs.fit(x, t)  # This only makes the weights: the next fit starts with no momentum.
    ours = regression(x, t, hidden=hidden, output="linear", learning_rate=0.01, epochs=5)
    ours = ours.edited({"momentum": 0.8, "l2": l2, "initial_weights": layers()})
    theirs.set_params(max_iter=5).fit(x, t)
    assert final_state(ours).weights == pytest.approx(np.concatenate(layers(), axis=None))


def test_classes_have_the_targets_plus_and_minus_one_and_the_shown_error_is_plain():
    run = experiment("mlp", [[1], [-2]], ["yes", "no"], initial_weights=[[[0.5]]], **NEW)
    result = report.run(run, 0)
    assert result["cost"] == pytest.approx((1 - np.tanh(0.5)) ** 2 + (-1 - np.tanh(-1)) ** 2)
    assert (result["predicted"], result["weights"]) == (["yes", "no"], [[[0.5]]])


@pytest.mark.parametrize("rule", ["online", "batch"])
@pytest.mark.parametrize("notation", ["lesson", "negnevitsky"])
@pytest.mark.parametrize(
    "changes", [NEW, NEW | {"hidden": [7, 2]}, NEW | {"bias": True, "hidden": [2]}]
)
def test_each_printed_line_holds_on_numbers_in_which_nothing_cancels(changes, notation, rule):
    check_step(experiment("mlp", POINTS, CLASSES, rule=rule, notation=notation, **changes), 2)


@pytest.mark.parametrize(
    ("base", "key", "value"),
    [
        ({"hidden": []}, "activation", "step"),
        ({"bias": False}, "train_bias", False),
        ({}, "absorb_two", True),
        ({"halved": False, "output": "softmax"}, "absorb_two", True),
        ({"activation": "step", "halved": False}, "absorb_two", True),
        ({"activation": "step"}, "momentum", 0.9),
        ({"activation": "step"}, "l2", 0.1),
        ({"activation": "step"}, "output", "tanh"),
    ],
)
def test_a_setting_that_does_not_apply_is_hidden_kept_and_ignored(base, key, value):
    plain, run = xor(**base), xor(**base, **{key: value})
    assert not run.settings.declared()[key].applies(run.settings)
    ours, wanted = report.run(run, trace=True), report.run(plain, trace=True)
    assert ours.pop("settings") == wanted.pop("settings") | {key: value}
    assert report.to_json(ours) == report.to_json(wanted)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"momentum": 1}, "from 0 to below 1"),
        ({"momentum": -0.1}, "from 0 to below 1"),
        ({"l2": -1}, "from 0 up"),
        ({"hidden": [4, 0]}, r"or \[\] for none"),
        ({"bias": False, "initial_weights": [[[1]]]}, "4×2, 1×4: a row for each unit, no bias"),
    ],
)
def test_bad_values_are_named(changes, words):
    with pytest.raises(InputError, match=words):
        xor(**changes)


def test_the_settings_are_saved(tmp_path):
    run = xor(initial_weights=[[[1, 2]]], **NEW)
    chalk.save(tmp_path / "a.chalk", Snapshot(run))
    assert chalk.load(tmp_path / "a.chalk").experiment.settings == run.settings


def test_momentum_coasts_at_the_rate_0_and_any_path_gives_the_same_bits():
    learner = xor(momentum=0.5, decay=1e-200, epochs=1_000_000).learner()
    coasting = learner.advance(learner.start(), 8)
    assert learner.rates_at(9) == {"rate": 0}
    moved = learner.advance(coasting, 4_000_000)
    assert moved.weights == pytest.approx(coasting.weights + coasting.changes)  # ½ + ¼ + … = 1
    assert (moved.weights != coasting.weights).any()
    stepped = coasting
    for step in range(9, 1200):
        stepped = learner.advance(stepped, step)
    assert bits(replace(stepped, step=moved.step)) == bits(moved)


def test_typed_weights_outlast_the_biases_and_the_hidden_layer():
    run = xor(hidden=[1], initial_weights=[[[1, 2, 3]], [[4, 5]]])
    bare = run.edited({"bias": False})
    assert bare.settings.initial_weights == (((2, 3),), ((5,),))
    hidden, output = bare.edited({"bias": True}).settings.initial_weights
    assert (hidden[0][1:], output[0][1:]) == ((2, 3), (5,))
    single = run.edited({"hidden": []})
    assert single.settings.initial_weights[0][0][:2] == (4, 5)
    assert single.edited({"hidden": [3]}).settings.initial_weights[1][0][:2] == (4, 5)


@pytest.mark.parametrize(
    ("x", "hidden", "cell", "block", "wanted"),
    [
        (GATE, [2], (0, 0), [["1", "2"], ["3", "4"]], [1, 2, 3, 4, 0, 0]),
        (GATE, [2], (2, 0), [["5"], ["6"]], [0, 0, 0, 0, 5, 6]),
        (GATE, [], (0, 0), [["1"], ["2"]], [1, 2]),
        ([[0], [1], [2], [3]], [1], (1, 0), [["7"]], [0, 7]),
        ([[0], [1], [2], [3]], [1], (0, 0), [["7"], ["8"]], [7, 8]),
    ],
)
def test_weights_are_pasted_into_a_table_without_biases(x, hidden, cell, block, wanted):
    run = experiment("mlp", x, XOR, hidden=hidden, bias=False).started_from(np.zeros(len(wanted)))
    typed = typing_weights.filled(run, *typing_weights.placed(run, *cell, block))
    assert typed.learner().start().weights.tolist() == wanted


def test_the_tables_of_weights_have_no_bias_column():
    run = xor(hidden=[1], bias=False, notation="hagan", initial_weights=[[[2, 3]], [[5]]])
    learner = run.learner()
    assert run.settings.weight_grid(run.data).columns == ["w₁", "w₂"]
    assert learner.weight_table(learner.start().weights, ["p", "q"]) == [
        ["", "p", "q", "h₁"],
        ["h₁", 2, 3, ""],
        ["a", "", "", 5],
    ]


# One linear neuron, o = w x with x = 1 and t = 2. Δw is 0.5 × 1, and then 0.5 × 0.5 + 0.8 × 0.5.
COASTING = regression([[1]], [[2]], hidden=[], bias=False, output="linear", epochs=3).edited(
    {"momentum": 0.8, "initial_weights": [[[1]]]}
)


def test_the_quiz_gives_the_previous_change():
    (question,) = questions(Timeline(COASTING).seek(Position(2, 4)))
    givens = {each.group.name: each.value for each in question.givens}
    assert (givens["momentum"], givens["previous change"]) == (0.8, 0.5)
    assert not question.judge("2.15").wrong
    assert question.judge("1.75").wrong


@pytest.mark.parametrize(
    ("changes", "marks"),
    [
        (["0.5", "0.65"], [Mark.RIGHT, Mark.RIGHT]),
        (["0.5", "0.25"], [Mark.RIGHT, Mark.WRONG]),  # without the momentum
        (["0.6", "0.68"], [Mark.WRONG, Mark.FOLLOWS]),  # 0.5 × 0.4 + 0.8 × 0.6
    ],
)
def test_the_check_carries_the_students_own_change_into_the_next_step(changes, marks):
    answers = {(step, "change:0:0:0"): text for step, text in enumerate(changes, 1)}
    assert list(check(COASTING, answers).marks.values()) == marks


def test_versions_of_a_worksheet_keep_the_single_layer():
    problems = Assignment.usual(xor(**NEW), "", versions=2).problems()
    assert [each.experiment.settings.hidden for each in problems] == [(), ()]


def test_a_table_for_tanh_outputs_starts_within_their_reach():
    data = regression([[0], [1]], [[-0.5], [0.5]]).data
    assert starting_settings("mlp", data, {"output": "tanh"})["target_scaling"] == "minmax"
    assert starting_settings("mlp", data, {"output": "tanh", "initial_weights": []}) == {}


def test_the_examples_show_what_their_titles_say():
    def result(name, **changes):
        return report.run(EXAMPLES[name].open().experiment.edited(changes))

    assert result("one-neuron")["wrong"] == 0
    assert result("no-biases")["outputs"][0] == pytest.approx([0.4, 0.6], abs=1e-3)
    assert result("momentum")["cost"] < result("momentum", momentum=0)["cost"] / 20
    penalised = result("l2-penalty")
    assert 2 * penalised["test"]["wrong"] < result("l2-penalty", l2=0)["test"]["wrong"]
    assert not any(each["cures"] for each in penalised["diagnoses"])


@cases(15)
@given(run=networks())
def test_a_table_that_is_right_to_four_decimals_passes_the_check(run):
    learner, answers = run.learner(), {}
    columns = [column for column in Layout.of(learner).columns if not column.given]
    for working in workings(learner, learner.start(), 3):
        answers |= {(working.step, c.label): f"{working.item(c).value:.4f}" for c in columns}
    assert set(check(run, answers).marks.values()) == {Mark.RIGHT}
