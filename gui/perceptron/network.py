"""The perceptron as a diagram, with live weights and whichever input is passing through."""

import numpy as np

from gui.plots.diagram import Diagram, link, shown_units, spread, unit, weight_label
from gui.plots.shapes import Arrow, Polygon, Segments, Shape, Text, at, joined
from gui.widgets.names import feature_name, shortened
from gui.widgets.theme import look
from models.language import N_, _
from models.perceptron.learner import PerceptronFrame, Response
from models.working.digits import marked, signed, stated, symbol
from models.working.focus import Focus


class Network(Diagram[PerceptronFrame]):
    key = "network"
    title = N_("Network")

    def passing(self) -> tuple[Response | None, int]:
        """The input on its way, and how far it has got: 1 the inputs, 2 the sum, 3 the output."""
        scene, frame = self.scene, self.scene.frame
        learner, k = frame.learner, scene.focused("sample", len(frame.learner.x))
        if (probe := scene.probe) is not None:
            return learner.respond(frame.state, probe), 3
        if k is not None:
            return learner.respond(frame.state, learner.x[k]), 3
        if frame.sample is not None and not frame.updated:
            reached = sum(map(frame.reached, ("sample", "sums", "outputs")))
            return learner.respond(frame.before, learner.x[frame.sample]), reached
        return None, 0

    def shapes(self, width: float, height: float) -> list[Shape]:
        frame, c = self.scene.frame, look.colours
        weights, bias, data = (
            frame.state.weights,
            frame.learner.settings.bias,
            frame.experiment.data,
        )
        response, reached = self.passing()
        focus, top = self.scene.focused("weight", len(weights)), 26 if self.roomy else 0
        by_size = np.argsort(-np.abs(weights), kind="stable").tolist()
        shown = shown_units(len(weights), int((height - top) // 27), focus, *by_size)
        size = min((height - top) / len(shown) - 4, 52 if self.roomy else 38)
        text = 15 if self.roomy else 12
        places = spread(len(shown), width * 0.17, top, height)
        middle, big = (top + height) / 2, 62 if self.roomy else 46
        total, step = np.array([width * 0.64, middle]), np.array([width * 0.79, middle])
        shapes: list[Shape] = []
        for i, place in zip(shown, places, strict=True):
            shapes += link(place, total, weights[i], np.abs(weights).max(), i == focus)
        for i, place in zip(shown, places, strict=True):
            feature = i - bias
            shapes += unit(
                place, size, symbol("x", feature + 1) if feature >= 0 else "1", reached == 1
            )
            aside = feature_name(data, feature) if feature >= 0 else _("bias")
            if response and feature >= 0:
                aside = marked(response.inputs[i])
            if aside != symbol("x", feature + 1):
                words = shortened(aside, int((place[0] - size / 2) / 6.6))
                colour = c.accent if response and feature >= 0 else c.muted
                shapes.append(Text(at(place), words, colour, 11, (1, 0.5), (-size / 2 - 4, 0)))
            crowded = size <= 32
            on_link = (
                place + (total - place) * (0.28 if crowded else 0.44) + (0, 9 if crowded else 0)
            )
            was = weights[i] if crowded else frame.before.weights[i]
            shapes.append(weight_label(on_link, was, weights[i], text))
            self.target(on_link, Focus("weight", i))
            self.target(place, Focus("weight", i))
        end = np.array([width - 30, middle])
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * big * 0.45
        stair = np.array([(-1, 1), (0, 1), (0, -1), (1, -1)]) * big * 0.25
        output = signed(response.output) if response and reached >= 3 else "y"
        shapes += [
            Arrow(at(total, end), c.muted, 1.5),
            *unit(total, big, "∑", reached == 2),
            Polygon(step + corners, c.accent_soft if reached == 3 else c.card, c.ink),
            Segments(joined(step + stair), c.ink, 2),
            Text(at(step), "τ", c.ink, 15, (0.5, 0), (0, big / 2), serif=True),
            Text(at(end), output, c.ink, 16, (0, 0.5), (3, 0), True, output != "y", tag="output"),
        ]
        if response and reached >= 2:
            words = stated("a", response.activations[0])
            shapes.append(
                Text(at(total), words, c.accent, text, (0.3, 1), (0, -big / 2 - 3), tag="a")
            )
        if self.roomy:
            titles = _("input layer"), _("weights"), _("sum"), _("step function")
            columns = width * np.array([0.17, 0.37, 0.64, 0.81])
            shapes += [Text(at((x, 12)), t, c.muted) for x, t in zip(columns, titles, strict=True)]
        part = _("The {shown} largest of {count:,} weights.").format(
            shown=len(shown), count=len(weights)
        )
        self.caption.say(part if len(shown) < len(weights) else "")
        return shapes
