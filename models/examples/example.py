"""An example is ready-made data with settings and a view."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..data.dataset import Dataset
from ..data.ready import READY
from ..registry import MODELS
from ..run.experiment import Experiment
from ..run.snapshot import Snapshot, ViewState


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
