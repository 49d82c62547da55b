"""Runs a learner up to a step, and reports the progress."""

from ..run.learner import AnyLearner, State


def state_after(learner: AnyLearner, steps: int) -> State:
    """Return the state after that many steps, or the last state if the run ends before."""
    state: State = learner.advance_watched(learner.start(), steps)
    return state
