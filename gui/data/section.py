"""Show the Data part of the settings panel."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from gui.widgets.controls import Combo, boxed, button, column, label, row
from gui.widgets.names import data_facts, data_title
from gui.workbench.fields import NumberField
from gui.workbench.panel import Foldable
from gui.workbench.session import Session
from models.commands.starting import starting_view
from models.data.generators import PATTERNS, generate
from models.data.photo_colours import sampling_note
from models.data.ready import READY
from models.data.scaling import suggested_scaling
from models.errors import InputError
from models.language import N_, _
from models.run.declarations import Number
from models.run.shared_settings import SCALING, SEED, stops
from models.run.snapshot import Snapshot
from models.storage.document import Version

OPEN = "open a table"  # This stands in place of a ready set's key.
RECIPE = {
    "size": Number(
        N_("Size"), N_("The number of samples."), low=1, high=1_000_000, whole=True,
        slider=(4, 6, 10, 20, 30, 40, 60, 80, 100, 160, 200, 300, 500, 1000, 2000, 5000),
    ),
    "noise": Number(
        N_("Noise"), N_("The deviation of the scatter that is added to each sample."),
        low=0, high=1000, slider=(*stops(0, 0.1, 0.01), *stops(0.15, 0.8, 0.05)),
    ),
    "seed": replace(SEED, help=N_("Another seed gives other samples of the same shape.")),
}  # fmt: skip


class DataSection(QWidget):
    def __init__(
        self, session: Session, open_file: Callable[[], None], edit: Callable[[], None]
    ) -> None:
        super().__init__()
        self._session, self._open_file = session, open_file
        self.sets = Combo(_("Data"), self._choose, _("Choose ready data. The settings stay."))
        self.facts = label(style="muted", wrap=True)
        self.fields = {
            key: NumberField(each, partial(self._vary, key)) for key, each in RECIPE.items()
        }
        fields = boxed(column(*self.fields.values()))
        self.recipe = Foldable(session, "recipe", _("Size, noise and seed"), fields)
        self.table = button(_("Table"), edit, _("See and type the data."), "link")
        heading = row(label(_("Data"), "heading"), None, self.table)
        self.setLayout(column(heading, self.sets, self.facts, self.recipe, spacing=4))
        session.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        experiment = self._session.experiment
        data, needs_labels = experiment.source, experiment.settings.needs_labels
        ready = {key: each for key, each in READY.items() if each.labelled or not needs_labels}
        titles = {each.title: key for key, each in ready.items()}
        current = titles.get(data.title) if data.builtin and not data.edited else None
        is_exercise = data.builtin and data.title not in titles  # Its title is its example's.
        title = _("The example's own") if is_exercise else data_title(data)
        own = [(None, title)] if current is None else []
        options = [*own, *((key, _(each.title)) for key, each in ready.items())]
        self.sets.offer([*options, (OPEN, _("Open a table…"))], current)
        facts = data_facts(data)
        if (scaling := experiment.settings.scaling) != "none":
            facts.append(_("scaling: {kind}").format(kind=_(SCALING.options[scaling]).lower()))
        outdated = data.edited and any(data.note == each.note for each in READY.values())
        note = "" if outdated else sampling_note(data) or data.word(data.note)
        self.facts.setText("\n".join(filter(None, (" · ".join(facts), note))))
        self.recipe.setVisible(bool(data.recipe and data.recipe.shape in PATTERNS))
        for key, field in self.fields.items() if data.recipe else ():
            field.show_value(getattr(data.recipe, key), experiment)

    def _choose(self, key: str | None) -> None:
        if key == OPEN:
            self._show()
            self._open_file()
        elif key:
            data, session = READY[key].load(), self._session
            scaling = "none" if data.picture_side else suggested_scaling(data)
            try:
                experiment = session.experiment.with_other_data(data, scaling)
            except InputError as error:
                session.noticed.emit(str(error))
                self._show()
                return
            view, pinned = session.wanted.view.for_other_data(), session.wanted.pinned
            first, usual = starting_view(experiment), starting_view(session.experiment).central
            if view.central == usual and view.central != first.central:
                view = replace(view, central=first.central, side=first.side)
            session.resume(Version.ready_made(Snapshot(experiment, view=view, pinned=pinned)))
            session.notice_new_weights()

    def _vary(self, key: str, value: object, gesture: object) -> None:
        experiment = self._session.experiment
        assert experiment.data.recipe
        recipe = replace(experiment.data.recipe, **{key: RECIPE[key].checked(key, value)})
        if recipe != experiment.data.recipe:
            data = replace(generate(recipe), test=experiment.source.test)
            self._session.edit(experiment.edited({}, data), gesture)
