"""What the perceptron's blackboard and worksheets say, under each rule."""

import re

import numpy as np
import pytest
from hypothesis import given

from models.registry import WORKSHEETS, board_of, working_after
from models.run.clock import END, Position
from models.run.timeline import Timeline
from models.working.board import BoardOptions, Matrices, Statement, matrix_pieces, pieces
from models.working.markup import to_plain
from models.working.printing import joined
from tests import exercises, reference
from tests.helpers import GATE, OR, experiment

RULES = {
    "label": {},
    "error": {"update": "error"},
    "hebb": {"update": "hebb"},
    "adaline": {"activation": "linear"},
    "sigmoid": {"activation": "sigmoid"},
    "classes": {"multiclass": True, "initial_weights": [[0, 0, 0], [1, 0, 0]]},
}


def gate(name="label", y=OR, **settings):
    settings = {"initial_weights": [0.375, -0.5, 0.75]} | RULES[name] | settings
    return experiment("perceptron", GATE, y, **settings)


def board(run, phase, step=1, tried=None, **options):
    number = ["start", *run.settings.phases(), "end"].index(phase)
    frame = Timeline(run).seek(Position(step if number else 0, number))
    return board_of(frame, BoardOptions(**options), tried)


def lines(board):
    def written(line):
        if isinstance(line, Matrices):
            return joined(matrix_pieces(line.shown[0], 3)).split()[0]
        if not isinstance(line, Statement):
            return line.text
        return " ".join(f if isinstance(f, str) else joined(pieces(f, 3)) for f in line.facts)

    return [" ".join(to_plain(written(line)).split()) for line in board.lines]


def asked(board):
    return [to_plain(quantity.symbol) for quantity in board.asked]


def in_words(run):
    learner = run.learner()
    sentences = WORKSHEETS["perceptron"](working_after(learner, learner.start())).rule()
    return " ".join(to_plain(" ".join(sentences)).split())


@given(run=exercises.perceptrons(units=("step",)))
def test_wrong_stands_beside_exactly_the_samples_whose_output_is_not_their_target(run):
    run = run.edited({"rule": "batch", "update": "label"})
    s, outputs = run.settings, board(run, "outputs")
    low, zone = 0 if s.coding == "binary" else -1, reference.exact(s.dead_zone)
    for k, row in enumerate(reference.exact(run.data.x.tolist())):
        a = reference.dot(reference.exact(s.initial_weights), [1] * s.bias + row)
        output = 1 if a > 0 or (a == 0 and s.at_zero == "positive") else low
        output = 0 if s.at_zero == "wrong" and abs(a) <= zone else output
        wrong = output != (1 if run.data.y[k] == 0 else low)
        line = outputs.lines[k]
        assert (line.facts[-1], line.marked) == ("wrong" if wrong else "right", wrong)


def follow(words, x, t, w):
    """Take one online step as a student would who has only the worksheet's sentences."""
    number = lambda pattern: float(re.search(pattern, words)[1].replace("−", "-"))  # noqa: E731
    a = round(float(x @ w), 9)
    if "the sum itself" in words or "sigmoid of" in words:
        o = 1 / (1 + np.exp(-a)) if "sigmoid of" in words else a
    elif "else 0, which is wrong" in words:
        zone = number(r"dead zone is \S+ = ([\d.]+)\.") if "dead zone" in words else 0
        o = np.sign(a) * (abs(a) > zone)
    else:
        o = 1 if a > 0 or (a == 0 and "≥ 0" in words) else number(r"and else (\S+)\.")
    e = t - o if "(target − output)" in words else t * (o != t or "right or wrong" in words)
    change = number(r"learning rate is \S+ = ([\d.]+)\.") * e * x * (1 + ("is doubled" in words))
    return w + change * (np.arange(len(w)) >= ("It stays fixed" in words))


