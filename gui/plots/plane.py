"""The data plane: the samples on two axes, with whatever a model draws over them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from html import escape
from typing import ClassVar, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from gui.plots import samples
from gui.plots.axes import AxisChooser, Outlook, outlook
from gui.plots.canvas import Drag, Plot
from gui.plots.geometry import nearest
from gui.plots.shapes import Dots, Shape, at, key, legend
from gui.plots.tools import Tool, Toolbox
from gui.widgets.controls import FlowLayout, SteadyLabel, boxed, button, column
from gui.widgets.names import sample_name
from gui.widgets.theme import look
from gui.widgets.view import FrameT, View
from models.language import N_, _
from models.numeric import Floats
from models.run.experiment import Experiment
from models.working.focus import Focus

REACH = 14  # pixels within which the pointer is on something
STALE_OPACITY = 0.4
SLICE = N_("A slice at the mean of the other features: a sample may seem to be on the wrong side.")


class Switchable(NamedTuple):
    label: str
    default: bool


@dataclass(frozen=True)
class Grip:
    """Something on the plane that can be pointed at, and perhaps dragged."""

    place: Floats
    focus: Focus | None
    moved_to: Callable[[Floats], Experiment] | None


@dataclass
class Drawing:
    """A model's part of the plane."""

    under: list[Shape] = field(default_factory=list)
    over: list[Shape] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def mark_input(self, place: Floats, count: int) -> None:
        size, ink = samples.dot_size(count) * 1.6 + 14, look.colours.ink
        self.over.append(Dots(at(place), size, None, ink, 1.5, "s", tag="input"))
        self.keys.append(key("□", ink, _("input")))


