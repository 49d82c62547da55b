"""Tell a screen reader each phase that is stepped to, and each new result."""

import numpy as np
from PySide6.QtGui import QAccessible, QTextDocumentFragment
from PySide6.QtWidgets import QLabel

from gui.widgets.controls import announce
from gui.widgets.view import AnyScene
from gui.workbench.blackboard import board_in
from gui.workbench.tab import phase_titles
from gui.workbench.transport import place_in_run
from models.working.board import in_words


def _plain(html: str) -> str:
    return QTextDocumentFragment.fromHtml(html).toPlainText()


class Narrator:
    def __init__(self, widget: QLabel) -> None:
        self._widget = widget
        self._moment: object = None
        self._status = ""

    def follow(self, scene: AnyScene, playing: bool) -> None:
        """Say what has changed. Play is too quick to be read out, so only its end is told."""
        if playing or scene.stale or scene.frame.transient or not QAccessible.isActive():
            return
        frame, status, said = scene.frame, _plain(self._widget.text()), []
        if (moment := (frame.experiment, frame.position, scene.view.probe)) != self._moment:
            phase = ["", *phase_titles(frame.experiment)][frame.position.phase]
            with np.errstate(all="ignore"):  # A diverged run is told too.
                lines = in_words(board_in(scene, pointing=False), scene.view.digits)
            said = [_plain(place_in_run(scene)), phase, lines]
        if status != self._status:
            said.insert(0 if scene.outcome else len(said), status)
        self._moment, self._status = moment, status
        if said:
            announce(self._widget, "\n".join(filter(None, said)))
