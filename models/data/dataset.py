"""The immutable data set of an experiment."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
from msgspec import Meta

from ..errors import ROWS, InputError
from ..language import N_, _
from ..numeric import Floats, Ints
from .origin import Origin
from .photo import Photo
from .projection import mean
from .unseen import UnseenRows, check_length, check_numbers

Label = str | int | float
COLOURS = N_("red"), N_("green"), N_("blue")

_NUMBER = re.compile(r"(^[-+]?\d*\.?\d+(?:e[-+]?\d+)?|\d+(?:\.\d+)?)")


def class_name(label: Label) -> str:
    """Return the name of a label's class, which is "1" for both 1 and 1.0."""
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


def class_label(name: str) -> Label:
    """Return a class as a file holds it, which is a number where that loses nothing."""
    try:
        number = float(name)
    except ValueError:
        return name
    if not math.isfinite(number) or abs(number) > 2**53 or class_name(number) != name:
        return name
    return int(number) if number.is_integer() else number


def natural_order(name: str) -> list[str | float]:
    """Return a key that sorts numbers by value, and so "class 2" before "class 10"."""
    parts = _NUMBER.split(name.casefold().replace("−", "-"))
    return [float(part) if i % 2 else part for i, part in enumerate(parts)]


def default_features(count: int) -> tuple[str, ...]:
    return tuple(f"x{i + 1}" for i in range(count))


@dataclass(frozen=True)
class Recipe:
    """How generated data were made."""

    shape: str
    size: Annotated[int, Meta(ge=1, le=ROWS.most)]
    noise: Annotated[float, Meta(ge=0, le=1000)]
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0


@dataclass(frozen=True, eq=False)
class Dataset:
    x: Floats  # samples × features
    features: tuple[str, ...]
    y: Ints | None = None  # each sample's place in `classes`
    classes: tuple[str, ...] = ()
    label: str | None = None  # the name of the label column
    names: tuple[str, ...] | None = None
    targets: Floats | None = None  # instead of labels: samples × outputs
    target_columns: tuple[tuple[str, int], ...] = ()  # their headers and places, if from a table
    title: str = ""
    note: str = ""  # what the data are, and their credit
    dropped_rows: int = 0  # rows of the source table that had a gap
    builtin: bool = False  # its words are ours, and so are translated when shown
    recipe: Recipe | None = None
    edited: bool = False  # since the data got their title
    origin: Origin | None = None
    photo: Photo | None = None  # the picture whose colours the samples are
    test: UnseenRows | None = None
    places: Ints | None = None  # of the rows in their table, if others were held out

    @property
    def is_real(self) -> bool:
        """Tell whether the data are measurements from a table, and not made for an exercise."""
        return self.label is not None if self.builtin else bool(self.title)

    def __post_init__(self) -> None:
        rows, columns = self.x.shape
        check_numbers(self.x)
        if not columns:
            raise InputError(_("The data have no features."))
        check_length("features", self.features, columns)
        for key, values in (("y", self.y), ("y", self.targets), ("names", self.names)):
            check_length(key, values, rows)
        self.x.flags.writeable = False

    @classmethod
    def of(cls, x: Floats | Sequence[Sequence[float]], y: Iterable[Label] | None = None) -> Self:
        values = np.array(x, dtype=float)
        data = cls(values, default_features(values.shape[1]))
        return data if y is None else data.labelled(y)

    def __len__(self) -> int:
        return len(self.x)

    def labelled(self, labels: Iterable[Label], classes: Iterable[Label] = ()) -> Self:
        """Give the samples labels. Classes keep the order given, then the order they appear in."""
        places = {name: i for i, name in enumerate(dict.fromkeys(map(class_name, classes)))}
        y = [places.setdefault(class_name(label), len(places)) for label in labels]
        return replace(self, y=np.array(y, dtype=np.intp), classes=tuple(places))

    def subset(self, rows: Ints) -> Self:
        y = None if self.y is None else self.y[rows]
        targets = None if self.targets is None else self.targets[rows]
        names = None if self.names is None else tuple(self.names[k] for k in rows.tolist())
        return replace(self, x=self.x[rows], y=y, targets=targets, names=names)

    @property
    def picture_side(self) -> int | None:
        """Return the side of a square image, if the features can be taken for its pixels."""
        side = math.isqrt(len(self.features))
        return side if side >= 7 and side * side == len(self.features) else None

    @property
    def is_colour(self) -> bool:
        names = tuple(name.casefold() for name in self.features)
        return names in (COLOURS, ("r", "g", "b"), ("빨강", "초록", "파랑"))

    def as_rgb(self, values: Floats) -> np.ndarray:
        """Return rows of red, green and blue in the data's units as colours from 0 to 255."""
        full = 255 if self.photo or self.x.max(initial=0) > 1 else 1
        return np.asarray((np.nan_to_num(values / full).clip(0, 1) * 255).round().astype(np.uint8))

    def require_samples(self) -> None:
        if not len(self):
            raise InputError(_("There are no data."))

    def word(self, text: str) -> str:
        return _(text) if self.builtin or (self.photo and text in COLOURS) else text

    def class_title(self, name: str) -> str:
        """Return a class's name as the screen writes it."""
        if "-1" in self.classes and name == "1":
            return "+1"
        return name.replace("-", "−") if re.fullmatch(r"-[\d.]+", name) else self.word(name)

    def listed_classes(self) -> list[str]:
        """Return the classes as the screen lists them. A run keeps the order of `classes`."""
        return sorted(self.classes, key=natural_order)

    @property
    def numbers(self) -> Ints:
        """Return each sample's row in the table, counted from 1."""
        return 1 + (np.arange(len(self)) if self.places is None else self.places)

    def sample_number(self, index: int) -> int:
        """Return one sample's row in the table, counted from 1."""
        return 1 + (index if self.places is None else int(self.places[index]))

    def sample_name(self, index: int) -> str:
        """Return a row's short name. The test rows are counted on from the last training row."""
        if self.test and index >= len(self):
            row, held = index - len(self), self.test.held_out
            own = self.test.names[row]
            if row < len(held):
                plain = f"#{held[row] + 1}"
            else:
                plain = _("test {number}").format(number=row - len(held) + 1)
        else:
            own, plain = self.names[index] if self.names else "", f"#{self.sample_number(index)}"
        name = self.word(own) if own else plain
        return name if len(name) <= 20 else name[:19] + "…"

    def counts(self) -> dict[str, int]:
        """Count the samples in each class that has any."""
        counts = [] if self.y is None else np.bincount(self.y).tolist()
        return {self.classes[i]: count for i, count in enumerate(counts) if count}

    def means(self) -> Floats:
        return mean(self.x)
