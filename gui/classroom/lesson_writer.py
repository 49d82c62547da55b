"""Make a teacher's changes to a lesson, so that each can be undone."""

from dataclasses import replace

from PySide6.QtCore import QObject

from gui.classroom.lesson_player import LessonPlayer
from gui.classroom.undo import Undo
from gui.open_tabs import OpenTabs
from models.language import _
from models.run.experiment import Experiment
from models.run.snapshot import Snapshot
from models.storage.document import Document, content
from models.storage.history import Location, Work
from models.storage.lesson import Advance, Goal, Guess, Lesson, Stage, reworded


class LessonWriter(QObject):
    """In the editor, a stage follows the changes that are made to it on screen.

    They stay provisional until the lesson is saved, since they may be meant for the next stage.
    """

    def __init__(self, tabs: OpenTabs, lessons: LessonPlayer, undo: Undo) -> None:
        super().__init__(lessons)
        self.lessons, self.undo, self.tabs = lessons, undo, tabs
        self.open = False  # The lesson editor is shown.
        lessons.started.connect(self._close)
        lessons.changed.connect(self._follow_screen)

    @property
    def writing(self) -> bool:
        return self.open or self.lessons.unsaved

    @property
    def lesson(self) -> Lesson:
        assert self.lessons.lesson
        return self.lessons.lesson

    def toggle(self) -> None:
        self.open = not self.open
        self.lessons.changed.emit()

    def _close(self) -> None:
        self.open = False

    def with_screen(self, views_too: bool) -> Lesson:
        """Return the lesson with the stage as it is on screen.

        The choice of views and of the quiz is no work, so it counts only with `views_too`.
        """
        lessons, screen, quiz = self.lessons, self.tabs.session.wanted, self.tabs.quiz

        def is_shown(stage: Stage) -> bool:
            assert stage.snapshot
            same_views = (stage.snapshot.view, stage.quiz) == (screen.view, quiz)
            return content(stage.snapshot) == content(screen) and (same_views or not views_too)

        if not (self.open and lessons.shows_stage) or lessons.words_only or is_shown(lessons.stage):
            return self.lesson
        if not is_shown(stage := lessons.stage.reverted()):
            stage = replace(lessons.stage.changed_to(screen), quiz=quiz)
        return self.lesson.with_stage(lessons.index, stage)

    def _follow_screen(self) -> None:
        if self.open and (lesson := self.with_screen(views_too=False)) is not self.lesson:
            self.lessons.lesson = lesson
            self.lessons.changed.emit()

    def accept_changes(self) -> None:
        """Make the changes on screen a lasting part of their stages."""
        stages = (replace(each, original=None) for each in self.with_screen(views_too=True).stages)
        self.lessons.lesson = self.lesson.with_stages(stages)
        self.lessons.changed.emit()

    def back_to_stage(self) -> None:
        if self.open and self.lessons.stage.original:
            self._put(self.lessons.stage.reverted(), show=True)
        else:
            self.lessons.turn(0)

    def _has_stage(self, snapshot: Snapshot | Lesson) -> bool:
        snapshots = (stage.snapshot for stage in self.lesson.stages if stage.snapshot)
        return content(snapshot) in map(content, snapshots)

    def holds_screen(self) -> bool:
        """Return whether what is on screen is in the lesson."""
        return self.lessons.words_only or self._has_stage(self.tabs.session.wanted)

    def unsaved(self, of_lesson: bool = False) -> list[Work]:
        """List what closing would lose, or with `of_lesson` what ending the lesson would."""
        lessons, found = self.lessons, self.tabs.unsaved(of_lesson)
        if not lessons.lesson:
            return found
        found = [w for w in found if not (w.document.ready_made and self._has_stage(w.snapshot))]
        if lessons.unsaved:
            found.append(Work(self.lesson, lessons.document))
        if (undone := self.undo.undone_lesson) and not lessons.document.holds(undone):
            captions = [(stage.title, stage.text) for stage in self.lesson.stages]
            if any((stage.title, stage.text) not in captions for stage in undone.stages):
                found.append(Work(undone, lessons.document, Location.UNDONE))
        return [work for work in found if not work.is_copied]

    def _write(self, lesson: Lesson, index: int, show: bool = False, adopt: bool = False) -> None:
        """Change the lesson. `show` opens stage `index`; `adopt` makes the screen that stage."""
        lessons = self.lessons
        before = lessons.place if lessons.lesson else None
        self.open = True
        if show:
            lessons.open_stage(lesson, index)
        else:
            if adopt or lessons.ended:
                lessons.stage_document = self.tabs.session.document if adopt else None
            lessons.lesson, lessons.index, lessons.ended = lesson, index, False
            lessons.set_challenge(lessons.stage_document)
        if before:
            self.undo.note_lesson_step(before)
        lessons.changed.emit()

    def _put(self, stage: Stage, show: bool = False, adopt: bool = False) -> None:
        if stage != self.lessons.stage:
            index = self.lessons.index
            self._write(self.lesson.with_stage(index, stage), index, show, adopt)

    def _insert(self, lesson: Lesson, stage: Stage, show: bool = False) -> None:
        index = self.lessons.index + 1
        stages = *lesson.stages[:index], stage, *lesson.stages[index:]
        self._write(lesson.with_stages(stages), index, show, adopt=True)

    def add(self, stage: Stage) -> None:
        """Add the screen, or a page of text, after the current stage or as a new lesson."""
        lessons = self.lessons
        if not lessons.lesson:
            lessons.document = Document(None)
            self._write(Lesson(stage.title, (stage,)), 0, adopt=True)
        elif stage.snapshot and lessons.shows_stage:
            self._insert(self.lesson.with_stage(lessons.index, self._as_it_came_up()), stage)
        else:
            self._insert(self.lesson, stage)

    def _as_it_came_up(self) -> Stage:
        """Return the current stage without the latest changes, which were meant for a new one."""
        now, then = self.lessons.stage, self.lessons.arrived_at
        if now.original and then and then.snapshot and then.original is now.original:
            return now.changed_to(then.snapshot)
        return now.reverted()

    def duplicate(self) -> None:
        self._insert(self.lesson, replace(self.lessons.stage, original=None), show=True)

    def replace_with_screen(self) -> None:
        """Replace the stage with the screen. Keep its words, and its end if the run is the same."""
        old = self.lessons.stage
        new = self.lessons.on_screen(old.title, old.text)
        if self.lessons.on_path:
            new = replace(new, until=max(new.until, old.until), advance=old.advance)
        if self.lessons.shows_experiment:
            new = replace(new, guess=old.guess, goal=old.goal, solution=old.solution)
        self._put(new, adopt=True)

    def reword(self, title: str, text: str) -> None:
        stage = self.lessons.stage
        new_title, new_text = reworded(stage.title, title), reworded(stage.text, text)
        self._put(replace(stage, title=new_title, text=new_text))

    def set_guess(self, guess: Guess | None) -> None:
        self._put(replace(self.lessons.stage, guess=guess))

    def set_goal(self, goal: Goal | None, solution: Experiment | None) -> None:
        """Set the goal, and show the stage as it begins. Changes on screen were an attempt."""
        self._put(replace(self.lessons.stage.reverted(), goal=goal, solution=solution), show=True)

    def set_advance(self, advance: Advance) -> None:
        self._put(replace(self.lessons.stage, advance=advance))

    def run_on_to_here(self) -> None:
        stage = self.lessons.stage
        assert stage.snapshot
        until = max(self.lessons.here, stage.snapshot.position)
        self._put(replace(stage, until=until))
        text = _("Stage {number} now runs on to here.")
        if until == stage.snapshot.position:
            text = _("Stage {number} now ends where it begins. Go further in the run first.")
        self.tabs.session.noticed.emit(text.format(number=self.lessons.index + 1))

    def rename(self, title: str) -> None:
        lesson = self.lesson
        self._write(replace(lesson, title=reworded(lesson.title, title)), self.lessons.index)

    def move(self, source: int, target: int) -> None:
        stages = list(self.lesson.stages)
        if source != target and 0 <= target < len(stages):
            stages.insert(target, stages.pop(source))
            show = source != self.lessons.index
            self._write(self.lesson.with_stages(stages), target, show)

    def remove(self) -> None:
        stages, index = list(self.lesson.stages), self.lessons.index
        if len(stages) > 1:
            del stages[index]
            self._write(self.lesson.with_stages(stages), min(index, len(stages) - 1), True)
