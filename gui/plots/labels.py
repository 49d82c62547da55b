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
GRAZE = 2  # A label may reach this many pixels into a mark.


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
        marks, placed = _Marks(shapes), []
        for name, label, pixels in labels:
            gap = label.gap + (COMEBACK if earlier.get(name, 0) is None else 0)
            around = QMarginsF(gap, gap - 3, gap, gap - 3) * look.scale  # A line has its leading.
            boxes = label.boxes(pixels, room)

            def is_free(box: QRectF, around: QMarginsF = around) -> bool:
                return not any(map((box + around).intersects, taken))

            choice = earlier.get(name)
            if choice is None or choice >= len(boxes) or not is_free(boxes[choice]):
                choice = next((i for i in marks.least_covered(boxes) if is_free(boxes[i])), None)
            self._chosen[name] = choice
            if choice is not None:
                taken.append(boxes[choice])
                placed.append((label, boxes[choice]))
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

    def least_covered(self, boxes: list[QRectF]) -> list[int]:
        """Order the boxes by how deep they reach into marks. Of equals, the earlier is first."""
        if len(boxes) < 2:
            return list(range(len(boxes)))
        left, top, right, bottom = np.array([box.getCoords() for box in boxes]).T[..., None]
        x, y, radius = self._discs.T
        apart = np.hypot(x - x.clip(left, right), y - y.clip(top, bottom))
        depths = (radius - apart - GRAZE * look.scale).clip(0).sum(axis=1)
        return list(np.argsort(depths.round(), kind="stable").tolist())
