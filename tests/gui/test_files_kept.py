"""No file gets a version that the user abandoned, and no work goes without a question."""

import os
import sys
import threading
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QMimeData, QPointF, QRect, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent, QScreen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QListWidget, QMenu

from gui.export.figure import Figure, svg_of
from gui.widgets import progress
from models.data import editing
from models.run.marks import Mark
from models.storage import chalk
from tests.gui.driver import LEFT, choosing, clicking, wait_until
from tests.gui.exporting import export
from tests.helpers import GATE, OR, experiment


def enter(dialog):
    QTest.keyClick(dialog.focusWidget() or dialog, Qt.Key.Key_Return)


def listed(dialog):
    items = dialog.findChild(QListWidget)
    return [items.item(i).text() for i in range(items.count())]


def rows(path):
    return len(chalk.load(path).experiment.data)


def close(app, *answers):
    """Whether the window closed, after exactly these dialogs."""
    asked = []
    noting = [lambda dialog, a=answer: (asked.append(a), a(dialog)) for answer in answers]
    closed = app.answering(*noting, lambda dialog: pytest.fail(f"asked {dialog}")).window.close()
    assert len(asked) == len(answers)
    app.stop_answering()
    return closed


@pytest.fixture
def file(app, write):
    """A file of four rows, which is open."""
    data = {"x": GATE, "y": OR, "note": "Homework 3"}
    path = write({"format": 1, "model": "perceptron", "data": data}, "mine.chalk")
    app.window.documents.open(path)
    app.settle()
    return path


def test_work_that_was_opened_over_is_saved_only_under_a_new_name(app, file):
    app.tool("Clear").example("xor-fails")
    assert close(app, enter, enter)
    assert (rows(file), rows(file.with_name("mine (2).chalk"))) == (4, 0)


def test_undoing_back_to_it_gives_a_copy(app, file):
    app.add_row().example("xor-fails").press("Ctrl+Z")
    assert app.window.windowTitle() == "Copy of mine.chalk* – Neurochalk"
    app.answering(enter).press("Ctrl+S")
    assert (rows(file), rows(file.with_name("mine (2).chalk"))) == (4, 5)


def test_a_file_that_is_opened_again_is_as_on_disk_and_keeps_what_is_saved(app, file):
    app.set("learning_rate", 0.7).window.documents.open(file)
    assert app.settle().settings.learning_rate != 0.7
    app.add_row().add_row().press("Ctrl+S")
    assert close(app, enter, enter)
    assert rows(file) == 6


def test_a_lesson_has_its_own_history_and_gives_back_the_earlier_one(app, file):
    app.add_row(7).add_row(8).press("Ctrl+Z").menu("The perceptron")
    assert not app.session.history.can_undo
    assert not app.session.history.can_redo
    app.press("Alt+Right").set("learning_rate", 1).menu("End the lesson")
    assert app.data.x[4:, 0].tolist() == [7]
    assert app.press("Ctrl+Shift+Z").data.x[4:, 0].tolist() == [7, 8]
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+S")
    assert rows(file) == 5


def test_ending_a_lesson_asks_about_what_was_typed_in_it(app, file, tmp_path):
    app.menu("The perceptron").press("Ctrl+Z").add_row().add_row()
    app.answering(clicking("Cancel")).click(app.window.lesson_bar.close_button)
    assert len(app.data) == 6
    app.answering(enter, choosing(tmp_path / "typed")).menu("End the lesson")
    assert app.window.windowTitle() == "mine.chalk – Neurochalk"
    assert close(app)
    assert (rows(file), rows(tmp_path / "typed.chalk")) == (4, 6)


def test_work_set_aside_for_a_lesson_does_not_undo_a_later_save(app, file):
    app.set("epochs", 3).menu("The perceptron").window.documents.open(file)
    app.settle().add_row().press("Ctrl+S").menu("End the lesson")
    assert close(app, enter, enter)
    assert rows(file) == 5


def test_each_piece_of_work_has_its_own_choice(app, file, tmp_path):
    def untick_the_file(dialog):
        assert [text.split("\n")[0] for text in listed(dialog)] == [
            "Perceptron: mine.chalk",
            "SOM: Three clusters, edited",
        ]
        dialog.findChild(QListWidget).item(0).setCheckState(Qt.CheckState.Unchecked)
        enter(dialog)

    count = len(app.add_row().press("Ctrl+2").add_row().data)
    assert close(app, untick_the_file, choosing(tmp_path / "map"))
    assert (rows(file), rows(tmp_path / "map.chalk")) == (4, count)


def test_trying_settings_on_an_example_is_not_work(app):
    app.set("learning_rate", 0.7).press("Ctrl+2").set("rows", 3)
    app.click(app.bench.data.recipe.button).type(app.bench.data.fields["size"].entry, "30")
    app.example("three-nodes").set("columns", 4)  # which outgrows its typed weights
    assert close(app)


def test_typed_data_are_work_in_the_tab_that_they_were_sent_to(app):
    assert "*" not in app.menu("SOM").window.windowTitle()
    assert "*" in app.press("Ctrl+1").add_row().menu("SOM").window.windowTitle()


