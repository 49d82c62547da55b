"""The open experiments, one for each tab, and which of them is in front. It has no widgets."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from gui.mlp.tab import TAB as MLP
from gui.perceptron.tab import TAB as PERCEPTRON
from gui.som.tab import TAB as SOM
from gui.workbench.player import Guide, Player
from gui.workbench.session import Session
from gui.workbench.worker import Worker
from models.data.dataset import Dataset
from models.examples import examples_of
from models.registry import MODELS
from models.run.experiment import Experiment
from models.run.snapshot import Snapshot
from models.storage.document import Version
from models.storage.history import History, Work

TABS = {tab.model: tab for tab in (PERCEPTRON, SOM, MLP)}


class OpenTabs(QObject):
    switched = Signal()
    changed = Signal()  # the front experiment, or what is saved of it
    redrawn = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.worker.start()
        self.model = next(iter(TABS))
        self.players: dict[str, Player] = {}
        self.quiz = False
        self.guides: list[Guide] = []

    def player_of(self, model: str) -> Player:
        if model not in self.players:
            session = Session(self.worker, examples_of(model)[0].open(), self)
            session.changed.connect(self.changed)
            session.redrawn.connect(self.redrawn)
            self.players[model] = Player(session, self.guides)
            session.set_quiz(self.quiz)
        return self.players[model]

    @property
    def player(self) -> Player:
        return self.player_of(self.model)

    @property
    def session(self) -> Session:
        return self.player.session

    def set_quiz(self, on: bool) -> None:
        self.quiz = on
        for player in self.players.values():
            player.pause()
            player.session.set_quiz(on)

    def switch(self, model: str) -> None:
        if model != self.model:
            self.player.pause()
            self.model = model
            self.switched.emit()
            self.changed.emit()

    def open(self, snapshot: Snapshot) -> None:
        """Something ready-made, such as an example."""
        self.switch(snapshot.experiment.model.name)
        self.session.open(snapshot)

    def resume(self, version: Version) -> None:
        self.switch(version.snapshot.experiment.model.name)
        self.session.resume(version)

    def send_data(self, model: str) -> None:
        """Raises InputError if that model cannot learn from the front tab's data."""
        source = self.session.experiment
        shared = source.settings.declared().keys() & MODELS[model].defaults.declared().keys()
        values = {
            key: getattr(source.settings, key)
            for key in shared & {"scaling", "positive", "hold_out"}
        }
        snapshot = Snapshot(Experiment.of(MODELS[model], source.source, values))
        self.resume(self.session.history.current.derived(snapshot))

    def start_blank(self) -> None:
        data = Dataset.of(np.zeros((0, 2)))
        if MODELS[self.model].defaults.needs_labels:
            data = data.labelled([], (1, -1))
        self.open(Snapshot(Experiment.of(MODELS[self.model], data)))

    def histories(self) -> list[History]:
        return [player.session.history for player in self.players.values()]

    def unsaved(self) -> list[Work]:
        return [work for history in self.histories() for work in history.unsaved()]

    def close(self) -> None:
        for player in self.players.values():
            player.pause()
        self.worker.stop()
