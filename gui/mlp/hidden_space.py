"""The samples in the space of the hidden units, or on their way there from the input plane."""

from functools import partial

import numpy as np

from gui.mlp.bent_space import HiddenAxes, Stop, carried_grid, stop_at, stop_titles, what_happens
from gui.mlp.regression import Shading
from gui.mlp.sample_plot import SamplePlot
from gui.mlp.units import drawn_outputs, groups, outputs_of_test_rows
from gui.plots import regions, samples, sides
from gui.plots.axes import MOST_FOR_PCA, PairChooser, edge_on_names
from gui.plots.geometry import half_plane, line_within, rectangle
from gui.plots.shapes import Boundary, Polygon, Shape, key
from gui.widgets.controls import row
from gui.widgets.morph import Morph
from gui.widgets.theme import faded, look
from models.data.projection import Projection, principal_components
from models.language import N_, _
from models.mlp import bending
from models.mlp.settings import MlpSettings
from models.numeric import Floats
from models.run.experiment import Experiment
from models.working.markup import indexed, to_plain


class HiddenSpace(SamplePlot):
    key = "hidden"
    title = N_("Hidden space")

    def __init__(self) -> None:
        super().__init__()
        self.axes = PairChooser(self)
        help = _("Move between the input plane and hidden space.")
        self.morph = Morph(self, "bend", _("Bend"), help)
        self.box.insertLayout(0, row(self.axes, self.morph, stretch=1))

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return sum(experiment.settings_as(MlpSettings).hidden) >= 2

    def draw(self) -> None:
        frame, data = self.scene.frame, self.scene.frame.experiment.data
        marks, scale = groups(frame.experiment), self.marker_scale
        size = samples.dot_size(len(data))
        drawn = samples.thinned(marks, len(data))
        chosen = np.concatenate([self._drawn[:0], *(group.members for group in drawn)])
        layers, tested = drawn_outputs(self.scene, chosen), outputs_of_test_rows(self.scene)
        planes = bending.output_planes(frame.learner, self.scene.drawn.state.weights)
        end = self._choose_axes(bending.hidden_values(layers), planes)
        stop, arrived = self._travel(end, [layers, tested])
        places, tests = np.zeros((len(data), 2)), stop.place(tested)
        places[chosen] = trained = stop.place(layers)
        self._drawn = np.concatenate([chosen, len(data) + np.arange(len(tests))])
        self._places = np.vstack([trained, tests])
        self.plot.name_axes(stop.names[0], stop.names[1], self.is_large)
        self.plot.read_axes(stop.readings)
        self.plot.frame_points(stop.corners, 0.16)
        on_the_way = [_(what_happens(self.morph.place))]
        shapes, keys, remarks = self._output_line(planes, end) if arrived else ([], [], on_the_way)
        is_slice = not end.edge_on and frame.learner.settings.hidden[-1] != 2
        is_true = bool(shapes) and not is_slice
        inputs = layers[0][:, : len(data.features)]
        grid, grid_keys = carried_grid(self.scene.drawn, inputs, stop.place, not shapes)
        shapes, keys = grid + shapes, keys + grid_keys
        if (k := self.scene.focused("sample", len(data))) is not None:
            shapes.append(samples.halo(stop.place(drawn_outputs(self.scene, [k])), size, "focus"))
        elif (k := self.scene.focused("sample", len(data) + len(tests))) is not None:
            shapes.append(samples.halo(tests[k - len(data)], size, "focus"))
        shapes += samples.dots(drawn, places, scale=scale)
        shapes += samples.hollow(marks, data, tests, scale)
        if data.targets is not None:
            shading = Shading(self.scene)
            shapes.append(shading.dots(chosen, trained, size * scale))
            keys += shading.keys()
            remarks.append(_("Its colour shows its target."))
        if len(data) <= samples.MOST_NAMED:
            shapes += samples.names(data, places, 1 if self.is_large else 0.3)
        if (probe := self.scene.probe) is not None:
            tried = stop.place(frame.learner.respond(frame.state, probe[None]))
            shapes.append(samples.tried(tried))
        if is_true and not self.scene.motion and sides.needs_sides(self.scene):
            answers = frame.learner.decide(frame.metrics.outputs[-1])[0]
            answer_at = partial(bending.classes_at, planes, end.projection)
            shapes += sides.side_marks(places, answers, answer_at, self.plot.pixel, size * scale)
        self.plot.over.show_shapes(shapes)
        keys = samples.keys(marks) + samples.hollow_keys(data) + keys
        self.legend.explain(keys, remarks + samples.thinning_remarks(len(data)), self.is_large)

    def _choose_axes(self, values: Floats, outputs: Floats) -> HiddenAxes:
        frame, chosen = self.scene.frame, self.scene.view.pair
        count, last = values.shape[1], frame.learner.settings.hidden[-1]
        names = [unit.name for unit in frame.learner.units[:count]]
        first, true_view = (
            count - max(last, 2),
            _("Edge-on") if len(outputs) == 1 and last > 2 else "",
        )
        pair = self.axes.offer(dict(enumerate(names)), chosen, (first, first + 1), true_view)
        self.axes.setVisible(self.is_large and self.interactive and count > 2)
        if not true_view or chosen:
            return HiddenAxes.of_units([frame.learner.units[i] for i in pair], values)
        components = principal_components(values[:: len(values) // MOST_FOR_PCA + 1], 3)
        projection = Projection.through_mean(values, components.edge_on(outputs[0, 1:], 2))
        titles = edge_on_names(frame.learner.settings.symbols.weight)[:2]
        return HiddenAxes(projection, titles, frame.learner.units[count - 1].layer, edge_on=True)

    def _travel(self, end: HiddenAxes, rows: list[list[Floats]]) -> tuple[Stop, bool]:
        """Return the picture at the slider's place, and whether that is the last stop."""
        titles = stop_titles(end.layer + 1)
        place = self.morph.follow(titles)
        stop = stop_at(self.scene, int(place), end, rows)
        if place % 1:
            stop = stop.towards(stop_at(self.scene, int(place) + 1, end, rows), place % 1)
        return stop, place == len(titles) - 1

    def _output_line(
        self, outputs: Floats, axes: HiddenAxes
    ) -> tuple[list[Shape], list[str], list[str]]:
        """Return the shapes, keys and remarks for the boundary that the output units draw."""
        c, settings = look.colours, self.scene.frame.learner.settings
        projection, edge_on = axes.projection, axes.edge_on
        remarks = [_("Each sample lies where the two hidden units send it.")]
        if not len(outputs) or (not edge_on and min(self.axes.pair) < sum(settings.hidden[:-1])):
            return [], [], remarks
        if edge_on:
            remark = _("The view turns with {w}, so each sample is on the side that it counts for.")
            remarks = [remark.format(w=to_plain(indexed(settings.symbols.weight)))]
        elif settings.hidden[-1] > 2:
            remarks.append(_("The line is a slice at the mean of the other units."))
        if len(outputs) > 1:
            parts = regions.winning_parts(self.plot.corners, projection, outputs)
            borders = Boundary(regions.borders(parts), c.ink, 2, tag="boundary")
            meaning = key("━", c.ink, _("where the largest sum changes"))
            return [*regions.tinted(parts), borders], [meaning], remarks
        (bias, normal), box = (
            projection.cut(outputs[0, 0], outputs[0, 1:]),
            rectangle(self.plot.corners),
        )
        shapes: list[Shape] = [
            Polygon(half_plane(box, bias, normal), faded(c.positive, regions.TINT)),
            Polygon(half_plane(box, -bias, -normal), faded(c.negative, regions.TINT)),
            Boundary(line_within(box, bias, normal), c.ink, 2.4, tag="boundary"),
        ]
        return shapes, [key("━", c.ink, _("the output's line"))], remarks
