"""An answer is a question with the results that are known so far."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..language import N_, _
from ..numeric import Floats
from ..run.experiment import Experiment
from ..run.setting_texts import named_setting
from ..run.snapshot import ViewState
from ..working.digits import number
from .question import Cell, Question
from .results import COUNTS, DIVERGED, NOT_CONVERGED, Result, remembered, results_of
from .trials import TOO_HOPEFUL

VIEW = "explore"
# Each trouble has a sentence, and the direction along a curve in which it sets in.
LIMITS: list[tuple[str, int, Callable[[Result], bool]]] = [
    (N_("{setting}: runs diverge at {bad}, but none up to {safe}."), 1,
     lambda result: result.status == DIVERGED),
    (N_("{setting}: maps twist or fold at {bad}, but none from {safe} up."), -1,
     lambda result: bool(result.tangle)),
    (N_("{setting}: samples stay wrong at {bad}, but none from {safe} up."), -1,
     lambda result: result.value("wrong") > 0),
]  # fmt: skip


@dataclass(frozen=True)
class Answer:
    question: Question
    start: Result
    results: dict[Cell, Result]
    wanted: str = ""  # the outcome that the user has chosen

    @classmethod
    def worked_out(cls, experiment: Experiment, view: ViewState) -> "Answer":
        experiment.data.require_samples()
        *_earlier, whole = answers(Question.of(experiment, view))
        return replace(whole, wanted=view.outcome)

    @cached_property
    def outcomes(self) -> list[str]:
        """Return the outcomes that the user can choose, with the default first.

        Updates and epochs stay on offer even if no run has converged.
        """
        results = [self.start, *self.results.values()]
        keys = list(dict.fromkeys(key for each in results for key in each.figures))
        valued = [key for key in keys if any(each.value(key) < math.inf for each in results)]
        return valued + [key for key in keys if key in COUNTS and key not in valued] or keys[:1]

    @property
    def outcome(self) -> str:
        return self.wanted if self.wanted in self.outcomes else self.outcomes[0]

    @property
    def is_complete(self) -> bool:
        return len(self.results) == len(self.question.runs)

    @property
    def title(self) -> str:
        return self.start.title(self.outcome)

    @property
    def table(self) -> Floats:
        """This has each cell's outcome: infinite if it has no number, and NaN if unknown."""
        table = np.full([len(values) for _key, values in self.question.axes], np.nan)
        for cell, result in self.results.items():
            table[cell] = result.value(self.outcome)
        return table

    def medians(self) -> Floats:
        """Return a curve's median over the seeds. A run with no number counts as the worst."""
        known = (row[~np.isnan(row)] for row in self.table)
        return np.array([np.median(row) if len(row) else np.nan for row in known])

    def ranked(self) -> list[Cell]:
        """Return the known cells, from the best to the worst. The training errors break ties."""
        keys = [self.outcome, *(key for key in self.outcomes if key != "test_error")]
        return sorted(self.results, key=lambda cell: (*map(self.results[cell].value, keys), cell))

    def best(self) -> Cell | None:
        """Return the run to propose. Maps that are in order come before any that is tangled.

        On a curve, a value is judged by the median of its seeds, and then by the worst of them.
        The current seed stays, since the best one would only be luck.
        """
        cells = [cell for cell in self.ranked() if not self.results[cell].failure(self.outcome)]
        if self.question.is_curve:
            tangled = self._values_where(lambda result: bool(result.tangle))
            ranks = list(zip(tangled, self.medians(), self.table.max(axis=1), strict=True))
            cells.sort(key=lambda cell: (ranks[cell[0]], cell[1] != self.question.place(1)))
        return min(cells, key=lambda cell: bool(self.results[cell].tangle), default=None)

    def settings(self, cell: Cell) -> list[str]:
        return [named_setting(self.question.runs[cell], key) for key in self.question.varied]

    def summary(self) -> str:
        """Say which run is best, or why none is, and what else the picture shows."""
        results = self.results.values()
        if not results:
            return _("None of these values is allowed.")
        if all(each.status == DIVERGED for each in results):
            return _("Every run diverged.")
        none_converged = all(each.status in (DIVERGED, NOT_CONVERGED) for each in results)
        said = [_("No run converged.")] if none_converged else []
        if best := self.best():
            said += self._proposal(best)
        if self.question.is_curve:
            said += self._limits()
        elif self.question.over == ("seed",) and self.start.value("wrong") < math.inf:
            right = sum(each.value("wrong") == 0 for each in results)
            text = _("Runs with no training sample wrong: {right} of {count}.")
            said.append(text.format(right=right, count=len(results)))
        return " ".join(said)

    def _proposal(self, best: Cell) -> Iterator[str]:
        results, value = self.results.values(), self.results[best].value(self.outcome)
        if len({(each.value(self.outcome), each.tangle) for each in results}) == 1:
            text = _("All runs end alike: {outcome}.")
        elif (
            self.question.varied != list(self.question.over) and self.medians()[best[0]] < math.inf
        ):
            text, value = _("Best median: {settings}, with {outcome}."), self.medians()[best[0]]
        else:
            text = _("Best: {settings}, with {outcome}.")
        names = (named_setting(self.question.runs[best], key) for key in self.question.over)
        yield text.format(
            settings=", ".join(names), outcome=self.start.written(self.outcome, value)
        )
        if self.outcome == "test_error":
            yield _(TOO_HOPEFUL)
        if not self.results[best].tangle and any(
            each.tangle and each.value(self.outcome) < value for each in results
        ):
            yield _("Settings that twist or fold a map do not count.")

    def _values_where(self, holds: Callable[[Result], bool]) -> list[bool]:
        """Tell for each value on a curve whether any of its runs is like that."""
        places = {cell[0] for cell, result in self.results.items() if holds(result)}
        return [place in places for place in range(len(self.question.axes[0][1]))]

    def _limits(self) -> Iterator[str]:
        """Say between which two values the runs begin to diverge, twist or leave mistakes."""
        key, values = self.question.axes[0]
        name = _(self.question.experiment.settings.declared()[key].label)
        for text, direction, is_troubled in LIMITS:
            troubled = self._values_where(is_troubled)[::direction]
            if troubled[-1] and not troubled[0]:
                pair = values[::direction][troubled.index(True) - 1 :]
                yield _(text).format(
                    setting=name, safe=number(pair[0], 12), bad=number(pair[1], 12)
                )


def answers(question: Question) -> Iterator[Answer]:
    """Yield what is remembered, and then a fuller answer after each run."""
    known = {cell: result for cell, run in question.runs.items() if (result := remembered(run))}
    start = Result.at_start(question.experiment)
    yield Answer(question, start, known)
    left = [cell for cell in question.runs if cell not in known]
    for place, result in results_of([question.runs[cell] for cell in left]):
        known = known | {left[place]: result}
        yield Answer(question, start, known)
