"""Backpropagation's arithmetic, phase by phase."""

from collections.abc import Callable
from decimal import Decimal
from html import escape

import numpy as np

from gui import board
from gui.board import Board, Equation, Line, Statement
from gui.mlp.units import Passing, passing, units
from gui.widgets.names import sample_name
from gui.widgets.view import Scene
from models.language import _, ngettext
from models.mlp.learner import MlpFrame, Working
from models.mlp.settings import MlpSettings
from models.mlp.units import Unit, owners
from models.run.experiment import Experiment
from models.working.arithmetic import Term, call, folded_total, stated, stated_vector, term, times
from models.working.focus import Focus

MlpScene = Scene[MlpFrame]

UNITS = 5
FORWARD = "f(w<sub>0</sub> + ∑<sub>i</sub> w<sub>i</sub> x<sub>i</sub>)"
ERROR = "E = ½ ∑ (t − o)²"
DELTAS = "<nobr>δ(o) = (o − t) o (1 − o),</nobr> &nbsp;<nobr>δ(h) = f′ ∑ w δ</nobr>"
FUNCTIONS: dict[str, tuple[str, Callable[[Decimal], Decimal]]] = {
    "tanh": ("tanh({})", lambda a: 1 - 2 / ((2 * a).exp() + 1)),
    "sigmoid": ("sigmoid({})", lambda a: 1 / (1 + (-a).exp())),
    "relu": ("relu({})", lambda a: max(a, Decimal(0))),
    "step": ("τ({})", lambda a: Decimal(1 if a >= 0 else -1)),
}
SLOPES = {"tanh": "1 − h²", "sigmoid": "h (1 − h)", "relu": "1 (h &gt; 0), 0 (h = 0)"}


def phases(experiment: Experiment) -> list[str]:
    return [_("Forward"), _("Error"), _("Backward"), _("Update")][: experiment.clock.phases]


def write(scene: MlpScene) -> Board:
    frame, through = scene.frame, passing(scene)
    if through and through.sample is None:
        return _forward(scene, through)
    if frame.working is None:
        return _start(scene)
    if frame.ends_epoch or through is None:
        return _end_of_epoch(scene)
    if frame.position.phase == 1:
        return _forward(scene, through)
    return (_error, _backward, _update)[frame.position.phase - 2](scene, frame.working, through)


def rule_in_brief(experiment: Experiment) -> str:
    kind = experiment.settings_as(MlpSettings).activation
    if kind == "step":
        return f"{FORWARD}, &nbsp;f = τ<br>{_('τ(a) = +1 if a ≥ 0, else −1')}<br>{ERROR}"
    forward = f"h = {kind}(a), &nbsp;o = sigmoid(a) = 1 / (1 + exp(−a)), &nbsp;a = {FORWARD[2:-1]}"
    backward = f"{ERROR}, &nbsp;{DELTAS}, &nbsp;f′ = {SLOPES[kind]}"
    return f"{forward}<br>{backward}<br>{_update_formula(experiment)}"


def _update_formula(experiment: Experiment) -> str:
    return "w ← w − ρ δ x" if experiment.settings.rule == "online" else "w ← w − ρ ∑ δ x"


def _more_units(count: int) -> str:
    return ngettext("{count:,} more unit", "{count:,} more units", count)


def _shown_units(scene: MlpScene) -> tuple[list[Unit], list[Line]]:
    """Some from each layer, if there is no room for all."""
    each = units(scene.frame.experiment)
    ranked = [unit.number for unit in sorted(each, key=lambda unit: unit.row)]
    shown = board.leading(ranked, board.room(scene, UNITS), scene.focused("node", len(each)))
    return [each[n] for n in sorted(shown)], board.fold(scene, len(each) - len(shown), _more_units)


def _start(scene: MlpScene) -> Board:
    layers = scene.frame.learner.layers(scene.frame.state.weights)
    shown, fold = _shown_units(scene)
    lines: list[Line] = [
        Statement(
            stated_vector(f"w({u.name})", layers[u.layer][u.row].tolist()),
            focus=Focus("node", u.number),
        )
        for u in shown
    ]
    caption = _(
        "Each unit is like a perceptron whose inputs are the layer before. The bias is first."
    )
    return Board(caption, FORWARD, lines + fold)


def _input(frame: MlpFrame, through: Passing) -> Statement:
    k, vector = through.sample, stated_vector("x", through.values[0].tolist())
    return Statement(
        vector if k is None else f"{escape(sample_name(frame.experiment.data, k))}: {vector}"
    )


