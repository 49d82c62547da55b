"""The map's questions. `frame` is the one about to be shown."""

import numpy as np

from gui.board import sub
from gui.question import MOST_ASKED, Question, given, givens, next_rate
from models.language import _
from models.som.learner import BatchWorking, OnlineWorking, SomFrame


def question(frame: SomFrame) -> Question | None:
    working, phase = frame.working, frame.position.phase
    if frame.ends_epoch:
        return next_rate(frame, "α") if isinstance(working, OnlineWorking) else None
    if phase == 1:
        return _winner(frame, working.sample if isinstance(working, OnlineWorking) else 0)
    if phase == 4 and isinstance(working, OnlineWorking):
        x = frame.learner.x[working.sample, :MOST_ASKED]
        w = given(sub("w", working.winner + 1), *frame.before.weights[working.winner, :MOST_ASKED])
        return _new_weights(
            frame, working.winner, givens(w, given("x", *x), given("α", working.rate))
        )
    if phase == 4 and isinstance(working, BatchWorking):
        node = int(working.hits.argmax())
        sums, total = frame.learner.batch_fraction(working, node, frame.epoch)
        return _new_weights(
            frame, node, givens(given("∑ h x", *sums[:MOST_ASKED]), given("∑ h", total))
        )
    return None


def _winner(frame: SomFrame, sample: int) -> Question:
    """Of a large map, the few nearest nodes are the candidates."""
    x = frame.learner.x[sample]
    d, winner = frame.learner.respond(frame.before, x)
    near = sorted({winner, *np.argsort(d, kind="stable")[:3].tolist()})
    nodes = (given(sub("w", j + 1), *frame.before.weights[j]) for j in near)
    return Question(
        _("Which node wins? Type its number."), givens(given("x", *x), *nodes), [winner + 1]
    )


def _new_weights(frame: SomFrame, node: int, facts: str) -> Question:
    weights = frame.state.weights[node]
    if len(weights) <= MOST_ASKED:
        prompt = _("What are the weights of node {node} after this update?")
    else:
        prompt = _("What are the first four weights of node {node} after this update?")
    return Question(prompt.format(node=node + 1), facts, weights[:MOST_ASKED].tolist())
