"""The curve in the plane and the plane in the Lift view tell what the run computes."""

import re
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor

import main
from gui.classroom.compared_runs import differences
from gui.export.graph_paper import graph_paper
from gui.export.worksheet import _samples
from gui.widgets.theme import look
from gui.workbench.anchors import anchor_of, anchored
from models.examples import EXAMPLES
from models.export.assignment import Problem
from models.run.marks import Mark
from models.run.snapshot import Snapshot, ViewState
from models.storage import chalk
from tests.gui.driver import plain, wait_until
from tests.helpers import GATE, XOR, experiment
from tests.models.test_derived import BY_HAND, widened


def opened(app, seed, model="perceptron", **view):
    """A run at its start, with the sums of its samples as they are worked out by hand."""
    random = np.random.RandomState(seed)
    features = 1 if seed % 5 == 4 else 2
    allowed = [name for name in BY_HAND if features == 2 or "x2" not in name]
    names = random.permutation(allowed)[: 1 + seed % 3].tolist()
    x, weights = (
        random.uniform(-2, 2, (30, features)),
        random.uniform(-1, 1, 1 + features + len(names)),
    )
    weights[0] = -np.median(np.array(widened(x, names)) @ weights[1:])
    start = {"initial_weights": weights.tolist()}
    if model == "mlp":
        start = {"hidden": [], "initial_weights": [[weights.tolist()]], "epochs": 20}
    run = experiment(model, x, [1, -1] * 15, derived=names, **start)
    app.window.tabs.open(Snapshot(run, view=ViewState(**view)))
    app.settle()

    def sums(places):
        return weights[0] + np.array(widened(places[:, :features], names)) @ weights[1:]

    return x, sums


def crossings(segments, start, end):
    """Counts the segments that the way from `start` to `end` crosses."""

    def turns(a, b, c):
        u, v = b - a, c - a
        return u[..., 0] * v[..., 1] - u[..., 1] * v[..., 0] > 0

    a, b = segments[::2], segments[1::2]
    return int(
        (
            (turns(a, b, start) != turns(a, b, end))
            & (turns(start, end, a) != turns(start, end, b))
        ).sum()
    )


@pytest.mark.sample(3)
@pytest.mark.parametrize("seed", range(10))
def test_the_curve_and_the_raised_plane_put_every_sample_on_the_side_of_its_sum(app, seed):
    x, sums = opened(app, seed, side="lift")
    clear = np.abs(sums(x)) > 0.01
    places, is_positive = app.plane.places[clear], sums(x)[clear] > 0
    curve = app.points("boundary")
    assert np.abs(sums(curve)).max() < 0.03
    flips = [crossings(curve, places[0], place) % 2 for place in places[1:]]
    assert flips == (is_positive[1:] != is_positive[0]).tolist()

    lift = app.slots.view("lift")
    corners = lift.faces()[0]
    normal = np.linalg.svd(corners - corners[0])[2][-1]
    is_above = (lift.plot_axes.places[clear] - corners[0]) @ normal > 0
    assert (is_above == is_above[0]).tolist() == (is_positive == is_positive[0]).tolist()


@pytest.mark.sample(1)
@pytest.mark.parametrize("model", ["perceptron", "mlp"])
def test_lowered_the_cut_is_the_curve_and_the_samples_lie_in_the_plane(app, model):
    x, sums = opened(app, 3, model, central="lift")
    lift = app.slots.view("lift")
    wait_until(lambda: not lift.morph.gliding)
    raised = app.points("samples", lift)
    app.click(app.button("Flat"))
    wait_until(lambda: not lift.morph.gliding)
    corners = app.points("regions", lift)
    to_floor = np.linalg.inv(corners[[1, 3]] - corners[0])
    low, high = lift.ground.corners

    def in_plane(tag):
        return low + (app.points(tag, lift) - corners[0]) @ to_floor * (high - low)

    assert np.sort(in_plane("samples"), axis=0) == pytest.approx(np.sort(x, axis=0))
    assert len(in_plane("cut")) > 20
    assert np.abs(sums(in_plane("cut"))).max() < 0.03
    assert np.abs(raised - app.points("samples", lift)).max() > 50


