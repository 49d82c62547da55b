"""Define what a view is given, and what it can ask for. Views need no main window."""

import time
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, cast

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from gui.widgets.background import Task
from gui.widgets.motion import Animator, Motion
from models.numeric import Floats, Ints
from models.registry import diagnoses_of
from models.run.diagnosis import Diagnosis
from models.run.experiment import Experiment
from models.run.snapshot import Answers, ViewState
from models.run.timeline import AnyFrame, Outcome, Summary
from models.working.focus import Focus, Kind

FrameT = TypeVar("FrameT", bound=AnyFrame)
FIRST_HORIZON = 5  # At first, an audience sees room for this many epochs.


class Places(NamedTuple):
    """A lesson asks for a place on the data plane."""

    guessed: tuple[float, ...] = ()  # It is on the plot's axes.
    right: tuple[float, ...] = ()  # It is an input in the data's units, once it has been revealed.


@dataclass(frozen=True)
class Scene(Generic[FrameT]):
    frame: FrameT
    summary: Summary
    view: ViewState
    experiment: Experiment  # It has the latest edit, which the frame may not have yet.
    pointed: Focus | None = None
    dimmed: bool = False  # The frame has been stale for long enough to show that.
    quiz: bool = False  # Nothing on screen may give away a phase that is still to come.
    captioned: bool = False  # A lesson's caption explains the run, so no advice is given.
    revealed: bool = True  # The outcome may be told before the run has reached it.
    asked: int | None = None  # A question is about this sample, whose step has not begun.
    places: Places | None = None
    hands_on: bool = False  # A challenge needs the views' tools, even when presenting.
    answers: Answers = field(default_factory=dict)
    motion: Motion | None = None  # The picture is still on its way to the frame.

    @property
    def drawn(self) -> FrameT:
        """Return the frame to take places from. Never print its weights, which may be in motion."""
        return cast(FrameT, self.motion.placed(self.frame)) if self.motion else self.frame

    @property
    def sample(self) -> int | None:
        """Return the sample to mark as the input."""
        return self.frame.sample if self.asked is None else self.asked

    @property
    def stale(self) -> bool:
        return self.experiment is not self.frame.experiment

    @property
    def outcome(self) -> Outcome | None:
        """Return how the run ended, once the frame is its last."""
        return self.summary.outcome_at(self.frame)

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        return diagnoses_of(self.frame, self.summary, advising=self.revealed and not self.captioned)

    @property
    def probe(self) -> Floats | None:
        """Return the input that is being tried, in the model's units."""
        probe, experiment = self.view.probe, self.frame.experiment
        if probe is None or self.quiz or len(probe) != len(experiment.data.features):
            return None
        with np.errstate(all="ignore"):
            return np.clip(experiment.scaled.from_raw(np.array(probe)), -1e150, 1e150)

    @property
    def marked_samples(self) -> Ints:
        """Return the samples in the confusion matrix's chosen cell. Test rows are numbered last."""
        frame, cell, rows = self.frame, self.view.cell, self.view.results
        if cell is None or self.quiz or self.stale:
            return frame.samples[:0]
        if rows == "test" and frame.test:
            return frame.test.in_cell(*cell) + len(frame.learner.x)
        return frame.training.in_cell(*cell) if rows == "training" else frame.samples[:0]

    def without_future(self) -> "Scene[FrameT]":
        """Return the scene with nothing of the run after the frame. Its end doubles as needed."""
        if self.outcome:
            return self
        summary, clock, step = self.summary, self.frame.learner.clock, self.frame.state.step
        epochs, past = FIRST_HORIZON, slice(summary.steps.searchsorted(step, "right"))
        kept = bisect_right(summary.checkpoints, step, key=attrgetter("step"))
        while epochs < self.frame.epoch:
            epochs *= 2
        so_far = replace(
            summary,
            computed=step,
            end=clock.after_epochs(epochs),
            outcome=None,
            steps=summary.steps[past],
            curves={name: values[past] for name, values in summary.curves.items()},
            checkpoints=summary.checkpoints[:kept],
            still_from=None,
        )
        return replace(self, summary=so_far)

    def focused(self, kind: Kind, count: int) -> int | None:
        """Return which of `count` samples, nodes or weights is pointed at, or else chosen."""
        if self.quiz:
            return None
        marks = (focus for focus in (self.pointed, self.view.chosen) if focus)
        return next((f.index for f in marks if f.kind == kind and f.index < count), None)


