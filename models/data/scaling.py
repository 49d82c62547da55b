"""Brings features to comparable units."""

import sys
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from models.data.dataset import Dataset
from models.numeric import Floats

VERY_UNEQUAL = 50  # the ratio of ranges past which one feature drowns another
FAR = sys.float_info.max


@dataclass(frozen=True)
class Scaled:
    x: Floats  # (raw − offset) / unit
    offset: Floats
    unit: Floats

    def from_raw(self, points: Floats) -> Floats:
        return (points - self.offset) / self.unit

    def bounded(self, points: Floats) -> Floats:
        """As `from_raw`, for points that may lie any distance from the data."""
        with np.errstate(all="ignore"):
            return np.clip(self.from_raw(points), -FAR, FAR)

    def to_raw(self, points: Floats) -> Floats:
        return points * self.unit + self.offset


@lru_cache(maxsize=4)
def scaled(data: Dataset, scaling: str) -> Scaled:
    features = len(data.features)
    if scaling == "none" or not len(data):
        return Scaled(data.x, np.zeros(features), np.ones(features))
    # Dividing by a power of two is exact, and keeps squares from overflowing.
    size = np.ldexp(1.0, np.frexp(np.abs(data.x).max(axis=0))[1] - 1)
    x = data.x / size
    low, span = x.min(axis=0), np.ptp(x, axis=0)
    offset, unit = (low, span) if scaling == "minmax" else (x.mean(axis=0), x.std(axis=0))
    offset, unit = np.where(span > 0, offset, low), np.where(span > 0, unit, 1.0)
    with np.errstate(over="ignore"):
        return Scaled((x - offset) / unit, offset * size, unit * size)


def suggested_scaling(data: Dataset) -> str:
    spans = np.ptp(data.x / 2, axis=0) if len(data) else np.zeros(0)
    spans = spans[spans > 0]
    return "standard" if len(spans) and spans.max() / VERY_UNEQUAL > spans.min() else "none"
