from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from models.data.unseen import UnseenRows
from models.run.clock import START
from tests.gui.driver import plain
from tests.helpers import GATE, OR, XOR, experiment


def on_line(points, weights):
    return len(points) == 2 and weights[0] + points @ weights[1:] == pytest.approx(0, abs=1e-9)


def test_the_first_epoch_of_or_is_written_and_drawn(app):
    assert "a1 = 0.375·1 + (−0.5)·0 + 0.75·0 = 0.375" in app.press("Right").board
    assert not any("Y =" in line for line in app.board)
    assert {"Y = {1, 2}", "J = −(−1)·0.375 − 1·(−0.125) = 0.5"} <= set(app.press("Right").board)
    assert app.points("wrong").tolist() == [[0, 0], [1, 0]]
    assert "w1 = −0.5 + 0.4 × (−1·0 + 1·1) = −0.1" in app.press("Right", "Right").board
    assert [pill.text() for pill in app.slots.board.pills if pill.isChecked()] == ["Update"]
    assert app.status == "1 of 4 wrong. It was 2 before this update."
    assert on_line(app.points("before"), [0.375, -0.5, 0.75])
    assert on_line(app.points("boundary"), [0.375, -0.1, 0.75])
    assert app.points("wrong").tolist() == [[0, 0]]
    assert (0.375 + app.points("region+1") @ [-0.1, 0.75] > -1e-9).all()
    assert (0.375 + app.points("region-1") @ [-0.1, 0.75] < 1e-9).all()
    labels = [shape.text for shape in app.drawn("weight", app.slots.view("network"))]
    assert labels == ["0.375", "−0.5 → −0.1", "0.75"]


def test_the_arrow_is_w_and_looks_perpendicular(app):
    arrow, line = (np.diff(app.points(tag), axis=0)[0] for tag in ("w", "boundary"))
    assert arrow / np.hypot(*arrow) == pytest.approx(np.array([-0.5, 0.75]) / np.hypot(0.5, 0.75))
    pixel = app.plane.plot.pixel
    assert (arrow / pixel) @ (line / pixel) == pytest.approx(0, abs=1)


@pytest.mark.parametrize(
    ("weights", "words"),
    [([0, 0, 0], "no boundary"), ([-50, 1, 1], "out of view: every output here is −1")],
)
def test_a_boundary_that_cannot_be_drawn_is_explained(app, weights, words):
    app.open(experiment("perceptron", GATE, OR, initial_weights=weights))
    assert words in app.legend
    assert not len(app.points("boundary"))


def test_a_vertical_boundary(app):
    app.open(experiment("perceptron", GATE, OR, initial_weights=[-0.5, 1, 0]))
    assert app.points("boundary")[:, 0] == pytest.approx([0.5, 0.5])


def test_the_similarity_reading(app):
    board = app.example("similarity").press("Right", "Right", "Right").board
    assert "Δw = ρ (4, −4, 0)" in board
    assert [line.split("cos = ")[1] for line in board if "cos =" in line] == ["1", "−1", "0"]
    pushes = [shape.points for shape in app.drawn("push")]
    assert len(pushes) == 4
    assert all((a[1] == b[0]).all() for a, b in pairwise(pushes))


def test_more_features_give_a_slice_on_chosen_axes(app):
    app.example("iris-setosa").press("End").adjust(axes=(2, 3, 0))
    assert "slice" in app.legend
    app.pick(app.plane.axes.widgets[1], "x₁ sepal length")
    assert sorted(app.points("samples").tolist()) == sorted(app.data.x[:, [2, 0]].tolist())
    w, means = np.array(app.weights), app.data.x.mean(axis=0)
    assert on_line(app.points("boundary"), [w[0] + w[[2, 4]] @ means[[1, 3]], w[3], w[1]])
    app.pick(app.plane.axes.widgets[0], "PCA 1")
    variances = np.linalg.eigvalsh(np.cov(app.data.x.T, bias=True))
    assert app.points("samples").var(axis=0) == pytest.approx(variances[:1:-1])


def test_the_three_d_view_turns(app):
    space = app.example("similarity").view("space", central=True)
    before = app.points("samples", space)
    assert len(app.points("boundary", space)) == 4
    app.drag((30, 30), (90, 50), on=space.canvas)
    assert not np.allclose(app.points("samples", space), before)


