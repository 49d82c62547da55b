"""A run as a pure function from positions to frames, answered by replay from checkpoints."""

import math
import time
from bisect import bisect_left, bisect_right
from copy import copy
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from ..errors import MEGABYTE
from ..numeric import Floats, Ints
from ..progress import part, report_progress
from .clock import START, Clock, Position, Stride
from .experiment import Experiment
from .learner import SLICE_SECONDS, AnyLearner, MetricsT, State, StateT, StepT
from .scores import UNKNOWN, Score

LearnerT = TypeVar("LearnerT", bound=AnyLearner)

HISTORY_BYTES = 160 * MEGABYTE
CHECKPOINTS = 256  # spread evenly, and as many again that crowd towards the start
RECENT_STEPS = 6  # the trail shows each of these
QUICK_EVALUATION = 200_000  # samples × weights
WATCHED_STEPS = 200  # taken one by one before the weights are said to stand still


class Outcome(StrEnum):
    CONVERGED = "converged"
    FINISHED = "finished"
    DIVERGED = "diverged"

    @classmethod
    def of(cls, state: State, wanted: int, clock: Clock) -> "Outcome | None":
        """Return why a run that was advanced to step `wanted` can go no further, if it can't."""
        if state.converged:
            return cls.CONVERGED
        if state.step < wanted:
            return cls.DIVERGED
        return cls.FINISHED if state.step == clock.last_step else None


@dataclass(frozen=True)
class Frame(Generic[LearnerT, StateT, StepT, MetricsT]):
    """All that the views draw at one position."""

    experiment: Experiment
    learner: LearnerT
    position: Position
    before: StateT  # the state before the step
    state: StateT  # the state on screen, which is `before` until the update phase
    samples: Ints  # of the step
    taken: StepT | None  # the rule's numbers for it; None at the start
    metrics: MetricsT  # of `state`
    trail: tuple[Floats, ...]  # weights, from the initial ones to those of `state`
    trail_steps: tuple[int, ...]  # the step after which the weights were each of these
    transient: bool = False  # it flies past, and its metrics may be estimates
    next_phase: int = 1  # the next one in which something happens
    upcoming: "AnyFrame | None" = None  # the next phase, where a quiz has asked for it
    test: Score | None = None  # of `state` on the test rows, if there are any

    @cached_property
    def training(self) -> Score:
        return self.learner.training_score(self.state, self.metrics)

    def classes_of(self, x: Floats) -> Ints:
        """Return the class that the model gives each row, or UNKNOWN."""
        with np.errstate(all="ignore"):
            classes = self.learner.predict(self.state, self.metrics, x).classes
        return np.full(len(x), UNKNOWN) if classes is None else classes

    def class_title(self, x: Floats) -> str:
        """Name the class that one input is given. Data without classes give an empty name."""
        titles = self.learner.categories.titles(self.learner.data)
        return "" if self.learner.data.y is None else titles[self.classes_of(x[None])[0]]

    @property
    def phase(self) -> str:
        """This is a key of the settings' phases, or "start", or "end" for the end of an epoch."""
        return self.experiment.settings.phase_at(self.position)

    def reached(self, phase: str) -> bool:
        """Tell whether the step has come as far as this phase."""
        return phase in list(self.learner.settings.phases())[: self.position.phase]

    @property
    def sample(self) -> int | None:
        """This is the sample that the online rule is at, if there is one."""
        during = self.learner.settings.online and self.phase not in ("start", "end")
        return int(self.samples[0]) if during else None

    @property
    def rates(self) -> dict[str, float]:
        return self.learner.rates_at(self.position.step)

    @property
    def epoch(self) -> int:
        return self.learner.clock.epoch(self.position.step)

    @property
    def updated(self) -> bool:
        return self.state.step > self.before.step

    @property
    def ends_epoch(self) -> bool:
        return self.position.phase > self.learner.clock.phases


AnyFrame = Frame[Any, Any, Any, Any]


@dataclass(frozen=True)
class Summary:
    """What is known so far of the whole run."""

    computed: int  # steps
    end: Position  # the epoch limit, until the run has an outcome
    outcome: Outcome | None
    steps: Ints  # where the curves were measured
    curves: dict[str, Floats]
    checkpoints: tuple[State, ...]
    still_from: int | None  # the step after which the weights never change again
    findings: Any  # of Learner.analyse_data, once made

    def outcome_at(self, frame: AnyFrame) -> Outcome | None:
        """Return how the run ended, if the frame is its last."""
        return self.outcome if frame.position == self.end else None