class DataPlane(View[FrameT]):
    key = "plane"
    title = N_("Data")
    layers: ClassVar[dict[str, Switchable]] = {}
    discreet = True
    telling: ClassVar[tuple[str, ...]] = ()  # layers that would give a quiz away
    sample_opacity = 1.0
    probe_view = "network"  # where a tried input is best watched
    flattened: ClassVar[str]  # what to know of the plane when there are more than two features

    def __init__(self) -> None:
        super().__init__()
        self.plot = Plot(_("Data plane"))
        self.legend = SteadyLabel("muted")
        self.axes = AxisChooser(self, 2)
        self.tools = Toolbox(self)
        self._layers = QMenu(self)
        for name, layer in self.layers.items():
            action = self._layers.addAction(_(layer.label))
            action.setCheckable(True)
            action.triggered.connect(partial(self._switch, name))
        layers = button(_("Layers") + " ▾", None, _("Choose what is drawn."), "tool", _("Layers"))
        layers.setMenu(self._layers)
        fit = button(_("Fit"), self.fit, _("Bring all samples back into view."), "tool")
        self._bar = boxed(FlowLayout(*self.tools.widgets, *self.axes.widgets, layers, fit))
        self.setLayout(column(self._bar, self.plot, self.legend, spacing=2))
        self._framed: tuple[object, Outlook] | None = None
        self._keys: list[str] = []
        self._samples_drawn: object = None
        self.plot.grab_at = self._grab
        self.plot.moved.connect(self.redraw)
        self.plot.released.connect(self._settle)
        self.plot.hovered.connect(self._hover)
        self.plot.clicked.connect(self._click)

    # What a model's plane provides

    def groups(self) -> list[samples.Group]:
        return samples.grouped(self.scene.experiment)

    def colouring(self) -> object:
        """Changes whenever `groups` would, other than through the experiment."""
        return None

    def overlay(self) -> Drawing:
        raise NotImplementedError

    def grips(self) -> list[Grip]:
        return []

    def landmarks(self) -> Floats:
        """Places besides the samples that should be in view."""
        return at([])

    # Drawing

    @property
    def outlook(self) -> Outlook:
        return outlook(self.scene.experiment, self.scene.view, 2)

    @property
    def fits(self) -> bool:
        """Whether the frame, which may be stale, belongs on this plane."""
        return self.scene.frame.experiment.data.features == self.scene.experiment.data.features

    def shows(self, layer: str) -> bool:
        hidden = self.scene.quiz and layer in self.telling
        return not hidden and self.scene.view.layers.get(layer, self.layers[layer].default)

    def draw(self) -> None:
        scene, view = self.scene, self.outlook
        data = scene.experiment.data
        self._bar.setVisible(self.roomy and self.interactive)
        self.axes.offer(scene.experiment, scene.view)
        self.tools.refresh()
        for action, name in zip(self._layers.actions(), self.layers, strict=True):
            action.setChecked(self.shows(name))
            action.setEnabled(not (scene.quiz and name in self.telling))
        self.plot.name_axes(view.names[0], view.names[1], self.roomy)
        self._draw_samples(view)
        drawing = self.overlay() if self.fits else Drawing()
        if (k := scene.focused("sample", len(data))) is not None:
            drawing.under.append(samples.halo(view.places[k], samples.dot_size(len(data)), "focus"))
            if len(data) > samples.MOST_NAMED:
                name = sample_name(data, k)
                drawing.over.append(samples.name_tag(view.places[k], name, len(data), bold=True))
        if self.fits and (probe := scene.probe) is not None:
            place, ink = at(view.projection.project(probe)), look.colours.ink
            drawing.over.append(Dots(place, 15, ink, look.colours.card, marker="+", tag="probe"))
            drawing.keys.append(key("✚", ink, _("tried input")))
        for layer, shapes in ((self.plot.under, drawing.under), (self.plot.over, drawing.over)):
            layer.show_shapes(shapes)
            layer.setOpacity(STALE_OPACITY if scene.dimmed else 1)
        remarks = [_(self.flattened)] * (len(data.features) > 2) + drawing.remarks
        remarks += self.tools.remarks() if self._bar.isVisible() else []
        lines = legend(self._keys + drawing.keys), escape(" ".join(remarks)) * self.roomy
        self.legend.say("<br>".join(filter(None, lines)))

    def _draw_samples(self, view: Outlook) -> None:
        experiment, (low, high) = self.scene.experiment, self.plot.corners
        drawn = view, experiment.settings.positive, self.colouring(), self.roomy
        if drawn != self._samples_drawn:
            self._samples_drawn, groups = drawn, self.groups()
            self._keys = samples.keys(groups)
            shapes = samples.dots(
                groups, view.places, self.sample_opacity, 1 if self.roomy else 0.65
            )
            self.plot.steady.show_shapes(
                shapes + samples.names(experiment.data, view.places, 1 if self.roomy else 0.3)
            )
        data = experiment.data
        if (self._framed and self._framed[1] is view) or self.plot.dragging:
            return
        subject = data.title, data.features, view.names, self.roomy
        drawn_here = self.tools.made(data) or ((low <= view.places) & (view.places <= high)).all()
        if not (self._framed and self._framed[0] == subject and drawn_here):
            self.fit()
        self._framed = subject, view

    def fit(self) -> None:
        places = at(self.outlook.places, self.landmarks() if not self.scene.stale else [])
        few = len(self.outlook.places) <= samples.MOST_NAMED
        self.plot.frame_points(places if len(places) else at((0, 0), (1, 1)), 0.4 if few else 0.07)

    def _settle(self) -> None:
        """Everything is drawn again, now that it may move."""
        if hasattr(self, "scene"):
            self.adjusted.emit(self.scene.view)

    def _switch(self, name: str) -> None:
        self.adjusted.emit(
            replace(self.scene.view, layers=self.scene.view.layers | {name: not self.shows(name)})
        )

    # The mouse

    def sample_at(self, point: Floats) -> int | None:
        return nearest(self.outlook.places, point, self.plot.pixel, REACH)

    def _grip_at(self, point: Floats) -> Grip | None:
        grips = self.grips() if self.fits else []
        found = nearest(at([grip.place for grip in grips]), point, self.plot.pixel, REACH * 0.7)
        return None if found is None else grips[found]

    def _focus_at(self, point: Floats) -> Focus | None:
        if grip := self._grip_at(point):
            return grip.focus
        return None if (k := self.sample_at(point)) is None else Focus("sample", k)

    def _hover(self, point: Floats | None) -> None:
        if point is None or not hasattr(self, "scene"):
            self.pointed.emit(None)
            return
        focus, shape = self._focus_at(point), Qt.CursorShape
        held = focus or self._grip_at(point)
        moving = shape.PointingHandCursor if held else shape.ArrowCursor
        self.plot.setCursor(moving if self.tools.tool is Tool.MOVE else shape.CrossCursor)
        self.pointed.emit(focus)
        self.tools.hover(point)

    def _click(self, point: Floats) -> None:
        if hasattr(self, "scene") and self.tools.tool is Tool.MOVE:
            self.choose(self._focus_at(point))

    def _grab(self, point: Floats) -> Drag | None:
        if not hasattr(self, "scene") or not self.interactive:
            return None
        grip = self._grip_at(point) if self.tools.tool is Tool.MOVE else None
        if grip and (moved_to := grip.moved_to):
            gesture = object()
            return lambda place: self.edited.emit(moved_to(self.tools.snapped(place)), gesture)
        return self.tools.grab(point)
