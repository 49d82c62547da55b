"""Run the models in one thread, which serves several timelines in short slices."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from models.progress import Cancelled, watching
from models.run.clock import Position
from models.run.experiment import Experiment
from models.run.learner import AnyLearner
from models.run.timeline import AnyFrame, Summary, Timeline

SLICE = 0.02  # All these times are in seconds.
PATIENCE = 0.5  # A replay this short is finished before the next edit is taken up.
DRAWING = 0.05  # Learning waits at most this long for a passing frame to be drawn.
FILM_INTERVAL = 1 / 30  # Passing frames are at least this far apart.
NEWS_INTERVAL = 0.15  # While running ahead, summaries are at least this far apart.


@dataclass(frozen=True)
class Move:
    """A move goes on or back by phases in which something happens, but not past `stop`."""

    origin: Position
    phases: int
    stop: Position

    def target(self, timeline: Timeline, asking: bool) -> Position:
        position = timeline.moved(self.origin, self.phases, asking)
        return min(position, self.stop) if self.phases > 0 else max(position, self.stop)


@dataclass(frozen=True)
class Request:
    experiment: Experiment
    position: Position
    transient: bool = False
    ahead: bool = False  # The frame should bring the next phase along.
    move: Move | None = None  # It may lead a little further than `position`.
    model: type[AnyLearner] | None = None  # It may keep more of the run than the experiment's own.

    def suits(self, timeline: Timeline | None) -> bool:
        if timeline is None or not timeline.experiment.has_run_of(self.experiment):
            return False
        return isinstance(timeline.learner, self.model or self.experiment.model)


@dataclass(frozen=True)
class Delivery:
    experiment: Experiment
    summary: Summary
    complete: bool  # The worker has nothing more to find out about this run.
    frame: AnyFrame | None = None  # It is None when there is only news of the run.
    answers: Request | None = None  # It is None for a frame that was passed on the way.


class Client(QObject):
    """A client is one timeline's line to the worker. The worker replaces only its `shown`."""

    delivered = Signal(object)
    failed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.latest: Request | None = None
        self.shown: Future[float] = Future()  # It gives the time when the last delivery was drawn.
        self.shown.set_result(0)
        self.at_rest = threading.Event()  # It is set while the window is not drawing.
        self.at_rest.set()
        self._idle = QTimer(self, singleShot=True, interval=0)  # It fires after drawing.
        self._idle.timeout.connect(self._note_shown)
        self.delivered.connect(self.note_drawing)

    def note_drawing(self) -> None:
        self.at_rest.clear()
        self._idle.start()

    def _note_shown(self) -> None:
        self.at_rest.set()
        if not (shown := self.shown).done():
            shown.set_result(time.perf_counter())


