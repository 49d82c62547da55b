"""Explore shows the outcome over a range of settings. A click makes any run the tab's own."""

import math
from dataclasses import replace
from functools import partial
from html import escape

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication

from gui.exploring.charts import Chart, chart_of, preview
from gui.plots.canvas import Canvas
from gui.plots.legend import Legend
from gui.plots.shapes import legend
from gui.widgets.background import Background, Task
from gui.widgets.controls import Combo, SteadyLabel, boxed, button, column, describe, row
from gui.widgets.view import View
from models.exploring.answer import VIEW, Answer, answers
from models.exploring.question import Cell, Question, explorable
from models.exploring.results import OUTCOMES
from models.language import N_, _, ngettext
from models.numeric import Floats
from models.run.clock import END
from models.run.experiment import Experiment
from models.run.timeline import AnyFrame


def _duration(seconds: float) -> str:
    if seconds < 90:
        return _("{count} seconds").format(count=math.ceil(seconds / 5) * 5)
    if seconds < 2 * 3600:
        return _("{count} minutes").format(count=math.ceil(seconds / 60))
    return _("{count:,} hours").format(count=math.ceil(seconds / 3600))


def _progress(question: Question, task: Task[Answer] | None) -> str:
    runs = math.prod(len(values) for _key, values in question.axes)
    count = ngettext("{count:,} run", "{count:,} runs", runs).format(count=runs)
    if task and task.is_waiting:
        text = _("{runs} on these data may take about {time}.")
        return text.format(runs=count, time=_duration(task.seconds_left))
    return _("Trying {runs}… {share:.0%}").format(runs=count, share=task.share if task else 0)


