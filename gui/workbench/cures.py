"""Try the cures of a tab's run in the background, and offer the one that worked."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import QObject

from gui.widgets.background import Background
from gui.widgets.theme import look
from gui.widgets.view import AnyScene
from gui.workbench.session import Session
from models.exploring.trials import Trial, try_cures
from models.language import _
from models.run.clock import END
from models.run.experiment import Experiment

CURE_LINK = "cure"


class CureFinder(QObject):
    def __init__(self, session: Session, parent: QObject, news: Callable[[], None]) -> None:
        super().__init__(parent)
        self._session = session
        self._work = Background[Trial](self, news)
        self._experiment: Experiment | None = None
        session.changed.connect(self._drop_if_edited)

    @property
    def trial(self) -> Trial | None:
        return self._work.task.latest if self._work.task else None

    def _drop_if_edited(self) -> None:
        if self._session.experiment is not self._experiment:
            self._work.stop()
            self._experiment = None

    def html(self, scene: AnyScene) -> str:
        """Return what to say of cures. They are tried as soon as the status names a fault."""
        hidden = scene.stale or (scene.quiz and not scene.outcome)
        if hidden or not any(each.cures for each in scene.diagnoses):
            return ""
        if scene.experiment is not self._experiment:
            self._experiment = experiment = scene.experiment
            self._work.start(lambda: [try_cures(experiment)])
        if (trial := self.trial) is None:
            return _("Trying cures…")
        if not trial.cure:
            return escape(trial.remark())
        c = look.colours
        style = f"background: {c.accent}; color: {c.on_accent}; text-decoration: none"
        offer = f"&nbsp;{escape(trial.offer())}&nbsp;→&nbsp;"
        return f'<br><a href="{CURE_LINK}" style="{style}">{offer}</a> {escape(trial.remark())}'

    def apply(self) -> None:
        """Make the change, and go to the end of the run, where its result is."""
        if (trial := self.trial) and trial.cure:
            self._session.set(trial.cure)
            if "derived" in trial.cure:
                self._session.adjust(central="lift", side="plane")
            self._session.seek(END)
