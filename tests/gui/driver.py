"""Uses the real window as a person does: by keys, mouse and menus."""

import itertools
import time
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence, QMouseEvent, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QMessageBox
from shiboken6 import isValid

from gui.plots.canvas import Plot
from gui.widgets import motion
from gui.widgets.background import Background
from gui.widgets.job import Job
from gui.widgets.theme import look
from gui.workbench import cures
from gui.workbench.session import Session
from models.examples import EXAMPLES
from models.language import _
from models.run.snapshot import Snapshot

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
LAYOUT_DEPTH = 12


def _receive(session, delivery, receive=Session._receive):
    """Notes whether the worker has more to find out, which only tests need to wait for."""
    session.studied = delivery.complete
    receive(session, delivery)


Session.studied, Session._receive = False, _receive
cures._try_once = lru_cache(300)(cures._try_once.__wrapped__)  # many tests end the same runs
motion.now = itertools.count().__next__  # a second at each reading: every motion is over at once


def plain(html):
    return " ".join(QTextDocumentFragment.fromHtml(html).toPlainText().split())


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if condition():
            return
        assert time.monotonic() < deadline, "the window hangs"
        time.sleep(0.001)


def send_mouse(widget, kind, point, button=LEFT, held=LEFT):
    point = QPointF(point)
    modifiers = Qt.KeyboardModifier.NoModifier
    event = QMouseEvent(kind, point, widget.mapToGlobal(point), button, held, modifiers)
    QApplication.sendEvent(widget, event)


