"""The thread that runs the models. It serves several timelines, in short slices."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QThread, Signal

from models.progress import Cancelled, watching
from models.run.clock import Position
from models.run.experiment import Experiment
from models.run.timeline import AnyFrame, Summary, Timeline

SLICE = 0.02  # seconds
PATIENCE = 0.5  # a replay this short is finished before the next edit is taken up
DUTY = 3  # times as long for learning as for a passing frame
NEWS_INTERVAL = 0.15  # between summaries while running ahead


@dataclass(frozen=True)
class Request:
    experiment: Experiment
    position: Position
    hurried: bool = False


@dataclass(frozen=True)
class Delivery:
    experiment: Experiment
    summary: Summary
    complete: bool  # the worker has nothing more to find out about this run
    frame: AnyFrame | None = None  # None: only news of the run
    answers: Request | None = None  # None for a frame that was passed on the way


class Client(QObject):
    """One timeline's line to the worker. Call `Worker.drawn` after each frame."""

    delivered = Signal(object)
    failed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.waiting: Request | None = None  # shared, under the worker's lock
        self.in_flight = False
        self.sent = 0.0
        self.serving: Request | None = None  # the rest is the worker's alone
        self.timeline: Timeline | None = None
        self.quiet_until = 0.0
        self.patient_until = 0.0
        self.study: Future[object] | None = None  # until its findings are in the timeline


class Worker(QThread):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._clients: list[Client] = []
        self._dismissed: list[Client] = []
        self._wake = threading.Condition()
        self._studies = ThreadPoolExecutor(2)  # a slow one must not hold up the frames

    def request(self, client: Client, request: Request) -> None:
        with self._wake:
            client.waiting = request
            self._clients = [client, *(other for other in self._clients if other is not client)]
            self._wake.notify()

    def drawn(self, client: Client) -> None:
        """On the way to a far position, most of the time goes to learning and not to drawing."""
        now = time.perf_counter()
        client.quiet_until = now + min(DUTY * (now - client.sent), 1)
        client.in_flight = False

    def dismiss(self, client: Client) -> None:
        """The client is deleted in its own thread, once the worker has let go of it."""
        with self._wake:
            client.setParent(self)
            self._dismissed.append(client)
            self._wake.notify()
            self._clients = [other for other in self._clients if other is not client]

    def stop(self) -> None:
        self.requestInterruption()
        with self._wake:
            self._wake.notify()
        self.wait()
        for client in self._clients:
            client.timeline = None
        self._studies.shutdown()

    def run(self) -> None:
        while client := self._next_client():
            try:
                with watching(partial(self._check, client)):
                    self._serve(client)
            except Cancelled:
                continue
            except Exception as error:
                client.serving = client.timeline = None
                client.failed.emit(error)

    def _next_client(self) -> Client | None:
        """Seeks come first, and take turns. Otherwise the timeline last used runs ahead."""
        with self._wake:
            while not self.isInterruptionRequested():
                while self._dismissed:
                    self._dismissed[-1].timeline = None
                    self._dismissed.pop().deleteLater()
                for client in self._clients:
                    if client.waiting and (_same_run(client) or not _finishing(client)):
                        client.serving, client.waiting = client.waiting, None
                seeking = [client for client in self._clients if client.serving]
                if len(seeking) > 1:
                    self._clients = [c for c in self._clients if c is not seeking[0]] + seeking[:1]
                if due := seeking or list(filter(_unfinished, self._clients)):
                    return due[0]
                self._wake.wait()
        return None

    def _check(self, client: Client, _share: float) -> None:
        """Called from within long computations."""
        superseded = client.waiting and not _same_run(client) and not _finishing(client)
        if superseded or self.isInterruptionRequested():
            raise Cancelled

    def _serve(self, client: Client) -> None:
        request = client.serving
        if request and (
            not client.timeline or client.timeline.experiment is not request.experiment
        ):
            client.quiet_until = client.patient_until = time.perf_counter() + PATIENCE
            client.timeline = None  # frees the old history first
            client.timeline = Timeline(request.experiment)
            client.study = self._studies.submit(_study, client, client.timeline)
            wait([client.study], SLICE)
        assert client.timeline
        if client.study and client.study.done():
            client.timeline.findings, client.study = client.study.result(), None
        if request:
            self._seek(client, client.timeline, request)
        else:
            self._run_ahead(client, client.timeline)

    def _seek(self, client: Client, timeline: Timeline, request: Request) -> None:
        position = timeline.approach(request.position, SLICE)
        arrived, began = position == request.position, time.perf_counter()
        if not arrived and (client.in_flight or began < client.quiet_until):
            return
        frame, client.sent = timeline.seek(position, request.hurried or not arrived), began
        client.in_flight, client.serving = True, None if arrived else request
        answers = request if arrived else None
        _deliver(client, timeline, frame, answers)

    def _run_ahead(self, client: Client, timeline: Timeline) -> None:
        timeline.run_ahead(SLICE / 2)
        if client.study and timeline.complete:
            wait([client.study], SLICE)
        if not _unfinished(client) or time.perf_counter() > client.quiet_until:
            client.quiet_until = time.perf_counter() + NEWS_INTERVAL
            _deliver(client, timeline)


def _deliver(
    client: Client,
    timeline: Timeline,
    frame: AnyFrame | None = None,
    answers: Request | None = None,
) -> None:
    complete = not _unfinished(client)
    client.delivered.emit(
        Delivery(timeline.experiment, timeline.summary(), complete, frame, answers)
    )


def _study(client: Client, timeline: Timeline) -> object:
    def check(_share: float) -> None:
        if client.timeline is not timeline:
            raise Cancelled

    with watching(check):
        return timeline.learner.study()


def _same_run(client: Client) -> bool:
    waiting, timeline = client.waiting, client.timeline
    return bool(waiting and timeline and waiting.experiment is timeline.experiment)


def _finishing(client: Client) -> bool:
    return client.serving is not None and time.perf_counter() < client.patient_until


def _unfinished(client: Client) -> bool:
    return client.timeline is not None and (not client.timeline.complete or bool(client.study))
