"""Edits to the rows that a plot shows: the training rows, and after them the test rows."""

from dataclasses import replace

import numpy as np

from ..numeric import Floats, Ints
from . import editing
from .dataset import Dataset
from .unseen import UnseenRows


def rows_of(training: Dataset, shown: Ints) -> Ints:
    """Convert a plot's rows to the whole table's, in which the test rows come last."""
    if training.places is None or training.test is None:
        return shown
    rows = np.concatenate([training.places, training.test.held_out])
    return np.where(shown < len(rows), rows.take(shown, mode="clip"), shown)


def _parted(data: Dataset, rows: Ints) -> tuple[Ints, Ints]:
    return rows[rows < len(data)], rows[rows >= len(data)] - len(data)


def label_of(data: Dataset, row: int) -> str | None:
    if data.test and row >= len(data):
        return data.test.labels[row - len(data)]
    return None if data.y is None else data.classes[data.y[row]]


def with_test_rows(data: Dataset, points: Floats, name: str | None) -> Dataset:
    more = UnseenRows.of(points, [name] * len(points))
    return replace(data, test=data.test.followed_by(more) if data.test else more)


def moved(data: Dataset, row: int, point: Floats) -> Dataset:
    if data.test and row >= len(data):
        return replace(data, test=data.test.moved(row - len(data), point))
    return editing.moved(data, row, point)


def relabelled(data: Dataset, rows: Ints, name: str) -> Dataset:
    own, tests = _parted(data, rows)
    if data.test and len(tests):
        data = replace(data, test=data.test.relabelled(tests, name))
    return editing.relabelled(data, own, name) if len(own) else data


def without(data: Dataset, rows: Ints) -> Dataset:
    own, tests = _parted(data, rows)
    if data.test and len(tests):
        data = replace(data, test=data.test.without(tests))
    return editing.without(data, own) if len(own) else data
