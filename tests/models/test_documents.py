"""Any series of opening, editing, undoing, saving and closing keeps to the rule."""

import json
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from models.data import editing, pointing
from models.errors import InputError
from models.examples import EXAMPLES
from models.progress import Cancelled
from models.run.marks import Mark
from models.run.snapshot import Snapshot, ViewState
from models.storage import chalk, saving
from models.storage.document import Version
from models.storage.history import History, Work
from tests.helpers import cases

EXAMPLE = EXAMPLES["or-solved"].open()
NAMES, TABS = st.sampled_from("ab"), st.sampled_from([0, 0, 0, 1])
MISHAPS = st.sampled_from([None, None, None, Cancelled, InputError])


def typed(snapshot):
    """Each row that the test types begins with a number of its own, from 2 up."""
    return frozenset(x for x in snapshot.experiment.data.x[:, 0].tolist() if x > 1)


def typed_in_file(content):
    return frozenset(row[0] for row in json.loads(content)["data"]["x"] if row[0] > 1)


@dataclass
class User:
    folder: Path
    name: str | None  # to be confirmed if there is such a file; None takes a new name
    mishap: type | None = None
    chosen: Path | None = None

    def choose_file(self, work):
        self.chosen = self.folder / f"{self.name or len(list(self.folder.iterdir()))}.chalk"
        return self.chosen

    def replaces_changed(self, path):
        return False

    def wait_for(self, path, writing):
        writing()
        if self.mishap:
            raise self.mishap


