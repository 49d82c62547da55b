"""Let a class guess what a stage's run will show, and then tell the answer."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gui.classroom.lesson_player import LessonPlayer
from gui.open_tabs import OpenTabs
from gui.widgets.controls import FlowLayout, announce, button, describe, label
from gui.widgets.view import Places
from gui.workbench.session import Session
from models.language import _
from models.storage.lesson import LETTERS, Guess, localized


class Guessing(QObject):
    """The answer shows at the end of the stage's run, or at one press if it has no run."""

    changed = Signal()

    def __init__(self, tabs: OpenTabs, lessons: LessonPlayer) -> None:
        super().__init__(lessons)
        self.chosen = 0  # It counts the choices from 1.
        self.is_told = False
        self._tabs, self._lessons = tabs, lessons
        self.place: tuple[float, ...] = ()
        self._visit: object = None
        self._session: Session | None = None  # Its data plane shows the places.
        lessons.changed.connect(self._follow)
        lessons.moved.connect(self._follow)

    @property
    def guess(self) -> Guess | None:
        return self._lessons.stage.guess if self._lessons.shows_experiment else None

    @property
    def is_open(self) -> bool:
        return self.guess is not None and not self.is_told

    @property
    def _has_run(self) -> bool:
        if not self._lessons.on_path:
            return False
        first, last, _here = self._lessons.span()
        return first < last

    def _follow(self) -> None:
        was_told = self.is_told
        if self._lessons.stage_document is not self._visit:
            self._visit = self._lessons.stage_document
            self.chosen, self.is_told, self.place = 0, False, ()
        if self.guess and self._has_run:
            _first, last, here = self._lessons.span()
            self.is_told = here >= last
        self._mark_places()
        if self.is_told != was_told:
            self.changed.emit()

    def _mark_places(self) -> None:
        guess, earlier = self.guess, self._session
        self._session = session = self._tabs.session if guess and guess.place else None
        if earlier and earlier is not session:
            earlier.guessed.disconnect(self._point)
            earlier.show_places(None)
        if session and guess:
            if session is not earlier:
                session.guessed.connect(self._point)
            session.show_places(Places(self.place, guess.place if self.is_told else ()))

    def _point(self, place: tuple[float, ...]) -> None:
        self.place = place
        self._mark_places()
        self.changed.emit()

    def choose(self, number: int) -> None:
        self.chosen = number if self.is_open else self.chosen
        self.changed.emit()

    def tell(self, is_told: bool = True) -> None:
        if is_told and self._has_run:
            self._lessons.run()
            return
        self.is_told = is_told
        self._mark_places()
        self.changed.emit()
        self._tabs.player.changed.emit()

    def _takes(self, count: int) -> bool:
        wanted = self.guess is not None and self.is_told == (count < 0)
        return wanted and self._lessons.presenting and self._lessons.on_path and not self._has_run

    def next_words(self) -> str | None:
        return _("Show the answer") + " ▶" if self._takes(1) else None

    def click(self, count: int) -> bool:
        if takes := self._takes(count):
            self.tell(count > 0)
        return takes


class Choices(QWidget):
    """Each choice has a letter, for a show of hands."""

    def __init__(self, guessing: Guessing) -> None:
        super().__init__()
        self._guessing, self._said = guessing, ""
        self.buttons = [
            button("", partial(guessing.choose, number), style="choice")
            for number in range(1, len(LETTERS) + 1)
        ]
        self.remark = label(style="muted")
        self._row = FlowLayout(*self.buttons, self.remark, gap=8)
        self.setLayout(self._row)

    def hasHeightForWidth(self) -> bool:
        """Keep a fixed height, or the window would grow to fit the choices at its least width."""
        return False

    def resizeEvent(self, event: QResizeEvent | None = None) -> None:
        self.setFixedHeight(self._row.heightForWidth(max(self.width(), self.window().width() // 2)))

    def refresh(self) -> None:
        guess, chosen, is_told = self._guessing.guess, self._guessing.chosen, self._guessing.is_told
        self.setVisible(guess is not None)
        if not guess:
            return
        for number, each in enumerate(self.buttons, 1):
            each.setVisible(number <= len(guess.choices))
            if number <= len(guess.choices):
                text = guess.lettered(number, is_told)
                each.setText(text.replace("&", "&&"))
                describe(each, text)
                is_right = is_told and number == guess.answer
                state = "right" if is_right else "chosen" if number == chosen else ""
                if each.property("state") != state:
                    each.setProperty("state", state)
                    each.style().polish(each)
        self.remark.setText(remark := self._remark(guess, chosen, is_told))
        if (said := f"{remark} {localized(guess.reason)}" if is_told else "") not in (
            "",
            self._said,
        ):
            announce(self, said)
        self._said = said
        self.resizeEvent()

    def _remark(self, guess: Guess, chosen: int, is_told: bool) -> str:
        if is_told and chosen and chosen == guess.answer:
            return _("Your guess was right.")
        if chosen:
            return _("Your guess: {letter}").format(letter=LETTERS[chosen - 1])
        if is_told or self._guessing.place:
            return " "  # The row keeps its height.
        return _("Guess first.") if guess.choices else _("Click your guess on the plot.")
