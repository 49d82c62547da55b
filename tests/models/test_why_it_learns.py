"""The record of updates, the convergence proof, and the blackboard's reasons."""

import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given

from models.perceptron import convergence
from models.perceptron.convergence import Proof
from models.perceptron.learner import Perceptron
from models.perceptron.record import RecordingPerceptron, path_of
from models.registry import board_of, model_for
from models.run.clock import END, Position
from models.run.snapshot import Snapshot, ViewState
from models.run.timeline import Timeline
from models.working.board import BoardOptions, in_words
from models.working.terms import evaluate
from tests import reference
from tests.exercises.perceptron import perceptrons
from tests.helpers import GATE, OR, XOR, bits, cases, experiment, final_state

BOUNDED = {"rule": "online", "initial_weights": "zeros", "learning_rate": 1}
SUMMED = BoardOptions(layers={"updates": True})
some = cases(40)


def recorded(run, position=END):
    return Timeline(run, model=RecordingPerceptron).seek(position)


def exact_weights(run):
    """The weights at the start and after each step, worked in fractions."""
    return np.array([run.settings.initial_weights, *reference.perceptron(run)], dtype=float)


def clouds(seed, count=40, gap=0.1, **chosen):
    x = np.random.RandomState(seed).uniform(-1, 1, (count, 2)).round(2)
    heights = x @ (1, 0.7) + 0.2
    x, y = x[abs(heights) > gap], np.sign(heights[abs(heights) > gap]).astype(int)
    return experiment("perceptron", x, y.tolist(), **BOUNDED | chosen)


def sums_on(frame):
    """Work out each sum over the samples as it is printed."""
    run, options = frame.experiment, BoardOptions(unfolded=True, digits=10, layers=SUMMED.layers)
    text = in_words(board_of(frame, options), 10).replace("−", "-")
    start, found = np.atleast_2d(frame.trail[0]), []
    lines = re.findall(r"^w\S* [=≈] (w\S*\(0\) \+ )?(\S+ \()?(.*)", text.split("As a sum")[1], re.M)
    for unit, (has_start, has_rate, terms) in zip(start, lines, strict=False):
        total = unit * 0
        for factor, k in re.findall(r"((?:- ?)?[\d.]+) \S\^\((\d+)\)", terms):
            total = total + float(factor.replace(" ", "")) * frame.learner.inputs[int(k) - 1]
        found.append(
            unit * bool(has_start) + total * (run.settings.learning_rate if has_rate else 1)
        )
    return np.array(found)


def said(run, position, options=SUMMED):
    return in_words(board_of(recorded(run, position), options), 3).splitlines()


@some
@given(perceptrons(units=("step", "step", "largest")))
def test_the_sum_over_the_samples_gives_the_weights(run):
    if not run.settings.learning_rule.corrects_mistakes:
        return
    timeline, chosen = Timeline(run, model=RecordingPerceptron), run.settings
    first = int(chosen.holds_bias or bool(chosen.inputs(run.data).bias_symbol))
    for step, weights in enumerate(exact_weights(run)[1:], 1):
        frame = timeline.seek(Position(step, 4))
        if frame.state.updates:
            expected = np.atleast_2d(weights)[:, first:]
            assert sums_on(frame)[:, first:] == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("chosen", [{}, {"order": "shuffled", "decay": 0.9}, {"rule": "batch"}])
def test_a_recorded_run_is_the_same_run_and_counts_each_mistake(chosen):
    run = clouds(1, 300, gap=0.01, epochs=6, derived=["x1*x2"], **chosen)
    frame, learner = recorded(run), run.learner()
    assert bits(frame.state.weights) == bits(final_state(run).weights)
    state, counts = learner.start(), np.zeros(len(run.data))
    while state.step < frame.state.step:
        taken = learner.take(state)
        counts[learner.samples(state, state.step + 1)] += taken.e != 0
        state = learner.after(state, taken)
    assert frame.state.record.counts.tolist() == counts.tolist()
    assert frame.state.record.shares[:, 0] @ learner.inputs == pytest.approx(state.weights)


def test_a_record_does_not_depend_on_the_way_to_it():
    run, place = clouds(2, 200, gap=0.005, decay=0.99), Position(777, 4)
    timeline = Timeline(run, model=RecordingPerceptron)
    timeline.seek(END)
    assert bits(timeline.seek(place).state) == bits(recorded(run, place).state)


