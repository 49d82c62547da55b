"""The nodes' paths with the jitter of single samples averaged out."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from operator import attrgetter

import numpy as np

from models.numeric import Floats
from models.run.learner import State

MOMENTS = 6  # that are looked at for each point of a path
MOST_NUMBERS = 3_000_000  # read for one picture

_step = attrgetter("step")


def mean_paths(
    kept: Sequence[State], now: State, points: int, project: Callable[[Floats], Floats]
) -> Floats:
    """Return each node's start, its mean place in equal spans of time, and its place now.

    `kept` are states of the run in their order. The result is moments × nodes × axes.
    """
    states = [*kept[: bisect_left(kept, now.step, key=_step)], now]
    each = max(min(MOST_NUMBERS // (now.weights.size * points), MOMENTS), 1)
    moments = np.linspace(0, now.step, (points + 1) * each).tolist()
    chosen = [bisect_left(states, moment, key=_step) for moment in moments]
    places = {i: project(states[i].weights) for i in set(chosen)}
    spans = np.reshape([places[i] for i in chosen], (-1, each, *places[0].shape)).mean(axis=1)
    return np.array([places[0], *(spans[:-1] + spans[1:]) / 2, project(now.weights)])
