"""Turn lists, arrays and data frames into the app's data, and name what is wrong with them."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data.dataset import Dataset, class_name, default_features
from ..errors import InputError, listed, quoted
from ..language import _
from ..numeric import Floats
from ..tables.columns import MOST_NUMERIC_CLASSES

Labels = NDArray[Any]


def plain(value: object) -> object:
    """Return a setting's value with numpy's arrays and numbers as Python's own."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return list(map(plain, value)) if isinstance(value, list | tuple) else value


def column_names(x: Any) -> tuple[str, ...] | None:
    """Return a data frame's column names, unless they are only numbers."""
    names = tuple(getattr(x, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def matrix(x: Any, key: str = "x") -> Floats:
    """Return a copy of the rows, in which every cell is a finite number."""
    try:
        values = np.array(x, dtype=float, order="C")
    except (TypeError, ValueError):
        values = np.array([])
    if values.ndim == 2 and len(values) and np.isfinite(values).all():
        return values
    raise _fault(np.array(x, dtype=object), key, column_names(x))


def _fault(cells: Labels, key: str, names: tuple[str, ...] | None) -> InputError:
    if cells.ndim and not len(cells):
        return InputError(_("There are no data: “x” has no rows."))
    for row, column in np.ndindex(cells.shape) if cells.ndim == 2 else ():
        if not _is_finite(cell := cells[row, column]):
            message = _("Row {row} of {column} holds {cell}, which is not a number.")
            name = quoted(names[column] if names else key)
            return InputError(message.format(row=row + 1, column=name, cell=quoted(cell)))
    message = _(
        "“{key}” needs a row of numbers for each sample, all of one length, as in [[0, 1], [1, 1]]."
    )
    return InputError(message.format(key=key))


def _is_finite(cell: Any) -> bool:
    try:
        return bool(np.isfinite(float(cell)))
    except (TypeError, ValueError):
        return False


def rows_for(x: Any, data: Dataset) -> Floats:
    """Return rows for a model of `data`. Columns are matched by name if both have names."""
    names, needed = column_names(x), data.features
    if names and names != needed != default_features(len(needed)):
        if missing := [name for name in needed if name not in names]:
            message = _("“x” lacks these columns: {missing}.")
            raise InputError(message.format(missing=listed(missing)))
        x = x[list(needed)]
    values = matrix(x)
    if values.shape[1] != len(needed):
        message = _("Row {row} of “{key}” has {found} numbers, but needs {needed}.")
        raise InputError(message.format(row=1, key="x", found=values.shape[1], needed=len(needed)))
    return values


def answers(y: Any) -> Labels:
    try:
        return np.asarray(y)
    except ValueError:  # Its rows differ in length.
        raise InputError(_("“y” needs one label for each sample.")) from None


def are_measurements(y: Any) -> bool:
    """Tell whether `y` holds fractions, or several columns, and so cannot be labels."""
    values = answers(y)
    has_fractions = values.dtype.kind == "f" and (values[np.isfinite(values)] % 1).any()
    return bool(has_fractions or (values.ndim == 2 and values.shape[1] > 1))


def are_amounts(y: Any) -> bool:
    """Tell whole measurements from the numbers of classes, which are few or count up."""
    values = answers(y)
    if values.dtype.kind not in "iuf" or not values.size:
        return False
    distinct = np.unique(values).astype(float)
    are_many = len(distinct) > MOST_NUMERIC_CLASSES or len(distinct) == len(values) > 3
    counts_up = np.ptp(distinct) < 1.25 * len(distinct)
    return bool(are_many and not counts_up)


def targets(y: Any) -> Floats:
    """Return a row of targets for each sample."""
    return matrix(np.reshape(y, (-1, 1)) if answers(y).ndim == 1 else y, "y")


def labels(y: Any) -> tuple[Labels, list[str]]:
    """Return the labels as they were given, and each one's class name."""
    values = answers(y)
    values = values[:, 0] if values.shape[1:] == (1,) else values
    if values.ndim != 1:
        raise InputError(_("“y” needs one label for each sample."))
    given = values.tolist()
    names = {each: class_name(each) for each in set(given)}
    if gaps := {each for each in names if not isinstance(each, str) and not _is_finite(each)}:
        row = next(k for k, each in enumerate(given, 1) if each in gaps)
        raise InputError(_("Row {row} of “y” has no label.").format(row=row))
    return values, [names[each] for each in given]


def dataset(x: Any) -> Dataset:
    values = matrix(x)
    return Dataset(values, column_names(x) or default_features(values.shape[1]))


def with_labels(data: Dataset, y: Any) -> tuple[Dataset, Labels]:
    """Return the labelled data, and for each of their classes the label that `y` has for it."""
    values, names = labels(y)
    name = getattr(y, "name", None)
    data = replace(data.labelled(names), label=name if isinstance(name, str) else None)
    assert data.y is not None
    return data, values[np.unique(data.y, return_index=True)[1]]
