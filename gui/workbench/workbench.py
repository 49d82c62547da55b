"""One tab: settings on the left, views in the middle and on the right, the transport below."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from gui.theme import look
from gui.widgets import boxed, column
from gui.workbench.panel import SettingsPanel
from gui.workbench.player import Player
from gui.workbench.stage import Stage
from gui.workbench.tab import Tab
from gui.workbench.transport import Transport

GAP = 8


def _splitter(orientation: Qt.Orientation, parts: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation)
    splitter.setHandleWidth(GAP)
    splitter.setChildrenCollapsible(False)
    for part in parts:
        splitter.addWidget(part)
    splitter.setSizes(list(parts.values()))
    return splitter


class Workbench(QWidget):
    def __init__(self, tab: Tab, player: Player, data: QWidget) -> None:
        super().__init__()
        self.tab, self.player, self.session = tab, player, player.session
        self.data = data
        self.panel = SettingsPanel(tab, self.session, data)
        self.stage = stage = Stage(tab, self.session, self)
        self.transport = Transport(tab, player)
        self.settings = boxed(column(self.panel, margin=3), "card")
        for slot in (stage.centre, stage.upper, stage.side):
            slot.setMinimumSize(280, 150)
        right = _splitter(Qt.Orientation.Vertical, {stage.upper: 3600, stage.side: 2300})
        across = _splitter(
            Qt.Orientation.Horizontal, {self.settings: look.px(236), stage.centre: 600, right: 500}
        )
        for place, stretch in enumerate((0, 1, 1)):
            across.setStretchFactor(place, stretch)
        self.splitters = across, right
        layout = column(across, self.transport, spacing=GAP, margin=GAP)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.session.redrawn.connect(self._draw)

    def _draw(self) -> None:
        if self.session.scene and self.isVisible():
            self.stage.present(self.session.scene)
            self.transport.present(self.session.scene)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()
