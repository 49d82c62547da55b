"""The models, by the names that files and the command line use."""

from dataclasses import replace

import numpy as np

from models.errors import InputError, quoted
from models.language import _
from models.mlp.blackboard import MlpBlackboard
from models.mlp.learner import Mlp
from models.mlp.worksheet import MlpWorksheet
from models.numeric import Floats
from models.perceptron.blackboard import PerceptronBlackboard
from models.perceptron.learner import Perceptron
from models.perceptron.worksheet import PerceptronWorksheet
from models.run.learner import AnyLearner
from models.run.timeline import AnyFrame
from models.run.working import AnyWorking
from models.run.worksheet import AnyWorksheet
from models.som.blackboard import SomBlackboard
from models.som.learner import Som
from models.som.worksheet import SomWorksheet
from models.working.board import Board, BoardOptions, Statement

MODELS: dict[str, type[AnyLearner]] = {Perceptron.name: Perceptron, Som.name: Som, Mlp.name: Mlp}
WORKINGS: dict[str, type[AnyWorking]] = {
    Perceptron.name: PerceptronBlackboard,
    Som.name: SomBlackboard,
    Mlp.name: MlpBlackboard,
}
WORKSHEETS: dict[str, type[AnyWorksheet]] = {
    Perceptron.name: PerceptronWorksheet,
    Som.name: SomWorksheet,
    Mlp.name: MlpWorksheet,
}


def working_of(frame: AnyFrame) -> AnyWorking:
    """Of the step that a frame is in."""
    return WORKINGS[frame.learner.name].of(frame.learner, frame.before, frame.taken)


def board_of(frame: AnyFrame, options: BoardOptions, tried: Floats | None = None) -> Board:
    if tried is not None or frame.taken is None:
        working = WORKINGS[frame.learner.name].trying(frame.learner, frame.state, tried)
        if tried is None:
            return working.board("start", options)
        return _with_class(working.board("tried", options), frame, tried)
    working = working_of(frame)
    return working.end_of_epoch(frame) if frame.ends_epoch else working.told(frame.phase, options)


def _with_class(board: Board, frame: AnyFrame, tried: Floats) -> Board:
    learner = frame.learner
    with np.errstate(all="ignore"):
        classes = learner.predict(frame.state, frame.metrics, tried[None]).classes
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
