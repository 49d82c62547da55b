"""Show how a table was read, and let the user read it otherwise."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QMenu, QWidget

from gui.data.preview_parts import Doubts, columns_in_roles, raw_rows, summary
from gui.widgets.controls import Combo, button, column, label, row
from gui.widgets.grid import Grid
from gui.widgets.names import shortened
from gui.widgets.progress import in_background
from gui.widgets.theme import look
from models.commands.opening import TableOptions, models_for, table_data
from models.commands.starting import starting_settings
from models.errors import EncodingError, InputError
from models.language import N_, _
from models.progress import Cancelled
from models.registry import MODELS
from models.run.experiment import Experiment
from models.run.shared_settings import POSITIVE, SCALING
from models.tables.doubts import Doubt, doubts
from models.tables.meanings import Meanings
from models.tables.roles import RoleChoices, guess_roles, label_columns
from models.tables.sheets import Sheet
from models.tables.table import Role, Table, strays

HEADER_CHOICES = 30  # This many rows are offered as the header.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp949": N_("Korean (CP949)"),
    "gb18030": N_("Simplified Chinese (GBK)"),
    "cp950": N_("Traditional Chinese (Big5)"),
    "cp932": N_("Japanese (Shift-JIS)"),
    "cp1252": N_("Western (CP1252)"),
    "cp1250": N_("Central European (CP1250)"),
    "cp1251": N_("Cyrillic (CP1251)"),
}
UNDECODED = Sheet("", {}, None, encoding="")
Reader = Callable[..., Sheet]  # It takes a sheet's name, and for a file also an encoding.


class Preview(QDialog):
    """The dialog reads a table with `read`, and offers the models whose titles are in `tabs`."""

    def __init__(
        self, parent: QWidget, title: str, read: Reader, tabs: dict[str, str], model: str
    ) -> None:
        busy = _("Reading {name}…").format(name=title)
        try:
            sheet, undecoded = in_background(parent, busy, partial(read, None)), ""
        except EncodingError as error:  # The user can still choose an encoding.
            sheet, undecoded = UNDECODED, str(error)
        super().__init__(parent)
        self._parent, self._sheet, self._busy = parent, sheet, busy
        self.setWindowTitle(_("Open {name}").format(name=title))
        self._title, self._read, self._tabs = title, read, tabs
        self._options = TableOptions(model=model)
        self._wishes, self._meanings = RoleChoices(), Meanings()
        self._doubts: list[Doubt] = []
        self._settings: dict[str, object] = {}
        self._started: dict[str, object] = {}
        self._table: Table | None = None
        self._roles: list[Role] = []
        self.experiment: Experiment | None = None
        self.sheets = Combo(_("Sheet"), partial(self._choose, "sheet"), letters=10)
        self.encodings = Combo(_("Encoding"), partial(self._choose, "encoding"), letters=12)
        self.headers = Combo(_("Header"), partial(self._choose, "header"), letters=16)
        self.decimals = Combo(_("Decimal mark"), partial(self._choose, "decimal"), letters=9)
        self.models = Combo(_("Open in"), partial(self._choose, "model"), letters=10)
        choose_positive = partial(self._set, "positive")
        self.positives = Combo(_(POSITIVE.label), choose_positive, _(POSITIVE.help), 10)
        self.scalings = Combo(_(SCALING.label), partial(self._set, "scaling"), _(SCALING.help), 8)
        reading = self.sheets, self.encodings, self.headers, self.decimals
        opening = self.models, self.positives, self.scalings
        self._labels = {combo: label(combo.accessibleName()) for combo in (*reading, *opening)}
        parts = [part for combo, name in self._labels.items() for part in (name, combo)]
        self.grid = Grid(_("Preview"))
        self.grid.share_width(104)
        self.grid.clicked.connect(self._offer_roles)
        space = QShortcut(Qt.Key.Key_Space, self.grid, context=Qt.ShortcutContext.WidgetShortcut)
        space.activated.connect(lambda: self._offer_roles(self.grid.currentIndex().siblingAtRow(0)))
        self.role_menu = QMenu(self)
        self.summary, self.error = label(wrap=True), label(style="error", wrap=True)
        self.doubts = Doubts(self._wish)
        self.drop = QCheckBox(_("Drop the rows that have a word where a number belongs"))
        self.drop.clicked.connect(lambda: self._update(self._build))
        self.ok = button(_("Open"), self.accept)
        self.ok.setDefault(True)
        top, middle = row(*parts[:8], None), (self.grid, self.summary, self.doubts, self.error)
        bottom = row(*parts[8:], None, button(_("Cancel"), self.reject), self.ok)
        self.setLayout(column(top, *middle, self.drop, bottom, spacing=8, margin=12))
        self.resize(min(look.px(940), parent.width()), min(look.px(580), parent.height()))
        if undecoded:
            self.error.setText(undecoded)
            self._show()
        else:
            self._update(self._parse)
        self.ok.setFocus()

    def _update(self, step: Callable[[], None]) -> None:
        """Run `_reread`, `_parse` or `_build` in the background. Each goes on to the next."""
        self.error.setText("")
        self.experiment = None
        self._options = replace(self._options, drop_strays=self.drop.isChecked())
        try:
            in_background(self if self.isVisible() else self._parent, self._busy, step)
        except InputError as error:
            self.error.setText(str(error))
        except Cancelled:
            if not self.isVisible():
                raise
            self.reject()
            return
        self._show()

    def _reread(self) -> None:
        self._options, self._table = replace(self._options, header=None), None
        self._sheet = replace(self._sheet, rows={})  # If reading fails, no rows are shown.
        self._sheet = self._read(self._options.sheet, self._options.encoding)
        self._parse()

    def _parse(self) -> None:
        before, self._table = self._table, None
        header, decimal = self._options.header, self._options.decimal
        self._table = Table.of(self._sheet, header, decimal, self._meanings)
        self._wishes = self._wishes.carried(self._table) if before else RoleChoices()
        self._build()

    def _build(self) -> None:
        table, wishes, options = self._table, self._wishes, self._options
        assert table
        self._roles = [Role.IGNORED] * len(table.columns)  # These stay if no roles can be guessed.
        for_map = options.model == "som"
        self._roles = roles = guess_roles(table, wishes, for_map)
        self._doubts = doubts(self._sheet, bool(options.encoding), table, roles, wishes, for_map)
        data = table_data(self._sheet, table, roles, options, self._title)
        names = models_for(data)
        model = MODELS[options.model if options.model in names else names[0]]
        chosen = dict(self._settings)
        if chosen.get("positive") not in data.classes or not model.defaults.needs_labels:
            chosen.pop("positive", None)
        self._started = starting_settings(model.name, data, chosen)
        self.experiment = Experiment.of(model, data, self._started | chosen)

    def _show(self) -> None:
        table, experiment = self._table, self.experiment
        self._show_boxes()
        columns = zip(table.columns, self._roles, strict=True) if table else []
        self.drop.setVisible(any(strays(each, role).any() for each, role in columns))
        self.error.setVisible(bool(self.error.text()))
        said = summary(table, experiment, self._started) if table and experiment else ""
        self.summary.setText(said)
        self.doubts.show_doubts(self._doubts if table else [])
        self.ok.setEnabled(experiment is not None)
        content = columns_in_roles(table, self._roles) if table else raw_rows(self._sheet)
        self.grid.show_content(content)

    def _show_boxes(self) -> None:
        sheet, table, experiment = self._sheet, self._table, self.experiment
        self.sheets.offer([(name, name) for name in sheet.others], sheet.name)
        encodings = [(key, _(text)) for key, text in ENCODINGS.items()]
        self.encodings.offer([(None, _("Automatic")), *encodings], self._options.encoding)
        firsts = islice(sheet.rows.items(), HEADER_CHOICES)
        rows = [(n, f"{n}: {shortened(', '.join(filter(None, cells)), 50)}") for n, cells in firsts]
        header = table.header_row if table else self._options.header
        self.headers.offer([(0, _("None")), *rows], header)
        marks = (None, _("Automatic")), (".", _("Point: 1,234.5")), (",", _("Comma: 1.234,5"))
        self.decimals.offer(marks, self._options.decimal)
        positive = experiment.settings.positive if experiment else None
        if experiment:
            data = experiment.data
            usable = [(m, t) for m, t in self._tabs.items() if m in models_for(data)]
            self.models.offer(usable, experiment.model.name)
            classes = [(name, data.class_title(name)) for name in data.listed_classes()[:200]]
            self.positives.offer(classes, positive)
            scalings = [(key, _(text)) for key, text in SCALING.options.items()]
            self.scalings.offer(scalings, experiment.settings.scaling)
        shown = {self.sheets: len(sheet.others) > 1, self.positives: positive is not None}
        shown |= {self.encodings: sheet.encoding is not None, self.decimals: bool(sheet.rows)}
        shown |= {self.headers: bool(sheet.rows) and not sheet.headers}
        shown |= {self.models: bool(experiment), self.scalings: bool(experiment)}
        for combo, visible in shown.items():
            combo.setVisible(visible)
            self._labels[combo].setVisible(visible)

    def _offer_roles(self, index: QModelIndex) -> None:
        if self._table and index.row() == 0:
            self.role_menu.clear()
            for role in Role:
                self.role_menu.addAction(_(role.value), partial(self.assign, index.column(), role))
            corner = self.grid.visualRect(index).bottomLeft()
            self.role_menu.popup(self.grid.viewport().mapToGlobal(corner))

    def assign(self, place: int, role: Role) -> None:
        assert self._table
        unlabelled = self._roles[place] is Role.LABEL  # No other column becomes the label.
        column = self._table.columns[place]
        columns = label_columns(column, self._table) if role is Role.LABEL else [column]
        self._wish(self._wishes.giving(role, tuple(columns), unlabelled))

    def _wish(self, answer: RoleChoices | Meanings) -> None:
        if isinstance(answer, Meanings):
            self._meanings = answer
            self._update(self._parse)
        else:
            self._wishes = answer
            self._update(self._build)

    def _choose(self, option: str, value: Any) -> None:
        self._options = replace(self._options, **{option: value})
        steps = {"sheet": self._reread, "encoding": self._reread, "model": self._build}
        self._update(steps.get(option, self._parse))

    def _set(self, key: str, value: str) -> None:
        self._settings[key] = value
        self._update(self._build)
