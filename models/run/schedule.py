"""How the learning rate and the radius fall over a run."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..language import _
from ..numeric import Floats
from ..working.terms import QuantityGroup, Term
from .clock import Clock

Kind = Literal["geometric", "linear", "inverse"]


def scheduled(first: float, t: int, kind: str, constant: float) -> float:
    """Return the value after t epochs, or steps. `constant` is the decay, T or the half-life."""
    if kind == "linear":
        return first * (max(constant - t, 0) / constant)
    if kind == "inverse":
        return first / (1 + t / constant)
    return first * constant**t


@dataclass(frozen=True)
class Schedule:
    first: float
    kind: Kind
    constant: float
    clock: Clock
    each_step: bool

    @property
    def is_constant(self) -> bool:
        return self.first == 0 or (self.kind == "geometric" and self.constant == 1)

    @property
    def holds_for_an_epoch(self) -> bool:
        return self.is_constant or not self.each_step

    @property
    def stride(self) -> int:
        """This is the number of steps from one change to the next."""
        return 1 if self.each_step else self.clock.per_epoch

    def time(self, step: int) -> int:
        """Return t, the number of epochs or steps that were completed before this step."""
        return max(step - 1, 0) // self.stride

    def at(self, step: int) -> float:
        return scheduled(self.first, self.time(step), self.kind, self.constant)

    def over(self, first: int, stop: int) -> Floats:
        """Return the values from step `first` up to, but not with, `stop`, in the same epoch."""
        if self.holds_for_an_epoch:
            return np.broadcast_to(self.at(first), stop - first)
        return np.array([self.at(step) for step in range(first, stop)])

    def remaining(self, step: int) -> float:
        """Return the sum over all epochs from this step on, however far the run is extended."""
        if self.is_constant or self.kind == "inverse":
            return np.inf
        epochs = self.stride / self.clock.per_epoch
        if self.kind == "linear":
            return self.at(step) * (self.constant - self.time(step) + 1) / 2 * epochs
        return self.at(step) / (1 - self.constant) * epochs

    def term(self, step: int, earlier: Term, symbol: str) -> Term:
        """Return the term for the value in a step, given that of the step before."""
        if self.is_constant or self.time(step) == self.time(step - 1):
            return earlier
        if self.kind == "geometric":
            return earlier * QuantityGroup("decay", "λ", _("the decay"), self.constant)()
        first = QuantityGroup("first", f"{symbol}(0)", _("its value at the start"), self.first)()
        done = _("the steps completed") if self.each_step else _("the epochs completed")
        t = QuantityGroup("time", "t", done, self.time(step))()
        if self.kind == "linear":
            return first * (
                1 - t / QuantityGroup("length", "T", _("the run's length"), self.constant)()
            )
        return first / (
            1 + t / QuantityGroup("half-life", "T", _("the half-life"), self.constant)()
        )
