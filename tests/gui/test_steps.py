import pytest
from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from models.examples import EXAMPLES
from models.storage import chalk
from models.tables.matrices import pasted_cells
from tests.gui.driver import cells, choosing, plain, send_mouse
from tests.gui.test_mlp_tab import MAZUR
from tests.helpers import GATE, OR, experiment

ONLINE = experiment("perceptron", GATE, OR, rule="online", initial_weights=[0.375, -0.5, 0.75])


def table(app):
    grid = app.settle().slots.view("steps").grid
    return [list(grid.content.columns), *cells(grid)]


def test_the_table_fills_in_and_shows_nothing_beyond_the_phase(app):
    app.open(ONLINE).view("steps", central=True)
    titles, start = table(app)
    assert " ".join(titles) == "step epoch sample x₁ x₂ y a τ(a) e Δw₀ Δw₁ Δw₂ w₀ w₁ w₂"
    assert start == ["0", *[""] * 11, "0.375", "−0.5", "0.75"]
    first = ["1", "1", "1", "0", "0", "−1", "0.375", "+1", "−1"]
    first += ["−0.4", "0", "0", "−0.025", "−0.5", "0.75"]
    for known in (6, 7, 9, 15):
        assert table(app.press("Right"))[2:] == [first[:known] + [""] * (15 - known)]


def test_a_click_goes_to_the_row_and_a_copy_suits_a_spreadsheet(app):
    steps = app.open(ONLINE).press("End").view("steps", central=True)
    steps.grid.scrollToTop()
    place = steps.grid.visualRect(steps.grid.model().index(2, 6)).center()
    QTest.mouseClick(steps.grid.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert app.settle().frame.position == (2, 4)
    app.press("Right", "Right").click(app.button("Copy"))
    rows = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert rows[3][6:] == ["-0.525", "-1", "1", "0.4", "0.4", "0", "0.375", "-0.1", "0.75"]
    assert rows[4][6:] == ["1.125", *[""] * 8]
    steps.copy_latex()
    assert r"2 & 1 & 2 & $1$ & $0$ & $+1$ & ${-}0.525$" in QApplication.clipboard().text()


def test_a_million_steps_are_made_only_where_they_are_looked_at(app):
    run = experiment("som", GATE, rows=1, columns=2, decay=0.1, epochs=250_000, order="fixed")
    steps = app.open(run).press("End").view("steps", central=True)
    assert app.settle().frame.position.step == steps.grid.content.rows - 1 == 1_000_000
    steps.grid.verticalScrollBar().setValue(500_001)
    app.settle()
    assert [steps.grid.content.cell(500_002, i).text for i in range(3)] == ["500002", "125001", "2"]
    assert steps.grid.content.cell(400_000, 0).text == ""


def test_a_large_map_shows_the_winners_columns(app):
    app.example("clusters").press(*["Right"] * 4).view("steps", central=True)
    titles, _start, row = table(app)
    assert titles[-6:] == ["c", "Dc", "Δw1c", "Δw2c", "w1c", "w2c"]
    weights = app.frame.state.weights[int(row[-6]) - 1]
    assert [float(text.strip("≈")) for text in row[-2:]] == pytest.approx(weights, abs=1e-3)


def test_mazurs_changes_are_in_sight_at_any_digits(app, write):
    settings = {"hidden": [2], "activation": "sigmoid", "initial_weights": MAZUR, "epochs": 1}
    data = {"x": [[0.05, 0.1]], "y": [[0.01, 0.99]]}
    app.window.documents.open(
        write({"format": 1, "model": "mlp", "data": data, "settings": settings})
    )
    assert any(
        "a(h1) = 0.35·1 + 0.15·0.05 + 0.2·0.1 = 0.3775" in line
        for line in app.settle().press("Right").board
    )
    weights = app.press("Right", "Right", "Right").view("weights").grid
    assert [row[1] for row in cells(weights)[:2]] == ["≈0.1498", "≈0.2498"]
    app.adjust(digits=9, side="steps")
    titles, _start, row = table(app)
    assert row[titles.index("w(x₁→h₁)")] == "≈0.149780716"


def test_the_lessons_product_in_matrix_form(app):
    app.example("similarity").press("Ctrl+M", "Right", "Right", "Right")
    numbers = [line for line in app.board if line.lstrip("−+").isdecimal()]
    inputs_by_row = ["1", "−1", "1", "−1", "−1", "1", "−1", "1", "1", "1", "−1", "−1"]
    assert numbers == [*inputs_by_row, "+1", "−1", "+1", "−1", "4", "−4", "0"]
    assert app.slots.board.text.accessibleDescription() == "Δw = ρ\N{THIN SPACE}Xᵀ\N{THIN SPACE}y"
    app.slots.board.copy_latex()
    assert r"\begin{bmatrix} 4 \\ {-}4 \\ 0 \end{bmatrix}" in QApplication.clipboard().text()


def point_at(app, text, skip=0):
    browser, cursor = app.slots.board.text, QTextCursor()
    for _each in range(skip + 1):
        cursor = browser.document().find(text, cursor)
    cursor.setPosition(cursor.selectionStart() + 1)
    place = browser.cursorRect(cursor).center()
    send_mouse(
        browser.viewport(),
        QEvent.Type.MouseMove,
        place,
        Qt.MouseButton.NoButton,
        Qt.MouseButton.NoButton,
    )
    return plain(QToolTip.text())


def test_pointing_at_a_number_says_where_it_comes_from(app):
    app.press("Right")
    assert point_at(app, "0.75").startswith("the weight of x2 w2 = 0.75")
    assert app.drawn("focus", app.slots.view("network"))
    app.press("Right")
    tip = point_at(app, "0.125")
    assert tip == "the weighted sum of #2 a2 = 0.375·1 + (−0.5)·1 + 0.75·0 = −0.125"
    assert app.points("focus").tolist() == [[1, 0]]


def test_the_type_grows_with_its_room(launch):
    app = launch(1280, 660)
    board = app.press("Right", "Right").slots.board
    small = board.text.document().defaultFont().pixelSize()
    app.open(ONLINE).press("Right")
    assert board.text.document().defaultFont().pixelSize() > small


def type_cells(app, *texts):
    for text in texts:
        QTest.keyClicks(QApplication.focusWidget(), text[0])
        QTest.keyClicks(QApplication.focusWidget(), text[1:])
        app.press("Tab")


def test_checking_my_work_finds_the_mistake_and_keeps_my_numbers(app, tmp_path):
    sheet = app.open(ONLINE).press("Ctrl+K").slots.view("steps").sheet
    assert cells(sheet.grid)[1] == ["1", "1", "1", "0", "0", "−1", *[""] * 9]
    type_cells(app, "3/8", "1", "-1", "0.4", "0", "0", "0.775")
    assert cells(sheet.grid)[1][6:13] == ["3/8 ✓", "1 ✓", "-1 ✓", "0.4 ✗", "0 ✓", "0 ✓", "0.775 ↳"]
    said = " ".join(sheet.verdict.toPlainText().split())
    assert "step 1: you have 0.4. The sign is the wrong way round." in said
    assert "Δw0 = 0.4 × (−1)·1 = −0.4" in said
    assert app.window.tabs.unsaved()
    assert cells(app.press("Escape", "Ctrl+Z").slots.view("steps").sheet.grid)[1][12] == ""
    app.answering(choosing(tmp_path / "mine.chalk")).press("Ctrl+S")
    saved = chalk.load(tmp_path / "mine.chalk")
    assert (saved.answers[1, "change:0:0"], saved.view.checking) == ("0.4", "all")


def test_tab_goes_on_to_the_next_rows_first_blank(app):
    sheet = app.open(ONLINE).press("Ctrl+K").slots.view("steps").sheet
    assert not app.slots.upper.isVisible()
    type_cells(app, "0.375", "1", "-1", "-0.4", "0", "0", "-0.025", "-0.5", "0.75", "-0.525")
    assert [row[6] for row in cells(sheet.grid)[1:3]] == ["0.375 ✓", "-0.525 ✓"]
    app.press("Escape").click(app.button("Check my work"))
    assert app.settle().slots.upper.isVisible()


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("w = (1, − 0.5, 2)ᵀ\nw = [1; 2; 3]", [["1", "−0.5", "2"], ["1", "2", "3"]]),
        ("0,5 1,5", [["0,5", "1,5"]]),
        (r"\frac{1}{2} & 3 \\", [["1/2", "3"]]),
        ("1 {1, 2} 0.5\n2 {} 0", [["1", "{1, 2}", "0.5"], ["2", "{}", "0"]]),
        ("| 1 | (0.5, 2) | ≈0.3 |", [["1", "0.5", "2", "≈0.3"]]),
        ("1 (0.5, 2) 3", [["1", "0.5", "2", "3"]]),
    ],
)
def test_a_pasted_line_is_one_step_however_it_is_printed(text, rows):
    assert pasted_cells(text) == rows


