"""Make a lesson into slides of 16:9, to hand out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QPageSize, QPainter, QTransform

from gui.classroom.caption import strip_html
from gui.classroom.compared_runs import ComparedRuns
from gui.classroom.lesson_bar import WordsPage
from gui.exploring.view import Explore
from gui.export import pages
from gui.export.figure import MARGIN, OffscreenPage, compared_scenes, paint, scenes_of
from gui.open_tabs import TABS
from gui.widgets.controls import SteadyLabel, boxed, column, label, row
from gui.widgets.view import AnyScene, Places
from gui.workbench.board_html import BoardHtml
from gui.workbench.slots import status_html
from gui.workbench.tab import Tab
from gui.workbench.transport import place_in_run
from models.exploring.answer import Answer
from models.homework.feedback import givens_board, question_html
from models.homework.questions import Question, questions
from models.language import _
from models.progress import report_progress
from models.run.snapshot import Snapshot
from models.run.timeline import Timeline
from models.storage.lesson import Lesson, Stage, literal, localized
from models.working.digits import DIGITS

PAGE = QSizeF(960, 540)  # The size is in points, and in pixels at the normal text size.
Slide = tuple[int, Stage, list[AnyScene], Question | None]  # The number is the stage's.


def _question(snapshot: Snapshot) -> Question | None:
    following = Timeline(snapshot.experiment).moved(snapshot.position, 1, asking=True)
    asked = questions(scenes_of(replace(snapshot, position=following))[-1].frame)
    return next(iter(asked), None)


def _written_out(stage: Stage, is_told: bool) -> Stage:
    """Put a stage's choices and goal into its text, as paper has no buttons."""
    lines = [localized(stage.text)]
    if guess := stage.guess:
        lines = [localized(guess.reason)] if is_told and localized(guess.reason) else lines
        choices = []
        for number in range(1, len(guess.choices) + 1):
            text = localized(literal(guess.lettered(number, is_told).replace(" ", "\xa0", 1)))
            choices.append(f"**{text}**" if is_told and number == guess.answer else text)
        lines.append("\N{EM SPACE}\N{EM SPACE}".join(choices))
    if stage.goal:
        lines.append(f"**{_('Goal')}:** {stage.goal.stated}")
    if stage.goal and is_told:
        lines[0] = f"**{_('Solution')}.** {localized(stage.goal.hint)}"
    return replace(stage, text="\n".join(filter(None, lines)))


def slides_of_stage(number: int, stage: Stage) -> Iterator[Slide]:
    """Compute the stage's slide, and one for its end, its answer or its solution.

    This makes no widgets, so it can run in any thread.
    """
    if not stage.snapshot:
        yield number, stage, [], None
        return
    first = replace(stage.snapshot, pinned=()) if stage.quiz else stage.snapshot
    if first.view.central == Explore.key and Explore.suits(first.experiment):
        first = replace(first, pinned=())
        Answer.worked_out(first.experiment, first.view)  # The runs are remembered for drawing.
    asking = _written_out(stage, is_told=False)
    if stage.quiz:
        yield number, asking, [replace(scenes_of(first)[-1], quiz=True)], _question(first)
    else:
        yield number, asking, compared_scenes(first), None
    if stage.until > first.position or stage.guess:
        places = Places(right=stage.guess.place) if stage.guess else None
        scenes = compared_scenes(replace(first, position=stage.until))
        yield number, _written_out(stage, True), [replace(s, places=places) for s in scenes], None
    elif stage.goal and stage.solution:
        solved = replace(first, experiment=stage.solution, position=stage.goal.shown_at, pinned=())
        if first.view.central == Explore.key and Explore.suits(stage.solution):
            Answer.worked_out(stage.solution, first.view)
        names = stage.goal.changes(first.experiment, stage.solution)
        told = _written_out(stage, True)
        yield (
            number,
            replace(told, text=f"{told.text} {localized(literal(names))}"),
            scenes_of(solved),
            None,
        )


def slides_of(lesson: Lesson) -> list[Slide]:
    return [slide for each in enumerate(lesson.stages, 1) for slide in slides_of_stage(*each)]


def _shown(tab: Tab, scene: AnyScene) -> list[str]:
    """Return the keys of the views in the stage's layout, from left to right."""
    view, home = scene.view, tab.views[0].key
    kinds = tab.views_for(scene.experiment)
    keys = [key for key, kind in kinds.items() if kind.quiz_safe or not scene.quiz]
    first = view.central if view.central in (*keys, "board") else home
    last = home if first == "board" else "board"
    others = [key for key in keys if key not in (first, last)]
    shown = [first]
    if view.paired and not scene.quiz:
        shown.append(view.side if view.side in others else others[0])
    return [*shown, last] if view.with_board else shown


def page_of(slide: Slide, lesson: Lesson) -> OffscreenPage:
    number, stage, scenes, question = slide
    place = label(style="muted", rich=True)
    source = label(f"{localized(lesson.title)} · {number} / {len(lesson.stages)}", "muted")
    page, foot = OffscreenPage(PAGE.toSize()), row(place, None, source)
    if not scenes:
        words = WordsPage(printed=True)
        page.lay_out([], words, [foot])
        words.say(localized(stage.title), localized(stage.text))
        return page
    scenes = [replace(each, captioned=True) for each in scenes]
    scene, caption, status = (
        scenes[-1],
        SteadyLabel("status"),
        SteadyLabel("status" if question else "muted"),
    )
    tab = TABS[scene.experiment.model.name]
    if len(scenes) > 1:
        runs = ComparedRuns(tab, live=False, chart_height=80)
        page.lay_out([caption], runs, [foot])
        caption.say(strip_html(stage, printed=True))
        page.compare(runs, scenes)
        return page
    views = [page.view_of(tab, key, scene) for key in _shown(tab, scene)]
    parts = (column if views[0].wide and len(views) == 2 else row)(spacing=16)
    for view in views:
        parts.addWidget(view, 1)
    page.lay_out([caption], boxed(parts), [status, foot])
    caption.say(strip_html(stage, printed=True))
    if question:
        writer = BoardHtml(DIGITS, 14, page.width() - 2 * MARGIN, sharpness=4)
        status.setFont(writer.font)
        status.say(writer.board(givens_board(question), question_html(question)))
    else:
        status.say(status_html(scene.without_future()))
    place.setText(place_in_run(scene.without_future()))
    page.settle(views, scene)
    return page


def pdf_of(lesson: Lesson, slides: list[Slide]) -> bytes:
    def draw(done: int, painter: QPainter) -> None:
        report_progress(done / len(slides))
        with page_of(slides[done], lesson) as page:
            zoom = painter.viewport().width() / page.width()
            painter.setTransform(QTransform.fromScale(zoom, zoom))
            paint(page, painter)

    size = QPageSize(PAGE, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    return pages.pdf_of(
        localized(lesson.title), (partial(draw, n) for n in range(len(slides))), size
    )
