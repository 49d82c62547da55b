import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.widgets import progress as background
from models.progress import Cancelled, report_progress
from models.run.clock import START
from tests.gui.driver import LEFT, cells, clicking, wait_until
from tests.helpers import GATE, experiment

FRUIT = """Fruit;;;
;;;
Id;Länge;Größe;Art
1;7,5;6,25;Äpfel
2;8;6,5;Äpfel
3;10,5;5,75;Birne
4;11;6;Birne
5;NA;6;Birne
"""


def enter(dialog):
    QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)


def labels(data):
    return [data.classes[i] for i in data.y]


def test_adding_relabelling_and_erasing_are_one_undo_step_each(app):
    app.pick(app.plane.tools.classes, "−1").drag((0.5, 0.7))
    assert app.data.x[-1] == pytest.approx([0.5, 0.7], abs=0.011)
    assert labels(app.data)[-1] == "-1"
    assert "No line can separate" in app.status
    app.tool("Relabel").drag((0.5, 0.7))
    assert labels(app.data)[-1] == "1"
    app.tool("Erase").drag((0, 1), (0.5, 1.2), (1, 1))
    assert len(app.data) == 3
    assert [len(app.press("Ctrl+Z").data) for _step in range(3)] == [5, 5, 4]


def test_the_model_follows_a_dragged_point(app):
    app.press("End")
    corners, seen = app.plane.plot.corners.tolist(), []
    app.drag(
        (0, 0),
        (0.2, 0.1),
        (0.6, 0.6),
        each=lambda: seen.append((app.scene.outcome, app.plane.plot.corners.tolist())),
    )
    assert seen == [("converged", corners), ("finished", corners)]
    assert app.press("Ctrl+Z").data.x.tolist() == GATE


@pytest.mark.parametrize("tab", ["Ctrl+1", "Ctrl+2", "Ctrl+3"])
def test_clearing_and_spraying_in_every_tab(app, tab):
    before = app.press(tab).data
    assert app.tool("Clear").status.startswith("No data.")
    app.press("Right", "End").tool("Spray").drag((0.3, 0.3), (0.4, 0.4), (0.5, 0.5))
    assert len(app.data) == 9
    assert app.press("Ctrl+Z", "Ctrl+Z").data is before


def test_drawing_on_scaled_data_is_in_the_datas_own_units(app):
    app.open(experiment("som", [[100, 1], [300, 3]], scaling="minmax", rows=1, columns=1))
    app.tool("Add").drag((0.25, 0.75))
    assert app.data.x[-1] == pytest.approx([150, 2.5], rel=0.01)


def test_dragging_the_boundarys_handles_sets_the_start(app):
    pivot, held, middle = app.points("handles")
    counts = []
    app.drag(middle, (1.3, -0.3), (0.9, 1.3), each=lambda: counts.append(app.status[0]))
    assert counts == ["1", "2"]
    assert app.press("Ctrl+Z").weights == [0.375, -0.5, 0.75]
    app.drag(held, (0.6, 0.6), (0.2, 1.2))
    bias, *slopes = app.weights
    assert bias + np.array([pivot, (0.2, 1.2)]) @ slopes == pytest.approx(0, abs=0.02)
    assert app.frame.position == START


def test_generators_take_size_noise_and_seed(app):
    section = app.bench.data
    app.pick(section.sets, "Circles").click(section.recipe.button)
    app.type(section.fields["size"].entry, "30").type(section.fields["noise"].entry, "0")
    assert np.hypot(*app.data.x.T) == pytest.approx([0.4, 1] * 15, abs=1e-3)
    first = app.data.x
    assert not np.allclose(app.type(section.fields["seed"].entry, "1").data.x, first)


def test_data_go_to_another_tab(app):
    data = app.data
    assert app.menu("SOM").session.experiment.model.name == "som"
    assert app.data is data
    app.example("square").menu("Perceptron")
    assert "labels" in app.message()


@pytest.fixture
def editor(app):
    app.click(app.bench.data.table).activate(app.window.editor)
    return app.window.editor


def test_typing_an_exercise(app, editor):
    app.type_in_cell(editor.grid, 4, 0, "1/2").type_in_cell(editor.grid, 4, 2, "-1")
    assert (app.data.x[4].tolist(), labels(app.data)[4]) == ([0.5, 0], "-1")
    app.click(app.button("Add feature", editor))
    assert cells(editor.grid)[4] == ["0.5", "0", "0", "−1", ""]
    app.answering(lambda dialog: (dialog.setTextValue("<b>키"), dialog.accept()))
    editor.rename(2)
    assert app.data.features == ("x1", "x2", "<b>키")
    editor.grid.selectColumn(0)
    assert app.click(app.button("Remove features", editor)).data.features == ("x1", "<b>키")
    editor.grid.selectRow(1)
    assert app.click(app.button("Remove rows", editor)).data.x[:, 0].tolist() == [0, 1, 1, 0]
    assert app.plane.plot.getAxis("left").label.toPlainText().strip() == "x₂ <b>키"


