"""Draw the whole run as a bar to scrub, with the error curve in it."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt, Signal

from gui.plots.canvas import Canvas
from gui.plots.curves import active_steps
from gui.plots.shapes import Dots, Polygon, Segments, Shape, Text, at
from gui.widgets.controls import describe
from gui.widgets.theme import faded, look
from gui.widgets.view import AnyScene
from models.language import _
from models.numeric import Floats
from models.run.clock import Clock, Position

MARGIN = 8
TAIL = 0.15  # A tail in which nothing moves gets this share of the bar.
EARLY_EPOCHS = 5  # While the end is not told, the scale is logarithmic after about this many.
KNOTS = 24
FEW_PHASES = 150  # Scrubbing stops at each of the first phases, and later only at whole steps.


@lru_cache(maxsize=4)
def _to_the_limit(clock: Clock, right: float) -> tuple[list[float], list[float]]:
    """Spread all the allowed epochs along the bar, so that it does not tell when the run ends."""
    epochs = np.geomspace(EARLY_EPOCHS, EARLY_EPOCHS + max(clock.epochs, 1), KNOTS)
    phases = (epochs - EARLY_EPOCHS) * clock.phases_per_epoch
    return phases.tolist(), np.linspace(MARGIN, right, KNOTS).tolist()


class TimelineBar(Canvas):
    scrubbed = Signal(object)  # It sends a Position.

    def __init__(self, to_limit: bool) -> None:
        """Make the bar. With `to_limit` it spans all the epochs, whenever the run ends."""
        super().__init__()
        self._to_limit = to_limit
        self._scene: AnyScene | None = None
        self._pointer = self._now = 0.0
        self._dragged_on: tuple[list[float], list[float]] = [0], [0]
        self.setMinimumHeight(look.px(26))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        describe(self, _("Timeline"), _("Click or drag to go anywhere in the run."))
        self.resized.connect(self._draw)
        self.clicked.connect(self._press)
        self.dragged.connect(self._drag)

    def present(self, scene: AnyScene) -> None:
        """Show the scene. A passing frame is drawn only if it moves the knob by half a pixel."""
        self._scene = scene
        frame = scene.frame
        if not frame.transient or abs(self._place(scene, frame.position) - self._now) > 0.5:
            self._draw()

    def _place(self, scene: AnyScene, position: Position) -> float:
        done = scene.frame.learner.clock.phases_done(position)
        return float(np.interp(done, *self._scale(scene)))

    def _scale(self, scene: AnyScene) -> tuple[list[float], list[float]]:
        """Return counts of phases, and the places on the bar where they lie."""
        clock, summary = scene.frame.learner.clock, scene.summary
        last, right = max(clock.phases_done(summary.end), 1), self.room[0] - MARGIN
        if self._to_limit or not scene.revealed:
            return _to_the_limit(clock, right)
        active = clock.phases_done(clock.after(active_steps(summary)))
        if active >= last:
            return [0, last], [MARGIN, right]
        return [0, active, last], [MARGIN, right - TAIL * (right - MARGIN), right]

    def _draw(self) -> None:
        if not (scene := self._scene):
            return
        c, clock, summary = look.colours, scene.frame.learner.clock, scene.summary
        phases, places = self._scale(scene)
        floor = self.room[1] - 8
        errors = np.nan_to_num(next(iter(summary.curves.values())), posinf=0)
        if scene.quiz:
            errors = np.zeros_like(errors)
        done = summary.steps * clock.phases + summary.steps // clock.per_epoch
        xs = np.interp(done, phases, places)
        curve = np.column_stack([xs, floor - (floor - 2) * (errors / (errors.max() or 1))])
        start, computed = (MARGIN, floor), self._place(scene, clock.after(summary.computed))
        now = self._now = self._place(scene, scene.frame.position)
        shapes: list[Shape] = [
            Polygon(at(start, curve, (xs[-1], floor)), faded(c.accent, 0.2), tag="curve"),
            Segments(at(start, (places[-1], floor)), c.line, 3),
            Segments(at(start, (computed, floor)), faded(c.accent, 0.45), 3, tag="computed"),
        ]
        if len(places) == 3:
            middle = at(((places[1] + places[2]) / 2, floor / 2))
            shapes += [
                Segments(at((places[1], 0), (places[1], floor)), c.muted, dashed=True),
                Text(middle, _("no change"), c.muted, 11, tag="tail"),
            ]
        shapes += [
            Segments(at((now, 0), (now, floor)), c.accent, 2),
            Dots(at((now, floor)), 14, c.accent, tag="now"),
        ]
        self.show_shapes(shapes)

    def _press(self, point: Floats) -> None:
        if self._scene:  # The scale stays for the whole drag, which may reveal the end.
            self._pointer, self._dragged_on = 0.0, self._scale(self._scene)
            self._drag(point)

    def _drag(self, by: Floats) -> None:
        self._pointer += by[0]
        if scene := self._scene:
            clock, (phases, places) = scene.frame.learner.clock, self._dragged_on
            position = clock.nth_phase(round(float(np.interp(self._pointer, places, phases))))
            if clock.phases_done(position) > FEW_PHASES:
                position = max(position, Position(position.step, clock.phases))
            self.scrubbed.emit(position)
