"""The SOM tab, and its smaller views."""

import numpy as np

from gui.plots.curves import Curve, Curves
from gui.plots.diagram import (
    NetworkDiagram,
    every_link,
    link,
    shown_units,
    spread,
    unit,
    weight_label,
)
from gui.plots.shapes import Dots, Segments, Shape, Text, at, key
from gui.plots.space import Space
from gui.som.clusters import ClusterTable
from gui.som.flow import FlowChart
from gui.som.highlight import focused_node, highlight
from gui.som.map import MapView
from gui.som.plane import SomPlane, node_size
from gui.som.weights import WeightTable
from gui.widgets.theme import faded, look
from gui.workbench.steps import Steps
from gui.workbench.tab import Tab
from models.language import N_, _
from models.som.learner import SomFrame
from models.som.settings import node_name
from models.working.digits import marked, symbol
from models.working.focus import Focus

MOST_WEIGHT_CURVES = 8


class SomCurves(Curves[SomFrame]):
    def measures(self) -> tuple[dict[str, str], ...]:
        return (
            {"quantization_error": N_("quantization error")},
            {"rate": self.scene.frame.learner.settings.rate_symbol, "radius": "σ"},
            {"topographic_error": N_("topographic error")},
        )

    def curves(self) -> list[list[Curve]]:
        frame, node = self.scene.frame, focused_node(self.scene)
        error, (rate, radius), topographic = super().curves()
        settings = frame.learner.settings
        rates = [rate] if settings.online else []
        if settings.first_radius:
            rates.append(radius)
        kept, j = self.scene.summary.checkpoints, node or 0
        history = np.array([state.weights[j, :MOST_WEIGHT_CURVES] for state in kept])
        steps = np.array([state.step for state in kept])
        weights = [
            self.curve(
                symbol(settings.symbols.weight, i + 1), steps, values, frame.state.weights[j, i]
            )
            for i, values in enumerate(history.T)
        ]
        name = settings.scaled_name(node_name(j))
        weights[0] = weights[0]._replace(label=f"{name}: {weights[0].label}")
        if node is not None and not self.roomy:
            return [error, weights]
        return [error, rates, topographic if settings.nodes > 1 else [], weights]


class SomSpace(Space[SomFrame]):
    glides = True

    def solids(self) -> tuple[list[Shape], list[str]]:
        frame, c = self.scene.drawn, look.colours
        nodes = self.to_canvas(self.outlook.projection.project(frame.state.weights))
        size = node_size(len(nodes)) * 0.6
        shapes: list[Shape] = [
            Segments(nodes[frame.learner.lattice.edges.ravel()], faded(c.ink, 0.8), tag="mesh"),
            Dots(nodes, size, c.card, c.ink, 1, tag="nodes"),
        ]
        for node, colour in (
            (highlight(self.scene).winner, c.accent),
            (focused_node(self.scene), c.ink),
        ):
            if node is not None:
                shapes.append(Dots(at(nodes[node]), max(size, 11), colour, c.card))
        return shapes, [key("○", c.ink, _("node")), key("●", c.accent, _("winner"))]


class Network(NetworkDiagram[SomFrame]):
    signalling = ("scores",)

    def shapes(self, width: float, height: float) -> list[Shape]:
        frame, c, active = self.scene.frame, look.colours, highlight(self.scene)
        weights, focus = frame.state.weights, focused_node(self.scene)
        nodes, features = weights.shape
        settings, digits = frame.learner.settings, self.scene.view.digits
        room = int((height - 18) // (46 if self.roomy else 27))
        inputs, outputs = (
            shown_units(features, room),
            shown_units(nodes, room, focus, active.winner),
        )
        size = min((height - 18) / max(len(inputs), len(outputs)) - 4, 64 if self.roomy else 34)
        letters = float(np.clip(min(size * 0.3, width / 36), 12, 19))
        left = spread(len(inputs), width * 0.2, 18, height)
        right = spread(len(outputs), width * 0.8, 18, height)
        shown = next(j for j in (focus, active.winner, outputs[0]) if j is not None)
        shapes: list[Shape] = [
            Text(at((width * 0.2, 8)), _("input layer"), c.muted),
            Text(at((width * 0.8, 8)), _("competitive layer"), c.muted),
        ]
        for j, end in zip(outputs, right, strict=True):
            if j != shown:
                shapes.append(Segments(at([(start, end) for start in left]), faded(c.neutral, 0.5)))
        end, drawn = right[outputs.index(shown)], self.scene.drawn.state.weights
        for i, start in zip(inputs, left, strict=True):
            shapes += link(start, end, drawn[shown, i], np.abs(drawn).max())
        shapes += self.signal(("scores", every_link(left, right)))
        for i, start in zip(inputs, left, strict=True):
            shapes += unit(start, size, symbol(settings.symbols.input, i + 1))
            place = start + (end - start) * 0.27
            shapes.append(
                weight_label(
                    place, frame.before.weights[shown, i], weights[shown, i], letters, digits
                )
            )
            if active.x is not None:
                shapes.append(
                    Text(
                        at(start),
                        marked(active.x[i], digits),
                        c.accent,
                        letters,
                        (1, 0.5),
                        (-size / 2 - 4, 0),
                    )
                )
        for j, place in zip(outputs, right, strict=True):
            shapes += unit(place, size, str(j + 1), j == active.winner)
            self.target(place, Focus("node", j))
            if j == active.winner:
                shapes.append(
                    Text(at(place), _("winner"), c.accent, letters, (0, 0.5), (size / 2 + 4, 0))
                )
        caption = _("The weights of node {number}.").format(number=shown + 1)
        if settings.scaling != "none":
            caption += " " + _("The numbers are scaled, as the rule sees them.")
        if len(outputs) < nodes or len(inputs) < features:
            caption += " " + _("In all there are {inputs:,} inputs and {nodes:,} nodes.").format(
                inputs=features, nodes=nodes
            )
        self.caption.say(caption)
        return shapes


TAB = Tab(
    model="som",
    title=N_("SOM"),
    error=N_("quantization error"),
    views=(
        SomPlane,
        MapView,
        Steps,
        WeightTable,
        SomCurves,
        Network,
        FlowChart,
        SomSpace,
        ClusterTable,
    ),
)
