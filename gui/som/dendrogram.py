"""Draw how the nodes join into clusters. Dragging the cut chooses their number."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from gui.plots.canvas import Canvas
from gui.plots.shapes import Dots, Label, Segments, Shape, at
from gui.widgets.names import clusters_text
from gui.widgets.theme import look
from models.language import _
from models.numeric import Floats
from models.som.clusters import Tree

LEAF = 21  # A leaf needs this many pixels for its number.
MOST_LEAVES = 30
TOP, FOOT = 16, 19


class Dendrogram(Canvas):
    cut = Signal(int, object)  # It sends the number of clusters, and the drag that chose it.

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(_("Dendrogram"))
        self.setCursor(Qt.CursorShape.SizeVerCursor)
        self._tree: Tree | None = None
        self._count = 0
        self._drag: object = None
        self._held = 0.0  # The cut is held at this pixel during a drag.
        self.resized.connect(self._draw)
        self.clicked.connect(self._grab)
        self.dragged.connect(lambda way: self._move(self._held + way[1]))

    def show_tree(self, tree: Tree | None, count: int) -> None:
        self._tree, self._count = tree, count
        self._draw()

    @property
    def leaves(self) -> int:
        nodes = len(self._tree.pairs) + 1 if self._tree else 1
        return min(nodes, max(min(int(self.room[0] // LEAF), MOST_LEAVES), 2))

    def caption(self) -> str:
        if self._tree and self.leaves <= len(self._tree.pairs):
            return _("Ward's dendrogram, with the number of nodes in each leaf.")
        return _("Ward's dendrogram. Each leaf is one node.")

    def _y(self, height: float | Floats) -> Floats:
        return np.asarray(self.room[1] - FOOT - height * (self.room[1] - FOOT - TOP))

    def _draw(self) -> None:
        self.show_shapes(self._shapes(self._tree) if self._tree else [])

    def _shapes(self, tree: Tree) -> list[Shape]:
        c, width, shapes = look.colours, self.room[0], list[Shape]()
        count, clusters = min(self._count, len(tree.pairs) + 1), tree.cut(self._count)
        groups, (heads, joins) = tree.cut(self.leaves), tree.top(self.leaves)
        pitch, sizes = width / len(heads), np.bincount(groups)
        for above, join in enumerate(reversed(joins), 1):
            (left, right), (one, other) = (
                (np.array(join.places) + 0.5) * pitch,
                self._y(np.array(join.feet)),
            )
            top = float(self._y(join.height))
            corners = at(
                (left, one), (left, top), (left, top), (right, top), (right, top), (right, other)
            )
            colour = c.neutral if above < count else c.of_group(clusters[join.node])
            shapes.append(Segments(corners, colour, 2, tag="join"))
        for place, node in enumerate(heads):
            foot = at(((place + 0.5) * pitch, float(self._y(0))))
            text = node + 1 if len(heads) == len(groups) else sizes[groups[node]]
            shapes += [
                Dots(foot, 6, c.of_group(clusters[node]), tag="leaf"),
                Label(foot, str(text), c.muted, 10, (0.5, 0), (0, 4), tag="leaf"),
            ]
        y = self._held if self._drag else float(self._y(tree.height_of_cut(count)))
        return [
            *shapes,
            Segments(at((0, y), (width, y)), c.accent, 1.5, dashed=True, tag="cut"),
            Dots(at((width - 7, y)), 11, c.accent, c.card, tag="handle"),
            Label(
                at((width - 14, y - 2)),
                clusters_text(count),
                c.accent,
                12,
                (1, 1),
                bold=True,
                rank=2,
            ),
        ]

    def _grab(self, point: Floats) -> None:
        self._drag = object()
        self._move(float(point[1]))

    def _move(self, y: float) -> None:
        if self._tree and self._drag:
            self._held = y
            count = 1 + np.count_nonzero(self._y(self._tree.heights) < y)
            self._count = min(int(count), self.leaves)
            self._draw()
            self.cut.emit(self._count, self._drag)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None
        self._draw()
