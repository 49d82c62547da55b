"""Let the user draw on the data plane. Each gesture is one edit."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from PySide6.QtWidgets import QWidget

from gui.plots.canvas import Drag
from gui.plots.geometry import rounded
from gui.widgets.controls import Combo, Entry, button
from gui.widgets.theme import look
from models.data import editing, pointing
from models.data.dataset import Dataset
from models.errors import InputError
from models.language import N_, _
from models.numeric import Floats, Ints
from models.tables.numbers import typed_numbers

if TYPE_CHECKING:
    from gui.plots.plane import DataPlane

BRUSH = 14  # The brush's radius is in pixels.
SPRAY = 3  # Each movement of the mouse sprays this many points.


class Tool(Enum):
    MOVE = (
        N_("Move"),
        N_("Put the tools away. Drag a sample, a handle or the plane, or click to choose."),
    )
    ADD = N_("Add"), N_("Click to add a sample of the chosen class.")
    SPRAY = N_("Spray"), N_("Drag to scatter samples of the chosen class.")
    RELABEL = N_("Relabel"), N_("Click a sample to switch its class, and drag on to switch others.")
    ERASE = N_("Erase"), N_("Click or drag over samples to remove them.")
    TRY = N_("Try"), N_("Point at an input, or type one, to see what the model makes of it.")


class Kind(NamedTuple):
    label: str | None
    testing: bool  # What is drawn becomes test rows.


def _kinds_to_draw(data: Dataset, classes: list[str]) -> list[tuple[object, str]]:
    if not classes:
        return [(Kind(None, False), _("training")), (Kind(None, True), _("test"))]
    titles = {name: data.class_title(name) for name in classes}
    return [
        (Kind(name, testing), _("{name}, test").format(name=title) if testing else title)
        for testing in (False, True)
        for name, title in titles.items()
    ]


def probe_at(data: Dataset, features: Floats) -> tuple[float, ...]:
    """Return an input to try, rounded to suit the range of each feature."""
    steps = np.ptp(data.x / 500, axis=0) if len(data) else np.zeros(len(features))
    return tuple(rounded(features, np.where(steps > 0, steps, 0.01)).tolist())


class Toolbox:
    def __init__(self, plane: "DataPlane[Any]") -> None:
        self.tool, self.kind = Tool.MOVE, Kind(None, testing=False)
        self.made: Dataset | None = None  # A tool made these data last.
        self._plane, self._plot = plane, plane.plot
        self._offered: object = None
        self._random = np.random.default_rng()
        self._last_drawn_with, self._is_fresh = Tool.ADD, True
        self.buttons = {
            tool: button(_(tool.value[0]), partial(self._press, tool), _(tool.value[1]), "tool")
            for tool in Tool
        }
        for tool, each in self.buttons.items():
            each.setCheckable(tool is not Tool.MOVE)
        help = _("Bring out the tools that add, relabel and erase samples.")
        self.draw = button(_("Draw"), self._begin_drawing, help, "tool")
        self.classes = Combo(_("Class to draw"), self._pick_class, letters=2)
        self.classes.setObjectName("tool")
        self._clear = button(_("Clear"), self.clear, _("Remove all samples."), "tool")
        buttons = list(self.buttons.values())
        self._drawing = [*buttons[:3], self.classes, *buttons[3:5], self._clear]
        self.entry = Entry(_("Input to try"), self._typed, _("Type a number for each feature."))
        self.entry.setFixedWidth(look.px(150))
        self._pinned = False
        self.widgets: list[QWidget] = [self.draw, *self._drawing, buttons[5], self.entry]

    @property
    def _data(self) -> Dataset:
        return self._plane.scene.experiment.source

    @property
    def _row_count(self) -> int:
        return len(self._data) + len(self._data.test or ())

    @property
    def can_draw(self) -> bool:
        return len(self._data.features) <= 2

    @property
    def is_drawing(self) -> bool:
        return self.tool not in (Tool.MOVE, Tool.TRY)

    def reset(self) -> None:
        """Put the tools away, as for another document. A blank one brings them out again."""
        self.tool, self._last_drawn_with, self._is_fresh = Tool.MOVE, Tool.ADD, True

    def _begin_drawing(self) -> None:
        if self.can_draw:
            self.pick(self._last_drawn_with)
        else:
            reason = _("Drawing is off: a click fixes only 2 of {count} features.")
            self._plane.refused.emit(reason.format(count=len(self._data.features)))

    def _press(self, tool: Tool) -> None:
        if tool is Tool.TRY and self.tool is not Tool.TRY and self._data.picture_side:
            self._plane.adjust(central="pad", side=self._plane.probe_view)
        else:
            self.pick(Tool.MOVE if tool is self.tool is Tool.TRY else tool)

    def pick(self, tool: Tool) -> None:
        self.tool, self._pinned = tool, False
        self._last_drawn_with = tool if tool in (Tool.ADD, Tool.SPRAY) else self._last_drawn_with
        if tool is Tool.TRY:
            probe = probe_at(self._data, self._data.means())
            self._plane.adjust(probe=probe, side=self._plane.probe_view)
        else:
            self._plane.adjust(probe=None)

    def _pick_class(self, kind: Kind) -> None:
        self.kind = kind
        self.pick(self.tool if self.tool is Tool.SPRAY else Tool.ADD)

    def refresh(self) -> None:
        data, classes = self._data, self._class_names()
        probe = self._plane.scene.view.probe if self._plane.scene.probe is not None else None
        if self._is_fresh and not len(data):
            self.tool = Tool.ADD
        self._is_fresh = False
        unfit = not self.can_draw or (self.tool is Tool.RELABEL and not classes)
        if probe or unfit or self.tool is Tool.TRY:
            self.tool = Tool.TRY if probe else Tool.MOVE
        self.buttons[Tool.TRY].setVisible(not self._plane.scene.quiz)
        self.entry.setVisible(probe is not None)
        self.entry.show_text(", ".join(f"{value:.12g}" for value in probe or ()))
        if self.kind.label not in classes:
            self.kind = self.kind._replace(label=next(iter(classes), None))
        for tool, each in self.buttons.items():
            each.setChecked(tool is self.tool)
        adding = self.tool in (Tool.ADD, Tool.SPRAY)
        if (offer := (classes, self.kind, adding, self.is_drawing)) != self._offered:
            self._offered = offer
            self.classes.offer(_kinds_to_draw(data, classes), self.kind)
            self.classes.setMinimumContentsLength(7 if self.kind.testing or not classes else 2)
            needed = {self.classes: classes or adding, self.buttons[Tool.RELABEL]: classes}
            self.draw.setVisible(not self.is_drawing)
            for widget in self._drawing:
                widget.setVisible(self.is_drawing and bool(needed.get(widget, True)))

    def _class_names(self) -> list[str]:
        """Return the classes that can be drawn. There are two even if the data have only one."""
        data = self._data
        spare = [name for name in ("1", "-1") if name not in data.classes]
        count = max(len(data.classes), 2)
        return [] if data.y is None else [*data.listed_classes(), *spare][:count]

    def hover(self, point: Floats) -> None:
        if self.tool is Tool.TRY and not self._pinned:
            view = self._plane.plot_axes
            if not view.answer:
                self._try(self._plane.scene.experiment.scaled.to_raw(view.projection.lift(point)))
            elif (k := self._plot.nearest(view.places, point, np.inf)) is not None:
                # Many inputs share a place, so take a sample's.
                self._try(self._plane.scene.experiment.data.x[k])

    def _try(self, raw: Floats) -> None:
        self._plane.adjust(probe=probe_at(self._data, raw), strokes=())

    def _typed(self, text: str) -> None:
        values, count = typed_numbers(text), len(self._data.features)
        if values is None or len(values) != count:
            message = _("An input needs {count} numbers, with commas or spaces between them.")
            self._plane.refused.emit(message.format(count=count))
        else:
            self._pinned = True
            self._plane.adjust(probe=tuple(values), strokes=())

    def clear(self) -> None:
        rows = np.arange(len(self._data))
        self._edit(lambda data: replace(editing.without(data, rows), test=None), None)
        self.kind = self.kind._replace(testing=False)
        self.pick(Tool.ADD)

    def grab(self, point: Floats) -> Drag | None:
        if self.tool is Tool.TRY:  # A click leaves the input where it is; the next frees it.
            was_pinned, self._pinned = self._pinned, False
            self.hover(point)
            self._pinned = not was_pinned
        if not self.can_draw or self.tool is Tool.TRY:
            return None
        edit = partial(self._edit, gesture=object())
        sample = self._plot.nearest(self._plane.places, point)
        if sample is not None:
            sample = self._rows(np.array([sample])).item()
        # The units are fixed for the gesture, although scaling follows the data.
        scaled, width = self._plane.scene.experiment.scaled, len(self._data.features)
        pixel = self._plot.pixel

        def raw(places: Floats) -> Floats:
            return rounded(scaled.to_raw(places[..., :width]), pixel[:width] * scaled.unit)

        def add(places: Floats) -> None:
            added = pointing.with_test_rows if self.kind.testing else editing.added
            edit(lambda data: added(data, raw(places), self.kind.label))

        def move(sample: int, row_count: int, place: Floats) -> None:
            if self._row_count == row_count:  # After an Undo, its number could be another row's.
                edit(lambda data: pointing.moved(data, sample, raw(place)))

        def spray(place: Floats) -> None:
            add(place + self._random.standard_normal((SPRAY, 2)) * pixel * BRUSH)

        def brush(hit: Ints) -> None:
            if len(hit) and erasing:
                edit(lambda data: pointing.without(data, hit))
            elif len(hit):
                edit(lambda data: pointing.relabelled(data, hit, new_class))

        if self.tool is Tool.ADD:
            add(point[None])
            sample = len(self._plane.places if self.kind.testing else self._data) - 1
        if self.tool in (Tool.MOVE, Tool.ADD):
            return None if sample is None else partial(move, sample, self._row_count)
        if self.tool is Tool.SPRAY:
            spray(point)
            return spray
        erasing, new_class = self.tool is Tool.ERASE, self._class_after(sample)
        if sample is not None:  # A click takes one sample, and a drag all that it passes.
            brush(np.array([sample]))
        return lambda place: brush(self._under(place))

    def _class_after(self, sample: int | None) -> str:
        names = self._class_names()
        label = None if sample is None else pointing.label_of(self._data, sample)
        if label is None or label not in names:
            return self.kind.label or ""
        return names[(names.index(label) + 1) % len(names)]

    def _under(self, place: Floats) -> Ints:
        offsets = (self._plane.places - place) / self._plot.pixel
        return self._rows(np.flatnonzero(np.hypot(*offsets.T) <= BRUSH))

    def _rows(self, shown: Ints) -> Ints:
        return pointing.rows_of(self._plane.scene.experiment.data, shown)

    def _edit(self, change: Callable[[Dataset], Dataset], gesture: object) -> None:
        try:
            self.made = change(self._data)
            experiment = self._plane.scene.experiment.edited({}, self.made)
        except InputError as error:
            self._plane.refused.emit(str(error))
        else:
            self._plane.edited.emit(experiment, gesture)