AnyScene = Scene[AnyFrame]


class PlotState(NamedTuple):
    """This is how the user left a plot. It is not saved, but outlasts a change of language."""

    experiment: Experiment  # The plot showed this experiment.
    corners: Floats
    tool: Any = None


class View(QWidget, Generic[FrameT]):
    key: ClassVar[str]
    title: ClassVar[str]
    quiz_safe: ClassVar[bool] = False  # The view keeps a quiz's answers to itself.
    alone = False  # The view now wants the room of the other views too.
    wide: ClassVar[bool] = False  # In the centre, the view wants the whole width.
    animates: ClassVar[bool] = False  # The view takes its places from `scene.drawn`.
    follows_run: ClassVar[bool] = True  # If not, it can be neither compared nor filmed.

    pointed = Signal(object)  # It sends a Focus, or None.
    adjusted = Signal(object)  # It sends the fields of the ViewState that should change.
    edited = Signal(object, object)  # It sends an Experiment, and the gesture that made it.
    answered = Signal(object)  # It sends the student's Answers.
    sought = Signal(object)  # It sends a Position.
    pinned = Signal(object)  # It sends an Experiment to compare with.
    drawn = Signal(object)  # It is like `adjusted`, but the change can be undone.
    guessed = Signal(object)  # It sends a place on the plot.
    refused = Signal(str)  # It says why an edit was not made.

    scene: Scene[FrameT]

    def __init__(self) -> None:
        super().__init__()
        self.is_large = True  # It is False in the small side slot.
        self.interactive = True  # It is False where the view is only looked at.
        self._due = self._drawing = False
        self._animator = Animator(self.redraw, self)

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return True

    @property
    def exported(self) -> bool:
        """Return whether the view is drawn for a picture, and so must be complete at once."""
        return self.window().testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)

    @property
    def marker_scale(self) -> float:
        return 1 if self.is_large else 0.65

    @property
    def takes_input(self) -> bool:
        """Return whether the view's buttons and its pen work, as they do when it is presented."""
        return (self.interactive or self.is_large) and not self.exported

    @property
    def is_at_hand(self) -> bool:
        """Return whether the view takes drags that explore it, which work when presenting too."""
        return self.interactive or (self.is_large and not (self.exported or self.scene.captioned))

    def present(self, scene: Scene[FrameT]) -> None:
        """Draw the scene. A hidden view waits with that until it is shown."""
        self._due, Task.drawn_at = not self.isVisible(), time.perf_counter()
        self.scene = self._timed(scene) if self.animates and not self.exported else scene
        if not self._due and not self._drawing:
            self._drawing = True
            try:
                with np.errstate(all="ignore"):  # A diverged run is drawn too.
                    self.draw()
            finally:
                self._drawing = False

    def _timed(self, scene: Scene[FrameT]) -> Scene[FrameT]:
        motion = None if self._due else self._animator.motion_to(scene.frame)
        if motion and self.shows_motion(motion):
            self._animator.timer.start()
            return replace(scene, motion=motion)
        self._animator.timer.stop()
        return replace(scene, motion=None) if scene.motion else scene

    def shows_motion(self, motion: Motion) -> bool:
        return self.animates and motion.moves_weights

    def redraw(self) -> None:
        if hasattr(self, "scene"):
            self.present(self.scene)

    def draw(self) -> None:
        raise NotImplementedError

    def tables(self) -> list[str]:
        """Name the tables that hold what the view shows, as `export --table` names them."""
        return [self.key]

    def plot_state(self) -> PlotState | None:
        return None

    def resume(self, plot_state: PlotState) -> None:
        """Take over the zoom and the tool of the view that this one replaces, before drawing."""
        raise NotImplementedError

    def overflow(self) -> int:
        """Return how many more pixels across would show the whole view."""
        return 0

    def spare_height(self) -> int:
        """Return the pixels that a table leaves empty, or a negative number if it needs more."""
        return 0

    def adjust(self, **changes: object) -> None:
        """Ask for these changes alone, since the rest of this view's scene may be out of date."""
        self.adjusted.emit(changes)

    def choose(self, focus: Focus | None) -> None:
        self.adjust(chosen=None if focus == self.scene.view.chosen else focus)

    def hideEvent(self, event: QHideEvent) -> None:
        self._animator.forget()

    def showEvent(self, event: QShowEvent) -> None:
        if self._due:
            self.present(self.scene)
