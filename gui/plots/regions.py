"""Draw where each class wins, as parts of a plane or as bands along an axis."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gui.plots import samples
from gui.plots.axes import PlotAxes
from gui.plots.canvas import Plot
from gui.plots.geometry import common_part, rectangle
from gui.plots.plane import Drawing
from gui.plots.shapes import Label, Polygon, Segments, Shape, at, joined
from gui.widgets.names import shortened
from gui.widgets.theme import faded, look
from models.data.dataset import Dataset
from models.data.projection import Projection
from models.language import _
from models.numeric import Floats, Ints

TINT = 0.11  # A region has this opacity.


def winning_parts(corners: Floats, projection: Projection, planes: Floats) -> list[Floats]:
    """Return for each unit's plane the polygon where its sum is largest.

    The first wins a tie. The polygons reach past the view, so that only true borders show.
    """
    box = rectangle(corners + np.outer([-0.1, 0.1], corners[1] - corners[0]))
    rows = np.array([np.append(*projection.cut(plane[0], plane[1:])) for plane in planes])
    parts = []
    for j, row in enumerate(rows):
        leads = row - rows
        repeated = not leads[:j].any(axis=1).all()
        parts.append(at([]) if repeated else common_part(box, leads[:, 0], leads[:, 1:]))
    return parts


def borders(parts: list[Floats]) -> Floats:
    return at([], *(joined(at(part, part[:1])) for part in parts))


def tinted(parts: list[Floats]) -> list[Shape]:
    return [
        Polygon(part, faded(look.colours.of_class(j), TINT), tag="region")
        for j, part in enumerate(parts)
    ]


class Band(NamedTuple):
    start: float
    end: float
    colour: str
    title: str = ""


def class_bands(data: Dataset) -> list[Band]:
    return [Band(i, i + 1, g.colour, g.title) for i, g in enumerate(samples.by_class(data))]


def within_bands(data: Dataset, classes: Ints, clearness: Floats) -> Floats:
    """Place each sample in its winner's band, by how clearly it wins, from 0 to 1."""
    listed = {name: i for i, name in enumerate(data.listed_classes())}
    starts = np.array([listed[name] for name in data.classes])
    return np.asarray(starts[classes] + 0.1 + 0.8 * clearness)


def unnumbered(plot_axes: PlotAxes) -> PlotAxes:
    """Return the view with no numbers along the bands, where they would be taken for outputs."""
    return replace(plot_axes, units=((0.0, 0.0), *plot_axes.readings[1:]))


def band_ends(bands: list[Band], places: Floats) -> Floats:
    """Return places that keep all the bands in view."""
    return at([(x, y) for x in (bands[0].start, bands[-1].end) for y in places[:1, 1]])


def draw_bands(drawing: Drawing, bands: list[Band], plot: Plot, titled: bool, filled: bool) -> None:
    (left, bottom), (right, top) = plot.corners
    ink, letters = look.colours.ink, int(1 / plot.pixel[0] / 7)
    for i, (start, end, colour, title) in enumerate(bands):
        if title and letters > 1 and titled:
            place, words = at(((start + end) / 2, top)), shortened(title, letters)
            drawing.over.append(Label(place, words, ink, 12, (0.5, 0), backed=True, rank=2))
        if i:
            border = at((start, bottom), (start, top))
            drawing.under.append(Segments(border, ink, 1.5, tag="boundary"))
        if filled:
            start, end = start if i else left, end if i < len(bands) - 1 else right
            corners = at((start, bottom), (end, top))
            drawing.under.append(Polygon(rectangle(corners), faded(colour, TINT), tag="band"))
    drawing.remarks.append(_("Each sample lies in the class that the model gives it."))
