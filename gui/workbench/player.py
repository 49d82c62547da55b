"""Moves a session through its run: by one unit, at a steady speed, or flat out."""

import math
import time

from PySide6.QtCore import QObject, QTimer, Signal

from gui.workbench.session import Session
from models.schedule import END, START, Unit

SPEEDS = (0.5, 0.75, 1, 1.5, 2, 3, 5, 8, 15, 30, 60, 120, 250, 500, 1e3, 2e3, 5e3, 2e4, math.inf)
LEGIBLE = 15  # phases a second; any faster, only whole steps are shown
TICK_MS = 15


class Player(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.unit = Unit.PHASE
        self.speed = 1.5  # units a second
        self._rushing = False
        self._owed = self._ticked = 0.0
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        session.opened.connect(self._stop)
        session.redrawn.connect(self._stop_at_end)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_unit(self, unit: Unit) -> None:
        self.unit = unit
        self.changed.emit()

    def set_speed(self, speed: float) -> None:
        if self.playing and speed != self.speed:
            self._rushing = False
            self._halt()
        self.speed = speed
        self.changed.emit()

    def step(self, count: int = 1) -> None:
        self._stop()
        schedule = self.session.experiment.schedule
        self.session.seek(schedule.moved(self.session.position, self.unit, count))

    def back(self) -> None:
        self.step(-1)

    def to_start(self) -> None:
        self._stop()
        self.session.seek(START)

    def to_end(self) -> None:
        self.session.seek(END)
        self._start(rushing=True)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
            return
        if self.session.at_end:
            self.session.seek(START)
        self._start(rushing=False)

    def pause(self) -> None:
        self._stop()
        self._halt()

    def _halt(self) -> None:
        """Interrupts a far seek at the frame on screen."""
        scene = self.session.scene
        if self.session.busy and scene and not scene.stale:
            self.session.seek(scene.frame.position)

    def _start(self, rushing: bool) -> None:
        self._rushing, self._owed, self._ticked = rushing, 1.0, time.perf_counter()
        self._timer.start()
        self.changed.emit()

    def _stop(self) -> None:
        self._timer.stop()
        self.changed.emit()

    def _stop_at_end(self) -> None:
        if self.playing and self.session.at_end:
            self._stop()

    def _tick(self) -> None:
        now, session = time.perf_counter(), self.session
        elapsed, self._ticked = now - self._ticked, now
        schedule, unit, speed = session.experiment.schedule, self.unit, self.speed
        if self._rushing or speed == math.inf:
            if not session.busy:
                session.seek(END)
            return
        if unit is Unit.PHASE and speed > LEGIBLE:
            unit, speed = Unit.STEP, speed / schedule.phases
        self._owed = min(self._owed + elapsed * speed, max(speed / 4, 1))
        if self._owed >= 1 and not session.busy:
            count, self._owed = divmod(self._owed, 1)
            session.seek(schedule.moved(session.position, unit, int(count)))
