"""Scores in words."""

import math
from collections.abc import Sequence

from gui.widgets.view import Scene
from models.data.dataset import Dataset
from models.language import N_, _
from models.run.diagnosis import blow_up, has_telling_test
from models.run.scores import Score
from models.run.timeline import AnyFrame
from models.working.digits import marked, stated

REGRESSION = {"rmse": N_("RMS error"), "mae": N_("mean absolute error"), "r2": "R²"}


def accuracy(score: Score) -> str:
    """Only a perfect score reads 100%."""
    right = score.labelled - int(score.wrong.sum())
    share = min(score.accuracy, 0.999) if right < score.labelled else 1
    text = _("{right:,} of {count:,} right ({share:.1%})")
    return text.format(right=right, count=score.labelled, share=share).replace(".0%", "%")


def measures(score: Score) -> list[str]:
    """The one that matters most comes first."""
    found = [accuracy(score)] if score.labelled else []
    if score.predicted.distances is not None:
        found.append(stated(_("quantization error"), score.error))
    errors = {key: value for key, value in score.regression().items() if not math.isnan(value)}
    return found + [stated(_(REGRESSION[key]), value) for key, value in errors.items()]


def _luck(test: Score) -> float:
    """How far the share of wrong rows may be off by chance: two standard errors."""
    return max(2 * math.sqrt(test.error * test.accuracy / test.labelled), 0.02)


def overfitting(scene: Scene[AnyFrame]) -> str:
    """Why the model is said to overfit, if it does."""
    frame, summary, test = scene.frame, scene.summary, scene.frame.test
    if test is None or not has_telling_test(frame) or blow_up(frame, summary):
        return ""
    chance = _luck(test) if test.counts_mistakes else 0
    if (step := summary.overfit_since(frame.state.step, chance)) is None:
        return ""
    errors = summary.curves["test_error"][summary.steps == step][0], test.error
    least, now = (f"{e:.0%}" if test.counts_mistakes else marked(e) for e in errors)
    text = _(
        "The test error has risen from {least} in epoch {epoch:,} to {now}, while the training "
        "error fell. Stop earlier, or use a smaller model or more data."
    )
    return text.format(least=least, now=now, epoch=frame.learner.clock.epoch(step))


def listed(data: Dataset, samples: Sequence[int], most: int) -> str:
    names = ", ".join(data.sample_name(k) for k in samples[:most])
    return names if len(samples) <= most else f"{names}, …"
