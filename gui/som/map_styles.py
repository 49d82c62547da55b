"""The ways to paint the lattice. Each gives shapes and the words that explain them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

import numpy as np

from gui.plots import samples
from gui.plots.colour_scale import BAR_ROOM, ColourScale, blend, rgba
from gui.plots.geometry import bounds
from gui.plots.shapes import (
    Dots,
    Picture,
    Polygon,
    Segments,
    Shape,
    Text,
    Tiles,
    at,
    joined,
    key,
    legend,
)
from gui.som.spotlight import focused_node, spotlight
from gui.widgets.names import class_title, feature_name, shortened
from gui.widgets.theme import faded, look
from gui.widgets.view import Scene
from models.data.dataset import Dataset
from models.language import N_, _
from models.numeric import Floats
from models.som import measures
from models.som.lattice import Lattice
from models.som.learner import SomFrame
from models.working.digits import brief

SomScene = Scene[SomFrame]

MOST_DETAILED = 900  # nodes that each get a drawing of their own
MOST_BARS = 16


@dataclass(frozen=True)
class Placement:
    """The lattice fitted into a box."""

    lattice: Lattice
    corner: Floats  # the first node's centre
    size: float  # from one node to the next

    @classmethod
    def within(
        cls, lattice: Lattice, left: float, top: float, width: float, height: float
    ) -> "Placement":
        span = np.ptp(lattice.places, axis=0)
        size = max(float(((width, height) / (span + np.array([1, 1.16]))).min()), 0.1)
        size = min(size, 150)
        return cls(lattice, np.array([left + width / 2, top + height / 2]) - span * size / 2, size)

    @property
    def places(self) -> Floats:
        return self.corner + self.lattice.places * self.size

    def tiles(self, colours: np.ndarray) -> Tiles:
        colours = np.broadcast_to(colours, (len(self.lattice), 4))
        return Tiles(self.places, self.size, colours, self.lattice.hexagonal, tag="tiles")

    def blank(self) -> Tiles:
        return self.tiles(rgba(look.colours.window))

    def bar(self, scale: ColourScale) -> list[Shape]:
        (_left, top), (right, bottom) = self.places.min(axis=0), self.places.max(axis=0)
        reach = max(self.size / 2, 24 - (bottom - top) / 2)
        return scale.bar(right + self.size / 2 + 8, top - reach, bottom + reach)


@dataclass(frozen=True)
class MapDrawing:
    shapes: list[Shape]
    placements: list[Placement]
    caption: str  # rich text


def _placement(scene: SomScene, width: float, height: float, bar: bool = True) -> Placement:
    room = width - BAR_ROOM if bar else width
    return Placement.within(scene.frame.learner.lattice, 0, 2, room, height - 4)


def _shaded(placement: Placement, values: Floats, most: float) -> list[Shape]:
    scale = ColourScale.between(0, most)
    return [placement.tiles(scale.of(values)), *placement.bar(scale)]


def _most_distance(scene: SomScene, values: Floats) -> float:
    """0 if the distances are only rounding, so that a flat map does not flicker."""
    most = float(values.max())
    return most if most > 1e-9 * np.abs(scene.frame.state.weights).max() else 0.0


def u_matrix(scene: SomScene, width: float, height: float) -> MapDrawing:
    survey, placement = scene.frame.survey, _placement(scene, width, height)
    shapes = _shaded(placement, survey.u_matrix, _most_distance(scene, survey.u_matrix))
    levels = np.ceil(8 * np.sqrt(survey.hits / max(survey.hits.max(), 1)))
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


def u_matrix_between(scene: SomScene, width: float, height: float) -> MapDrawing:
    placement = _placement(scene, width, height)
    places, values = measures.u_matrix_between(scene.frame.state.weights, placement.lattice)
    scale = ColourScale.between(0, _most_distance(scene, values))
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


def hits(scene: SomScene, width: float, height: float) -> MapDrawing:
    counts, placement = scene.frame.survey.hits, _placement(scene, width, height)
    shapes = _shaded(placement, counts.astype(float), float(counts.max()))
    if placement.size >= 7 * len(str(counts.max())) + 6:
        shapes += [
            Text(
                at(place),
                str(count),
                "black" if count > 0.6 * counts.max() else "white",
                min(placement.size / 2, 14),
            )
            for place, count in zip(placement.places, counts.tolist(), strict=True)
            if count
        ]
    return MapDrawing(shapes, [placement], _("The number of samples that each node wins."))


def classes(scene: SomScene, width: float, height: float) -> MapDrawing:
    survey, placement = scene.frame.survey, _placement(scene, width, height, bar=False)
    groups = samples.by_class(scene.frame.experiment.data)
    radii = placement.size * (0.2 + 0.26 * np.sqrt(survey.hits / max(survey.hits.max(), 1)))
    shapes: list[Shape] = [placement.blank()]
    done = np.zeros(len(survey.hits))
    for group in groups[:100]:
        shares = np.bincount(survey.winners[group.members], minlength=len(done)) / survey.hits.clip(
            1
        )
        for j in np.flatnonzero(shares).tolist():
            turns = 2 * np.pi * (done[j] + np.linspace(0, shares[j], 2 + int(shares[j] * 24)))
            rim = radii[j] * np.column_stack([np.sin(turns), -np.cos(turns)])
            shapes.append(Polygon(placement.places[j] + at((0, 0), rim), group.colour, tag="pie"))
        done += shares
    caption = _("The classes of the samples that each node wins.")
    return MapDrawing(shapes, [placement], f"{_class_keys(groups)}<br>{caption}")


def names(scene: SomScene, width: float, height: float) -> MapDrawing:
    survey, data = scene.frame.survey, scene.frame.experiment.data
    placement = _placement(scene, width, height, bar=False)
    groups, tints = (
        samples.by_class(data),
        np.tile(rgba(look.colours.window), (len(survey.hits), 1)),
    )
    votes = np.array(
        [np.bincount(survey.winners[g.members], minlength=len(tints)) for g in groups[:100]]
    )
    for j in np.flatnonzero(survey.hits).tolist():
        tints[j] = rgba(faded(groups[int(votes[:, j].argmax())].colour, 0.25))
    shapes: list[Shape] = [placement.tiles(tints)]
    size = float(np.clip(placement.size / 5.2, 8, 14))
    lines, letters = (
        max(int(placement.size * 0.9 / (size * 1.25)), 1),
        int(placement.size / (size * 0.54)),
    )
    order = np.argsort(survey.winners.astype(np.min_scalar_type(len(tints))), kind="stable")
    for j, won in enumerate(np.split(order, survey.hits.cumsum()[:-1])[:MOST_DETAILED]):
        if data.names or data.y is None:
            words = [data.sample_name(k) for k in won[: lines + 1].tolist()]
        else:
            counts = np.bincount(data.y[won])
            commonest = np.argsort(-counts, kind="stable")[
                : min(np.count_nonzero(counts), lines + 1)
            ]
            words = [class_title(data, data.classes[i]) for i in commonest.tolist()]
        if len(words) > lines:
            words = [*words[: lines - 1], words[lines - 1] + "…"]
        if words and letters >= 1:
            text = "\n".join(shortened(word, max(letters, 2)) for word in words)
            shapes.append(Text(at(placement.places[j]), text, look.colours.ink, size, tag="names"))
    caption = _("The samples that each node wins.")
    return MapDrawing(
        shapes, [placement], f"{_class_keys(groups)}<br>{caption}" if data.classes else caption
    )


def _class_keys(groups: list[samples.Group]) -> str:
    return legend(
        [key("■", g.colour, shortened(g.title, 20)) for g in groups[:12] if len(g.members)]
    )


def planes(scene: SomScene, width: float, height: float) -> MapDrawing:
    frame, lattice = scene.frame, scene.frame.learner.lattice
    weights, data, c = frame.state.weights, frame.experiment.data, look.colours
    count = min(
        weights.shape[1], max(10_000 // len(lattice), 1), max(int(width * height / 2600), 4)
    )
    span = np.ptp(lattice.places, axis=0) + 1
    room = width - BAR_ROOM

    def side(across: int) -> float:
        return float(
            min((room / across - 6) / span[0], (height / math.ceil(count / across) - 16) / span[1])
        )

    across = max(range(1, count + 1), key=side)
    step = np.array([room / across, height / math.ceil(count / across)])
    low, high = _ranges(scene)
    least, most = frame.experiment.scaled.to_raw(np.array([low, high]))
    shapes: list[Shape] = []
    placements = []
    for i in range(count):
        left, top = step * divmod(i, across)[::-1]
        placement = Placement.within(lattice, left + 3, top + 14, step[0] - 6, step[1] - 16)
        title = feature_name(data, i)
        ranged = f"{title}: {brief(least[i])}…{brief(most[i])}"
        letters = max(int(step[0] / 6.2), 3)
        above = (left + step[0] / 2, placement.corner[1] - placement.size / 2)
        shapes += [
            placement.tiles(ColourScale.between(low[i], high[i]).of(weights[:, i])),
            Text(
                at(above),
                ranged if len(ranged) <= letters else shortened(title, letters),
                c.ink,
                10.5,
                (0.5, 1),
            ),
        ]
        placements.append(placement)
    shapes += ColourScale.between(0, 1).bar(
        room + 6, height * 0.2, height * 0.8, (_("low"), _("high"))
    )
    caption = _("Each feature's weight, over that feature's range in the data.")
    if count < weights.shape[1]:
        caption += " " + _("The first {count} features.").format(count=count)
    return MapDrawing(shapes, placements, caption)


def _ranges(scene: SomScene) -> tuple[Floats, Floats]:
    x = scene.frame.learner.x if len(scene.frame.learner.x) else scene.frame.state.weights
    low, high = bounds(x)
    return low, high


def portraits(scene: SomScene, width: float, height: float) -> MapDrawing:
    frame, c = scene.frame, look.colours
    data = frame.experiment.data
    placement = _placement(scene, width, height, bar=bool(data.picture_side))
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
    low, high = _ranges(scene)
    shares = np.nan_to_num((frame.state.weights - low) / (high - low)).clip(0.04, 1)[:, :MOST_BARS]
    thickness, keys = 1.8 * half / shares.shape[1], []
    for i, share in enumerate(shares.T):
        feet = placement.places + np.array([(i + 0.5) * thickness - 0.9 * half, 0.9 * half])
        bars = joined(np.array([feet, feet - np.outer(share, (0, 1.8 * half))]))
        shapes.append(Segments(bars, c.of_class(i), thickness * 0.85, tag="bars"))
        keys.append(key("▮", c.of_class(i), shortened(feature_name(data, i), 16)))
    return MapDrawing(shapes, [placement], legend(keys))


def neighbourhood(scene: SomScene, width: float, height: float) -> MapDrawing:
    frame, placement = scene.frame, _placement(scene, width, height)
    middle = (
        placement.lattice.rows // 2 * placement.lattice.columns + placement.lattice.columns // 2
    )
    centre = next(
        j for j in (spotlight(scene).winner, focused_node(scene), middle) if j is not None
    )
    scale = ColourScale(0, 1, blend(look.colours.window, look.colours.accent))
    shapes = [
        placement.tiles(scale.of(frame.learner.h_around(centre, frame.position.step))),
        *placement.bar(scale),
    ]
    caption = _("The pull h on each node when node {number} wins.").format(number=centre + 1)
    return MapDrawing(shapes, [placement], escape(caption))


STYLES: dict[str, tuple[str, Callable[[SomScene, float, float], MapDrawing]]] = {
    "u-matrix": (N_("U-matrix"), u_matrix),
    "u-matrix-between": (N_("U-matrix, fine"), u_matrix_between),
    "hits": (N_("Hits"), hits),
    "classes": (N_("Classes"), classes),
    "names": (N_("Sample names"), names),
    "planes": (N_("Component planes"), planes),
    "portraits": (N_("Nodes' weights"), portraits),
    "neighbourhood": (N_("Neighbourhood h"), neighbourhood),
}


def styles_for(data: Dataset) -> list[str]:
    return [name for name in STYLES if name != "classes" or data.y is not None]
