"""Number a plot's axes, with as many ticks as there is room to read."""

import math
from collections.abc import Sequence
from functools import lru_cache
from html import escape

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from gui.widgets.theme import look
from models.numeric import tidy
from models.working.markup import RAISED

TICK_SIZE, TITLE_SIZE = 11, 12
LEAST_WIDTH = 28  # The left axis keeps this room for its numbers, so that it seldom changes.


def _written(value: float, spacing: float) -> str:
    return f"{round(value / spacing) * spacing + 0.0:.12g}".replace("-", "−")


def _power_of_ten(power: int) -> str:
    return f"{10.0**power:g}" if -2 < power < 3 else "10" + str(power).translate(RAISED)


def _widest(values: Sequence[float], spacing: float) -> int:
    metrics = QFontMetrics(look.font(TICK_SIZE))
    return max((metrics.horizontalAdvance(_written(v, spacing)) for v in values), default=0)


@lru_cache(maxsize=64)
def _ticks(
    low: float, high: float, length: float, side: float, across: bool, scale: float
) -> tuple[float, list[float], int]:
    """Return the spacing, the values and the widest number's width, for `length` pixels.

    The ticks are further apart in a plot with a longer `side`.
    """
    wanted = (high - low) / max(length / (3.9 * math.sqrt(side * scale)), 2.5)
    power = 10.0 ** math.floor(math.log10(wanted))
    spacings = [factor * power for factor in (1, 2, 5, 10, 20, 50)]
    for spacing in (each for each in spacings if each >= 0.63 * wanted):
        values = [n * spacing for n in range(math.ceil(low / spacing), int(high // spacing) + 1)]
        widest = _widest(values, spacing)
        needed = widest + 10 * scale if across else 1.4 * TICK_SIZE * scale
        if spacing / (high - low) * length >= needed:
            return spacing, values, widest
    return power, [], 0


def round_ticks(low: float, high: float, length: float) -> list[float]:
    """Return round values for a vertical scale that is drawn by hand."""
    return [tidy(value) for value in _ticks(low, high, length, length, False, 1)[1]]


class Axis(pg.AxisItem):  # type: ignore[misc]
    """A place p on the axis reads as offset + unit × p."""

    reading = 0.0, 1.0
    in_powers = False  # If so, p reads as 10 to the power p, and only whole powers are numbered.

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self._across, self._title, self._numbers = side == "bottom", "", 0
        self._fitted: object = None
        self.setPen(look.colours.line)
        self.setTextPen(look.colours.muted)
        self.setStyle(tickFont=look.font(TICK_SIZE), tickLength=0, tickTextOffset=look.px(4))
        self.enableAutoSIPrefix(False)

    def _length(self) -> float:
        box = self.linkedView()
        return max(float(box.width() if self._across else box.height()), 1)

    def _ticks(self, low: float, high: float) -> tuple[float, list[float], int]:
        offset, unit = self.reading
        least, most = sorted((float(low) * unit + offset, float(high) * unit + offset))
        if not max(1e-300, 1e-14 * abs(most)) < most - least < 1e300:
            return 1, [], 0
        box, length = self.linkedView(), self._length()
        # Axes with equal scales share one measure, so that the grid's cells are square.
        side = max((box.width() + box.height()) / 2, 1) if box.state["aspectLocked"] else length
        spacing, values, widest = _ticks(least, most, length, side, self._across, look.scale)
        return spacing, [v for v in values if not self.in_powers or v == round(v)], widest

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        """Go by the plot's own size, as `size` is doubled on a sharp screen."""
        offset, unit = self.reading
        spacing, values, _width = self._ticks(low, high)
        return [(spacing, [(value - offset) / unit for value in values])] if values else []

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.in_powers:
            return [_power_of_ten(round(value)) for value in values]
        offset, unit = self.reading
        return [_written(value * unit + offset, spacing) for value in values]

    def fit(self, title: str, may_shrink: bool) -> None:
        """Make room for the numbers and the title. A title that is too long loses its end."""
        length = self._length()
        if not self._across:
            widest = self._ticks(*self.linkedView().viewRange()[1])[2]
            least = 0 if may_shrink or title != self._title else self._numbers
            self._numbers = max(widest, least, look.px(LEAST_WIDTH))
        if (title, length, self._numbers) == self._fitted:
            return
        self._title, self._fitted = title, (title, length, self._numbers)
        metrics = QFontMetrics(look.font(TITLE_SIZE))
        if metrics.horizontalAdvance(title) > length:
            title = metrics.elidedText(
                title.split(" (")[0], Qt.TextElideMode.ElideRight, int(length)
            )
        style = {"color": look.colours.muted, "font-size": f"{look.px(TITLE_SIZE)}px"}
        self.setLabel(escape(title), **style)
        if self._across:
            self.setHeight(look.px(36 if title else 18))
        else:
            self.setWidth(self._numbers + look.px(28 if title else 10))
        self.resizeEvent()  # This centres the title.
