"""Find the curves and the regions that derived inputs give units on the plane of the features."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from gui.plots.colour_scale import rgba
from gui.plots.geometry import contours
from gui.plots.regions import TINT
from gui.widgets.theme import faded, look
from models.data.derived import extended
from models.data.planes import side_leads
from models.numeric import Floats, Ints
from models.run.learner import AnyLearner
from models.run.timeline import AnyFrame

POINTS = 80  # The grid has this many along each side.


class Ground:
    """This is a grid between two corners, with the inputs at its points."""

    def __init__(self, derived: Sequence[str], features: int, corners: Floats) -> None:
        self._derived, self._features, self.corners = derived, features, corners
        across, up = np.linspace(corners[0], corners[1], POINTS).T
        self.points = np.stack(np.meshgrid(across, up), axis=-1)
        self._inputs = self.inputs_at(self.points.reshape(-1, 2))
        self._known_curve = lru_cache(maxsize=16)(self._curve)  # A trail repeats its curves.

    def inputs_at(self, places: Floats) -> Floats:
        return extended(places[:, : self._features], self._derived)

    def _leads(self, planes: Floats) -> Floats:
        return side_leads(planes, self._inputs).reshape(-1, POINTS, POINTS)

    def curve(self, planes: Floats, level: float = 0) -> Floats:
        """Return the boundary as segments, or the curve on which one unit's sum is `level`."""
        return self._known_curve(tuple(map(tuple, planes.tolist())), level)

    def _curve(self, planes: tuple[tuple[float, ...], ...], level: float) -> Floats:
        sides = self._leads(np.array(planes))[:-1]  # The last side's border belongs to the others.
        return np.concatenate([contours(self.points, lead, [level]) for lead in sides])

    def answers_at(self, frame: AnyFrame, places: Floats) -> Ints:
        return frame.classes_of(places[:, : self._features])

    def regions(self, frame: AnyFrame, stride: int = 1) -> np.ndarray:
        """Return an image of the model's answers. Where it is undecided, the image is blank."""
        count, c = max(len(frame.learner.data.classes), 2), look.colours
        colours = np.array([*(rgba(faded(c.of_class(j), TINT)) for j in range(count)), [0] * 4])
        points = self.points[::stride, ::stride]
        answers = self.answers_at(frame, points.reshape(-1, 2)).reshape(points.shape[:2])
        return np.asarray(colours.astype(np.uint8)[answers])


def ground(learner: AnyLearner, corners: Floats) -> Ground:
    """Return the grid for a view. It is made anew only when the view or the inputs have changed."""
    derived = tuple(learner.settings.derived_inputs)
    return _cached_ground(derived, learner.x.shape[1], *corners.ravel().tolist())


@lru_cache(maxsize=4)
def _cached_ground(derived: tuple[str, ...], features: int, *corners: float) -> Ground:
    return Ground(derived, features, np.reshape(corners, (2, 2)))
