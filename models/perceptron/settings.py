from dataclasses import dataclass, replace
from typing import Self

from models.data.dataset import Dataset
from models.language import N_, _
from models.run import settings as common
from models.run.settings import Choice, Nested, Settings, Switch, Weights, setting

INITIAL_WEIGHTS = Weights(
    N_("Initial weights"),
    N_("Where the run starts: random numbers between −1 and 1, zeros, or numbers that you type."),
    options={"random": N_("Random"), "zeros": N_("Zeros")},
    depth=1,
)
BIAS = Switch(
    N_("Bias w₀"),
    N_("Adds the constant input x₀ = 1. Without it the boundary passes through the origin."),
)
AT_ZERO = Choice(
    N_("When a = 0"),
    N_("A sample exactly on the boundary gets the output +1, or counts as wrong for either label."),
    options={"positive": N_("Output +1"), "wrong": N_("Wrong")},
)


@dataclass(frozen=True)
class PerceptronSettings(Settings):
    rule: str = setting("batch", common.RULE)
    learning_rate: float = setting(0.4, common.LEARNING_RATE)
    decay: float = setting(1.0, common.DECAY)
    epochs: int = setting(100, common.EPOCHS)
    initial_weights: str | Nested = setting("random", INITIAL_WEIGHTS)
    positive: str | None = setting(None, common.POSITIVE)
    bias: bool = setting(True, BIAS)
    at_zero: str = setting("positive", AT_ZERO)
    order: str = setting("fixed", common.ORDER)
    seed: int = setting(0, common.SEED)
    scaling: str = setting("none", common.SCALING)

    def fitted(self, data: Dataset) -> Self:
        return replace(self, positive=common.positive_class(self.positive, data))

    def weights_fault(self, data: Dataset) -> str | None:
        needed = len(data.features) + self.bias
        if isinstance(self.initial_weights, str) or len(self.initial_weights) == needed:
            return None
        return (
            _(
                "initial_weights has {found} numbers but needs {needed}: the bias, then one each "
                "for the features."
            )
            if self.bias
            else _("initial_weights has {found} numbers but needs {needed}: one for each feature.")
        ).format(found=len(self.initial_weights), needed=needed)
