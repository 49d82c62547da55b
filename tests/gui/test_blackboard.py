"""The blackboard as Qt has laid it out: its size, its signs, its breaks and its marks."""

import re

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.widgets.grid import Cell, Content, Grid
from gui.widgets.theme import look
from gui.workbench.blackboard import board_in
from gui.workbench.pen import PenOverlay
from models import RESOURCES
from models.examples import EXAMPLES
from models.run.clock import END, Position
from models.run.marks import Mark
from models.run.snapshot import Snapshot
from models.storage import chalk, lesson
from models.working.board import in_words
from tests.gui.driver import cells, choosing, wait_until
from tests.gui.test_presenting import colour_at, presenting, stroke
from tests.helpers import GATE, experiment


def spoken(board):
    return in_words(board_in(board.scene), board.scene.view.digits)


def at(app, name, position, **changes):
    snapshot = EXAMPLES[name].open()
    app.window.tabs.open(Snapshot(snapshot.experiment.edited(changes), position, snapshot.view))
    return app.settle()


def rows(text):
    """Each row that Qt has set, with the position where it starts and the number in its block."""
    block = text.document().begin()
    while block.isValid():
        for number in range(block.layout().lineCount()):
            line = block.layout().lineAt(number)
            start = line.textStart()
            yield block.text()[start : start + line.textLength()], block.position() + start, number
        block = block.next()


def place_of(text, position):
    cursor = QTextCursor(text.document())
    cursor.setPosition(position)
    return text.cursorRect(cursor).center()


@pytest.mark.sample(2)
@pytest.mark.parametrize("presented", [False, True])
@pytest.mark.parametrize(
    "name", ["or-learned", "som-lesson", "iris-map", "mazur", "adaline", "softmax", "overfitting"]
)
def test_a_step_has_one_size_and_breaks_only_before_operators(launch, name, presented):
    app, sizes = launch(1280, 720).example(name), set()
    text = (presenting(app) if presented else app).slots.board.text
    for phase in range(1, 5):
        app.session.seek(Position(1, phase))
        app.settle()
        sizes.add(text.document().defaultFont().pixelSize())
        for row, _start, number in rows(text):
            assert row.count("(") == row.count(")")
            if number and re.search(r"\d", row) and row.startswith("\N{HAIR SPACE}"):
                assert re.match(r"[+−×/=≈]\s|\S+\s[=≈]", row.strip()), row
        assert presented or not text.verticalScrollBar().maximum()
    assert len(sizes) == 1


@pytest.mark.sample(1)
@pytest.mark.parametrize(("name", "position"), [("mazur", (1, 1)), ("som-lesson", (60, 4))])
def test_the_signs_stand_one_under_the_other(launch, name, position):
    text = at(launch(1280, 720), name, Position(*position)).slots.board.text
    signs = [
        place_of(text, start + found.start()).x()
        for row, start, _number in rows(text)
        if (found := re.search("[=≈]", row))
    ]
    assert len(signs) >= 8
    assert max(signs) - min(signs) <= 2


def test_a_board_that_is_too_long_folds_and_can_be_unfolded(launch):
    board = (app := launch(1280, 660)).example("iris-classes").press("Right").slots.board
    assert not board.text.verticalScrollBar().maximum()
    assert re.search(r"\d more nodes", spoken(board))
    app.adjust(unfolded=True)
    assert app.settle().board[-1] == "▴ show fewer"
    assert board.text.verticalScrollBar().maximum()


def test_a_broken_equation_is_copied_and_spoken_whole(launch):
    board = launch(1280, 720).example("som-lesson").press("Right").slots.board
    whole = "= (0.5 − 1)² + (0.3 − 0)² + (0.6 − 0)² + (0.2 − 1)² = 1.34"
    assert any(number for _row, _start, number in rows(board.text))
    board.text.selectAll()
    board.text.copy()
    assert f"D1 {whole}" in QApplication.clipboard().text().splitlines()
    assert spoken(board).startswith("Take an input, and find its squared distance")
    assert f"D₁ {whole}" in spoken(board).splitlines()


def test_options_holds_the_matrix_form_and_the_digits(app):
    board = app.example("mazur").press("Right").slots.board
    actions = {each.text(): each for each in board.options.actions()}
    actions["Matrix form"].trigger()
    actions["Digits shown"].menu().actions()[3].trigger()
    app.settle()
    board.options.aboutToShow.emit()
    assert actions["Matrix form"].isChecked()
    assert "[0.59327, 0.59688]" in spoken(board)


@pytest.mark.sample(0)
def test_late_in_the_lesson_no_number_is_long(app):
    for step in (30, 45, 60, 100, 150):
        at(app, "som-lesson", Position(step, 4))
        table = " ".join(map(" ".join, cells(app.slots.view("weights").grid)))
        assert not re.search(r"\d{8}", f"{spoken(app.slots.board)} {table}"), step
    assert "≈ 0.00171 − 2.75×10⁻⁹" in spoken(at(app, "som-lesson", Position(60, 4)).slots.board)


@pytest.mark.parametrize(
    ("name", "changes", "wanted"),
    [
        ("or-learned", {}, ["w = (−0.025, 0.3, 0.75)", "−0.025 + 0.3 x1 + 0.75 x2 = 0"]),
        ("som-fausett", {}, ["wins #2, #4", "wins #1, #3"]),
        ("xor-by-hand", {}, ["#2: o = +1, t = +1, right"]),
        (
            "mazur",
            {"epochs": 1},
            ["t = (0.01, 0.99)", "w(h1→o1) ≈ 0.4 − 0.5 × 0.138·0.593 ≈ 0.359"],
        ),
    ],
)
def test_the_last_board_says_what_was_learned(app, name, changes, wanted):
    board = "\n".join(at(app, name, END, **changes).board)
    assert [each for each in wanted if each not in board] == []


