"""File ▸ New exercise: all that a problem in a book gives, on one screen."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QPushButton, QStackedWidget, QWidget

from gui.data.samples import Samples
from gui.open_tabs import TABS, OpenTabs
from gui.widgets import controls
from gui.widgets.controls import Combo, Entry, boxed, button, column, divider, label, row
from gui.widgets.dialogs import fit_on_screen
from gui.widgets.theme import look
from gui.workbench.cells import ENTER
from gui.workbench.fields import NumberField
from gui.workbench.initial_weights import InitialWeights
from gui.workbench.panel import Foldable, Form, Panel
from gui.workbench.session import Session
from models import blank
from models.data import editing
from models.errors import COLUMNS
from models.language import N_, _
from models.run.clock import END
from models.run.declarations import Number
from models.run.experiment import Experiment
from models.run.snapshot import Snapshot, ViewState
from models.storage.document import Document, Version

FEATURES = Number(
    N_("Features"), N_("How many numbers each sample has."), low=1, high=COLUMNS.most, whole=True
)
# Besides the basic settings: those that problems in books often state
IN_SIGHT = {
    "perceptron": ["multiclass", "dead_zone"],
    "som": ["neighbourhood"],
    "mlp": ["train_bias"],
}


class Draft(Session):
    """The exercise while it is being typed, with an undo history of its own."""

    def set(self, values: Mapping[str, object], gesture: object = None) -> None:
        """Choosing LVQ brings a column for the labels."""
        data = self.experiment.source
        if values.get("lvq") and data.y is None:
            data = data.labelled([1] * len(data), (1, 2))
        self.edit(self.experiment.edited(values, data), gesture)

    def edit(self, experiment: Experiment, gesture: object = None) -> None:
        experiment = experiment.edited({}, editing.in_numeric_order(experiment.source))
        experiment = blank.with_units_for_classes(experiment, self.experiment)
        super().edit(blank.with_zeros_for_new_weights(experiment, self.experiment), gesture)


class Page(QWidget):
    """One model's exercise."""

    finished = Signal()

    def __init__(self, tabs: OpenTabs, model: str) -> None:
        super().__init__()
        self.draft = draft = Draft(tabs.worker, Snapshot(blank.blank_exercise(model)), self)
        form, panel = Form(draft, self), Panel()
        self.fields, self.features = form.fields, NumberField(FEATURES, self._set_features)
        self.samples = samples = Samples(draft)
        self.weights = weights = InitialWeights(draft, label(_("Initial weights"), "heading"))
        others = [key for key in form.others if key not in IN_SIGHT[model]]
        self.more = Foldable(draft, "more", _("More settings"), boxed(column(*form.lines(others))))
        textbook, *basic = form.lines(form.basic + IN_SIGHT[model])
        targets = boxed(row(label(_("Targets")), None, samples.targets))
        panel.fill(textbook, self.features, targets, divider(), *basic, divider(), self.more)
        targets.setVisible(draft.experiment.settings.takes_targets)
        help = _("Remove the rows of the selected cells.")
        remove = button(_("Remove rows"), samples.remove_rows, help)
        tools = remove, samples.paste_button, samples.transpose_button
        tables = column(row(label(_("Samples"), "heading"), None, *tools), samples, weights)
        tables.setStretch(1, 1)
        tables.setStretch(2, 1)
        card = boxed(column(panel, margin=3), "card")
        card.setFixedWidth(look.px(256))
        self.setLayout(row(card, tables, spacing=12))
        self._all_fields = [*form.fields.values(), self.features]
        for field in self._all_fields:
            if isinstance(field, NumberField) and field.slider:
                field.slider.hide()
        for entry in self.findChildren(Entry):
            entry.keeps_focus = True
        self.setTabOrder(samples.transpose_button, samples.grid)
        self.setTabOrder(samples.grid, weights.kind)
        samples.grid.finished.connect(self._go_to_weights)
        weights.grid.finished.connect(self.finished)
        draft.changed.connect(self._show)
        form.show()
        self._show()

    def _show(self) -> None:
        experiment = self.draft.experiment
        self.features.show_value(len(experiment.source.features), experiment)

    def _set_features(self, value: object, gesture: object) -> None:
        experiment = self.draft.experiment
        data = editing.with_features(experiment.source, FEATURES.checked("features", value))
        self.draft.edit(experiment.edited({}, data))

    def _go_to_weights(self) -> None:
        self.weights.grid.setFocus()
        self.weights.grid.setCurrentIndex(self.weights.grid.model().index(0, 0))

    def move_on(self, control: QWidget) -> None:
        """Enter goes through the settings in sight, and then to the samples."""
        if any(f.editor is control and f.error.isVisible() for f in self._all_fields):
            return
        following = control.nextInFocusChain()
        while following and following is not control:
            if isinstance(following, Entry | Combo) and following.isVisible():
                break
            following = following.nextInFocusChain()
        if following and self.isAncestorOf(following) and not self.weights.isAncestorOf(following):
            following.setFocus(Qt.FocusReason.TabFocusReason)
        else:
            self.samples.grid.setFocus()

    def finish_typing(self) -> bool:
        """Take all that is being typed, and return whether it could be taken."""
        errors = [self.samples.error, self.weights.error, *(f.error for f in self._all_fields)]
        for error in errors:
            error.hide()
        for cells in (self.samples, self.weights):
            cells.grid.finish_typing()
        self.window().setFocus()
        return all(error.isHidden() for error in errors)

    @property
    def is_begun(self) -> bool:
        data = self.samples.data
        return blank.has_typed_weights(self.draft.experiment) or bool(data.x.any()) or len(data) > 1


