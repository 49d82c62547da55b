"""The initial weights: how they are chosen, and a table in which each can be typed."""

import numpy as np
from PySide6.QtWidgets import QWidget

from gui.widgets.controls import Combo, column, label, tooltip
from gui.widgets.grid import Cell, Content, Grid
from gui.widgets.theme import look
from gui.workbench.session import Session
from models.errors import quoted
from models.language import _
from models.numeric import Floats
from models.run.declarations import Weights
from models.tables.numbers import typed_number
from models.working.digits import marked

TYPED = "typed"
MOST_ROWS = 6  # in sight at once


class InitialWeights(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        setting = session.experiment.settings.declared()["initial_weights"]
        assert isinstance(setting, Weights)
        self._options = [(key, _(text)) for key, text in setting.options.items()]
        self._options.append((TYPED, _("Typed")))
        self._shown: Floats | None = None
        self.kind = Combo(_(setting.label), self._choose, _(setting.help))
        self.grid = Grid(_(setting.label), self._typed)
        self.grid.setToolTip(tooltip(_("Click a weight and type a number or a fraction.")))
        self.grid.setEditTriggers(
            Grid.EditTrigger.AllEditTriggers & ~Grid.EditTrigger.CurrentChanged
        )
        self.grid.clicked.connect(self.grid.edit)
        self.grid.share_width(86)
        self.error = label(style="error", wrap=True)
        self.setLayout(column(self.kind, self.grid, self.error))
        self.error.hide()
        session.redrawn.connect(self._show)
        self._show()

    def _show(self) -> None:
        scene = self._session.scene
        if not scene or scene.stale or scene.frame.trail[0] is self._shown:
            return
        self._shown = scene.frame.trail[0]
        initial = scene.experiment.settings.initial_weights
        self.kind.offer(self._options, initial if isinstance(initial, str) else TYPED)
        layout = scene.experiment.settings.weight_grid(scene.experiment.data)
        weights = layout.shown(self._shown)

        def cell(row: int, column: int) -> Cell:
            if layout.cells[row, column] < 0:
                return Cell(fill=look.colours.window)
            return Cell(marked(weights[row, column]), f"{weights[row, column]:.12g}")

        self.grid.show_content(
            Content(len(layout.rows), layout.columns, layout.rows.__getitem__, cell)
        )
        self.grid.setFixedHeight(look.px(24) * (min(len(layout.rows), MOST_ROWS) + 1) + 12)
        self.error.hide()

    def _start(self) -> Floats:
        weights: Floats = self._session.experiment.learner().start().weights
        return np.array(weights)

    def _choose(self, kind: str) -> None:
        if kind == TYPED:
            self._session.edit(self._session.experiment.started_from(self._start()))
        else:
            self._session.set({"initial_weights": kind})

    def _typed(self, row: int, column: int, text: str) -> None:
        experiment, value = self._session.experiment, typed_number(text)
        if value is None:
            self.error.setText(_("{text} is not a number.").format(text=quoted(text)))
            self.error.show()
        elif (
            self._session.scene
            and self._shown is not None
            and self._shown.shape == (weights := self._start()).shape
        ):
            layout = experiment.settings.weight_grid(experiment.data)
            self._session.edit(
                experiment.started_from(layout.with_typed(weights, row, column, value))
            )
