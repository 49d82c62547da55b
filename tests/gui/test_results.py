import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from gui.plots.canvas import Plot
from models.examples import EXAMPLES
from tests.gui.driver import cells, choosing, plain
from tests.gui.inspection import painted, visible
from tests.helpers import GATE, OR, experiment

LINE = np.column_stack([np.arange(1.0, 13), np.arange(12) % 3])
SIDES = ["low"] * 6 + ["high"] * 6
# It calls x₁ < 4.5 low, and hardly learns.
FIXED = {"initial_weights": [4.5, -1, 0], "learning_rate": 1e-9, "epochs": 1}


def click(app, grid, row, column):
    grid.clicked.emit(grid.model().index(row, column))
    return app.settle()


def test_results_take_the_blackboards_place_at_the_end_only(app):
    assert app.example("clouds-online").slots.upper.view.key == "board"
    assert app.press("End").slots.upper.view.key == "results"
    assert "40 of 40 right (100%)" in plain(app.slots.upper.view.scores.text())
    assert app.click(app.slots.to_board).slots.upper.view.key == "board"
    assert app.slots.to_results.isVisible()
    app.slots.to_results.trigger()
    assert app.settle().slots.upper.view.key == "results"
    assert app.press("Left").slots.upper.view.key == "board"
    assert app.press("End", "Ctrl+R").slots.upper.view.key == "board"


def test_a_cell_marks_and_lists_its_samples(app):
    results = app.open(experiment("perceptron", LINE, SIDES, **FIXED)).press("End").view("results")
    assert cells(results.grid) == [["4", "2"], ["0", "6"]]
    click(app, results.grid, 0, 1)
    assert plain(results.caption.text()) == "low, predicted as high: #5, #6"
    assert app.points("marked").tolist() == LINE[4:6].tolist()
    assert not len(click(app, results.grid, 0, 1).points("marked"))


def test_a_small_matrix_fills_its_room_and_answers_to_the_keys(app):
    results = app.open(experiment("perceptron", LINE, SIDES, **FIXED)).press("End").view("results")
    assert 0 <= results.spare_height() < 2
    results.grid.setFocus(Qt.FocusReason.TabFocusReason)
    app.press("Right", "Return")
    assert plain(results.caption.text()) == "low, predicted as high: #5, #6"
    app.session.set({"hold_out": 0.5})
    app.settle().pick(results.chooser, "Each test row")
    assert results.grid.rowHeight(0) == results.grid.rowHeight(5)


def test_held_out_rows_are_hollow_and_keep_their_numbers(app):
    app.open(experiment("perceptron", LINE, SIDES, hold_out=0.5, **FIXED)).press("End")
    solid, hollow = (app.points(tag)[:, 0].tolist() for tag in ("samples", "test"))
    assert (len(hollow), sorted(solid + hollow)) == (6, LINE[:, 0].tolist())
    results, missed = app.slots.upper.view, [f"#{x:g}" for x in hollow if x in (5, 6)]
    click(app, results.grid, 0, 1)
    assert plain(results.caption.text()).endswith(": " + ", ".join(missed))
    assert f"Test rows: {6 - len(missed)} of 6 right" in app.status
    legend = plain(app.view("curves").charts[0].legend.text())
    assert "training, % wrong" in legend
    assert "test, % wrong" in legend


def test_the_tools_edit_the_row_under_the_pointer(app):
    app.open(experiment("perceptron", LINE, SIDES, hold_out=0.5))
    hollow, solid = app.points("test")[0], app.points("samples")[-1]
    app.tool("Erase").drag(hollow).drag(solid)
    assert set(LINE[:, 0]) - set(app.session.experiment.source.x[:, 0]) == {hollow[0], solid[0]}


def test_test_points_are_drawn_moved_and_undone(app):
    weights = app.open(experiment("perceptron", GATE, OR)).press("End").weights
    app.pick(app.plane.tools.classes, "+1, test").drag((0.5, 0.5), (0.7, 0.8))
    assert app.points("test") == pytest.approx(np.array([[0.7, 0.8]]), abs=0.02)
    assert (app.weights, app.data.test.labels) == (weights, ("1",))
    assert not len(app.press("Ctrl+Z").points("test"))


def test_a_second_file_is_opened_and_removed(app, tmp_path):
    (tmp_path / "new.csv").write_text("x2,x1\n0,2\n0,9\n")
    app.open(experiment("perceptron", LINE, SIDES, **FIXED)).press("End")
    app.answering(choosing(tmp_path / "new.csv"))
    assert cells(app.menu("Open test rows…").slots.upper.view.grid) == [["low"], ["high"]]
    assert app.menu("Remove the test rows").data.test is None


