"""A run, step by step, as named numbers."""

from collections.abc import Iterator

from models.language import _
from models.progress import report_progress
from models.run.experiment import Experiment
from models.run.learner import AnyLearner, Quantities, State

STRIDE = 2000  # steps between reports of progress


def state_after(learner: AnyLearner, steps: int) -> State:
    """Or the last state, if the run ends before."""
    state: State = learner.start()
    last = min(steps, learner.clock.last_step)
    stride = STRIDE if learner.settings.rule == "online" else 1
    for wanted in range(stride, last + stride, stride):
        report_progress(state.step / last)
        state = learner.advance(state, min(wanted, last))
        if state.step < min(wanted, last):
            break
    return state


def walk(experiment: Experiment, steps: int) -> Iterator[tuple[Quantities, Quantities, State]]:
    """For each step: what is given, what is to be worked out, and the state after it."""
    experiment.data.require_samples()
    learner, clock = experiment.learner(), experiment.clock
    state, last = learner.start(), min(steps, clock.last_step)
    while state.step < last:
        report_progress(state.step / last)
        before, state = state, learner.advance(state, state.step + 1)
        if state.step == before.step:
            return
        working = learner.explain(before)
        given: Quantities = [(_("step"), state.step), (_("epoch"), clock.epoch(state.step))]
        if experiment.settings.rule == "online":
            given.append((_("sample"), int(learner.samples(before, state.step)[0]) + 1))
        yield given, learner.quantities(working), state
