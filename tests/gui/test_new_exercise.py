"""Exercises are typed by keys alone, and read off the Steps view."""

import json
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.shell.new_exercise import NewExercise
from gui.workbench.own_symbols import SymbolsDialog
from tests.gui.driver import cells, clicking
from tests.helpers import experiment

WORKED = json.loads(
    (Path(__file__).parents[1] / "fixtures/worked-examples.json").read_text("utf-8")
)
EXPECTED = {case["name"]: case["expect"] for case in WORKED}


def keys(app, text):
    """↵ is Enter, → is Tab and ↓ the arrow."""
    named = {"↵": Qt.Key.Key_Return, "→": Qt.Key.Key_Tab, "↓": Qt.Key.Key_Down}
    for key in text:
        QTest.keyClick(QApplication.focusWidget(), named.get(key, key))
        QApplication.processEvents()
    return app


def paste(app, text):
    QApplication.clipboard().setText(text)
    return app.press("Ctrl+V")


def begin(app, tab):
    dialog = app.press(tab, "Ctrl+E").window.findChild(NewExercise)
    app.activate(dialog)
    return dialog


def last_row(app):
    app.activate(app.window)
    view = app.settle().settle().slots.centre.view
    assert view.key == "steps"
    content = view.grid.content
    return {t: content.cell(content.rows - 1, c).text for c, t in enumerate(content.columns)}


def numbers(texts):
    return [float(text.strip("≈").replace("−", "-")) for text in texts]


def options(combo):
    return [combo.itemText(i) for i in range(combo.count())]


def test_negnevitskys_and(app):
    begin(app, "Ctrl+1")
    keys(app, "n↵↵↵0.1↵↵↵" + "0↵0↵1↵1↵↵" + "0↵1↵0↵1↵" + "0↵0↵0↵1↵" + "0.3↵-0.1↵0.2↵" + "↵")
    row, (bias, w1, w2) = last_row(app), EXPECTED["course-fixed-threshold"]["weights"]
    assert row["step"] == str(EXPECTED["course-fixed-threshold"]["steps"])
    assert numbers([row["w₁"], row["w₂"]]) == [w1, w2]
    assert app.weights == [bias, w1, w2]
    assert app.session.history.current.unsaved


def test_fausetts_som(app):
    begin(app, "Ctrl+2")
    keys(app, "f↵↵↵↵0.6↵0.5↵↵↵↵")
    paste(app, "(1, 1, 0, 0); (0, 0, 0, 1); (1, 0, 0, 0); (0, 0, 1, 1)")
    keys(app, "→→→→[.2 .6 .5 .9; .8 .4 .7 .3]↵" + "↵")
    weights = numbers(list(last_row(app).values())[-8:])
    assert weights == pytest.approx(np.ravel(EXPECTED["som-fausett"]["weights"]))


def test_mazurs_network(app):
    begin(app, "Ctrl+3")
    keys(app, "↵↵2↵↵↵↵↵→ ↵")  # two targets, and fixed biases
    keys(app, ".05→.1→.01→.99↵↵" + ".35↵.35↵.6↵.6↵" + ".15↵.25↵.4↵.5↵" + ".2↵.3↵.45↵.55↵" + "↵")
    row = last_row(app)
    wanted = np.reshape(EXPECTED["mlp-mazur-update"]["weights"], (4, 3))
    assert numbers(list(row.values())[-12:]) == pytest.approx(wanted.ravel(), abs=5e-4)
    assert app.weights == pytest.approx(wanted.ravel(), abs=1e-8)


def test_three_classes_get_a_unit_each(app):
    page = begin(app, "Ctrl+1").page
    keys(app, "↵↵↓↵1↵↵1↵")
    paste(app, "[1 2 1; 2 -1 2; -1 -1 3]")
    assert cells(page.weights.grid) == [["0"] * 3] * 3
    app.press("Ctrl+Return")
    # Class 1 wins sample 2 on a tie; sample 3 then has the sums 0, 0, 0, and class 1 wins again.
    assert np.ravel(app.weights).tolist() == [-2, -1, 2, 1, 2, -1, 1, -1, -1]


@pytest.mark.parametrize("weight", ["0", "7"])
def test_a_third_class_that_passes_while_labels_are_typed_changes_nothing(app, weight):
    page = begin(app, "Ctrl+1").page
    page.weights.grid.setFocus()
    paste(app, f"[0; {weight}; 0]")
    page.samples.grid.setFocus()
    paste(app, "[0 0; 0 1; 1 0]")
    page.samples.go_to(0, 2)
    keys(app, "a↵b↵b↵")
    assert cells(page.weights.grid) == [["0"], [weight], ["0"]]
    app.press("Ctrl+Return")


