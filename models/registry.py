"""The models, by the names that files and the command line use."""

from models.errors import InputError, quoted
from models.language import _
from models.mlp.learner import Mlp
from models.mlp.telling import MlpWorking
from models.numeric import Floats
from models.perceptron.learner import Perceptron
from models.perceptron.telling import PerceptronWorking
from models.run.learner import AnyLearner
from models.run.timeline import AnyFrame
from models.run.working import AnyWorking
from models.som import prediction
from models.som.learner import Som
from models.som.telling import SomWorking
from models.working.board import Board, Room

Som.predict = prediction.predict  # type: ignore[assignment]

MODELS: dict[str, type[AnyLearner]] = {Perceptron.name: Perceptron, Som.name: Som, Mlp.name: Mlp}
WORKINGS: dict[str, type[AnyWorking]] = {
    Perceptron.name: PerceptronWorking,
    Som.name: SomWorking,
    Mlp.name: MlpWorking,
}


def working_of(frame: AnyFrame) -> AnyWorking:
    """Of the step that a frame is in."""
    return WORKINGS[frame.learner.name].of(frame.learner, frame.before, frame.taken)


def board_of(frame: AnyFrame, room: Room, tried: Floats | None = None) -> Board:
    if tried is not None or frame.taken is None:
        working = WORKINGS[frame.learner.name].trying(frame.learner, frame.state, tried)
        return working.board("start" if tried is None else "tried", room)
    working = working_of(frame)
    return working.end_of_epoch(frame) if frame.ends_epoch else working.told(frame.phase, room)


def model_named(name: str) -> type[AnyLearner]:
    if name not in MODELS:
        message = _("There is no model {name}. The models are: {names}.")
        raise InputError(message.format(name=quoted(name), names=", ".join(MODELS)))
    return MODELS[name]
