"""Lay the lattice out as a sheet seen at a slant, and raise each node by the pull h on it."""

import numpy as np

from gui.plots.geometry import bounds
from gui.plots.shapes import Polygon, Segments, Shape, at, joined
from gui.widgets.theme import faded, look
from models.numeric import Floats
from models.som.learner import Som
from models.som.paths import nearest_moment
from models.working.focus import Focus

SLANT = np.array([(1, 0), (-0.22, 0.68)])  # A step across and a step down go this far on screen.
MOST_FACES = 400
MOST_FACES_IN_FLIGHT = 100  # In fast play, the nodes' own shades have to do for more.
TOP = 36  # The title has this room.


class Hill:
    def __init__(self, learner: Som, h: Floats, width: float, height: float) -> None:
        lattice = self._lattice = learner.lattice
        self._h = h
        self._is_chain = 1 in (lattice.rows, lattice.columns)
        flat = np.outer(range(len(h)), SLANT[0]) if self._is_chain else lattice.places @ SLANT
        low, high = bounds(flat)
        room = np.array([width - 36, height - TOP - 14]).clip(1)
        self.spacing = min(float((room * (1, 0.7) / (high - low).clip(0.1)).min()), 110)
        peak = min(room[1] - (high - low)[1] * self.spacing, 0.35 * room[0])  # the height of h = 1
        if learner.rule.neighbourhood != "gaussian" and not self._is_chain:
            peak = min(peak, max(0.4 * self.spacing, 16))  # A cliff would hide the rows behind it.
        middle = np.array([width / 2, TOP + (room[1] + peak) / 2])
        self.floor = middle + (flat - (low + high) / 2) * self.spacing
        self.places = self.floor - np.outer(h, (0, peak))
        lengths = np.hypot(*np.diff(lattice.places[lattice.edges], axis=1).T)[0]
        self.edges = lattice.edges[lengths < 1.1]  # not across the join of a ring or torus

    def shapes(self, centre: int | None, transient: bool) -> list[Shape]:
        """Return the floor, and the hill's surface, which is darker where it is higher."""
        c, h, floor, places = look.colours, self._h, self.floor, self.places
        nodes = np.arange(len(h)).reshape(self._lattice.rows, -1)
        rim = np.hstack([nodes[0], nodes[:, -1], nodes[-1, ::-1], nodes[::-1, 0]])
        shapes: list[Shape] = [Polygon(floor[rim], c.window, c.line, tag="floor")]
        if self._is_chain:
            shapes.append(Polygon(at(floor[0], places, floor[-1]), faded(c.accent, 0.25)))
        elif len(h) <= (MOST_FACES_IN_FLIGHT if transient else MOST_FACES):
            faces = np.dstack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]])
            faces = faces[h[faces].max(axis=2) > 0.04]
            for corners, pull in zip(places[faces], h[faces].mean(axis=1).tolist(), strict=True):
                shapes.append(Polygon(corners, faded(c.accent, 0.08 + 0.55 * pull)))
        posts, corners = np.array([floor, places]), nodes[[0, 0, -1, -1], [0, -1, 0, -1]]
        shapes.append(Segments(joined(posts[:, corners]), c.muted, dashed=True))
        return [*shapes, Segments(at(posts[:, [] if centre is None else centre]), c.accent, 2.5)]

    def focus_at(self, point: Floats) -> Focus | None:
        """Return the node at the point, or else the row or the column whose line is nearest."""
        distances = np.hypot(*(self.places - point).T)
        if distances.min() <= (14 if self._is_chain else min(self.spacing * 0.2, 12)):
            return Focus("node", int(distances.argmin()))
        found = nearest_moment(self.places[self.edges.T] - point, max(self.spacing / 2, 10))
        if not found or self._is_chain:
            return None
        rows, columns = np.divmod(self.edges[found[1]], self._lattice.columns)
        is_row = rows[0] == rows[1]
        return Focus("row", int(rows[0])) if is_row else Focus("column", int(columns[found[0]]))
