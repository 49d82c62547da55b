"""Fill a screen for presenting, and follow the screens as they change."""

from collections.abc import Callable

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from gui.shell.preferences import Preferences

SETTLING_MS = 400  # A desktop reports each change in several steps.


class Projector(QObject):
    dismissed = Signal()  # The user has left full screen by the desktop's own button or key.
    resized = Signal()  # The screen that is filled has another height now.

    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences
        self._state, self._geometry = window.windowState(), QByteArray()
        self._home: str | None = None  # It names the window's screen, until the window is moved.
        self._height = 0  # It is the height of the screen that is filled, or 0 while none is.
        self._plugged = self._after_settling(self._fill)
        self._changed_state = self._after_settling(self._follow_state)
        self._changed_size = self._after_settling(self._follow_size)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.screenAdded.connect(self._note_screens)
        app.screenRemoved.connect(self._note_screens)

    def _after_settling(self, act: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=SETTLING_MS)
        timer.timeout.connect(act)
        return timer

    @property
    def screen(self) -> QScreen:
        """Return the screen that was last chosen, if it is there. Otherwise prefer a second one."""
        primary, own = QGuiApplication.primaryScreen(), self._window.screen()
        return max(
            QGuiApplication.screens(),
            key=lambda s: (s.name() == self._preferences.screen, s is not primary, s is own),
        )

    def enter(self) -> None:
        window = self._window
        self._state, self._geometry = window.windowState(), window.saveGeometry()
        self._home = window.screen().name()
        self._height = self.screen.size().height()
        window.installEventFilter(self)
        self._fill()

    def leave(self) -> None:
        window = self._window
        window.removeEventFilter(self)
        self._height = 0
        for timer in (self._plugged, self._changed_state, self._changed_size):
            timer.stop()
        if window.screen().name() == self._home:
            window.setWindowState(self._state)
        else:
            window.setWindowState(Qt.WindowState.WindowNoState)
            window.restoreGeometry(self._geometry)

    def _fill(self) -> None:
        window, screen = self._window, self.screen
        if window.screen() is not screen:
            window.setWindowState(Qt.WindowState.WindowNoState)
            self._home = None
            window.setScreen(screen)
            window.setGeometry(screen.availableGeometry())
        # Under Wayland, a window that loses its maximized state here crashes on the way back.
        window.setWindowState(self._state | Qt.WindowState.WindowFullScreen)
        self._changed_size.start()

    def _note_screens(self) -> None:
        if self._height:
            self._plugged.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowStateChange and event.spontaneous():
            self._changed_state.start()
        elif event.type() in (QEvent.Type.Resize, QEvent.Type.ScreenChangeInternal):
            self._changed_size.start()
        return False

    def _follow_state(self) -> None:
        window = self._window
        if not (window.isFullScreen() or window.isMinimized() or self._plugged.isActive()):
            self.dismissed.emit()

    def _follow_size(self) -> None:
        if self._height != (height := self._window.screen().size().height()):
            self._height = height
            self.resized.emit()
