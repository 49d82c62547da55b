"""Show a comparison in place of a tab's views, with its own buttons and timeline."""

from PySide6.QtWidgets import QWidget

from gui.classroom.compared_runs import ComparedRuns
from gui.classroom.comparison import Comparison
from gui.widgets.controls import Combo, Slider, boxed, button, column, label, row
from gui.widgets.theme import look
from gui.workbench.workbench import Workbench
from models.language import _

STOPS = 1000


class ComparePage(QWidget):
    def __init__(self, bench: Workbench, comparison: Comparison) -> None:
        super().__init__()
        self._bench, self._comparison = bench, comparison
        hint = _("Change a setting: the last run follows, and the pinned ones stay as they are.")
        adjust = bench.session.adjust
        self.views = Combo(_("View to compare"), lambda key: adjust(compared=key), letters=10)
        help = _("Keep the last run, and go on changing.")
        self.pin = button(_("Pin this run"), comparison.pin, help)
        self.runs = ComparedRuns(bench.tab, live=True, chart_height=90 if bench.presenting else 120)
        self.runs.removed.connect(comparison.unpin)
        self.runs.adjusted.connect(self._turn_results)
        self.play = button(_("Play"), comparison.toggle, _("Play or pause (Space)"), "primary")
        self.play.setFixedWidth(look.px(84))
        self.slider, self.place = Slider(_("Timeline"), STOPS + 1), label(rich=True)
        self.slider.actionTriggered.connect(self._scrub)
        self.place.setFixedWidth(look.px(170))
        stop = button(_("Stop comparing"), comparison.end)
        top = boxed(row(label(hint, "muted", wrap=True), self.views, self.pin, stop, stretch=0))
        transport = row(
            button("|◀ " + _("Start"), comparison.to_start, name=_("Start")),
            button("◀ " + _("Back"), comparison.back, name=_("Back")),
            self.play,
            button(_("Next") + " ▶", comparison.step, name=_("Next")),
            button(_("End") + " ▶|", comparison.to_end, name=_("End")),
            self.slider,
            self.place,
            margin=6,
        )
        self.setLayout(column(top, self.runs, boxed(transport, "card"), spacing=8, stretch=1))
        if bench.presenting:
            top.hide()
            transport.addWidget(self.views)
            transport.addWidget(button(_("Settings"), bench.tools.toggle_settings))
        comparison.arranged.connect(self._draw)
        comparison.moved.connect(self._draw)
        bench.pen.changed.connect(self._draw)
        self._draw()

    def _draw(self) -> None:
        comparison, bench = self._comparison, self._bench
        scenes = comparison.scenes
        if not scenes or scenes[0].experiment.model.name != bench.tab.model:
            return  # The runs are not ready, or they are another tab's.
        self.runs.present([each if self._tells_end else each.without_future() for each in scenes])
        for card in self.runs.cards:
            bench.pen.cover(card.view)
        kinds = bench.tab.views_for(*(scene.experiment for scene in scenes))
        titles = [(key, _(kind.title)) for key, kind in kinds.items()]
        self.views.offer(titles, self.runs.cards[0].view.key)
        self.pin.setEnabled(comparison.can_pin)
        self.play.setText(_("Pause") if comparison.playing else _("Play"))
        done = _("After <b>{epochs}</b> of {limit:,} epochs")
        epochs = f"{comparison.epochs:,.1f}".removesuffix(".0")
        self.place.setText(done.format(epochs=epochs, limit=self._limit))
        self.place.setFixedWidth(max(self.place.width(), self.place.sizeHint().width()))
        if not self.slider.isSliderDown():
            self.slider.setValue(round(STOPS * comparison.epochs / self._limit))

    @property
    def _tells_end(self) -> bool:
        return self._bench.session.document.is_revealed and not self._bench.presenting

    @property
    def _limit(self) -> int:
        """Return the timeline's length in epochs."""
        if not self._tells_end:
            return max([1, *(run.experiment.clock.epochs for run in self._comparison.runs)])
        return self._comparison.length

    def _turn_results(self, changes: dict[str, object]) -> None:
        """Turn all runs to one table. A click on a sample or a cell would suit only one of them."""
        if "results" in changes:
            self._bench.session.adjust(results=changes["results"], cell=None)

    def _scrub(self) -> None:
        self._comparison.go_to(self.slider.sliderPosition() / STOPS * self._limit)
