"""This view draws the map's nodes among the samples."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from gui.plots import samples
from gui.plots.axes import plot_axes
from gui.plots.plane import DataPlane, Drawing, Grip, LayerOption
from gui.plots.samples import Group
from gui.plots.shapes import Cloud, Dots, Label, Polygon, Segments, Shape, at, joined, key, marker
from gui.som.grouping import Grouping
from gui.som.highlight import (
    Highlight,
    focused_chain,
    focused_node,
    highlight,
    node_dots,
    node_key,
    node_summary,
    node_tip,
)
from gui.som.territories import MOST_NODES, Territories
from gui.som.trails import Moment, Trails, draw_moment
from gui.widgets.names import cluster_name
from gui.widgets.theme import faded, look
from models.language import N_, _
from models.numeric import Floats, Ints
from models.run.experiment import Experiment
from models.som import measures
from models.som.learner import SomFrame
from models.som.settings import node_name
from models.working.digits import stated
from models.working.focus import Focus
from models.working.markup import indexed, to_plain

MOST_SPOKES = 3000
MOST_NUMBERED = 36
MOST_NUMBERED_ASIDE = 12  # in the small view
USUAL_SIDE = 400  # Marks grow with a plot that is larger than this.


def node_size(nodes: int) -> float:
    return float(np.interp(np.log10(nodes), [1.1, 1.56, 1.57, 2, 3], [20, 16, 10, 7, 3]))


class SomPlane(DataPlane[SomFrame]):
    sample_opacity = 0.75
    probe_view = "map"
    flattened = N_("A projection: a sample's winner may not look nearest in it.")
    layers: ClassVar = {
        "mesh": LayerOption(N_("Mesh"), True),
        "trails": LayerOption(N_("Trajectories of all nodes"), True),
        "trail": LayerOption(N_("Trajectory of the chosen node"), True),
        "pull": LayerOption(N_("Input, winner and pull"), True),
        "classes": LayerOption(N_("Samples coloured by their class"), True),
        "winners": LayerOption(N_("Samples coloured by their winner"), False),
        "clusters": LayerOption(N_("Samples and nodes coloured by their cluster"), True),
        "spokes": LayerOption(N_("Spokes to the winner"), False),
        "cells": LayerOption(N_("Voronoi cells"), False),
        "destinations": LayerOption(N_("Where each node is heading"), False),
        "tour": LayerOption(N_("Tour along a ring"), True),
    }

    quiz_hidden = "classes", "winners", "clusters", "spokes", "cells", "destinations", "tour"

    def __init__(self) -> None:
        super().__init__()
        self.grouping = Grouping(self)
        self._territories = Territories(self)
        self._trails: Trails | None = None
        self._moment: tuple[SomFrame, Moment] | None = None  # It is pointed at in that frame.

    def allows(self, layer: str) -> bool:
        learner = self.scene.frame.learner
        if layer == "classes" and learner.rule.supervised:  # They are given, even in a quiz.
            return True
        return super().allows(layer) and (layer != "clusters" or learner.settings.clusters > 0)

    def draw(self) -> None:
        self.grouping.update()
        super().draw()
        self.setToolTip("" if self._moment else node_tip(self.scene, self.grouping.clusters))

    @property
    def _clusters(self) -> Ints | None:
        return self.grouping.clusters if self.shows("clusters") else None

    def _sample_shades(self) -> Ints | None:
        """Return each sample's colour by its winner or cluster, or None if neither is shown."""
        if self.scene.stale or not (self.shows("winners") or self._clusters is not None):
            return None
        return self._shades()[self.scene.frame.metrics.winners]

    def colouring(self) -> object:
        shades = self._sample_shades()
        return self.shows("classes"), self.shows("winners"), shades is None or shades.tobytes()

    def groups(self) -> list[Group]:
        data, c = self.scene.experiment.data, look.colours
        if (shades := self._sample_shades()) is None:
            return samples.by_class(data) if self.shows("classes") else samples.alike(data)
        by_node = self.shows("winners")
        named = not by_node or len(self.scene.frame.metrics.hits) <= len(c.groups)
        name = node_name if by_node else cluster_name
        return [
            Group(np.flatnonzero(shades == i), name(i) if named else "", c.of_group(i), marker(i))
            for i in np.unique(shades).tolist()
        ]

    def _shades(self) -> np.ndarray:
        """Return each node's colour: its cluster's, or else one that adjacent nodes lack."""
        if self._clusters is not None and not self.shows("winners"):
            return self._clusters
        lattice, count = self.scene.frame.learner.lattice, len(look.colours.groups)
        row, column = np.divmod(np.arange(len(lattice)), lattice.columns)
        return np.arange(len(lattice)) if len(lattice) <= count else (column + 3 * row) % count

    def landmarks(self) -> Floats:
        return self.plot_axes.projection.project(self.scene.frame.trail[0])

    def overlay(self) -> Drawing:
        frame, drawing = self.scene.frame, Drawing()
        nodes = self.plot_axes.projection.project(self.scene.drawn.state.weights)
        moment = self._moment[1] if self._moment and self._moment[0] is frame else None
        # Pointing at a trajectory adds nothing to the legend, which would move the plot.
        chosen = focused_node(replace(self.scene, pointed=None) if moment else self.scene)
        size = self._node_size(len(nodes))
        self._draw_winners(drawing, nodes, chosen)
        self._draw_trails(drawing, chosen)
        self._draw_territories(drawing, nodes, size, chosen)
        shown = self.highlight() if self.shows("pull") else Highlight()
        self.draw_map(drawing, nodes, frame.learner.lattice.edges, shown, size)
        if moment:
            draw_moment(drawing, moment, frame.learner.clock)
        if chosen is not None:
            drawing.remarks.append(node_summary(frame, chosen, 8))
        drawing.remarks += self.grouping.remarks
        if frame.learner.settings.favours_long_nodes:
            drawing.remarks.append(_("The largest dot product wins, which may not be the nearest."))
        return drawing

    def highlight(self) -> Highlight:
        return highlight(self.scene)

    def mesh(self, places: Floats, edges: Ints) -> list[Shape]:
        if not (
            self.scene.frame.learner.settings.has_neighbours or self.scene.view.layers.get("mesh")
        ):
            return []
        width = 1.3 if len(places) <= 150 else 1
        return [Segments(places[edges.ravel()], faded(look.colours.ink, 0.8), width, tag="mesh")]

    def draw_map(
        self, drawing: Drawing, nodes: Floats, edges: Ints, shown: Highlight, size: float
    ) -> None:
        """Draw the nodes at these places, with their mesh, their numbers and their marks."""
        frame, c = self.scene.frame, look.colours
        drawing.over += self.mesh(nodes, edges) if self.shows("mesh") else []
        chain, name = focused_chain(self.scene)
        if name:
            links = at(nodes[edges[np.isin(edges, chain).all(axis=1)]])
            drawing.over.append(Segments(links, c.error, min(size * 0.7, 7), tag="chain"))
            drawing.over.append(Dots(nodes[chain], size + 6, c.error))
            drawing.keys.append(key("━", c.error, name))
        if (chosen := focused_node(self.scene)) is not None:
            drawing.over.append(samples.halo(nodes[chosen], size, "focus"))
        drawing.over += node_dots(frame, nodes, size, min(size / 7, 1.6))
        drawing.keys.append(node_key(frame))
        if (clusters := self._clusters) is not None:
            drawing.over += [
                Dots(nodes[clusters == k], size, faded(c.of_group(k), 0.7), c.ink, 1, tag="cluster")
                for k in range(clusters.max() + 1)
            ]
        self._draw_step(drawing, shown, nodes, size)
        self._draw_numbers(drawing, shown, nodes, size)

    def _node_size(self, count: int) -> float:
        if not self.is_large and count > MOST_NUMBERED_ASIDE:
            return min(node_size(count), 9)
        side = min(self.plot.width(), self.plot.height()) / look.scale
        return node_size(count) * float(np.clip(side / USUAL_SIDE, 1, 1.5))

    def _draw_numbers(self, drawing: Drawing, shown: Highlight, nodes: Floats, size: float) -> None:
        """Of nodes that cover each other, the winner or else the one on top is numbered."""
        if len(nodes) > (MOST_NUMBERED if self.is_large else MOST_NUMBERED_ASIDE) or size < 12:
            return
        c = look.colours
        for j in range(len(nodes)):
            dark = j == shown.winner or (shown.h is not None and shown.h[j] > 0.6)
            ink, letters = c.on_accent if dark else c.ink, size * (0.58 if j < 9 else 0.52)
            number = Label(nodes[j : j + 1], str(j + 1), ink, letters, bold=True, tag="number")
            number.rank = 5 + (len(nodes) if j == shown.winner else j)
            number.gap = max(0.75 * size - number.extent[0] / look.scale, 2)
            drawing.over.append(number)

    def _draw_step(self, drawing: Drawing, shown: Highlight, nodes: Floats, size: float) -> None:
        c, large = look.colours, max(size, 15)
        if shown.h is not None and np.count_nonzero(shown.h) > 1:
            strength = np.ceil(shown.h * 8 - 0.1)
            shades = [
                Dots(nodes[strength == level], size, faded(c.accent, level / 8))
                for level in range(1, 9)
            ]
            drawing.over.append(Cloud.of(shades, "pull"))
            drawing.keys.append(key("◐", c.accent, _("pull h")))
        x = at([] if shown.x is None else self.plot_axes.projection.project(shown.x))
        winner = at([] if shown.winner is None else nodes[shown.winner])
        drawing.over.append(Segments(joined(at(x, winner)), c.accent, 2, dashed=True))
        if len(x) and self.scene.probe is None:
            # Close to the winner, the star grows so that its points show from behind it.
            close = (np.hypot(*((winner - x) / self.plot.pixel).T) < large * 0.75).any()
            star = large * (2.4 if close else 1.2)
            drawing.over.append(Dots(x, star, c.ink, c.card, 1, "star", tag="input"))
            letter = to_plain(indexed(self.scene.frame.learner.settings.symbols.input))
            drawing.keys.append(key("★", c.ink, _("input {x}").format(x=letter)))
        if len(winner):
            drawing.over.append(Dots(winner, large, c.accent, c.card, 1, tag="winner"))
            drawing.keys.append(key("●", c.accent, _("winner")))

    def _draw_winners(self, drawing: Drawing, nodes: Floats, chosen: int | None) -> None:
        frame, c = self.scene.frame, look.colours
        learner, winners = frame.learner, frame.metrics.winners
        places = plot_axes(frame.experiment, self.scene.view, 2).places
        batch_winners = not learner.settings.online and frame.phase == "winner"
        if self.shows("spokes") or batch_winners:
            some = slice(None, None, len(places) // MOST_SPOKES + 1)
            spokes = joined(np.array([places[some], nodes[winners[some]]]))
            drawing.under.append(Segments(spokes, faded(c.muted, 0.5), tag="spokes"))
            drawing.keys.append(key("─", c.muted, _("to the winner")))
        if chosen is not None:
            won = places[samples.ringed(winners == chosen)]
            drawing.over.append(samples.rings(won, len(places), "members"))
        ring = learner.lattice.wrap and min(learner.lattice.rows, learner.lattice.columns) == 1
        if ring and self.shows("tour") and 2 < len(places) <= len(nodes):
            order = measures.tour(learner.x, frame.state.weights, winners)
            length = measures.tour_length(frame.experiment.data.x, order)
            drawing.under.append(Polygon(places[order], None, faded(c.accent, 0.6), 4, tag="tour"))
            text = stated(_("tour length"), length, self.scene.view.digits)
            drawing.keys.append(key("━", c.accent, text))

    def _draw_territories(
        self, drawing: Drawing, nodes: Floats, size: float, chosen: int | None
    ) -> None:
        if len(nodes) > MOST_NODES and (self.shows("cells") or self.shows("destinations")):
            remark = _("Voronoi cells and destinations are drawn for up to {count} nodes.")
            drawing.remarks.append(remark.format(count=MOST_NODES))
            return
        if self.shows("cells"):
            self._territories.draw_cells(drawing, nodes, self._shades(), chosen)
        if self.shows("destinations"):
            self._territories.draw_destinations(drawing, nodes, size)

    def _draw_trails(self, drawing: Drawing, chosen: int | None) -> None:
        self._trails = Trails(self.scene, self.plot_axes.projection.project, self.plot.pixel)
        if self.shows("trails"):
            self._trails.draw_all(drawing)
        if chosen is not None and self.shows("trail"):
            self._trails.draw_one(drawing, chosen)

    def _moment_at(self, point: Floats | None) -> Moment | None:
        """Return the moment of a trajectory at the point, unless a node or a sample is there."""
        if point is None or not self._trails or not self.fits or self._grip_at(point):
            return None
        places, radius = self.places, samples.dot_size(len(self.places)) / 2
        is_sparse = len(places) <= MOST_SPOKES  # In a denser cloud, a sample is everywhere.
        on_sample = is_sparse and self.plot.nearest(places, point, radius) is not None
        return None if on_sample else self._trails.moment_at(point)

    def _focus_at(self, point: Floats) -> Focus | None:
        moment = self._moment_at(point)
        return Focus("node", moment.node) if moment else super()._focus_at(point)

    def _hover(self, point: Floats | None) -> None:
        moment = self._moment_at(point)
        before, self._moment = self._moment, (self.scene.frame, moment) if moment else None
        super()._hover(point)
        if before or moment:
            self.redraw()

    def grips(self) -> list[Grip]:
        frame = self.scene.frame
        nodes = self.plot_axes.projection.project(frame.state.weights)
        move, movable = partial(self._with_node_at, frame), self.tools.can_draw
        return [
            Grip(place, Focus("node", j), partial(move, j) if movable else None)
            for j, place in enumerate(nodes)
        ]

    def _with_node_at(self, frame: SomFrame, node: int, place: Floats) -> Experiment:
        weights = frame.trail[0].copy()
        weights[node] = place[: weights.shape[1]]
        return frame.experiment.started_from(weights)
