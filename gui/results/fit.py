"""Plot each sample's output against its target."""

import numpy as np

from gui.plots import samples
from gui.plots.canvas import Plot
from gui.plots.geometry import bounds
from gui.plots.shapes import Dots, Segments, Shape, at, key, legend
from gui.widgets.theme import faded, look
from gui.widgets.view import AnyScene
from models.language import _
from models.numeric import Floats
from models.run.scores import Score
from models.working.focus import Focus

MOST_DRAWN = 2000


def _pairs(score: Score | None) -> Floats:
    """Return a target and an output for each row and each output unit."""
    if score is None or score.targets is None or score.predicted.values is None:
        return np.zeros((0, 1, 2))
    return np.stack([score.targets, score.predicted.values], axis=-1)


class FitPlot(Plot):
    def __init__(self) -> None:
        super().__init__(_("Output against target"))
        self.setMouseEnabled(False, False)
        self._places, self._rows = at([]), np.zeros(0, dtype=np.intp)

    def show_scene(self, scene: AnyScene, is_large: bool) -> str:
        """Draw the scene, and return its legend."""
        c, parts = look.colours, (_pairs(scene.frame.training), _pairs(scene.frame.test))
        count, places = len(parts[0]), at(*parts)
        rows = np.arange(len(places)) // parts[0].shape[1]
        known = np.flatnonzero(np.isfinite(places).all(axis=1))
        known = known[:: len(known) // MOST_DRAWN + 1]
        self._places, self._rows = places, rows = places[known], rows[known]
        extent = bounds(places if len(places) else at((0, 0), (1, 1)))
        diagonal = at((extent.min(),) * 2, (extent.max(),) * 2)
        self.name_axes(_("target"), _("output"), is_large)
        self.frame_points(diagonal, 0.08, equal=False)
        size = min(samples.dot_size(count), 9)
        chosen = rows == scene.focused("sample", count + len(parts[1]))
        shapes: list[Shape] = [
            *(samples.halo(place, size, "focus") for place in places[chosen]),
            Segments(diagonal, c.ink, 1.5, tag="diagonal"),
            Dots(places[rows < count], size, faded(c.positive, 0.8), tag="samples"),
            Dots(places[rows >= count], size, c.card, c.muted, 1.5, "d", tag="test"),
        ]
        self.over.show_shapes(shapes)
        keys = [key("●", c.positive, _("sample")), key("━", c.ink, _("output = target"))]
        return legend(
            keys + samples.hollow_keys(scene.frame.learner.data) * (rows >= count).any().item()
        )

    def sample_at(self, point: Floats) -> Focus | None:
        found = self.nearest(self._places, point)
        return None if found is None else Focus("sample", int(self._rows[found]))
