"""The models, by the names that files and the command line use."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from .errors import InputError, quoted
from .language import _
from .mlp.blackboard import MlpBlackboard
from .mlp.diagnosis import diagnose_network
from .mlp.learner import Mlp
from .mlp.rule import Rule as MlpRule
from .mlp.stack import MlpStack
from .mlp.worksheet import MlpWorksheet
from .numeric import Floats
from .perceptron import convergence, record
from .perceptron.diagnosis import diagnose_perceptron
from .perceptron.learner import Perceptron
from .perceptron.partners import PARTNERS as PERCEPTRON_PARTNERS
from .perceptron.settings import PerceptronSettings
from .perceptron.stack import PerceptronStack
from .perceptron.worksheet import PerceptronWorksheet
from .run.cures import Cure
from .run.diagnosis import Diagnosis, overriding
from .run.learner import AnyLearner, State
from .run.snapshot import Snapshot
from .run.stack import AnyStack
from .run.timeline import AnyFrame, Summary
from .run.working import AnyWorking
from .run.worksheet import AnyWorksheet
from .som.diagnosis import diagnose_map
from .som.learner import Som
from .som.partners import PARTNERS as MAP_PARTNERS
from .som.stack import SomStack
from .som.worksheet import SomWorksheet
from .working.board import Board, BoardOptions, Statement

MODELS: dict[str, type[AnyLearner]] = {Perceptron.name: Perceptron, Som.name: Som, Mlp.name: Mlp}
# Each kind of rule has a class that tells its steps.
WORKINGS: dict[type, type[AnyWorking]] = {MlpRule: MlpBlackboard}
WORKINGS.update([*PERCEPTRON_PARTNERS.items(), *MAP_PARTNERS.items()])
STACKS: dict[str, type[AnyStack]] = {
    Perceptron.name: PerceptronStack,
    Som.name: SomStack,
    Mlp.name: MlpStack,
}
WORKSHEETS: dict[str, type[AnyWorksheet]] = {
    Perceptron.name: PerceptronWorksheet,
    Som.name: SomWorksheet,
    Mlp.name: MlpWorksheet,
}


DIAGNOSERS: dict[str, Callable[[AnyFrame, Summary, bool], list[Diagnosis]]] = {
    Perceptron.name: diagnose_perceptron,
    Som.name: diagnose_map,
    Mlp.name: diagnose_network,
}


def diagnoses_of(frame: AnyFrame, summary: Summary, advising: bool = True) -> list[Diagnosis]:
    """Return all that there is to say of the run at a frame, with the headline first.

    Without `advising` it only reports, as where a lesson's caption does the explaining.
    """
    settings = frame.learner.settings
    if not len(frame.learner.x):
        return []

    def is_offered(cure: Cure) -> bool:
        with suppress(InputError):
            return bool(advising and settings.changed(cure) != settings)
        return False

    found = overriding(frame, summary) or DIAGNOSERS[frame.learner.name](frame, summary, advising)
    return [replace(each, cures=tuple(filter(is_offered, each.cures))) for each in found]


def working_after(learner: AnyLearner, state: State, taken: object = None) -> AnyWorking:
    """Return the working of the step that follows a state."""
    return WORKINGS[type(learner.rule)].of(learner, state, taken)


def working_of(frame: AnyFrame) -> AnyWorking:
    """Return the working of the step that a frame is in."""
    return working_after(frame.learner, frame.before, frame.taken)


def board_of(frame: AnyFrame, options: BoardOptions, tried: Floats | None = None) -> Board:
    if tried is not None or frame.taken is None:
        working = WORKINGS[type(frame.learner.rule)].trying(frame.learner, frame.state, tried)
        if tried is None:
            return working.board("start", options)
        return _with_class(working.board("tried", options), frame, tried)
    working = working_of(frame)
    return (
        working.end_of_epoch(frame, options)
        if frame.ends_epoch
        else working.full_board(frame.phase, options)
    )


def _with_class(board: Board, frame: AnyFrame, tried: Floats) -> Board:
    if not (name := frame.class_title(tried)):
        return board
    line = Statement([_("Predicted class: {name}").format(name=name)], marked=True)
    return replace(board, lines=[line, *board.lines])


def model_for(snapshot: Snapshot) -> type[AnyLearner]:
    """Return the class that makes the run. It keeps a record only for a view that shows one."""
    view, settings = snapshot.view, snapshot.experiment.settings
    if isinstance(settings, PerceptronSettings) and settings.learning_rule.corrects_mistakes:
        is_charted = convergence.VIEW in (view.central, view.side, view.compared)
        if view.layers.get(record.LAYER) or (is_charted and not convergence.unmet(settings)):
            return record.RecordingPerceptron
    return snapshot.experiment.model


def model_named(name: str) -> type[AnyLearner]:
    if name not in MODELS:
        message = _("There is no model {name}. The models are: {names}.")
        raise InputError(message.format(name=quoted(name), names=", ".join(MODELS)))
    return MODELS[name]
