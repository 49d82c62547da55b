import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from models.commands.opening import TableOptions, read_file
from models.commands.report import run
from models.data import editing
from models.data.dataset import Dataset
from models.data.unseen import UnseenRows
from models.errors import InputError
from models.examples import EXAMPLES
from models.export.tables import results_table, unseen_table
from models.registry import MODELS
from models.run.clock import END
from models.run.curves import overfit_since
from models.run.experiment import Experiment
from models.run.snapshot import Snapshot
from models.run.timeline import Timeline
from models.storage import chalk
from models.tables.matching import read_test_rows
from tests.helpers import experiment, frame_bits

TRAINING = "size,colour,kind\n" + "".join(
    f"{i % 7 + 10 * (i % 2)},{['red', 'green', 'blue'][i % 3]},{'ab'[i % 2]}\n" for i in range(30)
)


def blobs(seed, rows=60, classes=3):
    random = np.random.RandomState(seed)
    y = random.permutation(np.arange(rows) % classes)
    return random.normal(y[:, None], 1, (rows, 3)) * (1, 10, 100), np.array(list("abc"))[y]


def rows_of(table):
    return list(csv.DictReader(table.decode("utf-8-sig").splitlines()))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("model", MODELS)
def test_test_rows_change_no_bit_of_a_run(model, seed):
    random, (x, y) = np.random.RandomState(seed), blobs(seed, 10 + 9 * seed)
    settings = {"epochs": 3, "seed": seed, "scaling": ("none", "minmax", "standard")[seed % 3]}
    settings |= {
        "rule": ("online", "batch")[seed % 2],
        "order": random.choice(["fixed", "shuffled"]),
    }
    data = replace(
        Dataset.of(x, y), test=UnseenRows.of(random.normal(0, 1e6, (4, 3)), list("abcz"))
    )
    tested = Experiment.of(MODELS[model], data, settings | {"hold_out": random.uniform(0.2, 0.8)})
    kept = np.delete(np.arange(len(x)), tested.data.test.held_out)
    assert len(kept) < len(x)
    plain = Experiment.of(MODELS[model], Dataset.of(x[kept]).labelled(y[kept]), settings)
    for position in (plain.clock.after(2), END):
        first, second = (frame_bits(Timeline(each).seek(position)) for each in (tested, plain))
        assert first == second


@pytest.mark.parametrize("share", [0.1, 0.25, 0.5, 0.9])
def test_each_class_gives_its_share_and_keeps_its_first_row(share):
    y = ["a"] * 40 + ["b", "c"] * 20 + ["alone"]
    x = np.arange(81.0)[:, None]
    held, again = (
        experiment("som", x, y, hold_out=share, seed=s).data.test.held_out for s in (0, 5)
    )
    assert held == again
    assert not {0, 40, 41, 80} & set(held)
    assert [sum(y[k] == name for k in held) for name in "abc"] == [
        40 * share,
        20 * share,
        20 * share,
    ]


@pytest.mark.parametrize(
    ("model", "settings"),
    [("perceptron", {}), ("perceptron", {"multiclass": True}), ("mlp", {}), ("som", {})],
)
def test_scores_are_those_of_scikit_learn(model, settings):
    x, y = blobs(1)
    tested = experiment(model, x, y, hold_out=0.4, scaling="standard", epochs=5, **settings)
    report, frame = run(tested), Timeline(tested).seek(END)
    test, positive = report["test"], tested.settings.positive
    held = np.array(test["held_out"]) - 1
    y = y if positive is None else np.where(y == positive, y, f"not {positive}")
    names = sorted(set(y))
    matrix = metrics.confusion_matrix(y[held], test["predicted"], labels=names)
    assert [[test["confusion"][t][p] for p in names] for t in names] == matrix.tolist()
    assert 0 < test["wrong"] == metrics.zero_one_loss(y[held], test["predicted"], normalize=False)
    assert frame.test.accuracy == pytest.approx(metrics.accuracy_score(y[held], test["predicted"]))
    wanted = metrics.accuracy_score(np.delete(y, held), report["predicted"])
    assert frame.training.accuracy == pytest.approx(wanted)
    assert wanted > 0.6


