"""One tab's undo history, which never drops unsaved work of its own accord."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from models.errors import MEGABYTE
from models.run.snapshot import Snapshot
from models.storage.document import Document, Version, content, made_by_hand

MOST_ENTRIES = 500
MOST_BYTES = 512 * MEGABYTE


class Whereabouts(Enum):
    SHOWN = auto()
    OPENED_OVER = auto()
    UNDONE = auto()
    SET_ASIDE = auto()  # for a lesson


@dataclass(frozen=True)
class Work:
    """A version that could be saved, and where it is."""

    snapshot: Snapshot
    document: Document
    whereabouts: Whereabouts = Whereabouts.SHOWN


class History:
    def __init__(self, first: Version) -> None:
        self.current = first
        self._past: list[Version] = []
        self._future: list[Version] = []  # the next to be redone is last
        self._before_lesson: History | None = None

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    @property
    def previous(self) -> Version:
        return self._past[-1]

    @property
    def in_lesson(self) -> bool:
        return self._before_lesson is not None

    def amend(self, snapshot: Snapshot) -> None:
        self.current = self.current.amended(snapshot)

    def begin_edit(self) -> None:
        """Starts an undo step, which `amend` then fills."""
        self._push(self.current)

    def open(self, version: Version) -> None:
        """What it is opened over stays in the history, but only as a copy of its file."""
        self.current.document.path = None
        self._push(version)

    def undo(self) -> None:
        self._future.append(self.current)
        self.current = self._past.pop()

    def redo(self) -> None:
        self._past.append(self.current)
        self.current = self._future.pop()

    def open_stage(self, version: Version) -> None:
        """A lesson's first stage in this tab sets the whole history aside, and starts another."""
        if self.in_lesson:
            self.open(version)
        else:
            self._before_lesson = copy.copy(self)
            self.current, self._past, self._future = version, [], []

    def end_lesson(self) -> None:
        if earlier := self._before_lesson:
            self.current, self._past, self._future = earlier.current, earlier._past, earlier._future
            self._before_lesson = None

    def documents(self) -> set[Document]:
        own = {version.document for version in (*self._past, self.current, *self._future)}
        return own | self._before_lesson.documents() if self._before_lesson else own

    def unsaved(self) -> list[Work]:
        """All that closing would lose, what the tab shows first."""
        found = self.unsaved_here()
        for work in self._before_lesson.unsaved_here() if self._before_lesson else ():
            if work.whereabouts is not Whereabouts.SHOWN:
                found.append(work)
            elif not _copied(work):
                found.append(replace(work, whereabouts=Whereabouts.SET_ASIDE))
        return found

    def unsaved_here(self) -> list[Work]:
        """Without what a lesson has set aside."""
        shown, *covered = reversed(self._latest().values())
        hidden = [
            Work(v.snapshot, v.document, Whereabouts.OPENED_OVER) for v in covered if v.unsaved
        ]
        hidden += [Work(v.snapshot, v.document, Whereabouts.UNDONE) for v in self._undone()]
        found = [Work(shown.snapshot, shown.document)] if shown.unsaved else []
        return found + [work for work in hidden if not _copied(work)]

    def _latest(self) -> dict[Document, Version]:
        """Each document's last version that has not been undone."""
        return {version.document: version for version in (*self._past, self.current)}

    def _undone(self) -> Iterator[Version]:
        """Each document's last version on the redo side, if it holds work found nowhere else."""
        latest = self._latest()
        for document, last in {v.document: v for v in reversed(self._future)}.items():
            rest = latest.get(document)
            if last.unsaved and (rest is None or made_by_hand(rest.snapshot, last.snapshot)):
                yield last

    def _push(self, version: Version) -> None:
        """Only an edit of the same document replaces undone work. The rest goes to the far past."""
        rescued = [
            replace(each, document=replace(each.document, path=None))
            for each in self._undone()
            if each.document is not version.document
        ]
        self._past = [*rescued, *self._past, self.current]
        self.current, self._future = version, []
        self._forget()

    def _forget(self) -> None:
        """Drops the oldest entry of a large history, but never the last of unsaved work."""
        arrays = {id(x := e.snapshot.experiment.source.x): x.nbytes for e in self._past}
        if len(self._past) > MOST_ENTRIES or sum(arrays.values()) > MOST_BYTES:
            for i, (entry, following) in enumerate(pairwise(self._past)):
                if entry.document is following.document or not entry.unsaved:
                    del self._past[i]
                    break


def _copied(work: Work) -> bool:
    return content(work.snapshot) in map(content, work.document.copies)
