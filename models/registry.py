"""The models, by the names that files and the command line use."""

from dataclasses import replace

import numpy as np

from models.errors import InputError, quoted
from models.language import _
from models.mlp.learner import Mlp
from models.mlp.telling import MlpWorking
from models.mlp.wording import MlpWording
from models.numeric import Floats
from models.perceptron.learner import Perceptron
from models.perceptron.telling import PerceptronWorking
from models.perceptron.wording import PerceptronWording
from models.run.learner import AnyLearner
from models.run.timeline import AnyFrame
from models.run.wording import AnyWording
from models.run.working import AnyWorking
from models.som.learner import Som
from models.som.telling import SomWorking
from models.som.wording import SomWording
from models.working.board import Board, Room, Statement

MODELS: dict[str, type[AnyLearner]] = {Perceptron.name: Perceptron, Som.name: Som, Mlp.name: Mlp}
WORKINGS: dict[str, type[AnyWorking]] = {
    Perceptron.name: PerceptronWorking,
    Som.name: SomWorking,
    Mlp.name: MlpWorking,
}
WORDINGS: dict[str, type[AnyWording]] = {
    Perceptron.name: PerceptronWording,
    Som.name: SomWording,
    Mlp.name: MlpWording,
}


def working_of(frame: AnyFrame) -> AnyWorking:
    """Of the step that a frame is in."""
    return WORKINGS[frame.learner.name].of(frame.learner, frame.before, frame.taken)


def board_of(frame: AnyFrame, room: Room, tried: Floats | None = None) -> Board:
    if tried is not None or frame.taken is None:
        working = WORKINGS[frame.learner.name].trying(frame.learner, frame.state, tried)
        if tried is None:
            return working.board("start", room)
        return _with_class(working.board("tried", room), frame, tried)
    working = working_of(frame)
    return working.end_of_epoch(frame) if frame.ends_epoch else working.told(frame.phase, room)


def _with_class(board: Board, frame: AnyFrame, tried: Floats) -> Board:
    learner = frame.learner
    with np.errstate(all="ignore"):
        classes = learner.predict(frame.state, frame.survey, tried[None]).classes
    if classes is None:
        return board
    name = learner.categories.titles(learner.data)[classes[0]]
    line = Statement([_("Predicted class: {name}").format(name=name)], marked=True)
    return replace(board, lines=[line, *board.lines])


def model_named(name: str) -> type[AnyLearner]:
    if name not in MODELS:
        message = _("There is no model {name}. The models are: {names}.")
        raise InputError(message.format(name=quoted(name), names=", ".join(MODELS)))
    return MODELS[name]
