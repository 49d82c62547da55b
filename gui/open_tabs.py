"""Keep the open experiment of each tab, and which tab is in front. There are no widgets here."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from gui.mlp.tab import TAB as MLP
from gui.perceptron.tab import TAB as PERCEPTRON
from gui.som.tab import TAB as SOM
from gui.workbench.player import Guide, Player
from gui.workbench.session import Session
from gui.workbench.worker import Worker
from models.commands.starting import map_scaling, starting_settings, starting_view
from models.data.dataset import Dataset
from models.examples import examples_of
from models.registry import MODELS
from models.run.clock import Stride
from models.run.experiment import Experiment
from models.run.snapshot import Snapshot
from models.storage.document import Version
from models.storage.history import History, Location, Work

TABS = {tab.model: tab for tab in (PERCEPTRON, SOM, MLP)}


class OpenTabs(QObject):
    switched = Signal()
    changed = Signal()  # The front experiment has changed, or has been saved.
    redrawn = Signal()
    stepped = Signal()  # A tab has taken an undo step.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.worker.start()
        self.model = next(iter(TABS))
        self.players: dict[str, Player] = {}
        self.quiz = False
        self.guides: list[Guide] = []
        self._own: dict[str, History] = {}  # The tabs had these before the lesson began.
        self._left: list[History] = []  # These stages were changed and then left.

    def player_of(self, model: str) -> Player:
        if model not in self.players:
            name, example = next(iter(examples_of(model).items()))
            session = Session(self.worker, example.open(), self)
            session.document.example = name
            session.set_quiz(self.quiz)
            session.changed.connect(self.changed)
            session.redrawn.connect(self.redrawn)
            session.stepped.connect(self.stepped)
            self.players[model] = Player(session, self.guides)
        return self.players[model]

    @property
    def player(self) -> Player:
        return self.player_of(self.model)

    @property
    def session(self) -> Session:
        return self.player.session

    def set_quiz(self, on: bool) -> None:
        self.quiz = on
        for player in list(self.players.values()):
            player.pause()
            player.session.set_quiz(on)

    def switch(self, model: str) -> None:
        if model != self.model:
            self.player.pause()
            self.model = model
            self.switched.emit()
            self.changed.emit()

    def open(self, snapshot: Snapshot) -> None:
        self.resume(Version.ready_made(snapshot))

    def open_example(self, name: str) -> None:
        self.resume(Version.of_example(name))
        self.player.set_unit(Stride.PHASE)

    def resume(self, version: Version) -> None:
        self.switch(version.snapshot.experiment.model.name)
        self.session.resume(version)

    def send_data(self, model: str) -> None:
        """Open the front tab's data in another model. Raise InputError if it cannot use them."""
        source = self.session.experiment
        shared = source.settings.declared().keys() & MODELS[model].defaults.declared().keys()
        keys = shared & {"scaling", "positive", "hold_out"}
        values = {key: getattr(source.settings, key) for key in keys}
        if source.data.targets is not None and MODELS[model].defaults.takes_targets:
            values |= starting_settings(model, source.data, {})
        if model == "som" and source.data.is_real and source.settings.scaling == "none":
            values["scaling"] = map_scaling(source.data)
        experiment = Experiment.of(MODELS[model], source.source, values)
        snapshot = Snapshot(experiment, view=starting_view(experiment))
        self.resume(self.session.history.current.derived(snapshot))

    def start_blank(self) -> None:
        data = Dataset.of(np.zeros((0, 2)))
        if MODELS[self.model].defaults.needs_labels:
            data = data.labelled([], (1, -1))
        self.open(Snapshot(Experiment.of(MODELS[self.model], data)))

    def show_stage(self, history: History) -> None:
        """Show a stage of a lesson in its tab. The tab's own work waits until the lesson ends."""
        self.switch(history.current.snapshot.experiment.model.name)
        leaving = self.session.history
        own = self._own.setdefault(self.model, leaving)
        if leaving is not own and (leaving.can_undo or leaving.can_redo):
            self._left.append(leaving)
        self._left = [each for each in self._left if each is not history]
        self.session.use(history)

    @property
    def in_lesson(self) -> bool:
        return bool(self._own)

    def end_lesson(self) -> None:
        """Give each tab its own work back, with its undo history."""
        own, self._own, self._left = self._own, {}, []
        for model, history in own.items():
            self.players[model].session.use(history)

    def histories(self) -> dict[History, Location]:
        found = {player.session.history: Location.SHOWN for player in self.players.values()}
        found |= dict.fromkeys(self._left, Location.OPENED_OVER)
        return found | {h: Location.SET_ASIDE for h in self._own.values() if h not in found}

    def unsaved(self, of_lesson: bool = False) -> list[Work]:
        """List what closing would lose, or with `of_lesson` what ending the lesson would."""
        histories = self.histories()
        for model, player in self.players.items() if of_lesson else ():
            del histories[self._own.get(model, player.session.history)]
        return [work for history, where in histories.items() for work in history.unsaved(where)]

    def close(self) -> None:
        for player in self.players.values():
            player.pause()
        self.worker.stop()
