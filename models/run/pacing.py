"""The automatic speed of Play, which gives its time to the parts of a run that change."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..numeric import Floats, Ints
from .timeline import Summary

SECONDS = 20  # for a long run, besides the time that it takes to gather pace
SLOWEST = 1.5  # moves a second, at which each one can be followed
SLOW_SECONDS = 2.5  # Play stays at the slowest speed for this long,
DOUBLING_SECONDS = 0.8  # and then takes at least this long to double its speed.

# The time is shared out by how far the weights move, by the number of steps, and to a still tail.
FOR_CHANGE, FOR_LENGTH, FOR_TAIL = 0.7, 0.3, 0.03
CHECKPOINTS_PER_STRETCH = 8  # over shorter stretches, the movement would be mostly noise
WATCHED_WEIGHTS = 500


@dataclass(frozen=True)
class Pacing:
    """A run cut into stretches, each with a speed of its own."""

    ends: Ints  # the last step of each stretch
    speeds: Floats  # in steps a second

    @classmethod
    def of(cls, summary: Summary) -> Self:
        end = max(summary.end.step, 1)
        still = min(summary.still_from or end, end)
        states = [s for s in summary.checkpoints[::CHECKPOINTS_PER_STRETCH] if s.step < still]
        steps = np.array([*(state.step for state in states), still])
        length = np.diff(steps) / still
        change = length.copy()  # the last stretch has no checkpoint at its end, so it is average
        moves = _movements([state.weights for state in states])
        if moves.any():
            change[:-1] = moves / moves.sum() * length[:-1].sum()
        seconds = SECONDS * (FOR_CHANGE * change + FOR_LENGTH * length)
        speeds = np.append(np.diff(steps) / seconds, (end - still) / (SECONDS * FOR_TAIL))
        return cls(np.append(steps[1:], end), speeds)

    def speed(self, step: int, moves_per_step: float, seconds_played: float) -> float:
        """Return the moves a second after `step`. A move is a phase, a step or an epoch."""
        stretch = min(int(np.searchsorted(self.ends, step, side="right")), len(self.ends) - 1)
        doublings = min((seconds_played - SLOW_SECONDS) / DOUBLING_SECONDS, 100)
        wanted = min(self.speeds[stretch] * moves_per_step, SLOWEST * 2**doublings)
        return float(max(wanted, SLOWEST))


def _movements(weights: list[Floats]) -> Floats:
    """Measure how far each set of weights is from the next, as a share of their size."""
    watched = np.array([each.ravel()[:: each.size // WATCHED_WEIGHTS + 1] for each in weights])
    with np.errstate(all="ignore"):
        sizes = np.abs(watched).sum(axis=1)
        distances = np.abs(np.diff(watched, axis=0)).sum(axis=1)
        shares: Floats = np.nan_to_num(distances / (sizes[:-1] + sizes[1:]), posinf=0)
    return shares
