"""The map on the data plane."""

from functools import partial
from typing import ClassVar

import numpy as np

from gui.plots import samples
from gui.plots.axes import outlook
from gui.plots.geometry import common_part, rectangle
from gui.plots.plane import DataPlane, Drawing, Grip, Switchable
from gui.plots.shapes import Dots, Polygon, Segments, Text, at, joined, key, marker
from gui.som.spotlight import about_node, focused_node, spotlight
from gui.widgets.theme import faded, look
from models.language import N_, _
from models.numeric import Floats
from models.run.experiment import Experiment
from models.som import measures
from models.som.learner import SomFrame
from models.som.settings import node_name
from models.working.digits import stated
from models.working.focus import Focus

MOST_CELLS = 400
MOST_SPOKES = 3000
MOST_NUMBERED = 12


def node_size(nodes: int) -> float:
    return float(np.interp(np.log10(nodes), [1, 1.1, 2, 3], [20, 11, 7, 3]))


class SomPlane(DataPlane[SomFrame]):
    sample_opacity = 0.75
    probe_view = "map"
    flattened = N_("A projection: a sample's winner may not look nearest in it.")
    layers: ClassVar = {
        "mesh": Switchable(N_("Mesh"), True),
        "trails": Switchable(N_("Trajectories of all nodes"), True),
        "trail": Switchable(N_("Trajectory of the chosen node"), True),
        "pull": Switchable(N_("Input, winner and pull"), True),
        "classes": Switchable(N_("Samples coloured by their class"), True),
        "winners": Switchable(N_("Samples coloured by their winner"), False),
        "spokes": Switchable(N_("Spokes to the winner"), False),
        "cells": Switchable(N_("Voronoi cells"), False),
        "tour": Switchable(N_("Tour along a ring"), True),
    }

    telling = "classes", "winners", "spokes", "cells", "tour"

    def colouring(self) -> object:
        coloured = self.shows("winners") and not self.scene.stale
        return self.scene.frame.survey.winners.tobytes() if coloured else self.shows("classes")

    def groups(self) -> list[samples.Group]:
        if isinstance(by_class := self.colouring(), bool):
            data = self.scene.experiment.data
            return samples.by_class(data) if by_class else samples.alike(data)
        frame, count = self.scene.frame, len(look.colours.classes)
        shades, named = self._shades()[frame.survey.winners], len(frame.survey.hits) <= count
        return [
            samples.Group(
                np.flatnonzero(shades == i),
                node_name(i) if named else "",
                look.colours.of_class(i),
                marker(i),
            )
            for i in range(count)
        ]

    def _shades(self) -> np.ndarray:
        """A colour for each node, such that adjacent nodes differ."""
        lattice, count = self.scene.frame.learner.lattice, len(look.colours.classes)
        row, column = np.divmod(np.arange(len(lattice)), lattice.columns)
        return np.arange(len(lattice)) if len(lattice) <= count else (column + 3 * row) % count

    def landmarks(self) -> Floats:
        return self.outlook.projection.project(self.scene.frame.trail[0])

    def overlay(self) -> Drawing:
        frame, c, drawing = self.scene.frame, look.colours, Drawing()
        project, count = self.outlook.projection.project, len(frame.state.weights)
        nodes, size, chosen = (
            project(frame.state.weights),
            node_size(count),
            focused_node(self.scene),
        )
        if self.shows("cells"):
            self._draw_cells(drawing)
        self._draw_winners(drawing, nodes, chosen)
        self._draw_trails(drawing, chosen)
        if self.shows("mesh") and frame.learner.settings.has_neighbours:
            mesh = nodes[frame.learner.lattice.edges.ravel()]
            drawing.over.append(
                Segments(mesh, faded(c.ink, 0.8), 1.3 if count <= 150 else 1, tag="mesh")
            )
        if chosen is not None:
            drawing.over.append(samples.halo(nodes[chosen], size, "focus"))
            drawing.remarks.append(about_node(frame, chosen, 8))
        drawing.over.append(Dots(nodes, size, c.card, c.ink, min(size / 7, 1.6), tag="nodes"))
        drawing.keys.append(key("○", c.ink, _("node")))
        winner = self._draw_step(drawing, nodes, size) if self.shows("pull") else None
        for j in range(count if count <= MOST_NUMBERED else 0):
            colour = c.on_accent if j == winner else c.ink
            drawing.over.append(Text(at(nodes[j]), str(j + 1), colour, size * 0.58, bold=True))
        return drawing

    def _draw_trails(self, drawing: Drawing, chosen: int | None) -> None:
        frame, colour = self.scene.frame, look.colours.trail
        alone = chosen is not None and self.shows("trail")
        if not (self.shows("trails") or alone):
            return
        trails = np.array([self.outlook.projection.project(weights) for weights in frame.trail])
        count = trails.shape[1]
        if self.shows("trails"):
            opacity = float(np.interp(np.log10(count), [0.5, 1.4, 2.6], [0.9, 0.45, 0.25]))
            width = 1.8 if count <= 6 else 1
            older = len(trails) * 2 // 3  # the early, wild part is fainter
            drawing.over += [
                Segments(
                    joined(trails[: older + 1]), faded(colour, opacity**1.8), width, tag="trails"
                ),
                Segments(joined(trails[older:]), faded(colour, opacity), width, tag="trails"),
                Dots(trails[0], node_size(count) * 0.45, faded(colour, opacity), tag="starts"),
            ]
        if alone:
            drawing.over.append(Segments(joined(trails[:, chosen]), colour, 2.5, tag="trail"))
            drawing.over.append(Dots(at(trails[0, chosen]), 8, colour))
        drawing.keys.append(key("•━", colour, _("trajectory from the start")))

    def _draw_step(self, drawing: Drawing, nodes: Floats, size: float) -> int | None:
        lit, c = spotlight(self.scene), look.colours
        if lit.h is not None and np.count_nonzero(lit.h) > 1:
            strength = np.ceil(lit.h * 8 - 0.1)
            drawing.over += [
                Dots(nodes[strength == level], size, faded(c.accent, level / 8), tag="pull")
                for level in range(1, 9)
            ]
            drawing.keys.append(key("◐", c.accent, _("pull h")))
        x = at([] if lit.x is None else self.outlook.projection.project(lit.x))
        if lit.winner is not None:
            place = at(nodes[lit.winner])
            drawing.over.append(Segments(joined(at(x, place)), c.accent, 2, dashed=True))
            drawing.over.append(Dots(place, max(size, 15), c.accent, c.card, 1, tag="winner"))
            drawing.keys.append(key("●", c.accent, _("winner")))
        if len(x) and self.scene.probe is None:
            drawing.over.append(Dots(x, 16, c.ink, c.card, 1, "star", tag="input"))
            drawing.keys.append(key("★", c.ink, _("input x")))
        return lit.winner

    def _draw_winners(self, drawing: Drawing, nodes: Floats, chosen: int | None) -> None:
        frame, c = self.scene.frame, look.colours
        learner, winners = frame.learner, frame.survey.winners
        places = outlook(frame.experiment, self.scene.view, 2).places
        batch_winners = not learner.settings.online and frame.phase == "winner"
        if self.shows("spokes") or batch_winners:
            some = slice(None, None, len(places) // MOST_SPOKES + 1)
            spokes = joined(np.array([places[some], nodes[winners[some]]]))
            drawing.under.append(Segments(spokes, faded(c.muted, 0.5), tag="spokes"))
            drawing.keys.append(key("─", c.muted, _("to the winner")))
        if chosen is not None:
            drawing.over.append(
                samples.rings(places[samples.ringed(winners == chosen)], len(places), "members")
            )
        ring = learner.lattice.wrap and min(learner.lattice.rows, learner.lattice.columns) == 1
        if ring and self.shows("tour") and 2 < len(places) <= len(nodes):
            order = measures.tour(learner.x, frame.state.weights, winners)
            length = measures.tour_length(frame.experiment.data.x, order)
            colour = c.negative
            drawing.under.append(Polygon(places[order], None, faded(colour, 0.6), 4, tag="tour"))
            drawing.keys.append(key("━", colour, stated(_("tour length"), length)))

    def _draw_cells(self, drawing: Drawing) -> None:
        weights, projection = self.scene.frame.state.weights, self.outlook.projection
        if len(weights) > MOST_CELLS:
            remark = _("Voronoi cells are drawn for up to {count} nodes.")
            drawing.remarks.append(remark.format(count=MOST_CELLS))
            return
        box, c = rectangle(self.plot.corners), look.colours
        for j, shade in enumerate(self._shades().tolist()):
            offsets, normals = measures.cell_borders(weights, j)
            cell = common_part(
                box, offsets + normals @ projection.anchor, projection.project(normals)
            )
            fill = faded(c.of_class(shade), 0.1)
            drawing.under.append(Polygon(cell, fill, faded(c.muted, 0.6), tag="cell"))
        drawing.keys.append(key("⬠", c.muted, _("where a node wins")))

    def grips(self) -> list[Grip]:
        frame = self.scene.frame
        nodes = self.outlook.projection.project(frame.state.weights)
        return [
            Grip(
                place,
                Focus("node", j),
                partial(self._started, frame, j) if self.tools.can_draw else None,
            )
            for j, place in enumerate(nodes)
        ]

    def _started(self, frame: SomFrame, node: int, place: Floats) -> Experiment:
        weights = frame.trail[0].copy()
        weights[node] = place[: weights.shape[1]]
        return self.scene.experiment.started_from(weights)
