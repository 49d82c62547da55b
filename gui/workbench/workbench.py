"""One tab: settings on the left, views in the middle and on the right, the transport below."""

import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from gui.widgets.controls import boxed, column
from gui.widgets.theme import look
from gui.workbench.panel import SettingsPanel
from gui.workbench.pen import Pen
from gui.workbench.player import Player
from gui.workbench.presenter import PresenterTools
from gui.workbench.slots import Slots
from gui.workbench.tab import Tab
from gui.workbench.transport import Transport

GAP = 8
READING_TIME = 1 / 3  # seconds; in fast play, text and the small view change no oftener


def _splitter(orientation: Qt.Orientation, parts: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation)
    splitter.setHandleWidth(GAP)
    splitter.setChildrenCollapsible(False)
    for part in parts:
        splitter.addWidget(part)
    splitter.setSizes(list(parts.values()))
    return splitter


class Workbench(QWidget):
    """`data` goes on top of the settings, and `quiz` takes the small view's place in a quiz."""

    def __init__(
        self, tab: Tab, player: Player, data: QWidget, quiz: QWidget, presenting: bool
    ) -> None:
        super().__init__()
        self.tab, self.player, self.session = tab, player, player.session
        self.data, self.quiz, self.presenting = data, quiz, presenting
        self._guest: QWidget | None = None
        self.panel = SettingsPanel(self.session, data)
        self.slots = slots = Slots(tab, self.session, presenting, self)
        self.settings = boxed(column(self.panel, margin=3), "card")
        self.pen = Pen(self.session, self)
        self.tools = PresenterTools(tab, self.session, slots, self.pen, self.settings)
        self.tools.setParent(self)
        self.tools.setVisible(presenting)
        self.transport = Transport(tab, player, self.tools if presenting else None)
        for slot in (slots.centre, slots.upper, slots.side):
            slot.setMinimumSize(280, 130)
        right = _splitter(
            Qt.Orientation.Vertical, {slots.upper: 3600, slots.side: 2300, quiz: 2300}
        )
        self._views = _splitter(Qt.Orientation.Horizontal, {slots.centre: 5450, right: 4550})
        if presenting:
            self._views.insertWidget(1, slots.side)
            slots.side.hide()
            data.hide()
        self._shape: object = None
        self._state: object = None
        self._read_until = 0.0
        self._middle = boxed(column(self._views))
        across = _splitter(
            Qt.Orientation.Horizontal, {self.settings: look.px(236), self._middle: 1100}
        )
        across.setStretchFactor(0, 0)
        across.setStretchFactor(1, 1)
        self.splitters = across, right, self._views
        layout = column(across, self.transport, spacing=GAP, margin=GAP)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.settings.setVisible(not presenting)
        quiz.hide()
        self.session.redrawn.connect(self._draw)
        self.pen.changed.connect(self._draw)

    @property
    def guest(self) -> QWidget | None:
        return self._guest

    def host(self, guest: QWidget | None) -> None:
        """Shows `guest` in place of the views and the transport; None brings them back."""
        if self._guest:
            self._guest.hide()
            self._guest.deleteLater()
        self._guest, layout = guest, self._middle.layout()
        self._views.setVisible(guest is None)
        self.transport.setVisible(guest is None)
        if guest and layout:
            layout.addWidget(guest)
        self._draw()

    def _draw(self) -> None:
        if (scene := self.session.scene) and self._views.isVisible():
            slots, now = self.slots, time.perf_counter()
            state = scene.experiment, scene.view, scene.answers  # no view may miss a change in it
            if (
                legible := not scene.frame.transient
                or now > self._read_until
                or state != self._state
            ):
                self._read_until, self._state = now + READING_TIME, state
            self.quiz.setVisible(scene.quiz)
            if self.presenting:
                scene = scene.unspoiled()
            else:
                slots.side.setVisible(not scene.quiz)
            slots.present(scene, legible)
            wide = bool(slots.centre.view and slots.centre.view.wide)
            if self.presenting:
                self._share(wide, scene.quiz)
            else:
                self._turn(wide)
                self.splitters[1].setVisible(not (slots.centre.view and slots.centre.view.alone))
            for slot in (slots.centre, slots.upper, slots.side):
                if slot.view:
                    self.pen.cover(slot.view)
            self.transport.present(scene, legible)

    def _share(self, wide: bool, quiz: bool) -> None:
        """Presented views lie side by side, but a wide one lies above a single other."""
        paired, board = not self.slots.side.isHidden(), not self.slots.upper.isHidden()
        if (shape := (wide, paired, board, quiz)) == self._shape:
            return
        self._shape = shape
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        _outer, others, views = self.splitters
        stacked = wide and not (paired and board)
        others.setVisible(board or quiz)
        views.setOrientation(down if stacked else across)
        others.setOrientation(across if stacked else down)
        views.setSizes([5000, 5000, 5500] if paired else [5450, 0, 4550])
        others.setSizes([3000, 2600])

    def _turn(self, wide: bool) -> None:
        """A wide view lies above the other two."""
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        _outer, others, views = self.splitters
        if wide != (views.orientation() == down):
            views.setOrientation(down if wide else across)
            others.setOrientation(across if wide else down)
            views.setSizes([5450, 4550])
            others.setSizes([3600, 2300, 2300])

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()
