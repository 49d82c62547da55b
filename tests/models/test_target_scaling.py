"""Numeric targets of any size are learned, and the results are in the data's units."""

import csv
import io
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn import datasets
from sklearn.compose import TransformedTargetRegressor
from sklearn.metrics import r2_score
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import MinMaxScaler, StandardScaler, scale

from models.commands import report
from models.data.dataset import Dataset
from models.data.scaling import scaled_columns
from models.export.exercise import by_hand
from models.export.script import write_script
from models.export.tables import results_table, steps_table, unseen_table
from models.mlp.blackboard import MlpBlackboard
from models.mlp.learner import Mlp
from models.mlp.worksheet import MlpWorksheet
from models.registry import board_of
from models.run.experiment import Experiment
from models.run.snapshot import Snapshot
from models.storage import chalk
from models.working.board import BoardOptions
from tests.helpers import GATE, XOR, experiment
from tests.models.test_working import check_step, frames, lines

X = np.arange(8.0)[:, None]
T = np.column_stack([3000 + 410 * X[:, 0], 1e-4 * np.sin(X[:, 0])])
NOISE = np.random.RandomState(7).normal(size=(90, 3))
TABLES = {
    "years": (2000 + X, 12.5 * X**2),
    "tiny targets": (X / 7, 1e-4 * (X + 1)),
    "tiny features": (X * 1e-5, X / 7),
    "shares of large features": (100 + 10 * X, X / 7),
    "narrow targets": (X / 7, 0.5 + X / 1000),
    "huge offset": (X, 1e9 + np.sqrt(X)),
    "unlike sizes": (X, T),
    "two rows": (X[:2], T[:2, :1]),
    "thousands": (NOISE, 5000 + 900 * NOISE[:, :1] * NOISE[:, 1:2]),
    "linnerud": datasets.load_linnerud(return_X_y=True),
}


def regression(x, t, **settings):
    return Experiment.of(Mlp, replace(Dataset.of(x), targets=np.array(t, float)), settings)


@pytest.fixture
def opened(command, tmp_path):
    def opened(x, t, *options):
        path, names = tmp_path / "t.csv", [f"t{i}" for i in range(t.shape[1])]
        features = [f"x{i + 1}" for i in range(x.shape[1])]
        header = ",".join(features + names)
        np.savetxt(path, np.hstack([x, t]), "%.15g", ",", header=header, comments="")
        roles = "--features", ",".join(features), "--targets", ",".join(names)
        return command("run", path, *roles, *options)[1]

    return opened


@pytest.mark.sample(4)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", TABLES)
def test_an_opened_table_is_fitted_as_well_as_by_scikit_learn(name, opened):
    x, t = TABLES[name]
    peer = TransformedTargetRegressor(MLPRegressor(random_state=0), transformer=StandardScaler())
    result = opened(x, t)
    assert result["status"] == "finished"
    assert (
        r2_score(t, result["outputs"]) >= peer.fit(scale(x), t.squeeze()).score(scale(x), t) - 0.03
    )


@pytest.mark.parametrize("value", [0, 1e-4, -3, 7e8])
def test_constant_targets_are_learned(value, opened):
    outputs = opened(X, np.full_like(X, value))["outputs"]
    assert np.ravel(outputs) == pytest.approx(value, rel=0.02, abs=0.02 * (value == 0))


def test_a_gate_with_targets_of_0_and_1_keeps_the_defaults(opened):
    result = opened(np.array(GATE), np.array([[0], [1], [1], [0]]))
    assert result["table"]["starting_settings"] == {}


def test_typed_weights_are_never_given_scaled_targets(opened):
    typed = f"initial_weights={[[[0, 1]] * 4, [[1] * 5]]}"
    settings = opened(X, T[:, :1], "--set", typed)["settings"]
    assert (settings["scaling"], settings["target_scaling"]) == ("none", "none")


def test_a_sigmoid_output_that_was_asked_for_gets_targets_that_it_can_reach(opened):
    assert r2_score(T[:, :1], opened(X, T[:, :1], "--set", "output=sigmoid")["outputs"]) > 0.95


