"""The samples in the space of the hidden units."""

from html import escape

import numpy as np

from gui.mlp.regression import Shading
from gui.mlp.sample_plot import SamplePlot
from gui.mlp.units import drawn_outputs, groups, outputs_of_test_rows
from gui.plots import regions, samples, sides
from gui.plots.axes import MOST_FOR_PCA, PairChooser, edge_on_names
from gui.plots.geometry import bounds, half_plane, line_within, rectangle
from gui.plots.shapes import Boundary, Dots, Polygon, Shape, at, key, legend
from gui.widgets.theme import faded, look
from models.data.projection import Projection, principal_components
from models.language import N_, _
from models.mlp.settings import MlpSettings
from models.numeric import Floats, Ints
from models.run.experiment import Experiment
from models.working.markup import indexed, to_plain


class HiddenSpace(SamplePlot):
    key = "hidden"
    title = N_("Hidden space")

    def __init__(self) -> None:
        super().__init__()
        self.axes = PairChooser(self)
        self.box.insertWidget(0, self.axes)

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return sum(experiment.settings_as(MlpSettings).hidden) >= 2

    def draw(self) -> None:
        frame, c, data = self.scene.frame, look.colours, self.scene.frame.experiment.data
        marks, scale = groups(frame.experiment), 1 if self.is_large else 0.65
        size = samples.dot_size(len(data))

        def hidden(layers: list[Floats]) -> Floats:
            return np.nan_to_num(np.hstack(layers[1:-1]))

        drawn = samples.thinned(marks, len(data))
        chosen = np.concatenate([self._drawn[:0], *(group.members for group in drawn)])
        shown = hidden(drawn_outputs(self.scene, chosen))
        projection, edge_on = self._choose_axes(shown)
        tests = projection.project(hidden(outputs_of_test_rows(self.scene)))
        places = np.zeros((len(data), 2))
        places[chosen] = trained = projection.project(shown)
        self._drawn = np.concatenate([chosen, len(data) + np.arange(len(tests))])
        self._places = np.vstack([trained, tests])
        self._frame(edge_on)
        shapes, keys, remarks = self._output_line(projection, edge_on)
        is_true = bool(shapes) and (edge_on or frame.learner.settings.hidden[-1] == 2)  # no slice
        if (k := self.scene.focused("sample", len(data))) is not None:
            place = projection.project(hidden(drawn_outputs(self.scene, [k])))
            shapes.append(samples.halo(place, size, "focus"))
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
            tried = projection.project(hidden(frame.learner.respond(frame.state, probe[None])))
            shapes.append(Dots(tried, 15, c.ink, c.card, marker="+", tag="probe"))
        if is_true and not self.scene.motion and sides.needs_sides(self.scene):
            shapes += self._sides(projection, places, size * scale)
        self.plot.over.show_shapes(shapes)
        lines = [legend(samples.keys(marks) + samples.hollow_keys(data) + keys)]
        if self.is_large:
            lines.append(escape(" ".join(remarks + samples.thinning_remarks(len(data)))))
        self.legend.say("<br>".join(lines))

    def _sides(self, projection: Projection, places: Floats, size: float) -> list[Shape]:
        frame = self.scene.frame
        lines = np.array([np.append(*projection.cut(*output)) for output in self._outputs()])

        def answer_at(points: Floats) -> Ints:
            sums = lines[:, 0] + points @ lines[:, 1:].T
            return np.asarray(sums.argmax(axis=1) if len(lines) > 1 else 1 * (sums[:, 0] < 0))

        answers = frame.learner.decide(frame.metrics.outputs[-1])[0]
        return sides.side_marks(places, answers, answer_at, self.plot.pixel, size)

    def _outputs(self) -> list[tuple[float, Floats]]:
        """Return each output's bias and its weights from all hidden units, if there are classes."""
        learner = self.scene.frame.learner
        if learner.data.targets is not None:
            return []
        layer = learner.planes(self.scene.drawn.state.weights, -1)
        earlier = sum(learner.settings.hidden[:-1])
        border = 0.5 if learner.rule.output == "linear" else 0  # halfway between the targets
        return [(row[0] - border, np.pad(row[1:], (earlier, 0))) for row in layer]

    def _choose_axes(self, values: Floats) -> tuple[Projection, bool]:
        """Return the projection, and whether it looks along the output's boundary."""
        frame, outputs, chosen = self.scene.frame, self._outputs(), self.scene.view.pair
        output = outputs[0] if len(outputs) == 1 else None
        count, last = values.shape[1], frame.learner.settings.hidden[-1]
        names = [unit.name for unit in frame.learner.units[:count]]
        first, true_view = count - max(last, 2), _("Edge-on") if output and last > 2 else ""
        pair = self.axes.offer(names, chosen, (first, first + 1), true_view)
        self.axes.setVisible(self.is_large and self.interactive and count > 2)
        if not (output and true_view) or chosen:
            self.plot.name_axes(names[pair[0]], names[pair[1]], self.is_large)
            return Projection.on_features(values, pair), False
        across, up, _depth = edge_on_names(frame.learner.settings.symbols.weight)
        self.plot.name_axes(across, up, self.is_large)
        components = principal_components(values[:: len(values) // MOST_FOR_PCA + 1], 3)
        return Projection.through_mean(values, components.edge_on(output[1], 2)), True

    def _frame(self, edge_on: bool) -> None:
        low = -1 if self.scene.frame.learner.settings.activation in ("tanh", "step") else 0
        least, most = bounds(at(self._places, (0, 0) if edge_on else (low, low)))
        self.plot.frame_points(at(np.floor(least), np.ceil(most), (1, 1)), 0.16)

    def _output_line(
        self, projection: Projection, edge_on: bool
    ) -> tuple[list[Shape], list[str], list[str]]:
        """Return the shapes, keys and remarks for the boundary that the output units draw."""
        c, outputs, settings = look.colours, self._outputs(), self.scene.frame.learner.settings
        remarks = [_("Each sample lies where the two hidden units send it.")]
        if not outputs or (not edge_on and min(self.axes.pair) < sum(settings.hidden[:-1])):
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
        (bias, normal), box = projection.cut(*outputs[0]), rectangle(self.plot.corners)
        shapes: list[Shape] = [
            Polygon(half_plane(box, bias, normal), faded(c.positive, regions.TINT)),
            Polygon(half_plane(box, -bias, -normal), faded(c.negative, regions.TINT)),
            Boundary(line_within(box, bias, normal), c.ink, 2.4, tag="boundary"),
        ]
        return shapes, [key("━", c.ink, _("the output's line"))], remarks
