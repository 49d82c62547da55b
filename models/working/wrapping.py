"""Breaks a sequence into lines, bands of columns or pages."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def wrapped(items: Iterable[T], size: Callable[[T], float], room: float) -> list[list[T]]:
    """Split the items into runs that each fit the room. One that is too large stands alone."""
    runs: list[list[T]] = []
    for item in items:
        if not runs or sum(map(size, runs[-1])) + size(item) > room:
            runs.append([])
        runs[-1].append(item)
    return runs
