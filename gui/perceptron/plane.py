"""The perceptron on the data plane."""

from functools import partial
from itertools import pairwise
from typing import ClassVar

import numpy as np

from gui.perceptron import evidence
from gui.plots.axes import Outlook, edge_on
from gui.plots.geometry import bounds, half_plane, line_within, rectangle
from gui.plots.plane import SLICE, DataPlane, Drawing, Grip, Switchable
from gui.plots.shapes import Arrow, Colour, Dots, Polygon, Segments, Text, at, key
from gui.widgets.theme import faded, look
from models.language import N_, _
from models.numeric import Floats
from models.perceptron.learner import PerceptronFrame
from models.perceptron.separability import Inseparable, Separable
from models.run.clock import START
from models.run.experiment import Experiment
from models.working.digits import brief, signed

ARROW = 70  # pixels
MOST_PUSHES = 40
EDGE_ON = N_("Edge-on")


class PerceptronPlane(DataPlane[PerceptronFrame]):
    flattened = SLICE
    layers: ClassVar = {
        "regions": Switchable(N_("Half-planes"), True),
        "arrow": Switchable(N_("Arrow w"), True),
        "pocket": Switchable(N_("Best boundary so far"), True),
        "widest": Switchable(N_("Widest margin"), False),
        "proof": Switchable(N_("Proof that no boundary exists"), True),
    }

    telling = "regions", "pocket", "widest", "proof"
    sliced = ("pocket",)

    def true_view(self) -> str:
        return _(EDGE_ON)

    def true_outlook(self) -> Outlook:
        frame = self.scene.frame
        return edge_on(self.scene.experiment, frame.learner.split(frame.state.weights)[1], 2)

    def landmarks(self) -> Floats:
        """Seen edge-on, the boundary stays in view unless the samples would shrink to a dot."""
        frame, view = self.scene.frame, self.outlook
        if not view.follows_model or not len(view.places):
            return at([])
        bias, normal = view.projection.cut(*frame.learner.split(frame.state.weights))
        low, high = bounds(view.places)
        with np.errstate(all="ignore"):
            foot = -bias / normal[0]
            near = abs(foot - low[0]) < 4 * (high - low).max()
        return at((foot, low[1]) if near else [])

    def line(self, weights: Floats, shift: float = 0) -> Floats:
        bias, normal = self.outlook.projection.cut(*self.scene.frame.learner.split(weights))
        return line_within(rectangle(self.plot.corners), bias + shift, normal)

    def overlay(self) -> Drawing:
        frame, c, drawing = self.scene.frame, look.colours, Drawing()
        told = not frame.learner.settings.online and frame.phase in ("outputs", "gradient")
        if told or not self.scene.quiz:
            self.mark_wrong(drawing, frame.survey.wrong)
        if (k := self.scene.sample) is not None:
            drawing.mark_input(self.places_of(np.array([k])), len(frame.learner.x))
        moved = frame.updated and not np.array_equal(frame.before.weights, frame.state.weights)
        if self.outlook.follows_model:
            moved = False  # no other boundary is edge-on in this view
            drawing.remarks.append(
                _("The view turns with w, so that every sample is on its true side.")
            )
        if moved:
            before = self.line(frame.before.weights)
            drawing.under.append(Segments(before, c.muted, 1.8, dashed=True, tag="before"))
            drawing.keys.append(key("╌", c.muted, _("before")))
        drawing.keys.append(key("━", c.ink, _("after") if moved else _("boundary")))
        self._draw_boundary(drawing)
        if frame.phase == "gradient":
            self._draw_pushes(drawing)
        self._draw_verdict(drawing)
        if grips := [grip.place for grip in self.grips() if self.interactive]:
            drawing.over.append(Dots(at(grips), 12, c.card, c.ink, 2, "d", tag="handles"))
            drawing.keys.append(key("◇", c.ink, _("drag to set the start")))
        return drawing

    def _draw_boundary(self, drawing: Drawing) -> None:
        frame, c, box = self.scene.frame, look.colours, rectangle(self.plot.corners)
        whole_bias, slopes = frame.learner.split(frame.state.weights)
        bias, normal = self.outlook.projection.cut(whole_bias, slopes)
        ends = line_within(box, bias, normal)
        middle = self.outlook.projection.lift(self.plot.corners.mean(axis=0))
        output = frame.learner.respond(frame.state, middle).output
        sides: list[tuple[int, Colour]] = [(1, c.positive), (-1, c.negative)]
        for side, colour in sides if self.shows("regions") else []:
            whole = box if side == output else at([])
            region = half_plane(box, side * bias, side * normal) if len(ends) else whole
            drawing.under.insert(0, Polygon(region, faded(colour, 0.11), tag=f"region{side:+}"))
        drawing.over.append(Segments(ends, c.ink, 2.6, tag="boundary"))
        if not len(ends):
            if not slopes.any():
                why = _(
                    "There is no boundary, as w = 0 for the features: every output is {output}."
                )
            else:
                why = _("The boundary is out of view: every output here is {output}.")
            if not self.scene.quiz:
                drawing.remarks.append(why.format(output=signed(output)))
        elif self.shows("arrow"):
            on_screen = normal / np.abs(normal).max() / self.plot.pixel
            along = on_screen / np.hypot(*on_screen) * self.plot.pixel
            foot, length = ends.mean(axis=0), ARROW if self.roomy else ARROW / 2
            drawing.over += [
                Arrow(at(foot, foot + length * along), c.ink, tag="w"),
                Text(at(foot + (length + 10) * along), "w", c.ink, 15, serif=True, bold=True),
            ]

    def _draw_pushes(self, drawing: Drawing) -> None:
        """The vectors yₖxₖ head to tail, from the origin or else from the middle of the view."""
        frame, c, (low, high) = self.scene.frame, look.colours, self.plot.corners
        if not frame.taken or not frame.taken.e.any():
            return
        pushes = self.outlook.projection.project(frame.learner.pushes(frame.taken, frame.samples))
        path = at((0, 0), pushes.cumsum(axis=0))
        if not ((low <= path) & (path <= high)).all():
            shrink = min(1.0, float((0.7 * (high - low) / np.ptp(path, axis=0)).min()))
            path = (path - (path.min(axis=0) + path.max(axis=0)) / 2) * shrink + (low + high) / 2
            remark = _("The vectors are moved into view and drawn at {scale} of their length.")
            moved = _("The vectors are moved into view.")
            drawing.remarks.append(remark.format(scale=brief(shrink)) if shrink < 1 else moved)
        joints = path[np.unique(np.linspace(0, len(pushes), MOST_PUSHES + 1).astype(int))]
        drawing.over.append(Arrow(at(path[0], path[-1]), faded(c.accent, 0.55), 6, tag="sum"))
        drawing.over += [Arrow(at(*pair), c.trail, tag="push") for pair in pairwise(joints)]
        drawing.keys += [key("➜", c.trail, "yₖxₖ"), key("➜", c.accent, _("their sum"))]

    def _draw_verdict(self, drawing: Drawing) -> None:
        frame, found = self.scene.frame, self.scene.summary.findings
        verdict = found and found.verdict
        pocket, c = frame.state.pocket, look.colours
        if isinstance(verdict, Separable) and self.shows("widest"):
            line = None if self.outlook.follows_model else self.line
            evidence.draw_margin(drawing, frame, verdict, line)
        if isinstance(verdict, Inseparable) and self.shows("proof"):
            evidence.draw_proof(drawing, frame, verdict, self.outlook.projection)
        if self.shows("pocket") and pocket.wrong < frame.survey.wrong_count:
            drawing.under.append(
                Segments(self.line(pocket.weights), c.of_class(2), 2, tag="pocket")
            )
            words = _("best so far: {count:,} wrong").format(count=pocket.wrong)
            drawing.keys.append(key("━", c.of_class(2), words))

    def grips(self) -> list[Grip]:
        frame = self.scene.frame
        if frame.position != START or not self.tools.can_draw:
            return []
        ends = self.line(frame.state.weights)
        if not len(ends):
            return []
        places = [ends[0] + share * (ends[1] - ends[0]) for share in (0.2, 0.8)]
        turnable = len(frame.experiment.data.features) == 2
        if not frame.learner.settings.bias:
            far = max(places, key=lambda place: float(np.hypot(*place)))
            return (
                [Grip(far, None, partial(self._turned, frame, far, np.zeros(2)))]
                if turnable
                else []
            )
        turning = [
            Grip(a, None, partial(self._turned, frame, a, b)) for a, b in (places, places[::-1])
        ]
        shifting = Grip(ends.mean(axis=0), None, partial(self._shifted, frame))
        return [*turning, shifting] if turnable else [shifting]

    def _shifted(self, frame: PerceptronFrame, place: Floats) -> Experiment:
        slopes = frame.state.weights[1:]
        return self._started(frame, slopes, place[: len(slopes)])

    def _turned(
        self, frame: PerceptronFrame, held: Floats, pivot: Floats, place: Floats
    ) -> Experiment:
        slopes = frame.learner.split(frame.state.weights)[1]
        if (place == pivot).all():
            return self.scene.experiment
        was, now = (complex(*(point - pivot)) for point in (held, place))
        turned = complex(*slopes) * (now / abs(now)) / (was / abs(was))
        return self._started(frame, np.array([turned.real, turned.imag]), pivot)

    def _started(self, frame: PerceptronFrame, slopes: Floats, through: Floats) -> Experiment:
        weights = np.append(-slopes @ through, slopes) if frame.learner.settings.bias else slopes
        short = [float(f"{weight:.4g}") for weight in weights]
        return self.scene.experiment.started_from(np.array(short))
