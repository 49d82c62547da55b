"""What `neurochalk run` and `neurochalk sweep` print."""

from collections.abc import Iterator, Sequence

import msgspec
import numpy as np

from ..errors import InputError
from ..exploring.sweep import Ending, sweep
from ..exploring.trials import Trial, try_cures
from ..homework.table import place
from ..language import _
from ..progress import report_progress, watching
from ..registry import diagnoses_of, working_after
from ..run.clock import END
from ..run.cures import advice
from ..run.diagnosis import Diagnosis
from ..run.experiment import Experiment
from ..run.learner import AnyLearner
from ..run.scores import UNDECIDED, Score
from ..run.settings import Settings
from ..run.timeline import Timeline


def run(
    experiment: Experiment,
    steps: int | None = None,
    trace: bool = False,
    cure: bool = False,
) -> dict[str, object]:
    data, settings, clock = experiment.data, experiment.settings, experiment.clock
    _require_rows(experiment)
    timeline = Timeline(experiment, drawn=False)
    goal = END if steps is None or steps >= clock.last_step else clock.after(steps)
    learner, frame = timeline.learner, timeline.reach(goal)
    timeline.findings = learner.analyse_data()
    state, summary = frame.state, timeline.summary()
    ending = Ending(learner, state, frame.metrics, summary.outcome_at(frame))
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
        **_results(ending, summary.findings),
        "weights": settings.nested(state.weights, data),
        **_classes(learner, frame.training),
        "diagnoses": [_written(each, settings) for each in diagnoses_of(frame, summary)],
        **({"trace": list(_traced(learner, state.step))} if trace else {}),
        **({"cure": _tried(try_cures(experiment))} if cure else {}),
    }


def sweep_report(
    mixes: Sequence[dict[str, object]], experiments: Sequence[Experiment], steps: int | None
) -> dict[str, object]:
    """Return the single figures of each run, beside the settings that were varied."""
    _require_rows(experiments[0])
    runs: dict[int, dict[str, object]] = {}
    for i, ending in sweep(experiments, END.step if steps is None else steps):
        with watching(lambda share: None):
            results = _results(ending, ending.learner.analyse_data())
        runs[i] = {"settings": mixes[i], **_single(results)}
        if isinstance(test := results.get("test"), dict):
            runs[i]["test"] = _single(test)
    return {"runs": [runs[i] for i in sorted(runs)]}


def _single(figures: dict[str, object]) -> dict[str, object]:
    return {k: v for k, v in figures.items() if not isinstance(v, list | dict | np.ndarray)}


def _require_rows(experiment: Experiment) -> None:
    if not len(experiment.data):
        raise InputError(_("There are no data: “x” has no rows."))


@np.errstate(all="ignore")
def _results(ending: Ending, findings: object) -> dict[str, object]:
    learner, state, metrics, outcome = ending
    score, scores = learner.test_score(state, metrics), {}
    if learner.data.y is not None or learner.data.targets is not None:
        scores = _scored(learner, learner.training_score(state, metrics))
    return {
        "steps": state.step,
        "epochs": state.step // learner.clock.per_epoch,
        "status": outcome or "paused",
        **learner.results(state, metrics, findings),
        **scores,
        **({} if score is None else {"test": _tested(learner, score)}),
    }


def _scored(learner: AnyLearner, score: Score) -> dict[str, object]:
    if not score.labelled:
        return {**score.regression()}
    classes = {learner.categories.names[c]: each._asdict() for c, each in score.per_class().items()}
    return {"accuracy": score.accuracy, "baseline": score.baseline, "per_class": classes}


def _tried(trial: Trial) -> dict[str, object]:
    text = " ".join(filter(None, (trial.offer(), trial.remark())))
    return {"tried": trial.tried, "worked": trial.cure or None, "text": text}


def _written(diagnosis: Diagnosis, settings: Settings) -> dict[str, object]:
    return {
        "kind": diagnosis.kind.name.lower(),
        "figures": diagnosis.figures,
        "cures": diagnosis.cures,
        "text": f"{diagnosis.sentence()} {advice(diagnosis.cures, settings)}".strip(),
    }


def _traced(learner: AnyLearner, last: int) -> Iterator[dict[str, object]]:
    state = learner.start()
    for step in range(1, last + 1):
        working, state = working_after(learner, state), learner.advance(state, step)
        where = dict(zip(("epoch", "sample"), place(working)[1:], strict=False))
        weights = {"weights": learner.settings.nested(state.weights, learner.data)}
        yield where | learner.rates_at(step) | working.traced() | weights
        report_progress(step / last)


def _tested(learner: AnyLearner, score: Score) -> dict[str, object]:
    test = learner.data.test
    assert test
    tested = {"rows": len(test), **_classes(learner, score), **_scored(learner, score)}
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
        tested["winners"] = score.predicted.winners + 1
    if score.predicted.distances is not None:
        tested["quantization_error"] = score.error
    return tested


def _classes(learner: AnyLearner, score: Score) -> dict[str, object]:
    """Return the predicted classes' names, with None for a row that is left undecided."""
    if score.predicted.classes is None:
        return {}
    names = [*learner.categories.names, None]
    return {"predicted": [names[place] for place in score.predicted.classes.tolist()]}


def to_json(report: dict[str, object]) -> bytes:
    """Return the report in UTF-8, with null for a number that is not finite."""
    return msgspec.json.encode(report, enc_hook=lambda numbers: numbers.tolist())
