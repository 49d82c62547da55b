"""How the network's run stands, and why."""

from gui.board import Status
from gui.widgets.view import Scene
from models.language import _
from models.mlp.learner import MlpFrame
from models.working.arithmetic import stated

PATIENCE = 50  # epochs before a run is called stuck


def status(scene: Scene[MlpFrame]) -> Status:
    frame, wrong = scene.frame, scene.frame.survey.wrong_count
    learner, error = frame.learner, stated(_("Error E"), frame.survey.cost) + "."
    if wrong is None:
        return Status(error, _("The outputs are learning rows of targets.") * (not learner.by_hand))
    headline = _("{wrong:,} of {count:,} wrong.") if wrong else _("All {count:,} are right.")
    headline = headline.format(wrong=wrong, count=len(learner.x))
    if learner.by_hand:
        return Status(
            headline, _("Step units do not learn: type their weights in the Weights view.")
        )
    if not wrong:
        return Status(headline, error)
    many = 20 * wrong > len(learner.x)
    if many and learner.is_saturated(frame.survey):
        detail = _("The units are saturated and hardly learn: lower the rate, or scale the data.")
    elif many and frame.epoch > PATIENCE and scene.summary.has_levelled("cost", frame.state.step):
        detail = _("The error is stuck: try another seed, more hidden units, or a lower rate.")
    elif many and scene.outcome:
        detail = _("The epochs ran out while it was still learning: raise Epochs.")
    else:
        detail = error
    return Status(headline, detail)
