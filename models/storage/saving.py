"""Save documents by one rule.

A file changes only when the user saves to it what the window is showing, or confirms replacing it
by its final name.
"""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Protocol

from ..disk import same_file, stamp
from . import chalk, lesson
from .history import History, Location, Work


class User(Protocol):
    """Each method raises Cancelled if the user backs out."""

    def choose_file(self, work: Work) -> Path:
        """Return a new file, or one that the user has agreed to replace."""

    def replaces_changed(self, path: Path) -> bool:
        """Return whether to replace a file that was changed elsewhere, or else choose another."""

    def wait_for(self, path: Path, writing: Callable[[], None]) -> None: ...


def own_file(work: Work) -> Path | None:
    """Return where Save writes with no question."""
    return work.document.path if work.location is Location.SHOWN else None


def save(work: Work, user: User, histories: Iterable[History], elsewhere: bool = False) -> Path:
    """Save the work and return its path. If this raises, no file or document has changed."""
    document, path = work.document, None if elsewhere else own_file(work)
    if path and stamp(path) not in (None, document.stamp) and not user.replaces_changed(path):
        path = None
    path = path or user.choose_file(work)
    if isinstance(work.snapshot, lesson.Lesson):
        lesson.save(path, work.snapshot, partial(user.wait_for, path))
    else:
        chalk.save(path, work.snapshot, partial(user.wait_for, path))
    for history in histories:
        for other in history.documents():
            if other.path and same_file(other.path, path):  # What it was read from is gone.
                other.path = other.kept = None
    if work.location is Location.SHOWN:
        document.bind(path, work.snapshot)
    else:
        document.copies.append(work.snapshot)
    return path
