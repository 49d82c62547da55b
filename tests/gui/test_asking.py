"""A stage asks for a guess or sets a goal, and a teacher writes both."""

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtWidgets import QCheckBox, QLabel, QLineEdit, QPlainTextEdit

from gui.widgets.controls import Combo
from models.run.clock import START
from models.storage import lesson
from tests.gui.driver import clicking, plain, wait_until
from tests.gui.inspection import visible
from tests.gui.test_lessons import captioning


def opened(app, name, stage=1):
    app.window.open(lesson.BUILT_IN[0].with_stem(name))
    app.window.lessons.go(stage - 1)
    return app.settle()


def caption(app):
    return plain(app.window.lesson_bar.words.text())


def choices(app):
    return [each.text() for each in app.window.lesson_bar.choices.buttons if each.isVisible()]


def goal(app):
    return plain(app.settle().window.lesson_bar.goal.words.text())


def shown(app):
    app.click(app.button("Show the answer", app.window.lesson_bar))
    wait_until(lambda: not app.window.active_player.playing)
    return app.settle()


@pytest.mark.parametrize(
    ("choice", "remark"), [("(C) 3", "Your guess was right."), ("(A) 1", "Your guess: A")]
)
def test_a_student_guesses_and_the_run_answers(app, choice, remark):
    bar = opened(app, "perceptron", 2).window.lesson_bar
    app.click(app.button(choice))
    assert (caption(app).endswith("?"), choices(app)[2], app.frame.position) == (
        True,
        "(C) 3",
        START,
    )
    assert (choices(shown(app))[2], app.frame.position) == ("(C) 3 ✓", (1, 2))
    assert "computes OR" in caption(app)
    assert app.click(app.button("(B) 2")).window.lesson_bar.choices.remark.text() == remark
    assert not bar.run.isVisible()
    assert caption(app.press("Home")).endswith("?")
    app.window.lessons.go(3)
    assert bar.choices.remark.text() == "Guess first."


def test_a_clicker_tells_an_answer_that_needs_no_run_and_takes_it_back(app):
    lessons = opened(app, "perceptron", 4).press("F5").window.lessons
    assert app.bench.transport.next.text() == "Show the answer ▶"
    assert ("✓" in choices(app.press("PgDown"))[1], lessons.index) == (True, 3)
    assert app.bench.transport.next.text() == "Next stage ▶"
    assert ("✓" in choices(app.press("PgUp"))[1], lessons.index) == (False, 3)
    assert (choices(app.press("PgDown", "PgDown")), lessons.index) == ([], 4)


def test_a_comparison_answers_at_its_end_and_charts_the_test_errors(app):
    opened(app, "unseen", 5).press("F5").press("PgDown", settle=False)
    assert app.window.comparison.playing
    assert "✓" not in choices(app)[0]
    assert choices(app.press("PgDown"))[0] == "(A) the small one ✓"
    legend = plain(app.bench.guest.runs.chart.legend.text())
    assert legend == f"━ A: test, % wrong = {700 / 56} ━ B: test, % wrong ≈ {1200 / 56:.1f}"


@pytest.mark.parametrize("presenting", [False, True])
def test_a_place_is_guessed_on_the_plot(app, presenting):
    opened(app, "k-means", 2).press(*["F5"] * presenting)
    samples = app.data.x
    app.drag(samples[0], samples[0] + 0.1).drag((0.8, 0.5))
    assert (app.data.x is samples, app.hover(samples[0]).scene.pointed) == (True, None)
    assert app.points("guess") == pytest.approx(np.array([(0.8, 0.5)]), abs=0.01)
    (app.press("PgDown") if presenting else shown(app)).drag((0.1, 0.1))
    moved = app.frame.state.weights[4]
    assert app.points("guess") == pytest.approx(np.array([(0.8, 0.5), moved]), abs=0.01)
    assert not len(app.press("Alt+Right").points("guess"))


@pytest.mark.parametrize("presenting", [False, True])
def test_a_goal_is_checked_as_the_line_is_dragged(app, presenting):
    opened(app, "nand").press(*["F5"] * presenting)
    assert goal(app) == (
        "Goal: Set the initial weights so that no sample is wrong. "
        "Not yet. These initial weights get 2 of 4 wrong."
    )
    app.press("End").session.continue_from_here()
    assert "2 of 4 wrong" in goal(app.press("Home"))
    grid = app.bench.panel.weights.grid
    wait_until(grid.isVisible)
    for row, weight in enumerate(["0.5", "-1", "-1"]):
        app.type_in_cell(grid, row, 0, weight)
    assert "Not yet." in goal(app)
    assert "✓ Solved." in goal(app.drag(app.points("handles")[2], (0.75, 0.75)))
    assert "Not yet." in goal(app.press("Ctrl+Z"))


def test_a_hint_and_a_solution_come_on_request_and_the_status_gives_none(app):
    strip = opened(app, "ring").window.lesson_bar.goal
    assert app.bench.panel.fields["derived"].isVisible()
    assert "in common" not in goal(app)
    assert "Hint: What have all" in goal(app.click(strip.hint))
    app.set("epochs", 40)
    assert (app.status.endswith("wrong."), app.slots.cure.button.isVisible()) == (True, False)
    assert "✓ Solved." in goal(app.click(strip.solve))
    assert goal(app).endswith("Solution: Derived inputs x₁² + x₂²")
    assert (app.scene.outcome, strip.solve.isEnabled()) == ("converged", False)
    assert ("Not yet." in goal(app.press("Ctrl+Z")), app.settings.epochs) == (True, 40)
    assert "Solution:" not in goal(app)
    app.example("xor-fails").press("End")
    assert (strip.isVisible(), "No line" in app.status) == (False, True)


