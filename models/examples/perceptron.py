"""The perceptron's examples."""

from ..data.dataset import Dataset
from ..language import N_
from ..run.snapshot import ViewState
from .example import Example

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
    "two-signs": Example(
        N_("Teach it two signs of your own"),
        "perceptron",
        "signs",
        {"rule": "online", "learning_rate": 0.1, "initial_weights": "zeros", "at_zero": "wrong"},
        ViewState(central="pad", side="picture", layout="pair"),
    ),
    "xor-fails": Example(
        N_("XOR: no line will do"),
        "perceptron",
        "xor",
        {"initial_weights": [-0.5, 1, 1], "epochs": 30},
    ),
    "xor-lifted": Example(
        N_("XOR with a third input"),
        "perceptron",
        "xor",
        {"rule": "online", "derived": ["x1*x2"], "learning_rate": 0.2}
        | {"initial_weights": [0.25, 0.1, 0.1, -0.5]},
        ViewState(central="lift", side="plane", layout="pair", angles=(123, 103)),
    ),
    "ring-lifted": Example(
        N_("A ring, raised into a bowl"),
        "perceptron",
        "circles",
        {"rule": "online", "derived": ["x1^2+x2^2"], "learning_rate": 0.05}
        | {"initial_weights": [0.1, -0.6, -0.5, -0.5]},
        ViewState(central="lift", side="plane", layout="pair"),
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
    "explore-rates": Example(
        N_("Adaline at many rates"),
        "perceptron",
        "overlap",
        {"activation": "linear", "learning_rate": 0.002, "epochs": 20},
        ViewState(central="explore", side="plane", layout="pair"),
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
    "hebb": Example(
        N_("Hebb's rule on AND"),
        "perceptron",
        Dataset.of([[1, 1], [1, -1], [-1, 1], [-1, -1]], [1, -1, -1, -1]),
        {"rule": "online", "update": "hebb", "learning_rate": 1, "epochs": 1}
        | {"initial_weights": "zeros"},
        ViewState(side="steps"),
    ),
    "adaline-or": Example(
        N_("Adaline on OR, with the 2 in the rate"),
        "perceptron",
        Dataset.of([[1, 1], [1, -1], [-1, 1], [-1, -1]], [1, 1, 1, -1]),
        {"rule": "online", "activation": "linear", "halved": False, "absorb_two": True}
        | {"learning_rate": 0.1, "epochs": 5, "initial_weights": [0.1, 0.1, 0.1]},
        ViewState(side="steps"),
    ),
    "update-arrows": Example(
        N_("An update as an arrow"),
        "perceptron",
        Dataset.of([[2, 0.5], [-1.5, 1], [0.5, -1], [-2, -0.5]], [1, -1, 1, -1]),
        {"rule": "online", "learning_rate": 0.5, "initial_weights": [0, -0.5, 1]},
        ViewState(layers={"trail": False, "pocket": False}),
    ),
    "convergence": Example(
        N_("Why the updates must stop"),
        "perceptron",
        Dataset.of(
            [[-1.5, 0], [0.5, -1.5], [0.5, 0.5], [-0.5, 1.5], [-1.5, 1.5], [-2, 1]],
            [-1, -1, 1, 1, 1, -1],
        ),
        {"rule": "online", "learning_rate": 1, "initial_weights": "zeros"},
        ViewState(side="proof", layout="pair"),
    ),
    "sum-of-samples": Example(
        N_("The weights as a sum of samples"),
        "perceptron",
        Dataset.of(
            [
                [2, 1],
                [3, -4],
                [1, -1],
                [-2, 2],
                [0, 2],
                [-3, -1],
                [-1, -4],
                [-4, 4],
                [-4, -4],
                [-3, 4],
                [4, 1],
            ],
            [1, -1, 1, 1, 1, -1, -1, 1, -1, 1, 1],
        ),
        {"rule": "online", "learning_rate": 1, "initial_weights": "zeros"},
        ViewState(layers={"updates": True, "trail": False, "arrow": False}),
    ),
}
