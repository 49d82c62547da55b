"""These styles of the map show what its nodes hold: samples, classes and clusters."""

import numpy as np

from gui.plots import samples
from gui.plots.shapes import Dots, Polygon, Shape, Text, at, elided, key, legend
from gui.som.map_area import MOST_DETAILED, MapArea, MapDrawing
from gui.widgets.names import cluster_name, shortened
from gui.widgets.theme import look
from models.data.dataset import Dataset
from models.language import _
from models.numeric import Ints
from models.som.learner import SomFrame

MOST_KEYS = 12


def classes(area: MapArea) -> MapDrawing:
    metrics, placement = area.frame.metrics, area.placement(bar=False)
    groups = samples.by_class(area.frame.experiment.data)
    radii = placement.size * (0.2 + 0.26 * np.sqrt(metrics.hits / max(metrics.hits.max(), 1)))
    shapes: list[Shape] = [placement.blank()]
    done = np.zeros(len(metrics.hits))
    for group in groups[:100]:
        counts = np.bincount(metrics.winners[group.members], minlength=len(done))
        shares = counts / metrics.hits.clip(1)
        for j in np.flatnonzero(shares).tolist():
            turns = 2 * np.pi * (done[j] + np.linspace(0, shares[j], 2 + int(shares[j] * 24)))
            rim = radii[j] * np.column_stack([np.sin(turns), -np.cos(turns)])
            shapes.append(Polygon(placement.places[j] + at((0, 0), rim), group.colour, tag="pie"))
        done += shares
    caption = _("The classes of the samples that each node wins.")
    return MapDrawing(shapes, [placement], _with_legend(area.frame.experiment.data, caption))


def names(area: MapArea) -> MapDrawing:
    metrics, data = area.frame.metrics, area.frame.experiment.data
    placement = area.placement(bar=False)
    shapes: list[Shape] = [placement.tinted(_node_classes(area.frame), look.colours.classes)]
    size = float(np.clip(placement.size / 5.2, 8, 22))
    lines = max(int(placement.size * 0.9 / (size * 1.25)), 1)
    width = placement.size * 0.97 - 1
    order = np.argsort(metrics.winners.astype(np.min_scalar_type(len(metrics.hits))), kind="stable")
    for j, won in enumerate(np.split(order, metrics.hits.cumsum()[:-1])[:MOST_DETAILED]):
        if data.names or data.y is None:
            words = [data.sample_name(k) for k in won[: lines + 1].tolist()]
        else:
            counts = np.bincount(data.y[won])
            commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
            words = [data.class_title(data.classes[i]) for i in commonest[: lines + 1].tolist()]
        if len(words) > lines:
            words = [*words[: lines - 1], words[lines - 1] + "…"]
        if words and width >= size:
            text = "\n".join(elided(word, size, width) for word in words)
            shapes.append(Text(at(placement.places[j]), text, look.colours.ink, size, tag="names"))
    caption = _("The samples that each node wins.")
    return MapDrawing(shapes, [placement], _with_legend(data, caption))


def labels(area: MapArea) -> MapDrawing:
    data, placement = area.frame.experiment.data, area.placement(bar=False)
    of_nodes = _node_classes(area.frame)
    shapes: list[Shape] = [placement.tinted(of_nodes, look.colours.classes, 0.45)]
    for j in np.flatnonzero(of_nodes >= 0)[:MOST_DETAILED].tolist():
        title = data.class_title(data.classes[of_nodes[j]])
        size = min(max(placement.size * 1.5 / max(len(title), 1), 9), placement.size * 0.5, 26)
        width = placement.size * 0.95
        while size > 9 and elided(title, size, width) != title:
            size -= 1
        text = elided(title, size, width).replace("…", ".")
        if size >= 6.5:
            shapes.append(Text(at(placement.places[j]), text, look.colours.ink, size, tag="label"))
    caption = _("The commonest class among the samples that each node wins.")
    if area.frame.learner.rule.supervised:
        caption = _("Each node's own class, which it gives to the samples that it wins.")
    return MapDrawing(shapes, [placement], _with_legend(data, caption))


def test_rows(area: MapArea) -> MapDrawing:
    frame, placement, c = area.frame, area.placement(bar=False), look.colours
    assert frame.test
    assert frame.test.predicted.winners is not None
    winners, nodes = frame.test.predicted.winners, np.arange(len(placement.lattice))
    counts = np.bincount(winners, minlength=len(nodes))
    wrong = np.isin(nodes, winners[frame.test.wrong])
    size, width = placement.size * 0.74, min(placement.size / 14, 2)
    shapes: list[Shape] = [
        placement.tinted(_node_classes(frame), c.classes),
        Dots(placement.places[(counts > 0) & ~wrong], size, c.card, c.ink, width, tag="test"),
        Dots(placement.places[wrong], size, c.card, c.error, width * 1.3, "s", tag="test wrong"),
        *placement.counts(counts, [c.ink] * len(nodes), 0.38),
    ]
    keys = [key("○", c.ink, _("test rows that land here"))]
    if wrong.any():
        keys.append(key("□", c.error, _("some are classed wrongly")))
    return MapDrawing(shapes, [placement], _with_legend(frame.experiment.data, legend(keys)))


def clusters(area: MapArea) -> MapDrawing:
    placement, c = area.placement(bar=False), look.colours
    if area.clusters is None:
        return MapDrawing([placement.blank()], [placement], "")
    sizes = np.bincount(area.clusters, area.frame.metrics.hits).astype(int).tolist()
    keys = [
        key("■", c.of_group(k), f"{cluster_name(k)} ({size:,})")
        for k, size in enumerate(sizes[:MOST_KEYS])
    ]
    caption = _("Similar nodes, grouped. In brackets: the number of samples.")
    tiles = placement.tinted(area.clusters, c.groups, 0.6)
    return MapDrawing([tiles], [placement], f"{legend(keys)}<br>{caption}")


def _node_classes(frame: SomFrame) -> Ints:
    return frame.learner.node_classes(frame.metrics)


def _with_legend(data: Dataset, caption: str) -> str:
    """Return the caption under the legend of the classes, if there are any."""
    if data.y is None:
        return caption
    groups = [group for group in samples.by_class(data) if len(group.members)]
    keys = [key("■", group.colour, shortened(group.title, 20)) for group in groups[:MOST_KEYS]]
    return f"{legend(keys)}<br>{caption}"
