"""The changes that a teacher makes to a lesson, each of which can be undone."""

from dataclasses import replace

from PySide6.QtCore import QObject

from gui.classroom.lesson_player import LessonPlayer
from models.storage.lesson import Advance, Lesson, Stage, reworded

Draft = tuple[Lesson, int]  # with the stage that was chosen


class LessonWriter(QObject):
    def __init__(self, lessons: LessonPlayer) -> None:
        super().__init__(lessons)
        self.lessons = lessons
        self.open = False  # the editor is up
        self.past: list[Draft] = []
        self.future: list[Draft] = []
        lessons.started.connect(self._forget)

    @property
    def writing(self) -> bool:
        return self.open or self.lessons.unsaved

    @property
    def takes_undo(self) -> bool:
        """Undo is for the lesson, unless the stage's experiment has been changed since."""
        lessons = self.lessons
        return self.open and bool(self.past) and (lessons.on_path or lessons.words_only)

    @property
    def _lesson(self) -> Lesson:
        assert self.lessons.lesson
        return self.lessons.lesson

    def toggle(self) -> None:
        self.open = not self.open
        self.lessons.changed.emit()

    def _forget(self) -> None:
        self.open, self.past, self.future = False, [], []

    def _write(self, lesson: Lesson, index: int) -> None:
        lessons = self.lessons
        if lessons.lesson:
            self.past.append((lessons.lesson, lessons.index))
        self.open, self.future = True, []
        lessons.lesson, lessons.index, lessons.ended = lesson, index, False
        lessons.changed.emit()

    def _rearrange(self, stages: list[Stage], index: int) -> None:
        self._write(replace(self._lesson, stages=tuple(stages)), index)

    def _travel(self, source: list[Draft], target: list[Draft]) -> None:
        if source:
            target.append((self._lesson, self.lessons.index))
            self.lessons.lesson, index = source.pop()
            self.lessons.go(index)

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def add(self, stage: Stage) -> None:
        """After the current one. The first stage names a new lesson, until it is renamed."""
        lessons = self.lessons
        if lessons.lesson:
            stages = list(lessons.lesson.stages)
            stages.insert(lessons.index + 1, stage)
            self._rearrange(stages, lessons.index + 1)
        else:
            lessons.kept = lessons.path = None
            self._write(Lesson(stage.title, (stage,)), 0)
        lessons.uncover(covered=True)

    def duplicate(self) -> None:
        self.add(self.lessons.stage)

    def _put(self, stage: Stage) -> None:
        if stage != self.lessons.stage:
            stages = list(self._lesson.stages)
            stages[self.lessons.index] = stage
            self._rearrange(stages, self.lessons.index)

    def replace_with_screen(self) -> None:
        """The words stay, and so does the way onwards if the experiment is the same."""
        old = self.lessons.stage
        new = self.lessons.on_screen(old.title, old.text)
        if self.lessons.on_path:
            new = replace(new, until=max(new.until, old.until), advance=old.advance)
        self._put(new)

    def reword(self, title: str, text: str) -> None:
        stage = self.lessons.stage
        self._put(
            replace(stage, title=reworded(stage.title, title), text=reworded(stage.text, text))
        )

    def set_advance(self, advance: Advance) -> None:
        self._put(replace(self.lessons.stage, advance=advance))

    def run_on_to_here(self) -> None:
        stage = self.lessons.stage
        if stage.snapshot:
            self._put(replace(stage, until=max(self.lessons.here, stage.snapshot.position)))

    def rename(self, title: str) -> None:
        lesson = self._lesson
        self._write(replace(lesson, title=reworded(lesson.title, title)), self.lessons.index)

    def move(self, source: int, target: int) -> None:
        stages, chosen = list(self._lesson.stages), self.lessons.index
        if source != target and 0 <= target < len(stages):
            stages.insert(target, stages.pop(source))
            self._rearrange(stages, target)
            if source != chosen:
                self.lessons.go(target)

    def remove(self) -> None:
        stages, index = list(self._lesson.stages), self.lessons.index
        if len(stages) > 1:
            del stages[index]
            self._rearrange(stages, min(index, len(stages) - 1))
            self.lessons.go(self.lessons.index)
