"""The perceptron's questions. `frame` is the one about to be shown."""

import numpy as np

from gui.perceptron.board import weight_name
from gui.question import MOST_ASKED, Question, given, givens, next_rate
from models.language import _
from models.perceptron.learner import PerceptronFrame

MOST_SAMPLES = 5  # all of which the blackboard shows


def question(frame: PerceptronFrame) -> Question | None:
    learner, working, phase = frame.learner, frame.working, frame.position.phase
    if working is None or frame.ends_epoch:
        return None if frame.state.converged else next_rate(frame, "ρ")
    online, k, survey = learner.settings.rule == "online", working.samples[0], working.survey
    w, x = given("w", *frame.before.weights), given("x", *learner.inputs[k])
    if phase == 4:
        facts = givens(w, given("ρ", working.rate), *[x, given("y", learner.y[k])] * online)
        if len(frame.state.weights) <= MOST_ASKED:
            return Question(
                _("What are the weights w after this update?"), facts, frame.state.weights.tolist()
            )
        i = int(np.abs(working.direction).argmax())
        name = weight_name(frame, i)
        facts = givens(given(name, frame.before.weights[i]), given("ρ", working.rate))
        facts = givens(facts, given("y·x" if online else "∑ y·x", working.direction[i]))
        return Question(
            _("What is {weight} after this update?").format(weight=name),
            facts,
            [frame.state.weights[i]],
        )
    if online and phase == 2 and len(frame.state.weights) <= 8:
        return Question(_("What is the activation a?"), givens(w, x), [survey.activations[0]])
    if online and phase == 3:
        return Question(
            _("What is the output?"), given("a", survey.activations[0]), [survey.outputs[0]]
        )
    if not online and phase == 2:
        count = len(working.samples) if len(working.samples) <= MOST_SAMPLES else MOST_SAMPLES - 1
        prompt = _("Which of the samples #1 to #{last} are wrong? Type their numbers, or “none”.")
        wrong = np.flatnonzero(survey.wrong[:count]) + 1
        return Question(
            prompt.format(last=count), given("y", *learner.y[:count]), wrong.tolist(), True
        )
    return None