def test_pasted_weights_of_another_book_are_recognised(app):
    sheet = app.open(ONLINE).press("Ctrl+K").slots.view("steps").sheet
    app.click(sheet.weights_only)
    QApplication.clipboard().setText("w0\tw1\tw2\n−0.425\t-0.5\t0.75\n0.375\t0.3\t0.75\n")
    sheet.grid.setFocus()
    assert (
        "right by another convention: Haykin"
        in app.press("Ctrl+V").slots.view("steps").sheet.verdict.toPlainText()
    )
    sheet.verdict.anchorClicked.emit(QUrl("book:"))
    assert app.settle().settings.update == "error"
    assert cells(sheet.grid)[2][-3:] == ["0.375 ✓", "0.3 ✓", "0.75 ✓"]


@pytest.mark.parametrize("name", ["or-learned", "som-lesson", "xor-hidden"])
def test_the_steps_can_be_exported_as_a_picture(application, command, tmp_path, name):
    chalk.save(source := tmp_path / "a.chalk", EXAMPLES[name].open())
    assert command("export", source, tmp_path / "a.svg", "--view", "steps", "--steps", 2)[0] == 0
    wanted = {"or-learned": "−0.025", "som-lesson": "0.92", "xor-hidden": "0.700"}[name]
    assert f">{wanted}<" in (tmp_path / "a.svg").read_text("utf-8")
