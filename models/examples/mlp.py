"""The network's examples."""

from dataclasses import replace

import numpy as np

from ..data.dataset import Dataset
from ..language import N_
from ..run.snapshot import ViewState
from ..working.focus import Focus
from .example import Example

ALONG = np.linspace(-3, 3, 25)[:, None]
RISING = np.linspace(-0.5, 3, 8)[:, None]
ACROSS, SIDES = np.tile(np.linspace(-1, 1, 15), 2), np.repeat([1, -1], 15)

EXAMPLES = {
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
    "one-neuron": Example(
        N_("One sigmoid neuron, with the 2 in the rate"),
        "mlp",
        "or",
        {"hidden": [], "halved": False, "absorb_two": True, "epochs": 200}
        | {"initial_weights": [[[0.1, 0.5, -0.4]]]},
    ),
    "no-biases": Example(
        N_("A network without biases, step by step"),
        "mlp",
        replace(Dataset.of([[0.1, 0.2]]), targets=np.array([[0.4, 0.6]])),
        {
            "hidden": [2],
            "activation": "sigmoid",
            "bias": False,
            "epochs": 500,
            "initial_weights": [[[0.3, 0.25], [0.4, 0.35]], [[0.45, 0.4], [0.7, 0.6]]],
        },
        ViewState(central="network", side="weights"),
    ),
    "momentum": Example(
        N_("Momentum speeds up XOR"),
        "mlp",
        "xor",
        {"momentum": 0.9, "learning_rate": 0.1, "epochs": 150},
        ViewState(side="curves"),
    ),
    "l2-penalty": Example(
        N_("An L2 penalty against overfitting, with a tanh output"),
        "mlp",
        "overlap",
        {"hidden": [12, 12], "output": "tanh", "l2": 0.03, "learning_rate": 0.02, "epochs": 500}
        | {"order": "shuffled", "hold_out": 0.7},
        ViewState(side="curves", layers={"lines": False}),
    ),
    "bent-plane": Example(
        N_("A hidden layer bends the plane"),
        "mlp",
        Dataset.of(
            np.column_stack([ACROSS, ACROSS**2 + 0.35 * SIDES - 0.55]).round(2), SIDES.tolist()
        ),
        {"hidden": [2], "learning_rate": 0.2, "epochs": 100, "order": "shuffled"},
        ViewState(central="hidden", side="plane", layout="pair"),
    ),
    "local-minimum": Example(
        N_("A local minimum of the error"),
        "mlp",
        replace(Dataset.of(RISING), targets=(2 * np.tanh(0.25 + 0.5 * RISING)).round(2)),
        {"hidden": [1], "output": "linear", "rule": "batch", "train_bias": False}
        | {"learning_rate": 0.05, "epochs": 300, "initial_weights": [[[0.25, -2]], [[0, 1.5]]]},
        ViewState(central="cost", side="regression", layout="pair"),
    ),
    "explore-seeds": Example(
        N_("XOR from many starts"),
        "mlp",
        "xor",
        {"hidden": [2]},
        ViewState(central="explore", side="plane", layout="pair", over=("seed",)),
    ),
    "valley": Example(
        N_("A narrow valley, in which momentum helps"),
        "mlp",
        replace(Dataset.of([[1], [2], [3], [4]]), targets=np.array([[2.4], [2.1], [1.6], [0.9]])),
        {"hidden": [], "output": "linear", "rule": "batch", "learning_rate": 0.056, "epochs": 40}
        | {"initial_weights": [[[-3, 0.3]]]},
        ViewState(central="cost", side="regression", layout="pair", compared="cost"),
    ),
    "unit-pictures": Example(
        N_("What each unit sees"),
        "mlp",
        "circles",
        {"hidden": [4, 2], "learning_rate": 0.2, "seed": 1, "epochs": 100, "order": "shuffled"},
        ViewState(central="network", side="plane", layout="pair"),
    ),
    "chain-rule": Example(
        N_("The chain rule for one weight"),
        "mlp",
        replace(Dataset.of([[2, 1]]), targets=np.array([[0.0, 1.0]])),
        {
            "hidden": [2],
            "activation": "sigmoid",
            "epochs": 50,
            "initial_weights": [[[0, 0.5, -1], [0.5, -0.5, 1]], [[0, 2, -1], [0.5, -1.5, 0.5]]],
        },
        ViewState(central="network", side="weights", chosen=Focus("weight", 1)),
    ),
    "digit-units": Example(
        N_("Digits: what the hidden units look for"),
        "mlp",
        "digits",
        {"hidden": [8], "output": "softmax", "scaling": "minmax", "learning_rate": 0.03}
        | {"l2": 0.003, "epochs": 10, "order": "shuffled"},
        ViewState(central="network", side="curves", layout="alone"),
    ),
    "draw-digit": Example(
        N_("Digits: draw one, and have it read"),
        "mlp",
        "digits",
        {"hidden": [16], "output": "softmax", "scaling": "minmax", "learning_rate": 0.03}
        | {"decay": 0.85, "l2": 0.002, "epochs": 15, "order": "shuffled"},
        ViewState(central="pad", side="curves", layout="alone"),
    ),
}
