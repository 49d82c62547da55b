"""This view shows the algorithm as a flow chart, and marks the current line."""

import numpy as np

from gui.plots.diagram import Diagram
from gui.plots.geometry import rectangle
from gui.plots.shapes import Arrow, Polygon, Segments, Shape, Text, at, joined
from gui.widgets.theme import look
from models.language import N_, _
from models.som.learner import Som, SomFrame
from models.som.partners import PARTNERS


def _lines(som: Som) -> list[str]:
    settings = som.settings
    scores, of_all = _("Take an input; find each node's distance"), _("Find all distances")
    winner = _("The nearest node wins")
    if settings.match == "dot":
        scores, of_all = _("Take an input; find its dot products"), _("Find all dot products")
        winner = _("The largest dot product wins")
    scores = scores if settings.online else of_all
    neighbours, update = PARTNERS[type(som.rule)].flow_lines(settings)
    if settings.normalise:
        update = _("{move}; scale to length 1").format(move=update)
    symbols = ({"rate": settings.rate_symbol} if settings.online else {}) | {"radius": "σ"}
    falling = ", ".join(symbols[name] for name in symbols if not som.schedules[name].is_constant)
    end = _("Stop after the last epoch")
    if falling and settings.online and settings.decay_each == "step":
        update = _("{move}; lower {rates}").format(move=update, rates=falling)
    elif falling:
        end = _("Lower {rates}; stop after the last epoch").format(rates=falling)
    return [_("Give each node its initial weights"), scores, winner, neighbours, update, end]


class FlowChart(Diagram[SomFrame]):
    key = "flow"
    title = N_("Flow")

    def shapes(self, width: float, height: float) -> list[Shape]:
        frame, c = self.scene.frame, look.colours
        online, lines = frame.learner.settings.online, _lines(frame.learner)
        keys = "start", *frame.learner.settings.phases(), "end"
        pitch = min(height / len(lines), 96)
        half, reach = pitch * 0.36, min(width / 2 - 26, 330)
        left, right = width / 2 - reach, width / 2 + reach
        size = min(pitch * 0.45, (right - left) / max(26, 0.64 * max(map(len, lines))), 22)
        rows = (height - pitch * len(lines)) / 2 + pitch * (np.arange(len(lines)) + 0.5)
        middle, shapes = (left + right) / 2, list[Shape]()
        for phase, (y, text) in enumerate(zip(rows, lines, strict=True)):
            now = keys[phase] == frame.phase
            box = rectangle(at((left, y - half), (right, y + half)))
            if now:
                shapes.append(Polygon(box, c.accent_soft, c.accent, 2))
                shapes.append(Text(at((middle, y)), text, c.accent, size, bold=True, tag="now"))
            else:
                shapes += [Polygon(box, c.window, c.line), Text(at((middle, y)), text, c.ink, size)]
            if phase:
                ends = at((middle, y - pitch + half), (middle, y - half))
                shapes.append(Arrow(ends, c.muted, 1.3))
        loops = [(left, left - 20, rows[5])]
        if online:
            loops.append((right, right + 20, rows[4]))
        for edge, outside, y in loops:
            shapes += [
                Segments(joined(at((edge, y), (outside, y), (outside, rows[1]))), c.muted, 1.3),
                Arrow(at((outside, rows[1]), (edge, rows[1])), c.muted, 1.3),
            ]
        caption = _("The right arrow leads to the next input, and the left one to the next epoch.")
        self.caption.say(caption if self.is_large and online else "")
        return shapes
