"""Chart the convergence proof on this run: two limits that close in on the weights."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from gui.perceptron.evidence import bound_remark
from gui.perceptron.labels import letter, multiple
from gui.plots.canvas import Plot
from gui.plots.legend import Legend
from gui.plots.shapes import (
    Dots,
    Label,
    Polygon,
    Segments,
    Shape,
    at,
    joined,
    key,
)
from gui.widgets.controls import boxed, button, column, label, row
from gui.widgets.motion import Motion
from gui.widgets.theme import faded, look
from gui.widgets.view import View
from models.language import N_, _
from models.numeric import Floats
from models.perceptron import convergence
from models.perceptron.convergence import Proof
from models.perceptron.learner import PerceptronFrame
from models.perceptron.record import Update, path_of
from models.perceptron.separability import Inseparable, Separable
from models.perceptron.settings import PerceptronSettings
from models.perceptron.verdict import limits
from models.run.clock import Position
from models.working.digits import stated
from models.working.focus import Focus

LINEAR_ENDS = 10, 30, 60, 100  # Beyond these bounds, a short run shows only on logarithmic axes.
MOST_DOTS = 128


class ProofChart(View[PerceptronFrame]):
    key = convergence.VIEW
    title = N_("Why it stops")
    animates = True

    def __init__(self) -> None:
        super().__init__()
        self.plot, self.legend = Plot(_(self.title)), Legend(self)
        self.plot.setMouseEnabled(False, False)
        self.reason = label(style="status", wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.cure = button(_("Change the settings"), self._cure)
        self._instead = boxed(column(None, self.reason, row(None, self.cure, None), None))
        self.setLayout(column(self.plot, self.legend, self._instead, spacing=2))
        self._dots: list[tuple[Update, Floats]] = []
        self.plot.hovered.connect(self._hover)
        self.plot.clicked.connect(self._click)

    def draw(self) -> None:
        scene, learner = self.scene, self.scene.frame.learner
        verdict = scene.summary.findings and scene.summary.findings.verdict
        lacking = convergence.unmet(learner.settings)
        reason = convergence.what_is_needed(lacking) if lacking else ""
        if isinstance(verdict, Inseparable) and scene.revealed and not learner.multiclass:
            lacking = {}
            reason = _("No boundary separates these samples, so there is no margin γ and no bound.")
        elif not lacking and not (
            isinstance(verdict, Separable) and verdict.margin > 0 and verdict.bound < 1e100
        ):
            reason = _("The bound (R/γ)² needs samples that a boundary separates by a margin γ.")
        self.reason.setText(reason)
        self.cure.setVisible(bool(lacking) and self.takes_input)
        self._instead.setVisible(bool(reason))
        self.plot.setVisible(not reason)
        self.legend.setVisible(not reason)
        if not reason:
            self._draw_chart(Proof.of(learner, verdict))

    def _cure(self) -> None:
        experiment = self.scene.experiment
        cure = convergence.cure_for(experiment.settings_as(PerceptronSettings))
        self.edited.emit(experiment.edited(cure), None)

    def _placed(self, k: Floats, heights: Floats) -> Floats:
        points = np.column_stack([k, heights])
        return np.log10(points[k >= 1]) if self.plot.getAxis("left").in_powers else points

    def _frame(self, proof: Proof) -> Floats:
        """Set the axes, and return values of k across them. Their end moves only in leaps."""
        needed = proof.verdict.bound * 1.05
        end = next((e for e in LINEAR_ENDS if needed <= e), 100 ** np.ceil(np.log10(needed) / 2))
        in_powers = end > LINEAR_ENDS[-1]
        self.plot.getAxis("left").in_powers = self.plot.getAxis("bottom").in_powers = in_powers
        k = np.geomspace(1, end, 9) if in_powers else np.linspace(0, end**0.5, 60) ** 2
        corners = at(self._placed(k, proof.floor(k))[0], self._placed(k, proof.ceiling(k) * 1.1))
        self.plot.frame_points(corners, 0.04, equal=False)
        across = _("k (updates; both axes are logarithmic)") if in_powers else _("k (updates)")
        self.plot.name_axes(across, "", self.is_large)
        return k

    def _draw_chart(self, proof: Proof) -> None:
        scene, frame, c = self.scene, self.scene.frame, look.colours
        k, bound, symbols = self._frame(proof), proof.verdict.bound, frame.learner.settings.symbols
        w = letter(symbols.weight)
        rate = multiple(frame.learner.rule.mistake or 1, letter(symbols.rate))
        motion = scene.motion or Motion(frame, frame, 1)
        path = path_of(motion.later.state, scene.summary.checkpoints)
        numbers = np.array([update.number for update in path], float)
        now = np.interp(motion.share, (0, 1), (motion.earlier.state.updates, numbers[-1]))
        drawn, dotted = (
            np.append(numbers[numbers < now], now),
            (numbers <= min(now, MOST_DOTS)).sum(),
        )
        measures = proof.measures(
            np.array([*(update.weights for update in path), frame.state.weights])
        )
        within = np.append(k[k < bound], bound)
        edges = [self._placed(within, limit(within)) for limit in (proof.floor, proof.ceiling)]
        shapes: list[Shape] = [Polygon(at(edges[0], edges[1][::-1]), faded(c.neutral, 0.14))]
        keys, self._dots, size = [], [], 15 if self.is_large else 13
        text = partial(Label, size=size, serif=True, bold=True)
        sides = (
            (f"{w}·{w}*", f"{rate}γk", proof.floor, c.trail),
            (f"|{w}|", f"{rate}R√k", proof.ceiling, c.accent),
        )
        for up, (name, limit_name, limit, colour) in enumerate(sides):
            values, value = measures[up][:-1], measures[up][-1]
            run = self._placed(drawn, np.interp(drawn, numbers, values))
            dots = self._placed(numbers[1:dotted], values[1:dotted])
            self._dots += zip(path[1:], dots, strict=False)
            across = edges[up][-1, 0] * np.array([0.65, 0.8, 0.5])
            beside = np.column_stack([across, np.interp(across, *edges[up].T)])
            shapes += [
                Segments(joined(self._placed(k, limit(k))), faded(colour, 0.5), 4, tag=limit_name),
                Segments(joined(run), colour, 2.2, tag=name),
                Dots(dots, size * 0.42, colour),
                Dots(run[-1:], 11, colour, c.card, tag="now"),
                text(beside, limit_name, colour, anchor=(up, up), offset=(3 - 6 * up, 0), rank=1),
                text(
                    run[-1:],
                    name,
                    colour,
                    anchor=(0, up),
                    offset=(6, 2 - 4 * up),
                    backed=True,
                    rank=2,
                ),
            ]
            keys.append(
                key(
                    "●", colour, f"{limit_name} {'≤≥'[up]} {stated(name, value, scene.view.digits)}"
                )
            )
        meeting, foot = edges[0][-1], at((edges[0][-1, 0], self.plot.corners[0, 1]))
        written = stated("(R/γ)²", bound, scene.view.digits)
        shapes += [
            Segments(at(meeting, foot), c.ink, 1.2, dashed=True),
            Dots(at(meeting), 12, c.ink, c.card, tag="meeting"),
            text(foot, written, c.ink, anchor=(0.5, 1), offset=(0, -4), backed=True, rank=4),
        ]
        if (sample := scene.focused("sample", len(frame.learner.x))) is not None:
            own = [place for update, place in self._dots if sample in update.samples]
            shapes.insert(1, Dots(at([], *own), size * 0.8, faded(c.ink, 0.2), tag="focus"))
        self.plot.over.show_shapes(shapes)
        if self.is_large:
            keys += [
                key(
                    "",
                    c.ink,
                    f"{stated(each.symbol, each.value, scene.view.digits)}: {each.meaning}",
                )
                for each in limits(proof.verdict)
            ]
        elif self.plot.getAxis("left").in_powers:
            keys.append(_("logarithmic axes"))
        reading = _(
            "{w}·{w}*, the part of {w} along the best direction, cannot exceed |{w}|, so the "
            "updates must stop by the time the two limits meet."
        ).format(w=w)
        remarks = [reading, bound_remark(frame, proof.verdict, scene.view.digits)]
        self.legend.explain(keys, remarks, self.is_large)

    def _update_at(self, point: Floats | None) -> Update | None:
        places = at([], *(place for _update, place in self._dots))
        found = None if point is None else self.plot.nearest(places, point)
        return None if found is None else self._dots[found][0]

    def _hover(self, point: Floats | None) -> None:
        update = self._update_at(point)
        self.pointed.emit(
            Focus("sample", int(update.samples[0])) if update and len(update.samples) else None
        )

    def _click(self, point: Floats) -> None:
        if update := self._update_at(point):
            self.sought.emit(Position(update.step, self.scene.frame.learner.clock.phases))
