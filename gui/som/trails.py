"""The nodes' trajectories are exact where they are few or short, and otherwise averaged."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gui.plots.plane import Drawing
from gui.plots.shapes import Dots, Segments, at, joined, key
from gui.widgets.theme import faded, look
from gui.widgets.view import Scene
from models.language import _
from models.numeric import Floats
from models.som.learner import SomFrame
from models.som.paths import mean_paths
from models.som.settings import node_name

FEW_NODES = 4
FEW_SEGMENTS = 150  # Exact paths with no more than this in all are easy to follow.
MEAN_SEGMENTS = 1500  # shared among the nodes
SHADES = 8

Project = Callable[[Floats], Floats]


def draw_trails(
    drawing: Drawing, scene: Scene[SomFrame], project: Project, of_all: bool, chosen: int | None
) -> None:
    frame, colour = scene.drawn, look.colours.trail
    settings = frame.learner.settings
    few = settings.nodes <= (FEW_NODES if settings.online else 3 * FEW_NODES)
    if of_all and (few or settings.nodes * (len(scene.frame.trail) - 1) <= FEW_SEGMENTS):
        _draw_exact(drawing, np.array([project(weights) for weights in frame.trail]))
    elif of_all:
        _draw_means(drawing, scene, project)
    if chosen is not None:
        path = project(np.array([weights[chosen] for weights in frame.trail]))
        drawing.over.append(Segments(joined(path), colour, 2.2, tag="trail"))
        drawing.over.append(Dots(at(path[0]), 8, colour))
        text = _("exact path of {node}").format(node=node_name(chosen))
        drawing.keys.append(key("•━", colour, text))


def _draw_exact(drawing: Drawing, paths: Floats) -> None:
    colour, few = look.colours.trail, paths.shape[1] <= 3 * FEW_NODES
    shade, width = (faded(colour, 0.9), 1.8) if few else (faded(colour, 0.5), 1)
    drawing.over.append(Segments(joined(paths), shade, width, tag="trails"))
    drawing.over.append(Dots(paths[0], 9 if few else 4, shade, tag="starts"))
    drawing.keys.append(key("•━", colour, _("trajectory from the start")))


def _draw_means(drawing: Drawing, scene: Scene[SomFrame], project: Project) -> None:
    now, colour = scene.drawn.state, look.colours.trail
    if (still := scene.summary.still_from) is not None and still < now.step:
        now = replace(now, step=still)  # Otherwise the path would fade away while nothing moves.
    nodes = len(now.weights)
    points = int(np.clip(MEAN_SEGMENTS // nodes, 3, 16))
    paths = mean_paths(scene.summary.checkpoints, now, points, project)
    strongest = float(np.interp(np.log10(nodes), [2, 3], [0.9, 0.4]))
    faintest = min(3 / nodes, 0.25)
    for part in np.array_split(np.arange(len(paths) - 1), min(SHADES, len(paths) - 1)):
        recent = (part[-1] + 1) / (len(paths) - 1)
        shade = faded(colour, faintest + (strongest - faintest) * recent**2)
        width = 1.7 if recent > 0.4 and nodes <= 150 else 1
        lines = joined(paths[part[0] : part[-1] + 2])
        drawing.over.append(Segments(lines, shade, width, tag="trails"))
    drawing.keys.append(key("━", colour, _("mean path, fainter when older")))
