"""Small exercises in tenths, under every mix of settings, for the property tests."""

from itertools import pairwise

from hypothesis import strategies as st

from models.data.dataset import Dataset
from models.registry import MODELS
from models.run.experiment import Experiment

BOOKS = ["lesson", "fausett", "haykin", "hagan", "zurada", "negnevitsky"]
one_of = st.sampled_from


def tenths(low=-10, high=10):
    return st.integers(low, high).map(lambda n: n / 10)


def matrix(rows, columns, numbers=None):
    row = st.lists(tenths() if numbers is None else numbers, min_size=columns, max_size=columns)
    return st.lists(row, min_size=rows, max_size=rows)


def _shared(draw):
    return {
        "rule": draw(one_of(["online", "batch"])),
        "learning_rate": draw(tenths(1, 10)),
        "schedule": draw(one_of(["geometric", "linear", "inverse"])),
        "decay": draw(one_of([1, 0.5])),
        "half_life": draw(one_of([1, 4])),
        "decay_each": draw(one_of(["epoch", "step"])),
        "notation": draw(one_of(BOOKS)),
        "order": "fixed",
        "epochs": 2,
    }


def _inputs(draw, features=2):
    return draw(matrix(4, features, draw(one_of([one_of([0.0, 1.0]), tenths()]))))


@st.composite
def perceptrons(draw, units=("step", "step", "step", "largest", "linear", "sigmoid")):
    unit, bias = draw(one_of(units)), draw(st.booleans())
    coding, at_zero = draw(
        one_of(
            [("bipolar", each) for each in ("positive", "negative", "wrong", "wrong")]
            + [("binary", each) for each in ("positive", "negative")]
        )
    )
    classes = ["a", "b", "c"] if unit == "largest" else [1, -1]
    weights = draw(matrix(3, 2 + bias, draw(one_of([tenths(-3, 3), st.just(0.0)]))))
    settings = _shared(draw) | {
        "activation": "step" if unit == "largest" else unit,
        "multiclass": unit == "largest" or (unit != "step" and draw(st.booleans())),
        "bias": bias,
        "train_bias": draw(st.booleans()),
        "coding": coding,
        "at_zero": at_zero,
        "dead_zone": draw(tenths(0, 3)),
        "update": draw(one_of(["label", "error"])),
        "halved": draw(st.booleans()),
        "initial_weights": weights if unit == "largest" else weights[0],
        "epochs": 2 if unit in ("linear", "sigmoid") else 4,
    }
    labels = draw(st.lists(one_of(classes), min_size=4, max_size=4))
    data = Dataset.of(_inputs(draw)).labelled(labels, classes)
    return Experiment.of(MODELS["perceptron"], data, settings)


@st.composite
def maps(draw, neighbourhoods=("gaussian", "bubble", "square", "listed")):
    rows, columns = draw(one_of([(1, 2), (1, 4), (2, 2), (2, 3)]))
    neighbourhood = draw(one_of(neighbourhoods))
    hexagonal = neighbourhood != "square" and draw(st.booleans())
    settings = _shared(draw) | {
        "rows": rows,
        "columns": columns,
        "match": draw(one_of(["distance", "dot"])),
        "neighbourhood": neighbourhood,
        "pulls": draw(one_of([[1, 0.5], [0.8], [1, 0, 0.2]])),
        "radius": draw(one_of([0, 1, 2])),
        "radius_decay": draw(one_of([1, 0.5])),
        "lattice": "hexagonal" if hexagonal else "rectangular",
        "wrap": draw(st.booleans()),
        "initial_weights": draw(matrix(rows * columns, 2, tenths(-4, 4))),
    }
    return Experiment.of(MODELS["som"], Dataset.of(_inputs(draw)), settings)


@st.composite
def networks(
    draw,
    activations=("tanh", "sigmoid", "relu", "linear", "step"),
    outputs=("sigmoid", "linear", "softmax"),
):
    hidden, output = draw(one_of([[2], [1], [2, 2]])), draw(one_of(outputs))
    classes = draw(one_of([[1, 0], ["a", "b", "c"]]))
    sizes = [2, *hidden, len(classes) if len(classes) > 2 or output == "softmax" else 1]
    activation = draw(one_of(activations))
    if activation == "step" and len(classes) == 2:
        sizes[-1] = 1
    settings = _shared(draw) | {
        "hidden": hidden,
        "activation": activation,
        "output": output,
        "learning_rate": draw(tenths(1, 2)),
        "halved": draw(st.booleans()),
        "train_bias": draw(st.booleans()),
        "initial_weights": [draw(matrix(n, m + 1, tenths(-5, 5))) for m, n in pairwise(sizes)],
        "epochs": 1,
    }
    labels = draw(st.lists(one_of(classes), min_size=4, max_size=4))
    data = Dataset.of(_inputs(draw)).labelled(labels, classes)
    return Experiment.of(MODELS["mlp"], data, settings)


ANY = {"perceptron": perceptrons(), "som": maps(), "mlp": networks()}
