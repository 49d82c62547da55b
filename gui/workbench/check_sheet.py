"""The Steps view, blanked: the student's own numbers, their marks, and the first mistake."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from PySide6.QtCore import QModelIndex, Qt, QUrl
from PySide6.QtGui import QFontMetrics, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QCheckBox, QTextBrowser, QWidget

from gui.widgets.controls import column, on_delete_key
from gui.widgets.grid import Cell, Content, Grid, column_width
from gui.widgets.job import Job
from gui.widgets.theme import look
from gui.widgets.view import View
from gui.workbench.board_html import BoardHtml
from models.errors import InputError
from models.homework import checking
from models.homework.checking import MOST_ROWS, Mark, Marking, Place
from models.homework.feedback import MEANINGS, SIGNS, marking_html
from models.homework.student_step import Typed
from models.homework.table import Layout, place, table_entry
from models.language import _
from models.run.experiment import Experiment
from models.run.snapshot import Answers
from models.run.timeline import AnyFrame
from models.run.working import Column
from models.tables.matrices import Block, check_spelling, pasted_cells, typed_matrix
from models.tables.numbers import typed_number
from models.working.board import equation
from models.working.columns import tabulated
from models.working.markup import to_heading
from models.working.terms import Quantity

SPARE_ROWS = 4


def fit_columns(grid: Grid, rows: Sequence[Sequence[str]], is_large: bool) -> None:
    """Make the columns as wide as their texts, in the largest font with which all fit."""
    titles, room = grid.content.columns, grid.width() - look.px(14)
    texts = [{title, *(row[i] for row in rows if i < len(row))} for i, title in enumerate(titles)]
    for size in (18, 16, 14, 13, 12) if is_large else (12,):
        metrics = QFontMetrics(look.font(size, bold=True))
        widths = [column_width(each, metrics) + look.px(13) for each in texts]
        if sum(widths) <= room:
            break
    grid.set_type(look.px(size * 1.8), size)
    # Scrolling by columns, Qt keeps an offset that was worked out from the widths they had before.
    grid.setHorizontalScrollMode(Grid.ScrollMode.ScrollPerPixel)
    grid.horizontalHeader().setMinimumSectionSize(0)
    spare = max(room - sum(widths), 0) // max(len(widths), 1)
    for i, width in enumerate(widths):
        grid.setColumnWidth(i, width + spare)
    grid.updateGeometries()  # The scroll bar needs its new range before anything is scrolled to.


@dataclass(frozen=True)
class MarkedTable:
    layout: Layout
    givens: Sequence[Sequence[str]]  # the texts of each row, from row 0
    marking: Marking
    book: Mapping[str, object] | None  # changes under which all would be right

    @classmethod
    def of(cls, experiment: Experiment, answers: Answers, digits: int) -> "MarkedTable":
        learner = experiment.learner()
        layout, marking = Layout.of(learner), checking.check(experiment, answers)
        last = max((step for step, _label in answers), default=0) + SPARE_ROWS
        steps = min(learner.clock.epoch(max(last, 8)) * learner.clock.per_epoch, MOST_ROWS)
        givens = [layout.entries(None, digits)]
        for working in checking.all_workings(learner, steps):
            cells = [
                table_entry(working.item(c), digits) if c.given else "" for c in layout.columns
            ]
            givens.append([*map(str, place(working)), *cells])
        book = checking.other_textbook(experiment, answers) if marking.mistakes else None
        return cls(layout, tabulated(givens), marking, book)


class AnswerGrid(Grid):
    def moveCursor(self, action: Grid.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Tab passes over what is given."""
        if action not in (action.MoveNext, action.MovePrevious):
            return super().moveCursor(action, modifiers)
        here, width = self.currentIndex(), len(self.content.columns)
        number = here.row() * width + here.column()
        before, after = range(number - 1, -1, -1), range(number + 1, self.content.rows * width)
        places = (divmod(each, width) for each in (after if action == action.MoveNext else before))
        blanks = (place for place in places if self.content.cell(*place).full is not None)
        return self.model().index(*next(blanks, (here.row(), here.column())))


