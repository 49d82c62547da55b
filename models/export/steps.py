"""Runs a learner up to a step, and reports the progress."""

from models.progress import report_progress
from models.run.learner import AnyLearner, State

STRIDE = 2000  # steps between reports of progress


def state_after(learner: AnyLearner, steps: int) -> State:
    """Return the state after that many steps, or the last state if the run ends before."""
    state: State = learner.start()
    last = min(steps, learner.clock.last_step)
    stride = STRIDE if learner.settings.online else 1
    for wanted in range(stride, last + stride, stride):
        report_progress(state.step / last)
        state = learner.advance(state, min(wanted, last))
        if state.step < min(wanted, last):
            break
    return state