def _forward(scene: MlpScene, through: Passing) -> Board:
    frame, learner = scene.frame, scene.frame.learner
    layers, (shown, fold) = learner.layers(through.weights), _shown_units(scene)
    lines: list[Line] = [_input(frame, through)]
    for unit in shown:
        last = unit.layer == len(layers) - 1
        kind = "sigmoid" if last and not learner.by_hand else learner.settings.activation
        weights, inputs = layers[unit.layer][unit.row], np.append(1, through.values[unit.layer])
        expression = call(
            *FUNCTIONS[kind],
            board.weighted_sum(weights, inputs, learner.weighted_sum(weights, inputs)),
        )
        value = through.values[unit.layer + 1][unit.row]
        lines.append(
            Equation(unit.name, expression, value, marked=last, focus=Focus("node", unit.number))
        )
    if through.sample is None:
        caption = _("The tried input passes through the layers. Nothing is learned.")
    elif learner.settings.rule == "batch":
        caption = _("Every sample passes through the layers. Point at one to see its numbers.")
    else:
        caption = _("The input passes through the layers, one after the other.")
    return Board(caption, FORWARD, lines + fold)


def _error(scene: MlpScene, working: Working, through: Passing) -> Board:
    t, o = scene.frame.learner.targets[working.samples].ravel(), working.outputs[-1].ravel()
    terms = [(term(t[i]) - o[i]).squared() for i in board.largest(t - o)]
    expression = term(0.5) * folded_total(terms, len(t), 2 * working.cost)
    lines: list[Line] = [Equation("E", expression, working.cost, marked=True)]
    if len(working.samples) == 1:
        lines[:0] = [
            Statement(f"{stated_vector('t', t.tolist())}, &nbsp;{stated_vector('o', o.tolist())}")
        ]
    return Board(
        _("The error measures how far the outputs o are from their targets t."),
        ERROR,
        lines,
    )


def _slope(kind: str, output: float) -> Term:
    if kind == "relu":
        return term(float(output > 0))
    return term(1) - term(output).squared() if kind == "tanh" else term(output) * (term(1) - output)


def _backward(scene: MlpScene, working: Working, through: Passing) -> Board:
    learner, kind = scene.frame.learner, scene.frame.learner.settings.activation
    layers, (shown, fold) = learner.layers(through.weights), _shown_units(scene)
    lines: list[Line] = []
    for unit in sorted(shown, key=lambda unit: -unit.layer):
        output, last = through.values[unit.layer + 1][unit.row], unit.layer == len(layers) - 1
        if last:
            expression = (term(output) - learner.targets[through.sample or 0, unit.row]) * _slope(
                "sigmoid", output
            )
        else:
            weights, deltas = (
                layers[unit.layer + 1][:, unit.row + 1],
                through.deltas[unit.layer + 1],
            )
            expression = _slope(kind, output) * board.weighted_sum(
                weights, deltas, learner.weighted_sum(weights, deltas)
            )
        delta = through.deltas[unit.layer][unit.row]
        lines.append(
            Equation(
                f"δ({unit.name})", expression, delta, marked=last, focus=Focus("node", unit.number)
            )
        )
    caption = _("δ is a unit's share of the error, passed backwards. Here f′ = {slope}.")
    return Board(caption.format(slope=SLOPES[kind]), DELTAS, lines + fold)


def _update(scene: MlpScene, working: Working, through: Passing) -> Board:
    frame, each = scene.frame, units(scene.frame.experiment)
    before, after, online = frame.before.weights, frame.state.weights, len(working.samples) == 1
    ranked = np.argsort(-np.abs(working.gradient), kind="stable")
    if not frame.learner.settings.train_bias:
        ranked = ranked[~np.isin(ranked, [unit.first_weight for unit in each])]
    owner = owners(each)
    if (node := scene.focused("node", len(each))) is not None:
        ranked = ranked[owner[ranked] == node]
    shown = board.leading(ranked, board.room(scene, UNITS), None)
    lines: list[Line] = []
    for place in sorted(shown):
        unit = each[owner[place]]
        source = place - unit.first_weight
        carried = through.values[unit.layer][source - 1] if source else 1.0
        slope = (
            times(through.deltas[unit.layer][unit.row], carried)
            if online
            else working.gradient[place]
        )
        expression = term(before[place]) - term(working.rate) * slope
        lines.append(
            Equation(
                unit.weight_name(source), expression, after[place], focus=Focus("weight", place)
            )
        )
    lines += board.fold(scene, len(ranked) - len(shown), board.more_weights)
    caption = _("Each weight moves against δ times its input x. Point at a unit to see its own.")
    return Board(caption, _update_formula(frame.experiment), lines)


def _end_of_epoch(scene: MlpScene) -> Board:
    frame = scene.frame
    lines: list[Line] = [
        Statement(_("Over all samples, {error}").format(error=stated("E", frame.survey.cost))),
        board.stop_or_go_on(scene),
    ]
    if not frame.learner.by_hand:
        lines += board.decay_lines(scene, "rate", "ρ", frame.learner.settings.decay)
    return Board(_("Every input has had its turn."), "", lines)