class NewExercise(QDialog):
    def __init__(self, parent: QWidget, tabs: OpenTabs) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("New exercise"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._tabs, self._stack = tabs, QStackedWidget()
        self._pages: dict[str, Page] = {}
        self.models = Combo(_("Model"), self._choose, letters=16)
        self.models.offer(((model, _(tab.title)) for model, tab in TABS.items()), tabs.model)
        self.start = button(_("Show the steps"), self._start, "Ctrl+Enter", "primary")
        hint = _("Enter moves on. Type or paste a matrix such as [0.2 0.6; 0.8 0.4] into a cell.")
        self._cancel = button(_("Cancel"), self.reject)
        footer = row(label(hint, "muted", wrap=True), self._cancel, self.start)
        footer.setStretch(0, 1)
        header = row(label(_("Model")), self.models, None)
        self.setLayout(column(header, self._stack, footer, spacing=8, margin=12))
        fit_on_screen(self, 880, 540)
        keys = QKeySequence.StandardKey
        for key, act in (
            ("Ctrl+Return", self._start),
            ("Ctrl+Enter", self._start),
            (keys.Undo, lambda: self.page.draft.undo()),
            ("Ctrl+Shift+Z", lambda: self.page.draft.redo()),
            ("Ctrl+Y", lambda: self.page.draft.redo()),
        ):
            QShortcut(QKeySequence(key), self).activated.connect(act)
        controls.on_delete_key(self, lambda: self.page.samples.delete())
        self._choose(tabs.model)
        self.page.fields["notation"].editor.setFocus()

    @property
    def page(self) -> Page:
        page = self._stack.currentWidget()
        assert isinstance(page, Page)
        return page

    def _choose(self, model: str) -> None:
        """Show a model's page. Each keeps what has been typed for it."""
        if model not in self._pages:
            self._pages[model] = page = Page(self._tabs, model)
            self._stack.addWidget(page)
            page.finished.connect(self.start.setFocus)
            page.draft.changed.connect(self._show)
            self.setTabOrder(page.weights.grid, self.start)
            self.setTabOrder(self.start, self._cancel)
            self.setTabOrder(self._cancel, self.models)
        self._stack.setCurrentWidget(self._pages[model])
        self._show()

    def _show(self) -> None:
        self.start.setEnabled(len(self.page.samples.data) > 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        control = self.focusWidget()
        if event.key() not in ENTER or control is None:
            super().keyPressEvent(event)
        elif isinstance(control, QPushButton):
            control.click()
        else:
            self.page.move_on(control)

    def _start(self) -> None:
        if self.page.finish_typing() and self.start.isEnabled():
            snapshot = Snapshot(self.page.draft.experiment, END, ViewState(central="steps"))
            self.accept()
            self._tabs.resume(Version(snapshot, Document(kept=None), by_hand=True))

    def reject(self) -> None:
        self.page.finish_typing()
        begun = any(page.is_begun for page in self._pages.values())
        question = _("Discard the exercise that you have typed?")
        if not begun or controls.confirm(self, question, _("Discard"), _("Keep typing")):
            super().reject()

    def done(self, result: int) -> None:
        for page in self._pages.values():
            page.draft.close()
        super().done(result)
