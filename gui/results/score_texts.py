"""Put scores into words."""

import math
from collections.abc import Sequence

from models.data.dataset import Dataset
from models.language import N_, _
from models.run.scores import Score
from models.working.digits import stated

REGRESSION = {"rmse": N_("RMS error"), "mae": N_("mean absolute error"), "r2": "R²"}


def accuracy(score: Score) -> str:
    """Say how many samples are right. Only a perfect score reads 100%."""
    right = score.labelled - int(score.wrong.sum())
    share = min(score.accuracy, 0.999) if right < score.labelled else 1
    text = _("{right:,} of {count:,} right ({share:.1%})")
    return text.format(right=right, count=score.labelled, share=share).replace(".0%", "%")


def measures(score: Score) -> list[str]:
    """Put each measure of a score into words, the most important one first."""
    found = [accuracy(score)] if score.labelled else []
    if score.predicted.distances is not None:
        found.append(stated(_("quantization error"), score.error))
    errors = {key: value for key, value in score.regression().items() if not math.isnan(value)}
    return found + [stated(_(REGRESSION[key]), value) for key, value in errors.items()]


def listed(data: Dataset, samples: Sequence[int], most: int) -> str:
    names = ", ".join(data.sample_name(k) for k in samples[:most])
    return names if len(samples) <= most else f"{names}, …"
