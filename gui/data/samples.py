"""Show the samples as a table that can be typed in."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from gui.widgets.controls import Combo, column, label
from gui.widgets.grid import Cell, Content
from gui.widgets.names import feature_name
from gui.widgets.progress import in_background
from gui.widgets.theme import look
from gui.workbench.cells import Cells, Pasted
from gui.workbench.session import Session
from models.data import editing
from models.data.dataset import Dataset
from models.errors import InputError
from models.language import _, ngettext
from models.numeric import Ints
from models.run.experiment import Experiment
from models.tables import typing_in
from models.tables.matrices import Block, has_brackets, read_matrix
from models.tables.sheets import split_text
from models.typing_samples import label_note, with_typed_samples
from models.working.digits import number, symbol
from models.working.markup import indexed, to_plain

TARGETS_OFFERED = 6


class Samples(Cells):
    """Pasted text that is a whole table, and not just some cells, is passed to `open_table`."""

    def __init__(self, session: Session, open_table: Callable[[str], None] | None = None) -> None:
        super().__init__(session, _("Table"))
        self._open_table = open_table
        self.grid.of_samples = True
        self.grid.share_width(84)
        help = _("A class for each sample, or a number for each output unit.")
        self.targets = Combo(_("Targets"), self.set_targets, help, 13)
        self.note = label(style="muted", wrap=True)
        self.setLayout(column(self.grid, self.note, self.error))
        session.changed.connect(self._show)
        self._show()

    @property
    def data(self) -> Dataset:
        return self.session.experiment.source

    def _show(self) -> None:
        data, place = self.data, self.cursor_place
        features, values = len(data.features), typing_in.numbers(data)

        def cell(k: int, i: int) -> Cell:
            if k == len(data):
                return Cell("", "", fill=look.colours.window, tip=_("Type here to add a row."))
            if i < values.shape[1]:
                return Cell(number(values[k, i], 12), f"{values[k, i]:.15g}")
            if i == features and data.y is not None:
                title = data.class_title(data.classes[data.y[k]])
                return Cell(title, title, bold=True)
            name = data.word(data.names[k]) if data.names else ""
            return Cell(name, name, look.colours.muted)

        def row_name(k: int) -> str:
            return str(k + 1) if k < len(data) else "+"

        self.grid.show_content(Content(len(data) + 1, self._titles(), row_name, cell))
        if not self.grid.currentIndex().isValid():
            self.go_to(*place)
        count = editing.target_count(data)
        options = [
            (n, ngettext("{count} target", "{count} targets", n).format(count=n))
            for n in range(1, max(TARGETS_OFFERED, count + 1) + 1)
        ]
        self.targets.offer([(0, _("Class labels")), *options], count)
        self.note.setText(label_note(self.session.experiment))
        self.note.setVisible(bool(self.note.text()))
        self.error.hide()

    def _titles(self) -> list[str]:
        data, symbols = self.data, self.session.experiment.settings.symbols
        titles = [feature_name(data, i, symbols.input) for i in range(len(data.features))]
        titles += [symbol(symbols.target or "t", i + 1) for i in range(editing.target_count(data))]
        if data.y is not None:
            titles.append(data.word(data.label or "") or to_plain(indexed(symbols.target or "y")))
        return [*titles, _("row name")]

    def go_to(self, k: int, i: int) -> None:
        content = self.grid.content
        place = min(k, content.rows - 1), min(i, len(content.columns) - 1)
        self.grid.setCurrentIndex(self.grid.model().index(*place))

    def change(self, change: Callable[[Dataset], Dataset]) -> None:
        experiment = self.session.experiment
        self.attempt(lambda: self.session.edit(experiment.edited({}, change(experiment.source))))

    def set_targets(self, count: int) -> None:
        positive = self.session.experiment.settings.positive
        self.change(lambda data: editing.with_targets(data, count, positive))

    def selected(self) -> tuple[Ints, Ints]:
        """Return the rows and the columns of the selection, without listing its cells."""
        rows, columns = np.zeros(len(self.data), bool), np.zeros(typing_in.width(self.data), bool)
        selection = self.grid.selectionModel().selection()
        for part in map(selection.at, range(selection.count())):
            rows[part.top() : part.bottom() + 1] = columns[part.left() : part.right() + 1] = True
        return np.flatnonzero(rows), np.flatnonzero(columns)

    def remove_rows(self) -> None:
        if len(rows := self.selected()[0]):
            self.change(lambda data: editing.without(data, rows))

    def delete(self) -> None:
        """Remove the selected rows, but only if whole rows are selected."""
        if len(self.selected()[1]) == typing_in.width(self.data):
            self.remove_rows()

    def takes_matrix(self, column: int) -> bool:
        return column < typing_in.width(self.data) - 1

    def placed(self, top: int, left: int, block: Block) -> tuple[int, int, Block]:
        return top, left, typing_in.upright(self.data, left, block)

    def with_matrix(self, pasted: Pasted) -> Experiment:
        before, top, left, block = pasted
        data = typing_in.shaped_for(before.source, left, block)
        return with_typed_samples(before, typing_in.filled(data, top, left, block))

    def with_text(self, top: int, left: int, text: str) -> Experiment:
        data = typing_in.filled(self.data, top, left, [[text]])
        return with_typed_samples(self.session.experiment, data)

    def paste_text(self, top: int, left: int, text: str) -> None:
        is_line = not re.search(r"[\t\n]", text.strip()) and " " in text.strip()
        as_printed = has_brackets(text) or is_line
        if as_printed and self.takes_matrix(left) and read_matrix(text):
            super().paste_text(top, left, text)
            return
        busy, split = _("Pasting…"), partial(split_text, text, "\t" if "\t" in text else None)
        block = list(in_background(self, busy, split).rows.values())
        if not block:
            raise InputError(_("There is no text on the clipboard."))
        if not typing_in.is_whole_table(self.data, left, block):
            before = self.session.experiment
            data = in_background(self, busy, partial(typing_in.filled, self.data, top, left, block))
            self.session.edit(with_typed_samples(before, data))
            if len(set(map(len, block))) == 1:
                self.remember(Pasted(before, top, left, block))
        elif self._open_table:
            self._open_table(text)
        else:
            super().paste_text(top, left, text)
