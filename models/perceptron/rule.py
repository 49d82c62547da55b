"""What each of the perceptron's learning rules has to say about itself.

In all rules x has a row for each sample, t a target for each, a their sums and o their outputs.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ..numeric import Floats
from .ties import Weights, sum_within, weighted_sum


class Step(NamedTuple):
    a: Floats
    o: Floats
    e: Floats  # how much of each sample's input is added to the weights
    w: Weights  # the new ones


@dataclass(frozen=True)
class Rule(ABC):
    """A rule's fields are the settings that apply to it, under their own names."""

    is_smooth: ClassVar[bool] = False  # Its output can be any number in a range.
    corrects_mistakes: ClassVar[bool] = False  # Only wrong samples count, so it can converge.
    adds_target: ClassVar[bool] = False  # A sample's e is its target, if it is not 0.
    uses_outputs: ClassVar[bool] = True  # The update depends on the sums and outputs.
    has_unit_per_class: ClassVar[bool] = False
    is_quadratic: ClassVar[bool] = False  # Its cost is a bowl.

    @abstractmethod
    def step(self, w: Weights, x: Floats, t: Floats, rate: float) -> Step:
        """Learn from x, which holds one sample online, and all of them in a batch."""

    @abstractmethod
    def costs(self, a: Floats, o: Floats, t: Floats) -> Floats:
        """Return each sample's part of the cost, down which the rule goes."""

    def activate(self, a: Floats) -> Floats:
        return a

    def respond(self, w: Weights, x: Floats) -> tuple[Floats, Floats]:
        """Return the sums and the outputs."""
        a = weighted_sum(w, x)
        return a, self.activate(a)

    def decide(self, a: Floats, o: Floats) -> Floats:
        """Return the outputs as targets are written. A smooth unit calls a ≥ 0 positive."""
        return np.where(a >= 0, 1.0, self.low) if self.is_smooth else o

    @property
    def low(self) -> float:
        """Return the target of the negative class: −1 or 0."""
        return -1.0

    @property
    def zone(self) -> float:
        """Return the dead zone. A sample is right only if |a| is larger than that."""
        return 0.0

    @property
    def gain(self) -> float:
        """Return the factor by which an update is larger than ρ Σ e x."""
        return 1.0

    @property
    def mistake(self) -> float | None:
        """Return the e of a wrong positive sample, or None if right samples cannot be skipped."""
        return None

    @property
    def keeps_bound(self) -> bool:
        """Tell whether each mistake adds the same multiple of yₖxₖ, as the bound (R/γ)² assumes."""
        return False

    def shortcut(self, w: Weights, x: Floats, t: Floats, rate: float) -> Weights | None:
        """Return the weights after a step on each row in turn, if there is a quick way to them.

        Only a rule that does not use its outputs is asked.
        """
        return None

    def curvatures(self, o: Floats) -> Floats:
        """Return how fast a smooth unit's e falls as a grows, times any factor of its rate."""
        return np.zeros_like(o)


@dataclass(frozen=True)
class StepUnit(Rule):
    """A rule whose output is τ(a): 1 if a is above 0, and −1 or 0 if it is below."""

    coding: str
    at_zero: str
    dead_zone: float

    def activate(self, a: Floats) -> Floats:
        return np.where(np.abs(a) <= self.zone, self.undecided, np.where(a > 0, 1.0, self.low))

    def respond(self, w: Weights, x: Floats) -> tuple[Floats, Floats]:
        a, in_zone = sum_within(w, x, self.zone)
        return a, self.activate(np.where(in_zone, 0.0, a))

    @property
    def low(self) -> float:
        return 0.0 if self.coding == "binary" else -1.0

    @property
    def zone(self) -> float:
        return self.dead_zone if self.at_zero == "wrong" else 0.0

    @property
    def undecided(self) -> float:
        """This is the output at a = 0, and within a dead zone."""
        return {"positive": 1.0, "negative": self.low, "wrong": 0.0}[self.at_zero]
