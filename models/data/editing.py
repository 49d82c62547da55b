"""Edits to a data set. Each returns a new one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import check_size
from ..numeric import Floats, Ints
from .dataset import Dataset, class_label, class_name


def _changed(data: Dataset, **changes: Any) -> Dataset:
    """Make an edit, after which the data are no longer what their recipe makes."""
    data = replace(data, recipe=None, edited=True, **changes)
    fits = len(data.target_columns) in (0, target_count(data))
    return data if fits else replace(data, target_columns=())


def with_class(data: Dataset, name: str) -> Dataset:
    return data if name in data.classes else replace(data, classes=(*data.classes, name))


def added(data: Dataset, points: Floats, name: str | None) -> Dataset:
    y, count = data.y, len(points)
    if y is not None and name is not None:
        data = with_class(data, name)
        y = np.append(y, [data.classes.index(name)] * count).astype(np.intp)
    names = None if data.names is None else data.names + ("",) * count
    targets = None if data.targets is None else np.pad(data.targets, ((0, count), (0, 0)))
    return _changed(data, x=np.vstack([data.x, points]), y=y, names=names, targets=targets)


def moved(data: Dataset, sample: int, point: Floats) -> Dataset:
    x = data.x.copy()
    x[sample] = point
    return _changed(data, x=x)


def relabelled(data: Dataset, samples: Ints, name: str) -> Dataset:
    assert data.y is not None
    y, data = data.y.copy(), with_class(data, name)
    y[samples] = data.classes.index(name)
    return _changed(data, y=y)


def without(data: Dataset, samples: Ints) -> Dataset:
    data = data.subset(np.delete(np.arange(len(data)), samples))
    if data.targets is not None and not len(data):  # a file could not tell how wide they were
        return _changed(data, targets=None).labelled([], (1, -1))
    return _changed(data)


def with_rows(data: Dataset, count: int) -> Dataset:
    """Add `count` rows of zeros, in the class of the last row."""
    last = data.classes[data.y[-1]] if data.y is not None and len(data) else None
    name = last or next(iter(data.classes), "1")
    check_size(len(data) + count, len(data.features))
    return added(data, np.zeros((count, len(data.features))), name)


def with_feature(data: Dataset) -> Dataset:
    x = np.column_stack([data.x, np.zeros(len(data))])
    return _changed(data, x=x, features=(*data.features, f"x{x.shape[1]}"))


def with_features(data: Dataset, count: int) -> Dataset:
    """Add or remove features at the end, until there are `count`."""
    check_size(len(data), count)
    while len(data.features) < count:
        data = with_feature(data)
    extra = range(count, len(data.features))
    return without_features(data, extra) if extra else data


def target_count(data: Dataset) -> int:
    return 0 if data.targets is None else data.targets.shape[1]


def with_targets(data: Dataset, count: int, positive: str | None = None) -> Dataset:
    """Give the data `count` columns of numeric targets. With none, the samples have labels."""
    if count == target_count(data):
        return data
    if not count:
        return _with_labels(data)
    if count < target_count(data):
        return without_targets(data, range(count, target_count(data)))
    data = data if len(data) else with_rows(data, 1)  # a file could not tell how wide they were
    targets = data.targets if data.targets is not None else _as_numbers(data, count, positive)
    targets = np.pad(targets, ((0, 0), (0, count - targets.shape[1])))
    return _changed(data, y=None, classes=(), label=None, targets=targets)


def has_numbers_as_labels(data: Dataset) -> bool:
    return bool(data.classes) and not any(isinstance(class_label(c), str) for c in data.classes)


def fractional_labels(data: Dataset) -> list[str]:
    return [name for name in data.classes if isinstance(class_label(name), float)]


def _as_numbers(data: Dataset, count: int, positive: str | None) -> Floats:
    """Turn labels into targets. Numbers other than −1, 0 and 1 stay; the rest become 1 or 0."""
    if count == 1 and has_numbers_as_labels(data) and not set(data.classes) <= {"-1", "0", "1"}:
        return np.array(data.classes, dtype=float)[data.y, None]
    if data.y is None or (len(data) == 1 and not data.x.any()):
        return np.zeros((len(data), count))
    wanted = [positive] if count == 1 and positive else data.classes[:count]
    return np.equal.outer(data.classes, wanted)[data.y].astype(float)


def _with_labels(data: Dataset) -> Dataset:
    """Turn targets into labels. One target is its own label; of several, the largest is."""
    assert data.targets is not None
    single = data.targets.shape[1] == 1
    labels = (data.targets[:, 0] if single else data.targets.argmax(axis=1) + 1).tolist()
    return _changed(data, targets=None).labelled(labels, map(class_name, sorted(set(labels))))


def without_targets(data: Dataset, columns: Sequence[int]) -> Dataset:
    assert data.targets is not None
    kept, test = np.delete(data.targets, list(columns), axis=1), data.test
    if not kept.shape[1]:
        return _with_labels(data)
    if test:
        known = test.known_targets(target_count(data))
        test = replace(test, targets=np.delete(known, list(columns), axis=1))
    sources = tuple(each for i, each in enumerate(data.target_columns) if i not in columns)
    return _changed(data, targets=kept, target_columns=sources, test=test)


def in_numeric_order(data: Dataset) -> Dataset:
    """Return the data with their classes in order of value, if all the classes are numbers."""
    try:
        ordered = sorted(data.classes, key=float)
    except ValueError:
        return data
    if data.y is None or tuple(ordered) == data.classes:
        return data
    return data.labelled([data.classes[i] for i in data.y], ordered)


def without_features(data: Dataset, features: Sequence[int]) -> Dataset:
    """Remove features. Those that have no name of their own are numbered anew."""
    kept = [(i, name) for i, name in enumerate(data.features) if i not in features]
    names = [
        f"x{new + 1}" if name == f"x{old + 1}" else name for new, (old, name) in enumerate(kept)
    ]
    return _changed(data, x=np.delete(data.x, list(features), axis=1), features=tuple(names))


def renamed(data: Dataset, column: int, name: str) -> Dataset:
    """Rename a column. The one after the last feature is the label."""
    if column == len(data.features):
        return replace(data, label=name, edited=True)
    features = [name if i == column else old for i, old in enumerate(data.features)]
    return _changed(data, features=tuple(features))