def test_a_mark_on_the_board_goes_and_comes_back_with_its_line(app, tmp_path):
    board = app.example("som-lesson").press("Right").menu("Pen").slots.board

    def on_result():
        found = board.text.document().find("2.58")
        return board.text.viewport().mapTo(board, place_of(board.text, found.selectionStart()))

    point = on_result()
    stroke(app, board, point - QPoint(9, 0), point + QPoint(9, 0))
    assert colour_at(board, point) == look.colours.error
    app.press("Right")  # The winner's board keeps that line, in another place.
    assert colour_at(board, on_result()) == look.colours.error
    app.session.seek(Position(2, 1))
    assert not app.settle().slots.board.findChild(PenOverlay)._placed()
    app.session.seek(Position(1, 1))
    app.settle().window.resize(1900, 1000)  # The line is then no longer broken.
    app.settle().settle()
    assert colour_at(board, on_result()) == look.colours.error
    app.answering(choosing(tmp_path / "marked")).press("Ctrl+S")
    assert "2.58" in chalk.load(tmp_path / "marked.chalk").view.marks[0].under


def test_a_mark_on_a_cell_goes_and_comes_back_with_its_number(app):
    table = app.example("som-lesson").menu("Pen").slots.centre.view

    def mark(row, column):
        cell = table.grid.visualRect(table.grid.model().index(row, column))
        point = table.grid.viewport().mapTo(table, cell.center())
        stroke(app, table, point - QPoint(9, 0), point + QPoint(9, 0))
        return point

    points, seen = [mark(0, 0), mark(0, 1)], []
    for position in (Position(1, 4), Position(1, 1)):  # Only node 1 moves.
        app.session.seek(position)
        app.settle()
        seen.append([colour_at(table, point) == look.colours.error for point in points])
    assert seen == [[False, True], [True, True]]


def test_a_mark_from_an_earlier_release_stays_on_its_letter(app):
    app.session.mark((Mark("board", ((-0.5, 0), (0.5, 0)), on="text", index=9),))
    board = app.settle().press("Right").slots.board
    point = board.text.viewport().mapTo(board, place_of(board.text, 9))
    assert colour_at(board, point) == look.colours.error


@pytest.mark.sample(0)
def test_the_lessons_marks_find_their_text(app):
    path = RESOURCES / "lessons" / "som.lesson"
    app.window.documents.open(path)
    presenting(app.settle())
    for number, stage in enumerate(lesson.load(path).stages):
        if stage.snapshot and any(mark.under for mark in stage.snapshot.view.marks):
            app.window.lessons.go(number)
            overlays = app.settle().window.findChildren(PenOverlay)
            placed = sum(len(each._placed()) for each in overlays if each.isVisible())
            assert placed == len(stage.snapshot.view.marks), number


def test_a_columns_points_are_aligned(application, qtbot):
    texts = ["7.7", "−77.77", "≈777.7"]
    qtbot.addWidget(grid := Grid(""))
    grid.share_width(200)
    grid.set_type(60, 40)
    grid.resize(400, 260)
    grid.show_content(Content(3, ["w"], cell=lambda row, _column: Cell(texts[row], colour="red")))
    image, points = grid.viewport().grab().toImage(), set()
    for row in range(3):
        cell = grid.visualRect(grid.model().index(row, 0))
        ink = {
            x: [y for y in range(cell.top(), cell.bottom()) if image.pixelColor(x, y).green() < 60]
            for x in range(cell.right())
        }
        base = max(max(each) for each in ink.values() if each)
        low = [x for x, each in ink.items() if each and min(each) > base - 7]  # only the point
        points.add(max(low))
    assert max(points) - min(points) <= 1


def asked(app):
    """Presents a quiz up to its first question, and returns the field for the answer."""
    presenting(app).activate(app.window)
    app.press("Ctrl+R").press("PgDown")
    assert app.window.quiz.question
    return app.bench.quiz.entry


def test_presenting_a_quiz_cuts_neither_the_board_nor_the_question(launch):
    asked(app := launch(1280, 720))
    for _press in range(10):
        app.press("PgDown")
        assert not app.slots.board.text.verticalScrollBar().maximum()
        assert not app.bench.quiz.words.verticalScrollBar().maximum()
    assert app.frame.position > (1, 3)


@pytest.mark.parametrize(
    ("typed", "blanks", "kept"),
    [("b", True, ""), ("0.5.", True, "0.5"), (".5 0.2", False, ".5 0.2")],
)
def test_in_a_presented_quiz_keys_blank_the_screen_unless_they_are_an_answer(
    app, typed, blanks, kept
):
    entry = asked(app)
    QTest.keyClicks(entry, typed)
    assert (app.window.curtain.isVisible(), entry.text()) == (blanks, kept)


def test_a_point_that_nothing_follows_blanks_the_screen(app):
    entry = asked(app)
    QTest.keyClicks(entry, ".")
    wait_until(app.window.curtain.isVisible, 10)
    assert not entry.text()
    assert app.press("Space", "7").frame.position == (0, 0)
    assert entry.text() == "7"


def test_a_class_that_starts_with_b_can_be_typed(app):
    run = experiment("perceptron", GATE, ["bad", "good", "good", "good"], rule="online")
    app.window.tabs.open(Snapshot(run, Position(1, 2)))
    entry = asked(app.settle())
    QTest.keyClicks(entry, "bad")
    assert (app.window.curtain.isVisible(), entry.text()) == (False, "bad")
