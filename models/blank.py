"""What a new exercise starts from: a small model, no samples, fixed order and no scaling."""

import numpy as np

from .data.dataset import Dataset
from .registry import MODELS
from .run.experiment import Experiment

BY_HAND: dict[str, dict[str, object]] = {
    "perceptron": {"epochs": 10},
    "som": {"rows": 1, "columns": 2, "radius": 0, "radius_decay": 1, "decay": 1, "epochs": 1},
    "mlp": {"hidden": [2], "activation": "sigmoid", "epochs": 1},
}


def blank_exercise(model: str) -> Experiment:
    data = Dataset.of(np.zeros((0, 2)))
    if MODELS[model].defaults.needs_labels:
        data = data.labelled([], (1, -1))
    settings = BY_HAND[model] | {"order": "fixed", "scaling": "none", "initial_weights": "random"}
    fresh = Experiment.of(MODELS[model], data, settings)
    return fresh.started_from(np.zeros_like(fresh.learner().start().weights))


def has_typed_weights(experiment: Experiment) -> bool:
    typed = not isinstance(experiment.settings.initial_weights, str)
    return typed and bool(experiment.learner().start().weights.any())


def with_units_for_classes(new: Experiment, old: Experiment) -> Experiment:
    """Give each class a unit while there are more than two, unless weights were typed."""
    several, were_several = (len(each.source.counts()) > 2 for each in (new, old))
    if several == were_several or "multiclass" not in new.settings.declared():
        return new
    return new if has_typed_weights(old) else new.edited({"multiclass": several})


def with_zeros_for_new_weights(new: Experiment, old: Experiment) -> Experiment:
    """Where an edit has added weights, they are 0 until they are typed, and not random."""
    if isinstance(old.settings.initial_weights, str) or not new.outgrew(old):
        return new
    zeros = np.zeros_like(new.learner().start().weights)
    features = np.column_stack([np.arange(min(len(each.data.features) for each in (new, old)))] * 2)
    return new.keeping_weights_of(old, zeros, features)
