"""The network's units as the views need them, and the input that is passing through."""

from typing import NamedTuple

from gui.plots import samples
from gui.plots.diagram import unseen_input
from gui.widgets.view import Scene
from models.mlp.learner import Mlp, MlpFrame
from models.mlp.units import Unit
from models.numeric import Floats, Ints
from models.run.experiment import Experiment
from models.working.markup import to_plain


def drawn_outputs(scene: Scene[MlpFrame], chosen: Ints | list[int]) -> list[Floats]:
    """Return some samples' inputs and each layer's outputs, under the weights that are drawn."""
    frame = scene.drawn
    if frame is scene.frame:
        return [layer.take(chosen, axis=0) for layer in frame.metrics.outputs]
    return frame.learner.respond(frame.state, frame.learner.x[chosen])


def outputs_of_test_rows(scene: Scene[MlpFrame]) -> list[Floats]:
    """Return the test rows' inputs and each layer's outputs, under the weights that are drawn."""
    frame = scene.drawn
    return frame.learner.respond(frame.state, frame.learner.test_x)


def groups(experiment: Experiment) -> list[samples.Group]:
    signs = samples.SIGNS if experiment.settings.is_bipolar else ("1", "0")
    return samples.grouped(experiment, signs)


def node_names(learner: Mlp) -> list[str]:
    """Return the names of the units, and then of the inputs, which are numbered after them."""
    inputs = learner.units[0].sources[learner.rule.bias :]
    return [*(unit.name for unit in learner.units), *map(to_plain, inputs)]


def watched_output(scene: Scene[MlpFrame]) -> Unit:
    """Return the output unit that is pointed at or chosen, or else the first."""
    learner = scene.frame.learner
    first = learner.output_units[0].number
    return learner.units[max(first, scene.focused("node", len(learner.units)) or 0)]


class UnitValues(NamedTuple):
    """Holds each layer's numbers for one input. There is no δ before the backward phase."""

    sums: list[Floats]
    values: list[Floats]  # the inputs come first
    deltas: list[Floats]


def unit_values(scene: Scene[MlpFrame]) -> UnitValues | None:
    frame, taken = scene.frame, scene.frame.taken
    learner, k = frame.learner, scene.focused("sample", len(frame.learner.x))

    def tried(features: Floats) -> UnitValues:
        step = learner.trial(frame.state, features)
        return UnitValues([a[0] for a in step.sums], [o[0] for o in step.outputs], [])

    if (unseen := unseen_input(scene)) is not None:
        return tried(unseen)
    if taken and not frame.ends_epoch:
        place, sign = 0 if learner.settings.online else k or 0, learner.settings.delta_sign
        deltas = [layer[place] * sign for layer in taken.deltas if frame.reached("backward")]
        sums, values = ([layer[place] for layer in each] for each in (taken.sums, taken.outputs))
        return UnitValues(sums, values, deltas)
    return None if k is None else tried(learner.x[k])
