"""Show a picture beside the same picture in the colours of the map's nodes."""

import numpy as np

from gui.plots.diagram import Diagram
from gui.plots.geometry import nearest
from gui.plots.shapes import Dots, Label, Picture, Shape, Tiles, at
from gui.som.highlight import focused_node, marked_nodes
from gui.widgets.job import Job
from gui.widgets.theme import look
from models.data.photo_colours import sampling_note
from models.language import N_, _, ngettext
from models.numeric import Floats, Ints
from models.run.experiment import Experiment
from models.som.learner import SomFrame
from models.som.palette import palette, pixel_winners
from models.working.focus import Focus

HEADING, GAP = 22, 12
MAP_SHARE = 0.17  # The map takes this share of the width.
FADED = 45  # This is the opacity, of 255, of the pixels that the marked node does not win.


def _opaque(colours: np.ndarray) -> np.ndarray:
    return np.insert(colours, 3, 255, axis=-1)


class PhotoView(Diagram[SomFrame]):
    key = "picture"
    title = N_("Picture")
    alone = True

    def __init__(self) -> None:
        super().__init__()
        self._job = Job[tuple[SomFrame, Ints]](self, self.redraw)
        self._boxes: list[Floats] = []
        self._nodes, self._tile = at([]), 0.0

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return experiment.data.photo is not None and experiment.data.is_colour

    def tables(self) -> list[str]:
        return ["weights"]

    def _redrawn(self) -> tuple[SomFrame, Ints] | None:
        """Return a frame with its pixels' winners. A large map's may lag a little behind."""
        frame = self.scene.frame
        question = frame.learner, frame.state.step, (stride := 2 if frame.transient else 1)
        self._job.answer(question, lambda: (frame, pixel_winners(frame, stride)), self.exported)
        latest = self._job.latest
        return latest if latest and latest[0].learner is frame.learner else None

    def shapes(self, width: float, height: float) -> list[Shape]:
        frame, c = self.scene.frame, look.colours
        assert frame.experiment.data.photo
        original = frame.experiment.data.photo.pixels
        size, middle = np.array(original.shape[1::-1]), width * MAP_SHARE
        size = size * max(min(((width - middle) / 2 - GAP, height - HEADING) / size), 0.001)
        top = (height + HEADING - size[1]) / 2
        corners = at(
            (width / 2 - middle / 2 - GAP - size[0], top), (width / 2 + middle / 2 + GAP, top)
        )
        self._boxes = [at(corner, corner + size) for corner in corners]
        is_smooth = bool(size[0] < 3 * original.shape[1])  # A tiny picture shows its pixels.
        shapes: list[Shape] = [
            Picture(self._boxes[0], _opaque(original), is_smooth, tag="original")
        ]
        shapes += self._map(
            np.array([width / 2, top + size[1] / 2]), np.array([middle, height - HEADING])
        )
        titles = [_("original"), _("map"), ""]
        if redrawn := self._redrawn():
            colours, winners = palette(redrawn[0]), redrawn[1]
            image = _opaque(colours)[winners]
            if (node := focused_node(self.scene)) is not None:
                image[winners != node, 3] = FADED
            shapes.append(Picture(self._boxes[1], image, is_smooth, tag="redrawn"))
            count = len(
                np.unique(colours[np.bincount(winners.ravel(), minlength=len(colours)) > 0], axis=0)
            )
            titles[2] = ngettext("in {count:,} colour", "in {count:,} colours", count).format(
                count=count
            )
        above_map = width / 2, self._nodes[:, 1].min() - self._tile / 2
        places = corners[0] + (size[0] / 2, 0), above_map, corners[1] + (size[0] / 2, 0)
        shapes += [
            Label(at(place), title, c.ink, 13, (0.5, 1), (0, -3), tag="title")
            for place, title in zip(places, titles, strict=True)
        ]
        said = [
            _("Each pixel takes the colour of its winner."),
            sampling_note(frame.experiment.source),
        ]
        said += [] if self.exported else [_("Point at a node to see its pixels.")]
        self.caption.say(" ".join(said))
        return shapes

    def _map(self, centre: Floats, room: Floats) -> list[Shape]:
        lattice, c = self.scene.frame.learner.lattice, look.colours
        span = np.ptp(lattice.places, axis=0)
        self._tile = tile = float(min(*(room / (span + 1.2)), 48))
        self._nodes = centre + (lattice.places - lattice.places.min(axis=0) - span / 2) * tile
        colours = _opaque(palette(self.scene.frame))
        shapes: list[Shape] = [Tiles(self._nodes, tile, colours, lattice.hexagonal, tag="tiles")]
        for node, colour, tag in [] if self.scene.frame.transient else marked_nodes(self.scene):
            shapes.append(Dots(at(self._nodes[node]), max(tile, 9), None, c.card, 5))
            shapes.append(Dots(at(self._nodes[node]), max(tile, 9), None, colour, 2.5, tag=tag))
        return shapes

    def focus_at(self, point: Floats) -> Focus | None:
        """Return the node under the pointer, or the winner of the pixel under it."""
        for low, high in self._boxes:
            if (low <= point).all() and (point < high).all() and self._job.latest:
                winners = self._job.latest[1]
                row, column = (((point - low) / (high - low))[::-1] * winners.shape).astype(int)
                return Focus("node", int(winners[row, column]))
        node = nearest(self._nodes, point, np.ones(2), self._tile * 0.72)
        return None if node is None else Focus("node", node)
