"""Do long work with a progress bar and a Cancel button."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from gui.widgets.controls import label
from models.language import _
from models.progress import Cancelled, watching

T = TypeVar("T")

QUICK = 0.25  # Work that is done within this many seconds gets no dialog.


def progress_dialog(parent: QWidget, text: str) -> QProgressDialog:
    dialog = QProgressDialog("", _("Cancel"), 0, 100, parent)
    dialog.setLabel(label(text))
    dialog.setWindowTitle("Neurochalk")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.setAutoReset(False)
    return dialog


def in_background(parent: QWidget, text: str, work: Callable[[], T]) -> T:
    """Run `work` in a thread. Return what it returns; raise what it raises, or Cancelled."""
    progress, cancelled = 0.0, False

    def watch(share: float) -> None:
        nonlocal progress
        progress = share
        if cancelled:
            raise Cancelled

    def show_progress(dialog: QProgressDialog) -> None:
        if result.done():  # A Cancel that was clicked while the work held Python up comes first.
            QApplication.processEvents()
            dialog.done(not dialog.wasCanceled())
        else:
            dialog.setValue(int(99 * progress))

    pool = ThreadPoolExecutor(1)
    result = pool.submit(watching(watch)(work))
    pool.shutdown(wait=False)
    if not wait([result], QUICK).done:
        dialog = progress_dialog(parent, text)
        timer = QTimer(dialog, interval=40)
        timer.timeout.connect(partial(show_progress, dialog))
        timer.start()
        cancelled = not dialog.exec()
        timer.stop()
        dialog.deleteLater()
        if cancelled:
            raise Cancelled
    return result.result()


def in_foreground(parent: QWidget, text: str, work: Callable[[], T]) -> T:
    """Run work that paints, and so must stay on the GUI thread. Raise Cancelled on Cancel."""
    dialog = progress_dialog(parent, text)
    dialog.setMinimumDuration(round(QUICK * 1000))

    def watch(share: float) -> None:
        dialog.setValue(int(99 * share))  # This handles events too, once the dialog is up.
        if dialog.wasCanceled():
            raise Cancelled

    try:
        with watching(watch):
            return work()
    finally:
        dialog.reset()
        dialog.hide()
        dialog.deleteLater()
