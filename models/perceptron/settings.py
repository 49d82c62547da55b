"""The perceptron's settings, and the rule that they choose."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..data.dataset import Dataset
from ..errors import CELLS, WEIGHTS
from ..language import N_, _
from ..numeric import Floats, Ints
from ..run import shared_settings as common
from ..run.declarations import Choice, Nested, Number, Switch, Weights, setting
from ..run.schedule import Kind
from ..run.settings import Clash, Settings, WeightGrid, positive_class
from ..working.markup import to_plain
from ..working.notation import Inputs, Notation
from .adaline_rule import Adaline
from .classic_rule import Classic, ClassicByError
from .hebb_rule import Hebb
from .logistic_rule import Logistic
from .rule import Rule
from .several_classes_rule import SeveralClasses

INITIAL_WEIGHTS = Weights(
    N_("Initial weights"),
    N_("Where the run starts: random numbers between −1 and 1, zeros, or numbers that you type."),
    options={"random": N_("Random"), "zeros": N_("Zeros")},
    depths=(1, 2),
)
ACTIVATION = Choice(
    N_("Unit"),
    N_(
        "A step unit's output is one class or the other. Adaline (linear) and the sigmoid unit "
        "learn from every sample, down the slope of a smooth error."
    ),
    options={"step": N_("Step"), "linear": N_("Adaline"), "sigmoid": N_("Sigmoid")},
)
MULTICLASS = Switch(
    N_("A unit for each class"),
    N_("Each class gets its own row of weights, and the largest sum wins."),
    applies=lambda settings: settings.activation == "step",
)
_THRESHOLD = (
    N_("Threshold"),
    N_("It is taken from the sum. Without it the boundary passes through the origin."),
)
_TRAIN_THRESHOLD = N_("Train the threshold"), N_("Some books keep it at its initial value.")
BIAS = Switch(
    N_("Bias"),
    N_("Adds a weight with a constant input. Without it the boundary passes through the origin."),
    symbol=lambda settings: settings.symbols.bias,
    reworded=lambda settings: _THRESHOLD if settings.has_threshold else None,
)
TRAIN_BIAS = Switch(
    N_("Train the bias"),
    N_("Some books keep it at its initial value, as a fixed threshold."),
    applies=lambda settings: settings.bias,
    reworded=lambda settings: _TRAIN_THRESHOLD if settings.has_threshold else None,
)
CODING = Choice(
    N_("Outputs"),
    N_("The two values in which outputs and targets are written."),
    options={"bipolar": N_("−1 and +1"), "binary": N_("0 and 1")},
    applies=lambda settings: settings.rule_uses("coding"),
)
UPDATE = Choice(
    N_("Update by"),
    N_(
        "A wrong sample's input is multiplied by its label as ±1, or by the error: target − "
        "output. Hebb's rule multiplies every sample's input by its target, right or wrong."
    ),
    options={"label": N_("Label"), "error": N_("Error"), "hebb": N_("Hebb's rule")},
    applies=lambda settings: settings.rule_uses("coding"),
)
AT_ZERO = Choice(
    N_("A sum of 0 is"),
    N_("A sample exactly on the boundary is positive, negative, or wrong for either label."),
    options={"positive": N_("Positive"), "negative": N_("Negative"), "wrong": N_("Wrong")},
    applies=lambda settings: settings.rule_uses("at_zero"),
)
DEAD_ZONE = Number(
    N_("Dead zone"),
    N_("The output is 0, and so wrong, wherever the sum is no further from 0 than this."),
    low=0,
    symbol=lambda settings: settings.zone_symbol,
    applies=lambda settings: settings.rule_uses("dead_zone") and settings.at_zero == "wrong",
)
LEARNING_RATE = replace(
    common.LEARNING_RATE,
    help=N_(
        "How far each update moves the weights. It hardly matters to a step unit, whose output "
        "depends only on the sign of the sum: from zero weights, and with no dead zone, every rate "
        "gives the same boundaries. Adaline and the sigmoid unit overshoot if it is too large."
    ),
)
HALVED = replace(common.HALVED, applies=lambda settings: settings.rule_uses("halved"))
ABSORB_TWO = replace(
    common.ABSORB_TWO, applies=lambda settings: HALVED.applies(settings) and not settings.halved
)

# These are the step unit's conventions, where a book departs from the defaults.
TEXTBOOKS: dict[str, dict[str, object]] = {
    "fausett": {"at_zero": "wrong", "dead_zone": 0.2},
    "haykin": {"update": "error", "at_zero": "negative"},
    "hagan": {"coding": "binary", "halved": False},
    "zurada": {"update": "error"},
    "negnevitsky": {"coding": "binary"},
}


@dataclass(frozen=True)
class PerceptronSettings(Settings):
    own_symbols = Notation(rate="ρ", target="y")

    notation: str | Notation = setting("lesson", common.NOTATION)
    rule: str = setting("batch", common.RULE)
    learning_rate: float = setting(0.4, LEARNING_RATE)
    decay: float = setting(1.0, common.DECAY)
    half_life: float = setting(1.0, common.HALF_LIFE)
    epochs: int = setting(100, common.EPOCHS)
    initial_weights: str | Nested = setting("random", INITIAL_WEIGHTS)
    derived: tuple[str, ...] = setting((), common.DERIVED_INPUTS)
    activation: str = setting("step", ACTIVATION)
    multiclass: bool = setting(False, MULTICLASS)
    positive: str | None = setting(None, common.POSITIVE)
    bias: bool = setting(True, BIAS)
    train_bias: bool = setting(True, TRAIN_BIAS)
    coding: str = setting("bipolar", CODING)
    update: str = setting("label", UPDATE)
    at_zero: str = setting("positive", AT_ZERO)
    dead_zone: float = setting(0.0, DEAD_ZONE)
    halved: bool = setting(True, HALVED)
    absorb_two: bool = setting(False, ABSORB_TWO)
    schedule: Kind = setting("geometric", common.SCHEDULE)
    decay_each: str = setting("epoch", common.DECAY_EACH)
    order: str = setting("fixed", common.ORDER)
    seed: int = setting(0, common.SEED)
    scaling: str = setting("none", common.SCALING)
    hold_out: float = setting(0.0, common.HOLD_OUT)
    feature_count: int = field(default=2, compare=False)

    def _rule_type(self) -> type[Rule]:
        if self.activation != "step":
            return Adaline if self.activation == "linear" else Logistic
        if self.multiclass:
            return SeveralClasses
        if self.update == "hebb":
            return Hebb
        return Classic if self.update == "label" and self.coding == "bipolar" else ClassicByError

    @cached_property
    def learning_rule(self) -> Rule:
        rule = self._rule_type()
        return rule(**{each.name: getattr(self, each.name) for each in fields(rule)})

    def rule_uses(self, key: str) -> bool:
        return any(each.name == key for each in fields(self.learning_rule))

    @property
    def has_unit_per_class(self) -> bool:
        return self.learning_rule.has_unit_per_class

    @property
    def holds_bias(self) -> bool:
        return self.bias and not self.train_bias

    @property
    def is_bipolar(self) -> bool:
        return self.learning_rule.low < 0 and not self.has_unit_per_class

    @property
    def zone_symbol(self) -> str:
        return "ε" if self.symbols.bias == "θ" or self.has_threshold else "θ"

    def inputs(self, data: Dataset) -> Inputs:
        return Inputs(self.symbols, self.input_count(data), self.bias)

    def shape(self, data: Dataset) -> tuple[int, ...]:
        count = self.input_count(data) + self.bias
        return (len(data.classes), count) if self.has_unit_per_class else (count,)

    def textbook(self, name: str) -> dict[str, object]:
        keys = "coding", "update", "at_zero", "dead_zone", "halved", "absorb_two"
        changes = {key: getattr(PerceptronSettings, key) for key in keys} | TEXTBOOKS.get(name, {})
        if self.update == "hebb":  # It is a rule of its own, and no convention.
            del changes["update"]
        if self.activation == "step":
            changes["train_bias"] = name != "negnevitsky"
            if name == "hagan":
                changes["learning_rate"] = 1
            if name == "fausett" and isinstance(self.initial_weights, str):
                changes["initial_weights"] = "zeros"
        return changes | super().textbook(name)

    def phases(self) -> dict[str, str]:
        if not self.learning_rule.uses_outputs:
            first = {"sample": _("Sample")} if self.online else {"gradient": _("Sums")}
        elif self.online:
            first = {"sample": _("Sample"), "sums": _("Activation"), "outputs": _("Output")}
        else:
            outputs = _("Wrong set") if self.learning_rule.corrects_mistakes else _("Errors")
            first = {"sums": _("Activations"), "outputs": outputs, "gradient": _("Gradient")}
        return first | {"update": _("Update")}

    def fitted(self, data: Dataset) -> Self:
        noted, positive = self.counting_features(data), positive_class(self.positive, data)
        if self.has_unit_per_class:
            WEIGHTS.check(noted.weight_count(data))
            CELLS.check(len(data.classes) * len(data))
        if self.rule_uses("at_zero") and self.coding == "binary" and self.at_zero == "wrong":
            raise Clash(
                _("at_zero “wrong” needs a third output, so it cannot go with coding “binary”.")
            )
        return replace(noted, positive=None if self.has_unit_per_class else positive)

    def weights_fault(self, data: Dataset) -> str | None:
        typed, shape = self.initial_weights, self.shape(data)
        if isinstance(typed, str):
            return None
        rows = [len(row) for row in typed if isinstance(row, tuple)]
        if len(shape) == 2:
            text = _(
                "initial_weights needs {rows} rows, one for each class, of {count} numbers each."
            )
            return (
                None
                if rows == [shape[1]] * shape[0]
                else text.format(rows=shape[0], count=shape[1])
            )
        if rows:
            return _("initial_weights has rows, which need multiclass and the step activation.")
        if self.derived_inputs:
            text = _(
                "initial_weights has {found} numbers but needs {needed}: any bias, then one each "
                "for the features and the derived inputs."
            )
        elif self.bias:
            text = _(
                "initial_weights has {found} numbers but needs {needed}: the bias, then one each "
                "for the features."
            )
        else:
            text = _(
                "initial_weights has {found} numbers but needs {needed}: one for each feature."
            )
        return None if len(typed) == shape[0] else text.format(found=len(typed), needed=shape[0])

    def weight_count(self, data: Dataset) -> int:
        return int(np.prod(self.shape(data)))

    def weight_grid(self, data: Dataset) -> WeightGrid:
        inputs = self.inputs(data)
        cells = np.arange(self.weight_count(data)).reshape(-1, len(inputs))[:, inputs.order]
        signs = np.broadcast_to(inputs.signs[inputs.order], cells.shape)
        names = [to_plain(inputs.weight(i)) for i in inputs.order]
        if self.has_unit_per_class:
            return WeightGrid(list(map(data.word, data.classes)), names, cells, signs)
        return WeightGrid(names, [_("weight")], cells.T, signs.T)

    def kept_weights(
        self, fresh: Floats, data: Dataset, old: Self, old_data: Dataset, features: Ints
    ) -> Floats:
        columns = features + np.array([self.bias, old.bias])
        if self.bias and old.bias:
            columns = np.vstack([columns, (0, 0)])
        typed = dict(zip(old._units(old_data), np.atleast_2d(old.initial_weights), strict=True))
        for name, row in zip(self._units(data), np.atleast_2d(fresh), strict=True):
            if (
                was := typed.get(name if self.has_unit_per_class else old.positive or name)
            ) is not None:
                row[columns[:, 0]] = was[columns[:, 1]]
        return fresh

    def _units(self, data: Dataset) -> tuple[str | None, ...]:
        """Return the class that each row of weights speaks for."""
        return data.classes if self.has_unit_per_class else (self.positive,)
