"""Make an editor for each kind of setting."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from gui.widgets.controls import (
    Combo,
    Entry,
    FlowLayout,
    Slider,
    boxed,
    column,
    describe,
    label,
    row,
    tooltip,
)
from gui.widgets.theme import look
from gui.workbench.own_symbols import SymbolsDialog
from models.errors import InputError
from models.language import _
from models.run.declarations import (
    Choice,
    ClassName,
    ClassNames,
    Number,
    Numbers,
    Setting,
    Switch,
    Symbols,
    Ticks,
)
from models.run.experiment import Experiment
from models.run.settings import Settings
from models.tables.numbers import typed_number, typed_numbers

Apply = Callable[[object, object], None]  # It takes a value and its gesture, or raises InputError.


class Field(QWidget):
    """A field has a setting's label and editor, and below them room for an error."""

    editor: QWidget

    def __init__(self, setting: Setting, apply: Apply) -> None:
        super().__init__()
        self._setting, self._apply = setting, apply
        self.name, self.help = _(setting.label), _(setting.help)
        self.title = label(self.name, wrap=True)
        self.error = label(style="error", wrap=True)
        self.setToolTip(tooltip(self.help))

    def lay_out(self, editor: QWidget, width: int, *below: QWidget) -> None:
        self.editor = editor
        editor.setFixedWidth(look.px(width))
        first = row(self.title, editor, spacing=2, stretch=0)
        self.setLayout(column(first, *below, self.error, spacing=2))
        self.error.hide()

    def relabel(self, settings: Settings) -> None:
        """Word the label and the help to suit the notation and the coding."""
        title, help = self._setting.title(settings), self._setting.explained(settings)
        self.title.setText(title)
        self.setToolTip(tooltip(help))
        for control in (self.editor, *self.findChildren(Slider)):
            describe(control, title, help)

    def commit(self, value: object, gesture: object = None) -> None:
        self.error.hide()
        try:
            self._apply(value, gesture)
        except InputError as error:
            self.error.setText(str(error))
            self.error.show()

    def show_value(self, value: Any, experiment: Experiment) -> None:
        raise NotImplementedError


class NumberField(Field):
    def __init__(self, setting: Number, apply: Apply) -> None:
        super().__init__(setting, apply)
        self._stops, self._auto = setting.slider, setting.auto
        self._gesture: object = None
        self.entry = Entry(self.name, self._typed, self.help)
        self.entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.slider = Slider(self.name, len(self._stops), self.help) if self._stops else None
        self.lay_out(self.entry, 68, *filter(None, [self.slider]))
        if self.slider:
            self.slider.sliderPressed.connect(self._begin_drag)
            self.slider.actionTriggered.connect(self._slid)

    def show_value(self, value: float | str, experiment: Experiment) -> None:
        self.entry.show_text(_("auto") if isinstance(value, str) else f"{value:.12g}")
        if self._auto and isinstance(value, str):
            value = self._auto(experiment.settings)
        if self.slider and not self.slider.isSliderDown():
            self.slider.setValue(int(np.abs(np.subtract(self._stops, value)).argmin()))

    def _typed(self, text: str) -> None:
        value = typed_number(text)
        auto = text.strip().casefold() in ("auto", _("auto"))
        if value is not None and value.is_integer() and abs(value) < 1e15:
            value = int(value)
        self.commit("auto" if auto else text if value is None else value)

    def _begin_drag(self) -> None:
        self._gesture = object()

    def _slid(self) -> None:
        assert self.slider
        gesture = self._gesture if self.slider.isSliderDown() else None
        self.commit(self._stops[self.slider.sliderPosition()], gesture)


class NumbersField(Field):
    def __init__(self, setting: Numbers, apply: Apply) -> None:
        super().__init__(setting, apply)
        self.entry = Entry(self.name, lambda s: self.commit(typed_numbers(s) or s), self.help)
        self.entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.lay_out(self.entry, 92)

    def show_value(self, value: tuple[int, ...], experiment: Experiment) -> None:
        self.entry.show_text(", ".join(f"{each:.12g}" for each in value) or "0")


