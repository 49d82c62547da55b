"""Every view of the Perceptron and Hidden layer tabs, under each kind of unit and convention."""

from dataclasses import replace

import numpy as np
import pytest

from gui.open_tabs import TABS
from models.data.dataset import Dataset
from models.registry import MODELS
from models.run.experiment import Experiment
from tests.helpers import GATE, XOR, experiment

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
            for view.roomy in (True, False):
                with np.errstate(all="ignore"):
                    view.draw()
        assert "nan" not in app.status + app.legend
        app.press(key)
    for view in views:
        view.deleteLater()
