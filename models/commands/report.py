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
from models.run.learner import AnyLearner, State
from models.run.scores import UNDECIDED, Score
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
            traced.append(where | learner.rates_at(wanted) | working.traced() | weights)
        elif time.perf_counter() - began < STRIDE_SECONDS:
            stride *= 2
        on_progress(state.step / last)
    with np.errstate(all="ignore"):
        results = learner.results(state) | _predictions(learner, state)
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


def _predictions(learner: AnyLearner, state: State) -> dict[str, object]:
    metrics = learner.evaluate(state)
    found = _classes(learner, learner.training_score(state, metrics))
    test, score = learner.data.test, learner.test_score(state, metrics)
    if test is None or score is None:
        return found
    tested = {"rows": len(test), **_classes(learner, score), **score.regression()}
    if test.held_out:
        tested["held_out"] = [place + 1 for place in test.held_out]
    if test.dropped_rows:
        tested["dropped_rows"] = test.dropped_rows
    if score.labelled:
        names = [*learner.categories.names, UNDECIDED]
        confusion: dict[str, dict[str, int]] = {}
        for (true, predicted), count in score.confusion().items():
            row = confusion.setdefault(names[true], dict.fromkeys(names[:-1], 0))
            row[names[predicted]] = count
        tested |= {"wrong": int(score.wrong.sum()), "confusion": confusion}
    if score.predicted.values is not None:
        tested["outputs"] = score.predicted.values
    if score.predicted.winners is not None:
        tested |= {"winners": score.predicted.winners + 1, "quantization_error": score.error}
    return found | {"test": tested}


def _classes(learner: AnyLearner, score: Score) -> dict[str, object]:
    """None for a row that the model leaves undecided."""
    if score.predicted.classes is None:
        return {}
    names = [*learner.categories.names, None]
    return {"predicted": [names[place] for place in score.predicted.classes.tolist()]}


def to_json(report: dict[str, object]) -> bytes:
    """UTF-8, with null for a number that is not finite."""
    return msgspec.json.encode(report, enc_hook=lambda numbers: numbers.tolist())
