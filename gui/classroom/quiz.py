"""Predict, then reveal: before a phase is shown, the user is asked what it will show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame

from gui.classroom.curtain import Curtain
from gui.open_tabs import OpenTabs
from gui.widgets.controls import Entry, announce, boxed, button, column, label, row
from gui.workbench.board_html import BoardHtml
from gui.workbench.writing import Writing
from models.homework.feedback import answer_html, expected_answer, givens_board, question_html
from models.homework.questions import Judgement, Question, questions
from models.language import _
from models.run.clock import START, Position
from models.run.experiment import Experiment
from models.storage.document import Version
from models.working.board import Board, in_words
from models.working.digits import DIGITS

PAUSE_MS = 900  # A point that no digit follows within this time is not the start of .5.


class Answered(NamedTuple):
    question: Question
    text: str
    judgement: Judgement | None  # None where it was only revealed


@dataclass(frozen=True)
class Progress:
    """How far a quiz has come."""

    waiting: Sequence[Question] = ()  # about the next phase
    answered: Answered | None = None
    about: tuple[Experiment, Position] | None = None  # where the question or the answer belongs
    sample: int | None = None  # that the waiting questions are about
    revealing: Position = START  # the phase that shows their answers
    asked: int = 0
    right: int = 0


class Quiz(QObject):
    changed = Signal()

    def __init__(self, tabs: OpenTabs) -> None:
        super().__init__(tabs)
        self._tabs = tabs
        self.progress = Progress()
        self._before_answers: list[tuple[Version, Progress]] = []  # for Undo to return to
        tabs.redrawn.connect(self._follow)
        tabs.switched.connect(self._follow)
        tabs.changed.connect(self._follow_undo)

    @property
    def on(self) -> bool:
        return self._tabs.quiz

    @property
    def question(self) -> Question | None:
        return next(iter(self.progress.waiting), None)

    def toggle(self) -> None:
        self.progress, self._before_answers = Progress(), []
        self._tabs.set_quiz(not self.on)
        self.changed.emit()

    def next_words(self) -> str | None:
        return None

    def click(self, count: int) -> bool:
        session = self._tabs.session
        if not self.on or count < 0:
            return False
        if self.question:
            self._reveal(Answered(self.question, "", None))
            return True
        if not session.busy and session.scene and (frame := session.scene.frame.upcoming):
            about = frame.experiment, session.position
            self._update(
                waiting=questions(frame),
                answered=None,
                about=about,
                sample=frame.sample,
                revealing=frame.position,
            )
            self._follow()
        return session.busy or bool(self.question)

    def answer(self, text: str) -> bool:
        """Take an answer. Return False if the text cannot be read as one."""
        if not self.question or (judgement := self.question.judge(text)) is None:
            return False
        self._reveal(Answered(self.question, text, judgement))
        return True

    def _reveal(self, answered: Answered) -> None:
        """Each answer is an undo step."""
        session, before, judgement = self._tabs.session, self.progress, answered.judgement
        version, position = session.history.current, session.position
        session.take_step(session.wanted)
        self._before_answers.append((version, before))
        if not (waiting := before.waiting[1:]):
            position = before.revealing
            self._tabs.player.go_to(position)
        self._update(
            waiting=waiting,
            answered=answered,
            about=(session.experiment, position),
            asked=before.asked + (judgement is not None),
            right=before.right + (judgement is not None and not judgement.wrong),
        )

    def _update(self, **changes: Any) -> None:
        self.progress = replace(self.progress, **changes)
        self.changed.emit()

    def _follow_undo(self) -> None:
        current = self._tabs.session.history.current
        if self._before_answers and self._before_answers[-1][0] is current:
            self.progress = self._before_answers.pop()[1]
            self.changed.emit()

    def _follow(self) -> None:
        session, progress = self._tabs.session, self.progress
        if progress.about and progress.about != (session.experiment, session.position):
            self._update(waiting=(), answered=None, about=None)
        elif progress.waiting and session.scene and session.scene.asked != progress.sample:
            session.show_asked(progress.sample)


class AnswerEntry(Entry):
    """The keys that blank the screen do so here too, unless an answer needs them."""

    def __init__(self, quiz: Quiz, commit: Callable[[str], None]) -> None:
        super().__init__(_("Your answer"), commit, _("A decimal or a fraction; Enter checks it."))
        self._quiz, self.commits_on_leaving = quiz, False
        self.setPlaceholderText(_("Three digits are enough; then Enter"))
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._pass_on_point)

    def _action_of(self, key: str) -> QAction | None:
        actions = self.window().actions()
        return next((each for each in actions if QKeySequence(key) in each.shortcuts()), None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._pause.stop()
        key, question = event.text().lower(), self._quiz.question
        action = self._action_of(key) if key in ("b", ".") else None
        if (
            action
            and question
            and not question.may_start(self.text()[: self.cursorPosition()] + key)
        ):
            self._blank(action)
            return
        super().keyPressEvent(event)
        if action and self.text() == ".":
            self._pause.start()

    def _pass_on_point(self) -> None:
        if self.text() == "." and self.hasFocus() and (action := self._action_of(".")):
            self.clear()
            self._blank(action)

    def _blank(self, action: QAction) -> None:
        action.trigger()
        if curtain := self.window().findChild(Curtain):
            curtain.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Take the keys back when the screen returns, so that the answer can be typed on."""
        if event.type() == QEvent.Type.Hide:
            watched.removeEventFilter(self)
            self.setFocus()
        return False


