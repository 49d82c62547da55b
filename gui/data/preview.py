"""Shows how a table was read, and lets the user read it otherwise."""

from collections.abc import Callable
from functools import partial
from itertools import islice

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QMenu, QWidget

from gui.widgets.controls import Combo, button, column, label, row
from gui.widgets.grid import Cell, Content, Grid
from gui.widgets.names import class_title, data_facts, shortened
from gui.widgets.progress import in_background
from gui.widgets.theme import look
from models.data.dataset import Dataset
from models.data.scaling import suggested_scaling
from models.errors import InputError
from models.language import _, ngettext
from models.progress import Cancelled
from models.registry import MODELS
from models.run.experiment import Experiment
from models.run.settings import POSITIVE, SCALING
from models.tables.roles import guess_roles
from models.tables.sheets import Sheet
from models.tables.table import Role, Table
from models.working.arithmetic import number

HEADER_CHOICES = 30  # the rows that are offered as the header


class Preview(QDialog):
    """`read` gives a sheet by name, and `tabs` are the models' titles."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        read: Callable[[str | None], Sheet],
        tabs: dict[str, str],
        model: str,
    ) -> None:
        self._sheet = in_background(
            parent, _("Reading {name}…").format(name=title), partial(read, None)
        )
        super().__init__(parent)
        self.setWindowTitle(_("Open {name}").format(name=title))
        self._title, self._read, self._tabs, self._model = title, read, tabs, model
        self._header: int | None = None
        self._decimal: str | None = None
        self._settings: dict[str, object] = {}
        self._table: Table | None = None
        self._roles: list[Role] = []
        self.experiment: Experiment | None = None
        self.sheets = Combo(_("Sheet"), self._choose_sheet, letters=10)
        self.headers = Combo(_("Header"), self._choose_header, letters=16)
        self.decimals = Combo(_("Decimal mark"), self._choose_decimal, letters=9)
        self.models = Combo(_("Open in"), self._choose_model, letters=10)
        self.positives = Combo(
            _(POSITIVE.label), partial(self._set, "positive"), _(POSITIVE.help), 10
        )
        self.scalings = Combo(_(SCALING.label), partial(self._set, "scaling"), _(SCALING.help), 8)
        self._labels = {
            combo: label(combo.accessibleName())
            for combo in (
                self.sheets,
                self.headers,
                self.decimals,
                self.models,
                self.positives,
                self.scalings,
            )
        }
        parts = [part for combo, name in self._labels.items() for part in (name, combo)]
        self.grid = Grid(_("Preview"))
        self.grid.share_width(104)
        self.grid.clicked.connect(self._offer_roles)
        space = QShortcut(Qt.Key.Key_Space, self.grid, context=Qt.ShortcutContext.WidgetShortcut)
        space.activated.connect(lambda: self._offer_roles(self.grid.currentIndex().siblingAtRow(0)))
        self.role_menu = QMenu(self)
        self.summary, self.error = label(wrap=True), label(style="error", wrap=True)
        self.drop = QCheckBox(_("Drop the rows that have a word where a number belongs"))
        self.drop.clicked.connect(self._build)
        self.ok = button(_("Open"), self.accept)
        self.ok.setDefault(True)
        self.setLayout(
            column(
                row(*parts[:6], None), self.grid, self.summary, self.error, self.drop,
                row(*parts[6:], None, button(_("Cancel"), self.reject), self.ok),
                spacing=8, margin=12,
            )
        )  # fmt: skip
        self.resize(min(look.px(940), parent.width()), min(look.px(540), parent.height()))
        self._parse()
        self.ok.setFocus()

    def _attempt(self, work: Callable[[], None]) -> bool:
        self.error.setText("")
        try:
            busy = self if self.isVisible() else self.parentWidget() or self
            in_background(busy, _("Reading {name}…").format(name=self._title), work)
        except InputError as error:
            self.error.setText(str(error))
        except Cancelled:
            if not self.isVisible():
                raise
            self.reject()
            return False
        return not self.error.text()

    def _parse(self) -> None:
        def parse() -> None:
            table = Table.of(self._sheet, self._header, self._decimal)
            self._roles, self._table = guess_roles(table, for_map=self._model == "som"), table

        self._table = self.experiment = None
        if self._attempt(parse):
            self._build()
        else:
            self._show()

    def _build(self) -> None:
        table, drop = self._table, self.drop.isChecked()
        assert table

        def build() -> None:
            data = table.dataset(self._roles, self._title, drop)
            model = MODELS[self._model if data.y is not None else "som"]
            chosen = {"scaling": suggested_scaling(data)} | self._settings
            if chosen.get("positive") not in data.classes or not model.defaults.needs_labels():
                chosen.pop("positive", None)
            self.experiment = Experiment.of(model, data, chosen)

        self.experiment = None
        self._attempt(build)
        self._show()

    def _show(self) -> None:
        sheet, table, experiment = self._sheet, self._table, self.experiment
        self.sheets.offer([(name, name) for name in sheet.others], sheet.name)
        firsts = islice(sheet.rows.items(), HEADER_CHOICES)
        rows = [(n, f"{n}: {shortened(', '.join(filter(None, cells)), 50)}") for n, cells in firsts]
        self.headers.offer([(0, _("None")), *rows], table.header_row if table else self._header)
        marks = (None, _("Automatic")), (".", _("Point: 1,234.5")), (",", _("Comma: 1.234,5"))
        self.decimals.offer(marks, self._decimal)
        positive = experiment.settings.positive if experiment else None
        if experiment:
            data = experiment.data
            usable = [(m, t) for m, t in self._tabs.items() if m == "som" or data.y is not None]
            self.models.offer(usable, experiment.model.name)
            self.positives.offer([(c, class_title(data, c)) for c in data.classes[:200]], positive)
            scalings = [(key, _(text)) for key, text in SCALING.options.items()]
            self.scalings.offer(scalings, experiment.settings.scaling)
        shown = {self.sheets: len(sheet.others) > 1, self.positives: positive is not None}
        shown |= {self.models: bool(experiment), self.scalings: bool(experiment)}
        for combo, visible in shown.items():
            combo.setVisible(visible)
            self._labels[combo].setVisible(visible)
        strays = table and any(
            c.strays(r).any() for c, r in zip(table.columns, self._roles, strict=True)
        )
        self.drop.setVisible(bool(strays))
        self.error.setVisible(bool(self.error.text()))
        self.summary.setText(self._summary(table, experiment.data) if table and experiment else "")
        self.ok.setEnabled(experiment is not None)
        self.grid.show_content(self._columns(table) if table else self._raw_rows())

    def _summary(self, table: Table, data: Dataset) -> str:
        sentences = [" · ".join(data_facts(data)) + "."]
        if skipped := table.skipped_rows:
            text = ngettext(
                "Row {rows} is skipped as no data.",
                "Rows {rows} are skipped as no data.",
                len(skipped),
            )
            sentences.append(text.format(rows=shortened(", ".join(map(str, skipped[:30])), 60)))
        if "scaling" not in self._settings and suggested_scaling(data) != "none":
            sentences.append(_("The features' ranges are very unequal, so scaling is selected."))
        if data.y is None:
            sentences.append(_("Without a label, only a map can be trained."))
        return " ".join(sentences)

    def _columns(self, table: Table) -> Content:
        c, roles = look.colours, list(self._roles)

        def cell(place: int, i: int) -> Cell:
            source, role = table.columns[i], roles[i]
            if not place:
                colour = c.muted if role is Role.IGNORED else c.accent
                tip = _("Click to change what this column is used for.")
                return Cell(f"{_(role.value)} ▾", None, colour, c.accent_soft, tip, bold=True)
            text, value = source.cells[place - 1], source.numbers[place - 1]
            if role is Role.FEATURE and np.isfinite(value) and source.disputed is None:
                return Cell(number(value, 12), tip=text)
            faulty = role is Role.FEATURE
            return Cell(
                text, colour=c.error if faulty else c.neutral if role is Role.IGNORED else None
            )

        def name(place: int) -> str:
            return str(table.row_numbers[place - 1]) if place else _("Use")

        return Content(len(table.row_numbers) + 1, [c.name for c in table.columns], name, cell)

    def _raw_rows(self) -> Content:
        rows = list(islice(self._sheet.rows.items(), 200))
        width = max((len(cells) for _n, cells in rows), default=0)
        return Content(
            len(rows),
            [str(i + 1) for i in range(width)],
            lambda place: str(rows[place][0]),
            lambda place, i: Cell("".join(rows[place][1][i : i + 1])),
        )

    def _offer_roles(self, index: QModelIndex) -> None:
        if self._table and index.row() == 0:
            self.role_menu.clear()
            for role in Role:
                self.role_menu.addAction(_(role.value), partial(self.assign, index.column(), role))
            self.role_menu.popup(
                self.grid.viewport().mapToGlobal(self.grid.visualRect(index).bottomLeft())
            )

    def assign(self, place: int, role: Role) -> None:
        """There is one label and one row name at most."""
        single = role in (Role.LABEL, Role.NAME)
        self._roles = [Role.IGNORED if single and each is role else each for each in self._roles]
        self._roles[place] = role
        self._build()

    def _choose_sheet(self, name: str) -> None:
        def read() -> None:
            self._sheet, self._header = self._read(name), None

        if self._attempt(read):
            self._parse()
        else:
            self._show()

    def _choose_header(self, header: int) -> None:
        self._header = header
        self._parse()

    def _choose_decimal(self, mark: str | None) -> None:
        self._decimal = mark
        self._parse()

    def _choose_model(self, model: str) -> None:
        self._model = model
        self._build()

    def _set(self, key: str, value: str) -> None:
        self._settings[key] = value
        self._build()
