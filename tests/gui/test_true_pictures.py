"""No picture or status may say what is not so."""

import time

import numpy as np
import pytest
from PySide6.QtCore import QObject
from PySide6.QtGui import QImage, QPainter

from gui.plots import samples
from gui.plots.shapes import in_pixels, paint_shapes
from gui.workbench.worker import Client, Request, Worker
from models.data.dataset import Dataset
from models.data.ready import READY
from models.examples import EXAMPLES
from models.registry import MODELS
from models.run.clock import START
from models.run.experiment import Experiment
from tests.gui.driver import plain, wait_until
from tests.helpers import GATE, experiment

SQUARE = np.random.RandomState(0).random_sample((80, 2))
WIDE = np.random.RandomState(1).standard_normal((40, 5)) * [9, 5, 1, 1, 1]
SIDES = np.sign(WIDE[:, 3] + WIDE[:, 4]).tolist()


def on_iris(model, **settings):
    return Experiment.of(MODELS[model], READY["iris"].load(), settings)


def classes_drawn(app, view=None):
    return [part.points for part in app.drawn("samples", view)[0].parts]


def sides_of_the_line(app, view=None):
    first, second = app.points("boundary", view)
    normal = (second - first)[::-1] * (1, -1)
    return [set(np.sign((points - first) @ normal)) for points in classes_drawn(app, view)]


def test_the_perceptron_opens_edge_on_and_the_slice_is_a_choice(app):
    assert "Every sample is right" in app.open(on_iris("perceptron")).press("End").status
    assert sides_of_the_line(app) in ([{1}, {-1}, {-1}], [{-1}, {1}, {1}])
    app.pick(app.plane.axes.widgets[0], "x₂ sepal width")
    assert "slice" in app.legend
    assert "side that it counts for" in app.pick(app.plane.axes.widgets[0], "Edge-on").legend


def test_the_plane_in_three_dimensions_parts_the_classes(app):
    app.open(experiment("perceptron", WIDE, SIDES, epochs=1000)).press("End")
    space = app.view("space", central=True)
    bias, normal = space.plot_axes.projection.cut(app.weights[0], np.array(app.weights[1:]))
    assert np.sign(bias + space.plot_axes.places @ normal).tolist() == SIDES


def test_a_network_has_every_sample_on_its_true_side(app):
    run = experiment("mlp", WIDE, SIDES, hidden=[5], scaling="standard", epochs=60)
    assert app.open(run).press("End").status.startswith("All 40 are right")
    assert sides_of_the_line(app) in ([{1}, {-1}], [{-1}, {1}])
    assert sides_of_the_line(app, app.view("hidden", central=True)) in ([{1}, {-1}], [{-1}, {1}])


def test_only_wrong_samples_lie_outside_the_band_of_their_class(app):
    app.open(on_iris("mlp", scaling="standard", epochs=3, order="shuffled")).press("End")
    astray = sum((np.floor(p[:, 0]) != i).sum() for i, p in enumerate(classes_drawn(app)))
    assert app.status.startswith(f"{astray} of 150 wrong")


def test_an_even_mix_of_classes_looks_even(application):
    x = np.random.RandomState(0).standard_normal((200_000, 2)) * 20 + 100
    groups = samples.by_class(Dataset.of(x, [0] * 100_000 + [1] * 100_000))
    image = QImage(200, 200, QImage.Format.Format_RGBA8888)
    image.fill("white")
    with QPainter(image) as painter:
        paint_shapes(painter, in_pixels(samples.dots(groups, x), lambda points: points))
    middle = np.array(image.constBits()).reshape(200, 200, 4)[70:130, 70:130]
    assert 0.35 < (middle[..., 2] > middle[..., 0]).mean() < 0.65


@pytest.mark.parametrize(("activation", "keys"), [("tanh", "1 ■ 0 ○"), ("step", "1 (+1) ■ 0 (−1)")])
def test_the_legend_gives_the_networks_own_targets(app, activation, keys):
    app.open(experiment("mlp", GATE, [0, 1, 1, 0], activation=activation))
    assert keys in app.legend
    assert ("(−1)" in plain(app.view("hidden").legend.text())) == (activation == "step")


def test_numeric_classes_are_listed_in_order(app):
    app.open(experiment("som", GATE, [10, 2, 1, 2]))
    assert [word for word in app.legend.split() if word.isdigit()] == ["1", "2", "10"]
    assert app.data.classes == ("10", "2", "1")


def test_a_new_experiment_gets_new_axes(app):
    app.open(experiment("perceptron", [[500, 500], [900, 800]], [1, -1])).menu("New")
    low, high = app.plane.plot.corners
    assert (low < 0).all()
    assert ((high > 1) & (high < 5)).all()


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ({"radius": 1}, "twisted", "Finished"),
        (
            {"radius": 0.3, "wrap": True, "initial_weights": "samples", "rows": 6, "columns": 6},
            "folded",
            "Finished",
        ),
        ({"radius_decay": 0.01, "epochs": 1, "learning_rate": 0.01}, "twisted", "Raise Radius"),
        ({"radius": 0, "initial_weights": "samples"}, "never win", "from Samples"),
        ({"radius_decay": 1, "epochs": 5}, "too wide", "Epochs"),
    ],
)
def test_a_sick_map_is_told_a_cure_that_is_not_in_use(app, settings, said, unsaid):
    status = app.open(experiment("som", SQUARE, **settings)).press("End").status
    assert said in status
    assert unsaid not in status


@pytest.mark.sample(0)
def test_scaled_data_are_not_told_to_scale(app):
    weights = [[[0, 900, 0]], [[0, 900]]]
    run = experiment("mlp", GATE, [0, 1, 1, 0], hidden=[1], initial_weights=weights)
    status = app.open(run.edited({"scaling": "standard"})).press("End").status
    assert "saturated" in status
    assert "scale" not in status


def test_weights_are_not_called_still_while_they_jump(app):
    app.open(EXAMPLES["three-nodes"].open().experiment.edited({"rule": "batch"}))
    while not app.frame.updated:
        app.press("Right")
    assert "The weights" not in app.status
    assert app.press("End").status.startswith("The weights last changed in epoch 1.")


def test_no_summary_is_sent_until_the_last_is_shown(application):
    owner, client, received = QObject(), Client(), []
    worker = Worker(owner)
    client.delivered.connect(received.append)
    worker.start()
    worker.request(client, Request(experiment("som", SQUARE, epochs=10**6, decay=1), START))
    wait_until(lambda: received)
    wait_until(lambda: client.shown.done())
    time.sleep(1.2)  # the window is busy
    worker.stop()
    wait_until(lambda: len(received) > 1)
    assert len(received) == 2


@pytest.mark.sample(2)
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("scaling", ["none", "standard"])
def test_every_view_bears_the_largest_numbers(app, model, scaling):
    x = np.random.RandomState(2).choice([-1.7e308, 0, 1, 1.7e308], (6, 4))
    x[:, 0] = [1.7e308, -1.7e308] * 3
    app.open(experiment(model, x, [1, -1] * 3, scaling=scaling, epochs=2)).press("End")
    for view in app.bench.tab.views:
        app.adjust(central=view.key)
        app.window.grab()
        assert app.slots.centre.view.isVisible()
