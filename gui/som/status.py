"""How the map's run stands, and what to change if it is going wrong."""

from gui.widgets.view import Scene
from gui.workbench.tab import Status
from models.language import _, ngettext
from models.run.settings import EPOCHS
from models.som.diagnosis import Fault, diagnose, idle_nodes
from models.som.learner import SomFrame
from models.som.settings import SomSettings
from models.working.digits import stated


def status(scene: Scene[SomFrame]) -> Status:
    frame, still = scene.frame, scene.summary.still_from
    settings, pace = frame.learner.settings, frame.pace
    error = stated(_("Quantization error"), frame.survey.quantization_error) + "."
    fault = diagnose(frame, scene.outcome is not None)
    if still is not None and frame.before.step >= still:  # not during the last change itself
        headline = _("The weights last changed in epoch {epoch:,}.")
        headline = headline.format(epoch=frame.learner.clock.epoch(still))
        if not still:
            headline = _("The weights never change.")
        return Status(headline, " ".join(_advice(fault, frame)) if fault else error)
    if fault:
        return Status(*_advice(fault, frame))
    if scene.outcome:
        return Status(_("Finished."), error)
    values = [stated(settings.symbols.rate, pace["rate"])] if settings.online else []
    if settings.first_radius:
        values.append(stated("σ", pace["radius"]))
    if not frame.position.step:
        headline = _("Ready to start.")
    elif not settings.has_neighbours:
        headline = _("The nodes compete.")
    else:
        headline = _("Spreading out.") if pace["radius"] > 1 else _("Settling.")
    return Status(headline, f"{', '.join(values)}. {error}" if values else error)


def _advice(fault: Fault, frame: SomFrame) -> tuple[str, str]:
    """What is wrong, and a cure that is not in use already."""
    settings = frame.learner.settings
    match fault:
        case Fault.IDLE_NODES:
            count = idle_nodes(frame)
            idle = ngettext("{count:,} node never wins.", "{count:,} nodes never win.", count)
            return idle.format(count=count), _waking_cure(settings)
        case Fault.RATE_DIED:
            return _("α died before the map settled."), _("Bring Decay closer to 1.")
        case Fault.TWISTED:
            return _("The map is twisted."), _ordering_cure(frame)
        case Fault.FOLDED:
            return _("The map is folded."), _ordering_cure(frame)
        case Fault.RADIUS_WIDE:
            cure = _("It holds the nodes together: lower Radius decay, or raise Epochs.")
            if settings.radius_decay == 1 or settings.epochs == EPOCHS.high:
                cure = _("It holds the nodes together: lower Radius decay.")
            return _("The radius is still too wide."), cure


def _starts_wide(settings: SomSettings) -> bool:
    return settings.first_radius >= max(settings.rows, settings.columns) / 2


def _waking_cure(settings: SomSettings) -> str:
    if settings.initial_weights != "samples":
        if _starts_wide(settings):
            return _("Take the initial weights from Samples.")
        return _("Raise Radius σ, or take the initial weights from Samples.")
    return (
        _("Use fewer nodes.")
        if _starts_wide(settings)
        else _("Raise Radius σ, or use fewer nodes.")
    )


def _ordering_cure(frame: SomFrame) -> str:
    settings = frame.learner.settings
    if not _starts_wide(settings):
        return _("Raise Radius σ, so that it is ordered as a whole.")
    if (
        settings.first_radius
        > 2 * frame.learner.pace(3 * frame.learner.clock.per_epoch + 1)["radius"]
    ):
        return _("The radius shrinks too soon: bring Radius decay closer to 1.")
    if settings.wrap:
        return _("These data may not suit joined edges: untick Join the edges.")
    if frame.learner.x.shape[1] == 1 and min(settings.rows, settings.columns) > 1:
        return _("One feature needs only one row of nodes.")
    if settings.initial_weights != "pca":
        return _("Take the initial weights from PCA, which starts it flat.")
    return _("Try other numbers of rows and columns.")
