"""Each shipped challenge is solved and failed, and the rules of each aim are kept."""

import json
from dataclasses import replace

import numpy as np
import pytest

from models.data import editing
from models.data.unseen import UnseenRows
from models.errors import InputError
from models.examples import EXAMPLES
from models.homework.goals import AIMS
from models.storage import lesson
from models.storage.lesson import Goal, Guess, Lesson, Stage
from tests.helpers import GATE, XOR, bits, experiment

STAGES = {path.stem: next(s for s in lesson.load(path).stages if s.goal) for path in lesson.SHIPPED}


def adding(*samples):
    def change(start):
        data = start.source
        for *point, label in samples:
            data = editing.added(data, np.array([point]), str(label))
        return start.edited({}, data)

    return change


# Each has another way to the goal than its own solution, and a near miss with what is said of it.
ATTEMPTS = {
    "perceptron": (
        {"derived": ["x1^2"], "learning_rate": 0.5},
        {"derived": ["x2^2"]},
        "of 110 wrong",
    ),
    "som": (
        {"radius": 1},
        {"radius": 1, "decay": 0.9},
        "Too many settings have been changed: Decay",
    ),
    "adaline": ({"learning_rate": 0.018}, {"learning_rate": 0.015}, "At the end, E is ≈17.41."),
    "unseen": ({"l2": 0.03}, {"hidden": [1]}, "The run ends with 7 of 56 test rows wrong."),
    "k-means": ({"radius": 1, "radius_decay": 0.7}, {"columns": 6}, "stay as it was: Columns."),
    "backpropagation": (
        {"hidden": [3], "seed": 2},
        {"hidden": [4], "seed": 1},
        "with 4 hidden units",
    ),
    "be-the-perceptron": (
        {"initial_weights": [0, 1, 1]},
        {"initial_weights": [0, -1, -1]},
        "These initial weights get 40 of 40 wrong.",
    ),
    "nand": ({"initial_weights": [3, -2, -2]}, {"initial_weights": [2, -1, -1]}, "1 of 4 wrong"),
    "spoiler": (adding((3, 1.2, 1)), adding((0, 5, 1)), "A boundary still separates"),
    "slow-learner": (adding((3.5, 1.7, 1)), adding((3, 1.2, 1)), "It has not converged"),
    "ring": (
        {"derived": ["x1^2+x2^2"], "rule": "batch", "epochs": 200},
        {"derived": ["x1^2", "x2^2"]},
        "All are right with 2 derived inputs, but",
    ),
    "xor-weights": (
        {"initial_weights": [[[-0.5, 1, -1], [-0.5, -1, 1]], [[1, 1, 1]]]},
        {"initial_weights": [[[-0.5, 1, 1], [1.5, -1, -1]], [[1, 1, 1]]]},
        "2 of 4 wrong",
    ),
    "few-units": (
        {"hidden": [2], "seed": 3, "learning_rate": 0.3},
        {"hidden": [3], "epochs": 150},
        "All are right with 3 hidden units, but",
    ),
    "downhill": ({"momentum": 0.8, "learning_rate": 0.03}, {"epochs": 400}, "as it was: Epochs."),
    "untwist": ({"radius": 2}, {"radius": 8}, "At the end: The radius is still too wide."),
    "palette": ({"radius_decay": 0.9}, {"radius": 0}, "the quantization error is ≈35.1."),
}


@pytest.mark.parametrize("name", STAGES)
def test_a_challenge_can_be_solved_and_failed(name):
    stage, (good, bad, said) = STAGES[name], ATTEMPTS[name]
    start = stage.snapshot.experiment

    def judged(change):
        return stage.goal.judge(start, change(start) if callable(change) else start.edited(change))

    assert not judged({}).is_met
    assert stage.goal.judge(start, stage.solution).is_met
    assert judged(good).is_met
    miss = judged(bad)
    assert (miss.is_met, said in miss.text) == (False, True), miss.text


def test_every_aim_is_shipped():
    assert {stage.goal.aim for stage in STAGES.values()} == AIMS.keys()


def without_first(start):
    return start.edited({}, editing.without(start.source, np.array([0])))


def relabelling_first(start):
    return start.edited({}, editing.relabelled(start.source, np.array([1]), "-1"))


