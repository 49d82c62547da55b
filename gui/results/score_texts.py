"""Put scores into words."""

import math
from collections.abc import Sequence
from html import escape

import numpy as np

from gui.plots.samples import MOST_NAMED
from gui.widgets.names import counted, shortened
from models.data.dataset import Dataset
from models.language import N_, _
from models.numeric import Ints
from models.run.scores import Score
from models.run.timeline import AnyFrame
from models.som.learner import Som
from models.working.digits import stated

MOST_CLASSES = 4  # A tally names this many classes.
REGRESSION = {"rmse": N_("RMS error"), "mae": N_("mean absolute error"), "r2": "R²"}


def accuracy(score: Score) -> str:
    right = score.labelled - int(score.wrong.sum())
    text = _("{right:,} of {count:,} right ({share})")
    return text.format(right=right, count=score.labelled, share=_percent(score.accuracy))


def ratio(value: float) -> str:
    """Write a precision, a recall or an F1. Only a perfect one reads 1.000."""
    return "—" if math.isnan(value) else f"{value if value == 1 else min(value, 0.999):.3f}"


def scores_html(frame: AnyFrame, briefly: bool = False) -> str:
    """Give a line each to the training and the test rows, `briefly` with only the first score."""

    def said(score: Score) -> list[str]:
        found = measures(score)
        if score.labelled:
            name = shortened(
                frame.learner.categories.titles(frame.learner.data)[score.commonest], 20
            )
            text = _("always guessing “{name}” gets {share}")
            found.insert(1, text.format(name=name, share=_percent(score.baseline)))
        return found

    parts = {_("Training rows"): said(frame.training)}
    if isinstance(frame.learner, Som) and not math.isnan(frame.metrics.topographic_error):
        error = stated(_("topographic error"), frame.metrics.topographic_error)
        parts[_("Training rows")].append(error)
    if frame.test:
        parts[_("Test rows")] = said(frame.test) or [_("their answers are not known")]
    lines = (
        f"<b>{escape(name)}:</b> {escape(', '.join(each[:1] if briefly else each))}"
        for name, each in parts.items()
    )
    return "<br>".join(lines) if len(frame.training) else ""


def _percent(share: float) -> str:
    """Write a share. Only all of the rows read 100%."""
    return f"{share if share == 1 else min(share, 0.999):.1%}".replace(".0%", "%")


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
