"""The dialog that sets what a worksheet asks, beside a preview of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6 import QtWidgets
from PySide6.QtCore import QRectF, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QScrollArea, QSpinBox, QWidget

from gui.export.pages import PAPER, Page
from gui.export.worksheet import NO_LINE, SIMPLIFIED, key_pages, sheet_pages, summary_pages
from gui.widgets import controls
from gui.widgets.controls import Combo, boxed, button, column, divider, label, row
from gui.widgets.dialogs import fit_on_screen
from gui.widgets.job import Job
from gui.widgets.theme import look
from gui.workbench.panel import Panel
from models.disk import readable
from models.errors import InputError
from models.export.assignment import Assignment, Problem, group
from models.export.exercise import MOST_VERSIONS, by_hand, steps_run
from models.homework.checking import can_check
from models.language import _
from models.progress import Cancelled
from models.working.markup import to_plain

MOST_STEPS = 24
LONGEST_TITLE, LONGEST_TASK = 120, 2000  # letters
BETWEEN = 12  # pages, in their own pixels


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.pages: Sequence[Page] = ()
        self.setAccessibleName(_("Preview"))

    def show_pages(self, pages: Sequence[Page]) -> None:
        self.pages = pages
        tall = len(pages) * (PAPER.height() + BETWEEN)
        self.setMinimumHeight(round(tall * self.width() / PAPER.width()))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_pages(self.pages)

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = self.width() / PAPER.width()
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), look.colours.line)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            for page in self.pages:
                paper = QRectF(0, 0, PAPER.width(), PAPER.height())
                if painter.transform().mapRect(paper).intersects(QRectF(event.rect())):
                    painter.fillRect(paper, Qt.GlobalColor.white)
                    page.paint(painter)
                painter.translate(0, PAPER.height() + BETWEEN)


class WorksheetDialog(controls.TypingDialog):
    """`export` writes the files. If it raises InputError or Cancelled, the dialog stays."""

    def __init__(
        self, parent: QWidget, assignment: Assignment, export: Callable[["WorksheetDialog"], None]
    ) -> None:
        self._plain = Problem(by_hand(assignment.experiment), 1)  # may raise InputError
        super().__init__(parent, lambda: self.title.isModified() or bool(self.assignment.task))
        self.setWindowTitle(_("Worksheets"))
        self.finished.connect(self.deleteLater)
        self.assignment, self._export, self._shows_key = assignment, export, False
        self.problems: list[Problem] = []
        self._job = Job[list[Problem] | str](self, self.refresh)
        self._pause = QTimer(self, singleShot=True, interval=200)
        self._pause.timeout.connect(self.refresh)
        panel, self.preview, sheet = Panel(), Preview(), QScrollArea()
        self.practice = QCheckBox(_("Save practice files too"))
        help = _("A .chalk file for each version, which opens with the table blanked.")
        controls.describe(self.practice, self.practice.text(), help)
        panel.fill(*self._text_fields(), self._number_fields(), *self._quantities(), self.practice)
        self.practice.setVisible(can_check(self._plain.experiment))
        card = boxed(column(panel, margin=3), "card")
        card.setFixedWidth(look.px(310))
        sheet.setWidget(self.preview)
        sheet.setWidgetResizable(True)
        sheet.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.shown = Combo(_("Preview"), self._show_key, letters=12)
        self.shown.offer([(False, _("Worksheet")), (True, _("Answer key"))], False)
        self.remark, self.error = label(style="muted", wrap=True), label(style="error", wrap=True)
        self.save = button(_("Save as PDF…"), self._save, style="primary")
        right = column(row(label(_("Preview"), "heading"), self.shown, None), sheet)
        footer = row(column(self.remark, self.error), button(_("Cancel"), self.reject), self.save)
        footer.setStretch(0, 1)
        self.setLayout(column(row(card, right, spacing=12), footer, spacing=8, margin=12))
        fit_on_screen(self, 1000, 720)
        self.refresh()

    def _text_fields(self) -> list[QWidget]:
        self.title = QLineEdit(self.assignment.title, maxLength=LONGEST_TITLE)
        self.title.textEdited.connect(partial(self._change, "title"))
        self.task = QtWidgets.QPlainTextEdit(tabChangesFocus=True)
        self.task.setFixedHeight(look.px(84))
        self.task.textChanged.connect(self._task_typed)
        self.title.setAccessibleName(_("Title"))
        self.task.setAccessibleName(_("Task"))
        return [label(_("Title")), self.title, label(_("Task")), self.task]

    def _number_fields(self) -> QFormLayout:
        form, self.numbers = QFormLayout(), {}
        for key, title, low, high, for_zero in (
            ("steps", _("Steps"), 1, MOST_STEPS, ""),
            ("places", _("Decimal places"), 1, 8, ""),
            ("points", _("Points"), 0, 1000, _("not stated")),
            ("versions", _("Versions"), 0, MOST_VERSIONS, _("as it is")),
        ):
            self.numbers[key] = box = QSpinBox(minimum=low, maximum=high)
            box.setSpecialValueText(for_zero)
            box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            box.setValue(getattr(self.assignment, key))
            box.valueChanged.connect(partial(self._change, key))
            box.setAccessibleName(title)
            form.addRow(title, box)
        return form

    def _quantities(self) -> list[QWidget]:
        phases, self.asked = self._plain.experiment.settings.phases(), {}
        for name in dict.fromkeys(map(group, self._plain.columns)):
            own = [each for each in self._plain.columns if group(each) == name]
            symbols = to_plain(own[0].title) + (", …" if len(own) > 1 else "")
            self.asked[name] = box = QCheckBox(f"{symbols}  ({phases[own[0].phase]})")
            box.setChecked(name not in self.assignment.unasked)
            box.toggled.connect(self._ticked)
        self.grid = QCheckBox(_("A drawing"))
        self.grid.setChecked(self.assignment.grid)
        self.grid.toggled.connect(partial(self._change, "grid"))
        drawing = [self.grid] if self._plain.can_be_drawn else []
        return [label(_("Ask for"), "heading"), *self.asked.values(), *drawing, divider()]

    def _ticked(self) -> None:
        unticked = (name for name, box in self.asked.items() if not box.isChecked())
        self._change("unasked", frozenset(unticked))

    def _task_typed(self) -> None:
        """Until it is typed in, or once it is emptied, the task follows the other choices."""
        text = self.task.toPlainText()
        self._change("task", text if text.strip() else None)

    def _change(self, key: str, value: Any) -> None:
        self.assignment = replace(self.assignment, **{key: value})
        self._pause.start()

    def _show_key(self, key: bool) -> None:
        self._shows_key = key
        self.refresh()

    def refresh(self, patient: bool = False) -> None:
        self._pause.stop()
        exercise, wanted = self._plain.experiment, self.assignment
        most = exercise.clock.last_step if wanted.versions else steps_run(exercise, MOST_STEPS)
        self.numbers["steps"].setMaximum(max(min(most, MOST_STEPS), 1))
        wanted = self.assignment  # The new maximum may have lowered its steps.
        question = wanted.versions, wanted.steps, wanted.places
        found = self._job.answer(question, partial(_problems, wanted), patient)
        if len(wanted.task or "") > LONGEST_TASK:
            found = _("The task is over the limit of {most:,} letters.").format(most=LONGEST_TASK)
        self.problems = found if isinstance(found, list) else []
        self.error.setText(found if isinstance(found, str) else "")
        self.error.setVisible(isinstance(found, str))
        self.save.setEnabled(not isinstance(found, str))
        self.remark.setText(self._remark())
        if found is not None:
            self.preview.show_pages(self._pages() if self.problems else [])
        just_emptied = self.task.hasFocus() and not self.task.toPlainText()
        if self.problems and wanted.task is None and not just_emptied:
            with QSignalBlocker(self.task):
                self.task.setPlainText(wanted.task_for(self.problems[0]))

    def _remark(self) -> str:
        if self.assignment.versions:
            return _(
                "Versions have other numbers and answers, and as many updates. The first is shown."
            )
        if any(self.assignment.draws(each) and each.has_no_line for each in self.problems):
            return _(NO_LINE)
        return _(SIMPLIFIED) if self.assignment.is_cut_down else ""

    def _pages(self) -> list[Page]:
        wanted, first = self.assignment, self.problems[0]
        if self._shows_key:
            return summary_pages(wanted, self.problems) + key_pages(wanted, first)
        return sheet_pages(wanted, first)

    def _save(self) -> None:
        self.refresh(patient=True)
        try:
            if self.problems:
                self._export(self)
                self.accept()
        except InputError as error:
            controls.show_error(self, readable(str(error)))
        except Cancelled:
            pass


def _problems(assignment: Assignment) -> list[Problem] | str:
    """Return the problems, or the reason why there are none."""
    try:
        return assignment.problems()
    except InputError as error:
        return str(error)