@pytest.mark.parametrize(("kind", "peer"), [("minmax", MinMaxScaler), ("standard", StandardScaler)])
def test_the_run_is_that_on_targets_scaled_beforehand(kind, peer):
    shared, scaler = {"output": "linear", "learning_rate": 0.02, "epochs": 5}, peer().fit(T)
    own = report.run(regression(X, T, target_scaling=kind, **shared))
    plain = report.run(regression(X, scaler.transform(T), **shared))
    assert own["outputs"] == pytest.approx(scaler.inverse_transform(plain["outputs"]), rel=1e-9)
    assert own["cost"] == pytest.approx(plain["cost"])


def test_the_rounded_scale_has_round_numbers():
    """The means are 4435 and 6.9e-6, and the deviations 939 and 6.7e-5."""
    found = scaled_columns(T, "rounded")
    assert (found.offset.tolist(), found.unit.tolist()) == ([4000, 0], [1000, 5e-5])


@pytest.mark.parametrize("size", [5e-324, 1e-200, 1e200, 1.7e308])
def test_targets_of_extreme_size_stay_finite(size):
    assert np.isfinite(scaled_columns(np.array([[size], [size], [0]]), "rounded").x).all()


def test_the_setting_is_kept_and_ignored_where_it_does_not_apply():
    numbers = regression(X, T, target_scaling="standard")
    labels = numbers.edited({}, Dataset.of(GATE, XOR))
    applies = numbers.settings.declared()["target_scaling"].applies
    assert applies(numbers.settings)
    assert not applies(labels.settings)
    assert not applies(numbers.edited({"activation": "step"}).settings)
    assert labels.settings.target_scaling == "standard"
    assert report.run(labels, 9)["cost"] == report.run(experiment("mlp", GATE, XOR), 9)["cost"]


SCALED = regression(
    X, T, output="linear", target_scaling="rounded", learning_rate=0.02, epochs=3, hold_out=0.25
)


def test_a_saved_file_keeps_the_scaling():
    file = chalk.pack(Snapshot(SCALED))
    assert file.format == 3
    assert report.run(chalk.unpack(file).experiment)["cost"] == report.run(SCALED)["cost"]


def test_the_exports_are_in_the_datas_units():
    def column(table, name):
        rows = csv.DictReader(io.StringIO(table(SCALED, sys.maxsize).decode("utf-8-sig")))
        return [float(row[name] or "nan") for row in rows]

    result, printed = report.run(SCALED), []
    first, last = map(np.array, result["weights"])
    by_formula = 4000 + 1000 * (np.tanh(first[:, 0] + X * first[:, 1]) @ last[0, 1:] + last[0, 0])
    tested = np.array(result["test"]["held_out"]) - 1
    trained = np.delete(by_formula, tested)
    assert result["outputs"][:, 0] == pytest.approx(trained)
    assert result["test"]["outputs"][:, 0] == pytest.approx(by_formula[tested])
    assert column(results_table, "o₁") == pytest.approx(trained)
    assert column(unseen_table, "o1") == pytest.approx(by_formula[tested])
    assert column(steps_table, "t₁, scaled")[1] == -1
    exec(write_script(SCALED, sys.maxsize), names := {"print": printed.append})
    assert printed == [result["weights"]]
    assert names["predictions"][:, 0] == pytest.approx(trained)


@pytest.mark.parametrize("rule", ["online", "batch"])
@pytest.mark.parametrize("kind", ["minmax", "standard", "rounded"])
def test_every_line_on_the_blackboard_is_true(kind, rule):
    check_step(SCALED.edited({"target_scaling": kind, "rule": rule}), 2)


def test_the_blackboard_and_the_worksheet_say_how_the_target_is_scaled():
    run = regression([[0], [1]], [[37], [47]], output="linear", target_scaling="rounded")
    run = run.edited({"hidden": [1], "initial_weights": [[[0, 1]], [[0.5, 2]]]})
    said = [line for frame in frames(run, 1) for line in lines(board_of(frame, BoardOptions()))]
    said = [" ".join(line.split()) for line in said]
    assert any("scaled" in line and line.endswith("(37 − 40) / 5 = −0.6") for line in said)
    assert any("units" in line and line.endswith("= 42.5") for line in said)
    learner = by_hand(run).learner()
    worksheet = MlpWorksheet(MlpBlackboard.of(learner, learner.start()))
    assert "The targets t are scaled: in the data's units, each is 40 + 5 × t." in worksheet.step()
