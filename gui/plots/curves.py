"""Draw the run's measures over time."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject

from gui.plots.canvas import Plot
from gui.plots.shapes import Dots, Segments, Shape, at, joined, key, legend
from gui.widgets.controls import SteadyLabel, column, row
from gui.widgets.theme import faded, look
from gui.widgets.view import FrameT, View
from models.language import N_, _
from models.numeric import Floats, Ints
from models.run.timeline import Summary
from models.working.digits import stated

ERRORS = {"wrong", "quantization_error"}  # Test rows add a curve to their chart.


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


class Chart:
    """The curves of a chart share a scale, and have their legend above them."""

    def __init__(self) -> None:
        self.plot = Plot(_("Curves"))
        self.plot.setMouseEnabled(False, False)
        self.plot.getPlotItem().layout.setContentsMargins(1, look.px(7), 1, 1)  # The top tick fits.
        self.legend = SteadyLabel("muted")
        self.layout = column(self.legend, self.plot, spacing=0)

    @staticmethod
    def colour(place: int) -> str:
        return look.colours.of_class(place) if place else look.colours.accent

    def show(self, curves: list[Curve], last: float, is_large: bool, digits: int) -> None:
        self.plot.setVisible(bool(curves))
        self.legend.setVisible(bool(curves))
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
        pairs = (row(a.layout, b.layout) for a, b in (self.charts[:2], self.charts[2:]))
        self.setLayout(column(*pairs))
        for chart in self.charts:
            chart.plot.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enlarge a chart on a double click, or bring the others back."""
        if event.type() != QEvent.Type.MouseButtonDblClick:
            return False
        place = [chart.plot.viewport() for chart in self.charts].index(watched)
        self.adjust(chart=place if self.scene.view.chart is None else None)
        return True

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
        errors = self._errors()
        return [
            errors
            if errors and ERRORS & chart.keys()
            else [
                self.curve(_(label), summary.steps, summary.curves[name], now[name])
                for name, label in chart.items()
            ]
            for chart in self.measures()
        ]

    def _errors(self) -> list[Curve]:
        """Return the training and test errors, or nothing if the test error is not known."""
        frame, summary = self.scene.frame, self.scene.summary
        if frame.test is None or math.isnan(summary.curves["test_error"][0]):
            return []
        labels, times = (_("training error"), _("test error")), 1
        if frame.test.counts_mistakes:
            labels, times = (_("training, % wrong"), _("test, % wrong")), 100
        parts = ("training_error", frame.training), ("test_error", frame.test)
        return [
            self.curve(label, summary.steps, times * summary.curves[name], times * score.error)
            for label, (name, score) in zip(labels, parts, strict=True)
        ]

    def draw(self) -> None:
        frame, charts = self.scene.frame, self.curves()
        if errors := self._errors():
            charts = [errors, *(c for c in charts if not c or c[0].label != errors[0].label)]
        alone = self.scene.view.chart
        if alone is not None and alone < len(charts) and charts[alone]:
            charts = [charts[alone]]
        charts = charts[: 4 if self.is_large else 2]
        last = active_steps(self.scene.summary) / frame.learner.clock.per_epoch
        for i, chart in enumerate(self.charts):
            curves = charts[i] if i < len(charts) else []
            chart.show(curves, last, self.is_large, self.scene.view.digits)