@pytest.mark.parametrize(
    ("name", "change", "said"),
    [
        ("nand", without_first, "The data must stay as they were."),
        ("nand", relabelling_first, "The data must stay as they were."),
        ("nand", {"positive": "-1"}, "This setting must stay as it was: Class +1."),
        ("xor-weights", {"hidden": [3]}, "This setting must stay as it was: Hidden units."),
        ("spoiler", relabelling_first, "The first samples must stay as they were."),
        ("spoiler", adding((3, 1.2, 1), (0, 0, 1)), "Too many samples have been added: 2."),
        ("spoiler", {"bias": False}, "This setting must stay as it was: Bias."),
        ("slow-learner", {"learning_rate": 0.001}, "must stay as it was: Learning rate ρ."),
        ("few-units", {"hidden": [1], "derived": ["x1^3"]}, "as it was: Derived inputs."),
        ("unseen", {"hold_out": 0.1}, "This setting must stay as it was: Hold out."),
        ("untwist", {"rows": 1}, "This setting must stay as it was: Rows."),
        ("untwist", {"radius": 100}, "At the end: The radius is still too wide."),
        ("untwist", {"radius": 0}, "At the end: The map is twisted."),
        ("palette", {"scaling": "minmax"}, "This setting must stay as it was: Scaling."),
        ("downhill", {"learning_rate": 1e9}, "The run diverges."),
    ],
)
def test_a_way_round_the_goal_is_named(name, change, said):
    start = STAGES[name].snapshot.experiment
    verdict = STAGES[name].goal.judge(
        start, change(start) if callable(change) else start.edited(change)
    )
    assert (verdict.is_met, said in verdict.text) == (False, True), verdict.text


def test_the_test_rows_may_not_be_changed():
    def tested_on(point, label):
        start = experiment("perceptron", GATE, [0, 1, 1, 1])
        return start.edited(
            {}, replace(start.source, test=UnseenRows.of(np.array([point]), [label]))
        )

    start = tested_on((2, 2), "0")
    assert Goal("unseen", 0).judge(start, start).text == "The run ends with 1 of 1 test rows wrong."
    for easier in tested_on((2, 2), "1"), tested_on((0, 0), "0"):
        assert Goal("unseen", 0).judge(start, easier) == (False, "The data must stay as they were.")


def test_a_limit_is_met_exactly_and_a_notation_is_no_change():
    start = EXAMPLES["convergence"].open().experiment  # It makes 12 updates.
    renamed = start.edited({"notation": "haykin"})
    assert [Goal("slow", limit).judge(start, renamed).is_met for limit in (11, 12)] == [True, False]
    assert Goal("slow", 12).judge(start, start).text == "Updates until it converges: 12."


@pytest.mark.parametrize("aim", AIMS)
def test_an_aim_bears_any_model(aim):
    for model in ("perceptron", "som", "mlp"):
        start = experiment(model, GATE, XOR, epochs=2)
        verdict = Goal(aim).judge(start, start)
        assert ("cannot be judged" in verdict.text) == (not AIMS[aim].suits(start))


def test_questions_goals_and_solutions_are_saved(tmp_path):
    asking = Stage("Q", "?", EXAMPLES["or-solved"].open(), guess=Guess(("a", "나"), 2, (1, 0), "r"))
    lesson.save(tmp_path / "a.lesson", Lesson("", (asking, STAGES["spoiler"], STAGES["nand"])))
    asked, *others = lesson.load(tmp_path / "a.lesson").stages
    assert asked.guess == asking.guess
    for opened, saved in zip(others, (STAGES["spoiler"], STAGES["nand"]), strict=True):
        assert (opened.goal, opened.solution.settings) == (saved.goal, saved.solution.settings)
        assert bits(opened.solution.source) == bits(saved.solution.source)
        assert replace(opened, original=asked).reverted().goal == saved.goal


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"goal": {"aim": "print(1)"}}, "There is no aim “print.1.”. The aims are: by_hand, "),
        ({"goal": {"aim": "slow", "limit": -1}}, "limit"),
        ({"goal": {"aim": "slow", "code": ""}}, "code"),
        ({"guess": {"choices": ["a"], "answer": 2}}, "the number of one of the choices"),
        ({"guess": {"choices": list("abcdefg")}}, "choices"),
        ({"solution": {"settings": {"decay": 7}}}, "Stage 1: Decay"),
    ],
)
def test_a_bad_goal_or_question_is_refused_by_name(write, keys, cause):
    stage = {"title": "", "text": "", "example": "or-learned"} | keys
    with pytest.raises(InputError, match=cause):
        lesson.load(write(json.dumps({"format": 3, "title": "", "stages": [stage]})))
