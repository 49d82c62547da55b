"""The chain rule in the diagram: a weight's paths with their slopes, and E against that weight."""

from functools import partial
from itertools import pairwise

import numpy as np

from gui.mlp.layout import Layout
from gui.plots import diagram
from gui.plots.geometry import line_within, rectangle
from gui.plots.shapes import Boundary, Dots, Label, Polygon, Segments, Shape, at, joined
from gui.widgets.theme import faded, look
from models.mlp.chain import Chain
from models.numeric import Floats
from models.working.digits import marked, stated
from models.working.markup import to_plain
from models.working.printing import spelled
from models.working.terms import Quantity

FEW_PATHS = 4  # Of more paths than this, only the strongest bears its slopes.
ALONG_CURVE = np.linspace(-1, 1, 17)  # the nudges that the chart of E spans


def paths(chain: Chain, layout: Layout, digits: int) -> tuple[list[Shape], list[Shape]]:
    """Return the lit paths, which go under the units, and E and the slopes, which go over them."""
    c, owner, size, error = look.colours, chain.owner, layout.size, layout.error
    across = layout.columns[-1] - layout.columns[-2]
    end = layout.place(owner)
    constant = end + np.array([-0.7 * across, size if end[1] <= error[1] else -size])
    start = layout.places[owner.layer].get(chain.source, constant)
    later = (list(column.values()) for column in layout.places[owner.layer + 2 :])
    legs = [diagram.every_link(*pair) for pair in pairwise([[start], [end], *later, [error]])]

    def label(slope: Quantity, places: Floats) -> Label:
        text = marked(slope.value, digits)
        if layout.is_large and across - size > 56 and layout.gap >= 29:
            text = f"{to_plain(slope.symbol)}\n{' '.join(spelled(slope, digits))}"
        return Label(places, text, c.accent, 11, bold=True, backed=True, rank=4, tag="slope")

    labels: dict[str, Shape] = {}
    lit: list[Shape] = [
        Segments(at(*legs), faded(c.accent, 0.45), 1.3, tag="paths"),
        Segments(legs[0], faded(c.accent, 0.3), 12, tag="focus"),
    ]
    for number in chain.ranked[: FEW_PATHS if len(chain.ranked) <= FEW_PATHS else 1]:
        path = chain.path(number)
        stops = [start, *map(layout.place, path), error]
        lit.append(Segments(joined(at(*stops)), c.accent, 3, tag="path"))
        for slope, link, leg in zip(chain.link_slopes(path), pairwise(stops), legs, strict=True):
            labels[slope.symbol] = label(slope, diagram.along(*link, 0.5, leg))
        for unit in path:
            for slope in chain.unit_slopes(unit):
                labels[slope.symbol] = layout.by(unit, label(slope, at([])), layout.gap >= 13)
    over = diagram.unit(error, size, chain.error, lit=True)
    if chain.source < 0:  # A bias has a constant input.
        over += diagram.unit(start, min(size, 28), marked(chain.first_slope().value))
    return lit, [*over, *labels.values()]


def chart(chain: Chain, corners: Floats, nudge: float, digits: int) -> list[Shape]:
    """Draw E against the weight between two corners, with its tangent and the nudged weight."""
    c, (name, slope) = look.colours, chain.nudged()
    now, nudged, *errors = map(chain.error_after, [0, nudge, *ALONG_CURVE])
    low, span = min(errors), np.ptp(errors)
    span = max(span, 1e-9 * now) or 1
    (left, top), (right, bottom) = corners
    unit = np.array([(right - left) / 2, (top - bottom) * 0.6 / span])

    def place(*points: Floats | tuple[float, float]) -> Floats:
        return np.asarray((at(*points) - (-1, low - span / 3)) * unit + (left, bottom))

    view = rectangle(at((-1, low - span / 3), (1, low + span * 4 / 3)))
    tangent = line_within(view, now, np.array([slope.value, -1]))
    weight, (centre, middle) = chain.weight(*chain.index), corners.mean(axis=0)
    axis = partial(Label, colour=c.ink, serif=True, backed=True)
    shapes: list[Shape] = [
        Polygon(rectangle(corners), c.window, c.line),
        Boundary(joined(place(np.column_stack([ALONG_CURVE, errors]))), c.ink, 2, tag="error"),
        Segments(place(tangent), c.accent, 2, dashed=True, tag="tangent"),
        Dots(place((0, now)), 9, c.ink, c.card, tag="now"),
        axis(
            at((left + 5, middle), (left + 5, top + 10)), stated(name, now, digits), anchor=(0, 0.5)
        ),
        axis(at((centre, bottom - 10)), stated(to_plain(weight.symbol), weight.value, digits)),
        *(
            axis(at((x, bottom - 10)), marked(weight.value + by, digits), size=11, rank=-1)
            for x, by in ((left + 4, -1), (right - 4, 1))
        ),
    ]
    write = partial(Label, colour=c.accent, size=12, bold=True, backed=True, rank=6)
    text = stated(to_plain(slope.symbol), slope.value, digits)
    shapes.append(write(at((centre, top + 12)), text, tag="gradient"))
    if nudge:
        step = place((0, now), (nudge, now), (nudge, nudged))
        shapes += [Segments(joined(step), c.muted, 1.3), Dots(step[2:], 13, c.accent, tag="nudged")]
        text = stated(f"Δ{name}", nudged - now, digits)
        shapes.append(
            write(step[2:], text, anchor=(0.5, 0), offset=(0, 9), orbits=(10,), tag="change")
        )
    return shapes
