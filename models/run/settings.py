"""Each setting is declared once; the panel, validation, file and command line follow from it."""

import json
import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from typing import Any, ClassVar, Self, TypeGuard, TypeVar

import numpy as np

from models.data.dataset import Dataset, class_label, class_name
from models.errors import InputError, quoted
from models.language import N_, _
from models.numeric import Floats, tidy
from models.run.clock import Clock

T = TypeVar("T")
Nested = tuple[Any, ...]  # numbers, or rows of them


def _is_number(value: object) -> TypeGuard[float]:
    numeric = isinstance(value, int | float) and not isinstance(value, bool)
    return numeric and abs(value) <= sys.float_info.max  # type: ignore[arg-type]


@dataclass(frozen=True)
class Setting:
    label: str
    help: str
    basic: bool = field(default=False, kw_only=True)  # in view, not folded away
    applies: Callable[[Any], bool] = field(default=lambda settings: True, kw_only=True)

    def read(self, value: object) -> object:
        """The value as settings hold it. Raises ValueError where it is not allowed."""
        raise NotImplementedError

    def allowed(self) -> str:
        raise NotImplementedError

    def write(self, value: Any) -> object:
        return value

    def checked(self, key: str, value: object) -> Any:
        try:
            return self.read(value)
        except ValueError:
            given = quoted(value if isinstance(value, str) else json.dumps(value))
            message = _("{label} ({key}) must be {allowed}, not {value}.")
            raise InputError(
                message.format(label=_(self.label), key=key, allowed=self.allowed(), value=given)
            ) from None


@dataclass(frozen=True, kw_only=True)
class Number(Setting):
    low: float
    high: float = math.inf
    above_low: bool = False
    whole: bool = False
    auto: Callable[[Any], float] | None = None  # what the word "auto" means, if it is allowed
    slider: tuple[float, ...] = ()  # the values a slider stops at

    def read(self, value: object) -> object:
        if self.auto and value == "auto":
            return value
        if not _is_number(value) or not self.low <= value <= self.high:
            raise ValueError
        if (self.above_low and value == self.low) or (self.whole and value != int(value)):
            raise ValueError
        return int(value) if self.whole else float(value)

    def allowed(self) -> str:
        if self.whole:
            text = _("a whole number from {low:,} to {high:,}")
        elif not self.above_low:
            bounded = self.high < math.inf
            text = _("a number from {low} to {high}") if bounded else _("a number from {low} up")
        elif self.high == math.inf:
            text = _("a number above {low}")
        else:
            text = _("a number above {low} and at most {high}")
        text = text.format(low=self.low, high=self.high)
        return _("{number}, or auto").format(number=text) if self.auto else text


@dataclass(frozen=True, kw_only=True)
class Choice(Setting):
    options: Mapping[str, str]  # value → label

    def read(self, value: object) -> object:
        if not isinstance(value, str) or value not in self.options:
            raise ValueError
        return value

    def allowed(self) -> str:
        return _("one of: {options}").format(options=", ".join(self.options))


class Switch(Setting):
    def read(self, value: object) -> object:
        if not isinstance(value, bool):
            raise ValueError
        return value

    def allowed(self) -> str:
        return _("true or false")


@dataclass(frozen=True, kw_only=True)
class Sizes(Setting):
    most_layers: int
    most_units: int

    def read(self, value: object) -> object:
        if not isinstance(value, list | tuple) or not 1 <= len(value) <= self.most_layers:
            raise ValueError
        size = Number("", "", low=1, high=self.most_units, whole=True)
        return tuple(size.read(each) for each in value)

    def allowed(self) -> str:
        text = _("a list of 1 to {layers} whole numbers, each from 1 to {units}")
        return text.format(layers=self.most_layers, units=self.most_units)


class ClassName(Setting):
    def read(self, value: object) -> object:
        if value is None:
            return None
        if isinstance(value, str) or _is_number(value):
            return class_name(value)
        raise ValueError

    def allowed(self) -> str:
        return _("one of the labels")

    def write(self, value: str | None) -> object:
        return None if value is None else class_label(value)


@dataclass(frozen=True, kw_only=True)
class Weights(Choice):
    """Typed numbers, or a word for a way to choose them."""

    depth: int  # 1 for a list, 2 for a matrix, 3 for a list of matrices

    def read(self, value: object) -> object:
        return Choice.read(self, value) if isinstance(value, str) else _nested(value, self.depth)

    def allowed(self) -> str:
        shapes = _("a list of numbers"), _("a list of rows of numbers"), _("a list of matrices")
        return _("{shape}, or {words}").format(
            shape=shapes[self.depth - 1], words=Choice.allowed(self)
        )


def _nested(value: object, depth: int) -> Any:
    if depth == 0 and _is_number(value):
        return float(value)
    if depth > 0 and isinstance(value, list | tuple):
        return tuple(_nested(part, depth - 1) for part in value)
    raise ValueError


def setting(default: T, declaration: Setting) -> T:
    return field(default=default, metadata={"setting": declaration})


