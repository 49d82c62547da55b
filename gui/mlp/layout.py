"""Where the diagram's units stand, and where their numbers go."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from gui.plots import diagram
from gui.plots.shapes import Label, at
from models.mlp.learner import Mlp
from models.mlp.units import Unit
from models.numeric import Floats

PLAIN, PICTURE, SMALL = 46, 68, 30  # the largest sizes of a unit
STACKED = 56  # With this gap between units, their numbers go above them, off the links.
ON_RIM = np.array([-0.46, 0.28])
NOWHERE = np.full(2, np.nan)


class Layout:
    """Column 0 has the inputs. `wanted` gives the rows that must be shown, by column."""

    def __init__(
        self,
        learner: Mlp,
        room: Floats,
        is_large: bool,
        wanted: dict[int, int],
        pictured: bool,
        with_error: bool,
    ) -> None:
        (width, height), top = room, 24 * is_large
        self.room, self.is_large, self._pictured = room, is_large, pictured
        counts = [learner.units[0].inputs.features, *(rows for rows, _columns in learner.shapes)]
        most, pixels = int((height - top) // 19), learner.data.picture_side
        rows = [diagram.shown_units(count, most, wanted.get(i)) for i, count in enumerate(counts)]
        pitch, largest = (height - top) / max(map(len, rows[bool(pixels) :])), float(PLAIN)
        if pictured:
            largest = min(PICTURE, width / len(counts) / 2.3)
            gap = next((gap for gap in (STACKED, 18) if pitch - gap >= PLAIN - 8), 0)
            largest = min(largest, pitch - gap)
        elif with_error:  # Each unit's slope needs room above it.
            largest = float(np.clip(pitch - 30, 22, 38))
        self.size = size = min(pitch - 3, largest if is_large else SMALL)
        self.gap = pitch - size
        self.stacked = is_large and self.gap >= STACKED - 1e-9
        # A name in a picture's corner would hide too much of a small one, or of a curve.
        self.names_beside = pictured and (size < SMALL or not is_large or learner.x.shape[1] != 2)
        margin = 44 if self.stacked or counts[-1] == 1 else 112
        left = size / 2 + 60 + 20 * self.names_beside
        self.columns = np.linspace(left, width - margin, len(counts))
        self.error = np.array([width - size / 2 - 2, (top + height) / 2])
        if with_error:  # E gets a column of its own.
            self.columns = np.linspace(size / 2 + 2, self.error[0], len(counts) + 1)[:-1]
        self.places = [
            dict(zip(shown, diagram.spread(len(shown), x, top, height, 230), strict=True))
            for shown, x in zip(rows, self.columns, strict=True)
        ]
        ends = [list(column.values()) for column in self.places]
        self.image_side = (80 if is_large else 56) if pixels else 0
        self.image = np.array([self.image_side / 2 + 8, self.error[1]])
        if pixels:  # The inputs are one image, with a single line to each unit.
            cells = (np.indices((pixels, pixels)).reshape(2, -1).T[:, ::-1] + 0.5) / pixels - 0.5
            self.places[0] = dict(enumerate(self.image + cells * self.image_side))
            self.columns[0], ends[0] = self.image[0], [self.image]
        self.links = [diagram.every_link(*pair) for pair in pairwise(ends)]
        self.units = [u for u in learner.units if u.row in self.places[u.layer + 1]]
        self.left_out = sum(counts) - sum(map(len, self.places))

    def place(self, unit: Unit) -> Floats:
        """Return a unit's centre, which is NaN, and so not drawn, if the unit is left out."""
        return np.asarray(self.places[unit.layer + 1].get(unit.row, NOWHERE))

    def bias_place(self, unit: Unit, radius: float) -> Floats:
        """A bias sits on a round unit's rim, but outside a picture, where it is not a sample."""
        is_square = self._pictured and not (self.image_side and unit.layer)
        way = (-self.size / 2 - radius, self.size / 2 - radius)
        return np.asarray(self.place(unit) + (way if is_square else ON_RIM * self.size))

    def has_room_above(self, unit: Unit) -> bool:
        return self.stacked or len(self.places[unit.layer + 1]) == 1

    def by(self, unit: Unit, label: Label, above: bool = False) -> Label:
        """Put a label above a unit if there is room, or else beside it."""
        away = self.size / 2
        label = replace(label, points=at(self.place(unit)), orbits=(away + 3,))
        if above or self.has_room_above(unit):
            return replace(label, anchor=(0.5, 1), offset=(0, -away - 2))
        return replace(label, anchor=(0, 0.5), offset=(away + 4, 0))