class Driver:
    def __init__(self, window):
        self.window = window
        window.show()
        self.activate(window)
        self.settle()

    session = property(lambda self: self.window.tabs.session)
    player = property(lambda self: self.window.tabs.player)
    bench = property(lambda self: self.window.bench)
    slots = property(lambda self: self.bench.slots)
    scene = property(lambda self: self.session.scene)
    frame = property(lambda self: self.scene.frame)
    data = property(lambda self: self.session.experiment.data)
    settings = property(lambda self: self.session.experiment.settings)
    plane = property(lambda self: self.slots.view("plane"))
    status = property(lambda self: plain(self.slots.status.text()))
    cure = property(lambda self: self.slots.cure.button.accessibleName())
    legend = property(lambda self: plain(self.plane.legend.text()))
    weights = property(lambda self: self.frame.state.weights.round(12).tolist())

    @property
    def board(self):
        if self.slots.to_board.isVisible():
            self.click(self.slots.to_board)
        lines = self.slots.board.text.toPlainText().replace("\n\N{HAIR SPACE}", " ").splitlines()
        return [" ".join(line.split()) for line in lines if line.strip()]

    def activate(self, window):
        window.activateWindow()
        wait_until(window.isActiveWindow)

    def settle(self, wholly=True):
        """Waits for the frame, and if `wholly` for the worker to know the rest of the run.

        Compared runs have sessions of their own. What the last delivery showed is not yet laid
        out, as each layout asks its parent's by a posted event.
        """
        wait_until(lambda: self.scene and not self.session.busy)
        if wholly:
            wait_until(lambda: self.session.studied)
            comparison = self.window.comparison
            wait_until(lambda: all(run.studied and not run.busy for run in comparison.runs))
        for kind in (Job, Background) if wholly else (Job,):
            wait_until(lambda: True)
            while busy := [each for each in self.window.findChildren(kind) if each.busy]:
                wait_until(lambda: not any(isValid(each) and each.busy for each in busy), 300)
        for _level in range(LAYOUT_DEPTH):
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        return self

    def press(self, *keys, settle=True):
        for key in keys:
            target = QApplication.focusWidget() or self.window
            QTest.keySequence(target, QKeySequence(key))
        return self.settle() if settle else self

    def type(self, entry, text):
        QTest.mouseClick(entry, LEFT)
        entry.setFocus()
        entry.selectAll()
        entry.insert(text)
        return self.press("Return")

    def set(self, key, text):
        return self.type(self.bench.panel.fields[key].entry, str(text))

    def click(self, widget):
        assert widget.isVisible()
        QTest.mouseClick(widget, LEFT)
        return self.settle()

    def button(self, text, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        return next(b for b in buttons if b.isVisible() and text in (b.text(), b.accessibleName()))

    def pick(self, combo, text):
        index = combo.findText(text)
        assert index >= 0, text
        combo.setCurrentIndex(index)
        combo.activated.emit(index)
        return self.settle()

    def menu(self, text):
        actions = self.window.menuBar().findChildren(QAction)
        next(a for a in actions if a.text().strip() == text and a.isEnabled()).trigger()
        return self.settle()

    def example(self, name):
        return self.menu(EXAMPLES[name].title)

    def open(self, experiment):
        self.window.tabs.open(Snapshot(experiment))
        return self.settle()

    def view(self, key, central=False):
        if self.slots.centre.view.key != key:
            self.pick(self.slots.pages, _(self.slots.view(key).title))
            if central:
                self.click(self.slots.enlarge)
        return self.slots.view(key)

    def tool(self, name):
        """Takes up one of the plane's tools, bringing them out first if need be."""
        buttons = self.plane.findChildren(QAbstractButton)
        wanted = next(each for each in buttons if each.text() == name)
        if wanted.isHidden():
            self.click(self.plane.tools.draw)
        return self.click(wanted)

    def adjust(self, **changes):
        self.session.adjust(**changes)

    def layer(self, text):
        next(a for a in self.plane.findChildren(QAction) if a.text() == text).trigger()
        return self.settle()

    def drawn(self, tag, view=None):
        """The shapes with this tag that a view shows now; the data plane's by default."""
        view = view or self.plane
        plot = getattr(view, "plot", None)
        layers = (plot.under, plot.steady, plot.over) if plot else (getattr(view, "canvas", view),)
        return [shape for layer in layers for shape in layer.shapes if shape.tag == tag]

    def points(self, tag, view=None):
        return np.concatenate([np.zeros((0, 2)), *(s.points for s in self.drawn(tag, view))])

    def _pixels(self, surface, places):
        if isinstance(surface, Plot):
            box = surface.getViewBox()
            scene_points = (box.mapViewToScene(QPointF(*map(float, place))) for place in places)
            return surface.viewport(), [QPointF(surface.mapFromScene(p)) for p in scene_points]
        return surface, [QPointF(*np.multiply(place, look.scale)) for place in places]

    def drag(self, *places, on=None, each=None, settle=True):
        """Presses at the first place and releases at the last; one place is a click."""
        widget, pixels = self._pixels(on or self.plane.plot, places)
        send_mouse(widget, QEvent.Type.MouseButtonPress, pixels[0])
        for pixel in pixels[1:]:
            send_mouse(widget, QEvent.Type.MouseMove, pixel, NO_BUTTON)
            if each:
                self.settle()
                each()
        send_mouse(widget, QEvent.Type.MouseButtonRelease, pixels[-1], held=NO_BUTTON)
        return self.settle() if settle else self

    def hover(self, place, on=None, settle=True):
        widget, pixels = self._pixels(on or self.plane.plot, [place])
        send_mouse(widget, QEvent.Type.MouseMove, pixels[0], NO_BUTTON, NO_BUTTON)
        return self.settle() if settle else self

    def type_in_cell(self, grid, row, column, text):
        index = grid.model().index(row, column)
        grid.setCurrentIndex(index)
        grid.edit(index)
        editor = grid.indexWidget(index)
        editor.setText(text)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        return self.settle()

    def add_row(self, value=9):
        """Types a row into the table, and closes it."""
        self.window.edit_table()
        editor = self.window.editor
        self.type_in_cell(editor.grid, len(self.data), 0, str(value))
        editor.close()
        self.activate(self.window)
        return self

    def answering(self, *answers):
        """Has each function deal with the next dialog that blocks, such as a file chooser."""
        waiting = list(answers)
        self._answerer = timer = QTimer(self.window, interval=5)

        def check():
            dialog = QApplication.activeModalWidget()
            if dialog and type(dialog).__name__ != "QProgressDialog":
                timer.stop()
                try:
                    waiting.pop(0)(dialog)
                except BaseException:
                    dialog.reject()
                    raise
                if waiting:
                    timer.start()

        timer.timeout.connect(check)
        timer.start()
        return self

    def stop_answering(self):
        self._answerer.stop()

    def message(self):
        """Closes the message that is up, and returns its text."""
        (box,) = (box for box in self.window.findChildren(QMessageBox) if box.isVisible())
        text = box.text()
        box.close()
        self.activate(self.window)
        return text


def choosing(path):
    def choose(dialog):
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return choose


def clicking(text):
    return lambda dialog: next(
        b for b in dialog.findChildren(QAbstractButton) if b.text() == text
    ).click()


def cells(grid):
    content = grid.content
    return [
        [content.cell(r, c).text for c in range(len(content.columns))] for r in range(content.rows)
    ]