@given(run=exercises.perceptrons(units=("step", "step", "linear", "sigmoid")))
def test_a_worksheets_rule_in_words_gives_the_keys_numbers(run):
    run = run.edited({"rule": "online", "decay_each": "epoch"})
    words, learner = in_words(run), run.learner()
    w = np.array(run.settings.initial_weights)
    for row, t in zip(run.data.x, learner.targets, strict=True):
        w = follow(words, np.array([1] * ("no bias" not in words) + [*row]), t, w)
    assert learner.advance(learner.start(), 4).weights == pytest.approx(w, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "changes", "present", "absent"),
    [
        ("label", {}, "The set Y has the samples", "The error e is"),
        ("label", {}, "added up, and made at once", "one sample in each step"),
        ("label", {"rule": "online"}, "The error e is the target of a wrong sample", "The set"),
        ("label", {"rule": "online"}, "Take one sample in each step", "at once"),
        ("label", {}, "The output is +1 if a ≥ 0, and else −1", "After"),
        ("label", {"coding": "binary"}, "The output is 1 if a ≥ 0, and else 0", "+1"),
        ("label", {}, "The bias w₀ has the constant input x₀ = 1", "fixed"),
        ("label", {"notation": "fausett"}, "The bias b is added", "constant input"),
        ("label", {"notation": "negnevitsky"}, "The threshold θ is taken from", "bias"),
        ("label", {"decay": 0.5}, "After m epochs it is 0.4 × 0.5", "steps"),
        ("label", {"decay": 0.5, "rule": "online", "decay_each": "step"}, "After m steps", "m epo"),
        ("hebb", {}, "Every sample, right or wrong", "The set"),
        ("adaline", {}, "the sum itself", "½"),
        ("adaline", {"absorb_two": True}, "the sum itself", "½"),
        ("adaline", {"halved": False, "absorb_two": True}, "is part of the rate", "doubled"),
        ("classes", {}, "taken from the winner's", "target − output"),
    ],
)
def test_a_worksheet_says_what_applies(name, changes, present, absent):
    words = in_words(gate(name, **changes))
    assert (present in words, absent in words) == (True, False)


@pytest.mark.parametrize(
    ("name", "rule", "phase", "caption", "symbols"),
    [
        ("label", "online", "sums", "Multiply each input of #1 by", ["a"]),
        ("label", "batch", "sums", "Each sample k gets", ["a₁", "a₂", "a₃", "a₄"]),
        ("classes", "online", "sums", "Multiply each input of #1 by", ["a₁", "a₂"]),
        ("label", "online", "outputs", "compared with the target", ["τ(a)"]),
        ("adaline", "online", "outputs", "The error e is the target less the output", ["e"]),
        ("sigmoid", "batch", "outputs", "The error e is the target less the output", ["E"]),
        ("label", "batch", "gradient", "rises fastest", ["∂J/∂w₀", "∂J/∂w₁", "∂J/∂w₂"]),
        ("hebb", "batch", "gradient", "multiplied by its target", ["s(w₀)", "s(w₁)", "s(w₂)"]),
        ("label", "online", "update", "times the error times", ["w₀", "w₁", "w₂"]),
        ("hebb", "online", "update", "times the target times", ["w₀", "w₁", "w₂"]),
        ("label", "batch", "update", "its sum over the samples", ["w₀", "w₁", "w₂"]),
        ("hebb", "batch", "update", "its sum over the samples", ["w₀", "w₁", "w₂"]),
    ],
)
def test_each_phase_has_its_caption_and_question(name, rule, phase, caption, symbols):
    shown = board(gate(name, rule=rule), phase)
    assert (caption in shown.caption, asked(shown)) == (True, symbols)


def test_a_batch_names_its_wrong_set_and_then_its_cost():
    shown = board(gate(), "outputs")
    assert shown.caption == "Y holds the samples whose output is not their target."
    assert (shown.asked.numbers.tolist(), len(shown.formulas)) == ([1, 2], 2)
    assert "{1, 2}" in lines(shown)[-2]
    assert lines(shown)[-1].endswith("= 0.5")
    assert len(lines(board(gate(rule="online"), "outputs"))) == 1
    assert len(board(gate("sigmoid"), "outputs").formulas) == 3
    assert len(board(gate("sigmoid", rule="online"), "outputs").formulas) == 2
    assert not any("Y =" in line for line in lines(board(gate("adaline"), "outputs")))


@pytest.mark.parametrize(("halved", "absorb_two"), [(0, 1), (1, 1), (0, 0)])
def test_the_board_says_where_the_2_has_gone(halved, absorb_two):
    run = gate("adaline", halved=bool(halved), absorb_two=bool(absorb_two))
    assert ("part of the rate" in board(run, "update").caption) == (absorb_two and not halved)


def test_a_step_that_changes_nothing_says_why():
    solved = gate(initial_weights=[-0.5, 1, 1])
    assert board(solved, "gradient").caption == "No sample has an error, so the gradient is 0."
    assert board(solved, "update").caption == "There is no error, so the weights stay."
    binary = gate("hebb", rule="online", coding="binary")
    assert board(binary, "update").caption == "A target of 0 adds nothing, so the weights stay."
    assert "times the target" in board(binary, "update", step=2).caption


