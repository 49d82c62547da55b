"""The map's examples."""

from dataclasses import replace

from ..data.dataset import Dataset
from ..language import N_
from ..run.snapshot import ViewState
from ..working.focus import Focus
from .example import Example

PETALS = ViewState(central="map", side="curves", axes=(2, 3, 0))
NO_TRAILS = ViewState(layers={"trails": False})
TWISTED = {"radius": 1.2, "radius_decay": 0.96, "epochs": 30, "decay": 0.92, "seed": 2}
IN_TURN: dict[str, object] = {"rows": 1, "order": "fixed", "radius": 0}
K_MEANS = {"rows": 2, "columns": 3, "rule": "batch", "radius": 0, "epochs": 30, "seed": 1}
FOR_PHOTOS = {"rows": 6, "columns": 6, "learning_rate": 0.1, "decay": 0.9, "epochs": 20} | {
    "radius": 4,
    "radius_decay": 0.86,
}
PHOTO_VIEW = ViewState(
    central="picture", side="map", map="portraits", layout="alone", compared="picture"
)

EXAMPLES = {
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
    "explore-radii": Example(
        N_("Maps at many radii"),
        "som",
        "square",
        TWISTED,
        replace(
            NO_TRAILS,
            central="explore",
            side="plane",
            over=("radius",),
            outcome="topographic_error",
            layout="pair",
        ),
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
    "photo": Example(
        N_("A map learns a picture's colours"), "som", "balloons", FOR_PHOTOS, PHOTO_VIEW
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
    "rooted-distances": Example(
        N_("Distances with their square root"),
        "som",
        Dataset.of([[3, 4], [8, 6], [1, 1], [9, 9]]),
        IN_TURN
        | {"columns": 2, "root": True, "decay": 0.5, "epochs": 5}
        | {"initial_weights": [[0, 0], [9, 12]]},
        ViewState(side="weights"),
    ),
    "unit-nodes": Example(
        N_("Nodes kept at length 1"),
        "som",
        Dataset.of([[0.6, 0.8], [-1, 0], [0.8, -0.6], [0, 1], [-0.8, -0.6], [1, 0]]),
        IN_TURN
        | {"columns": 3, "match": "dot", "normalise": True, "decay": 0.8, "epochs": 10}
        | {"initial_weights": [[0, -1], [-0.8, 0.6], [-0.28, 0.96]]},
        ViewState(side="weights", layers={"cells": True}),
    ),
    "lvq": Example(
        N_("LVQ by hand: closer or away"),
        "som",
        Dataset.of([[1, 1], [4, 3], [2, 2], [5, 4], [3, 1], [3, 5]], "ABABAB"),
        IN_TURN
        | {"columns": 2, "lvq": True, "decay": 0.5, "epochs": 6}
        | {"initial_weights": [[5, 3], [4, 6]]},
        ViewState(side="weights", layers={"cells": True}),
    ),
    "lvq-moons": Example(
        N_("LVQ parts two moons"),
        "som",
        "moons",
        {"rows": 2, "columns": 4, "lvq": True, "initial_weights": "samples"}
        | {"learning_rate": 0.1, "decay": 0.9, "epochs": 20},
        ViewState(side="curves", layers={"cells": True, "trails": False}),
    ),
    "heading": Example(
        N_("Where each node is heading"),
        "som",
        "square",
        {"rows": 2, "columns": 2, "learning_rate": 0.005, "decay": 1, "epochs": 12}
        | {"radius": 0.6, "radius_decay": 0.85}
        | {"initial_weights": [[0.05, 0.35], [0.3, 0.4], [0.1, 0.05], [0.35, 0.1]]},
        ViewState(side="curves", layers={"cells": True, "destinations": True}, layout="pair"),
    ),
    "order": Example(
        N_("A hill of pull puts the map in order"),
        "som",
        "square",
        {"rows": 8, "columns": 8, "learning_rate": 0.2, "decay": 0.93, "epochs": 30}
        | {"radius": 4, "radius_decay": 0.93, "seed": 1},
        ViewState(central="order", chosen=Focus("row", 2), layout="alone"),
    ),
}
