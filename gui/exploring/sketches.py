"""Draw the small picture of a run's end."""

import numpy as np

from gui.plots.colour_scale import ColourScale, rgba
from gui.plots.geometry import rectangle
from gui.plots.shapes import Dots, Picture, Polygon, Segments, Shape, at, marker
from gui.widgets.theme import faded, look
from models.exploring.sketch import Sketch
from models.numeric import Floats
from models.run.scores import UNKNOWN

TINT = 70  # A region has this opacity, of 255.


def crosses(places: Floats, size: float) -> Shape:
    return Dots(places, size, look.colours.error, marker="x", tag="diverged")


def sketch_shapes(sketch: Sketch | None, corner: Floats, side: float) -> list[Shape]:
    """Draw a square picture from its top left corner. A run that diverged is a cross."""
    c, box = look.colours, corner + at((0, side), (side, 0))
    frame = Polygon(rectangle(box), None, c.line)
    if sketch is None:
        return [crosses(at(box.mean(axis=0)), side / 3), frame]

    def placed(shares: Floats) -> Floats:
        return np.asarray(box[0] + np.nan_to_num(shares) * (box[1] - box[0]))

    shapes: list[Shape] = []
    if sketch.shades is not None:
        scale = ColourScale.between(sketch.shades.min(), sketch.shades.max())
        shapes.append(Picture(box, scale.of(sketch.shades[::-1]), tag="u-matrix"))
    if sketch.regions is not None:
        image = np.array([rgba(colour) for colour in c.classes])[sketch.regions % len(c.classes)]
        image[..., 3] = np.where(sketch.regions == UNKNOWN, 0, TINT)
        shapes.append(Picture(box, image, smooth=True, tag="regions"))
    dots, size = placed(sketch.dots), side / (8 if len(sketch.dots) <= 16 else 26) + 0.5
    if sketch.classes is None or sketch.wrong is None:
        shapes.append(Dots(dots, size * 0.8, faded(c.neutral, 0.6)))
    else:
        for i in np.unique(sketch.classes).tolist():
            shapes.append(Dots(dots[sketch.classes == i], size, c.of_class(i), marker=marker(i)))
        shapes.append(Dots(dots[sketch.wrong], size * 1.5 + 2, None, c.accent, 1, tag="wrong"))
    if sketch.lines is not None:
        shapes.append(Segments(placed(sketch.lines), c.ink, tag="mesh"))
    if sketch.nodes is not None and len(sketch.nodes) <= 16:
        shapes.append(Dots(placed(sketch.nodes), side / 14, c.ink))
    return [*shapes, frame]
