"""The layers as a diagram, with sums and outputs on the way forward and δ on the way back."""

from dataclasses import replace
from html import escape
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF

from gui.mlp.units import Passing, passing, units, watched_output
from gui.plots.diagram import (
    NetworkDiagram,
    every_link,
    link,
    shown_units,
    spread,
    unit,
    weight_label,
)
from gui.plots.shapes import Dots, Shape, Text, at
from gui.widgets.theme import look
from models.language import _
from models.mlp.learner import MlpFrame
from models.mlp.units import Unit
from models.numeric import Floats
from models.working.digits import digits_to_tell, marked, stated, symbol
from models.working.focus import Focus
from models.working.markup import indexed, to_plain

FEW_LINKS = 14  # can all carry their numbers
SPOTS = 0.66, 0.52, 0.38, 0.26, 0.78, 0.15  # along a link, where its label is tried


def clearest(choices: list[Text], others: list[Shape]) -> Text:
    """The first of the choices that covers the least of other texts and of the units."""

    def box(text: Text) -> QRectF:
        return text.box(text.points[0] * look.scale).adjusted(-2, 0, 2, 0)

    taken = [box(shape) for shape in others if isinstance(shape, Text)]
    for disc in (shape for shape in others if isinstance(shape, Dots)):
        (x, y), side = (disc.points[0] - disc.size / 2) * look.scale, disc.size * look.scale
        taken.append(QRectF(x, y, side, side))

    def covered(text: Text) -> float:
        return sum(each.width() * each.height() for each in map(box(text).intersected, taken))

    return min(choices, key=covered)


