"""The layers as a diagram, with sums and outputs on the way forward and δ on the way back."""

from dataclasses import replace
from html import escape

import numpy as np

from gui.mlp import paths
from gui.mlp.layout import Layout
from gui.mlp.pictures import UnitPictures
from gui.mlp.units import UnitValues, unit_values, watched_output
from gui.plots import diagram
from gui.plots.geometry import rectangle
from gui.plots.shapes import Dots, Label, Polygon, Segments, Shape, at
from gui.widgets.names import shortened
from gui.widgets.theme import faded, look
from gui.workbench.blackboard import chained_weight
from models.data.planes import segment_distances
from models.language import _
from models.mlp.chain import Chain, has_chain
from models.mlp.learner import MlpFrame
from models.mlp.units import Unit, bias_name
from models.numeric import Floats
from models.working.digits import digits_of_change, digits_to_tell, marked, stated
from models.working.focus import Focus
from models.working.markup import indexed, to_plain

FEW_LINKS = 14  # up to this many links all show their weights
MANY_LINKS = 40  # More links than this are drawn paler, so that the units stand out.
MOST_READ_IN_PLAY = 12  # In fast play, nobody could read the numbers of more units.
WIDE = 1.9  # A view this much wider than high keeps room for a large picture or a chart.
LONG_LINK = 150  # A link this long has room for a weight's old and new value.
REACH = 7  # Within this many pixels, the pointer is on a weight.


