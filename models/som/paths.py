"""The nodes' paths with the jitter of single samples averaged out."""

from collections.abc import Callable, Sequence

import numpy as np

from models.numeric import Floats
from models.run.learner import State

MOMENTS = 6  # that are looked at for each point of a path
MOST_NUMBERS = 3_000_000  # read for one picture


def mean_paths(
    kept: Sequence[State], now: State, points: int, project: Callable[[Floats], Floats]
) -> Floats:
    """From each node's start, through its mean place in equal spans of time, to where it is now.

    `kept` are states of the run in their order. The result is moments × nodes × axes.
    """
    states = [*(state for state in kept if state.step < now.step), now]
    each = int(np.clip(MOST_NUMBERS // (now.weights.size * points), 1, MOMENTS))
    moments = np.linspace(0, now.step, (points + 1) * each)
    chosen = np.searchsorted([state.step for state in states], moments).tolist()
    places = {i: project(states[i].weights) for i in set(chosen)}
    spans = np.mean(np.split(np.array([places[i] for i in chosen]), points + 1), axis=1)
    return np.array([places[0], *(spans[:-1] + spans[1:]) / 2, project(now.weights)])
