"""Check a stage's goal as the user works, and give a hint or the solution on request."""

from html import escape

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gui.classroom.caption import caption_html
from gui.classroom.lesson_player import LessonPlayer
from gui.open_tabs import OpenTabs
from gui.widgets.background import Background
from gui.widgets.controls import SteadyLabel, announce, button, column, row
from gui.widgets.theme import look
from models.homework.goals import Verdict
from models.language import _, current_language
from models.storage.lesson import Goal, localized


class Challenge(QObject):
    """When presenting, a clicker gives the hint, then the solution, and then goes on."""

    changed = Signal()

    def __init__(self, tabs: OpenTabs, lessons: LessonPlayer) -> None:
        super().__init__(lessons)
        self.verdict: Verdict | None = None  # It is None while an attempt is being judged.
        self.is_hinted = False
        self._tabs, self._lessons = tabs, lessons
        self._work = Background[Verdict](self, self._collect)
        self._visit: object = None
        self._judged: object = None
        lessons.changed.connect(self.follow)

    @property
    def goal(self) -> Goal | None:
        return self._lessons.stage.goal if self._lessons.shows_experiment else None

    @property
    def can_hint(self) -> bool:
        return bool(self.goal and localized(self.goal.hint)) and not self.is_hinted

    @property
    def has_solution(self) -> bool:
        return bool(self.goal and self._lessons.stage.solution)

    @property
    def can_solve(self) -> bool:
        return self.has_solution and self._lessons.stage.solution != self._tabs.session.experiment

    def follow(self) -> None:
        if self._lessons.stage_document is not self._visit:
            self._visit, self.is_hinted = self._lessons.stage_document, False
        if not ((goal := self.goal) and (start := self._lessons.stage.reverted().snapshot)):
            self._work.stop()
            self._judged = None
            return
        now = self._tabs.session.experiment
        if (question := (goal, start.experiment, now, current_language())) != self._judged:
            self._judged, self.verdict = question, None
            self._work.start(lambda: [goal.judge(start.experiment, now)])

    def _collect(self) -> None:
        self.verdict = self._work.task.latest if self._work.task else None
        self._tell()

    def _tell(self) -> None:
        self.changed.emit()
        self._tabs.player.changed.emit()  # The Next button says what a press will do.

    def hint(self) -> None:
        self.is_hinted = True
        self._tell()

    def solve(self) -> None:
        """Make the solution one more undo step, and go to where it shows."""
        if self.goal and (solution := self._lessons.stage.solution):
            self._tabs.session.adopt(solution)
            self._tabs.player.go_to(self.goal.shown_at)

    def solution_words(self) -> str:
        """Name the solution's settings, while it is on screen."""
        if not (self.goal and self.has_solution) or self.can_solve:
            return ""
        start = self._lessons.stage.reverted().snapshot
        assert start
        return self.goal.changes(start.experiment, self._tabs.session.experiment)

    @property
    def _is_done(self) -> bool:
        has_help = self.can_solve or (self.can_hint and not self.has_solution)
        return bool(self.verdict and self.verdict.is_met) or not has_help

    def next_words(self) -> str | None:
        if not (self.goal and self._lessons.presenting):
            return None
        if self._is_done:
            return self._lessons.onward_words
        return (_("Hint") if self.can_hint else _("Solution")) + " ▶"

    def click(self, count: int) -> bool:
        if not (self.goal and self._lessons.presenting):
            return False
        if count < 0 or self._is_done:
            self._lessons.turn(count, at_end=count < 0)
        elif self.can_hint:
            self.hint()
        else:
            self.solve()
        return True


class GoalStrip(QWidget):
    def __init__(self, challenge: Challenge) -> None:
        super().__init__()
        self._challenge = challenge
        self._said: object = None
        self.words = SteadyLabel("status")
        self.words.setAccessibleName(_("Goal"))
        self.hint = button(_("Hint"), challenge.hint, style="tool")
        self.solve = button(_("Solution"), challenge.solve, _("Ctrl+Z takes it back."), "tool")
        self.setLayout(row(self.words, column(row(self.hint, self.solve), None), stretch=0))

    def refresh(self) -> None:
        challenge, goal, c = self._challenge, self._challenge.goal, look.colours
        self.setVisible(goal is not None)
        if not goal:
            self._said = None
            return
        state = escape(_("Checking…"))
        if verdict := challenge.verdict:
            colour, heading = (
                (c.trail, "✓ " + _("Solved.")) if verdict.is_met else (c.ink, _("Not yet."))
            )
            state = f'<b style="color:{colour}">{heading}</b> {escape(verdict.text)}'
            if self._said != (goal, verdict):
                announce(self, f"{heading} {verdict.text}")
        lines = [f"<b>{_('Goal')}:</b> {escape(goal.stated)}", state]
        if names := challenge.solution_words():
            lines[1] += f" <b>{_('Solution')}:</b> {escape(names)}"
        elif challenge.is_hinted and not (verdict and verdict.is_met):
            hint = caption_html(localized(goal.hint), look.px(14), look.px(520))
            lines[1] += f" <b>{_('Hint')}:</b> {hint}"
        self.words.say("<br>".join(lines))
        self._said = goal, verdict
        self.hint.setEnabled(challenge.can_hint)
        self.hint.setVisible(bool(localized(goal.hint)))
        self.solve.setVisible(challenge.has_solution)
        self.solve.setEnabled(challenge.can_solve)
