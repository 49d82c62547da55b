"""This view draws the lattice itself, and marks the winner and the chosen node on it."""

from html import escape

import numpy as np
from PySide6.QtWidgets import QBoxLayout

from gui.plots.diagram import Diagram
from gui.plots.geometry import nearest
from gui.plots.shapes import Dots, Shape, at
from gui.som.clusters import MOST_OFFERED
from gui.som.grouping import Grouping
from gui.som.highlight import (
    feature_title,
    focused_chain,
    focused_node,
    marked_nodes,
    node_summary,
    node_tip,
)
from gui.som.map_area import MapArea, MapDrawing, Placement
from gui.som.map_planes import ONE_PLANE, chosen_feature, one_plane
from gui.som.map_styles import STYLES, styles_for
from gui.widgets.controls import Combo, FlowLayout, boxed, column
from gui.widgets.names import clusters_text, shortened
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
        self.grouping = Grouping(self)
        self.styles = Combo(_("What the map shows"), self._show_style, letters=13)
        self.features = Combo(_("Which component plane"), self._show_style, letters=13)
        self.counts = Combo(_("Number of clusters"), self._group, letters=11)
        combos = self.styles, self.features, self.counts
        for combo in combos:
            combo.setObjectName("tool")
        self._bar = boxed(FlowLayout(*combos))
        self._aside = boxed(column(self._bar, self.caption, None, spacing=4))
        self.box.addWidget(self._aside)
        self.box.setStretch(0, 1)
        self._placements: list[Placement] = []

    def shapes(self, width: float, height: float) -> list[Shape]:
        scene, c = self.scene, look.colours
        beside = self.caption.beside = not self.is_large and self.width() > 1.4 * self.height()
        direction = QBoxLayout.Direction
        self.box.setDirection(direction.LeftToRight if beside else direction.TopToBottom)
        self._aside.setMaximumWidth(look.px(170) if beside else 2**20)
        self._aside.setMinimumWidth(min(look.px(170), self.width() // 2) if beside else 0)
        self.grouping.update()
        clusters = self.grouping.clusters
        drawing = self._draw_style(MapArea(scene, width, height, clusters))
        self._placements, shapes = drawing.placements, list(drawing.shapes)
        caption = " ".join([drawing.caption, *self.grouping.remarks])
        if clusters is not None:
            shapes += [line for each in self._placements for line in each.borders(clusters)]
            shapes += self._placements[0].badges(clusters) if len(self._placements) == 1 else []
        self.setToolTip(node_tip(scene, clusters))
        if len(chosen := scene.marked_samples):
            scores = filter(None, (scene.frame.training, scene.frame.test))
            winners = np.hstack([np.asarray(score.predicted.winners) for score in scores])
            for each in drawing.placements:
                places = each.places[np.unique(winners[chosen])]
                shapes.append(Dots(places, each.size * 0.9, None, c.error, 3, tag="marked"))
        if len(chain := focused_chain(scene)[0]):
            for each in drawing.placements:
                shapes.append(
                    Dots(each.places[chain], each.size * 0.9, None, c.error, 3, tag="chain")
                )
        for marked, colour, tag in marked_nodes(scene):
            places = at([placement.places[marked] for placement in drawing.placements])
            size = max(drawing.placements[0].size * 1.02, 9)
            shapes.append(Dots(places, size, None, c.card, 5))
            shapes.append(Dots(places, size, None, colour, 2.5, tag=tag))
        if (node := focused_node(scene)) is not None:
            listed = escape(node_summary(scene.frame, node, 24 if self.is_large else 10))
            caption = f"{caption}<br>{listed}" if self.is_large else listed
        self.caption.say(caption)
        return shapes

    def _draw_style(self, area: MapArea) -> MapDrawing:
        """Draw the map in the chosen style, and offer the others."""
        features, settings = len(area.frame.experiment.data.features), area.frame.learner.settings
        offered, chosen = styles_for(area.frame), self.scene.view.map
        feature = chosen_feature(chosen, features)
        style = "planes" if chosen.startswith(ONE_PLANE) else chosen
        style = style if style in offered else offered[0]
        self._bar.setVisible(self.interactive)
        self.styles.offer([(name, _(STYLES[name][0])) for name in offered], style)
        self.features.setVisible(style == "planes")
        if style == "planes":
            titles = (shortened(feature_title(area.frame, i), 40) for i in range(features))
            each = [(f"{ONE_PLANE}{number}", title) for number, title in enumerate(titles, 1)]
            current = style if feature is None else chosen
            self.features.offer([(style, _("All features")), *each], current)
        counts = sorted({0, *range(2, min(settings.nodes, MOST_OFFERED) + 1), settings.clusters})
        self.counts.setVisible(self.is_large and len(counts) > 1)
        self.counts.offer([(count, clusters_text(count)) for count in counts], settings.clusters)
        return STYLES[style][1](area) if feature is None else one_plane(area, feature)

    def _group(self, count: int) -> None:
        self.edited.emit(self.scene.experiment.edited({"clusters": count}), None)

    def focus_at(self, point: Floats) -> Focus | None:
        for placement in self._placements:
            node = nearest(placement.places, point, np.ones(2), placement.size * 0.72)
            if node is not None:
                return Focus("node", node)
        return None

    def _show_style(self, name: str) -> None:
        self.adjust(map=name)
