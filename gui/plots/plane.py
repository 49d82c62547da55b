"""Draw the data plane: the samples on two axes, with whatever a model draws over them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from gui.plots import samples
from gui.plots.axes import AxisChooser, PlotAxes, plot_axes
from gui.plots.canvas import REACH, Drag, Plot
from gui.plots.geometry import bounds, rounded
from gui.plots.legend import Legend
from gui.plots.shapes import Dots, Label, Segments, Shape, at, joined, key
from gui.plots.tools import Tool, Toolbox
from gui.widgets.controls import FlowLayout, boxed, button, column
from gui.widgets.theme import look
from gui.widgets.view import FrameT, Places, PlotState, Scene, View
from models.language import N_, _
from models.numeric import Floats, Ints, Mask
from models.run.experiment import Experiment
from models.working.focus import Focus

STALE_OPACITY = 0.4
LEAST_FILLED = 0.2  # Samples that span less of the view than this are framed anew.
SLICE = N_("A slice at the mean of the other features: a sample may seem to be on the wrong side.")


class LayerOption(NamedTuple):
    label: str
    default: bool
    tells_outcome: bool = False  # It is then on by default only once the outcome is known.


@dataclass(frozen=True)
class Grip:
    """A grip is something on the plane that can be pointed at, and perhaps dragged."""

    place: Floats
    focus: Focus | None
    moved_to: Callable[[Floats], Experiment] | None


@dataclass
class Drawing:
    """A drawing is the model's part of the plane."""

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
    layers: ClassVar[dict[str, LayerOption]] = {}
    quiz_safe = True
    animates = True
    quiz_hidden: ClassVar[tuple[str, ...]] = ()  # These layers would give a quiz away.
    needs_axes: ClassVar[tuple[str, ...]] = ()  # Only chosen axes can show these layers.
    sample_opacity = 1.0
    probe_view = "network"  # A tried input is best watched in this view.
    flattened: ClassVar[str]  # This remark is shown when there are more than two features.

    def __init__(self) -> None:
        super().__init__()
        self.plot = Plot(_("Data plane"))
        self.legend = Legend(self)
        self.axes = AxisChooser(self, 2)
        self.tools = Toolbox(self)
        self._layers = QMenu(self)
        self._layers.aboutToShow.connect(self._tick_layers)
        for name, layer in self.layers.items():
            action = self._layers.addAction(_(layer.label))
            action.setCheckable(True)
            action.triggered.connect(partial(self._switch, name))
        layers = button(_("Layers") + " ▾", None, _("Choose what is drawn."), "tool", _("Layers"))
        layers.setMenu(self._layers)
        self._fit = button(_("Fit"), self.fit, _("Bring all samples back into view."), "tool")
        self._bar = boxed(FlowLayout(*self.tools.widgets, *self.axes.widgets, layers, self._fit))
        self.setLayout(column(self._bar, self.plot, self.legend, spacing=2))
        self._fit.hide()
        self.plot.getViewBox().sigRangeChangedManually.connect(self._fit.show)
        self._framed: tuple[object, PlotAxes] | None = None
        self._looked: tuple[Scene[FrameT], PlotAxes] | None = None
        self._true: tuple[Experiment, Floats, PlotAxes] | None = None
        self._placed: tuple[PlotAxes, Floats] | None = None
        self._keys: list[str] = []
        self._samples_drawn: object = None
        self.plot.grab_at = self._grab
        self.plot.moved.connect(self.redraw)
        self.plot.released.connect(self.adjust)  # All is drawn again, now that it may move.
        self.plot.hovered.connect(self._hover)
        self.plot.clicked.connect(self._click)

    def plot_state(self) -> PlotState:
        in_hand = self.tools.tool, self.tools.kind, self._fit.isHidden()
        return PlotState(self.scene.experiment, self.plot.corners, in_hand)

    def resume(self, plot_state: PlotState) -> None:
        self.plot.resumed, tools = plot_state.corners, self.tools
        tools.tool, tools.kind, is_fitted = plot_state.tool
        self._fit.setHidden(is_fitted)

    def groups(self) -> list[samples.Group]:
        return samples.grouped(self.scene.experiment)

    def colouring(self) -> object:
        """Return a value that changes whenever `groups` does within one experiment."""
        return None

    def true_view(self) -> str:
        """Return the title of a view with every sample on its true side, if there is one now."""
        return ""

    def true_axes(self) -> PlotAxes:
        """Return the view that `true_view` names, under the weights as they are drawn."""
        raise NotImplementedError

    def overlay(self) -> Drawing:
        raise NotImplementedError

    def can_drag(self) -> bool:
        return self.interactive

    def grips(self) -> list[Grip]:
        return []

    def landmarks(self) -> Floats:
        """Return the places besides the samples that should be in view."""
        return at([])

    @property
    def plot_axes(self) -> PlotAxes:
        if not (self._looked and self._looked[0] is self.scene):
            self._looked = self.scene, self._find_outlook()
        return self._looked[1]

    def _find_outlook(self) -> PlotAxes:
        experiment, weights = self.scene.experiment, self.scene.drawn.state.weights
        if self.scene.view.chose_axes or not self._true_view_on_offer():
            return plot_axes(experiment, self.scene.view, 2)
        known = self._true
        if not (known and known[0] is experiment and np.array_equal(known[1], weights)):
            self._true = known = experiment, weights, self.true_axes()
        return known[2]

    @property
    def places(self) -> Floats:
        """Return the places of the training rows, and then those of the test rows."""
        view, experiment = self.plot_axes, self.scene.experiment
        if not experiment.data.test:
            return view.places
        if not (self._placed and self._placed[0] is view):
            self._placed = view, np.vstack([view.places, view.test_places(experiment)])
        return self._placed[1]

    def _true_view_on_offer(self) -> str:
        is_flattened = len(self.scene.experiment.data.features) > 2
        return self.true_view() if self.fits and is_flattened else ""

    def places_of(self, chosen: Ints) -> Floats:
        """Return the places of some of the frame's samples, even after an edit of the data."""
        if self.scene.stale:
            return self.plot_axes.place(self.scene.frame.learner.x[chosen])
        return self.plot_axes.places[chosen]

    def mark_wrong(self, drawing: Drawing, wrong: Mask) -> None:
        places = self.places_of(samples.ringed(wrong))
        drawing.over.append(samples.rings(places, len(wrong), "wrong"))
        if (test := self.scene.frame.test) and not self.scene.stale:
            places = self.places[len(wrong) + samples.ringed(test.wrong)]
            drawing.over.append(samples.rings(places, len(wrong), "wrong test"))
        drawing.keys.append(samples.wrong_key())

    @property
    def fits(self) -> bool:
        """Return whether the frame, which may be stale, belongs on this plane."""
        return self.scene.frame.experiment.data.features == self.scene.experiment.data.features

    def allows(self, layer: str) -> bool:
        if self.scene.quiz and layer in self.quiz_hidden:
            return False
        return not (layer in self.needs_axes and self.plot_axes.follows_model)

    def shows(self, layer: str) -> bool:
        option = self.layers[layer]
        is_early = option.tells_outcome and not (self.scene.revealed or self.scene.captioned)
        default = option.default and not is_early
        return self.allows(layer) and self.scene.view.layers.get(layer, default)

    def draw(self) -> None:
        scene, view = self.scene, self.plot_axes
        data = scene.experiment.data
        self._bar.setVisible(self.is_large and self.interactive)
        self.axes.offer(scene.experiment, scene.view, self._true_view_on_offer())
        self.tools.refresh()
        self.plot.name_axes(view.names[0], view.names[1], self.is_large)
        self.plot.read_axes(view.readings)
        self._draw_samples(view)
        drawing = self.overlay() if self.fits else Drawing()
        places = self.places
        drawing.under += samples.marks(places[scene.marked_samples], len(data))
        if (k := scene.focused("sample", len(places))) is not None:
            drawing.under.append(samples.halo(places[k], samples.dot_size(len(data)), "focus"))
            if len(data) > samples.MOST_NAMED or k >= len(data):
                name = data.sample_name(k)
                drawing.over.append(samples.name_tag(places[k], name, len(data), bold=True))
        if self.fits and (probe := scene.probe) is not None:
            drawing.over.append(samples.tried(view.place(probe)))
            drawing.keys.append(key("✚", look.colours.ink, _("tried input")))
        drawing.over += self._asked_places()
        for layer, shapes in ((self.plot.under, drawing.under), (self.plot.over, drawing.over)):
            layer.show_shapes(shapes)
            layer.setOpacity(STALE_OPACITY if scene.dimmed else 1)
        self.legend.explain(self._keys + drawing.keys, self._remarks(drawing), self.is_large)

    @property
    def _is_asking(self) -> bool:
        return self.scene.places is not None and not self.scene.places.right

    def _asked_places(self) -> list[Shape]:
        """Mark the place that the user has guessed, and then the right one."""
        (guessed, right), c = self.scene.places or Places(), look.colours
        experiment, marks = self.scene.experiment, [(at(guessed), _("guess"), c.accent)]
        if len(right) == len(experiment.data.features):
            place = self.plot_axes.place(experiment.scaled.bounded(np.array(right)))
            marks.append((place, _("answer"), c.error))
        places = at(*(place for place, _text, _colour in marks))
        shapes: list[Shape] = [Segments(joined(places), c.muted, 1.5, dashed=True)]
        for place, text, colour in marks:
            shapes += [
                Dots(place, 32, None, c.card, 6),
                Dots(place, 32, None, colour, 3, tag="guess"),
            ]
            shapes.append(
                Label(
                    place,
                    text,
                    colour,
                    14,
                    (0.5, 1),
                    (0, -21),
                    bold=True,
                    backed=True,
                    rank=4,
                    orbits=(24, 40),
                )
            )
        return shapes

    def _remarks(self, drawing: Drawing) -> list[str]:
        data, remarks = self.scene.experiment.data, list(drawing.remarks)
        if self.plot_axes.follows_model:
            remarks += samples.thinning_remarks(len(data))
        elif len(data.features) > 2:
            remarks.insert(0, _(self.flattened))
        return remarks

    def _draw_samples(self, view: PlotAxes) -> None:
        experiment, data = self.scene.experiment, self.scene.experiment.data
        drawn = view, experiment.settings.positive, self.colouring(), self.is_large
        if drawn != self._samples_drawn:
            self._samples_drawn, groups = drawn, self.groups()
            self._keys = samples.keys(groups) + samples.hollow_keys(data)
            if view.follows_model:
                groups = samples.thinned(groups, len(view.places))
            scale = self.marker_scale
            shapes = samples.dots(groups, view.places, self.sample_opacity, scale)
            shapes += samples.hollow(groups, data, self.places[len(data) :], scale)
            shapes += samples.names(data, view.places, 1 if self.is_large else 0.3)
            self.plot.steady.show_shapes(shapes)
        if (self._framed and self._framed[1] is view) or self.plot.dragging:
            return
        subject = data.title, data.features, view.names, self.is_large
        same = self._framed and self._framed[0] == subject and not view.follows_model
        if not (same and (self.tools.made is experiment.source or self._well_framed(self.places))):
            self.fit()
        elif self.tools.made is experiment.source:
            self._fit.show()
        self._framed = subject, view

    def _well_framed(self, places: Floats) -> bool:
        if not len(places):
            return False
        (low, high), (least, most) = self.plot.corners, bounds(places)
        filled = (most - least > LEAST_FILLED * (high - low)).any()
        return bool(filled and (low <= least).all() and (most <= high).all())

    def fit(self) -> None:
        places = at(bounds(self.places) if len(self.places) else [])
        if not self.scene.stale:
            places = at(places, self.landmarks())
        places = places if len(places) else at((0, 0), (1, 1))
        if self.plot.resumed is None:
            self._fit.hide()
        padding = 0.4 if len(self.places) <= samples.MOST_NAMED else 0.07
        self.plot.frame_points(places, padding, equal=not self.plot_axes.answer)

    def _tick_layers(self) -> None:
        for action, name in zip(self._layers.actions(), self.layers, strict=True):
            action.setChecked(hasattr(self, "scene") and self.shows(name))
            action.setEnabled(hasattr(self, "scene") and self.allows(name))

    def _switch(self, name: str) -> None:
        self.adjust(layers=self.scene.view.layers | {name: not self.shows(name)})

    def _grip_at(self, point: Floats) -> Grip | None:
        grips = self.grips() if self.fits else []
        found = self.plot.nearest(at([grip.place for grip in grips]), point, REACH * 0.7)
        return None if found is None else grips[found]

    def _focus_at(self, point: Floats) -> Focus | None:
        if grip := self._grip_at(point):
            return grip.focus
        return None if (k := self.plot.nearest(self.places, point)) is None else Focus("sample", k)

    def _hover(self, point: Floats | None) -> None:
        if point is None or not hasattr(self, "scene"):
            self.pointed.emit(None)
            return
        focus = None if self._is_asking else self._focus_at(point)  # It could give the place away.
        shape = Qt.CursorShape
        held = focus or self._grip_at(point)
        moving = shape.PointingHandCursor if held else shape.ArrowCursor
        aiming = self.tools.tool is not Tool.MOVE or self._is_asking
        self.plot.setCursor(shape.CrossCursor if aiming else moving)
        self.pointed.emit(focus)
        self.tools.hover(point)

    def _click(self, point: Floats) -> None:
        if hasattr(self, "scene") and self._is_asking:
            self.guessed.emit(tuple(point.tolist()))
        elif hasattr(self, "scene") and self.tools.tool is Tool.MOVE:
            self.choose(self._focus_at(point))

    def _grab(self, point: Floats) -> Drag | None:
        if not hasattr(self, "scene") or not self.can_drag() or self._is_asking:
            return None
        grip = self._grip_at(point) if self.tools.tool is Tool.MOVE else None
        if grip and self.scene.stale:  # Its weights may not fit the settings any more.
            return None
        if grip and (moved_to := grip.moved_to):
            gesture = object()
            return lambda to: self.edited.emit(moved_to(rounded(to, self.plot.pixel)), gesture)
        return self.tools.grab(point)
