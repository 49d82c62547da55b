"""The network's units as the views need them, and the input that is passing through."""

from dataclasses import dataclass

import numpy as np

from gui.plots import samples
from gui.widgets.names import feature_symbols
from gui.widgets.view import Scene
from gui.workbench.tab import WeightGrid
from models.language import _
from models.mlp.learner import MlpFrame
from models.mlp.settings import MlpSettings
from models.mlp.units import Unit, name_units
from models.numeric import Floats
from models.run.experiment import Experiment
from models.working.arithmetic import symbol


def units(experiment: Experiment) -> list[Unit]:
    sources = feature_symbols(experiment.data)
    return name_units(experiment.settings_as(MlpSettings).shapes(experiment.data), sources)


def groups(experiment: Experiment) -> list[samples.Group]:
    by_steps = experiment.settings_as(MlpSettings).activation == "step"
    return samples.grouped(experiment, samples.SIGNS if by_steps else ("1", "0"))


def weight_grid(experiment: Experiment) -> WeightGrid:
    """A row for each unit: its bias, then a weight for each unit of the layer before."""
    each = units(experiment)
    width = max(len(unit.sources) for unit in each)
    places = np.arange(width)
    cells = np.array([np.where(places < len(u.sources), u.first_weight + places, -1) for u in each])
    columns = [_("bias"), *(symbol("w", i) for i in range(1, width))]
    return WeightGrid([unit.name for unit in each], columns, cells)


@dataclass(frozen=True)
class Passing:
    """One input on its way: values for each layer, and from the backward phase on its δ."""

    sample: int | None  # None for a tried input
    values: list[Floats]
    deltas: list[Floats]
    weights: Floats


def passing(scene: Scene[MlpFrame]) -> Passing | None:
    frame, working = scene.frame, scene.frame.working
    learner, k = frame.learner, scene.focused("sample", len(frame.learner.x))
    if (probe := scene.probe) is not None:
        values = learner.respond(frame.state, probe[None])
        return Passing(None, [layer[0] for layer in values], [], frame.state.weights)
    if working and not frame.ends_epoch:
        place = (k or 0) if learner.settings.rule == "batch" else 0
        deltas = [layer[place] for layer in working.deltas if frame.position.phase >= 3]
        values = [layer[place] for layer in working.outputs]
        return Passing(int(working.samples[place]), values, deltas, frame.before.weights)
    if k is not None:
        return Passing(k, [layer[k] for layer in frame.survey.outputs], [], frame.state.weights)
    return None