class Settings:
    """What the settings of all models have in common. Subclasses are frozen dataclasses."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    rule: str
    learning_rate: float
    decay: float
    epochs: int
    initial_weights: str | Nested
    order: str
    seed: int
    scaling: str
    positive: str | None = None  # the class that is +1, for a model that has one

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return {each.name: each.metadata["setting"] for each in fields(cls)}

    @classmethod
    def needs_labels(cls) -> bool:
        return "positive" in cls.declared()

    def changed(self, values: Mapping[str, object]) -> Self:
        declared, checked = self.declared(), {}
        for key, value in values.items():
            if key not in declared:
                message = _("There is no setting {key}. The settings are: {keys}.")
                raise InputError(message.format(key=quoted(key), keys=", ".join(declared)))
            checked[key] = declared[key].checked(key, value)
        return replace(self, **checked)

    def written(self) -> dict[str, object]:
        return {key: each.write(getattr(self, key)) for key, each in self.declared().items()}

    def fitted(self, data: Dataset) -> Self:
        """Completed from the data. Raises InputError where they don't go together."""
        raise NotImplementedError

    def freed(self, data: Dataset | None) -> Self:
        """Without a positive class that `data` do not have; None stands for unknown data."""
        fits = self.positive is None or (data is not None and is_class(self.positive, data))
        return self if fits else self.changed({"positive": None})

    def weights_fault(self, data: Dataset) -> str | None:
        """Why the typed initial weights have the wrong shape, if they do."""
        raise NotImplementedError

    def nested(self, weights: Floats, data: Dataset) -> list[Any]:
        """Weights in the shape of `initial_weights`."""
        return list(weights.tolist())

    def small(self) -> dict[str, object]:
        """Changes that make the model small enough to be worked by hand."""
        return {}

    def easy(self) -> dict[str, object]:
        """Changes that keep its arithmetic short."""
        return {}

    def clock(self, data: Dataset) -> Clock:
        per_epoch = max(len(data), 1) if self.rule == "online" else 1
        return Clock(per_epoch, self.epochs if len(data) else 0)

    def rate(self, epoch: int) -> float:
        return self.learning_rate * self.decay ** (epoch - 1)

    def decayed(self, epoch: int) -> Self:
        """The settings whose first epoch learns as `epoch` does here."""
        return self.changed({"learning_rate": max(tidy(self.rate(epoch)), sys.float_info.min)})


def positive_class(chosen: str | None, data: Dataset) -> str:
    """The class that counts as +1."""
    if data.y is None:
        raise InputError(_("This model learns from labels, and these data have none."))
    signs = set(data.classes) <= {"-1", "0", "1"}
    if chosen is None:
        return "1" if signs else data.classes[data.y[0] if len(data) else 0]
    if not is_class(chosen, data):
        message = _("The positive class {name} is not among the labels: {classes}.")
        raise InputError(message.format(name=quoted(chosen), classes=", ".join(data.classes[:12])))
    return chosen


def is_class(name: str | None, data: Dataset) -> bool:
    return name in data.classes or (name == "1" and set(data.classes) <= {"-1", "0"})


def signs(positive: str | None, data: Dataset) -> Floats:
    """+1 for each sample of the positive class, and −1 for the others."""
    return np.array([1.0 if name == positive else -1.0 for name in data.classes])[data.y]


def stops(first: float, last: float, step: float) -> tuple[float, ...]:
    return tuple(tidy(first + i * step) for i in range(round((last - first) / step) + 1))


RATES = (0.001, 0.002, 0.005, *stops(0.01, 0.09, 0.01), *stops(0.1, 1, 0.05))
DECAYS = (*stops(0.1, 0.75, 0.05), *stops(0.8, 0.94, 0.02), *stops(0.95, 1, 0.005))

RULE = Choice(
    N_("Rule"),
    N_("Batch updates once per epoch, from all samples together. Online updates after each one."),
    options={"batch": N_("Batch"), "online": N_("Online")},
    basic=True,
)
LEARNING_RATE = Number(
    N_("Learning rate ρ"),
    N_("How far each update moves the weights."),
    low=0,
    above_low=True,
    slider=(*RATES, 1.5, 2),
    basic=True,
)
DECAY = Number(
    N_("Decay"),
    N_("The learning rate is multiplied by this after each epoch. 1 keeps it constant."),
    low=0,
    above_low=True,
    high=1,
    slider=DECAYS,
    basic=True,
)
EPOCHS = Number(
    N_("Epochs"),
    N_("The most passes through the data. Raising it extends the same run."),
    low=1,
    high=1_000_000,
    whole=True,
    basic=True,
)
POSITIVE = ClassName(
    N_("Class +1"),
    N_("The class that counts as +1. All others count as −1."),
    applies=lambda settings: settings.positive is not None,
)
ORDER = Choice(
    N_("Order"),
    N_("Present the samples as they are listed, or shuffle them anew in each epoch."),
    options={"fixed": N_("Fixed"), "shuffled": N_("Shuffled")},
    applies=lambda settings: settings.rule == "online",
)
SEED = Number(
    N_("Seed"),
    N_("Decides the random initial weights and the shuffling. The same seed gives the same run."),
    low=0,
    high=2**32 - 1,
    whole=True,
)
SCALING = Choice(
    N_("Scaling"),
    N_(
        "Min–max brings each feature to 0…1, and standard to mean 0 and deviation 1. "
        "Weights and measures are then in scaled units."
    ),
    options={"none": N_("None"), "minmax": N_("Min–max"), "standard": N_("Standard")},
)