def test_the_samples_glide_up_and_can_be_held_halfway(app, monkeypatch):
    monkeypatch.setattr(look, "moving", True)
    app.example("xor-lifted")
    lift, heights = app.slots.view("lift"), set()

    def height():
        return round(float(np.ptp(app.points("stems", lift)[-2:, 1])), 3)

    app.button("Flat").click()
    wait_until(lambda: not lift.morph.gliding)
    assert height() == 0
    assert "press Raised" in plain(lift.caption.text())
    app.button("Raised").click()
    wait_until(lambda: heights.add(height()) or not lift.morph.gliding)
    assert len(heights) > 3
    assert height() == max(heights)
    lift.morph.slider.setSliderDown(True)
    lift.morph.slider.setSliderPosition(lift.morph.slider.maximum() // 2)
    app.settle()
    assert height() == pytest.approx(max(heights) / 2, abs=0.01)
    assert app.session.snapshot.view.lift == 0.5


def test_a_tick_in_the_panel_solves_xor_and_is_undone(app):
    app.open(experiment("perceptron", GATE, XOR, rule="online", initial_weights="zeros")).press(
        "End"
    )
    assert "No line can separate the classes." in app.status
    assert app.cure.startswith("Derived inputs x₁x₂: converges")
    assert "lift" not in app.bench.tab.views_for(app.session.experiment)
    app.bench.panel.folds[1].toggle()
    app.click(app.button("x₁x₂"))
    assert plain(app.slots.status.text()).startswith("Converged")
    assert "each sample raised to x₁x₂" in plain(app.view("lift", central=True).caption.text())
    app.press("Ctrl+Z")
    assert app.session.experiment.settings.derived == ()
    assert not app.button("x₁x₂").isChecked()


@pytest.mark.parametrize("view", ["lift", "plane"])
@pytest.mark.parametrize("name", ["xor-lifted", "ring-lifted"])
def test_the_command_line_draws_it(application, tmp_path, name, view):
    chalk.save(file := tmp_path / "run.chalk", Snapshot(EXAMPLES[name].open().experiment))
    pictures = []
    for steps in ("0", "1000"):
        out = tmp_path / "out.png"
        assert main.main(["export", str(file), str(out), "--view", view, "--steps", steps]) == 0
        pictures.append(np.array(Image.open(out).convert("L"), float)[120:])
    assert pictures[0].shape != pictures[1].shape or np.abs(pictures[0] - pictures[1]).mean() > 1


def test_the_cure_adds_the_input_at_weight_0_and_shows_the_lift(app):
    app.example("xor-fails").press("End")
    app.click(app.slots.cure.button)
    assert app.settle().session.experiment.settings.initial_weights == (-0.5, 1, 1, 0)
    assert app.slots.centre.view.key == "lift"
    assert plain(app.slots.status.text()).startswith("Converged")
    assert app.slots.notice.isHidden()


def test_a_networks_floor_has_the_colours_of_its_answers_and_not_of_one_units_sum(app):
    """The hidden unit's sum is below 0 on the left, where the output says +1."""
    weights = [[[0, 5, 0, 0]], [[0, -5]]]
    settings = {"hidden": [1], "derived": ["x1^2"], "initial_weights": weights}
    app.open(experiment("mlp", [[-1, 0], [1, 1]], [1, -1], **settings))
    (floor,) = app.drawn("regions", app.view("lift", central=True))
    left, right = (QColor(*colour[:3]).name() for colour in floor.rgba[0, [0, -1]].tolist())
    assert (left, right) == (look.colours.positive, look.colours.negative)


@pytest.mark.sample(0)
def test_a_mark_on_a_raised_sample_goes_down_with_it(app):
    app.example("xor-lifted")
    lift = app.slots.view("lift")
    wait_until(lambda: not lift.morph.gliding)

    def fourth():
        corner = lift.canvas.mapTo(lift, QPoint()).toTuple()
        return app.points("sample", lift)[3] * look.scale + corner

    mark = anchored(Mark("lift", tuple(map(tuple, fourth() + np.array([[-9], [9]]))), "box"), lift)
    before = fourth()
    app.click(app.button("Flat"))
    wait_until(lambda: not lift.morph.gliding)
    assert fourth()[1] > before[1] + 50
    assert anchor_of(mark, lift).to_pixels(np.array(mark.points)).mean(axis=0) == pytest.approx(
        fourth()
    )


def test_a_worksheet_lists_the_derived_input_and_its_key_draws_the_curve(application):
    settings = {"derived": ["x1^2+x2^2"], "initial_weights": [9, 0, 0, -1], "rule": "online"}
    problem = Problem(
        experiment("perceptron", [[1, 2], [-4, 0], [4, -4], [0, 4]], [1, -1, -1, -1], **settings), 1
    )
    assert "x3=x1²+x2²" in re.sub(r"<.*?>|\s", "", _samples(problem))
    sheet, key = (
        np.array(
            Image.open(
                BytesIO(b64decode(re.search('base64,(.*?)"', graph_paper(problem, done))[1]))
            ).convert("L"),
            int,
        )
        for done in (False, True)
    )
    ink = np.argwhere(sheet - key > 150)
    radii = np.hypot(*(ink - (ink.min(axis=0) + ink.max(axis=0)) / 2).T)
    assert np.percentile(radii, 20) > 0.9 * np.percentile(radii, 80)  # It is a circle.


@pytest.mark.parametrize("name", ["convergence", "local-minimum", "or-learned"])
def test_a_gesture_that_is_the_point_of_a_picture_works_when_presenting(app, name):
    run = app.example(name).press("F5").session.experiment
    if name == "local-minimum":
        app.drag((1, 1), on=app.slots.centre.view.plot)
    else:
        app.drag(app.plane.places[-1], app.plane.places[-1] + 0.2, app.plane.places[-1] + 0.3)
    assert (app.session.experiment is run) == (name == "or-learned")


@pytest.mark.parametrize(
    ("model", "settings", "change", "wanted"),
    [
        ("perceptron", {}, {"derived": ["x1*x2", "x1^2"]}, ["—", "x₁x₂, x₁²"]),
        ("mlp", {}, {"derived": ["sin(x1)"]}, ["—", "sin(x₁)"]),
        (
            "som",
            {"lvq": True, "rows": 1, "columns": 2},
            {"node_classes": ["b", "a"]},
            ["in turn", "b, a"],
        ),
    ],
)
def test_runs_that_differ_in_a_list_of_names_are_compared(app, model, settings, change, wanted):
    run = experiment(model, GATE, list("abba"), epochs=3, **settings)
    runs = [run, run.edited(change)]
    assert [name.split(": ")[1] for name in differences(runs)] == wanted
    app.open(runs[1]).session.pin((run,))
    app.settle()
