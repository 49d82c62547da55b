"""The window answers each action, and says only what is true."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPicture
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from gui.shell.new_exercise import NewExercise
from models.data import editing
from tests.gui.driver import clicking
from tests.gui.test_lesson_editor import add
from tests.gui.test_new_exercise import begin, keys


def notice(app):
    return app.slots.notice.text() if app.slots.notice.isVisible() else ""


def test_ctrl_enter_in_a_settings_field_starts_the_exercise(app):
    entry = begin(app, "Ctrl+1").page.fields["learning_rate"].entry
    entry.setFocus(Qt.FocusReason.TabFocusReason)
    keys(app, "0.25").press("Ctrl+Return")
    assert not app.window.findChild(NewExercise)
    assert app.settings.learning_rate == 0.25
