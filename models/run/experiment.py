"""An experiment: model, data and settings. A file, an example and an undo entry are each one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from ..data.dataset import Dataset
from ..data.holding_out import training_rows
from ..data.scaling import Scaled, scaled
from ..errors import InputError
from ..numeric import Floats, Ints
from .clock import Clock
from .learner import AnyLearner, SettingsT
from .settings import Settings


@dataclass(frozen=True)
class Experiment:
    model: type[AnyLearner]
    source: Dataset  # the whole table: what is edited and saved
    settings: Settings

    @classmethod
    def of(
        cls, model: type[AnyLearner], data: Dataset, values: Mapping[str, object] | None = None
    ) -> Self:
        """Make one, with the model's defaults for the settings left out. Raises InputError."""
        settings = model.defaults.changed(values or {}).fitted(data)
        if fault := settings.weights_fault(data):
            raise InputError(fault)
        return cls(model, data, settings)

    @cached_property
    def data(self) -> Dataset:
        """These are the training rows. Their `test` has all test rows, the held-out ones first."""
        share = self.settings.hold_out
        return training_rows(self.source, share) if share else self.source

    @property
    def clock(self) -> Clock:
        return self.settings.clock(self.data)

    @property
    def scaled(self) -> Scaled:
        return scaled(self.data, self.settings.scaling)

    def settings_as(self, kind: type[SettingsT]) -> SettingsT:
        """Return the settings as their own type, for code that knows which model it serves."""
        assert isinstance(self.settings, kind)
        return self.settings

    def has_run_of(self, other: "Experiment") -> bool:
        """Tell whether the two differ at most in settings that change no step."""
        keys = [key for key, each in self.settings.declared().items() if not each.changes_run]
        if self is other or self.model is not other.model or not keys:
            return self is other
        own = {key: getattr(self.settings, key) for key in keys}
        return self.source is other.source and self.settings == other.settings.changed(own)

    def learner(self) -> AnyLearner:
        return self.model(self.data, self.settings)

    def edited(self, values: Mapping[str, object], data: Dataset | None = None) -> Self:
        """Return it with other settings or data. Typed weights stay wherever they still fit."""
        data = self.source if data is None else data
        if data.test and data.test.x.shape[1] != len(data.features):
            kept = _same_features(data, self.source)
            data = replace(data, test=data.test.with_features(len(data.features), kept))
        settings = self.settings.freed(data).changed(values).fitted(data)
        if not (fault := settings.weights_fault(data)):
            return replace(self, source=data, settings=settings)
        if "initial_weights" in values:
            raise InputError(fault)
        fresh = replace(self, source=data, settings=settings.changed({"initial_weights": "random"}))
        if not len(features := _same_features(data, self.source)):
            return fresh
        random = np.vectorize(lambda w: float(f"{w:.3g}"))(fresh.learner().start().weights)
        if values.keys() == {"derived"}:  # A new input then changes no sum until it has learned.
            random = np.zeros_like(random)
        return fresh.keeping_weights_of(self, random, features)

    def keeping_weights_of(self, old: "Experiment", fresh: Floats, features: Ints) -> Self:
        """Start from `fresh`, but with the typed weights of these pairs of features.

        The derived inputs that both experiments have keep their weights too.
        """
        now, before = self.settings.derived_inputs, old.settings.derived_inputs
        derived = [
            (len(self.data.features) + i, len(old.data.features) + before.index(name))
            for i, name in enumerate(now)
            if name in before
        ]
        pairs = np.array([*features, *derived])
        return self.started_from(
            self.settings.kept_weights(fresh, self.data, old.settings, old.data, pairs)
        )

    def with_other_data(self, data: Dataset, scaling: str) -> Self:
        """Return it on other data, with the same settings but those data's own positive class."""
        return replace(self, settings=self.settings.freed(None)).edited({"scaling": scaling}, data)

    def outgrew(self, earlier: "Experiment") -> bool:
        """Tell whether the typed initial weights of `earlier` have the wrong shape for this."""
        typed = replace(self.settings, initial_weights=earlier.settings.initial_weights)
        return bool(typed.weights_fault(self.data))

    def started_from(self, weights: Floats) -> Self:
        return self.edited({"initial_weights": self.settings.nested(weights, self.data)})

    def continued(self, weights: Floats, step: int) -> Self:
        """Return a new run that starts from these weights, with the rates of `step`."""
        step = min(step, self.clock.last_step) if self.settings.schedule == "linear" else step
        return replace(self, settings=self.settings.resumed(step, self.data)).started_from(weights)


def _same_features(new: Dataset, old: Dataset) -> Ints:
    """Pair each feature's new place with its old one. Values count first, as x2 may be renamed."""
    if new.features == old.features:
        return np.column_stack([np.arange(len(new.features))] * 2)
    left, pairs = list(range(len(old.features))), []
    for i, name in enumerate(new.features):
        alike = (j for j in left if len(new) and np.array_equal(new.x[:, i], old.x[:, j]))
        named = (j for j in left if old.features[j] == name)
        if (found := next(chain(alike, named), None)) is not None:
            left.remove(found)
            pairs.append((i, found))
    return np.array(pairs, dtype=np.intp).reshape(-1, 2)