def test_a_map_lists_the_samples_of_its_nodes_and_clusters(app):
    nodes = {"rows": 1, "columns": 3, "initial_weights": [[1], [3], [10]], "learning_rate": 1e-9}
    app.open(experiment("som", [[1], [3], [10], [11]], epochs=1, **nodes)).press("End")
    grid = app.view("results").grid
    assert cells(grid) == [["1", "#1"], ["1", "#2"], ["2", "#3, #4"]]
    app.session.set({"clusters": 2})
    app.settle()
    assert cells(grid) == [["2", "#1, #2"], ["2", "#3, #4"]]


def test_a_large_map_shows_counts_and_bars_by_class_and_no_sample_numbers(app):
    results = app.example("iris-map").press("End").slots.upper.view
    distances = np.linalg.norm(app.frame.learner.x[:, None] - app.frame.state.weights, axis=2)
    winners = distances.argmin(axis=1)
    counts = np.bincount(winners, minlength=100)
    assert np.array(cells(results.grid), dtype=int).ravel().tolist() == counts.tolist()
    node = int(counts.argmax())
    parts = results.grid.content.cell(*divmod(node, 10)).parts
    classes = np.bincount(app.data.y[winners == node])
    assert [share for share, _colour in parts] == pytest.approx(classes[classes > 0] / counts.max())
    click(app, results.grid, *divmod(node, 10))
    assert f"node {node + 1}: {counts.max()} samples" in plain(results.caption.text())
    assert not [w.text for w in painted(app.window) if "#" in w.text]


def test_a_large_matrix_is_shaded_by_share_and_counts_the_chosen_cell(app):
    x, sides = np.arange(1.0, 41)[:, None] * (1, 0), ["low"] * 20 + ["high"] * 20
    results = app.open(experiment("perceptron", x, sides, **FIXED)).press("End").slots.upper.view
    assert cells(results.grid) == [["4", "16"], ["0", "20"]]
    few, all_ = (QColor(results.grid.content.cell(i, i).fill).alpha() for i in (0, 1))
    assert 0 < few < all_
    click(app, results.grid, 0, 1)
    assert plain(results.caption.text()) == "low, predicted as high: 16 samples"
    assert len(app.points("marked")) == 16


def test_a_regression_is_pictured_as_output_against_target(app):
    results = app.example("regression").press("End").slots.upper.view
    (plot,) = visible(results, Plot)
    (dots,) = (shape for shape in plot.over.shapes if shape.tag == "samples")
    assert dots.points[:, 0] == pytest.approx(app.data.targets[:, 0])
    assert dots.points[:, 1] == pytest.approx(app.frame.metrics.outputs[-1][:, 0])
    assert app.drag(dots.points[12], on=plot).scene.view.chosen.index == 12
    assert app.pick(results.chooser, "Each sample").slots.upper.view.grid.isVisible()
    assert not plot.isVisible()


@pytest.mark.parametrize("name", ["iris-setosa", "iris-classes"])
def test_try_names_the_class(app, name):
    app.example(name).press("End").click(app.button("Try"))
    assert "Predicted class: setosa" in app.type(app.plane.tools.entry, "5 3.4 1.5 0.2").board


def test_scaled_axes_read_in_the_datas_units(app):
    x = [[1000, 0], [3000, 1], [5000, 2]]
    app.open(experiment("perceptron", x, [1, 1, -1], scaling="minmax", notation="hagan"))
    axis = app.plane.plot.getAxis("bottom")
    spacing, places = axis.tickValues(0, 1, 600)[0]
    ticks = dict(zip(axis.tickStrings(places, 1, spacing), places, strict=True))
    assert (ticks["2000"], ticks["4000"], axis.labelText) == (0.25, 0.75, "p₁")


def test_the_status_tells_of_overfitting(app):
    app.open(EXAMPLES["overfitting"].open().experiment)
    assert "overfits" not in app.status
    assert app.press("End").status.startswith("It overfits.")


@pytest.mark.parametrize("example", ["lvq", "listed-pulls"])
def test_the_table_comes_to_rest_at_every_width(app, monkeypatch, example):
    """Its scroll bars come and go with its columns, so they must not resize those in turn."""
    results, fills = app.example(example).view("results"), []
    fill = type(results)._fill_room

    def counted(self):
        fills.append(self.grid.width())
        if fills.count(fills[-1]) < 20:  # An endless loop would hang the test.
            fill(self)

    monkeypatch.setattr(type(results), "_fill_room", counted)
    for width in range(240, 330, 3):
        results.grid.setFixedSize(width, 300)
        for _turn in range(30):
            QApplication.processEvents()
        assert 0 < fills.count(width) < 10
        assert not results.grid.horizontalScrollBar().isVisible() or width < 280
