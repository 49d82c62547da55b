"""The initial weights: how they are chosen, and a table in which each can be typed."""

import re

import numpy as np
from PySide6.QtWidgets import QApplication, QWidget

from gui.widgets.controls import Combo, column, row, tooltip
from gui.widgets.grid import Cell, Content, Grid
from gui.widgets.theme import look
from gui.workbench.cells import Cells, Pasted
from gui.workbench.session import Session
from models import typing_weights
from models.language import _
from models.numeric import Floats, Ints
from models.run.declarations import Weights
from models.run.experiment import Experiment
from models.tables.matrices import Block, named_parts
from models.working.columns import ColumnFormat

TYPED = "typed"
MOST_ROWS = 6  # in sight at once


class InitialWeights(Cells):
    """A `heading` goes on one line with the controls, above a table that can grow."""

    def __init__(self, session: Session, heading: QWidget | None = None) -> None:
        setting = session.experiment.settings.declared()["initial_weights"]
        assert isinstance(setting, Weights)
        super().__init__(session, _(setting.label))
        self._options = [(key, _(text)) for key, text in setting.options.items()]
        self._options.append((TYPED, _("Typed")))
        self._shown: Experiment | None = None
        self._cells: Ints = np.empty(0, int)
        self._narrow = heading is None
        self.kind = Combo(_(setting.label), self._choose, _(setting.help), 9)
        self.grid.setToolTip(tooltip(_("Click a weight and type a number or a fraction.")))
        triggers = Grid.EditTrigger
        self.grid.setEditTriggers(triggers.AllEditTriggers & ~triggers.CurrentChanged)
        self.grid.clicked.connect(self._clicked)
        self.grid.share_width(86)
        buttons = self.paste_button, self.transpose_button
        if heading:
            self.setLayout(column(row(heading, None, self.kind, *buttons), self.grid, self.error))
        else:
            self.setLayout(column(self.kind, self.grid, self.error, row(*buttons)))
        session.changed.connect(self._show)
        session.redrawn.connect(self._show)
        self._show()

    def _clicked(self) -> None:
        if not QApplication.keyboardModifiers():  # else the click extends the selection
            self.grid.edit(self.grid.currentIndex())

    def _known_start(self) -> Floats | None:
        """Typed weights are known at once, and others when the worker has chosen them."""
        scene, initial = self.session.scene, self.session.experiment.settings.initial_weights
        if not isinstance(initial, str):
            return np.concatenate([np.ravel(part) for part in initial])
        if scene and scene.experiment is self.session.experiment and not scene.stale:
            return scene.frame.trail[0]
        return None

    def _show(self) -> None:
        experiment = self.session.experiment
        if experiment is self._shown:
            return
        start, initial = self._known_start(), experiment.settings.initial_weights
        self._shown = None if start is None else experiment
        self.kind.offer(self._options, initial if isinstance(initial, str) else TYPED)
        layout = experiment.settings.weight_grid(experiment.data)
        # The old numbers may stay until the new ones are known, but only in the same cells.
        if start is None and np.array_equal(layout.cells, self._cells):
            return
        self._cells = layout.cells
        weights = np.zeros(layout.cells.shape) if start is None else layout.shown(start)
        write = ColumnFormat.of(weights[layout.cells >= 0])

        def cell(row: int, column: int) -> Cell:
            if layout.cells[row, column] < 0:
                return Cell(fill=look.colours.window)
            if start is None:
                return Cell("", "")
            return Cell(write(weights[row, column]), f"{weights[row, column]:.12g}")

        content = Content(len(layout.rows), layout.columns, layout.rows.__getitem__, cell)
        self.grid.show_content(content)
        if self._narrow:
            self.grid.setFixedHeight(look.px(24) * (min(len(layout.rows), MOST_ROWS) + 1) + 18)
        self.error.hide()

    def _choose(self, kind: str) -> None:
        experiment = self.session.experiment
        if kind == TYPED:
            self.session.edit(experiment.started_from(experiment.learner().start().weights))
        else:
            self.session.set({"initial_weights": kind})

    def placed(self, top: int, left: int, block: Block) -> tuple[int, int, Block]:
        return typing_weights.placed(self.session.experiment, top, left, block)

    def is_matrix(self, typed: str) -> bool:
        return bool(named_parts(typed)) or super().is_matrix(typed)

    def paste_text(self, top: int, left: int, text: str) -> None:
        parts = named_parts(text)
        if typing_weights.names_matter(parts):
            self.session.edit(typing_weights.with_named(self.session.experiment, top, left, parts))
        elif re.fullmatch(r"[-−+]?\d+,\d+", text.strip()):  # a decimal comma, as when it is typed
            self.session.edit(self.with_text(top, left, text))
        else:
            super().paste_text(top, left, text)

    def with_matrix(self, pasted: Pasted) -> Experiment:
        return typing_weights.filled(*pasted)

    def with_text(self, top: int, left: int, text: str) -> Experiment:
        return typing_weights.filled(self.session.experiment, top, left, [[text]])
