"""Lay out one tab: the settings on the left, the views beside them, and the transport below."""

import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from gui.widgets.controls import boxed, column
from gui.widgets.theme import look
from gui.workbench.narrator import Narrator
from gui.workbench.panel import SettingsPanel
from gui.workbench.pen import Pen
from gui.workbench.player import Player
from gui.workbench.presenter import PresenterTools
from gui.workbench.slots import Slots
from gui.workbench.tab import Tab
from gui.workbench.transport import Transport

GAP = 8
READING_TIME = 1 / 3  # In fast play, text and the small view stay for this many seconds.
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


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
        self.guest: QWidget | None = None
        self.panel = SettingsPanel(self.session, data)
        self.slots = slots = Slots(tab, self.session, presenting, self)
        self.settings = boxed(column(self.panel, margin=3), "card")
        self.pen = Pen(self.session, self)
        self.tools = PresenterTools(tab, self.session, slots, self.pen, self.settings)
        self.tools.setParent(self)
        self.tools.setVisible(presenting)
        self.transport = Transport(tab, player, self.tools if presenting else None)
        for slot in slots.all:
            slot.setMinimumSize(280, 130)
        self._others = _splitter(DOWN, {slots.upper: 3600, slots.side: 2300, quiz: 2300})
        self._views = _splitter(ACROSS, {slots.centre: 5450, self._others: 4550})
        if presenting:
            self._views.insertWidget(1, slots.side)
            slots.side.hide()
            data.hide()
        self._narrator = Narrator(slots.status)
        self.panel.resume.hide()
        self._shape: object = None
        self._state: object = None
        self._aim: object = None
        self._read_until = 0.0
        self._middle = column(self._views)
        outer = _splitter(ACROSS, {self.settings: look.px(236), boxed(self._middle): 1100})
        outer.setStretchFactor(0, 0)
        outer.setStretchFactor(1, 1)
        self.splitters = outer, self._others, self._views
        self.setLayout(column(outer, self.transport, spacing=GAP, margin=GAP, stretch=0))
        self.settings.setVisible(not presenting)
        quiz.hide()
        self.session.redrawn.connect(self._draw)
        self.pen.changed.connect(self._draw)

    def host(self, guest: QWidget | None) -> None:
        """Show `guest` in place of the views and the transport; None brings them back."""
        if self.guest:
            self.guest.hide()
            self.guest.deleteLater()
        self.guest = guest
        self._views.setVisible(guest is None)
        self.transport.setVisible(guest is None)
        if guest:
            self._middle.addWidget(guest)
        self._draw()

    def _draw(self) -> None:
        if not ((scene := self.session.scene) and self._views.isVisible()):
            return
        slots, now = self.slots, time.perf_counter()
        state = scene.experiment, scene.view, scene.answers  # No view may miss a change.
        if legible := not scene.frame.transient or now > self._read_until or state != self._state:
            self._read_until, self._state = now + READING_TIME, state
        self.quiz.setVisible(scene.quiz)
        if self.presenting or not scene.revealed:
            scene = scene.without_future()
        if not self.presenting:
            slots.side.setVisible(not scene.quiz)
        slots.present(scene, legible)
        wide = bool(slots.centre.view and slots.centre.view.wide)
        if self.presenting:
            self._share(wide, scene.quiz)
            if (aim := self.session.aim) is not self._aim:
                self._aim = aim
                self.settings.setVisible(bool(aim and aim.in_view))
                self.tools.refresh()
        else:
            if wide != (self._views.orientation() == DOWN):
                self._arrange(wide, [5450, 4550], [3600, 2300, 2300])
            self._others.setVisible(not (slots.centre.view and slots.centre.view.alone))
        for slot in slots.all:
            if slot.view:
                self.pen.cover(slot.view)
        self.transport.present(scene, legible)
        self.panel.resume.setVisible(scene.frame.state.step > 0)
        self._narrator.follow(scene, self.player.playing)

    def _share(self, wide: bool, quiz: bool) -> None:
        """Lay presented views side by side, but put a wide one above a single other."""
        paired, board = not self.slots.side.isHidden(), not self.slots.upper.isHidden()
        if (shape := (wide, paired, board, quiz)) != self._shape:
            self._shape = shape
            self._others.setVisible(board or quiz)
            sizes = [5000, 5000, 5500] if paired else [5450, 0, 4550]
            self._arrange(wide and not (paired and board), sizes, [3000, 2600])

    def _arrange(self, stacked: bool, sizes: list[int], other_sizes: list[int]) -> None:
        """Put the central view beside the others, or above them if `stacked`."""
        self._views.setOrientation(DOWN if stacked else ACROSS)
        self._others.setOrientation(ACROSS if stacked else DOWN)
        self._views.setSizes(sizes)
        self._others.setSizes(other_sizes)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()
