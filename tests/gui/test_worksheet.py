from dataclasses import replace

import numpy as np
from pypdf import PdfReader
from PySide6.QtTest import QTest

from gui.export.worksheet import worksheets
from gui.export.worksheet_dialog import WorksheetDialog
from models.export.assignment import Assignment
from tests.gui.driver import choosing, clicking, wait_until
from tests.gui.exporting import choose
from tests.helpers import GATE, experiment


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def dialog_of(app, item):
    app.click(choose(app, "Worksheets", item).save)
    dialog = app.window.findChild(WorksheetDialog)
    app.activate(dialog)
    return dialog


def test_the_dialog_sets_the_sheets_their_key_and_practice_files(app, tmp_path):
    dialog = dialog_of(app, "One version")
    assert dialog.task.toPlainText().startswith("Work 4 steps")
    dialog.title.selectAll()
    QTest.keyClicks(dialog.title, "<b>Week 3")
    for key, value in {"versions": 2, "steps": 2, "points": 15}.items():
        dialog.numbers[key].setValue(value)
    dialog.asked["change"].click()
    dialog.practice.click()
    wait_until(lambda: dialog.task.toPlainText().startswith("Work 2 steps"))
    app.answering(choosing(tmp_path / "a")).click(dialog.save)
    sheets, key = pages(tmp_path / "a.pdf"), pages(tmp_path / "a-key.pdf")
    assert len(sheets) == 2
    for number, page in enumerate(sheets, 1):
        for part in ("<b>Week 3", f"Version {number}", "Student number", "(15 points)"):
            assert part in page
        assert "Δ" not in page
    app.activate(app.window)
    app.window.open(tmp_path / "a-2.chalk")
    assert app.settle().slots.centre.view.sheet.isVisible()
    titles = app.slots.centre.view.sheet.grid.content.columns
    assert "w₁" in titles
    assert not any("Δ" in title for title in titles)
    w, x = np.array(app.settings.initial_weights), np.column_stack([np.ones(4), app.data.x])
    y = np.array([-1, 1, 1, 1])
    for _step in range(2):
        wrong = np.where((x @ w).round(9) >= 0, 1, -1) != y
        w = w + app.settings.learning_rate * y[wrong] @ x[wrong]
    assert "Final answers" in key[0]
    assert key[0].replace("−", "-").endswith("2 " + " ".join(f"{v:g}" for v in w.round(9) + 0.0))


def test_a_key_is_not_replaced_unasked_and_the_dialog_stays(app, tmp_path):
    (tmp_path / "a-key.pdf").write_text("mine")
    dialog = dialog_of(app, "Several versions")
    app.answering(choosing(tmp_path / "a"), clicking("Cancel")).click(dialog.save)
    assert (tmp_path / "a-key.pdf").read_text() == "mine"
    assert not (tmp_path / "a.pdf").exists()
    assert dialog.isVisible()


def test_every_page_has_the_header(application, tmp_path):
    run = experiment("som", GATE, rows=2, columns=2)
    assignment = replace(Assignment.usual(run, "Maps"), steps=24)
    for path, content in worksheets(assignment, assignment.problems(), tmp_path / "a.pdf").items():
        path.write_bytes(content)
    sheets = pages(tmp_path / "a.pdf")
    assert len(sheets) > 1
    assert all("Maps" in page and "Student number" in page for page in sheets)
