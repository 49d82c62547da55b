"""The lattice itself, with the winner and the chosen node marked on it."""

from dataclasses import replace
from html import escape

from PySide6.QtWidgets import QBoxLayout

from gui.plots.diagram import Diagram
from gui.plots.geometry import nearest
from gui.plots.shapes import Dots, Shape, at
from gui.som.map_styles import STYLES, Placement, styles_for
from gui.som.spotlight import about_node, focused_node, spotlight
from gui.widgets.controls import Combo, boxed, column
from gui.widgets.theme import look
from models.language import N_, _
from models.numeric import Floats
from models.som.learner import SomFrame
from models.working.focus import Focus


class MapView(Diagram[SomFrame]):
    key = "map"
    title = N_("Map")

    def __init__(self) -> None:
        super().__init__()
        self.styles = Combo(_("What the map shows"), self._show_style, letters=13)
        self.styles.setObjectName("tool")
        self.styles.setMaximumWidth(look.px(190))
        self._aside = boxed(column(self.styles, self.caption, None, spacing=4))
        self.box.addWidget(self._aside)
        self.box.setStretch(0, 1)
        self._placements: list[Placement] = []

    def shapes(self, width: float, height: float) -> list[Shape]:
        scene, c = self.scene, look.colours
        direction = QBoxLayout.Direction
        self.box.setDirection(direction.TopToBottom if self.roomy else direction.LeftToRight)
        self._aside.setMaximumWidth(2**20 if self.roomy else look.px(170))
        self._aside.setMinimumWidth(0 if self.roomy else min(look.px(170), self.width() // 2))
        offered = styles_for(scene.frame.experiment.data)
        chosen = scene.view.map if scene.view.map in offered else offered[0]
        self.styles.setVisible(self.interactive)
        self.styles.offer([(name, _(STYLES[name][0])) for name in offered], chosen)
        drawing = STYLES[chosen][1](scene, width, height)
        self._placements, shapes, caption = (
            drawing.placements,
            list(drawing.shapes),
            drawing.caption,
        )
        node = focused_node(scene)
        for marked, colour, tag in (
            (spotlight(scene).winner, c.accent, "winner"),
            (node, c.ink, "focus"),
        ):
            if marked is not None:
                places = at([placement.places[marked] for placement in drawing.placements])
                size = max(drawing.placements[0].size * 1.02, 9)
                shapes += [
                    Dots(places, size, None, c.card, 5),
                    Dots(places, size, None, colour, 2.5, tag=tag),
                ]
        if node is not None:
            listed = escape(about_node(scene.frame, node, 24 if self.roomy else 10))
            caption = f"{caption}<br>{listed}" if self.roomy else listed
        self.caption.say(caption)
        return shapes

    def focus_at(self, point: Floats) -> Focus | None:
        for placement in self._placements:
            if (
                node := nearest(placement.places, point, at((1, 1))[0], placement.size * 0.72)
            ) is not None:
                return Focus("node", node)
        return None

    def _show_style(self, name: str) -> None:
        self.adjusted.emit(replace(self.scene.view, map=name))