class Network(diagram.NetworkDiagram[MlpFrame]):
    signalling = "forward", "backward"
    _layout: Layout

    def __init__(self) -> None:
        super().__init__()
        self._weights: list[tuple[Floats, Floats, int]] = []  # the lines that can be clicked
        self._chart = at([])  # the corners of the chart of E
        self._held: Floats | None = None  # the pointer, if it was pressed in that chart
        self.canvas.dragged.connect(self._nudge)

    def shapes(self, width: float, height: float) -> list[Shape]:
        scene, learner, view = self.scene, self.scene.frame.learner, self.scene.view
        pictures, through, weight = UnitPictures(scene), unit_values(scene), chained_weight(scene)
        node = scene.focused("node", len(pictures.names))
        wanted = {u.layer + 1: u.row for u in learner.units if u.number == node}
        chain, pictured = None, pictures.has(0) and weight is None
        if weight is not None:
            chain = Chain(scene.frame, weight, scene.focused("sample", len(learner.x)))
            wanted = {u.layer + 1: u.row for u in chain.path(chain.ranked[0])}
            wanted[chain.owner.layer] = max(chain.source, 0)
        room, side, self._chart = np.array([width, height]), min(height - 26, width * 0.3), at([])
        if is_wide := self.is_large and width > WIDE * height and bool(chain or pictured):
            room[0] -= side * (0.75 if chain else 1) + 8
            self._chart = at((room[0] + 8, 24), (width - 1, height - 1))
        elif chain and self.is_large:
            room[1] *= 0.74
            self._chart = at((1, room[1] + 6), (width - 1, height - 1))
        self._layout = layout = Layout(learner, room, self.is_large, wanted, pictured, bool(chain))
        shapes, labels = self._links(node, chain)
        forward = [("forward", ends) for ends in layout.links]
        backward = [("backward", ends[::-1]) for ends in layout.links[:0:-1]]  # inputs have no δ
        if chain:
            lit, slopes = paths.paths(chain, layout, view.digits)
            shapes, labels = shapes + lit, labels + slopes
        shapes += self.signal(*forward, *backward) + self._nodes(pictures, pictured, node)
        if layout.image_side and len(learner.x):
            x = chain.x[0] if chain else through.values[0] if through else learner.x[0]
            shapes += pictures.image_of(x, layout.image, layout.image_side)
        is_blur = scene.frame.transient and len(layout.units) > MOST_READ_IN_PLAY
        shapes += labels + (
            self._numbers(through, node) if through and not (chain or is_blur) else []
        )
        titles = _("input layer"), *[_("hidden layer")] * len(learner.shapes[1:]), _("output layer")
        if self.is_large:
            shapes += map(diagram.heading, layout.columns, [10] * len(titles), titles)
        shown = node if pictured and node is not None and pictures.has(node) else None
        if chain and self.is_large:
            shapes += paths.chart(chain, self._chart, view.nudge, view.digits)
        elif is_wide:
            usual = watched_output(scene).number if pictures.of_outputs else 0
            corner = np.array([room[0] + 3, (height - side) / 2 + 12])
            shapes += pictures.enlarged(usual if shown is None else shown, corner, side)
        elif shown is not None and scene.pointed == Focus("node", shown):
            shapes = self._with_inset(shapes, pictures, shown, min(height - 34, width / 3))
        self._chart = self._chart if chain else at([])
        left_out = _("{count:,} more units have no room here.").format(count=layout.left_out)
        remarks = [self._predictions(through), left_out if layout.left_out else ""]
        remarks += self._hints(pictures, chain)[: 1 if self.exported else 2] * self.is_large
        self.caption.say(escape(" ".join(filter(None, remarks))))
        return shapes

    def _hints(self, pictures: UnitPictures, chain: Chain | None) -> list[str]:
        """Say how to read the diagram, and then what can be done with it."""
        if chain:
            text = _("For {name}, the slopes along each lit path multiply, and the paths add up.")
            return [text.format(name=chain.sample_name(0)), _("Drag in the chart to nudge.")]
        can_click = has_chain(self.scene.frame, Focus("weight", 0))
        return [pictures.sentence(), _("Click a weight for its chain rule.") if can_click else ""]

    def _nodes(self, pictures: UnitPictures, pictured: bool, node: int | None) -> list[Shape]:
        learner, layout, size = self.scene.frame.learner, self._layout, self._layout.size
        inputs = {} if layout.image_side else layout.places[0]
        nodes = {len(learner.units) + i: place for i, place in inputs.items()}
        shapes: list[Shape] = []
        for number, place in (nodes | {u.number: layout.place(u) for u in layout.units}).items():
            self.target(place, Focus("node", number))
            if pictured and pictures.has(number):
                shapes += pictures.unit(number, place, layout, number == node)
            else:
                shapes += diagram.unit(place, size, pictures.names[number], number == node)
        data = learner.data
        if self.is_large and data.targets is None and len(learner.output_units) > 1:
            for unit, name in zip(learner.output_units, data.classes, strict=True):
                title = Label(
                    at(layout.place(unit)),
                    shortened(data.class_title(name), 12),
                    look.colours.muted,
                    13,
                )
                shapes.append(
                    replace(title, anchor=(0, 0.5), offset=(size / 2 + 6, 0), rank=-1, tag="class")
                )
        for i, name in enumerate(learner.settings.derived_inputs, len(learner.data.features)):
            text = learner.settings.derived_title(name)
            above = (0.5, 1), (0, -size / 2 - 1)
            label = Label(at(inputs.get(i, [])), text, look.colours.ink, 12, *above, serif=True)
            label.backed, label.tag = True, "derived"
            shapes += [label] if layout.gap >= 14 or len(inputs) < len(layout.places[1]) else []
        return shapes

    def _numbers(self, through: UnitValues, node: int | None) -> list[Shape]:
        """Write the inputs, each unit's output or δ, and its sum over that."""
        c, digits, layout = look.colours, self.scene.view.digits, self._layout
        away, labels = layout.size / 2, list[Shape]()
        left = (1, 0.5), (-away - 3 - 21 * layout.names_beside, 0)
        for i, place in () if layout.image_side else layout.places[0].items():
            value = marked(through.values[0][i], digits)
            labels.append(Label(at(place), value, c.ink, 11, *left, rank=2, tag="input"))
        for u in layout.units:
            if len(layout.places) > 3 and not self.is_large and u.number != node:
                continue
            text, colour, tag = marked(through.values[u.layer + 1][u.row], digits), c.ink, "value"
            if through.deltas:
                delta = through.deltas[u.layer][u.row]
                text, colour, tag = stated("δ", delta, digits), c.accent, "delta"
            rank = 3 + (u.number == node)
            label = Label(at([]), text, colour, 11, bold=True, backed=True, rank=rank, tag=tag)
            labels.append(layout.by(u, label))
            if (above := layout.has_room_above(u)) or layout.gap >= (40 if self.is_large else 14):
                name = to_plain(indexed(u.inputs.notation.sum))
                text = stated(name, through.sums[u.layer][u.row], digits)
                total = layout.by(
                    u, Label(at([]), text, c.muted, 11, backed=True, rank=1, tag="sum")
                )
                total.anchor, total.offset = (0.5, 1), (0, -away - (17 if above else 1))
                labels.append(total)
        return labels

    def _with_inset(
        self, shapes: list[Shape], pictures: UnitPictures, node: int, side: float
    ) -> list[Shape]:
        """Lay a unit's large picture over the further top corner, unless the plane shows it."""
        if self.scene.view.central == "plane" and pictures.of_outputs:
            return shapes
        width = self._layout.room[0]
        is_right = any(f.index == node and place[0] > width * 0.6 for place, f in self._targets)
        corner = np.array([5 if is_right else width - side - 5, 24])

        def is_covered(shape: Shape) -> bool:
            near = np.abs(shape.points - corner - side / 2) < side / 2 + 26
            return isinstance(shape, Label) and bool(near.all(axis=1).any())

        return [s for s in shapes if not is_covered(s)] + pictures.enlarged(node, corner, side)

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

    def _links(self, node: int | None, chain: Chain | None) -> tuple[list[Shape], list[Shape]]:
        """Return the links, which go under the units, and the biases and labels over them."""
        frame, digits, layout = self.scene.frame, self.scene.view.digits, self._layout
        before, now, places = frame.before.weights, frame.state.weights, layout.places
        gliding, focus = self.scene.drawn.state.weights, self.scene.focused("weight", len(now))
        count, bias = sum(map(len, layout.links)) // 2, frame.learner.rule.bias
        largest = float(np.abs(gliding).max()) * (1 + count / 40)
        few = node is None and self.is_large and count <= FEW_LINKS
        links, front, labels, self._weights = list[Shape](), list[Shape](), list[Shape](), []
        links += [Segments(layout.links[0], look.colours.neutral)] if layout.image_side else []
        for u in layout.units:
            end, is_told = layout.place(u), (few or u.number == node) and not chain
            if bias and self.is_large:
                labels += self._bias(u, is_told, focus == u.first_weight)
            for i, start in places[u.layer].items():
                place = u.first_weight + bias + i
                if layout.image_side and not u.layer and place != focus:
                    continue  # The unit's picture shows this weight.
                self._weights.append((start, end, place))
                line = diagram.link(start, end, gliding[place], largest, place == focus)
                (front if u.number == node or place == focus else links).extend(line)
                is_pointed = place == focus and not (chain and chain.place == place)
                if (is_told and len(places[u.layer]) <= 8) or is_pointed:
                    on_link = diagram.along(start, end, 0.5, layout.links[u.layer])
                    both = u.number == node and self.is_large and end[0] - start[0] > LONG_LINK
                    label = diagram.weight_label(
                        on_link, before[place], now[place], 11, digits, both
                    )
                    label.rank, label.anchor, label.offset = 2 * is_pointed, (0.5, 0.5), (0, 0)
                    labels.append(label)
        if chain or count > MANY_LINKS:
            veil = faded(look.colours.card, 0.75 if chain else 0.5)
            links.append(Polygon(rectangle(at((0, 0), layout.room)), veil))
        return links + front, labels

    def _bias(self, u: Unit, is_told: bool, is_focus: bool) -> list[Shape]:
        """Draw a bias as a knob on its unit's corner, and perhaps write it below."""
        frame, c, size = self.scene.frame, look.colours, self._layout.size
        was = frame.before.weights[u.first_weight] * u.inputs.signs[0]
        now = frame.state.weights[u.first_weight] * u.inputs.signs[0]
        place, away = self._layout.place(u), size / 2 + 2
        across = min(size / 6 + 3, 11) + 4 * is_focus
        knob = self._layout.bias_place(u, across / 2)
        self._weights.append((knob, knob, u.first_weight))
        dot = Dots(at(knob), across, diagram.colour_of(now), c.card, 1.5, tag="knob")
        if not (is_told or is_focus):
            return [dot]
        below = place + np.array([0, away + 7])
        self._weights.append((below - (24, 0), below + np.array([24, 0]), u.first_weight))
        text = stated(bias_name(u.inputs), now, digits_of_change(now, was, self.scene.view.digits))
        label = Label(at(place), text, c.muted if was == now else c.accent, 11, (0.5, 0), (0, away))
        label.backed, label.orbits, label.tag = True, (away + 1,), "bias"
        return [dot, label]

    def focus_at(self, point: Floats) -> Focus | None:
        """A bias's knob comes before its unit, and a unit before the links."""
        if not self._targets:
            return None
        starts, ends = (
            np.array([line[:2] for line in self._weights]).reshape(-1, 2, 2).swapaxes(0, 1)
        )
        apart = segment_distances(starts, ends, point)
        apart[(starts == ends).all(axis=1) & (apart < REACH - 1)] = -1
        for place, focus in self._targets if apart.min(initial=0) >= 0 else ():
            if np.abs(place - point).max() <= self._layout.size / 2 + 1.5:
                return focus
        is_near = apart.min(initial=np.inf) <= REACH
        return Focus("weight", self._weights[apart.argmin()][2]) if is_near else None

    def _click(self, point: Floats) -> None:
        self._held = point if len(self._chart) and (self._chart[0] <= point).all() else None
        if self._held is None:
            super()._click(point)
        self._nudge(np.zeros(2))

    def _nudge(self, way: Floats) -> None:
        if self._held is not None and len(self._chart):
            self._held = self._held + way
            nudge = float(np.interp(self._held[0], self._chart[:, 0], (-1, 1)))
            self.adjust(nudge=round(nudge, 2) + 0.0)
