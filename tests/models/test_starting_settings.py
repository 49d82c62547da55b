"""A table learns at the first try about as well as scikit-learn does on standardised data."""

import numpy as np
import pytest
from sklearn import datasets
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale

from tests.models.test_tables import read as read

SETS = {
    "iris": lambda: datasets.load_iris(return_X_y=True),
    "wine": lambda: datasets.load_wine(return_X_y=True),
    "cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
    "digits": lambda: [each[:600] for each in datasets.load_digits(return_X_y=True)],
    "moons": lambda: datasets.make_moons(300, noise=0.25, random_state=1),
}


@pytest.fixture
def trained(command, tmp_path):
    def trained(x, y, *options):
        np.savetxt(tmp_path / "t.csv", np.column_stack([x, y]), fmt="%.8g", delimiter=",")
        report = command("run", tmp_path / "t.csv", *options)[1]
        assert len(report["data"]["features"]) == x.shape[1]
        assert report["steps"] <= 100_000
        return 1 - report["wrong"] / len(x)

    return trained


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("name", SETS)
def test_the_perceptron_keeps_up(name, positive, trained):
    x, y = SETS[name]()
    peer = Perceptron().fit(scale(x), y == positive).score(scale(x), y == positive)
    assert trained(x, y, "--set", f"positive={positive}") >= peer - 0.05


@pytest.mark.sample(2)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", SETS)
def test_the_network_keeps_up(name, trained):
    x, y = SETS[name]()
    peer = MLPClassifier(random_state=0).fit(scale(x), y).score(scale(x), y)
    assert trained(x, y, "--model", "mlp") >= peer - 0.05


def marks(rows):
    return "mark,passed\n" + "".join(
        f"{50 + 3 * k},{'no' if k < 6 else 'yes'}\n" for k in range(rows)
    )


@pytest.mark.parametrize("model", ["perceptron", "mlp", "som"])
def test_an_exercise_keeps_the_models_defaults(model, read):
    assert read(marks(12), "--model", model)["starting_settings"] == {}


def test_what_is_chosen_is_said_and_gives_way_to_the_user(read):
    assert read(marks(13))["starting_settings"].keys() == {"scaling", "positive", "decay"}
    result = read(marks(13), "--set", "decay=1", "--set", "scaling=none")
    assert result["starting_settings"] == {"positive": "yes"}
    assert (result["settings"]["decay"], result["settings"]["scaling"]) == (1, "none")


def test_typed_weights_keep_the_default_layers(read):
    typed = f"initial_weights={[[[0, 1]] * 4, [[1] * 5]]}"
    assert read(marks(13), "--model", "mlp", "--set", typed)["settings"]["hidden"] == [4]
