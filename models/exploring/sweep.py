"""Take many experiments to their ends, stacked wherever their shapes allow."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..errors import Limit
from ..language import N_
from ..progress import part
from ..registry import STACKS
from ..run.clock import END
from ..run.experiment import Experiment
from ..run.learner import AnyLearner, State
from ..run.stack import advance_all, shape_of
from ..run.timeline import HISTORY_BYTES, Outcome

RUNS = Limit(10_000, N_("The sweep is over the limit of {most:,} runs."))
COPIES = 3  # A learner may hold this many arrays as large as its data.


class Ending(NamedTuple):
    learner: AnyLearner
    state: State
    metrics: Any
    outcome: Outcome | None  # It is None if the run was stopped on its way.


def combinations(values: Mapping[str, Sequence[object]]) -> list[dict[str, object]]:
    """Return every mix of the settings' values. The last setting changes fastest."""
    RUNS.check(math.prod(map(len, values.values())))
    return [dict(zip(values, mix, strict=True)) for mix in product(*values.values())]


def sweep(experiments: Sequence[Experiment], steps: int = END.step) -> Iterator[tuple[int, Ending]]:
    """Yield each run's place in `experiments` and its end, batch by batch."""
    total, done = sum(each.clock.last_step for each in experiments), 0
    for batch in _batches(experiments):
        learners = [experiments[place].learner() for place in batch]
        start, done = done, done + sum(learner.clock.last_step for learner in learners)
        with part(start / total, done / total):
            states = advance_all(STACKS[learners[0].name], learners, steps)
        for place, learner, state in zip(batch, learners, states, strict=True):
            with np.errstate(all="ignore"), part(done / total, done / total):
                metrics = learner.evaluate(state)
            outcome = Outcome.of(state, min(steps, learner.clock.last_step), learner.clock)
            yield place, Ending(learner, state, metrics, outcome)


def _batches(experiments: Sequence[Experiment]) -> Iterator[list[int]]:
    """Group the runs by shape, into batches that fit the cache and the timeline's memory."""
    groups: dict[object, list[int]] = {}
    for place, experiment in enumerate(experiments):
        groups.setdefault(shape_of(experiment), []).append(place)
    for places in groups.values():
        learner = experiments[places[0]].learner()
        kind, cells = STACKS[learner.name], learner.x.size + 2 * len(learner.x)
        most = min(kind.most(learner), HISTORY_BYTES // (8 * COPIES * cells), len(places))
        count = math.ceil(len(places) / most) if most >= kind.fewest else len(places)
        yield from (batch.tolist() for batch in np.array_split(places, count))
