"""The perceptron's arithmetic, phase by phase."""

from html import escape

import numpy as np

from gui import board
from gui.board import TERMS, Board, Divider, Equation, Line, Note, Statement, sub
from gui.widgets.names import class_title, sample_name
from gui.widgets.view import Scene
from models.language import _
from models.numeric import Floats
from models.perceptron.learner import PerceptronFrame, Working
from models.perceptron.settings import PerceptronSettings
from models.run.experiment import Experiment
from models.working.arithmetic import (
    Term,
    folded_total,
    number,
    relation,
    signed,
    stated,
    stated_vector,
    term,
    times,
)
from models.working.focus import Focus

PerceptronScene = Scene[PerceptronFrame]

ACTIVATION = "a = ∑<sub>i</sub> w<sub>i</sub> x<sub>i</sub>"
OVER_Y = "∑<sub>k∈Y</sub>"
PUSH = "y<sub>k</sub> x<sub>ki</sub>"
COST = f"J(w) = {OVER_Y} −y<sub>k</sub> a<sub>k</sub>"


def phases(experiment: Experiment) -> list[str]:
    if experiment.settings.rule == "online":
        return [_("Sample"), _("Activation"), _("Output"), _("Update")]
    return [_("Activations"), _("Wrong set Y"), _("Gradient"), _("Update")]


def write(scene: PerceptronScene) -> Board:
    frame = scene.frame
    if (probe := scene.probe) is not None:
        return _tried(scene, probe)
    if frame.working is None:
        return _start(scene)
    online = frame.learner.settings.rule == "online"
    first = (_sample, _activation, _output) if online else (_activations, _wrong_set, _gradient)
    return (*first, _update, _end_of_epoch)[frame.position.phase - 1](scene, frame.working)


def rule_in_brief(experiment: Experiment) -> str:
    online = experiment.settings.rule == "online"
    update = (
        _("If the sample is wrong: {rule}") if online else _("With Y the wrong samples: {rule}")
    )
    rule = _update_formula(online) + f", &nbsp;{COST}" * (not online)
    return f"{ACTIVATION}, &nbsp;{_step_function(experiment)}<br>{update.format(rule=rule)}"


def _update_formula(online: bool) -> str:
    return f"w<sub>i</sub> ← w<sub>i</sub> + ρ {'' if online else OVER_Y} {PUSH}"


def weight_name(frame: PerceptronFrame, index: int) -> str:
    return sub("w", index + (not frame.learner.settings.bias))


def _boundary(frame: PerceptronFrame, heading: str) -> list[Line]:
    bias, slopes = frame.learner.split(frame.state.weights)
    if not slopes.any():
        return [Note(_("There is no boundary while the features' weights are all 0."))]
    form = board.linear_form(bias if frame.learner.settings.bias else None, slopes.tolist())
    return [Note(heading), Statement(f"{form} {relation(*frame.state.weights[:7])}&nbsp;0")]


def _start(scene: PerceptronScene) -> Board:
    frame = scene.frame
    caption = _("The output is the step function τ of the weighted sum a.")
    lines = [
        Statement(_step_function(frame.experiment)),
        Divider(),
        Note(_("Initial weights")),
        Statement(stated_vector("w", frame.state.weights.tolist())),
        *_boundary(frame, _("Boundary")),
    ]
    return Board(caption, ACTIVATION, lines)


def _step_function(experiment: Experiment) -> str:
    if experiment.settings_as(PerceptronSettings).at_zero == "positive":
        return _("τ(a) = +1 if a ≥ 0, else −1")
    return _("τ(a) = +1 if a &gt; 0, −1 if a &lt; 0, else 0")


def _name(frame: PerceptronFrame, k: int) -> str:
    return escape(sample_name(frame.experiment.data, k))


