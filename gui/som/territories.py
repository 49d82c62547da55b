"""Shade where each node wins, and mark the place that it is heading for."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gui.plots.axes import plot_axes
from gui.plots.geometry import rectangle
from gui.plots.plane import DataPlane, Drawing
from gui.plots.shapes import Dots, Polygon, Segments, joined, key
from gui.som.highlight import focused_node, settled_frame
from gui.widgets.job import Job
from gui.widgets.theme import faded, look
from models.language import _
from models.numeric import Floats, Ints
from models.som.learner import SomFrame
from models.som.territories import cells, destinations, outlines

MOST_NODES = 400
QUICK = 100_000  # The picture waits for the work on a table of up to this many numbers.

SampleJob = Job[tuple[object, Floats]]


class Territories:
    def __init__(self, plane: DataPlane[SomFrame]) -> None:
        self._plane = plane
        self._outlines, self._destinations = (SampleJob(plane, plane.redraw) for _job in range(2))

    def _found(self, job: SampleJob, frame: SomFrame, work: Callable[[], Floats]) -> Floats | None:
        """Go through the samples off the GUI thread. Meanwhile the run's last answer stands in."""
        subject = frame.learner, self._plane.plot_axes
        patient = self._plane.exported or frame.learner.x.size <= QUICK
        quiet_work = np.errstate(all="ignore")(lambda: (subject, work()))
        job.answer((subject, frame.state.step, frame.transient), quiet_work, patient)
        return job.latest[1] if job.latest and job.latest[0] == subject else None

    def draw_cells(self, drawing: Drawing, nodes: Floats, shades: Ints) -> None:
        scene, c = self._plane.scene, look.colours
        frame, rule, chosen = scene.frame, scene.frame.learner.rule, focused_node(scene)
        polygons: Floats | None
        if frame.learner.x.shape[1] <= 2:
            polygons = cells(nodes, rule.match, rectangle(self._plane.plot.corners))
            drawing.keys.append(key("⬠", c.muted, _("where a node wins")))
        else:  # A slice of the cells would leave samples outside their winner's.
            places = plot_axes(frame.experiment, scene.view, 2).places
            work = partial(outlines, places, frame.metrics.winners, len(nodes))
            polygons = self._found(self._outlines, frame, work)
            drawing.keys.append(key("⬠", c.muted, _("around the samples that a node wins")))
        fills = [faded(c.of_class(k), 0.1) for k in rule.classes]
        fills = fills or [faded(c.of_group(shade), 0.1) for shade in shades.tolist()]
        if chosen is not None and rule.uses_lattice and self._plane.shows("destinations"):
            pulls = frame.learner.h_around(chosen, frame.state.step + 1)
            fills = [faded(c.accent, 0.4 * h) for h in pulls.tolist()]
            text = _("darker: pulls node {number} harder").format(number=chosen + 1)
            drawing.keys[-1] = key("⬟", c.accent, text)
        for cell, fill in zip([] if polygons is None else polygons, fills, strict=False):
            drawing.under.append(Polygon(cell, fill, faded(c.muted, 0.6), tag="cell"))

    def draw_destinations(self, drawing: Drawing, nodes: Floats, size: float) -> None:
        frame, c = settled_frame(self._plane.scene), look.colours
        found = self._found(self._destinations, frame, partial(destinations, frame))
        if found is None:
            return
        known = np.isfinite(found).all(axis=1)
        places = self._plane.plot_axes.projection.project(found[known])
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
        if not known.all():
            drawing.remarks.append(_("A node without a ring has no such place."))
