"""The update's arrows, the chart of the proof, and the samples sized by their updates."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from gui.export import figure
from gui.open_tabs import TABS
from models.run.clock import END, Position
from models.run.snapshot import Snapshot, ViewState
from tests import reference
from tests.gui.driver import plain
from tests.helpers import GATE, OR, XOR, experiment

BOUNDED = {"rule": "online", "initial_weights": "zeros", "learning_rate": 1}
X, Y = [[1, 0.5], [-0.5, 1], [0.2, -1], [-1, -0.4], [0.6, 1.2]], [-1, 1, -1, 1, 1]


def vector(arrow):
    return arrow.points[1] - arrow.points[0]


@pytest.mark.parametrize(
    "chosen",
    [
        {"rule": "online"},
        {"decay": 0.5},
        {"update": "error", "rule": "online"},
        {"activation": "linear", "halved": False, "learning_rate": 0.1},
        {"update": "hebb", "train_bias": False, "notation": "negnevitsky"},
    ],
)
def test_the_arrows_add_up_to_the_change_of_the_weights(app, chosen):
    run = experiment("perceptron", X, Y, initial_weights=[0.2, 0.9, -0.4], epochs=2, **chosen)
    app.open(run)
    weights = np.array([run.settings.initial_weights, *reference.perceptron(run)], dtype=float)
    for step, (old, new) in enumerate(pairwise(weights[:4]), 1):
        app.session.seek(Position(step, run.clock.phases))
        pushes = app.settle().drawn("push")
        assert bool(pushes) == (old != new).any()
        if not pushes:
            continue
        (before,), (after,) = app.drawn("old w"), app.drawn("w")
        scale = vector(before)[0] / old[1]
        assert vector(before) == pytest.approx(scale * old[1:])
        assert sum(map(vector, pushes)) == pytest.approx(scale * (new - old)[1:])
        for first, second in pairwise([before, *pushes]):
            assert first.points[1] == pytest.approx(second.points[0])
        assert after.points == pytest.approx(np.array([before.points[0], pushes[-1].points[1]]))
        assert f"× {scale:.1g})" in app.legend or scale == pytest.approx(1)
        assert bool(app.drawn("shift")) == (old[0] != new[0]) == ("shifts it" in app.legend)
        for shift in app.drawn("shift"):  # It leads from the old bias's line to the new one's.
            assert shift.points @ new[1:] == pytest.approx([-old[0], -new[0]])


def test_no_arrows_give_a_quiz_away_or_stand_for_derived_inputs(app):
    assert app.example("or-learned").press("Right", "Right", "Right").drawn("push")
    app.session.set_quiz(True)
    assert not app.settle().drawn("push")
    app.session.set_quiz(False)
    app.session.set({"derived": ["x1*x2"]})
    app.session.seek(Position(1, 4))
    assert not app.settle().drawn("push") + app.drawn("w")


def test_the_chart_has_each_update_and_none_of_the_future(app):
    run = experiment("perceptron", GATE, OR, **BOUNDED | {"initial_weights": [0, 0, 0]})
    chart = app.open(run).view("proof", central=True)
    assert len(app.settle().points("|w|", chart)) == 0
    weights = np.array([[0, 0, 0], *reference.perceptron(run)], dtype=float)
    lengths = [np.linalg.norm(new) for old, new in pairwise(weights) if (old != new).any()]
    ends = app.press("End").points("|w|", chart)[1::2]
    assert ends == pytest.approx(np.array(list(enumerate(lengths, 1))))
    assert app.points("meeting", chart) == pytest.approx(np.array([[27, 9]]))
    assert "must stop by the time the two limits meet" in plain(chart.legend.text())
    assert app.hover(ends[1], on=chart.plot).scene.pointed.index == 1
    assert app.drag(ends[1], on=chart.plot).frame.position == (2, 4)


def test_the_meeting_point_runs_away_as_two_samples_come_together(app):
    chart = app.open(experiment("perceptron", GATE, OR, **BOUNDED)).view("proof")
    places = []
    app.drag((1, 0), (0.25, 0), (0.15, 0), (0.05, 0),
             each=lambda: places.append(app.points("meeting", chart)[0, 0]))  # fmt: skip
    assert 2 < places[0] < places[1] < places[2] < chart.plot.corners[1, 0]  # in powers of ten


@pytest.mark.parametrize("presenting", [False, True])
def test_one_click_gives_the_settings_and_one_undo_takes_them_back(app, presenting):
    before = app.example("or-learned").settings
    app.adjust(central="proof")
    chart = (app.press("F5") if presenting else app.settle()).slots.view("proof")
    assert chart.reason.text() == "The bound (R/γ)² needs the online rule and zero initial weights."
    app.click(chart.cure)
    assert app.drawn("meeting", chart)
    assert chart.plot.isVisible()
    assert not chart.cure.isVisible()
    app.session.undo()
    assert app.settle().settings == before


def test_data_with_no_boundary_have_no_bound_and_that_is_not_told_early(app):
    chart = app.open(experiment("perceptron", GATE, XOR, **BOUNDED)).view("proof")
    app.session.keep_outcome()
    assert "No boundary" not in app.settle().slots.view("proof").reason.text()
    app.press("End")
    assert "No boundary" in chart.reason.text()
    assert not chart.cure.isVisible()


def test_samples_are_sized_by_their_updates_also_in_a_comparison_and_a_picture(app):
    run = experiment("perceptron", GATE, OR, **BOUNDED)
    app.open(run).press("End").layer("Updates by sample")
    parts = sorted(app.drawn("updates"), key=lambda part: part.size)
    sizes = {tuple(place): part.size for part in parts for place in part.points}
    assert sizes[0, 0] > sizes[1, 0] == sizes[0, 1]
    assert (1, 1) not in sizes
    assert [label.text for label in app.drawn("count")] == ["×3", "×1", "×1"]
    assert any("#1: 3 updates" in line for line in app.board)
    app.layer("Updates by sample").session.pin((run.edited({"learning_rate": 2}),))
    app.settle().adjust(layers={"updates": True})
    scenes = app.settle().window.comparison.scenes
    assert [scene.frame.state.record.counts.tolist() for scene in scenes] == [[3, 1, 1, 0]] * 2
    snapshot = Snapshot(run, END, ViewState(layers={"updates": True}))
    assert figure.scenes_of(snapshot)[-1].frame.state.record.counts.sum() == 5
    (unrecorded,) = figure.scenes_of(replace(snapshot, view=ViewState()))
    with figure.Figure(TABS["perceptron"], "proof", unrecorded, False) as page:
        assert len(app.points("|w|", page.view)) == 10
