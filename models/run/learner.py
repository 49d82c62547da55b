"""What every learning rule offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from models.data.dataset import Dataset
from models.data.scaling import scaled
from models.numeric import Floats, Ints
from models.run.settings import Settings


@dataclass(frozen=True, kw_only=True)
class State:
    """All that the rest of a run depends on, between two steps."""

    weights: Floats
    step: int = 0
    converged: bool = False


Quantities = list[tuple[str, object]]  # numbers with their names, in the user's language
Columns = list[tuple[str, Floats | Ints]]  # with a value for each sample
FEW = 12  # samples or nodes: up to here, a step lists a quantity for each


class Script(NamedTuple):
    """Python source. The step may use X, epoch, rate and k, the sample or all samples."""

    setup: str
    step: str
    result: str


def literal(values: Floats) -> str:
    """Python source for an array, to the last bit."""
    if values.ndim == 1:
        return f"np.array({values.tolist()})"
    return "np.array([\n" + "".join(f"    {row},\n" for row in values.tolist()) + "])"


SettingsT = TypeVar("SettingsT", bound=Settings)
StateT = TypeVar("StateT", bound=State)
WorkingT = TypeVar("WorkingT")
SurveyT = TypeVar("SurveyT")


@lru_cache(maxsize=4)
def _shuffled(samples: int, seed: int, epoch: int) -> Ints:
    # RandomState's stream is frozen, so a saved run stays the same under a later numpy.
    return np.random.RandomState([seed, epoch]).permutation(samples)


class Learner(ABC, Generic[SettingsT, StateT, WorkingT, SurveyT]):
    """A learning rule bound to data and settings. It keeps no state of the run."""

    name: ClassVar[str]
    defaults: ClassVar[Settings]
    trail_points = 256

    def __init__(self, data: Dataset, settings: SettingsT) -> None:
        self.data = data
        self.settings = settings
        self.clock = settings.clock(data)
        self.x = scaled(data, settings.scaling).x

    @abstractmethod
    def start(self) -> StateT: ...

    @abstractmethod
    def learn(self, state: StateT, stop: int) -> StateT:
        """The state after step `stop`, which lies in the same epoch as the next step.

        The result must not depend, by one bit, on how an epoch is cut into calls.
        """

    @abstractmethod
    def explain(self, state: StateT) -> WorkingT:
        """Every intermediate number of the next step."""

    @abstractmethod
    def survey(self, state: StateT) -> SurveyT:
        """How the weights do on all samples."""

    @abstractmethod
    def measures(self, survey: SurveyT) -> dict[str, float]:
        """The numbers to draw as curves; the timeline shows the first."""

    @abstractmethod
    def results(self, state: StateT) -> dict[str, object]:
        """This model's keys in the output of `run`."""

    @abstractmethod
    def trace(self, working: WorkingT) -> dict[str, object]:
        """This model's keys in one step of `run --trace`."""

    @abstractmethod
    def quantities(self, working: WorkingT) -> Quantities:
        """What a step finds on the way to the new weights, for tables and worksheets."""

    @abstractmethod
    def weight_names(self, features: list[str]) -> list[str]:
        """One for each of the flattened weights."""

    @abstractmethod
    def weight_table(self, weights: Floats, features: list[str]) -> list[list[object]]:
        """With a header row, and a name in front of each row."""

    @abstractmethod
    def sample_results(self, state: StateT) -> Columns: ...

    @abstractmethod
    def script(self) -> Script: ...

    def wanted_outputs(self) -> Columns:
        return []

    def glance(self, state: StateT, earlier: SurveyT) -> SurveyT | None:
        """An estimate of `survey` for a frame that flies past, where the real one is slow."""
        return None

    def pace(self, epoch: int) -> dict[str, float]:
        """The settings that decay, as they stand in an epoch."""
        return {"rate": self.settings.rate(epoch)}

    def study(self) -> object:
        """What holds for the data whatever the run does. It may be slow to find."""
        return None

    def samples(self, state: StateT, stop: int) -> Ints:
        """The samples that the online rule is shown from `state` up to step `stop`."""
        first = state.step % self.clock.per_epoch
        last = first + stop - state.step
        if self.settings.order == "fixed":
            return np.arange(first, last)
        return _shuffled(len(self.x), self.settings.seed, self.clock.epoch(stop))[first:last]

    def advance(self, state: StateT, step: int) -> StateT:
        """The state after `step`, or the last one if the run converges or overflows before."""
        stride = self.clock.per_epoch
        while state.step < step and not state.converged:
            if self.is_frozen(state):
                return replace(state, step=step)
            epoch_end = self.clock.epoch(state.step + 1) * self.clock.per_epoch
            stop = min(step, epoch_end, state.step + stride)
            try:
                with np.errstate(over="raise", invalid="raise"):
                    state = self.learn(state, stop)
            except FloatingPointError:
                if stop == state.step + 1:
                    break
                stride = (stop - state.step) // 2  # close in on the step that overflows
        return state

    def is_frozen(self, state: StateT) -> bool:
        """Whether no later step can change anything."""
        return False


AnyLearner = Learner[Any, Any, Any, Any]
