"""Fill the tables of the Results view."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from PySide6.QtGui import QColor

from gui.results.score_texts import has_own_names, listed, ratio
from gui.widgets.grid import Cell, Content
from gui.widgets.names import counted, shortened
from gui.widgets.theme import faded, look
from gui.widgets.view import AnyScene
from models.export.measures import labelled_scores
from models.language import _
from models.numeric import Floats
from models.run.learner import AnyLearner
from models.run.scores import UNKNOWN, Score
from models.run.snapshot import ViewState
from models.run.timeline import AnyFrame
from models.working.columns import ColumnFormat
from models.working.focus import Focus

MOST_LISTED = 40
PALEST, DEEPEST = 0.1, 0.55  # A cell of a confusion matrix is shaded between these opacities.


@dataclass(frozen=True)
class Table:
    content: Content
    caption: str  # It is rich text.
    hint: str  # It says what a click does, and is left out of pictures.
    clicked: Callable[[int, int], dict[str, object]]  # It gives changes to the view state.
    shares: tuple[int, ...] = ()  # The columns' widths are in this ratio, or else equal.


def _titles(frame: AnyFrame) -> list[str]:
    learner: AnyLearner = frame.learner
    return learner.categories.titles(learner.data)


def choosing(view: ViewState, focus: Focus) -> dict[str, object]:
    return {"chosen": None if focus == view.chosen else focus}


def confusion(scene: AnyScene, rows: str) -> Table:
    """Return the confusion matrix of the `rows` "training" or "test"."""
    frame, view, c = scene.frame, scene.view, look.colours
    counts = (frame.test if frame.test and rows == "test" else frame.training).confusion()
    titles, chosen = _titles(frame), view.cell if view.results == rows else None
    categories = frame.learner.categories
    true = categories.listed({t for t, _p in counts})
    predicted = categories.listed({*true, *(p for _t, p in counts)})
    totals: Counter[int] = Counter()
    for (t, _p), count in counts.items():
        totals[t] += count

    def cell(row: int, column: int) -> Cell:
        t, p = true[row], predicted[column]
        count = counts.get((t, p), 0)
        if (t, p) == chosen:
            return Cell(f"{count:,}", colour=c.on_accent, fill=c.accent, bold=True)
        if not count:
            return Cell("0", colour=c.muted)
        share = count / totals[t]
        shade = faded(c.accent if t == p else c.error, PALEST + (DEEPEST - PALEST) * share)
        fill = shade.name(QColor.NameFormat.HexArgb)
        return Cell(f"{count:,}", fill=fill, tip=f"{share:.0%}", bold=True)

    def clicked(row: int, column: int) -> dict[str, object]:
        pair = true[row], predicted[column]
        return {"results": rows, "cell": None if pair == chosen else pair}

    caption = _("A row for each true class, a column for each predicted one.")
    if chosen and chosen[0] in true and chosen[1] in predicted:
        data, marked_samples = frame.learner.data, scene.marked_samples.tolist()
        names = counted(len(marked_samples))
        if marked_samples and has_own_names(data):
            names = listed(data, marked_samples, MOST_LISTED)
        caption = _("{true}, predicted as {predicted}: {names}").format(
            true=titles[chosen[0]], predicted=titles[chosen[1]], names=names
        )
    short = [shortened(title, 18) for title in titles]
    content = Content(len(true), [short[p] for p in predicted], lambda i: short[true[i]], cell)
    return Table(content, escape(caption), "" if chosen else _("Click a cell."), clicked)


def class_scores(scene: AnyScene) -> Table:
    """List each class's precision, recall and F1, on the test rows if their classes are known."""
    part, score = list(labelled_scores(scene.frame).items())[-1]
    each, titles = score.per_class(), _titles(scene.frame)
    places = scene.frame.learner.categories.listed(each)

    def cell(row: int, column: int) -> Cell:
        value = each[places[row]][column]
        return Cell(ratio(value) if column else f"{value:,}")

    columns = [_("samples"), _("precision"), _("recall"), "F1"]
    content = Content(len(places), columns, lambda row: shortened(titles[places[row]], 18), cell)
    text = _("Precision: right among those predicted as the class. Recall: found among its own.")
    return Table(content, f"<b>{escape(part)}.</b> {escape(text)}", "", lambda row, column: {})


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
        return choosing(scene.view, Focus("sample", first + row))

    content = Content(len(score), list(columns), lambda row: data.sample_name(first + row), cell)
    return Table(content, "", _("Click a row to mark its sample."), clicked)


def _columns(score: Score, titles: list[str], digits: int) -> dict[str, Callable[[int], str]]:
    def numbers(values: Floats) -> Callable[[int], str]:
        write = ColumnFormat.of(values, digits)
        return lambda row: "—" if math.isnan(values[row]) else write(values[row])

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
