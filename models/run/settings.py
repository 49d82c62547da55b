"""What the settings of all models have in common."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import Field, dataclass, fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from ..data.dataset import Dataset
from ..data.derived import derivable
from ..errors import InputError, quoted
from ..language import _
from ..numeric import Floats, Ints, tidy
from ..working.derived_terms import derived_symbol
from ..working.markup import indexed, to_plain
from ..working.notation import NOTATIONS, Notation
from .clock import Clock, Position
from .declarations import (
    Nested,
    Setting,
)
from .schedule import Kind, Schedule

LARGEST_DERIVED = 1e100  # The cube of a larger feature would overflow.


class Clash(InputError):
    """Two choices that never go together. The window does not offer the second."""


@dataclass(frozen=True)
class WeightGrid:
    """How the weights are laid out in a table, in the chosen notation."""

    rows: Sequence[str]
    columns: Sequence[str]
    cells: Ints  # places in the flattened weights, or −1 for an empty cell
    signs: Floats  # for each cell: −1 where a weight is shown as a threshold

    def shown(self, weights: Floats) -> Floats:
        values: Floats = weights.ravel()[self.cells] * self.signs + 0.0
        return values

    def with_typed(self, weights: Floats, row: int, column: int, value: float) -> Floats:
        typed = weights.copy()
        typed.flat[self.cells[row, column]] = value * self.signs[row, column] + 0.0
        return typed


class Settings:
    """Subclasses are frozen dataclasses, which declare each setting once."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    own_symbols: ClassVar[Notation]  # for those that a notation leaves to the model
    needs_labels: ClassVar[bool] = True
    takes_targets: ClassVar[bool] = False  # columns of numbers in place of labels
    has_deltas: ClassVar[bool] = False
    rule: str
    learning_rate: float
    decay: float
    schedule: Kind
    half_life: float
    decay_each: str
    epochs: int
    initial_weights: str | Nested
    order: str
    seed: int
    scaling: str
    hold_out: float
    notation: str | Notation
    positive: str | None = None  # the class that is +1, for a model that has one
    derived: tuple[str, ...] = ()
    feature_count: int = 2  # This is no setting: `fitted` notes it from the data.

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return {each.name: each.metadata["setting"] for each in fields(cls) if each.metadata}

    @property
    def online(self) -> bool:
        return self.rule == "online"

    @property
    def symbols(self) -> Notation:
        chosen = NOTATIONS[self.notation] if isinstance(self.notation, str) else self.notation
        own = vars(self.own_symbols)
        return Notation(**{key: symbol or own[key] for key, symbol in vars(chosen).items()})

    @property
    def rate_symbol(self) -> str:
        return to_plain(indexed(self.symbols.rate))

    def textbook(self, name: str) -> dict[str, object]:
        """Return the changes that choose a book's symbols and conventions."""
        if name == "lesson":
            return {"notation": name}
        return {"notation": name, "rule": "online", "order": "fixed"}

    @property
    def has_threshold(self) -> bool:
        """Tell whether the bias is written as a threshold."""
        return self.symbols.bias_place == "threshold"

    @property
    def is_bipolar(self) -> bool:
        """Tell whether the two classes are written −1 and +1, and not 0 and 1."""
        return True

    @property
    def scales_targets(self) -> bool:
        return False

    @property
    def derived_inputs(self) -> list[str]:
        """These are the names in `derived` that the data have the features for."""
        return [name for name in self.derived if name in derivable(self.feature_count)]

    def derived_title(self, name: str) -> str:
        return to_plain(derived_symbol(name, self.symbols.input))

    def input_names(self, data: Dataset) -> list[str]:
        """Return the names of the features as the model sees them, and of the derived inputs."""
        features = [self.scaled_name(data.word(name)) for name in data.features]
        return features + [self.derived_title(name) for name in self.derived_inputs]

    def input_count(self, data: Dataset) -> int:
        return len(data.features) + len(self.derived_inputs)

    def counting_features(self, data: Dataset) -> Self:
        """Note the number of features, which decides what inputs can be derived."""
        noted = replace(self, feature_count=len(data.features))
        unscaled = noted.derived_inputs and self.scaling == "none"
        if unscaled and np.abs(data.x).max(initial=0) > LARGEST_DERIVED:
            raise InputError(_("The features are too large to derive inputs from. Scale them."))
        return noted

    def scaled_name(self, name: str) -> str:
        """Return a name that says so if it stands for scaled values."""
        return name if self.scaling == "none" else _("{axis}, scaled").format(axis=name)

    def choosing(self, key: str, value: object) -> dict[str, object]:
        """Return the changes that a choice in the window makes."""
        is_book = key == "notation" and isinstance(value, str)
        return self.textbook(str(value)) if is_book else {key: value}

    def clashes(self, key: str, value: object, data: Dataset) -> bool:
        try:
            self.changed(self.choosing(key, value)).fitted(data)
        except InputError as error:
            return isinstance(error, Clash)
        return False

    def phases(self) -> dict[str, str]:
        """Return the phases of a step, as keys with their titles."""
        raise NotImplementedError

    def phase_at(self, position: Position) -> str:
        return ["start", *self.phases(), "end"][position.phase]

    def check_keys(self, keys: Iterable[str]) -> None:
        declared = self.declared()
        for key in keys:
            if key not in declared:
                message = _("There is no setting {key}. The settings are: {keys}.")
                raise InputError(message.format(key=quoted(key), keys=", ".join(declared)))

    def changed(self, values: Mapping[str, object]) -> Self:
        self.check_keys(values)
        declared = self.declared()
        return replace(self, **{k: declared[k].checked(k, value) for k, value in values.items()})

    def written(self) -> dict[str, object]:
        return {key: each.write(getattr(self, key)) for key, each in self.declared().items()}

    def fitted(self, data: Dataset) -> Self:
        """Return the settings completed from the data. Raises InputError if they do not fit."""
        raise NotImplementedError

    def freed(self, data: Dataset | None) -> Self:
        """Drop the positive class unless `data` have it. None stands for unknown data."""
        fits = self.positive is None or (data is not None and is_class(self.positive, data))
        return self if fits else self.changed({"positive": None})

    def weights_fault(self, data: Dataset) -> str | None:
        """Say why the typed initial weights have the wrong shape, if they do."""
        raise NotImplementedError

    def nested(self, weights: Floats, data: Dataset) -> list[Any]:
        """Return weights in the shape of `initial_weights`."""
        return list(weights.tolist())

    def weight_count(self, data: Dataset) -> int:
        raise NotImplementedError

    def weight_grid(self, data: Dataset) -> WeightGrid:
        raise NotImplementedError

    def kept_weights(
        self, fresh: Floats, data: Dataset, old: Self, old_data: Dataset, features: Ints
    ) -> Floats:
        """Return `fresh` with those of the weights typed in `old` that still have a place.

        `features` has a row for each input that stays: its new place, then its old one.
        """
        raise NotImplementedError

    def small(self) -> dict[str, object]:
        """Return changes that make the model small enough to be worked by hand."""
        return {}

    def easy(self) -> dict[str, object]:
        """Return changes that keep the model's arithmetic short."""
        return {}

    def clock(self, data: Dataset) -> Clock:
        per_epoch = max(len(data), 1) if self.online else 1
        return Clock(per_epoch, self.epochs if len(data) else 0, len(self.phases()))

    def schedules(self, data: Dataset) -> dict[str, Schedule]:
        """Return a schedule for each setting that may fall over the run."""
        return {"rate": self._schedule(self.learning_rate, self.decay, data)}

    def _schedule(self, first: float, decay: float, data: Dataset) -> Schedule:
        clock, each_step = self.clock(data), self.decay_each == "step"
        length = max(clock.last_step if each_step else clock.epochs, 1)
        constant = {"geometric": decay, "linear": length, "inverse": self.half_life}[self.schedule]
        return Schedule(first, self.schedule, constant, clock, each_step)

    def resumed(self, step: int, data: Dataset) -> Self:
        """Return the settings whose first step learns as `step` does here, and so on from there."""
        rate = self.schedules(data)["rate"]
        changes: dict[str, object] = {"learning_rate": max(tidy(rate.at(step)), sys.float_info.min)}
        if self.schedule == "linear":
            changes["epochs"] = max(self.epochs - rate.clock.epoch(step) + 1, 1)
        if self.schedule == "inverse":
            changes["half_life"] = self.half_life + rate.time(step)
        return self.changed(changes)


def positive_class(chosen: str | None, data: Dataset) -> str:
    """Return the class that counts as +1."""
    if data.y is None:
        raise InputError(_("This model learns from labels, and these data have none."))
    signs = set(data.classes) <= {"-1", "0", "1"}
    if chosen is None:
        return "1" if signs else data.classes[data.y[0] if len(data) else 0]
    if not is_class(chosen, data):
        message = _("The positive class {name} is not among the labels: {classes}.")
        classes = ", ".join(data.listed_classes()[:12])
        raise InputError(message.format(name=quoted(chosen), classes=classes))
    return chosen


def is_class(name: str | None, data: Dataset) -> bool:
    return name in data.classes or (name == "1" and set(data.classes) <= {"-1", "0"})


def signs(positive: str | None, data: Dataset) -> Floats:
    """Return +1 for each sample of the positive class, and −1 for the others."""
    return np.array([1.0 if name == positive else -1.0 for name in data.classes])[data.y]
