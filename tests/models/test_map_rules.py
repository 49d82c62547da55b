"""Rooted distances, nodes of length 1, and LVQ. The mixes check LVQ against exact fractions."""

import math
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

from models.commands import report
from models.data.dataset import Dataset
from models.errors import InputError
from models.examples import EXAMPLES
from models.export.assignment import Assignment
from models.export.script import write_script
from models.homework.checking import Mark, check
from models.homework.questions import questions
from models.homework.slips import Slip
from models.run.clock import Position
from models.run.snapshot import Snapshot
from models.run.timeline import Timeline
from models.storage import chalk
from tests import exercises, reference
from tests.helpers import bits, experiment, final_state
from tests.models.test_checking import typed

X, Y = [[0, 0], [1, 1], [0.2, 0.4], [0.9, 0.6]], "abba"
BY_HAND = {"rows": 1, "columns": 2, "order": "fixed", "radius": 0, "epochs": 2, "decay": 0.5}


def small(x=X, y=Y, **settings):
    start = {"initial_weights": [[0.2, 0.2], [0.8, 0.8]]}
    return experiment("som", x, y, **BY_HAND | start | settings)


@given(run=exercises.maps())
def test_the_root_changes_only_the_distances_that_are_shown(run):
    plain, rooted = (report.run(run.edited({"root": on}), trace=True) for on in (False, True))
    assert plain["weights"] == rooted["weights"]
    for first, second in zip(plain["trace"], rooted["trace"], strict=True):
        assert np.square(second.get("distances", 0)) == pytest.approx(first.get("distances", 0))
        assert bits(second.get("products")) == bits(first.get("products"))


@given(run=exercises.maps(("bubble", "square", "listed"), normalise=[True]))
def test_a_normalised_step_is_the_exact_step_over_its_length(run):
    settings, learner = run.settings, run.learner()
    taken = learner.take(learner.start())
    for j, node in enumerate(next(reference.som(run))):
        winners = taken.winners.tolist()
        pulls = [reference.pull(settings, c, j, Fraction(settings.radius)) for c in winners]
        pulled = j in winners if settings.lvq else any(pulls)
        length = math.sqrt(reference.dot(node, node)) if pulled and any(node) else 1
        assert taken.weights[:, j] == pytest.approx([w / length for w in node], abs=1e-12)


def test_a_node_that_cancels_to_zero_stays_there():
    run = small([[-0.7]], None, normalise=True, learning_rate=0.3, initial_weights=[[0.3], [5]])
    assert report.run(run, 1)["weights"] == [[0], [5]]


@pytest.mark.parametrize("lvq", [False, True])
@pytest.mark.parametrize("normalise", [False, True])
def test_the_shortcut_and_the_script_give_the_bits_of_the_rule(lvq, normalise):
    random, printed = np.random.RandomState(0), []
    x, y = random.standard_normal((50, 11)), random.randint(3, size=50).tolist()
    run = experiment("som", x, y, rows=3, columns=7, epochs=2, lvq=lvq, normalise=normalise)
    learner = run.learner()
    assert bits(learner.learn_quickly(learner.start(), 50)) == bits(
        learner.learn(learner.start(), 50)
    )
    exec(write_script(run, sys.maxsize), {"print": printed.append})
    assert printed == [final_state(run).weights.tolist()]


def test_a_node_predicts_its_own_class_even_where_it_wins_only_others():
    result = report.run(small(lvq=True, node_classes=["b", "a"]), 0)
    assert (result["predicted"], result["node_classes"]) == (list("baba"), ["b", "a"])
    assert result["wrong"] == 2
    assert math.isnan(result["topographic_error"])


def test_the_test_error_of_lvq_is_its_share_of_mistakes():
    run = small(X * 2, Y * 2, lvq=True, hold_out=0.5)
    test = Timeline(run).seek(Position(0, 0)).test
    assert test.error == test.wrong.mean()
    assert "quantization_error" not in report.run(run)["test"]


