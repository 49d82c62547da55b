"""The phases, then formula, numbers and result. The numbers can be selected and read aloud."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any, cast, get_args

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QAction, QCursor
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QToolTip

from gui.widgets.controls import FlowLayout, Slider, boxed, button, column, describe, label, row
from gui.widgets.theme import look
from gui.widgets.view import Scene, View
from gui.workbench.board_html import BoardHtml
from gui.workbench.tab import phase_titles
from gui.workbench.writing import SMALLEST, Page, Writing, breaks_too_much
from models.export.latex import board_latex
from models.language import N_, _
from models.mlp.chain import Chain, has_chain
from models.registry import board_of, working_of
from models.run.clock import Position
from models.run.timeline import AnyFrame
from models.working.board import LINES, UNFOLDED, Board, BoardOptions, Statement, Worked
from models.working.digits import FEWEST_DIGITS, MOST_DIGITS
from models.working.focus import Focus, Kind
from models.working.markup import to_plain
from models.working.terms import Quantity

SMALLEST_EXPORTED = 8  # A slide cannot scroll.
SHORT = 270  # Below this height, the header keeps to one row, and a quiz's board to its lines.
FEWEST_LINES = 2  # A board that is too long folds down to this many of a kind, and then scrolls.
GAP = 2
NUDGES = 100  # The slider has this many stops on each side of 0, and reaches 1.


def chained_weight(scene: Scene[Any]) -> int | None:
    """Return the chosen weight, if its chain rule is to be shown in place of the phase."""
    chosen, is_free = scene.view.chosen, scene.probe is None and not scene.quiz
    return chosen.index if chosen and is_free and has_chain(scene.frame, chosen) else None


def board_in(scene: Scene[AnyFrame], pointing: bool = True, most_lines: int = UNFOLDED) -> Board:
    view, marks = scene.view, (scene.pointed if pointing else None, scene.view.chosen)
    foci = () if scene.quiz else tuple(focus for focus in marks if focus)
    options = BoardOptions(
        view.unfolded, view.matrix, view.digits, foci, most_lines, view.layers, view.nudge
    )
    if (weight := chained_weight(scene)) is not None:
        sample = options.focused("sample", len(scene.frame.learner.x))
        return Chain(scene.frame, weight, sample).board("chain", options)
    return board_of(scene.frame, options, scene.probe)


def options_button(view: View[AnyFrame], help: str) -> QPushButton:
    """Make the Options button. Its menu starts with the digits."""
    options = button(f"{_('Options')} ▾", None, help, "tool", _("Options"))
    options.setMenu(menu := QMenu(view))
    digits = menu.addMenu(_("Digits shown"))

    def offer(count: int) -> None:
        choose = partial(view.adjust, digits=count)
        add_switch(digits, str(count), choose, lambda: count == view.scene.view.digits)

    for count in range(FEWEST_DIGITS, MOST_DIGITS + 1):
        offer(count)
    return options


def add_switch(menu: QMenu, text: str, act: Callable[[], None], on: Callable[[], bool]) -> QAction:
    action = menu.addAction(text, act)
    action.setCheckable(True)
    menu.aboutToShow.connect(lambda: action.setChecked(on()))
    return action


class Blackboard(View[AnyFrame]):
    key = "board"
    title = N_("Blackboard")

    def __init__(self) -> None:
        super().__init__()
        self._quantities = list[Quantity]()
        self._pointed: Quantity | None = None
        self._pointing = False  # the lines must then stay put under the pointer
        self.pills = [
            button("", partial(self._seek, phase), style="phase") for phase in range(1, 6)
        ]
        for pill in self.pills:
            pill.setCheckable(True)
        self.more = options_button(self, _("Digits, matrix form, and copying as LaTeX"))
        self.options = menu = self.more.menu()
        add_switch(menu, _("Matrix form"), self._switch, lambda: self.scene.view.matrix)
        add_switch(menu, _("Show all lines"), self._unfold, lambda: self.scene.view.unfolded)
        menu.addAction(_("Copy as LaTeX"), self.copy_latex)
        self.text = Writing(_("Blackboard"))
        self.text.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.text.highlighted.connect(self._point)
        self.text.anchorClicked.connect(self._follow)
        self.text.resized.connect(self.redraw)
        help = _("Try the weight a little lower or higher. The run stays as it is.")
        self.nudge = Slider(_("Nudge"), 2 * NUDGES + 1, help)
        self.nudge.valueChanged.connect(lambda stop: self.adjust(nudge=(stop - NUDGES) / NUDGES))
        help = _("Leave the chain rule, and go back to the step.")
        close = button(_("Close"), partial(self.adjust, chosen=None, nudge=0), help, "link")
        self._nudging = boxed(row(label(_("Nudge")), self.nudge, close, stretch=1))
        self._phases = boxed(FlowLayout(*self.pills, gap=GAP))
        header = row(
            column(self._phases, self._nudging), column(self.more, None), spacing=0, stretch=0
        )
        self._box = column(header, self.text, spacing=4, stretch=1)
        self.setLayout(self._box)
        self._frame: AnyFrame | None = None
        self._asked: object = None  # all else that the writing depends on
        self._size = SMALLEST  # It only shrinks from step to step, so as not to jitter.
        self._sized_for: object = None  # When this changes, the size is chosen afresh.
        self._sized_height = 0
        self._step: int | None = None  # The size was last decided for this step.
        self._most_lines: dict[str, int] = {}  # These phases have had to be folded further.
        self._measured: tuple[object, int] = None, 0  # This is the last question, and its size.
        self._cramped = False  # A board has not fitted since the size was measured.

    def draw(self) -> None:
        scene, frame = self.scene, self.scene.frame
        self.more.setVisible(not self.exported)
        is_chain = chained_weight(scene) is not None
        self._nudging.setVisible(is_chain and not self.exported)
        with QSignalBlocker(self.nudge):
            self.nudge.setValue(round((scene.view.nudge + 1) * NUDGES))
        self._draw_pills()
        self._box.activate()
        if self._pointed and self._frame and frame.position != self._frame.position:
            self._pointed = None
            QToolTip.hideText()
        room, pointed = self.text.maximumViewportSize(), self._pointed and self._pointed.key
        asked = scene.view, scene.pointed, scene.quiz, pointed, self._pointing, room
        if frame is not self._frame or asked != self._asked:
            if self._frame and self._frame.learner is not frame.learner and self._cramped:
                self._step = None  # After an edit, the size need not wait for the next step.
            self._frame, self._asked = frame, asked
            self._choose_size()
            most_lines = self._most_lines.get(frame.phase, LINES + 1)
            while self._write() and most_lines > FEWEST_LINES:
                self._most_lines[frame.phase] = most_lines = most_lines - 1

    def _draw_pills(self) -> None:
        """Name the phases. Where a second row would be too much, the other phases get numbers."""
        frame, names = self.scene.frame, phase_titles(self.scene.frame.experiment)
        metrics, first = self.pills[0].fontMetrics(), self.pills[0]
        padding = first.sizeHint().width() - metrics.horizontalAdvance(first.text() or "XXXX")
        needed = sum(metrics.horizontalAdvance(name) + padding + GAP for name in names) - GAP
        fits = needed + self.more.sizeHint().width() <= self.width()
        named = fits or self.height() >= look.px(SHORT)
        count = len(names) - (not frame.learner.clock.ends_epoch(frame.position.step))
        for phase, (pill, name) in enumerate(zip(self.pills, [*names, *[""] * 5], strict=False), 1):
            current = phase == frame.position.phase
            pill.setVisible(phase <= count)
            pill.setEnabled(not self.scene.quiz or phase <= frame.position.phase)
            pill.setChecked(current)
            pill.setText(name if named or current else f" {phase} ")
            if pill.accessibleName() != name:
                describe(pill, name, f"{name}: {_('Go to this phase of the step.')}")

    def _page(self, board: Board) -> Page:
        if self.scene.quiz and self.height() < look.px(SHORT) and board.lines:
            board = replace(board, caption="", formulas=[])
        return lambda writer: writer.board(board)

    def _choose_size(self) -> None:
        """Choose one size for all the phases of a step, as it is entered.

        Measuring takes time, so the next step keeps the size unless this one was cramped.
        """
        scene, frame, view = self.scene, self.scene.frame, self.scene.view
        kind = frame.state.weights.shape, view.matrix, view.digits, scene.quiz, scene.probe is None
        sized_for, height = (kind, chained_weight(scene), self.width()), self._sized_height
        # A status that takes a line more or less must not change the type within a step.
        leeway = 0 if self.exported else height * 0.08
        if sized_for != self._sized_for or abs(self.height() - height) > leeway:
            self._sized_for, self._sized_height = sized_for, self.height()
            self._size, self._step = self.text.largest, None
            self._most_lines.clear()
        elif frame.transient or self._size == SMALLEST:
            return
        last, self._step = self._step, frame.position.step
        if last == self._step or (last and abs(self._step - last) == 1 and not self._cramped):
            return
        self._cramped = False
        question = frame.learner, self._step, sized_for, self.height(), self._size, view.probe
        if question != self._measured[0]:
            size = self._largest_size(UNFOLDED)
            self._measured = question, size if size > SMALLEST else self._largest_size(LINES - 1)
        self._size = self._measured[1]

    def _largest_size(self, most_lines: int) -> int:
        """Return the size in which all the step's boards fit, if they are folded this far."""
        frame, view, probe = self.scene.frame, self.scene.view, self.scene.probe
        options = BoardOptions(False, view.matrix, view.digits, (), most_lines, view.layers)
        if chained_weight(self.scene) is not None:  # There must be room for a nudge too.
            scenes = (replace(self.scene, view=replace(view, nudge=by)) for by in (0, -0.25))
            boards = [board_in(each, False, most_lines) for each in scenes]
        elif probe is not None or frame.taken is None:  # Only the worker takes a step.
            boards = [board_of(frame, options, probe)]
        else:
            boards = working_of(frame).boards(frame, options)
        return self.text.size_for(map(self._page, boards), view.digits, self._size)

    def _board(self, pointing: bool) -> Board:
        most_lines = self._most_lines.get(self.scene.frame.phase, UNFOLDED)
        return board_in(self.scene, pointing, most_lines)

    def _write(self) -> bool:
        """Write the board, and return whether it should be folded further."""
        scene, board = self.scene, self._board(not self._pointing)
        page, size = self._page(board), self._size
        if self.exported and size == SMALLEST and not scene.view.unfolded:
            size = self.text.size_for([page], scene.view.digits, size, SMALLEST_EXPORTED)
        writer = BoardHtml(
            scene.view.digits, size, sharpness=2 if self.exported else self.devicePixelRatioF(),
            foci=[] if self._pointed else list(filter(None, (scene.pointed, scene.view.chosen))),
            pointed=self._pointed.key if self._pointed else None, unfolded=scene.view.unfolded,
            linked=True,
        )  # fmt: skip
        writer = self.text.write(page, writer)
        self._quantities = writer.quantities
        formulas = (to_plain(each.markup()) for each in board.formulas)
        self.text.setAccessibleDescription("; ".join(formulas))
        if scene.view.unfolded or self._pointing or scene.pointed:  # Their lines were not measured.
            return False
        too_long = self.text.missing_height() > 0
        self._cramped |= too_long or breaks_too_much(writer)
        return too_long

    def spare_height(self) -> int:
        return min(-self.text.missing_height(), 0)

    def relax(self) -> None:
        self._sized_for = self._asked = None
        self.redraw()

    def copy_latex(self) -> None:
        QApplication.clipboard().setText(board_latex(board_in(self.scene), self.scene.view.digits))

    def _unfold(self) -> None:
        self.adjust(unfolded=not self.scene.view.unfolded)

    def _switch(self) -> None:
        self.adjust(matrix=not self.scene.view.matrix)

    def _seek(self, phase: int) -> None:
        self.sought.emit(Position(max(self.scene.frame.position.step, 1), phase))
        self.draw()

    def _quantity(self, link: QUrl) -> Quantity | None:
        known = link.scheme() == "number" and int(link.path()) < len(self._quantities)
        return self._quantities[int(link.path())] if known else None

    def _focus(self, link: QUrl) -> Focus | None:
        if quantity := self._quantity(link):
            return quantity.focus
        kind = cast(Kind, link.scheme())
        return Focus(kind, int(link.path())) if kind in get_args(Kind) else None

    def _point(self, link: QUrl) -> None:
        self._pointed, self._pointing = self._quantity(link), not link.isEmpty()
        self.pointed.emit(self._focus(link))
        self.redraw()
        QToolTip.showText(QCursor.pos(), self._origin(self._pointed) if self._pointed else "", self)

    def _origin(self, quantity: Quantity) -> str:
        """Write a quantity's name, and the line that it came from."""
        writer = BoardHtml(self.scene.view.digits)
        line = writer.statement(Statement([Worked(quantity)]))
        return f"<nobr>{escape(quantity.meaning)}</nobr><br><nobr>{line}</nobr>"

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "fold":
            self._unfold()
        elif focus := self._focus(link):
            self.choose(focus)
