"""A worksheet with blank tables, and its answer key, as PDF."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QFont, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument

from gui.widgets.names import feature_symbols, feature_with_symbol, setting_text
from gui.widgets.theme import SANS
from gui.workbench.tab import Tab
from models.export.exercise import by_hand, is_simplified, steps_asked, versions
from models.homework.table import Layout, cell_text, place, place_names, workings
from models.language import N_, _
from models.progress import report_progress
from models.run.experiment import Experiment
from models.working.digits import marked
from models.working.markup import to_html, to_plain

STEPS_ACROSS = 4
UNSAID = "initial_weights", "seed", "scaling", "order", "positive", "epochs"
SIMPLIFIED = N_("The experiment was cut down or rounded so that it can be worked by hand.")
STYLE = """
    table { border-collapse: collapse; margin-bottom: 8px; }
    td, th { border: 1px solid #888; padding: 4px 8px; }
    th { background: #eee; font-weight: normal; }
    h3 { margin-bottom: 4px; }
"""


def key_path(sheets: Path) -> Path:
    return sheets.with_stem(sheets.stem + "-key")


def worksheets(tab: Tab, experiment: Experiment, count: int = 0) -> tuple[bytes, bytes]:
    """The sheets and their key: for the exercise as it is, or for `count` easy versions."""
    exercises = versions(experiment, count) if count else [by_hand(experiment)]
    simplified = not count and is_simplified(experiment)
    documents = []
    for key in (False, True):
        pages = [
            _page(tab, exercise, number * bool(count), key, simplified)
            for number, exercise in enumerate(exercises, 1)
        ]
        documents.append(_pdf(pages))
    return documents[0], documents[1]


def _table(rows: Sequence[Sequence[str]], width: str = "") -> str:
    """The first row and the first column are headings. Cells are plain text."""

    def cell(text: str, heading: bool, share: str) -> str:
        tag = "th" if heading else "td"
        return f'<{tag} align="center" {share}>{escape(text) or "&nbsp;"}</{tag}>'

    share = f'width="{100 // len(rows[0])}%"' * bool(width)
    lines = (
        "<tr>" + "".join(cell(text, not r or not c, share) for c, text in enumerate(row)) + "</tr>"
        for r, row in enumerate(rows)
    )
    return f"<table {width}>{''.join(lines)}</table>"


def _text(value: object) -> str:
    return marked(value) if isinstance(value, int | float) else str(value)


def _page(tab: Tab, exercise: Experiment, version: int, key: bool, simplified: bool) -> list[str]:
    title = [_(tab.title), _("Answer key") if key else _("Worksheet")]
    title += [_("Version {number}").format(number=version)] * bool(version)
    parts = [f"<h2>{' · '.join(title)}</h2>"]
    if not key:
        parts += [f"<p>{_('Name')}: {'_' * 36}</p>", *_problem(tab, exercise)]
    elif simplified:
        parts.append(f"<p>{_(SIMPLIFIED)}</p>")
    learner = exercise.learner()
    layout, columns = Layout.of(learner), []
    asked = [column for column in layout.columns if not column.given]
    labels = [*place_names(learner), *(to_plain(column.title) for column in asked)]
    for working in workings(learner, learner.start(), steps_asked(exercise)):
        cells = [cell_text(working.item(column), 3) if key else "" for column in asked]
        columns.append([*map(str, place(working)), *cells])
    remark = _("The weights are those after each step. Round to three significant digits.")
    heading = f"<h3>{_('Steps')}</h3><p>{remark}</p>"
    for first in range(0, len(columns), STEPS_ACROSS):
        rows = list(zip(labels, *columns[first : first + STEPS_ACROSS], strict=True))
        parts.append(heading * (not first) + _table(rows, 'width="100%"'))
    return parts


def _problem(tab: Tab, exercise: Experiment) -> list[str]:
    learner, data, settings = exercise.learner(), exercise.data, exercise.settings
    facts = [
        f"{setting.title(settings)}: {setting_text(exercise, key)}"
        for key, setting in settings.declared().items()
        if key not in UNSAID and setting.applies(settings)
    ]
    features = [feature_with_symbol(data, i) for i in range(len(data.features))]
    wanted = (
        [
            (settings.symbols.target, t)
            for t in np.atleast_2d(getattr(learner, "targets", np.zeros(0)).T)
        ]
        if settings.needs_labels
        else []
    )
    samples = [[_("sample"), *features, *(name for name, _values in wanted)]]
    samples += [
        [str(k + 1), *map(marked, x), *(marked(values[k]) for _name, values in wanted)]
        for k, x in enumerate(data.x)
    ]
    symbols = feature_symbols(data)
    rules = "<br>".join(to_html(each.markup()) for each in Layout.of(learner).first.formulas())
    weights = [
        list(map(_text, row)) for row in learner.weight_table(learner.start().weights, symbols)
    ]
    return [
        f"<p>{escape(' · '.join(facts))}</p><p>{rules}</p>",
        f"<h3>{_('Data')}</h3>{_table(samples)}",
        f"<h3>{_('Initial weights')}</h3>{_table(weights)}",
    ]


def _document(html: str, size: QSizeF) -> QTextDocument:
    font, document = QFont(SANS), QTextDocument()
    font.setPixelSize(12)
    document.setDefaultFont(font)
    document.setDefaultStyleSheet(STYLE)
    document.setHtml(f'<body style="color: black">{html}</body>')
    document.setPageSize(size)
    return document


def _paginated(blocks: list[str], size: QSizeF) -> list[QTextDocument]:
    """A block that would be cut by the end of a sheet starts the next."""
    sheets = [""]
    for block in blocks:
        if sheets[-1] and _document(sheets[-1] + block, size).pageCount() > 1:
            sheets.append("")
        sheets[-1] += block
    return [_document(html, size) for html in sheets]


def _pdf(exercises: list[list[str]]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle("Neurochalk")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(18, 15, 18, 15), QPageLayout.Unit.Millimeter)
    size, sheets = QSizeF(writer.width(), writer.height()), []
    for number, blocks in enumerate(exercises):
        report_progress(number / len(exercises))
        sheets += [
            (each, page) for each in _paginated(blocks, size) for page in range(each.pageCount())
        ]
    with QPainter(writer) as painter:
        for number, (document, page) in enumerate(sheets):
            if number:
                writer.newPage()
            painter.resetTransform()
            painter.translate(0, -page * size.height())
            document.drawContents(painter, QRectF(QPointF(0, page * size.height()), size))
    return bytes(buffer.data().data())