def test_samples_printed_as_columns_are_transposed(app):
    dialog = begin(app, "Ctrl+1")
    samples = dialog.page.samples
    samples.grid.setFocus()
    paste(app, "P = [0 0 1 1; 0 1 0 1]").click(samples.transpose_button)
    samples.go_to(0, 2)
    paste(app, "T = [0 0 0 1]")
    assert [row[:3] for row in cells(samples.grid)[:-1]] == [
        list(row) for row in ("000", "010", "100", "111")
    ]
    assert cells(dialog.page.weights.grid) == [["0"]] * 3
    app.answering(clicking("Keep typing")).press("Esc")
    assert dialog.isVisible()
    app.answering(clicking("Discard")).click(app.button("Cancel", dialog))
    assert not app.window.findChild(NewExercise)
    assert not app.session.history.current.unsaved


def test_a_bad_number_keeps_the_cursor_and_the_dialog(app):
    page = begin(app, "Ctrl+1").page
    page.samples.grid.setFocus()
    keys(app, "1↵x↵")
    assert page.samples.cursor_place == (1, 0)
    keys(app, "y").press("Ctrl+Return")
    assert "“y”" in page.samples.error.text()
    assert page.isVisible()


def test_the_panels_weights_take_a_matrix(app):
    app.open(experiment("som", [[0, 1], [1, 0]], rows=1, columns=2))
    weights = app.click(app.bench.panel.folds[0].button).bench.panel.weights
    weights.grid.setCurrentIndex(first := weights.grid.model().index(0, 0))
    weights.grid.edit(first)
    assert paste(app, "[0.2 0.6; 0.8 0.4]").weights == [[0.2, 0.8], [0.6, 0.4]]
    assert app.click(weights.transpose_button).weights == [[0.2, 0.6], [0.8, 0.4]]
    weights.grid.setFocus()
    assert keys(app, "1↵2↵3↵4↵").settle().weights == [[1, 2], [3, 4]]
    assert app.click(weights.transpose_button).weights == [[1, 3], [2, 4]]
    assert paste(app, "(1, 2, 3)").weights == [[1, 3], [2, 4]]
    assert "1 × 3 numbers do not fit" in weights.error.text()


def test_targets_are_typed_in_the_table(app):
    app.open(experiment("mlp", [[0, 1], [1, 0]], [1, -1])).window.edit_table()
    app.activate(editor := app.window.editor)
    assert app.pick(editor.samples.targets, "1 target").data.targets.tolist() == [[1], [0]]
    app.click(app.button("Add target", editor)).type_in_cell(editor.grid, 1, 3, "0.7")
    assert app.data.targets.tolist() == [[1, 0], [0, 0.7]]
    editor.grid.selectColumn(2)
    assert app.click(app.button("Remove targets", editor)).data.targets.tolist() == [[0], [0.7]]
    assert app.pick(editor.samples.targets, "Class labels").data.counts() == {"0": 1, "0.7": 1}


def test_own_symbols(app):
    fields = app.bench.panel.fields
    dialog = app.pick(fields["notation"].combo, "Own symbols…").window.findChild(SymbolsDialog)
    assert fields["notation"].combo.currentText() == "Our lessons"
    for wrong, told in (("<b>", "no symbol"), ("w", "two things")):
        dialog.entries["rate"].setText(wrong)
        app.click(dialog.ok)
        assert told in dialog.error.text()
    dialog.entries["rate"].setText("eta")
    app.click(dialog.ok)
    assert fields["learning_rate"].entry.accessibleName() == "Learning rate η"
    assert fields["notation"].combo.currentText() == "Own symbols…"


def test_the_panel_follows_the_book_and_offers_no_clash(app):
    fields = app.bench.panel.fields
    app.pick(fields["notation"].combo, "Negnevitsky")
    titles = [fields[key].title.text() for key in ("positive", "bias", "train_bias")]
    assert titles == ["Class 1", "Threshold θ", "Train the threshold"]
    assert "count as 0" in fields["positive"].combo.accessibleDescription()
    assert options(fields["at_zero"].combo) == ["Positive", "Negative"]
    app.pick(fields["notation"].combo, "Fausett")
    assert options(fields["coding"].combo) == ["−1 and +1"]
    fields = app.press("Ctrl+2").bench.panel.fields
    assert "Square" not in options(
        app.pick(fields["lattice"].combo, "Hexagonal") and fields["neighbourhood"].combo
    )


def test_folds_stay_open_in_another_theme(app):
    app.click(app.bench.panel.folds[1].button).window.prefer(dark=True)
    assert [fold.content.isHidden() for fold in app.settle().bench.panel.folds] == [True, False]


@pytest.mark.parametrize("tab", ["Ctrl+1", "Ctrl+2", "Ctrl+3"])
def test_the_panel_does_not_scroll_on_a_laptop(launch, tab):
    assert launch(1280, 690).press(tab).bench.panel.verticalScrollBar().maximum() == 0
