"""The network's settings, and the layers that follow from them."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Self, TypeVar

import numpy as np

from ..data.dataset import Dataset
from ..errors import CELLS, WEIGHTS
from ..language import N_, _
from ..numeric import Floats, Ints
from ..run import shared_settings as common
from ..run.declarations import (
    Choice,
    Nested,
    Number,
    Numbers,
    Setting,
    Switch,
    Weights,
    setting,
)
from ..run.schedule import Kind
from ..run.settings import Clash, Settings, WeightGrid, positive_class
from ..working.markup import to_plain
from ..working.notation import Inputs, Notation
from .fast import split
from .units import Unit, bias_name, name_units

SettingT = TypeVar("SettingT", bound=Setting)


def _learns(settings: "MlpSettings") -> bool:
    return settings.activation != "step" or not settings.hidden


def _when_learning(shared: SettingT) -> SettingT:
    return replace(shared, applies=lambda settings: _learns(settings) and shared.applies(settings))


class LayerSizes(Numbers):
    """The list may be empty, which can also be typed as 0 or as nothing."""

    def read(self, value: object) -> object:
        return () if value in ([], (), [0], "") else super().read(value)

    def allowed(self) -> str:
        return _("{sizes}, or [] for none").format(sizes=super().allowed())


class NumberBelow(Number):
    """The number must stay below `high`."""

    def read(self, value: object) -> object:
        if (number := super().read(value)) == self.high:
            raise ValueError
        return number

    def allowed(self) -> str:
        return _("a number from {low} to below {high}").format(low=self.low, high=self.high)


HIDDEN = LayerSizes(
    N_("Hidden units"),
    N_("The number of units in each hidden layer: “4” is one layer, “6, 3” is two, “0” is none."),
    most=3,
    explored=(0, 1, 2, 3, 4, 6, 8, 12, 16),
    each=Number("", "", low=1, high=16, whole=True),
    basic=True,
)
ACTIVATION = Choice(
    N_("Activation f"),
    N_(
        "The hidden units' function. With Step every unit is a perceptron, "
        "and the weights are set by hand."
    ),
    options={
        "tanh": N_("tanh"),
        "sigmoid": N_("Sigmoid"),
        "relu": N_("ReLU"),
        "linear": N_("Linear"),
        "step": N_("Step"),
    },
    basic=True,
    applies=lambda settings: bool(settings.hidden),
)
OUTPUT = Choice(
    N_("Output units"),
    N_(
        "Sigmoid outputs lie between 0 and 1, and tanh outputs between −1 and 1. "
        "Linear ones can be any number, and softmax sums to 1."
    ),
    options={
        "sigmoid": N_("Sigmoid"),
        "tanh": N_("tanh"),
        "linear": N_("Linear"),
        "softmax": N_("Softmax"),
    },
    applies=_learns,
)
TARGET_SCALING = Choice(
    N_("Target scaling"),
    N_(
        "Min–max brings each target to 0…1, which suits sigmoid outputs. Standard brings it to "
        "mean 0 and deviation 1, for linear outputs, and Rounded does so with round numbers. "
        "Predictions stay in the data's units."
    ),
    options={**common.SCALING.options, "rounded": N_("Rounded")},
    applies=lambda settings: settings.has_targets and _learns(settings),
)
HALVED = replace(common.HALVED, applies=lambda settings: settings.output_unit != "softmax")
ABSORB_TWO = replace(
    common.ABSORB_TWO,
    applies=lambda settings: HALVED.applies(settings) and common.ABSORB_TWO.applies(settings),
)
MOMENTUM = NumberBelow(
    N_("Momentum"),
    N_("Each weight also moves by this share of its previous change. 0 is no momentum."),
    symbol=lambda settings: "μ",
    low=0,
    high=1,
    share=True,
    slider=(*common.stops(0, 0.95, 0.05), 0.99),
    explored=(0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99),
    applies=_learns,
)
L2 = Number(
    N_("L2 penalty"),
    N_(
        "Pulls the weights towards 0: in each step, λ w is added to the gradient of every weight "
        "but the biases. The E that is shown leaves it out."
    ),
    symbol=lambda settings: "λ",
    low=0,
    slider=(0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1),
    explored=(0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3),
    applies=_learns,
)
BIAS = Switch(N_("Biases"), N_("Some textbook examples have none. A unit then has only weights."))
INITIAL_WEIGHTS = Weights(
    N_("Initial weights"),
    N_("Where the run starts: random numbers between −1 and 1, or numbers that you type."),
    options={"random": N_("Random")},
    depths=(3,),
)
_TRAIN_THRESHOLDS = N_("Train the thresholds"), N_("Some textbook examples leave them fixed.")
TRAIN_BIAS = Switch(
    N_("Train the biases"),
    N_("Some textbook examples leave the biases fixed."),
    applies=lambda settings: settings.bias and _learns(settings),
    reworded=lambda settings: _TRAIN_THRESHOLDS if settings.has_threshold else None,
)


@dataclass(frozen=True)
class MlpSettings(Settings):
    own_symbols = Notation(rate="ρ", output="o", target="t")
    takes_targets = has_deltas = True

    notation: str | Notation = setting("lesson", common.NOTATION)
    hidden: tuple[int, ...] = setting((4,), HIDDEN)
    activation: str = setting("tanh", ACTIVATION)
    learning_rate: float = setting(0.5, _when_learning(common.LEARNING_RATE))
    decay: float = setting(1.0, _when_learning(common.DECAY))
    half_life: float = setting(1.0, _when_learning(common.HALF_LIFE))
    epochs: int = setting(1000, common.EPOCHS)
    initial_weights: str | Nested = setting("random", INITIAL_WEIGHTS)
    derived: tuple[str, ...] = setting((), common.DERIVED_INPUTS)
    rule: str = setting("online", replace(common.RULE, basic=False))
    output: str = setting("sigmoid", OUTPUT)
    positive: str | None = setting(None, common.POSITIVE)
    momentum: float = setting(0.0, MOMENTUM)
    l2: float = setting(0.0, L2)
    bias: bool = setting(True, BIAS)
    train_bias: bool = setting(True, TRAIN_BIAS)
    halved: bool = setting(True, HALVED)
    absorb_two: bool = setting(False, _when_learning(ABSORB_TWO))
    schedule: Kind = setting("geometric", _when_learning(common.SCHEDULE))
    decay_each: str = setting("epoch", _when_learning(common.DECAY_EACH))
    order: str = setting("fixed", common.ORDER)
    seed: int = setting(0, common.SEED)
    scaling: str = setting("none", common.SCALING)
    target_scaling: str = setting("none", TARGET_SCALING)
    hold_out: float = setting(0.0, common.HOLD_OUT)
    # This is no setting: `fitted` notes here whether the data have numeric targets.
    has_targets: bool = field(default=False, compare=False)
    feature_count: int = field(default=2, compare=False)

    @property
    def scales_targets(self) -> bool:
        return self.target_scaling != "none" and TARGET_SCALING.applies(self)

    @property
    def output_unit(self) -> str:
        return self.output if _learns(self) else "step"

    @property
    def is_bipolar(self) -> bool:
        return self.output_unit in ("step", "tanh")

    @property
    def delta_sign(self) -> int:
        """This is −1 where the notation writes δ with t − o, and the rule has o − t."""
        return 1 if self.symbols.delta == "o-t" else -1

    def textbook(self, name: str) -> dict[str, object]:
        return super().textbook(name) | {"halved": name != "hagan", "absorb_two": False}

    def phases(self) -> dict[str, str]:
        learning = {"error": _("Error"), "backward": _("Backward"), "update": _("Update")}
        return {"forward": _("Forward")} | (learning if _learns(self) else {})

    def _unit_for_each_class(self, data: Dataset) -> bool:
        return len(data.classes) > 2 or self.output_unit == "softmax"

    def units(self, data: Dataset) -> list[Unit]:
        return name_units(self.shapes(data), self.symbols, self.bias)

    def shapes(self, data: Dataset) -> list[tuple[int, int]]:
        """Return each layer's shape: a row for each unit, and a column for each of its weights."""
        outputs = len(data.classes) if self._unit_for_each_class(data) else 1
        outputs = outputs if data.targets is None else data.targets.shape[1]
        sizes = self.input_count(data), *self.hidden, outputs
        return [(units, self.bias + inputs) for inputs, units in pairwise(sizes)]

    def nested(self, weights: Floats, data: Dataset) -> list[Any]:
        return [layer.tolist() for layer in split(weights, self.shapes(data))]

    def weight_count(self, data: Dataset) -> int:
        return sum(rows * columns for rows, columns in self.shapes(data))

    def weight_grid(self, data: Dataset) -> WeightGrid:
        """Give each unit a row, with its bias and a weight for each unit of the layer before."""
        units = self.units(data)
        widest = Inputs(self.symbols, max(unit.inputs.features for unit in units), self.bias)
        places = np.array(widest.order)
        cells = np.array(
            [np.where(places < len(u.inputs), u.first_weight + places, -1) for u in units]
        )
        columns = [
            bias_name(widest) if widest.is_bias(i) else to_plain(widest.weight(i))
            for i in widest.order
        ]
        signs = np.broadcast_to(widest.signs[places], cells.shape)
        return WeightGrid([unit.name for unit in units], columns, cells, signs)

    def kept_weights(
        self, fresh: Floats, data: Dataset, old: Self, old_data: Dataset, features: Ints
    ) -> Floats:
        """Hidden layers are matched from the first, and the output layer with the output layer."""
        *hidden, last = split(fresh, self.shapes(data))
        *old_hidden, old_last = list(old.initial_weights)
        pairs = [*zip(hidden, old_hidden, strict=False), (last, old_last)]
        for number, (new, typed) in enumerate(pairs):
            new, was = new[: len(typed)], np.array(typed)[: len(new)]
            if self.bias and old.bias:
                new[:, 0] = was[:, 0]
            new, was = new[:, int(self.bias) :], was[:, int(old.bias) :]
            if number == 0 and bool(hidden) == bool(old_hidden):  # the features feed both
                new[:, features[:, 0]] = was[:, features[:, 1]]
            else:
                new[:, : was.shape[1]] = was[:, : new.shape[1]]
        return fresh

    def freed(self, data: Dataset | None) -> Self:
        """Also replace softmax by the sigmoid where the data need only one output."""
        alone = data is not None and self.output_unit == "softmax" and self.shapes(data)[-1][0] < 2
        return replace(super().freed(data), output="sigmoid" if alone else self.output)

    def small(self) -> dict[str, object]:
        return {"hidden": [2]} if sum(self.hidden) > 4 else {}

    def easy(self) -> dict[str, object]:
        return {"hidden": [2]} if self.hidden else {}

    def fitted(self, data: Dataset) -> Self:
        noted = self.counting_features(data)
        shapes = noted.shapes(data)
        WEIGHTS.check(noted.weight_count(data))
        CELLS.check(len(data) * shapes[-1][0])
        if data.targets is None and not self._unit_for_each_class(data):
            positive = positive_class(self.positive, data)
            return replace(noted, positive=positive, has_targets=False)
        if self.output_unit == "softmax" and shapes[-1][0] < 2:
            raise Clash(
                _("The output “softmax” cannot go with a single class or column of targets.")
            )
        return replace(noted, positive=None, has_targets=data.targets is not None)

    def weights_fault(self, data: Dataset) -> str | None:
        typed, shapes = self.initial_weights, self.shapes(data)
        needed = [[columns] * rows for rows, columns in shapes]
        if isinstance(typed, str) or [[len(row) for row in layer] for layer in typed] == needed:
            return None
        message = _("initial_weights needs matrices of {shapes}: a row for each unit, bias first.")
        if not self.bias:
            message = _("initial_weights needs matrices of {shapes}: a row for each unit, no bias.")
        return message.format(shapes=", ".join(f"{rows}×{columns}" for rows, columns in shapes))
