"""What the quiz asks before a phase is shown."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from models.language import _
from models.run.timeline import AnyFrame
from models.tables.numbers import typed_number, typed_numbers
from models.working.arithmetic import number, relation, stated

GIVEN_DIGITS = 6
MOST_ASKED = 4  # numbers in one answer


@dataclass(frozen=True)
class Question:
    prompt: str  # rich text
    givens: str  # rich text
    answer: Sequence[float]
    is_set: bool = False  # of sample numbers, in any order

    @property
    def answer_text(self) -> str:
        if self.is_set:
            return ", ".join(f"#{k}" for k in self.answer) or _("none")
        return relation(*self.answer).strip("=") + ", ".join(map(number, self.answer))

    def judge(self, text: str) -> bool | None:
        """None if the text is no answer to this question at all."""
        empty = text.strip().casefold() in ("none", _("none"), "0", "{}", "∅")
        typed = [] if self.is_set and empty else typed_numbers(text) or None
        if len(self.answer) == 1 and not self.is_set and (alone := typed_number(text)) is not None:
            typed = [alone]  # its comma is a decimal mark
        if typed is None or (not self.is_set and len(typed) != len(self.answer)):
            return None
        return (
            set(typed) == set(self.answer)
            if self.is_set
            else all(map(_matches, typed, self.answer))
        )


def _matches(typed: float, answer: float) -> bool:
    """A short exact answer must be hit exactly; a longer one may be rounded."""
    short = math.isclose(float(f"{answer:.3g}"), answer, rel_tol=1e-11)
    rounded = abs(answer) >= 0.1 and typed == round(answer, 2)
    return math.isclose(typed, answer, rel_tol=1e-9 if short else 6e-3) or (rounded and not short)


def given(name: str, *values: float) -> str:
    """With enough digits to work from."""
    numbers = [number(value, GIVEN_DIGITS) for value in values[:8]] + ["…"] * (len(values) > 8)
    text = numbers[0] if len(values) == 1 else f"({', '.join(numbers)})"
    return f"{name}&nbsp;{relation(*values[:8])}&nbsp;{text}"


def givens(*parts: str) -> str:
    return ", &nbsp;".join(filter(None, parts))


def next_rate(frame: AnyFrame, letter: str) -> Question | None:
    settings = frame.learner.settings
    if settings.decay == 1 or frame.epoch == settings.epochs:
        return None
    facts = givens(given(letter, settings.rate(frame.epoch)), stated(_("decay"), settings.decay))
    return Question(
        _("What is the learning rate of the next epoch?"), facts, [settings.rate(frame.epoch + 1)]
    )
