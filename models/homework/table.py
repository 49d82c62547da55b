"""The table that homework asks for: a row for each step, read from its working."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, islice

import numpy as np

from ..language import _
from ..progress import report_progress
from ..registry import working_after, working_of
from ..run.learner import AnyLearner, State
from ..run.timeline import AnyFrame
from ..run.working import AnyWorking, Column
from ..working.board import Members
from ..working.columns import Entry
from ..working.printing import entry_of
from ..working.terms import Quantity

MOST_KEPT = 500  # rows


def row_number(state: State, updates_only: bool) -> int:
    """Count the steps so far, or the updates. A model that keeps no count updates in every step."""
    return getattr(state, "updates", state.step) if updates_only else state.step


def _before_update(learner: AnyLearner, state: State, update: int, last: int) -> State:
    """Return the state just before that update, or else after step `last` or the run's end."""
    stride = 1
    while (later := learner.advance(state, min(state.step + stride, last))).step > state.step:
        report_progress(state.step / last)
        if row_number(later, True) < update:
            state, stride = later, 2 * stride
        elif later.step > state.step + 1:
            stride = (later.step - state.step) // 2
        else:
            break
    return state


def workings(
    learner: AnyLearner, state: State, last: int, updates_only: bool = False
) -> Iterator[AnyWorking]:
    """Yield the working of each step after `state`, up to `last` or the end of the run."""
    last = min(last, learner.clock.last_step)
    while state.step < last:
        report_progress(state.step / last)
        before, state = state, learner.advance(state, state.step + 1)
        if state.step == before.step:
            return
        if row_number(state, updates_only) > row_number(before, updates_only):
            yield working_after(learner, before)
        else:
            state = _before_update(learner, state, row_number(state, True) + 1, last)


def place(working: AnyWorking) -> list[int]:
    numbers = [working.step, working.learner.clock.epoch(working.step)]
    if working.samples is not None and working.single:
        numbers.append(working.learner.data.sample_number(int(working.samples[0])))
    return numbers


def set_text(members: Members) -> str:
    return "{" + ", ".join(map(str, members.numbers)) + "}"


def table_entry(item: Quantity | Members, digits: int) -> Entry:
    return set_text(item) if isinstance(item, Members) else entry_of(item, digits)


@dataclass(frozen=True)
class Layout:
    """The columns, which are the same for every step of a run."""

    columns: Sequence[Column]
    first: AnyWorking

    @classmethod
    def of(cls, learner: AnyLearner, whole: bool = False) -> "Layout":
        learner.data.require_samples()
        first = working_after(learner, learner.start())
        return cls(first.columns(whole), first)

    def _initial(self) -> list[Quantity | None]:
        """Return the initial weights, in the columns of the new weights."""
        items = (self.first.item(c) if c.key[0] == "new weight" else None for c in self.columns)
        return [item.old if isinstance(item, Quantity) else None for item in items]

    @cached_property
    def places(self) -> list[str]:
        """Return the titles of the first columns, which say where in the run a row is."""
        return [_("step"), _("epoch"), _("sample")][: 3 if self.first.single else 2]

    def entries(self, working: AnyWorking | None, digits: int) -> list[Entry]:
        """Return a step's place and values, to be written by column. None stands for row 0."""
        where = map(str, place(working)) if working else ["0", "", ""][: len(self.places)]
        items = map(working.item, self.columns) if working else self._initial()
        return [*where, *(table_entry(each, digits) if each else "" for each in items)]

    def value_row(self, working: AnyWorking | None) -> list[float | str | None]:
        """Return a step's place and unrounded values. None stands for row 0, and for a blank."""
        if working:
            return [*place(working), *self.values(working)]
        initial = (float(each.value) if each else None for each in self._initial())
        return [0, *[None] * (len(self.places) - 1), *initial]

    def values(self, working: AnyWorking) -> list[float | str]:
        """Return a step's values. They are read by group, as there can be thousands."""
        row: list[float | str] = []
        for column, index in self._runs:
            item = working.item(column)
            if isinstance(item, Members):
                row.append(set_text(item))
            else:
                row += np.atleast_1d(item.group(*index).value).tolist()
        return row

    @cached_property
    def _runs(self) -> list[tuple[Column, np.ndarray]]:
        runs = (list(run) for _name, run in groupby(self.columns, lambda column: column.key[0]))
        return [(run[0], np.array([column.key[1] for column in run], int).T) for run in runs]


class Rows:
    """The rows of a run, numbered from row 0. The latest that were asked for are kept."""

    def __init__(self, learner: AnyLearner, digits: int, updates_only: bool = False) -> None:
        self.learner, self.digits, self.updates_only = learner, digits, updates_only
        self.layout = Layout.of(learner)
        self._start = self.layout.entries(None, digits)
        self._made: dict[int, list[Entry]] = {}
        self._state: State = learner.start()
        self._begun: tuple[int, list[Entry]] = 0, []  # the latest step that was listed half done

    def last(self, frame: AnyFrame) -> int:
        """Return the number of a frame's last row. A step under way is always listed."""
        under_way = int(frame.position.step > frame.state.step)
        return row_number(frame.state, self.updates_only) + under_way

    def get(self, number: int, frame: AnyFrame | None = None) -> list[Entry] | None:
        """Return a row if it has been made, or if it is the step that `frame` is in."""
        if frame and self.updates_only and number > row_number(frame.state, True):
            if self._begun[0] != frame.position.step:
                entries = self.layout.entries(working_of(frame), self.digits)
                self._begun = frame.position.step, entries
            return self._begun[1]
        return self._made.get(number) if number else self._start

    def make(self, numbers: range, known: Sequence[State]) -> int:
        """Make rows by replay from the nearest of the `known` states. Return the last number."""
        missing = [number for number in numbers if self.get(number) is None]
        for working in self._between(missing[0], missing[-1], known) if missing else ():
            number = row_number(working.before, self.updates_only) + 1
            self._made[number] = self.layout.entries(working, self.digits)
            self._state = working.before
            if len(self._made) > MOST_KEPT:
                del self._made[next(each for each in self._made if each not in numbers)]
        return numbers[-1]

    def _between(self, first: int, last: int, known: Sequence[State]) -> Iterator[AnyWorking]:
        learner, only = self.learner, self.updates_only
        earlier = (state for state in (*known, self._state) if row_number(state, only) < first)
        state, end = max(earlier, key=lambda state: state.step), max(s.step for s in known) + 1
        if only:
            state = _before_update(learner, state, first, end)
        else:
            state = learner.advance(state, first - 1)
        return islice(workings(learner, state, end, only), max(last + 1 - first, 0))

    def values(
        self, numbers: range, frame: AnyFrame, known: Sequence[State]
    ) -> Iterator[list[float | str | None]]:
        """Yield these rows unrounded, with None for what the frame has not reached."""
        layout, done = self.layout, row_number(frame.state, self.updates_only)
        whole = self._between(max(numbers[0], 1), min(numbers[-1], done), known)
        yield from map(layout.value_row, whole if numbers[0] else chain([None], whole))
        if numbers[-1] > done:
            reached = [True] * len(layout.places) + [frame.reached(c.phase) for c in layout.columns]
            values = zip(layout.value_row(working_of(frame)), reached, strict=True)
            yield [value if is_reached else None for value, is_reached in values]
