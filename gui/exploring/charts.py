"""Lay out an answer as a curve, a map of colours, or a sheet of small pictures."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from gui.exploring.sketches import crosses, sketch_shapes
from gui.plots.colour_scale import BAR_ROOM, ColourScale
from gui.plots.geometry import rectangle
from gui.plots.shapes import Dots, Picture, Polygon, Segments, Shape, Text, at, elided, key
from gui.plots.ticks import round_ticks
from gui.widgets.theme import faded, look
from models.exploring.answer import Answer
from models.exploring.question import Cell
from models.exploring.results import DIVERGED, NOT_CONVERGED
from models.language import _
from models.numeric import Floats
from models.working.digits import brief, marked, number

WIDE_RANGE = 30  # Outcomes that differ by more than this factor get a logarithmic scale.
TOP, BOTTOM, STRIP = 20, 36, 22  # room for the titles, and for the runs that have no number


def _text(place: Sequence[float], words: str, anchor: tuple[float, float], size: int = 11) -> Text:
    return Text(at(place), words, look.colours.muted, size, anchor)


def _width(words: str) -> float:
    return _text((0, 0), words, (0, 0)).extent[0] / look.scale


class Chart:
    """A chart has shapes, keys that explain them, and a place for each known run."""

    def __init__(self, answer: Answer, width: float, height: float) -> None:
        self.answer, self.question, self.width, self.height = answer, answer.question, width, height
        self.shapes: list[Shape] = []
        self.keys: list[str] = []
        self.places: dict[Cell, Floats] = {}
        self.reach = np.array([12.0, 12.0])  # The pointer is on a run within this distance.
        self._table = answer.table
        known = self._table[np.isfinite(self._table)]
        self._low, self._high = map(float, (known.min(), known.max()) if len(known) else (0, 1))
        self._is_log = self._high > WIDE_RANGE * self._low > 0
        self.draw()

    def draw(self) -> None:
        raise NotImplementedError

    def cell_at(self, point: Floats) -> Cell | None:
        gaps = {cell: np.abs(place - point) / self.reach for cell, place in self.places.items()}
        near = [cell for cell, gap in gaps.items() if gap.max() <= 1]
        return min(near, key=lambda cell: np.hypot(*gaps[cell]), default=None)

    def _scaled(self, values: Floats) -> Floats:
        return np.log10(values) if self._is_log else np.asarray(values)

    def _title(self) -> str:
        title = self.answer.title
        return _("{outcome}, log scale").format(outcome=title) if self._is_log else title

    def _name(self, axis: int) -> str:
        settings = self.question.experiment.settings
        return settings.declared()[self.question.axes[axis][0]].title(settings)

    def _columns(self, left: float, right: float) -> Floats:
        """Number and name the first axis, and return the middle of each value's column."""
        labels = [number(value, 12) for value in self.question.axes[0][1]]
        across = left + (np.arange(len(labels)) + 0.5) * (right - left) / len(labels)
        stride = math.ceil((max(map(_width, labels)) + 6) * len(labels) / max(right - left, 1))
        for x, label in list(zip(across, labels, strict=True))[::stride]:
            x = float(np.clip(x, _width(label) / 2, self.width - _width(label) / 2))
            self.shapes.append(_text((x, self.height - BOTTOM + 3), label, (0.5, 0)))
        self.shapes.append(_text(((left + right) / 2, self.height), self._name(0), (0.5, 1), 12))
        return across

    def _mark_failures(self, size: float) -> None:
        """Mark each run that has no number or did not converge, by the reason."""
        c, results = look.colours, self.answer.results
        failures = {cell: results[cell].failure(self.answer.outcome) for cell in self.places}
        failures |= {k: NOT_CONVERGED for k in self.places if results[k].status == NOT_CONVERGED}
        for reason in sorted(set(failures.values()) - {""}):
            places = at(*(self.places[cell] for cell, own in failures.items() if own == reason))
            if reason == DIVERGED:
                self.shapes.append(crosses(places, size))
                self.keys.append(key("✕", c.error, _(reason)))
            else:
                self.shapes.append(Dots(places, size * 0.8, c.card, c.muted, 1.2, tag="no number"))
                self.keys.append(key("○", c.muted, _(reason)))

    def _mark_tangles(self, size: float, offset: tuple[float, float] = (0, 0)) -> None:
        c, results = look.colours, self.answer.results
        if tangled := [cell for cell in self.places if results[cell].tangle]:
            places = at(*(self.places[cell] for cell in tangled)) + offset
            self.shapes.append(Dots(places, size, c.negative, c.card, 1, "d", tag="tangled"))
            words = sorted({_(results[cell].tangle) for cell in tangled})
            self.keys.append(key("◆", c.negative, ", ".join(words)))

    def _mark_current(self, centre: Sequence[float], reach: Floats) -> None:
        box, c = rectangle(np.array(centre) + np.outer([-1, 1], reach)), look.colours
        self.shapes += [Polygon(box, None, c.card, 5), Polygon(box, None, c.accent, 3, tag="now")]
        self.keys.append(key("□", c.accent, _("current run")))