def test_the_classes_take_turns_and_each_node_starts_on_its_own():
    run = small(lvq=True, columns=5, initial_weights="samples")
    result = report.run(run, 0)
    assert result["node_classes"] == list("ababa")
    assert [Y[X.index(node)] for node in result["weights"]] == list("ababa")


def test_what_lvq_has_no_use_for_is_hidden_kept_and_ignored():
    hidden = {"rule": "batch", "radius": 2, "radius_decay": 0.5, "pulls": (0.3, 0.2)}
    hidden |= {"neighbourhood": "square", "lattice": "hexagonal", "wrap": True}
    run = small(lvq=True, **hidden)
    assert bits(final_state(run)) == bits(final_state(small(lvq=True)))
    assert not any(run.settings.declared()[key].applies(run.settings) for key in hidden)
    resumed = run.continued(final_state(run).weights, 5).settings
    assert {key: getattr(resumed, key) for key in hidden} == hidden
    assert bits(final_state(small(node_classes=["z"]))) == bits(final_state(small()))


@pytest.mark.parametrize(
    ("labels", "classes", "message"),
    [
        (None, None, "LVQ learns from labels"),
        (Y, ["a"], "needs 2 classes, one for each node, not 1"),
        (Y, ["a", "z"], "“z” is not among the labels: a, b"),
        (Y, "ab", "must be a list of labels"),
        (Y, [["a"], True], "must be a list of labels"),
    ],
)
def test_classes_that_do_not_fit_are_refused(labels, classes, message):
    with pytest.raises(InputError, match=message):
        small(y=labels, lvq=True, node_classes=classes)


def test_the_settings_are_saved(tmp_path):
    run = small(lvq=True, node_classes=["b", "a"], root=True, normalise=True)
    chalk.save(tmp_path / "lvq.chalk", Snapshot(run))
    assert chalk.load(tmp_path / "lvq.chalk").experiment.settings == run.settings


def test_typed_classes_follow_the_nodes_and_the_data():
    run = small(lvq=True, node_classes=["b", "a"])
    assert run.edited({"columns": 3}).settings.node_classes == ("b", "a", "b")
    assert run.edited({}, Dataset.of(X, "ccdd")).settings.node_classes is None
    assert not run.edited({}, Dataset.of(X)).settings.lvq
    numbers = small(y=[1, -1, -1, 1], lvq=True, node_classes=[-1, 1.0])
    assert numbers.settings.written()["node_classes"] == [-1, 1]


@pytest.mark.parametrize(
    ("root", "answer", "slip"), [(False, "5 10", "ROOT"), (True, "25 100", "NO_ROOT")]
)
def test_the_quiz_names_the_slip_with_the_root(root, answer, slip):
    run = small([[0, 0]], None, root=root, initial_weights=[[3, 4], [6, 8]])
    (question,) = questions(Timeline(run).seek(Position(1, 1)))
    assert question.judge(answer).slips == [Slip[slip]]


@pytest.mark.parametrize(
    ("settings", "weights", "right"),
    [
        ({}, [0.1, 0], True),  # The node a wins a sample of b, and moves away.
        ({}, [0.3, 0.4], False),
        ({"normalise": True, "learning_rate": 0.25}, [0.832, 0.555], True),
        ({"normalise": True, "learning_rate": 0.25}, [0.15, 0.1], False),
    ],
)
def test_a_students_lvq_step_is_checked(settings, weights, right):
    run = small([[0.4, 0.6], [0, 0]], "ba", lvq=True, node_classes=["a", "b"], **settings)
    run = run.edited({"initial_weights": [[0.2, 0.2], [0.9, 0.9]]})
    result = check(run, typed({(1, f"new weight:{i}:0"): w for i, w in enumerate(weights)}))
    assert (set(result.marks.values()) == {Mark.RIGHT}) == right


@pytest.mark.parametrize("name", ["rooted-distances", "unit-nodes", "lvq", "lvq-moons"])
def test_each_example_ends_well_and_makes_worksheets(name):
    run = EXAMPLES[name].open().experiment
    assert report.run(run)["diagnoses"][0]["kind"] == "finished"
    assert len(Assignment.usual(run, "SOM", versions=2).problems()) == 2
