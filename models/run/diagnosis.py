"""A diagnosis says how a run stands: it has a kind, figures, and perhaps cures."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from ..language import N_, _, ngettext
from ..working.digits import DIGITS, marked, stated
from . import cures, curves
from .cures import Cure
from .timeline import AnyFrame, Outcome, Summary


class Kinds(Enum):
    """A table of kinds. Each value is a sentence, or its singular and plural for `count`.

    A figure in a sentence is written "≈0.5" as {cost}, and " ≈ 0.5" as {cost:=}.
    """

    def __call__(self, *cures: Cure, **figures: Any) -> "Diagnosis":
        return Diagnosis(self, figures, cures)


class _Figure(NamedTuple):
    value: float
    digits: int

    def __format__(self, form: str) -> str:
        if form == "=":
            return stated("", self.value, self.digits)
        return format(self.value, form) if form else marked(self.value, self.digits)


@dataclass(frozen=True)
class Diagnosis:
    kind: Kinds
    figures: Mapping[str, Any] = field(default_factory=dict)  # numbers or words
    cures: tuple[Cure, ...] = ()  # alternatives, the likeliest first
    better_model: str | None = None  # the name of a model that could learn these data

    def sentence(self, digits: int = DIGITS) -> str:
        text = self.kind.value
        text = (
            _(text) if isinstance(text, str) else ngettext(text[0], text[1], self.figures["count"])
        )
        figures = {
            name: value if isinstance(value, str) else _Figure(value, digits)
            for name, value in self.figures.items()
        }
        if "boundary" in figures:  # Other words are the user's own, and are not translated.
            figures["boundary"] = _(self.figures["boundary"])
        return str(text.format(**figures))


class Common(Kinds):
    """The kinds that more than one model can have."""

    DIVERGED = N_("Diverged.")
    OVERFLOW = N_("The numbers overflow in the next step.")
    OVERFITS = N_("It overfits.")
    TEST_MISTAKES_ROSE = N_(
        "The test error has risen from {least:.0%} in epoch {epoch:,} to {now:.0%}, while the "
        "training error fell."
    )
    TEST_ERROR_ROSE = N_(
        "The test error has risen from {least} in epoch {epoch:,} to {now}, while the training "
        "error fell."
    )
    SOME_WRONG = N_("{wrong:,} of {count:,} wrong.")
    ERROR = N_("Error E{cost:=}.")
    RATE_TOO_LARGE = N_("The rate is too large: E has risen, {before} → {after}.")
    UNSTEADY = N_("E jumps up and down.")
    RATE_DIED = N_("The rate has died away.")
    RATE_TOO_LOW = N_("It learns very slowly.")
    STILL_LEARNING = N_("The epochs ran out while it was still learning.")
    TEST_FLAT = N_(
        "The test error has long stopped falling, so more epochs may not help on new rows."
    )


def overriding(frame: AnyFrame, summary: Summary) -> list[Diagnosis]:
    """Return what matters more than anything a model has to say: divergence, or overfitting."""
    settings, test = frame.learner.settings, frame.test
    if summary.outcome_at(frame) is Outcome.DIVERGED:
        lower, scale = cures.lower_rate(settings), cures.scaled_data(settings)
        return [Common.DIVERGED(), Common.OVERFLOW(lower, scale)]
    if test is None or not curves.has_telling_test(frame) or curves.blow_up(frame, summary):
        return []
    chance, kind = 0.0, Common.TEST_ERROR_ROSE
    if test.counts_mistakes:  # The share of wrong rows may be two standard errors off by chance.
        chance = max(2 * math.sqrt(test.error * test.accuracy / test.labelled), 0.02)
        kind = Common.TEST_MISTAKES_ROSE
    if (step := curves.overfit_since(summary, frame.state.step, chance)) is None:
        return []
    least = float(summary.curves["test_error"][summary.steps == step][0])
    epoch = frame.learner.clock.epoch(step)
    rise = kind({"epochs": max(epoch, 1)}, least=least, now=test.error, epoch=epoch)
    return [Common.OVERFITS(), rise]
