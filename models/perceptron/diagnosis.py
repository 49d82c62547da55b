"""How the perceptron's run stands, and why."""

from dataclasses import replace
from decimal import ROUND_DOWN, Context, Decimal

from ..language import N_, N_plural
from ..run import cures, curves
from ..run.diagnosis import Common, Diagnosis, Kinds
from ..run.timeline import Outcome, Summary
from .learner import PerceptronFrame
from .separability import Separable

BOUNDARIES = N_("point"), N_("line"), N_("plane"), N_("hyperplane")


class Kind(Kinds):
    CONVERGED = N_("Converged in epoch {epoch:,}.")
    UPDATES = N_plural(
        "Every sample is right, after {count:,} update.",
        "Every sample is right, after {count:,} updates.",
    )
    NONE_WRONG = N_("No sample is wrong.")
    UNCONFIRMED = N_("The epochs ran out before one confirmed it.")
    CONFIRMING = N_("A whole epoch without a mistake ends the run.")
    EARLIER_COUNT = N_("It was {wrong:,} before this update.")
    REPEATS = N_plural(
        "The weights repeat every epoch.", "The weights repeat every {count:,} epochs."
    )
    NEVER_CONVERGES = N_("This rule adds every sample, right or wrong, so it never converges.")
    TOO_COARSE = N_("The steps are too coarse for the fixed threshold.")
    NOT_YET = N_("Not converged yet.")
    EPOCHS_OVER = N_("The epochs have run out.")
    SAFE_RATE = N_("Below {safe}, no step overshoots.")
    LEAST_SQUARES = N_("Adaline seeks the least E, which need not be where no sample is wrong.")
    SEPARABLE = N_("A separating {boundary} exists.")
    ONLY_BY_TIES = N_("This works only by leaving {target} samples exactly on the {boundary}.")
    OUT_OF_REACH = N_("A separating {boundary} exists, but not with this fixed threshold.")
    INSEPARABLE = N_("No {boundary} can separate the classes.")
    NOT_THROUGH_ORIGIN = N_(
        "No {boundary} through the origin has each class strictly on its own side."
    )
    CLASSES_SEPARABLE = N_("Weights exist that get every class right.")
    CLASSES_BY_TIES = N_("This works only because the first class wins a tie.")
    CLASSES_OUT_OF_REACH = N_("With these biases held, no weights win clearly everywhere.")
    CLASSES_INSEPARABLE = N_("No weights give every sample's own class the strictly largest sum.")


def diagnose_perceptron(
    frame: PerceptronFrame, summary: Summary, advising: bool
) -> list[Diagnosis]:
    findings, wrong, ended = summary.findings, frame.metrics.wrong_count, summary.outcome_at(frame)
    if ended is Outcome.CONVERGED:
        found = [Kind.CONVERGED(epoch=frame.epoch), Kind.UPDATES(count=frame.state.updates)]
        return found + (_existence(frame, summary) if findings and not findings.reachable else [])
    count = len(frame.learner.x)
    found = [Common.SOME_WRONG(wrong=wrong, count=count) if wrong else Kind.NONE_WRONG()]
    if frame.learner.rule.is_smooth:
        if overshoot := _overshoot(frame, summary):
            return found + overshoot
        found.append(Common.ERROR(cost=frame.metrics.cost))
        found += _descent(frame, summary) if wrong and advising else []
    elif not frame.learner.rule.corrects_mistakes:
        curable = wrong and ended and findings and findings.reachable
        found.append(Kind.NEVER_CONVERGES({"update": "label"} if curable else {}))
    elif wrong:
        found += _history(frame) + (_progress(frame, summary) if advising else [])
    else:
        found.append(Kind.UNCONFIRMED() if ended else Kind.CONFIRMING())
    return found + (_existence(frame, summary) if wrong and advising else [])


def _history(frame: PerceptronFrame) -> list[Diagnosis]:
    """Say what a batch update has changed, and whether the weights go round in a circle."""
    found = []
    if frame.taken and frame.phase == "update" and not frame.learner.settings.online:
        before = int((frame.taken.o != frame.learner.targets).sum())
        found += [Kind.EARLIER_COUNT(wrong=before)] if before != frame.metrics.wrong_count else []
    return found + ([Kind.REPEATS(count=frame.state.period)] if frame.state.period else [])


