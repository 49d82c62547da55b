"""The map's arithmetic, phase by phase."""

from html import escape

import numpy as np

from gui import board
from gui.board import Board, Divider, Equation, Line, Note, Statement, sub
from gui.widgets.names import sample_name
from gui.widgets.view import Scene
from models.language import N_, _, ngettext
from models.numeric import Floats, Ints
from models.run.experiment import Experiment
from models.som.learner import BatchWorking, OnlineWorking, SomFrame, node_name
from models.som.settings import SomSettings
from models.working.arithmetic import exp, folded_total, stated, stated_vector, term
from models.working.focus import Focus

SomScene = Scene[SomFrame]

DISTANCE = "D<sub>j</sub> = ∑<sub>i</sub> (w<sub>ij</sub> − x<sub>i</sub>)²"
WINNER = "c = argmin<sub>j</sub> D<sub>j</sub>"
PULLED = N_("A node at the distance d from the winner on the lattice is pulled by h.")
PULLS = "∑<sub>k</sub> h(c<sub>k</sub>, j)"
BATCH_UPDATE = f"w<sub>j</sub> ← {PULLS} x<sub>k</sub> / {PULLS}"


def phases(experiment: Experiment) -> list[str]:
    winner = _("Winner") if experiment.settings.rule == "online" else _("Winners")
    return [_("Distances"), winner, _("Neighbours"), _("Update")]


def write(scene: SomScene) -> Board:
    working, phase = scene.frame.working, scene.frame.position.phase
    if (probe := scene.probe) is not None:
        return _tried(scene, probe)
    if working is None:
        return _start(scene)
    if scene.frame.ends_epoch:
        return _end_of_epoch(scene)
    if isinstance(working, OnlineWorking):
        return (_distances, _winner, _neighbours, _update)[phase - 1](scene, working)
    batch = _batch_distances, _batch_winners, _batch_neighbours, _batch_update
    return batch[phase - 1](scene, working)


def rule_in_brief(experiment: Experiment) -> str:
    settings = experiment.settings_as(SomSettings)
    alone = settings.sigma(1) == 0
    update = _online_formula(alone) if settings.rule == "online" else BATCH_UPDATE
    pull = _h_formula(settings) + f" &nbsp;{_(PULLED)}" * (not alone)
    return f"{DISTANCE}, &nbsp;{WINNER}<br>{pull}<br>{update}"


def _h_formula(settings: SomSettings) -> str:
    if settings.sigma(1) == 0:
        return _("h(c, j) = 1 if j = c, else 0")
    return (
        "h(c, j) = exp(−d² / 2σ²)"
        if settings.neighbourhood == "gaussian"
        else _("h(c, j) = 1 if d ≤ σ, else 0")
    )


def _online_formula(alone: bool) -> str:
    step = "α" if alone else "α h(c, j)"
    return f"w<sub>ij</sub> ← w<sub>ij</sub> + {step} (x<sub>i</sub> − w<sub>ij</sub>)"


def _weight_name(frame: SomFrame, feature: int, node: int) -> str:
    return sub("w", feature + 1, node + 1, commas=max(frame.state.weights.shape) > 9)


def _more_nodes(count: int) -> str:
    return ngettext("{count:,} more node", "{count:,} more nodes", count)


def _shown_nodes(scene: SomScene, ranked: Ints, lines: int = 4) -> tuple[list[int], list[Line]]:
    focus = scene.focused("node", len(scene.frame.state.weights))
    shown = board.leading(ranked, board.room(scene, lines), focus)
    return shown, board.fold(scene, len(ranked) - len(shown), _more_nodes)


def _start(scene: SomScene) -> Board:
    frame = scene.frame
    weights, pace = frame.state.weights, frame.learner.pace(1)
    shown, fold = _shown_nodes(scene, np.arange(len(weights)))
    lines: list[Line] = [
        Statement(stated_vector(sub("w", j + 1), weights[j].tolist()), focus=Focus("node", j))
        for j in shown
    ]
    online = frame.learner.settings.rule == "online"
    values = [stated("α", pace["rate"])] * online + [stated("σ", pace["radius"])]
    caption = _("Each node j has a weight for each feature, and so a place among the data.")
    return Board(caption, "", [*lines, *fold, Divider(), Statement(", &nbsp; ".join(values))])


