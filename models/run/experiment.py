"""An experiment: model, data and settings. A file, an example and an undo entry are each one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from models.data.dataset import Dataset
from models.data.scaling import Scaled, scaled
from models.errors import InputError
from models.numeric import Floats
from models.run.clock import Clock
from models.run.learner import AnyLearner, SettingsT
from models.run.settings import Settings


@dataclass(frozen=True)
class Experiment:
    model: type[AnyLearner]
    data: Dataset
    settings: Settings

    @classmethod
    def of(
        cls, model: type[AnyLearner], data: Dataset, values: Mapping[str, object] | None = None
    ) -> Self:
        """With the model's defaults for the settings left out. Raises InputError."""
        settings = model.defaults.changed(values or {}).fitted(data)
        if fault := settings.weights_fault(data):
            raise InputError(fault)
        return cls(model, data, settings)

    @property
    def clock(self) -> Clock:
        return self.settings.clock(self.data)

    @property
    def scaled(self) -> Scaled:
        return scaled(self.data, self.settings.scaling)

    def settings_as(self, kind: type[SettingsT]) -> SettingsT:
        """For code that knows which model it serves."""
        assert isinstance(self.settings, kind)
        return self.settings

    def learner(self) -> AnyLearner:
        return self.model(self.data, self.settings)

    def edited(self, values: Mapping[str, object], data: Dataset | None = None) -> Self:
        """With other settings or data. Initial weights that no longer fit become random."""
        data = self.data if data is None else data
        settings = self.settings.freed(data).changed(values).fitted(data)
        if fault := settings.weights_fault(data):
            if "initial_weights" in values:
                raise InputError(fault)
            settings = settings.changed({"initial_weights": "random"})
        return replace(self, data=data, settings=settings)

    def with_other_data(self, data: Dataset, scaling: str) -> Self:
        """The same settings, except that the positive class is the new data's own."""
        return replace(self, settings=self.settings.freed(None)).edited({"scaling": scaling}, data)

    def outgrew(self, earlier: "Experiment") -> bool:
        """Whether the edit from `earlier` to this had to give up the typed initial weights."""
        typed = replace(self.settings, initial_weights=earlier.settings.initial_weights)
        return self.settings.initial_weights == "random" and bool(typed.weights_fault(self.data))

    def started_from(self, weights: Floats) -> Self:
        return self.edited({"initial_weights": self.settings.nested(weights, self.data)})

    def continued(self, weights: Floats, epoch: int) -> Self:
        """A new run that starts from these weights, at the pace of `epoch`."""
        return replace(self, settings=self.settings.decayed(epoch)).started_from(weights)
