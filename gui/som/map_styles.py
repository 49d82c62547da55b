"""These are the ways to paint the lattice. Each gives shapes and the words that explain them."""

from collections.abc import Callable
from html import escape

import numpy as np

from gui.plots import samples
from gui.plots.colour_scale import ColourScale, blend
from gui.plots.geometry import bounds
from gui.plots.shapes import (
    Cloud,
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
    marker,
)
from gui.som import map_classes
from gui.som.highlight import feature_title, marked_nodes
from gui.som.map_area import MapArea, MapDrawing, Placement
from gui.som.map_planes import planes
from gui.widgets.names import shortened
from gui.widgets.theme import LIGHT, faded, look
from models.language import N_, _
from models.numeric import Floats
from models.som import measures
from models.som.learner import SomFrame

MOST_BARS = 16
LEAST_FOR_CLASS = 26  # A smaller tile has no room for a class's mark.


def _shaded(placement: Placement, values: Floats, most: float) -> list[Shape]:
    scale = ColourScale.between(0, most)
    return [placement.tiles(scale.of(values)), *placement.bar(scale)]


def _most_distance(area: MapArea, values: Floats) -> float:
    """Return the largest distance, or 0 if it is only rounding, which would flicker."""
    most = float(values.max())
    return most if most > 1e-9 * np.abs(area.frame.state.weights).max() else 0.0


def u_matrix(area: MapArea) -> MapDrawing:
    metrics, placement = area.frame.metrics, area.placement()
    shapes = _shaded(placement, metrics.u_matrix, _most_distance(area, metrics.u_matrix))
    levels = np.ceil(8 * np.sqrt(metrics.hits / max(metrics.hits.max(), 1)))
    data = area.frame.experiment.data
    by_class = data.y is not None and placement.size >= LEAST_FOR_CLASS
    least, growth = (0.22, 0.06) if by_class else (0, 0.08)
    sizes = {level: placement.size * (least + growth * level) for level in range(1, 9)}
    for level, size in sizes.items():
        shapes.append(
            Dots(placement.places[levels == level], size, faded("white", 0.85), tag="hits")
        )
    caption = _("Colour: mean distance to the adjacent nodes. Disc: samples won.")
    if by_class:
        classes = area.frame.learner.node_classes(metrics)
        marks = [
            Dots(
                placement.places[(levels == level) & (classes == k)],
                sizes[level] * 0.56,
                LIGHT.of_class(k),
                marker=marker(k),
            )
            for level, k in sorted(set(zip(levels.tolist(), classes.tolist(), strict=True)))
            if level and k >= 0
        ]
        shapes.append(Cloud.of(marks, tag="classes"))
        keys = legend(samples.keys(samples.by_class(data)))
        caption = f"{keys}<br>{caption} " + _("Mark: their commonest class.")
    return MapDrawing(shapes, [placement], caption)


def u_matrix_between(area: MapArea) -> MapDrawing:
    placement = area.placement()
    places, values = measures.u_matrix_between(area.frame.state.weights, placement.lattice)
    scale = ColourScale.between(0, _most_distance(area, values))
    centres, colours = placement.corner + places * placement.size, scale.of(values)
    shapes = [
        Tiles(centres, placement.size / 2, colours, placement.lattice.hexagonal, tag="tiles"),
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


def node_weights(area: MapArea) -> MapDrawing:
    frame, c = area.frame, look.colours
    data = frame.experiment.data
    placement = area.placement(bar=bool(data.picture_side))
    raw = frame.experiment.scaled.to_raw(frame.state.weights)
    if data.is_colour:
        colours = np.insert(data.as_rgb(raw), 3, 255, axis=1)
        caption = _("Each node in the colour that its weights mix: red, green and blue.")
        return MapDrawing([placement.tiles(colours)], [placement], caption)
    shapes: list[Shape] = [placement.blank()]
    half = placement.size * (0.36 if placement.lattice.hexagonal else 0.44)
    if side := data.picture_side:
        least, most = data.x.min(initial=0), data.x.max(initial=0)
        ink = ColourScale.between(least, most, blend(c.window, c.ink))
        shapes += placement.bar(ink)
        images = ink.of(raw.reshape(-1, side, side))
        for place, image in zip(placement.places, images, strict=True):
            shapes.append(Picture(at(place - half, place + half), image, tag="image"))
        caption = _("Each node's weights as an image: more ink for a larger weight.")
        return MapDrawing(shapes, [placement], caption)
    low, high = bounds(frame.learner.x if len(frame.learner.x) else frame.state.weights)
    shares = np.nan_to_num((frame.state.weights - low) / (high - low)).clip(0.04, 1)[:, :MOST_BARS]
    thickness, keys = 1.8 * half / shares.shape[1], []
    for i, share in enumerate(shares.T):
        feet = placement.places + np.array([(i + 0.5) * thickness - 0.9 * half, 0.9 * half])
        bars = joined(np.array([feet, feet - np.outer(share, (0, 1.8 * half))]))
        shapes.append(Segments(bars, c.of_group(i), thickness * 0.85, tag="bars"))
        keys.append(key("▮", c.of_group(i), shortened(feature_title(frame, i), 16)))
    return MapDrawing(shapes, [placement], legend(keys))


def neighbourhood(area: MapArea) -> MapDrawing:
    frame, placement, lattice = area.frame, area.placement(), area.frame.learner.lattice
    centre = next((node for node, _colour, _tag in marked_nodes(area.scene)), lattice.middle)
    scale = ColourScale(0, 1, blend(look.colours.window, look.colours.accent))
    pulls = frame.learner.h_around(centre, frame.position.step)
    shapes = [placement.tiles(scale.of(pulls)), *placement.bar(scale)]
    caption = _("The pull h on each node when node {number} wins.").format(number=centre + 1)
    return MapDrawing(shapes, [placement], escape(caption))


STYLES: dict[str, tuple[str, Callable[[MapArea], MapDrawing]]] = {
    "node-classes": (N_("Node classes"), map_classes.labels),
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
    suits = {"classes": labelled, "test": bool(frame.test), "clusters": grouped}
    rule = frame.learner.rule
    suits |= {"node-classes": rule.supervised, "labels": labelled and not rule.supervised}
    suits |= dict.fromkeys(["u-matrix", "u-matrix-between", "neighbourhood"], rule.uses_lattice)
    return [name for name in STYLES if suits.get(name, True)]
