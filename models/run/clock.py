"""Time in a run: epochs, steps and phases."""

import math
import sys
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple


class Position(NamedTuple):
    step: int  # counts from 1; step 0 is the start
    phase: int  # counts from 1; the start has none


START = Position(0, 0)
END = Position(sys.maxsize, 0)  # wherever the run turns out to end


class Stride(Enum):
    PHASE = auto()
    STEP = auto()
    EPOCH = auto()


@dataclass(frozen=True)
class Clock:
    per_epoch: int  # steps: one for each sample under the online rule, else one
    epochs: int
    phases: int = 4  # of every step; the last step of an epoch has one more

    @property
    def last_step(self) -> int:
        return self.per_epoch * self.epochs

    def epoch(self, step: int) -> int:
        return max(step - 1, 0) // self.per_epoch + 1

    def turn(self, step: int) -> int:
        """Return which step of its epoch this is, counting from 1."""
        return max(step - 1, 0) % self.per_epoch + 1

    def ends_epoch(self, step: int) -> bool:
        return step > 0 and step % self.per_epoch == 0

    def after(self, step: int) -> Position:
        """Return the last phase of a step."""
        return Position(step, self.phases + self.ends_epoch(step)) if step > 0 else START

    def after_epochs(self, epochs: float) -> Position:
        """Return the last whole step in that many epochs, within the run."""
        return self.after(min(math.floor(epochs * self.per_epoch + 1e-6), self.last_step))

    def steps_done(self, position: Position) -> int:
        return position.step - (0 < position.phase < self.phases)

    def clamped(self, position: Position) -> Position:
        return min(position, self.after(min(position.step, self.last_step)))

    def moved(self, position: Position, unit: Stride, count: int) -> Position:
        """Move on by `count` units, or back if negative. A unit that is under way counts as one."""
        if unit is Stride.PHASE:
            return self.clamped(self.nth_phase(self.phases_done(position) + count))
        if unit is Stride.STEP:
            step = (self.steps_done(position) if count > 0 else position.step) + count
            return self.clamped(Position(step, self.phases) if step > 0 else START)
        epochs, under_way = divmod(self.phases_done(position), self.phases_per_epoch)
        epochs += count + (count < 0 and under_way > 0)
        return self.clamped(self.after(epochs * self.per_epoch))

    def carried(self, position: Position, source: "Clock") -> Position:
        """Return the position with the epoch, sample and phase that `position` has in `source`."""
        if position in (START, END):
            return position
        before = (source.epoch(position.step) - 1) * self.per_epoch
        if position.phase > source.phases:
            return self.clamped(self.after(before + self.per_epoch))
        turn = min(source.turn(position.step), self.per_epoch)
        return self.clamped(Position(before + turn, min(position.phase, self.phases)))

    def phases_done(self, position: Position) -> int:
        if position == START:
            return 0
        return (position.step - 1) * self.phases + self.epoch(position.step) - 1 + position.phase

    def nth_phase(self, count: int) -> Position:
        if count <= 0:
            return START
        epochs, rest = divmod(count - 1, self.phases_per_epoch)
        turns = min(rest // self.phases, self.per_epoch - 1)
        return Position(epochs * self.per_epoch + turns + 1, rest - turns * self.phases + 1)

    @property
    def phases_per_epoch(self) -> int:
        return self.per_epoch * self.phases + 1
