"""Move the picture from one frame to the next. The numbers on screen never pass through here."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer

from gui.widgets.theme import look
from models.numeric import Floats
from models.run.timeline import AnyFrame

SECONDS = 1 / 3
SHORTEST = 0.1  # Frames that come fewer seconds apart are a film already.
TICK_MS = 16

now: Callable[[], float] = time.perf_counter


@dataclass(frozen=True)
class Motion:
    """A motion lies between two frames of one run. Going back plays the same motion in reverse."""

    earlier: AnyFrame
    later: AnyFrame
    share: float  # It runs from 0 at the earlier frame to 1 at the later.

    @classmethod
    def between(cls, left: AnyFrame, reached: AnyFrame, elapsed: float) -> "Motion":
        """Return the motion when `elapsed`, from 0 to 1, has passed. It starts and stops gently."""
        share = elapsed**2 * (3 - 2 * elapsed)
        if left.position < reached.position:
            return cls(left, reached, share)
        return cls(reached, left, 1 - share)

    @property
    def moves_weights(self) -> bool:
        return not np.array_equal(self.earlier.state.weights, self.later.state.weights)

    def crosses(self, phase: str) -> bool:
        """Return whether this phase of the later step lies between the two frames."""
        same_step = self.earlier.position.step == self.later.position.step
        return self.later.reached(phase) and not (same_step and self.earlier.reached(phase))

    def leg(self, count: int) -> tuple[int, float]:
        """Return which of `count` legs of equal time is under way, and how much of it is done."""
        index = min(int(self.share * count), count - 1)
        return index, self.share * count - index

    @cached_property
    def trail(self) -> tuple[Floats, ...]:
        """Return the trail up to the drawn weights, along the true path if all of it is kept."""
        steps = self.later.state.step - self.earlier.state.step
        stops = self.later.trail[-steps - 1 :]
        if len(stops) <= steps or not np.array_equal(stops[0], self.earlier.state.weights):
            stops = self.earlier.state.weights, self.later.state.weights
        legs = [(start, end) for start, end in pairwise(stops) if not np.array_equal(start, end)]
        index, done = self.leg(len(legs))
        start, end = legs[index]
        passed = (stop for _start, stop in legs[:index])
        return *self.earlier.trail, *passed, start * (1 - done) + end * done

    def placed(self, frame: AnyFrame) -> AnyFrame:
        """Return the frame with its weights where they are drawn."""
        if not self.moves_weights:
            return frame
        return replace(frame, state=replace(frame.state, weights=self.trail[-1]), trail=self.trail)


class Animator(QObject):
    """The animator times a view's motion. A new frame cuts the last motion short."""

    def __init__(self, redraw: Callable[[], None], parent: QObject) -> None:
        super().__init__(parent)
        self._left: AnyFrame | None = None
        self._reached: AnyFrame | None = None
        self._began, self._seconds = -np.inf, SECONDS
        self.timer = QTimer(self, singleShot=True, interval=TICK_MS)
        self.timer.setTimerType(Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(redraw)

    def motion_to(self, frame: AnyFrame) -> Motion | None:
        """Return how far the picture has come, or None once it has arrived."""
        last, self._reached = self._reached, frame
        if last is None or last.experiment is not frame.experiment:
            self._left = None
        elif last.position != frame.position:
            began, self._began = self._began, now()
            self._seconds = min(self._began - began, SECONDS)  # It keeps up with a quick pace.
            near = abs(frame.position.step - last.position.step) <= frame.learner.clock.per_epoch
            slow = self._seconds >= SHORTEST and not (frame.transient or last.transient)
            self._left = last if near and slow and look.moving else None
        if self._left and (elapsed := (now() - self._began) / self._seconds) < 1:
            return Motion.between(self._left, frame, elapsed)
        self._left = None
        return None

    def forget(self) -> None:
        """Forget the last frame, so that the next is shown at once."""
        self._left = self._reached = None
