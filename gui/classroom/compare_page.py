"""The runs of a comparison side by side, with their curves overlaid."""

from functools import partial
from html import escape
from typing import Any

from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from gui.classroom.comparison import Comparison
from gui.plots.curves import Chart, Curve
from gui.widgets.controls import Combo, Slider, SteadyLabel, boxed, button, column, label, row
from gui.widgets.names import data_title, setting_text
from gui.widgets.theme import look
from gui.widgets.view import View
from gui.workbench.session import Session
from gui.workbench.slots import status_html
from gui.workbench.tab import Tab
from models.language import _
from models.run.experiment import Experiment

LETTERS = "ABCD"
STOPS = 1000


def differences(experiments: list[Experiment]) -> list[str]:
    """For each run, the settings in which the runs differ."""
    declared = experiments[0].settings.declared()
    keys = [k for k in declared if len({getattr(e.settings, k) for e in experiments}) > 1]
    other_data = len({id(e.data) for e in experiments}) > 1
    return [
        ", ".join(
            [f"{_('Data')}: {data_title(e.data)}"] * other_data
            + [f"{declared[k].title(e.settings)}: {setting_text(e, k)}" for k in keys]
        )
        for e in experiments
    ]


class RunCard(QFrame):
    def __init__(self, view: View[Any], remove: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        self.view, self.title, self.status = view, SteadyLabel("status"), SteadyLabel("muted")
        self.remove = remove
        view.interactive = view.roomy = False
        view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        heading = row(self.title, column(remove, None))
        heading.setStretch(0, 1)
        layout = column(heading, view, self.status, spacing=3, margin=8)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        view.hide()  # until it has a scene


class ComparePage(QWidget):
    def __init__(self, tab: Tab, comparison: Comparison) -> None:
        super().__init__()
        self._tab, self._comparison, self._key = tab, comparison, tab.views[0].key
        self.cards: dict[Session, RunCard] = {}
        self.hint = label(style="muted", wrap=True)
        self.views = Combo(_("View to compare"), self._choose_view, letters=10)
        self.pin = button(
            _("Pin this run"), comparison.pin, _("Keep the last run, and go on changing.")
        )
        self.chart = Chart()
        self.chart.plot.setFixedHeight(look.px(120))
        self.play = button(_("Play"), comparison.toggle, _("Play or pause (Space)"), "primary")
        self.play.setFixedWidth(look.px(84))
        self.slider, self.place = Slider(_("Timeline"), STOPS + 1), label(rich=True)
        self.slider.actionTriggered.connect(self._scrub)
        self.place.setFixedWidth(look.px(170))
        heading = row(self.hint, self.views, self.pin, button(_("Stop comparing"), comparison.end))
        heading.setStretch(0, 1)
        self._row = row(spacing=8)
        transport = row(
            button("|◀", comparison.to_start, name=_("Start")),
            button("◀", comparison.back, name=_("Back")),
            self.play,
            button("▶", comparison.step, name=_("Next")),
            button("▶|", comparison.to_end, name=_("End")),
            self.slider,
            self.place,
        )
        layout = column(
            heading,
            self._row,
            boxed(column(self.chart.layout, transport, margin=8), "card"),
            spacing=8,
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)
        comparison.arranged.connect(self._arrange)
        comparison.moved.connect(self._draw)
        self._arrange()

    @property
    def _runs(self) -> list[Session]:
        """Empty once another tab's comparison has come up, and this page is on its way out."""
        return [
            run for run in self._comparison.runs if run.experiment.model.name == self._tab.model
        ]

    def _choose_view(self, key: str) -> None:
        self._key = key
        self._arrange()

    def _arrange(self) -> None:
        runs = self._runs
        kinds = {k.key: k for k in self._tab.views if all(k.suits(run.experiment) for run in runs)}
        self._key = self._key if self._key in kinds else self._tab.views[0].key
        self.views.offer([(key, _(kind.title)) for key, kind in kinds.items()], self._key)
        for run, card in list(self.cards.items()):
            if run not in runs or card.view.key != self._key:
                card.hide()
                self.cards.pop(run).deleteLater()
        names = differences([run.experiment for run in runs]) if runs else []
        for place, (run, name) in enumerate(zip(runs, names, strict=True)):
            if run not in self.cards:
                remove = button(
                    "✕",
                    partial(self._comparison.unpin, run),
                    style="flat",
                    name=_("Remove this run"),
                )
                self.cards[run] = RunCard(kinds[self._key](), remove)
                self._row.insertWidget(place, self.cards[run], 1)
            live, colour = run is runs[-1], Chart.colour(place)
            role = _("current") if live else _("pinned")
            self.cards[run].remove.setVisible(not live)
            self.cards[run].title.say(
                f'<b style="color:{colour}">{LETTERS[place]} · {role}</b> {escape(name)}'
            )
        self.pin.setEnabled(self._comparison.can_pin)
        self.hint.setText(
            _("Change a setting: the last run follows, and the pinned ones stay as they are.")
        )
        self._draw()

    def _draw(self) -> None:
        comparison, curves = self._comparison, []
        for letter, run in zip(LETTERS, self._runs, strict=False):
            if (scene := run.scene) and run in self.cards:
                self.cards[run].view.present(scene)
                self.cards[run].view.show()
                self.cards[run].status.say(status_html(self._tab, scene))
                learner, summary = scene.frame.learner, scene.summary
                name, now = next(iter(learner.measures(scene.frame.survey).items()))
                per_epoch = learner.clock.per_epoch
                words = f"{letter}: {_(self._tab.error)}"
                curves.append(
                    Curve(
                        words,
                        summary.steps / per_epoch,
                        summary.curves[name],
                        scene.frame.state.step / per_epoch,
                        now,
                    )
                )
        if len(curves) == len(comparison.runs):
            self.chart.show(curves, comparison.length, roomy=False)
        self.play.setText(_("Pause") if comparison.playing else _("Play"))
        done = _("After <b>{epochs:,.4g}</b> of {limit:,} epochs")
        self.place.setText(done.format(epochs=round(comparison.epochs, 1), limit=comparison.length))
        if not self.slider.isSliderDown():
            self.slider.setValue(round(STOPS * comparison.epochs / comparison.length))

    def _scrub(self) -> None:
        share = self.slider.sliderPosition() / STOPS
        self._comparison.pause()
        self._comparison.go_to(share * self._comparison.length)