def test_typed_weights_on_an_example_are_work(app):
    app.session.set({"initial_weights": [3, 2, 1]})
    assert not close(app, clicking("Cancel"))


def test_work_on_the_redo_side_is_asked_about(app, file):
    app.add_row().press("Ctrl+Z")
    assert close(app, enter, enter)
    assert (rows(file), rows(file.with_name("mine (2).chalk"))) == (4, 5)


@pytest.mark.parametrize("first", ["window", "table"])
def test_a_cell_that_is_still_being_typed_is_asked_about(app, file, first):
    app.window.edit_table()
    grid = app.window.editor.grid
    grid.setCurrentIndex(index := grid.model().index(0, 0))
    grid.edit(index)
    grid.indexWidget(index).setText("42")
    if first == "table":
        app.window.editor.close()
    assert close(app, enter)
    assert chalk.load(file).experiment.data.x[0, 0] == 42


def test_editing_keeps_the_note(app, file):
    app.add_row().press("Ctrl+S")
    assert chalk.load(file).experiment.data.note == "Homework 3"
    assert "Homework 3" in app.bench.data.facts.text()


def test_our_note_is_not_shown_for_data_that_it_no_longer_describes(app):
    assert app.data.note in app.bench.data.facts.text()
    assert app.add_row().data.note not in app.bench.data.facts.text()


def test_a_failed_save_keeps_the_window_open(app, file, monkeypatch, qtbot):
    app.add_row()
    monkeypatch.setattr(chalk, "pack", lambda snapshot: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        close(app, enter)
    assert app.window.isVisible()
    assert "*" in app.window.windowTitle()


def test_a_cancelled_save_leaves_the_file_alone(app, file, monkeypatch):
    cancelled, pack, threads = threading.Event(), chalk.pack, []

    def slow(snapshot):
        threads.append(threading.current_thread())
        cancelled.wait(10)
        return pack(snapshot)

    def cancel():
        if dialog := QApplication.activeModalWidget():
            timer.stop()
            clicking("Cancel")(dialog)

    app.add_row().window.recovery.close()
    monkeypatch.setattr(progress, "QUICK", 0)
    monkeypatch.setattr(chalk, "pack", slow)
    timer = QTimer(app.window, interval=5, timeout=cancel)
    timer.start()
    app.press("Ctrl+S")
    cancelled.set()
    threads[0].join()
    assert rows(file) == 4
    assert "*" in app.window.windowTitle()
    assert sorted(each.name for each in file.parent.iterdir()) == ["home", "mine.chalk"]


@pytest.mark.parametrize(
    ("action", "ending"),
    [("Save", ".chalk"), ("Python script", ".py"), ("Weights", ".csv")],
)
def test_the_final_name_is_confirmed_whatever_the_desktops_dialog_does(
    app, tmp_path, action, ending
):
    def as_gtk(dialog):
        """It finds no file of the name that was typed, and names no filter."""
        dialog.filterSelected.emit("")
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "rate 0.5"))
        dialog.done(QFileDialog.DialogCode.Accepted)

    def save(*answers):
        if action == "Save":
            app.answering(*answers).menu(action)
        else:
            export(app, action, *answers)

    (path := tmp_path / f"rate 0.5{ending}").write_text("theirs")
    save(as_gtk, enter)
    assert path.read_text() == "theirs"
    save(as_gtk, clicking("Replace"))
    assert path.read_bytes() != b"theirs"


def test_the_kind_that_is_chosen_overrules_the_ending_that_was_proposed(app, tmp_path):
    def as_gtk(dialog):
        dialog.selectNameFilter("SVG (*.svg)")
        choosing(tmp_path / "rate 0.5.png")(dialog)

    export(app, "Picture", as_gtk)
    assert b"<svg" in (tmp_path / "rate 0.5.svg").read_bytes()


def test_the_name_proposed_is_a_free_one(app, tmp_path):
    (path := tmp_path / "OR gate.chalk").write_text("theirs")
    app.window.chooser.folder = str(tmp_path)
    app.answering(enter).press("Ctrl+S")
    assert (path.read_text(), rows(tmp_path / "OR gate (2).chalk")) == ("theirs", 4)


def recent(app):
    menus = app.window.menuBar().findChildren(QMenu)
    menu = next(each for each in menus if each.title() == "Open recent")
    menu.aboutToShow.emit()
    return [action for action in menu.actions() if action.text()][:-1]


def test_open_recent(launch, app, file, tmp_path):
    app.add_row().answering(choosing(tmp_path / "Q&A")).press("Ctrl+Shift+S")
    later = launch()
    assert [action.text() for action in recent(later)] == ["Q&&A.chalk", "mine.chalk"]
    recent(later)[0].trigger()
    assert len(later.settle().data) == 5
    file.unlink()
    recent(later)[1].trigger()
    assert "mine.chalk was not opened" in later.message()
    assert len(recent(later)) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file's name is always text")
