"""How the perceptron's run stands, and why."""

from gui.widgets.view import Scene
from gui.workbench.tab import Status
from models.language import _, ngettext
from models.perceptron.learner import PerceptronFrame
from models.perceptron.separability import Inseparable, Separable
from models.run.settings import EPOCHS
from models.run.timeline import Outcome


def boundary_word(features: int) -> str:
    return (_("point"), _("line"), _("plane"), _("hyperplane"))[min(features, 4) - 1]


def status(scene: Scene[PerceptronFrame]) -> Status:
    frame, found = scene.frame, scene.summary.findings
    verdict = found and found.verdict
    state, wrong, count = frame.state, frame.survey.wrong_count, len(frame.learner.y)
    if scene.outcome is Outcome.CONVERGED:
        updates = ngettext(
            "Every sample is right, after {count:,} update.",
            "Every sample is right, after {count:,} updates.",
            state.updates,
        )
        detail = _existence(scene) if isinstance(verdict, Inseparable) else ""
        headline = _("Converged in epoch {epoch:,}.").format(epoch=frame.epoch)
        return Status(headline, f"{updates.format(count=state.updates)} {detail}".strip())
    if not wrong:
        if scene.outcome:
            return Status(
                _("No sample is wrong."), _("The epochs ran out before one confirmed it.")
            )
        return Status(_("No sample is wrong."), _("A whole epoch without a mistake ends the run."))
    headline = _("{wrong:,} of {count:,} wrong.").format(wrong=wrong, count=count)
    parts = []
    if not frame.learner.settings.online and frame.taken and frame.phase == "update":
        before = int(
            (frame.learner.decide(frame.taken.a, frame.taken.o) != frame.learner.targets).sum()
        )
        if before != wrong:
            parts.append(_("It was {wrong:,} before this update.").format(wrong=before))
    if state.period:
        repeats = ngettext("The weights repeat every epoch.",
                           "The weights repeat every {count:,} epochs.", state.period)  # fmt: skip
        parts.append(repeats.format(count=state.period))
    elif frame.learner.has_stalled(state):
        parts.append(_("The rate has died away: bring Decay closer to 1."))
    elif scene.outcome and isinstance(verdict, Separable) and frame.epoch < EPOCHS.high:
        parts.append(_("Not converged yet: raise Epochs."))
    elif scene.outcome:
        parts.append(_("The epochs have run out."))
    hopeless = isinstance(verdict, Inseparable) and scene.summary.outcome is not Outcome.CONVERGED
    way_out = ("mlp", _("Try a hidden layer")) if hopeless else None
    return Status(headline, " ".join([*parts, _existence(scene)]).strip(), way_out)


def _existence(scene: Scene[PerceptronFrame]) -> str:
    found, learner = scene.summary.findings, scene.frame.learner
    verdict = found and found.verdict
    if verdict is None:
        return ""
    if isinstance(verdict, Separable):
        text = _("A separating {boundary} exists.")
    elif scene.summary.outcome is Outcome.CONVERGED:
        text = _("This works only by leaving +1 samples exactly on the {boundary}.")
    elif learner.settings.bias:
        text = _("No {boundary} can separate the classes.")
    else:
        text = _("No {boundary} through the origin has each class strictly on its own side.")
    return text.format(boundary=boundary_word(learner.x.shape[1]))
