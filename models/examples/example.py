"""An example is ready-made data with settings and a view."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from models.data.dataset import Dataset
from models.data.ready import READY
from models.registry import MODELS
from models.run.experiment import Experiment
from models.run.snapshot import Snapshot, ViewState


@dataclass(frozen=True)
class Example:
    title: str
    model: str
    data: str | Dataset  # a ready-made set, or an exercise's own few rows
    settings: Mapping[str, object] = field(default_factory=dict)
    view: ViewState = field(default_factory=ViewState)

    def open(self) -> Snapshot:
        if isinstance(self.data, str):
            data = READY[self.data].load()
        else:
            data = replace(self.data, title=self.title, builtin=True)
        experiment = Experiment.of(MODELS[self.model], data, self.settings)
        return Snapshot(experiment, view=self.view)