@pytest.mark.parametrize("model", MODELS)
def test_a_training_row_given_as_a_test_row_gets_the_same_answer(model):
    x, y = blobs(2)
    data = replace(Dataset.of(x, y), test=UnseenRows.of(x[:20]))
    report = run(Experiment.of(MODELS[model], data, {"scaling": "minmax", "epochs": 20}))
    assert report["test"]["predicted"] == report["predicted"][:20]
    assert len(set(report["predicted"][:20])) > 1
    assert "wrong" not in report["test"]


def test_regression_errors_are_those_of_scikit_learn():
    x = blobs(3)[0]
    data = replace(Dataset.of(x), targets=np.column_stack([np.sin(x[:, 0]), x[:, 1] / 30]))
    settings = {"hold_out": 0.3, "scaling": "standard", "epochs": 5, "output": "linear"}
    test = run(Experiment.of(MODELS["mlp"], data, settings | {"learning_rate": 0.05}))["test"]
    pair = data.targets[np.array(test["held_out"]) - 1], test["outputs"]
    assert test["rmse"] ** 2 == pytest.approx(metrics.mean_squared_error(*pair))
    assert test["mae"] == pytest.approx(metrics.mean_absolute_error(*pair))
    assert test["r2"] == pytest.approx(metrics.r2_score(*pair))


def test_a_map_asks_the_nearest_node_that_won_a_row():
    data = Dataset.of([[0], [0], [10], [10], [10]], "baabb")
    data = replace(data, test=UnseenRows.of(np.array([[4.0], [6.0]])))
    settings = {"rows": 1, "columns": 3, "initial_weights": [[0], [5], [10]]}
    report = run(Experiment.of(MODELS["som"], data.labelled("baabb", "ab"), settings), steps=0)
    assert (report["test"]["winners"].tolist(), report["test"]["predicted"]) == ([2, 2], ["a", "b"])
    assert report["test"]["quantization_error"] == 1


def opened(command, tmp_path, test, training=TRAINING):
    (tmp_path / "a.csv").write_text(training, "utf-8")
    (tmp_path / "b.csv").write_text(test, "utf-8")
    features = "--features", "1,2"
    return command("run", tmp_path / "a.csv", *features, "--test", tmp_path / "b.csv")


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("size,colour,kind\n1,red,a\n15,red,a\n", 1),
        ("Kind;note;COLOUR;Size\nA;x;Red;1\nA;y;red;15\n", 1),
        ("1,red,a\n15,red,a\n", 1),
        ("size,colour,kind\n1,red,\n,red,a\n15,red,b\n", 0),
        ("colour,size\nred,1\nblue,15\n", None),
    ],
)
def test_a_second_table_is_matched_to_the_first(command, tmp_path, text, wrong):
    test = opened(command, tmp_path, text)[1]["test"]
    assert (test["predicted"], test.get("wrong")) == (["a", "b"], wrong)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("length,colour\n1,red\n2,red\n", ["size", "length"]),
        ("1\n2\n", ["size", "colour"]),
        ("size,colour\n1,red\nbig,red\n3,red\n", ["Row 3", "big"]),
        ("size,colour\n1,R\n2,G\n3,blue\n", ["colour", "“R”, “G”", "green"]),
    ],
)
def test_a_table_that_does_not_match_is_told_why(command, tmp_path, text, words):
    status, _report, message = opened(command, tmp_path, text)
    assert status
    assert all(word in message for word in words)


def test_a_column_of_two_words_must_be_spelt_alike_in_both_tables(write):
    data = replace(Dataset.of([[0], [1]]), features=("sex=male",))
    assert read_test_rows(write("sex\nMale\nfemale\n", "a.csv"), data).x.tolist() == [[1], [0]]
    with pytest.raises(InputError, match="“M”, “F”"):
        read_test_rows(write("sex\nM\nF\n", "b.csv"), data)


