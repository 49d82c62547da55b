"""What a model predicts for some rows, and how good that is."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..data.dataset import Dataset, natural_order
from ..language import N_, _
from ..numeric import Floats, Ints, Mask

UNKNOWN = -1  # a row with no label, or an answer that names no class
REST = N_("not {name}")
UNDECIDED = N_("undecided")


@dataclass(frozen=True)
class Categories:
    """The classes as a model tells them apart, and then any that only test rows have."""

    names: tuple[str, ...]
    has_rest: bool = False  # the second stands for all but the first
    has_positive: bool = False  # the first is the class that a single output says yes to

    @classmethod
    def of(cls, data: Dataset, positive: str | None) -> "Categories":
        if data.y is None:
            return cls(())
        names = list(data.classes)
        if positive is not None:
            others = [name for name in data.counts() if name != positive]
            others = others or [name for name in data.classes if name != positive]
            if len(others) != 1:
                return cls((positive, REST.format(name=positive)), has_rest=True, has_positive=True)
            names = [positive, *others]
        tested = [name for name in data.test.labels if name is not None] if data.test else []
        return cls(tuple(dict.fromkeys(names + tested)), has_positive=positive is not None)

    def listed(self, places: Iterable[int]) -> list[int]:
        """Return the places in a legend's order: a positive class first, and UNKNOWN last."""

        def order(place: int) -> tuple[int, list[str | float], int]:
            if place == UNKNOWN:
                return 2, [], place
            return int(place > 0 or not self.has_positive), natural_order(self.names[place]), place

        return sorted(places, key=order)

    def places(self, labels: Iterable[str | None]) -> Ints:
        places: dict[str | None, int] = {name: i for i, name in enumerate(self.names)}
        places[None] = UNKNOWN
        other = 1 if self.has_rest else UNKNOWN
        return np.array([places.get(label, other) for label in labels], dtype=np.intp)

    def titles(self, data: Dataset) -> list[str]:
        """Return the names as the screen writes them."""
        return self.spelt(data.class_title)

    def spelt(self, spell: Callable[[str], str]) -> list[str]:
        """Return the names to show. The last one, which UNKNOWN indexes, stands for no class."""
        titles = [spell(name) for name in self.names]
        if self.has_rest:
            titles[1] = _(REST).format(name=titles[0])
        return [*titles, _(UNDECIDED)]


@dataclass(frozen=True)
class Prediction:
    """A model's answers, with an entry for each row. A model fills in the fields that it has."""

    classes: Ints | None = None  # places among the categories
    values: Floats | None = None  # for numeric targets
    winners: Ints | None = None  # a map's nodes, from 0
    distances: Floats | None = None  # to those nodes


class ClassScore(NamedTuple):
    rows: int
    precision: float  # the share that is right, of the rows predicted to be of the class
    recall: float  # the share that is found, of the rows that are of it
    f1: float


@dataclass(frozen=True)
class Score:
    predicted: Prediction
    truth: Ints  # places among the categories
    targets: Floats | None
    commonest: int = UNKNOWN  # the class with most training rows

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def labelled(self) -> int:
        return int(np.count_nonzero(self.truth != UNKNOWN))

    @property
    def wrong(self) -> Mask:
        wrong: Mask = (self.truth != UNKNOWN) & (self.truth != self.predicted.classes)
        return wrong

    @property
    def accuracy(self) -> float:
        return 1 - float(self.wrong.sum()) / self.labelled if self.labelled else math.nan

    @property
    def baseline(self) -> float:
        """This is the accuracy of always guessing the commonest class of the training rows."""
        return _share(int(np.sum(self.truth == self.commonest)), self.labelled)

    def per_class(self) -> dict[int, ClassScore]:
        """Score each class that occurs or is predicted. A share of no rows is NaN."""
        true, predicted, right = Counter[int](), Counter[int](), Counter[int]()
        for (t, p), count in self.confusion().items():
            true[t] += count
            predicted[p] += count
            right[t] += count * (t == p)
        return {
            c: ClassScore(
                true[c],
                _share(right[c], predicted[c]),
                _share(right[c], true[c]),
                _share(2 * right[c], predicted[c] + true[c]),
            )
            for c in sorted({*true, *predicted} - {UNKNOWN})
        }

    def confusion(self) -> dict[tuple[int, int], int]:
        """Return the number of rows for each true and predicted class that occur together."""
        assert self.predicted.classes is not None
        predicted = self.predicted.classes
        low = int(predicted.min(initial=0))
        span = int(predicted.max(initial=0)) - low + 1
        pairs = self.truth * span + predicted - low  # as one number each, which sorts quickly
        found, counts = np.unique(pairs[self.truth != UNKNOWN], return_counts=True)
        return {
            (pair // span, pair % span + low): count
            for pair, count in zip(found.tolist(), counts.tolist(), strict=True)
        }

    def in_cell(self, true: int, predicted: int) -> Ints:
        """Return the rows in one cell of the confusion matrix."""
        return np.flatnonzero((self.truth == true) & (self.predicted.classes == predicted))

    def regression(self) -> dict[str, float]:
        """Return the errors over the rows whose targets are known, or nothing if there are none."""
        if self.targets is None or self.predicted.values is None:
            return {}
        known = ~np.isnan(self.targets).any(axis=1)
        if not known.any():
            return {}
        t = self.targets[known]
        with np.errstate(all="ignore"):
            errors = t - self.predicted.values[known]
            squared, spread = np.square(errors).mean(axis=0), t.var(axis=0)
            return {
                "rmse": float(np.sqrt(squared.mean())),
                "mae": float(np.abs(errors).mean()),
                "r2": float(np.mean(1 - squared / spread)) if spread.all() else math.nan,
            }

    @property
    def counts_mistakes(self) -> bool:
        """Tell whether `error` is a share of the rows."""
        return self.predicted.distances is None and self.targets is None

    @property
    def error(self) -> float:
        """This is the error per row, so that sets of any size compare, or NaN if it is unknown.

        A map's quantization error, else the RMS error of numeric targets, else the share wrong.
        """
        if self.predicted.distances is not None:
            return float(self.predicted.distances.mean()) if len(self) else math.nan
        if self.targets is not None:
            return self.regression().get("rmse", math.nan)
        return 1 - self.accuracy


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan
