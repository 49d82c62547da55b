"""The tables and curves that the views show of one frame, as rows with all their digits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..data.dataset import Dataset
from ..errors import InputError, quoted
from ..language import N_, _
from ..numeric import Ints
from ..perceptron import convergence
from ..perceptron.learner import Perceptron
from ..perceptron.record import path_of
from ..perceptron.separability import Separable
from ..registry import model_for
from ..run.scores import Score
from ..run.snapshot import Snapshot
from ..run.timeline import AnyFrame, Summary, Timeline
from ..som.clusters import node_clusters, profiles, tree_of
from ..som.learner import Som
from ..working.markup import to_plain
from .tables import CELLS, csv_of

Rows = list[list[object]]  # The first is the heading.


@dataclass(frozen=True)
class Measure:
    title: str
    rows: Callable[[AnyFrame, Summary], Rows]
    applies: Callable[[AnyFrame, Summary], object]


def _class_names(frame: AnyFrame) -> list[str]:
    names: list[str] = frame.learner.categories.spelt(frame.learner.data.word)
    return names


def confusion(frame: AnyFrame, score: Score | None, names: list[str] | None = None) -> Rows:
    assert score
    counts, names = score.confusion(), names or _class_names(frame)
    listed = frame.learner.categories.listed
    true = listed({t for t, _p in counts})
    predicted = listed({*true, *(p for _t, p in counts)})
    rows: Rows = [[names[t], *(counts.get((t, p), 0) for p in predicted)] for t in true]
    return [[_("true ↓ predicted →"), *(names[p] for p in predicted)], *rows]


def labelled_scores(frame: AnyFrame) -> dict[str, Score]:
    """Return the scores of the training and the test rows, where their classes are known."""
    parts = {_("Training rows"): frame.training, _("Test rows"): frame.test}
    return {name: score for name, score in parts.items() if score and score.labelled}


def _scores(frame: AnyFrame, summary: Summary) -> Rows:
    heading = ["", _("class"), _("samples"), _("precision"), _("recall"), "F1", _("accuracy")]
    rows: Rows = [[*heading, _("always guessing")]]
    names = _class_names(frame)
    for part, score in labelled_scores(frame).items():
        each = score.per_class()
        for place in frame.learner.categories.listed(each):
            rows.append([part, names[place], *each[place], None, None])
        rows.append([part, _("all"), score.labelled, *[None] * 3, score.accuracy, score.baseline])
    return rows


def _nodes(frame: AnyFrame, summary: Summary) -> Rows:
    data, nodes = frame.learner.data, np.arange(len(frame.state.weights))
    found = profiles(data, frame.metrics.winners, nodes)
    columns = {_("node"): nodes + 1, _("samples"): found.samples[:-1]}
    if count := frame.learner.settings.clusters:
        columns[_("cluster")] = node_clusters(frame.state.weights, count) + 1
    if frame.test and frame.test.predicted.winners is not None:
        columns[_("test")] = np.bincount(frame.test.predicted.winners, minlength=len(nodes))
    classes = _by_class(data, found.classes[:-1])
    return [[*columns, *classes], *np.column_stack([*columns.values(), *classes.values()]).tolist()]


def _by_class(data: Dataset, counts: Ints) -> dict[str, Ints]:
    """Name the columns of `counts` by their classes, in the order of a legend."""
    label = data.word(data.label) if data.label else _("class")
    columns = dict(zip(data.classes, counts.T, strict=True))
    return {f"{label}: {data.word(name)}": columns[name] for name in data.listed_classes()}


def clusters(frame: AnyFrame, summary: Summary) -> Rows:
    """Give each cluster a column, with its counts and its samples' means."""
    data = frame.learner.data
    of_nodes = node_clusters(frame.state.weights, frame.learner.settings.clusters)
    found = profiles(data, frame.metrics.winners, of_nodes)
    means = np.where(found.samples[:, None] > 0, found.means, np.nan)
    classes = _by_class(data, found.classes)
    names = [_("nodes"), _("samples"), *map(data.word, data.features), *classes]
    body = [row.tolist() for row in (found.nodes, found.samples, *means.T, *classes.values())]
    titles = [_("cluster {number}").format(number=k + 1) for k in range(of_nodes.max() + 1)]
    return [["", *titles, _("all")], *([name, *row] for name, row in zip(names, body, strict=True))]


def _dendrogram(frame: AnyFrame, summary: Summary) -> Rows:
    """List the joins from the last one back. A node stands for the cluster that it is in."""
    tree = tree_of(frame.state.weights)
    joins = zip(
        tree.pairs[::-1].tolist(), tree.costs[::-1].tolist(), tree.explained(), strict=False
    )
    heading: list[object] = [
        _("clusters left"),
        _("node"),
        _("joined to node"),
        _("share of the spread lost"),
    ]
    rows: Rows = [
        [count, one + 1, other + 1, cost, float(explained)]
        for count, ((one, other), cost, explained) in enumerate(joins, 1)
    ]
    return [[*heading, _("share still explained")], *rows]


