"""Show a lesson's words above the workbench, or on a page of their own."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy

from gui.classroom.caption import page_html, strip_html
from gui.classroom.challenge import Challenge, GoalStrip
from gui.classroom.guessing import Choices, Guessing
from gui.classroom.lesson_writer import LessonWriter
from gui.widgets.controls import SteadyLabel, boxed, button, column, label, row
from gui.widgets.theme import look
from models.language import _
from models.storage.lesson import localized


class WordsPage(QLabel):
    def __init__(self, printed: bool = False) -> None:
        super().__init__()
        self._words, self._printed = ("", ""), printed
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        self.setContentsMargins(look.px(60), look.px(12), look.px(60), look.px(12))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def say(self, title: str, text: str) -> None:
        self._words, room = (title, text), self.contentsRect()
        self.setText(page_html(title, text, room.width(), room.height(), self._printed))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.say(*self._words)


class LessonBar(QFrame):
    def __init__(
        self,
        writer: LessonWriter,
        guessing: Guessing,
        challenge: Challenge,
        end: Callable[[], None],
    ) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._writer, self._lessons = writer, (lessons := writer.lessons)
        self._guessing, self._challenge = guessing, challenge
        self.choices, self.goal = Choices(guessing), GoalStrip(challenge)
        self.words, self.page = SteadyLabel("status"), WordsPage()
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.count = label(style="muted")
        self.earlier = button("◀", partial(lessons.turn, -1), name=_("Previous stage"))
        self.later = button("▶", partial(lessons.turn, 1), name=_("Next stage"))
        self.back = button(_("Back to the stage"), writer.back_to_stage, style="primary")
        self.run = button("", self._run, style="primary")
        self.close_button = button("✕", end, style="flat", name=_("End the lesson"))
        self.aside = button(_("Show the experiment"), lessons.uncover)
        buttons = row(self.earlier, self.count, self.later, self.close_button, spacing=4)
        side = boxed(column(buttons, self.back, self.run, self.aside, None, spacing=3))
        words = column(self.words, self.choices, self.goal, self.page, spacing=4)
        self._row = row(words, side, spacing=14, margin=8, stretch=0)
        self.setLayout(self._row)
        lessons.changed.connect(self.refresh)
        guessing.changed.connect(self.refresh)
        challenge.changed.connect(self.goal.refresh)
        lessons.moved.connect(self._offer_run)

    def refresh(self) -> None:
        lessons, policy = self._lessons, QSizePolicy.Policy
        self.setVisible(lessons.lesson is not None)
        if not lessons.lesson:
            return
        stage, alone = lessons.stage, lessons.words_only
        self.setSizePolicy(policy.Preferred, policy.Expanding if alone else policy.Fixed)
        self.page.setVisible(alone)
        if alone and lessons.ended:
            self.page.say(localized(lessons.lesson.title), _("The lesson has ended."))
        elif alone:
            self.page.say(localized(stage.title), localized(stage.text))
        self.choices.refresh()
        self._challenge.follow()
        self.goal.refresh()
        for each in (self.earlier, self.later, self.close_button):  # A page has no other buttons.
            each.setVisible(alone or not lessons.presenting)
        self.count.setText(f"{lessons.index + 1} / {len(lessons.lesson.stages)}")
        self.earlier.setEnabled(lessons.index > 0 or lessons.ended)
        self.later.setEnabled(not lessons.ended)
        changed = self._writer.open and stage.original and not lessons.presenting
        is_off = not alone and bool(changed or not lessons.on_path)
        # In a challenge it keeps its room, or the plot would move at the first drag.
        self.back.setVisible(is_off or self._challenge.goal is not None)
        self.back.setEnabled(is_off)
        self.aside.setVisible(alone and not (lessons.presenting or lessons.ended))
        self._offer_run()
        self._write()

    def _write(self) -> None:
        """Write the caption once the buttons have their room, as its height follows its width."""
        lessons, is_told = self._lessons, bool(self._guessing.guess) and self._guessing.is_told
        html = "" if lessons.words_only else strip_html(lessons.stage, is_told)
        if html != self.words.text():
            self._row.activate()
            self.words.say(html)
            if not is_told:  # The plot stays still when the reason takes the question's place.
                self.words.relax()
                self.goal.words.relax()

    def _offer_run(self) -> None:
        is_open, lessons = self._guessing.is_open, self._lessons
        text = _("Show the answer") if is_open else _("Run")
        self.run.setText(f"{text} ▶")
        self.run.setAccessibleName(text)
        is_due = (is_open and lessons.on_path) or lessons.can_run
        self.run.setVisible(is_due and not lessons.presenting)

    def _run(self) -> None:
        (self._guessing.tell if self._guessing.is_open else self._lessons.run)()
