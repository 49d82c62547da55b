"""Fill the tables of the Results view."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gui.results.score_texts import listed
from gui.widgets.grid import Cell, Content
from gui.widgets.names import shortened
from gui.widgets.theme import look
from gui.widgets.view import AnyScene
from models.language import _
from models.numeric import Floats, Ints
from models.run.learner import AnyLearner
from models.run.scores import UNKNOWN, Score
from models.run.snapshot import ViewState
from models.run.timeline import AnyFrame
from models.working.digits import marked
from models.working.focus import Focus

MOST_IN_A_CELL = 40  # A cell lists at most this many names.
MOST_LISTED = 2000


@dataclass(frozen=True)
class Table:
    content: Content
    caption: str
    hint: str  # It says what a click does, and is left out of pictures.
    clicked: Callable[[int, int], dict[str, object]]  # It gives changes to the view state.
    lists: bool = False  # Its last column holds names, and takes the room that is left.


def _titles(frame: AnyFrame) -> list[str]:
    learner: AnyLearner = frame.learner
    return learner.categories.titles(learner.data)


def _choosing(view: ViewState, focus: Focus) -> dict[str, object]:
    return {"chosen": None if focus == view.chosen else focus}


def confusion(scene: AnyScene, rows: str) -> Table:
    """Return the confusion matrix of the `rows` "training" or "test"."""
    frame, view, c = scene.frame, scene.view, look.colours
    counts = (frame.test if frame.test and rows == "test" else frame.training).confusion()
    titles, chosen = _titles(frame), view.cell if view.results == rows else None
    categories = frame.learner.categories
    true = categories.listed({t for t, _p in counts})
    predicted = categories.listed({*true, *(p for _t, p in counts)})

    def cell(row: int, column: int) -> Cell:
        t, p = true[row], predicted[column]
        count = counts.get((t, p), 0)
        if (t, p) == chosen:
            return Cell(f"{count:,}", colour=c.on_accent, fill=c.accent, bold=True)
        if t == p:
            return Cell(f"{count:,}", fill=c.accent_soft, bold=True)
        return Cell(f"{count:,}", colour=c.error if count else c.muted, bold=bool(count))

    def clicked(row: int, column: int) -> dict[str, object]:
        pair = true[row], predicted[column]
        return {"results": rows, "cell": None if pair == chosen else pair}

    caption = _("A row for each true class, a column for each predicted one.")
    if chosen and chosen[0] in true and chosen[1] in predicted:
        names = listed(frame.learner.data, scene.marked_samples.tolist(), MOST_LISTED)
        caption = _("{true}, predicted as {predicted}: {names}").format(
            true=titles[chosen[0]], predicted=titles[chosen[1]], names=names or "—"
        )
    short = [shortened(title, 18) for title in titles]
    content = Content(len(true), [short[p] for p in predicted], lambda i: short[true[i]], cell)
    return Table(content, caption, "" if chosen else _("Click a cell."), clicked)


def holdings(scene: AnyScene, clusters: Ints | None) -> Table:
    """List the samples of each node that has any, or of each of the nodes' `clusters`."""
    frame, view, data = scene.frame, scene.view, scene.frame.learner.data
    scores = [frame.training, *([frame.test] if frame.test else [])]
    winners = [s.predicted.winners for s in scores if s.predicted.winners is not None]
    owners = winners if clusters is None else [clusters[each] for each in winners]
    everyone = np.concatenate(owners)
    groups = np.unique(everyone if clusters is None else clusters).tolist()
    chosen = None
    if view.chosen and view.chosen.kind == "node" and view.chosen.index < len(frame.state.weights):
        chosen = view.chosen.index if clusters is None else int(clusters[view.chosen.index])
    pattern = _("node {number}") if clusters is None else _("cluster {number}")

    def names(group: int, most: int) -> str:
        own = listed(data, np.flatnonzero(owners[0] == group).tolist(), most) or "—"
        tests = len(data) + np.flatnonzero(everyone[len(data) :] == group)
        if not len(tests):
            return own
        return f"{own}; {_('test')}: {listed(data, tests.tolist(), most)}"

    def cell(row: int, column: int) -> Cell:
        fill = look.colours.accent_soft if groups[row] == chosen else None
        if column < len(owners):
            return Cell(f"{np.count_nonzero(owners[column] == groups[row]):,}", fill=fill)
        return Cell(names(groups[row], MOST_IN_A_CELL), fill=fill)

    def clicked(row: int, column: int) -> dict[str, object]:
        node = groups[row] if clusters is None else int((clusters == groups[row]).argmax())
        return _choosing(view, Focus("node", node))

    caption, hint = "", _("Click a row to list all its samples.")
    if chosen is not None:
        caption, hint = f"{pattern.format(number=chosen + 1)}: {names(chosen, MOST_LISTED)}", ""
    counts = [_("training"), _("test")] if frame.test else [_("count")]
    columns = [*counts, _("samples")]
    content = Content(len(groups), columns, lambda i: pattern.format(number=groups[i] + 1), cell)
    return Table(content, caption, hint, clicked, lists=True)


def each_row(scene: AnyScene) -> Table:
    """List the model's answer for each test row, or if there are none for each training row."""
    frame, data, c = scene.frame, scene.frame.learner.data, look.colours
    score, first = (frame.test, len(data)) if frame.test else (frame.training, 0)
    columns = _columns(score, _titles(frame), scene.view.digits)
    wrong, texts = score.wrong, list(columns.values())

    def cell(row: int, column: int) -> Cell:
        fill = c.accent_soft if scene.view.chosen == Focus("sample", first + row) else None
        return Cell(texts[column](row), colour=c.error if wrong[row] else None, fill=fill)

    def clicked(row: int, column: int) -> dict[str, object]:
        return _choosing(scene.view, Focus("sample", first + row))

    content = Content(len(score), list(columns), lambda row: data.sample_name(first + row), cell)
    return Table(content, "", _("Click a row to mark its sample."), clicked)


def _columns(score: Score, titles: list[str], digits: int) -> dict[str, Callable[[int], str]]:
    def numbers(values: Floats) -> Callable[[int], str]:
        return lambda row: "—" if math.isnan(values[row]) else marked(values[row], digits)

    columns: dict[str, Callable[[int], str]] = {}
    found, truth = score.predicted, score.truth
    if score.labelled:
        columns[_("true class")] = lambda row: "—" if truth[row] == UNKNOWN else titles[truth[row]]
    if (classes := found.classes) is not None:
        columns[_("predicted")] = lambda row: titles[classes[row]]
    if (winners := found.winners) is not None and found.distances is not None:
        columns[_("winner")] = lambda row: str(winners[row] + 1)
        columns[_("distance")] = numbers(found.distances)
    if found.values is not None and score.targets is not None:
        for i, (t, o) in enumerate(zip(score.targets.T, found.values.T, strict=True), 1):
            number = f" {i}" if found.values.shape[1] > 1 else ""
            columns |= {_("target") + number: numbers(t), _("output") + number: numbers(o)}
    return columns
