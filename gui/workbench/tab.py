"""What a model's tab provides; the workbench does the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from gui.board import Board, Status
from gui.question import Question
from gui.widgets.view import Scene, View
from models.language import _
from models.numeric import Ints
from models.run.experiment import Experiment
from models.run.timeline import AnyFrame


@dataclass(frozen=True)
class WeightGrid:
    """How the weights are laid out in a table."""

    rows: Sequence[str]
    columns: Sequence[str]
    cells: Ints  # places in the flattened weights, or −1 for an empty cell


@dataclass(frozen=True)
class Tab:
    model: str
    title: str
    error: str  # the name of the curve in the timeline
    views: Sequence[type[View[Any]]]  # the first is at home in the centre
    phases: Callable[[Experiment], Sequence[str]]
    board: Callable[[Scene[Any]], Board]
    status: Callable[[Scene[Any]], Status]
    rule_in_brief: Callable[[Experiment], str]  # rich text, for a worksheet
    question: Callable[[AnyFrame], Question | None]  # about a frame that is not yet shown
    weight_grid: Callable[[Experiment], WeightGrid]

    def phase_names(self, experiment: Experiment) -> list[str]:
        """Those of every step, and the one that ends an epoch."""
        return [*self.phases(experiment), _("End of epoch")]
