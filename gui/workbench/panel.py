"""Make the settings panel from the model's declarations."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from gui.widgets.controls import Part, boxed, button, column, divider, label, row
from gui.widgets.theme import look
from gui.workbench.fields import Field, field_for
from gui.workbench.initial_weights import InitialWeights
from gui.workbench.session import Session
from models.examples.course import CARDS
from models.language import _
from models.run.declarations import Weights

BESIDE = {"rows": "columns"}  # These settings share a line.


class Foldable(QWidget):
    """The session remembers whether this is open, as it outlives a change of language or theme."""

    def __init__(self, session: Session, key: str, title: str, content: QWidget) -> None:
        super().__init__()
        self._session, self._key = session, f"unfolded {key}"
        self._title, self.content = title, content
        self.button = button("", self.toggle, style="fold", name=title)
        self.setLayout(column(self.button, content, spacing=2))
        self._open(bool(session.property(self._key)))

    def _open(self, opened: bool) -> None:
        self._session.setProperty(self._key, opened)
        self.content.setVisible(opened)
        self.button.setText(f"{'▾' if opened else '▸'} {self._title}")

    def toggle(self) -> None:
        self._open(self.content.isHidden())
        QTimer.singleShot(20, self, self._come_into_view)  # The panel is laid out first.

    def _come_into_view(self) -> None:
        for area in self.window().findChildren(Panel):
            if area.isAncestorOf(self):
                area.ensureWidgetVisible(self, 0, 0)
                area.ensureWidgetVisible(self.button, 0, 0)


class Form(QObject):
    """A form has a field for each of a session's settings, except the initial weights."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._declared = session.experiment.settings.declared()
        self.fields = {
            key: field_for(key, setting, partial(self._set, key))
            for key, setting in self._declared.items()
            if not isinstance(setting, Weights)
        }
        self.basic = [key for key in self.fields if self._declared[key].basic]
        self.others = [key for key in self.fields if key not in self.basic]
        session.changed.connect(self.show)

    def lines(self, keys: list[str]) -> list[Part]:
        fields = self.fields
        return [
            _side_by_side(fields[key], fields[BESIDE[key]]) if key in BESIDE else fields[key]
            for key in keys
            if key not in BESIDE.values()
        ]

    def _set(self, key: str, value: object, gesture: object) -> None:
        try:
            self._session.set(self._session.experiment.settings.choosing(key, value), gesture)
        finally:
            self.show()

    def show(self) -> None:
        experiment = self._session.experiment
        settings = experiment.settings
        for key, field in self.fields.items():
            field.relabel(settings)
            field.show_value(getattr(settings, key), experiment)
            field.setVisible(self._declared[key].applies(settings))
            field.error.hide()


def _side_by_side(first: Field, second: Field) -> Part:
    for field in (first, second):
        field.editor.setFixedWidth(look.px(44))
        field.title.setWordWrap(False)
    return column(row(first, second, spacing=8), first.error, second.error, spacing=2)


class Panel(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(look.px(228))

    def fill(self, *parts: Part) -> None:
        self.setWidget(boxed(column(*parts, None, spacing=4, margin=8), "body"))


class SettingsPanel(Panel):
    def __init__(self, session: Session, data: QWidget) -> None:
        super().__init__()
        form = Form(session, self)
        self.fields, self.weights = form.fields, InitialWeights(session)
        self._session, self._placed_for = session, object()
        declared = session.experiment.settings.declared()
        # A setting that is in view only at times has a place in view, and one in the fold.
        self._places = {
            key: (column(), column(field))
            for key, field in self.fields.items()
            if declared[key].in_view_with or not declared[key].basic
        }
        in_view = [
            line
            for key in self.fields
            for line in (self._places[key][:1] if key in self._places else form.lines([key]))
        ]
        folded = column(*(place for _in_view, place in self._places.values()))
        self.folds = (
            Foldable(session, "weights", _("Initial weights"), self.weights),
            Foldable(session, "more", _("More settings"), boxed(folded)),
        )
        help = _("Start a new run from the weights, rate and radius on screen.")
        self.resume = button(_("Continue from here"), session.continue_from_here, help)
        heading, folds = label(_("Learning"), "heading"), column(*self.folds, spacing=0)
        heading.setContentsMargins(0, look.px(6), 0, 0)
        self.fill(data, heading, *in_view, divider(), folds, self.resume)
        session.changed.connect(self._place_fields)
        self._place_fields()
        form.show()

    def _is_called_for(self, key: str) -> bool:
        """Return whether a goal, the hint, the data or its value bring a setting into view."""
        experiment, card = self._session.experiment, CARDS.get(self._session.document.example)
        if self._session.aim and key in self._session.aim.in_view:
            return True
        if not (suits := experiment.settings.declared()[key].in_view_with):
            return card is not None and key == card.setting
        in_use = getattr(experiment.settings, key) != getattr(experiment.model.defaults, key)
        return in_use or suits(experiment.source)

    def _place_fields(self) -> None:
        """Place the fields once for each document, so that none moves while it is being set."""
        if self._placed_for is self._session.document:
            return
        self._placed_for = self._session.document
        self.verticalScrollBar().setValue(0)
        for key, (in_view, folded) in self._places.items():
            field, place = self.fields[key], in_view if self._is_called_for(key) else folded
            if place.indexOf(field) < 0:
                applies = not field.isHidden()
                # Qt would delete the old item, and leave PySide with a pointer to freed memory.
                (folded if place is in_view else in_view).takeAt(0)
                place.addWidget(field)
                field.setVisible(applies)
        for earlier, later in pairwise(_controls_in(self.widget())):
            self.setTabOrder(earlier, later)
        if self._session.aim:
            QTimer.singleShot(20, self, self._show_aim)  # The panel is laid out first.

    def _show_aim(self) -> None:
        """Scroll to the setting that a challenge is about."""
        aim, fold = self._session.aim, self.folds[0]
        key = aim.in_view[0] if aim and aim.in_view else ""
        if key in self.fields:
            self.ensureWidgetVisible(self.fields[key], 0, 0)
        elif key and fold.content.isHidden():
            fold.toggle()
        elif key:
            self.ensureWidgetVisible(fold, 0, 0)


def _controls_in(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    """Yield the controls that Tab stops at, in the order in which they are laid out."""
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _controls_in(item.widget() or item.layout())
    elif part and part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    elif part:
        yield from _controls_in(part.layout())
