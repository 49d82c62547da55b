"""The SOM tab, and its smaller views."""

import numpy as np

from gui.plots import diagram
from gui.plots.curves import Curve, Curves
from gui.plots.diagram import NetworkDiagram, every_link, shown_units, spread
from gui.plots.shapes import Dots, Label, Segments, Shape, at, key
from gui.plots.space import Space
from gui.som.clusters import ClusterTable
from gui.som.flow import FlowChart
from gui.som.highlight import focused_node, highlight, marked_nodes, node_dots, node_key
from gui.som.map import MapView
from gui.som.order import OrderView
from gui.som.photo import PhotoView
from gui.som.plane import SomPlane, node_size
from gui.som.weights import WeightTable
from gui.widgets.names import shortened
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
        learner, quantization = self.scene.frame.learner, N_("quantization error")
        rates = {"rate": learner.settings.rate_symbol, "radius": "σ"}
        if learner.rule.supervised:
            return {"wrong": N_("wrong samples")}, rates, {"quantization_error": quantization}
        topographic = {"topographic_error": N_("topographic error")}
        return {"quantization_error": quantization}, rates, topographic

    def curves(self) -> list[list[Curve]]:
        frame, node = self.scene.frame, focused_node(self.scene)
        error, (rate, radius), second_error = super().curves()
        settings = frame.learner.settings
        rates = [rate] if settings.online else []
        if settings.first_radius:
            rates.append(radius)
        kept, j = self.scene.summary.checkpoints, node or 0
        past = np.array([state.weights[j, :MOST_WEIGHT_CURVES] for state in kept]).T
        steps = np.array([state.step for state in kept])
        letter, now = settings.symbols.weight, frame.state.weights[j]
        weights = [self.curve(symbol(letter, i + 1), steps, w, now[i]) for i, w in enumerate(past)]
        name = settings.scaled_name(node_name(j))
        weights[0] = weights[0]._replace(label=f"{name}: {weights[0].label}")
        if node is not None and not self.is_large:
            return [error, weights]
        return [error, rates, second_error if settings.nodes > 1 else [], weights]


class SomSpace(Space[SomFrame]):
    animates = True

    def solids(self) -> tuple[list[Shape], list[str]]:
        frame, c = self.scene.drawn, look.colours
        nodes = self.to_canvas(self.plot_axes.projection.project(frame.state.weights))
        size = node_size(len(nodes)) * 0.6
        mesh = nodes[frame.learner.lattice.edges.ravel() if frame.learner.rule.uses_lattice else []]
        shapes: list[Shape] = [
            Segments(mesh, faded(c.ink, 0.8), tag="mesh"),
            *node_dots(frame, nodes, size, 1),
        ]
        for node, colour, _tag in marked_nodes(self.scene):
            shapes.append(Dots(at(nodes[node]), max(size, 11), colour, c.card))
        return shapes, [node_key(frame), key("●", c.accent, _("winner"))]


class Network(NetworkDiagram[SomFrame]):
    signalling = ("scores",)

    def shapes(self, width: float, height: float) -> list[Shape]:
        frame, c, active = self.scene.frame, look.colours, highlight(self.scene)
        weights, focus = frame.state.weights, focused_node(self.scene)
        nodes, features = weights.shape
        settings, digits = frame.learner.settings, self.scene.view.digits
        room = int((height - 18) // (46 if self.is_large else 27))
        inputs = shown_units(features, room)
        outputs = shown_units(nodes, room, focus, active.winner)
        size = min((height - 18) / max(len(inputs), len(outputs)) - 4, 64 if self.is_large else 34)
        letters = float(np.clip(min(size * 0.3, width / 36), 12, 19))
        left = spread(len(inputs), width * 0.2, 18, height)
        right = spread(len(outputs), width * 0.8, 18, height)
        shown = next(j for j in (focus, active.winner, outputs[0]) if j is not None)
        shapes: list[Shape] = [
            diagram.heading(width * 0.2, 8, _("input layer")),
            diagram.heading(width * 0.8, 8, _("competitive layer")),
        ]
        for j, end in zip(outputs, right, strict=True):
            if j != shown:
                shapes.append(Segments(at([(start, end) for start in left]), faded(c.neutral, 0.5)))
        end, drawn = right[outputs.index(shown)], self.scene.drawn.state.weights
        for i, start in zip(inputs, left, strict=True):
            shapes += diagram.link(start, end, drawn[shown, i], np.abs(drawn).max())
        shapes += self.signal(("scores", every_link(left, right)))
        data, own = frame.experiment.data, frame.learner.rule.classes
        old, new, beside = frame.before.weights[shown], weights[shown], size / 2 + 4
        for i, start in zip(inputs, left, strict=True):
            shapes += diagram.unit(start, size, symbol(settings.symbols.input, i + 1))
            places = diagram.along(start, end, 0.27)
            shapes.append(diagram.weight_label(places, old[i], new[i], letters, digits))
            if active.x is not None:
                text = marked(active.x[i], digits)
                shapes.append(Label(at(start), text, c.accent, letters, (1, 0.5), (-beside, 0)))
        for j, place in zip(outputs, right, strict=True):
            shapes += diagram.unit(place, size, str(j + 1), j == active.winner)
            self.target(place, Focus("node", j))
            words = [shortened(data.class_title(data.classes[own[j]]), 10)] if own else []
            if words := words + [_("winner")] * (j == active.winner):
                text, ink = "\n".join(words), c.accent if j == active.winner else c.muted
                shapes.append(Label(at(place), text, ink, letters, (0, 0.5), (beside, 0)))
        caption = _("The weights of node {number}.").format(number=shown + 1)
        if settings.scaling != "none":
            caption += " " + _("The numbers are scaled, as the rule sees them.")
        if len(outputs) < nodes or len(inputs) < features:
            text = _("In all there are {inputs:,} inputs and {nodes:,} nodes.")
            caption += " " + text.format(inputs=features, nodes=nodes)
        self.caption.say(caption)
        return shapes


VIEWS = (
    SomPlane, MapView, OrderView, Steps, WeightTable, SomCurves, Network, FlowChart, SomSpace,
    ClusterTable, PhotoView,
)  # fmt: skip
TAB = Tab(model="som", title=N_("SOM"), error=N_("quantization error"), views=VIEWS)
