"""An answer is a question with the results that are known so far."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from models.exploring.question import Cell, Question
from models.exploring.results import COUNTS, DIVERGED, Result, remembered, results_of
from models.exploring.trials import TOO_HOPEFUL
from models.language import _
from models.numeric import Floats
from models.run.experiment import Experiment
from models.run.setting_texts import named_setting
from models.run.snapshot import ViewState
from models.working.digits import number

VIEW = "explore"


@dataclass(frozen=True)
class Answer:
    question: Question
    results: dict[Cell, Result]
    wanted: str = ""  # the outcome that the user has chosen

    @classmethod
    def worked_out(cls, experiment: Experiment, view: ViewState) -> "Answer":
        experiment.data.require_samples()
        *_earlier, whole = answers(Question.of(experiment, view))
        return replace(whole, wanted=view.outcome)

    @cached_property
    def outcomes(self) -> list[str]:
        """These can be shown, the usual one first. That no run converges is an answer too."""
        results = self.results.values()
        keys = list(dict.fromkeys(key for each in results for key in each.figures))
        valued = [key for key in keys if any(each.value(key) < math.inf for each in results)]
        return valued + [key for key in keys if key in COUNTS and key not in valued] or keys[:1]

    @property
    def outcome(self) -> str:
        return self.wanted if self.wanted in self.outcomes else [*self.outcomes, ""][0]

    @property
    def is_complete(self) -> bool:
        return len(self.results) == len(self.question.runs)

    @property
    def title(self) -> str:
        return next((each.title(self.outcome) for each in self.results.values()), "")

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
        """
        cells = [cell for cell in self.ranked() if not self.results[cell].failure(self.outcome)]
        if self.question.is_curve:
            medians, worst = self.medians(), self.table.max(axis=1)
            tangled = self._values_where(lambda result: bool(result.tangle))
            cells.sort(key=lambda cell: (tangled[cell[0]], medians[cell[0]], worst[cell[0]]))
        return min(cells, key=lambda cell: bool(self.results[cell].tangle), default=None)

    def _values_where(self, holds: Callable[[Result], bool]) -> list[bool]:
        """Tell for each value on a curve whether any of its runs is like that."""
        places = {cell[0] for cell, result in self.results.items() if holds(result)}
        return [place in places for place in range(len(self.question.axes[0][1]))]

    def _limits(self) -> Iterator[str]:
        """Say where a curve's runs begin to diverge, and where its maps stop tangling."""
        key, values = self.question.axes[0]
        name = _(self.question.experiment.settings.declared()[key].label)
        diverged = self._values_where(lambda result: result.status == DIVERGED)
        if diverged[-1] and not diverged[0]:
            safe, unsafe = (number(values[diverged.index(True) - n], 12) for n in (1, 0))
            text = _("{setting}: none diverges up to {safe}, but some do at {unsafe}.")
            yield text.format(setting=name, safe=safe, unsafe=unsafe)
        tangled = self._values_where(lambda result: bool(result.tangle))[::-1]
        if tangled[-1] and not tangled[0]:
            safe, unsafe = (number(values[::-1][tangled.index(True) - n], 12) for n in (1, 0))
            text = _("{setting}: no map tangles from {safe} up, but some do at {unsafe}.")
            yield text.format(setting=name, safe=safe, unsafe=unsafe)

    def settings(self, cell: Cell) -> list[str]:
        return [named_setting(self.question.runs[cell], key) for key in self.question.varied]

    def summary(self) -> str:
        """Say which run is best, or why none is."""
        if not self.results:
            return _("None of these values is allowed.")
        if (best := self.best()) is None:
            diverged = all(each.status == DIVERGED for each in self.results.values())
            return _("Every run diverged.") if diverged else _("No run converged.")
        outcome = ", ".join(self.results[best].words(self.outcome))
        if len({(each.value(self.outcome), each.tangle) for each in self.results.values()}) == 1:
            return _("All runs end alike: {outcome}.").format(outcome=outcome)
        text = _("Best: {settings}, with {outcome}.")
        if len(self.question.varied) > len(self.question.over):
            text = _("Best by the median: {settings}, with {outcome}.")
        said = [text.format(settings=", ".join(self.settings(best)), outcome=outcome)]
        said += [_(TOO_HOPEFUL)] if self.outcome == "test_error" else []
        return " ".join([*said, *(self._limits() if self.question.is_curve else ())])


def answers(question: Question) -> Iterator[Answer]:
    """Yield what is remembered, and then a fuller answer after each run."""
    known = {cell: result for cell, run in question.runs.items() if (result := remembered(run))}
    yield Answer(question, known)
    left = [cell for cell in question.runs if cell not in known]
    for place, result in results_of([question.runs[cell] for cell in left]):
        known = known | {left[place]: result}
        yield Answer(question, known)
