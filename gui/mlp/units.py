"""The network's units as the views need them, and the input that is passing through."""

from dataclasses import dataclass

from gui.plots import samples
from gui.widgets.view import Scene
from models.mlp.learner import MlpFrame
from models.mlp.settings import MlpSettings
from models.mlp.units import Unit
from models.numeric import Floats
from models.run.experiment import Experiment


def units(experiment: Experiment) -> list[Unit]:
    return experiment.settings_as(MlpSettings).units(experiment.data)


def groups(experiment: Experiment) -> list[samples.Group]:
    by_steps = experiment.settings_as(MlpSettings).activation == "step"
    return samples.grouped(experiment, samples.SIGNS if by_steps else ("1", "0"))


@dataclass(frozen=True)
class Passing:
    """One input on its way: values for each layer, and from the backward phase on its δ."""

    sample: int | None  # None for a tried input
    values: list[Floats]
    deltas: list[Floats]
    weights: Floats


def passing(scene: Scene[MlpFrame]) -> Passing | None:
    frame, taken = scene.frame, scene.frame.taken
    learner, k = frame.learner, scene.focused("sample", len(frame.learner.x))
    if (probe := scene.probe) is not None:
        values = learner.respond(frame.state, probe[None])
        return Passing(None, [layer[0] for layer in values], [], frame.state.weights)
    if taken and not frame.ends_epoch:
        place = (k or 0) if not learner.settings.online else 0
        sign = 1 if learner.settings.symbols.delta == "o-t" else -1
        deltas = [layer[place] * sign for layer in taken.deltas if frame.reached("backward")]
        values = [layer[place] for layer in taken.outputs]
        return Passing(int(frame.samples[place]), values, deltas, frame.before.weights)
    if k is not None:
        return Passing(k, [layer[k] for layer in frame.survey.outputs], [], frame.state.weights)
    return None
