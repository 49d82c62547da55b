"""What each unit sees: its output over the plane, or its weights as an image."""

from functools import lru_cache, partial

import numpy as np

from gui.mlp.layout import Layout
from gui.mlp.units import groups, node_names
from gui.plots import samples
from gui.plots.colour_scale import ColourScale, blend, range_ends
from gui.plots.geometry import bounds, cell_centres, rectangle
from gui.plots.shapes import Dots, Picture, Polygon, Segments, Shape, Text, at, joined
from gui.widgets.theme import Colours, look
from gui.widgets.view import Scene
from models.language import _
from models.mlp.learner import Mlp, MlpFrame
from models.numeric import Floats
from models.run.experiment import Experiment

SMALL, LARGE = 24, 72  # cells along each side of a picture
MOST_DOTS = 400
MARGIN = 0.08  # A curve keeps this share of the height free above and below it.
UNDER_SAMPLES, IN_UNIT = 110, 215  # a picture's opacity, of 255


@lru_cache(maxsize=2)
def _shades(colours: Colours) -> np.ndarray:
    return blend(colours.negative, colours.card, colours.positive)


def unit_outputs(frame: MlpFrame, points: Floats) -> Floats:
    """Return a row for each unit, and then for each input, with its output at each point."""
    inputs, *layers = frame.learner.respond(frame.state, points)
    return np.hstack([*layers, inputs]).T


def scale_for(learner: Mlp, node: int, values: Floats) -> ColourScale:
    """Span what a unit can put out. If that has no bounds, 0 is in the middle."""
    function = learner.rule.hidden if node < len(learner.units) else "linear"
    largest = 1.0 if function == "tanh" else float(np.abs(values).max()) or 1.0
    ends = (0.0, 1.0) if function == "sigmoid" else (-largest, largest)
    if learner.output_units[0].number <= node < len(learner.units):
        is_free = learner.rule.output == "linear" and learner.data.targets is not None
        ends = (values.min(), values.max()) if is_free else (learner.low, 1.0)
    return ColourScale(*ends, _shades(look.colours))


@lru_cache(maxsize=2)
def _box(experiment: Experiment) -> Floats:
    """Return the lowest and the highest corner of what the pictures show."""
    x = experiment.scaled.x
    low, high = bounds(x).clip(-1e150, 1e150)
    span = np.where(high > low, high - low, (high - low).max() or 1.0)
    span = np.full_like(span, span.max()) if span.max() < 8 * span.min() else span
    reach = 0.8 if len(x) <= samples.MOST_NAMED else 0.56
    return np.asarray((low + high) / 2 + np.outer([-reach, reach], span))


def _height(scale: ColourScale, outputs: Floats) -> Floats:
    return np.interp(np.nan_to_num(outputs), (scale.low, scale.high), (MARGIN, 1 - MARGIN))


