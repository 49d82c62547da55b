"""Scores, the dendrogram and the tables of CSV, beside scikit-learn and SciPy."""

import csv
import itertools

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn import metrics
from sklearn.dummy import DummyClassifier

from models.run.scores import UNKNOWN, Prediction, Score
from models.som.clusters import ward
from tests.models.test_clusters import by_scipy

RANDOM = np.random.RandomState(1)
Y = RANDOM.choice(["oak", "=elm", "ash"], 90, p=[0.2, 0.5, 0.3])
X = (RANDOM.normal(size=(90, 2)) + np.c_[Y == "oak", Y == "ash"] * 1.5).round(2)
TABLE = "a,b,kind\n" + "".join(f"{a},{b},{y}\n" for (a, b), y in zip(X, Y, strict=True))


@pytest.mark.parametrize("seed", range(20))
def test_each_classs_scores_are_scikit_learns(seed):
    random = np.random.RandomState(seed)
    truth, predicted = random.randint(0, 4, 12), random.randint(UNKNOWN, 5, 12)
    unlabelled = np.append(truth, UNKNOWN), np.append(predicted, 0)
    found = Score(Prediction(unlabelled[1]), unlabelled[0], None).per_class()
    labels = sorted({*truth, *predicted} - {UNKNOWN})
    *shares, rows = metrics.precision_recall_fscore_support(
        truth, predicted, labels=labels, zero_division=np.nan
    )
    assert list(found) == labels
    np.testing.assert_allclose(list(found.values()), np.column_stack([rows, *shares]))


@pytest.mark.parametrize("model", ["mlp", "som"])
def test_guessing_names_the_commonest_training_class_on_test_rows_too(command, write, model):
    test = write("a,b,kind\n0,0,oak\n1,1,oak\n2,0,oak\n0,1,=elm\n", "test.csv")
    options = "--model", model, "--steps", 300, "--test", test
    printed = command("run", write(TABLE, "t.csv"), *options)[1]
    guesser = DummyClassifier(strategy="most_frequent").fit(X, Y)
    assert printed["baseline"] == pytest.approx(guesser.score(X, Y))
    assert printed["test"]["baseline"] == 0.25
    assert printed["accuracy"] == pytest.approx(metrics.accuracy_score(Y, printed["predicted"]))
    expected = metrics.classification_report(Y, printed["predicted"], output_dict=True)
    for name, each in printed["per_class"].items():
        assert each["f1"] == pytest.approx(expected[name]["f1-score"])


def test_against_one_class_the_rest_may_be_the_commonest(command, write):
    printed = command("run", write(TABLE, "t.csv"), "--set", "positive=oak")[1]
    assert printed["baseline"] == pytest.approx(np.mean(Y != "oak"))
    assert list(printed["per_class"]) == ["oak", "not {name}".format(name="oak")]


@pytest.mark.parametrize("seed", range(8))
def test_the_dendrogram_has_scipys_heights_and_no_crossing(seed):
    weights = np.random.RandomState(seed).normal(size=(25, 3))
    tree, heights = ward(weights), linkage(weights, "ward")[:, 2]
    for leaves in (2, 9, 25):
        order, joins = tree.top(leaves)
        assert [j.height for j in joins] == pytest.approx(heights[1 - leaves :] / heights[-1])
        for count in range(1, leaves + 1):
            along = np.take(by_scipy(weights, count), order).tolist()
            assert len(list(itertools.groupby(along))) == count
            assert sum(heights / heights[-1] > tree.height_of_cut(count)) == count - 1


@pytest.fixture
def exported(command, write, tmp_path):
    def exported(table, *options):
        file, out = write(TABLE, "t.csv"), tmp_path / "out.csv"
        assert command("export", file, out, "--table", table, *options)[0] == 0
        with out.open(encoding="utf-8-sig", newline="") as lines:
            return list(csv.reader(lines)), command("run", file, *options)[1]

    return exported


def test_the_confusion_matrix_and_the_scores_as_csv(exported):
    options = "--model", "mlp", "--steps", 400, "--set", "hold_out=0.3"
    (heading, *rows), printed = exported("test-confusion", *options)
    truth, predicted = Y[np.array(printed["test"]["held_out"]) - 1], printed["test"]["predicted"]
    assert heading[1:] == [row[0] for row in rows] == ["'=elm", "ash", "oak"]
    assert [list(map(int, row[1:])) for row in rows] == metrics.confusion_matrix(
        truth, predicted
    ).tolist()
    rows = [row for row in exported("scores", *options)[0] if row[0] == "Test rows"]
    recalls = metrics.recall_score(truth, predicted, average=None)
    assert [float(row[4]) for row in rows[:3]] == pytest.approx(recalls)
    assert float(rows[3][6]) == pytest.approx(metrics.accuracy_score(truth, predicted))


def test_the_clusters_and_the_nodes_as_csv(exported):
    options = "--model", "som", "--steps", 400, "--set", "clusters=3"
    rows, printed = exported("clusters", *options)
    rows = {row[0]: list(map(float, row[1:])) for row in rows[1:]}
    members = [np.array(printed["clusters"]) == k for k in (1, 2, 3)]
    assert rows["a"] == pytest.approx([*(X[each, 0].mean() for each in members), X[:, 0].mean()])
    assert rows["kind: oak"][:3] == [sum(Y[each] == "oak") for each in members]
    nodes = exported("nodes", *options)[0][1:]
    assert [int(row[1]) for row in nodes] == np.bincount(printed["winners"], minlength=101)[
        1:
    ].tolist()
    joins = np.array(exported("dendrogram", *options)[0][1:], dtype=float)
    squares = linkage(printed["weights"], "ward")[::-1, 2] ** 2
    assert joins[:, 3] == pytest.approx(squares / squares.sum())


@pytest.mark.parametrize(
    ("model", "key"), [("mlp", "cost"), ("som", "quantization_error"), ("perceptron", "wrong")]
)
def test_a_curve_has_what_run_prints_at_each_step(exported, model, key):
    (heading, *rows), printed = exported("curves", "--model", model, "--steps", 50)
    assert float(rows[-1][heading.index(key)]) == pytest.approx(printed[key])
    earlier = exported("weights", "--model", model, "--steps", rows[1][0])[1]
    assert float(rows[1][heading.index(key)]) == pytest.approx(earlier[key])
    heading, *rows = exported("weight-curves", "--model", model, "--steps", 50)[0]
    weights = np.concatenate([np.ravel(each) for each in printed["weights"]])
    assert sorted(map(float, rows[-1][2:])) == pytest.approx(sorted(weights))
    assert len(set(heading)) == len(heading)


def test_the_proof_as_csv_keeps_between_its_limits(command, write, tmp_path):
    file, out = write("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n", "or.csv"), tmp_path / "out.csv"
    assert (
        "It has: scores, confusion, curves" in command("export", file, out, "--table", "proof")[2]
    )
    options = "--set", "rule=online", "--set", "initial_weights=zeros"
    command("export", file, out, "--table", "proof", *options)
    rows = np.loadtxt(out, delimiter=",", skiprows=1, encoding="utf-8-sig")
    assert rows[:, 0].tolist() == list(range(command("run", file, *options)[1]["updates"] + 1))
    assert (np.diff(rows[:, 1:]) > -1e-9).all()
