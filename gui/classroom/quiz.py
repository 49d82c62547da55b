"""Predict, then reveal: before a phase is shown, the user is asked what it will show."""

from html import escape

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea

from gui.open_tabs import TABS, OpenTabs
from gui.question import Question
from gui.widgets.controls import Entry, boxed, button, column, label, row
from models.language import _, ngettext
from models.run.clock import Stride
from models.run.timeline import AnyFrame, following


class Quiz(QObject):
    changed = Signal()

    def __init__(self, tabs: OpenTabs) -> None:
        super().__init__(tabs)
        self._tabs = tabs
        self.question: Question | None = None
        self.verdict: tuple[bool | None, str, Question] | None = None  # on the last answer
        self.asked = self.right = 0
        self._at: tuple[object, object] | None = None  # what the question or the verdict is about
        tabs.redrawn.connect(self._follow)
        tabs.switched.connect(self._follow)

    @property
    def on(self) -> bool:
        return self._tabs.quiz

    def toggle(self) -> None:
        self.question = self.verdict = None
        self.asked = self.right = 0
        self._tabs.set_quiz(not self.on)
        self.changed.emit()

    def _upcoming(self) -> AnyFrame | None:
        session = self._tabs.session
        return (
            None
            if session.busy or not session.scene or session.at_end
            else following(session.scene.frame)
        )

    def next_words(self) -> str | None:
        return None

    def click(self, count: int) -> bool:
        if not self.on or count < 0:
            return False
        if self.question:
            self._reveal(None, "")
        elif frame := self._upcoming():
            self.question, self.verdict = TABS[self._tabs.model].question(frame), None
            self._at = frame.experiment, self._tabs.session.position
            self.changed.emit()
            return self.question is not None
        return self._tabs.session.busy

    def answer(self, text: str) -> bool:
        """Returns False if the text cannot be read as an answer."""
        right = self.question.judge(text) if self.question else None
        if right is not None:
            self.asked, self.right = self.asked + 1, self.right + right
            self._reveal(right, text)
        return right is not None

    def _reveal(self, right: bool | None, text: str) -> None:
        assert self.question
        session = self._tabs.session
        position = session.experiment.clock.moved(session.position, Stride.PHASE, 1)
        self.verdict, self.question = (right, text, self.question), None
        self._at = session.experiment, position
        self._tabs.player.go_to(position)
        self.changed.emit()

    def _follow(self) -> None:
        session = self._tabs.session
        if self._at and self._at != (session.experiment, session.position):
            self.question = self.verdict = self._at = None
            self.changed.emit()


class QuizPanel(QFrame):
    def __init__(self, quiz: Quiz) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._quiz = quiz
        self.words = label(style="status", rich=True, wrap=True)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.words.setAccessibleName(_("Question"))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(self.words)
        self.entry = Entry(
            _("Your answer"), self._answer, _("A decimal or a fraction; Enter checks it.")
        )
        self.entry.setPlaceholderText(_("Three digits are enough; then Enter"))
        self.entry.commits_on_leaving = False
        self.skip = button(_("Show me"), lambda: quiz.click(1))
        self._answering = boxed(row(self.entry, self.skip))
        self.error, self.score = label(style="error", wrap=True), label(style="muted")
        heading = row(label(_("Predict, then reveal"), "heading"), None, self.score)
        self.setLayout(column(heading, scroller, self.error, self._answering, spacing=4, margin=10))
        quiz.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        quiz, question = self._quiz, self._quiz.question
        score = _("{right} of {asked} right").format(right=quiz.right, asked=quiz.asked)
        self.score.setText(score * bool(quiz.asked))
        self.error.hide()
        self._answering.setVisible(question is not None)
        self.entry.clear()
        if question:
            self.words.setText(f"<b>{question.prompt}</b><br>{question.givens}")
            if self.isVisible():
                self.entry.setFocus()
        elif quiz.verdict:
            right, text, asked = quiz.verdict
            words = {
                True: _("<b>Right:</b> {answer}"),
                False: _(
                    "<b>Not quite.</b> You said {text}, and it is {answer}. "
                    "The working is on the blackboard."
                ),
                None: _("It is {answer}. The working is on the blackboard."),
            }[right]
            self.words.setText(words.format(text=escape(text), answer=asked.answer_text))
        else:
            self.words.setText(_("Press Next. You will be asked before each result is shown."))
        if not question and self.isVisible():
            self.window().setFocus()

    def _answer(self, text: str) -> None:
        question = self._quiz.question
        if question and not self._quiz.answer(text):
            count = len(question.answer)
            numbers = ngettext(
                "Type a number, such as −0.25 or 1/3.",
                "Type {count} numbers, with commas or spaces between them.",
                count,
            )
            self.error.setText(
                _("Type sample numbers, or “none”.")
                if question.is_set
                else numbers.format(count=count)
            )
            self.error.show()
            self.entry.insert(text)
            self.entry.setFocus()
