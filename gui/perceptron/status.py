"""How the perceptron's run stands, and why."""

from decimal import ROUND_DOWN, Context, Decimal

from gui.perceptron.labels import targets
from gui.widgets.view import Scene
from gui.workbench.advice import for_a_dead_rate, for_a_flat_test_error, for_a_rise
from gui.workbench.tab import Status
from models.language import _, ngettext
from models.perceptron.diagnosis import is_far_below_safe, is_near_least, overshoot
from models.perceptron.learner import PerceptronFrame
from models.perceptron.separability import Inseparable, Separable
from models.run.diagnosis import has_flat_test_error, has_levelled, is_unsteady, rate_is_spent
from models.run.settings import EPOCHS
from models.run.timeline import Outcome
from models.working.digits import spell, stated


def boundary_word(features: int) -> str:
    return (_("point"), _("line"), _("plane"), _("hyperplane"))[min(features, 4) - 1]


def status(scene: Scene[PerceptronFrame]) -> Status:
    frame, found = scene.frame, scene.summary.findings
    state, wrong, count = frame.state, frame.metrics.wrong_count, len(frame.learner.y)
    if scene.outcome is Outcome.CONVERGED:
        updates = ngettext(
            "Every sample is right, after {count:,} update.",
            "Every sample is right, after {count:,} updates.",
            state.updates,
        )
        detail = _existence(scene) if found and not found.reachable else ""
        headline = _("Converged in epoch {epoch:,}.").format(epoch=frame.epoch)
        return Status(headline, f"{updates.format(count=state.updates)} {detail}".strip())
    headline = _("{wrong:,} of {count:,} wrong.") if wrong else _("No sample is wrong.")
    headline = headline.format(wrong=wrong, count=count)
    if frame.learner.smooth:
        if warning := _overshooting(scene):
            return Status(headline, warning)
        parts = [stated(_("Error E"), frame.metrics.cost, scene.view.digits) + "."]
    elif wrong:
        parts = [_earlier_count(frame), _repetition(state.period)]
    elif scene.outcome:
        parts = [_("The epochs ran out before one confirmed it.")]
    else:
        parts = [_("A whole epoch without a mistake ends the run.")]
    way_out = None
    if wrong and not scene.narrated:
        parts += [_descent(scene) if frame.learner.smooth else _progress(scene), _existence(scene)]
        inseparable = found and isinstance(found.verdict, Inseparable)
        if inseparable and scene.summary.outcome is not Outcome.CONVERGED:
            way_out = "mlp", _("Try a hidden layer")
    return Status(headline, " ".join(filter(None, parts)), way_out)


def _earlier_count(frame: PerceptronFrame) -> str:
    if frame.learner.settings.online or not frame.taken or frame.phase != "update":
        return ""
    before = int((frame.taken.o != frame.learner.targets).sum())
    if before == frame.metrics.wrong_count:
        return ""
    return _("It was {wrong:,} before this update.").format(wrong=before)


def _repetition(period: int | None) -> str:
    if not period:
        return ""
    return ngettext(
        "The weights repeat every epoch.", "The weights repeat every {count:,} epochs.", period
    ).format(count=period)


def _progress(scene: Scene[PerceptronFrame]) -> str:
    """Of a step unit that still has samples wrong."""
    frame, found = scene.frame, scene.summary.findings
    learner, period, reachable = frame.learner, frame.state.period, found and found.reachable
    held = not learner.rule.train_bias  # the rule may then step over every solution for ever
    if period:
        cure = _("The steps are too coarse for the fixed threshold: lower the rate.")
        return cure if reachable and held else ""
    stalled = learner.has_stalled(frame.state)
    if reachable and (stalled or (scene.outcome and rate_is_spent(frame))):
        return for_a_dead_rate(learner.settings)
    if stalled and learner.settings.schedule != "linear":  # a slower decay is no known cure here
        return _("The rate has died away.")
    if not scene.outcome:
        return ""
    if not reachable or frame.epoch >= EPOCHS.high:
        return _("The epochs have run out.")
    if has_flat_test_error(frame, scene.summary):
        return f"{_('Not converged yet.')} {for_a_flat_test_error()}"
    if held:
        return _("Not converged yet: raise Epochs. A fixed threshold may also need a lower rate.")
    return _("Not converged yet: raise Epochs.")


def _overshooting(scene: Scene[PerceptronFrame]) -> str:
    found = scene.summary.findings
    if not (rise := overshoot(scene.frame, scene.summary)):
        return ""
    cure = _("Lower the rate.")
    if found:
        safe = Context(2, ROUND_DOWN).create_decimal(Decimal(f"{found.safe_rate:.12g}"))
        cure = _("Below {safe}, no step overshoots.").format(safe=spell(safe))
    return f"{for_a_rise(rise, scene.view.digits)} {cure}"


def _descent(scene: Scene[PerceptronFrame]) -> str:
    """Say why a smooth unit has ended with samples wrong that it could have had right."""
    frame, summary, found = scene.frame, scene.summary, scene.summary.findings
    if not (scene.outcome and found and found.reachable):
        return ""
    if frame.learner.settings.unit == "linear" and is_near_least(frame, found):
        return _("Adaline seeks the least E, which need not be where no sample is wrong.")
    if is_unsteady(frame, summary):
        return _("E jumps up and down: lower the rate.")
    if rate_is_spent(frame):
        return for_a_dead_rate(frame.learner.settings)
    levelled, flat = has_levelled(frame, summary), has_flat_test_error(frame, summary)
    if (levelled or flat) and is_far_below_safe(frame, found):
        return _("It learns very slowly: try a higher rate.")
    if levelled or frame.epoch >= EPOCHS.high:
        return _("The epochs have run out.")
    if flat:
        return for_a_flat_test_error()
    return _("E is still falling: raise Epochs.")


def _existence(scene: Scene[PerceptronFrame]) -> str:
    found, learner = scene.summary.findings, scene.frame.learner
    if not found or found.verdict is None:
        return ""
    by_ties = not found.reachable and scene.summary.outcome is Outcome.CONVERGED
    separable = isinstance(found.verdict, Separable)
    if learner.multiclass:
        if by_ties:
            return _("This works only because the first class wins a tie.")
        if found.reachable:
            return _("Weights exist that get every class right.")
        if separable:
            return _("With these biases held, no weights win clearly everywhere: train the bias.")
        return _("No weights give every sample's own class the strictly largest sum.")
    if by_ties:
        text = _("This works only by leaving {target} samples exactly on the {boundary}.")
    elif found.reachable:
        text = _("A separating {boundary} exists.")
    elif separable:
        text = _(
            "A separating {boundary} exists, but not with this fixed threshold: train the bias."
        )
    elif learner.settings.bias:
        text = _("No {boundary} can separate the classes.")
    else:
        text = _("No {boundary} through the origin has each class strictly on its own side.")
    target = targets(learner.settings)[learner.rule.at_zero != 1]
    return text.format(boundary=boundary_word(learner.x.shape[1]), target=target)
