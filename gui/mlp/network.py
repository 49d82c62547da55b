"""The layers as a diagram, with sums and outputs on the way forward and δ on the way back."""

from functools import partial
from html import escape
from itertools import pairwise

import numpy as np

from gui.mlp.units import UnitValues, unit_values, watched_output
from gui.plots import diagram
from gui.plots.shapes import Label, Shape, at
from gui.widgets.theme import look
from models.language import _
from models.mlp.learner import MlpFrame
from models.mlp.units import Unit, bias_name
from models.numeric import Floats
from models.working.digits import digits_of_change, digits_to_tell, marked, stated, symbol
from models.working.focus import Focus
from models.working.markup import indexed, to_plain

FEW_LINKS = 14  # up to this many links all show their weights


class Network(diagram.NetworkDiagram[MlpFrame]):
    signalling = "forward", "backward"

    def shapes(self, width: float, height: float) -> list[Shape]:
        frame, c, through = self.scene.frame, look.colours, unit_values(self.scene)
        each, top = frame.learner.units, 24 if self.is_large else 0
        node, digits = self.scene.focused("node", len(each)), self.scene.view.digits
        counts = [each[0].inputs.features, *(rows for rows, _columns in frame.learner.shapes)]
        wanted = {} if node is None else {each[node].layer + 1: each[node].row}
        room = int((height - top) // 19)
        rows = [diagram.shown_units(count, room, wanted.get(i)) for i, count in enumerate(counts)]
        pitch = (height - top) / max(map(len, rows))
        size = min(pitch - 3, 46 if self.is_large else 30)
        stacked = self.is_large and pitch - size >= 64  # numbers go above the units, off the links
        margin = 58 if stacked or counts[-1] == 1 else 112
        columns = np.linspace(size / 2 + 58, width - margin, len(counts))
        places = [
            dict(zip(shown, diagram.spread(len(shown), x, top, height, 230), strict=True))
            for shown, x in zip(rows, columns, strict=True)
        ]
        drawn = [u for u in each if u.row in places[u.layer + 1]]
        shapes: list[Shape] = []
        for i, place in places[0].items():
            shapes += diagram.unit(place, size, symbol(frame.learner.settings.symbols.input, i + 1))
            if through:
                value = marked(through.values[0][i], digits)
                left = (1, 0.5), (-size / 2 - 3, 0)
                shapes.append(Label(at(place), value, c.ink, 11, *left, rank=2, tag="input"))
        for u in drawn:
            place = places[u.layer + 1][u.row]
            shapes += diagram.unit(place, size, u.name, u.number == node)
            self.target(place, Focus("node", u.number))
            if through and (len(counts) <= 3 or self.is_large or u.number == node):
                above = stacked or (counts[-1] == 1 and u.layer == len(counts) - 2)
                number, total = self._numbers(through, u, place, size, above)
                number.rank += u.number == node
                has_room = above or pitch - size >= (40 if self.is_large else 14)
                shapes += [number, total] if has_room else [number]
        shapes = self._with_links(shapes, drawn, places, node)
        titles = _("input layer"), *[_("hidden layer")] * (len(counts) - 2), _("output layer")
        if self.is_large:
            shapes += [diagram.heading(x, 10, t) for x, t in zip(columns, titles, strict=True)]
        hidden = sum(counts) - sum(map(len, rows))
        left_out = _("{count:,} more units have no room here.").format(count=hidden)
        remarks = self._predictions(through), left_out if hidden else ""
        self.caption.say(escape(" ".join(filter(None, remarks))))
        return shapes

    def _numbers(
        self, through: UnitValues, u: Unit, place: Floats, size: float, above: bool
    ) -> tuple[Label, Label]:
        """Return a unit's output or δ, above or beside it, and its sum over that."""
        c, digits = look.colours, self.scene.view.digits
        text, colour, tag = marked(through.values[u.layer + 1][u.row], digits), c.ink, "value"
        if through.deltas:
            delta = through.deltas[u.layer][u.row]
            text, colour, tag = stated("δ", delta, digits), c.accent, "delta"
        anchor, shift = ((0.5, 1), (0, -size / 2 - 2)) if above else ((0, 0.5), (size / 2 + 4, 0))
        label = partial(Label, at(place), size=11, backed=True, orbits=(size / 2 + 3,))
        value = label(text, colour, anchor=anchor, offset=shift, bold=True, rank=3, tag=tag)
        name = to_plain(indexed(u.inputs.notation.sum))
        total = stated(name, through.sums[u.layer][u.row], digits)
        lift = 0, -size / 2 - (17 if above else 1)
        return value, label(total, c.muted, anchor=(0.5, 1), offset=lift, rank=1, tag="sum")

    def _predictions(self, through: UnitValues | None) -> str:
        """The diagram shows the rule's scaled numbers, so the caption converts the output."""
        learner, watched = self.scene.frame.learner, watched_output(self.scene)
        if not through or not learner.settings.scales_targets:
            return ""
        value = learner.in_data_units(through.values[-1])[watched.row]
        middle = learner.target_scale.offset[watched.row]
        digits = digits_to_tell(value, middle, self.scene.view.digits)
        prediction = stated(learner.raw_name(watched.symbol), value, digits)
        return _("In the data's units") + f": {prediction}."

    def _with_links(
        self,
        shapes: list[Shape],
        drawn: list[Unit],
        places: list[dict[int, Floats]],
        node: int | None,
    ) -> list[Shape]:
        """Put the links under the units' shapes, and the links' labels over them."""
        frame, digits = self.scene.frame, self.scene.view.digits
        before, now = frame.before.weights, frame.state.weights
        gliding, focus = self.scene.drawn.state.weights, self.scene.focused("weight", len(now))
        count = sum(len(places[u.layer]) for u in drawn)
        largest = float(np.abs(gliding).max()) * (1 + count / 40)
        few = node is None and self.is_large and count <= FEW_LINKS
        told = [u for u in drawn if few or u.number == node]
        bias = frame.learner.rule.bias
        layers = [diagram.every_link(a.values(), b.values()) for a, b in pairwise(places)]
        links: list[Shape] = []
        labels: list[Shape] = [self._bias(u, places) for u in told if self.is_large and bias]
        for u in drawn:
            end, both = places[u.layer + 1][u.row], u.number == node and self.is_large
            for i, start in places[u.layer].items():
                place = u.first_weight + bias + i
                links += diagram.link(start, end, gliding[place], largest, place == focus)
                if (u in told and len(places[u.layer]) <= 8) or place == focus:
                    on_link = diagram.along(start, end, 0.5, layers[u.layer])
                    label = diagram.weight_label(
                        on_link, before[place], now[place], 11, digits, both
                    )
                    label.rank, label.anchor, label.offset = (
                        2 * (place == focus),
                        (0.5, 0.5),
                        (0, 0),
                    )
                    labels.append(label)
        forward = [("forward", ends) for ends in layers]
        backward = [("backward", ends[::-1]) for ends in reversed(layers[1:])]  # inputs have no δ
        return links + self.signal(*forward, *backward) + shapes + labels

    def _bias(self, u: Unit, places: list[dict[int, Floats]]) -> Label:
        frame, c, place = self.scene.frame, look.colours, places[u.layer + 1][u.row]
        was = frame.before.weights[u.first_weight] * u.inputs.signs[0]
        now = frame.state.weights[u.first_weight] * u.inputs.signs[0]
        text = stated(bias_name(u.inputs), now, digits_of_change(now, was, self.scene.view.digits))
        colour = c.muted if was == now else c.accent
        below = (0.5, 0), (0, 25)
        return Label(at(place), text, colour, 11, *below, backed=True, orbits=(26,), tag="bias")
