"""What Explore keeps of each run, and the outcomes that it can show."""

import math
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..language import N_, _
from ..perceptron.learner import PerceptronState
from ..perceptron.rule import Rule
from ..progress import part, watching
from ..run.curves import has_risen
from ..run.experiment import Experiment
from ..run.timeline import Outcome
from ..som.diagnosis import Kind, tangle_of
from ..som.learner import Som
from ..working.digits import stated
from .sketch import Sketch, sketch_of
from .sweep import Ending, sweep

OUTCOMES = {
    "updates": N_("updates to converge"),
    "epochs": N_("epochs to converge"),
    "cost": N_("error E"),
    "wrong": N_("wrong samples"),
    "quantization_error": N_("quantization error"),
    "topographic_error": N_("topographic error"),
    "test_error": N_("test error"),
}
DIVERGED, NOT_CONVERGED, NO_VALUE = N_("diverged"), N_("did not converge"), N_("has no such error")
TANGLES = {Kind.TWISTED: N_("twisted"), Kind.FOLDED: N_("folded"), None: ""}
COUNTS = "updates", "epochs"  # Only a run that has converged has these.
PASSES, LEAST_IN_A_PASS = 3, 24  # A picture fills in this many times, each time finer.
MOST_REMEMBERED = 1000


@dataclass(frozen=True)
class Result:
    figures: dict[str, float]  # for each of its outcomes; NaN where the run has no number
    status: str  # It says how the run ended.
    tangle: str  # It says whether a map is twisted or folded.
    sketch: Sketch | None  # A run that diverged has none.
    in_percent: bool  # The test error is a share of the rows.

    @classmethod
    def at_start(cls, experiment: Experiment) -> "Result":
        """Return the result of no steps, which tells what outcomes there will be."""
        learner = experiment.learner()
        with np.errstate(all="ignore"), watching(lambda share: None):
            state = learner.start()
            return cls.of(Ending(learner, state, learner.evaluate(state), None))

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, ending: Ending) -> "Result":
        learner, state, metrics, outcome = ending
        measures, test = learner.measures(metrics), learner.test_score(state, metrics)
        figures = {key: float(value) for key, value in measures.items() if key in OUTCOMES}
        status = N_("finished")
        if isinstance(state, PerceptronState) and learner.rule.corrects_mistakes:
            counts = state.updates, state.step // learner.clock.per_epoch
            updates, epochs = counts if state.converged else (math.nan, math.nan)
            figures = {"updates": updates, "epochs": epochs, "wrong": figures["wrong"]}
            status = N_("converged") if state.converged else NOT_CONVERGED
        if test is not None:
            figures = {"test_error": test.error * (100 if test.counts_mistakes else 1)} | figures
        in_percent = test is not None and test.counts_mistakes
        if outcome is Outcome.DIVERGED or (outcome and _has_blown_up(ending)):
            return cls(dict.fromkeys(figures, math.nan), DIVERGED, "", None, in_percent)
        tangle = None
        if isinstance(learner, Som) and learner.rule.uses_lattice:
            tangle = tangle_of(learner, state, metrics)
        sketch = sketch_of(ending, learner.training_score(state, metrics))
        return cls(figures, status, TANGLES[tangle], sketch, in_percent)

    def value(self, outcome: str) -> float:
        """Return the outcome as a number to rank by. It is infinite for a run that has none."""
        value = self.figures.get(outcome, math.nan)
        return value if math.isfinite(value) else math.inf

    def failure(self, outcome: str) -> str:
        """Return why the run has no number for this outcome, in English."""
        if self.value(outcome) < math.inf:
            return ""
        return self.status if self.status == DIVERGED or outcome in COUNTS else NO_VALUE

    def title(self, outcome: str) -> str:
        is_share = outcome == "test_error" and self.in_percent
        return _("test error, %") if is_share else _(OUTCOMES[outcome])

    @property
    def remark(self) -> str:
        """This is what is wrong with a run that may still have a number, in English."""
        return self.tangle or (self.status if self.status == NOT_CONVERGED else "")

    def written(self, outcome: str, value: float) -> str:
        unit = "%" if outcome == "test_error" and self.in_percent else ""
        return stated(_(OUTCOMES[outcome]), value) + unit

    def words(self, outcome: str) -> list[str]:
        if failure := self.failure(outcome):
            return [_(failure)]
        return [self.written(outcome, self.value(outcome)), *filter(None, [_(self.remark)])]


def _has_blown_up(ending: Ending) -> bool:
    """A run whose E grows is on its way to overflow, even if its epochs ran out first."""
    learner, state, metrics, _outcome = ending
    if (limits := learner.cost_limits(None)) is None:
        return False
    first = learner.evaluate(learner.start()).cost
    if isinstance(learner.rule, Rule) and learner.rule.is_quadratic and not learner.settings.online:
        # On a bowl, a step that raises E is followed by ever larger ones.
        next_cost = learner.evaluate(learner.advance(state, state.step + 1)).cost
        if learner.schedules["rate"].is_constant and next_cost > metrics.cost + 1e-9 * first:
            return True
    return has_risen(first, metrics.cost, limits[0])


_memory: dict[object, Result] = {}  # The oldest come first.


def _key(run: Experiment) -> object:
    return weakref.ref(run.source), run.settings  # It keeps no data alive.


def remembered(run: Experiment) -> Result | None:
    return _memory.get(_key(run))


def results_of(runs: Sequence[Experiment]) -> Iterator[tuple[int, Result]]:
    """Yield each run's place with its result. The first runs come first, in a few passes."""
    size = max(math.ceil(len(runs) / PASSES), LEAST_IN_A_PASS)
    for first in range(0, len(runs), size):
        some = runs[first : first + size]
        with part(first / len(runs), (first + len(some)) / len(runs)):
            for place, ending in sweep(some):
                with watching(lambda share: None):
                    _memory[_key(some[place])] = result = Result.of(ending)
                for key in list(_memory)[:-MOST_REMEMBERED]:
                    _memory.pop(key, None)
                yield first + place, result
