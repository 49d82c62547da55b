"""Runs of one shape learn together, along one more axis of the arrays. Each keeps its own bits."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Generic

import numpy as np

from ..numeric import Floats, Ints
from ..progress import part, report_progress
from .experiment import Experiment
from .learner import AnyLearner, State, StateT, shuffled
from .timeline import LearnerT

NUMBERS = 2**16  # A step of a stack works on at most this many, which stay in the cache.
STRETCH = 64  # steps between reports of progress
LONGEST_LEG = 4000  # steps, after which the runs that have ended leave the stack
# Runs that differ only in these settings have the same shape and the same rule.
FREE = "learning_rate", "decay", "half_life", "seed", "epochs", "radius", "radius_decay"


def shape_of(experiment: Experiment) -> tuple[object, ...]:
    """Return what the runs of a stack have in common."""
    shared = (value for key, value in experiment.settings.written().items() if key not in FREE)
    return experiment.source, repr(list(shared))


class Stack(ABC, Generic[LearnerT, StateT]):
    """A stack trains several runs at once. All start from the end of the same epoch."""

    fewest: ClassVar[int] = 4  # Fewer runs are quicker one by one.

    def __init__(self, learners: Sequence[LearnerT]) -> None:
        self.learners, self.first = learners, learners[0]

    @classmethod
    @abstractmethod
    def most(cls, learner: LearnerT) -> int:
        """Return how many such runs a stack should hold, or 0 if they cannot be stacked."""

    @abstractmethod
    def learn(self, states: Sequence[StateT], stop: int) -> list[StateT]:
        """Return the states after step `stop`. Raise FloatingPointError if a run overflows."""

    def stretches(self, step: int, stop: int) -> Iterator[tuple[Ints, list[Floats]]]:
        """Yield a few steps at a time, in which no rate changes.

        The samples have a row for each step and a column for each run, and mean nothing under the
        batch rule. Each schedule gives an array with its value for each run.
        """
        clock, settings, start = self.first.clock, self.first.settings, step
        each_run = [learner.schedules.values() for learner in self.learners]
        schedules = list(zip(*each_run, strict=True))
        falling = [each for own in each_run for each in own if not each.is_constant]
        longest = 1 if any(each.each_step for each in falling) else STRETCH
        seeds, places = np.unique([run.settings.seed for run in self.learners], return_inverse=True)
        order = np.broadcast_to(np.arange(clock.per_epoch)[:, None], (clock.per_epoch, len(seeds)))
        while step < stop:
            report_progress((step - start) / (stop - start))
            turn, epoch = step % clock.per_epoch, clock.epoch(step + 1)
            if not turn and settings.online and settings.order == "shuffled":
                order = np.transpose([shuffled(len(order), seed, epoch) for seed in seeds.tolist()])
            if step == start or (falling and (longest == 1 or not turn)):
                rates = [np.array([each.at(step + 1) for each in kind]) for kind in schedules]
            samples = order[turn : turn + min(longest, stop - step)].take(places, axis=1)
            yield samples, rates
            step += len(samples)


AnyStack = Stack[Any, Any]


def advance_all(kind: type[AnyStack], learners: Sequence[AnyLearner], steps: int) -> list[State]:
    """Return each run's state after that many steps, or its last state if it ends before."""
    states: list[State] = [learner.start() for learner in learners]
    lasts = [min(steps, learner.clock.last_step) for learner in learners]
    per_epoch, step, runs = learners[0].clock.per_epoch, 0, list(range(len(learners)))

    def advance(some: list[int], stop: int) -> None:
        """Where a run overflows, halve the stack until that run is found."""
        if len(some) < kind.fewest:
            for i in some:
                states[i] = learners[i].advance_watched(states[i], stop)
            return
        try:
            with np.errstate(over="raise", invalid="raise"):
                learned = kind([learners[i] for i in some]).learn([states[i] for i in some], stop)
        except FloatingPointError:
            advance(some[: len(some) // 2], stop)
            advance(some[len(some) // 2 :], stop)
        else:
            for i, state in zip(some, learned, strict=True):
                states[i] = state

    while runs:
        leg = per_epoch * (min(step + STRETCH, LONGEST_LEG) // per_epoch + 1)
        stop = min(step + leg, *(lasts[i] for i in runs))
        with part(step / max(lasts), stop / max(lasts)):
            advance(runs, stop)
        for i in runs:
            if states[i].step == stop and learners[i].is_frozen(states[i]):
                states[i] = replace(states[i], step=lasts[i])
        step = stop
        runs = [i for i in runs if states[i].step == step < lasts[i] and not states[i].converged]
    return states
