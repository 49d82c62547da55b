"""What Windows and macOS do differently: input methods, keys, fonts and opening files."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFileOpenEvent, QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QMenuBar, QMessageBox

from gui.shell.app import FileOpenFilter
from gui.widgets.grid import Grid

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def editor(app):
    app.press("Ctrl+T")
    app.activate(app.window.editor)
    return app.window.editor


def compose(unfinished, finished=""):
    event = QInputMethodEvent(unfinished, [])
    event.setCommitString(finished)
    QApplication.sendEvent(QApplication.focusWidget(), event)


def test_hangul_shows_in_a_cell_from_its_first_keystroke(editor):
    editor.grid.setCurrentIndex(editor.grid.model().index(0, 2))
    pictures = []
    for unfinished in ("ㄱ", "고", "ㄱ"):
        compose(unfinished)
        pictures.append(editor.grid.findChild(QLineEdit).grab().toImage())
    assert pictures[0] == pictures[2] != pictures[1]


@pytest.mark.parametrize(
    "keystrokes",
    [
        [("ㄱ",), ("고",), ("공",), ("야", "고"), ("양",), ("", "양"), ("이",), ("", "이")],
        [("",), ("고",), ("", "고"), ("양",), ("이", "양"), ("", "이")],
        [("", "고"), ("", "양"), ("", "이")],  # composed in the input method's own window
        [("양", "고"), ("이", "양"), ("", "이")],
    ],
)
def test_no_syllable_is_lost(app, editor, keystrokes):
    grid = editor.grid
    grid.setCurrentIndex(grid.model().index(0, 2))
    for keystroke in keystrokes:
        compose(*keystroke)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    app.settle()
    assert grid.content.cell(0, 2).text == "고양이"


def test_ctrl_y_redoes_in_the_table(app, editor):
    app.type_in_cell(editor.grid, 0, 0, "7")
    for key, text in ((Qt.Key.Key_Z, "0"), (Qt.Key.Key_Y, "7")):
        QTest.keyClick(editor.grid, key, CONTROL)
        app.settle()
        assert editor.grid.content.cell(0, 0).text == text


@pytest.mark.parametrize("changes", [{}, {"text_scale": 1.15}])
def test_menus_tables_and_messages_are_in_the_apps_font(app, changes):
    if changes:
        app.window.prefer(**changes)
    QMessageBox(app.window)
    for kind in (QMenuBar, QMenu, QMessageBox, Grid):
        widget = app.window.findChildren(kind)[-1]
        widget.ensurePolished()
        assert widget.font().families() == ["DejaVu Sans", "NanumGothic"]


def test_macos_opens_an_argument_once_but_again_on_a_double_click(app, write, monkeypatch):
    opened, file = [], write("")
    monkeypatch.setattr(app.window, "open", opened.append)
    finder = FileOpenFilter(app.window, file)
    for _event in range(2):
        finder.eventFilter(app.window, QFileOpenEvent(str(file)))
    assert opened == [file]
