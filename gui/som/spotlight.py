"""Which input, winner and node the map's views all mark."""

from dataclasses import dataclass

import numpy as np

from gui.som.board import batch_node
from gui.widgets.names import sample_name
from gui.widgets.view import Scene
from models.language import _, ngettext
from models.numeric import Floats
from models.som.learner import BatchWorking, OnlineWorking, SomFrame

MOST_LISTED = 24


@dataclass(frozen=True)
class Spotlight:
    """Each part is None until the phase that finds it."""

    x: Floats | None = None
    winner: int | None = None
    h: Floats | None = None


def spotlight(scene: Scene[SomFrame]) -> Spotlight:
    frame, working, phase = scene.frame, scene.frame.working, scene.frame.position.phase
    if (probe := scene.probe) is not None:
        return Spotlight(probe, frame.learner.respond(frame.state, probe)[1])
    if isinstance(working, OnlineWorking) and not frame.ends_epoch:
        x, winner = frame.learner.x[working.sample], working.winner
        return Spotlight(x, winner if phase >= 2 else None, working.h if phase >= 3 else None)
    if isinstance(working, BatchWorking) and phase == 3:
        node = batch_node(scene, working)
        return Spotlight(None, node, frame.learner.h_around(node, frame.epoch))
    return Spotlight()


def focused_node(scene: Scene[SomFrame]) -> int | None:
    """The node that is pointed at or chosen, or else the winner of such a sample."""
    survey = scene.frame.survey
    for focus in filter(None, () if scene.quiz else (scene.pointed, scene.view.chosen)):
        if focus.kind == "node" and focus.index < len(survey.hits):
            return focus.index
        if focus.kind == "sample" and focus.index < len(survey.winners):
            return int(survey.winners[focus.index])
    return None


def members(frame: SomFrame, node: int, most: int = MOST_LISTED) -> str:
    won = np.flatnonzero(frame.survey.winners == node)
    names = [sample_name(frame.experiment.data, k) for k in won[:most].tolist()]
    return ", ".join([*names, "…"] if len(won) > most else names)


def about_node(frame: SomFrame, node: int, most: int = MOST_LISTED) -> str:
    hits = int(frame.survey.hits[node])
    if not hits:
        return _("Node {node} wins no sample.").format(node=node + 1)
    text = ngettext("Node {node} wins {count:,} sample: {names}",
                    "Node {node} wins {count:,} samples: {names}", hits)  # fmt: skip
    return text.format(node=node + 1, count=hits, names=members(frame, node, most))
