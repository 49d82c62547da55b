"""The Examples menu. Each tab opens on its first."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from models.data.dataset import Dataset
from models.data.ready import READY
from models.language import N_
from models.registry import MODELS
from models.run.experiment import Experiment
from models.run.snapshot import Snapshot, ViewState


@dataclass(frozen=True)
class Example:
    title: str
    model: str
    data: str | Dataset  # a ready-made set, or an exercise's own few rows
    settings: Mapping[str, object] = field(default_factory=dict)
    view: ViewState = field(default_factory=ViewState)

    def open(self) -> Snapshot:
        if isinstance(self.data, str):
            data = READY[self.data].load()
        else:
            data = replace(self.data, title=self.title, builtin=True)
        experiment = Experiment.of(MODELS[self.model], data, self.settings)
        return Snapshot(experiment, view=self.view)


PETALS = ViewState(axes=(2, 3, 0))
NO_TRAILS = ViewState(layers={"trails": False})
TWISTED = {"radius": 1.2, "radius_decay": 0.96, "epochs": 30, "decay": 0.92, "seed": 2}
IN_TURN: dict[str, object] = {"rows": 1, "order": "fixed", "radius": 0}
K_MEANS = {"rows": 2, "columns": 3, "rule": "batch", "radius": 0, "epochs": 30, "seed": 1}
ALONG = np.linspace(-3, 3, 25)[:, None]

EXAMPLES = {
    "or-learned": Example(
        N_("OR being learned"), "perceptron", "or", {"initial_weights": [0.375, -0.5, 0.75]}
    ),
    "or-solved": Example(
        N_("OR with w = (−0.5, 1, 1)"), "perceptron", "or", {"initial_weights": [-0.5, 1, 1]}
    ),
    "similarity": Example(
        N_("Similarity: three features"),
        "perceptron",
        "similarity",
        {"bias": False, "learning_rate": 0.5, "initial_weights": [-1, 1, 0]},
    ),
    "clouds-online": Example(
        N_("Two clouds, one sample at a time"),
        "perceptron",
        "clouds",
        {"rule": "online", "learning_rate": 0.1, "initial_weights": [0.3, -0.8, 0.5]},
    ),
    "iris-setosa": Example(N_("Iris: four features"), "perceptron", "iris"),
    "xor-fails": Example(
        N_("XOR: no line will do"),
        "perceptron",
        "xor",
        {"initial_weights": [-0.5, 1, 1], "epochs": 30},
    ),
    "fixed-threshold": Example(
        N_("Negnevitsky's AND: a fixed threshold"),
        "perceptron",
        Dataset.of([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]),
        {
            "notation": "negnevitsky",
            "rule": "online",
            "coding": "binary",
            "train_bias": False,
            "learning_rate": 0.1,
            "initial_weights": [-0.2, 0.3, -0.1],
        },
    ),
    "dead-zone": Example(
        N_("Fausett's AND: a dead zone"),
        "perceptron",
        Dataset.of([[1, 1], [1, 0], [0, 1], [0, 0]], [1, -1, -1, -1]),
        {
            "notation": "fausett",
            "rule": "online",
            "at_zero": "wrong",
            "dead_zone": 0.2,
            "learning_rate": 1,
            "initial_weights": "zeros",
        },
    ),
    "three-classes": Example(
        N_("Three classes: a unit for each"),
        "perceptron",
        "clusters",
        {"multiclass": True, "rule": "online", "order": "shuffled", "learning_rate": 0.1},
    ),
    "adaline": Example(
        N_("Adaline: down a bowl"),
        "perceptron",
        "overlap",
        {
            "activation": "linear",
            "learning_rate": 0.005,
            "epochs": 30,
            "initial_weights": [0, -0.8, 0.9],
        },
        ViewState(side="cost", layers={"proof": False}),
    ),
    "sigmoid-unit": Example(
        N_("A sigmoid unit: logistic regression"),
        "perceptron",
        "overlap",
        {
            "activation": "sigmoid",
            "learning_rate": 0.05,
            "epochs": 60,
            "initial_weights": [0, -2, 2],
        },
        ViewState(layers={"proof": False}),
    ),
    "clusters": Example(
        N_("A small map on three clusters"),
        "som",
        "clusters",
        {
            "rows": 5,
            "columns": 5,
            "learning_rate": 0.1,
            "decay": 0.92,
            "radius_decay": 0.93,
            "epochs": 30,
        },
        ViewState(layers={"classes": False}),
    ),
    "som-lesson": Example(
        N_("The lesson's example: two nodes"),
        "som",
        "vectors",
        {
            "rows": 1,
            "columns": 2,
            "order": "fixed",
            "learning_rate": 0.6,
            "decay": 0.4,
            "epochs": 10_000,
            "initial_weights": [[0.5, 0.3, 0.6, 0.2], [0.1, 0.7, 0.8, 0.2]],
        },
        ViewState(central="weights", side="network"),
    ),
    "three-nodes": Example(
        N_("Three nodes find three clusters"),
        "som",
        "clusters",
        {
            "rows": 1,
            "columns": 3,
            "learning_rate": 0.05,
            "decay": 0.7,
            "epochs": 10,
            "initial_weights": [[0.4, 0.5], [0.6, 0.45], [0.52, 0.55]],
        },
        ViewState(side="weights", layers={"winners": True}),
    ),
    "k-means": Example(
        N_("k-means with six means"),
        "som",
        "square",
        K_MEANS,
        ViewState(side="curves", layers={"winners": True, "cells": True}),
    ),
    "k-means-map": Example(
        N_("k-means with neighbours is a map"),
        "som",
        "square",
        K_MEANS | {"radius": 1.5, "radius_decay": 0.85},
        ViewState(layers={"winners": True, "cells": True}),
    ),
    "som-fausett": Example(
        N_("Fausett's exercise: two nodes"),
        "som",
        Dataset.of([[1, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 1]]),
        IN_TURN
        | {"columns": 2, "learning_rate": 0.6, "decay": 0.5, "epochs": 100, "notation": "fausett"}
        | {"initial_weights": [[0.2, 0.6, 0.5, 0.9], [0.8, 0.4, 0.7, 0.3]]},
        ViewState(central="weights", side="network"),
    ),
    "dot-product": Example(
        N_("The winner by dot product"),
        "som",
        Dataset.of([[0.8, 0.6], [0, 1], [-0.8, -0.6], [1, 0], [-0.6, 0.8], [-0.6, -0.8]]),
        IN_TURN
        | {"columns": 3, "match": "dot", "decay": 0.8, "epochs": 10}
        | {"initial_weights": [[0.6, -0.8], [0.6, 0.8], [-1, 0]]},
        ViewState(side="weights", layers={"cells": True}),
    ),
    "square-neighbours": Example(
        N_("A square neighbourhood"),
        "som",
        "square",
        {"rows": 6, "columns": 6, "neighbourhood": "square", "radius": 3, "radius_decay": 0.92}
        | {"learning_rate": 0.3, "decay": 0.88, "epochs": 20},
        ViewState(map="neighbourhood"),
    ),
    "listed-pulls": Example(
        N_("Pulls typed by hand"),
        "som",
        Dataset.of([[0.2, 0.4], [0.9, 0.1], [0.1, 0.8], [0.6, 0.3]]),
        IN_TURN
        | {"columns": 4, "neighbourhood": "listed", "pulls": [1, 0.5], "learning_rate": 0.4}
        | {"decay": 0.9, "epochs": 10}
        | {"initial_weights": [[0.1, 0.9], [0.3, 0.5], [0.6, 0.6], [0.8, 0.2]]},
        ViewState(map="neighbourhood"),
    ),
    "wine-clusters": Example(
        N_("Clusters on a map of wines"),
        "som",
        "wine",
        {"scaling": "standard", "lattice": "hexagonal", "clusters": 3},
        ViewState(central="clusters", side="map", map="classes", pca=True),
    ),
    "square": Example(N_("A grid unfolds over a square"), "som", "square"),
    "iris-map": Example(N_("A map of Iris"), "som", "iris", {"scaling": "standard"}, PETALS),
    "triangle": Example(
        N_("A chain fills a triangle"),
        "som",
        "triangle",
        {"rows": 1, "columns": 80, "radius": 20, "radius_decay": 0.93},
        ViewState(side="curves", layers={"trails": False}),
    ),
    "twisted": Example(N_("A twisted map"), "som", "square", TWISTED, NO_TRAILS),
    "untwisted": Example(
        N_("The twist cured by a wider radius"),
        "som",
        "square",
        TWISTED | {"radius": 5, "radius_decay": 0.93},
        NO_TRAILS,
    ),
    "colours": Example(
        N_("Colours sort themselves"),
        "som",
        "colours",
        {
            "rows": 20,
            "columns": 20,
            "lattice": "hexagonal",
            "learning_rate": 0.1,
            "radius": 5,
            "epochs": 40,
        },
        ViewState(central="map", side="curves", map="portraits"),
    ),
    "tour": Example(
        N_("A ring finds a tour through cities"),
        "som",
        "cities",
        {
            "rows": 1,
            "columns": 90,
            "wrap": True,
            "learning_rate": 0.8,
            "decay": 0.995,
            "radius": 18,
            "radius_decay": 0.97,
            "epochs": 150,
        },
        ViewState(side="curves", layers={"trails": False}),
    ),
    "digits": Example(
        N_("A map of handwritten digits"),
        "som",
        "digits",
        {"epochs": 12, "decay": 0.8, "radius_decay": 0.82},
        ViewState(central="map", side="curves", map="portraits", pca=True),
    ),
    "animals": Example(
        N_("Animals grouped by their traits"),
        "som",
        "animals",
        {"rows": 7, "columns": 7, "epochs": 100, "decay": 0.98, "radius_decay": 0.98},
        ViewState(central="map", side="weights", map="names", pca=True),
    ),
    "xor-learned": Example(N_("XOR learned by backpropagation"), "mlp", "xor"),
    "xor-by-hand": Example(
        N_("XOR by hand: OR and NAND into AND"),
        "mlp",
        "xor",
        {
            "hidden": [2],
            "activation": "step",
            "epochs": 1,
            "initial_weights": [[[-0.5, 1, 1], [1.5, -1, -1]], [[-1, 1, 1]]],
        },
        ViewState(side="weights"),
    ),
    "xor-hidden": Example(
        N_("XOR becomes separable in hidden space"),
        "mlp",
        "xor",
        {
            "hidden": [2],
            "epochs": 400,
            "initial_weights": [[[-0.2, 0.7, 0.6], [0.6, -0.4, -0.5]], [[-0.1, 0.3, 0.4]]],
        },
        ViewState(central="hidden", side="plane"),
    ),
    "mazur": Example(
        N_("Mazur's network, step by step"),
        "mlp",
        replace(Dataset.of([[0.05, 0.1]]), targets=np.array([[0.01, 0.99]])),
        {
            "hidden": [2],
            "activation": "sigmoid",
            "train_bias": False,
            "epochs": 10_000,
            "initial_weights": [
                [[0.35, 0.15, 0.2], [0.35, 0.25, 0.3]],
                [[0.6, 0.4, 0.45], [0.6, 0.5, 0.55]],
            ],
        },
        ViewState(central="network", side="weights"),
    ),
    "regression": Example(
        N_("A linear output fits a curve"),
        "mlp",
        replace(Dataset.of(ALONG), targets=np.sin(ALONG).round(2)),
        {"output": "linear", "learning_rate": 0.05, "epochs": 600, "order": "shuffled"},
        ViewState(central="regression", side="network"),
    ),
    "softmax": Example(
        N_("Softmax over three clusters"),
        "mlp",
        "clusters",
        {
            "hidden": [2],
            "output": "softmax",
            "learning_rate": 0.05,
            "epochs": 10,
            "order": "shuffled",
        },
        ViewState(side="hidden"),
    ),
    "moons": Example(
        N_("Moons"), "mlp", "moons", {"hidden": [6], "epochs": 150, "order": "shuffled"}
    ),
    "circles": Example(N_("Circles"), "mlp", "circles", {"epochs": 100, "order": "shuffled"}),
    "overfitting": Example(
        N_("Overfitting: a large network on few samples"),
        "mlp",
        "overlap",
        {"hidden": [12, 12], "activation": "tanh", "learning_rate": 0.2, "epochs": 500}
        | {"order": "shuffled", "hold_out": 0.7},
        ViewState(side="curves", layers={"lines": False}),
    ),
    "iris-classes": Example(
        N_("Iris: three classes"),
        "mlp",
        "iris",
        {"scaling": "standard", "learning_rate": 0.1, "epochs": 100, "order": "shuffled"},
    ),
}


def examples_of(model: str) -> list[Example]:
    return [example for example in EXAMPLES.values() if example.model == model]
