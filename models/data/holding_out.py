"""Splits a table into training rows and test rows."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..numeric import Mask
from .dataset import Dataset
from .unseen import UnseenRows

GOLDEN = (5**0.5 - 1) / 2


def held_out(data: Dataset, share: float) -> Mask:
    """Mark that share of each class, but never its first row.

    Multiples of the golden ratio spread the rows evenly, and fall in with no rhythm of the table.
    """
    y = np.zeros(len(data), dtype=np.intp) if data.y is None else data.y
    held = np.zeros(len(data), dtype=bool)
    for rows in np.split(np.argsort(y, kind="stable"), np.bincount(y).cumsum()[:-1]):
        staying = max(len(rows) - int(share * len(rows) + 0.5), 1)
        held[rows[np.argsort(np.arange(len(rows)) * GOLDEN % 1)[staying:]]] = True
    return held


@lru_cache(maxsize=8)
def training_rows(data: Dataset, share: float) -> Dataset:
    """Return the training rows, which keep their numbers. The others go first in their `test`."""
    held = held_out(data, share)
    if not held.any():
        return data
    kept, test = np.flatnonzero(~held), data.subset(np.flatnonzero(held))
    labels = None if test.y is None else [test.classes[i] for i in test.y.tolist()]
    unseen = UnseenRows.of(test.x, labels, test.names, test.targets)
    unseen = replace(unseen, held_out=tuple(np.flatnonzero(held).tolist()))
    return replace(data.subset(kept), places=kept, test=unseen.followed_by(data.test))