class QuizPanel(QFrame):
    def __init__(self, quiz: Quiz) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._quiz = quiz
        self.words = Writing(_("Question"))
        self.words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.words.resized.connect(self._write)
        self.entry = AnswerEntry(quiz, self._answer)
        self.skip = button(_("Show me"), lambda: quiz.click(1))
        self._answering = boxed(row(self.entry, self.skip))
        self.error, self.score = label(style="error", wrap=True), label(style="muted")
        heading = row(label(_("Predict, then reveal"), "heading"), None, self.score)
        self.setLayout(
            column(
                heading, self.words, self.error, self._answering, spacing=4, margin=10, stretch=1
            )
        )
        quiz.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        quiz, question = self._quiz.progress, self._quiz.question
        score = _("{right} of {asked} right").format(right=quiz.right, asked=quiz.asked)
        self.score.setText(score if quiz.asked else "")
        self.error.hide()
        self._answering.setVisible(question is not None)
        self.entry.setText("")
        self._write()
        self.words.verticalScrollBar().setValue(0)
        if self.isVisible():
            (self.entry if question else self.window()).setFocus()
            announce(
                self.words, self.words.toPlainText().replace("\N{OBJECT REPLACEMENT CHARACTER}", "")
            )

    def _write(self) -> None:
        """Write the reply and the next question. After the last, its givens stay."""
        answered, question = self._quiz.progress.answered, self._quiz.question
        if not self._quiz.on:
            return
        parts = [answer_html(*answered)] if answered else []
        parts += [question_html(question)] if question else []
        hint = _("Press Next. You will be asked before each result is shown.")
        about = question or (answered and answered.question)
        board = givens_board(about) if about else Board("", [], [])
        board = board if question or not about else replace(board, caption=_("You were given:"))
        page = partial(BoardHtml.board, board=board, heading="<br>".join(parts) or hint)
        size = self.words.size_for([page], DIGITS, self.words.largest)
        self.words.write(page, BoardHtml(DIGITS, size, sharpness=self.devicePixelRatioF()))
        self.words.setAccessibleDescription(in_words(board, DIGITS))

    def _answer(self, text: str) -> None:
        question = self._quiz.question
        if question and not self._quiz.answer(text):
            self.error.setText(expected_answer(question))
            self.error.show()
            self.entry.insert(text)
            self.entry.setFocus()
