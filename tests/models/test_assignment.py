import re
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest

from models.examples import EXAMPLES
from models.export import solution
from models.export.assignment import Assignment
from tests.helpers import GATE, experiment

AND = [-1, -1, -1, 1]
THREE = [[0, 0], [2, 0], [0, 2], [2, 1]], ["a", "b", "c", "b"]
MAP = [[0.1, 0.9], [0.8, 0.3], [0.4, 0.4]]
EXERCISES = {
    "batch": experiment("perceptron", GATE, AND),
    "dead zone": experiment("perceptron", GATE, AND, rule="online", at_zero="wrong", dead_zone=0.2),
    "threshold": experiment("perceptron", GATE, AND, notation="negnevitsky", train_bias=False),
    "adaline": experiment("perceptron", GATE, AND, activation="linear", schedule="inverse"),
    "sigmoid": experiment("perceptron", GATE, AND, activation="sigmoid", rule="online", bias=False),
    "classes": experiment("perceptron", *THREE, multiclass=True, rule="online"),
    "gaussian": experiment("som", MAP, rows=2, columns=2, schedule="linear"),
    "k-means": experiment("som", MAP, rows=1, columns=2, rule="batch"),
    "listed": experiment("som", MAP, rows=1, columns=3, neighbourhood="listed", match="dot"),
    "softmax": experiment("mlp", *THREE, hidden=[2], output="softmax", notation="fausett"),
    "relu": experiment("mlp", GATE, AND, hidden=[2], activation="relu", rule="batch"),
}


def usual(run, **changes):
    return replace(Assignment.usual(run, ""), **changes)


@pytest.mark.parametrize("name", EXERCISES)
def test_versions_are_equal_in_work_and_differ_in_their_answers(name):
    assignment = usual(EXERCISES[name], versions=6)
    updates, answers = set(), set()
    for problem in assignment.problems():
        learner = problem.experiment.learner()
        states = [learner.advance(learner.start(), n) for n in range(assignment.steps + 1)]
        assert states[-1].step == assignment.steps
        trail = np.array([state.weights.ravel() for state in states])
        updates.add(np.diff(trail, axis=0).any(axis=1).sum())
        answers.add(tuple(trail[-1].round(4)))
    assert len(answers) == 6
    assert len(updates) == 1
    assert 0 not in updates


def calculated(text):
    for old, new in zip("−×·²", ["-", "*", "*", "**2"], strict=True):
        text = text.replace(old, new)
    return eval(text, {"exp": np.exp, "tanh": np.tanh, "ln": np.log, "max": max})


@pytest.mark.parametrize("name", EXERCISES)
def test_the_keys_working_is_right_on_a_calculator_and_rounded_alike(name):
    (problem,), checked = usual(EXERCISES[name]).problems(), 0
    for working in problem.workings:
        for line in solution.lines(working, problem.columns, 3):
            sides = re.split(" [=≈] ", re.sub(r"(?<=[\d]) \([^()]*[=≠≥≤<>][^()]*\)$", "", line))
            if len(sides) == 3 and not sides[1].startswith("d("):
                value = Decimal(f"{calculated(sides[1]):.12g}")
                result = Decimal(sides[2].replace("−", "-"))
                assert value.quantize(Decimal("0.001"), ROUND_HALF_UP) == result, line
                assert "≈" in line or value == result, line
                checked += 1
    assert checked >= 4


def test_fausetts_published_weights_are_rounded_as_the_sheet_says():
    x, start = (
        [[1, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 1]],
        [[0.2, 0.6, 0.5, 0.9], [0.8, 0.4, 0.7, 0.3]],
    )
    run = experiment(
        "som", x, rows=1, columns=2, order="fixed", learning_rate=0.6, initial_weights=start
    )
    (problem,) = usual(run, steps=4).problems()
    assert " ".join(problem.final_answer(2)) == "≈0.03 ≈0.10 0.68 ≈0.98 ≈0.97 ≈0.30 ≈0.11 ≈0.05"


def test_the_rule_is_told_in_the_books_symbols():
    run = EXERCISES["batch"]
    run = run.edited(run.settings.textbook("negnevitsky") | {"learning_rate": 0.1, "decay": 0.5})
    words = " ".join(" ".join(usual(run).problems()[0].worksheet.rule()).split())
    for part in (
        "threshold θ",
        "stays fixed",
        "1 if X ≥ 0, and else 0",
        "α = 0.1",
        "0.1 × 0.5^{m}",
    ):
        assert part in words


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name != "two-signs"])  # no samples
def test_every_example_makes_easy_versions(name):
    for problem in usual(EXAMPLES[name].open().experiment, versions=3).problems():
        run, weights = problem.experiment, problem.learner.start().weights
        assert weights.size <= 40
        tenths = 10 * np.append(weights, [*run.data.x.flat, run.settings.learning_rate])
        assert tenths == pytest.approx(tenths.round())


def test_no_heading_gives_the_winner_away():
    (problem,) = usual(EXERCISES["listed"]).problems()
    titles = [column.title for column in problem.columns if column.title.startswith("h")]
    assert titles == ["h(c, 1)", "h(c, 2)", "h(c, 3)"]
