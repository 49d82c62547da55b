"""The nodes' paths, as moments × nodes × axes: their means, and the moments worth marking."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from operator import attrgetter

import numpy as np

from ..data.planes import segment_distances
from ..numeric import Floats, Ints
from ..run.learner import State

MOMENTS = 6  # that are looked at for each point of a path
MOST_NUMBERS = 3_000_000  # read for one picture
MOST_MILESTONES = 8  # on one path

_step = attrgetter("step")


def mean_paths(
    kept: Sequence[State], now: State, points: int, project: Callable[[Floats], Floats]
) -> tuple[Floats, Floats]:
    """Return each node's start, its mean place in equal spans of time, and its place now.

    `kept` are states of the run in their order. The first and the last step that went into each
    place are returned too.
    """
    states = [*kept[: bisect_left(kept, now.step, key=_step)], now]
    each = max(min(MOST_NUMBERS // (now.weights.size * points), MOMENTS), 1)
    moments = np.linspace(0, now.step, (points + 1) * each).tolist()
    chosen = [bisect_left(states, moment, key=_step) for moment in moments]
    places = {i: project(states[i].weights) for i in set(chosen)}
    spans = np.reshape([places[i] for i in chosen], (-1, each, *places[0].shape)).mean(axis=1)
    steps = np.reshape([states[i].step for i in chosen], (-1, each))
    return (
        np.array([places[0], *(spans[:-1] + spans[1:]) / 2, project(now.weights)]),
        np.array([(0, 0), *zip(steps[:-1, 0], steps[1:, -1], strict=True), (now.step, now.step)]),
    )


def milestones(paths: Floats, gap: float) -> tuple[Ints, Ints, Floats]:
    """Return the moments and nodes of points that lie `gap` apart, and the path's direction there.

    They are chosen from the start onwards, so that they stay put as a path grows.
    """
    points, nodes = paths[..., 0] + 1j * paths[..., 1], np.arange(paths.shape[1])
    free, marked = abs(points - points[0]) > gap, np.zeros(points.shape, dtype=bool)
    while free.any() and marked.sum(axis=0).max() < MOST_MILESTONES:
        first = free.argmax(axis=0)
        marked[first, nodes] |= free[first, nodes]
        free &= abs(points - points[first, nodes]) > gap
    moments, nodes = np.nonzero(marked & (abs(points - points[-1]) > gap * 0.7))
    ways, times = points[moments, nodes] - points[:, nodes], np.arange(len(points))[:, None]
    came_from = (times * ((abs(ways) > gap / 3) & (times < moments))).max(axis=0)  # past the jitter
    angles = np.angle(ways[came_from, np.arange(len(nodes))])
    return moments, nodes, np.column_stack([np.cos(angles), np.sin(angles)])


def nearest_moment(paths: Floats, reach: float) -> tuple[int, int] | None:
    """Find the line within `reach` of (0, 0) that is nearest, and return its nearer end."""
    with np.errstate(all="ignore"):
        distances = segment_distances(paths[:-1], paths[1:], np.zeros(2))
    if not (distances <= reach).any():
        return None
    moment, node = np.unravel_index(np.nanargmin(distances), distances.shape)
    return int(moment + np.hypot(*paths[moment : moment + 2, node].T).argmin()), int(node)
