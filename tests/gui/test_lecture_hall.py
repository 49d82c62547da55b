"""Projectors and clickers."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt

from gui.shell import actions
from gui.widgets import controls
from models import RESOURCES
from tests.gui.driver import wait_until

SCREENS = {"laptop": (0, 1440, 900), "projector": (1440, 1920, 1080)}
TEACHER = """
from gui.widgets.theme import look, make_application
from gui.shell.lecture_actions import screen_items
from gui.shell.window import Window
app = make_application()

def report():
    app.processEvents()
    print(window.screen().name(), window.isFullScreen(), f"{look.scale:.1f}")

for choice in (None, 0, None):
    window = Window()
    window.show()
    place = window.geometry()
    window.toggle_presenting() if choice is None else screen_items(window)[choice].act()
    report()
    window.toggle_presenting()
    report()
    assert window.geometry() == place
    window.close()
"""


@pytest.mark.sample(0)
def test_presenting_goes_to_the_projector_unless_another_screen_was_chosen(tmp_path):
    screens = [
        {"name": name, "x": x, "y": 0, "width": width, "height": height}
        for name, (x, width, height) in SCREENS.items()
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    environment = os.environ | {
        "QT_QPA_PLATFORM": "offscreen:configfile=screens.json",
        "NEUROCHALK_HOME": str(tmp_path),
        "PYTHONPATH": str(RESOURCES.parent),
    }
    done = subprocess.run(
        [sys.executable, "-c", TEACHER],
        env=environment,
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    # The type is 1.35 times as large on a screen of 720 lines, and grows with the height.
    assert done.stdout.splitlines() == [
        *("projector True 2.0", "laptop False 1.0"),
        *("laptop True 1.7", "laptop False 1.0") * 2,
    ], done.stderr


def test_leaving_full_screen_by_the_desktops_button_stops_presenting(app):
    app.press("F5").window.windowHandle().setWindowState(Qt.WindowState.WindowNoState)
    wait_until(lambda: not app.window.presenting, seconds=20)
    assert app.settle().bench.panel.isVisible()


def test_a_maximized_window_stays_maximized_underneath(app):
    """Under Wayland, the way back crashes otherwise."""
    app.window.showMaximized()
    both = Qt.WindowState.WindowMaximized | Qt.WindowState.WindowFullScreen
    assert app.press("F5").window.windowState() == both
    assert app.press("Esc").window.windowState() == Qt.WindowState.WindowMaximized


@pytest.mark.parametrize(("on", "back"), [("Down", "Up"), ("Return", "Backspace"), ("Enter", "Up")])
def test_a_clickers_other_keys_step_only_when_presenting(app, on, back):
    assert app.press(on).frame.position == (0, 0)
    assert app.press("Shift+F5", on, on, back).frame.position == (1, 1)


def test_enter_checks_a_typed_answer_and_reveals_when_there_is_none(app):
    app.press("Ctrl+R", "F5").press("Return")
    quiz = app.window.quiz
    assert app.bench.quiz.entry.hasFocus()
    app.press("Return")
    assert (app.frame.position, quiz.progress.asked) == ((1, 1), 0)
    app.press("Return").press("1", "Space", "2", "Space", "3", "Backspace", "Return")
    assert (quiz.progress.answered.text, quiz.progress.right) == ("1 2 ", 1)


@pytest.fixture
def on_a_mac(monkeypatch):
    for module in (actions, controls):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="darwin"))


def test_a_macs_delete_key_deletes_and_its_minimise_key_is_left_alone(on_a_mac, app):
    assert not app.press("Right", "Ctrl+M").scene.view.matrix
    assert app.press("Ctrl+Shift+M").scene.view.matrix
    app.window.edit_table()
    editor = app.window.editor
    app.activate(editor)
    editor.grid.setCurrentIndex(editor.grid.model().index(0, 0))
    assert app.press("7", "5", "Backspace", "Return").data.x[:, 0].tolist() == [7, 1, 0, 1]
    editor.grid.selectRow(0)
    assert app.press("Backspace").data.x[:, 0].tolist() == [1, 0, 1]


def test_an_empty_answer_box_leaves_undo_and_a_clickers_back_key_to_the_window(app):
    app.set("learning_rate", 1).press("Ctrl+R", "F5").press("Return").press("Return")
    app.press("Return").press("7", "Backspace", "Backspace")
    assert (app.bench.quiz.entry.hasFocus(), app.frame.position) == (True, (1, 1))
    assert app.press("Return").bench.quiz.entry.hasFocus()  # for this phase's second question
    assert app.press("Backspace").frame.position == (0, 0)
    assert app.press("Return").bench.quiz.entry.hasFocus()
    assert app.press(*["Ctrl+Z"] * 3).settings.learning_rate == 0.4
