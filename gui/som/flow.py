"""The algorithm as a flow chart, with the current line marked."""

import numpy as np

from gui.plots.diagram import Diagram
from gui.plots.geometry import rectangle
from gui.plots.shapes import Arrow, Polygon, Segments, Shape, Text, at, joined
from gui.widgets.theme import look
from models.language import N_, _
from models.som.learner import Som, SomFrame


def _lines(som: Som) -> list[str]:
    settings = som.settings
    if settings.match == "dot":
        scores = (
            _("Take an input; find its dot products")
            if settings.online
            else _("Find all dot products")
        )
        winner = _("The largest dot product wins")
    else:
        scores = (
            _("Take an input; find each node's distance")
            if settings.online
            else _("Find all distances")
        )
        winner = _("The nearest node wins")
    neighbours, update = _("Find the winner's neighbours"), _("Move them towards the input")
    if not settings.has_neighbours:
        neighbours, update = _("The winner has no neighbours"), _("Move it towards the input")
    if settings.is_k_means:
        update = _("Move each node to its samples' mean (k-means)")
    elif not settings.online:
        update = _("Move each node to its samples' mean")
    symbols = {"rate": settings.rate_symbol} if settings.online else {}
    falling = ", ".join(
        symbol
        for name, symbol in (symbols | {"radius": "σ"}).items()
        if not som.schedules[name].is_constant
    )
    end = _("Stop after the last epoch")
    if falling and settings.online and settings.decay_each == "step":
        update = _("{move}; lower {paces}").format(move=update, rates=falling)
    elif falling:
        end = _("Lower {paces}; stop after the last epoch").format(rates=falling)
    return [_("Give each node its initial weights"), scores, winner, neighbours, update, end]


class FlowChart(Diagram[SomFrame]):
    key = "flow"
    title = N_("Flow")

    def shapes(self, width: float, height: float) -> list[Shape]:
        frame, c = self.scene.frame, look.colours
        online, lines = frame.learner.settings.online, _lines(frame.learner)
        keys = "start", "scores", "winner", "neighbours", "update", "end"
        pitch = min(height / len(lines), 96)
        half, reach = pitch * 0.36, min(width / 2 - 26, 330)
        left, right = width / 2 - reach, width / 2 + reach
        size = min(pitch * 0.45, (right - left) / max(26, 0.64 * max(map(len, lines))), 22)
        rows = (height - pitch * len(lines)) / 2 + pitch * (np.arange(len(lines)) + 0.5)
        middle, shapes = (left + right) / 2, list[Shape]()
        for phase, (y, text) in enumerate(zip(rows, lines, strict=True)):
            now = keys[phase] == frame.phase
            box = rectangle(at((left, y - half), (right, y + half)))
            shapes += [
                Polygon(
                    box,
                    c.accent_soft if now else c.window,
                    c.accent if now else c.line,
                    2 if now else 1,
                ),
                Text(
                    at((middle, y)),
                    text,
                    c.accent if now else c.ink,
                    size,
                    bold=now,
                    tag="now" if now else "",
                ),
            ]
            if phase:
                shapes.append(
                    Arrow(at((middle, y - pitch + half), (middle, y - half)), c.muted, 1.3)
                )
        loops = [(left, left - 20, rows[5])]
        if online:
            loops.append((right, right + 20, rows[4]))
        for edge, outside, y in loops:
            shapes += [
                Segments(joined(at((edge, y), (outside, y), (outside, rows[1]))), c.muted, 1.3),
                Arrow(at((outside, rows[1]), (edge, rows[1])), c.muted, 1.3),
            ]
        caption = _("The right arrow leads to the next input, and the left one to the next epoch.")
        self.caption.say(caption if self.roomy and online else "")
        return shapes