def test_tab_and_enter_move_as_in_a_spreadsheet(app, editor):
    editor.grid.setCurrentIndex(editor.grid.model().index(4, 0))
    app.press("2", "Tab", "3", "Tab", "1", "Return").press("4", "Return")
    assert app.data.x[4:].tolist() == [[2, 3], [4, 0]]
    editor.grid.setCurrentIndex(editor.grid.model().index(0, 0))
    assert len(app.press("Del").data) == 6
    editor.grid.selectRow(0)
    assert len(app.press("Del").data) == 5


def test_a_bad_cell_is_named_and_changes_nothing(app, editor):
    before = app.data
    app.type_in_cell(editor.grid, 1, 1, "one")
    assert "Row 2" in editor.error.text()
    assert app.data is before


def test_pasting_cells_extends_the_table_in_one_undo_step(app, editor):
    QApplication.clipboard().setText("2,5\t3\t+1\r\n4\t5,25\t-1\r\n")
    editor.grid.setCurrentIndex(editor.grid.model().index(3, 0))
    app.press("Ctrl+V")
    assert app.data.x[3:].tolist() == [[2.5, 3], [4, 5.25]]
    assert labels(app.data)[3:] == ["1", "-1"]
    assert app.press("Ctrl+Z").data.x.tolist() == GATE


def test_pasting_a_whole_table_opens_it(app, editor):
    QApplication.clipboard().setText("a\tb\tc\tkind\n1\t2\t3\tp\n4\t5\t7\tq\n2\t2\t9\tq\n")
    app.answering(enter).press("Ctrl+V")
    wait_until(lambda: app.data.features == ("a", "b", "c"))
    assert app.session.history.current.unsaved


def test_the_editor_reads_only_the_cells_in_sight(app, monkeypatch):
    x = np.random.RandomState(0).random_sample((100_000, 2))
    app.open(experiment("perceptron", x, (x[:, 0] > 0.5).astype(int).tolist(), epochs=1))
    asked = []
    monkeypatch.setattr("gui.data.samples.number", lambda value, digits: asked.append(value) or "")
    editor = app.click(app.bench.data.table).window.editor
    app.type_in_cell(editor.grid, 99_999, 0, "7")
    editor.grid.selectAll()
    app.click(app.button("Remove rows", editor))
    assert len(app.data) == 0
    assert len(asked) < 20_000


def test_a_dropped_file_needs_only_enter(app, write):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(write(FRUIT.encode("cp1252"), "fruit.csv"))])
    app.answering(enter)
    app.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    wait_until(lambda: app.data.title == "fruit.csv")
    assert (app.data.features, app.data.label) == (("Länge", "Größe"), "Art")
    assert "4 samples · 2 features · 1 row dropped" in app.bench.data.facts.text()
    app.activate(app.window)
    assert app.settle().press("End").status.startswith("Converged")


def test_the_preview_lets_every_guess_be_changed(app, write):
    def change(preview):
        assert cells(preview.grid)[:2] == [
            ["Ignored ▾", "Feature ▾", "Feature ▾", "Label ▾"],
            ["1", "7.5", "6.25", "Äpfel"],
        ]
        preview.grid.clicked.emit(preview.grid.model().index(0, 1))
        next(a for a in preview.role_menu.actions() if a.text() == "Row name").trigger()
        preview.role_menu.close()
        app.pick(preview.positives, "Birne").pick(preview.scalings, "Min–max")
        app.pick(preview.models, "Hidden layer")
        preview.ok.click()

    app.answering(change).window.documents.open(write(FRUIT, "fruit.csv"))
    assert (app.data.features, app.data.names[0], len(app.data)) == (("Größe",), "7,5", 5)
    assert (app.window.tabs.model, app.settings.positive, app.settings.scaling) == (
        "mlp",
        "Birne",
        "minmax",
    )


def test_a_stray_word_stops_the_preview_until_it_is_dealt_with(app, write):
    def deal(preview):
        assert "Row 5 of “Länge” holds “<i>8”" in preview.error.text()
        assert not preview.ok.isEnabled()
        preview.drop.click()
        preview.ok.click()

    app.answering(deal).window.documents.open(write(FRUIT.replace(";8;", ";<i>8;"), "fruit.csv"))
    assert (len(app.data), app.data.dropped_rows) == (3, 2)


def test_markup_in_a_file_stays_text(app, write):
    table = "name,<b>a,<i>b,kind\n<u>n,1.5,2,<s>p\nm,2.5,3,<s>p\no,4,1,q&amp;\nr,5,0,q&amp;\n"
    app.answering(enter).window.documents.open(write(table, "&lt;.csv"))
    app.activate(app.window)
    assert "<s>p (+1)" in app.settle().legend
    assert "q&amp; (−1)" in app.legend
    assert any(line.startswith("<u>n:") for line in app.press("Right", "Right").board)
    assert app.bench.data.sets.currentText() == "&lt;.csv"


def test_slow_work_shows_progress_and_can_be_cancelled(app, monkeypatch):
    monkeypatch.setattr(background, "QUICK", 0)
    stopped = []

    def endless():
        try:
            while True:
                report_progress(0.5)
        finally:
            stopped.append(True)

    def cancel():
        dialog = QApplication.activeModalWidget()
        if dialog and dialog.value() == 49:
            clicking("Cancel")(dialog)

    timer = QTimer(app.window, interval=5, timeout=cancel)
    timer.start()
    with pytest.raises(Cancelled):
        background.in_background(app.window, "Reading", endless)
    wait_until(lambda: stopped)
