"""What every learning rule offers."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from ..data.dataset import Dataset
from ..data.derived import extended
from ..data.scaling import scaled
from ..numeric import Floats, Ints
from ..progress import part, report_progress
from .scores import UNKNOWN, Categories, Prediction, Score
from .settings import Settings


@dataclass(frozen=True, kw_only=True)
class State:
    """All that the rest of a run depends on, between two steps."""

    weights: Floats
    step: int = 0
    converged: bool = False


Columns = list[tuple[str, Floats | Ints]]  # with a value for each sample
BY_HAND = 32  # samples
SLICE_SECONDS = 0.005  # Long work is done in slices of about this length.


class Script(NamedTuple):
    """How an exported script calls the rule. The step may use X, k and the schedules' names."""

    setup: list[str]
    step: str
    result: str
    ending: Sequence[str] = ()  # lines that follow the last step


class Reading(NamedTuple):
    """A model's answer to the first of several inputs."""

    heading: str  # It says what the values are.
    names: list[str]
    values: Floats
    best: int  # This is the place of the value that decides.
    support: Floats  # For each input, it tells how strongly that speaks for the same answer.


def literal(values: Floats) -> str:
    """Return Python source that makes the array, to the last bit."""
    if values.ndim == 1:
        return f"np.array({values.tolist()})"
    return "np.array([\n" + "".join(f"    {row},\n" for row in values.tolist()) + "])"


SettingsT = TypeVar("SettingsT", bound=Settings)
StateT = TypeVar("StateT", bound=State)
StepT = TypeVar("StepT")
MetricsT = TypeVar("MetricsT")


# RandomState's stream is frozen, so a saved run stays the same under a later numpy.
_shuffler, _shuffling = np.random.RandomState(), Lock()  # Making a new one is slow.


@lru_cache(maxsize=4)
def shuffled(samples: int, seed: int, epoch: int) -> Ints:
    with _shuffling:
        _shuffler.seed([seed, epoch])
        return _shuffler.permutation(samples)


