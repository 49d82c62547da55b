"""Say what can be exported. Each kind makes its own file, and a quick sample of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, cast

import numpy as np
from PySide6.QtWidgets import QApplication, QWidget

from gui.exploring.view import Explore
from gui.export import figure, report, slides
from gui.export.samples import SAMPLE_ROWS, Sample, csv_rows, first_lines, first_rows, paper_image
from gui.export.worksheet import sheet_pages
from gui.open_tabs import TABS
from gui.widgets.progress import in_background, in_foreground
from gui.widgets.view import AnyScene
from gui.workbench.blackboard import Blackboard
from models.errors import Limit
from models.exploring.answer import Answer
from models.export import latex, tables
from models.export.assignment import Assignment, Problem
from models.export.measures import MEASURES, curves, measures_of
from models.export.script import write_script
from models.language import N_, _
from models.run.clock import END, START, Position
from models.run.snapshot import Snapshot
from models.storage import chalk
from models.storage.lesson import Lesson

COMPARISON = "comparison"  # This stands in place of a view's key.
USUAL_VERSIONS = 4
SAMPLE_CELLS = 50_000  # A sample of the steps holds about this many weights and outputs.
LATEX_LINES, SCRIPT_LINES = 60, 300
CLIPBOARD = Limit(20, N_("This is over the clipboard's limit of {most} MB. Save it as a file."))


@dataclass(frozen=True)
class Source:
    """This is what the window shows. It never changes, so any thread may read it."""

    snapshot: Snapshot
    scene: AnyScene
    compared: list[AnyScene]
    lesson: Lesson | None
    stage: int
    stem: str = ""  # The experiment's file has this name, or would get it.

    @property
    def shown(self) -> AnyScene:
        """Return the scene of the tab's own run, which a comparison has last."""
        return replace([self.scene, *self.compared][-1], pointed=None, dimmed=False)


@dataclass(frozen=True)
class Options:
    view: str = ""
    ending: str = ""
    for_slide: bool = False  # A slide is 16:9, with large labels and no status line.
    versions: int = 0


class Kind:
    title: ClassVar[str]
    about: ClassVar[str]
    formats: ClassVar[Mapping[str, str]]  # It gives each format's ending.
    suffix: str = ""  # It is added to the name that is proposed.
    can_copy: ClassVar[bool] = True
    has_slide_size: ClassVar[bool] = False

    def __init__(self, source: Source, options: Options) -> None:
        self.source, self.options = source, options
        self.experiment = source.snapshot.experiment
        self.tab = TABS[self.experiment.model.name]

    @classmethod
    def applies(cls, source: Source) -> bool:
        return True

    def views(self) -> dict[str, str]:
        """Return the titles of the views to choose from, by their keys."""
        return {}

    @property
    def gives_away(self) -> bool:
        """Return whether a sample would show the answers to the quiz or the check on screen."""
        return False

    def work_out(self) -> Any:
        """Do the slow part of making a sample. It runs in another thread, so makes no widgets."""

    def sample(self, worked_out: Any) -> Sample:
        """Finish the sample in the GUI thread."""
        return cast(Sample, worked_out)

    def content(self, parent: QWidget) -> bytes:
        """Return the whole file. `parent` shows the progress."""
        raise NotImplementedError

    def copy(self, parent: QWidget) -> None:
        raise NotImplementedError


class Picture(Kind):
    title = N_("Picture")
    about = N_("A view as it is now, for a page or a slide.")
    formats: ClassVar = {"PNG": ".png", "SVG": ".svg"}
    has_slide_size = True

    def _own_views(self) -> dict[str, str]:
        kinds = self.tab.views_for(self.experiment) | {Blackboard.key: Blackboard}
        return {key: _(kind.title) for key, kind in kinds.items()}

    def views(self) -> dict[str, str]:
        return ({COMPARISON: _("Comparison")} if self.source.compared else {}) | self._own_views()

    @property
    def gives_away(self) -> bool:
        kind = self.tab.views_for(self.experiment).get(self.options.view)
        return self.source.scene.quiz and kind is not None and not kind.quiz_safe

    def page(self) -> figure.OffscreenPage:
        source, view, for_slide = self.source, self.options.view, self.options.for_slide
        if view == COMPARISON:
            return figure.comparison_figure(self.tab, source.compared, for_slide)
        return figure.Figure(self.tab, view, source.shown, for_slide)

    def work_out(self) -> Any:
        """Explore's runs are remembered, so that drawing them is then quick."""
        if self.options.view == Explore.key:
            Answer.worked_out(self.experiment, self.source.snapshot.view)

    def sample(self, worked_out: Any) -> Sample:
        with self.page() as page:
            return figure.image_of(page)

    def content(self, parent: QWidget) -> bytes:
        in_background(parent, _("Exporting…"), self.work_out)
        with self.page() as page:
            return figure.picture_of(page, self.options.ending)

    def copy(self, parent: QWidget) -> None:
        in_background(parent, _("Copying…"), self.work_out)
        with self.page() as page:
            QApplication.clipboard().setImage(figure.image_of(page))


