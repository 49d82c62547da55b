"""Keep a Hangul syllable ahead of the key that ends it."""

import time

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt
from PySide6.QtGui import QGuiApplication, QInputMethodEvent, QKeyEvent

PATIENCE = 0.1  # A key is held for at most this many seconds.
MODIFIERS = Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta


class HangulKeyFilter(QObject):
    """Over IBus, fcitx hands back a key such as Enter just before the syllable that it finished.

    The key is held until the syllable is in, which would otherwise land in the next cell.
    """

    def __init__(self, app: QGuiApplication) -> None:
        super().__init__(app)
        self._composing = False
        app.focusObjectChanged.connect(self._watch)

    def _watch(self, focused: QObject | None) -> None:
        self._composing = False
        if focused:
            focused.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QInputMethodEvent):
            self._composing = bool(event.preeditString())
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            deadline = time.monotonic() + PATIENCE
            while self._composing and event.key() not in MODIFIERS and time.monotonic() < deadline:
                QGuiApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        return False
