import dataclasses

import numpy as np
from hypothesis import settings

from models.data.dataset import Dataset
from models.registry import MODELS
from models.run.experiment import Experiment

GATE = [[0, 0], [1, 0], [0, 1], [1, 1]]
OR, XOR = [-1, 1, 1, 1], [-1, 1, 1, -1]


def experiment(model, x, y=None, **settings):
    return Experiment.of(MODELS[model], Dataset.of(x, y), settings)


def final_state(experiment):
    learner = experiment.learner()
    return learner.advance(learner.start(), experiment.clock.last_step)


def bits(value):
    """A value that compares equal only where every bit of `value` is the same."""
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if dataclasses.is_dataclass(value):
        return [bits(getattr(value, field.name)) for field in dataclasses.fields(value)]
    return [bits(part) for part in value] if isinstance(value, tuple | list) else repr(value)


def frame_bits(frame):
    return bits(
        [frame.position, frame.before, frame.state, frame.taken, frame.metrics, frame.trail]
    )


def cases(count, **others):
    """A property test has this many cases with `--all`, and a third of them without."""
    return settings(max_examples=count * settings.default.max_examples // 60, **others)
