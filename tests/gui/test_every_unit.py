"""Every view of the Perceptron and Hidden layer tabs, under each kind of unit and convention."""

from dataclasses import replace

import numpy as np
import pytest

from gui.open_tabs import TABS
from models.data.dataset import Dataset
from models.registry import MODELS
from models.run.clock import Position
from models.run.experiment import Experiment
from models.working.focus import Focus
from tests.gui.driver import plain
from tests.helpers import GATE, OR, XOR, experiment

AND = [-1, -1, -1, 1]
WIDE = np.random.RandomState(0).normal(size=(6, 49)).round(1)
THREE = ["a", "b", "c"] * 2
ONLINE = {"rule": "online", "epochs": 4}


def regression(x, targets, **settings):
    data = replace(Dataset.of(x), targets=np.array(targets, dtype=float))
    return Experiment.of(MODELS["mlp"], data, {"output": "linear", "epochs": 4} | settings)


def perceptron(x=GATE, y=AND, **settings):
    return experiment("perceptron", x, y, **{"epochs": 4} | settings)


RUNS = {
    "binary": perceptron(coding="binary", at_zero="negative", notation="hagan"),
    "dead zone": perceptron(WIDE[:4, :3], at_zero="wrong", dead_zone=0.2, notation="fausett"),
    "threshold": perceptron(train_bias=False, notation="negnevitsky", **ONLINE),
    "three classes": perceptron(WIDE[:, :2], THREE, multiclass=True, initial_weights="zeros"),
    "classes on a line": perceptron(WIDE[:, :1], THREE, multiclass=True, bias=False, **ONLINE),
    "classes of pictures": perceptron(WIDE, THREE, multiclass=True, notation="zurada", **ONLINE),
    "adaline": perceptron(activation="linear", learning_rate=1e60, schedule="linear"),
    "sigmoid": perceptron(WIDE, THREE, activation="sigmoid", schedule="inverse", **ONLINE),
    "linear units": experiment("mlp", GATE, XOR, activation="linear", output="linear", epochs=2),
    "softmax": experiment("mlp", WIDE[:4, :3], XOR, output="softmax", notation="haykin", epochs=4),
    "curve": regression(WIDE[:, :1], WIDE[:, 1:2], notation="negnevitsky", scaling="standard"),
    "two targets": regression(WIDE[:, :3], WIDE[:, 3:5], rule="batch", hidden=[3, 2]),
}


@pytest.mark.sample(2)
@pytest.mark.parametrize("name", RUNS)
def test_every_view_is_drawn_at_every_phase(app, name):
    run = RUNS[name]
    kinds = [kind for kind in TABS[run.model.name].views if kind.suits(run)]
    views = [kind() for kind in kinds if kind.key != "steps"]
    app.open(run)
    for key in [*["Right"] * (run.clock.phases + 1), "End", "Home"]:
        for view in views:
            view.resize(500, 320)
            view.scene = app.scene
            for view.is_large in (True, False):
                with np.errstate(all="ignore"):
                    view.draw()
        assert "nan" not in app.status + app.legend
        app.press(key)
    for view in views:
        view.deleteLater()


def texts(app, tag, view):
    return [" ".join(shape.text.split()) for shape in app.drawn(tag, view)]


def test_binary_outputs_and_a_threshold_are_written_as_the_book_has_them(app):
    run = perceptron(
        y=[0, 0, 0, 1], notation="negnevitsky", coding="binary", train_bias=False,
        initial_weights=[-0.2, 0.3, -0.1], learning_rate=1e-5, **ONLINE,
    )  # fmt: skip
    network = app.open(run).slots.view("network")
    assert texts(app, "weight", network) == ["0.3", "−0.1", "0.2"]
    assert texts(app, "output", network) == ["Y"]
    assert "−1" not in app.legend
    app.press("Right", "Right", "Right")
    assert texts(app, "a", network) + texts(app, "output", network) == ["X = −0.2", "0"]
    app.player.go_to(Position(2, 4))
    assert texts(app.settle(), "weight", network)[0] == "0.3 → 0.29999"


@pytest.mark.parametrize(
    ("name", "printed"), [("fixed-threshold", [-0.2, 0.1, 0.1]), ("dead-zone", [-4, 2, 3])]
)
def test_the_books_examples_end_as_printed(app, name, printed):
    assert app.example(name).press("End").weights == printed


def test_the_handles_keep_a_fixed_threshold(app):
    app.open(perceptron(train_bias=False, initial_weights=[-0.5, 1, 1]))
    app.drag(app.points("handles")[-1], (0.9, 0.6))
    assert app.weights == pytest.approx([-0.5, 1 / 3, 1 / 3], abs=0.01)
    assert app.weights[0] == -0.5
    assert not app.view("cost", central=True).axes.isVisible()


def test_a_threshold_has_its_own_sign_in_weight_space(app):
    app.open(perceptron([[0], [1]], [-1, 1], notation="negnevitsky", initial_weights=[-1, 2]))
    view = app.view("cost", central=True)
    assert app.points("now", view).tolist() == [[1, 2]]
    threshold, weight = app.points("solutions", view).T
    assert (threshold > -1e-9).all()
    assert (weight > threshold - 1e-9).all()
    app.drag((0.5, 1), on=view.plot)
    assert app.weights == pytest.approx([-0.5, 1], abs=0.03)


