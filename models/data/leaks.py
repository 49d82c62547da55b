"""Find a feature from which the label can simply be read off."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..language import N_
from ..numeric import Floats, Ints

LEAK = N_(
    "The label can be read off {columns} alone. If one is worked out from the other, "
    "the scores will mean nothing."
)
MOST_ROWS = 2000  # This many rows are looked at.
FEWEST_ROWS = 13
SURE = 0.99  # the share of the rows that such a feature gets right


@lru_cache(maxsize=1)
def _some_rows(count: int) -> Ints:
    """Draw the rows at random, as every n-th one might always be of the same class."""
    return np.random.RandomState(0).permutation(count)[:MOST_ROWS]


def leaking(features: Sequence[Floats], y: Ints) -> list[int]:
    """Return the places of the features that give the label away.

    Where all of them are measurements that do so, the classes just lie far apart.
    """
    leaks = [i for i, values in enumerate(features) if gives_away(values, y)]
    if len(leaks) == len(features) and all(4 * len(np.unique(f)) > len(y) for f in features):
        return []
    return leaks


def gives_away(values: Floats, y: Ints) -> bool:
    """Tell whether the values alone name each row's class, by a look-up or by thresholds."""
    rows = _some_rows(len(y))
    rows = rows[np.isfinite(values[rows])]
    values, y = values[rows], np.unique(y[rows], return_inverse=True)[1]
    sizes = np.bincount(y)
    if len(y) < FEWEST_ROWS or len(sizes) < 2 or 4 * len(sizes) > len(y):
        return False
    # With one very common class, even guessing would be right in most rows.
    allowed = min((1 - SURE) * len(y), (len(y) - sizes.max()) / 10)
    distinct, places = np.unique(values, return_inverse=True)
    counts = np.zeros((len(distinct), len(sizes)), dtype=np.intp)
    np.add.at(counts, (places, y), 1)
    if len(y) - counts.max(axis=1).sum() > allowed:  # Equal values have different classes.
        return False
    if 4 * len(distinct) <= len(y):
        return True
    in_order = np.argsort(np.bincount(y, places) / sizes)  # the classes, from the lowest up
    by_thresholds = np.repeat(in_order, sizes[in_order])
    wrong = np.count_nonzero(y[np.argsort(places, kind="stable")] != by_thresholds)
    return bool(wrong <= allowed and len(y) - sizes.max() > 4)
