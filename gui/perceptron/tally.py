"""Size each sample on the data plane by the number of updates that it has made."""

from dataclasses import replace

import numpy as np

from gui.perceptron import labels
from gui.plots import samples
from gui.plots.plane import DataPlane, Drawing
from gui.plots.shapes import Dots, Label, at, key
from gui.widgets.theme import faded, look
from models.language import _
from models.perceptron.learner import PerceptronFrame
from models.perceptron.record import record_of

FAINT = 0.35  # This is the opacity of the samples that have made no update.
MOST_SIZED, MOST_NUMBERED = 1000, 12


def draw(plane: DataPlane[PerceptronFrame], drawing: Drawing) -> None:
    frame, c = plane.scene.frame, look.colours
    if not (record := record_of(frame.state)):
        return
    chosen = record.busiest(MOST_SIZED)
    counts, places = record.counts[chosen], plane.places_of(chosen)
    usual, scale = samples.dot_size(len(record.counts)), plane.marker_scale
    area = (2 * usual + 16) ** 2 / counts.max(initial=4)  # Each update adds this to a marker.
    sizes = (scale * np.sqrt(usual**2 + area * counts)).round()
    parts = []
    for group in labels.groups(frame.experiment):
        own = np.isin(chosen, group.members, kind="table")
        parts += [
            Dots(
                places[own & (sizes == size)],
                size,
                faded(group.colour, 0.3),
                group.colour,
                1,
                group.marker,
            )
            for size in sorted(set(sizes[own].tolist()))
        ]
        parts.append(Dots(places[own], usual * scale, group.colour, marker=group.marker))
    drawing.under += [replace(part, tag="updates") for part in parts if len(part.points)]
    numbered = places[: MOST_NUMBERED * (len(chosen) < MOST_SIZED)]
    for place, count, size in zip(numbered, counts, sizes, strict=False):
        label = Label(at(place), f"×{count:,}", c.ink, 15, (0.5, 0), (0, size / 2), bold=True)
        drawing.over.append(replace(label, rank=5, orbits=(size / 2 + 4,), tag="count"))
    drawing.keys.append(key("•●", c.ink, _("size: its updates")))
    remark = _("The more updates a sample has made, the larger it is; the faint ones made none.")
    if len(chosen) == MOST_SIZED:
        remark = _("The {count:,} samples with the most updates are enlarged by their number.")
    drawing.remarks.append(remark.format(count=MOST_SIZED))
