"""Draw three features as a box that can be turned. It needs no OpenGL."""

import itertools
from dataclasses import replace

import numpy as np

from gui.plots import samples
from gui.plots.axes import AxisChooser, PlotAxes, plot_axes
from gui.plots.colour_scale import range_ends
from gui.plots.diagram import Diagram
from gui.plots.geometry import bounds, cut_box, half_plane, nearest
from gui.plots.shapes import Dots, Label, Segments, Shape, at, key
from gui.widgets.controls import FlowLayout, Slider, boxed, label, row
from gui.widgets.names import axis_symbol, shortened
from gui.widgets.theme import faded, look
from gui.widgets.view import FrameT
from models.language import N_, _
from models.numeric import Floats, Mask
from models.run.experiment import Experiment
from models.working.focus import Focus

MOST_HELD = 40
MOST_CLASSES = 12  # Borders are drawn between this many classes.
CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit])


class Space(Diagram[FrameT]):
    key = "space"
    title = N_("3-D")

    def __init__(self) -> None:
        super().__init__()
        self.axes = AxisChooser(self, 3)
        self.turn, self.tilt = Slider(_("Turn"), 361), Slider(_("Tilt"), 181)
        for slider in (self.turn, self.tilt):
            slider.setFixedWidth(look.px(64))
            slider.actionTriggered.connect(self._slid)
        turning = label(_("Turn"), "muted"), self.turn, label(_("Tilt"), "muted"), self.tilt
        self._bar = boxed(FlowLayout(*self.axes.widgets, boxed(row(*turning))))
        self.bars = row(self._bar)
        self.box.insertLayout(0, self.bars)
        self.canvas.dragged.connect(self._drag)
        self._drawn, self._dots = np.zeros(0, dtype=np.intp), at([])

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return len(experiment.data.features) >= 3

    def solids(self) -> tuple[list[Shape], list[str]]:
        """Return the model's shapes and their legend."""
        raise NotImplementedError

    def backdrop(self) -> list[Shape]:
        """Return the shapes that lie behind all samples."""
        return []

    def planes(self) -> Floats:
        """Return a row with the bias and the weights of each unit whose boundary is drawn."""
        return np.zeros((0, 1))

    def _seen(self, plane: Floats) -> tuple[float, Floats]:
        return self.plot_axes.projection.cut(plane[0], plane[1:])

    def face(self, plane: Floats, shift: float = 0) -> Floats:
        """Return the corners, in order, of the part of a plane that lies within the box."""
        bias, normal = self._seen(plane)
        face = cut_box((self.centre + CORNERS * self.half)[EDGES], bias + shift, normal)
        along = np.delete(face / self.half, np.abs(normal * self.half).argmax(), axis=1)
        return face[np.argsort(np.arctan2(*(along - along.sum(axis=0) / max(len(face), 1)).T))]

    def faces(self) -> list[Floats]:
        """Return one unit's plane, or else where two units' sums are equal and none is larger."""
        if len(planes := self.planes()) == 1:
            return [self.face(planes[0])]
        if len(planes) > MOST_CLASSES:
            return []
        faces = []
        for pair in itertools.combinations(range(len(planes)), 2):
            face = self.face(planes[pair[0]] - planes[pair[1]])
            for other in np.delete(planes, pair, axis=0):
                face = half_plane(face, *self._seen(planes[pair[0]] - other))
            faces.append(face)
        return faces

    def key_of(self, faces: list[Floats], name: str) -> str:
        text = name if any(map(len, faces)) else _("{name}: out of view").format(name=name)
        return key("▱", look.colours.ink, text)

    def in_front(self, places: Floats) -> Mask:
        """Return which of these places lie in front of the model's shapes."""
        if len(planes := self.planes()) != 1:
            return np.full(len(places), len(planes) > 1)
        bias, normal = self._seen(planes[0])
        towards_us = -(normal * self.half) @ self.camera[2]
        return np.asarray((bias + places @ normal) * towards_us >= 0)

    def angles(self) -> tuple[int, int]:
        return self.scene.view.angles

    def zoom(self, width: float, height: float) -> Floats:
        """Return the pixels to half a side of the box, across and down."""
        return np.full(2, min(width, height) / 3.7)

    def remarks(self) -> list[str]:
        remarks = [_("Drag to turn it.")]
        if len(self.scene.frame.learner.data.features) > 3 and not self.plot_axes.follows_model:
            remarks.append(_("The other features are left out, and held at their means."))
        return remarks

    def groups(self) -> list[samples.Group]:
        return samples.grouped(self.scene.frame.experiment)

    def true_view(self) -> str:
        """Return the title of a view with every sample on its true side, if the model needs one."""
        return ""

    def true_axes(self) -> PlotAxes:
        raise NotImplementedError

    def _look(self) -> Floats:
        """Choose the outlook, and return the bounds of the samples in it."""
        frame, view = self.scene.frame, self.scene.view
        if self.true_view() and not view.chose_axes:
            self.plot_axes = self.true_axes()
        else:
            self.plot_axes = plot_axes(frame.experiment, view, 3)
        self._tests = self.plot_axes.test_places(frame.experiment)
        places = np.vstack([self.plot_axes.places, self._tests])
        return bounds(places if len(places) else CORNERS)

    def wrong_rings(self, wrong: Mask) -> Shape:
        places = self.to_canvas(self.plot_axes.places[samples.ringed(wrong)])
        return samples.rings(places, len(wrong) * (1 if self.is_large else 8), "wrong")

    def to_canvas(self, places: Floats) -> Floats:
        return self._from_box((places - self.centre) / self.half)

    def _from_box(self, points: Floats) -> Floats:
        return at(points @ self.camera[:2].T * self._zoom + self._middle)

    def shapes(self, width: float, height: float) -> list[Shape]:
        extent = self._look()
        low, high = extent / 2
        scene, view, c = self.scene, self.plot_axes, look.colours
        self._bar.setVisible(self.is_large and self.interactive and all(view.names))
        self.axes.offer(scene.frame.experiment, scene.view, self.true_view())
        self.centre, self.half = low + high, np.where(high > low, (high - low) * 1.15, 1.0)
        self.turn.setValue(self.angles()[0])
        self.tilt.setValue(self.angles()[1])
        turn, tilt = np.radians([self.turn.value() - 180, self.tilt.value() - 90])
        right = np.array([np.cos(turn), 0, -np.sin(turn)])
        away = np.array([np.sin(turn), 0, np.cos(turn)])
        up = np.array([0, np.cos(tilt), 0]) + np.sin(tilt) * away
        self.camera = np.array([right, -up, np.cross(right, up)])  # The last points away.
        self._zoom = self.zoom(width, height + 20 * self.is_large)
        self._middle = np.array([width, height]) / 2
        data, groups = scene.frame.experiment.data, self.groups()
        drawn = samples.thinned(groups, len(data))
        chosen = np.concatenate([self._drawn[:0], *(group.members for group in drawn)])
        every = np.vstack([view.places, self._tests])
        self._drawn = np.concatenate([chosen, np.arange(len(data), len(every))])
        self._dots = self.to_canvas(every[self._drawn])
        places, front = np.zeros((len(data), 2)), np.zeros(len(data), dtype=bool)
        places[chosen], tests = np.split(self._dots, [len(chosen)])
        front[chosen] = self.in_front(view.places[chosen])
        solids, keys = self.solids()

        def dots(mask: Mask) -> list[Shape]:
            parts = [replace(g, members=g.members[mask[g.members]]) for g in drawn]
            return samples.dots(parts, places, scale=self.marker_scale)

        box = Segments(self._from_box(CORNERS[EDGES.ravel()]), faded(c.neutral, 0.55))
        shapes = [box, *self._axes(view, extent), *self.backdrop()]
        shapes += samples.marks(self.to_canvas(every[scene.marked_samples]), len(data))
        if (k := scene.focused("sample", len(every))) is not None:
            place = self.to_canvas(every[k])
            shapes.append(samples.halo(place, samples.dot_size(len(data)), "focus"))
        shapes += [*dots(~front), *solids, *dots(front)]
        if len(data) <= MOST_HELD:  # The pen's marks hold on to these.
            shapes.append(Dots(places, samples.dot_size(len(data)), None, tag="sample"))
        shapes += samples.hollow(groups, data, tests, self.marker_scale)
        shapes += samples.names(data, places) if self.is_large else []
        keys = samples.keys(groups) + samples.hollow_keys(data) + keys
        remarks = self.remarks() + samples.thinning_remarks(len(data))
        self.caption.explain(keys, remarks, self.is_large)
        return shapes

    def _axes(self, view: PlotAxes, extent: Floats) -> list[Shape]:
        """Return the axes, each with its name and the lowest and highest value of the samples."""
        shapes: list[Shape] = []
        for axis, name in enumerate(view.names):
            if not name:
                continue
            along = np.eye(3)[axis]
            starts = CORNERS[CORNERS[:, axis] < 0]
            middles = self._from_box(starts + along)
            start = starts[(-middles[:, 0] if axis == 1 else middles[:, 1]).argmax()]
            outwards = (start + along) * 0.16
            ends = self._from_box(np.array([start, start + 2 * along]))
            shapes.append(Segments(ends, look.colours.muted))
            place = self._from_box(start + along + 1.8 * outwards)
            text = shortened(name.split(" (")[0], 18) if self.is_large else axis_symbol(name)
            shapes.append(Label(place, text, look.colours.ink, backed=True, rank=2, orbits=(8,)))
            offset, unit = view.readings[axis]
            low, high = extent[:, axis]
            lowest, highest = range_ends(offset + unit * low, offset + unit * high)
            for end, value in {low: lowest, high: highest}.items() if self.is_large else ():
                share = (end - self.centre[axis]) / self.half[axis]
                place = self._from_box(start + (1 + share) * along + outwards * 0.7)
                shapes.append(Label(place, value, look.colours.muted, 10, orbits=(5,), tag="end"))
        return shapes

    def focus_at(self, point: Floats) -> Focus | None:
        found = nearest(self._dots, point, np.ones(2), 10)
        return None if found is None else Focus("sample", int(self._drawn[found]))

    def _click(self, point: Floats) -> None:
        if self.focus_at(point):
            super()._click(point)

    def _drag(self, by: Floats) -> None:
        turn, tilt = self.turn.value() + round(by[0] * 0.7), self.tilt.value() + round(by[1] * 0.7)
        self.adjust(angles=(turn % 360, min(max(tilt, 0), 180)))

    def _slid(self) -> None:
        self.adjust(angles=(self.turn.sliderPosition(), self.tilt.sliderPosition()))
