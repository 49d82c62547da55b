"""Keep one tab's undo history, which never drops unsaved work of its own accord."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from ..errors import MEGABYTE, InputError
from ..run.snapshot import Snapshot
from .document import Document, Version, content, typed_parts
from .lesson import Lesson

MOST_ENTRIES = 500
MOST_BYTES = 512 * MEGABYTE


class Location(Enum):
    SHOWN = auto()
    OPENED_OVER = auto()
    UNDONE = auto()
    SET_ASIDE = auto()  # It waits for a lesson to end.


@dataclass(frozen=True)
class Work:
    """A piece of work is a version of an experiment or a lesson that could be saved."""

    snapshot: Snapshot | Lesson
    document: Document
    location: Location = Location.SHOWN

    @property
    def is_copied(self) -> bool:
        """Return whether it is out of sight, and has been saved under a new name as it is."""
        hidden = self.location is not Location.SHOWN
        return hidden and content(self.snapshot) in map(content, self.document.copies)


class _Step(NamedTuple):
    before: Version
    after: Version


class History:
    def __init__(self, first: Version) -> None:
        self.current = first
        self._past: list[Version] = []
        self._future: list[_Step] = []  # The next to be redone is last.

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
        """Change the current version without starting an undo step."""
        self.current = self.current.amended(snapshot)

    def edit(self, snapshot: Snapshot) -> None:
        """Take an undo step. Undone typing can still be redone, unless this types over it."""
        undone = {
            part
            for before, after in self._future
            if before.document is after.document is self.current.document
            for part in typed_parts(before.snapshot, after.snapshot)
        }
        keeps_future = bool(undone - typed_parts(self.current.snapshot, snapshot))
        self._push(self.current.amended(snapshot), keeps_future)

    def open(self, version: Version) -> None:
        """Open a document. The one it covers stays in the history as a mere copy of its file."""
        covered = self.current.document
        if covered.stamp == version.document.stamp:  # The file may have a new name.
            covered.path = None
        covered.unbind()
        self._push(version)

    def undo(self) -> None:
        self._future.append(_Step(self._past[-1], self.current))
        self.current = self._past.pop()

    def redo(self) -> None:
        """Take an undone step again, on top of any edits that were made since."""
        now, (before, after) = self.current, self._future.pop()
        edited_since = content(now.snapshot) != content(before.snapshot)
        if edited_since and now.document is after.document:
            with suppress(InputError):  # A step that no longer fits comes back whole.
                after = now.amended(_repeated(now.snapshot, before.snapshot, after.snapshot))
        self._past.append(now)
        self.current = after

    def documents(self) -> set[Document]:
        versions = *self._past, self.current, *(step.after for step in self._future)
        return {version.document for version in versions}

    def unsaved(self, current: Location = Location.SHOWN) -> list[Work]:
        """List all that closing would lose. The current version, if unsaved, comes first."""
        *covered, _shown = self._latest().values()
        versions = [(self.current, current)]
        versions += [(each, Location.OPENED_OVER) for each in reversed(covered)]
        versions += [(each, Location.UNDONE) for each in self._undone()]
        found = (Work(v.snapshot, v.document, where) for v, where in versions if v.unsaved)
        return [work for work in found if not work.is_copied]

    def _latest(self) -> dict[Document, Version]:
        """Return each document's last version that has not been undone."""
        return {version.document: version for version in (*self._past, self.current)}

    def _undone(self) -> Iterator[Version]:
        """Yield each document's last undone version, if it holds work found nowhere else."""
        latest = self._latest()
        for document, last in {v.document: v for _before, v in reversed(self._future)}.items():
            rest = latest.get(document)
            if last.unsaved and (rest is None or typed_parts(rest.snapshot, last.snapshot)):
                yield last

    def _push(self, version: Version, keeps_future: bool = False) -> None:
        """Start an undo step. Other documents' undone work is kept, in the far past."""
        if not keeps_future:
            rescued = [each for each in self._undone() if each.document is not version.document]
            for each in rescued:
                self._past.insert(0, replace(each, document=replace(each.document)))
                self._past[0].document.unbind()
            self._future = []
        self._past.append(self.current)
        self.current = version
        self._forget()

    def _forget(self) -> None:
        """Drop the oldest entry of a large history, but never the last of unsaved work."""
        arrays = {id(x := e.snapshot.experiment.source.x): x.nbytes for e in self._past}
        if len(self._past) > MOST_ENTRIES or sum(arrays.values()) > MOST_BYTES:
            for i, (entry, following) in enumerate(pairwise(self._past)):
                if entry.document is following.document or not entry.unsaved:
                    del self._past[i]
                    break


def _repeated(now: Snapshot, before: Snapshot, after: Snapshot) -> Snapshot:
    """Return `now` with the change that led from `before` to `after`, or raise InputError."""
    old, new = before.experiment, after.experiment
    settings = old.settings.written()
    experiment = now.experiment.edited(
        {key: value for key, value in new.settings.written().items() if value != settings[key]},
        None if new.source is old.source else new.source,
    )
    marks = (now if after.view.marks == before.view.marks else after).view.marks
    return Snapshot(
        experiment,
        experiment.clock.carried(now.position, now.experiment.clock),
        replace(now.view, marks=marks),
        (now if after.answers == before.answers else after).answers,
        (now if after.pinned == before.pinned else after).pinned,
    )
