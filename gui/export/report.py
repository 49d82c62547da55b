"""A report to hand in: the data, the settings, the main pictures, the scores and the command."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from typing import Any, NamedTuple

import numpy as np

from gui.export import pages
from gui.export.figure import scenes_of
from gui.export.pages import paragraph
from gui.export.report_pictures import pictures
from gui.export.report_reading import how_read
from gui.open_tabs import TABS
from gui.results.score_texts import ratio, scores_html
from gui.widgets.dialogs import MONO
from gui.widgets.names import data_facts, data_title, shortened
from gui.widgets.view import AnyScene
from models.commands import repeating
from models.data.scaling import scaled
from models.errors import quoted
from models.export import measures as tables
from models.language import _
from models.run.experiment import Experiment
from models.run.scores import Score
from models.run.setting_texts import setting_text
from models.run.snapshot import Snapshot
from models.working.digits import number
from models.working.wrapping import wrapped

MOST_ROWS = 36  # A longer table goes on in another block.
MOST_FEATURES = 30
CELL_PADDING = 14


class Subject(NamedTuple):
    """This is what a report is about. Making one needs no widgets, so any thread may."""

    scene: AnyScene
    command: str
    to_save: str  # The command needs the experiment saved under this name, if any.

    @classmethod
    def of(
        cls,
        snapshot: Snapshot,
        file: str,
        known: AnyScene | None = None,
        options: list[str] | None = None,
    ) -> "Subject":
        """`known` is the scene on screen. With `options`, `file` exists and needs those."""
        experiment, clock = snapshot.experiment, snapshot.experiment.clock
        experiment.data.require_samples()
        steps = clock.steps_done(clock.clamped(snapshot.position)) or clock.last_step
        scene = known
        if not (scene and scene.frame.position == clock.after(steps) and scene.outcome):
            scene = scenes_of(replace(snapshot, position=clock.after(steps)))[-1]
        stop = None if scene.outcome else steps
        if options is None and (command := repeating.from_table(experiment, stop)):
            return cls(scene, command, "")
        command = repeating.written(file, options or [], stop)
        return cls(scene, command, file if options is None else "")


def report_pages(subject: Subject) -> list[pages.Page]:
    scene = replace(subject.scene, quiz=False, captioned=False, revealed=True)
    experiment = scene.frame.experiment
    tab = TABS[experiment.model.name]
    sections = {
        _("Data"): _data(experiment),
        _("Settings"): _settings(experiment),
        _("Results"): _results(scene),
        _("Pictures"): pictures(scene),
        _("To repeat the run"): _command(subject.command, subject.to_save),
    }
    blocks = []
    for title, (first, *others) in sections.items():
        blocks += [f'<p style="font-size: 4px">&nbsp;</p><h3>{escape(title)}</h3>{first}', *others]
    title = f"{shortened(data_title(experiment.data), 48)} · {_(tab.title)}"
    return pages.paginated(pages.Header(title, "Neurochalk"), blocks)


def report_pdf(subject: Subject) -> bytes:
    title = data_title(subject.scene.frame.experiment.data)
    return pages.pdf_of(title, (page.paint for page in report_pages(subject)))


def _tables(rows: Sequence[Sequence[object]], caption: str = "") -> list[str]:
    """Write a table, in several parts if it is too long or too wide for a page."""

    def cell(value: Any) -> str:
        if isinstance(value, str):
            return escape(shortened(value, 28))
        return f"{value:,}" if isinstance(value, int) else _number(value)

    heading, *body = cells = [list(map(cell, row)) for row in rows]
    widths = [
        pages.width_of(max(each, key=len)) + CELL_PADDING for each in zip(*cells, strict=True)
    ]
    bands = wrapped(range(1, len(heading)), widths.__getitem__, pages.WIDTH - widths[0] - 20)
    parts = [
        pages.table([[row[i] for i in (0, *band)] for row in (heading, *body[top:][:MOST_ROWS])])
        for band in bands
        for top in range(0, len(body), MOST_ROWS)
    ]
    return [paragraph(caption) + part if caption else part for part in parts]


def _number(value: float) -> str:
    return number(value, 4) if np.isfinite(value) else "—"


def _data(experiment: Experiment) -> Iterator[str]:
    data = experiment.source
    yield paragraph(" · ".join(data_facts(data)) + ".", *how_read(experiment), data.word(data.note))
    standard, shown = scaled(data, "standard"), range(min(len(data.features), MOST_FEATURES))
    low, high = data.x.min(axis=0), data.x.max(axis=0)
    figures = np.column_stack([standard.offset, standard.unit * (high > low), low, high]).tolist()
    rows = [[data.word(data.features[i]), *figures[i]] for i in shown]
    more = _("These are the first {count} features.").format(count=len(shown))
    heading = [_("feature"), _("mean"), _("deviation"), _("lowest"), _("highest")]
    parts = _tables([heading, *rows], more if len(shown) < len(data.features) else "")
    if counts := data.counts():
        classes = [[data.class_title(c), counts[c]] for c in data.listed_classes() if c in counts]
        parts += _tables([[data.word(data.label or _("class")), _("samples")], *classes])
    yield from pages.side_by_side(*parts)


def _settings(experiment: Experiment) -> list[str]:
    settings = experiment.settings
    cell = '<td style="color: #555">{}</td><td style="padding: 0 22px 0 8px">{}</td>'
    cells = [
        cell.format(
            escape(each.title(settings)), escape(shortened(setting_text(experiment, key), 40))
        )
        for key, each in settings.declared().items()
        if each.applies(settings)
    ]
    down = -(-len(cells) // 3)
    rows = (f"<tr>{''.join(cells[i::down])}</tr>" for i in range(down))
    return [f"<table>{''.join(rows)}</table>"]


def _results(scene: AnyScene) -> Iterator[str]:
    frame = scene.frame
    said = [each.sentence() for each in scene.diagnoses]
    text = _("The results are those after step {step:,}, in epoch {epoch:,}.")
    place = text.format(step=frame.state.step, epoch=frame.epoch)
    yield paragraph(place) + paragraph(*said) + f"<p>{scores_html(frame)}</p>"
    has_answers = frame.training.labelled or frame.training.targets is not None
    if has_answers and frame.experiment.data.is_real and not frame.test:
        yield paragraph(_("No rows were kept for testing, so these scores are too hopeful."))
    for name, score in tables.labelled_scores(frame).items():
        yield from pages.side_by_side(*_class_tables(scene, name, score))
    if "clusters" in tables.measures_of(frame, scene.summary):
        caption = _("Each cluster's counts, and the means of its samples")
        rows = tables.clusters(frame, scene.summary)
        yield from _tables([row[: MOST_ROWS + 1] for row in rows[: 3 * MOST_ROWS]], caption)


def _class_tables(scene: AnyScene, name: str, score: Score) -> list[str]:
    each, titles = (
        score.per_class(),
        scene.frame.learner.categories.titles(scene.frame.learner.data),
    )
    heading = [_("class"), _("samples"), _("precision"), _("recall"), "F1"]
    rows = [
        [titles[place], each[place].rows, *map(ratio, each[place][1:])]
        for place in scene.frame.learner.categories.listed(each)
    ]
    parts = _tables([heading, *rows], name)
    if len(each) <= MOST_ROWS:
        parts += _tables(tables.confusion(scene.frame, score, titles), _("Confusion matrix"))
    return parts


def _command(command: str, saved_as: str) -> list[str]:
    words = _("In the folder of the data, type:")
    if saved_as:
        words = _("Save the experiment as {name}, and in its folder type:").format(
            name=quoted(saved_as, 80)
        )
    families = ",".join(f"'{family}'" for family in MONO)
    style = f"font-family: {families}; font-size: 11px; white-space: pre-wrap; margin-top: 4px"
    return [f'{paragraph(words)}<p style="{style}">{escape(command)}</p>']
