"""One step told as data. The blackboard, the tables, the quiz and the exports only read it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Self

import numpy as np

from ..language import _
from ..numeric import Floats, Ints
from ..working.board import (
    Board,
    BoardOptions,
    Fold,
    Line,
    Math,
    Members,
    Note,
    Statement,
    equation,
    is_worked,
)
from ..working.derived_terms import TERMS, derived_symbol
from ..working.focus import Focus
from ..working.markup import Label, indexed, to_plain
from ..working.printing import Formula
from ..working.terms import Index, Key, Quantity, QuantityGroup
from .diagnosis import Common
from .learner import State, StepT
from .timeline import AnyFrame, LearnerT

FEW_SAMPLES = 12  # up to here, a table of batch steps has columns for each sample
FEW_WEIGHTS = 40  # up to here, a table on screen has all columns
TELLING = 4  # features that stand for the rest in a table that has no room for all


@dataclass(frozen=True)
class Column:
    """A column of the table of steps."""

    key: Key
    title: str  # markup
    name: str  # in a CSV file
    phase: str  # in which its value is found
    given: bool = False
    members: int = 0  # not 0 for a set of that many samples, whose key has no index

    @property
    def label(self) -> str:
        """This names the column in a file, whatever the language and the notation."""
        return ":".join([self.key[0], *map(str, self.key[1])])

    @classmethod
    def each(cls, quantities: Iterable[Quantity], phase: str) -> list["Column"]:
        return [cls(q.key, q.symbol, _heading(q), phase, q.group.term is None) for q in quantities]


def _heading(quantity: Quantity) -> str:
    heading = quantity.group.heading
    return heading(*quantity.index) if heading else to_plain(quantity.symbol)


class Working(ABC, Generic[LearnerT, StepT]):
    """One step's quantities. They are indexed by k, a sample's place among those of the step."""

    def __init__(
        self, learner: LearnerT, before: State, taken: StepT, x: Floats, samples: Ints | None
    ) -> None:
        self.learner, self.before, self.taken, self.x = learner, before, taken, x
        self.samples = samples  # None for an input that is only tried
        self.step, self.symbols = before.step + 1, learner.settings.symbols
        self.single = samples is None or learner.settings.online
        self.k: Index = 0 if self.single else "k"  # in formulas
        self.rates = self.rates_in(self.step)
        self.rate = self.rates["rate"]
        with np.errstate(all="ignore"):
            self.describe()

    @classmethod
    def of(cls, learner: LearnerT, before: State, taken: StepT | None = None) -> Self:
        """Return the working of the step that follows a state."""
        with np.errstate(all="ignore"):
            taken = learner.take(before) if taken is None else taken
        samples = learner.samples(before, before.step + 1)
        return cls(learner, before, taken, learner.x[learner.rows(before)], samples)

    @classmethod
    def trying(cls, learner: LearnerT, state: State, features: Floats | None = None) -> Self:
        """Return the working for an input from which nothing is learned."""
        x = np.zeros(learner.x.shape[1]) if features is None else features
        with np.errstate(all="ignore"):
            return cls(learner, state, learner.trial(state, x), x[None], None)

    @abstractmethod
    def describe(self) -> None:
        """Make the groups of quantities, as attributes."""

    @abstractmethod
    def board(self, phase: str, options: BoardOptions) -> Board:
        """Return the blackboard for a key of the settings' phases, or "start", or "tried"."""

    @abstractmethod
    def columns(self, whole: bool) -> list[Column]:
        """Return the table's columns: all with `whole`, and else those that there is room for."""

    @abstractmethod
    def new_weights(self) -> list[Quantity]: ...

    @abstractmethod
    def traced(self) -> dict[str, object]:
        """Return this model's keys in one step of `run --trace`."""

    @abstractmethod
    def learned(self, frame: AnyFrame, options: BoardOptions) -> list[Line]:
        """Return what the model has learned, for the run's last board."""

    def closing(self, frame: AnyFrame) -> list[Line]:
        """Return what the model has to say at the end of an epoch."""
        return []

    def handed_on(self) -> list[Quantity]:
        """Return what the next step starts from, besides the new weights and the rates."""
        return []

    def is_bias(self, weight: Quantity) -> bool:
        return False

    def label_values(self) -> dict[str, float]:
        """Return other ways in which a student may write an output, in lower case."""
        return {}

    def formulas(self) -> list[Formula]:
        """Return the formulas of all phases, which together are the whole rule."""
        boards = (self.board(phase, BoardOptions()) for phase in self.learner.settings.phases())
        return list({each.latex: each for board in boards for each in board.formulas}.values())

    def constants(self) -> list[Quantity]:
        """Return the settings that stand as letters in the formulas, and never change."""
        schedules = self.learner.schedules
        return [self.rates[name]() for name in self.rates_used() if schedules[name].is_constant]

    def has(self, group: str) -> bool:
        return group in self._groups

    def quantity(self, key: tuple[str, tuple[Index, ...]]) -> Quantity:
        return self._groups[key[0]](*key[1])

    @cached_property
    def _groups(self) -> dict[str, QuantityGroup]:
        own = [*vars(self).values(), *self.rates.values()]
        return {group.name: group for group in own if isinstance(group, QuantityGroup)}

    def item(self, column: Column) -> Quantity | Members:
        if column.members:
            return Members(column.title, self._groups[column.key[0]], self.learner.data.numbers)
        return self.quantity(column.key)

    # What all models have

    def rates_in(self, step: int) -> dict[str, QuantityGroup]:
        """Return the rate, and the radius if there is one."""
        words = {
            "rate": (indexed(self.symbols.rate), _("the learning rate")),
            "radius": ("σ", _("the radius")),
        }

        def group(name: str) -> QuantityGroup:
            schedule, (symbol, meaning) = self.learner.schedules[name], words[name]
            earlier = QuantityGroup(f"earlier {name}", symbol, meaning, schedule.at(step - 1))
            return QuantityGroup(
                name, symbol, meaning, schedule.at(step),
                lambda: schedule.term(step, earlier(), symbol), replaces=earlier,
            )  # fmt: skip

        return {name: group(name) for name in self.learner.schedules}

    def rate_columns(self, whole: bool) -> list[Column]:
        """Return columns for the rate and the radius. The screen has only those that change."""
        first, schedules = next(iter(self.learner.settings.phases())), self.learner.schedules
        names = [name for name in self.rates_used() if whole or not schedules[name].is_constant]
        return Column.each((self.rates[name]() for name in names), first)

    def rates_used(self) -> list[str]:
        """Return the names of the schedules that the rule uses."""
        return list(self.learner.schedules)

    def next_rates(self) -> list[Quantity]:
        """Return the rates that change after this step, unless it is the last."""
        schedules, following = self.learner.schedules, self.rates_in(self.step + 1)
        if self.step == self.learner.clock.last_step:
            return []
        return [
            following[name]()
            for name in self.rates_used()
            if schedules[name].at(self.step + 1) != schedules[name].at(self.step)
        ]

    def full_board(self, phase: str, options: BoardOptions) -> Board:
        """Return a phase's board. An update within an epoch also tells the next step's rate."""
        board = self.board(phase, options)
        if phase != "update" or self.learner.clock.ends_epoch(self.step):
            return board
        return replace(board, lines=[*board.lines, *self._rate_lines(_("For the next step"))])

    def end_of_epoch(self, frame: AnyFrame, options: BoardOptions) -> Board:
        epoch, limit = frame.epoch, self.learner.clock.epochs
        if frame.state.converged or epoch == limit:
            return self.last_board(frame, options)
        text = _("That was epoch {epoch:,} of {limit:,}: go on, from the first input.")
        lines = [*self.closing(frame), Statement([text.format(epoch=epoch, limit=limit)])]
        lines += self._rate_lines(_("For the next epoch"))
        return Board(_("Every input has had its turn."), [], lines, self.next_rates()[:1])

    def last_board(self, frame: AnyFrame, options: BoardOptions) -> Board:
        """Say what was learned. A run of a single step also keeps that step's update."""
        clock = self.learner.clock
        text = _("That was epoch {epoch:,} of {limit:,}: stop.")
        if frame.state.converged:
            text = _("No sample was wrong in epoch {epoch:,}: stop.")
        lines = self.learned(frame, options)
        if clock.last_step == 1 and "update" in self.learner.settings.phases():
            update = self.board("update", replace(options, matrix=False)).lines
            if worked := [line for line in update if isinstance(line, Fold) or is_worked(line)]:
                lines += [Note(_("The update")), *worked]
        return Board(text.format(epoch=frame.epoch, limit=clock.epochs), [], lines)

    def boards(self, frame: AnyFrame, options: BoardOptions) -> list[Board]:
        """Return the boards of all phases of this step, and the last one as it would be now."""
        boards = [self.full_board(phase, options) for phase in self.learner.settings.phases()]
        if self.step == 1:
            boards.append(self.trying(self.learner, self.before).board("start", options))
        return [*boards, self.last_board(frame, options)]

    def wrong_line(self, wrong: int) -> Line:
        return Statement([Common.SOME_WRONG(wrong=wrong, count=len(self.learner.x)).sentence()])

    @staticmethod
    def final(weights: QuantityGroup) -> QuantityGroup:
        """Return new weights as they stand at the end, where their last change is of no account."""
        return replace(weights, replaces=None)

    def weights_heading(self) -> Line:
        scaled = self.learner.settings.scaling != "none"
        return Note(_("Final weights, for the scaled inputs") if scaled else _("Final weights"))

    def _rate_lines(self, heading: str) -> list[Line]:
        lines: list[Line] = [equation(rate, marked=True) for rate in self.next_rates()]
        return [Note(heading), *lines] if lines else []

    def sample_label(self, k: Index) -> Label:
        """Return a sample's subscript, which is empty where a step has only one sample."""
        if self.single:
            return ""
        return k if isinstance(k, str) else self.learner.data.sample_number(int(k))

    def sample_focus(self, k: int, *_index: Any) -> Focus | None:
        return None if self.samples is None else Focus("sample", int(self.samples[k]))

    def sample_name(self, k: int) -> str:
        if self.samples is None:
            return _("the tried input")
        return self.learner.data.sample_name(int(self.samples[k]))

    def about_sample(self, text: str) -> Any:
        """Return a meaning in which {sample} is the sample of the first index."""
        return lambda k, *_index: text.format(sample=self.sample_name(k))

    def pointed_sample(self, options: BoardOptions) -> int | None:
        return None if self.single else options.focused("sample", len(self.x))

    def feature_name(self, i: int) -> str:
        """Return the name of a feature, which may be scaled, or of a derived input."""
        return str(self._input_names[i])

    @cached_property
    def _input_names(self) -> list[str]:
        return list(self.learner.settings.input_names(self.learner.data))

    def definitions(self) -> list[str]:
        """Return what each derived input stands for, as markup such as x₃ = x₁x₂."""
        letter, names = self.symbols.input, self.learner.settings.derived_inputs
        numbered = enumerate(names, self.x.shape[1] + 1)
        return [f"{indexed(letter, i)} = {derived_symbol(name, letter)}" for i, name in numbered]

    def derived_lines(self, k: int | None = None) -> list[Line]:
        """Work out the derived inputs of sample k. Without one, only say what they are."""
        if not (definitions := self.definitions()) or k is None:
            return [Statement([Math(each) for each in definitions])] if definitions else []
        count, names = self.x.shape[1], self.learner.settings.derived_inputs
        values = self.learner.extended(self.x[[k]])[0]
        feature = QuantityGroup(
            "feature", self.symbols.input, lambda i: self.input_meaning(k, i), values
        )
        derived = QuantityGroup(
            "derived",
            definitions.__getitem__,
            lambda d: self.input_meaning(k, count + d),
            values[count:],
            lambda d: TERMS[names[d]](feature(0), feature(count - 1)),
            focus=lambda d: self.sample_focus(k),
        )
        return [equation(derived(d)) for d in range(len(names))]

    def input_meaning(self, k: int, i: int) -> str:
        text = _("{feature} of {sample}")
        return text.format(feature=self.feature_name(i), sample=self.sample_name(k))

    @property
    def is_small(self) -> bool:
        return self.before.weights.size <= FEW_WEIGHTS

    def features_shown(self, whole: bool) -> list[int]:
        """Return all inputs, or for a large model the few features that vary most."""
        x = self.learner.x
        if whole or self.is_small or x.shape[1] <= TELLING or not len(x):
            return list(range(self.learner.settings.input_count(self.learner.data)))
        spans = np.ptp(x[:: len(x) // 1000 + 1] / 2, axis=0)
        return sorted(np.argsort(-spans, kind="stable")[:TELLING].tolist())


AnyWorking = Working[Any, Any]
