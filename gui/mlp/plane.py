"""The network on the data plane."""

from typing import ClassVar

import numpy as np

from gui.mlp.pictures import UNDER_SAMPLES, scale_for
from gui.mlp.regression import Shading, drawn_samples
from gui.mlp.units import groups, node_names
from gui.plots import regions, samples, sides
from gui.plots.axes import PlotAxes, by_answer
from gui.plots.colour_scale import range_ends, rgba
from gui.plots.curved import ground
from gui.plots.geometry import line_within, rectangle
from gui.plots.plane import SLICE, DataPlane, Drawing, LayerOption
from gui.plots.shapes import Label, Picture, Segments, at, key
from gui.widgets.theme import faded, look
from models.language import N_, _
from models.mlp.learner import MlpFrame
from models.numeric import Floats
from models.working.markup import indexed, to_plain

CELLS = 120  # along each side of the picture of the regions
ALONG_LINE = 0.07, 0.93, 0.13, 0.87, 0.19, 0.81, 0.26, 0.74, 0.34, 0.66  # where a name may be
PALEST, DEEPEST = 14, 54  # its opacity, of 255


class MlpPlane(DataPlane[MlpFrame]):
    flattened = SLICE
    layers: ClassVar = {
        "regions": LayerOption(N_("Decision regions"), True),
        "lines": LayerOption(N_("Lines of the first layer's units"), True),
    }
    quiz_hidden = ("regions",)
    needs_axes = ("lines",)

    def groups(self) -> list[samples.Group]:
        return groups(self.scene.experiment)

    def colouring(self) -> object:
        return self.scene.experiment.settings.is_bipolar

    def true_view(self) -> str:
        has_sides = self.scene.frame.metrics.wrong is not None
        return _("By output") if has_sides and not self.scene.quiz else ""

    def true_axes(self) -> PlotAxes:
        frame, experiment = self.scene.drawn, self.scene.experiment
        learner, state, outputs = frame.learner, frame.state, frame.metrics.outputs[-1]

        def across(outputs: Floats) -> Floats:
            """Return a single output as it is. Of several, return a place in the winner's band."""
            if outputs.shape[1] == 1:
                return outputs[:, 0]
            return regions.within_bands(learner.data, *learner.decide(outputs))

        def answer(x: Floats) -> Floats:
            return across(learner.respond(state, x)[-1])

        seen = experiment.scaled.x is learner.x and frame is self.scene.frame
        name = (
            _("{output} (the output)")
            if outputs.shape[1] == 1
            else _("{output} (the class of the largest output; clearer to the right)")
        ).format(output=to_plain(indexed(learner.settings.symbols.output)))
        answers = across(outputs) if seen else answer(experiment.scaled.x)
        view = by_answer(experiment, name, answer, np.nan_to_num(answers))
        return view if outputs.shape[1] == 1 else regions.unnumbered(view)

    def _bands(self) -> list[regions.Band]:
        """Return the classes' bands in the view by output."""
        learner, c = self.scene.frame.learner, look.colours
        if len(learner.output_units) > 1:
            return regions.class_bands(learner.data)
        middle = (learner.low + 1) / 2
        return [regions.Band(learner.low, middle, c.negative), regions.Band(middle, 1, c.positive)]

    def landmarks(self) -> Floats:
        view = self.plot_axes
        return regions.band_ends(self._bands(), view.places) if view.answer else at([])

    def overlay(self) -> Drawing:
        frame, drawing = self.scene.frame, Drawing()
        if self.plot_axes.answer:
            regions.draw_bands(
                drawing, self._bands(), self.plot, self.is_large, self.shows("regions")
            )
            if len(frame.learner.output_units) == 1:  # Otherwise, no sample is near a border.
                sides.draw_sides_on(self, drawing, lambda p: frame.learner.decide(p[:, :1])[0])
        elif (node := self._watched()) is not None:
            self._draw_unit(drawing, node)
        elif frame.experiment.data.targets is not None:
            self._draw_shading(drawing)
        elif self.shows("regions"):
            drawing.under.append(self._regions())
            sides.draw_sides_on(self, drawing)
        if frame.metrics.wrong is not None and not self.scene.quiz:
            self.mark_wrong(drawing, frame.metrics.wrong)
        if (k := self.scene.sample) is not None:
            drawing.mark_input(self.places_of(np.array([k])), len(frame.learner.x))
        if self.shows("lines"):
            self._draw_lines(drawing)
        return drawing

    def _layers_in_view(self) -> list[Floats]:
        """Return the inputs and each layer's outputs over the plot, as rows × columns × units."""
        frame = self.scene.drawn
        count = CELLS if len(frame.state.weights) < 2000 else CELLS // 4
        points = self.plot_axes.projection.lift(self.plot.grid_points(count).reshape(-1, 2))
        layers = frame.learner.respond(frame.state, points)
        return [layer.reshape(count, count, -1) for layer in layers]

    def _watched(self) -> int | None:
        """Return the node whose output takes the ground, unless the ground is that already."""
        learner = self.scene.frame.learner
        node = self.scene.focused("node", len(node_names(learner)))
        is_shown = learner.data.targets is not None or len(learner.output_units) == 1
        return None if is_shown and any(u.number == node for u in learner.output_units) else node

    def _draw_unit(self, drawing: Drawing, node: int) -> None:
        learner, (inputs, *layers) = self.scene.frame.learner, self._layers_in_view()
        values = [each for layer in (*layers, inputs) for each in np.moveaxis(layer, 2, 0)][node]
        scale, name = scale_for(learner, node, values), node_names(learner)[node]
        image = scale.of(values)
        image[..., 3] = UNDER_SAMPLES
        drawing.under.append(Picture(self.plot.corners, image, smooth=True, tag="sees"))
        colours = look.colours.negative, look.colours.positive
        for colour, end in zip(colours, range_ends(scale.low, scale.high), strict=True):
            drawing.keys.append(key("▇", colour, f"{name}: {end}"))

    def _regions(self) -> Picture:
        """Paint each place in the colour of its class, and paler where the network is unsure."""
        outputs, colours = self._layers_in_view()[-1], look.colours.classes
        rows = outputs.reshape(-1, outputs.shape[2])
        classes, clearness = self.scene.frame.learner.decide(rows)
        image = np.array([rgba(colour) for colour in colours])[classes % len(colours)]
        image[:, 3] = PALEST + (DEEPEST - PALEST) * np.nan_to_num(clearness)
        image = image.reshape(*outputs.shape[:2], 4)
        return Picture(self.plot.corners, image, smooth=True, tag="regions")

    def _draw_shading(self, drawing: Drawing) -> None:
        """Paint each place in the colour of its output, and each sample in that of its target."""
        shading, count = Shading(self.scene), len(self.scene.frame.learner.x)
        if self.shows("regions"):
            image = shading.scale.of(self._layers_in_view()[-1][..., shading.unit.row])
            image[..., 3] = DEEPEST
            drawing.under.append(Picture(self.plot.corners, image, smooth=True, tag="shading"))
            drawing.remarks.append(_("The ground shows the output, and each dot its target."))
        chosen, size = drawn_samples(count), samples.dot_size(count) * self.marker_scale
        drawing.over.append(shading.dots(chosen, self.places_of(chosen), size + 1))
        drawing.keys += shading.keys()

    def _draw_lines(self, drawing: Drawing) -> None:
        frame, c, box = self.scene.drawn, look.colours, rectangle(self.plot.corners)
        each = frame.learner.units
        focus = self.scene.focused("node", len(each))
        is_curved = bool(frame.learner.settings.derived_inputs)
        for unit, weights in zip(each, frame.learner.planes(frame.state.weights, 0), strict=False):
            if is_curved:
                ends = ground(frame.learner, self.plot.corners).curve(weights[None])
            else:
                ends = line_within(box, *self.plot_axes.projection.cut(weights[0], weights[1:]))
            colour, width = (c.accent, 3.0) if unit.number == focus else (faded(c.ink, 0.7), 1.4)
            drawing.under.append(Segments(ends, colour, width, dashed=True, tag="unit"))
            if len(ends):
                places = ends[0] + np.outer(ALONG_LINE, ends[1] - ends[0])
                if is_curved:
                    places = ends[np.multiply(ALONG_LINE, len(ends)).astype(int)]
                rank, name = int(unit.number == focus), f"name of {unit.name}"
                drawing.over.append(
                    Label(
                        places, unit.name, c.ink, 13, serif=True, backed=True, rank=rank, tag=name
                    )
                )
        drawing.keys.append(key("╌", c.ink, _("where a unit's sum is 0")))
