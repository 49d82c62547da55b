"""How the map's run stands, and what to change if it is going wrong."""

from gui.board import Status
from gui.widgets.view import Scene
from models.language import _, ngettext
from models.som.diagnosis import Fault, diagnose, idle_nodes
from models.som.learner import SomFrame
from models.working.arithmetic import stated


def status(scene: Scene[SomFrame]) -> Status:
    frame, still = scene.frame, scene.summary.still_from
    settings, pace = frame.learner.settings, frame.learner.pace(frame.epoch)
    error = stated(_("Quantization error"), frame.survey.quantization_error) + "."
    fault = diagnose(frame, scene.outcome is not None)
    if still is not None and frame.state.step >= still:
        headline = _("The weights stopped changing in epoch {epoch:,}.")
        headline = headline.format(epoch=frame.learner.clock.epoch(still))
        return Status(headline, " ".join(_advice(fault, frame)) if fault else error)
    if fault:
        return Status(*_advice(fault, frame))
    if scene.outcome:
        return Status(_("Finished."), error)
    values = [stated("α", pace["rate"])] * (settings.rule == "online")
    values += [stated("σ", pace["radius"])] * (settings.sigma(1) > 0)
    if not frame.position.step:
        headline = _("Ready to start.")
    elif settings.sigma(1) == 0:
        headline = _("The nodes compete.")
    else:
        headline = _("Spreading out.") if pace["radius"] > 1 else _("Settling.")
    return Status(headline, f"{', '.join(values)}. {error}" if values else error)


def _advice(fault: Fault, frame: SomFrame) -> tuple[str, str]:
    match fault:
        case Fault.IDLE_NODES:
            count = idle_nodes(frame)
            idle = ngettext("{count:,} node never wins.", "{count:,} nodes never win.", count)
            cure = _("Raise Radius σ, or take the initial weights from Samples.")
            return idle.format(count=count), cure
        case Fault.RATE_DIED:
            return _("α died before the map settled."), _("Bring Decay closer to 1.")
        case Fault.TWISTED:
            return _("The map is twisted."), _("Raise Radius σ, so that it is ordered as a whole.")
        case Fault.FOLDED:
            return _("The map is folded."), _("Raise Radius σ, so that it is ordered as a whole.")
        case Fault.RADIUS_WIDE:
            cure = _("It holds the nodes together: lower Radius decay, or raise Epochs.")
            return _("The radius is still too wide."), cure