class CheckSheet(QWidget):
    def __init__(self, owner: View[AnyFrame]) -> None:
        super().__init__()
        self._owner = owner
        self.grid = AnswerGrid(_("Your numbers"), self._type)
        self.grid.setTabKeyNavigation(True)
        self.grid.verticalHeader().hide()
        self.weights_only = QCheckBox(_("Only the weights"))
        self.weights_only.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.weights_only.clicked.connect(self._choose_columns)
        self.verdict = QTextBrowser()
        self.verdict.setAccessibleName(_("Marking"))
        self.verdict.setOpenLinks(False)
        self.verdict.anchorClicked.connect(self._switch_book)
        self.setLayout(column(self.grid, self.verdict, spacing=4))
        in_the_grid = Qt.ShortcutContext.WidgetShortcut
        QShortcut(QKeySequence.StandardKey.Paste, self.grid, self.paste, context=in_the_grid)
        on_delete_key(self.grid, self.erase)
        self._job = Job[MarkedTable](self, owner.redraw)
        self._first: Place | None = None  # of the mistake that was last scrolled to
        self._shown: list[Column | None] = []  # None for the step, the epoch and the sample

    def draw(self) -> None:
        scene = self._owner.scene
        question = scene.frame.experiment, scene.answers, scene.view.digits
        fresh = self._job.answer(question, partial(MarkedTable.of, *question), self._owner.exported)
        if not (marked := self._job.latest):
            return
        only = scene.view.checking == "weights"
        self.weights_only.setChecked(only)
        columns = [*[None] * len(marked.layout.places), *marked.layout.columns]
        groups = {c.key[0] for c in marked.layout.columns if not c.given}
        asked = (groups & {"new weight"} if only else groups - set(scene.view.unasked)) or groups
        kept = [i for i, c in enumerate(columns) if not c or c.given or c.key[0] in asked]
        self._shown = [columns[i] for i in kept]
        marks, c = marked.marking.marks if fresh else {}, look.colours
        first = marked.marking.mistakes[0].place if marked.marking.mistakes and fresh else None

        def cell(step: int, index: int) -> Cell:
            own = self._shown[index]
            if own is None or own.given or not step:
                return Cell(marked.givens[step][kept[index]], colour=c.muted, fill=c.window)
            text, mark = scene.answers.get((step, own.label), ""), marks.get((step, own.label))
            if mark is None:
                return Cell(text, text, tip=own.name)
            is_first = first == (step, own.label)
            colour = {Mark.RIGHT: c.trail, Mark.FOLLOWS: c.muted}.get(mark, c.error)
            fill = c.accent_soft if is_first else None
            return Cell(f"{text} {SIGNS[mark]}", text, colour, fill, _(MEANINGS[mark]), is_first)

        titles = [*marked.layout.places, *(to_heading(own.title) for own in self._shown if own)]
        steps = range(len(marked.givens))
        self.grid.show_content(Content(len(steps), titles, cell=cell))
        texts = [[cell(step, i).text for i in range(len(titles))] for step in steps]
        blanks = ["0.00 ✓" if own and not own.given else "" for own in self._shown]
        fit_columns(self.grid, [*texts, blanks], self._owner.is_large)
        if not self.grid.currentIndex().isValid():
            start = next(i for i, blank in enumerate(blanks) if blank)
            self.grid.setCurrentIndex(self.grid.model().index(1, start))
        if fresh and first != self._first:
            self._first, labels = first, [own and own.label for own in self._shown]
            if first and first[1] in labels and self.grid.state() != Grid.State.EditingState:
                self.grid.scrollTo(self.grid.model().index(first[0], labels.index(first[1])))
        if fresh:
            self.verdict.setHtml(
                marking_html(fresh.marking, scene.answers, fresh.book, self._worked)
            )
            wanted = self.verdict.document().size().height() + 4
            self.verdict.setFixedHeight(round(min(wanted, self._owner.height() * 0.45)))

    def _worked(self, quantity: Quantity, digits: int) -> str:
        digits = max(digits, self._owner.scene.view.digits)
        writer = BoardHtml(digits)
        return writer.statement(equation(quantity, marked=True))

    def _write(self, cells: Mapping[tuple[int, int], str]) -> None:
        answers = dict(self._owner.scene.answers)
        for (step, index), text in cells.items():
            own = self._shown[index] if index < len(self._shown) else None
            if own and not own.given and 0 < step <= MOST_ROWS:
                answers[step, own.label] = text.strip()
        self._owner.answered.emit({place: text for place, text in answers.items() if text})

    def _type(self, step: int, index: int, text: str) -> None:
        """A vector fills the cells to the right. A set of samples is one cell."""
        own = self._shown[index]
        try:
            alone = (own and own.members) or Typed.read(text)
            block = None if alone else typed_matrix(text)
            if not alone and not block and typed_number(text) is not None:
                check_spelling(text.strip())
        except InputError as error:
            self._owner.refused.emit(str(error))
        else:
            self._write_block(step, index, [list(chain(*block))] if block else [[text]])

    def erase(self) -> None:
        self._write({(each.row(), each.column()): "" for each in self.grid.selectedIndexes()})

    def paste(self) -> None:
        """Paste at the cursor. A whole table, or a block of weights, finds its own place."""
        if not self._shown:  # the table is not made yet
            return
        rows = pasted_cells(QApplication.clipboard().text())
        rows = [r for r in rows if any(typed_number(c) is not None or "{" in c for c in r)]
        if not rows:
            self._owner.refused.emit(_("There are no numbers on the clipboard."))
            return
        here, width = self.grid.currentIndex(), max(map(len, rows))
        top, left = max(here.row(), 1), max(here.column(), 0)
        weights = [i for i, own in enumerate(self._shown) if own and own.key[0] == "new weight"]
        own = self._shown[left]
        if width == len(self._shown) and all(row[0].isdecimal() for row in rows):
            top, left = int(rows[0][0]), 0
        elif width == len(weights) and (own is None or own.given):
            left = weights[0]
        self._write_block(top, left, rows)

    def _write_block(self, top: int, left: int, rows: Block) -> None:
        if left + (width := max(map(len, rows))) > len(self._shown):
            text = _("The block has {width} columns, and there is room for {room} from here.")
            self._owner.refused.emit(text.format(width=width, room=len(self._shown) - left))
            return
        cells = {(top + r, left + i): c for r, row in enumerate(rows) for i, c in enumerate(row)}
        self._write(cells)

    def _choose_columns(self, only: bool) -> None:
        self._owner.adjust(checking="weights" if only else "all", unasked=())

    def _switch_book(self, _link: QUrl) -> None:
        if self._job.latest and (book := self._job.latest.book):
            self._owner.edited.emit(self._owner.scene.experiment.edited(book), None)
