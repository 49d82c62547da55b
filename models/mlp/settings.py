from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np

from models.data.dataset import Dataset
from models.errors import CELLS, WEIGHTS
from models.language import N_, _
from models.numeric import Floats
from models.run import settings as common
from models.run.clock import Clock
from models.run.settings import Choice, Nested, Settings, Sizes, Switch, Weights, setting


def _learns(settings: "MlpSettings") -> bool:
    return settings.activation != "step"


HIDDEN = Sizes(
    N_("Hidden units"),
    N_("The number of units in each hidden layer: “4” is one layer, and “6, 3” is two."),
    most_layers=3,
    most_units=16,
    basic=True,
)
ACTIVATION = Choice(
    N_("Activation f"),
    N_(
        "The hidden units' function; outputs are sigmoid. With Step every unit is a perceptron, "
        "and the weights are set by hand."
    ),
    options={"tanh": N_("tanh"), "sigmoid": N_("Sigmoid"), "relu": N_("ReLU"), "step": N_("Step")},
    basic=True,
)
INITIAL_WEIGHTS = Weights(
    N_("Initial weights"),
    N_("Where the run starts: random numbers between −1 and 1, or numbers that you type."),
    options={"random": N_("Random")},
    depth=3,
)
TRAIN_BIAS = Switch(
    N_("Train the biases"), N_("Some textbook examples leave the biases fixed."), applies=_learns
)


@dataclass(frozen=True)
class MlpSettings(Settings):
    hidden: tuple[int, ...] = setting((4,), HIDDEN)
    activation: str = setting("tanh", ACTIVATION)
    learning_rate: float = setting(0.5, replace(common.LEARNING_RATE, applies=_learns))
    decay: float = setting(1.0, replace(common.DECAY, applies=_learns))
    epochs: int = setting(1000, common.EPOCHS)
    initial_weights: str | Nested = setting("random", INITIAL_WEIGHTS)
    rule: str = setting("online", replace(common.RULE, basic=False))
    positive: str | None = setting(None, common.POSITIVE)
    train_bias: bool = setting(True, TRAIN_BIAS)
    order: str = setting("fixed", common.ORDER)
    seed: int = setting(0, common.SEED)
    scaling: str = setting("none", common.SCALING)

    def shapes(self, data: Dataset) -> list[tuple[int, int]]:
        """Of the layers: units × (1 + inputs)."""
        outputs = len(data.classes) if len(data.classes) > 2 else 1
        outputs = outputs if data.targets is None else data.targets.shape[1]
        sizes = len(data.features), *self.hidden, outputs
        return [(units, 1 + inputs) for inputs, units in pairwise(sizes)]

    def layers(self, weights: Floats, data: Dataset) -> list[Floats]:
        """Views into the flat weights."""
        shapes = self.shapes(data)
        parts = np.split(weights, np.cumsum([rows * columns for rows, columns in shapes])[:-1])
        return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]

    def nested(self, weights: Floats, data: Dataset) -> list[Any]:
        return [layer.tolist() for layer in self.layers(weights, data)]

    def clock(self, data: Dataset) -> Clock:
        return replace(super().clock(data), phases=4 if _learns(self) else 1)

    def small(self) -> dict[str, object]:
        return {"hidden": [2]} if sum(self.hidden) > 4 else {}

    def easy(self) -> dict[str, object]:
        return {"hidden": [2]}

    def fitted(self, data: Dataset) -> Self:
        shapes = self.shapes(data)
        WEIGHTS.check(sum(rows * columns for rows, columns in shapes))
        CELLS.check(len(data) * shapes[-1][0])
        if data.targets is not None or len(data.classes) > 2:
            return replace(self, positive=None)
        return replace(self, positive=common.positive_class(self.positive, data))

    def weights_fault(self, data: Dataset) -> str | None:
        typed, shapes = self.initial_weights, self.shapes(data)
        needed = [[columns] * rows for rows, columns in shapes]
        if isinstance(typed, str) or [[len(row) for row in layer] for layer in typed] == needed:
            return None
        message = _("initial_weights needs matrices of {shapes}: a row for each unit, bias first.")
        return message.format(shapes=", ".join(f"{rows}×{columns}" for rows, columns in shapes))
