"""CSV that Excel opens with any script intact, and in which no name becomes a formula."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from ..errors import InputError, Limit
from ..exploring.answer import Answer
from ..exploring.question import value_of
from ..homework.table import Layout, workings
from ..language import N_, _
from ..progress import report_progress
from ..run.experiment import Experiment
from ..run.learner import AnyLearner
from ..run.scores import Score
from ..som.learner import Som
from .steps import state_after

Columns = list[tuple[str, Sequence[object]]]

CELLS = Limit(
    20_000_000,
    N_("The table of steps would be over the limit of {most:,} weights. Export fewer steps."),
)


def _cell(value: object) -> str:
    """Quote all text, so that an Excel that splits at semicolons finds no formula inside it."""
    if isinstance(value, float):
        return f"{value + 0.0:.15g}" if math.isfinite(value) else ""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    active = unicodedata.normalize("NFKC", value).lstrip().startswith(("=", "+", "-", "@"))
    guard = "'" if active and not re.fullmatch(r"-[0-9]+(\.[0-9]+)?", value) else ""
    return '"' + guard + value.replace('"', '""') + '"'


def csv_of(rows: Iterable[Sequence[object]]) -> bytes:
    text = "".join(",".join(map(_cell, row)) + "\r\n" for row in rows)
    return text.encode("utf-8-sig")  # without the mark, Excel guesses the encoding


def steps_table(experiment: Experiment, steps: int) -> bytes:
    """Write a row for each step. Row 0 holds the initial weights."""
    learner = experiment.learner()
    layout, start = Layout.of(learner, whole=True), learner.start()
    if (planned := min(steps, experiment.clock.last_step)) * start.weights.size > CELLS.most:
        CELLS.check(state_after(learner, planned).step * start.weights.size)
    header = [*layout.places, *(column.name for column in layout.columns)]
    rows = map(layout.value_row, workings(learner, start, steps))
    return csv_of(chain([header, layout.value_row(None)], rows))


def weights_table(experiment: Experiment, steps: int) -> bytes:
    learner, names = experiment.learner(), experiment.settings.input_names(experiment.data)
    return csv_of(learner.weight_table(state_after(learner, steps).weights, names))


def results_table(experiment: Experiment, steps: int) -> bytes:
    """Write the training rows in their own units, with what the model makes of each."""
    learner, data = experiment.learner(), experiment.data
    columns: Columns = []
    if data.places is not None:
        columns.append((_("row"), data.numbers.tolist()))
    if data.names:
        columns.append((_("row name"), [data.word(name) for name in data.names]))
    columns += zip(map(data.word, data.features), data.x.T.tolist(), strict=True)
    if data.y is not None:
        labels = [data.word(data.classes[i]) for i in data.y.tolist()]
        columns.append((data.word(data.label or "y"), labels))
    if data.targets is not None:
        columns += [(f"t{i + 1}", values.tolist()) for i, values in enumerate(data.targets.T)]
    state = state_after(learner, steps)
    with np.errstate(all="ignore"):
        columns += [(name, values.tolist()) for name, values in learner.sample_results(state)]
        columns += _predicted(learner, learner.training_score(state, learner.evaluate(state)))
    return _by_columns(columns)


def unseen_table(experiment: Experiment, steps: int) -> bytes:
    """Write the test rows in their own units, with what the model makes of each."""
    learner, data = experiment.learner(), experiment.data
    state = state_after(learner, steps)
    with np.errstate(all="ignore"):
        score = learner.test_score(state, learner.evaluate(state))
    if not (test := data.test) or score is None:
        raise InputError(_("There are no test rows."))
    columns: Columns = []
    if test.held_out:
        numbers: list[object] = [place + 1 for place in test.held_out]
        columns.append((_("row"), numbers + [""] * (len(test) - len(numbers))))
    if any(test.names):
        columns.append((_("row name"), [data.word(name) if name else "" for name in test.names]))
    columns += zip(map(data.word, data.features), test.x.T.tolist(), strict=True)
    if score.labelled:
        labels = [data.word(name) if name else "" for name in test.labels]
        columns.append((data.word(data.label or "y"), labels))
    found = score.predicted
    for letter, values in (("t", score.targets), ("o", found.values)):
        if values is not None:
            columns += [(f"{letter}{i + 1}", each) for i, each in enumerate(values.T.tolist())]
    if isinstance(learner, Som) and found.winners is not None and found.distances is not None:
        places = learner.places_on_map(state, found.winners, found.distances)
        columns += [(name, values.tolist()) for name, values in places]
    return _by_columns(columns + _predicted(learner, score))


def explored_table(answer: Answer) -> bytes:
    """Write a row for each run of Explore. An outcome that a run does not have stays empty."""
    question, outcomes = answer.question, answer.outcomes
    keys, declared = question.varied, question.experiment.settings.declared()
    header = [_(declared[key].label) for key in keys]
    rows: list[list[object]] = [[*header, _("status"), *map(answer.start.title, outcomes)]]
    for cell, result in sorted(answer.results.items(), key=lambda item: item[0]):
        values = [value_of(question.runs[cell], key) for key in keys]
        status = _(result.tangle or result.status)
        rows.append([*values, status, *(result.value(key) for key in outcomes)])
    return csv_of(rows)


def _predicted(learner: AnyLearner, score: Score) -> Columns:
    if score.predicted.classes is None:
        return []
    names = learner.categories.spelt(learner.data.word)
    return [(_("predicted"), [names[place] for place in score.predicted.classes.tolist()])]


def _by_columns(columns: Columns) -> bytes:
    names, values = zip(*columns, strict=True)

    def rows() -> Iterator[Sequence[object]]:
        for done, row in enumerate(zip(*values, strict=True)):
            report_progress(done / len(values[0]))
            yield row

    return csv_of(chain([names], rows()))


TABLES = {
    "steps": steps_table,
    "weights": weights_table,
    "results": results_table,
    "test": unseen_table,
}
