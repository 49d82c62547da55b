"""Let whoever starts a long computation watch it and cancel it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Watcher = Callable[[float], None]

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda share: None)


class Cancelled(Exception):
    """A watcher raises this to abandon the computation."""


def report_progress(share: float) -> None:
    _watcher.get()(share)


def part(start: float, end: float) -> AbstractContextManager[None]:
    """Within this block, progress from 0 to 1 counts as that from `start` to `end`."""
    outer = _watcher.get()
    return watching(lambda share: outer(start + share * (end - start)))


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
