"""The error surface and the bending of Hidden space, in the window."""

from itertools import permutations

import numpy as np
import pytest
from scipy.spatial import KDTree

from gui.mlp.error_surface import ErrorSurface
from gui.widgets.theme import look
from models.working.focus import Focus
from tests.gui.driver import plain
from tests.helpers import GATE, XOR, experiment
from tests.models.test_surface import error_at, forward, random_run, valley


def test_the_contours_are_levels_of_the_error_and_a_click_starts_there(app):
    view = app.open(run := valley()).press("End").view("cost", central=True)
    for line in app.drawn("contours", view)[5:]:
        errors = [error_at(run, [0, 0], [0, 1], point) for point in line.points[::9]]
        assert max(errors) < 1.05 * min(errors)
    assert len(app.points("path", view)) == 2 * 40
    assert app.points("now", view)[0] == pytest.approx(app.weights)
    assert app.drawn("height", view)[0].text.split() == [
        "E",
        "≈",
        f"{error_at(run, [0, 0], [0, 1], app.weights):.3f}",
    ]
    assert "this is the whole surface" in plain(view.legend.text())
    app.drag((2, -1), on=view.plot)
    assert app.settings.initial_weights[0][0] == pytest.approx((2, -1), abs=0.03)


def test_a_slice_says_so_and_follows_the_weight_that_is_chosen(app):
    view = app.example("xor-hidden").view("cost")
    assert "slice: E up to" in plain(view.legend.text())
    app.click(app.slots.enlarge)
    assert "This is a slice" in plain(view.legend.text())
    other = next(place for place in range(9) if place not in view.pair)
    app.adjust(chosen=Focus("weight", other))
    assert view.pair[1] == other
    assert app.points("focus", view)[:, 0] == pytest.approx(app.weights[view.pair[0]])
    app.pick(view.axes.combos[0], "w(h₁→o)").pick(view.axes.combos[1], "w(h₂→o)")
    assert app.points("now", view).tolist() == [[0.3, 0.4]]
    assert app.scene.view.pair is None  # Hidden space keeps its own axes.


def test_a_threshold_runs_against_its_bias(app):
    run = valley(notation={"bias_place": "threshold"})
    view = app.open(run).view("cost", central=True)
    assert app.points("now", view).tolist() == [[3, 0.3]]
    line = app.drawn("contours", view)[8].points[::9]
    errors = [error_at(run, [0, 0], [0, 1], point * (-1, 1)) for point in line]
    assert max(errors) < 1.05 * min(errors)


def test_a_run_that_overflows_has_no_surface(app):
    settings = {"activation": "linear", "output": "linear", "learning_rate": 3, "hidden": [3]}
    view = app.open(experiment("mlp", GATE, XOR, **settings)).press("End").view("cost")
    assert not app.drawn("cost", view)
    assert "E is too large to draw." in plain(view.legend.text())


def test_the_surface_needs_two_weights_that_learn():
    assert ErrorSurface.suits(valley())
    assert not ErrorSurface.suits(valley(train_bias=False))
    assert not ErrorSurface.suits(experiment("mlp", GATE, XOR, activation="step"))


def same_points(drawn, expected):
    return max(KDTree(a).query(b)[0].max() for a, b in permutations([drawn, expected])) < 1e-9


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("hidden", "settings"),
    [
        ([2], {"activation": "tanh", "derived": ["x1*x2"], "scaling": "standard"}),
        ([3, 2], {"activation": "relu", "bias": False}),
        ([2, 4, 2], {"activation": "sigmoid"}),
    ],
)
def test_the_samples_and_the_grid_are_a_forward_pass_at_each_stop(app, hidden, settings):
    look.moving, run = False, random_run(len(hidden), hidden=hidden, **settings)
    view = app.open(run).press("End").view("hidden", central=True)
    weights, x = app.frame.state.weights.tolist(), app.frame.learner.x
    stops = [each for each in view.morph.stops if each.isVisible()]
    assert len(stops) == 1 + 2 * len(hidden)
    app.click(stops[0])
    grid = np.unique(app.points("grid", view), axis=0)
    assert (grid.min(axis=0) < x.min(axis=0)).all()
    assert (grid.max(axis=0) > x.max(axis=0)).all()
    passes = {
        tag: [forward(run, weights, each) for each in inputs.tolist()]
        for tag, inputs in (("samples", x), ("grid", grid))
    }
    for number, stop in enumerate(stops):
        app.click(stop)
        for tag, stages in passes.items():
            assert same_points(app.points(tag, view), [each[number][:2] for each in stages])
    assert app.scene.view.bend is None


def test_the_boundary_starts_as_a_curve_and_ends_straight(app):
    look.moving = False
    view = app.example("xor-hidden").press("End").slots.view("hidden")
    run, weights = app.frame.experiment, app.weights
    assert not app.drawn("bent boundary", view)
    app.adjust(bend=0)
    assert "These are the samples" in plain(view.legend.text())
    assert not app.drawn("boundary", view)
    outputs = [forward(run, weights, p)[-1][0] for p in app.points("bent boundary", view)]
    assert outputs == pytest.approx([0.5] * len(outputs), abs=0.01)
    for lines, is_positive in zip(app.drawn("grid", view), (True, False), strict=True):
        assert {forward(run, weights, p)[-1][0] > 0.5 for p in lines.points[::2]} == {is_positive}
    app.adjust(bend=1.99999)
    curve = app.points("bent boundary", view)
    assert np.linalg.svd(curve - curve.mean(axis=0))[1][1] < 1e-3


def test_the_picture_does_not_jump_at_a_stop(app):
    look.moving = False
    view = app.example("xor-hidden").press("End").slots.view("hidden")

    def on_screen(place):
        app.adjust(bend=place)
        app.settle()
        low, high = view.plot.corners
        return (app.points("samples", view) - low) / (high - low)

    for stop, near in (0, 0.0001), (1, 0.9999), (1, 1.0001), (2, 1.9999):
        assert on_screen(near) == pytest.approx(on_screen(stop), abs=0.01)
