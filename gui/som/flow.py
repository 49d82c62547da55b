"""The algorithm as a flow chart, with the current line marked."""

import numpy as np

from gui.plots.diagram import Diagram
from gui.plots.shapes import Arrow, Polygon, Segments, Shape, Text, at, joined
from gui.widgets.theme import look
from models.language import N_, _
from models.som.learner import SomFrame


class FlowChart(Diagram[SomFrame]):
    key = "flow"
    title = N_("Flow")

    def shapes(self, width: float, height: float) -> list[Shape]:
        frame, c = self.scene.frame, look.colours
        online = frame.learner.settings.online
        lines = (
            _("Give each node its initial weights"),
            _("Take an input; find each node's distance") if online else _("Find all distances"),
            _("The nearest node wins"),
            _("Find the winner's neighbours"),
            _("Move them towards the input")
            if online
            else _("Move each node to its samples' mean"),
            _("Lower α and σ; stop after the last epoch"),
        )
        keys = "start", "scores", "winner", "neighbours", "update", "end"
        pitch = min(height / len(lines), 78)
        half, reach = pitch * 0.36, min(width / 2 - 26, 230)
        left, right = width / 2 - reach, width / 2 + reach
        size = min(pitch * 0.45, (right - left) / 26, 17)
        rows = (height - pitch * len(lines)) / 2 + pitch * (np.arange(len(lines)) + 0.5)
        middle, shapes = (left + right) / 2, list[Shape]()
        for phase, (y, text) in enumerate(zip(rows, lines, strict=True)):
            now = keys[phase] == frame.phase
            box = at((left, y - half), (right, y - half), (right, y + half), (left, y + half))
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
