"""The Steps view: the table that homework asks for, filled in as far as the run has come."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QApplication

from gui.widgets.controls import boxed, button, column, label, row
from gui.widgets.grid import Cell, Content, Grid
from gui.widgets.job import Job
from gui.widgets.progress import in_background
from gui.widgets.theme import look
from gui.widgets.view import View
from gui.workbench.blackboard import add_switch, options_button
from gui.workbench.check_sheet import CheckSheet, fit_columns
from models.errors import InputError
from models.export.latex import table_latex
from models.homework.checking import can_check
from models.homework.table import Rows, row_number
from models.language import N_, _
from models.progress import Cancelled
from models.run.clock import START, Position
from models.run.experiment import Experiment
from models.run.learner import State
from models.run.timeline import AnyFrame
from models.working.columns import ColumnFormat, formats_of, written
from models.working.markup import to_heading

MOST_ROWS = 2**21  # of a longer run, the latest steps are listed
MOST_COPIED = 100_000  # rows


class Steps(View[AnyFrame]):
    key = "steps"
    title = N_("Steps")
    quiz_safe = wide = True

    def __init__(self) -> None:
        super().__init__()
        self.grid, self.sheet = Grid(_("Steps")), CheckSheet(self)
        self.grid.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.grid.verticalHeader().hide()
        self.grid.clicked.connect(self._go_to)
        self.grid.activated.connect(self._go_to)
        self.grid.verticalScrollBar().valueChanged.connect(self._scrolled)
        in_the_grid = Qt.ShortcutContext.WidgetShortcut
        QShortcut(QKeySequence.StandardKey.Copy, self.grid, self.copy, context=in_the_grid)
        help = _("Blank the table, type your own numbers, and find your first mistake.")
        self.check = button(_("Check my work"), self._toggle_checking, help, "tool")
        self.check.setCheckable(True)
        help = _("Copy the table, or the selected cells, for a spreadsheet.")
        self._copy = button(_("Copy"), self.copy, help, "tool")
        more = options_button(self, _("Digits, and copying as LaTeX"))
        self.options = menu = more.menu()
        text = _("Only the steps that update")
        self._only = add_switch(menu, text, self._switch_rows, lambda: self.scene.view.updates_only)
        menu.addAction(_("Copy as LaTeX"), self.copy_latex)
        self._bar = boxed(row(self.check, self.sheet.weights_only, None, self._copy, more))
        self._remark = label(style="muted", wrap=True)
        self.setLayout(column(self._bar, self.grid, self.sheet, self._remark, spacing=3))
        self._layout_job, self._row_job = Job[Rows](self, self.redraw), Job[int](self, self.redraw)
        self._rows: Rows | None = None
        self._first, self._followed = 0, object()  # the top row's number; what was scrolled to

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return len(experiment.data) > 0

    def draw(self) -> None:
        scene, frame = self.scene, self.scene.frame
        checkable = can_check(frame.experiment) and not scene.quiz
        checking = bool(scene.view.checking) and checkable
        self.alone = checking  # the other views would give the answers away
        self._bar.setVisible(self.is_large and self.interactive)
        self._only.setVisible(self._has_idle_steps and not checking)
        self.check.setVisible(checkable)
        self.check.setChecked(checking)
        self.setFocusProxy(self.sheet.grid if checking else self.grid)
        for widget in (self.sheet, self.sheet.weights_only):
            widget.setVisible(checking)
        for plain in (self.grid, self._copy):
            plain.setVisible(not checking)
        question = (
            frame.learner,
            scene.view.digits,
            scene.view.updates_only and self._has_idle_steps,
        )
        self._rows = self._layout_job.answer(question, partial(Rows, *question), self.exported)
        self._remark.setText(self._remarks() if self.is_large else "")
        self._remark.setVisible(bool(self._remark.text()))
        if checking:
            self.sheet.draw()
        elif self._rows:
            self._draw_rows(self._rows)
        else:
            self.grid.show_content(Content())

    @property
    def _known(self) -> tuple[State, ...]:
        return *self.scene.summary.checkpoints, self.scene.frame.before

    @property
    def _has_idle_steps(self) -> bool:
        """Return whether the run is known to have a step that does not update."""
        states = self.scene.frame.state, *self.scene.summary.checkpoints[-1:]
        return any(row_number(state, True) < state.step for state in states)

    def _remarks(self) -> str:
        frame, remarks = self.scene.frame, []
        if self._rows and self._rows.updates_only and not self.alone:
            remarks.append(_("Only the steps that update are listed. The CSV export has them all."))
        if frame.learner.settings.scaling != "none" or frame.learner.settings.scales_targets:
            remarks.append(_("The numbers are scaled, as the rule uses them."))
        if self._rows and not self._rows.layout.first.is_small:
            remarks.append(_("Some columns are left out here. The CSV export has them all."))
        return " ".join(remarks)

    def _draw_rows(self, rows: Rows) -> None:
        frame, bar = self.scene.frame, self.grid.verticalScrollBar()
        last, tall = rows.last(frame), self.height() // look.px(22) + 2
        follow = self._followed != (rows, frame.position)
        top = max(last - tall, 0) if follow else min(self._first + bar.value(), last)
        wanted = range(top, min(top + tall, last) + 1)
        if missing := [number for number in wanted if not rows.get(number, frame)]:
            make = partial(rows.make, range(top, missing[-1] + 1), self._known)
            made = self._row_job.answer((rows, missing), make, self.exported)
            if made is None and frame.transient and rows.get(self._row_job.latest or 0):
                last = min(self._row_job.latest or 0, last)  # a little behind, but not blank
        self._first = max(last + 1 - MOST_ROWS, 0)
        titles = [*rows.layout.places, *(to_heading(c.title) for c in rows.layout.columns)]
        in_sight = list(filter(None, (rows.get(number, frame) for number in wanted)))
        formats = formats_of([[""] * len(titles), *in_sight])
        cell = partial(self._cell, rows, frame, formats)
        self.grid.show_content(Content(last + 1 - self._first, titles, cell=cell))
        texts = [list(map(written, entries, formats)) for entries in in_sight]
        fit_columns(self.grid, [*texts, [str(frame.position.step)]], self.is_large)
        if follow:
            self._followed = (rows, frame.position) if last == rows.last(frame) else None
            self.grid.scrollToBottom()
            found = [i for i, c in enumerate(rows.layout.columns) if frame.reached(c.phase)]
            newest = len(rows.layout.places) + max(found, default=0)
            self.grid.scrollTo(self.grid.model().index(last - self._first, newest))

    def _cell(
        self, rows: Rows, frame: AnyFrame, formats: list[ColumnFormat], number: int, index: int
    ) -> Cell:
        if not (entries := rows.get(self._first + number, frame)):
            return Cell()
        text = written(entries[index], formats[index])
        c, step, places = look.colours, int(str(entries[0])), len(rows.layout.places)
        now, clock = step == frame.position.step, frame.learner.clock
        fill = c.accent_soft if now and step else c.window if clock.epoch(step) % 2 == 0 else None
        if index < places:
            opens_epoch = index == 1 and clock.turn(step) == 1
            return Cell(text, colour=c.muted, fill=fill, bold=opens_epoch)
        own = rows.layout.columns[index - places]
        if now and step and not frame.reached(own.phase):
            return Cell(fill=fill)
        found = now and own.phase == frame.phase and not own.given
        colour = c.accent if found else c.muted if own.given else None
        return Cell(text, colour=colour, fill=fill, tip=own.name, bold=found)

    def overflow(self) -> int:
        grid = self.sheet.grid if self.sheet.isVisible() else self.grid
        return max(grid.horizontalHeader().length() + look.px(16) - grid.width(), 0)

    def _scrolled(self) -> None:
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._followed = None
        self.redraw()

    def _selected(self) -> tuple[range, range] | None:
        """Return the rows and columns around the selection, unless it is a single cell."""
        selection = self.grid.selectionModel().selection()
        parts = [selection.at(i) for i in range(selection.count())]
        if not parts:
            return None
        rows = range(min(p.top() for p in parts), max(p.bottom() for p in parts) + 1)
        columns = range(min(p.left() for p in parts), max(p.right() for p in parts) + 1)
        return (rows, columns) if len(rows) * len(columns) > 1 else None

    def _go_to(self, index: QModelIndex) -> None:
        frame, text = self.scene.frame, self.grid.content.cell(index.row(), 0).text
        if text and not self._selected() and (step := int(text)) != frame.position.step:
            self.grid.clearSelection()
            self.sought.emit(Position(step, frame.learner.clock.phases) if step else START)

    def copy(self) -> None:
        """Copy the selected cells, or else the whole table, with all their digits."""
        if not (rows := self._rows):
            return
        titles, count = self.grid.content.columns, self.grid.content.rows
        numbers, columns = self._selected() or (range(count), range(len(titles)))
        if len(numbers) > MOST_COPIED:
            message = _("Select at most {most:,} rows, or export the steps as CSV.")
            self.refused.emit(message.format(most=MOST_COPIED))
            return
        wanted = range(self._first + numbers.start, self._first + numbers.stop)
        table = chain[Sequence[float | str | None]](
            [titles], rows.values(wanted, self.scene.frame, self._known)
        )
        lines = ("\t".join(_copied(values[i]) for i in columns) for values in table)
        self._to_clipboard(partial("\n".join, lines))

    def copy_latex(self) -> None:
        frame, view = self.scene.frame, self.scene.view
        options = frame.state.step, view.digits, view.updates_only
        self._to_clipboard(partial(table_latex, frame.experiment, *options))

    def _to_clipboard(self, text: Callable[[], str]) -> None:
        try:
            QApplication.clipboard().setText(in_background(self, _("Copying…"), text))
        except InputError as error:
            self.refused.emit(str(error))
        except Cancelled:
            pass

    def _switch_rows(self) -> None:
        self.adjust(updates_only=not self.scene.view.updates_only)

    def _toggle_checking(self) -> None:
        self.adjust(checking="" if self.scene.view.checking else "all")
        self.sheet.grid.setFocus()


def _copied(value: float | str | None) -> str:
    return f"{value + 0.0:.12g}" if isinstance(value, float | int) else value or ""
