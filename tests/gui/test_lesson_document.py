"""A lesson is saved by the same rule as an experiment, and has one history in order of time."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from models.run.marks import Mark
from models.storage.lesson import Stage
from tests.gui.driver import choosing, clicking, wait_until
from tests.gui.test_files_kept import close, enter, listed
from tests.gui.test_lesson_editor import add, lesson_file, titles

MARK = Mark("plane", ((0.0, 1.0),))
WITH, WITHOUT = clicking("With the changes"), clicking("Without them")


def stages_in(path):
    """Gives each stage's title, rate and number of marks, as the file has them."""
    return [
        (s["title"], e["settings"]["learning_rate"], len(e["view"].get("marks", [])))
        for s in json.loads(path.read_bytes())["stages"]
        for e in [s["experiment"]]
    ]


def notice(app):
    return app.slots.notice.text()


@pytest.fixture
def path(app, tmp_path):
    """A lesson with the stages A and B, which is open in the editor."""
    path = lesson_file(tmp_path, *({"title": each, "example": "or-learned"} for each in "AB"))
    app.window.open(path)
    app.press("Ctrl+Shift+L")
    return path


def test_opening_the_same_lesson_again_opens_what_was_just_saved(app, path):
    add(add(app, "C"), "D").answering(enter).window.open(path)
    app.activate(app.window)
    assert titles(app) == "ACDB"
    app.press("Ctrl+Shift+L", "Ctrl+S")
    assert [title for title, *_rest in stages_in(path)] == list("ACDB")


def test_undo_and_redo_go_by_the_order_of_time(app, path):
    def state():
        return titles(app), app.settings.learning_rate, len(app.session.wanted.view.marks)

    states = [state()]
    for act in (
        lambda: app.set("learning_rate", 1),
        lambda: add(app, "C"),
        lambda: app.session.mark((MARK,)),
        lambda: add(app, "D"),
        lambda: app.click(app.window.lesson_editor.delete),
    ):
        act()
        states.append(state())
    assert states[3:] == [("ACB", 1, 1), ("ACDB", 1, 1), ("ACB", 0.4, 0)]
    assert [app.press("Ctrl+Z") and state() for _each in range(5)] == states[-2::-1]
    assert "*" not in app.window.windowTitle()
    assert [app.press("Ctrl+Y") and state() for _each in range(5)] == states[1:]


def test_the_editors_undo_button_takes_back_a_stroke_too(app, path):
    add(app, "C").session.mark((MARK,))
    app.click(app.window.lesson_editor.undo)
    assert (titles(app), app.session.wanted.view.marks) == ("ACB", ())


def test_undo_crosses_tabs_and_first_brings_back_a_stage_that_was_left(app):
    app.menu("The perceptron").add_row().window.lessons.go(21)
    assert app.settle().window.tabs.model == "mlp"
    assert (len(app.press("Ctrl+Z").data), app.window.lessons.index) == (5, 0)
    assert len(app.press("Ctrl+Z").data) == 4


def test_a_stage_that_was_undone_outlasts_a_stroke_and_is_asked_about(app, path):
    add(app, "C").press("Ctrl+Z")
    asked = []
    assert not close(app, lambda dialog: (asked.extend(listed(dialog)), dialog.reject()))
    assert asked == ["Lesson: made.lesson (undone)\n3 stages · to be saved under a new name"]
    app.activate(app.window)
    app.session.mark((MARK,))
    assert titles(app.press("Ctrl+Y")) == "ACB"


def test_marks_and_settings_on_screen_are_saved_with_their_stages(app, path):
    app.session.mark((MARK,))
    app.press("Alt+Right").set("learning_rate", 1)
    assert app.press("Alt+Left").session.wanted.view.marks == (MARK,)
    assert app.window.windowTitle() == "made.lesson* – Neurochalk"
    asked = []
    app.answering(lambda box: (asked.append(box.text()), enter(box))).press("Ctrl+S")
    assert asked == ["Stages 1, 2 have been changed on screen. Save them with the changes?"]
    assert stages_in(path) == [("A", 0.4, 1), ("B", 1, 0)]
    assert notice(app) == "The lesson is saved as made.lesson."
    assert close(app)


def test_saving_is_no_undo_step(app, path):
    app.set("learning_rate", 1).answering(WITH).press("Ctrl+S").activate(app.window)
    assert app.press("Ctrl+Z").settings.learning_rate == 0.4
    assert "*" in app.window.windowTitle()


def test_changes_that_were_meant_for_the_next_stage_leave_this_one_alone(app, path):
    app.set("learning_rate", 1).answering(WITHOUT).press("Ctrl+S").activate(app.window)
    assert stages_in(path) == [("A", 0.4, 0), ("B", 0.4, 0)]
    assert notice(app) == "The lesson is saved as made.lesson, without the changes on screen."
    assert "*" in app.window.windowTitle()
    add(app, "C").press("Ctrl+S")
    assert stages_in(path) == [("A", 0.4, 0), ("C", 1, 0), ("B", 0.4, 0)]


