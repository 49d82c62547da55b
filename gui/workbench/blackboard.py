"""The phases, then formula, numbers and result. The numbers can be selected and read aloud."""

from functools import partial
from html import escape
from typing import get_args

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QCursor, QResizeEvent, QTextDocument, QTextOption
from PySide6.QtWidgets import QApplication, QMenu, QTextBrowser, QToolTip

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
from models.working.board import Board, BoardOptions, Statement, Worked, pieces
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
    return board_of(
        scene.frame, BoardOptions(view.unfolded, view.matrix, view.digits, foci), scene.probe
    )


def add_digits(menu: QMenu, view: View[AnyFrame]) -> None:
    digits = menu.addMenu(_("Digits shown"))
    for count in range(FEWEST_DIGITS, MOST_DIGITS + 1):
        action = digits.addAction(str(count), partial(view.adjust, digits=count))
        action.setCheckable(True)
        action.setChecked(count == view.scene.view.digits)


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
        self.matrix = button(
            "[⋮]",
            self._switch,
            _("Write the step with vectors and matrices."),
            "page",
            _("Matrix form"),
        )
        for each in (*self.pills, self.matrix):
            each.setCheckable(True)
        self.more = button("⋯", None, _("Digits, and copying as LaTeX"), "flat", _("More"))
        self.more.setMenu(QMenu(self))
        self.more.menu().aboutToShow.connect(self._offer)
        self.text = QTextBrowser()
        self.text.setAccessibleName(_("Blackboard"))
        self.text.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.text.setOpenLinks(False)
        flags = Qt.TextInteractionFlag  # Tab must not stop at every number
        self.text.setTextInteractionFlags(
            flags.TextSelectableByMouse | flags.LinksAccessibleByMouse
        )
        self.text.setAcceptDrops(False)
        self.text.document().setDocumentMargin(0)
        self.text.highlighted.connect(self._point)
        self.text.anchorClicked.connect(self._follow)
        self.corner = column(self.matrix, self.more, None, spacing=2)
        layout = row(
            column(boxed(FlowLayout(*self.pills)), self.text, spacing=4), self.corner, spacing=0
        )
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
        place = self._sizes.get(kind)
        place = self._first_size(board) if place is None else place
        while True:
            smallest = place == len(SIZES) - 1  # until then, no line breaks within a number
            self.text.setWordWrapMode(
                WRAP.WrapAtWordBoundaryOrAnywhere if smallest else WRAP.WordWrap
            )
            self._write(board, SIZES[place])
            document = self.text.document()
            too_high = document.size().height() > room.height() and not view.unfolded
            too_wide = _needed_width(document) > room.width()
            if smallest or not (too_high or too_wide):
                break
            place += 1
        self._sizes[kind] = place

    def _first_size(self, board: Board) -> int:
        digits, lengths = self.scene.view.digits, [24]
        for line in board.lines:
            if isinstance(line, Statement):
                words = (
                    f if isinstance(f, str) else to_plain(joined(pieces(f, digits)))
                    for f in line.facts
                )
                lengths.append(len(", ".join(words)))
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
            self.text.setAccessibleDescription(
                "; ".join(to_plain(f.markup()) for f in board.formulas)
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.relax()

    def relax(self) -> None:
        self._sizes.clear()
        self._asked = None
        self.redraw()

    def copy_latex(self) -> None:
        QApplication.clipboard().setText(board_latex(board_in(self.scene), self.scene.view.digits))

    def _offer(self) -> None:
        menu = self.more.menu()
        menu.clear()
        add_digits(menu, self)
        unfolding = menu.addAction(_("Show all lines"), self._unfold)
        unfolding.setCheckable(True)
        unfolding.setChecked(self.scene.view.unfolded)
        menu.addAction(_("Copy as LaTeX"), self.copy_latex)

    def _unfold(self) -> None:
        self.adjust(unfolded=not self.scene.view.unfolded)

    def _switch(self) -> None:
        self.adjust(matrix=not self.scene.view.matrix)

    def _seek(self, phase: int) -> None:
        self.sought.emit(Position(max(self.scene.frame.position.step, 1), phase))
        self.draw()

    def _quantity(self, link: QUrl) -> Quantity | None:
        number = int(link.path()) if link.scheme() == "number" else None
        return (
            None if number is None or number >= len(self._quantities) else self._quantities[number]
        )

    def _focus(self, link: QUrl) -> Focus | None:
        if quantity := self._quantity(link):
            return quantity.focus
        kinds: tuple[Kind, ...] = get_args(Kind)
        return next(
            (Focus(kind, int(link.path())) for kind in kinds if kind == link.scheme()), None
        )

    def _point(self, link: QUrl) -> None:
        self._pointed, self._pointing = self._quantity(link), not link.isEmpty()
        self.pointed.emit(self._focus(link))
        self.redraw()
        QToolTip.showText(QCursor.pos(), self._origin(self._pointed) if self._pointed else "", self)

    def _origin(self, quantity: Quantity) -> str:
        """Write a quantity's name, and the line that it came from."""
        line = BoardHtml(look.colours, self.scene.view.digits).statement(
            Statement([Worked(quantity)])
        )
        return f"<nobr>{escape(quantity.meaning)}</nobr><br><nobr>{line}</nobr>"

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "fold":
            self._unfold()
        elif focus := self._focus(link):
            self.choose(focus)
