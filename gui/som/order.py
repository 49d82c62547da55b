"""This view shows the lattice beside the data, with the pull h as a hill over the winner."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QBoxLayout, QSizePolicy

from gui.plots import samples
from gui.plots.canvas import Canvas
from gui.plots.colour_scale import ColourScale
from gui.plots.plane import Drawing
from gui.plots.shapes import Label, Segments, Shape, at
from gui.som.highlight import Highlight, focused_node, highlight
from gui.som.hill import Hill
from gui.som.plane import SomPlane, node_size
from gui.widgets.controls import row
from gui.widgets.motion import Motion
from gui.widgets.theme import faded, look
from gui.widgets.view import Scene
from models.language import N_, _
from models.numeric import Floats, Ints
from models.run.experiment import Experiment
from models.som.learner import SomFrame
from models.som.settings import SomSettings
from models.working.digits import stated
from models.working.focus import Focus

MOST_SHADES = 10
EXPORTED_ASPECT = 1.7
HIDDEN_AT_FIRST = "trails", "trail", "classes", "clusters", "tour"  # They would hide the rows.


def _pull(scene: Scene[SomFrame]) -> Highlight:
    """Return the step's winner and its h. A chosen node, or else the middle one, may stand in."""
    if scene.pointed and scene.pointed.kind == "node":
        scene = replace(scene, pointed=None)  # Otherwise the hill would run from the pointer.
    learner, shown, node = scene.frame.learner, highlight(scene), focused_node(scene)
    if node is None and shown.winner is None and shown.x is not None:
        return replace(shown, h=np.zeros(len(learner.lattice)))  # No node has won yet.
    centre = next(j for j in (node, shown.winner, learner.lattice.middle) if j is not None)
    x = shown.x if centre == shown.winner else None
    return Highlight(x, centre, learner.h_around(centre, scene.frame.position.step))


class OrderView(SomPlane):
    key = "order"
    title = N_("Ordering")
    quiz_safe = False
    alone = True
    sample_opacity = 0.5
    layers: ClassVar = {
        name: layer._replace(default=layer.default and name not in HIDDEN_AT_FIRST)
        for name, layer in SomPlane.layers.items()
    }

    def __init__(self) -> None:
        super().__init__()
        self.canvas = Canvas()
        self._hill: Hill | None = None
        self.canvas.setAccessibleName(_("Lattice"))
        box = self.layout()
        assert isinstance(box, QBoxLayout)
        self._pair = row(spacing=12)
        box.insertLayout(box.indexOf(self.plot), self._pair, 1)
        box.removeWidget(self.plot)
        for part in (self.canvas, self.plot):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self._pair.addWidget(part, 1)
        self.canvas.resized.connect(self.redraw)
        self.canvas.hovered.connect(lambda point: self.pointed.emit(self._on_lattice(point)))
        self.canvas.clicked.connect(lambda point: self.choose(self._on_lattice(point)))

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        settings = experiment.settings_as(SomSettings)
        return settings.rule_class.uses_lattice and settings.nodes > 1

    def overflow(self) -> int:
        return max(round(EXPORTED_ASPECT * self.height()) - self.width(), 0)

    def shows_motion(self, motion: Motion) -> bool:
        return True

    def groups(self) -> list[samples.Group]:
        return samples.thinned(super().groups(), len(self.scene.experiment.data))

    def highlight(self) -> Highlight:
        return _pull(self.scene)

    def draw(self) -> None:
        way, is_wide = QBoxLayout.Direction, self.width() > self.height()
        self._pair.setDirection(way.LeftToRight if is_wide else way.TopToBottom)
        scene, shown = self.scene, self.highlight()
        h = np.asarray(shown.h)
        if motion := scene.motion:
            ends = (_pull(replace(scene, frame=end)).h for end in (motion.earlier, motion.later))
            h = np.array([1 - motion.share, motion.share]) @ np.array(list(ends))
        hill = self._hill = Hill(scene.frame.learner, h, *self.canvas.room)
        drawing = Drawing(hill.shapes(shown.winner, scene.frame.transient))
        size = float(np.clip(hill.spacing * 0.3, 2, 20))
        self.draw_map(drawing, hill.places, hill.edges, replace(shown, x=None), size)
        self.canvas.show_shapes([*drawing.under, *drawing.over, *self._title(shown.winner)])
        super().draw()

    def _title(self, centre: int | None) -> list[Shape]:
        if centre is None:
            return []
        frame, width = self.scene.frame, self.canvas.room[0]
        text = _("Height: h if node {number} won")
        if centre == highlight(self.scene).winner:
            text = _("Height: h as node {number} wins")
        text = text.format(number=centre + 1)
        if frame.learner.settings.first_radius:
            text += ", " + stated("σ", frame.rates["radius"], self.scene.view.digits)
        size = float(np.clip(width / 26, 8, 15))
        return [Label(at((width / 2, 2)), text, look.colours.ink, size, (0.5, 0), tag="title")]

    def overlay(self) -> Drawing:
        drawing = super().overlay()
        text = _("Nodes on the hill move together, and a wider hill draws more of them into order.")
        if not self.scene.frame.learner.settings.has_neighbours:
            text = _("Only the winner moves, so nothing keeps lattice neighbours together.")
        drawing.remarks.insert(0, text)
        drawing.remarks += samples.thinning_remarks(len(self.scene.experiment.data))
        return drawing

    def _node_size(self, count: int) -> float:
        return super()._node_size(count) if self.is_large else min(node_size(count), 7)

    def mesh(self, places: Floats, edges: Ints) -> list[Shape]:
        """Give each row a colour of its own. A single chain changes its colour along the way."""
        lattice, (first, second) = self.scene.frame.learner.lattice, edges.T
        if 1 in (lattice.rows, lattice.columns):
            along, shares = first >= 0, first / len(lattice)
        else:
            rows = first // lattice.columns
            along, shares = rows == second // lattice.columns, rows / (lattice.rows - 1)
        shades = np.where(along, (shares * (MOST_SHADES - 1)).round(), -1)
        colours = ColourScale.between(-0.4, 1.2).of(np.linspace(0, 1, MOST_SHADES)).tolist()
        width = 1 if not self.is_large or len(places) > 900 else 3 if len(places) <= 150 else 2
        return [
            Segments(at(places[edges[~along]]), faded(look.colours.muted, 0.7), tag="mesh"),
            *(
                Segments(at(places[edges[shades == shade]]), QColor(*colour), width, tag="rows")
                for shade, colour in enumerate(colours)
            ),
        ]

    def _on_lattice(self, point: Floats | None) -> Focus | None:
        return self._hill.focus_at(point) if self._hill and point is not None else None
