"""A component plane shows one feature's weight at every node, in the data's own units."""

import math
from html import escape

import numpy as np

from gui.plots.colour_scale import BAR_ROOM, ColourScale, range_ends
from gui.plots.shapes import Label, Picture, Shape, at, elided
from gui.som.highlight import feature_title
from gui.som.map_area import MapArea, MapDrawing, Placement
from gui.widgets.theme import look
from models.language import _
from models.som.measures import usual_range

LEAST_AREA = 6000  # of a plane with its title and scale
ONE_PLANE = "plane-"  # and the feature's number, in the view state


def chosen_feature(style: str, features: int) -> int | None:
    return next((i for i in range(features) if style == f"{ONE_PLANE}{i + 1}"), None)


def _plane_colours(area: MapArea, feature: int) -> tuple[np.ndarray, ColourScale, tuple[str, str]]:
    """Return the nodes' colours, their scale, and the numbers at its ends."""
    frame = area.frame
    weights, units = frame.state.weights[:, feature], frame.experiment.scaled
    low, high = usual_range(weights)
    least, most = range_ends(*np.array([low, high]) * units.unit[feature] + units.offset[feature])
    scale = ColourScale.between(low, high)
    if scale.high == low:  # All are alike, and so have one colour.
        most = least
    else:
        least = f"≤{least}" if weights.min() < low else least
        most = f"≥{most}" if weights.max() > high else most
    return scale.of(weights), scale, (least, most)


def _fitted_title(place: tuple[float, float], text: str, size: float, width: float) -> Label:
    """Return a title that is made smaller, and then shorter until it fits."""
    title = Label(at(place), text, look.colours.ink, size, (0.5, 1), rank=1, tag="title")
    while title.extent[0] > width * look.scale and title.size > 10:
        title.size -= 1
    title.text = elided(text, title.size, width)
    return title


def one_plane(area: MapArea, feature: int) -> MapDrawing:
    colours, scale, ends = _plane_colours(area, feature)
    size = float(np.clip(area.height / 26, 11, 20))
    width = area.width - max(BAR_ROOM, 26 + 7.5 * max(map(len, ends)))
    top = size * 1.5
    placement = Placement.within(area.frame.learner.lattice, 0, top, width, area.height - top - 2)
    name = feature_title(area.frame, feature)
    title = _fitted_title((width / 2, placement.box[0, 1] - 3), name, size, width)
    shapes = [placement.tiles(colours), title, *placement.bar(scale, ends)]
    return MapDrawing(shapes, [placement], _("Each node's weight, in the data's own units."))


def planes(area: MapArea) -> MapDrawing:
    frame, lattice, c = area.frame, area.frame.learner.lattice, look.colours
    features, room = frame.state.weights.shape[1], np.array([area.width, area.height])
    count = min(features, max(40_000 // len(lattice), 1), max(int(room.prod() / LEAST_AREA), 2))
    size = float(np.clip(math.sqrt(room.prod() / count) / 12, 9.5, 15))  # of the text
    span, margins = np.ptp(lattice.places, axis=0) + 1, (10, size * 2.8 + 16)

    def cell(across: int) -> np.ndarray:
        return np.array([area.width / across, area.height / math.ceil(count / across)])

    def fit(across: int) -> tuple[bool, float]:
        return cell(across)[0] >= 9 * size, ((cell(across) - margins) / span).min()

    across = max(range(1, count + 1), key=fit)
    shapes: list[Shape] = []
    placements = []
    for i in range(count):
        left, top = cell(across) * divmod(i, across)[::-1]
        width, height = cell(across) - margins
        placement = Placement.within(lattice, left + 5, top + size * 1.3 + 2, width, height)
        (start, above), (end, below) = placement.box
        middle, half = (start + end) / 2, max(end - start, min(width, 9 * size)) / 2
        colours, scale, (low, high) = _plane_colours(area, i)
        start, end, figures = middle - half, middle + half, min(size, 3 * half / len(low + high))
        shapes += [
            placement.tiles(colours),
            _fitted_title((middle, above - 1), feature_title(frame, i), size, width),
            Picture(at((start, below + 3), (end, below + 8)), scale.table[None], True, tag="bar"),
            Label(at((start, below + 8)), low, c.muted, figures, (0, 0), tag="low"),
            Label(at((end, below + 8)), high, c.muted, figures, (1, 0), tag="high"),
        ]
        placements.append(placement)
    caption = _("Each feature's weight, in the data's own units.")
    if count < features:
        caption += " " + _("The first {count} features.").format(count=count)
    return MapDrawing(shapes, placements, escape(caption))