def test_the_dead_zone_is_a_band(app):
    app.open(perceptron(at_zero="wrong", dead_zone=0.2, initial_weights=[-0.5, 1, 0]))
    assert sorted({*app.points("zone")[:, 0].round(9)}) == [0.3, 0.7]
    assert app.points("region+1")[:, 0].min() == pytest.approx(0.7)
    assert "no dead zone" in app.layer("Widest margin").legend


def test_each_class_has_its_region_and_its_row(app):
    weights = [[0, 1, 0], [0, 0, 1], [0.5, -1, -1]]
    app.open(perceptron(y="cabb", multiclass=True, initial_weights=weights))
    for j, region in enumerate(app.drawn("region")):
        sums = np.insert(region.points, 0, 1, axis=1) @ np.transpose(weights)
        assert len(sums) > 2
        assert sums[:, j] == pytest.approx(sums.max(axis=1))
    rows = texts(app, "row", app.slots.view("network"))
    assert rows == ["(0, 1, 0)", "(0, 0, 1)", "(0.5, −1, −1)"]
    assert "Weights exist" in app.press("End").press("Home").status


def test_the_trail_holds_the_earlier_boundaries(app):
    assert not app.drawn("trail")
    newest, *_between, oldest = app.press("End").drawn("trail")
    assert 0.375 + oldest.points @ [-0.5, 0.75] == pytest.approx([0, 0], abs=1e-9)
    assert oldest.colour.alpha() < newest.colour.alpha()
    assert "fainter" in app.legend
    assert not app.layer("Earlier boundaries").drawn("trail")


def test_adalines_contours_are_levels_of_its_error(app):
    app.open(perceptron(activation="linear", bias=False, learning_rate=0.1))
    view = app.view("cost")
    errors = np.square(app.points("contours", view) @ np.transpose(GATE) - AND).sum(axis=1) / 2
    assert errors[::2] == pytest.approx(errors[1::2], abs=0.02 * errors.min())
    assert "E from 2 " in plain(view.legend.text())  # the least is at w = (0, 0)


FAR = {"initial_weights": [9, 0, 0], "learning_rate": 0.1}
HELD = {"train_bias": False, "rule": "online", "epochs": 50}


@pytest.mark.sample(2)
@pytest.mark.parametrize(
    ("labels", "settings", "words"),
    [  # XᵀX of the gates has the largest eigenvalue (7 + √33) / 2, and 2 over that is 0.3139
        (OR, {"activation": "linear", "learning_rate": 0.35, "epochs": 30}, "Below 0.31,"),
        (OR, {"activation": "linear", "learning_rate": 0.3, "epochs": 200}, "Error E = 0.5"),
        (OR, FAR | {"schedule": "linear"}, "died away"),
        (OR, FAR | {"activation": "sigmoid"}, "still learning"),
        (AND, HELD | {"initial_weights": [0.5, 1, 1]}, "not with this fixed threshold"),
        (AND, HELD | {"initial_weights": [-0.2, 0, 0], "learning_rate": 1}, "too coarse"),
        (OR, {"bias": False, "at_zero": "negative", "coding": "binary"}, "leaving 0 samples"),
        (XOR, {"multiclass": True}, "No weights give"),
    ],
)
def test_the_status_is_true_under_each_convention(app, labels, settings, words):
    assert words in app.open(perceptron(y=labels, **settings)).press("End").status


def test_a_regression_is_drawn_against_its_targets(app):
    weights = [[[0, 1]], [[1, 2]]]
    run = regression([[0], [1]], [[0.5], [2]], hidden=[1], initial_weights=weights)
    view = app.open(run).view("regression")
    assert app.points("samples", view).tolist() == [[0, 0.5], [1, 2]]
    x, output = app.points("curve", view).T
    assert output == pytest.approx(1 + 2 * np.tanh(x))
    assert app.drawn("shading")


def test_the_hidden_layers_network_shows_sums_and_a_linear_outputs_line_is_at_a_half(app):
    weights = [[[0, 1, 0], [0.25, 0, 1]], [[0, 1, 0]]]
    settings = {"hidden": [2], "activation": "linear", "output": "linear", "notation": "zurada"}
    app.open(experiment("mlp", GATE, XOR, initial_weights=weights, epochs=1, **settings))
    network = app.view("network", central=True)
    assert texts(app.press("Right"), "sum", network) == ["net = 0", "net = 0.25", "net = 0"]
    assert app.points("boundary", app.view("hidden"))[:, 0] == pytest.approx([0.5, 0.5])


def test_a_chosen_test_row_passes_through_the_network(app):
    x = [[1], [2], [3], [4]]
    app.open(perceptron(x, [1, 1, 1, 1], hold_out=0.25, initial_weights=[0, 10]))
    (held_out,) = {1, 2, 3, 4} - {*app.data.x[:, 0]}
    app.adjust(chosen=Focus("sample", 3))
    assert texts(app, "a", app.slots.view("network")) == [f"a = {10 * held_out}"]
