from hypothesis import strategies as st

from models.data.dataset import Dataset
from models.registry import MODELS
from models.run.experiment import Experiment
from tests.exercises.parts import inputs, matrix, one_of, shared_settings, tenths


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
    settings = shared_settings(draw) | {
        "activation": "step" if unit == "largest" else unit,
        "multiclass": unit == "largest" or (unit != "step" and draw(st.booleans())),
        "bias": bias,
        "train_bias": draw(st.booleans()),
        "coding": coding,
        "at_zero": at_zero,
        "dead_zone": draw(tenths(0, 3)),
        "update": draw(one_of(["label", "error", "hebb"])),
        "halved": draw(st.booleans()),
        "absorb_two": draw(st.booleans()),
        "initial_weights": weights if unit == "largest" else weights[0],
        "epochs": 2 if unit in ("linear", "sigmoid") else 4,
    }
    labels = draw(st.lists(one_of(classes), min_size=4, max_size=4))
    data = Dataset.of(inputs(draw)).labelled(labels, classes)
    return Experiment.of(MODELS["perceptron"], data, settings)