def test_names_that_are_not_utf_8(launch, tmp_path):
    folder = tmp_path / os.fsdecode("자료".encode("cp949"))
    folder.mkdir()
    table = folder / os.fsdecode("과일.csv".encode("cp949"))
    table.write_text("a,b,kind\n1,2,p\n3,4,q\n5,7,q\n")
    app = launch()
    app.answering(enter).window.documents.open(table)
    app.activate(app.window)
    app.settle().add_row().window.recovery.keep()
    wait_until(app.window.recovery.file.exists)
    app.answering(choosing(tmp_path / "fruit")).press("Ctrl+S")
    own = (tmp_path / "fruit.chalk").rename(table.with_suffix(".chalk"))
    mime = QMimeData()
    mime.setUrls([QUrl.fromEncoded(own.as_uri().encode())])
    app.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    wait_until(lambda: "\ufffd.chalk –" in app.window.windowTitle())
    app.settle().add_row()
    wait_until(lambda: app.window.recovery.keep() or app.window.recovery._writing.done())
    assert not app.window.recovery._writing.exception()
    assert close(app, enter)
    later = launch()
    recent(later)[0].trigger()
    assert len(later.settle().data) == 5


@pytest.mark.parametrize("size", [(1366, 768), (1280, 720)])
@pytest.mark.parametrize("restored", [False, True])
def test_the_window_fits_a_small_screen_with_its_title_bar(launch, monkeypatch, size, restored):
    if restored:
        assert launch(1900, 1100).window.close()
    screen = QRect(0, 0, *size)
    monkeypatch.setattr(QScreen, "availableGeometry", lambda self: screen)
    monkeypatch.setattr(QScreen, "availableSize", lambda self: screen.size())
    window = launch(None).window
    assert window.width() <= screen.width()
    assert 37 <= window.geometry().top() < window.geometry().bottom() <= screen.bottom()  # GNOME's


def test_a_control_character_leaves_the_svg_valid(app):
    plain = experiment("perceptron", GATE, OR)
    app.open(plain.edited({}, editing.renamed(plain.data, 0, "a\x01b\x1b\uffff")))
    with Figure(app.bench.tab, "plane", app.scene) as made:
        assert "a b" in "".join(ElementTree.fromstring(svg_of(made)).itertext())


@pytest.mark.parametrize("label", ["0", "2", "cat"])
def test_a_blank_tables_classes_give_way_to_those_typed(app, label):
    app.press("Ctrl+3", "Ctrl+N").add_row().window.edit_table()
    app.type_in_cell(app.window.editor.grid, 0, 2, label)
    assert app.data.classes == (label,)
    assert app.frame.learner.targets.shape == (1, 1)
    app.type_in_cell(app.window.editor.grid, 1, 2, "1")
    assert sorted(app.data.classes) == sorted([label, "1"])
    assert app.frame.learner.targets.shape == (2, 1)


@pytest.mark.parametrize("change", ["pen", "pin", "rate", "weights"])
def test_typed_samples_can_be_redone_after_another_kind_of_change(app, file, change):
    app.add_row(7).add_row(8).press("Ctrl+Z", "Ctrl+Z")
    {
        "pen": lambda: app.session.mark((Mark("plane", ((0, 0),)),)),
        "pin": lambda: app.press("Ctrl+P"),
        "rate": lambda: app.set("learning_rate", 0.7),
        "weights": lambda: app.session.set({"initial_weights": [3, 2, 1]}),
    }[change]()
    before = app.settle().session.wanted
    assert [len(work.snapshot.experiment.data) for work in app.window.tabs.unsaved()] == [4, 6]
    after = app.press("Ctrl+Y", "Ctrl+Y").session.wanted
    assert after.experiment.data.x[4:, 0].tolist() == [7, 8]
    assert after.experiment.settings == before.experiment.settings
    assert (after.view.marks, after.pinned) == (before.view.marks, before.pinned)


def test_typing_a_sample_again_replaces_the_one_that_was_undone(app, file):
    app.add_row(7).press("Ctrl+Z").add_row(8).press("Ctrl+S")
    assert not app.session.history.can_redo
    assert close(app)


def test_ctrl_s_saves_from_the_table_with_the_cell_that_is_being_typed(app, file):
    app.press("Ctrl+T").activate(app.window.editor)
    QTest.keyClicks(app.window.editor.grid, "4")
    app.press("Ctrl+S")
    assert chalk.load(file).experiment.data.x[0, 0] == 4


@pytest.mark.parametrize("then", ["shown", "opened over", "set aside"])
@pytest.mark.parametrize("replaced", [False, True])
def test_a_file_that_was_deleted_or_replaced_is_unsaved(app, file, replaced, then):
    file.write_text("theirs") if replaced else file.unlink()
    if then != "shown":
        app.menu("XOR: no line will do" if then == "opened over" else "The perceptron")
    asked = []
    assert not close(app, lambda dialog: (asked.extend(listed(dialog)), dialog.reject()))
    assert asked[0].startswith("Perceptron: mine.chalk")
    assert asked[0].endswith("its file was deleted or changed elsewhere") == (then == "shown")
