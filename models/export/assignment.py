"""What a teacher asks of an exercise, and each version with its answers."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..homework.table import Layout, workings
from ..language import _, ngettext
from ..numeric import Floats
from ..registry import WORKSHEETS
from ..run.experiment import Experiment
from ..run.snapshot import Snapshot, ViewState
from ..run.working import AnyWorking, Column
from . import solution
from .exercise import by_hand, is_simplified, steps_asked, steps_run, versions

FEW_CHANGES = 4  # weights, up to which their changes are asked for too


def group(column: Column) -> str:
    return column.key[0]


class Problem:
    """One exercise, worked for some steps. Version 0 is the only one."""

    def __init__(self, experiment: Experiment, steps: int, version: int = 0) -> None:
        self.experiment, self.version = experiment, version
        self.learner = experiment.learner()
        self.layout = Layout.of(self.learner)
        self.worksheet = WORKSHEETS[self.learner.name](self.layout.first)
        self.columns = [column for column in self.layout.columns if not column.given]
        self.workings = list(workings(self.learner, self.learner.start(), steps))
        if not self.workings:
            raise InputError(_("The numbers overflow in the first step."))

    def _weights_after(self, working: AnyWorking) -> Floats:
        return np.asarray(self.learner.advance(working.before, working.step).weights)

    @property
    def final_weights(self) -> Floats:
        return self._weights_after(self.workings[-1])

    def has_stayed(self, working: AnyWorking) -> bool:
        """Return whether a step that could have moved the weights left them as they were."""
        same = np.array_equal(self._weights_after(working), working.before.weights)
        return same and not self.learner.is_frozen(working.before)

    @property
    def can_be_drawn(self) -> bool:
        return len(self.experiment.data.features) == 2

    @property
    def has_no_line(self) -> bool:
        """Return whether a drawing of lines would stay empty, since no input has any weight."""
        edges = self.worksheet.sketch(self.final_weights).edges
        return bool(edges) and not any(edge.plane[1:].any() for edge in edges)

    @property
    def final_columns(self) -> list[Column]:
        """Return the columns of the weights, or all columns if nothing is learned."""
        return [c for c in self.columns if group(c) == "new weight"] or self.columns

    def final_answer(self, places: int) -> tuple[str, ...]:
        last = self.workings[-1]
        return tuple(solution.answer(last.item(column), places) for column in self.final_columns)


@dataclass(frozen=True)
class Assignment:
    experiment: Experiment
    title: str
    steps: int
    task: str | None = None  # None for the usual sentences
    unasked: frozenset[str] = frozenset()  # groups of quantities
    points: int = 0
    places: int = 4  # decimal
    versions: int = 0  # 0 for the exercise as it is
    grid: bool = True  # where there are two features

    @classmethod
    def usual(cls, experiment: Experiment, model_title: str, versions: int = 0) -> "Assignment":
        exercise = by_hand(experiment)
        many = exercise.settings.weight_count(exercise.data) > FEW_CHANGES
        title = f"{model_title} · {_('Worksheet')}"
        steps = steps_run(exercise, steps_asked(exercise))
        unasked = frozenset(["change"] if many else [])
        return cls(experiment, title, steps or 1, unasked=unasked, versions=versions)

    @property
    def is_cut_down(self) -> bool:
        return not self.versions and is_simplified(self.experiment)

    def problems(self) -> list[Problem]:
        """Work out each version. Raise InputError if there are not that many."""
        if not self.versions:
            return [Problem(by_hand(self.experiment), self.steps)]

        def answer(exercise: Experiment) -> tuple[str, ...]:
            return Problem(exercise, self.steps).final_answer(self.places)

        made = versions(self.experiment, self.versions, self.steps, answer)
        return [Problem(each, self.steps, number) for number, each in enumerate(made, 1)]

    def asked(self, problem: Problem) -> list[Column]:
        return [column for column in problem.columns if group(column) not in self.unasked]

    def for_practice(self, problem: Problem) -> Snapshot:
        """Return the exercise with blanks for what the sheet asks."""
        view = ViewState(central="steps", checking="all", unasked=tuple(sorted(self.unasked)))
        return Snapshot(problem.experiment, view=view)

    def draws(self, problem: Problem) -> bool:
        return self.grid and problem.can_be_drawn

    def task_for(self, problem: Problem) -> str:
        if self.task is not None:
            return self.task
        steps = len(problem.workings)
        work = ngettext(
            "Work {count} step of the rule below by hand, and fill in the table.",
            "Work {count} steps of the rule below by hand, and fill in the table.",
            steps,
        ).format(count=steps)
        return f"{work} {problem.worksheet.drawing_task()}" if self.draws(problem) else work

    @property
    def rounding(self) -> str:
        return ngettext(
            "Round each answer to {count} decimal place, but calculate with more.",
            "Round each answer to {count} decimal places, but calculate with more.",
            self.places,
        ).format(count=self.places)