class Documents(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.temporary = tempfile.TemporaryDirectory()
        self.folder = Path(self.temporary.name)
        for name in "ab":
            chalk.save(self.folder / f"{name}.chalk", EXAMPLE)
        self.files = self.on_disk()
        self.histories = [History(Version.ready_made(EXAMPLE)) for _tab in range(2)]
        self.owners = {}  # for each file, the documents that may be saved to it unasked
        self.owed = {}  # typed rows that are in no file, each with its document
        self.count = 1

    def teardown(self):
        self.temporary.cleanup()

    def on_disk(self):
        return {path: path.read_bytes() for path in self.folder.iterdir()}

    def _open(self, tab, version):
        covered = self.histories[tab].current.document
        for path, documents in self.owners.items():
            self.owners[path] = [each for each in documents if each is not covered]
        self.histories[tab].open(version)

    def _edit(self, tab, **changes):
        history = self.histories[tab]
        history.edit(replace(history.current.snapshot, **changes))

    @rule(tab=TABS, name=NAMES)
    def open_file(self, tab, name):
        path = self.folder / f"{name}.chalk"
        self._open(tab, version := Version.of_file(chalk.load(path), path))
        self.owners.setdefault(path, []).append(version.document)
        assert typed(self.histories[tab].current.snapshot) == typed_in_file(self.files[path])

    @rule(tab=TABS)
    def open_example(self, tab):
        self._open(tab, Version.ready_made(EXAMPLE))

    @rule(tab=TABS, name=NAMES)
    def open_a_file_and_come_back_to_it_from_an_example(self, tab, name):
        self.open_file(tab, name)
        self.open_example(tab)
        self.undo(tab, 1)

    @rule(tab=TABS)
    def type_a_row(self, tab):
        self.count += 1
        current = self.histories[tab].current
        data = editing.added(current.snapshot.experiment.data, np.array([[self.count, 0.0]]), "1")
        # As in any editor, typing replaces the typing that was undone in the same document.
        shown, document = typed(current.snapshot), current.document
        self.owed = {x: d for x, d in self.owed.items() if d is not document or x in shown}
        self._edit(tab, experiment=current.snapshot.experiment.edited({}, data))
        self.owed[self.count] = document

    @rule(tab=TABS, epochs=st.integers(1, 3), tool=st.sampled_from(["slider", "pen", "pin"]))
    def try_something(self, tab, epochs, tool):
        experiment = self.histories[tab].current.snapshot.experiment
        changes = {
            "slider": {"experiment": experiment.edited({"epochs": epochs})},
            "pen": {"view": ViewState(marks=(Mark("plane", ((0, epochs),)),))},
            "pin": {"pinned": (experiment,)},
        }
        self._edit(tab, **changes[tool])

    @rule(tab=TABS, tool=st.sampled_from(["slider", "pen", "pin"]))
    def type_a_row_undo_it_and_try_something(self, tab, tool):
        self.type_a_row(tab)
        self.undo(tab, 1)
        self.try_something(tab, 1, tool)

    @rule(tab=TABS, steps=st.integers(1, 3))
    def undo(self, tab, steps):
        for _step in range(steps):
            if self.histories[tab].can_undo:
                self.histories[tab].undo()

    @rule(tab=TABS)
    def redo(self, tab):
        if self.histories[tab].can_redo:
            self.histories[tab].redo()

    def _settled(self, snapshots):
        rows = {x for snapshot in snapshots for x in typed(snapshot)}
        self.owed = {x: document for x, document in self.owed.items() if x not in rows}

    def _save(self, work, user, elsewhere=False):
        shown = any(
            h.current.snapshot is work.snapshot and h.current.document is work.document
            for h in self.histories
        )
        try:
            path = saving.save(work, user, self.histories, elsewhere)
        except (Cancelled, InputError):
            return
        assert path == user.chosen or (shown and work.document in self.owners[path])
        if shown:
            self.owners[path] = [work.document]
        self.files[path] = path.read_bytes()
        assert typed_in_file(self.files[path]) == typed(work.snapshot)
        self._settled([work.snapshot])

    @rule(tab=TABS, name=st.none() | NAMES, mishap=MISHAPS, elsewhere=st.booleans())
    def save(self, tab, name, mishap, elsewhere):
        current = self.histories[tab].current
        unsaved = current.unsaved
        self._save(
            Work(current.snapshot, current.document), User(self.folder, name, mishap), elsewhere
        )
        assert current.unsaved == (unsaved if mishap else False)

    @rule(mishap=MISHAPS)
    def begin_to_close_and_press_enter_throughout(self, mishap):
        for work in self.unsaved():
            self._save(work, User(self.folder, None, mishap))
        assert mishap or not self.owed

    @rule(name=NAMES)
    def another_program_writes(self, name):
        path = self.folder / f"{name}.chalk"
        path.write_bytes(content := self.files[path] + b" ")
        self.files[path], self.owners[path] = content, []

    def unsaved(self):
        return [work for history in self.histories for work in history.unsaved()]

    @invariant()
    def no_other_file_changes(self):
        assert self.on_disk() == self.files

    @invariant()
    def closing_would_ask_about_every_typed_row(self):
        assert self.owed.keys() <= {x for work in self.unsaved() for x in typed(work.snapshot)}

    @invariant()
    def an_example_that_was_only_tried_is_not_asked_about(self):
        assert all(typed(work.snapshot) or work.document.name for work in self.unsaved())


TestDocuments = Documents.TestCase
TestDocuments.settings = cases(100, stateful_step_count=30)


def test_a_later_field_of_a_snapshot_is_work():
    @dataclass(frozen=True)
    class Answered(Snapshot):
        answers: tuple = ()

    version = Version.ready_made(Answered(EXAMPLE.experiment))
    assert not version.amended(replace(version.snapshot, position=(1, 1))).unsaved
    assert version.amended(replace(version.snapshot, answers=(0.4,))).unsaved


def test_holding_rows_out_of_an_example_is_only_trying_a_setting():
    iris = EXAMPLES["iris-classes"].open()
    tried = replace(iris, experiment=iris.experiment.edited({"hold_out": 0.25}))
    assert not Version.ready_made(iris).amended(tried).unsaved


def test_test_rows_drawn_on_generated_data_are_work():
    clouds = EXAMPLES["clouds-online"].open()
    data = pointing.with_test_rows(clouds.experiment.source, np.zeros((1, 2)), "1")
    drawn = replace(clouds, experiment=clouds.experiment.edited({}, data))
    assert Version.ready_made(clouds).amended(drawn).unsaved


def test_pen_marks_are_work_in_a_file_and_not_in_an_example(tmp_path):
    marked = replace(EXAMPLE, view=ViewState(marks=(Mark("plane", ((0, 0),)),)))
    plain, kept = (Version.of_file(each, tmp_path / "a.chalk") for each in (EXAMPLE, marked))
    assert plain.amended(marked).unsaved
    assert kept.amended(EXAMPLE).unsaved
    assert not kept.amended(replace(marked, view=replace(marked.view, digits=5))).unsaved
    assert not Version.ready_made(EXAMPLE).amended(marked).unsaved
