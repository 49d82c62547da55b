"""The nodes' trajectories are exact where they are few or short, and otherwise averaged."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gui.plots.plane import Drawing
from gui.plots.shapes import Dots, Label, Polygon, Segments, at, joined, key
from gui.som.highlight import settled_frame
from gui.widgets.theme import faded, look
from gui.widgets.view import Scene
from models.language import _
from models.numeric import Floats
from models.run.clock import Clock
from models.som.learner import SomFrame
from models.som.paths import mean_paths, milestones, nearest_moment
from models.som.settings import node_name

FEW_NODES = 4
FEW_SEGMENTS = 150  # Exact paths with no more than this in all are easy to follow.
MEAN_SEGMENTS = 1500  # shared among the nodes
SHADES = 8
ARROW_GAP = 36  # Arrowheads lie at least this many pixels apart.
REACH = 6  # Within this many pixels, the pointer is on a trajectory.

Project = Callable[[Floats], Floats]


class Moment(NamedTuple):
    """A node was at this place after one step, or on average between two."""

    node: int
    place: Floats
    first: int
    last: int


def draw_moment(drawing: Drawing, moment: Moment, clock: Clock) -> None:
    c, first, epoch = look.colours, clock.epoch(moment.first), clock.epoch(moment.last)
    if not moment.last:
        text = _("{node} at the start")
    elif first < epoch:
        text = _("{node}, mean of epochs {first:,} to {epoch:,}")
    elif moment.first < moment.last:
        text = _("{node}, a mean within epoch {epoch:,}")
    elif clock.ends_epoch(moment.last):
        text = _("{node} after epoch {epoch:,}")
    else:
        text = _("{node} in epoch {epoch:,}, after input {turn:,}")
    text = text.format(
        node=node_name(moment.node), first=first, epoch=epoch, turn=clock.turn(moment.last)
    )
    label = Label(at(moment.place), text, c.ink, 13, (0.5, 1), (0, -12), bold=True, backed=True)
    drawing.over.append(Dots(at(moment.place), 13, c.card, c.trail, 3, tag="moment"))
    drawing.over.append(replace(label, rank=10**5, orbits=(12,), tag="when"))


class Trails:
    """This draws the trajectories of one scene, and remembers them for the pointer."""

    def __init__(self, scene: Scene[SomFrame], project: Project, pixel: Floats) -> None:
        self._scene, self._project, self._pixel = scene, project, pixel
        self._steps = np.array(settled_frame(scene).trail_steps)
        self._drawn: list[tuple[int, Floats, Floats]] = []  # the first node, paths and their steps

    def moment_at(self, point: Floats) -> Moment | None:
        for first, paths, spans in reversed(self._drawn):
            if found := nearest_moment((paths[: len(spans)] - point) / self._pixel, REACH):
                return Moment(first + found[1], paths[found], *map(int, spans[found[0]]))
        return None

    def draw_all(self, drawing: Drawing) -> None:
        scene, colour = self._scene, look.colours.trail
        settings = scene.frame.learner.settings
        few = settings.nodes <= (FEW_NODES if settings.online else 3 * FEW_NODES)
        if not few and settings.nodes * (len(scene.frame.trail) - 1) > FEW_SEGMENTS:
            self._draw_means(drawing)
            return
        paths, few = self._project(np.array(scene.drawn.trail)), settings.nodes <= 3 * FEW_NODES
        shade, width = (faded(colour, 0.9), 1.8) if few else (faded(colour, 0.5), 1)
        drawing.over.append(Segments(joined(paths), shade, width, tag="trails"))
        drawing.over.append(Dots(paths[0], 9 if few else 4, shade, tag="starts"))
        drawing.keys.append(key("•━", colour, _("trajectory, with its epochs")))
        self._drawn.append((0, paths, np.outer(self._steps, (1, 1))))
        if few:
            self._draw_milestones(drawing, paths)

    def draw_one(self, drawing: Drawing, node: int) -> None:
        colour, is_new = look.colours.trail, not any(s.tag == "arrowhead" for s in drawing.over)
        path = self._project(np.array([weights[node] for weights in self._scene.drawn.trail]))
        drawing.over.append(Segments(joined(path), colour, 2.2, tag="trail"))
        drawing.over.append(Dots(at(path[0]), 8, colour))
        text = _("exact path of {node}").format(node=node_name(node))
        drawing.keys.append(key("•━", colour, text))
        self._drawn.append((node, path[:, None], np.outer(self._steps, (1, 1))))
        if is_new:
            self._draw_milestones(drawing, path[:, None])

    def _draw_milestones(self, drawing: Drawing, paths: Floats) -> None:
        """Draw arrowheads along the paths, and name the epoch at each that begins a new one."""
        c, clock = look.colours, self._scene.frame.learner.clock
        paths = paths[: len(self._steps)]
        moments, nodes, ways = milestones(paths / self._pixel, ARROW_GAP)
        tips, side = paths[moments, nodes], ways[:, ::-1] * (5, -5)
        heads = tips + np.array([4 * ways, side - 7 * ways, -side - 7 * ways]) * self._pixel
        drawing.over += [Polygon(head, c.trail, tag="arrowhead") for head in heads.swapaxes(0, 1)]
        if self._scene.frame.transient:  # Fast play is spared the time that labels take.
            return
        named: dict[int, int] = {}
        for step, node, tip in zip(self._steps[moments].tolist(), nodes, tips, strict=True):
            if named.get(node) != (epoch := clock.epoch(step)):
                text = _("epoch {epoch:,}") if paths.shape[1] <= FEW_NODES else "{epoch:,}"
                text = text.format(epoch=epoch)
                label = Label(at(tip), text, c.trail, 12, (0, 0.5), (9, 0), bold=True, backed=True)
                drawing.over.append(replace(label, rank=-1, orbits=(9,), tag="epoch"))
                named[node] = epoch

    def _draw_means(self, drawing: Drawing) -> None:
        now, summary, colour = self._scene.drawn.state, self._scene.summary, look.colours.trail
        if (still := summary.still_from) is not None and still < now.step:
            now = replace(now, step=still)  # Otherwise the path would fade while nothing moves.
        nodes = len(now.weights)
        points = int(np.clip(MEAN_SEGMENTS // nodes, 3, 16))
        paths, spans = mean_paths(summary.checkpoints, now, points, self._project)
        strongest = float(np.interp(np.log10(nodes), [2, 3], [0.9, 0.4]))
        faintest = min(3 / nodes, 0.25)
        for part in np.array_split(np.arange(len(paths) - 1), min(SHADES, len(paths) - 1)):
            recent = (part[-1] + 1) / (len(paths) - 1)
            shade = faded(colour, faintest + (strongest - faintest) * recent**2)
            width = 1.7 if recent > 0.4 and nodes <= 150 else 1
            lines = joined(paths[part[0] : part[-1] + 2])
            drawing.over.append(Segments(lines, shade, width, tag="trails"))
        drawing.keys.append(key("━", colour, _("mean path, fainter when older")))
        self._drawn.append((0, paths, spans))
