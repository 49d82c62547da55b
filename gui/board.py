"""What the blackboard and the status say, as data. Text here is rich text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gui.widgets.view import Scene
from models.language import _, ngettext
from models.numeric import Floats, Ints
from models.run.timeline import AnyFrame, Outcome
from models.working.arithmetic import Term, folded_total, number, stated, term, times
from models.working.focus import Focus

LINES = 4  # of one kind, before the rest is folded
UNFOLDED = 100
TERMS = 5  # of a sum; in a longer one, the small terms are given as one number


@dataclass(frozen=True)
class Equation:
    name: str
    expression: Term
    result: float
    remark: str = ""
    marked: bool = False
    focus: Focus | None = None


@dataclass(frozen=True)
class Statement:
    text: str
    marked: bool = False
    focus: Focus | None = None


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Fold:
    """Stands for lines that are left out, and brings them in when clicked."""

    text: str


@dataclass(frozen=True)
class Divider:
    pass


Line = Equation | Statement | Note | Fold | Divider


@dataclass(frozen=True)
class Board:
    caption: str
    formula: str
    lines: Sequence[Line]


@dataclass(frozen=True)
class Status:
    """Plain text."""

    headline: str
    detail: str = ""
    way_out: tuple[str, str] | None = None  # a model that would do better, and the link's words


def sub(letter: str, *indices: int, commas: bool = False) -> str:
    return f"{letter}<sub>{(',' if commas else '').join(map(str, indices))}</sub>"


def room(scene: Scene[AnyFrame], lines: int = LINES) -> int:
    return UNFOLDED if scene.view.unfolded else lines


def leading(ranked: Sequence[int] | Ints, room: int, focus: int | None) -> list[int]:
    """The first of `ranked` that there is room for, and whichever is pointed at."""
    first = [int(index) for index in ranked[: room + (len(ranked) == room + 1)]]
    return first if focus is None or focus in first else [*first, focus]


def fold(scene: Scene[AnyFrame], hidden: int, words: Callable[[int], str]) -> list[Line]:
    if hidden > 0:
        return [Fold(words(hidden).format(count=hidden))]
    return [Fold(_("show fewer"))] if scene.view.unfolded else []


def more_samples(count: int) -> str:
    return ngettext("{count:,} more sample", "{count:,} more samples", count)


def more_weights(count: int) -> str:
    return ngettext("{count:,} more weight", "{count:,} more weights", count)


def largest(sizes: Floats, count: int = TERMS) -> list[int]:
    """The places of the terms that are worth writing out, in order."""
    if len(sizes) <= count:
        return list(range(len(sizes)))
    return sorted(np.argsort(-np.abs(sizes), kind="stable")[: count - 2].tolist())


def weighted_sum(weights: Floats, inputs: Floats, whole: float) -> Term:
    with np.errstate(all="ignore"):
        terms = [times(weights[i], inputs[i]) for i in largest(weights * inputs)]
    return folded_total(terms, len(weights), whole)


def decay_lines(scene: Scene[AnyFrame], pace: str, letter: str, factor: float) -> list[Line]:
    """What happens to the rate or the radius at the end of an epoch, unless it was the last."""
    frame = scene.frame
    if frame.epoch == frame.learner.clock.epochs:
        return []
    rate = pace == "rate"
    note = Note(
        _("The learning rate for the next epoch") if rate else _("The radius for the next epoch")
    )
    now, then = (frame.learner.pace(epoch)[pace] for epoch in (frame.epoch, frame.epoch + 1))
    if now == then:
        return [note, Statement(_("{value} stays as it is.").format(value=stated(letter, now)))]
    return [note, Equation(letter, term(now) * factor, then, marked=True)]


def stop_or_go_on(scene: Scene[AnyFrame]) -> Statement:
    epoch, limit = scene.frame.epoch, scene.frame.experiment.settings.epochs
    if epoch == limit:
        text = _("That was epoch {epoch:,} of {limit:,}: <b>stop</b>.")
    else:
        text = _("That was epoch {epoch:,} of {limit:,}: <b>go on</b>, from the first input.")
    return Statement(text.format(epoch=epoch, limit=limit))


def common_status(scene: Scene[AnyFrame]) -> Status | None:
    """What stands above anything that a model has to say."""
    if not len(scene.frame.experiment.data):
        return Status(_("No data."), _("Add samples with the tools below, or choose a data set."))
    if scene.outcome is Outcome.DIVERGED:
        detail = _("The numbers overflow in the next step. Lower the rate, or scale the data.")
        return Status(_("Diverged."), detail)
    return None


def linear_form(bias: float | None, weights: Sequence[float], most: int = 6) -> str:
    """0.375 − 0.1 x₁ + 0.75 x₂"""
    terms = [(w, "&nbsp;" + sub("x", i + 1)) for i, w in enumerate(weights[:most])]
    parts = [
        f"{'−' if value < 0 else '+'} {number(abs(value))}{letter}"
        for value, letter in ([] if bias is None else [(bias, "")]) + terms
    ]
    first = parts[0].removeprefix("+ ").replace("− ", "−")
    return " ".join([first, *parts[1:]]) + " + …" * (len(weights) > most)
