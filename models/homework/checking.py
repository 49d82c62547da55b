"""Check my work: marks a student's table, finds the first real mistake, and names it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import chain, islice

import numpy as np

from ..errors import InputError
from ..language import _
from ..progress import report_progress
from ..registry import working_after
from ..run.experiment import Experiment
from ..run.learner import BY_HAND, AnyLearner
from ..run.settings import Settings
from ..run.snapshot import Answers
from ..run.working import FEW_WEIGHTS, AnyWorking, Column
from ..tables.numbers import typed_numbers
from ..working.board import Members
from ..working.notation import NOTATIONS
from ..working.terms import Key, Quantity, substituted
from .slips import Slip, StudentRow
from .student_step import Estimate, Precision, StudentStep, Typed
from .table import Layout

MOST_ROWS = 200
MOST_NAMED = 20  # later mistakes only help to rank the slips that fit the first
MOST_ALIKE = 4  # mistakes of the first one's step, against which its slips are tested
MOST_TIES = 8  # that are tried the other way, in search of what explains a mistake
Place = tuple[int, str]  # a step, and a column's `label`
Tipped = Mapping[tuple[int, Key], float]  # by step, the choices that rounding made otherwise


class Mark(Enum):
    RIGHT = auto()
    FOLLOWS = auto()  # right, given an earlier mistake
    WRONG = auto()
    UNREADABLE = auto()


@dataclass(frozen=True)
class Mistake:
    place: Place
    quantity: Quantity  # on the student's own earlier numbers
    slips: Sequence[Slip]  # that would give their number

    @property
    def kind(self) -> tuple[int, str]:
        return self.place[0], self.quantity.group.name


@dataclass
class Marking:
    marks: dict[Place, Mark] = field(default_factory=dict)
    mistakes: list[Mistake] = field(default_factory=list)
    rows: list[StudentRow] = field(
        default_factory=list
    )  # from the last typed one to the first mistake's

    @property
    def cells_before_mistake(self) -> int:
        return [*self.marks.values(), Mark.WRONG].index(Mark.WRONG)

    @property
    def slips(self) -> list[Slip]:
        """Return the slips that fit the first mistake, starting with the one that explains most.

        A slip must also fit the like mistakes of that step, or it would fit only by chance.
        """
        if not self.mistakes:
            return []
        first, counts = self.mistakes[0], Counter(s for each in self.mistakes for s in each.slips)
        alike = [each for each in self.mistakes[:MOST_ALIKE] if each.kind == first.kind]
        fits = {slip: sum(slip in each.slips for each in alike) for slip in first.slips}
        needed = max([len(alike) / 2, *fits.values()])
        return sorted((s for s in fits if fits[s] >= needed), key=lambda slip: -counts[slip])


def can_check(experiment: Experiment) -> bool:
    """Return whether the table has all its columns, and a person could fill it in."""
    settings, data = experiment.settings, experiment.data
    few = settings.online or len(data) <= BY_HAND
    return few and len(data) > 0 and settings.weight_count(data) <= FEW_WEIGHTS


def all_workings(learner: AnyLearner, steps: int) -> Iterator[AnyWorking]:
    """Yield each step's working, even after the run converges, as a student's may go on."""
    state = learner.start()
    for step in range(min(steps, learner.clock.last_step)):
        report_progress(step / steps)
        yield (working := working_after(learner, state))
        try:
            with np.errstate(all="ignore"):
                state = learner.after(state, working.taken)
        except FloatingPointError:
            return


def check(experiment: Experiment, answers: Answers, naming: bool = True) -> Marking:
    """Mark a student's answers. A near tie goes the way that fits their numbers.

    Without `naming` it looks for no slips, and ends with the step of the first mistake.
    """
    tipped: Tipped = {}
    while (marking := _check(experiment, answers, tipped, naming)).mistakes:
        for tie in islice(_near_ties(marking.rows, tipped), MOST_TIES):
            other = _check(experiment, answers, tie, naming=False)
            if other.cells_before_mistake > marking.cells_before_mistake:
                tipped = tie
                break
        else:
            break
    return marking


def _near_ties(rows: Sequence[StudentRow], tipped: Tipped) -> Iterator[Tipped]:
    """Yield `tipped` with one more choice gone the other way, starting with the latest choice."""
    for row in reversed(rows):
        for key, choice in list(row.student.choices.items()):
            for rival in row.student.rivals(choice):
                yield {**tipped, (row.working.step, key): rival}


def _check(experiment: Experiment, answers: Answers, tipped: Tipped, naming: bool) -> Marking:
    learner, marking = experiment.learner(), Marking()
    columns = [column for column in Layout.of(learner).columns if not column.given]
    numbers = defaultdict[str, list[Typed]](list)  # by group
    for (_step, label), text in answers.items():
        numbers[label.partition(":")[0]] += filter(None, [Typed.read(text)])
    overall = Precision.of(chain(*numbers.values()))
    precisions = {name: Precision.of(typed) for name, typed in numbers.items()}
    typed_steps, row = {step for step, _label in answers}, None
    skipped: list[StudentRow] = []
    for working in all_workings(learner, min(max(typed_steps, default=0), MOST_ROWS)):
        if row is None:
            old = filter(None, (new.old for new in working.new_weights()))
            start = {weight.key: Estimate(float(weight.value)) for weight in old}
            row = StudentRow(working, StudentStep(dict(start), overall), start, start)
        else:
            row = replace(row.followed_by(working), skipped=skipped)
        choices = {key: Estimate(v) for (at, key), v in tipped.items() if at == working.step}
        row.student.known |= choices
        if not marking.mistakes:
            marking.rows = [*marking.rows[-len(skipped) - 1 :], row]
        for column in columns:
            if text := answers.get((working.step, column.label), "").strip():
                _mark(marking, row, column, text, precisions[column.key[0]], naming)
        if marking.mistakes and not naming:
            break
        skipped = [] if working.step in typed_steps else [*skipped, row]
    return marking


def _mark(
    marking: Marking, row: StudentRow, column: Column, text: str, precision: Precision, naming: bool
) -> None:
    place, marks = (row.working.step, column.label), []
    for quantity, typed in typed_entries(row.working.item(column), text, row.working):
        unit = 0 if quantity.group.spelled else precision.unit_of(typed)
        student = row.student.as_short_as(typed)
        expected = student.known.get(quantity.key) or student.expected(quantity)
        if Estimate(float(quantity.value)).allows(typed.value, unit):
            marks.append(Mark.RIGHT)
        elif expected.allows(typed.value, unit):
            marks.append(Mark.FOLLOWS if expected.after_mistake else Mark.RIGHT)
        else:
            marks.append(Mark.WRONG)
            first_step = marking.mistakes[0].place[0] if marking.mistakes else place[0]
            affordable = place[0] == first_step or not row.skipped
            named = naming and affordable and len(marking.mistakes) < MOST_NAMED
            slips = row.slips(quantity, typed.value, unit) if named else []
            marking.mistakes.append(Mistake(place, _on_their_numbers(quantity, row.student), slips))
        # They may work on with what they had before they rounded: the one or the other of these.
        unrounded = (expected.value, float(quantity.value))
        gaps = [abs(typed.value - v) for v in unrounded if not Estimate(v).allows(typed.value, 0)]
        slack = min(unit / 2, max(gaps, default=0))
        row.student.write(quantity, Estimate(typed.value, slack, marks[-1] is not Mark.RIGHT))
    marking.marks[place] = max(marks, key=lambda mark: mark.value, default=Mark.UNREADABLE)


def typed_entries(
    item: Quantity | Members, text: str, working: AnyWorking
) -> list[tuple[Quantity, Typed]]:
    """Read the value of a quantity, or of each sample of a set. Other text gives an empty list."""
    if isinstance(item, Quantity):
        typed = Typed.read(text, working.label_values() if item.group.name == "output" else None)
        return [] if typed is None else [(item, typed)]
    inner = text.strip().strip("{}").strip()
    empty = inner.casefold() in ("none", _("none"), "0", "∅", "-")
    members = [] if empty else typed_numbers(inner)
    if members is None or not set(members) <= set(item.among.tolist()):
        return []
    return [(item.member(k), Typed(float(n in members))) for k, n in enumerate(item.among)]


def _on_their_numbers(quantity: Quantity, student: StudentStep) -> Quantity:
    frozen = student.copy()
    return substituted(quantity, lambda each: frozen.read(each).value)


def other_textbook(experiment: Experiment, answers: Answers) -> dict[str, object] | None:
    """Return the changes to another textbook under which the table is right, if there is one."""
    tried = [_conventions(experiment.settings)]
    labels = {column.label for column in Layout.of(experiment.learner()).columns}
    last = min(experiment.clock.last_step, MOST_ROWS)
    typed = {(step, label) for step, label in answers if label in labels and step <= last}
    for name in NOTATIONS:
        changes = experiment.settings.textbook(name)
        for kept in ("rule", "order", "initial_weights"):  # these are part of the exercise
            changes.pop(kept, None)
        same_rate = {key: value for key, value in changes.items() if key != "learning_rate"}
        for each in same_rate, changes:
            with suppress(InputError):
                other = experiment.edited(each)
                if (conventions := _conventions(other.settings)) not in tried:
                    tried.append(conventions)
                    marking = check(other, answers, naming=False)
                    if typed <= marking.marks.keys() and not marking.mistakes:
                        return each
    return None


def _conventions(settings: Settings) -> object:
    """Return all that decides the table's numbers. Only two signs of the notation do."""
    threshold = settings.needs_labels and settings.has_threshold
    delta = settings.has_deltas and settings.symbols.delta
    return settings.changed({"notation": "lesson"}), threshold, delta
