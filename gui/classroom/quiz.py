"""Predict, then reveal: before a phase is shown, the user is asked what it will show."""

from html import escape
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea

from gui.open_tabs import OpenTabs
from gui.widgets.controls import Entry, boxed, button, column, label, row
from gui.widgets.theme import look
from models.homework.questions import Question, Verdict, questions
from models.homework.slips import explanation
from models.language import _, ngettext
from models.run.clock import Stride
from models.working.board import pieces
from models.working.digits import DIGITS, number, relation
from models.working.markup import to_html
from models.working.printing import Formula, joined

SIZES = 22, 19, 16, 14


class Answered(NamedTuple):
    question: Question
    text: str
    verdict: Verdict | None  # None where it was only revealed


class Quiz(QObject):
    changed = Signal()

    def __init__(self, tabs: OpenTabs) -> None:
        super().__init__(tabs)
        self._tabs = tabs
        self._waiting: list[Question] = []  # about the next phase
        self.answered: Answered | None = None
        self.asked = self.right = 0
        self._at: tuple[object, object] | None = None  # what the question or the answer is about
        tabs.redrawn.connect(self._follow)
        tabs.switched.connect(self._follow)

    @property
    def on(self) -> bool:
        return self._tabs.quiz

    @property
    def question(self) -> Question | None:
        return self._waiting[0] if self._waiting else None

    def toggle(self) -> None:
        self._waiting, self.answered = [], None
        self.asked = self.right = 0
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
            self._waiting, self.answered = questions(frame), None
            self._at = frame.experiment, session.position
            session.show_asked(frame.sample if self._waiting else None)
            self.changed.emit()
        return session.busy or bool(self._waiting)

    def answer(self, text: str) -> bool:
        """Returns False if the text cannot be read as an answer."""
        if not self.question or (verdict := self.question.judge(text)) is None:
            return False
        self.asked, self.right = self.asked + 1, self.right + (not verdict.wrong)
        self._reveal(Answered(self.question, text, verdict))
        return True

    def _reveal(self, answered: Answered) -> None:
        session = self._tabs.session
        self.answered, self._waiting = answered, self._waiting[1:]
        if not self._waiting:
            position = session.experiment.clock.moved(session.position, Stride.PHASE, 1)
            self._at = session.experiment, position
            self._tabs.player.go_to(position)
        self.changed.emit()

    def _follow(self) -> None:
        session = self._tabs.session
        if self._at and self._at != (session.experiment, session.position):
            self._waiting, self.answered, self._at = [], None, None
            self.changed.emit()


def question_html(question: Question) -> str:
    first = question.asked[0]
    if question.members:
        prompt = _("Which of the samples #1 to #{last} are wrong? Type their numbers, or “none”.")
        prompt = escape(prompt.format(last=question.members.among[-1]))
    else:
        symbols = ", ".join(to_html(each.symbol) for each in question.asked)
        prompt = escape(_("Work out {symbols}.")).format(symbols=symbols)
    hints = [first.meaning] if len(question.asked) == 1 and not question.members else []
    if question.answer_digits > DIGITS:
        hints.append(_("give {count} digits").format(count=question.answer_digits))
    hint = f" ({escape('; '.join(hints))})" if hints else ""
    return f"<b>{prompt}</b>{hint}<br>{_givens_html(question)}"


def _givens_html(question: Question) -> str:
    """The rule, and the numbers that go into it."""
    first = question.asked[0]
    ruled = [question.working.quantity(("output", ("k",))) if question.members else first]
    if first.key[0] in ("new weight", "gradient") and question.working.is_bias(first):
        ruled += question.asked[1:2]  # the bias's input is not written
    rules = ", &nbsp; ".join(to_html(Formula.of(each).markup()) for each in ruled)
    digits, kinds = question.digits, []
    for _family, kind in groupby(question.givens, lambda given: given.family.name):
        facts = (
            f"{g.symbol} {relation(g.value, digits=digits)} {number(g.value, digits)}" for g in kind
        )
        kinds.append(", ".join(f"<nobr>{to_html(fact)}</nobr>" for fact in facts))
    return f"{rules}<br>{'; &nbsp;'.join(kinds)}"


def answer_html(answered: Answered) -> str:
    question, text, verdict = answered
    facts = (
        [question.members] if question.members else (verdict and verdict.wrong) or question.asked
    )
    answer = ", ".join(to_html(joined(pieces(fact, DIGITS))) for fact in facts)
    if verdict is None:
        return answer
    if not verdict.wrong:
        return _("<b>Right:</b> {answer}").format(answer=answer)
    if len(verdict.wrong) < len(question.asked) and not question.members:
        words = _("<b>Not quite.</b> You said {text}. The others are right, but {answer}.")
    else:
        words = _("<b>Not quite.</b> You said {text}, but {answer}.")
    slip = " " + escape(explanation(verdict.slips)) if verdict.slips else ""
    return words.format(text=escape(text), answer=answer) + slip


class QuizPanel(QFrame):
    def __init__(self, quiz: Quiz) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._quiz = quiz
        self.words = label(style="status", rich=True, wrap=True)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.words.setAccessibleName(_("Question"))
        self._scroller = scroller = QScrollArea(widgetResizable=True)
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
        self.score.setText(score if quiz.asked else "")
        self.error.hide()
        self._answering.setVisible(question is not None)
        self.entry.clear()
        parts = [answer_html(quiz.answered)] if quiz.answered else []
        if question:
            parts.append(question_html(question))
        elif quiz.answered:  # what was given stays, to hold the answer against
            givens = _givens_html(quiz.answered.question)
            parts.append(f'<span style="color:{look.colours.muted}">{givens}</span>')
        hint = _("Press Next. You will be asked before each result is shown.")
        self.words.setText("<br>".join(parts) or hint)
        QTimer.singleShot(0, self, self._fit)  # once the parts have their places
        if self.isVisible():
            (self.entry if question else self.window()).setFocus()

    def _fit(self) -> None:
        """The largest type that needs no scrolling."""
        room = self._scroller.maximumViewportSize()
        for size in SIZES:
            self.words.setStyleSheet(f"font-size: {look.px(size)}px")
            wide = self.words.minimumSizeHint().width() > room.width()
            if not wide and self.words.heightForWidth(room.width()) <= room.height():
                break

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self._fit)

    def _answer(self, text: str) -> None:
        question = self._quiz.question
        if question and not self._quiz.answer(text):
            count = len(question.asked)
            numbers = ngettext(
                "Type a number, such as −0.25 or 1/3.",
                "Type {count} numbers, with commas or spaces between them.",
                count,
            )
            self.error.setText(
                _("Type sample numbers, or “none”.")
                if question.members
                else numbers.format(count=count)
            )
            self.error.show()
            self.entry.insert(text)
            self.entry.setFocus()
