"""Steps with only its updates, its scroll bar, and vectors typed without brackets."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.data.samples import Samples
from gui.workbench.initial_weights import InitialWeights
from models.run.clock import END
from models.run.snapshot import Snapshot, ViewState
from models.storage.document import Document, Version
from tests.gui.driver import cells
from tests.gui.test_steps import ONLINE, type_cells
from tests.gui.test_typed_as_meant import shown
from tests.gui.test_typed_as_meant import table as table
from tests.helpers import GATE, OR, experiment


def switch(steps):
    menu = steps.options
    menu.aboutToShow.emit()
    offered = (each for each in menu.actions() if each.isVisible())
    return next((each for each in offered if "update" in each.text()), None)


def test_only_the_updates_are_listed_copied_and_clicked(app):
    """In whole numbers, OR updates in steps 1, 2, 5, 7 and 9."""
    run = ONLINE.edited({"learning_rate": 1, "initial_weights": [0, 0, 0]})
    steps = app.open(run).press("End").view("steps", central=True)
    switch(steps).trigger()
    app.settle()
    assert [row[0] for row in cells(steps.grid)] == ["0", "1", "2", "5", "7", "9"]
    steps.copy()
    copied = [line.split("\t")[0] for line in QApplication.clipboard().text().splitlines()]
    assert copied == ["step", "0", "1", "2", "5", "7", "9"]
    steps.grid.clicked.emit(steps.grid.model().index(3, 0))
    assert app.settle().frame.position == (5, 4)
    switch(steps).trigger()
    app.settle()
    assert len(cells(steps.grid)) == 6


def test_it_is_not_offered_where_every_step_updates(app):
    run = experiment("perceptron", GATE, OR, rule="online", activation="sigmoid", epochs=2)
    assert switch(app.open(run).press("End").view("steps", central=True)) is None


def test_the_last_column_is_in_sight_after_another_experiment(launch):
    app, zeros = launch(1280, 720), [[[0] * 3] * 2, [[0] * 3]]
    for x, hidden, weights in (
        ([[1], [0]], 1, "random"),
        ([[1, 2], [0, 1]], 2, "random"),
        ([[0, 0], [0, 0]], 2, zeros),
    ):
        settings = {"activation": "sigmoid", "epochs": 1, "initial_weights": weights}
        run = experiment("mlp", x, [1, 0], hidden=[hidden], **settings)
        snapshot = Snapshot(run, END, ViewState(central="steps"))
        app.window.tabs.resume(Version(snapshot, Document(kept=None), by_hand=True))
        grid = app.settle().slots.view("steps").grid
        QTest.qWait(40)
        header = grid.horizontalHeader()
        assert header.length() - header.offset() == grid.viewport().width()


def test_a_vector_in_the_check_fills_its_row(app):
    sheet = app.open(ONLINE).press("Ctrl+K").slots.view("steps").sheet
    type_cells(app, "0,375", "1, -1, -0.4 0 0")
    assert cells(sheet.grid)[1][6:12] == ["0,375 ✓", "1 ✓", "-1 ✓", "-0.4 ✓", "0 ✓", "0 ✓"]
    type_cells(app, "1,000")
    assert cells(sheet.grid)[1][8] == "-1 ✓"


@pytest.mark.parametrize(
    ("kind", "text", "wanted"),
    [
        (InitialWeights, "1 2 3", "1; 2; 3"),
        (InitialWeights, "0,5", "0.5; 0.0; 0.0"),
        (InitialWeights, "0,5 1,5 2", "0.5; 1.5; 2.0"),
        (Samples, "3,4,-1", "3 4 −1"),
        (Samples, "0,5", "0.5 0 −1"),
    ],
)
def test_a_vector_needs_no_brackets(table, kind, text, wanted):
    assert shown(table(kind, "perceptron", {}, (0, 0), text, pasted=False)) == wanted
