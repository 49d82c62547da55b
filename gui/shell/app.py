"""Start the application, and keep it alive through unexpected errors."""

import ctypes
import logging
import sys
import traceback
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QMessageBox, QWidget

from gui.shell.preferences import home
from gui.shell.window import Window
from gui.widgets.controls import show_error
from gui.widgets.theme import make_application
from models.disk import same_file
from models.language import _


class ErrorReporter(QObject):
    """An unexpected exception from any thread is logged, and then shown."""

    _caught = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._file = window, home() / "neurochalk.log"
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        handler = RotatingFileHandler(self._file, "a", 2**20, 1, "utf-8", True, "backslashreplace")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        handler.handle(logging.makeLogRecord({"msg": details}))
        handler.close()
        self._caught.emit(details)

    def _show(self, details: str) -> None:
        if not any(box.isVisible() for box in self._window.findChildren(QMessageBox)):
            text = _(
                "Something went wrong, but your work is still open.\n\n{error}\n\n"
                "The details are in {file}."
            )
            error = details.strip().splitlines()[-1]
            show_error(self._window, text.format(error=error, file=self._file), details)


class FileOpenFilter(QObject):
    """macOS hands over a double-clicked file as an event, and repeats an argument as one."""

    def __init__(self, window: Window, argument: Path | None) -> None:
        super().__init__(window)
        self._window, self._argument = window, argument

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            file, argument, self._argument = Path(event.file()), self._argument, None
            if not (argument and same_file(file, argument)):
                self._window.open(file)
        return False


def _open_work(window: Window, file: Path | None) -> None:
    window.documents.offer_recovered(window.recovery)
    if file == Path("-"):
        window.documents.open_standard_input()
    elif file:
        window.documents.open(file)


def give_back_memory() -> None:
    """Linux's allocator keeps what each thread has freed, until it is asked to return that."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)


def start(file: Path | None) -> int:
    app = make_application()
    # Left to itself, Python would also collect, and so destroy widgets, in the worker's thread.
    collector = GarbageCollector()
    window = Window()
    trimmer = QTimer(window, interval=60_000)
    trimmer.timeout.connect(give_back_memory)
    trimmer.start()
    sys.excepthook = ErrorReporter(window)
    window.appear()
    QTimer.singleShot(0, window, partial(_open_work, window, file))
    if sys.platform == "darwin":
        app.installEventFilter(FileOpenFilter(window, file))
    status = app.exec()
    window.tabs.close()
    collector.timer.stop()
    return status