class Network(NetworkDiagram[MlpFrame]):
    signalling = "forward", "backward"

    def shapes(self, width: float, height: float) -> list[Shape]:
        frame, c, through = self.scene.frame, look.colours, passing(self.scene)
        each, top = units(frame.experiment), 24 if self.roomy else 0
        node, digits = self.scene.focused("node", len(each)), self.scene.view.digits
        symbols = frame.learner.settings.symbols
        counts = [
            len(frame.experiment.data.features),
            *(rows for rows, _columns in frame.learner.shapes),
        ]
        room = int((height - top) // 19)
        rows = [
            shown_units(
                count,
                room,
                each[node].row if node is not None and each[node].layer == i - 1 else None,
            )
            for i, count in enumerate(counts)
        ]
        pitch = (height - top) / max(map(len, rows))
        size = min(pitch - 3, 46 if self.roomy else 30)
        stacked = self.roomy and pitch - size >= 64  # numbers go above the units, off the links
        margin = 58 if stacked or counts[-1] == 1 else 112
        columns = np.linspace(size / 2 + 50, width - margin, len(counts))
        places = [
            dict(zip(shown, spread(len(shown), x, top, height, 230), strict=True))
            for shown, x in zip(rows, columns, strict=True)
        ]
        drawn = [u for u in each if u.row in places[u.layer + 1]]
        shapes: list[Shape] = []
        for i, place in places[0].items():
            shapes += unit(place, size, symbol(symbols.input, i + 1))
            if through:
                value = marked(through.values[0][i], digits)
                shapes.append(Text(at(place), value, c.ink, 11, (1, 0.5), (-size / 2 - 3, 0)))
        for u in drawn:
            place = places[u.layer + 1][u.row]
            shapes += unit(place, size, u.name, u.number == node)
            self.target(place, Focus("node", u.number))
            if through and (len(counts) <= 3 or self.roomy or u.number == node):
                back = bool(through.deltas)
                text = (
                    stated("δ", through.deltas[u.layer][u.row], digits)
                    if back
                    else marked(through.values[u.layer + 1][u.row], digits)
                )
                colour, tag = (c.accent, "delta") if back else (c.ink, "value")
                above = stacked or (counts[-1] == 1 and u.layer == len(counts) - 2)
                anchor, offset = (
                    ((0.5, 1), (0, -size / 2 - 2)) if above else ((0, 0.5), (size / 2 + 4, 0))
                )
                shapes.append(
                    Text(
                        at(place), text, colour, 11, anchor, offset, bold=True, backed=True, tag=tag
                    )
                )
                if above or pitch - size >= (40 if self.roomy else 14):
                    total = stated(
                        to_plain(indexed(symbols.sum)), through.sums[u.layer][u.row], digits
                    )
                    lift = (0, -size / 2 - (17 if above else 1))
                    shapes.append(
                        Text(at(place), total, c.muted, 11, (0.5, 1), lift, backed=True, tag="sum")
                    )
        shapes = self._linked(shapes, drawn, places, node)
        titles = _("input layer"), *[_("hidden layer")] * (len(counts) - 2), _("output layer")
        if self.roomy:
            shapes += [Text(at((x, 10)), t, c.muted) for x, t in zip(columns, titles, strict=True)]
        hidden = sum(counts) - sum(map(len, rows))
        left_out = _("{count:,} more units have no room here.").format(count=hidden)
        remarks = self._predictions(through), left_out if hidden else ""
        self.caption.say(escape(" ".join(filter(None, remarks))))
        return shapes

    def _predictions(self, through: Passing | None) -> str:
        """The diagram shows the rule's scaled numbers, so the caption converts the output."""
        learner, watched = self.scene.frame.learner, watched_output(self.scene)
        if not through or not learner.settings.scales_targets:
            return ""
        value = learner.in_data_units(through.values[-1])[watched.row]
        middle = learner.target_scale.offset[watched.row]
        digits = digits_to_tell(value, middle, self.scene.view.digits)
        prediction = stated(learner.raw_name(watched.symbol), value, digits)
        return _("In the data's units") + f": {prediction}."

    def _linked(
        self,
        shapes: list[Shape],
        drawn: list[Unit],
        places: list[dict[int, Floats]],
        node: int | None,
    ) -> list[Shape]:
        """The links under the units' shapes, and their labels over them."""
        frame, digits = self.scene.frame, self.scene.view.digits
        before, now = frame.before.weights, frame.state.weights
        gliding, focus = self.scene.drawn.state.weights, self.scene.focused("weight", len(now))
        count = sum(len(places[u.layer]) for u in drawn)
        largest = float(np.abs(gliding).max()) * (1 + count / 40)
        few = node is None and self.roomy and count <= FEW_LINKS
        told = [u for u in drawn if few or u.number == node]
        links: list[Shape] = []
        labels: list[Shape] = [
            self._bias(u, places[u.layer + 1][u.row]) for u in told if self.roomy
        ]
        for u in drawn:
            end, both = places[u.layer + 1][u.row], u.number == node and self.roomy
            for i, start in places[u.layer].items():
                place = u.first_weight + 1 + i
                links += link(start, end, gliding[place], largest, place == focus)
                if (u in told and len(places[u.layer]) <= 8) or place == focus:
                    label = weight_label(start, before[place], now[place], 11, digits, both)
                    choices = [replace(label, points=at(start + (end - start) * s)) for s in SPOTS]
                    labels.append(clearest(choices, shapes + labels))
        layers = [every_link(a.values(), b.values()) for a, b in pairwise(places)]
        forward = [("forward", ends) for ends in layers]
        backward = [("backward", ends[::-1]) for ends in reversed(layers[1:])]  # inputs have no δ
        return links + self.signal(*forward, *backward) + shapes + labels

    def _bias(self, u: Unit, place: Floats) -> Text:
        frame, c = self.scene.frame, look.colours
        was, now = (
            s.weights[u.first_weight] * u.inputs.signs[0] for s in (frame.before, frame.state)
        )
        name = to_plain(indexed(u.inputs.bias_symbol)) or _("bias")
        text = stated(name, now, digits_to_tell(now, was, self.scene.view.digits))
        colour = c.muted if was == now else c.accent
        return Text(at(place), text, colour, 11, (0.5, 0), (0, 25), backed=True, tag="bias")
