"""The phases, then formula, numbers and result. The numbers can be selected and read aloud."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import cast, get_args

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QCursor, QResizeEvent, QTextDocument, QTextOption
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QTextBrowser, QToolTip

from gui.widgets.controls import FlowLayout, boxed, button, column, row
from gui.widgets.theme import look
from gui.widgets.view import Scene, View
from gui.workbench.board_html import BoardHtml
from gui.workbench.tab import phase_titles
from models.export.latex import board_latex
from models.language import N_, _
from models.registry import board_of
from models.run.clock import Position
from models.run.timeline import AnyFrame
from models.working.board import Board, BoardOptions, Fact, Statement, Worked, pieces
from models.working.digits import FEWEST_DIGITS, MOST_DIGITS
from models.working.focus import Focus, Kind
from models.working.markup import to_plain
from models.working.printing import joined
from models.working.terms import Quantity

SIZES = 32, 28, 25, 22, 20, 18, 17, 16, 15, 14, 13, 12  # the largest that fits is taken
UNBROKEN = 16  # down to this size, the type shrinks rather than break a line
WRAP = QTextOption.WrapMode
INDENT = 4  # pixels, of a line in the board's table
LETTER = 0.56  # the mean width of a letter, in sizes


def board_in(scene: Scene[AnyFrame], pointing: bool = True) -> Board:
    view, marks = scene.view, (scene.pointed if pointing else None, scene.view.chosen)
    foci = () if scene.quiz else tuple(focus for focus in marks if focus)
    options = BoardOptions(view.unfolded, view.matrix, view.digits, foci)
    return board_of(scene.frame, options, scene.probe)


def more_button(view: View[AnyFrame], offer: Callable[[QMenu], None]) -> QPushButton:
    """Make the ⋯ button, whose menu has the digits and then what `offer` adds."""
    more = button("⋯", None, _("Digits, and copying as LaTeX"), "flat", _("More"))
    more.setMenu(menu := QMenu(view))

    def fill() -> None:
        menu.clear()
        digits = menu.addMenu(_("Digits shown"))
        for count in range(FEWEST_DIGITS, MOST_DIGITS + 1):
            choose = partial(view.adjust, digits=count)
            add_switch(digits, str(count), choose, count == view.scene.view.digits)
        offer(menu)

    menu.aboutToShow.connect(fill)
    return more


def add_switch(menu: QMenu, text: str, act: Callable[[], None], checked: bool) -> None:
    action = menu.addAction(text, act)
    action.setCheckable(True)
    action.setChecked(checked)


def _needed_width(document: QTextDocument) -> float:
    """Return the width of the longest line, which a table would cut off if it cannot be broken."""
    layouts = (document.findBlockByNumber(i).layout() for i in range(document.blockCount()))
    lines = (layout.lineAt(i) for layout in layouts for i in range(layout.lineCount()))
    return max([document.size().width(), *(INDENT + line.naturalTextWidth() for line in lines)])


class Blackboard(View[AnyFrame]):
    key = "board"
    title = N_("Blackboard")

    def __init__(self) -> None:
        super().__init__()
        self._html, self._quantities = "", list[Quantity]()
        self._pointed: Quantity | None = None
        self._pointing = False  # the lines must then stay put under the pointer
        self._sizes: dict[object, int] = {}  # for each phase; they only shrink, so as not to jitter
        self.pills = [
            button("", partial(self._seek, phase), _("Go to this phase of the step."), "phase")
            for phase in range(1, 6)
        ]
        help = _("Write the step with vectors and matrices.")
        self.matrix = button("[⋮]", self._switch, help, "page", _("Matrix form"))
        for each in (*self.pills, self.matrix):
            each.setCheckable(True)
        self.more = more_button(self, self._offer)
        self.text = QTextBrowser()
        self.text.setAccessibleName(_("Blackboard"))
        self.text.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.text.setOpenLinks(False)
        flag = Qt.TextInteractionFlag  # Tab must not stop at every number
        self.text.setTextInteractionFlags(flag.TextSelectableByMouse | flag.LinksAccessibleByMouse)
        self.text.setAcceptDrops(False)
        self.text.document().setDocumentMargin(0)
        self.text.highlighted.connect(self._point)
        self.text.anchorClicked.connect(self._follow)
        self.corner = column(self.matrix, self.more, None, spacing=2)
        main = column(boxed(FlowLayout(*self.pills)), self.text, spacing=4)
        layout = row(main, self.corner, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._frame: AnyFrame | None = None
        self._asked: object = None  # all else that the writing depends on

    def draw(self) -> None:
        scene, frame = self.scene, self.scene.frame
        names = phase_titles(frame.experiment)
        if not frame.learner.clock.ends_epoch(frame.position.step):
            names.pop()
        for phase, pill in enumerate(self.pills, 1):
            pill.setVisible(phase <= len(names))
            pill.setEnabled(not scene.quiz or phase <= frame.position.phase)
            pill.setChecked(phase == frame.position.phase)
            if phase <= len(names) and pill.text() != names[phase - 1]:
                pill.setText(names[phase - 1])
                pill.setAccessibleName(names[phase - 1])
        self.matrix.setChecked(scene.view.matrix)
        for each in (self.matrix, self.more):
            each.setVisible(not self.exported)
        if self._pointed and self._frame and frame.position != self._frame.position:
            self._pointed = None
            QToolTip.hideText()
        room, pointed = self.text.maximumViewportSize(), self._pointed and self._pointed.key
        asked = scene.view, scene.pointed, scene.quiz, pointed, self._pointing, room
        if frame is not self._frame or asked != self._asked:
            self._frame, self._asked = frame, asked
            self._fit(board_in(scene, not self._pointing))

    def _fit(self, board: Board) -> None:
        view, room = self.scene.view, self.text.maximumViewportSize()
        kind = self.scene.frame.phase, view.matrix, view.digits, view.probe is None, room.toTuple()
        first = self._sizes[kind] if kind in self._sizes else self._first_size(board)
        for place in range(first, len(SIZES)):
            last = place == len(SIZES) - 1  # until then, no line breaks within a number
            self.text.setWordWrapMode(WRAP.WrapAtWordBoundaryOrAnywhere if last else WRAP.WordWrap)
            self._write(board, SIZES[place])
            document = self.text.document()
            too_high = document.size().height() > room.height() and not view.unfolded
            if not too_high and _needed_width(document) <= room.width():
                break
        self._sizes[kind] = place

    def _first_size(self, board: Board) -> int:
        def words(fact: Fact) -> str:
            digits = self.scene.view.digits
            return fact if isinstance(fact, str) else to_plain(joined(pieces(fact, digits)))

        statements = (line for line in board.lines if isinstance(line, Statement))
        lengths = [24, *(len(", ".join(map(words, line.facts))) for line in statements)]
        largest = max(self.text.width() / look.scale / (LETTER * max(lengths)), UNBROKEN)
        return next(place for place, size in enumerate(SIZES) if size <= largest)

    def _write(self, board: Board, size: int) -> None:
        scene = self.scene
        writer = BoardHtml(
            look.colours, scene.view.digits, look.px(size), look.px(min(max(size * 0.68, 12), 17)),
            sharpness=2 if self.exported else self.devicePixelRatioF(),
            width=self.text.maximumViewportSize().width(), linked=True,
            foci=[] if self._pointed else list(filter(None, (scene.pointed, scene.view.chosen))),
            pointed=self._pointed.key if self._pointed else None, unfolded=scene.view.unfolded,
        )  # fmt: skip
        html, font = writer.board(board), look.font(size, serif=True)
        self._quantities = writer.quantities
        if html != self._html or font != self.text.document().defaultFont():
            self._html, scrolled = html, self.text.verticalScrollBar().value()
            self.text.document().setDefaultFont(font)
            self.text.setHtml(html)
            self.text.verticalScrollBar().setValue(scrolled)
            formulas = (to_plain(each.markup()) for each in board.formulas)
            self.text.setAccessibleDescription("; ".join(formulas))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.relax()

    def relax(self) -> None:
        self._sizes.clear()
        self._asked = None
        self.redraw()

    def copy_latex(self) -> None:
        QApplication.clipboard().setText(board_latex(board_in(self.scene), self.scene.view.digits))

    def _offer(self, menu: QMenu) -> None:
        add_switch(menu, _("Show all lines"), self._unfold, self.scene.view.unfolded)
        menu.addAction(_("Copy as LaTeX"), self.copy_latex)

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
        writer = BoardHtml(look.colours, self.scene.view.digits)
        line = writer.statement(Statement([Worked(quantity)]))
        return f"<nobr>{escape(quantity.meaning)}</nobr><br><nobr>{line}</nobr>"

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "fold":
            self._unfold()
        elif focus := self._focus(link):
            self.choose(focus)
