"""Show pages beside their contents, in a window that leaves the app free to be used."""

from collections.abc import Callable
from itertools import islice

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
    QShortcut,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QTextBrowser, QTextEdit, QWidget

from gui.manual.pages import Page, blocks_of
from gui.manual.typography import BODY_SIZE, fit_pictures, typeset
from gui.widgets.controls import ENTER, boxed, button, column, label, row
from gui.widgets.dialogs import SideList, fit_on_screen
from gui.widgets.theme import faded, look
from models.language import _, current_language

Place = tuple[int, int]  # It holds the numbers of a page and of one of its sections.
MOST_MARKS = 500
RESTYLING = QEvent.Type.StyleChange, QEvent.Type.LanguageChange


class PageView(QTextBrowser):
    rewrapped = Signal()

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def fit_pictures(self) -> None:
        fit_pictures(self.document(), self.viewport().width(), self.devicePixelRatioF())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.fit_pictures()
            self.rewrapped.emit()


class Reader(QDialog):
    """`read` returns the pages in the current language."""

    def __init__(self, parent: QWidget, title: str, read: Callable[[], list[Page]]) -> None:
        super().__init__(parent)
        self.setObjectName(title)
        self.finished.connect(self.deleteLater)
        self._read = read
        self._look: object = None
        self._listed: list[Place] = []
        self._trail: list[tuple[Place, int]] = []  # Links were followed from these places.
        self._shown: Page | None = None
        self._word = ""
        self.place: Place = (0, 0)
        self.search, self.contents = QLineEdit(clearButtonEnabled=True), SideList()
        self.text, self.nothing = PageView(), label(style="muted", wrap=True)
        self.back, self._close = button("", self._go_back), button("", self.close)
        self._side = boxed(column(self.search, self.nothing, self.contents))
        card = boxed(column(self.text, margin=4), "card")
        right = column(card, row(self.back, None, self._close), spacing=8)
        self.setLayout(row(self._side, right, spacing=12, margin=12))
        self.search.textChanged.connect(self._search)
        self.contents.currentRowChanged.connect(self._choose)
        self.contents.clicked.connect(lambda index: self._choose(index.row()))
        self.text.rewrapped.connect(self._stay)
        self.text.anchorClicked.connect(self._follow)
        self.text.verticalScrollBar().actionTriggered.connect(self._follow_scrolling)
        QShortcut(QKeySequence.StandardKey.Find, self, self._start_search)
        QShortcut(QKeySequence("Alt+Left"), self, self._go_back)
        self.back.hide()
        fit_on_screen(self, 940, 700)
        room = self.screen().availableGeometry()  # On a wide screen it leaves the app in sight.
        self.move(room.right() - self.width() - look.px(16), room.top() + look.px(8))
        self._follow_look()

    @classmethod
    def over(cls, window: QWidget, title: str, read: Callable[[], list[Page]]) -> "Reader":
        """Return the one reader with this title. A modal dialog blocks all but its own children."""
        parent = QApplication.activeModalWidget() or window
        for reader in window.findChildren(cls, title):
            if reader.isVisible() and reader.parent() is parent:
                return reader
            reader.close()
        return cls(parent, title, read)

    def appear(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
        self.text.setFocus()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in RESTYLING:
            QTimer.singleShot(0, self, self._follow_look)
        super().changeEvent(event)

    def _follow_look(self) -> None:
        """Word and style everything anew if the language, the theme or the size has changed."""
        if self._look == (now := (current_language(), look.colours, look.scale)):
            return
        self._look, self.pages, self._shown = now, self._read(), None
        self.setWindowTitle(_(self.objectName()))
        self.text.setAccessibleName(self.windowTitle())
        self.text.setStyleSheet(f"QTextBrowser {{ font-size: {look.px(BODY_SIZE)}px; border: 0; }}")
        self.search.setPlaceholderText(_("Search"))
        self.search.setAccessibleName(_("Search"))
        self.contents.setAccessibleName(_("Contents"))
        self.contents.restyle(padding=2)
        self.nothing.setText(_("Nothing was found."))
        for control, words in ((self.back, _("Back")), (self._close, _("Close"))):
            control.setText(words)
            control.setAccessibleName(words)
        self._side.setFixedWidth(look.px(220))
        self._list_contents()
        self._stay()

    def _stay(self) -> None:
        self.go(self.place, self._word)

    def _list_contents(self) -> None:
        """List the sections that have all the words that are searched for, under their pages."""
        words, self._listed = self.search.text().casefold().split(), []
        with QSignalBlocker(self.contents):
            self.contents.clear()
            for number, page in enumerate(self.pages):
                found = [n for n in range(len(page.sections)) if self._has(words, (number, n))]
                for n in sorted({0, *found}) if found else ():
                    self._listed.append((number, n))
                    section = page.sections[n]
                    self.contents.addItem("\N{EM SPACE}" * (section.level - 1) + section.title)
                    bold = not n and len(page.sections) > 1
                    self.contents.item(len(self._listed) - 1).setFont(look.font(bold=bold))
        self.nothing.setVisible(not self._listed)

    def _has(self, words: list[str], place: Place) -> bool:
        text = self.pages[place[0]].sections[place[1]].text.casefold()
        return all(word in text for word in words)

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _found(self) -> list[Place]:
        words = self.search.text().casefold().split()
        return [place for place in self._listed if self._has(words, place)]

    def _search(self) -> None:
        """Go to the first section whose heading has the words, or else to the first found."""
        self._list_contents()
        wanted, found = self.search.text().strip().casefold(), self._found()
        named = [(p, n) for p, n in found if wanted in self.pages[p].sections[n].title.casefold()]
        self.go((named or found)[0] if wanted and found else self.place)

    def _choose(self, line: int) -> None:
        if line >= 0:
            self.go(self._listed[line])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """In the search field, Enter and the arrows go through the sections that were found."""
        turn = (event.key() in (*ENTER, Qt.Key.Key_Down)) - (event.key() == Qt.Key.Key_Up)
        if turn and self.search.hasFocus() and (found := self._found()):
            now = found.index(self.place) if self.place in found else -1
            self.go(found[(now + turn) % len(found)])
        else:
            super().keyPressEvent(event)

    def place_of(self, link: str) -> Place | None:
        """Return where a link such as `using.md#views` leads, if that is within these pages."""
        url = QUrl(link)
        names = [f"{page.name}.md" for page in self.pages]
        name = url.fileName() or names[self.place[0]]
        if url.scheme() or url.host() or name not in names:
            return None
        section = self.pages[names.index(name)].section_at(url.fragment())
        return names.index(name), section or 0

    def _follow(self, link: QUrl) -> None:
        if place := self.place_of(link.toString()):
            self._trail.append((self.place, self.text.verticalScrollBar().value()))
            self.back.show()
            self.go(place)

    def _go_back(self) -> None:
        if self._trail:
            place, scrolled = self._trail.pop()
            self.go(place)
            self.text.verticalScrollBar().setValue(scrolled)
            self.back.setVisible(bool(self._trail))

    def go(self, place: Place, word: str = "") -> None:
        """Show a section. `word` is marked in it, or else the words that are searched for."""
        page, document = self.pages[place[0]], self.text.document()
        self.place, self._word = (place[0], min(place[1], len(page.sections) - 1)), word
        if page is not self._shown:
            self._shown = page
            self.text.setExtraSelections([])
            self.text.clear()
            document.setDocumentMargin(look.px(20))
            page.fill(document)
            if page.file:
                typeset(document, page.file.parent, lambda link: bool(self.place_of(link)))
            self.text.fit_pictures()
        start, end = [*self._starts(), document.characterCount()][self.place[1] :][:2]
        if word:  # Where a table has a row for the word, that row's cell is the shortest text.
            flags = (
                QTextDocument.FindFlag.FindCaseSensitively | QTextDocument.FindFlag.FindWholeWords
            )
            inside = [each for each in self._find(word, flags) if start <= each.position() < end]
            marked = sorted(inside, key=lambda each: each.block().length())[:1]
        else:
            marked = [each for word in self.search.text().split() for each in self._find(word)]
        self.text.setExtraSelections(list(map(_highlighted, marked)))
        first = min((each.position() for each in marked if each.position() >= start), default=end)
        self._scroll_to(start, first if first < end else start)
        self._mark_place()

    def _starts(self) -> list[int]:
        blocks = blocks_of(self.text.document())
        return [block.position() for block in blocks if block.blockFormat().headingLevel()] or [0]

    def _find(self, word: str, *flags: QTextDocument.FindFlag) -> list[QTextCursor]:
        document = self.text.document()
        found, cursor = list[QTextCursor](), document.find(word, 0, *flags)
        while not cursor.isNull() and len(found) < MOST_MARKS:
            found.append(cursor)
            cursor = document.find(word, cursor, *flags)
        return found

    def _top_of(self, position: int) -> int:
        document = self.text.document()
        return round(
            document.documentLayout().blockBoundingRect(document.findBlock(position)).top()
        )

    def _scroll_to(self, heading: int, marked: int) -> None:
        """Put the heading at the top, unless the marked word would then be out of sight."""
        self.text.document().size()  # This finishes the layout, and so the scroll bar's range.
        top, room = self._top_of(heading) - look.px(12), self.text.viewport().height()
        if self._top_of(marked) > top + 0.8 * room:
            top = self._top_of(marked) - room // 3
        self.text.verticalScrollBar().setValue(top if heading or marked else 0)

    def _follow_scrolling(self) -> None:
        top = self.text.verticalScrollBar().sliderPosition() + look.px(40)
        passed = sum(self._top_of(start) <= top for start in islice(self._starts(), 1, None))
        self.place, self._word = (self.place[0], passed), ""
        self._mark_place()

    def _mark_place(self) -> None:
        with QSignalBlocker(self.contents):
            listed = self.place in self._listed
            self.contents.setCurrentRow(self._listed.index(self.place) if listed else -1)


def _highlighted(cursor: QTextCursor) -> QTextEdit.ExtraSelection:
    mark = QTextEdit.ExtraSelection()
    mark.cursor = cursor
    mark.format.setBackground(faded(QColor(look.colours.classes[3]), 0.4))
    return mark