def _curve_points(frame: AnyFrame, summary: Summary) -> list[dict[str, object]]:
    """Return what was measured before the frame's step, and then at that step."""
    learner, step = frame.learner, frame.state.step
    count = int(summary.steps.searchsorted(step))
    now = learner.measures(frame.metrics) | learner.rates_at(step)
    if frame.test:
        now |= {"training_error": frame.training.error, "test_error": frame.test.error}
    steps = np.append(summary.steps[:count], step)
    columns = {"step": steps, "epoch": steps / learner.clock.per_epoch}
    columns |= {key: np.append(values[:count], now[key]) for key, values in summary.curves.items()}
    rows = zip(*(values.tolist() for values in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def curves(runs: Sequence[tuple[AnyFrame, Summary]]) -> Rows:
    """List the measures under the names that `run` gives them. Compared runs are numbered."""
    points = [
        ({"run": number} if len(runs) > 1 else {}) | point
        for number, run in enumerate(runs, 1)
        for point in _curve_points(*run)
    ]
    keys = list(dict.fromkeys(key for point in points for key in point))
    return [[*keys], *([point.get(key) for key in keys] for point in points)]


def _weight_curves(frame: AnyFrame, summary: Summary) -> Rows:
    learner = frame.learner
    states = [*(s for s in summary.checkpoints if s.step < frame.state.step), frame.state]
    CELLS.check(len(states) * frame.state.weights.size)
    grid = learner.settings.weight_grid(learner.data)
    used = grid.cells >= 0
    names = [to_plain(f"{grid.rows[r]} {grid.columns[c]}").strip() for r, c in np.argwhere(used)]
    rows: Rows = [
        [s.step, s.step / learner.clock.per_epoch, *grid.shown(s.weights)[used].tolist()]
        for s in states
    ]
    return [["step", "epoch", *names], *rows]


def _has_proof(frame: AnyFrame, summary: Summary) -> bool:
    if not isinstance(frame.learner, Perceptron) or convergence.unmet(frame.learner.settings):
        return False
    return bool(summary.findings) and isinstance(summary.findings.verdict, Separable)


def _proof(frame: AnyFrame, summary: Summary) -> Rows:
    proof = convergence.Proof.of(frame.learner, summary.findings.verdict)
    path = path_of(frame.state, summary.checkpoints)
    k = np.array([update.number for update in path], dtype=float)
    along, length = proof.measures(np.array([update.weights for update in path]))
    body = np.column_stack([k, proof.floor(k), along, length, proof.ceiling(k)]).tolist()
    return [["k", _("lower limit"), "w·w*", "|w|", _("upper limit")], *body]


def _has_clusters(frame: AnyFrame, summary: Summary) -> bool:
    return isinstance(frame.learner, Som) and frame.learner.settings.clusters > 0


MEASURES = {
    "scores": Measure(N_("Precision and recall"), _scores, lambda f, _s: labelled_scores(f)),
    "confusion": Measure(
        N_("Confusion, training rows"),
        lambda frame, _summary: confusion(frame, frame.training),
        lambda frame, _summary: frame.training.labelled,
    ),
    "test-confusion": Measure(
        N_("Confusion, test rows"),
        lambda frame, _summary: confusion(frame, frame.test),
        lambda frame, _summary: frame.test and frame.test.labelled,
    ),
    "nodes": Measure(N_("Samples of each node"), _nodes, lambda f, _s: isinstance(f.learner, Som)),
    "clusters": Measure(N_("Clusters"), clusters, _has_clusters),
    "dendrogram": Measure(N_("Dendrogram"), _dendrogram, _has_clusters),
    "curves": Measure(N_("Curves"), lambda *run: curves([run]), lambda _frame, _summary: True),
    "weight-curves": Measure(N_("Curves of the weights"), _weight_curves, lambda _f, _s: True),
    "proof": Measure(N_("Why it stops"), _proof, _has_proof),
}


def measures_of(frame: AnyFrame, summary: Summary) -> dict[str, Measure]:
    if not len(frame.learner.x):
        return {}
    return {key: each for key, each in MEASURES.items() if each.applies(frame, summary)}


def measured_table(key: str, snapshot: Snapshot) -> bytes:
    """Make the run up to the snapshot's position, and write one of its tables as CSV."""
    shown = replace(snapshot, view=replace(snapshot.view, central=key))
    timeline = Timeline(snapshot.experiment, model=model_for(shown))
    timeline.findings = timeline.learner.analyse_data() if key == convergence.VIEW else None
    run = timeline.reach(snapshot.position), timeline.summary()
    if key not in measures_of(*run):
        message = _("This run has no table {name}. It has: {names}.")
        raise InputError(message.format(name=quoted(key), names=", ".join(measures_of(*run))))
    with np.errstate(all="ignore"):
        return csv_of(MEASURES[key].rows(*run))