def _distance(weights: Floats, x: Floats, node: int, d: float, marked: bool = False) -> Equation:
    w = weights[node]
    terms = [(term(w[i]) - x[i]).squared() for i in board.largest(w - x)]
    expression = folded_total(terms, len(x), d)
    return Equation(sub("D", node + 1), expression, d, marked=marked, focus=Focus("node", node))


def _nearest_first(d: Floats, winner: int) -> Ints:
    return np.lexsort((d, np.arange(len(d)) != winner))


def _input(frame: SomFrame, k: int) -> Statement:
    name = escape(sample_name(frame.experiment.data, k))
    vector = stated_vector("x", frame.learner.x[k].tolist())
    return Statement(f"{name}: {vector}", focus=Focus("sample", k))


def _distances(scene: SomScene, working: OnlineWorking) -> Board:
    frame, d = scene.frame, working.distances
    shown, fold = _shown_nodes(scene, np.argsort(d, kind="stable"))
    x = frame.learner.x[working.sample]
    lines = [_distance(frame.before.weights, x, j, d[j]) for j in sorted(shown)]
    caption = _("Take an input x, and find its squared distance to each node.")
    return Board(caption, DISTANCE, [_input(frame, working.sample), *lines, *fold])


def _ranking(scene: SomScene, weights: Floats, x: Floats, d: Floats, winner: int) -> list[Line]:
    shown, fold = _shown_nodes(scene, _nearest_first(d, winner), 3)
    lines = [_distance(weights, x, j, d[j], j == winner) for j in shown]
    verdict = _("Winner: <b>{node}</b>").format(node=node_name(winner))
    return [*lines, *fold, Divider(), Statement(verdict, focus=Focus("node", winner))]


def _winner(scene: SomScene, working: OnlineWorking) -> Board:
    frame = scene.frame
    x = frame.learner.x[working.sample]
    lines = _ranking(scene, frame.before.weights, x, working.distances, working.winner)
    return Board(_("The node nearest to x wins. On a tie, the lowest number does."), WINNER, lines)


def _tried(scene: SomScene, probe: Floats) -> Board:
    state = scene.frame.state
    lines = _ranking(scene, state.weights, probe, *scene.frame.learner.respond(state, probe))
    caption = _("The tried input goes to the nearest node. Nothing is learned.")
    return Board(caption, DISTANCE, [Statement(stated_vector("x", probe.tolist())), *lines])


def _pulls(scene: SomScene, centre: int, radius: float) -> Board:
    """h for the nodes around `centre`: one line for each distance, unless it is unfolded."""
    learner, c = scene.frame.learner, centre + 1
    if radius == 0:
        alone = Statement(f"h({c}, {c}) = <b>1</b>", True, Focus("node", centre))
        caption = _("The radius σ is 0, so the winner has no neighbours and moves alone.")
        return Board(caption, _h_formula(learner.settings), [alone])
    squared = learner.lattice.around(learner.lattice.offsets, centre)
    h, gaussian = (
        learner.h_around(centre, scene.frame.epoch),
        learner.settings.neighbourhood == "gaussian",
    )
    firsts = np.unique(squared, return_index=True)[1]
    ranked = np.append(firsts, np.setdiff1d(np.arange(len(h)), firsts))
    shown, fold = _shown_nodes(scene, ranked)
    lines: list[Line] = [Statement(stated("σ", radius))]
    for j in sorted(shown, key=lambda j: squared[j]):
        name, focus = f"h({c}, {j + 1})", Focus("node", j)
        if j == centre:
            lines.append(Statement(f"{name} = <b>1</b>", True, focus))
        elif gaussian:
            expression = exp(-term(squared[j]) / (term(2) * term(radius).squared()))
            lines.append(Equation(name, expression, h[j], focus=focus))
        else:
            outcome = f"{'≤' if h[j] else '&gt;'} σ, &nbsp;{name} = {h[j]:g}"
            lines.append(Statement(f"{stated('d', np.sqrt(squared[j]))} {outcome}", focus=focus))
    caption = _(PULLED)
    return Board(caption, _h_formula(learner.settings), lines + fold)


def _neighbours(scene: SomScene, working: OnlineWorking) -> Board:
    return _pulls(scene, working.winner, working.radius)


def _shown_features(scene: SomScene, node: int) -> tuple[list[int], list[Line]]:
    change = scene.frame.state.weights[node] - scene.frame.before.weights[node]
    shown = board.leading(np.argsort(-np.abs(change), kind="stable"), board.room(scene), None)
    return sorted(shown), board.fold(scene, len(change) - len(shown), board.more_weights)


