"""Keep the lesson that is open, and go from stage to stage."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from gui.classroom.comparison import Comparison
from gui.classroom.quiz import Quiz
from gui.open_tabs import OpenTabs
from models.homework.goals import AIMS
from models.language import _
from models.run.clock import Position, Stride
from models.storage.document import Document, Version
from models.storage.history import History
from models.storage.lesson import STRIDES, Advance, Lesson, Stage, Words

MOST_PRESSES = 26  # By default, a stage with more phases than this is played.
PLAY_SECONDS = 8


@dataclass(frozen=True)
class Place:
    """A place is a moment in a lesson that Undo can return to."""

    lesson: Lesson
    index: int
    history: History  # This is the history of the tab in front.
    stage_document: Document | None
    quiz: bool


class LessonPlayer(QObject):
    changed = Signal()
    moved = Signal()
    started = Signal()  # Another lesson has come up, or the lesson was closed.

    def __init__(self, tabs: OpenTabs, quiz: Quiz, comparison: Comparison) -> None:
        super().__init__(tabs)
        self.lesson: Lesson | None = None
        self.document = Document(None)
        self.index = 0
        self.ended = False  # The lesson has gone past its last stage.
        self.presenting = False  # Next and Back lead through the stages too.
        # This document shows the stage's experiment, or lies under its page of text.
        self.stage_document: Document | None = None
        self.arrived_at: Stage | None = None  # This is the stage as it first came up.
        self._tabs, self._quiz, self._comparison = tabs, quiz, comparison
        self._front = tabs.model
        self._asking = False  # A quiz stage opens with its first question, once it is drawn.
        tabs.redrawn.connect(self._ask)
        tabs.redrawn.connect(self.moved)
        comparison.moved.connect(self.moved)
        tabs.changed.connect(self.changed)

    @property
    def stage(self) -> Stage:
        assert self.lesson
        return self.lesson.stages[self.index]

    @property
    def unsaved(self) -> bool:
        return self.lesson is not None and not self.document.holds(self.lesson)

    @property
    def shows_stage(self) -> bool:
        """Return whether the stage is in front, changed or not, with nothing opened over it."""
        return self.stage_document is self._tabs.session.document

    @property
    def words_only(self) -> bool:
        """Return whether a page of text stands in for the tabs."""
        page = self.lesson is not None and (self.ended or self.stage.snapshot is None)
        return page and self.shows_stage

    @property
    def shows_experiment(self) -> bool:
        return self.lesson is not None and self.shows_stage and not self.words_only

    @property
    def onward_words(self) -> str:
        more = self.lesson and self.index + 1 < len(self.lesson.stages)
        return (_("Next stage") if more else _("End of the lesson")) + " ▶"

    @property
    def on_path(self) -> bool:
        """Return whether the tab in front has the stage's experiment."""
        if not self.lesson or self.ended or not (snapshot := self.stage.snapshot):
            return False
        wanted = self._tabs.session.wanted
        return (wanted.experiment, wanted.pinned) == (snapshot.experiment, snapshot.pinned)

    @property
    def here(self) -> Position:
        if self._comparison.runs:
            return self._comparison.position(self._tabs.session.experiment)
        return self._tabs.session.position

    @property
    def place(self) -> Place:
        assert self.lesson
        staged = None if self.ended else self.stage_document  # Anything may lie under the end page.
        return Place(self.lesson, self.index, self._tabs.session.history, staged, self._quiz.on)

    def start(self, lesson: Lesson, document: Document) -> None:
        """Show a lesson's first stage. If that is only text, put the first experiment under it."""
        self.end()
        self.lesson, self.document = lesson, document
        self.started.emit()
        first = next((stage.snapshot for stage in lesson.stages if stage.snapshot), None)
        if first and not self.stage.snapshot:
            self._show(History(Version.ready_made(first)))
        self.go(0)

    def end(self) -> None:
        if self.lesson and self.stage.quiz and self._quiz.on:
            self._quiz.toggle()
        self.lesson, self.index, self.ended, self.stage_document = None, 0, False, None
        self.started.emit()
        if self._tabs.in_lesson:
            for player in self._tabs.players.values():
                player.session.captioned = player.session.challenge = None
            self._tabs.end_lesson()
            self._tabs.switch(self._front)
        self.changed.emit()

    def go(self, index: int, at_end: bool = False) -> None:
        if self.lesson and 0 <= index < len(self.lesson.stages):
            self.open_stage(self.lesson, index, at_end)

    def open_stage(self, lesson: Lesson, index: int, at_end: bool = False) -> None:
        self.arrived_at = stage = lesson.stages[index]
        history = self._tabs.session.history
        if snapshot := stage.ending if at_end else stage.snapshot:
            history = History(Version.ready_made(snapshot))
        self.return_to(Place(lesson, index, history, history.current.document, stage.quiz))
        self._asking = stage.quiz and not at_end
        self._ask()

    def return_to(self, place: Place) -> None:
        self.lesson, self.index, self.stage_document = place.lesson, place.index, None
        self.ended = self._asking = False
        self._pause()
        self.set_challenge(place.stage_document)
        if place.history is not self._tabs.session.history:
            self._show(place.history)
        if place.quiz != self._quiz.on:
            self._quiz.toggle()
        self.stage_document = place.stage_document
        self.changed.emit()

    def _show(self, history: History) -> None:
        if not self._tabs.in_lesson:
            self._front = self._tabs.model
        if snapshot := self.stage.snapshot:
            session = self._tabs.player_of(snapshot.experiment.model.name).session
            session.captioned = snapshot.experiment
        self._tabs.show_stage(history)

    def set_challenge(self, staged: Document | None) -> None:
        """Apply the stage's goal to its own document, and not to one that is opened over it."""
        if snapshot := self.stage.snapshot:
            session = self._tabs.player_of(snapshot.experiment.model.name).session
            goal = self.stage.goal
            session.challenge = (AIMS[goal.aim], staged) if goal and staged else None

    def _ask(self) -> None:
        if self._asking and not self._tabs.session.busy:
            self._asking = False
            if self.on_path and not self._quiz.question:
                self._quiz.click(1)

    def turn(self, count: int, at_end: bool = False) -> None:
        if self.ended and count <= 0:
            self.go(self.index, at_end)
        elif self.lesson and self.index + count == len(self.lesson.stages):
            self._pause()
            self.ended, self.stage_document = True, self._tabs.session.document
            self.changed.emit()
        else:
            self.go(self.index + count, at_end)

    def uncover(self) -> None:
        """Put a page of text aside."""
        self.stage_document = None
        self.changed.emit()

    def _pause(self) -> None:
        self._tabs.player.pause()
        self._comparison.pause()

    def span(self) -> tuple[Position, Position, Position]:
        """Return where the stage begins and ends, and where the run is."""
        session, last, snapshot = self._tabs.session, self.stage.until, self.stage.snapshot
        assert snapshot
        clock, first = snapshot.experiment.clock, snapshot.position
        if self._comparison.runs:
            last = min(last, clock.after(self._comparison.length * clock.per_epoch))
            first, last = clock.after(first.step), clock.after(last.step)
        elif session.scene and not session.scene.stale:
            last = min(last, session.scene.summary.end)
        return min(first, last), last, self.here

    def _is_played(self, first: Position, last: Position) -> bool:
        if self._quiz.on or self.stage.advance != "auto":
            return not self._quiz.on and self.stage.advance == "play"
        clock = self._tabs.session.experiment.clock
        far = clock.phases_done(last) - clock.phases_done(first) > MOST_PRESSES
        return far or bool(self._comparison.runs)

    @property
    def can_run(self) -> bool:
        """Return whether the rest of the stage is a stretch to be played."""
        if not self.on_path:
            return False
        first, last, here = self.span()
        return first <= here < last and self._is_played(first, last)

    def run(self) -> None:
        first, last, _here = self.span()
        if self._comparison.runs:
            self._comparison.play_to(last.step / self._tabs.session.experiment.clock.per_epoch)
        else:
            self._tabs.player.play_to(last, max((last.step - first.step) / PLAY_SECONDS, 2))

    def next_words(self) -> str | None:
        if not (self.presenting and self.on_path and self.lesson):
            return None
        _first, last, here = self.span()
        if here == last:
            return self.onward_words
        if self.can_run:
            return _("Run") + " ▶"
        words = {"sample": _("Next sample ▶"), "epoch": _("Next epoch ▶")}
        return None if self._quiz.on else words.get(self.stage.advance)

    def click(self, count: int) -> bool:
        if self.words_only:
            self.turn(count, at_end=count < 0)
            return True
        if not (self.presenting and self.on_path):
            return False
        first, last, here = self.span()
        if here == (last if count > 0 else first):
            self.turn(count, at_end=count < 0)
        elif not first <= here <= last or (self._quiz.on and count > 0):
            return False
        elif not self._is_played(first, last):
            self._move(count, first, last)
        elif count > 0 and not (self._tabs.player.playing or self._comparison.playing):
            self.run()
        else:
            self._go_to(last if count > 0 else first)
        return True

    def _move(self, count: int, first: Position, last: Position) -> None:
        clock, stride = self._tabs.session.experiment.clock, STRIDES.get(self.stage.advance)
        if not self._comparison.runs:
            self._tabs.player.move(count, stride or Stride.PHASE, last if count > 0 else first)
        elif stride is Stride.EPOCH:
            self._go_to(min(max(clock.moved(self.here, stride, count), first), last))
        else:  # A comparison shows no phases.
            self._go_to(min(max(clock.after(self.here.step + count), first), last))

    def _go_to(self, position: Position) -> None:
        if self._comparison.runs:
            self._comparison.go_to(position.step / self._tabs.session.experiment.clock.per_epoch)
        else:
            self._tabs.player.go_to(position)

    def on_screen(self, title: Words, text: Words) -> Stage:
        """Return a stage with all that is shown now. A quiz runs to the end of its step."""
        snapshot = replace(self._tabs.session.snapshot, position=self.here)
        until, unit = snapshot.position, self._tabs.player.unit
        if self._quiz.on:
            until = snapshot.experiment.clock.moved(until, Stride.STEP, 1)
        advances: dict[Stride, Advance] = {Stride.STEP: "sample", Stride.EPOCH: "epoch"}
        return Stage(title, text, snapshot, until, advances.get(unit, "auto"), self._quiz.on)