def test_a_new_stage_leaves_the_changes_of_an_earlier_visit(app, path):
    app.session.mark((MARK,))
    add(app.press("Alt+Right", "Alt+Left").set("learning_rate", 1), "C")
    app.answering(WITH).press("Ctrl+S")
    assert stages_in(path) == [("A", 0.4, 1), ("C", 1, 1), ("B", 0.4, 0)]


def test_back_to_the_stage_drops_the_changes_and_can_be_undone(app, path):
    app.set("learning_rate", 1).click(app.window.lesson_bar.back)
    assert (app.settings.learning_rate, app.window.lessons.unsaved) == (0.4, False)
    assert app.press("Ctrl+Z").settings.learning_rate == 1


def test_the_layout_on_screen_is_offered_for_saving_but_is_no_unsaved_work(app, path):
    app.press("Ctrl+M").answering(WITH).press("Ctrl+S").activate(app.window)
    assert json.loads(path.read_bytes())["stages"][0]["experiment"]["view"] == {"matrix": True}
    assert close(app.press("Ctrl+M"))


def test_saving_says_so_if_the_screen_is_no_stage(app, path):
    assert notice(app.example("xor-fails").press("Ctrl+S")).endswith("not one of its stages.")


def test_closing_asks_once_about_samples_typed_into_a_stage(app, path):
    assert close(app.add_row(), lambda dialog: len(listed(dialog)) == 1 and enter(dialog), WITH)
    assert len(json.loads(path.read_bytes())["stages"][0]["experiment"]["data"]["x"]) == 5


def test_a_crash_loses_neither_a_stage_nor_its_changes(launch, app, path):
    recovery = app.set("learning_rate", 1).window.recovery
    wait_until(recovery.file.exists)
    recovery.file.with_name("unsaved-0.json").write_bytes(recovery.file.read_bytes())
    later = launch().answering(clicking("Restore"))
    later.window.documents.offer_recovered(later.window.recovery)
    stages = later.window.lessons.lesson.stages
    assert [s.snapshot.experiment.settings.learning_rate for s in stages] == [0.4, 1, 0.4]


@pytest.mark.parametrize(("answer", "saved"), [("Keep typing", "ACB"), ("Discard", "AB")])
def test_escape_asks_before_it_drops_a_caption(app, path, answer, saved):
    def type_and_escape(dialog):
        QTest.keyClicks(dialog.findChild(QLineEdit), "C")
        QTest.keyClicks(body := dialog.findChild(QPlainTextEdit), "Long words")
        app.answering(clicking(answer))
        QTest.keyClick(body, Qt.Key.Key_Escape)
        if dialog.isVisible():
            dialog.accept()

    app.answering(type_and_escape).press("Ctrl+L")
    assert titles(app) == saved


def test_escape_asks_nothing_if_nothing_was_typed(app, path):
    app.answering(lambda dialog: QTest.keyClick(dialog, Qt.Key.Key_Escape)).press("Ctrl+L")
    assert titles(app) == "AB"


@pytest.mark.parametrize("replaced", [False, True])
def test_a_lesson_whose_file_has_gone_is_unsaved(app, path, replaced):
    path.write_text("a colleague's") if replaced else path.unlink()
    elsewhere = [enter, choosing(path.with_name("again"))] if replaced else []
    assert close(app, enter, *elsewhere)
    assert len(stages_in(path.with_name("again.lesson") if replaced else path)) == 2
    assert not replaced or path.read_text() == "a colleague's"


def test_undo_after_a_quiz_answer_takes_back_the_answer_and_not_the_stage(app, path):
    app.press("Ctrl+R").press("PgDown")
    question, quiz = app.window.quiz.question, add(app, "C").window.quiz
    app.type(app.bench.quiz.entry, "0.375 -0.125 1.125 0.625")
    assert (app.frame.position, app.bench.quiz.score.text()) == ((1, 1), "1 of 1 right")
    app.press("Ctrl+Z")
    assert (titles(app), app.frame.position, quiz.question) == ("ACB", (0, 0), question)
    assert app.bench.quiz.score.text() == ""


@pytest.mark.parametrize("elsewhere", [False, True])
@pytest.mark.parametrize(
    ("change", "order"),
    [
        (lambda writer: writer.add(Stage("T", "")), "ATB"),
        (lambda writer: writer.duplicate(), "AAB"),
        (lambda writer: writer.reword("Z", ""), "ZB"),
        (lambda writer: writer.move(0, 1), "BA"),
        (lambda writer: writer.rename("Other"), "AB"),
    ],
)
def test_redoing_a_change_to_the_lesson_keeps_what_was_done_since(
    app, path, change, order, elsewhere
):
    change(app.window.writer)
    app.settle().press("Ctrl+Z", *["Alt+Right", "Alt+Left"] * elsewhere)
    app.set("learning_rate", 1).session.mark((MARK,))
    app.press("Ctrl+Y").answering(WITH).press("Ctrl+S")
    stages = json.loads(path.read_bytes())["stages"]
    assert "".join(stage["title"] for stage in stages) == order
    kept = next(stage["experiment"] for stage in stages if stage["title"] in "AZ")
    assert (kept["settings"]["learning_rate"], len(kept["view"]["marks"])) == (1, 1)