def _progress(frame: PerceptronFrame, summary: Summary) -> list[Diagnosis]:
    """Say why a rule that learns from its mistakes still makes some."""
    learner, settings, ended = frame.learner, frame.learner.settings, summary.outcome_at(frame)
    reachable = summary.findings and summary.findings.reachable
    # With the bias held, the rule may step over every solution for ever.
    finer = cures.lower_rate(settings) if settings.holds_bias else {}
    if frame.state.period:
        return [Kind.TOO_COARSE(finer)] if reachable and finer else []
    stalled = learner.has_stalled(frame.state)
    if reachable and (stalled or (ended and curves.rate_is_spent(frame))):
        return [Common.RATE_DIED(cures.slower_fall(settings))]
    if stalled and settings.schedule != "linear":  # A slower decay is no known cure here.
        return [Common.RATE_DIED()]
    if not ended:
        return []
    if not reachable:
        return [Kind.EPOCHS_OVER()]
    if curves.has_flat_test_error(frame, summary):
        return [Kind.NOT_YET(), Common.TEST_FLAT()]
    return [Kind.NOT_YET(cures.more_epochs(settings), finer)]


def _overshoot(frame: PerceptronFrame, summary: Summary) -> list[Diagnosis]:
    """Blame the rate for a rise in E. A rate above the safe one often works, and is no fault."""
    findings, settings = summary.findings, frame.learner.settings
    rise = curves.blow_up(frame, summary)
    if not rise and findings and frame.rates["rate"] > findings.safe_rate:
        costs = curves.costs_so_far(frame, summary)[1]
        least, now = float(costs.min()), float(costs[-1])
        risen = now > 1.01 * least + 1e-9 * float(costs[0])
        # Once a batch step of Adaline raises E, it grows without bound. Other rises may be noise.
        grows = frame.learner.rule.is_quadratic and not settings.online
        swings = now > 1.5 * frame.learner.blind_cost and curves.is_unsteady(frame, summary)
        rise = (least, now) if risen and (grows or swings) else None
    if not rise:
        return []
    too_large = Common.RATE_TOO_LARGE(before=rise[0], after=rise[1])
    if not findings:
        return [replace(too_large, cures=(cures.lower_rate(settings),))]
    safe = float(Context(2, ROUND_DOWN).create_decimal(Decimal(f"{findings.safe_rate:.12g}")))
    return [replace(too_large, cures=({"learning_rate": safe / 2},)), Kind.SAFE_RATE(safe=safe)]


def _descent(frame: PerceptronFrame, summary: Summary) -> list[Diagnosis]:
    """Say why a smooth unit has ended with samples wrong, or an E, that it could have bettered."""
    learner, settings, findings = frame.learner, frame.learner.settings, summary.findings
    if not (summary.outcome_at(frame) and findings):
        return []
    near_least = frame.metrics.cost <= 1.2 * findings.least_cost + 0.01 * learner.blind_cost
    if near_least and not findings.reachable:
        return []
    if learner.rule.is_quadratic and near_least:
        return [Kind.LEAST_SQUARES()]
    if curves.is_unsteady(frame, summary):
        return [Common.UNSTEADY(cures.lower_rate(settings))]
    if curves.rate_is_spent(frame):
        return [Common.RATE_DIED(cures.slower_fall(settings))]
    levelled, flat = curves.has_levelled(frame, summary), curves.has_flat_test_error(frame, summary)
    if (levelled or flat) and settings.learning_rate < findings.safe_rate / 4:
        return [Common.RATE_TOO_LOW({"learning_rate": float(f"{findings.safe_rate / 2:.2g}")})]
    if levelled:
        return [Kind.EPOCHS_OVER()]
    return [Common.TEST_FLAT() if flat else Common.STILL_LEARNING(cures.more_epochs(settings))]


def _existence(frame: PerceptronFrame, summary: Summary) -> list[Diagnosis]:
    """Say whether any weights get every sample right."""
    findings, learner = summary.findings, frame.learner
    if not findings or findings.verdict is None:
        return []
    boundary = BOUNDARIES[min(learner.settings.input_count(learner.data), 4) - 1]
    if findings.reachable:
        return [
            Kind.CLASSES_SEPARABLE() if learner.multiclass else Kind.SEPARABLE(boundary=boundary)
        ]
    if summary.outcome is Outcome.CONVERGED and learner.multiclass:
        return [Kind.CLASSES_BY_TIES()]
    if summary.outcome is Outcome.CONVERGED:
        target = ("+1", "−1") if learner.rule.low else ("1", "0")
        return [
            Kind.ONLY_BY_TIES(
                target=target[learner.settings.at_zero != "positive"], boundary=boundary
            )
        ]
    if isinstance(findings.verdict, Separable):
        kind = Kind.CLASSES_OUT_OF_REACH if learner.multiclass else Kind.OUT_OF_REACH
        return [kind({"train_bias": True}, boundary=boundary)]
    kind = Kind.INSEPARABLE if learner.settings.bias else Kind.NOT_THROUGH_ORIGIN
    kind = Kind.CLASSES_INSEPARABLE if learner.multiclass else kind
    lifted = (
        [{"derived": [*learner.settings.derived, findings.lifting]}] if findings.lifting else []
    )
    return [replace(kind(*lifted, boundary=boundary), better_model="mlp")]
