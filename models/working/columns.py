"""The numbers in a column of a table or a matrix are written to one precision."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from ..numeric import Floats
from .digits import (
    CALCULATOR,
    DIGITS,
    EXACT_DIGITS,
    TRUSTED_DIGITS,
    digits_of_change,
    exact_decimal,
    is_short,
    marked,
    spell,
)

MOST_READ = 60  # A long column's precision is chosen from this many of its numbers.
MORE_PLACES = 2  # A column's small numbers may get this many more places than its largest needs.


class Number(NamedTuple):
    value: float
    digits: int


Entry = str | Number  # Text stands as it is.


@dataclass(frozen=True)
class ColumnFormat:
    """Call it with a number to get its text, which starts with ≈ if it is rounded."""

    digits: int
    places: int | None  # With None, each number has a power of ten, and the same digits.
    hides_tiny: bool = False  # A tiny number among large ones is then written as ≈0.000.

    @classmethod
    def of(
        cls, values: Floats | Sequence[float], digits: int = DIGITS, was: Floats | None = None
    ) -> "ColumnFormat":
        """Choose the places that suit these values, and that show their change from `was`."""
        stride = np.size(values) // MOST_READ + 1
        read = np.ravel(values)[::stride].astype(float).tolist()
        if was is not None:
            pairs = zip(read, np.ravel(was)[::stride].tolist(), strict=True)
            digits = max((digits_of_change(*pair, digits) for pair in pairs), default=digits)
        sizes = sorted(abs(value) for value in read if value and math.isfinite(value))
        exact = [each for each in map(exact_decimal, sizes) if each and is_short(each, digits)]
        places = max([0, *(-int(each.as_tuple().exponent) for each in exact)])
        if sizes:
            largest, usual = (_places(sizes[i], digits) for i in (-1, (len(sizes) - 1) // 2))
            needed = max(min(usual, max(largest, 0) + MORE_PLACES), 0)
            if len(exact) < len(sizes):
                places = min(max(places, needed), needed + 1)
            places = min(places, max(needed + 1, digits + MORE_PLACES))
        return cls(digits, places if places < EXACT_DIGITS + max(digits - DIGITS, 1) else None)

    @lru_cache(maxsize=4096)  # noqa: B019 - A format is a small value, and may be kept.
    def __call__(self, value: float) -> str:
        value = float(value)
        if not math.isfinite(value) or abs(value) >= 10.0**TRUSTED_DIGITS:
            return marked(value, self.digits)
        whole = Decimal(f"{value:.14g}")
        near = whole.quantize(Decimal(1).scaleb(-(self.places or 0)), context=CALCULATOR)
        if value and (self.places is None or not (near or self.hides_tiny)):
            near = Decimal(f"{whole:.{self.digits - 1}e}")
            text = spell(near, in_powers=True)
        else:
            text = f"{near or abs(near):f}".replace("-", "−")
        return text if near == exact_decimal(value) else f"≈{text}"


def _places(size: float, digits: int) -> int:
    return digits - 1 - math.floor(math.log10(size))


def formats_of(rows: Iterable[Sequence[Entry]]) -> list[ColumnFormat]:
    formats = []
    for column in zip_longest(*rows):
        numbers = [entry for entry in column if isinstance(entry, Number)]
        digits = max((each.digits for each in numbers), default=DIGITS)
        formats.append(ColumnFormat.of([each.value for each in numbers], digits))
    return formats


def written(entry: Entry, column: ColumnFormat) -> str:
    return entry if isinstance(entry, str) else column(entry.value)


def tabulated(rows: Sequence[Sequence[Entry]]) -> list[list[str]]:
    formats = formats_of(rows)
    return [list(map(written, row, formats)) for row in rows]
