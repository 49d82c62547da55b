"""The page on which the blackboard and the quiz write, and the choice of its type's size."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtCore import QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent, QTextDocument
from PySide6.QtWidgets import QTextBrowser

from gui.widgets.theme import look
from gui.workbench.board_html import INDENT, BoardHtml
from models.working.breaking import NEW_FACT, PRODUCT, RELATION, SUM

SMALLEST, LARGEST = 13, 30  # Writing that needs smaller type scrolls instead.
USUAL, USUAL_WIDTH = 17, 440
# Down to these sizes, the type shrinks rather than break such a bond. A bracket outranks all.
UNBROKEN = {NEW_FACT: LARGEST, RELATION: USUAL, SUM: USUAL, PRODUCT: 15}
LEAST_ROOM = 22, 13  # A page is at least this many letter heights wide and high.
SCROLL_BAR = 10

Page = Callable[[BoardHtml], str]


def breaks_too_much(writer: BoardHtml) -> bool:
    """Return whether smaller type would be better than the breaks that the writer has made."""
    wider = min(max(writer.width / look.px(USUAL_WIDTH), 1), 1.25)  # A large page keeps large type.
    return writer.size > UNBROKEN.get(writer.firmest, 0) * wider


class Writing(QTextBrowser):
    resized = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.setAcceptDrops(False)
        flag = Qt.TextInteractionFlag  # Tab must not stop at every number.
        self.setTextInteractionFlags(flag.TextSelectableByMouse | flag.LinksAccessibleByMouse)
        self.document().setDocumentMargin(0)
        self._trial = QTextDocument(self, documentMargin=0, undoRedoEnabled=False)
        self._html, self._room = "", QSize()

    @property
    def largest(self) -> int:
        """Return the largest size that suits the room, however little is written."""
        room = zip(self.maximumViewportSize().toTuple(), LEAST_ROOM, strict=True)
        suits = min(pixels / look.scale / letters for pixels, letters in room)
        return round(min(max(suits, USUAL), LARGEST))

    def size_for(self, pages: Iterable[Page], digits: int, size: int, least: int = SMALLEST) -> int:
        """Return the largest size, up to `size`, in which each of the pages fits."""
        for page in pages:
            while size > least and not self._fits(page, digits, size):
                size -= 1 if size <= 20 else 2
        return size

    def _fits(self, page: Page, digits: int, size: int) -> bool:
        room = self.maximumViewportSize()
        writer = BoardHtml(digits, size, room.width(), sharpness=0)
        html = page(writer)
        if breaks_too_much(writer):
            return False
        self._trial.setDefaultFont(writer.font)
        self._trial.setTextWidth(room.width())
        self._trial.setHtml(html)
        return self._trial.size().height() <= room.height()

    def write(self, page: Page, writer: BoardHtml) -> BoardHtml:
        """Show a page, and return the copy of the writer that has set it."""
        room, scrolled = self.maximumViewportSize(), self.verticalScrollBar().value()
        for width in (room.width(), room.width() - SCROLL_BAR):
            used = replace(writer, width=width)
            if (html := page(used)) != self._html or used.font != self.document().defaultFont():
                self._html = html
                self.document().setDefaultFont(used.font)
                self.setHtml(html)
            if self.missing_height() <= 0:
                break
        self.verticalScrollBar().setValue(scrolled)
        return used

    def missing_height(self) -> int:
        return round(self.document().size().height()) - self.maximumViewportSize().height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._room != self.maximumViewportSize():  # It is not just a scroll bar that has come.
            self._room = self.maximumViewportSize()
            self.resized.emit()

    def createMimeDataFromSelection(self) -> QMimeData:
        """Copy an equation that was broken as one line."""
        fragment, data = self.textCursor().selection(), QMimeData()
        data.setHtml(fragment.toHtml())
        data.setText(fragment.toPlainText().replace(f"\n{INDENT}", " "))
        return data
