"""Shade where each node wins, and mark the place that it is heading for."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gui.plots.axes import plot_axes
from gui.plots.geometry import rectangle
from gui.plots.plane import DataPlane, Drawing
from gui.plots.shapes import Dots, Polygon, Segments, joined, key
from gui.som.highlight import settled_frame
from gui.widgets.job import Job
from gui.widgets.theme import faded, look
from models.language import _
from models.numeric import Floats, Ints
from models.som.learner import SomFrame
from models.som.territories import cells, destinations, outlines

MOST_NODES = 400
MOST_LIVE = 36  # In fast play, the picture does not wait for the work on more nodes than this,
QUICK = 100_000  # and it never waits for the work on a table of more numbers than this.

SlowWork = Job[tuple[object, Floats]]


def _hurried(frame: SomFrame) -> bool:
    return frame.transient and len(frame.state.weights) > MOST_LIVE


class Territories:
    def __init__(self, plane: DataPlane[SomFrame]) -> None:
        self._plane = plane
        self._cells, self._destinations = (SlowWork(plane, plane.redraw) for _job in range(2))

    def _found(self, job: SlowWork, frame: SomFrame, work: Callable[[], Floats]) -> Floats | None:
        """Do the work off the GUI thread. Meanwhile the run's last answer stands in."""
        subject = frame.learner, self._plane.plot_axes
        patient = self._plane.exported or (frame.learner.x.size <= QUICK and not _hurried(frame))
        job.answer((subject, frame.state.step, frame.transient), lambda: (subject, work()), patient)
        return job.latest[1] if job.latest and job.latest[0] == subject else None

    def draw_cells(self, drawing: Drawing, nodes: Floats, shades: Ints, chosen: int | None) -> None:
        scene, c = self._plane.scene, look.colours
        frame, rule = scene.frame, scene.frame.learner.rule
        hurried, key_text = _hurried(frame), _("where a node wins")
        work = partial(cells, nodes, rule.match, rectangle(self._plane.plot.corners))
        if is_flattened := frame.learner.x.shape[1] > 2:  # A slice would leave samples outside.
            places = plot_axes(frame.experiment, scene.view, 2).places
            work = partial(outlines, places, frame.metrics.winners, len(nodes))
            key_text = _("around the samples that a node wins")
        polygons = self._found(self._cells, frame, work) if hurried or is_flattened else work()
        drawing.keys.append(key("⬠", c.muted, key_text))
        if polygons is None:
            return
        if hurried:  # Fast play has time only for the borders of so many cells.
            rims = polygons[np.isfinite(polygons[:, 0, 0])].swapaxes(0, 1)
            borders = joined(np.vstack([rims, rims[:1]]))
            drawing.under.append(Segments(borders, faded(c.muted, 0.35), tag="borders"))
            return
        fills = [faded(c.of_class(k), 0.1) for k in rule.classes]
        fills = fills or [faded(c.of_group(shade), 0.1) for shade in shades.tolist()]
        if chosen is not None and rule.uses_lattice and self._plane.shows("destinations"):
            pulls = frame.learner.h_around(chosen, frame.state.step + 1)
            fills = [faded(c.accent, 0.4 * h) for h in pulls.tolist()]
            text = _("more purple: pulls node {number} harder").format(number=chosen + 1)
            drawing.keys[-1] = key("⬟", c.accent, text)
        for cell, fill in zip(polygons, fills, strict=True):
            drawing.under.append(Polygon(cell, fill, faded(c.muted, 0.6), tag="cell"))

    def draw_destinations(self, drawing: Drawing, nodes: Floats, size: float) -> None:
        frame, c = settled_frame(self._plane.scene), look.colours
        found = self._found(self._destinations, frame, partial(destinations, frame))
        weights = frame.state.weights * np.nan if found is None else found
        known = np.isfinite(weights).all(axis=1)
        places = self._plane.plot_axes.projection.project(weights[known])
        ways, width = joined(np.array([nodes[known], places])), max(min(size / 9, 2.2), 1)
        drawing.over += [
            Segments(ways, c.error, width, dashed=size > 12, tag="ways"),
            Dots(places, size * 0.3, c.error, tag="destinations"),
            Dots(places, size * 1.45, None, c.error, width),
        ]
        drawing.keys.append(key("⊙", c.error, _("where a node is heading")))
        settings = frame.learner.settings
        if frame.learner.rule.supervised:
            text = _("A node heads for where the pulls of its class and the others' pushes cancel.")
        elif settings.has_neighbours:
            text = _("A node heads for the mean of the samples that pull it, weighted by h.")
        else:
            text = _("A node heads for the mean of the samples that it wins.")
        drawing.remarks.append(text)
        if settings.normalise:
            drawing.remarks.append(_("That place is scaled to length 1."))
        if found is not None and not known.all():
            drawing.remarks.append(_("A node without a ring has no such place."))
