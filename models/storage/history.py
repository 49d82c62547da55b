"""Undo, and the knowledge of which work in it has not been saved."""

from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from models.errors import MEGABYTE
from models.run.experiment import Experiment
from models.run.snapshot import Snapshot

MOST_ENTRIES = 500
MOST_BYTES = 512 * MEGABYTE


@dataclass(eq=False)
class Document:
    """Something that was opened. Its edits belong to it, even after another is opened over it."""

    kept: Experiment | None  # the version that can be had again, from a file or a menu
    path: Path | None = None
    stamp: object = None  # of the file, when it was last read or written here


@dataclass(frozen=True)
class Version:
    snapshot: Snapshot
    document: Document

    @property
    def unsaved(self) -> bool:
        return self.snapshot.experiment != self.document.kept


class History:
    def __init__(self, first: Version) -> None:
        self._past: list[Version] = []
        self._future: list[Version] = []
        self.current = first

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    @property
    def previous(self) -> Version:
        return self._past[-1]

    def amend(self, snapshot: Snapshot) -> None:
        self.current = replace(self.current, snapshot=snapshot)

    def push(self, entry: Version) -> None:
        self._past.append(self.current)
        self._future.clear()
        self.current = entry
        self._forget()

    def undo(self) -> None:
        self._future.append(self.current)
        self.current = self._past.pop()

    def redo(self) -> None:
        self._past.append(self.current)
        self.current = self._future.pop()

    def unsaved(self) -> list[Version]:
        """The latest version of each document with unsaved work, the current one first."""
        latest = {entry.document: entry for entry in (*self._past, self.current)}
        return [entry for entry in reversed(latest.values()) if entry.unsaved]

    def _forget(self) -> None:
        """Drops the oldest entry of a large history, but never the last of unsaved work."""
        arrays = {id(x := e.snapshot.experiment.data.x): x.nbytes for e in self._past}
        if len(self._past) > MOST_ENTRIES or sum(arrays.values()) > MOST_BYTES:
            for i, (entry, following) in enumerate(pairwise(self._past)):
                if entry.document is following.document or not entry.unsaved:
                    del self._past[i]
                    break
