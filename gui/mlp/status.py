"""How the network's run stands, and why."""

from gui.results.score_texts import measures
from gui.widgets.view import Scene
from gui.workbench.advice import for_a_dead_rate, for_a_flat_test_error, for_a_rise
from gui.workbench.tab import Status
from models.language import _
from models.mlp.diagnosis import Fault, diagnose, targets_need_scaling
from models.mlp.learner import MlpFrame
from models.mlp.settings import MlpSettings
from models.run.diagnosis import blow_up
from models.run.settings import EPOCHS
from models.working.digits import stated


def status(scene: Scene[MlpFrame]) -> Status:
    frame, wrong = scene.frame, scene.frame.metrics.wrong_count
    learner, error = (
        frame.learner,
        stated(_("Error E"), frame.metrics.cost, scene.view.digits) + ".",
    )
    if wrong is not None:
        headline = _("{wrong:,} of {count:,} wrong.") if wrong else _("All {count:,} are right.")
        headline, detail = headline.format(wrong=wrong, count=len(learner.x)), error
    elif learner.settings.scales_targets:
        headline = stated(_("Scaled error E"), frame.metrics.cost, scene.view.digits) + "."
        detail = _("In the data's units") + f": {''.join(measures(frame.training)[:1])}."
    else:
        headline, detail = error, ""
    if learner.by_hand:
        advice = _("Step units do not learn: type their weights in the Weights view.")
        return Status(headline, "" if scene.narrated or wrong is None else advice)
    return Status(headline, detail if scene.narrated else _advice(scene) or detail)


def _advice(scene: Scene[MlpFrame]) -> str:
    """Say what is wrong, and name a cure that is not in use already."""
    learner, settings = scene.frame.learner, scene.frame.learner.settings
    if rise := blow_up(scene.frame, scene.summary):
        cure = _("Lower the rate.")
        if targets_need_scaling(learner):
            cure = _("Lower the rate, and set Target scaling to Rounded.")
        return f"{for_a_rise(rise, scene.view.digits)} {cure}"
    match diagnose(scene.frame, scene.summary, scene.outcome is not None):
        case Fault.UNREACHABLE_TARGETS if settings.output == "softmax":
            return _("Some targets lie outside 0…1, which only linear output units can reach.")
        case Fault.UNREACHABLE_TARGETS:
            return _("Some targets lie outside 0…1: set Target scaling to Min–max.")
        case Fault.UNSCALED_TARGETS:
            text = _("The targets are very large, or hardly differ: set Target scaling to {to}.")
            return text.format(to=_("Rounded") if settings.output == "linear" else _("Min–max"))
        case Fault.SATURATED_BY_RATE if settings.scaling == "none":
            return _("The units are saturated and hardly learn: lower the rate, or scale the data.")
        case Fault.SATURATED_BY_RATE:
            return _("The units are saturated and hardly learn: lower the rate.")
        case Fault.SATURATED_AT_START if settings.scaling == "none":
            return _("The units are saturated: scale the data, or try other initial weights.")
        case Fault.SATURATED_AT_START:
            return _("The units are saturated: try other initial weights.")
        case Fault.UNSTEADY:
            return _("E jumps up and down: lower the rate.")
        case Fault.SET_BACK:
            return _("E rose, and is still high: try a lower rate.")
        case Fault.RATE_DIED:
            return for_a_dead_rate(settings)
        case Fault.RATE_TOO_LOW:
            return _("It learns very slowly: try a higher rate.")
        case Fault.STUCK:
            return _for_a_stuck_error(settings)
        case Fault.TEST_FLAT:
            return for_a_flat_test_error()
        case Fault.STILL_LEARNING if settings.epochs < EPOCHS.high:
            return _("The epochs ran out while it was still learning: raise Epochs.")
    return ""


def _for_a_stuck_error(settings: MlpSettings) -> str:
    if settings.activation == "linear":
        return _("Linear units draw only straight boundaries: try another activation.")
    if settings.initial_weights == "random":
        return _("The error is stuck: try another seed, or more hidden units.")
    return _("The error is stuck: try other initial weights.")
