"""The window answers each action, and says only what is true."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPicture
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from gui.shell.new_exercise import NewExercise
from models.data import editing
from tests.gui.driver import clicking
from tests.gui.inspection import visible
from tests.gui.test_lesson_editor import add
from tests.gui.test_new_exercise import begin, keys, paste


def notice(app):
    return app.slots.notice.text() if app.slots.notice.isVisible() else ""


def test_ctrl_enter_in_a_settings_field_starts_the_exercise(app):
    page = begin(app, "Ctrl+1").page
    page.samples.grid.setFocus()
    paste(app, "[0 0 0; 1 1 1]")
    page.fields["learning_rate"].entry.setFocus(Qt.FocusReason.TabFocusReason)
    keys(app, "0.25").press("Ctrl+Return")
    assert not visible(app.window, NewExercise)
    assert app.settings.learning_rate == 0.25


def test_other_data_on_an_untouched_example_bring_no_notice(app):
    app.pick(app.bench.data.sets, "Iris")
    assert app.settings.initial_weights == "random"
    assert not notice(app)


def test_the_notice_tells_whether_any_initial_weights_were_kept(app):
    app.session.set({"initial_weights": [7, 8, 9]})
    before = app.session.experiment
    app.session.edit(before.edited({}, editing.with_feature(before.source)))
    assert list(app.settings.initial_weights[:3]) == [7, 8, 9]
    assert notice(app).startswith("The initial weights that still fit were kept.")
    app.pick(app.bench.data.sets, "Iris")
    assert notice(app) == "The initial weights no longer fit. The new ones are random."


def test_the_question_about_typed_words_has_two_answers_and_escape_keeps_them(app):
    answers = []

    def escape(box):
        answers.extend(sorted(each.text() for each in box.buttons()))
        QTest.keyClick(box, Qt.Key.Key_Escape)

    def type_and_escape(dialog):
        QTest.keyClicks(dialog.findChild(QLineEdit), "A")
        app.answering(escape)
        QTest.keyClick(dialog, Qt.Key.Key_Escape)
        assert dialog.isVisible()
        app.answering(clicking("Discard"))
        dialog.reject()

    app.answering(type_and_escape).press("Ctrl+L")
    assert answers == ["Discard", "Keep typing"]
    assert not app.window.lessons.lesson


def test_up_to_here_says_what_it_did(app):
    editor = add(app, "A").window.lesson_editor
    assert notice(app.click(editor.run_on)).startswith("Stage 1 now ends where it begins.")
    assert notice(app.press("Right").click(editor.run_on)) == "Stage 1 now runs on to here."
    assert app.window.lessons.stage.until == (1, 1)


def test_up_to_here_says_so_over_a_comparison_too(app):
    add(app.press("Ctrl+P").set("learning_rate", 0.1), "A").press("Right")
    assert notice(app.click(app.window.lesson_editor.run_on)) == "Stage 1 now runs on to here."


def test_the_ticks_of_a_presented_comparisons_curve_are_whole(launch):
    app = launch(1280, 720).press("Ctrl+P").set("learning_rate", 0.1).press("F5", "End")
    plot = app.settle().bench.guest.runs.chart.plot
    axis, picture = plot.getAxis("left"), QPicture()
    plot.setYRange(0, 2.01, padding=0)  # The top tick is as high as it can be.
    with QPainter(picture) as painter:
        ticks = {text: box for box, _flags, text in axis.generateDrawSpecs(painter)[2]}
    assert axis.mapRectToScene(ticks["2"]).top() >= 0
