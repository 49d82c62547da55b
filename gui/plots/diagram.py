"""Draw views that are laid out in pixels, and the parts that network diagrams share."""

from collections.abc import Iterable
from itertools import product
from typing import ClassVar

import numpy as np

from gui.plots.canvas import Canvas
from gui.plots.geometry import nearest
from gui.plots.legend import Legend
from gui.plots.shapes import Dots, Label, Segments, Shape, Text, at
from gui.widgets.controls import column
from gui.widgets.motion import Motion
from gui.widgets.theme import faded, look
from gui.widgets.view import FrameT, Scene, View
from models.language import N_, _
from models.numeric import Floats
from models.working.digits import DIGITS, change, marked
from models.working.focus import Focus

ALONG = np.outer(np.arange(8) * 0.06, (-1, 1)).ravel()[1:]  # A label may slide along its link.
FEW_SIGNALS = 24  # If there are more, they are drawn smaller.


class Diagram(View[FrameT]):
    def __init__(self) -> None:
        super().__init__()
        self.canvas = Canvas()
        self.canvas.setAccessibleName(_(self.title))
        self.caption = Legend(self)
        self.box = column(self.canvas, self.caption, spacing=2)
        self.setLayout(self.box)
        self._targets: list[tuple[Floats, Focus]] = []
        self.canvas.resized.connect(self.redraw)
        self.canvas.hovered.connect(self._hover)
        self.canvas.clicked.connect(self._click)

    def shapes(self, width: float, height: float) -> list[Shape]:
        raise NotImplementedError

    def target(self, place: Floats, focus: Focus) -> None:
        """Have the pointer mark `focus` in every view when it is near `place`."""
        self._targets.append((place, focus))

    def focus_at(self, point: Floats) -> Focus | None:
        found = nearest(at([place for place, _focus in self._targets]), point, np.ones(2), 18)
        return None if found is None else self._targets[found][1]

    def draw(self) -> None:
        self._targets = []
        self.canvas.show_shapes(self.shapes(*self.canvas.room))

    def _hover(self, point: Floats | None) -> None:
        self.pointed.emit(None if point is None else self.focus_at(point))

    def _click(self, point: Floats) -> None:
        if hasattr(self, "scene"):
            self.choose(self.focus_at(point))


class NetworkDiagram(Diagram[FrameT]):
    """A signal runs along the diagram's links during the phases in `signalling`."""

    key = "network"
    title = N_("Network")
    animates = True
    signalling: ClassVar[tuple[str, ...]]

    def shows_motion(self, motion: Motion) -> bool:
        return motion.moves_weights or any(map(motion.crosses, self.signalling))

    def signal(self, *legs: tuple[str, Floats]) -> list[Shape]:
        """Draw the signal. Each leg, in turn, is a phase and the start and end of each link."""
        motion, c = self.scene.motion, look.colours
        crossed = [links for phase, links in legs if motion and motion.crosses(phase)]
        if not (motion and crossed) or unseen_input(self.scene) is not None:
            return []
        index, done = motion.leg(len(crossed))
        starts, ends = crossed[index][::2], crossed[index][1::2]
        places = starts + (ends - starts) * done
        size = (13 if self.is_large else 9) * (1 if len(places) <= FEW_SIGNALS else 0.55)
        return [
            Dots(places, size * 2, faded(c.accent, 0.25)),
            Dots(places, size, c.accent, c.card, 1, tag="signal"),
        ]


def every_link(starts: Iterable[Floats], ends: Iterable[Floats]) -> Floats:
    return at(list(product(starts, ends)))


def unseen_input(scene: Scene[FrameT]) -> Floats | None:
    """Return the input that is being tried, or else the test row that is pointed at or chosen."""
    learner = scene.frame.learner
    if scene.probe is not None or not learner.data.test:
        return scene.probe
    k = scene.focused("sample", len(learner.x) + len(learner.test_x))
    return None if k is None or k < len(learner.x) else learner.test_x[k - len(learner.x)]


def spread(count: int, x: float, top: float, bottom: float, most_apart: float = 110) -> Floats:
    """Return places for a column of units, centred between `top` and `bottom`."""
    gap = min((bottom - top) / max(count, 1), most_apart)
    heights = (top + bottom) / 2 + gap * (np.arange(count) - (count - 1) / 2)
    return np.column_stack([[x] * count, heights])


def shown_units(count: int, room: int, *wanted: int | None) -> list[int]:
    """Choose as many of `count` units as there is room for: the wanted ones, then the first."""
    first, room = [index for index in wanted if index is not None], max(room, 1)
    return sorted(list(dict.fromkeys([*first, *range(min(count, room))]))[:room])


def unit(place: Floats, size: float, text: str, lit: bool = False) -> list[Shape]:
    c = look.colours
    fill, outline = (c.accent_soft, c.accent) if lit else (c.card, c.muted)
    letters = min(size * 0.42, size * 1.45 / max(len(text), 1), 19)
    return [
        Dots(at(place), size, fill, outline, 2 if lit else 1.3, tag="unit"),
        Text(at(place), text, c.ink, letters, serif=True),
    ]


def colour_of(weight: float) -> str:
    c = look.colours
    return c.positive if weight > 0 else c.negative if weight < 0 else c.neutral


def link(
    start: Floats, end: Floats, weight: float, largest: float, lit: bool = False
) -> list[Shape]:
    """Draw a weight as a line: blue if positive, orange if negative, and thicker if larger."""
    c, width = look.colours, 1 + 4 * (abs(weight) / (largest or 1))
    line = Segments(np.array([start, end]), colour_of(weight), width, tag="link")
    if not lit:
        return [line]
    return [Segments(line.points, faded(c.accent, 0.25), width + 9, tag="focus"), line]


def along(start: Floats, end: Floats, share: float, links: Floats | None = None) -> Floats:
    """Return the places for a link's label: near `share` of the way, and clear of other `links`."""
    shares = np.add(share, ALONG).clip(0.14, 0.86)
    places = at(start + np.outer(shares, end - start))
    if links is None or len(links) <= 2:
        return places
    heights = links[::2, 1] + np.outer(shares, links[1::2, 1] - links[::2, 1])
    clearance = np.sort(np.abs(heights - places[:, 1:]), axis=1)[:, 1]  # The nearest is its own.
    return places[np.argsort(-clearance.clip(max=50) // 6, kind="stable")]


def heading(x: float, y: float, text: str) -> Label:
    return Label(at((x, y)), text, look.colours.muted, rank=1, tag="heading")


def weight_label(
    places: Floats,
    before: float,
    now: float,
    size: float = 12,
    digits: int = DIGITS,
    both: bool = True,
) -> Label:
    """Write the change of a weight, or only its new value."""
    changed = bool(before != now)
    text = change(before, now, digits) if both else marked(now, digits, before)
    colour = look.colours.accent if changed else look.colours.ink
    above = (0.5, 1), (0, -3)
    return Label(places, text, colour, size, *above, bold=changed, backed=True, tag="weight")
