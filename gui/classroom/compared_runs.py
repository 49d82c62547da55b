"""Show runs side by side at equal sizes, with their curves in one chart."""

from collections.abc import Sequence
from html import escape
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from gui.plots.curves import Chart, Curve, active_steps, error_curves
from gui.widgets.controls import SteadyLabel, boxed, button, column, row
from gui.widgets.names import data_title
from gui.widgets.theme import look
from gui.widgets.view import AnyScene, View
from gui.workbench.slots import status_html
from gui.workbench.tab import Tab
from models.language import _
from models.run.experiment import Experiment
from models.run.setting_texts import setting_text

LETTERS = "ABCD"


def differences(experiments: Sequence[Experiment]) -> list[str]:
    """Name for each run the data and the settings in which the runs differ."""
    declared = experiments[0].settings.declared()
    keys = [k for k in declared if len({getattr(e.settings, k) for e in experiments}) > 1]
    other_data = any(e.source is not experiments[0].source for e in experiments)
    names = []
    for each in experiments:
        parts = [f"{_('Data')}: {data_title(each.data)}"] if other_data else []
        parts += [f"{declared[k].title(each.settings)}: {setting_text(each, k)}" for k in keys]
        names.append(", ".join(parts))
    return names


class RunsChart(Chart):
    @staticmethod
    def colour(place: int) -> str:
        """Return a run's colour. It differs from those of the first two classes."""
        c = look.colours
        return (c.accent, c.trail, c.classes[3], c.ink)[place]


class RunCard(QFrame):
    def __init__(self, view: View[Any]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.view, self.title, self.status = view, SteadyLabel("status"), SteadyLabel("muted")
        self.remove = button(_("Remove"), None, style="tool", name=_("Remove this run"))
        policy = self.remove.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.remove.setSizePolicy(policy)
        view.interactive = view.is_large = False
        view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        heading = row(self.title, column(self.remove, None), stretch=0)
        self.setLayout(column(heading, view, self.status, spacing=3, margin=8, stretch=1))


class ComparedRuns(QWidget):
    removed = Signal(int)
    adjusted = Signal(object)  # It passes on what a run's view asks to have changed.

    def __init__(self, tab: Tab, live: bool, chart_height: int = 120) -> None:
        """Make an empty row of runs. If it is not `live`, it is a picture and has no buttons."""
        super().__init__()
        self._tab, self._live = tab, live
        self.cards: list[RunCard] = []
        self.chart, self._row = RunsChart(SteadyLabel("muted")), row(spacing=8)
        self.chart.plot.setFixedHeight(look.px(chart_height))
        chart = boxed(column(self.chart.box, margin=8), "card")
        self.setLayout(column(self._row, chart, spacing=8, stretch=0))

    def present(self, scenes: Sequence[AnyScene]) -> None:
        """Show the runs. The last scene is the current run's, and says which view is compared."""
        experiments = [scene.experiment for scene in scenes]
        kind = self._tab.views_for(*experiments).get(scenes[-1].view.compared, self._tab.views[0])
        if [type(card.view) for card in self.cards] != [kind] * len(scenes):
            self._make_cards(kind, len(scenes))
        names, curves, last = differences(experiments), [], 0.0
        by_test = all(map(error_curves, scenes))  # Runs are judged on test rows if all have some.
        for place, (card, scene, name) in enumerate(zip(self.cards, scenes, names, strict=True)):
            heading = LETTERS[place]
            if self._live:
                heading += " · " + (_("current") if scene is scenes[-1] else _("pinned"))
            colour = self.chart.colour(place)
            card.title.say(f'<b style="color:{colour}">{heading}</b> {escape(name)}')
            card.status.say(status_html(scene))
            card.view.present(scene)
            curves.append(self._curve(LETTERS[place], scene, by_test))
            last = max(last, scene.frame.learner.clock.epoch(active_steps(scene.summary)))
        self.chart.show(curves, last, is_large=False, digits=scenes[-1].view.digits)
        self._level()

    def _make_cards(self, kind: type[View[Any]], count: int) -> None:
        for card in self.cards:
            card.hide()
            card.deleteLater()
        self.cards = [RunCard(kind()) for _run in range(count)]
        for place, card in enumerate(self.cards):
            self._row.addWidget(card, 1)
            card.remove.setVisible(self._live and place < count - 1)
            card.remove.clicked.connect(lambda _checked=False, at=place: self.removed.emit(at))
            card.view.adjusted.connect(self.adjusted)
            card.show()
        if layout := self.layout():
            layout.activate()

    def _curve(self, letter: str, scene: AnyScene, by_test: bool) -> Curve:
        learner, summary = scene.frame.learner, scene.summary
        name, now = next(iter(learner.measures(scene.frame.metrics).items()))
        epochs = summary.steps / learner.clock.per_epoch
        epoch = scene.frame.state.step / learner.clock.per_epoch
        curve = Curve(self._tab.error_name(scene), epochs, summary.curves[name], epoch, now)
        curve = error_curves(scene)[-1] if by_test else curve
        return curve._replace(label=f"{letter}: {curve.label}")

    def _level(self) -> None:
        """Give matching labels the same height in every card, so that the plots are equal."""
        for fellows in zip(*(card.findChildren(SteadyLabel) for card in self.cards), strict=False):
            height = max(each.height() for each in fellows)
            for each in fellows:
                each.setFixedHeight(height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._level()
