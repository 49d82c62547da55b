"""Do the part of `neurochalk export` that needs Qt. It needs no display."""

import os
from dataclasses import replace
from pathlib import Path

from gui.exploring.view import Explore
from gui.export import figure
from gui.export.report import Subject, report_pdf
from gui.export.slides import pdf_of, slides_of
from gui.export.worksheet import worksheets
from gui.open_tabs import TABS
from gui.widgets.theme import apply_look, make_application
from models.disk import readable
from models.errors import InputError, quoted
from models.export.assignment import Assignment
from models.language import _
from models.run.snapshot import Snapshot
from models.storage import chalk
from models.storage.lesson import Lesson


def _start_qt() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ.setdefault("QT_LOGGING_RULES", "*.warning=false")
    make_application()
    apply_look()


def render_slides(lesson: Lesson) -> bytes:
    _start_qt()
    return pdf_of(lesson, slides_of(lesson))


def render_report(snapshot: Snapshot, file: Path, options: list[str] | None) -> bytes:
    """`options` are those that an experiment's file was opened with, or None for a table."""
    _start_qt()
    name = file.with_suffix(chalk.SUFFIX).name if options is None else file.name
    return report_pdf(Subject.of(snapshot, readable(name), options=options))


def render(
    snapshot: Snapshot, out: Path, view: str | None, versions: int, for_slide: bool
) -> dict[Path, bytes]:
    _start_qt()
    tab, kind = TABS[snapshot.experiment.model.name], out.suffix.lower()
    if kind == ".pdf":
        assignment = Assignment.usual(snapshot.experiment, _(tab.title), versions)
        return worksheets(assignment, assignment.problems(), out)
    keys = [*tab.views_for(snapshot.experiment), "board"]
    if view not in (None, *keys):
        message = _("There is no view {name}. The views are: {names}.")
        raise InputError(message.format(name=quoted(view), names=", ".join(keys)))
    if snapshot.pinned and kind != ".gif" and view not in ("board", Explore.key):
        compared = replace(snapshot.view, compared=view or snapshot.view.compared)
        scenes = figure.compared_scenes(replace(snapshot, view=compared))
        with figure.comparison_figure(tab, scenes, for_slide) as page:
            return {out: figure.picture_of(page, kind)}
    snapshot = replace(snapshot, view=replace(snapshot.view, central=view or keys[0]))
    scenes = figure.scenes_of(snapshot, animated=kind == ".gif")
    with figure.Figure(tab, view or keys[0], scenes[-1], for_slide) as page:
        if kind == ".gif":
            return {out: figure.gif_of(figure.film(page, scenes))}
        return {out: figure.picture_of(page, kind)}