class Learner(ABC, Generic[SettingsT, StateT, StepT, MetricsT]):
    """A learning rule bound to data and settings. It keeps no state of the run."""

    name: ClassVar[str]
    defaults: ClassVar[Settings]
    rule: Any  # the object that takes a step
    trail_points = 256
    arrays_kept = 1  # in each checkpoint, each as large as the weights
    is_judged_by_curves = False  # Its diagnoses look at how the cost has changed.

    def __init__(self, data: Dataset, settings: SettingsT) -> None:
        self.data = data  # the training rows
        self.settings = settings
        self.clock = settings.clock(data)
        self.schedules = settings.schedules(data)
        self.x = scaled(data, settings.scaling).x
        self._derived = settings.derived_inputs
        # Only typed numbers can tie, and looking out for ties takes time.
        self.exact = len(data) <= BY_HAND and not isinstance(settings.initial_weights, str)

    @abstractmethod
    def start(self) -> StateT: ...

    @abstractmethod
    def take(self, state: StateT) -> StepT:
        """Take the next step by the model's rule, and return every number that it finds."""

    @abstractmethod
    def after(self, state: StateT, taken: StepT) -> StateT:
        """Return the state that a step leaves."""

    @abstractmethod
    def trial(self, state: StateT, features: Floats) -> StepT:
        """Take a step on any input at the rate 0, so that nothing is learned."""

    @abstractmethod
    def evaluate(self, state: StateT) -> MetricsT:
        """Measure how the weights do on all samples."""

    @abstractmethod
    def measures(self, metrics: MetricsT) -> dict[str, float]:
        """Return the numbers to draw as curves; the timeline shows the first."""

    @abstractmethod
    def results(self, state: StateT, metrics: MetricsT, findings: Any) -> dict[str, object]:
        """Return this model's keys in the output of `run`."""

    @abstractmethod
    def weight_table(self, weights: Floats, features: list[str]) -> list[list[object]]:
        """Return the weights as a table, with a header row and a name in front of each row."""

    @abstractmethod
    def sample_results(self, state: StateT) -> Columns: ...

    @abstractmethod
    def script(self) -> Script: ...

    @abstractmethod
    def predict(self, state: StateT, metrics: MetricsT, x: Floats) -> Prediction:
        """Predict any rows, given in the model's units. `metrics` are those of `state`."""

    @abstractmethod
    def read(self, state: StateT, x: Floats) -> Reading: ...

    def weigh_pixels(self, state: StateT, x: Floats, paper: Floats) -> tuple[Reading, Floats]:
        """Read a picture, and find how much support the answer loses as each pixel is wiped."""
        wiped = np.where(np.eye(len(x), dtype=bool), paper, x)[inked := x != paper]
        lost = np.zeros(len(x))
        with np.errstate(all="ignore"):
            reading = self.read(state, np.vstack([x, wiped]))
            lost[inked] = reading.support[0] - reading.support[1:]
        return reading, np.nan_to_num(lost)

    def extended(self, features: Floats) -> Floats:
        """Return rows of scaled features with any derived inputs after them."""
        return extended(features, self._derived)

    @cached_property
    def categories(self) -> Categories:
        return Categories.of(self.data, self.settings.positive)

    @cached_property
    def test_x(self) -> Floats:
        """These are the test rows, scaled as the training rows are."""
        rows = self.data.test.x if self.data.test else self.data.x[:0]
        return scaled(self.data, self.settings.scaling).bounded(rows)

    @cached_property
    def _test_truth(self) -> Ints:
        return self.categories.places(self.data.test.labels if self.data.test else ())

    @cached_property
    def _truth(self) -> Ints:
        if self.data.y is None:
            return np.full(len(self.data), UNKNOWN)
        return self.categories.places(self.data.classes)[self.data.y]

    @cached_property
    def _commonest(self) -> int:
        return int(np.bincount(self._truth[self._truth != UNKNOWN], minlength=1).argmax())

    def training_score(self, state: StateT, metrics: MetricsT) -> Score:
        with np.errstate(all="ignore"):
            predicted = self.predict(state, metrics, self.x)
        return Score(predicted, self._truth, self.data.targets, self._commonest)

    def test_score(self, state: StateT, metrics: MetricsT) -> Score | None:
        test, targets = self.data.test, self.data.targets
        if not test:
            return None
        if targets is not None:
            targets = test.known_targets(targets.shape[1])
        with np.errstate(all="ignore"):
            predicted = self.predict(state, metrics, self.test_x)
        return Score(predicted, self._test_truth, targets, self._commonest)

    def learn(self, state: StateT, stop: int) -> StateT:
        """Return the state after step `stop`, which lies in the same epoch as the next step."""
        while state.step < stop:
            state = self.after(state, self.take(state))
        return state

    def learn_quickly(self, state: StateT, stop: int) -> StateT:
        """Do what `learn` does, to the last bit, by a shortcut where the rule has one."""
        return self.learn(state, stop)

    def estimate_metrics(self, state: StateT, earlier: MetricsT) -> MetricsT | None:
        """Estimate the metrics of a frame that flies past, if `evaluate` would be too slow."""
        return None

    def rates_at(self, step: int) -> dict[str, float]:
        """Return the settings that decay, as they stand in a step."""
        return {name: schedule.at(step) for name, schedule in self.schedules.items()}

    def is_idle(self, phase: str, step: int, taken: StepT | None) -> bool:
        """Tell whether nothing happens in a phase. Without `taken`, only the settings count."""
        return False

    def analyse_data(self) -> object:
        """Find what holds for the data whatever the run does. This may be slow."""
        return None

    def cost_limits(self, findings: Any) -> tuple[float, float] | None:
        """Return the E of a model that ignores its inputs, and an E that a sound run gets below.

        Return None where too large a rate cannot be what has raised the cost.
        """
        return None

    def samples(self, state: StateT, stop: int) -> Ints:
        """Return the samples that are shown from `state` up to step `stop`."""
        if not self.settings.online:
            return np.arange(len(self.x))
        first = state.step % self.clock.per_epoch
        last = first + stop - state.step
        if self.settings.order == "fixed":
            return np.arange(first, last)
        return shuffled(len(self.x), self.settings.seed, self.clock.epoch(stop))[first:last]

    def rows(self, state: StateT) -> Ints | slice:
        """Return the next step's samples, as an index that copies no large table."""
        return self.samples(state, state.step + 1) if self.settings.online else slice(None)

    def advance(self, state: StateT, step: int) -> StateT:
        """Return the state after `step`, or the last one if the run ends before it."""
        stride = self.clock.per_epoch
        while state.step < step and not state.converged:
            if self.is_frozen(state):
                return replace(state, step=step)
            epoch_end = self.clock.epoch(state.step + 1) * self.clock.per_epoch
            stop = min(step, epoch_end, state.step + stride)
            try:
                with np.errstate(over="raise", invalid="raise"):
                    state = (self.learn_quickly if stop > state.step + 1 else self.learn)(
                        state, stop
                    )
            except FloatingPointError:
                if stop == state.step + 1:
                    break
                stride = (stop - state.step) // 2  # close in on the step that overflows
        return state

    def advance_watched(self, state: StateT, step: int) -> StateT:
        """Do what `advance` does, in short stretches between which progress is reported."""
        last, stride = min(step, self.clock.last_step), 16 if self.settings.online else 1
        while state.step < last:
            report_progress(state.step / last)
            began, wanted = time.perf_counter(), min(state.step + stride, last)
            with part(state.step / last, state.step / last):
                state = self.advance(state, wanted)
            if state.step < wanted:
                break
            stride = stride * 2 if time.perf_counter() < began + SLICE_SECONDS else stride // 2 + 1
        return state

    def is_frozen(self, state: StateT) -> bool:
        """Tell whether no later step can change anything."""
        return False


AnyLearner = Learner[Any, Any, Any, Any]
