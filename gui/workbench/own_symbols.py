"""Let users type the symbols of their own course."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from gui.widgets.controls import Combo, button, column, describe, label, row
from gui.widgets.theme import look
from models.errors import InputError, quoted
from models.language import N_, _
from models.run.settings import Settings
from models.working.notation import Notation, typed_symbol

SYMBOLS = {
    "rate": N_("Learning rate"),
    "input": N_("Input"),
    "weight": N_("Weight"),
    "sum": N_("Weighted sum"),
    "output": N_("Output"),
    "target": N_("Target"),
    "bias": N_("Bias"),
}
UNSUPERVISED = "rate", "input", "weight"
BIAS_PLACES = {"first": N_("First"), "last": N_("Last"), "threshold": N_("As a threshold")}
DELTAS = {"o-t": N_("output − target"), "t-o": N_("target − output")}


class SymbolsDialog(QDialog):
    def __init__(
        self, parent: QWidget, settings: Settings, choose: Callable[[Notation], None]
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(_("Own symbols"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._settings, self._notation, self._choose = settings, settings.symbols, choose
        form, self.entries = QFormLayout(), {}
        for key in SYMBOLS if settings.needs_labels else UNSUPERVISED:
            self.entries[key] = entry = QLineEdit(getattr(self._notation, key))
            entry.setPlaceholderText(_("as in our lessons"))
            describe(entry, _(SYMBOLS[key]))
            form.addRow(_(SYMBOLS[key]), entry)
        if settings.needs_labels:
            form.addRow(*self._choice("bias_place", _("The bias is written"), BIAS_PLACES))
        if settings.has_deltas:
            form.addRow(*self._choice("delta", _("δ comes from"), DELTAS))
        text = _("Type eta for η, and y_in for a subscript. Symbols never change the run.")
        hint = label(text, "muted", wrap=True)
        self.error = label(style="error", wrap=True)
        self.ok = button(_("Use these symbols"), self._accept)
        self.ok.setDefault(True)
        buttons = row(None, button(_("Cancel"), self.reject), self.ok)
        self.setLayout(column(hint, form, self.error, buttons, spacing=8, margin=12))
        self.error.setMinimumHeight(look.px(32))
        self.setMinimumWidth(look.px(360))
        self.entries["rate"].selectAll()

    def _choice(self, key: str, title: str, options: dict[str, str]) -> tuple[str, Combo]:
        def choose(value: Any) -> None:
            self._notation = replace(self._notation, **{key: value})

        combo = Combo(title, choose)
        combo.offer(((k, _(text)) for k, text in options.items()), getattr(self._notation, key))
        return title, combo

    def _accept(self) -> None:
        try:
            notation = self._typed()
        except InputError as error:
            self.error.setText(str(error))
        else:
            self.accept()
            self._choose(notation)

    def _typed(self) -> Notation:
        typed: dict[str, Any] = {}
        for key, entry in self.entries.items():
            try:
                typed[key] = typed_symbol(entry.text())
            except ValueError:
                message = _("{text} is no symbol. Use up to six Latin or Greek letters.")
                raise InputError(message.format(text=quoted(entry.text()))) from None
        notation = replace(self._notation, **typed)
        symbols = self._settings.changed({"notation": notation}).symbols
        used = [symbol for key in typed if (symbol := getattr(symbols, key))]
        if twice := [symbol for symbol in used if used.count(symbol) > 1]:
            raise InputError(_("{text} would stand for two things.").format(text=quoted(twice[0])))
        return notation