def test_a_clicker_gives_the_hint_then_the_solution_and_leaves_nothing_unsaved(app):
    opened(app, "be-the-perceptron").press("F5")
    words = [app.bench.transport.next.text()]
    words += [app.press("PgDown").bench.transport.next.text() for _press in range(3)]
    assert words == ["Hint ▶", "Solution ▶", "Next stage ▶", "Run ▶"]
    assert (app.bench.panel.isVisible(), app.window.writer.unsaved()) == (False, [])


def field(dialog, kind, name):
    return next(each for each in dialog.findChildren(kind) if each.accessibleName() == name)


def refusal(dialog):
    clicking("OK")(dialog)
    return " ".join(each.text() for each in visible(dialog, QLabel) if each.objectName() == "error")


def test_a_teacher_writes_a_question_and_a_goal_and_hands_them_out(app, tmp_path, command):
    def question(dialog):
        assert refusal(dialog) == "Give some choices, or a place."
        field(dialog, QPlainTextEdit, "Choices in plain text, one to a line").setPlainText(
            "<b>R&D\n\n$5 * 2$"
        )
        field(dialog, QLineEdit, "Or the right place on the plot").setText("1")
        assert "needs 2 numbers" in refusal(dialog)
        field(dialog, QLineEdit, "Or the right place on the plot").setText("1, 0.5")
        box, right = dialog.findChild(QPlainTextEdit), dialog.findChild(Combo)
        box.setPlainText("$5 * 2$")
        right.setCurrentIndex(1)
        box.insertPlainText("<b>R&D\n")
        assert right.currentText() == "$5 * 2$"
        field(dialog, QPlainTextEdit, "The reason, shown with the answer").setPlainText("Because.")
        clicking("OK")(dialog)

    def unsolved(dialog):
        assert "does not reach the goal. These initial weights get 1 of 4" in refusal(dialog)
        dialog.reject()

    def solved(dialog):
        assert dialog.findChild(QCheckBox).isChecked()
        field(dialog, QPlainTextEdit, "Hint").setPlainText("Think.")
        clicking("OK")(dialog)

    def using(answer, text):
        app.answering(answer).menu(text)
        app.activate(app.window)

    using(captioning("One", "Which?"), "Add this state as a stage…")
    using(question, "Ask for a guess before the run…")
    assert choices(app) == ["(A) <b>R&&D", "(B) $5 * 2$"]
    assert choices(app.press("Ctrl+Z")) == []
    app.press("Ctrl+Y")
    using(captioning("Two", "Do it."), "Add this state as a stage…")
    app.session.set({"initial_weights": [1, 1, 1]})
    using(unsolved, "Set a goal for the stage…")
    app.session.set({"initial_weights": [-0.5, 1, 1]})
    using(solved, "Set a goal for the stage…")
    assert (app.settle().weights, "2 of 4 wrong" in goal(app)) == ([0.375, -0.5, 0.75], True)
    lesson.save(path := tmp_path / "mine.lesson", app.window.writer.lesson)
    first, second = lesson.load(path).stages
    assert (first.guess.answer, first.guess.place, second.goal.hint) == (2, (1, 0.5), "Think.")
    assert second.solution.settings.initial_weights == (-0.5, 1, 1)
    assert command("export", path, tmp_path / "mine.pdf")[0] == 0
    pages = [
        "".join(page.extract_text().split()) for page in PdfReader(tmp_path / "mine.pdf").pages
    ]
    assert "Which?(A)<b>R&D(B)$5*2$" in pages[0]
    assert "Because.(A)<b>R&D(B)$5*2$✓" in pages[1]
    assert ["answer" in page for page in pages] == [False, True, False, False]
    assert "Goal:Settheinitialweights" in pages[2]
    assert "Solution.Think." in pages[3]


@pytest.mark.parametrize("example", ["xor-by-hand", "xor-fails"])
def test_undo_does_not_take_what_lay_under_the_end_page_for_the_last_stage(app, example):
    lessons, writer = opened(app, "nand").window.lessons, app.window.writer
    lessons.go(len(lessons.lesson.stages) - 1)
    stages = lessons.lesson.stages
    app.example(example)
    lessons.turn(1)
    writer.rename("Mine")
    app.press("Ctrl+Z")
    assert (app.window.lesson_bar.goal.isVisible(), lessons.lesson.stages) == (False, stages)


def test_the_rules_of_a_challenge_hold_just_while_its_goal_is_shown(app):
    def is_refused():
        before = app.press("End").session.experiment
        app.session.continue_from_here()
        if refused := app.session.experiment is before:
            assert "Goal:" in goal(app)
        else:
            app.press("Ctrl+Z")
        return refused

    lessons = opened(app, "nand").window.lessons
    app.example("xor-fails")
    lessons.turn(0)
    app.settle().press("Ctrl+Z").press("Ctrl+Z")
    assert is_refused()
    app.window.writer.add(lessons.on_screen("Free", ""))
    assert not is_refused()
    app.press("Ctrl+Z")
    assert is_refused()
