"""Make the parts of a table's preview: its cells, a summary, and the doubts."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import islice

import numpy as np
from PySide6.QtWidgets import QWidget

from gui.widgets.controls import boxed, button, column, label, row
from gui.widgets.grid import Cell, Content
from gui.widgets.names import data_facts, label_sentence, shortened
from gui.widgets.theme import look
from models.language import _, ngettext
from models.run.experiment import Experiment
from models.run.setting_texts import setting_text
from models.tables.doubts import Doubt
from models.tables.meanings import Meanings
from models.tables.roles import RoleChoices
from models.tables.sheets import Sheet
from models.tables.table import Role, Table
from models.working.digits import number


class Doubts(QWidget):
    """Each doubt gets a line, with a button for each way to settle it."""

    def __init__(self, settle: Callable[[RoleChoices | Meanings], None]) -> None:
        super().__init__()
        self._settle = settle
        self._lines: list[QWidget] = []
        self._layout = column(spacing=4)
        self.setLayout(self._layout)

    def show_doubts(self, doubts: Sequence[Doubt]) -> None:
        for line in self._lines:
            line.hide()
            line.deleteLater()
        self._lines = [self._line(doubt) for doubt in doubts]
        for line in self._lines:
            self._layout.addWidget(line)
            line.show()
        self.setVisible(bool(doubts))

    def _line(self, doubt: Doubt) -> QWidget:
        text = label(doubt.text, wrap=True)
        text.setStyleSheet(f"color: {look.colours.accent}")
        answers = [
            button(name.replace("&", "&&"), partial(self._settle, wishes), doubt.text, name=name)
            for name, wishes in doubt.answers.items()
        ]
        return boxed(row(text, *answers, stretch=0))


def summary(table: Table, experiment: Experiment, started: Collection[str]) -> str:
    """Describe the table that was read. `started` names the settings chosen from the data."""
    data, declared = experiment.data, experiment.settings.declared()
    sentences = [" · ".join(data_facts(data)) + "."]
    if data.origin and data.origin.label_columns:
        sentences.append(label_sentence(data.origin.label_columns))
    if skipped := table.skipped_rows:
        text = ngettext(
            "Row {rows} is skipped as no data.", "Rows {rows} are skipped as no data.", len(skipped)
        )
        sentences.append(text.format(rows=shortened(", ".join(map(str, skipped[:30])), 60)))
    if data.y is None and data.targets is None:
        sentences.append(_("Without a label, only a map can be trained."))
        sentences.append(_("To train a network, make a column the Target."))
    lines = [" ".join(sentences)]
    if chosen := [f"{_(declared[key].label)}: {setting_text(experiment, key)}" for key in started]:
        text = _("Chosen to suit these data — {settings}")
        lines.append(text.format(settings=" · ".join(chosen)))
    return "\n".join(lines)


def columns_in_roles(table: Table, roles: Sequence[Role]) -> Content:
    """Return the table's cells, with the columns' roles in the first row."""
    c = look.colours

    def cell(place: int, i: int) -> Cell:
        source, role = table.columns[i], roles[i]
        if not place:
            colour = c.muted if role is Role.IGNORED else c.accent
            kind = _("This column holds {kind}.").format(kind=_(source.kind.value))
            tip = f"{kind} {_('Click to change what this column is used for.')}"
            return Cell(f"{_(role.value)} ▾", None, colour, c.accent_soft, tip, bold=True)
        text, value = source.cells[place - 1], source.numbers[place - 1]
        if role in (Role.NAME, Role.IGNORED):
            return Cell(text, colour=c.neutral if role is Role.IGNORED else None)
        if role is Role.LABEL or not source.is_numeric:
            return Cell(text, colour=c.error if source.gaps[place - 1] else None)
        if np.isfinite(value) and source.disputed is None:
            return Cell(number(value, 12), tip=text)
        return Cell(text, colour=c.error)

    def name(place: int) -> str:
        return str(table.row_numbers[place - 1]) if place else _("Use")

    return Content(len(table.row_numbers) + 1, [c.name for c in table.columns], name, cell)


def raw_rows(sheet: Sheet) -> Content:
    rows = list(islice(sheet.rows.items(), 200))
    width = max((len(cells) for _n, cells in rows), default=0)
    return Content(
        len(rows),
        [str(i + 1) for i in range(width)],
        lambda place: str(rows[place][0]),
        lambda place, i: Cell("".join(rows[place][1][i : i + 1])),
    )
