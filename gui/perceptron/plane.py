"""The perceptron on the data plane."""

from itertools import islice, pairwise
from typing import ClassVar

import numpy as np

from gui.perceptron import evidence, labels, tally
from gui.perceptron.arrows import Arrows
from gui.perceptron.handles import handles
from gui.plots import regions, samples, sides
from gui.plots.axes import PlotAxes, by_answer, edge_on
from gui.plots.curved import Ground, ground
from gui.plots.geometry import bounds, half_plane, line_within, rectangle
from gui.plots.plane import SLICE, DataPlane, Drawing, Grip, LayerOption
from gui.plots.shapes import Boundary, Dots, Picture, Polygon, Segments, at, key
from gui.widgets.theme import faded, look
from models.data.planes import planes_of
from models.language import N_, _
from models.numeric import Floats
from models.perceptron import convergence, record
from models.perceptron.landscape import leads
from models.perceptron.learner import PerceptronFrame
from models.perceptron.separability import Inseparable, Separable
from models.perceptron.settings import PerceptronSettings
from models.run.clock import START
from models.working.digits import number, signed

MOST_EARLIER = 8  # boundaries in the trail
EDGE_ON = N_("Edge-on")


class PerceptronPlane(DataPlane[PerceptronFrame]):
    flattened = SLICE
    layers: ClassVar = {
        "regions": LayerOption(N_("Decision regions"), True),
        "arrow": LayerOption(N_("Arrow w"), True),
        "trail": LayerOption(N_("Earlier boundaries"), True),
        "pocket": LayerOption(N_("Best boundary so far"), True),
        record.LAYER: LayerOption(N_("Updates by sample"), False),
        "widest": LayerOption(N_("Widest margin"), False),
        "proof": LayerOption(N_("Proof that no boundary exists"), True, tells_outcome=True),
    }

    quiz_hidden = "regions", "pocket", "widest", "proof"
    needs_axes = "pocket", "trail"

    def groups(self) -> list[samples.Group]:
        return labels.groups(self.scene.experiment)

    def colouring(self) -> object:
        settings = self.scene.experiment.settings_as(PerceptronSettings)
        self.sample_opacity = tally.FAINT if self.shows(record.LAYER) else 1.0
        return labels.targets(settings), self.sample_opacity

    def allows(self, layer: str) -> bool:
        learner = self.scene.frame.learner
        if layer == record.LAYER:
            return learner.rule.corrects_mistakes
        if layer in ("arrow", "proof") and learner.settings.derived_inputs:
            return False  # They would lie among the raised samples, and not in the plane.
        if learner.multiclass and layer not in ("regions", "trail"):
            return False
        return super().allows(layer) and (learner.has_pocket or layer != "pocket")

    def true_view(self) -> str:
        if self.scene.frame.learner.multiclass:
            return "" if self.scene.quiz else _("By output")
        return _(EDGE_ON)

    def true_axes(self) -> PlotAxes:
        frame, experiment = self.scene.drawn, self.scene.experiment
        learner = frame.learner
        if not learner.multiclass:
            return edge_on(experiment, learner.split(frame.state.weights)[1], 2)
        clearest = leads(learner, frame.state, learner.x)[1].max(initial=0) or 1.0

        def answer(x: Floats) -> Floats:
            winners, lead = leads(learner, frame.state, x)
            return regions.within_bands(learner.data, winners, (lead / clearest).clip(max=1))

        name = _("{output} (the class of the largest sum; clearer to the right)")
        name = name.format(output=labels.output_symbol(learner.settings))
        answers = np.nan_to_num(answer(experiment.scaled.x))
        return regions.unnumbered(by_answer(experiment, name, answer, answers))

    def landmarks(self) -> Floats:
        """Seen edge-on, the boundary stays in view unless the samples would shrink to a dot."""
        frame, view = self.scene.drawn, self.plot_axes
        if not view.follows_model or not len(view.places):
            return at([])
        if view.answer:
            return regions.band_ends(regions.class_bands(frame.learner.data), view.places)
        bias, normal = view.projection.cut(*frame.learner.split(frame.state.weights))
        low, high = bounds(view.places)
        with np.errstate(all="ignore"):
            foot = -bias / normal[0]
            near = abs(foot - low[0]) < 4 * (high - low).max()
        return at((foot, low[1]) if near else [])

    @property
    def _ground(self) -> Ground | None:
        """Return the grid on which the boundary is found, if derived inputs make it a curve."""
        learner = self.scene.frame.learner
        return ground(learner, self.plot.corners) if learner.settings.derived_inputs else None

    def _planes(self, weights: Floats) -> Floats:
        return planes_of(weights, self.scene.frame.learner.settings.bias)

    def line(self, weights: Floats, shift: float = 0) -> Floats:
        if self._ground:
            return self._ground.curve(self._planes(weights), -shift)
        bias, normal = self.plot_axes.projection.cut(*self.scene.frame.learner.split(weights))
        return line_within(rectangle(self.plot.corners), bias + shift, normal)

    def _winning_parts(self, weights: Floats) -> list[Floats]:
        return regions.winning_parts(
            self.plot.corners, self.plot_axes.projection, self._planes(weights)
        )

    def _boundary(self, weights: Floats) -> Floats:
        if self.scene.frame.learner.multiclass and not self._ground:
            return regions.borders(self._winning_parts(weights))
        return self.line(weights)

    def overlay(self) -> Drawing:
        frame, c, drawing = self.scene.frame, look.colours, Drawing()
        told = not frame.learner.settings.online and frame.phase in ("outputs", "gradient")
        if told or not self.scene.quiz:
            self.mark_wrong(drawing, frame.metrics.wrong)
        if (k := self.scene.sample) is not None:
            drawing.mark_input(self.places_of(np.array([k])), len(frame.learner.x))
        if self.shows(record.LAYER):
            tally.draw(self, drawing)
        if self.plot_axes.answer:
            bands = regions.class_bands(frame.learner.data)
            regions.draw_bands(drawing, bands, self.plot, self.is_large, self.shows("regions"))
            return drawing
        moved = frame.updated and not np.array_equal(frame.before.weights, frame.state.weights)
        if self.plot_axes.follows_model:
            moved = False  # no other boundary is edge-on in this view
            remark = _("The view turns with {w}, so each sample is on the side that it counts for.")
            drawing.remarks.append(remark.format(w=self._w))
        if self.shows("trail"):
            self._draw_trail(drawing, skipped=2 if moved else 1)
        if moved:
            before = self._boundary(frame.before.weights)
            drawing.under.append(Segments(before, c.muted, 1.8, dashed=True, tag="before"))
            drawing.keys.append(key("╌", c.muted, _("before")))
        drawing.keys.append(key("━", c.ink, _("after") if moved else _("boundary")))
        if self._ground:
            self._draw_curve(drawing, self._ground)
        elif frame.learner.multiclass:
            self._draw_regions(drawing)
        else:
            self._draw_boundary(drawing)
        if not frame.learner.multiclass:
            self._draw_verdict(drawing)
        sides.draw_sides_on(self, drawing)
        if frame.position == START and not frame.state.weights.any():
            drawing.remarks += labels.rate_remarks(frame.learner, from_zero=True)
        if grips := [grip.place for grip in self.grips()]:
            drawing.over.append(Dots(at(grips), 12, c.card, c.ink, 2, "d", tag="handles"))
            drawing.keys.append(key("◇", c.ink, _("drag to set the start")))
        return drawing

    @property
    def _w(self) -> str:
        return labels.letter(self.scene.frame.learner.settings.symbols.weight)

    def _draw_trail(self, drawing: Drawing, skipped: int) -> None:
        """Draw the earlier boundaries, but for the latest `skipped`, which are drawn otherwise."""
        frame, muted = self.scene.frame, look.colours.muted
        different = (a for b, a in pairwise(frame.trail[::-1]) if not np.array_equal(a, b))
        most = MOST_EARLIER // 2 if frame.learner.multiclass or self._ground else MOST_EARLIER
        earlier = list(map(self._boundary, islice(different, skipped - 1, skipped - 1 + most)))
        newest = 0.22 if frame.learner.multiclass else 0.5  # two classes draw each border
        for age, ends in enumerate(earlier):
            colour = faded(muted, newest * (1 - age / most))
            drawing.under.append(Segments(ends, colour, 1.3, tag="trail"))
        if any(len(ends) for ends in earlier):
            text = _("earlier; the older, the fainter") if self.is_large else _("earlier")
            drawing.keys.append(key("─", muted, text))

    def _draw_curve(self, drawing: Drawing, ground: Ground) -> None:
        frame, c, weights = self.scene.frame, look.colours, self.scene.drawn.state.weights
        learner, ends = frame.learner, self.line(weights)
        if self.shows("regions"):
            image = ground.regions(self.scene.drawn)
            drawing.under.insert(0, Picture(ground.corners, image, smooth=True, tag="regions"))
        if zone := learner.rule.zone:
            edges = at(self.line(weights, zone), self.line(weights, -zone))
            drawing.under.append(Segments(edges, c.muted, tag="zone"))
            drawing.keys.append(key("─", c.muted, self._zone_meaning()))
        drawing.under.append(Boundary(ends, c.ink, 2.6, tag="boundary"))
        if not (len(ends) or self.scene.quiz or self.scene.motion or learner.multiclass or zone):
            seen = learner.respond(frame.state, ground.corners[0, : learner.x.shape[1]])
            answer = learner.rule.decide(seen.activations, np.array([seen.output])).item()
            drawing.remarks.append(self._why_no_boundary(learner.split(weights)[1], answer))

    def _zone_meaning(self) -> str:
        learner = self.scene.frame.learner
        return _("dead zone: output 0 where |{sum}| ≤ {zone}").format(
            sum=labels.letter(learner.settings.symbols.sum), zone=number(learner.rule.zone, 12)
        )

    def _draw_regions(self, drawing: Drawing) -> None:
        parts = self._winning_parts(self.scene.drawn.state.weights)
        if self.shows("regions"):
            drawing.under[:0] = regions.tinted(parts)
        drawing.under.append(
            Boundary(regions.borders(parts), look.colours.ink, 2.2, tag="boundary")
        )
        if not self.scene.frame.state.weights.any():
            drawing.remarks.append(_("All sums are 0, and the first class wins a tie."))

    def _draw_sides(self, drawing: Drawing, bias: float, normal: Floats, answer: float) -> None:
        """Draw the half-planes and the dead zone. With no boundary, `answer` fills the view."""
        learner, c, box = self.scene.frame.learner, look.colours, rectangle(self.plot.corners)
        zone = learner.rule.zone
        halves = (1, 1, c.positive), (-1, learner.rule.low, c.negative)
        for side, output, colour in halves if self.shows("regions") else ():
            region = box if output == answer else at([])
            if normal.any():
                region = half_plane(box, side * bias - zone, side * normal)
            tint = faded(colour, regions.TINT)
            drawing.under.insert(0, Polygon(region, tint, tag=f"region{side:+}"))
        if zone:
            band = half_plane(half_plane(box, zone + bias, normal), zone - bias, -normal)
            edges = at(*(line_within(box, bias + shift, normal) for shift in (zone, -zone)))
            drawing.under[:0] = [
                Polygon(band, faded(c.neutral, 0.3), tag="zone"),
                Segments(edges, c.muted),
            ]
            drawing.keys.append(key("■", c.neutral, self._zone_meaning()))

    def _draw_boundary(self, drawing: Drawing) -> None:
        frame, c, learner = self.scene.frame, look.colours, self.scene.frame.learner
        bias, normal = self.plot_axes.projection.cut(*learner.split(self.scene.drawn.state.weights))
        ends = line_within(rectangle(self.plot.corners), bias, normal)
        box = self.plot_axes.projection.lift(rectangle(self.plot.corners))
        responses = [learner.respond(frame.state, corner) for corner in box]
        answers = {
            learner.rule.decide(r.activations, np.array([r.output])).item() for r in responses
        }
        self._draw_sides(drawing, bias, normal, min(answers))
        drawing.under.append(Boundary(ends, c.ink, 2.6, tag="boundary"))
        # A view that turns with the weights can only tell of the boundary as it is drawn.
        seen = ends if self.plot_axes.follows_model else self.line(frame.state.weights)
        if len(answers) == 1 and not (len(seen) or self.scene.quiz):
            slopes = learner.split(frame.state.weights)[1]
            drawing.remarks.append(self._why_no_boundary(slopes, min(answers)))
        if self.shows("arrow"):
            Arrows(self, drawing).draw(ends)

    def _why_no_boundary(self, slopes: Floats, answer: float) -> str:
        learner = self.scene.frame.learner
        if learner.rule.is_smooth and slopes.any():
            why = _("The boundary is out of view: every input here counts as {output}.")
        elif learner.rule.is_smooth:
            why = _("There is no boundary, as {w} = 0 for the features: all count as {output}.")
        elif slopes.any():
            why = _("The boundary is out of view: every output here is {output}.")
        else:
            why = _("There is no boundary, as {w} = 0 for the features: every output is {output}.")
        return why.format(w=self._w, output=signed(answer) if learner.rule.low else number(answer))

    def _draw_verdict(self, drawing: Drawing) -> None:
        frame, found = self.scene.frame, self.scene.summary.findings
        verdict = found and found.verdict
        pocket, c = frame.state.pocket, look.colours
        if isinstance(verdict, Separable) and self.shows("widest"):
            line = None if self.plot_axes.follows_model else self.line
            evidence.draw_margin(drawing, frame, verdict, line, self.scene.view.digits)
        if isinstance(verdict, Inseparable) and self.shows("proof"):
            evidence.draw_proof(drawing, frame, verdict, self.plot_axes.projection)
        if self.shows("pocket") and pocket.wrong < frame.metrics.wrong_count:
            drawing.under.append(
                Segments(self.line(pocket.weights), c.of_class(2), 2, tag="pocket")
            )
            text = _("best so far: {count:,} wrong").format(count=pocket.wrong)
            drawing.keys.append(key("━", c.of_class(2), text))

    def can_drag(self) -> bool:
        """Return whether samples can be dragged.

        When presenting, they can only beside the convergence chart, to show the bound change.
        """
        view = self.scene.view
        is_charted = view.paired and convergence.VIEW in (view.central, view.side)
        return self.is_at_hand if is_charted else self.interactive

    def grips(self) -> list[Grip]:
        frame = self.scene.frame
        is_line = not (frame.learner.multiclass or self._ground)
        if frame.position != START or not (self.tools.can_draw and is_line and self.interactive):
            return []
        ends = self.line(frame.state.weights)
        return handles(self.scene.experiment, frame, ends) if len(ends) else []
