"""The ways to paint the lattice. Each gives shapes and the words that explain them."""

from collections.abc import Callable
from html import escape

import numpy as np

from gui.plots.colour_scale import ColourScale, blend
from gui.plots.geometry import bounds
from gui.plots.shapes import (
    Colour,
    Dots,
    Picture,
    Segments,
    Shape,
    Tiles,
    at,
    joined,
    key,
    legend,
)
from gui.som import map_classes
from gui.som.highlight import feature_title, focused_node, highlight
from gui.som.map_area import MapArea, MapDrawing, Placement
from gui.som.map_planes import planes
from gui.widgets.names import shortened
from gui.widgets.theme import faded, look
from models.language import N_, _
from models.numeric import Floats
from models.som import measures
from models.som.learner import SomFrame

MOST_BARS = 16


def _shaded(placement: Placement, values: Floats, most: float) -> list[Shape]:
    scale = ColourScale.between(0, most)
    return [placement.tiles(scale.of(values)), *placement.bar(scale)]


def _most_distance(area: MapArea, values: Floats) -> float:
    """0 if the distances are only rounding, so that a flat map does not flicker."""
    most = float(values.max())
    return most if most > 1e-9 * np.abs(area.frame.state.weights).max() else 0.0


def u_matrix(area: MapArea) -> MapDrawing:
    metrics, placement = area.frame.metrics, area.placement()
    shapes = _shaded(placement, metrics.u_matrix, _most_distance(area, metrics.u_matrix))
    levels = np.ceil(8 * np.sqrt(metrics.hits / max(metrics.hits.max(), 1)))
    shapes += [
        Dots(
            placement.places[levels == level],
            placement.size * 0.08 * level,
            faded("white", 0.8),
            tag="hits",
        )
        for level in range(1, 9)
    ]
    return MapDrawing(
        shapes, [placement], _("Colour: mean distance to the adjacent nodes. Disc: samples won.")
    )


def u_matrix_between(area: MapArea) -> MapDrawing:
    placement = area.placement()
    places, values = measures.u_matrix_between(area.frame.state.weights, placement.lattice)
    scale = ColourScale.between(0, _most_distance(area, values))
    centres = placement.corner + places * placement.size
    shapes = [
        Tiles(
            centres, placement.size / 2, scale.of(values), placement.lattice.hexagonal, tag="tiles"
        ),
        Dots(placement.places, min(placement.size / 7, 5), "white"),
        *placement.bar(scale),
    ]
    caption = _(
        "A cell between two nodes (dots) shows their distance. Bright ridges part clusters."
    )
    return MapDrawing(shapes, [placement], caption)


def hits(area: MapArea) -> MapDrawing:
    counts, placement = area.frame.metrics.hits, area.placement()
    shapes = _shaded(placement, counts.astype(float), float(counts.max()))
    inks: list[Colour] = ["black" if bright else "white" for bright in counts > 0.6 * counts.max()]
    shapes += placement.counts(counts, inks)
    return MapDrawing(shapes, [placement], _("The number of samples that each node wins."))


def _ranges(area: MapArea) -> tuple[Floats, Floats]:
    x = area.frame.learner.x if len(area.frame.learner.x) else area.frame.state.weights
    low, high = bounds(x)
    return low, high


def node_weights(area: MapArea) -> MapDrawing:
    frame, c = area.frame, look.colours
    data = frame.experiment.data
    placement = area.placement(bar=bool(data.picture_side))
    raw = frame.experiment.scaled.to_raw(frame.state.weights)
    if data.is_colour:
        full = 255 if data.x.max(initial=0) > 1 else 1
        colours = np.column_stack([(raw / full).clip(0, 1) * 255, np.full(len(raw), 255)])
        caption = _("Each node in the colour that its weights mix: red, green and blue.")
        return MapDrawing([placement.tiles(colours.astype(int))], [placement], caption)
    shapes: list[Shape] = [placement.blank()]
    half = placement.size * (0.36 if placement.lattice.hexagonal else 0.44)
    if side := data.picture_side:
        ink = ColourScale.between(
            data.x.min(initial=0), data.x.max(initial=0), blend(c.window, c.ink)
        )
        shapes += placement.bar(ink)
        images = ink.of(raw.reshape(-1, side, side))
        shapes += [
            Picture(at(p - half, p + half), image, tag="image")
            for p, image in zip(placement.places, images, strict=True)
        ]
        return MapDrawing(
            shapes, [placement], _("Each node's weights as an image: more ink for a larger weight.")
        )
    low, high = _ranges(area)
    shares = np.nan_to_num((frame.state.weights - low) / (high - low)).clip(0.04, 1)[:, :MOST_BARS]
    thickness, keys = 1.8 * half / shares.shape[1], []
    for i, share in enumerate(shares.T):
        feet = placement.places + np.array([(i + 0.5) * thickness - 0.9 * half, 0.9 * half])
        bars = joined(np.array([feet, feet - np.outer(share, (0, 1.8 * half))]))
        shapes.append(Segments(bars, c.of_group(i), thickness * 0.85, tag="bars"))
        keys.append(key("▮", c.of_group(i), shortened(feature_title(frame, i), 16)))
    return MapDrawing(shapes, [placement], legend(keys))


def neighbourhood(area: MapArea) -> MapDrawing:
    frame, placement = area.frame, area.placement()
    middle = (
        placement.lattice.rows // 2 * placement.lattice.columns + placement.lattice.columns // 2
    )
    centre = next(
        j for j in (highlight(area.scene).winner, focused_node(area.scene), middle) if j is not None
    )
    scale = ColourScale(0, 1, blend(look.colours.window, look.colours.accent))
    shapes = [
        placement.tiles(scale.of(frame.learner.h_around(centre, frame.position.step))),
        *placement.bar(scale),
    ]
    caption = _("The pull h on each node when node {number} wins.").format(number=centre + 1)
    return MapDrawing(shapes, [placement], escape(caption))


STYLES: dict[str, tuple[str, Callable[[MapArea], MapDrawing]]] = {
    "u-matrix": (N_("U-matrix"), u_matrix),
    "u-matrix-between": (N_("U-matrix, fine"), u_matrix_between),
    "hits": (N_("Hits"), hits),
    "classes": (N_("Classes"), map_classes.classes),
    "labels": (N_("Commonest class"), map_classes.labels),
    "names": (N_("Sample names"), map_classes.names),
    "test": (N_("Test rows"), map_classes.test_rows),
    "clusters": (N_("Clusters"), map_classes.clusters),
    "planes": (N_("Component planes"), planes),
    "portraits": (N_("Nodes' weights"), node_weights),
    "neighbourhood": (N_("Neighbourhood h"), neighbourhood),
}


def styles_for(frame: SomFrame) -> list[str]:
    labelled, grouped = frame.experiment.data.y is not None, frame.learner.settings.clusters > 0
    suits = {"classes": labelled, "labels": labelled, "test": bool(frame.test), "clusters": grouped}
    return [name for name in STYLES if suits.get(name, True)]