class Animation(Picture):
    title = N_("Animation")
    about = N_("The whole run as a looping GIF. This is its first frame.")
    formats: ClassVar = {"GIF": ".gif"}
    can_copy = False

    def views(self) -> dict[str, str]:
        still = {kind.key for kind in self.tab.views if not kind.follows_run}
        return {key: title for key, title in self._own_views().items() if key not in still}

    @property
    def gives_away(self) -> bool:
        return self.source.scene.quiz

    def _figure(self, first: AnyScene) -> figure.Figure:
        return figure.Figure(self.tab, self.options.view, first, self.options.for_slide)

    def _at(self, position: Position) -> Snapshot:
        """Return the snapshot at a position, with the exported view in the centre.

        Some views draw from a record of the run, which is kept only while they are shown.
        """
        view = replace(self.source.snapshot.view, central=self.options.view)
        return replace(self.source.snapshot, position=position, view=view)

    def work_out(self) -> list[AnyScene]:
        return figure.scenes_of(self._at(START))

    def sample(self, worked_out: list[AnyScene]) -> Sample:
        with self._figure(worked_out[0]) as page:
            return figure.frame_of(page)

    def content(self, parent: QWidget) -> bytes:
        whole, text = self._at(END), _("Exporting…")
        scenes = in_background(parent, text, partial(figure.scenes_of, whole, animated=True))
        with self._figure(scenes[0]) as page:
            images = in_foreground(parent, text, partial(figure.film, page, scenes))
        return in_background(parent, text, partial(figure.gif_of, images))


class Slides(Kind):
    title = N_("The lesson as slides")
    about = N_("A PDF with a slide for each stage. This is the slide of the stage on screen.")
    formats: ClassVar = {"PDF": ".pdf"}
    can_copy = False

    @classmethod
    def applies(cls, source: Source) -> bool:
        return source.lesson is not None

    @property
    def lesson(self) -> Lesson:
        assert self.source.lesson
        return self.source.lesson

    def work_out(self) -> slides.Slide:
        stage = self.source.stage
        return next(slides.slides_of_stage(stage + 1, self.lesson.stages[stage]))

    def sample(self, worked_out: slides.Slide) -> Sample:
        with slides.page_of(worked_out, self.lesson) as page:
            return figure.image_of(page)

    def content(self, parent: QWidget) -> bytes:
        text = _("Exporting…")
        made = in_background(parent, text, partial(slides.slides_of, self.lesson))
        return in_foreground(parent, text, partial(slides.pdf_of, self.lesson, made))


class Text(Kind):
    """A table or a source file. It is written in another thread, up to the step on screen."""

    formats: ClassVar = {"CSV": ".csv"}

    @property
    def steps(self) -> int:
        return self.experiment.clock.steps_done(self.source.snapshot.position)

    @property
    def gives_away(self) -> bool:
        view = self.source.snapshot.view
        return self.source.scene.quiz or bool(view.checking and view.central == "steps")

    def write(self, steps: int) -> bytes:
        raise NotImplementedError

    def work_out(self) -> Sample:
        return first_rows(self.write(self.steps))

    def content(self, parent: QWidget) -> bytes:
        return in_background(parent, _("Exporting…"), partial(self.write, self.steps))

    def _for_clipboard(self) -> str:
        """Return the text. A table gets tabs, which spreadsheets take as the ends of cells."""
        content = self.write(self.steps)
        CLIPBOARD.check(len(content) / 2**20)
        if self.options.ending != ".csv":
            return content.decode()
        return "".join("\t".join(cells) + "\n" for cells in csv_rows(content))

    def copy(self, parent: QWidget) -> None:
        QApplication.clipboard().setText(in_background(parent, _("Copying…"), self._for_clipboard))