class Timeline:
    def __init__(
        self, experiment: Experiment, drawn: bool = True, model: type[AnyLearner] | None = None
    ) -> None:
        """A run that is not `drawn` has curves only if its diagnoses read them.

        `model` may stand in for the experiment's own, to keep more of the same run in its states.
        """
        self.experiment = experiment
        self.learner = (model or experiment.model)(experiment.data, experiment.settings)
        self.clock = self.learner.clock
        self._has_curves = drawn or self.learner.is_judged_by_curves or bool(experiment.data.test)
        self.findings: object = None
        self._front: State = self.learner.start()  # the furthest state computed
        self._outcome = Outcome.of(self._front, 0, self.clock)
        self._stride = 1

        # Which steps are kept is settled beforehand, so it cannot depend on the path taken.
        options = max(HISTORY_BYTES // (self.learner.arrays_kept * self._front.weights.nbytes), 10)
        last = max(self.clock.last_step, 1)
        kept = min(CHECKPOINTS, options // 3)
        crowded = np.geomspace(1, last, kept).round().astype(int).tolist()
        even = np.linspace(0, last, kept).round().astype(int).tolist()
        self._marks = sorted({0, *crowded, *even})
        self._trail_marks = sorted({0, *crowded[:: math.ceil(kept / self.learner.trail_points)]})
        self._recent_steps = min(RECENT_STEPS, options // 10)
        self._checkpoints: dict[int, State] = {0: self._front}
        self._recent: dict[int, State] = {}

        self._taken: tuple[int, object] | None = None
        self._evaluated: tuple[State, object] | None = None
        self._points: list[dict[str, float]] = []
        self._point_steps: list[int] = []
        self._ticks = 0
        self._last_measured = self._front
        # These are the measured states on either side of the last change.
        self._last_move: tuple[State, State] = self._front, self._front
        self._still_from: int | None = None
        self._measure(self._front)
        self._latest_metrics = self._evaluate(self._front)
        self._latest_test: Score | None = None

    @property
    def complete(self) -> bool:
        return self._outcome is not None

    def follow(self, experiment: Experiment) -> None:
        """Go on with an experiment that has the same run, and keep all that has been computed."""
        self.experiment, self.learner = experiment, copy(self.learner)
        self.learner.settings = experiment.settings

    def seek(self, position: Position, transient: bool = False) -> AnyFrame:
        """Return the frame at `position`, or at the end if the run ends before it.

        A `transient` frame is about to be replaced. The last frame of a run never is.
        """
        self._replay(position.step - self._recent_steps - 1)
        for step in range(max(position.step - self._recent_steps, 0), position.step + 1):
            self._replay(step)
        position = min(self.clock.clamped(position), self._end())
        done = self.clock.steps_done(position)
        marks = self._trail_marks[: bisect_right(self._trail_marks, done)]
        steps = sorted({*marks, *range(max(done - self._recent_steps, 0), done + 1)})
        trail = tuple(self._replay(step).weights for step in steps)
        before, state = self._replay(position.step - 1), self._replay(done)
        taken = None if position == START else self._take(position.step)
        estimate, transient = None, transient and position != self._end()
        if transient:
            with np.errstate(all="ignore"):
                estimate = self.learner.estimate_metrics(state, self._latest_metrics)
        self._latest_metrics = metrics = estimate or self._evaluate(state)
        if not (estimate and self._latest_test):
            self._latest_test = self.learner.test_score(state, metrics)
        return Frame(
            self.experiment,
            self.learner,
            position,
            before,
            state,
            self.learner.samples(before, position.step),
            taken,
            metrics,
            trail,
            tuple(steps),
            transient,
            self.moved(position, 1).phase,
            test=self._latest_test,
        )

    def moved(self, position: Position, count: int, asking: bool = False) -> Position:
        """Move on by `count` phases, or back, and pass over those in which nothing happens.

        While a quiz is `asking`, it is for the student to find out that the weights stay.
        """
        direction = 1 if count > 0 else -1
        for _move in range(abs(count)):
            position = self.clock.moved(position, Stride.PHASE, direction)
            while self._is_idle(position, asking):
                position = self.clock.moved(position, Stride.PHASE, direction)
        return position

    def _is_idle(self, position: Position, asking: bool = False) -> bool:
        if not 1 < position.phase <= self.clock.phases or position >= self._end():
            return False
        taken = None if asking else self._take(position.step)
        return self.learner.is_idle(self.learner.settings.phase_at(position), position.step, taken)

    def _take(self, step: int) -> Any:
        """Return the rule's numbers for a step. Its phases share them."""
        if self._taken is None or self._taken[0] != step:
            with np.errstate(all="ignore"):
                self._taken = step, self.learner.take(self._replay(step - 1))
        return self._taken[1]

    def looking_ahead(self, frame: AnyFrame) -> AnyFrame:
        upcoming = self.seek(self.moved(frame.position, 1, asking=True))
        return replace(frame, upcoming=upcoming if upcoming.position > frame.position else None)

    def approach(self, position: Position, seconds: float) -> Position:
        """Work towards `position` for a while. Returns it once it is near, else one on the way."""
        near = min(position.step, self._end().step) - self._recent_steps - 1
        reached = self._replay(near, time.perf_counter() + seconds).step
        if reached >= min(near, self._end().step):
            return position
        return Position(reached + self._recent_steps + 1, self.clock.phases)

    def reach(self, position: Position) -> AnyFrame:
        """Do what `seek` does, in short stretches between which progress is reported."""
        share, last = 0.0, min(position.step, self.clock.last_step)
        while True:
            with part(share, share):  # A single step may report progress of its own.
                passed = self.approach(position, SLICE_SECONDS)
            if passed == position:
                break
            report_progress(share := passed.step / last)
        return self.seek(position)

    def run_ahead(self, seconds: float) -> None:
        self._walk(self._front, self.clock.last_step, time.perf_counter() + seconds)

    def summary(self) -> Summary:
        curves = {key: np.array([p[key] for p in self._points]) for key in self._points[0]}
        return Summary(
            self._front.step,
            self._end(),
            self._outcome,
            np.array(self._point_steps),
            curves,
            tuple(self._checkpoints.values()),
            self._still_from,
            self.findings,
        )

    def _end(self) -> Position:
        return self.clock.after(self._front.step if self.complete else self.clock.last_step)

    def _replay(self, step: int, deadline: float = math.inf) -> State:
        step = min(max(step, 0), self._end().step)
        if step in self._checkpoints:
            return self._checkpoints[step]
        mark = self._marks[bisect_right(self._marks, min(step, self._front.step)) - 1]
        known = (self._checkpoints[mark], self._front, *self._recent.values())
        nearest = max((s for s in known if s.step <= step), key=lambda s: s.step)
        state = self._walk(nearest, step, deadline)
        self._recent.pop(state.step, None)
        self._recent[state.step] = state
        if len(self._recent) > 2 * self._recent_steps + 1:
            del self._recent[next(iter(self._recent))]
        return state

    def _walk(self, state: State, step: int, deadline: float) -> State:
        while state.step < min(step, self._end().step):
            began = time.perf_counter()
            stop = min(step, state.step + self._stride)
            if state.step < self._front.step:
                state = self.learner.advance(state, min(stop, self._front.step))
            else:
                state = self._extend(stop)
            now = time.perf_counter()
            if now - began > SLICE_SECONDS:
                self._stride = max(self._stride // 2, 1)
            elif state.step == stop < step:
                self._stride *= 2
            if now > deadline:
                break
        return state

    def _extend(self, stop: int) -> State:
        """Compute new steps, as far as `stop` or the next step that is kept or measured."""
        mark = self._marks[bisect_left(self._marks, self._front.step + 1)]
        tick = self._tick_step()
        stop = min(stop, mark, tick)
        state: State = self.learner.advance(self._front, stop)
        outcome = Outcome.of(state, stop, self.clock)
        if state.step == tick or (outcome and state.step > self._point_steps[-1]):
            self._measure(state)
        if state.step == mark:
            self._checkpoints[mark] = state
        self._front, self._outcome = state, outcome
        if outcome is Outcome.FINISHED:
            self._still_from = self._find_standstill()
        return state

    def _find_standstill(self) -> int | None:
        """If the weights end by standing still, return a step in the epoch of their last change."""
        before, after = self._last_move
        if sum(step > after.step for step in self._point_steps) < 3:
            return None
        state = after  # weights may also jump about, and be back wherever they are measured
        for step in range(after.step, min(after.step + WATCHED_STEPS, self.clock.last_step)):
            state = self.learner.advance(state, step + 1)
            if not np.array_equal(state.weights, after.weights):
                return None
            if self.clock.epoch(step + 1) > self.clock.epoch(after.step) + 2:
                break
        while self.clock.epoch(before.step + 1) < self.clock.epoch(after.step):
            middle = self.learner.advance(before, (before.step + after.step) // 2)
            if np.array_equal(middle.weights, after.weights):
                after = middle
            else:
                before = middle
        return after.step

    def _tick_step(self) -> int:
        """Return the next step to measure. A long epoch is measured at its quarters or its end."""
        per_epoch, epochs = self.clock.per_epoch, self.clock.epochs
        costly = per_epoch * self._front.weights.size > QUICK_EVALUATION and epochs >= 8
        parts = per_epoch if per_epoch <= 16 else 1 if costly else 4
        return -(-self._ticks * per_epoch // parts)

    def _curve_values(self, state: State) -> dict[str, float]:
        metrics = self._evaluate(state)
        measures = self.learner.measures(metrics)
        if (test := self.learner.test_score(state, metrics)) is not None:
            training = self.learner.training_score(state, metrics)
            measures |= {"training_error": training.error, "test_error": test.error}
        return measures | self.learner.rates_at(state.step)

    def _measure(self, state: State) -> None:
        self._points.append(self._curve_values(state) if self._has_curves else {})
        self._point_steps.append(state.step)
        self._ticks += 1 + self._ticks // 256  # thins out as the run grows
        if not np.array_equal(state.weights, self._last_measured.weights):
            self._last_move = self._last_measured, state
        self._last_measured = state

    def _evaluate(self, state: State) -> Any:
        if self._evaluated is None or self._evaluated[0].weights is not state.weights:
            with np.errstate(all="ignore"):
                self._evaluated = state, self.learner.evaluate(state)
        return self._evaluated[1]
