"""Do long work that nobody waits for. It rests while the window draws, and can be dropped."""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import ClassVar, Generic, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer

from models.progress import Cancelled, watching

T = TypeVar("T")

REST = 0.06  # Work rests until no view has drawn for this many seconds.
TURN = 0.002  # After each rest it still gets this long, so that it ends even during play.
TRIAL = 0.5  # After this much work, the time of the whole is estimated.
LONG = 20  # Work that would take longer than this waits for the user's word.


class Task(Generic[T]):
    """A task runs in a thread of its own, and so holds no widget.

    It ends early once it is `dropped`, or `orphaned` by the deletion of its view.
    """

    drawn_at: ClassVar[float] = 0.0  # Each view notes here when it was last given a scene.

    def __init__(
        self, work: Callable[[], Iterable[T]], asks: bool, orphaned: threading.Event
    ) -> None:
        self.latest: T | None = None
        self.error: Exception | None = None
        self.share = self.seconds_left = 0.0
        self.allowed, self.dropped, self.is_waiting = not asks, threading.Event(), False
        self.is_paused = False
        self._first = 0.0, 0.0  # These are the time and the share at the first progress.
        self._rested_at, self._orphaned = 0.0, orphaned
        self.thread = threading.Thread(target=self._run, args=(work,))
        self.thread.start()

    def _run(self, work: Callable[[], Iterable[T]]) -> None:
        try:
            with suppress(Cancelled), watching(self._watch), np.errstate(all="ignore"):
                for each in work():
                    self.latest = each
        except Exception as error:
            self.error = error

    def _watch(self, share: float) -> None:
        if not self.share:  # Setting up does not tell how long the rest will take.
            self._first = time.thread_time(), share
        self.share = max(share, self.share)
        worked, done = time.thread_time() - self._first[0], self.share - self._first[1]
        if done and worked > TRIAL:
            self.seconds_left = worked * (1 - self.share) / done
            self.allowed |= self.seconds_left <= LONG and not self.is_paused
            while not self.allowed:
                self.is_waiting = True
                self._rest(REST)
            self.is_waiting = False
        now = time.perf_counter()
        self._rest(Task.drawn_at + REST - now if now > self._rested_at + TURN else 0)

    def _rest(self, seconds: float) -> None:
        if seconds > 0:
            self.dropped.wait(seconds)
            self._rested_at = time.perf_counter()
        has_quit = not threading.main_thread().is_alive()  # Python then waits for this thread.
        if has_quit or self.dropped.is_set() or self._orphaned.is_set():
            raise Cancelled


class Background(QObject, Generic[T]):
    """This runs one task at a time for a widget, and calls `news` while the task lasts."""

    def __init__(self, parent: QObject, news: Callable[[], None]) -> None:
        super().__init__(parent)
        self.task: Task[T] | None = None
        self._news = news
        self._deleted = deleted = threading.Event()
        self.destroyed.connect(lambda: deleted.set())
        self._timer = QTimer(self, interval=60)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def start(self, work: Callable[[], Iterable[T]], asks: bool = False) -> None:
        """Drop any other work. If it `asks`, work that turns out to be long waits for `go_on`."""
        self.stop()
        self.task = Task(work, asks, self._deleted)
        self._timer.start()

    def pause(self) -> None:
        if self.task:
            self.task.is_paused, self.task.allowed = True, False

    def go_on(self) -> None:
        if self.task:
            self.task.allowed, self.task.is_waiting = True, False
            self._timer.start()

    def stop(self) -> None:
        if self.task:
            self.task.dropped.set()
        self.task = None
        self._timer.stop()

    def _poll(self) -> None:
        assert self.task
        if not self.task.thread.is_alive() or (self.task.is_waiting and not self.task.allowed):
            self._timer.stop()
        if self.task.error and not self.busy:
            raise self.task.error
        self._news()