def _update(scene: SomScene, working: OnlineWorking) -> Board:
    frame, alone = scene.frame, working.radius == 0
    before, after, x = frame.before.weights, frame.state.weights, frame.learner.x[working.sample]
    pulled = [j for j in np.argsort(-working.h, kind="stable")[:2].tolist() if working.h[j]]
    second = [j for j in pulled if j != working.winner][: len(x) <= 2]
    focus = scene.focused("node", len(after))
    lines: list[Line] = []
    for j in dict.fromkeys([working.winner, *(second if focus is None else [focus])]):
        role = _("the winner") if j == working.winner else stated("h", working.h[j])
        shown, fold = _shown_features(scene, j)
        pull = term(working.rate) if working.h[j] == 1 else term(working.rate) * working.h[j]
        lines.append(Note(f"{node_name(j)}, {role}"))
        lines += [
            Equation(
                _weight_name(frame, i, j),
                term(before[j, i]) + pull * (term(x[i]) - before[j, i]),
                after[j, i],
                marked=j == working.winner,
                focus=Focus("node", j),
            )
            for i in shown
        ]
        lines += fold
    if not alone:
        lines.append(Note(_("Point at any node to see its arithmetic.")))
    caption = (
        _("The winner moves towards x.")
        if alone
        else _("The winner and its neighbours move towards x.")
    )
    return Board(caption, _online_formula(alone), lines)


def _batch_distances(scene: SomScene, working: BatchWorking) -> Board:
    frame = scene.frame
    k = scene.focused("sample", len(working.winners)) or 0
    x = frame.learner.x[k]
    d = frame.learner.respond(frame.before, x)[0]
    shown, fold = _shown_nodes(scene, np.argsort(d, kind="stable"))
    lines = [_distance(frame.before.weights, x, j, d[j]) for j in sorted(shown)]
    caption = _("Every sample is compared with every node. Point at a sample to see its distances.")
    return Board(caption, DISTANCE, [_input(frame, k), *lines, *fold])


def _batch_winners(scene: SomScene, working: BatchWorking) -> Board:
    data = scene.frame.experiment.data
    shown = board.leading(range(len(data)), board.room(scene), scene.focused("sample", len(data)))
    lines: list[Line] = [
        Statement(
            f"{escape(sample_name(data, k))} → <b>{node_name(j)}</b>, &nbsp;"
            + stated(sub("D", j + 1), working.distances[k]),
            focus=Focus("sample", k),
        )
        for k in shown
        for j in [int(working.winners[k])]
    ]
    fold = board.fold(scene, len(data) - len(shown), board.more_samples)
    return Board(_("Each sample goes to its nearest node."), WINNER, lines + fold)


def batch_node(scene: SomScene, working: BatchWorking) -> int:
    """The node whose arithmetic is shown: the one pointed at, else the one that won most."""
    focus = scene.focused("node", len(working.hits))
    return int(working.hits.argmax()) if focus is None else focus


def _batch_neighbours(scene: SomScene, working: BatchWorking) -> Board:
    return _pulls(scene, batch_node(scene, working), working.radius)


def _batch_update(scene: SomScene, working: BatchWorking) -> Board:
    frame, j = scene.frame, batch_node(scene, working)
    sums, total = frame.learner.batch_fraction(working, j, frame.epoch)
    shown, fold = _shown_features(scene, j)
    lines: list[Line] = [Note(node_name(j))]
    if total:
        after = frame.state.weights[j]
        lines += [
            Equation(_weight_name(frame, i, j), term(sums[i]) / total, after[i], marked=True)
            for i in shown
        ]
        lines += fold
    else:
        lines.append(Statement(_("No sample pulls at this node, so it stays.")))
    lines.append(Note(_("Point at any node to see its arithmetic.")))
    caption = _("Each node moves to the mean of the samples, weighted by h.")
    return Board(caption, BATCH_UPDATE, lines)


def _end_of_epoch(scene: SomScene) -> Board:
    settings, survey = scene.frame.learner.settings, scene.frame.survey
    lines: list[Line] = [board.stop_or_go_on(scene)]
    if settings.rule == "online":
        lines += board.decay_lines(scene, "rate", "α", settings.decay)
    if settings.sigma(1):
        lines += board.decay_lines(scene, "radius", "σ", settings.radius_decay)
    lines += [
        Divider(),
        Note(_("The mean distance from a sample to its winner")),
        Statement(stated(_("Quantization error"), survey.quantization_error)),
    ]
    return Board(_("Every input has had its turn."), "", lines)
