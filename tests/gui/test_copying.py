"""Selecting or copying a table leaves the window free."""

import threading

import numpy as np
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication

from gui.data import editor
from gui.widgets.grid import Cell, Content, Grid
from models.progress import Cancelled
from tests.helpers import experiment

X = np.random.RandomState(0).normal(size=(30, 4)).round(9)


def opened_table(app):
    app.open(experiment("perceptron", X, ["p", "q"] * 15)).window.edit_table()
    app.window.editor.grid.selectAll()
    return app.window.editor


def test_the_table_is_written_off_the_gui_thread(app, monkeypatch):
    table, threads = opened_table(app), set()
    monkeypatch.setattr(
        editor, "report_progress", lambda _: threads.add(threading.current_thread())
    )
    table.copy()
    rows = [line.split("\t") for line in QApplication.clipboard().text().split("\n")]
    assert [[float(cell) for cell in row[:4]] for row in rows] == X.tolist()
    assert [row[4:] for row in rows] == [["p", ""], ["q", ""]] * 15
    assert len(threads) == 1
    assert threading.main_thread() not in threads


def test_a_cancelled_copy_leaves_the_clipboard_as_it_was(app, monkeypatch):
    def cancel(share):
        raise Cancelled

    QApplication.clipboard().setText("before")
    monkeypatch.setattr(editor, "report_progress", cancel)
    opened_table(app).copy()
    assert QApplication.clipboard().text() == "before"


def test_selecting_all_reads_few_cells_while_a_screen_reader_is_on(application, qtbot):
    read = []
    qtbot.addWidget(grid := Grid("", lambda *typed: None))
    grid.show_content(Content(200, ["x"] * 100, str, lambda *place: read.append(place) or Cell()))
    QAccessible.setActive(True)
    try:
        grid.selectAll()
        grid.clearSelection()
    finally:
        QAccessible.setActive(False)
    assert len(read) < 1000
