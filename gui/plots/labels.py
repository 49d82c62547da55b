"""Find each label a free place near its anchor, and leave out those for which there is no room."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from PySide6.QtCore import QMarginsF, QRectF

from gui.plots.shapes import Label, Placed, Text
from gui.widgets.theme import look
from models.numeric import Floats

COMEBACK = 3  # In motion, a label that was left out needs this many more pixels to come back.
LEADING = 3  # A text's box has about this many empty pixels above and below its letters.
GRAZE = 2  # A label may reach this many pixels into a mark.

Place = tuple[int, QRectF]  # This is one of a label's boxes, with its number.


class LabelPlacer:
    """A placer serves one surface. At rest, the same shapes always get the same places."""

    def __init__(self) -> None:
        self._chosen: dict[tuple[str, int], int | None] = {}  # None stands for left out.

    def place(
        self, shapes: Sequence[Placed], room: QRectF, moving: bool
    ) -> list[tuple[Label, QRectF]]:
        """Return the labels with their boxes. If `moving`, each stays put for as long as it can."""
        earlier, self._chosen = self._chosen if moving else {}, {}
        labels = sorted(_labels(shapes), key=lambda each: -each[1].rank)
        if not labels:
            return []
        taken = [shape.box(pixels[0]) for shape, pixels in shapes if type(shape) is Text]
        marks, placed, leading = _Marks(shapes), [], LEADING * look.scale
        for name, label, pixels in labels:
            gap = (label.gap + COMEBACK * (earlier.get(name, 0) is None)) * look.scale
            around = QMarginsF(gap, gap - leading, gap, gap - leading)
            free = (
                (number, box)
                for number, box in enumerate(label.boxes(pixels, room))
                if not any(map((box + around).intersects, taken))
            )
            has_choice = len(pixels) > 1 or label.orbits
            found = marks.best(free, earlier.get(name)) if has_choice else next(free, None)
            self._chosen[name] = found[0] if found else None
            if found:
                taken.append(found[1])
                placed.append((label, found[1]))
        return placed


def _labels(shapes: Sequence[Placed]) -> Iterator[tuple[tuple[str, int], Label, Floats]]:
    """Give each label a name that it keeps from frame to frame, although its text may change."""
    counts: Counter[str] = Counter()
    for shape, pixels in shapes:
        if isinstance(shape, Label):
            counts[shape.tag] += 1
            yield (shape.tag, counts[shape.tag]), shape, pixels


class _Marks:
    """These are the markers, rings, units and lines that labels keep off, as discs."""

    def __init__(self, shapes: Sequence[Placed]) -> None:
        self._shapes = shapes

    @cached_property
    def _discs(self) -> Floats:
        found = (shape.discs(pixels) for shape, pixels in self._shapes)
        return np.concatenate([np.zeros((0, 3)), *(each for each in found if each is not None)])

    def best(self, places: Iterator[Place], kept: int | None) -> Place | None:
        """Return the `kept` place if it is there, or else the first that covers the least."""
        seen: list[Place] = []
        for place in places:
            if place[0] == kept or (kept is None and not seen and not self._depths([place])[0]):
                return place  # This is the usual case, and the other places are never worked out.
            seen.append(place)
        return seen[int(self._depths(seen).argmin())] if seen else None

    def _depths(self, places: list[Place]) -> Floats:
        left, top, right, bottom = np.array([box.getCoords() for _n, box in places]).T[..., None]
        x, y, radius = self._discs.T
        across, down = np.maximum(left - x, x - right), np.maximum(top - y, y - bottom)
        apart = np.hypot(np.maximum(across, 0), np.maximum(down, 0))
        return np.asarray(np.maximum(radius - apart - GRAZE * look.scale, 0).sum(axis=1).round())
