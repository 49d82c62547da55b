"""The interface for scripts and notebooks."""

import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn import datasets
from sklearn.base import clone
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from models.notebook import SOM, Network, Perceptron, load, set_language
from models.storage import chalk

pd = pytest.importorskip("pandas")
ROOT = Path(__file__).parents[2]
X, OR = [[0, 0], [1, 0], [0, 1], [1, 1]], [-1, 1, 1, 1]
IRIS = datasets.load_iris(as_frame=True)
FLOWERS, NAMES = IRIS.data, pd.Series(IRIS.target_names[IRIS.target], name="species")
MODELS = Perceptron, SOM, Network


def gate():
    return Perceptron(learning_rate=0.4, initial_weights=[0.375, -0.5, 0.75]).fit(X, OR)


def test_the_manuals_code_prints_what_it_says_beside_a_models_py_of_ones_own(tmp_path):
    page = (ROOT / "docs/python.md").read_text("utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    (tmp_path / "models.py").write_text("mine = True")
    # The window of `show` has a test of its own.
    first = "import subprocess, sys\nimport models\nfrom unittest import mock\n"
    last = (
        "assert models.mine and sys.modules['models'] is models\n"
        "assert not {'PySide6', 'gui', 'main'} & sys.modules.keys()\n"
    )
    code = code.replace("gate.show()", "with mock.patch('subprocess.Popen'): gate.show()")
    (tmp_path / "homework.py").write_text(first + code + last, "utf-8")
    printed = subprocess.check_output([sys.executable, "homework.py"], cwd=tmp_path, text=True)
    assert printed.splitlines() == re.findall(r"^print\(.*\)  # (.*)", code, re.MULTILINE)


@pytest.mark.parametrize("kind", MODELS)
def test_fit_gives_the_bits_of_run_on_the_same_table(kind, command, tmp_path):
    FLOWERS.assign(species=NAMES).to_csv(tmp_path / "t.csv", index=False)
    options = ["--model", kind.model, "--set", "epochs=3", "--set", "hold_out=0.2"]
    options += ["--set", "multiclass=true"] * (kind is Perceptron)
    printed = command("run", tmp_path / "t.csv", *options)[1]
    model = kind(epochs=3, hold_out=0.2).fit(FLOWERS, NAMES)
    assert [each.tolist() for each in model.weights_] == printed["weights"]
    held = np.array(printed["test"]["held_out"]) - 1
    assert model.predict(FLOWERS.iloc[held]).tolist() == printed["test"]["predicted"]
    assert model.results()["test"]["accuracy"] == printed["test"]["accuracy"]


@pytest.mark.parametrize("weights", ["zeros", np.zeros(5)])
def test_given_weights_are_an_exercise_which_is_not_rescaled(weights):
    x, y = FLOWERS[:100], NAMES[:100]
    assert Perceptron().fit(x, y).settings_["scaling"] == "standard"
    settings = Perceptron(initial_weights=weights).fit(x, y).settings_
    assert (settings["scaling"], settings["decay"]) == ("none", 1)


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("labels", [[7, 3], [True, False], ["예", "아니요"], [2.0, -1.0]])
def test_labels_come_back_as_they_were_given_also_from_a_file(kind, labels, tmp_path):
    x, y = FLOWERS[:100].to_numpy(), np.repeat(labels, 50)
    model = kind(epochs=5).fit(x, y)
    model.save(tmp_path / "a.chalk")
    for each in (model, load(tmp_path / "a.chalk"), pickle.loads(pickle.dumps(model))):
        assert type(each) is kind
        assert each.predict(x).tolist() == y.tolist()
        assert each.classes_.tolist() == sorted(labels)
    assert model.predict(x).dtype == y.dtype


@pytest.mark.parametrize("kind", MODELS)
def test_scikit_learn_can_clone_score_and_search(kind):
    model = kind(epochs=10, seed=np.int64(1))
    assert clone(model).get_params() == model.get_params()
    piped = make_pipeline(MinMaxScaler(), model)
    own = cross_val_score(piped, FLOWERS, NAMES, cv=3)
    assert own.tolist() == cross_val_score(piped, FLOWERS, NAMES, cv=3, scoring="accuracy").tolist()
    assert own.mean() > 0.75
    search = GridSearchCV(model, {"learning_rate": np.array([1e-9, 0.3])}, cv=2)
    assert search.fit(FLOWERS, NAMES).best_params_ == {"learning_rate": 0.3}


def test_a_class_that_was_never_seen_counts_as_wrong():
    model = Network(epochs=10).fit(FLOWERS[:100], NAMES[:100])
    assert model.score(FLOWERS, NAMES) == pytest.approx(
        accuracy_score(NAMES, model.predict(FLOWERS))
    )


def test_a_network_learns_measurements():
    x = np.linspace(0, 3, 40)[:, None]
    for y, settings in ((np.sin(x[:, 0]) * 50, {}), (np.arange(40), {"output": "linear"})):
        model = Network(epochs=60, **settings).fit(x, y)
        assert model.predict(x).shape == (40,)
        assert model.score(x, y) == pytest.approx(r2_score(y, model.predict(x)))
        assert model.score(x, y) > 0.9
    assert Network(epochs=2).fit(x, np.hstack([x, x])).predict(x).shape == (40, 2)


def test_a_map_without_labels_gives_the_nearest_nodes():
    x = FLOWERS.to_numpy()
    model = SOM(rows=3, columns=3, epochs=2, scaling="none").fit(x)
    distances = np.linalg.norm(x[:, None] - model.weights_, axis=2)
    assert model.predict(x).tolist() == distances.argmin(axis=1).tolist()
    assert model.score(x) == pytest.approx(-distances.min(axis=1).mean())


def test_a_frame_keeps_its_names_and_is_matched_by_them(tmp_path):
    model = Network(epochs=5).fit(FLOWERS, NAMES)
    turned = FLOWERS.assign(note="words").iloc[:, ::-1]
    assert model.predict(turned).tolist() == model.predict(FLOWERS.to_numpy()).tolist()
    model.save(tmp_path / "a.chalk")
    data = chalk.load(tmp_path / "a.chalk").experiment.data
    assert (list(data.features), data.label) == (list(FLOWERS), "species")


def test_the_callers_array_stays_theirs():
    x = np.array(X, dtype=float)
    model = Perceptron().fit(x, OR)
    x[:] = 9
    model.weights_[:] = 0
    assert model.predict(X).tolist() == OR


def test_a_step_is_the_blackboards_arithmetic():
    step = gate().step(1)
    assert "w₁ = −0.5 + 0.4 × (−1·0 + 1·1) = −0.1" in str(step)
    assert (
        r"$w_{1} = {-}0.5 + 0.4 \times ({-}1\cdot 0 + 1\cdot 1) = {-}0.1$" in step._repr_markdown_()
    )
    assert "bmatrix" in gate().step(1, matrix=True)._repr_markdown_()
    assert "Update" not in str(gate().step(5))
    set_language("ko")
    assert str(gate().step(2)).startswith("스텝 2")


@pytest.mark.parametrize("kind", [SOM, Network])
@pytest.mark.parametrize("rule", ["online", "batch"])
def test_a_printed_step_does_not_ask_to_point_at_it(kind, rule):
    assert "Point at" not in str(kind(epochs=1, rule=rule).fit(FLOWERS, NAMES).step(1))


def test_a_users_words_stay_words_in_a_notebook():
    y = ["x", "<img x> $a$ [b](c)"] * 2
    typeset = SOM(lvq=True, rows=1, columns=2, epochs=1).fit(X, y).step(1)._repr_markdown_()
    assert "img x" in typeset
    assert not re.search(r"<img|\$a\$|\[b\]", typeset)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: Perceptron(rate=1), "There is no setting “rate”"),
        (lambda: Perceptron(learning_rate=-1).fit(X, OR), "must be a number above 0"),
        (lambda: Perceptron(learning_rate=object()).fit(X, OR), "must be a number above 0"),
        (lambda: Perceptron(initial_weights=[1]).fit(X, OR), "has 1 numbers but needs 3"),
        (lambda: Perceptron().fit(X), "learns from labels"),
        (lambda: Perceptron().fit(X, OR[:3]), "“y” has 3 entries, but “x” calls for 4"),
        (lambda: Perceptron().fit(X, [0.1, 0.2, 0.3, 1]), "holds measurements"),
        (lambda: Perceptron().fit(X, [1, 0, None, 1]), "Row 3 of “y” has no label"),
        (lambda: Perceptron().fit(X, [1, np.nan, 0, 1]), "Row 2 of “y” has no label"),
        (lambda: Network().fit(X, [[1], [1, 2], [3], [4]]), "“y” needs"),
        (lambda: SOM().fit([1, 2, 3]), "a row of numbers for each sample"),
        (lambda: SOM().fit([[1, 2], [3]]), "all of one length"),
        (lambda: SOM().fit([]), "There are no data"),
        (lambda: SOM().fit(FLOWERS.assign(kind=NAMES)), "Row 1 of “kind” holds “setosa”"),
        (lambda: SOM().fit([[1, 2], [3, np.nan]]), "Row 2 of “x” holds “nan”"),
        (lambda: SOM().predict(X), "Call fit first"),
        (lambda: gate().predict([[1, 2, 3]]), "has 3 numbers, but needs 2"),
        (lambda: SOM(epochs=1).fit(FLOWERS).predict(FLOWERS.iloc[:, 1:]), "lacks.*sepal length"),
        (lambda: gate().score(X), "“y” needs one label"),
        (lambda: gate().step(0), "steps 1 to 5"),
        (lambda: gate().save("homework.py"), "must end in .chalk"),
        (lambda: load("absent.chalk"), "cannot be read"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(mistake, words):
    with pytest.raises(ValueError, match=words):
        mistake()


def test_a_run_that_diverges_and_a_table_in_doubt_give_a_warning(write):
    with pytest.warns(RuntimeWarning, match="(?i)diverged"):
        Perceptron(activation="linear", learning_rate=1e9).fit(X, OR)
    with pytest.warns(UserWarning, match="taken for a gap"):
        load(write("a,b\n1.5,2\n-999,3\n2.5,5\n4,1.5\n", "t.csv"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_show_says_so_where_there_is_no_screen(monkeypatch):
    for name in {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & os.environ.keys():
        monkeypatch.delenv(name)
    with pytest.raises(ValueError, match="no display"):
        gate().show()


def test_the_rows_of_the_weights_are_in_the_order_of_the_classes():
    x, y = FLOWERS.to_numpy()[::-1], NAMES.to_numpy()[::-1]
    model = Perceptron(scaling="none").fit(x, y)
    sums = np.column_stack([np.ones(len(x)), x]) @ model.weights_.T
    assert model.classes_[sums.argmax(axis=1)].tolist() == model.predict(x).tolist()


def test_true_is_one_in_an_exercise():
    model = clone(gate()).fit(X, [False, True, True, True])
    assert model.weights_.tolist() == pytest.approx([-0.025, 0.3, 0.75])


def test_whole_measurements_are_no_classes_but_numbered_classes_are():
    x, y = datasets.load_diabetes(return_X_y=True)
    model = Network(epochs=10).fit(x, y)
    assert model.results()["r2"] == pytest.approx(r2_score(y, model.predict(x)))
    assert model.score(x, y) > 0.4
    assert len(Network(epochs=1).fit(x, np.arange(len(x)) % 26).classes_) == 26
