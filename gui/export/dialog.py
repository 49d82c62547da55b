"""File ▸ Export: choose what to export, beside a sample of it."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from threading import Event
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QPushButton, QWidget

from gui.export.exporter import Exporter
from gui.export.kinds import KINDS, USUAL_VERSIONS, Kind, Source, Worksheets
from gui.export.samples import SamplePane
from gui.widgets import controls
from gui.widgets.controls import ENTER, Combo, boxed, button, column, label, row
from gui.widgets.dialogs import SideList, fit_on_screen
from gui.widgets.job import PATIENCE
from gui.widgets.theme import look
from models.disk import readable
from models.errors import InputError
from models.language import _
from models.progress import Cancelled, watching

PAUSE_MS = 40  # A sample waits this long, so that the list keeps up with a key that is held.


def _stop_if_set(unwanted: Event, share: float) -> None:
    if unwanted.is_set():
        raise Cancelled


def _frames(source: Source) -> list[int]:
    return [id(scene.frame) for scene in (source.scene, *source.compared)]


class ExportDialog(QDialog):
    """`source` returns what the window shows, and `centre` is the key of its central view."""

    def __init__(
        self, parent: QWidget, exporter: Exporter, source: Callable[[], Source], centre: str
    ) -> None:
        self._source = source()  # This may raise Cancelled.
        super().__init__(parent)
        self.setWindowTitle(_("Export"))
        self.finished.connect(self.deleteLater)
        self._exporter, self._read_source = exporter, source
        self._kinds = [kind for kind in KINDS if kind.applies(self._source)]
        if centre != exporter.centre:
            exporter.centre, exporter.options = centre, replace(exporter.options, view=centre)
        self._work: Future[Any] | None = None
        self._unwanted = Event()
        self._timer = QTimer(self, interval=PAUSE_MS)
        self._timer.timeout.connect(self._make_sample)
        self._lay_out()
        QShortcut(QKeySequence.StandardKey.Copy, self, self.copy.click)
        exporter.comparison.moved.connect(self._follow_window)
        self.list.currentRowChanged.connect(self._refresh)
        last = exporter.kind
        self.list.setCurrentRow(self._kinds.index(last) if last in self._kinds else 0)
        self.list.setFocus()

    def _lay_out(self) -> None:
        self.list, self.pane = SideList(), SamplePane()
        self.list.setAccessibleName(_("What to export"))
        self.list.addItems([_(kind.title) for kind in self._kinds])
        self.list.setFixedWidth(look.px(190))
        self.view = Combo(_("View to export"), partial(self._choose, "view"), letters=14)
        self.format = Combo(_("Format"), partial(self._choose, "ending"))
        self.versions = Combo(_("Versions"), partial(self._choose, "versions"), letters=16)
        self.for_slide = QCheckBox(_("Slide size"))
        help = _("1920×1080, with large labels and no status line.")
        controls.describe(self.for_slide, self.for_slide.text(), help)
        self.for_slide.clicked.connect(lambda ticked: self._choose("for_slide", ticked))
        self.heading, self.about = label(style="heading"), label(style="muted", wrap=True)
        self.heading.setMinimumHeight(look.px(30))  # The sample stays put when options come and go.
        self.copy = button(_("Copy"), partial(self._carry_out, self._exporter.copy))
        self.save = button(_("Save…"), partial(self._carry_out, self._save), style="primary")
        self.save.setDefault(True)
        options = row(self.heading, None, self.view, self.format, self.versions, self.for_slide)
        card = boxed(column(self.pane, margin=6), "card")
        right = column(options, card, self.about, stretch=1)
        footer = row(None, self.copy, self.save, button(_("Cancel"), self.reject))
        self.setLayout(column(row(self.list, right, spacing=12), footer, spacing=8, margin=12))
        fit_on_screen(self, 960, 640)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def _choose(self, option: str, value: Any) -> None:
        self._exporter.options = replace(self._exporter.options, **{option: value})
        self._refresh()

    def _follow_window(self) -> None:
        """Take in a frame that was still on its way when the dialog opened."""
        if _frames(new := self._read_source()) != _frames(self._source):
            self._source = new
            self._refresh()

    def _refresh(self) -> None:
        self._exporter.kind = chosen = self._kinds[self.list.currentRow()]
        options, endings = self._exporter.options, list(chosen.formats.values())
        views = chosen(self._source, options).views()
        view = options.view if options.view in views else next(iter(views), "")
        ending = options.ending if options.ending in endings else endings[0]
        self.kind = chosen(self._source, replace(options, view=view, ending=ending))
        self.heading.setText(_(chosen.title))
        self.about.setText(_(chosen.about))
        self.view.offer(views.items(), view)
        self.format.offer(((ending, name) for name, ending in chosen.formats.items()), ending)
        counts = (0, _("One version")), (USUAL_VERSIONS, _("Several versions"))
        self.versions.offer(counts, options.versions)
        self.for_slide.setChecked(options.for_slide)
        self.save.setText(_("Set up…") if chosen is Worksheets else _("Save…"))
        self.save.setAccessibleName(self.save.text())
        for control, applies in (
            (self.view, bool(views)),
            (self.for_slide, chosen.has_slide_size),
            (self.format, len(endings) > 1),
            (self.versions, chosen is Worksheets),
            (self.copy, chosen.can_copy),
        ):
            control.setVisible(applies)
        self.save.setEnabled(True)
        self.copy.setEnabled(chosen.can_copy)
        self._drop_work()
        if self.kind.gives_away:
            self.pane.say(_("What would give an answer away is hidden."))
        else:
            self._timer.start()

    def _drop_work(self) -> None:
        self._timer.stop()
        self._unwanted.set()
        self._work, self._unwanted = None, Event()

    def _make_sample(self) -> None:
        """Start the slow part in a thread, and show the sample once that part is done."""
        if not self._work:
            pool, watched = ThreadPoolExecutor(1), watching(partial(_stop_if_set, self._unwanted))
            self._work = pool.submit(watched(self.kind.work_out))
            pool.shutdown(wait=False)
            wait([self._work], PATIENCE)
        if not self._work.done():
            self.pane.say(_("Working…"))
            return
        self._timer.stop()
        try:
            self.pane.show_sample(self.kind.sample(self._work.result()))
        except InputError as error:
            self.pane.say(readable(str(error)), is_error=True)
            self.save.setEnabled(False)
            self.copy.setEnabled(False)

    def _save(self, kind: Kind) -> None:
        if isinstance(kind, Worksheets):
            self._exporter.set_up_worksheets(kind)
        else:
            self._exporter.save(kind)

    def _carry_out(self, act: Callable[[Kind], None]) -> None:
        """Export, and close. After a refusal or a Cancel the dialog stays."""
        try:
            act(self.kind)
            self.accept()
        except InputError as error:
            controls.show_error(self, readable(str(error)))
        except Cancelled:
            pass

    def keyPressEvent(self, event: QKeyEvent) -> None:
        control = self.focusWidget()
        if event.key() in ENTER and isinstance(control, QPushButton):
            control.click()
        else:
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self._drop_work()
        super().done(result)