def _activations(scene: PerceptronScene, working: Working) -> Board:
    frame, count = scene.frame, len(working.samples)
    shown = board.leading(range(count), board.room(scene), scene.focused("sample", count))
    lines: list[Line] = [
        Equation(
            sub("a", k + 1),
            board.weighted_sum(frame.before.weights, frame.learner.inputs[k], a),
            a,
            focus=Focus("sample", k),
        )
        for k in shown
        for a in [working.survey.activations[k]]
    ]
    formula = "a<sub>k</sub> = ∑<sub>i</sub> w<sub>i</sub> x<sub>ki</sub>"
    caption = _("Each sample k gets the weighted sum of its inputs.")
    return Board(
        caption, formula, lines + board.fold(scene, count - len(shown), board.more_samples)
    )


def _judged(frame: PerceptronFrame, working: Working, place: int) -> Statement:
    k, survey = int(working.samples[place]), working.survey
    verdict = f"<b>{_('wrong')}</b>" if survey.wrong[place] else _("right")
    text = (
        f"{_name(frame, k)}: τ({number(survey.activations[place])}) = "
        f"{signed(survey.outputs[place])}, &nbsp;y = {signed(frame.learner.y[k])}, &nbsp;{verdict}"
    )
    return Statement(text, bool(survey.wrong[place]), Focus("sample", k))


def _set_and_cost(frame: PerceptronFrame, working: Working) -> list[Line]:
    wrong, survey = working.wrong_set, working.survey
    members = ", ".join(_name(frame, k) for k in wrong[:8].tolist())
    if len(wrong) > 8:
        members += ", " + _("… {count:,} in all").format(count=len(wrong))
    terms = [times(-frame.learner.y[k], survey.activations[k]) for k in wrong[:TERMS].tolist()]
    cost = Equation("J(w)", folded_total(terms, len(wrong), survey.cost), survey.cost)
    return [Statement(f"Y = {{{members}}}"), cost]


def _wrong_set(scene: PerceptronScene, working: Working) -> Board:
    frame, count = scene.frame, len(working.samples)
    ranked = range(count) if count <= TERMS else np.argsort(~working.survey.wrong, kind="stable")
    shown = board.leading(ranked, board.room(scene), scene.focused("sample", count))
    lines = [
        *(_judged(frame, working, k) for k in shown),
        *board.fold(scene, count - len(shown), board.more_samples),
        Divider(),
        *_set_and_cost(frame, working),
    ]
    caption = _("Y holds the samples whose output is not their label y.")
    return Board(caption, COST, lines)


def _shown_weights(
    scene: PerceptronScene, working: Working, lines: int
) -> tuple[list[int], list[Line]]:
    """The weights that change most, and a fold for the others."""
    count = len(working.direction)
    ranked = np.argsort(-np.abs(working.direction), kind="stable")
    shown = board.leading(ranked, board.room(scene, lines), scene.focused("weight", count))
    return sorted(shown), board.fold(scene, count - len(shown), board.more_weights)


def _push(frame: PerceptronFrame, working: Working, i: int, terms: int) -> Term:
    wrong, learner = working.wrong_set, frame.learner
    products = [times(learner.y[k], learner.inputs[k, i]) for k in wrong[:terms].tolist()]
    return folded_total(products, len(wrong), working.direction[i])


def _gradient(scene: PerceptronScene, working: Working) -> Board:
    frame, formula = scene.frame, f"∂J/∂w<sub>i</sub> = −{OVER_Y} {PUSH}"
    if not len(working.wrong_set):
        return Board(_("Y is empty, so the gradient is 0."), formula, [])
    (shown, fold), cosines = _shown_weights(scene, working, 4), frame.learner.cosines(working)
    lines: list[Line] = [
        Equation(
            f"∂J/∂{weight_name(frame, i)}",
            -_push(frame, working, i, 4 if len(working.wrong_set) <= 4 else 2),
            -working.direction[i],
            stated("cos", cosines[i]) if np.isfinite(cosines[i]) else "",
            focus=Focus("weight", i),
        )
        for i in shown
    ]
    reading = _(
        "Over Y, each sum is the inner product of the labels with one input, and cos is how alike "
        "the two are. The input most like the labels gains most:"
    )
    change = stated_vector("Δw", working.direction.tolist()).replace("(", "ρ (")
    lines += [*fold, Divider(), Note(reading), Statement(change)]
    return Board(_("The gradient points to where the cost J rises fastest."), formula, lines)


