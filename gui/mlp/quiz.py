"""The network's questions, about its first output unit. `frame` is the one about to be shown."""

import numpy as np

from gui.mlp.units import units
from gui.question import Question, given, givens, next_rate
from models.language import _
from models.mlp.learner import MlpFrame
from models.mlp.units import owners


def question(frame: MlpFrame) -> Question | None:
    learner, working, phase = frame.learner, frame.working, frame.position.phase
    if working is None or frame.ends_epoch:
        return None if learner.by_hand else next_rate(frame, "ρ")
    each = units(frame.experiment)
    unit = each[-learner.targets.shape[1]]
    hidden, output = working.outputs[-2][0], working.outputs[-1][0, 0]
    if phase == 1 and len(hidden) < 8:
        weights = learner.layers(frame.before.weights)[-1][0]
        facts = givens(
            given("h", *hidden),
            given(f"w({unit.name})", *weights),
            f"{unit.name} = {'τ' if learner.by_hand else 'sigmoid'}(w₀ + ∑ w h)",
        )
        return Question(
            _("The hidden layer gives h. What is the output {unit}?").format(unit=unit.name),
            facts,
            [output],
        )
    if phase == 3:
        facts = givens(given(unit.name, output), given("t", learner.targets[working.samples[0], 0]))
        return Question(
            _("What is δ({unit})?").format(unit=unit.name), facts, [working.deltas[-1][0, 0]]
        )
    if phase == 4:
        place = int(np.abs(working.gradient).argmax())
        unit = each[owners(each)[place]]
        source = place - unit.first_weight
        name, carried = (
            unit.weight_name(source),
            np.append(1, working.outputs[unit.layer][0])[source],
        )
        slope = givens(given("δ", working.deltas[unit.layer][0, unit.row]), given("x", carried))
        slope = slope if len(working.samples) == 1 else given("∑ δ x", working.gradient[place])
        facts = givens(given("w", frame.before.weights[place]), given("ρ", working.rate), slope)
        return Question(
            _("What is {weight} after this update?").format(weight=name),
            facts,
            [frame.state.weights[place]],
        )
    return None
