"""Put scores into words."""

import math
from collections.abc import Sequence

import numpy as np

from gui.plots.samples import MOST_NAMED
from gui.widgets.names import counted
from models.data.dataset import Dataset
from models.language import N_, _
from models.numeric import Ints
from models.run.scores import Score
from models.working.digits import stated

MOST_CLASSES = 4  # A tally names this many classes.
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


def has_own_names(data: Dataset) -> bool:
    """Tell whether the samples are worth naming: they have real names, or the plot numbers them."""
    return bool(data.names) or len(data) <= MOST_NAMED


def contents(data: Dataset, samples: Ints, most: int) -> str:
    """Name some training samples, or else count their classes. Without either, say nothing."""
    if has_own_names(data):
        return listed(data, samples.tolist(), most)
    if data.y is None:
        return ""
    counts = np.bincount(data.y[samples])
    commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    part, titles = _("{count:,} of class {name}"), [data.class_title(c) for c in data.classes]
    tally = [part.format(count=counts[i], name=titles[i]) for i in commonest]
    return ", ".join(tally if len(tally) <= MOST_CLASSES else [*tally[:MOST_CLASSES], "…"])


def described(data: Dataset, samples: Ints, most: int) -> str:
    inside = contents(data, samples, most)
    return counted(len(samples)) + (f" ({inside})" if inside else "")
