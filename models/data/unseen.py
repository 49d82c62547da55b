"""Test rows: a model is tried on them, and never learns from them."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError, check_size
from ..language import _
from ..numeric import Floats, Ints


def check_numbers(x: Floats) -> None:
    check_size(*x.shape)
    if not np.isfinite(x).all():
        raise InputError(_("The data hold a number that is not finite."))


def check_length(key: str, values: Sized | None, needed: int) -> None:
    if values is not None and len(values) != needed:
        message = _("“{key}” has {found} entries, but “x” calls for {needed}.")
        raise InputError(message.format(key=key, found=len(values), needed=needed))


@dataclass(frozen=True, eq=False)
class UnseenRows:
    x: Floats  # rows × features, in the data's own units
    labels: tuple[str | None, ...]  # None where the class is not known
    names: tuple[str, ...]  # "" for a row that has none
    targets: Floats | None = None  # NaN where they are not known
    held_out: tuple[int, ...] = ()  # the first rows come from these places in the table
    dropped_rows: int = 0  # rows of their file that had a gap
    file: str = ""  # the name of that file, as long as the rows are as they were read

    def __post_init__(self) -> None:
        check_numbers(self.x)
        for key, values in (("y", self.labels), ("y", self.targets), ("names", self.names)):
            check_length(f"test.{key}", values, len(self))

    @classmethod
    def of(
        cls,
        x: Floats,
        labels: Sequence[str | None] | None = None,
        names: Sequence[str] | None = None,
        targets: Floats | None = None,
    ) -> "UnseenRows":
        labels = [None] * len(x) if labels is None else labels
        return cls(x, tuple(labels), tuple([""] * len(x) if names is None else names), targets)

    def __len__(self) -> int:
        return len(self.x)

    def followed_by(self, more: "UnseenRows | None") -> "UnseenRows":
        if more is None:
            return self
        targets = None
        if widths := [each.targets.shape[1] for each in (self, more) if each.targets is not None]:
            targets = np.vstack([self.known_targets(widths[0]), more.known_targets(widths[0])])
        x, dropped = np.vstack([self.x, more.x]), self.dropped_rows + more.dropped_rows
        labels, names = self.labels + more.labels, self.names + more.names
        return UnseenRows(x, labels, names, targets, self.held_out, dropped)

    def known_targets(self, width: int) -> Floats:
        """Return the targets, or NaN if there are none of this width."""
        if self.targets is not None and self.targets.shape[1] == width:
            return self.targets
        return np.full((len(self), width), np.nan)

    def without(self, rows: Ints) -> "UnseenRows | None":
        kept = np.delete(np.arange(len(self)), rows).tolist()
        labels, names = [self.labels[j] for j in kept], [self.names[j] for j in kept]
        targets = None if self.targets is None else self.targets[kept]
        return UnseenRows.of(self.x[kept], labels, names, targets) if kept else None

    def moved(self, row: int, point: Floats) -> "UnseenRows":
        x = self.x.copy()
        x[row] = point
        return replace(self, x=x, file="")

    def relabelled(self, rows: Ints, name: str) -> "UnseenRows":
        labels = np.array(self.labels, dtype=object)
        labels[rows] = name
        return replace(self, labels=tuple(labels), file="")

    def with_features(self, count: int, kept: Ints) -> "UnseenRows":
        """Rearrange the features. `kept` pairs new places with old ones; new features are 0."""
        x = np.zeros((len(self), count))
        x[:, kept[:, 0]] = self.x[:, kept[:, 1]]
        return replace(self, x=x, file="")
