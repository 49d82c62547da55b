"""Edit the data as a table. Each change is at once an edit of the experiment."""

from contextlib import suppress
from itertools import starmap

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QInputDialog, QWidget

from gui.data.samples import Samples
from gui.widgets.controls import FlowLayout, boxed, button, column, label, on_delete_key, row
from gui.widgets.names import data_facts
from gui.widgets.progress import in_background
from gui.widgets.theme import look
from gui.workbench.session import Session
from models.data import editing
from models.language import _
from models.progress import Cancelled, report_progress
from models.tables import typing_in


class TableEditor(QDialog):
    table_pasted = Signal(str)

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Table"))
        self._session = session
        self.samples = samples = Samples(session, self.table_pasted.emit)
        self.grid, self.error = samples.grid, samples.error
        self.grid.setTabKeyNavigation(True)
        self.grid.horizontalHeader().sectionDoubleClicked.connect(self.rename)
        self.facts = label(style="muted", wrap=True)
        rows_help = _("Remove the rows of the selected cells.")
        self._for_targets = (
            button(_("Add target"), self.add_target),
            button(_("Remove targets"), self.remove_targets, _("Remove the selected columns.")),
        )
        tools = FlowLayout(
            button(_("Add row"), self.add_row),
            button(_("Remove rows"), samples.remove_rows, rows_help),
            button(_("Add feature"), lambda: samples.change(editing.with_feature)),
            button(_("Remove features"), self.remove_features, _("Remove the selected columns.")),
            button(_("Rename…"), lambda: self.rename(self.grid.currentIndex().column())),
            samples.paste_button,
            samples.transpose_button,
            samples.targets,
            *self._for_targets,
            gap=6,
        )
        footer = row(self.facts, button(_("Close"), self.close), stretch=0)
        self.setLayout(column(boxed(tools), samples, footer, spacing=8, margin=12, stretch=1))
        self.resize(look.px(760), look.px(440))
        QShortcut(QKeySequence.StandardKey.Paste, self, samples.paste)
        QShortcut(QKeySequence.StandardKey.Copy, self, self.copy)
        on_delete_key(self, samples.delete)
        session.changed.connect(self._show)
        self._show()
        self.grid.setFocus()

    def done(self, result: int) -> None:
        self.grid.finish_typing()
        super().done(result)

    def _show(self) -> None:
        experiment = self._session.experiment
        self.facts.setText(" · ".join(data_facts(experiment.source)))
        self.samples.targets.setVisible(experiment.settings.takes_targets)
        for each in self._for_targets:
            each.setVisible(experiment.source.targets is not None)

    def add_row(self) -> None:
        self.samples.change(lambda data: editing.with_rows(data, 1))
        self.samples.go_to(len(self.samples.data) - 1, 0)

    def add_target(self) -> None:
        self.samples.set_targets(editing.target_count(self.samples.data) + 1)

    def _selected_among(self, first: int, count: int) -> list[int]:
        return [i - first for i in self.samples.selected()[1].tolist() if 0 <= i - first < count]

    def remove_features(self) -> None:
        if features := self._selected_among(0, len(self.samples.data.features)):
            self.samples.change(lambda data: editing.without_features(data, features))

    def remove_targets(self) -> None:
        data = self.samples.data
        if targets := self._selected_among(len(data.features), editing.target_count(data)):
            self.samples.change(lambda data: editing.without_targets(data, targets))

    def rename(self, i: int) -> None:
        data = self.samples.data
        if 0 <= i < len(data.features) + (data.y is not None):
            old = self.grid.content.columns[i]
            name, accepted = QInputDialog.getText(self, _("Rename"), _("Column name"), text=old)
            if accepted and name.strip() not in ("", old):
                self.samples.change(lambda data: editing.renamed(data, i, name.strip()))

    def copy(self) -> None:
        """Put the selected cells on the clipboard. A long table is written in the background."""
        (rows, columns), cell = self.samples.selected(), self.grid.content.cell
        values = typing_in.numbers(self.samples.data)
        numeric, worded = np.split(columns, [np.searchsorted(columns, values.shape[1])])

        def line(done: int, k: int) -> str:
            report_progress(done / len(rows))
            numbers = (f"{value:.15g}" for value in values[k, numeric].tolist())
            return "\t".join([*numbers, *(cell(k, i).full or "" for i in worded)])

        with suppress(Cancelled):
            lines = starmap(line, enumerate(rows.tolist()))
            text = in_background(self, _("Copying…"), lambda: "\n".join(lines))
            QApplication.clipboard().setText(text)
