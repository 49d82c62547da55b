"""Turn numbers into colours, and draw the bar that explains them."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from gui.plots.shapes import Colour, Label, Picture, Shape, at
from gui.widgets.theme import look
from models.numeric import Floats
from models.working.digits import DIGITS, TRUSTED_DIGITS, rounded, spell

BAR_ROOM = 62  # A colour bar with its numbers is this wide.


@cache
def _viridis() -> np.ndarray:
    return np.array(pg.colormap.get("viridis").getLookupTable(nPts=256, alpha=True))


def rgba(colour: Colour) -> np.ndarray:
    return np.array(QColor(colour).getRgb())


def blend(*colours: Colour) -> np.ndarray:
    """Return a table of 256 shades that runs through the colours."""
    stops = np.array([rgba(colour) for colour in colours])
    along = np.linspace(0, len(colours) - 1, 256)
    channels = [np.interp(along, np.arange(len(colours)), channel) for channel in stops.T]
    return np.column_stack(channels).astype(np.uint8)


def range_ends(low: float, high: float) -> tuple[str, str]:
    """Write the ends of a range with enough digits to tell how far apart they are."""
    largest, span = float(max(abs(low), abs(high))), float(high) - float(low)
    extra = math.log10(largest / span) - 0.3 if 0 < span < largest else 0
    digits = int(np.clip(DIGITS + extra, DIGITS, TRUSTED_DIGITS))

    def written(end: float) -> str:
        if abs(end) < largest * 10**-TRUSTED_DIGITS:  # Undoing a scaling leaves 1e-17 for a 0.
            return "0"
        return spell(rounded(Decimal(f"{end:.{TRUSTED_DIGITS}g}"), digits).normalize())

    return written(low), written(high)


@dataclass(frozen=True)
class ColourScale:
    low: float
    high: float
    table: np.ndarray

    @classmethod
    def between(cls, low: float, high: float, table: np.ndarray | None = None) -> "ColourScale":
        """Return a scale over the range. If that is empty, or only rounding, it has one colour."""
        table = _viridis() if table is None else table
        if high - low > 1e-9 * abs(high):
            return cls(low, high, table)
        return cls(low, low, table[[0] * len(table)])

    @classmethod
    def signed(cls, values: Floats) -> "ColourScale":
        c, largest = look.colours, float(np.abs(values).max()) or 1.0
        return cls(-largest, largest, blend(c.negative, c.window, c.positive))

    def shares(self, values: Floats) -> Floats:
        """Return how far along the scale each value lies, from 0 to 1."""
        shares = (values / 2 - self.low / 2) / (self.high / 2 - self.low / 2 or np.inf)
        return np.nan_to_num(shares).clip(0, 1)

    def of(self, values: Floats) -> np.ndarray:
        return np.asarray(self.table[(self.shares(values) * 255).round().astype(int)])

    def bar(
        self, left: float, top: float, bottom: float, ends: tuple[str, str] | None = None
    ) -> list[Shape]:
        low, high = ends or range_ends(self.low, self.high)
        return [
            Picture(at((left, bottom), (left + 10, top)), self.table[:, None], True, tag="bar"),
            Label(at((left + 14, top)), high, look.colours.muted, 11, (0, 0), tag="high"),
            Label(at((left + 14, bottom)), low, look.colours.muted, 11, (0, 1), tag="low"),
        ]
