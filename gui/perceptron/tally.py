"""Size each sample on the data plane by the number of updates that it has made."""

import numpy as np

from gui.perceptron import labels
from gui.plots import samples
from gui.plots.plane import DataPlane, Drawing
from gui.plots.shapes import Cloud, Dots, Label, at, key
from gui.widgets.theme import look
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
    usual, scale = samples.dot_size(len(record.counts)), 1 if plane.is_large else 0.65
    area = (2 * usual + 16) ** 2 / counts.max(initial=4)  # Each update adds this to a marker.
    sizes = (scale * np.sqrt(usual**2 + area * counts)).round()
    parts = []
    for group in labels.groups(frame.experiment):
        own = np.isin(chosen, group.members, kind="table")
        parts += [
            Dots(places[own & (sizes == size)], size, group.colour, c.card, 1, group.marker)
            for size in sorted(set(sizes[own].tolist()))
        ]
    drawing.under += [Cloud.of(parts, tag="updates")] if parts else []
    for place, count, size in zip(places[:MOST_NUMBERED], counts, sizes, strict=False):
        text = f"{count:,}"
        height = min(size * 0.62, size * 1.25 / len(text))
        if height >= 8 and len(chosen) < MOST_SIZED:
            drawing.over.append(
                Label(at(place), text, c.card, height, bold=True, rank=5, gap=0, tag="count")
            )
    drawing.keys.append(key("•●", c.ink, _("size: its updates")))
    remark = _("The more updates a sample has made, the larger it is; the faint ones made none.")
    if len(chosen) == MOST_SIZED:
        remark = _("The {count:,} samples with the most updates are enlarged by their number.")
    drawing.remarks.append(remark.format(count=MOST_SIZED))