PRICES = "price,size,floor\n10,1,7\n20,2,8\n30,3,9\n"


@pytest.mark.parametrize(
    ("training", "features", "text", "targets"),
    [
        (PRICES, "size", "price,size,floor\n40,4,1\n50,5,2\n", [[40], [50]]),
        (PRICES, "size", "Size,PRICE,floor\n4,40,1\n5,50,2\n", [[40], [50]]),
        (PRICES, "size", "size,floor\n4,1\n5,2\n", None),
        (PRICES, "2,3", "40,4,1\n50,5,2\n", [[40], [50]]),
        (PRICES.split("\n", 1)[1], "2,3", "40,4,1\n50,5,2\n", [[40], [50]]),
    ],
)
def test_test_targets_come_from_the_same_column(write, training, features, text, targets):
    saved = write("", "a.chalk")
    options = TableOptions(targets="1", features=features)
    chalk.save(saved, read_file(write(training, "a.csv"), options)({}).snapshot)
    tested = read_file(saved, TableOptions(), write(text, "b.csv"))({})
    test = tested.snapshot.experiment.source.test
    assert test.x[:, 0].tolist() == [4, 5]
    assert (None if test.targets is None else test.targets.tolist()) == targets


def test_the_targets_that_are_left_keep_their_columns(write):
    opened = read_file(write(PRICES, "a.csv"), TableOptions(targets="price,floor"))({})
    data = editing.without_targets(opened.snapshot.experiment.source, [1])
    assert read_test_rows(write(PRICES, "b.csv"), data).targets.tolist() == [[10], [20], [30]]


def test_an_experiments_test_table_takes_an_encoding_and_a_decimal_mark(write):
    saved = write({"format": 2, "model": "som", "data": {"x": [[0, 0], [1, 1]]}})
    table = write("长;宽\n1,250;2,500\n".encode("gbk"), "b.csv")
    tested = read_file(saved, TableOptions(encoding="gbk", decimal=","), table)({})
    assert tested.snapshot.experiment.source.test.x.tolist() == [[1.25, 2.5]]


def test_test_rows_are_saved_and_follow_their_features(tmp_path):
    x, y = blobs(4, 12)
    data = replace(Dataset.of(x, y), test=UnseenRows.of(x[:2] + 1, ["b", None], ["p", ""]))
    tested = Experiment.of(MODELS["som"], data, {"hold_out": 0.5})
    tested = tested.edited({}, editing.without_features(data, [1]))
    chalk.save(tmp_path / "a.chalk", Snapshot(tested))
    saved = json.loads((tmp_path / "a.chalk").read_text("utf-8"))["data"]
    assert len(saved["x"]) == 12
    assert saved["test"] == {"x": (x[:2, ::2] + 1).tolist(), "y": ["b", None], "names": ["p", ""]}
    assert chalk.load(tmp_path / "a.chalk").experiment.data.test.labels[6:] == ("b", None)


def test_the_csv_files_number_rows_as_the_table_does():
    x, y = np.arange(1.0, 21)[:, None], ["low"] * 10 + ["high"] * 10
    tested = experiment("som", x, y, hold_out=0.2, epochs=5)
    training, test = (rows_of(table(tested, 10**6)) for table in (results_table, unseen_table))
    assert (len(training), len(test)) == (16, 4)
    assert all(row["row"] == row["x1"] for row in training + test)
    assert all(row["predicted"] == row["y"] for row in training)


@pytest.mark.parametrize(("name", "overfits"), [("overfitting", True), ("moons", False)])
def test_only_a_rising_test_error_is_overfitting(name, overfits):
    example = EXAMPLES[name].open().experiment
    timeline = Timeline(example if overfits else example.edited({"hold_out": 0.3}))
    step = timeline.seek(END).state.step
    assert (overfit_since(timeline.summary(), step, 0.03) is not None) == overfits
    assert overfit_since(timeline.summary(), step // 50, 0.03) is None