class Steps(Text):
    title, suffix = N_("Steps"), N_("steps")
    about = N_("A row for each step so far. Before the first update, it is the whole run.")
    formats: ClassVar = {"CSV": ".csv", "LaTeX": ".tex"}

    @property
    def steps(self) -> int:
        return super().steps or END.step

    def write(self, steps: int) -> bytes:
        view = self.source.snapshot.view
        self.experiment.data.require_samples()
        if self.options.ending == ".tex":
            return latex.write_latex(self.experiment, steps, view.digits, view.updates_only)
        return tables.steps_table(self.experiment, steps)

    def work_out(self) -> Sample:
        """Write only the first steps. The limits are checked on as much of the run as is known."""
        known = min(self.steps, self.source.scene.summary.computed)
        if self.options.ending == ".tex":
            latex.ROWS.check(0 if self.source.snapshot.view.updates_only else known)
            return first_lines(self.write(min(self.steps, LATEX_LINES)).decode(), LATEX_LINES)
        weights = self.experiment.settings.weight_count(self.experiment.data)
        tables.CELLS.check(known * weights)
        samples = 1 if self.experiment.settings.online else len(self.experiment.data)
        rows = min(SAMPLE_ROWS, SAMPLE_CELLS // (weights + samples))
        return first_rows(self.write(min(self.steps, rows)), rows) if rows else None


class Weights(Text):
    title, suffix = N_("Weights"), N_("weights")
    about = N_("The weights at the step on screen, as CSV.")

    def write(self, steps: int) -> bytes:
        return tables.weights_table(self.experiment, steps)


class Results(Text):
    title, suffix = N_("Data and results"), N_("results")
    about = N_("Each sample, and what the model makes of it at the step on screen, as CSV.")

    def write(self, steps: int) -> bytes:
        self.experiment.data.require_samples()
        return tables.results_table(self.experiment, steps)


class Unseen(Text):
    title, suffix = N_("Test rows and results"), N_("test")
    about = N_("Each test row, and what the model makes of it at the step on screen, as CSV.")

    @classmethod
    def applies(cls, source: Source) -> bool:
        return bool(source.snapshot.experiment.data.test)

    def write(self, steps: int) -> bytes:
        return tables.unseen_table(self.experiment, steps)


class Measures(Text):
    title = N_("Tables and curves")
    about = N_("A table or the curves of a view, at the step on screen, as CSV.")

    def __init__(self, source: Source, options: Options) -> None:
        super().__init__(source, options)
        self.suffix = MEASURES[options.view].title if options.view in MEASURES else ""

    @classmethod
    def applies(cls, source: Source) -> bool:
        return bool(len(source.shown.frame.learner.x))

    def views(self) -> dict[str, str]:
        found = measures_of(self.source.shown.frame, self.source.shown.summary)
        return {key: _(each.title) for key, each in found.items()}

    def write(self, steps: int) -> bytes:
        runs = [(each.frame, each.summary) for each in self.source.compared or [self.source.scene]]
        with np.errstate(all="ignore"):
            if self.options.view == "curves":
                return tables.csv_of(curves(runs))
            return tables.csv_of(MEASURES[self.options.view].rows(*runs[-1]))


class Explored(Text):
    title, suffix = N_("Explored runs"), N_("runs")
    about = N_("A row for each run that Explore shows, with all its outcomes, as CSV.")

    @classmethod
    def applies(cls, source: Source) -> bool:
        view = source.snapshot.view
        return Explore.key in (view.central, view.side) and Explore.suits(
            source.snapshot.experiment
        )

    def write(self, steps: int) -> bytes:
        return tables.explored_table(Answer.worked_out(self.experiment, self.source.snapshot.view))


class Script(Text):
    title = N_("Python script")
    about = N_("The whole run in plain numpy, with the rule's own source. It prints the weights.")
    formats: ClassVar = {"Python": ".py"}
    steps, gives_away = END.step, False

    def write(self, steps: int) -> bytes:
        return write_script(self.experiment, steps)

    def work_out(self) -> Sample:
        """Stop at the loop, whose length is known only once the whole run is worked out."""
        start = self.write(0).decode().partition("\nfor n in range(")[0]
        return first_lines(f"{start}\n⋮", SCRIPT_LINES)


class Report(Kind):
    title, suffix = N_("Report"), N_("report")
    about = N_(
        "One PDF with the data, the settings, the scores and the main pictures at the step on "
        "screen. Before the first update, it is the end of the run."
    )
    formats: ClassVar = {"PDF": ".pdf"}
    can_copy = False

    @classmethod
    def applies(cls, source: Source) -> bool:
        return bool(len(source.snapshot.experiment.data))

    @property
    def gives_away(self) -> bool:
        return Text(self.source, self.options).gives_away

    def work_out(self) -> report.Subject:
        scene = self.source.shown
        known = None if scene.stale or scene.frame.transient else scene
        return report.Subject.of(self.source.snapshot, self.source.stem + chalk.SUFFIX, known)

    def sample(self, worked_out: report.Subject) -> Sample:
        return paper_image(*report.report_pages(worked_out))

    def content(self, parent: QWidget) -> bytes:
        return report.report_pdf(in_background(parent, _("Exporting…"), self.work_out))


class Worksheets(Kind):
    """The files come from a dialog of their own."""

    title = N_("Worksheets")
    about = N_("An exercise to work by hand, with its answer key. Next you choose what it asks.")
    formats: ClassVar = {"PDF": ".pdf"}
    can_copy = False

    def assignment(self) -> Assignment:
        return Assignment.usual(self.experiment, _(self.tab.title), self.options.versions)

    def work_out(self) -> tuple[Assignment, Problem]:
        assignment = self.assignment()
        return assignment, assignment.problems()[0]

    def sample(self, worked_out: tuple[Assignment, Problem]) -> Sample:
        return paper_image(sheet_pages(*worked_out)[0])


KINDS = (
    Picture, Animation, Slides, Steps, Weights, Results, Unseen, Measures, Explored, Report, Script,
    Worksheets,
)  # fmt: skip
TABLES: dict[str, type[Text]] = {
    "steps": Steps, "weights": Weights, "results": Results, "test": Unseen, "explore": Explored,
}  # fmt: skip


def table_of(key: str, source: Source) -> Text | None:
    """Return the export of a table that a view names, if there is one and it may be seen."""
    options = Options(key, ".csv")
    kind = TABLES.get(key, Measures)(source, options)
    exists = kind.applies(source) and (key in TABLES or key in kind.views())
    return kind if exists and not kind.gives_away else None
