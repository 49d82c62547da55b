"""The perceptron as a diagram, with live weights and whichever input is passing through."""

import textwrap

import numpy as np

from gui.perceptron.labels import letter, output_symbol, output_text
from gui.plots.diagram import (
    NetworkDiagram,
    along,
    every_link,
    heading,
    link,
    shown_units,
    spread,
    unit,
    unseen_input,
    weight_label,
)
from gui.plots.geometry import rectangle
from gui.plots.shapes import Arrow, Label, Polygon, Segments, Shape, Text, at, joined
from gui.widgets.names import shortened
from gui.widgets.theme import look
from models.language import _
from models.numeric import Floats
from models.perceptron.learner import PerceptronFrame, Response
from models.perceptron.partners import PARTNERS
from models.perceptron.rule import Rule
from models.working.digits import marked, stated
from models.working.focus import Focus
from models.working.markup import to_plain

LETTER = 6.8  # the width of one, in small type


def graph(rule: Rule) -> Floats:
    """Return the unit's function within a square from −1 to 1, in which y grows downwards."""
    if rule.is_smooth:
        a = np.linspace(-1, 1, 21)
        o = rule.activate(5 * a)
        return np.column_stack([a, 1 - 2 * (o - o.min()) / np.ptp(o)])
    zone = 0.35 if rule.zone else 0
    return at((-1, 1), (-zone, 1), (-zone, 0), (zone, 0), (zone, -1), (1, -1))


