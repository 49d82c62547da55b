"""Brings features, and numeric targets, to comparable units."""

import sys
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..numeric import Floats
from .dataset import Dataset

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
        """Scale points that may lie at any distance from the data, and keep them finite."""
        with np.errstate(all="ignore"):
            return np.clip(self.from_raw(points), -FAR, FAR)

    def to_raw(self, points: Floats) -> Floats:
        return points * self.unit + self.offset


@lru_cache(maxsize=4)
def scaled(data: Dataset, scaling: str) -> Scaled:
    return scaled_columns(data.x, scaling)


def scaled_columns(raw: Floats, scaling: str) -> Scaled:
    """Scale each column by itself: "none", "minmax", "standard" or "rounded"."""
    if scaling == "none" or not len(raw):
        return Scaled(raw, np.zeros(raw.shape[1]), np.ones(raw.shape[1]))
    if scaling == "rounded":
        standard = scaled_columns(raw, "standard")
        unit = np.array([_round_unit(each) for each in standard.unit])
        offset = np.array([float(f"{m:.15g}") for m in np.round(standard.offset / unit) * unit])
        return Scaled(Scaled(raw, offset, unit).bounded(raw), offset + 0.0, unit)
    # Dividing by a power of two is exact, and keeps squares from overflowing.
    size = np.ldexp(1.0, np.frexp(np.abs(raw).max(axis=0))[1] - 1)
    x = raw / size
    low, span = x.min(axis=0), np.ptp(x, axis=0)
    offset, unit = (low, span) if scaling == "minmax" else (x.mean(axis=0), x.std(axis=0))
    offset, unit = np.where(span > 0, offset, low), np.where(span > 0, unit, 1.0)
    with np.errstate(over="ignore"):
        return Scaled((x - offset) / unit, offset * size, unit * size)


def _round_unit(deviation: float) -> float:
    """Return the nearest 1, 2 or 5 times a power of ten. Decimals divide by these exactly."""
    leading, power = map(float, f"{np.clip(deviation, 1e-300, 1e300):e}".split("e"))
    nearest = min((1, 2, 5, 10), key=lambda step: abs(np.log(step / leading)))
    return float(f"{nearest}e{power:.0f}")


def suggested_scaling(data: Dataset, most_unequal: float = VERY_UNEQUAL) -> str:
    spans = np.ptp(data.x / 2, axis=0) if len(data) and not data.photo else np.zeros(0)
    spans = spans[spans > 0]
    return "standard" if len(spans) and spans.max() / most_unequal > spans.min() else "none"
