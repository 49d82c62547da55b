"""All views of the map mark the same input, winner and node, and describe a node alike."""

from dataclasses import dataclass
from html import escape

import numpy as np

from gui.plots.shapes import Dots, Shape, key, marker
from gui.results.score_texts import contents, described, has_own_names
from gui.widgets.names import cluster_name, feature_name, shortened
from gui.widgets.theme import faded, look
from gui.widgets.view import Scene
from models.data.scaling import scaled
from models.language import _
from models.numeric import Floats, Ints
from models.som.blackboard import shown_sample
from models.som.learner import SomFrame
from models.working.digits import MOST_DIGITS, marked

MOST_LISTED = 24


@dataclass(frozen=True)
class Highlight:
    """Each part is None until the phase that finds it."""

    x: Floats | None = None
    winner: int | None = None
    h: Floats | None = None


def highlight(scene: Scene[SomFrame]) -> Highlight:
    frame, taken = scene.frame, scene.frame.taken
    if (probe := scene.probe) is not None:
        return Highlight(probe, frame.learner.respond(frame.state, probe)[1])
    if scene.asked is not None and scene.asked != frame.sample:
        return Highlight(frame.learner.x[scene.asked])
    if taken and frame.sample is not None:
        winner = int(taken.winners[0]) if frame.reached("winner") else None
        h = taken.h if frame.reached("neighbours") else None
        return Highlight(frame.learner.x[frame.sample], winner, h)
    if taken and frame.phase == "neighbours":
        sample = scene.focused("sample", len(taken.winners))
        node = scene.focused("node", len(frame.metrics.hits))
        winner = int(taken.winners[shown_sample(taken.winners, sample, node)])
        return Highlight(None, winner, frame.learner.h_around(winner, frame.position.step))
    return Highlight()


def settled_frame(scene: Scene[SomFrame]) -> SomFrame:
    """Return the frame, or while the nodes glide the earlier of the two that they lie between."""
    return scene.motion.earlier if scene.motion and scene.motion.moves_weights else scene.frame


def focused_chain(scene: Scene[SomFrame]) -> tuple[Ints, str]:
    """Return the nodes and the name of the row or column that is pointed at or chosen, if any."""
    lattice = scene.frame.learner.lattice
    nodes = np.arange(len(lattice)).reshape(lattice.rows, -1)
    lines = {"row": (nodes, _("row {number}")), "column": (nodes.T, _("column {number}"))}
    for focus in filter(None, () if scene.quiz else (scene.pointed, scene.view.chosen)):
        if focus.kind in lines and focus.index < len(lines[focus.kind][0]):
            chains, name = lines[focus.kind]
            return chains[focus.index], name.format(number=focus.index + 1)
    return nodes[0, :0], ""


def focused_node(scene: Scene[SomFrame]) -> int | None:
    """Return the node that is pointed at or chosen, or else the winner of such a sample."""
    metrics, test = scene.frame.metrics, scene.frame.test
    tested = np.zeros(0) if not test or test.predicted.winners is None else test.predicted.winners
    for focus in filter(None, () if scene.quiz else (scene.pointed, scene.view.chosen)):
        if focus.kind == "node" and focus.index < len(metrics.hits):
            return focus.index
        if focus.kind == "sample" and focus.index < len(metrics.winners):
            return int(metrics.winners[focus.index])
        if focus.kind == "sample" and focus.index - len(metrics.winners) < len(tested):
            return int(tested[focus.index - len(metrics.winners)])
    return None


def marked_nodes(scene: Scene[SomFrame]) -> list[tuple[int, str, str]]:
    """Return the winner and the focused node, if there are any, each with a colour and a tag."""
    winner = highlight(scene).winner, look.colours.accent, "winner"
    focus = focused_node(scene), look.colours.ink, "focus"
    return [(node, colour, tag) for node, colour, tag in (winner, focus) if node is not None]


def node_dots(frame: SomFrame, places: Floats, size: float, width: float) -> list[Shape]:
    """Return the nodes' marks. A node that has a class has its shape and its colour."""
    c, classes = look.colours, np.array(frame.learner.rule.classes)
    if not len(classes):
        return [Dots(places, size, c.card, c.ink, width, tag="nodes")]
    return [
        Dots(places[classes == k], size * 1.3, fill, c.ink, width, marker(k), tag=tag)
        for k in np.unique(classes).tolist()
        for fill, tag in ((c.card, "nodes"), (faded(c.of_class(k), 0.55), "node class"))
    ]


def node_key(frame: SomFrame) -> str:
    text = _("node, marked as its class") if frame.learner.rule.supervised else _("node")
    return key("○", look.colours.ink, text)


def sample_names(frame: SomFrame, node: int, most: int = MOST_LISTED) -> str:
    """Name the samples that a node wins if they are worth naming, and otherwise count them."""
    data, won = frame.experiment.data, np.flatnonzero(frame.metrics.winners == node)
    return contents(data, won, most) if has_own_names(data) else f"{len(won):,}"


def node_summary(frame: SomFrame, node: int, most: int = MOST_LISTED) -> str:
    won = np.flatnonzero(frame.metrics.winners == node)
    if not len(won):
        return _("Node {node} wins no sample.").format(node=node + 1)
    samples = described(frame.experiment.data, won, most)
    return _("Node {node} wins {samples}.").format(node=node + 1, samples=samples)


def feature_title(frame: SomFrame, index: int) -> str:
    return feature_name(frame.experiment.data, index, frame.learner.settings.symbols.input)


def feature_digits(scene: Scene[SomFrame]) -> list[int]:
    """Return the user's digits, or more for a feature that varies only in its later digits."""
    standard = scaled(scene.frame.experiment.data, "standard")
    needed = np.nan_to_num(np.log10(np.abs(standard.offset) / standard.unit + 1) + 2)
    return list(needed.clip(scene.view.digits, MOST_DIGITS).astype(int).tolist())


def node_tip(scene: Scene[SomFrame], clusters: Ints | None) -> str:
    """Return a tooltip with the weights of the node that is pointed at, in the data's units."""
    frame, node = scene.frame, focused_node(scene)
    if node is None or not scene.pointed or scene.pointed.kind != "node":
        return ""
    title = frame.learner.settings.node_titles(frame.experiment.data)[node]
    title += "" if clusters is None else f", {cluster_name(clusters[node])}"
    weights = frame.experiment.scaled.to_raw(frame.state.weights[node])
    digits = feature_digits(scene)
    rows = [
        (shortened(feature_title(frame, i), 30), marked(weight, digits[i]))
        for i, weight in enumerate(weights[:MOST_LISTED])
    ]
    if len(weights) > MOST_LISTED:
        rows.append(("…", ""))
    rows.append((_("samples"), f"{frame.metrics.hits[node]:,}"))
    cells = "".join(
        f'<tr><td><nobr>{escape(name)}&nbsp;</nobr></td><td align="right">{value}</td></tr>'
        for name, value in rows
    )
    return f"<nobr><b>{escape(title)}</b></nobr><table>{cells}</table>"
