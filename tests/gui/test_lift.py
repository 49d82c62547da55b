"""The curve in the plane and the plane in the Lift view tell what the run computes."""

import numpy as np
import pytest
from PIL import Image

import main
from gui.widgets.theme import look
from models.examples import EXAMPLES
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
        start = {"hidden": [], "initial_weights": [[weights.tolist()]]}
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


@pytest.mark.parametrize("model", ["perceptron", "mlp"])
def test_lowered_the_cut_is_the_curve_and_the_samples_lie_in_the_plane(app, model):
    x, sums = opened(app, 3, model, central="lift")
    lift = app.slots.view("lift")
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

    assert height() == 0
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
    assert "No line can separate the classes. Add the derived input x₁x₂." in plain(
        app.slots.status.text()
    )
    assert "lift" not in app.bench.tab.views_for(app.session.experiment)
    app.bench.panel.folds[1].toggle()
    app.click(app.button("x₁x₂"))
    assert plain(app.slots.status.text()).startswith("Converged")
    assert "Each sample is raised to x₁x₂" in plain(app.view("lift", central=True).caption.text())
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
