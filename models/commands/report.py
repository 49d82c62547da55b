"""What `neurochalk run` prints."""

import time
from collections.abc import Callable

import msgspec
import numpy as np

from models.errors import InputError
from models.homework.table import place
from models.language import _
from models.registry import WORKINGS
from models.run.experiment import Experiment
from models.run.timeline import Outcome

STRIDE_SECONDS = 0.1


def run(
    experiment: Experiment,
    steps: int | None = None,
    trace: bool = False,
    on_progress: Callable[[float], None] = lambda share: None,
) -> dict[str, object]:
    data, settings, clock = experiment.data, experiment.settings, experiment.clock
    if not len(data):
        raise InputError(_("There are no data: “x” has no rows."))
    learner = experiment.learner()
    last = clock.last_step if steps is None else min(steps, clock.last_step)
    state, outcome, stride, traced = learner.start(), None, 1, []
    while state.step < last and outcome is None:
        before, wanted, began = state, min(state.step + stride, last), time.perf_counter()
        state = learner.advance(before, wanted)
        outcome = Outcome.of(state, wanted, clock)
        if trace and state.step == wanted:
            working = WORKINGS[learner.name].of(learner, before)
            where = dict(zip(("epoch", "sample"), place(working)[1:], strict=False))
            weights = {"weights": settings.nested(state.weights, data)}
            traced.append(where | learner.pace(wanted) | working.traced() | weights)
        elif time.perf_counter() - began < STRIDE_SECONDS:
            stride *= 2
        on_progress(state.step / last)
    with np.errstate(all="ignore"):
        results = learner.results(state)
    return {
        "model": learner.name,
        "settings": settings.written(),
        "data": {
            "rows": len(data),
            "dropped_rows": data.dropped_rows,
            "features": data.features,
            "label": data.label,
            "classes": data.counts(),
            "means": data.means(),
        },
        "steps": state.step,
        "epochs": state.step // clock.per_epoch,
        "status": outcome or "paused",
        "weights": settings.nested(state.weights, data),
        **results,
        **({"trace": traced} if trace else {}),
    }


def to_json(report: dict[str, object]) -> bytes:
    """UTF-8, with null for a number that is not finite."""
    return msgspec.json.encode(report, enc_hook=lambda numbers: numbers.tolist())
