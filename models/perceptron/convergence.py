"""The convergence theorem: the settings under which it holds, and its two limits."""

from dataclasses import dataclass

import numpy as np

from ..language import N_, _
from ..numeric import Floats
from ..run.cures import Cure
from .learner import Perceptron
from .separability import Separable
from .settings import PerceptronSettings

VIEW = "proof"  # This view charts the proof.


def unmet(settings: PerceptronSettings) -> dict[str, Cure]:
    """Return each condition of the theorem that the settings break, with the change that meets it.

    Besides these, the theorem only needs data that a boundary can separate.
    """
    one_unit: Cure = {"activation": "step", "multiclass": False}
    classic: Cure = {"update": "label", "coding": "bipolar", "dead_zone": 0}
    start = settings.initial_weights
    conditions: dict[str, tuple[bool, Cure]] = {
        N_("a single step unit"): (settings.rule_uses("coding"), one_unit),
        N_("the online rule"): (settings.online, {"rule": "online"}),
        N_("the classic update with no dead zone"): (
            settings.changed(one_unit).learning_rule.keeps_bound,
            classic,
        ),
        N_("a bias that learns"): (not settings.holds_bias, {"train_bias": True}),
        N_("zero initial weights"): (
            start == "zeros" if isinstance(start, str) else not np.any(start),
            {"initial_weights": "zeros"},
        ),
        N_("a constant rate"): (
            settings.schedule == "geometric" and settings.decay == 1,
            {"schedule": "geometric", "decay": 1},
        ),
    }
    return {words: cure for words, (is_met, cure) in conditions.items() if not is_met}


def what_is_needed(lacking: dict[str, Cure]) -> str:
    *others, last = map(_, lacking)
    text = _("The bound (R/γ)² needs {last}.")
    if others:
        text = _("The bound (R/γ)² needs {others} and {last}.")
    return text.format(others=", ".join(others), last=last)


def cure_for(settings: PerceptronSettings) -> Cure:
    return {key: value for cure in unmet(settings).values() for key, value in cure.items()}


@dataclass(frozen=True)
class Proof:
    """After k updates, ργk ≤ w·w* ≤ |w| ≤ ρR√k. That cannot hold beyond k = (R/γ)²."""

    verdict: Separable
    size: float  # An update adds this multiple of yx. It is ρ, or 2ρ where the errors are ±2.

    @classmethod
    def of(cls, learner: Perceptron, verdict: Separable) -> "Proof":
        assert learner.rule.mistake
        return cls(verdict, learner.settings.learning_rate * learner.rule.mistake)

    def floor(self, k: Floats) -> Floats:
        """Each update adds ρ y x·w* to w·w*, and the margin makes that at least ργ."""
        return self.size * self.verdict.margin * k

    def ceiling(self, k: Floats) -> Floats:
        """Each update adds 2ρ y a + ρ²|x|² to |w|², and y a ≤ 0 for a wrong sample."""
        return np.asarray(self.size * self.verdict.radius * np.sqrt(k))

    def measures(self, weights: Floats) -> tuple[Floats, Floats]:
        """Return w·w* and |w| for each row of weights."""
        return weights @ self.verdict.direction, np.hypot.reduce(weights, axis=1, initial=0.0)