def _sample(scene: PerceptronScene, working: Working) -> Board:
    frame, k = scene.frame, int(working.samples[0])
    data, learner = frame.experiment.data, frame.learner
    assert data.y is not None
    title, label = class_title(data, data.classes[data.y[k]]), signed(learner.y[k])
    lines: list[Line] = [
        Statement(stated_vector("x", learner.inputs[k].tolist()), True, Focus("sample", k)),
        Statement(f"y = {label}" + f" &nbsp;({escape(title)})" * (title != label)),
    ]
    if learner.settings.bias:
        lines.append(Note(_("The first input, x₀, is always 1. Its weight w₀ is the bias.")))
    return Board(_("Take sample {name}, with its label y.").format(name=_name(frame, k)), "", lines)


def _activation(scene: PerceptronScene, working: Working) -> Board:
    frame, k, a = scene.frame, int(working.samples[0]), working.survey.activations[0]
    expression = board.weighted_sum(frame.before.weights, frame.learner.inputs[k], a)
    caption = _("Multiply each input of {name} by its weight, and add up.")
    lines = [Equation("a", expression, a, marked=True, focus=Focus("sample", k))]
    return Board(caption.format(name=_name(frame, k)), ACTIVATION, lines)


def _output(scene: PerceptronScene, working: Working) -> Board:
    caption = _("The step function gives the output, which is compared with the label y.")
    return Board(
        caption, _step_function(scene.frame.experiment), [_judged(scene.frame, working, 0)]
    )


def _update(scene: PerceptronScene, working: Working) -> Board:
    frame, online = scene.frame, scene.frame.learner.settings.rule == "online"
    formula = _update_formula(online)
    if not len(working.wrong_set):
        right = _("The sample is right, so the weights stay.")
        caption = right if online else _("No sample is wrong, so the weights stay.")
        return Board(
            caption, formula, [Statement(stated_vector("w", frame.state.weights.tolist()))]
        )
    before, after = frame.before.weights, frame.state.weights
    shown, fold = _shown_weights(scene, working, 4)
    few = len(working.wrong_set) <= 3
    lines: list[Line] = [
        Equation(
            weight_name(frame, i),
            term(before[i])
            + term(working.rate) * (_push(frame, working, i, 3) if few else working.direction[i]),
            after[i],
            marked=before[i] != after[i],
            focus=Focus("weight", i),
        )
        for i in shown
    ]
    lines += [*fold, Divider(), *_boundary(frame, _("New boundary"))]
    if online:
        return Board(_("The sample is wrong, so each weight moves by ρ y x."), formula, lines)
    return Board(_("Each weight moves by ρ times the sum over the wrong samples."), formula, lines)


def _end_of_epoch(scene: PerceptronScene, working: Working) -> Board:
    frame, caption = scene.frame, _("The run stops after an epoch in which no sample was wrong.")
    if frame.state.converged:
        stop = _("No sample was wrong in epoch {epoch:,}: <b>stop</b>.").format(epoch=frame.epoch)
        weights = Statement(stated_vector("w", frame.state.weights.tolist()))
        return Board(
            caption,
            "",
            [Statement(stop, True), Divider(), weights, *_boundary(frame, _("Boundary"))],
        )
    lines: list[Line] = [
        Statement(_("At least one sample was wrong.")),
        board.stop_or_go_on(scene),
        *board.decay_lines(scene, "rate", "ρ", frame.learner.settings.decay),
    ]
    return Board(caption, "", lines)


def _tried(scene: PerceptronScene, probe: Floats) -> Board:
    frame = scene.frame
    response = frame.learner.respond(frame.state, probe)
    a = response.activation
    lines: list[Line] = [
        Statement(stated_vector("x", response.inputs.tolist())),
        Equation("a", board.weighted_sum(frame.state.weights, response.inputs, a), a),
        Statement(f"τ(a) = <b>{signed(response.output)}</b>", marked=True),
    ]
    return Board(
        _("The tried input passes through the perceptron. Nothing is learned."), ACTIVATION, lines
    )
