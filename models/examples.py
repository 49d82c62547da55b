"""The Examples menu. Each tab opens on its first."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from models.data.ready import READY
from models.experiment import Experiment
from models.language import N_
from models.registry import MODELS
from models.snapshot import Snapshot, ViewState


@dataclass(frozen=True)
class Example:
    title: str
    model: str
    data: str
    settings: Mapping[str, object] = field(default_factory=dict)
    view: ViewState = field(default_factory=ViewState)

    def open(self) -> Snapshot:
        experiment = Experiment.of(MODELS[self.model], READY[self.data].load(), self.settings)
        return Snapshot(experiment, view=self.view)


PETALS = ViewState(axes=(2, 3, 0))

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
    "iris-setosa": Example(N_("Iris: four features"), "perceptron", "iris", view=PETALS),
    "xor-fails": Example(
        N_("XOR: no line will do"),
        "perceptron",
        "xor",
        {"initial_weights": [-0.5, 1, 1], "epochs": 30},
    ),
    "clusters": Example(
        N_("A small map on three clusters"),
        "som",
        "clusters",
        {"rows": 5, "columns": 5, "learning_rate": 0.1, "decay": 0.92, "radius_decay": 0.93,
         "epochs": 30},
        ViewState(layers={"classes": False}),
    ),
    "som-lesson": Example(
        N_("The lesson's example: two nodes"),
        "som",
        "vectors",
        {
            "rows": 1, "columns": 2, "order": "fixed", "learning_rate": 0.6, "decay": 0.4,
            "epochs": 10_000, "initial_weights": [[0.5, 0.3, 0.6, 0.2], [0.1, 0.7, 0.8, 0.2]],
        },
        ViewState(central="weights", side="network"),
    ),
    "three-nodes": Example(
        N_("Three nodes find three clusters"),
        "som",
        "clusters",
        {"rows": 1, "columns": 3, "learning_rate": 0.05, "decay": 0.7, "epochs": 10,
         "initial_weights": [[0.4, 0.5], [0.6, 0.45], [0.52, 0.55]]},
        ViewState(side="weights", layers={"winners": True}),
    ),
    "square": Example(N_("A grid unfolds over a square"), "som", "square"),
    "iris-map": Example(N_("A map of Iris"), "som", "iris", {"scaling": "standard"}, PETALS),
}  # fmt: skip


def examples_of(model: str) -> list[Example]:
    return [example for example in EXAMPLES.values() if example.model == model]
