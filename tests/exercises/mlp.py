from itertools import pairwise

from hypothesis import strategies as st

from models.data.dataset import Dataset
from models.registry import MODELS
from models.run.experiment import Experiment
from tests.exercises.parts import inputs, matrix, one_of, shared_settings, tenths


@st.composite
def networks(
    draw,
    activations=("tanh", "sigmoid", "relu", "linear", "step"),
    outputs=("sigmoid", "tanh", "linear", "softmax"),
):
    hidden, output = draw(one_of([[2], [1], [2, 2], []])), draw(one_of(outputs))
    classes = draw(one_of([[1, 0], ["a", "b", "c"]]))
    sizes = [2, *hidden, len(classes) if len(classes) > 2 or output == "softmax" else 1]
    activation, bias = draw(one_of(activations)), draw(one_of([True, True, False]))
    if activation == "step" and hidden and len(classes) == 2:
        sizes[-1] = 1
    settings = shared_settings(draw) | {
        "hidden": hidden,
        "activation": activation,
        "output": output,
        "learning_rate": draw(tenths(1, 2)),
        "halved": draw(st.booleans()),
        "absorb_two": draw(st.booleans()),
        "momentum": draw(one_of([0, 0.5, 0.9])),
        "l2": draw(one_of([0, 0.1, 0.5])),
        "bias": bias,
        "train_bias": draw(st.booleans()),
        "initial_weights": [draw(matrix(n, m + bias, tenths(-5, 5))) for m, n in pairwise(sizes)],
        "epochs": 1,
    }
    labels = draw(st.lists(one_of(classes), min_size=4, max_size=4))
    data = Dataset.of(inputs(draw)).labelled(labels, classes)
    return Experiment.of(MODELS["mlp"], data, settings)
