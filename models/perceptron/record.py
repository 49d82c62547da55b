"""A record of a run's updates: which samples made them, and where they led.

Only a run that is asked for it keeps one. It is part of the state, so a seek replays it too.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..data.dataset import Dataset
from ..numeric import Floats, Ints
from ..run.learner import State
from .learner import Perceptron, PerceptronState
from .settings import PerceptronSettings
from .ties import Weights

LAYER = "updates"  # This layer of the data plane shows the record.
MOST_PENDING = 200
PATH_BITS = 7  # The path has each of the first 2⁷ updates, and then 2⁶ for each doubling.


class Update(NamedTuple):
    number: int  # It counts the updates, from 1.
    step: int
    samples: Ints  # Only those that had an error are listed.
    shares: Floats  # A sample's share is ρe, by which its input was multiplied.
    weights: Floats  # the new ones


@dataclass(frozen=True)
class Record:
    """The weights are always start + Σₖ sharesₖ xₖ, but for a fixed bias."""

    start: Floats
    counts: Ints  # of each sample's updates
    shares: Floats  # They have a row for each sample, and a column for each unit.
    path: tuple[Update, ...] = ()

    def after(self, *updates: Update) -> "Record":
        if not updates:
            return self
        counts, shares = self.counts.copy(), self.shares.copy()
        samples = np.concatenate([update.samples for update in updates])
        np.add.at(counts, samples, 1)
        np.add.at(shares, samples, np.concatenate([update.shares for update in updates]))
        kept = (each for each in updates if len(each.samples) == 1 and _is_on_path(each.number))
        return Record(self.start, counts, shares, (*self.path, *kept))

    def busiest(self, most: int) -> Ints:
        """Return up to `most` samples that have made updates. Those with the most come first."""
        active = np.flatnonzero(self.counts)
        if len(active) > most:
            active = np.sort(active[np.argpartition(-self.counts[active], most)[:most]])
        return active[np.argsort(-self.counts[active], kind="stable")]


def _is_on_path(number: int) -> bool:
    return number % (1 << max(number.bit_length() - PATH_BITS, 0)) == 0


@dataclass(frozen=True, kw_only=True)
class RecordedState(PerceptronState):
    record: Record
    pending: tuple[Update, ...] = ()  # They are entered together, as that copies the record.


class RecordingPerceptron(Perceptron):
    """It learns as any perceptron does, to the last bit. Its rule must correct mistakes."""

    def __init__(self, data: Dataset, settings: PerceptronSettings) -> None:
        super().__init__(data, settings)
        self._units = len(data.classes) if self.multiclass else 1
        self.arrays_kept = 1 + len(data) * (1 + self._units) // settings.weight_count(data)

    def start(self) -> RecordedState:
        state, count = super().start(), len(self.x)
        record = Record(state.weights, np.zeros(count, np.intp), np.zeros((count, self._units)))
        return RecordedState(**vars(state), record=record)

    def next_update(self, state: PerceptronState, errors: Floats | None, weights: Floats) -> Update:
        """Return the update of the step after `state`. With no `errors`, it is a plain mistake."""
        step = state.step + 1
        samples, rate = self.samples(state, step), self.schedules["rate"].at(step)
        if errors is None:
            errors = self.y[samples] * (self.rule.mistake or 0)
        else:
            wrong = errors.reshape(len(samples), -1).any(axis=1)
            samples, errors = samples[wrong], errors[wrong]
        shares = rate * errors.reshape(-1, self._units)
        return Update(state.updates + 1, step, samples, shares, weights)

    def _notable(self, state: PerceptronState, path: Floats) -> Iterable[int]:
        return range(len(path))

    def _updated(
        self, state: PerceptronState, step: int, w: Weights, errors: Floats | None = None
    ) -> RecordedState:
        assert isinstance(state, RecordedState)
        record, pending = state.record, state.pending
        if len(pending) == MOST_PENDING:
            record, pending = record.after(*pending), ()
        pending += (self.next_update(replace(state, step=step - 1), errors, w.values),)
        later = super()._updated(state, step, w)
        return RecordedState(**vars(later), record=record, pending=pending)

    def advance(self, state: PerceptronState, step: int) -> RecordedState:
        later = super().advance(state, step)
        assert isinstance(later, RecordedState)
        return replace(later, record=later.record.after(*later.pending), pending=())


def record_of(state: State) -> Record | None:
    return state.record if isinstance(state, RecordedState) else None


def path_of(state: PerceptronState, checkpoints: Sequence[Any]) -> list[Update]:
    """Return the start and the updates up to a state. With no record, the checkpoints give some."""
    record, none = record_of(state), np.zeros(0, np.intp)
    known = [*(checkpoints[:1] if record else checkpoints), state]
    path = {
        s.updates: Update(s.updates, s.last_update, none, np.zeros(0), s.weights) for s in known
    }
    path |= {update.number: update for update in (record.path if record else ())}
    return [path[number] for number in sorted(path) if number <= state.updates]
