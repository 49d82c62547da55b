"""Track what is open in a tab, and whether it is work that would be lost."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from ..disk import readable, stamp
from ..examples import EXAMPLES
from ..run.clock import START
from ..run.snapshot import Snapshot, ViewState
from .lesson import Lesson


def content(saved: Snapshot | Lesson) -> Snapshot | Lesson:
    """Return the part that counts as work, which leaves out the position and most of the view."""
    if isinstance(saved, Lesson):
        return saved
    return replace(saved, position=START, view=ViewState(marks=saved.view.marks))


def typed_parts(before: Snapshot, after: Snapshot) -> set[str]:
    """Name what a change typed or drew. Trying a setting or using the pen types nothing."""
    old, new = before.experiment, after.experiment
    own_data = new.source is not old.source and (new.source.edited or not new.source.recipe)
    weights = new.settings.initial_weights
    own_weights = not isinstance(weights, str) and weights != old.settings.initial_weights
    parts = {
        "answers": before.answers != after.answers,
        "samples": own_data or new.source.test is not old.source.test,
        "weights": own_weights and not new.outgrew(old),
    }
    return {name for name, typed in parts.items() if typed}


@dataclass(eq=False)
class Document:
    """A document is an opened experiment or lesson. It keeps its edits when another is opened."""

    kept: Snapshot | Lesson | None  # This version can be had again, from a file or a menu.
    ready_made: bool = False  # It is an example, a stage or a blank table, to be tried out.
    name: str = ""  # It names the file that was last read or saved.
    path: Path | None = None  # Save writes here. It is None for a mere copy of that file.
    stamp: object = None  # The file had this stamp when it was last read or written here.
    copies: list[Snapshot | Lesson] = field(default_factory=list)  # These were saved out of sight.
    example: str = ""  # It names the example that was opened.
    is_revealed: bool = False  # The user has reached the end of its run, or has changed something.

    @classmethod
    def of_file(cls, saved: Snapshot | Lesson, path: Path) -> Self:
        document = cls(saved)
        document.bind(path, saved)
        return document

    def bind(self, path: Path, saved: Snapshot | Lesson) -> None:
        """Make this document the file at `path`, which holds `saved`."""
        self.kept, self.ready_made, self.example = saved, False, ""
        self.name, self.path, self.stamp = readable(path.name), path.absolute(), stamp(path)

    def unbind(self) -> None:
        """Make this document only a copy of its file, so that Save asks for a new name."""
        self.kept, self.path = None if self.lost_its_file else self.kept, None

    @property
    def lost_its_file(self) -> bool:
        """Return whether something else has deleted or replaced the file."""
        return self.path is not None and stamp(self.path) != self.stamp

    def holds(self, work: Snapshot | Lesson) -> bool:
        """Return whether this work could be opened again if the app closed now."""
        same = self.kept is not None and content(work) == content(self.kept)
        return same and not self.lost_its_file


@dataclass(frozen=True)
class Version:
    snapshot: Snapshot
    document: Document
    by_hand: bool = False  # Something was typed or drawn on the way to it.

    @classmethod
    def ready_made(cls, snapshot: Snapshot, example: str = "") -> Self:
        return cls(snapshot, Document(snapshot, ready_made=True, example=example))

    @classmethod
    def of_example(cls, name: str) -> Self:
        return cls.ready_made(EXAMPLES[name].open(), name)

    @classmethod
    def of_file(cls, snapshot: Snapshot, path: Path) -> Self:
        return cls(snapshot, Document.of_file(snapshot, path))

    def derived(self, snapshot: Snapshot) -> Self:
        """Return a new document with this one's data, which stay unsaved if they were."""
        kept = None if self.unsaved else snapshot
        return replace(self, snapshot=snapshot, document=Document(kept, self.document.ready_made))

    def amended(self, snapshot: Snapshot) -> Self:
        by_hand = self.by_hand or bool(typed_parts(self.snapshot, snapshot))
        return replace(self, snapshot=snapshot, by_hand=by_hand)

    @property
    def unsaved(self) -> bool:
        only_tried = self.document.ready_made and not self.by_hand
        return not (only_tried or self.document.holds(self.snapshot))
