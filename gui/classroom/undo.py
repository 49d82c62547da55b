"""Undo and redo. In a lesson, one history covers the lesson and all the tabs."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject

from gui.classroom.lesson_player import LessonPlayer, Place
from gui.open_tabs import OpenTabs
from models.storage.document import content
from models.storage.lesson import Lesson


class Step(NamedTuple):
    before: Place
    after: Place | None = None  # It is None for a step in a tab's own history.


class Undo(QObject):
    def __init__(self, tabs: OpenTabs, lessons: LessonPlayer) -> None:
        super().__init__(lessons)
        self._tabs, self._lessons = tabs, lessons
        self._past: list[Step] = []
        self._future: list[Step] = []  # The next to be redone is last.
        tabs.stepped.connect(self._note_tab_step)
        lessons.started.connect(self._forget)

    @property
    def can_undo(self) -> bool:
        return bool(self._past) or self._tabs.session.history.can_undo

    @property
    def can_redo(self) -> bool:
        return bool(self._future) or self._tabs.session.history.can_redo

    @property
    def undone_lesson(self) -> Lesson | None:
        """Return the lesson as it was before Undo took back changes to it."""
        return next((step.after.lesson for step in self._future if step.after), None)

    def note_lesson_step(self, before: Place) -> None:
        self._past.append(Step(before, self._lessons.place))
        self._future = []

    def _note_tab_step(self) -> None:
        if self._lessons.lesson:
            self._past.append(Step(self._lessons.place))
            self._future = [step for step in self._future if step.after]

    def _forget(self) -> None:
        self._past, self._future = [], []

    def undo(self) -> None:
        """Undo a step. If a changed stage was left, first bring it back with its changes."""
        lessons = self._lessons
        if lessons.lesson and self.can_undo:
            step = self._past[-1] if self._past else Step(lessons.place)
            if not step.after and self._bring_back(step.before):
                return
            self._past, self._future = self._past[:-1], [*self._future, step]
            if step.after:
                lessons.return_to(step.before)
                return
        self._tabs.session.undo()

    def redo(self) -> None:
        lessons = self._lessons
        if lessons.lesson and self.can_redo:
            step = self._future.pop() if self._future else Step(lessons.place)
            if step.after:
                self._past.append(Step(lessons.place, step.after))
                self._repeat(step.before, step.after)
                return
            self._past.append(step)
            self._bring_back(step.before)
        self._tabs.session.redo()

    def _repeat(self, before: Place, after: Place) -> None:
        """Redo a change to the lesson, and keep what was done to its stages since the undo."""
        now, stages = self._lessons.place, list(after.lesson.stages)
        for i, (old, new) in enumerate(zip(before.lesson.stages, now.lesson.stages, strict=True)):
            if new.snapshot and new != old:
                places = [k for k, stage in enumerate(after.lesson.stages) if stage is old]
                if not places and len(stages) >= len(before.lesson.stages):  # The step rewrote it.
                    places = [i]
                for k in places:
                    stages[k] = replace(stages[k].changed_to(new.snapshot), quiz=new.quiz)
        lesson = after.lesson.with_stages(stages)
        if stages[after.index] is after.lesson.stages[after.index] or after.history is now.history:
            self._lessons.return_to(replace(after, lesson=lesson))
        else:
            self._lessons.open_stage(lesson, after.index)

    def _bring_back(self, place: Place) -> bool:
        """Show the screen on which a step was taken. Return whether that looks any different."""
        lessons, now = self._lessons, self._lessons.place
        shown, wanted = (content(each.history.current.snapshot) for each in (now, place))
        differs = lessons.words_only or now.index != place.index or shown != wanted
        if differs or now.history is not place.history:
            lessons.return_to(replace(place, lesson=now.lesson))
        if lessons.words_only:
            lessons.uncover()
        return differs
