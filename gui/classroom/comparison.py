"""Pinned runs beside the current one, all at the same epoch."""

import math
import time

from PySide6.QtCore import QObject, QTimer, Signal

from gui.open_tabs import OpenTabs
from gui.plots.curves import lively_steps
from gui.workbench.session import Session
from models.run.clock import Position
from models.run.experiment import Experiment
from models.run.snapshot import Snapshot

MOST_RUNS = 4
PLAY_SECONDS = 12  # for the longest run
EPOCH_SECONDS = 0.8  # but never slower than this for one epoch


class Comparison(QObject):
    """It answers to the transport's keys as a Player does, by epochs."""

    arranged = Signal()  # runs have come, gone or changed
    moved = Signal()

    def __init__(self, tabs: OpenTabs) -> None:
        super().__init__(tabs)
        self._tabs = tabs
        self.runs: list[Session] = []  # the pinned ones, then a twin of the tab's own
        self.epochs = 0.0  # done
        self._ticked = 0.0
        self._timer = QTimer(self, interval=30)
        self._timer.timeout.connect(self._tick)
        self._shelved: dict[str, tuple[list[Experiment], float]] = {}  # of the tabs behind
        tabs.switched.connect(self._switch)
        tabs.changed.connect(self._follow)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def can_pin(self) -> bool:
        return len(self.runs) < MOST_RUNS and all(
            r.experiment != self._tabs.session.experiment for r in self.runs[:-1]
        )

    @property
    def length(self) -> int:
        """In epochs, of the run that goes on longest."""
        lengths = [
            run.experiment.clock.epoch(lively_steps(run.scene.summary))
            if run.scene and not run.scene.stale
            else run.experiment.clock.epochs
            for run in self.runs
        ]
        return max([1, *lengths])

    def pin(self) -> None:
        if not self.can_pin:
            return
        session = self._tabs.session
        if not self.runs:
            self._tabs.player.pause()
            self.epochs = session.position.step / session.experiment.clock.per_epoch
            self.runs.append(self._run(session.experiment))
        self.runs.append(self._run(session.experiment))
        self.arranged.emit()

    def unpin(self, run: Session) -> None:
        if len(self.runs) <= 2:
            self.end()
            return
        self.runs.remove(run)
        run.close()
        self.arranged.emit()

    def end(self) -> None:
        self._timer.stop()
        runs, self.runs = self.runs, []
        for run in runs:
            run.close()
        if runs:
            self.arranged.emit()

    def _switch(self) -> None:
        if self.runs:
            pinned = [run.experiment for run in self.runs[:-1]]
            self._shelved[pinned[0].model.name] = pinned, self.epochs
            self.end()
        if shelved := self._shelved.pop(self._tabs.model, None):
            pinned, self.epochs = shelved
            self.runs = [self._run(each) for each in (*pinned, self._tabs.session.experiment)]
            self.arranged.emit()

    def _run(self, experiment: Experiment) -> Session:
        snapshot = Snapshot(experiment, self._position(experiment), self._tabs.session.wanted.view)
        run = Session(self._tabs.worker, snapshot, self)
        run.redrawn.connect(self.moved)
        return run

    def _follow(self) -> None:
        experiment = self._tabs.session.experiment
        if self.runs and experiment is not self.runs[-1].experiment:
            self.runs[-1].mirror(experiment, self._position(experiment))
            self.arranged.emit()

    def _position(self, experiment: Experiment) -> Position:
        clock = experiment.clock
        step = math.floor(self.epochs * clock.per_epoch + 1e-9)
        return clock.after(min(step, clock.last_step))

    def go_to(self, epochs: float) -> None:
        self.epochs = min(max(epochs, 0), self.length)
        for run in self.runs:
            run.seek(self._position(run.experiment))
        self.moved.emit()

    def pause(self) -> None:
        self._timer.stop()
        self.moved.emit()

    def step(self, count: int = 1) -> None:
        self.pause()
        self.go_to((math.floor if count > 0 else math.ceil)(self.epochs) + count)

    def back(self) -> None:
        self.step(-1)

    def to_start(self) -> None:
        self.pause()
        self.go_to(0)

    def to_end(self) -> None:
        self.pause()
        self.go_to(self.length)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
            return
        self._ticked = time.perf_counter()
        self._timer.start()
        self.go_to(0 if self.epochs >= self.length else self.epochs)

    def _tick(self) -> None:
        if not any(run.busy for run in self.runs):
            now = time.perf_counter()
            elapsed, self._ticked = min(now - self._ticked, 0.25), now
            self.go_to(self.epochs + elapsed * max(self.length / PLAY_SECONDS, 1 / EPOCH_SECONDS))
            if self.epochs >= self.length:
                self.pause()
