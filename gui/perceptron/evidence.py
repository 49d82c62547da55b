"""The verdict on the data plane: the widest margin, or the proof that there is none."""

from collections.abc import Callable

from gui.perceptron.labels import letter, targets
from gui.plots.geometry import hull
from gui.plots.plane import Drawing
from gui.plots.shapes import Dots, Polygon, Segments, at, key
from gui.widgets.theme import faded, look
from models.data.projection import Projection
from models.language import _
from models.numeric import Floats, Ints
from models.perceptron import convergence
from models.perceptron.learner import PerceptronFrame
from models.perceptron.separability import Inseparable, Separable
from models.perceptron.verdict import bound
from models.working.board import Worked, pieces
from models.working.digits import stated, stated_vector
from models.working.printing import joined


def draw_margin(
    drawing: Drawing,
    frame: PerceptronFrame,
    verdict: Separable,
    line: Callable[[Floats, float], Floats] | None,
    digits: int,
) -> None:
    """Draw the widest margin. `line` is None where the view cannot show another boundary truly."""
    colour, settings = look.colours.trail, frame.learner.settings
    if verdict.widest is not None:
        margin = stated(_("widest margin"), verdict.clearance, digits)
        drawing.keys.append(key("━" if line else "↔", colour, margin))
    if verdict.widest is not None and line:
        edges = at(*(line(verdict.widest, side * verdict.clearance) for side in (-1, 1)))
        drawing.under += [
            Segments(line(verdict.widest, 0), colour, 2, tag="widest"),
            Segments(edges, colour, dashed=True, tag="margin"),
        ]
    if lacking := convergence.unmet(settings):
        drawing.remarks.append(convergence.what_is_needed(lacking))
    else:
        drawing.remarks.append(bound_remark(frame, verdict, digits))


def bound_remark(frame: PerceptronFrame, verdict: Separable, digits: int) -> str:
    remark = _("There can be at most {bound} updates; there have been {count:,}.")
    most = joined(pieces(Worked(bound(verdict)), digits))
    return remark.format(bound=most, count=frame.state.updates)


def draw_proof(
    drawing: Drawing, frame: PerceptronFrame, proof: Inseparable, projection: Projection
) -> None:
    learner, c = frame.learner, look.colours
    positive, negative = (proof.samples[learner.y[proof.samples] == side] for side in (1, -1))
    if learner.settings.bias:
        hulls = [(learner.x[positive], c.positive), (learner.x[negative], c.negative)]
        remark = _(
            "Proof: the marked point, {point}, lies between the {yes} samples {positive} and also "
            "between the {no} samples {negative}, so it would have to be on both sides."
        )
        if len(proof.samples) == 2:
            remark = _("Proof: {positive} and {negative} are the same point with different labels.")
    else:
        hulls = [(learner.y[proof.samples, None] * learner.x[proof.samples], c.accent)]
        remark = _(
            "Proof: the origin lies between the inputs {all}, with those of {no} reversed, "
            "so no weights agree with all."
        )
    for points, colour in hulls:
        corners = hull(projection.project(points))
        drawing.under.append(Polygon(corners, faded(colour, 0.12), colour, 2, tag="hull"))
    marked = projection.project(learner.x[proof.samples])
    meeting = at(projection.project(proof.meeting))
    drawing.over += [
        Dots(marked, 4, c.ink, tag="witnesses"),
        Dots(meeting, 15, c.ink, c.card, 1, "star", tag="meeting"),
    ]
    drawing.keys.append(key("★", c.ink, _("where the classes meet")))

    def listed(samples: Ints) -> str:
        names = [frame.experiment.data.sample_name(k) for k in samples[:4].tolist()]
        return ", ".join([*names, "…"] if len(samples) > 4 else names)

    yes, no = targets(learner.settings)
    point = stated_vector(letter(learner.settings.symbols.input), proof.meeting.tolist(), 4)
    drawing.remarks.append(
        remark.format(
            point=point,
            yes=yes,
            no=no,
            positive=listed(positive),
            negative=listed(negative),
            all=listed(proof.samples),
        )
    )