class CurveChart(Chart):
    def draw(self) -> None:
        c, table = look.colours, self._table
        top = TOP + (STRIP + 6 if np.isinf(table).any() else 4)
        bottom = max(self.height - BOTTOM, top + 10)
        low, high, ticks = self._ticks(bottom - top)
        left = max(map(_width, ticks.values()), default=0) + 8
        across = self._columns(left, self.width - 4)

        def up(values: Floats) -> Floats:
            return np.asarray(bottom - 6 - (values - low) / (high - low) * (bottom - top - 10))

        self.shapes.append(_text((0, 0), self._title(), (0, 0), 12))
        for y, label in zip(up(np.array(list(ticks))), ticks.values(), strict=True):
            self.shapes.append(Segments(at((left, y), (self.width, y)), faded(c.line, 0.6)))
            self.shapes.append(_text((left - 5, y), label, (1, 0.5)))
        self.shapes.append(Segments(at((left, bottom), (self.width, bottom)), c.line))
        if np.isinf(table).any():
            strip = at((left, TOP), (self.width, TOP + STRIP))
            self.shapes.append(Polygon(rectangle(strip), c.window))
        if (place := self.question.place(0)) is not None:
            x = np.interp(place, range(len(across)), across)
            self.shapes.append(Segments(at((x, TOP), (x, bottom)), c.accent, 2, True, tag="now"))
            self.keys.append(key("┆", c.accent, _("current setting")))
        heights, seeds = up(self._scaled(table)), table.shape[1]
        self._draw_spread(across, heights, up(self._scaled(self.answer.medians())))
        # The seeds stand a little apart, so that each run can be pointed at.
        gap = min((self.width - left) / len(across) / (seeds + 1), 5)
        for i, j in self.answer.results:
            y = heights[i, j] if np.isfinite(table[i, j]) else TOP + STRIP / 2 + 5 * (j % 2 - 0.5)
            self.places[i, j] = np.array([across[i] + gap * (j - (seeds - 1) / 2), y])
        results = self.answer.results
        plain = [p for k, p in self.places.items() if table[k] < np.inf and not results[k].remark]
        self.shapes.append(Dots(at([], *plain), 5 if seeds > 1 else 8, c.positive, tag="runs"))
        self._mark_tangles(9)
        self._mark_failures(8 if seeds > 1 else 11)

    def _ticks(self, length: float) -> tuple[float, float, dict[float, str]]:
        """Return the ends of the vertical scale, and its numbers by their places on it."""
        if not self._is_log:
            high = self._high if self._high > 1e-300 else 1.0
            low = self._low if high / 2 < self._low < 0.999 * high else 0.0
            is_count = bool((self._table % 1 > 0).sum() == 0 and self._high > 0)
            values = [v for v in round_ticks(low, high, length) if not is_count or v == round(v)]
            return low, high, {v: number(v, 12) for v in values if np.isfinite(self._table).any()}
        low, high = math.log10(self._low), math.log10(self._high)
        powers = range(math.floor(low), math.ceil(high), math.ceil(24 * (high - low) / length))
        leading = (1, 3) if 48 * (high - low) < length else (1,)
        values = [float(f"{n}e{power}") for power in powers for n in leading]
        return low, high, {math.log10(v): brief(v) for v in values if self._low <= v <= self._high}

    def _draw_spread(self, across: Floats, heights: Floats, medians: Floats) -> None:
        """Join neighbouring values. The band spans the seeds that have a number."""
        c, spans = look.colours, [row[np.isfinite(row)] for row in heights]
        for i in np.flatnonzero(np.isfinite(medians[:-1] + medians[1:])):
            (x, next_x), (own, following) = across[i : i + 2], spans[i : i + 2]
            corners = (x, own.min()), (next_x, following.min()), (next_x, following.max())
            band = Polygon(at(*corners, (x, own.max())), faded(c.positive, 0.18), tag="band")
            line = at((x, medians[i]), (next_x, medians[i + 1]))
            self.shapes += [band, Segments(line, c.positive, 2, tag="median")]
        if (seeds := heights.shape[1]) > 1:
            self.keys.append(key("━", c.positive, _("median of {count} seeds").format(count=seeds)))
            self.keys.append(key("▒", c.positive, _("their range")))


