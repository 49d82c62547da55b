"""A teacher's own exercise stays theirs, and a student's results are not overread."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from gui.export.figure import Figure
from gui.export.worksheet import worksheets
from gui.open_tabs import TABS
from models.export.assignment import Assignment
from models.export.tables import unseen_table
from models.progress import watching
from models.run.diagnosis import Common
from models.run.scores import Prediction, Score
from models.som.clusters import node_clusters
from tests.gui.test_worksheet import pages
from tests.helpers import GATE, experiment


def typed(*arguments, **settings):
    made = experiment(*arguments, scaling="none", **settings)
    return made.started_from(made.learner().start().weights.round(1))


@pytest.mark.parametrize(
    ("model", "own"),
    [
        ("mlp", {"hidden": (3,), "decay": 0.9}),
        ("som", {"rows": 1, "columns": 3, "neighbourhood": "gaussian", "radius": 2}),
    ],
)
def test_versions_keep_the_rule_of_a_typed_exercise(model, own):
    exercise = typed(model, GATE, [-1, 1, 1, -1], **own)
    for problem in Assignment(exercise, "", 2, versions=2).problems():
        assert {key: getattr(problem.experiment.settings, key) for key in own} == own


@pytest.mark.parametrize(("labels", "head"), [("1231", "x2 y"), ("abca", "x2 class y")])
def test_three_classes_are_named_once_and_every_sample_has_its_step(app, tmp_path, labels, head):
    exercise = typed("perceptron", GATE, list(labels), multiclass=True, rule="online")
    assignment = Assignment.usual(exercise, "")
    assert assignment.steps == 4
    path = tmp_path / "a.pdf"
    path.write_bytes(worksheets(assignment, assignment.problems(), path)[path])
    assert head.replace(" ", "") in pages(path)[0].replace(" ", "")


def test_another_number_of_clusters_needs_no_second_search():
    weights, reports = np.random.RandomState(64).rand(20, 3), []
    node_clusters(weights, 2)
    with watching(reports.append):
        assert len(set(node_clusters(weights.copy(), 5))) == 5
    assert not reports


@pytest.mark.parametrize(("wrong", "overfits"), [(4, False), (12, True)])
def test_a_few_more_wrong_test_rows_are_not_overfitting(app, wrong, overfits):
    """Of 86 test rows, one was wrong in the first epoch."""
    scene = (
        app.open(experiment("perceptron", GATE, [-1, 1, 1, -1], epochs=12))
        .press("End")
        .session.scene
    )
    truth = np.zeros(86, int)
    test = Score(Prediction(classes=(np.arange(86) < wrong).astype(int)), truth, None)
    early = scene.summary.steps <= 1
    curves = {
        "test_error": np.where(early, 1 / 86, wrong / 86),
        "training_error": np.where(early, 0.1, 0),
    }
    seen = replace(
        scene, frame=replace(scene.frame, test=test), summary=replace(scene.summary, curves=curves)
    )
    assert (seen.diagnoses[0].kind is Common.OVERFITS) == overfits


def test_a_test_row_is_exported_with_its_cluster(app):
    rows = [[0, 0], [0, 1], [9, 9], [9, 8]] * 2
    start = [[0, 0], [0, 1], [9, 9]]
    made = typed("som", rows, rows=1, columns=3, radius=0, clusters=2, hold_out=0.5)
    table = unseen_table(made.edited({"initial_weights": start}), 0).decode("utf-8-sig")
    found = [(row["x1"], row["cluster"]) for row in csv.DictReader(table.splitlines())]
    assert set(found) == {("0", "1"), ("9", "2")}


def test_a_picture_of_the_results_asks_for_no_click(app):
    shown = app.press("End").view("results")
    assert shown.caption.text().endswith("predicted one. Click a cell.")
    with Figure(TABS["perceptron"], "results", app.session.scene) as figure:
        assert figure.view.caption.text().endswith("predicted one.")


def test_longer_class_names_get_their_room(app):
    app.press("End").open(experiment("perceptron", GATE, ["Chinstrap", "Adelie"] * 2)).press("End")
    header = app.view("results").grid.verticalHeader()
    assert header.width() > header.fontMetrics().horizontalAdvance("Chinstrap")
    grid = app.example("clouds-online").press("End").slots.view("results").grid
    app.example("iris-setosa").press("End")
    assert grid.viewport().x() == grid.verticalHeader().geometry().right() + 1


@pytest.mark.parametrize(("steps", "said"), [(6, False), (8, True)])
def test_the_key_says_when_there_is_no_line(app, tmp_path, steps, said):
    """Fausett's AND has the weights (0, 1) after step 6, and (0, 0) after step 8."""
    book = {"rule": "online", "at_zero": "wrong", "dead_zone": 0.2, "learning_rate": 1}
    rows = [[1, 1], [1, 0], [0, 1], [0, 0]]
    exercise = experiment("perceptron", rows, [1, -1, -1, -1], initial_weights=[0, 0, 0], **book)
    assignment, key = Assignment(exercise, "", steps), tmp_path / "a-key.pdf"
    key.write_bytes(worksheets(assignment, assignment.problems(), tmp_path / "a.pdf")[key])
    assert ("there is no line" in pages(key)[0]) == said