class Network(NetworkDiagram[PerceptronFrame]):
    signalling = "sums", "outputs"

    def passing(self) -> tuple[Response | None, int]:
        """Return the input on its way, and how far it is: 1 the inputs, 2 the sum, 3 the output."""
        scene, frame = self.scene, self.scene.frame
        learner, k = frame.learner, scene.focused("sample", len(frame.learner.x))
        if (unseen := unseen_input(scene)) is not None:
            return learner.respond(frame.state, unseen), 3
        if k is not None:
            return learner.respond(frame.state, learner.x[k]), 3
        if frame.sample is not None and not frame.updated:
            reached = sum(map(frame.reached, ("sample", "sums", "outputs")))
            return learner.respond(frame.before, learner.x[frame.sample]), reached
        return None, 0

    def shapes(self, width: float, height: float) -> list[Shape]:
        learner, c = self.scene.frame.learner, look.colours
        weights = np.atleast_2d(self.scene.frame.state.weights)
        self.inputs = learner.settings.inputs(learner.data)
        self.response, self.reached = self.passing()
        self.focus, top = self.scene.focused("weight", weights.size), 26 if self.is_large else 0
        count = len(self.inputs)
        by_size = np.argsort(-np.abs(weights).max(axis=0), kind="stable").tolist()
        focused = None if self.focus is None else self.focus % count
        shown = shown_units(count, int((height - top) // 27), focused, *by_size)
        shown.sort(key=self.inputs.order.index)
        size = min((height - top) / len(shown) - 4, 52 if self.is_large else 38)
        derived = map(learner.settings.derived_title, learner.settings.derived_inputs)
        longest = max(map(len, [*map(learner.data.word, learner.data.features[:100]), *derived]))
        left = float(np.clip(longest * 6.6 + size / 2 + 1, width * 0.17, width * 0.25))
        places = dict(zip(shown, spread(len(shown), left, top, height), strict=True))
        end = np.array(
            [width - (64 if self.is_large and learner.rule.is_smooth else 44), (top + height) / 2]
        )
        self.remarks = []
        if len(shown) < count:
            part = _("The {shown} largest of {count:,} weights.")
            self.remarks.append(part.format(shown=len(shown), count=count))
        if learner.settings.holds_bias and self.is_large:
            self.remarks.append(_("The bias is fixed: it does not learn."))
        if learner.multiclass:
            shapes = self._unit_for_each_class(places, end, top, height)
        else:
            shapes = self._one_unit(places, end, width, crowded=size <= 32)
        for i, place in places.items():
            shapes += self._input(i, place, size)
        known = self.response if self.reached >= 3 else None
        output = output_symbol(learner.settings)
        if known:
            output = output_text(learner, known.output, self.scene.view.digits)
        anchor, offset = ((0, 0.5), (3, 0)) if len(output) <= 4 else ((0.2, 1), (0, -8))
        size = 16 if len(output) <= 4 or self.is_large else 12
        shapes.append(
            Label(
                at(end),
                output,
                c.ink,
                size,
                anchor,
                offset,
                True,
                bool(known),
                rank=3,
                tag="output",
            )
        )
        if self.is_large:
            titles = _("input layer"), _("weights"), _("output layer")
            columns = left, left + width * (0.15 if learner.multiclass else 0.2), width * 0.7
            shapes += [heading(x, 12, t) for x, t in zip(columns, titles, strict=True)]
        self.caption.say(" ".join(self.remarks))
        return shapes

    def _input(self, i: int, place: Floats, size: float) -> list[Shape]:
        data, inputs, c = self.scene.frame.experiment.data, self.inputs, look.colours
        colour, feature = c.muted, i - inputs.has_bias
        if feature < 0:
            name, aside = marked(inputs.signs[0]), letter(inputs.bias_symbol) or _("bias")
        elif (derived := feature - len(data.features)) >= 0:
            settings = self.scene.frame.learner.settings
            name = to_plain(inputs.input(i))
            aside = settings.derived_title(settings.derived_inputs[derived])
        else:
            name, aside = to_plain(inputs.input(i)), data.word(data.features[feature])
            aside = "" if aside == f"x{feature + 1}" else aside
        aside = shortened(aside, int((place[0] - size / 2) / 6.6))
        if self.response and feature >= 0:
            colour, aside = c.accent, marked(self.response.inputs[i], self.scene.view.digits)
        return [
            *unit(place, size, name, self.reached == 1),
            Label(at(place), aside, colour, 11, (1, 0.5), (-size / 2 - 4, 0)),
        ]

    def _one_unit(
        self, places: dict[int, Floats], end: Floats, width: float, crowded: bool
    ) -> list[Shape]:
        frame, c, digits = self.scene.frame, look.colours, self.scene.view.digits
        settings, signs = frame.learner.settings, self.inputs.signs
        before, now = frame.before.weights * signs, frame.state.weights * signs
        drawn = self.scene.drawn.state.weights * signs
        text, big = (15, 62) if self.is_large else (12, 46)
        total, function = np.array([width * 0.62, end[1]]), np.array([width * 0.77, end[1]])
        links: list[Shape] = []
        labels: list[Shape] = []
        for i, place in places.items():
            links += link(place, total, drawn[i], np.abs(drawn).max(), i == self.focus)
            on_link = along(place, total, 0.28 if crowded else 0.44) + np.array([0, 9 * crowded])
            label = weight_label(on_link, before[i], now[i], text, digits, not crowded)
            if self.is_large:
                label.text = f"{to_plain(self.inputs.weight(i))}: {label.text}"
            labels.append(label)
            self.target(on_link[0], Focus("weight", i))
            self.target(place, Focus("weight", i))
        square = function + rectangle(at((-1, -1), (1, 1))) * big * 0.45
        curve = function + graph(frame.learner.rule) * big * 0.25
        shapes = [
            *links,
            *labels,
            Arrow(at(total, end), c.muted, 1.5),
            Polygon(square, c.accent_soft if self.reached == 3 else c.card, c.ink),
            Segments(joined(curve), c.ink, 2, tag="function"),
            *self.signal(
                ("sums", every_link(places.values(), [total])), ("outputs", at(total, end))
            ),
            *unit(total, big, "∑", self.reached == 2),
        ]
        partner = PARTNERS[type(frame.learner.rule)]
        if (symbol := partner.function_symbol) and not settings.symbols.output:
            shapes.append(Text(at(function), symbol, c.ink, 15, (0.5, 0), (0, big / 2), serif=True))
        if self.response and self.reached >= 2:
            words = stated(letter(settings.symbols.sum), self.response.activations[0], digits)
            above = (0.3, 1), (0, -big / 2 - 3)
            shapes.append(Label(at(total), words, c.accent, text, *above, rank=2, tag="a"))
        if self.is_large:
            layer = rectangle(at(total - (big * 0.7, big + 4), np.add(function, (big, big + 20))))
            shapes.insert(0, Polygon(layer, None, c.line, 1.5, tag="output layer"))
            shapes += [
                Label(at(place), title, c.muted, offset=(0, big + 4))
                for place, title in ((total, _("sum")), (function, _(partner.function_name)))
            ]
        return shapes

    def _unit_for_each_class(
        self, places: dict[int, Floats], end: Floats, top: float, height: float
    ) -> list[Shape]:
        frame, c, digits = self.scene.frame, look.colours, self.scene.view.digits
        data, now = frame.experiment.data, self.scene.drawn.state.weights * self.inputs.signs
        winner = int(self.response.output) if self.response and self.reached >= 3 else None
        focused = None if self.focus is None else self.focus // len(self.inputs)
        changed = np.flatnonzero((frame.before.weights != frame.state.weights).any(axis=1)).tolist()
        shown = shown_units(len(now), int((height - top) // 36), focused, winner, *changed)
        if len(shown) < len(now):
            left_out = _("{count:,} more units have no room here.")
            self.remarks.append(left_out.format(count=len(now) - len(shown)))
        size, text = (34, 13) if self.is_large else (26, 11)
        totals = spread(len(shown), end[0] * (0.5 if self.is_large else 0.42), top, height)
        lines = int(np.clip((height - top) / len(shown) // 17 - 1, 1, 3))
        bar = end[0] - 52, end[0] - 20
        links: list[Shape] = []
        shapes: list[Shape] = [Arrow(at((bar[1], end[1]), end), c.muted, 1.5)]
        for j, total in zip(shown, totals, strict=True):
            for i, place in places.items():
                lit = j * len(self.inputs) + i == self.focus
                links += link(place, total, now[j, i], np.abs(now).max() * 1.6, lit)
            title = shortened(data.class_title(data.classes[j]), 12)
            if self.response and self.reached >= 2:
                name = letter(frame.learner.settings.symbols.sum, j + 1)
                title += f":  {stated(name, self.response.activations[j], digits)}"
            letters = int((bar[0] - total[0] - size / 2 - 6) / (LETTER * text / 11))
            colour, right = c.accent if j in changed else c.ink, (size / 2 + 4, 0)
            shapes += [
                Segments(at(total, (bar[0], total[1])), c.of_class(j), 3 if j == winner else 1),
                *unit(total, size, letter("∑", j + 1), self.reached == 2 or j == winner),
                Label(
                    at(total),
                    title,
                    c.ink,
                    text,
                    (0, 1.1),
                    right,
                    bold=j == winner,
                    rank=1,
                    tag="a",
                ),
                Label(
                    at(total),
                    self._row(j, letters, lines),
                    colour,
                    text,
                    (0, -0.1),
                    right,
                    tag="row",
                ),
            ]
        box = rectangle(at((bar[0], totals[0, 1] - 16), (bar[1], totals[-1, 1] + 16)))
        onwards = at([(total, (bar[0], total[1])) for total in totals])
        return [
            *links,
            *self.signal(("sums", every_link(places.values(), totals)), ("outputs", onwards)),
            *shapes,
            Polygon(box, c.accent_soft if self.reached == 3 else c.card, c.ink),
            Text(at((sum(bar) / 2, end[1])), "max", c.ink, 12, serif=True),
        ]

    def _row(self, j: int, letters: int, lines: int) -> str:
        """Return as many of one class's weights as fit."""
        frame, order, signs = self.scene.frame, self.inputs.order[:24], self.inputs.signs
        before, now = frame.before.weights[j] * signs, frame.state.weights[j] * signs
        numbers = [marked(now[i], self.scene.view.digits, before[i]) for i in order]
        row = f"({', '.join(numbers if len(numbers) == len(now) else [*numbers, '…'])})"
        return textwrap.fill(row, max(letters, 10), max_lines=lines, placeholder=" …)")