class MapChart(Chart):
    def draw(self) -> None:
        table, labels = self._table, [number(value, 12) for value in self.question.axes[1][1]]
        left, right = max(map(_width, labels)) + 8, self.width - BAR_ROOM - 6
        bottom = max(self.height - BOTTOM, TOP + 10)
        across = self._columns(left, right)
        self.reach = np.abs([right - left, bottom - TOP]) / table.shape / 2
        up = bottom - (2 * np.arange(len(labels)) + 1) * self.reach[1]
        for y, label in list(zip(up, labels, strict=True))[:: math.ceil(7.5 / self.reach[1])]:
            self.shapes.append(_text((left - 5, y), label, (1, 0.5)))
        name = self._name(1)
        title = elided(self._title(), 12, self.width - _width(name) - 30)
        self.shapes += [_text((0, 0), name, (0, 0), 12), _text((self.width, 0), title, (1, 0), 12)]
        shown = table
        for stride in (2, 4):  # A cell that is not known yet has the colour of a coarser one.
            coarse = table[np.ix_(*(np.arange(n) // stride * stride for n in table.shape))]
            shown = np.where(np.isnan(shown), coarse, shown)
        scale = ColourScale.between(*self._scaled(np.array([self._low, self._high])))
        image = scale.of(self._scaled(shown.T))
        image[..., 3] = np.where(np.isfinite(shown), np.where(np.isnan(table), 130, 255), 0).T
        box = at((left, bottom), (right, TOP))
        self.shapes += [
            Polygon(rectangle(box), look.colours.window),
            Picture(box, image, tag="map"),
        ]
        if np.isfinite(table).any():
            self.shapes += scale.bar(right + 6, TOP, bottom, (brief(self._low), brief(self._high)))
        self.places = {(i, j): np.array([across[i], up[j]]) for i, j in self.answer.results}
        size = min(1.2 * self.reach.min(), 12)
        self._mark_tangles(size)
        statuses = {result.status for result in self.answer.results.values()}
        if statuses != {NOT_CONVERGED} or np.isinf(table).any():  # Else the sentence says it.
            self._mark_failures(size)
        first, second = self.question.place(0), self.question.place(1)
        if first is not None and second is not None:
            centre = across[0] + 2 * first * self.reach[0], up[0] - 2 * second * self.reach[1]
            self._mark_current(centre, self.reach)


class SheetChart(Chart):
    def draw(self) -> None:
        answer, count, c = self.answer, len(self.question.axes[0][1]), look.colours
        caption = 16 if self.width * self.height > 3500 * count else 0

        def side_with(columns: int) -> float:
            rows = math.ceil(count / columns)
            return min(self.width / columns, self.height / rows - caption) - 7

        columns = max(range(1, count + 1), key=side_with)
        side = max(side_with(columns), 4)
        pitch = np.array([min(self.width / columns, 1.4 * side), side + caption + 7])
        self.reach, now = np.full(2, side / 2 + 1), self.question.place(0)
        write = partial(Text, colour=c.ink, size=11, anchor=(0.5, 0), offset=(0, side / 2 + 3))
        for rank, cell in enumerate(answer.ranked()):
            centre = (self.width - (columns - 1) * pitch[0]) / 2, side / 2 + 3
            self.places[cell] = place = centre + pitch * divmod(rank, columns)[::-1]
            result = answer.results[cell]
            self.shapes += sketch_shapes(result.sketch, place - side / 2, side)
            failure = result.failure(answer.outcome)
            words = _(failure) if failure else marked(result.value(answer.outcome), 2)
            if caption:
                self.shapes.append(write(at(place), elided(words, 11, pitch[0] - 3), tag="caption"))
            if cell[0] == now:
                self._mark_current(place.tolist(), self.reach)
        self._mark_tangles(min(side / 4, 14), (side * 0.4, -side * 0.4))
        order = _("Seeds in order of {outcome}").format(outcome=answer.title)
        self.keys.insert(0, key("→", c.muted, order))


def chart_of(answer: Answer, width: float, height: float) -> Chart:
    question = answer.question
    kind = CurveChart if question.is_curve else MapChart if question.axes[1:] else SheetChart
    return kind(answer, width, height)


def preview(chart: Chart, cell: Cell) -> list[Shape]:
    """Draw a card with a run's picture, its settings and its outcome, beside its place."""
    c, answer, (x, y) = look.colours, chart.answer, chart.places[cell]
    lines = [*answer.settings(cell), *answer.results[cell].words(answer.outcome)]
    lines += [_("Click to use it"), _("Shift+click to pin it")]
    text = Text(at((0, 0)), "\n".join(lines), c.ink, 12, (0.5, 0), tag="preview")
    text_width, text_height = np.array(text.extent) / look.scale
    side = float(np.clip(chart.height - text_height - 26, 0, 150))
    size = np.array([max(text_width, side) + 16, side + text_height + 22])
    gap = chart.reach[0] + 6
    corner = np.array([x + gap if 2 * x < chart.width else x - gap - size[0], y - size[1] / 2])
    corner = np.minimum(corner, (chart.width - 1, chart.height - 1) - size).clip(1)
    text.points = at(corner + np.array([size[0] / 2, side + 14]))
    picture_corner = corner + np.array([(size[0] - side) / 2, 8])
    return [
        Polygon(rectangle(at((x, y)) + np.outer([-1, 1], chart.reach * 0.8)), None, c.ink, 1.5),
        Polygon(rectangle(at(corner, corner + size)), c.card, c.muted),
        *(sketch_shapes(answer.results[cell].sketch, picture_corner, side) if side > 30 else []),
        text,
    ]
