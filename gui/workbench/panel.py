"""The settings panel, made from the model's declarations."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from gui.widgets.controls import boxed, button, column, divider, label
from gui.widgets.theme import look
from gui.workbench.fields import field_for
from gui.workbench.initial_weights import InitialWeights
from gui.workbench.session import Session
from models.language import _
from models.run.declarations import Weights


class Foldable(QWidget):
    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self._title, self.content = title, content
        self.button = button(f"▸ {title}", self.toggle, style="fold", name=title)
        self.setLayout(column(self.button, content, spacing=2))
        content.hide()

    def toggle(self) -> None:
        self.content.setVisible(self.content.isHidden())
        self.button.setText(f"{'▸' if self.content.isHidden() else '▾'} {self._title}")
        QTimer.singleShot(20, self, self._come_into_view)  # once the panel has been laid out

    def _come_into_view(self) -> None:
        for area in self.window().findChildren(SettingsPanel):
            if area.isAncestorOf(self):
                area.ensureWidgetVisible(self, 0, 0)
                area.ensureWidgetVisible(self.button, 0, 0)


class SettingsPanel(QScrollArea):
    def __init__(self, session: Session, data: QWidget) -> None:
        super().__init__()
        self._session = session
        self._declared = session.experiment.settings.declared()
        self.fields = {
            key: field_for(setting, partial(self._set, key))
            for key, setting in self._declared.items()
            if not isinstance(setting, Weights)
        }
        basic = [field for key, field in self.fields.items() if self._declared[key].basic]
        others = [field for key, field in self.fields.items() if not self._declared[key].basic]
        self.weights = InitialWeights(session)
        self.folds = (
            Foldable(_("Initial weights"), self.weights),
            Foldable(_("More settings"), boxed(column(*others))),
        )
        self.resume = button(
            _("Continue from here"),
            session.continue_from_here,
            _("Start a new run from the weights, rate and radius on screen."),
        )
        heading = label(_("Learning"), "heading")
        parts = data, heading, *basic, divider(), column(*self.folds, spacing=0), self.resume, None
        body = boxed(column(*parts, margin=8), "body")
        self.setWidget(body)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(look.px(228))
        session.changed.connect(self._show)
        self._show()

    def _set(self, key: str, value: object, gesture: object) -> None:
        try:
            settings = self._session.experiment.settings
            changes = (
                settings.textbook(value)
                if key == "notation" and isinstance(value, str)
                else {key: value}
            )
            self._session.set(changes, gesture)
        finally:
            self._show()

    def _show(self) -> None:
        experiment = self._session.experiment
        settings = experiment.settings
        for key, field in self.fields.items():
            field.title.setText(self._declared[key].title(settings))
            field.show_value(getattr(settings, key), experiment)
            field.setVisible(self._declared[key].applies(settings))
            field.error.hide()
