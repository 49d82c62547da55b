"""The lesson that is being followed or made, and the way from stage to stage."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from gui.open_tabs import OpenTabs
from models.language import _
from models.run.clock import Position, Stride
from models.storage.history import Work
from models.storage.lesson import Lesson, Stage

MOST_PRESSES = 26  # a stage that runs further than this many phases is played, not stepped
PLAY_SECONDS = 8


class LessonPlayer(QObject):
    changed = Signal()
    moved = Signal()

    def __init__(self, tabs: OpenTabs) -> None:
        super().__init__(tabs)
        self.lesson: Lesson | None = None
        self.kept: Lesson | None = None  # the version that is in a file
        self.path: Path | None = None
        self.index = 0
        self.clicking = False  # Next and Back lead through the stages too
        self._tabs = tabs
        self._front = tabs.model
        tabs.redrawn.connect(self.moved)
        tabs.changed.connect(self.changed)

    @property
    def stage(self) -> Stage:
        assert self.lesson
        return self.lesson.stages[self.index]

    @property
    def unsaved(self) -> bool:
        return self.lesson is not None and self.lesson is not self.kept

    @property
    def on_path(self) -> bool:
        return bool(self.lesson) and self._tabs.session.experiment == self.stage.snapshot.experiment

    def start(self, lesson: Lesson, path: Path | None = None, kept: bool = True) -> None:
        self.lesson, self.kept, self.path = lesson, lesson if kept else None, path
        self.go(0)

    def work_done(self) -> list[Work]:
        """What was typed or drawn during the lesson, and would go with it."""
        histories = [history for history in self._tabs.histories() if history.in_lesson]
        return [work for history in histories for work in history.unsaved_here()]

    def end(self) -> None:
        """Each tab gets back its earlier work, with its undo history."""
        sessions = [player.session for player in self._tabs.players.values()]
        if taken := [session for session in sessions if session.history.in_lesson]:
            for session in taken:
                session.end_lesson()
            self._tabs.switch(self._front)
        self.lesson, self.index = None, 0
        self.changed.emit()

    def go(self, index: int, at_end: bool = False) -> None:
        if self.lesson and 0 <= index < len(self.lesson.stages):
            if not any(history.in_lesson for history in self._tabs.histories()):
                self._front = self._tabs.model
            self.index, snapshot = index, self.lesson.stages[index].snapshot
            if at_end:
                snapshot = replace(snapshot, position=self.stage.until)
            self._tabs.switch(snapshot.experiment.model.name)
            self._tabs.session.open_stage(snapshot)
            self.changed.emit()

    def turn(self, count: int) -> None:
        self.go(self.index + count)

    def _span(self) -> tuple[Position, Position, Position]:
        """Where the stage begins and ends, and where the run is."""
        session, last = self._tabs.session, self.stage.until
        if session.scene and not session.scene.stale:
            last = min(last, session.scene.summary.end)
        return self.stage.snapshot.position, last, session.position

    @property
    def can_run(self) -> bool:
        """Whether the rest of the stage is a stretch to be played."""
        if not self.on_path:
            return False
        first, last, here = self._span()
        return first <= here < last and self._is_far(first, last)

    def run(self) -> None:
        first, last, _here = self._span()
        self._tabs.player.play_to(last, max((last.step - first.step) / PLAY_SECONDS, 2))

    def next_words(self) -> str | None:
        if not (self.clicking and self.on_path and self.lesson):
            return None
        _first, last, here = self._span()
        if here == last and self.index + 1 < len(self.lesson.stages):
            return _("Next stage") + " ▶"
        return _("Run") + " ▶" if self.can_run else None

    def click(self, count: int) -> bool:
        if not (self.clicking and self.on_path):
            return False
        session, player = self._tabs.session, self._tabs.player
        first, last, here = self._span()
        if here == (last if count > 0 else first):
            self.go(self.index + count, at_end=count < 0)
        elif not first <= here <= last:
            return False
        elif not self._is_far(first, last):
            player.go_to(session.experiment.clock.moved(here, Stride.PHASE, count))
        elif count > 0 and not player.playing:
            self.run()
        else:
            player.go_to(last if count > 0 else first)
        return True

    def _is_far(self, first: Position, last: Position) -> bool:
        clock = self.stage.snapshot.experiment.clock
        return clock.phases_done(last) - clock.phases_done(first) > MOST_PRESSES

    # Making a lesson

    def _rearrange(self, stages: list[Stage], index: int) -> None:
        assert self.lesson
        self.lesson, self.index = replace(self.lesson, stages=tuple(stages)), index
        self.changed.emit()

    def add_stage(self, title: str, text: str) -> None:
        """After the current one; the first stage also names a new lesson."""
        snapshot = self._tabs.session.snapshot
        if not self.lesson:
            self.lesson, self.kept, self.path, self.index = Lesson(title, ()), None, None, -1
        stages = list(self.lesson.stages)
        stages.insert(self.index + 1, Stage(title, text, snapshot, snapshot.position))
        self._rearrange(stages, self.index + 1)

    def replace_stage(self, stage: Stage) -> None:
        assert self.lesson
        stages = list(self.lesson.stages)
        stages[self.index] = stage
        self._rearrange(stages, self.index)

    def run_on_to_here(self) -> None:
        until = max(self._tabs.session.position, self.stage.snapshot.position)
        self.replace_stage(replace(self.stage, until=until))

    def move_stage_earlier(self) -> None:
        assert self.lesson
        stages = list(self.lesson.stages)
        stages.insert(self.index - 1, stages.pop(self.index))
        self._rearrange(stages, self.index - 1)

    def remove_stage(self) -> None:
        assert self.lesson
        stages = list(self.lesson.stages)
        del stages[self.index]
        self._rearrange(stages, max(self.index - 1, 0))
        self.go(self.index)
