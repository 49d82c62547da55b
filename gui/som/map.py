"""The lattice itself, with the winner and the chosen node marked on it."""

from html import escape

from PySide6.QtWidgets import QBoxLayout

from gui.plots.diagram import Diagram
from gui.plots.geometry import nearest
from gui.plots.shapes import Dots, Shape, at
from gui.som.map_styles import FACES, Sheet, faces_for
from gui.som.spotlight import about_node, focused_node, spotlight
from gui.widgets.controls import Combo, boxed, column
from gui.widgets.theme import look
from models.language import N_, _
from models.numeric import Floats
from models.run.snapshot import Focus
from models.som.learner import SomFrame


class MapView(Diagram[SomFrame]):
    key = "map"
    title = N_("Map")

    def __init__(self) -> None:
        super().__init__()
        self.faces = Combo(_("What the map shows"), self._show_face, letters=13)
        self.faces.setObjectName("tool")
        self.faces.setMaximumWidth(look.px(190))
        self._aside = boxed(column(self.faces, self.caption, None, spacing=4))
        self.box.addWidget(self._aside)
        self.box.setStretch(0, 1)
        self._sheets: list[Sheet] = []

    def shapes(self, width: float, height: float) -> list[Shape]:
        scene, c = self.scene, look.colours
        direction = QBoxLayout.Direction
        self.box.setDirection(direction.TopToBottom if self.roomy else direction.LeftToRight)
        self._aside.setMaximumWidth(2**20 if self.roomy else look.px(170))
        self._aside.setMinimumWidth(0 if self.roomy else min(look.px(170), self.width() // 2))
        offered = faces_for(scene.frame.experiment.data)
        chosen = scene.view.map if scene.view.map in offered else offered[0]
        self.faces.setVisible(self.interactive)
        self.faces.offer([(name, _(FACES[name][0])) for name in offered], chosen)
        face = FACES[chosen][1](scene, width, height)
        self._sheets, shapes, caption = face.sheets, list(face.shapes), face.caption
        node = focused_node(scene)
        for marked, colour, tag in (
            (spotlight(scene).winner, c.accent, "winner"),
            (node, c.ink, "focus"),
        ):
            if marked is not None:
                places = at([sheet.places[marked] for sheet in face.sheets])
                size = max(face.sheets[0].size * 1.02, 9)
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
        for sheet in self._sheets:
            if (node := nearest(sheet.places, point, at((1, 1))[0], sheet.size * 0.72)) is not None:
                return Focus("node", node)
        return None

    def _show_face(self, name: str) -> None:
        self.adjust(map=name)