class ChoiceField(Field):
    def __init__(self, key: str, setting: Setting, apply: Apply) -> None:
        super().__init__(setting, apply)
        self._key = key
        self.combo = Combo(self.name, self.commit, self.help)
        self.lay_out(self.combo, 112)

    def offered(self, experiment: Experiment) -> list[tuple[object, str]]:
        assert isinstance(self._setting, Choice)
        settings, data = experiment.settings, experiment.data
        return [
            (value, _(text))
            for value, text in self._setting.options.items()
            if not settings.clashes(self._key, value, data)
        ]

    def show_value(self, value: object, experiment: Experiment) -> None:
        self.combo.offer(self.offered(experiment), value)


class TextbookField(ChoiceField):
    OWN = "own"

    def show_value(self, value: object, experiment: Experiment) -> None:
        self._experiment = experiment
        options = [*self.offered(experiment), (self.OWN, _("Own symbols…"))]
        self.combo.offer(options, value if isinstance(value, str) else self.OWN)

    def commit(self, value: object, gesture: object = None) -> None:
        if value == self.OWN:
            settings = self._experiment.settings
            self.show_value(settings.notation, self._experiment)  # Nothing is chosen yet.
            SymbolsDialog(self, settings, super().commit).open()
        else:
            super().commit(value)


class ClassField(ChoiceField):
    def show_value(self, value: Any, experiment: Experiment) -> None:
        data = experiment.data
        names = dict.fromkeys([*data.listed_classes()[:200], value])
        options = [(name, data.class_title(name)) for name in names if name is not None]
        self.combo.offer(options, value)


class ClassesField(Field):
    def __init__(self, setting: ClassNames, apply: Apply) -> None:
        super().__init__(setting, apply)
        self.entry = Entry(self.name, self._typed, self.help)
        self.entry.setPlaceholderText(_("in turn"))
        self.lay_out(self.entry, 112)

    def show_value(self, value: tuple[str, ...] | None, experiment: Experiment) -> None:
        self._data = experiment.data
        self.entry.show_text(", ".join(map(self._data.class_title, value or ())))

    def _typed(self, text: str) -> None:
        names = {self._data.class_title(name): name for name in self._data.classes}
        words = [word.strip() for word in text.split("," if "," in text else None)]
        self.commit([names.get(word, word) for word in words if word] or None)


class SwitchField(Field):
    def __init__(self, setting: Switch, apply: Apply) -> None:
        super().__init__(setting, apply)
        self.box = QCheckBox()
        self.box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self.box, self.name, self.help)
        self.box.clicked.connect(self._clicked)
        self.lay_out(self.box, 20)

    def show_value(self, value: bool, experiment: Experiment) -> None:
        self.box.setChecked(value)

    def _clicked(self, checked: bool) -> None:
        self.box.setChecked(not checked)  # It changes once the edit is accepted.
        self.commit(checked)


class TicksField(Field):
    def __init__(self, setting: Ticks, apply: Apply) -> None:
        super().__init__(setting, apply)
        self._offered, self._ticked = setting.offered, tuple[str, ...]()
        self.boxes = {name: QCheckBox() for name in setting.names}
        for name, box in self.boxes.items():
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.setStyleSheet(f"spacing: {look.px(2)}px; margin-right: {look.px(5)}px")
            box.setFont(look.font(14, serif=True))
            box.clicked.connect(partial(self._clicked, name))
        self.editor = boxed(FlowLayout(*self.boxes.values(), gap=look.px(5)))
        self.setLayout(column(self.title, self.editor, self.error, spacing=2))
        self.error.hide()

    def show_value(self, value: tuple[str, ...], experiment: Experiment) -> None:
        self._ticked, offered = value, self._offered(experiment.settings)
        for name, box in self.boxes.items():
            box.setVisible(name in offered)
            box.setChecked(name in value)
            box.setText(offered.get(name, ""))
            describe(box, f"{self.name}: {offered.get(name, name)}", self.help)

    def _clicked(self, name: str) -> None:
        others = [each for each in self._ticked if each != name]
        self.commit(others if name in self._ticked else [*others, name])


def field_for(key: str, setting: Setting, apply: Apply) -> Field:
    if isinstance(setting, Number):
        return NumberField(setting, apply)
    if isinstance(setting, Numbers):
        return NumbersField(setting, apply)
    if isinstance(setting, Switch):
        return SwitchField(setting, apply)
    if isinstance(setting, Ticks):
        return TicksField(setting, apply)
    if isinstance(setting, ClassName):
        return ClassField(key, setting, apply)
    if isinstance(setting, ClassNames):
        return ClassesField(setting, apply)
    return (TextbookField if isinstance(setting, Symbols) else ChoiceField)(key, setting, apply)
