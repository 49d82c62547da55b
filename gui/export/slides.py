"""Make a lesson into slides of 16:9, to hand out."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QPageSize, QPainter, QTransform

from gui.classroom.caption import strip_html
from gui.classroom.compared_runs import ComparedRuns
from gui.classroom.lesson_bar import WordsPage
from gui.export import pages
from gui.export.figure import OffscreenPage, compared_scenes, paint, scenes_of
from gui.open_tabs import TABS
from gui.widgets.controls import SteadyLabel, boxed, column, label, row
from gui.widgets.view import AnyScene
from gui.workbench.slots import status_html
from gui.workbench.tab import Tab
from gui.workbench.transport import place_in_run
from models.homework.feedback import question_html
from models.homework.questions import questions
from models.progress import report_progress
from models.run.clock import Stride
from models.run.snapshot import Snapshot
from models.storage.lesson import Lesson, Stage, localized

PAGE = QSizeF(960, 540)  # The size is in points, and in pixels at the normal text size.
Slide = tuple[int, Stage, list[AnyScene], str]  # The number is the stage's; the text is a question.


def _question(snapshot: Snapshot) -> str:
    following = snapshot.experiment.clock.moved(snapshot.position, Stride.PHASE, 1)
    asked = questions(scenes_of(replace(snapshot, position=following))[-1].frame)
    return question_html(asked[0]) if asked else ""


def slides_of(lesson: Lesson) -> list[Slide]:
    """Compute a slide for each stage, and one for the end of a stage that runs on.

    This makes no widgets, so it can run in any thread.
    """
    slides: list[Slide] = []
    for number, stage in enumerate(lesson.stages, 1):
        if not stage.snapshot:
            slides.append((number, stage, [], ""))
            continue
        first = replace(stage.snapshot, pinned=()) if stage.quiz else stage.snapshot
        if stage.quiz:
            scene = replace(scenes_of(first)[-1], quiz=True)
            slides.append((number, stage, [scene], _question(first)))
        else:
            slides.append((number, stage, compared_scenes(first), ""))
        if stage.until > first.position:
            last = replace(first, position=stage.until)
            slides.append((number, stage, compared_scenes(last), ""))
    return slides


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


def _page(slide: Slide, lesson: Lesson) -> OffscreenPage:
    number, stage, scenes, question = slide
    place = label(style="muted", rich=True)
    source = label(f"{localized(lesson.title)} · {number} / {len(lesson.stages)}", "muted")
    page, foot = OffscreenPage(PAGE.toSize()), row(place, None, source)
    if not scenes:
        words = WordsPage()
        page.lay_out([], words, [foot])
        words.say(localized(stage.title), localized(stage.text))
        return page
    scenes = [replace(each, captioned=True) for each in scenes]
    scene, caption, status = scenes[-1], SteadyLabel("status"), SteadyLabel("muted")
    tab = TABS[scene.experiment.model.name]
    if len(scenes) > 1:
        runs = ComparedRuns(tab, live=False, chart_height=80)
        page.lay_out([caption], runs, [foot])
        caption.say(strip_html(stage))
        page.compare(runs, scenes)
        return page
    views = [page.view_of(tab, key, scene) for key in _shown(tab, scene)]
    parts = (column if views[0].wide and len(views) == 2 else row)(spacing=16)
    for view in views:
        parts.addWidget(view, 1)
    page.lay_out([caption], boxed(parts), [status, foot])
    caption.say(strip_html(stage))
    status.say(question or status_html(scene.without_future()))
    place.setText(place_in_run(scene.without_future()))
    page.settle(views, scene)
    return page


def pdf_of(lesson: Lesson, slides: list[Slide]) -> bytes:
    def draw(done: int, painter: QPainter) -> None:
        report_progress(done / len(slides))
        with _page(slides[done], lesson) as page:
            zoom = painter.viewport().width() / page.width()
            painter.setTransform(QTransform.fromScale(zoom, zoom))
            paint(page, painter)

    size = QPageSize(PAGE, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    return pages.pdf_of(
        localized(lesson.title), (partial(draw, n) for n in range(len(slides))), size
    )