def test_only_a_view_that_shows_the_record_pays_for_it():
    def model(run, **view):
        return model_for(Snapshot(run, view=ViewState(**view)))

    assert model(clouds(0)) is model(clouds(0, rule="batch"), side="proof") is Perceptron
    assert model(clouds(0, activation="linear"), layers={"updates": True}) is Perceptron
    assert model(clouds(0), side="proof") is RecordingPerceptron
    assert model(clouds(0, rule="batch"), layers={"updates": True}) is RecordingPerceptron


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("chosen", [{}, {"update": "error"}, {"coding": "binary"}])
def test_the_two_inequalities_hold_at_every_update(seed, chosen):
    run = clouds(seed, learning_rate=0.3, initial_weights=[0, 0, 0], **chosen)
    frame = recorded(run)
    proof = Proof.of(frame.learner, frame.learner.analyse_data().verdict)
    expected = [new for old, new in pairwise(exact_weights(run)) if (old != new).any()]
    weights = np.array([update.weights for update in path_of(frame.state, [])])
    assert weights == pytest.approx(np.array(expected))
    k, (along, lengths) = np.arange(1.0, len(weights) + 1), proof.measures(weights)
    assert lengths == pytest.approx(np.linalg.norm(expected, axis=1))
    assert (np.diff(along, prepend=0) >= proof.floor(1) - 1e-9).all()
    assert (lengths <= proof.ceiling(k) + 1e-9).all()
    # The limits are no looser than the data make them.
    signed = np.array([[1, *x] for x in run.data.x]) * frame.learner.y[:, None]
    size = 0.6 if chosen == {"update": "error"} else 0.3
    assert proof.floor(1) == pytest.approx(size * proof.measures(signed)[0].min())
    assert proof.ceiling(1) == pytest.approx(size * np.linalg.norm(signed, axis=1).max())
    assert proof.floor(proof.verdict.bound) == pytest.approx(proof.ceiling(proof.verdict.bound))


def test_a_long_path_is_thinned():
    state = recorded(experiment("perceptron", GATE, XOR, **BOUNDED, epochs=500)).state
    numbers = [update.number for update in path_of(state, [])]
    assert numbers[:128] == list(range(1, 129))
    assert numbers[-1] == state.updates > 4 * len(numbers)


@some
@given(perceptrons())
def test_one_change_meets_every_condition(run):
    cured = run.edited(convergence.cure_for(run.settings)).settings
    assert not convergence.unmet(cured)
    assert cured.online
    assert cured.learning_rule.keeps_bound
    assert not cured.holds_bias
    assert cured.schedules(run.data)["rate"].is_constant


def test_the_sentence_names_only_what_is_lacking():
    def needed(**chosen):
        return convergence.what_is_needed(convergence.unmet(clouds(0, **chosen).settings))

    assert needed(train_bias=False) == "The bound (R/γ)² needs a bias that learns."
    assert needed(rule="batch", initial_weights="random", decay=0.5) == (
        "The bound (R/γ)² needs the online rule, zero initial weights and a constant rate."
    )


@some
@given(perceptrons(units=("step", "step", "largest", "linear")))
def test_the_board_tells_how_the_samples_own_sum_moved(run):
    run = run.edited({"rule": "online"})
    timeline, rule = Timeline(run), run.settings.learning_rule
    for step, (old, new) in enumerate(pairwise(exact_weights(run)[:7]), 1):
        frame = timeline.seek(Position(step, run.clock.phases))
        x = [1] * run.settings.bias + run.data.x[frame.sample].tolist()
        sign = frame.learner.y[frame.sample] if rule.adds_target and rule.low else 1
        facts = [getattr(line, "facts", [0])[0] for line in board_of(frame, BoardOptions()).lines]
        sums = [f.quantity for f in facts if hasattr(f, "to_digits")]
        sums = [each for each in sums if each.group.name == "new sum"]
        assert sums or (old == new).all()
        for each in sums:
            expected = sign * np.atleast_2d(new)[each.index] @ x
            assert each.value == pytest.approx(expected)
            assert evaluate(each.term) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("chosen", "sentence", "line"),
    [
        ({}, "y a grew by ρ |x|².", "y a = 0 + 1 × (1² + 0² + 0²) = 1"),
        ({"update": "error"}, "a changed by ρ e |x|².", "a = 0 + 1 × (−2) × (1² + 0² + 0²) = −2"),
        ({"notation": "fausett"}, "grew by α (|x|² + 1).", "= 0 + 1 × (0² + 0² + 1) = 1"),
        ({"train_bias": False}, "input does not count.", "y a = 0 + 1 × (0² + 0²) = 0"),
    ],
)
def test_the_growth_in_words(chosen, sentence, line):
    run = experiment("perceptron", GATE, OR, **BOUNDED | chosen)
    text = "\n".join(said(run, Position(1, 4), BoardOptions()))
    assert re.search(f"For #1, .*{re.escape(sentence)}\n.*{re.escape(line)}", text), text


def test_the_sum_in_words():
    run = experiment("perceptron", GATE, OR, **BOUNDED)
    assert said(run, END)[-5:-2] == [
        "As a sum of samples: each factor is the label times the number of updates.",
        "w = ρ (−3 x^(1) + 1 x^(2) + 1 x^(3)) = (−1, 1, 1)",
        "#1: 3 updates, x^(1) = (1, 0, 0)",
    ]
    other = "\n".join(said(run.edited({"decay": 0.5, "initial_weights": [0, 0, 0.1]}), END))
    assert "each factor adds up ρ e over the sample's updates.\nw = w(0) + " in other
    assert "As a sum" not in "".join(said(run, END, BoardOptions()))
