"""What Explore asks, what it marks, and what it says."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from models.commands import report
from models.data.ready import READY
from models.examples import EXAMPLES
from models.exploring.answer import Answer, answers
from models.exploring.question import Question, explorable
from models.export.tables import explored_table
from models.registry import MODELS
from models.run.experiment import Experiment
from models.run.snapshot import ViewState
from tests.helpers import GATE, OR, XOR, experiment


def explored(run, **view):
    return Answer.worked_out(run, ViewState(**view))


def example(name):
    return EXAMPLES[name].open().experiment


def test_looking_closer_finds_the_rate_at_which_adaline_diverges():
    run, view = example("explore-rates").edited({"epochs": 200}), ViewState()
    x = np.column_stack([np.ones(len(run.data)), run.data.x])
    limit = 2 / np.linalg.eigvalsh(x.T @ x)[-1]
    for _look in range(4):
        answer = Answer.worked_out(run, view)
        rates = np.array(answer.question.axes[0][1])
        safe, unsafe = rates[rates < limit].max(), rates[rates > limit].min()
        assert f"runs diverge at {unsafe:g}, but none up to {safe:g}." in answer.summary()
        run = run.edited({"learning_rate": float(safe)})
        view = replace(view, values=Question.of(run, view).closer())
    assert unsafe - safe < 0.05 * limit


def test_adaline_just_above_the_safe_rate_has_diverged_while_its_error_is_still_low():
    answer = explored(example("explore-rates"), values={"learning_rate": (0.02, 0.025)})
    assert report.run(answer.question.runs[1, 0])["cost"] < 25
    assert [answer.results[i, 0].status for i in (0, 1)] == ["finished", "diverged"]


def test_a_run_that_diverged_or_did_not_converge_has_no_number():
    answer = explored(experiment("perceptron", GATE, OR, initial_weights=[0.375, -0.5, 0.75]))
    assert answer.outcome == "updates"
    for cell, run in answer.question.runs.items():
        printed, result = report.run(run), answer.results[cell]
        converged = printed["status"] == "converged"
        assert result.words("epochs") == [
            f"epochs to converge\xa0=\xa0{printed['epochs']}" if converged else "did not converge"
        ]
        assert result.value("updates") == (printed["updates"] if converged else np.inf)
    assert 0 < np.isinf(answer.table).sum() < answer.table.size
    wild = explored(example("explore-rates"), outcome="wrong").results[16, 0]
    assert (wild.words("wrong"), wild.words("cost")) == (["diverged"], ["diverged"])


def test_where_nothing_converges_it_opens_on_the_mistakes():
    run = experiment("perceptron", GATE, XOR, epochs=10)
    assert explored(run).outcome == "wrong"
    assert explored(run).summary().startswith("No run converged. ")
    assert explored(run).results[0, 0].words("wrong")[1] == "did not converge"
    assert explored(run, outcome="epochs").summary() == "No run converged."
    wild = explored(example("explore-rates"), values={"learning_rate": (1, 2)})
    assert wild.summary() == "Every run diverged."
    assert explored(run, values={"learning_rate": (-2, -1)}).summary().startswith("None of these")


def test_from_zero_weights_every_rate_is_alike():
    run = experiment("perceptron", GATE, OR, initial_weights="zeros")
    assert explored(run).summary().startswith("All runs end alike: updates to converge")


def test_seeds_are_ranked_by_their_error_and_the_best_is_named():
    answer = explored(example("explore-seeds").edited({"epochs": 200}), over=("seed",))
    alone = [report.run(run) for run in answer.question.runs.values()]
    costs = [each["cost"] for each in alone]
    assert [cell[0] for cell in answer.ranked()] == np.argsort(costs).tolist()
    assert answer.summary().startswith(f"Best: Seed {np.argmin(costs)}, with error E")
    right = sum(not each["wrong"] for each in alone)
    assert answer.summary().endswith(f"no training sample wrong: {right} of 24.")


def test_it_says_how_many_hidden_units_are_enough():
    run = experiment("mlp", GATE, XOR, epochs=400)
    answer = explored(run, over=("hidden",), values={"hidden": (0, 1, 8, 16)})
    assert answer.summary().endswith("Hidden units: samples stay wrong at 1, but none from 8 up.")


def test_a_tiny_rate_widens_the_range_and_hides_none_of_it():
    run = example("explore-rates").edited({"learning_rate": 2e-6})
    values = Question.of(run, ViewState()).axes[0][1]
    assert (values[0], values[-1]) == (1e-7, 10)


def test_seeds_start_at_random_where_they_would_change_nothing():
    question = Question.of(example("xor-hidden"), ViewState(over=("seed",)))
    assert {run.settings.initial_weights for run in question.runs.values()} == {"random"}
    assert question.place(0) is None
    assert Question.of(example("xor-hidden"), ViewState()).varied == ["learning_rate"]


def test_the_best_by_test_error_is_called_too_hopeful():
    shared = {"hold_out": 0.3, "epochs": 3, "scaling": "standard", "order": "shuffled"}
    run = Experiment.of(MODELS["mlp"], READY["iris"].load(), shared)
    assert "too hopeful" not in explored(run, outcome="cost").summary()
    answer = explored(run)
    assert answer.question.over == ("learning_rate", "decay")
    assert "too hopeful" in answer.summary()
    test = report.run(answer.question.runs[answer.best()])["test"]
    assert np.min(answer.table) == pytest.approx(100 * test["wrong"] / test["rows"])


def test_maps_are_called_twisted_as_their_status_does_and_are_not_proposed():
    run = example("explore-radii").edited({"epochs": 4, "radius_decay": 0.8})
    answer = explored(run, over=("radius",), values={"radius": (0.5, 1, 4)})
    for cell, each in answer.question.runs.items():
        said = {found["kind"] for found in report.run(each)["diagnoses"]}
        assert (answer.results[cell].tangle == "twisted") == ("twisted" in said)
    assert answer.table[1].max() < answer.table[2].min()
    assert answer.summary().startswith("Best median: Radius 4, with quantization error")
    assert f"{np.median(answer.table[2]):.3g}" in answer.summary()
    assert "twist or fold a map do not count" in answer.summary()
    assert answer.question.runs[answer.best()].settings.seed == run.settings.seed
    assert answer.summary().endswith("Radius: maps twist or fold at 1, but none from 4 up.")


def test_a_map_fills_in_from_coarse_to_fine():
    view = ViewState(over=("learning_rate", "decay"))
    *partial, whole = answers(Question.of(experiment("mlp", GATE, XOR, epochs=2), view))
    coarse = {cell for cell in whole.results if not (cell[0] % 2 or cell[1] % 2)}
    assert coarse <= partial[len(partial) // 3 + 1].results.keys()
    assert whole.is_complete
    assert not any(each.is_complete for each in partial)


@pytest.mark.parametrize("name", [name for name in EXAMPLES if "digit" not in name])
def test_every_question_of_every_example_spans_its_own_setting(name):
    run = example(name)
    for key in explorable(run)[:-1]:
        question = Question.of(run, ViewState(over=(key,)))
        assert question.place(0) is not None, key
        for low, *_inner, high in question.closer().values():
            assert question.axes[0][1][0] <= low < high <= question.axes[0][1][-1]


def test_the_table_leaves_empty_what_a_run_does_not_have():
    answer = explored(experiment("perceptron", GATE, OR, initial_weights=[0.375, -0.5, 0.75]))
    rows = list(csv.DictReader(io.StringIO(explored_table(answer).decode("utf-8-sig"))))
    assert len(rows) == 17
    for row in rows:
        run = answer.question.experiment.edited({"learning_rate": float(row["Learning rate"])})
        printed = report.run(run)
        converged = printed["status"] == "converged"
        assert row["status"] == ("converged" if converged else "did not converge")
        assert row["updates to converge"] == (str(printed["updates"]) if converged else "")
        assert row["wrong samples"] == str(printed["wrong"])


@pytest.mark.parametrize(("values", "place"), [((0.001, 0.01, 0.1), 1.30103), ((0.01, 0.03), 0.5)])
def test_the_current_setting_stands_where_the_axis_has_it(values, place):
    run = example("adaline").edited({"learning_rate": 0.02})
    question = replace(Question.of(run, ViewState()), axes=(("learning_rate", values),))
    assert question.place(0) == pytest.approx(place)