class UnitPictures:
    """A node is a unit's number. The inputs are numbered after the units."""

    def __init__(self, scene: Scene[MlpFrame]) -> None:
        self._frame, self._learner = scene.drawn, scene.frame.learner
        self.names = node_names(self._learner)
        self._features = len(self._learner.data.features)
        self._side = self._learner.data.picture_side
        self._outputs: dict[int, Floats] = {}
        # A single sample is an exercise in arithmetic, and spans no plane.
        self.of_outputs = self._features <= 2 and len(self._learner.x) > 1
        self.of_weights = bool(self._side and len(self._learner.x))

    def has(self, node: int) -> bool:
        return self.of_outputs or (self.of_weights and node < self._learner.shapes[0][0])

    def sentence(self) -> str:
        if self.of_weights:
            return _("Ink on a blue pixel raises that unit's sum, and on an orange one lowers it.")
        if not self.of_outputs:
            return ""
        if self._features == 1:
            return _("Each curve is that unit's output as the feature grows.")
        return _("Each square is that unit's output over the plane: blue is high, orange is low.")

    def _values(self, node: int, cells: int) -> Floats:
        if self._side:
            weights = self._learner.planes(self._frame.state.weights, 0)[node, 1:]
            return np.flipud(np.reshape(weights, (self._side, self._side)))
        if cells not in self._outputs:
            points = cell_centres(_box(self._frame.experiment), cells).reshape(-1, self._features)
            self._outputs[cells] = unit_outputs(self._frame, points)
        return np.asarray(self._outputs[cells][node]).reshape([cells] * self._features)

    def _painted(self, node: int, box: Floats, cells: int) -> tuple[Shape, ColourScale]:
        """Fill a box, which is given by its bottom left and its top right corner."""
        values = self._values(node, cells)
        scale = scale_for(self._learner, len(self.names) if self._side else node, values)
        if self._features == 1:
            along = (np.arange(cells) + 0.5) / cells
            curve = box[0] + np.column_stack([along, _height(scale, values)]) * (box[1] - box[0])
            return Segments(joined(curve), look.colours.accent, 2, tag="curve"), scale
        image = scale.of(values)
        image[..., 3] = 255 if self._side else IN_UNIT if cells == SMALL else UNDER_SAMPLES
        return Picture(box, image, smooth=not self._side, tag="sees"), scale

    def unit(self, node: int, place: Floats, layout: Layout, lit: bool) -> list[Shape]:
        """Draw a unit as its picture. The name is in a corner, or else beside it."""
        c, size = look.colours, layout.size
        name = Text(
            at(place),
            self.names[node],
            c.ink,
            12 if layout.names_beside else min(7 + size / 8, 15),
            serif=True,
        )
        name.anchor, name.offset, name.backed = (0, 0), (3 - size / 2, 1 - size / 2), True
        if layout.names_beside:
            name.anchor, name.offset = (1, 0.5), (-size / 2 - 4, 0)
        box = place + at((-size, size), (size, -size)) / 2
        return [
            Dots(at(place), size, None, tag="unit"),  # The pen's marks hold on to it.
            Polygon(rectangle(box), c.card),
            self._painted(node, box, SMALL)[0],
            Polygon(rectangle(box), None, c.accent if lit else c.muted, 3 if lit else 1),
            name,
        ]

    def enlarged(self, node: int, corner: Floats, side: float) -> list[Shape]:
        """Draw a large picture from its top left corner, with the samples and its scale's ends."""
        c, count = look.colours, len(self._learner.x)
        box = corner + at((0, side), (side, 0))
        picture, scale = self._painted(node, box, LARGE)
        card = Polygon(rectangle(box + at((-4, 4), (4, -23))), c.card, c.line)
        title = Text(at(box[1] - (side / 2, 11)), self.names[node], c.ink, 16, serif=True)
        shapes = [card, picture, Polygon(rectangle(box), None, c.muted), title]
        size = samples.dot_size(min(count, MOST_DOTS)) * min(side / 300, 1) + 1
        # On a curve, samples with numeric targets would look as if they were fitted exactly.
        is_dotted = self._features == 2 or self._learner.data.targets is None
        for group in groups(self._frame.experiment) if self.of_outputs and is_dotted else ():
            x = self._learner.x[group.members[:: count // MOST_DOTS + 1]]
            low, high = _box(self._frame.experiment)
            shares = (x - low) / (high - low)
            if self._features == 1:
                outputs = unit_outputs(self._frame, x)[node]
                shares = np.column_stack([shares, _height(scale, outputs)])
            places = box[0] + shares * (box[1] - box[0])
            shapes.append(Dots(places, size, group.colour, c.card, 0.8, group.marker, tag="seen"))
        least, most = range_ends(scale.low, scale.high)
        ends = partial(Text, size=12, tag="end")
        if self._features == 1:
            low, high = box[0] + at((3, -MARGIN * side), (3, (MARGIN - 1) * side))
            return [
                *shapes,
                *(
                    ends(at(p), t, c.muted, anchor=(0, 0.5))
                    for p, t in ((low, least), (high, most))
                ),
            ]
        shapes.append(ends(at(corner), f"■ {least}", c.negative, anchor=(0, 1)))
        return [*shapes, ends(at(box[1]), f"{most} ■", c.positive, anchor=(1, 1))]

    def image_of(self, x: Floats, centre: Floats, side: float) -> list[Shape]:
        """Draw an input of pixels, which is given in the model's units."""
        c, count, raw = look.colours, self._side or 1, self._frame.experiment.scaled.to_raw(x)
        ink = ColourScale.between(raw.min(), raw.max(), blend(c.card, c.ink))
        box = at(centre - side / 2, centre + side / 2)
        image = Picture(box, ink.of(raw).reshape(count, count, 4), tag="image")
        return [image, Polygon(rectangle(box), None, c.muted)]
