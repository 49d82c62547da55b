"""Try the cures of a tab's run in the background, and offer the one that worked."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui.widgets.background import Background
from gui.widgets.controls import announce, button, describe
from gui.widgets.theme import look
from gui.widgets.view import AnyScene
from gui.workbench.session import Session
from models.exploring.trials import Trial, try_cures
from models.language import _, current_language
from models.run.clock import END
from models.run.experiment import Experiment


@lru_cache(maxsize=2)  # Undo and presenting come back to the same run.
def _try_once(experiment: Experiment, _language: str) -> Trial:
    return try_cures(experiment)


class CureOffer(QWidget):
    """This strip under the status holds the button for a cure that worked.

    Once the button has appeared, the strip keeps its height, so that the plot stays still.
    """

    def __init__(self, session: Session, news: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._offer = session, ""
        self._work = Background[Trial](self, news)
        self._experiment: Experiment | None = None
        self.button = button("", self._apply, style="offer")
        self.button.setParent(self)
        self.button.hide()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.relax()
        session.changed.connect(self._drop_if_edited)

    @property
    def trial(self) -> Trial | None:
        return self._work.task.latest if self._work.task else None

    def relax(self) -> None:
        self.setFixedHeight(self.button.height() if self._offer else 0)

    def follow(self, scene: AnyScene, held: bool) -> str:
        """Try cures once the status names a fault, and return what there is to say of them.

        While the plot is `held` in a drag, nothing may move it.
        """
        hidden = scene.experiment is not self._session.experiment or scene.stale
        hidden |= scene.quiz and not scene.outcome
        wanted = not hidden and any(each.cures for each in scene.diagnoses)
        if wanted and not self._is_about(scene.experiment):
            self._experiment = experiment = scene.experiment
            self._work.start(lambda: [_try_once(experiment, current_language())])
        trial = self.trial if wanted else None
        offer = trial.offer() if trial and not held else ""
        if offer != self._offer:
            self._offer = offer
            self._write()
            announce(self.button, offer)
        if trial:
            return "" if trial.cure else trial.remark()
        return _("Trying cures…") if wanted else ""

    def _write(self) -> None:
        """Put the result on a line of its own where one line is too long."""
        metrics, room = self.button.fontMetrics(), self.width() - look.px(44)
        fits = metrics.horizontalAdvance(self._offer) <= room
        lines = [self._offer] if fits else self._offer.replace(": ", ":\n", 1).splitlines()
        text = "\n".join(
            metrics.elidedText(each, Qt.TextElideMode.ElideRight, room) for each in lines
        )
        self.button.setText(text.replace("&", "&&") + " →")
        describe(
            self.button,
            self._offer,
            _("This was tried, and worked: {cure}").format(cure=self._offer),
        )
        self.button.resize(self.button.sizeHint().boundedTo(QSize(self.width(), 1000)))
        self.button.setVisible(bool(self._offer))
        self.setFixedHeight(max(self.height(), self.button.height() if self._offer else 0))

    def _is_about(self, experiment: Experiment) -> bool:
        return self._experiment is not None and self._experiment.has_run_of(experiment)

    def _drop_if_edited(self) -> None:
        if not self._is_about(self._session.experiment):
            self._work.stop()
            self._experiment = None

    def _apply(self) -> None:
        """Make the change, and go to the end of the run, where its result is."""
        if (trial := self.trial) and trial.cure:
            self._session.set(trial.cure)
            if "derived" in trial.cure:
                self._session.adjust(central="lift", side="plane")
            self._session.seek(END)
            if remark := trial.remark():
                self._session.noticed.emit(remark)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._write()
            self.relax()
