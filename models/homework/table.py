"""The table that homework asks for: a row for each step, read from its working."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from models.language import _
from models.progress import report_progress
from models.registry import WORKINGS
from models.run.learner import AnyLearner, State
from models.run.working import AnyWorking, Column
from models.working.board import Members
from models.working.printing import spelled
from models.working.terms import Quantity

MOST_KEPT = 500  # rows
Speller = Callable[[Quantity, int], tuple[str, str]]  # gives = or ≈, and the number


def workings(learner: AnyLearner, state: State, last: int) -> Iterator[AnyWorking]:
    """Yield the working of each step after `state`, up to `last` or the end of the run."""
    last = min(last, learner.clock.last_step)
    while state.step < last:
        report_progress(state.step / last)
        before, state = state, learner.advance(state, state.step + 1)
        if state.step == before.step:
            return
        yield WORKINGS[learner.name].of(learner, before)


def place(working: AnyWorking) -> list[int]:
    numbers = [working.step, working.learner.clock.epoch(working.step)]
    if working.samples is not None and working.single:
        numbers.append(working.learner.data.sample_number(int(working.samples[0])))
    return numbers


def set_text(members: Members) -> str:
    return "{" + ", ".join(map(str, members.numbers)) + "}"


def cell_text(item: Quantity | Members, digits: int, spell: Speller = spelled) -> str:
    """Write a value for a table, with ≈ in front if it is rounded."""
    return set_text(item) if isinstance(item, Members) else "".join(spell(item, digits)).lstrip("=")


@dataclass(frozen=True)
class Layout:
    """The columns, which are the same for every step of a run."""

    columns: Sequence[Column]
    first: AnyWorking

    @classmethod
    def of(cls, learner: AnyLearner, whole: bool = False) -> "Layout":
        learner.data.require_samples()
        first = WORKINGS[learner.name].of(learner, learner.start())
        return cls(first.columns(whole), first)

    def _initial(self) -> list[Quantity | None]:
        """Return the initial weights, in the columns of the new weights."""
        items = (self.first.item(c) if c.key[0] == "new weight" else None for c in self.columns)
        return [item.old if isinstance(item, Quantity) else None for item in items]

    @cached_property
    def places(self) -> list[str]:
        """Return the titles of the first columns, which say where in the run a row is."""
        return [_("step"), _("epoch"), _("sample")][: 3 if self.first.single else 2]

    def text_row(self, working: AnyWorking | None, digits: int) -> list[str]:
        """Return a step's place and values as they are shown. None stands for row 0."""
        where = map(str, place(working)) if working else ["0", "", ""][: len(self.places)]
        items = map(working.item, self.columns) if working else self._initial()
        return [*where, *(cell_text(each, digits) if each else "" for each in items)]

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
    """The rows of a run as text. They are made when asked for, and the latest are kept."""

    def __init__(self, learner: AnyLearner, digits: int) -> None:
        self.learner, self.digits, self.layout = learner, digits, Layout.of(learner)
        self._start = self.layout.text_row(None, digits)
        self._made: dict[int, list[str]] = {}
        self._state: State = learner.start()

    def get(self, step: int) -> list[str] | None:
        return self._made.get(step) if step else self._start

    def make(self, steps: range, known: Sequence[State]) -> int:
        """Make the rows by replay from the nearest of the `known` states. Return the last step."""
        missing = [step for step in steps if self.get(step) is None]
        for working in self.between(missing[0], missing[-1], known) if missing else ():
            self._made[working.step] = self.layout.text_row(working, self.digits)
            self._state = working.before
            if len(self._made) > MOST_KEPT:
                del self._made[next(step for step in self._made if step not in steps)]
        return steps[-1]

    def between(self, first: int, last: int, known: Sequence[State]) -> Iterator[AnyWorking]:
        earlier = (state for state in (*known, self._state) if state.step < first)
        state = self.learner.advance(max(earlier, key=lambda state: state.step), first - 1)
        return workings(self.learner, state, last)
