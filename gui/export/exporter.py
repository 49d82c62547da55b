"""Carry out the actions of the Export menu. A file is written whole, or not at all."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from gui.classroom.comparison import Comparison
from gui.export import figure
from gui.export.slides import pdf_of, slides_of
from gui.export.worksheet import key_path, practice_files, worksheets
from gui.export.worksheet_dialog import USUAL_VERSIONS, WorksheetDialog
from gui.open_tabs import TABS, OpenTabs
from gui.widgets.chooser import FileChooser, confirm_replacing, file_stem
from gui.widgets.progress import in_background, in_foreground
from models.disk import readable, write_atomically
from models.export.assignment import Assignment
from models.export.latex import write_latex
from models.export.script import write_script
from models.language import _
from models.progress import Cancelled
from models.run.clock import END
from models.run.experiment import Experiment
from models.storage.lesson import Lesson, localized

Writer = Callable[[Experiment, int], bytes]
COMPARISON = "comparison"  # This stands in place of a view's key.


class Exporter:
    def __init__(
        self, window: QWidget, tabs: OpenTabs, comparison: Comparison, chooser: FileChooser
    ) -> None:
        self._window, self._tabs, self._chooser = window, tabs, chooser
        self._comparison = comparison
        self.for_slides = False  # A slide is 16:9, with large labels and no status line.

    def _ask(self, filters: dict[str, str], suffix: str = "") -> Path:
        self._tabs.player.pause()
        session = self._tabs.session
        stem = file_stem(session.document, session.experiment.data) + suffix
        return self._chooser.to_save(_("Export"), filters, stem)

    def _write(self, files: dict[Path, bytes], remark: str = "") -> None:
        for path, content in files.items():
            write_atomically(path, content)
        names = ", ".join(readable(path.name) for path in files)
        self._tabs.session.noticed.emit(f"{_('Exported {name}.').format(name=names)} {remark}")

    def toggle_slide_size(self) -> None:
        self.for_slides = not self.for_slides

    def _pictured(self, subject: str) -> figure.OffscreenPage:
        tab, scene = TABS[self._tabs.model], self._tabs.session.scene
        if scenes := self._comparison.scenes:
            if subject == COMPARISON:
                return figure.comparison_figure(tab, scenes, self.for_slides)
            scene = scenes[-1]
        if not scene:
            raise Cancelled
        scene = replace(scene, pointed=None, dimmed=False)
        return figure.Figure(tab, subject, scene, self.for_slides)

    def save_slides(self, lesson: Lesson) -> None:
        self._tabs.player.pause()
        path = self._chooser.to_save(_("Export"), {"PDF": ".pdf"}, localized(lesson.title))
        window, text = self._window, _("Exporting…")
        slides = in_background(window, text, partial(slides_of, lesson))
        self._write({path: in_foreground(window, text, partial(pdf_of, lesson, slides))})

    def save_picture(self, subject: str) -> None:
        path = self._ask({"PNG": ".png", "SVG": ".svg"})
        with self._pictured(subject) as page:
            self._write({path: figure.picture_of(page, path.suffix)})

    def copy_picture(self, subject: str) -> None:
        with self._pictured(subject) as page:
            QApplication.clipboard().setImage(figure.image_of(page))
        self._tabs.session.noticed.emit(_("The picture is on the clipboard."))

    def save_animation(self, view: str) -> None:
        path, text = self._ask({"GIF": ".gif"}), _("Exporting…")
        whole = replace(self._tabs.session.snapshot, position=END)
        scenes = in_background(self._window, text, partial(figure.scenes_of, whole, animated=True))
        with figure.Figure(TABS[self._tabs.model], view, scenes[0], self.for_slides) as page:
            images = in_foreground(self._window, text, partial(figure.film, page, scenes))
        self._compute(path, partial(figure.gif_of, images))

    def save_table(self, table: Writer, name: str, whole: bool = False) -> None:
        self._write_steps(self._ask({"CSV": ".csv"}, f" - {name}"), table, whole)

    def save_latex(self) -> None:
        view = self._tabs.session.wanted.view
        write = partial(write_latex, digits=view.digits, updates_only=view.updates_only)
        self._write_steps(self._ask({"LaTeX": ".tex"}, f" - {_('steps')}"), write, whole=True)

    def _write_steps(self, path: Path, write: Writer, whole: bool) -> None:
        """Write up to the step on screen. With `whole`, the start stands for the whole run."""
        session = self._tabs.session
        steps = session.experiment.clock.steps_done(session.position)
        self._compute(path, partial(write, session.experiment, steps or (END.step if whole else 0)))

    def save_script(self) -> None:
        path = self._ask({"Python": ".py"})
        self._compute(path, partial(write_script, self._tabs.session.experiment, END.step))

    def _compute(self, path: Path, work: Callable[[], bytes]) -> None:
        self._write({path: in_background(self._window, _("Exporting…"), work)})

    def save_worksheet(self, several: bool = False) -> None:
        self._tabs.player.pause()
        title, count = _(TABS[self._tabs.model].title), USUAL_VERSIONS if several else 0
        assignment = Assignment.usual(self._tabs.session.experiment, title, count)
        WorksheetDialog(self._window, assignment, self._write_worksheets).open()

    def _write_worksheets(self, dialog: WorksheetDialog) -> None:
        path, problems = self._ask({"PDF": ".pdf"}), dialog.problems
        wanted = problems if dialog.practice.isChecked() else []
        practice = practice_files(dialog.assignment, wanted, path)
        for other in (key_path(path), *practice):
            confirm_replacing(dialog, other)
        work = partial(worksheets, dialog.assignment, problems, path)
        files = in_foreground(dialog, _("Exporting…"), work)
        for other, content in practice.items():
            write_atomically(other, content)
        self._write(files, _("The practice files are beside them.") if practice else "")
