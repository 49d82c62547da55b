"""Raise the samples by their derived inputs, to where a flat plane can part them."""

import numpy as np

from gui.plots import samples
from gui.plots.axes import PlotAxes, plot_axes
from gui.plots.curved import Ground, ground
from gui.plots.geometry import bounds, rectangle
from gui.plots.shapes import Dots, Polygon, Segments, Shape, Slanted, key
from gui.plots.space import CORNERS, Space
from gui.widgets.morph import Morph
from gui.widgets.theme import faded, look
from gui.widgets.view import FrameT
from models.data.lifting import lifting
from models.language import N_, _
from models.numeric import Floats
from models.run.experiment import Experiment
from models.run.scores import UNKNOWN

THREADS, PIECES = 9, 28  # The sheet has this many threads each way, of this many pieces.
MOST_STEMS = 40


class Lift(Space[FrameT]):
    """The box has x₁ across, the height upwards and x₂ in depth. A subclass gives the `planes`."""

    key = "lift"
    title = N_("Lift")
    animates = True

    def __init__(self) -> None:
        super().__init__()
        help = _("Raise the samples from the flat plane, or lower them again.")
        self.morph = Morph(self, "lift", _("Height"), help, glides_in=True)
        self.bars.insertWidget(0, self.morph)

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return bool(experiment.settings.derived_inputs)

    def plane_name(self) -> str:
        return _("decision plane") if self._has_depth else _("boundary")

    @property
    def _has_depth(self) -> bool:
        return bool(self.scene.frame.learner.x.shape[1] == 2)

    def angles(self) -> tuple[int, int]:
        """One feature and its height are a flat picture, which is seen from the front."""
        return super().angles() if self._has_depth else (180, 90)

    def zoom(self, width: float, height: float) -> Floats:
        wide, tall = (
            (width / 4.1, height / 3.45) if self._has_depth else (width / 3.1, height / 2.9)
        )
        return np.array([min(wide, 1.5 * tall), min(tall, 1.2 * wide)])

    def _look(self) -> Floats:
        frame, self._raised = self.scene.frame, self.morph.follow([_("Flat"), _("Raised")])
        learner, flat = frame.learner, plot_axes(frame.experiment, self.scene.view, 2)
        projection, unit = lifting(self.planes(), learner.x.shape[1])
        titles = list(map(learner.settings.derived_title, learner.settings.derived_inputs))
        self._height = titles[0].replace(" ", "") if len(titles) == 1 else "∑"
        places, self._tests = (
            np.nan_to_num(projection.project(learner.extended(x)))
            for x in (learner.x, learner.test_x)
        )
        names = flat.names[0], self._height, flat.names[1]
        units = flat.readings[0], (0.0, unit), flat.readings[1]
        self.plot_axes = PlotAxes(projection, places, names, units=units)
        extent = bounds(np.vstack([places, self._tests]) if len(places) else CORNERS)
        extent[:, 1] = min(extent[0, 1], 0), max(extent[1, 1], 0)  # The flat plane is in view.
        return extent

    def to_canvas(self, places: Floats) -> Floats:
        return super().to_canvas(places * (1, self._raised, 1))

    def _on_sheet(self, flat: Floats) -> Floats:
        return self.plot_axes.projection.project(self.ground.inputs_at(flat))

    @property
    def ground(self) -> Ground:
        corners = (self.centre + np.outer([-1, 1], self.half))[:, ::2]
        return ground(self.scene.frame.learner, corners)

    def _in_box(self, segments: Floats) -> Floats:
        """Return the segments that lie within the box's height as they are drawn."""
        above = np.abs(segments[:, 1] * self._raised - self.centre[1]) > self.half[1]
        return segments.compress(np.repeat(~(above[::2] | above[1::2]), 2), axis=0)

    def _sheet(self) -> list[Shape]:
        """Draw the raised plane of the features as a net, in the colour of each part's class."""
        (left, front), (right, back) = self.ground.corners
        if self._has_depth:
            pieces = PIECES // 2 if self.scene.frame.transient else PIECES
            along = np.repeat(np.linspace(0, 1, pieces + 1), 2)[1:-1]
            one_way = np.stack(np.meshgrid(along, np.linspace(0, 1, THREADS)), axis=-1)
            shares = np.vstack([one_way, one_way[..., ::-1]]).reshape(-1, 2)
        else:
            shares = np.outer(np.repeat(np.linspace(0, 1, 8 * PIECES), 2)[1:-1], (1, 0))
        flat = shares * (right - left, back - front) + (left, front)
        sides = np.repeat(self.ground.answers_at(self.scene.drawn, (flat[::2] + flat[1::2]) / 2), 2)
        net, c = self._on_sheet(flat), look.colours
        opacity, width = (0.5, 1) if self._has_depth else (0.7, 2)
        return [
            Segments(
                self.to_canvas(self._in_box(net[sides == side])),
                faded(c.neutral if side == UNKNOWN else c.of_class(side), opacity),
                width,
                tag="sheet",
            )
            for side in np.unique(sides).tolist()
        ]

    def backdrop(self) -> list[Shape]:
        """Draw the flat plane with its regions, each sample's stem, and the raised sheet."""
        c, ground, places = look.colours, self.ground, self.plot_axes.places
        floor = self.to_canvas(np.insert(rectangle(ground.corners), 1, 0, axis=1))
        coarse = self.scene.frame.transient
        shapes: list[Shape] = [
            Slanted(floor, ground.regions(self.scene.drawn, 1 + coarse), tag="regions"),
            Polygon(floor, None, c.neutral),
            *self._sheet(),
        ]
        if len(places) <= MOST_STEMS:
            stems = self.to_canvas(np.stack([places * (1, 0, 1), places], axis=1))
            shapes += [
                Segments(stems, c.muted, 1.4, True, tag="stems"),
                Dots(stems[::2], 5, c.muted),
            ]
        return shapes

    def solids(self) -> tuple[list[Shape], list[str]]:
        c, flat = look.colours, self.ground.curve(self.planes())
        faces = self.faces()
        fill, outline = faded(c.neutral, 0.4 * self._raised), faded(c.ink, 0.7 * self._raised)
        shapes: list[Shape] = [
            Polygon(
                self.to_canvas(face), fill, outline, 1.5 if self._has_depth else 2.6, tag="plane"
            )
            for face in faces
        ]
        shadow = self.to_canvas(np.insert(flat, 1, 0, axis=1))
        cut = self.to_canvas(self._in_box(self._on_sheet(flat)))
        if self._has_depth:
            shapes += [
                Segments(shadow, faded(c.ink, 0.4), 1.6, tag="shadow"),
                Segments(cut, c.ink, 3, tag="cut"),
            ]
        else:
            shapes += [
                Dots(shadow[:1000], 7, c.muted, tag="shadow"),
                Dots(cut, 9, c.ink, tag="cut"),
            ]
        keys = [self.key_of(faces, self.plane_name())] if self._raised else []
        keys.append(key("━" if self._has_depth else "●", c.ink, _("its cut through the net")))
        shapes.append(self.wrong_rings(self.scene.frame.metrics.wrong))
        keys.append(samples.wrong_key())
        return shapes, keys

    def remarks(self) -> list[str]:
        if not self._raised:
            return [_("Laid flat, the cut is all that is left: press Raised to see what makes it.")]
        text = _("With each sample raised to {height}, a flat cut is enough to draw a curve below.")
        if not self._has_depth:
            text = _(
                "With each sample raised to {height}, one straight line can cut at several places."
            )
        if len(self.scene.frame.learner.settings.derived_inputs) > 1:
            return [text.format(height=_("the weighted sum of its derived inputs"))]
        return [text.format(height=self._height)]
