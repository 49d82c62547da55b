"""Numeric targets: the fitted curve, and samples coloured by their target."""

from decimal import Decimal

import numpy as np

from gui.mlp.sample_plot import SamplePlot
from gui.mlp.units import drawn_outputs, outputs_of_test_rows, watched_output
from gui.plots import samples
from gui.plots.colour_scale import ColourScale, blend
from gui.plots.geometry import bounds
from gui.plots.shapes import Cloud, Dots, Segments, Shape, at, joined, key
from gui.widgets.names import feature_name
from gui.widgets.theme import faded, look
from gui.widgets.view import Scene
from models.language import N_, _
from models.mlp.learner import MlpFrame
from models.numeric import Floats, Ints
from models.run.experiment import Experiment
from models.working.digits import digits_to_tell, spell
from models.working.markup import indexed

SHADES = 16
MOST_DRAWN = 2000  # samples


def drawn_samples(count: int) -> Ints:
    return np.arange(0, count, count // MOST_DRAWN + 1)


class Shading:
    """The watched output and its targets share this scale of colours."""

    def __init__(self, scene: Scene[MlpFrame]) -> None:
        c, self.unit = look.colours, watched_output(scene)
        self._learner = scene.frame.learner
        self.targets = self._learner.targets[:, self.unit.row]
        low, high = (self.targets.min(), self.targets.max()) if len(self.targets) else (0, 1)
        if low == high and self._learner.rule.output == "linear":
            low, high = low - 0.5, high + 0.5
        elif low == high:  # the scale then shows all that the unit can put out
            low, high = min(low, self._learner.low), max(high, 1)
        self.scale = ColourScale.between(low, high, blend(c.negative, c.window, c.positive))

    def dots(self, chosen: Ints, places: Floats, size: float) -> Shape:
        levels = np.linspace(self.scale.low, self.scale.high, SHADES)
        nearest = np.abs(self.targets[chosen, None] - levels).argmin(axis=1)
        colours = ("#{:02x}{:02x}{:02x}".format(*rgba) for rgba in self.scale.of(levels))
        parts = [
            Dots(places[nearest == i], size, colour, look.colours.muted, 1)
            for i, colour in enumerate(colours)
        ]
        return Cloud.of(parts, tag="targets")

    def keys(self) -> list[str]:
        """The colours follow the network's own outputs, and the keys give the data's units."""
        ends = np.tile([[self.scale.low], [self.scale.high]], self._learner.targets.shape[1])
        low, high = self._learner.in_data_units(ends)[:, self.unit.row]
        digits, name = digits_to_tell(low, high), self._learner.raw_name(self.unit.symbol)
        return [
            key("■", colour, f"{name} = {spell(Decimal(f'{end:.{digits}g}'))}")
            for end, colour in ((low, look.colours.negative), (high, look.colours.positive))
        ]


class Regression(SamplePlot):
    """Plots the output against the only feature, or against the target if there are more."""

    key = "regression"
    title = N_("Regression")

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return experiment.data.targets is not None

    def draw(self) -> None:
        frame, c, unit = self.scene.frame, look.colours, watched_output(self.scene)
        data, symbols = frame.experiment.data, frame.learner.settings.symbols

        def predicted(layers: list[Floats]) -> Floats:
            return frame.learner.in_data_units(layers[-1])[:, unit.row]

        targets, outputs = frame.learner.raw_targets[:, unit.row], predicted(frame.metrics.outputs)
        several, along_feature = frame.learner.targets.shape[1] > 1, len(data.features) == 1
        target = frame.learner.raw_name(indexed(symbols.target, unit.row + 1 if several else ""))
        output = frame.learner.raw_name(unit.symbol)
        first, count = data.x[:, 0], len(data)
        self._drawn = trained = drawn_samples(count)
        if test := data.test:  # only a row with a target has a place
            known = test.known_targets(frame.learner.targets.shape[1])[:, unit.row]
            first, targets = np.append(first, test.x[:, 0]), np.append(targets, known)
            outputs = np.append(outputs, predicted(outputs_of_test_rows(self.scene)))
            rows = count + np.flatnonzero(~np.isnan(known))
            self._drawn = np.append(trained, rows[drawn_samples(len(rows))])
        across = first if along_feature else targets
        wanted, given = np.column_stack([across, targets]), np.column_stack([across, outputs])
        places = wanted if along_feature else given
        drawn, placed = self._drawn, ~np.isnan(targets)
        framed = bounds(at(wanted[placed], given[placed])) if count else at((0, 0), (1, 1))
        given[trained, 1] = predicted(drawn_outputs(self.scene, trained))
        self._places = places[drawn]
        header = data.target_columns[unit.row][0] if data.target_columns else ""
        if along_feature:
            axes = feature_name(data, 0, symbols.input), header or f"{target}, {output}"
        else:
            axes = header or target, _("predicted {name}").format(name=header) if header else output
        self.plot.name_axes(*axes, self.is_large)
        self.plot.frame_points(framed, 0.1, equal=False)
        left, right = self.plot.corners[:, 0]
        steps = np.linspace(left, right, 200)
        if along_feature:
            inputs = frame.experiment.scaled.from_raw(steps[:, None])
            heights = predicted(frame.learner.respond(self.scene.drawn.state, inputs))
            names = _("target"), _("output")
        else:
            heights, names = steps, (_("sample"), f"{output} = {target}")
        errors = at(np.stack([wanted[drawn], given[drawn]], axis=1))
        size = min(samples.dot_size(len(data)), 11) * self.marker_scale
        tests = self._places[len(trained) :]
        shapes: list[Shape] = [
            Segments(errors, faded(c.accent, 0.6), tag="errors"),
            Segments(joined(np.column_stack([steps, heights])), c.ink, 2.4, tag="curve"),
            Dots(places[trained], size, c.positive, tag="samples"),
            Dots(tests, size, c.card, c.muted, 1.5, "d", tag="test"),
        ]
        for k in {self.scene.focused("sample", len(places)), self.scene.sample}:
            if k is not None and placed[k]:
                shapes.insert(0, samples.halo(places[k], size, "focus"))
        self.plot.over.show_shapes(shapes)
        keys = [
            key("●", c.positive, names[0]),
            *(samples.hollow_keys(data) if len(tests) else []),
            key("━", c.ink, names[1]),
            key("│", c.accent, _("error")),
        ]
        remarks = []
        if several:
            remarks.append(_("Choose another output unit in the network to see its own."))
        if len(drawn) < placed.sum():
            remarks.append(_("Only some of the samples are drawn."))
        self.legend.explain(keys, remarks, self.is_large)
