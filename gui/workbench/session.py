"""Keep one tab's experiment, position and undo history. A session outlives its widgets."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from gui.exploring.view import Explore
from gui.widgets.view import AnyScene, Places, Scene
from gui.workbench.worker import Client, Delivery, Move, Request, Worker
from models.homework.checking import can_check
from models.homework.goals import Aim
from models.language import _
from models.registry import model_for
from models.run.clock import END, START, Position, Stride
from models.run.experiment import Experiment
from models.run.marks import Mark
from models.run.snapshot import MOST_PINNED, Answers, Snapshot
from models.storage.document import Document, Version
from models.storage.history import History
from models.working.focus import Focus

DIM_AFTER_MS = 120  # A quicker replay would only flicker.


class Session(QObject):
    changed = Signal()  # The experiment has changed, or has been saved.
    redrawn = Signal()  # The scene has changed.
    opened = Signal()  # Another document has come up.
    stepped = Signal()  # An undo step has been taken.
    noticed = Signal(str)
    guessed = Signal(object)  # A place on the plot has been clicked, in answer to a question.

    def __init__(self, worker: Worker, first: Snapshot, parent: QObject) -> None:
        super().__init__(parent)
        self.history = History(Version.ready_made(first))
        self.scene: AnyScene | None = None
        self.captioned: Experiment | None = None  # A lesson's caption is about this one.
        self.challenge: tuple[Aim, Document] | None = None  # A lesson sets it for that document.
        self._places: Places | None = None
        self._worker, self._client = worker, Client()
        self._client.delivered.connect(self._receive)
        self._client.failed.connect(self._fail)
        self._request: Request | None = None
        self._gesture: object = None
        self._quiz = False
        self._dimmer = QTimer(self, singleShot=True, interval=DIM_AFTER_MS)
        self._dimmer.timeout.connect(self._dim)
        self._ask()

    @property
    def wanted(self) -> Snapshot:
        """Return where the user has asked to be. The scene follows when the worker has answered."""
        return self.history.current.snapshot

    @property
    def experiment(self) -> Experiment:
        return self.wanted.experiment

    @property
    def document(self) -> Document:
        return self.history.current.document

    @property
    def aim(self) -> Aim | None:
        """Return the aim of the challenge, unless something else has been opened over it."""
        return self.challenge[0] if self.challenge and self.challenge[1] is self.document else None

    @property
    def busy(self) -> bool:
        return self._request is not None

    @property
    def position(self) -> Position:
        """Return where the next move starts. On the way to the end, that is the frame on screen."""
        scene, position = self.scene, self.wanted.position
        if scene and not scene.stale:
            return scene.frame.position if position == END else min(position, scene.summary.end)
        return self.experiment.clock.clamped(position)

    @property
    def comparing(self) -> bool:
        """Return whether pinned runs are on screen. They wait during a quiz, a check or Explore."""
        view = self.wanted.view
        checking = view.checking and view.central == "steps" and can_check(self.experiment)
        exploring = view.central == Explore.key and Explore.suits(self.experiment)
        return bool(self.wanted.pinned) and not (self._quiz or checking or exploring)

    @property
    def snapshot(self) -> Snapshot:
        """Return the state to save. A comparison's position may lie past the end of this run."""
        return self.wanted if self.comparing else replace(self.wanted, position=self.position)

    @property
    def at_end(self) -> bool:
        scene = self.scene
        return bool(scene and not scene.stale and not self.busy and scene.outcome)

    def seek(self, position: Position, transient: bool = False) -> None:
        self.amend(position=position)
        self._ask(transient)

    def move(self, count: int, unit: Stride, stop: Position | None = None) -> None:
        """Go on or back by `count` units, but not past `stop`. Idle phases are passed over."""
        stop = stop or (END if count > 0 else START)
        move, position = None, self.experiment.clock.moved(self.position, unit, count)
        if unit is Stride.PHASE:
            move, waiting = Move(self.position, count, stop), self._request and self._request.move
            if waiting and waiting.phases * count > 0:  # Quick presses go as far as slow ones.
                move = Move(waiting.origin, waiting.phases + count, stop)
        self.amend(position=min(position, stop) if count > 0 else max(position, stop))
        self._ask(move=move)

    def resume(self, version: Version) -> None:
        self._travel(partial(self.history.open, version))
        self._notice_waiting_runs()
        self.stepped.emit()

    def use(self, history: History) -> None:
        """Show another history in place of this one, as each stage of a lesson has its own."""
        self._travel(partial(setattr, self, "history", history))

    def edit(self, experiment: Experiment, gesture: object = None) -> None:
        """Change the experiment. Edits that share a `gesture`, as in a drag, are undone as one."""
        if experiment == self.experiment:
            return
        if is_new := gesture is None or gesture is not self._gesture:
            self._leave()
        source = self.wanted if is_new else self.history.previous.snapshot
        position = experiment.clock.carried(source.position, source.experiment.clock)
        old, new = source.experiment.settings.initial_weights, experiment.settings.initial_weights
        if new != old and not experiment.outgrew(source.experiment):
            position = START
        snapshot = replace(self.wanted, experiment=experiment, position=position)
        self.document.is_revealed = True
        (self._step if is_new else self.history.amend)(snapshot)
        self._switched(gesture)
        self.notice_new_weights()

    def adopt(self, experiment: Experiment) -> None:
        """Change to an experiment that can be had again, and so is not the user's own work."""
        by_hand = self.history.current.by_hand
        self.edit(experiment)
        self.history.current = replace(self.history.current, by_hand=by_hand)
        self.changed.emit()

    def _step(self, snapshot: Snapshot) -> None:
        self.history.edit(snapshot)
        self.stepped.emit()

    def notice_new_weights(self) -> None:
        """Say what became of the initial weights if the last undo step changed their shape."""
        previous = self.history.previous
        old, new = previous.snapshot.experiment, self.experiment
        if not new.outgrew(old):
            return
        before, now = (each.learner().start().weights for each in (old, new))
        if not isinstance(new.settings.initial_weights, str) and np.isin(before, now).any():
            if not np.isin(now[now != 0], before).all():
                text = _("The initial weights that still fit were kept. The new ones are random.")
                self.noticed.emit(text)
        elif previous.by_hand or not previous.document.ready_made:
            self.noticed.emit(_("The initial weights no longer fit. The new ones are random."))

    def mirror(self, experiment: Experiment, position: Position) -> None:
        """Follow another session's edit, and keep no history of it."""
        self.amend(experiment=experiment, position=position)
        self._switched()

    def pin(self, pinned: tuple[Experiment, ...]) -> None:
        if pinned != self.wanted.pinned:
            self._step(replace(self.snapshot, pinned=pinned))
            self._switched()

    def pin_another(self, run: Experiment) -> None:
        """Pin a run that is not the tab's own. The oldest pinned run makes room for it."""
        if run not in self.wanted.pinned:
            self.pin((*self.wanted.pinned, run)[-MOST_PINNED:])
            self.seek(self.experiment.clock.after(self.experiment.clock.last_step))
        if not self.comparing:
            text = _("Pinned runs: {count}. Compare shows them beside this tab's run.")
            self.noticed.emit(text.format(count=len(self.wanted.pinned)))

    def amend(self, **changes: Any) -> None:
        """Change these fields of the snapshot. No undo step is taken, and no frame is computed."""
        self.history.amend(replace(self.wanted, **changes))

    def set_quiz(self, on: bool) -> None:
        self._quiz = on
        if on:
            self.amend(view=replace(self.wanted.view, probe=None, chosen=None))
        self._switched()
        self._notice_waiting_runs()

    def _notice_waiting_runs(self) -> None:
        if self.wanted.pinned and not (self.comparing or self.captioned):
            self.noticed.emit(_("The pinned runs are kept. Compare brings them back."))

    def keep_outcome(self) -> None:
        """Hold the outcome back again, as for a class that has not seen the rehearsal."""
        self.document.is_revealed = False
        self._show()

    def show_asked(self, sample: int | None) -> None:
        self._show(asked=sample)

    def show_places(self, places: Places | None) -> None:
        if places != self._places:
            self._places = places
            self._show()

    def answer(self, answers: Answers) -> None:
        if answers != self.wanted.answers:
            self.take_step(replace(self.wanted, answers=answers))

    def mark(self, marks: tuple[Mark, ...]) -> None:
        if marks != self.wanted.view.marks:
            self.change_view({"marks": marks})

    def change_view(self, changes: dict[str, Any]) -> None:
        """Change fields of the view state as an undo step."""
        self.take_step(replace(self.wanted, view=replace(self.wanted.view, **changes)))

    def take_step(self, snapshot: Snapshot) -> None:
        """Take an undo step that leaves the run as it is."""
        self._gesture = None
        self._step(snapshot)
        self.changed.emit()
        self._show()

    def set(self, values: Mapping[str, object], gesture: object = None) -> None:
        """Change settings. If a value is not allowed, raise InputError and change nothing."""
        self.edit(self.experiment.edited(values), gesture)

    def continue_from_here(self) -> None:
        if self.aim and self.aim.at_start:
            self.noticed.emit(_("In this challenge, the weights are for you to set."))
        elif self.scene and not self.scene.stale:
            frame = self.scene.frame
            self.edit(self.experiment.continued(frame.state.weights, frame.state.step + 1))
            self.seek(START)

    def undo(self) -> None:
        if self.history.can_undo:
            self._travel(self.history.undo)

    def redo(self) -> None:
        if self.history.can_redo:
            self._travel(self.history.redo)

    def _travel(self, move: Callable[[], None]) -> None:
        document = self.document
        self._leave()
        move()
        self._switched()
        if self.document is not document:
            self.opened.emit()

    def adjust(self, **changes: Any) -> None:
        """Change these fields of the view state, and redraw."""
        was_comparing, model = self.comparing, model_for(self.wanted)
        self.amend(view=replace(self.wanted.view, **changes))
        if not issubclass(model, model_for(self.wanted)):
            self._ask()
        if self.comparing == was_comparing:
            self._show()
        else:
            self._switched()
            self._notice_waiting_runs()

    def point(self, focus: Focus | None) -> None:
        if self.scene and focus != self.scene.pointed:
            self._show(pointed=focus)

    def close(self) -> None:
        self.blockSignals(True)
        self._worker.dismiss(self._client)
        self.deleteLater()

    def _leave(self) -> None:
        """Remember a run that has ended as ended, wherever an edit may then put its end."""
        if self.at_end and self.position != START and not self.comparing:
            self.amend(position=END)

    def _switched(self, gesture: object = None) -> None:
        self._gesture = gesture
        self._ask()
        self.changed.emit()
        self._show()

    def _ask(self, transient: bool = False, move: Move | None = None) -> None:
        model, position = model_for(self.wanted), self.wanted.position
        self._request = Request(self.experiment, position, transient, self._quiz, move, model)
        self._worker.request(self._client, self._request)

    def _receive(self, delivery: Delivery) -> None:
        if self._request and delivery.answers is self._request and delivery.frame:
            self._request = None
            if not self.comparing:
                self.amend(position=delivery.frame.position)
        if delivery.frame:
            self._dimmer.stop()
            pointed = self.scene.pointed if self.scene else None
            view = self.wanted.view
            self.scene = Scene(delivery.frame, delivery.summary, view, self.experiment, pointed)
            self._show()
        elif self.scene and self.scene.frame.experiment is delivery.experiment:
            self._show(summary=delivery.summary)

    def _show(self, **changes: Any) -> None:
        if self.scene:
            if len(self.experiment.data) and self.scene.frame.experiment is self.experiment:
                summary = changes.get("summary", self.scene.summary)
                self.document.is_revealed |= bool(summary.outcome_at(self.scene.frame))
            self.scene = replace(
                self.scene,
                revealed=self.document.is_revealed,
                experiment=self.experiment,
                view=self.wanted.view,
                quiz=self._quiz,
                captioned=self.experiment is self.captioned or self.aim is not None,
                hands_on=self.aim is not None,
                places=self._places,
                answers=self.wanted.answers,
                **changes,
            )
            if self.scene.stale and not self._dimmer.isActive():
                self._dimmer.start()
            self._client.note_drawing()
            self.redrawn.emit()

    def _dim(self) -> None:
        if self.scene and self.scene.stale and not self.scene.dimmed:
            self._show(dimmed=True)

    def _fail(self, error: Exception) -> None:
        self._request = None
        raise error
