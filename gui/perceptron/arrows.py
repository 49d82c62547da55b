"""Draw w on the data plane, and an update as arrows that are added to it."""

from functools import partial
from itertools import pairwise

import numpy as np

from gui.perceptron import labels
from gui.plots.geometry import bounds, line_within, rectangle
from gui.plots.plane import DataPlane, Drawing
from gui.plots.shapes import Arrow, Label, Segments, at, key
from gui.widgets.theme import faded, look
from models.language import _
from models.numeric import Floats
from models.perceptron.learner import PerceptronFrame
from models.perceptron.rule import Step
from models.working.digits import brief
from models.working.markup import to_plain

Line = tuple[float, Floats]  # This is a boundary's bias and normal, along the plane's axes.
ARROW = 70  # pixels
MOST_PUSHES, MOST_NAMED = 40, 6
SHARE = 0.5  # The arrows of an update take about this much of the view's width or height.


class Arrows:
    def __init__(self, plane: DataPlane[PerceptronFrame], drawing: Drawing) -> None:
        self.plane, self.drawing, self.frame = plane, drawing, plane.scene.frame
        self.learner, self.projection = self.frame.learner, plane.plot_axes.projection
        self.w = labels.letter(self.learner.settings.symbols.weight)
        self.drawn = self.projection.project(self.learner.split(plane.scene.drawn.state.weights)[1])

    def draw(self, boundary: Floats) -> None:
        """Draw the update that is under way, or else w on the boundary with these ends."""
        frame, plane = self.frame, self.plane
        is_told = frame.phase == "update" or (frame.phase == "gradient" and not plane.scene.quiz)
        if is_told and frame.taken and frame.taken.e.any() and not frame.transient:
            self._draw_update(frame.taken)
        elif len(boundary):
            foot, along = boundary.mean(axis=0), self.drawn / np.abs(self.drawn).max()
            length = ARROW if plane.is_large else ARROW / 2
            along *= length / np.hypot(*along / plane.plot.pixel)
            beyond = foot + along * (1 + 10 / length)
            self.drawing.over.append(Arrow(at(foot, foot + along), look.colours.ink, tag="w"))
            self._name(beyond, self.w, look.colours.ink)

    def _name(self, place: Floats, name: str, colour: str, backed: bool = False) -> None:
        label = partial(Label, size=15, serif=True, bold=True, rank=2, orbits=(10,))
        self.drawing.over.append(label(at(place), name, colour, backed=backed))

    def _arrow(self, ends: Floats, name: str, colour: str, tag: str, inside: Floats) -> None:
        """Draw an arrow, with its name on the side that faces away from the point `inside`."""
        self.drawing.over.append(Arrow(ends, colour, 3, tag=tag))
        pixel, middle = self.plane.plot.pixel, ends.mean(axis=0)
        if name and (way := (ends[1] - ends[0]) / pixel).any():
            across = way[::-1] * (1, -1) / np.hypot(*way)
            across *= np.copysign(1, across @ ((middle - inside) / pixel))
            self._name(middle + across * (10 + 4.5 * len(name), 15) * pixel, name, colour, True)

    def _draw_update(self, taken: Step) -> None:
        frame, drawing, c, split = self.frame, self.drawing, look.colours, self.learner.split
        (old_bias, old), (new_bias, new) = split(frame.before.weights), split(taken.w.values)
        pushes = self.learner.pushes(taken, frame.samples, frame.rates["rate"])
        tips = self.projection.project(np.vstack([old, pushes])).cumsum(axis=0)
        joints = tips[np.unique(np.linspace(0, len(pushes), MOST_PUSHES + 1).astype(int))]
        reach, (low, high) = bounds(at((0, 0), joints)), self.plane.plot.corners
        fitting = (SHARE * (high - low) / np.ptp(reach, axis=0)).min()
        power = 10 ** np.floor(np.log10(fitting))
        scale = float(fitting // power * power) if 0 < fitting < np.inf else 1.0
        room = at(low * 0.92 + high * 0.08, low * 0.08 + high * 0.92) - scale * reach
        before, turned, after = map(
            self.projection.cut, (old_bias, old_bias, new_bias), (old, new, new)
        )
        foot = _pivot(room, before, turned, after)
        path, push = foot + scale * joints, labels.push_symbol(self.learner)
        inside = (foot + path[0] + path[-1]) / 3
        if frame.updated and (old != new).any():
            self._arrow(at(foot, path[0]), _("old {w}").format(w=self.w), c.muted, "old w", inside)
        self._arrow(at(foot, foot + scale * self.drawn), self.w, c.ink, "w", inside)
        longest = np.hypot(*np.diff(path, axis=0).T).argmax()
        wrong = frame.samples[taken.e != 0]
        for n, pair in enumerate(pairwise(path)):
            name = push if n == longest else ""
            if frame.sample is None and len(wrong) <= MOST_NAMED:
                name = self.learner.data.sample_name(wrong[n])
            self._arrow(at(*pair), name, c.trail, "push", inside)
        focused = self.plane.scene.focused("sample", len(self.learner.x))
        for n in np.flatnonzero(wrong == focused).tolist() if focused is not None else ():
            ends = foot + scale * tips[n : n + 2]
            drawing.under.append(Segments(ends, faded(c.accent, 0.3), 16, tag="focus"))
        if frame.sample is not None:  # The push is parallel to this line from the origin.
            ends = at((0, 0), self.plane.places_of(wrong))
            drawing.under.append(Segments(ends, faded(c.trail, 0.7), 1.5, dashed=True, tag="x"))
            drawing.keys.append(
                key("╌", c.trail, labels.letter(self.learner.settings.symbols.input))
            )
        text = _("{push} (all arrows × {scale})").format(push=push, scale=brief(scale))
        drawing.keys.append(key("➜", c.trail, push if scale == 1 else text))
        remark = _("{push} is added at the tip of {w}, and the boundary turns with {w}.")
        if frame.updated and new_bias != old_bias and not self.plane.plot_axes.follows_model:
            remark = _("{push} at the tip of {w} turns the boundary, and {change} then shifts it.")
            self._draw_shift(turned, new_bias - old_bias, foot)
        drawing.remarks.append(remark.format(push=push, w=self.w, change=self._bias_change))

    @property
    def _bias_change(self) -> str:
        return "Δ" + to_plain(self.learner.settings.inputs(self.learner.data).weight(0))

    def _draw_shift(self, turned: Line, change: float, foot: Floats) -> None:
        """Draw the new boundary as it would be with the old bias, and its way on from there."""
        (bias, normal), box = turned, rectangle(self.plane.plot.corners)
        ends, shift = line_within(box, bias, normal), -change * normal / (normal @ normal)
        if len(along := ends if len(ends) else line_within(box, bias + change, normal) - shift):
            far = along[np.hypot(*(along - foot).T).argmax()]
            start, colour = (along.mean(axis=0) + far) / 2, look.colours.accent
            self.drawing.under.append(Segments(ends, faded(colour, 0.7), 1.5, tag="turned"))
            self._arrow(at(start, start + shift), self._bias_change, colour, "shift", foot)
            self.drawing.keys.append(key("─", colour, _("with the old bias")))


def _pivot(room: Floats, before: Line, turned: Line, after: Line) -> Floats:
    """Return where the boundary turns, or else a place on one of its lines within the room."""
    for line in (turned, before, after):
        if len(ends := line_within(rectangle(room), *line)):
            first, second = before[0] + ends @ before[1]
            crosses = line is turned and first != second
            share = np.clip(first / (first - second), 0, 1) if crosses else 0.5
            return np.asarray(ends[0] + share * (ends[1] - ends[0]))
    return np.asarray(room.mean(axis=0))