@dataclass(eq=False)
class _Job:
    """A job is the work for one client. Only the worker's thread writes its fields."""

    client: Client
    taken: Request | None = None  # This request was the last to be taken up.
    serving: Request | None = None  # It stays here until it is answered.
    timeline: Timeline | None = None
    analysis: Future[object] | None = None  # It stays until the timeline has its findings.
    sent_at: float = 0.0
    quiet_until: float = 0.0
    patient_until: float = 0.0

    @property
    def waiting(self) -> Request | None:
        latest = self.client.latest
        return None if latest is self.taken else latest

    @property
    def same_run(self) -> bool:
        waiting = self.waiting
        return bool(waiting and waiting.suits(self.timeline))

    @property
    def finishing(self) -> bool:
        return self.serving is not None and time.perf_counter() < self.patient_until

    @property
    def unfinished(self) -> bool:
        return self.timeline is not None and (not self.timeline.complete or bool(self.analysis))

    @property
    def may_interrupt(self) -> bool:
        """Return whether the window has time for something that it did not ask for.

        The last delivery must have been shown, and most of the time must go to other things.
        """
        if not self.client.shown.done():
            return False
        shown_at = self.client.shown.result()
        rest = min(shown_at - self.sent_at, 1)
        return time.perf_counter() > max(shown_at + rest, self.quiet_until)

    def serve(self, pool: ThreadPoolExecutor) -> None:
        request = self.serving
        if request and not request.suits(self.timeline):
            self.quiet_until = self.patient_until = time.perf_counter() + PATIENCE
            self.timeline = None  # This frees the old history first.
            self.timeline = Timeline(request.experiment, model=request.model)
            self.analysis = pool.submit(self._analyse, self.timeline)
            wait([self.analysis], SLICE)
        assert self.timeline
        if request and request.experiment is not self.timeline.experiment:
            self.timeline.follow(request.experiment)
        if self.analysis and self.analysis.done():
            self.timeline.findings, self.analysis = self.analysis.result(), None
        if request:
            self._seek(self.timeline, request)
        else:
            self._run_ahead(self.timeline)

    def _seek(self, timeline: Timeline, request: Request) -> None:
        position = timeline.approach(request.position, SLICE / 2)
        arrived, began = position == request.position, time.perf_counter()
        if arrived and request.move:
            position = request.move.target(timeline, request.ahead)
        if arrived or self.may_interrupt:
            frame = timeline.seek(position, request.transient or not arrived)
            frame = timeline.looking_ahead(frame) if arrived and request.ahead else frame
            self.sent_at, self.quiet_until = began, began + FILM_INTERVAL
            self.serving = None if arrived else request
            self._deliver(timeline, frame, to=request if arrived else None)
            if not arrived:  # Learning meanwhile would slow the drawing many times over.
                wait([self.client.shown], DRAWING)

    def _run_ahead(self, timeline: Timeline) -> None:
        self.client.at_rest.wait(DRAWING)  # Nobody waits for this work, so drawing goes first.
        timeline.run_ahead(SLICE / 2)
        if self.analysis and timeline.complete:
            wait([self.analysis], SLICE)
        if not self.unfinished or self.may_interrupt:
            self.sent_at = time.perf_counter()
            self.quiet_until = self.sent_at + NEWS_INTERVAL
            self._deliver(timeline, frame=None, to=None)

    def _deliver(self, timeline: Timeline, frame: AnyFrame | None, to: Request | None) -> None:
        delivery = Delivery(timeline.experiment, timeline.summary(), not self.unfinished, frame, to)
        self.client.shown = Future()
        self.client.delivered.emit(delivery)

    def _analyse(self, timeline: Timeline) -> object:
        def check(_share: float) -> None:
            if self.timeline is not timeline:
                raise Cancelled

        with watching(check):
            return timeline.learner.analyse_data()


class Worker(QThread):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: list[_Job] = []  # Both lists are guarded by `_wake`.
        self._dismissed: list[_Job] = []
        self._wake = threading.Condition()
        self._pool = ThreadPoolExecutor(2)  # A slow one must not hold up the frames.

    def request(self, client: Client, request: Request) -> None:
        with self._wake:
            client.latest = request
            self._jobs.insert(0, self._take_job(client))
            self._wake.notify()

    def dismiss(self, client: Client) -> None:
        """Stop serving a client. It is deleted in its own thread, once the worker has let go."""
        with self._wake:
            client.setParent(self)
            self._dismissed.append(self._take_job(client))
            self._wake.notify()

    def stop(self) -> None:
        self.requestInterruption()
        with self._wake:
            self._wake.notify()
        self.wait()
        self._pool.shutdown()

    def run(self) -> None:
        while job := self._next_job():
            try:
                with watching(partial(self._check, job)):
                    job.serve(self._pool)
            except Cancelled:
                continue
            except Exception as error:
                job.serving = job.timeline = None
                job.client.failed.emit(error)
        for job in self._jobs + self._dismissed:
            job.timeline = None  # This cancels its analysis.

    def _take_job(self, client: Client) -> _Job:
        job = next((job for job in self._jobs if job.client is client), _Job(client))
        if job in self._jobs:
            self._jobs.remove(job)
        return job

    def _next_job(self) -> _Job | None:
        """Wait for a job. Seeks come first, in turn; after them the latest timeline runs ahead."""
        with self._wake:
            while not self.isInterruptionRequested():
                while self._dismissed:
                    self._dismissed[-1].timeline = None
                    self._dismissed.pop().client.deleteLater()
                for job in self._jobs:
                    if job.waiting and (job.same_run or not job.finishing):
                        job.serving = job.taken = job.waiting
                seeking = [job for job in self._jobs if job.serving]
                if len(seeking) > 1:
                    self._jobs.append(self._take_job(seeking[0].client))
                if due := seeking or [job for job in self._jobs if job.unfinished]:
                    return due[0]
                self._wake.wait()
        return None

    def _check(self, job: _Job, _share: float) -> None:
        """Cancel a long computation from within, if its result is no longer wanted."""
        superseded = job.waiting and not job.same_run and not job.finishing
        if superseded or self.isInterruptionRequested():
            raise Cancelled
