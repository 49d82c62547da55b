"""Give a control that was reached with Tab the keys that it needs."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QTabBar,
    QWidget,
)

from gui.widgets.controls import ENTER, Entry
from gui.widgets.grid import Grid

ARROWS = Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down
UNDO_KEYS = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
NEEDS = (
    (QAbstractButton | QComboBox, (Qt.Key.Key_Space,)),
    (QComboBox, (Qt.Key.Key_Up, Qt.Key.Key_Down)),
    (QAbstractSlider | QTabBar | Grid, ARROWS),
    (QLineEdit | Grid, ENTER),
)


def _is_for_the_window(event: QKeyEvent, entry: Entry) -> bool:
    """Return whether an empty field has no use for the key: Undo, or Backspace at the start."""
    backspace = event.key() == Qt.Key.Key_Backspace and not entry.isModified()
    return backspace or any(map(event.matches, UNDO_KEYS))


class FocusKeyFilter(QObject):
    """Without this filter, shortcuts would take Space, Enter and the arrows from every control."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if new:
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            watched.removeEventFilter(self)
        elif event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            clicked = isinstance(watched, Grid) and not watched.tabbed_into
            empty = isinstance(watched, Entry) and not watched.text()
            if isinstance(watched, Entry) and empty and _is_for_the_window(event, watched):
                return True
            needed = any(isinstance(watched, kind) and event.key() in keys for kind, keys in NEEDS)
            is_shortcut = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if needed and not (clicked or empty or is_shortcut):
                event.accept()
                return True
        return False
