"""How the map's run stands, and what to change if it is going wrong."""

from gui.widgets.view import Scene
from gui.workbench.tab import Status
from models.language import _, ngettext
from models.run.settings import EPOCHS
from models.som.diagnosis import Fault, diagnose, idle_nodes
from models.som.learner import SomFrame
from models.som.settings import PULLS, SomSettings
from models.working.digits import stated
from models.working.markup import indexed, to_plain


def status(scene: Scene[SomFrame]) -> Status:
    frame, still = scene.frame, scene.summary.still_from
    settings, pace = frame.learner.settings, frame.rates
    digits = scene.view.digits
    error = stated(_("Quantization error"), frame.metrics.quantization_error, digits) + "."
    if settings.is_k_means:
        error = _("This is k-means, with k = {count:,}.").format(count=settings.nodes) + " " + error
    fault = None if scene.narrated else diagnose(frame, scene.outcome is not None)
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
    values = [stated(rate_symbol(settings), pace["rate"], digits)] if settings.online else []
    if settings.first_radius:
        values.append(stated("σ", pace["radius"], digits))
    if not frame.position.step:
        headline = _("Ready to start.")
    elif not settings.has_neighbours:
        headline = _("The nodes compete.")
    elif settings.neighbourhood == "listed":
        headline = _("Each winner pulls its neighbours along.")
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
            died = _("{rate} died before the map settled.").format(rate=rate_symbol(settings))
            return died, _slowing_cure(settings, _("Bring Decay closer to 1."))
        case Fault.RATE_TOO_LOW:
            low = _("{rate} is too low for the map to settle.").format(rate=rate_symbol(settings))
            return low, _("Raise the rate.")
        case Fault.TWISTED:
            return _("The map is twisted."), _ordering_cure(frame)
        case Fault.FOLDED:
            return _("The map is folded."), _ordering_cure(frame)
        case Fault.RADIUS_WIDE:
            return _("The radius is still too wide."), _narrowing_cure(settings)


def rate_symbol(settings: SomSettings) -> str:
    return to_plain(indexed(settings.symbols.rate))


def _slowing_cure(settings: SomSettings, geometric: str) -> str:
    """What makes the rate or the radius last longer."""
    cures = {"linear": _("Raise Epochs."), "inverse": _("Raise Half-life.")}
    return cures.get(settings.schedule, geometric)


def _narrowing_cure(settings: SomSettings) -> str:
    extends = settings.epochs < EPOCHS.high
    if settings.radius_decay == 1 or (settings.schedule == "geometric" and not extends):
        return _("It holds the nodes together: lower Radius decay.")
    if settings.schedule == "geometric":
        return _("It holds the nodes together: lower Radius decay, or raise Epochs.")
    if settings.schedule == "inverse":
        return _("It holds the nodes together: lower Half-life.")
    return _("It holds the nodes together: lower Radius σ, or raise Epochs.")


def _starts_wide(settings: SomSettings) -> bool:
    half = max(settings.rows, settings.columns) / 2
    if settings.neighbourhood == "listed":
        reach = max((d for d, pull in enumerate(settings.pulls) if pull), default=0)
        return reach >= min(half, PULLS.most - 1)
    return settings.first_radius >= half


def _waking_cure(settings: SomSettings) -> str:
    if settings.match == "dot":
        return _("The dot product favours long weights: set Winner by to Distance.")
    if settings.neighbourhood == "listed" and not settings.pulls[0]:
        return _("Raise the first of the Pulls, which is the winner's own.")
    fresh = settings.initial_weights != "samples"
    if _starts_wide(settings) or settings.is_k_means:
        return _("Take the initial weights from Samples.") if fresh else _("Use fewer nodes.")
    if settings.neighbourhood == "listed":
        return _("Add more Pulls, so that they reach further.")
    if fresh:
        return _("Raise Radius σ, or take the initial weights from Samples.")
    return _("Raise Radius σ, or use fewer nodes.")


def _ordering_cure(frame: SomFrame) -> str:
    settings = frame.learner.settings
    if settings.match == "dot":
        return _("The dot product favours long weights: set Winner by to Distance.")
    if not _starts_wide(settings):
        if settings.neighbourhood == "listed":
            return _("Add more Pulls, so that they reach further.")
        return _("Raise Radius σ, so that it is ordered as a whole.")
    if (
        settings.first_radius
        > 2 * frame.learner.rates_at(3 * frame.learner.clock.per_epoch + 1)["radius"]
    ):
        cure = _slowing_cure(settings, _("Bring Radius decay closer to 1."))
        return _("The radius shrinks too soon.") + " " + cure
    if settings.wrap:
        return _("These data may not suit joined edges: untick Join the edges.")
    if frame.learner.x.shape[1] == 1 and min(settings.rows, settings.columns) > 1:
        return _("One feature needs only one row of nodes.")
    if settings.initial_weights != "pca":
        return _("Take the initial weights from PCA, which starts it flat.")
    return _("Try other numbers of rows and columns.")
