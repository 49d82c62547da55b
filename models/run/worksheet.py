"""A model's rule in words, and what there is to draw of it. Sentences are markup."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from ..language import _
from ..numeric import Floats
from ..working.digits import TRUSTED_DIGITS, number
from ..working.printing import Formula
from .working import AnyWorking

WorkingT = TypeVar("WorkingT", bound=AnyWorking)


class Edge(NamedTuple):
    """An edge is where plane · (1, x₁, x₂, …) = 0, on the plus side of the planes `within`."""

    name: str
    plane: Floats
    within: Sequence[Floats] = ()


@dataclass(frozen=True)
class Sketch:
    """What some weights look like among samples of two features."""

    edges: Sequence[Edge] = ()
    nodes: Sequence[Floats] = ()


def given(value: float) -> str:
    """Return a number that the problem states is not rounded."""
    return number(value, TRUSTED_DIGITS)


def given_as(symbol: str, value: float) -> str:
    """Write a stated number with its symbol, as in ρ = 0.4, so that no line break parts them."""
    return "\N{NO-BREAK SPACE}".join([symbol, "=", given(value)])


class Worksheet(ABC, Generic[WorkingT]):
    self_evident: tuple[str, ...] = ()  # families that need no line of working

    def __init__(self, working: WorkingT) -> None:
        self.working, self.learner = working, working.learner

    @abstractmethod
    def step(self) -> list[str]:
        """Say what one step does."""

    @abstractmethod
    def drawing_task(self) -> str: ...

    @abstractmethod
    def sketch(self, weights: Floats) -> Sketch: ...

    def targets(self) -> dict[str, Floats]:
        """Return every sample's target, under the target's symbol."""
        return {}

    def meaning_of_change(self) -> str:
        return _("Δ is the change in a weight.")

    def formulas(self) -> list[Formula]:
        return self.working.formulas()

    def rule(self) -> list[str]:
        if not self.learner.settings.online:
            order = _(
                "In one step, go through all samples with the same weights. That is an epoch."
            )
        else:
            order = _("Take one sample in each step. One pass through all of them is an epoch.")
        derived = [
            _("The input {definition} is derived from the features.").format(definition=each)
            for each in self.working.definitions()
        ]
        return [order, *derived, *self.step(), *self._rates()]

    def _rates(self) -> list[str]:
        if self.learner.is_frozen(self.learner.start()):
            return []
        openings = {
            "rate": _("The learning rate is {value}."),
            "radius": _("The radius is {value}."),
        }
        sentences = []
        for name in self.working.rates_used():
            symbol, schedule = self.working.rates[name]().symbol, self.learner.schedules[name]
            first, constant = given(schedule.first), given(schedule.constant)
            sentences.append(openings[name].format(value=given_as(symbol, schedule.first)))
            if schedule.is_constant:
                continue
            if schedule.each_step:
                text = _("After {count} steps it is {value}.")
            else:
                text = _("After {count} epochs it is {value}.")
            value = {
                "geometric": f"{first} × {constant}^{{m}}",
                "linear": f"{first} × (1 − m/{constant})",
                "inverse": f"{first} / (1 + m/{constant})",
            }
            sentences.append(text.format(count="m", value=value[schedule.kind]))
        return sentences


AnyWorksheet = Worksheet[Any]
