"""The gallery shows every example and lesson as a card, beside the ways to one's own work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QScrollArea, QWidget

from gui.shell.gallery_card import CardButton
from gui.shell.new_exercise import NewExercise
from gui.widgets.controls import ENTER, FlowLayout, Part, boxed, button, column, label, row
from gui.widgets.theme import look
from models.disk import readable
from models.examples.course import COURSE
from models.language import _
from models.storage.search import lesson_file, matches

if TYPE_CHECKING:
    from gui.shell.window import Window

SIDE = 228  # This is the width of the column on the left.
MOST_RECENT = 5
PAGE_KEYS = Qt.Key.Key_PageUp, Qt.Key.Key_PageDown
WAYS = {
    Qt.Key.Key_Left: QPoint(-1, 0),
    Qt.Key.Key_Right: QPoint(1, 0),
    Qt.Key.Key_Up: QPoint(0, -1),
    Qt.Key.Key_Down: QPoint(0, 1),
}


class Gallery(QDialog):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.setObjectName("gallery")
        self.setWindowTitle(_("Gallery"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.search = QLineEdit(clearButtonEnabled=True)
        self.search.setAccessibleName(_("Search"))
        self.search.setPlaceholderText(_("Search in English or Korean: XOR, radius, 학습률…"))
        self.search.textChanged.connect(self._filter)
        self.cards: list[CardButton] = []
        self._topics = {topic: self._section(topic) for topic in COURSE}
        self.nothing = label(_("Nothing matches. Try fewer words."), "muted")
        body = column(*self._topics.values(), self.nothing, None, spacing=14, margin=12)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setWidget(boxed(body, "body"))
        self._jumps = {
            topic: self._item(_(topic), partial(self._jump_to, topic)) for topic in COURSE
        }
        side = boxed(column(*self._side_groups(), None, spacing=14))
        side.setFixedWidth(look.px(SIDE))
        main = column(self.search, boxed(column(self.scroller, margin=3), "card"), spacing=8)
        self.setLayout(row(side, main, spacing=10, margin=10))
        self.nothing.hide()
        self.setGeometry(window.geometry().adjusted(12, 36, -12, -10))
        self.search.setFocus()

    def _section(self, topic: str) -> QWidget:
        cards = [CardButton(card) for card in COURSE[topic]]
        for each in cards:
            each.clicked.connect(partial(self._open_card, each.card.name))
        self.cards += cards
        return boxed(column(label(_(topic), "topic"), FlowLayout(*cards, gap=look.px(8))))

    def _item(self, text: str, act: Callable[[], object], help: str = "") -> QPushButton:
        room = look.px(SIDE - 18)
        short = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)
        return button(short.replace("&", "&&"), act, help, "item", text)

    def _side_groups(self) -> list[Part]:
        window = self._window
        open_table = partial(self._leave_for, window.documents.choose_and_open)
        new_exercise = partial(self._leave_for, lambda: NewExercise(window, window.tabs).open())
        recent = window.preferences.recent_files()[:MOST_RECENT]
        groups = {
            _("Topics"): list(self._jumps.values()),
            _("Your own"): [
                self._item(_("Open a table…"), open_table),
                self._item(_("New exercise…"), new_exercise),
            ],
            _("Recent files"): [self._recent(path) for path in recent],
        }
        return [
            column(label(title, "heading"), *items, spacing=0)
            for title, items in groups.items()
            if items
        ]

    def _recent(self, path: Path) -> QPushButton:
        act = partial(self._leave_for, partial(self._window.documents.open, path))
        return self._item(" ".join(readable(path.name).split()), act, readable(str(path)))

    def _leave_for(self, act: Callable[[], object]) -> None:
        """Close first, as what follows may bring up a dialog of its own."""
        self.accept()
        self._window.perform(act)

    def _open_card(self, name: str) -> None:
        window = self._window
        if file := lesson_file(name):
            self._leave_for(partial(window.documents.open, file))
        else:
            self._leave_for(partial(window.tabs.open_example, name))

    def _shown(self) -> list[CardButton]:
        return [each for each in self.cards if not each.isHidden()]

    def _filter(self, text: str) -> None:
        found = matches(text)
        for each in self.cards:
            each.setVisible(each.card.name in found)
        for topic, section in self._topics.items():
            section.setVisible(any(card.name in found for card in COURSE[topic]))
            self._jumps[topic].setEnabled(not section.isHidden())
        self.nothing.setVisible(not found)
        self.scroller.verticalScrollBar().setValue(0)

    def _jump_to(self, topic: str) -> None:
        next(each for each in self._shown() if each.card in COURSE[topic]).setFocus()
        self.scroller.verticalScrollBar().setValue(self._topics[topic].y() - 8)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Let the arrows go from card to card, Enter open one, and any letter search."""
        focus, shown, way = self.focusWidget(), self._shown(), WAYS.get(Qt.Key(event.key()))
        if event.key() in ENTER:
            if chosen := focus if isinstance(focus, QPushButton) else next(iter(shown), None):
                chosen.click()
        elif way and shown:
            card = self._beside(focus, way) if isinstance(focus, CardButton) else shown[0]
            (card or (self.search if way.y() < 0 else focus)).setFocus()
            self.scroller.ensureWidgetVisible(card or focus, 0, look.px(36))
        elif event.key() in PAGE_KEYS:
            self.scroller.keyPressEvent(event)
        elif event.text().isalnum() and focus is not self.search:
            self.search.setFocus()
            self.search.insert(event.text())
        else:
            super().keyPressEvent(event)

    def _beside(self, card: CardButton, way: QPoint) -> CardButton | None:
        """Return the card before or after this one, or the nearest in the row above or below."""
        shown, here = self._shown(), card.mapTo(self, QPoint())
        if way.x():
            return dict(enumerate(shown)).get(shown.index(card) + way.x())
        offsets = {each: each.mapTo(self, QPoint()) - here for each in shown}
        beyond = (each for each in shown if offsets[each].y() * way.y() > 0)
        return min(beyond, key=lambda e: (abs(offsets[e].y()), abs(offsets[e].x())), default=None)
