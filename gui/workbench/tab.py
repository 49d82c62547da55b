"""Define what a model's tab provides. The workbench does the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gui.exploring.view import Explore
from gui.plots.pad import Pad
from gui.results.view import Results
from gui.widgets.view import Scene, View
from models.language import _
from models.run.experiment import Experiment


@dataclass(frozen=True)
class Tab:
    model: str
    title: str
    error: str  # It names the curve in the timeline.
    views: Sequence[type[View[Any]]]  # The first is at home in the centre.

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "views", (*self.views, Pad, Results, Explore)
        )  # All tabs have these.

    def views_for(self, *experiments: Experiment) -> dict[str, type[View[Any]]]:
        """Return the views that suit all of these experiments, by their keys."""
        kinds = (kind for kind in self.views if kind.follows_run or len(experiments) == 1)
        return {kind.key: kind for kind in kinds if all(map(kind.suits, experiments))}

    def error_name(self, scene: Scene[Any]) -> str:
        """Name the timeline's curve, which for a smooth unit is the error and not the mistakes."""
        measure = next(iter(scene.frame.learner.measures(scene.frame.metrics)))
        return {"cost": _("error E"), "wrong": _("wrong samples")}.get(measure, _(self.error))


def phase_titles(experiment: Experiment) -> list[str]:
    """Return the titles of a step's phases, and then that of the end of an epoch."""
    return [*experiment.settings.phases().values(), _("End of epoch")]