class Explore(View[AnyFrame]):
    key = VIEW
    title = N_("Explore")
    follows_run = False

    def __init__(self) -> None:
        super().__init__()
        self.answer: Answer | None = None  # It may still be that of the question before.
        self.chart: Chart | None = None
        self._question: Question | None = None
        self._drawn: object = None
        self._pointed: Cell | None = None
        self._work = Background[Answer](self, self._show)
        self.outcome = Combo(_("Outcome"), lambda key: self.adjust(outcome=key), letters=12)
        names = _("Setting to vary"), _("Second setting")
        self.over = [Combo(name, partial(self._vary, i), letters=9) for i, name in enumerate(names)]
        for combo in (self.outcome, *self.over):
            combo.setObjectName("tool")
        link = partial(button, style="link")
        self.start = button(_("Start"), self._start, style="offer")
        self.pause = link(_("Pause"), self._work.pause)
        self.use = link(_("Use the best"), self._use_best, _("Make it this tab's run"))
        self.closer = link(
            _("Zoom in on this run"), self._zoom, _("Try finer values near the current one")
        )
        self.whole = link(_("Whole range"), partial(self.adjust, values={}))
        self.canvas, self.legend, self.says = Canvas(), Legend(self), SteadyLabel("")
        help = _("Click a run to make it this tab's. Shift+click pins it, to compare.")
        describe(self.canvas, _(self.title), help)
        self.canvas.setToolTip("")  # It would cover the preview.
        self.canvas.resized.connect(self._show)
        self.canvas.hovered.connect(self._point)
        self.canvas.clicked.connect(self._click)
        self._choices = boxed(row(*self.over, self.outcome))
        self._buttons = boxed(row(self.start, self.pause, self.use, None, self.closer, self.whole))
        self._buttons.setMinimumHeight(self.start.sizeHint().height() + 4)
        parts = self._choices, self.canvas, self.legend, self.says, self._buttons
        self.setLayout(column(*parts, spacing=3, stretch=1))

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return len(experiment.data) > 0 and "update" in experiment.settings.phases()

    def draw(self) -> None:
        """Start the runs anew if an edit or the user's choice has changed the question."""
        experiment, view = self.scene.experiment, self.scene.view
        question = Question.of(experiment, view) if self.suits(experiment) else None
        if question != self._question:
            self._question = question
            self._work.stop()
            if question and self.exported:
                self.answer = Answer.worked_out(experiment, view)
            elif question:
                self._work.start(partial(answers, question), asks=True)
        self._show()

    @np.errstate(all="ignore")
    def _show(self) -> None:
        if not (question := self._question):
            return
        task, wanted = self._work.task, self.scene.view.outcome
        latest = (task and task.latest) or self.answer
        known = latest and (latest.question, len(latest.results))
        subject = known, wanted, self.canvas.room, self.is_large, question
        if subject != self._drawn:  # During play nothing changes, and this is skipped.
            self._drawn = subject
            self.answer = replace(latest, wanted=wanted) if latest else None
            self._offer(question)
            self.chart = chart_of(self.answer, *self.canvas.room) if self.answer else None
            self._paint()
            if self.answer and self._is_done:
                self.says.say(escape(self.answer.summary()))
            self.use.setVisible(self._is_done and self._proposed() is not None)
        if not (is_done := self._is_done):
            self.says.say(escape(_progress(question, task)))
        self.says.setVisible(self.is_large or not is_done)
        is_waiting = bool(task and task.is_waiting)
        self._buttons.setVisible(is_waiting or (self.is_large and self.is_at_hand))
        self.start.setVisible(is_waiting)
        self.pause.setVisible(bool(task and not (is_done or is_waiting) and task.seconds_left > 3))

    @property
    def _is_current(self) -> bool:
        return self.answer is not None and self.answer.question == self._question

    @property
    def _is_done(self) -> bool:
        return bool(self._is_current and self.answer and self.answer.is_complete)

    def _offer(self, question: Question) -> None:
        settings, (first, *second) = question.experiment.settings, question.over
        options = [
            (key, _(settings.declared()[key].label)) for key in explorable(question.experiment)
        ]
        self.over[0].offer(options, first)
        others = [
            (key, _("and {setting}").format(setting=name))
            for key, name in options
            if key not in (first, "seed")
        ]
        self.over[1].offer([("seed", _("alone")), *others], [*second, "seed"][0])
        self.over[1].setVisible(first != "seed")
        outcomes = self.answer.outcomes if self.answer else []
        chosen = self.answer.outcome if self.answer else ""
        self.outcome.offer([(key, _(OUTCOMES[key])) for key in outcomes], chosen)
        self.outcome.setEnabled(bool(outcomes))
        self._choices.setVisible(self.is_large and self.is_at_hand)
        self.closer.setVisible(bool(question.closer()))
        self.whole.setVisible(bool(self.scene.view.values.keys() & set(question.over)))

    def _paint(self) -> None:
        if chart := self.chart:
            card = (
                preview(chart, self._pointed)
                if self._pointed and self._pointed in chart.places
                else []
            )
            self.canvas.show_shapes([*chart.shapes, *card])
            self.legend.say(legend(chart.keys))

    def _vary(self, axis: int, key: str) -> None:
        assert self._question
        first, second = [*self._question.over, "seed"][:2]
        over = (first, key) if axis else (key,) if key == "seed" else (key, second)
        self.adjust(over=tuple(each for each in dict.fromkeys(over) if each != "seed") or over)

    def _zoom(self) -> None:
        assert self._question
        self.adjust(values=self.scene.view.values | self._question.closer())

    def _start(self) -> None:
        self._work.go_on()
        self._show()

    def _point(self, point: Floats | None) -> None:
        cell = self.chart.cell_at(point) if self.chart and point is not None else None
        if cell != self._pointed:
            self._pointed = cell
            shape = Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor
            self.canvas.setCursor(shape)
            self._paint()

    def _click(self, point: Floats) -> None:
        if self.chart and self.answer and self._is_current and (cell := self.chart.cell_at(point)):
            run = self.answer.question.runs[cell]
            self._point(None)
            if QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.pinned.emit(run)
            else:
                self._take(run)

    def _proposed(self) -> Experiment | None:
        """Return the best run, unless it is the tab's own already."""
        if not self.answer or not (best := self.answer.best()):
            return None
        run = self.answer.question.runs[best]
        return None if run == self.scene.experiment else run

    def _use_best(self) -> None:
        if self._is_current and (run := self._proposed()):
            self._take(run)

    def _take(self, run: Experiment) -> None:
        self.edited.emit(run, None)
        self.sought.emit(END)

    def hideEvent(self, event: QHideEvent) -> None:
        self._work.stop()
        self._question = self._drawn = None

    def showEvent(self, event: QShowEvent) -> None:
        self.redraw()
