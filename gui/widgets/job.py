"""Do a view's slow work off the GUI thread, one piece at a time."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Generic, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer

T = TypeVar("T")

PATIENCE = 0.03  # An answer is awaited for this many seconds, so that nothing flickers.
_POOL = ThreadPoolExecutor(1)


class Job(QObject, Generic[T]):
    """A job calls `ready` when a slow answer has come, and `ready` should then ask again."""

    def __init__(self, parent: QObject, ready: Callable[[], None]) -> None:
        super().__init__(parent)
        self.latest: T | None = None  # It may answer an earlier question.
        self._ready = ready
        self._answered: object = None
        self._running: tuple[object, Future[T]] | None = None
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def answer(self, question: object, work: Callable[[], T], patient: bool = False) -> T | None:
        """Return what `work` returns, or None while it runs. Equal questions have equal answers."""
        if patient and self._running:
            self._collect(None)
        if question != self._answered and not self._running:
            quiet_work = np.errstate(all="ignore")(work)  # A diverged run is shown too.
            self._running = question, _POOL.submit(quiet_work)
            if not self._collect(None if patient else PATIENCE):
                self._timer.start()
        return self.latest if question == self._answered else None

    def _collect(self, seconds: float | None) -> bool:
        assert self._running
        question, future = self._running
        if not wait([future], seconds).done:
            return False
        self._timer.stop()
        self._running, self._answered, self.latest = None, question, None
        self.latest = future.result()
        return True

    def _poll(self) -> None:
        if self._collect(0):
            self._ready()
