"""Move a session through its run: by one unit, at an automatic or a steady speed, or flat out."""

import math
import time
from collections.abc import Sequence
from typing import Protocol

from PySide6.QtCore import QObject, QTimer, Signal

from gui.workbench.session import Session
from models.run.clock import END, START, Position, Stride
from models.run.pacing import SLOWEST, Pacing

AUTO = 0  # This stands in place of a speed.
SPEEDS = (AUTO, 0.5, 1, 1.5, 2, 3, 5, 8, 15, 30, 60, 120, 250, 500, 1e3, 2e3, 5e3, 2e4, math.inf)
LEGIBLE = 15  # Above this many phases a second, only whole steps are shown.
TICK_MS = 15


class Guide(Protocol):
    """A guide is a quiz or a lesson, which may take a press of Next or Back for itself."""

    def click(self, count: int) -> bool:
        """Handle a press of Next or Back. Return False to leave it an ordinary step."""

    def next_words(self) -> str | None:
        """Return what the Next button should say, or None for its usual words."""


class Player(QObject):
    changed = Signal()

    def __init__(self, session: Session, guides: Sequence[Guide]) -> None:
        super().__init__(session)
        self.session = session
        self.unit = Stride.PHASE
        self.speed: float = AUTO  # It counts units a second.
        self.guides = guides
        self._goal: tuple[Position, float] | None = None  # The speed is in steps a second.
        self._owed = self._ticked = self._started = 0.0
        self._paced: tuple[object, Pacing] | None = None
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        session.opened.connect(self._reset)
        session.redrawn.connect(self._stop_at_end)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_unit(self, unit: Stride) -> None:
        self.unit = unit
        self.changed.emit()

    def set_speed(self, speed: float) -> None:
        if self.playing and speed != self.speed:
            self._goal = None
            self._halt()
        self.speed = speed
        self.changed.emit()

    def go_to(self, position: Position) -> None:
        self._stop()
        self.session.seek(position)

    def step(self, count: int = 1) -> None:
        if not any(guide.click(count) for guide in self.guides):
            self.move(count, Stride.PHASE if self._in_quiz else self.unit)

    def move(self, count: int, unit: Stride, stop: Position | None = None) -> None:
        self._stop()
        self.session.move(count, unit, stop)

    @property
    def _in_quiz(self) -> bool:
        return bool(self.session.scene and self.session.scene.quiz)

    def back(self) -> None:
        self.step(-1)

    def to_start(self) -> None:
        self.go_to(START)

    def to_end(self) -> None:
        self.session.seek(END)
        self.play_to(END, math.inf)

    def play_to(self, goal: Position, speed: float) -> None:
        self._start((goal, speed))

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        elif self._in_quiz:
            self.step()
        else:
            if self.session.at_end:
                self.session.seek(START)
            self._start(None)

    def pause(self) -> None:
        self._stop()
        self._halt()

    def _halt(self) -> None:
        """Stay at the frame on screen, and have it worked out in full."""
        scene = self.session.scene
        if scene and not scene.stale and (self.session.busy or scene.frame.transient):
            self.session.seek(scene.frame.position)

    def _start(self, goal: tuple[Position, float] | None) -> None:
        self._goal, self._owed = goal, 1.0
        self._started = self._ticked = time.perf_counter()
        self._timer.start()
        self.changed.emit()

    def _reset(self) -> None:
        """Stop and return to the automatic speed, as one run's speed may not suit the next."""
        self.speed = AUTO
        self._stop()

    def _stop(self) -> None:
        self._timer.stop()
        self.changed.emit()

    def _stop_at_end(self) -> None:
        if self.playing and self.session.at_end:
            self._stop()

    def _automatic_speed(self) -> float:
        scene = self.session.scene
        if not scene or scene.stale:
            return SLOWEST
        summary, clock = scene.summary, scene.frame.learner.clock
        known = scene.experiment, len(summary.checkpoints), summary.outcome
        if not self._paced or self._paced[0] != known:
            self._paced = known, Pacing.of(summary)
        moves = {Stride.PHASE: clock.phases, Stride.STEP: 1, Stride.EPOCH: 1 / clock.per_epoch}
        step = clock.steps_done(self.session.position)
        return self._paced[1].speed(step, moves[self.unit], self._ticked - self._started)

    def _tick(self) -> None:
        now, session = time.perf_counter(), self.session
        elapsed, self._ticked = now - self._ticked, now
        goal, speed = self._goal or (END, self.speed or self._automatic_speed())
        clock, unit = session.experiment.clock, Stride.STEP if self._goal else self.unit
        if unit is Stride.PHASE and speed > LEGIBLE:
            unit, speed = Stride.STEP, speed / clock.phases
        self._owed = min(self._owed + elapsed * speed, max(speed / 4, 1))
        if session.busy or self._owed < 1:
            return
        if speed == math.inf:
            self._owed = 0
            session.seek(END)
            return
        count, self._owed = divmod(self._owed, 1)
        if unit is Stride.PHASE:
            session.move(int(count), unit)
            return
        position = min(clock.moved(session.position, unit, int(count)), goal)
        session.seek(position, transient=speed > LEGIBLE and position != goal)
        if position == goal:
            self._stop()
