"""Draw the run's measures over time."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from gui.plots.canvas import Plot
from gui.plots.legend import Legend
from gui.plots.shapes import Dots, Segments, Shape, at, joined, key, legend
from gui.widgets.controls import SteadyLabel, column
from gui.widgets.theme import faded, look
from gui.widgets.view import FrameT, Scene, View
from models.language import N_, _
from models.numeric import Floats, Ints
from models.run.timeline import Summary
from models.working.digits import stated

ERRORS = {"wrong", "quantization_error"}  # Test rows add a curve to their chart.
LEAST_CHART = 190, 125  # A chart with its axes and legend needs this much room.
GAP = 6


class Curve(NamedTuple):
    label: str
    epochs: Floats
    values: Floats
    epoch: float  # The frame is at this epoch.
    now: float


def active_steps(summary: Summary) -> int:
    """Return the steps before a long tail in which nothing moves, or all of them."""
    still = summary.still_from
    return max(still if still and 2 * still < summary.end.step else summary.end.step, 1)


def error_curves(scene: Scene[FrameT]) -> list[Curve]:
    """Return the training and test errors, or nothing if the test error is not known."""
    frame, summary = scene.frame, scene.summary
    if frame.test is None or math.isnan(summary.curves["test_error"][0]):
        return []
    labels, times = (_("training error"), _("test error")), 1
    if frame.test.counts_mistakes:
        labels, times = (_("training, % wrong"), _("test, % wrong")), 100
    per_epoch = frame.learner.clock.per_epoch
    epochs, epoch = summary.steps / per_epoch, frame.state.step / per_epoch
    parts = ("training_error", frame.training), ("test_error", frame.test)
    return [
        Curve(label, epochs, times * summary.curves[name], epoch, times * score.error)
        for label, (name, score) in zip(labels, parts, strict=True)
    ]


class Chart:
    """The curves of a chart share a scale, and have their legend above them."""

    def __init__(self, legend: SteadyLabel | None = None) -> None:
        self.plot = Plot(_("Curves"))
        self.plot.setMouseEnabled(False, False)
        self.box = QWidget()
        self.legend = legend or Legend(self.box)
        self.box.setLayout(column(self.legend, self.plot, spacing=0))

    @staticmethod
    def colour(place: int) -> str:
        return look.colours.of_class(place) if place else look.colours.accent

    def show(self, curves: list[Curve], last: float, is_large: bool, digits: int) -> None:
        self.box.setVisible(bool(curves))
        if not curves:
            return
        shapes: list[Shape] = []
        keys, bounds = [], [at((0, 0), (last, 0))]
        for i, curve in enumerate(curves):
            colour = self.colour(i)
            points = np.column_stack([curve.epochs, curve.values])
            points = points[np.isfinite(curve.values) & (curve.epochs <= last)]
            now = at((min(curve.epoch, last), curve.now))
            past = points[: np.searchsorted(points[:, 0], now[0, 0])]
            shapes += [
                Segments(joined(points), faded(colour, 0.3), tag="curve"),
                Segments(joined(at(past, now)), colour, 1.8),
                Dots(now, 7, colour, tag="now"),
            ]
            keys.append(key("━", colour, stated(curve.label, curve.now, digits)))
            bounds.append(points)
        self.plot.frame_points(at(*bounds), 0.05, equal=False)
        self.plot.name_axes(_("epochs") if is_large else "", "", is_large)
        self.plot.over.show_shapes(shapes)
        self.legend.say(legend(keys))


class Curves(View[FrameT]):
    key = "curves"
    title = N_("Curves")

    def __init__(self) -> None:
        super().__init__()
        self.charts = [Chart() for _each in range(4)]
        self._table = QGridLayout(self)
        self._table.setContentsMargins(0, 0, 0, 0)
        self._table.setSpacing(GAP)
        self._arranged = 0, 0
        self._shown: list[int] = []  # These are the charts that have room, by their numbers.
        for chart in self.charts:
            chart.box.setParent(self)
            chart.box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            chart.plot.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enlarge a chart on a double click, or bring the others back."""
        if event.type() != QEvent.Type.MouseButtonDblClick:
            return False
        place = [chart.plot.viewport() for chart in self.charts].index(watched)
        self.adjust(chart=self._shown[place] if self.scene.view.chart is None else None)
        return True

    def tables(self) -> list[str]:
        return ["curves", "weight-curves"]

    def measures(self) -> tuple[dict[str, str], ...]:
        """Return for each chart the names of its measures, with their labels."""
        raise NotImplementedError

    def curve(self, label: str, steps: Ints, values: Floats, now: float) -> Curve:
        frame = self.scene.frame
        per_epoch = frame.learner.clock.per_epoch
        return Curve(label, steps / per_epoch, values, frame.state.step / per_epoch, now)

    def curves(self) -> list[list[Curve]]:
        frame, summary = self.scene.frame, self.scene.summary
        now = frame.learner.measures(frame.metrics) | frame.rates
        errors = error_curves(self.scene)
        return [
            errors
            if errors and ERRORS & chart.keys()
            else [
                self.curve(_(label), summary.steps, summary.curves[name], now[name])
                for name, label in chart.items()
            ]
            for chart in self.measures()
        ]

    def draw(self) -> None:
        frame, charts = self.scene.frame, self.curves()
        if errors := error_curves(self.scene):
            charts = [errors, *(c for c in charts if not c or c[0].label != errors[0].label)]
        self._shown = [i for i, curves in enumerate(charts) if curves]
        if (alone := self.scene.view.chart) in self._shown:
            self._shown = [alone]
        del self._shown[self._arrange(len(self._shown)) :]
        last = active_steps(self.scene.summary) / frame.learner.clock.per_epoch
        for place, chart in enumerate(self.charts):
            curves = charts[self._shown[place]] if place < len(self._shown) else []
            chart.show(curves, last, self.is_large, self.scene.view.digits)

    def _arrange(self, wanted: int) -> int:
        """Lay out as many of the charts as can be read in the room, and return their number."""
        titles = 25 * self.is_large
        across, down = (
            min(max(room // look.px(least + titles), 1), 2)
            for room, least in zip((self.width(), self.height()), LEAST_CHART, strict=True)
        )
        if across == 1:
            down = max(self.height() // look.px(LEAST_CHART[1] + titles), 1)
        count = min(wanted, across * down, 4 if self.is_large else 2)
        if (count, across) != self._arranged:
            self._arranged = count, across
            for place, chart in enumerate(self.charts):
                self._table.removeWidget(chart.box)
                if place < count:
                    span = across if place == count - 1 and not place % across else 1
                    self._table.addWidget(chart.box, *divmod(place, across), 1, span)
        return count

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()
