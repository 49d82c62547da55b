"""All styles of the map share the area to draw in, the lattice's place in it, and the borders."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from gui.plots.colour_scale import BAR_ROOM, ColourScale, rgba
from gui.plots.shapes import Colour, Label, Segments, Shape, Text, Tiles, at, pen
from gui.widgets.theme import faded, look
from gui.widgets.view import Scene
from models.numeric import Floats, Ints
from models.som.lattice import Lattice
from models.som.learner import SomFrame

MOST_DETAILED = 900  # nodes that each get a drawing of their own
MOST_BADGES = 30


@dataclass
class Badge(Label):
    """A badge is a number on a disc, whose rim has the label's colour."""

    @property
    def extent(self) -> tuple[float, float]:
        side = self.size / 0.6 * look.scale
        return side, side

    def write(self, painter: QPainter, box: QRectF) -> None:
        painter.setPen(pen(self.colour, 2.5))
        painter.setBrush(QColor(look.colours.ink))
        painter.drawEllipse(box)
        Text(self.points, self.text, look.colours.card, self.size, bold=True).write(painter, box)


@dataclass(frozen=True)
class Placement:
    """This is where the lattice lies once it is fitted into a box."""

    lattice: Lattice
    corner: Floats  # the first node's centre
    size: float  # from one node to the next

    @classmethod
    def within(
        cls, lattice: Lattice, left: float, top: float, width: float, height: float
    ) -> "Placement":
        span = np.ptp(lattice.places, axis=0)
        room = np.array([width, height]) / (span + np.array([1, 1.16 if lattice.hexagonal else 1]))
        size = float(np.clip(room.min(), 0.1, 150))
        return cls(lattice, np.array([left + width / 2, top + height / 2]) - span * size / 2, size)

    @property
    def places(self) -> Floats:
        return self.corner + self.lattice.places * self.size

    @property
    def box(self) -> Floats:
        """Return the top left and the bottom right corner."""
        reach = self.size * np.array([0.5, 0.58 if self.lattice.hexagonal else 0.5])
        return at(self.places.min(axis=0) - reach, self.places.max(axis=0) + reach)

    def tiles(self, colours: np.ndarray) -> Tiles:
        colours = np.broadcast_to(colours, (len(self.lattice), 4))
        return Tiles(self.places, self.size, colours, self.lattice.hexagonal, tag="tiles")

    def blank(self) -> Tiles:
        return self.tiles(rgba(look.colours.window))

    def tinted(self, kinds: Ints, palette: tuple[str, ...], opacity: float = 0.3) -> Tiles:
        """Return each node's tile in the colour of its class or cluster. −1 stands for none."""
        c = look.colours
        tints = np.array([rgba(faded(colour, opacity)) for colour in palette])
        return self.tiles(np.where(kinds[:, None] < 0, rgba(c.window), tints[kinds % len(tints)]))

    def bar(self, scale: ColourScale, ends: tuple[str, str] | None = None) -> list[Shape]:
        (_left, top), (right, bottom) = self.box
        more = max(24 - (bottom - top) / 2, 0)
        return scale.bar(right + 8, top - more, bottom + more, ends)

    def counts(self, counts: Ints, colours: list[Colour], share: float = 0.5) -> list[Shape]:
        """Write each node's count on it, unless it is 0 or there is no room."""
        size = min(self.size * share, self.size * 1.3 / len(str(counts.max())), 26)
        return [
            Text(at(place), str(count), colour, size, tag="count")
            for place, count, colour in zip(self.places, counts.tolist(), colours, strict=True)
            if count and size >= 6.5
        ]

    def borders(self, clusters: Ints) -> list[Shape]:
        lines = self.corner + self.lattice.borders(clusters).reshape(-1, 2) * self.size
        width = float(np.clip(self.size / 12, 2, 3.5))
        return [
            Segments(lines, look.colours.card, width * 1.8),
            Segments(lines, look.colours.ink, width, tag="borders"),
        ]

    def badges(self, clusters: Ints) -> list[Shape]:
        """Write each cluster's number between its middle nodes, where it hides least."""
        c, shapes = look.colours, list[Shape]()
        size = float(np.clip(self.size * 0.45, 14, 26))
        corner = np.array((0, -0.58) if self.lattice.hexagonal else (-0.5, -0.5))
        for cluster in range(min(clusters.max() + 1, MOST_BADGES)):
            own = self.places[clusters == cluster]
            middles = own[np.hypot(*(own - own.mean(axis=0)).T).argsort(kind="stable")[:6]]
            corners = at(middles[:, None] + np.outer([1, -1], corner) * self.size)
            around = (np.linalg.norm(own - corners[:, None], axis=2) < 0.75 * self.size).sum(axis=1)
            within = middles + corner * max(self.size - size, 0)  # These are off the borders too.
            places = at(corners[around >= 3 + (not self.lattice.hexagonal)], within, corners)
            number = str(cluster + 1)
            shapes.append(
                Badge(places, number, c.of_group(cluster), size * 0.6, gap=0, tag="badge")
            )
        return shapes


@dataclass(frozen=True)
class MapArea:
    """A style is given the scene, the size to draw it in, and each node's cluster."""

    scene: Scene[SomFrame]
    width: float
    height: float
    clusters: Ints | None

    @property
    def frame(self) -> SomFrame:
        return self.scene.frame

    def placement(self, bar: bool = True) -> Placement:
        room = self.width - BAR_ROOM if bar else self.width
        return Placement.within(self.frame.learner.lattice, 0, 2, room, self.height - 4)


@dataclass(frozen=True)
class MapDrawing:
    shapes: list[Shape]
    placements: list[Placement]
    caption: str  # rich text
