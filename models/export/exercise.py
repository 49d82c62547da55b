"""Exercises that can be worked by hand, from any experiment."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from itertools import count, islice

import numpy as np
from numpy.random import RandomState

from ..data import editing
from ..data.dataset import Dataset
from ..errors import InputError
from ..homework.checking import can_check
from ..language import _
from ..progress import report_progress
from ..run.experiment import Experiment
from .steps import state_after

MOST_SAMPLES, MOST_FEATURES, MOST_CLASSES = 6, 4, 3
MOST_STEPS = {"online": 8, "batch": 4}
MOST_VERSIONS = 100
MOST_TYPED = 12  # samples of a typed exercise that is set as it is
LARGEST = 100  # of the weights that a version reaches


def steps_asked(experiment: Experiment) -> int:
    """Return how many steps to ask for. They are fewer where each has many weights."""
    settings, weights = experiment.settings, experiment.learner().start().weights.size
    if weights <= 8:
        return MOST_STEPS["online" if settings.online else "batch"]
    return 4 if weights <= 12 and settings.online and not settings.has_deltas else 2


def steps_run(experiment: Experiment, most: int) -> int:
    """Return `most`, or the number of steps if the run ends before."""
    return state_after(experiment.learner(), most).step


def by_hand(experiment: Experiment) -> Experiment:
    """Return the experiment if it is small and typed, or else an excerpt with two decimals."""
    experiment.data.require_samples()
    settings, data = experiment.settings, experiment.data
    typed = not isinstance(settings.initial_weights, str) and settings.scaling == "none"
    if typed and not data.test and len(data) <= MOST_TYPED and can_check(experiment):
        return experiment
    changes = settings.small() | {"scaling": "none", "hold_out": 0}
    small = experiment.edited(changes, _excerpt(experiment))
    if isinstance(small.settings.initial_weights, str):
        return small.started_from(small.learner().start().weights.round(2))
    return small


def is_simplified(experiment: Experiment) -> bool:
    exercise = by_hand(experiment)
    first, second = (each.learner().start().weights for each in (experiment, exercise))
    return exercise.data is not experiment.data or not np.array_equal(first, second)


def _excerpt(experiment: Experiment) -> Dataset:
    data = experiment.data
    if experiment.settings.scaling != "none":
        data = replace(data, x=experiment.scaled.x.round(2) + 0.0)
    if data.test:
        data = replace(data, test=None, places=None)
    if len(data) > MOST_SAMPLES + 2:
        kept = np.linspace(0, len(data) - 1, MOST_SAMPLES).astype(int)
        if data.y is not None:  # some of each class, the positive one included
            positive = experiment.settings.positive
            classes = sorted(data.counts(), key=lambda name: name != positive)[:MOST_CLASSES]
            rows = [np.flatnonzero(data.y == data.classes.index(name)) for name in classes]
            kept = np.concatenate([each[: MOST_SAMPLES // len(rows)] for each in rows])
        data = editing.without(data, np.setdiff1d(np.arange(len(data)), kept))
        if data.y is not None:
            data = data.labelled([data.classes[i] for i in data.y])
    if len(data.features) > MOST_FEATURES:
        varied = np.argsort(-np.ptp(data.x, axis=0), kind="stable")
        data = editing.without_features(data, varied[MOST_FEATURES:].tolist())
    return data


def versions(
    experiment: Experiment, number: int, steps: int, answer: Callable[[Experiment], Hashable]
) -> list[Experiment]:
    """Make exercises with short numbers, different answers, and the same number of updates."""
    by_updates: dict[int, dict[Hashable, Experiment]] = {}
    base = by_hand(experiment)
    if base is not experiment:  # a teacher's own exercise keeps its rule and its size
        base = base.edited(base.settings.easy() | {"decay": 1 if base.settings.decay == 1 else 0.5})
    for each in islice(_candidates(base), 200 + 30 * number):
        if (updates := _updates(each, steps)) is not None:
            alike = by_updates.setdefault(updates, {})
            alike.setdefault(answer(each), each)
            if len(alike) == number:
                return list(alike.values())
        report_progress(max(map(len, by_updates.values()), default=0) / number)
    message = _("This exercise does not allow {count} different versions of {steps} steps.")
    raise InputError(message.format(count=number, steps=steps))


def _candidates(base: Experiment) -> Iterator[Experiment]:
    data, shape = base.data, base.learner().start().weights.shape
    whole = bool((data.x == data.x.round()).all() and np.abs(data.x).max() < 10)
    for seed in count():
        random = RandomState([base.settings.seed, seed])
        x = data.x if whole else random.randint(-2, 4, data.x.shape).astype(float)
        easy = {"learning_rate": float(random.choice([0.1, 0.2, 0.5])), "order": "fixed"}
        low = -9 if x.min() < 0 or base.settings.needs_labels else 1
        weights = random.randint(low, 10, shape) / 10
        yield base.edited(easy, replace(data, x=x)).started_from(weights)


def _updates(experiment: Experiment, steps: int) -> int | None:
    """Count the steps that move the weights. Return None if the exercise is not worth setting."""
    learner = experiment.learner()
    states = [learner.start()]
    if learner.is_frozen(states[0]):
        return 0
    for step in range(1, steps + 1):
        states.append(learner.advance(states[-1], step))
    weights = np.array([state.weights.ravel() for state in states])
    if states[-1].step < steps or np.abs(weights).max() > LARGEST:
        return None
    if np.abs(weights[-1] - weights[0]).max() < 0.001:
        return None
    return int(np.diff(weights, axis=0).any(axis=1).sum())
