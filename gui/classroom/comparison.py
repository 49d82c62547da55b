"""Keep the pinned runs and the current one at the same epoch."""

import math
import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from gui.open_tabs import OpenTabs
from gui.plots.curves import active_steps
from gui.widgets.view import AnyScene
from gui.workbench.session import Session
from models.run.clock import END, Position
from models.run.experiment import Experiment
from models.run.snapshot import MOST_PINNED, Snapshot

PLAY_SECONDS = 12  # Playing the longest run takes this long.
EPOCH_SECONDS = 0.8  # Playing one epoch takes no longer than this.


def _length_of(run: Session) -> int:
    clock, scene = run.experiment.clock, run.scene
    return clock.epoch(active_steps(scene.summary)) if scene and not scene.stale else clock.epochs


class Comparison(QObject):
    """A comparison follows the front tab's pinned runs, and is moved as a Player is."""

    arranged = Signal()  # Runs have come, gone or changed.
    moved = Signal()

    def __init__(self, tabs: OpenTabs) -> None:
        super().__init__(tabs)
        self._tabs = tabs
        self.runs: list[Session] = []  # The pinned runs come first, then a copy of the tab's own.
        self.epochs = 0.0  # It counts the epochs that are done.
        self._ticked = self._goal = 0.0
        self._document: object = None
        self._timer = QTimer(self, interval=30)
        self._timer.timeout.connect(self._tick)
        tabs.switched.connect(self._follow)
        tabs.changed.connect(self._follow)
        tabs.redrawn.connect(self._share_view)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def can_pin(self) -> bool:
        wanted = self._tabs.session.wanted
        return len(wanted.pinned) < MOST_PINNED and wanted.experiment not in wanted.pinned

    @property
    def scenes(self) -> list[AnyScene]:
        """Return each run's scene under the tab's view state, or nothing until all have one."""
        session = self._tabs.session
        view, captioned = session.wanted.view, session.experiment is session.captioned
        shown = partial(
            replace, view=view, captioned=captioned, revealed=session.document.is_revealed
        )
        scenes = [shown(run.scene) for run in self.runs if run.scene]
        return scenes if len(scenes) == len(self.runs) else []

    @property
    def length(self) -> int:
        """Return the number of epochs of the longest run."""
        return max([1, *map(_length_of, self.runs)])

    def pin(self) -> None:
        if self.can_pin:
            self._tabs.player.pause()
            session = self._tabs.session
            session.pin((*session.wanted.pinned, session.experiment))

    def unpin(self, place: int) -> None:
        pinned = self._tabs.session.wanted.pinned
        self._tabs.session.pin(pinned[:place] + pinned[place + 1 :])

    def end(self) -> None:
        self._tabs.session.pin(())

    def close(self) -> None:
        self._timer.stop()
        runs, self.runs = self.runs, []
        for run in runs:
            run.close()

    def _follow(self) -> None:
        session, before = self._tabs.session, [run.experiment for run in self.runs]
        wanted = session.wanted
        experiments = [*wanted.pinned, wanted.experiment] if session.comparing else []
        opened, self._document = session.document is not self._document, session.document
        if not (before or experiments) or (before == experiments and not opened):
            return
        if opened or not before:
            self._timer.stop()
            clock = wanted.experiment.clock
            position = session.position if wanted.position == END else wanted.position
            self.epochs = min(position.step, clock.last_step) / clock.per_epoch
        if before and before[:-1] == experiments[:-1] and not opened:
            self.runs[-1].mirror(wanted.experiment, self.position(wanted.experiment))
        else:
            self.close()
            self.runs = [self._run(experiment) for experiment in experiments]
        self.arranged.emit()

    def _run(self, experiment: Experiment) -> Session:
        first = Snapshot(experiment, self.position(experiment), self._tabs.session.wanted.view)
        run = Session(self._tabs.worker, first, self)
        run.redrawn.connect(self._redrawn)
        return run

    def _share_view(self) -> None:
        """Tell the runs what is shown of them, as some views need more of a run than others."""
        view = self._tabs.session.wanted.view
        for run in self.runs:
            if (run.wanted.view.layers, run.wanted.view.compared) != (view.layers, view.compared):
                run.adjust(layers=view.layers, compared=view.compared)
        self.moved.emit()

    def _redrawn(self) -> None:
        self._tabs.session.document.is_revealed |= any(run.at_end for run in self.runs)
        self.moved.emit()

    def position(self, experiment: Experiment) -> Position:
        return experiment.clock.after_epochs(self.epochs)

    def go_to(self, epochs: float) -> None:
        self._timer.stop()
        self._seek(epochs)

    def _seek(self, epochs: float) -> None:
        self.epochs = min(max(epochs, 0), self.length)
        for run in self.runs:
            run.seek(self.position(run.experiment))
        if self.runs:
            self._tabs.session.amend(position=self.position(self._tabs.session.experiment))
        self.moved.emit()

    def pause(self) -> None:
        self._timer.stop()
        self.moved.emit()

    def step(self, count: int = 1) -> None:
        if not any(guide.click(count) for guide in self._tabs.guides):
            self.go_to((math.floor if count > 0 else math.ceil)(self.epochs) + count)

    def back(self) -> None:
        self.step(-1)

    def to_start(self) -> None:
        self.go_to(0)

    def to_end(self) -> None:
        self.go_to(self.length)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
            return
        self.go_to(0 if self.epochs >= self.length else self.epochs)
        self.play_to(math.inf)

    def play_to(self, epochs: float) -> None:
        self._ticked, self._goal = time.perf_counter(), epochs
        self._timer.start()
        self.moved.emit()

    def _tick(self) -> None:
        if not any(run.busy for run in self.runs):
            now = time.perf_counter()
            elapsed, self._ticked = min(now - self._ticked, 0.25), now
            goal = min(self._goal, self.length)
            speed = max(goal / PLAY_SECONDS, 1 / EPOCH_SECONDS)
            self._seek(min(self.epochs + elapsed * speed, goal))
            if self.epochs >= goal:
                self.pause()