def test_an_epoch_ends_with_what_its_rule_can_conclude():
    more = "That was epoch 1 of 100: go on, from the first input."
    assert lines(board(gate(), "end")) == ["At least one sample was wrong in this epoch.", more]
    assert board(gate(), "end", step=5).caption == "No sample was wrong in epoch 5: stop."
    assert board(gate(epochs=1), "end").caption == "That was epoch 1 of 1: stop."
    assert lines(board(gate("hebb"), "end")) == ["1 of 4 wrong.", more]
    by_hand = gate("adaline", initial_weights="zeros", learning_rate=1)
    assert lines(board(by_hand, "end")) == ["Over all samples: E = 26", more]


def test_the_next_rate_is_told_where_it_changes():
    each_step = gate(rule="online", decay=0.5, decay_each="step")
    assert "For the next step" in lines(board(each_step, "update"))
    assert "For the next step" not in lines(board(each_step, "sums"))
    assert "For the next step" not in lines(board(each_step, "update", step=4))
    assert lines(board(each_step, "end", step=4))[-2:] == [
        "For the next epoch",
        "ρ = 0.05 × 0.5 = 0.025",
    ]


def test_the_delta_rules_reading_is_only_for_labels_and_a_trained_bias():
    def reads(run):
        shown = lines(board(run, "gradient"))
        return any("inner product" in line for line in shown), "cos" in shown[1]

    assert reads(gate()) == (True, True)
    assert reads(gate(train_bias=False)) == (False, True)
    assert reads(gate("error")) == reads(gate("adaline")) == reads(gate("hebb")) == (False, False)


def test_a_held_bias_is_called_fixed_and_not_asked_for():
    shown = board(gate(train_bias=False), "update")
    assert (lines(shown)[0], asked(shown)) == ("w₀ = 0.375 fixed", ["w₁", "w₂"])
    assert [line.marked for line in shown.lines[:3]] == [False, True, False]


def test_the_boundary_is_written_with_its_signs_unless_there_is_none():
    assert lines(board(gate(), "start"))[-1] == "0.375 − 0.5 x₁ + 0.75 x₂ = 0"
    assert lines(board(gate(initial_weights=[-1, 0, 2]), "start"))[-1] == "−1 + 0 x₁ + 2 x₂ = 0"
    assert "no boundary" in lines(board(gate(initial_weights=[1, 0, 0]), "start"))[-1]
    assert not any("oundary" in line for line in lines(board(gate("classes"), "start")))


def test_a_sample_is_shown_with_its_class_only_where_that_says_more():
    named = lines(board(gate(y=list("nyyy"), rule="online", positive="y"), "sample"))
    assert named[:2] == ["x = (1, 0, 0)", "y = −1 n"]
    assert named[2] == "The input x₀ = 1 never changes. It belongs to the bias."
    plain = gate(rule="online", bias=False, initial_weights=[1, 1])
    assert lines(board(plain, "sample")) == ["x = (0, 0)", "y = −1"]


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("rule", ["online", "batch"])
def test_the_matrix_form_has_matrices_and_the_plain_form_none(name, rule):
    run = gate(name, rule=rule)
    for phase in {"start", *run.settings.phases()} - {"outputs"}:
        for matrix in (False, True):
            shown = board(run, phase, matrix=matrix)
            assert any(isinstance(line, Matrices) for line in shown.lines) == matrix


def test_hebbs_steps_have_no_sums_or_outputs():
    learner = gate("hebb", rule="online").learner()
    columns = working_after(learner, learner.start()).columns(whole=False)
    assert " ".join(to_plain(c.title) for c in columns) == "x₁ x₂ y Δw₀ Δw₁ Δw₂ w₀ w₁ w₂"


@pytest.mark.parametrize(("name", "changes"), [("hebb", {}), ("adaline", {"absorb_two": True})])
def test_the_new_rules_go_down_the_slope_of_their_cost(name, changes):
    run = gate(name, halved=False, **changes)
    w, learner = np.array(run.settings.initial_weights), run.learner()

    def cost(weights):
        return Timeline(run.started_from(weights)).seek(Position(0, 0)).metrics.cost

    slopes = np.array([(cost(w + h) - cost(w - h)) / 2e-6 for h in 1e-6 * np.eye(3)])
    working = working_after(learner, learner.start())
    assert working.gradient.values[0] == pytest.approx(slopes, abs=1e-6)
    assert working.change.values[0] == pytest.approx(-0.4 * slopes / (1 + bool(changes)), abs=1e-6)


def test_sums_that_overflow_keep_their_signs():
    run = gate("adaline", rule="online", learning_rate=9, epochs=9999)
    frame = Timeline(run).seek(END)
    signs = np.sign(np.column_stack([np.ones(4), GATE]) @ (frame.state.weights / 1e300))
    assert frame.metrics.wrong.tolist() == (signs != OR).tolist()