def test_xor_gets_its_proof_and_a_way_out(app):
    app.example("xor-fails").press("End")
    assert "repeat every 2 epochs. No line can separate" in app.status
    hulls = [sorted(shape.points.tolist()) for shape in app.drawn("hull")]
    assert hulls == [[[0, 1], [1, 0]], [[0, 0], [1, 1]]]
    assert app.points("meeting") == pytest.approx(np.array([[0.5, 0.5]]))
    assert on_line(app.points("pocket"), [-0.5, 1, 1])
    data = app.data
    app.slots.status.linkActivated.emit("mlp")
    assert app.settle().data is data
    assert app.press("End").status.startswith("All 4 are right.")


@pytest.mark.parametrize(
    ("labels", "settings", "words"),
    [
        (OR, {"epochs": 1, "initial_weights": [9, 0, 0]}, "Not converged yet"),
        (OR, {"decay": 0.1, "initial_weights": [9, 0, 0]}, "The rate has died away"),
        (XOR, {"bias": False}, "No line through the origin"),
        ([1, -1, -1, -1], {"bias": False}, "exactly on the line"),
        (XOR, {"learning_rate": 1e308, "rule": "online"}, "Diverged"),
    ],
)
def test_the_status_says_why(app, labels, settings, words):
    assert words in app.open(experiment("perceptron", GATE, labels, **settings)).press("End").status


def test_the_proof_for_one_point_with_two_labels(app):
    app.open(experiment("perceptron", [*GATE, [1, 1]], [-1, -1, -1, 1, -1])).press("End")
    assert "#4 and #5 are the same point" in app.legend


def test_the_widest_margin_and_the_bound(app):
    run = experiment("perceptron", GATE, [-1, -1, -1, 1], rule="online", initial_weights="zeros")
    app.open(run).press("End").layer("Widest margin")
    assert on_line(app.points("widest"), [-1.5, 1, 1])
    assert f"≈ 51 updates; there have been {app.frame.state.updates}." in app.legend
    assert "needs a constant rate" in app.set("decay", 0.99).legend


def test_weight_space_shows_the_solutions_and_takes_a_start(app):
    view = app.example("or-solved").view("cost", central=True)
    assert app.points("solutions", view).min(axis=0) == pytest.approx([0.5, 0.5])
    app.press("End").drag((-0.6, 0.4), on=view.plot)
    assert app.frame.position == START
    assert app.weights == pytest.approx([-0.5, -0.6, 0.4], abs=0.02)
    path = app.press("End").points("path", view)
    assert path[-1] == pytest.approx(app.weights[1:])


def test_trying_an_input(app):
    network = app.slots.view("network")
    app.click(app.button("Try")).hover((1.2, -0.2))
    assert app.drawn("output", network)[0].text == "−1"
    app.type(app.plane.tools.entry, "0.5, 1/2")
    assert "a = 0.375·1 + (−0.5)·0.5 + 0.75·0.5 = 0.5" in app.board
    assert app.drawn("output", network)[0].text == "+1"
    assert not app.tool("Move").drawn("probe")


def test_pointing_at_a_sample_marks_it_everywhere(app):
    app.press("Right").hover((1, 0))
    assert app.points("focus").tolist() == [[1, 0]]
    assert plain(app.drawn("a", app.slots.view("network"))[0].text) == "a = −0.125"


def test_digits_show_their_weights_as_a_picture(app):
    app.pick(app.bench.data.sets, "Digits").press("End")
    (picture,) = app.drawn("weights", app.view("picture"))
    weights = np.reshape(app.weights[1:], (8, 8))
    red, _green, blue, _alpha = picture.rgba[np.unravel_index(weights.argmin(), (8, 8))]
    assert red > blue


def test_a_flat_cost_is_not_given_a_made_up_range(app):
    app.open(experiment("perceptron", [[0, 0]], [1], initial_weights=[1, 1, 1]))
    assert "J from 0 to 0 " in plain(app.view("cost").legend.text())


def test_a_test_row_is_chosen_in_3d_and_shown_as_a_picture(app):
    start = experiment("perceptron", np.eye(64)[:2], [1, -1], epochs=1, scaling="none")
    rows = UnseenRows.of(np.eye(64)[[9]] + np.eye(64)[[2]], names=["new"])
    app.open(start.edited({}, replace(start.source, test=rows)))
    view = app.view("space", central=True)
    assert app.drag(*app.points("test", view), on=view.canvas).scene.view.chosen.index == 2
    (picture,) = app.drawn("input", app.view("picture"))
    assert np.flatnonzero(picture.rgba[..., 0] < 128).tolist() == [2, 9]
