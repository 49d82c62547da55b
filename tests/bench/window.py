"""The window's speed beside bare pyqtgraph and beside `run`. It needs a display."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from statistics import median

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication

from gui.shell.window import Window
from gui.widgets.theme import make_application
from models.commands import report
from models.run.clock import Position, Stride
from models.run.marks import Mark
from models.run.snapshot import Snapshot
from tests.bench.peers import ratio, uniform
from tests.helpers import experiment

FRAMES = 150
SCRIBBLE = Mark("plane", tuple((0.1 + t / 125, 0.5 + np.sin(t / 5).item() / 4) for t in range(100)))
BARE_LAUNCH = """
import time, pyqtgraph as pg
app = pg.mkQApp(); plot = pg.PlotWidget(); plot.resize(1366, 768); plot.show(); plot.plot([0, 1])
while not plot.windowHandle().isExposed(): app.processEvents(); time.sleep(0.001)
plot.repaint(); import os; os._exit(0)
"""
OUR_LAUNCH = """
import gc, os, time; gc.disable()
import main, models.commands.arguments  # before Qt, as main does
from gui.shell.app import Window

def appear(window, appear=Window.appear):
    from PySide6.QtWidgets import QApplication
    appear(window)
    while not (window.tabs.session.scene and window.windowHandle().isExposed()):
        QApplication.processEvents(); time.sleep(0.001)
    window.repaint(); os._exit(0)

Window.appear = appear
main.main([])
"""


def run_until(condition):
    loop, timer = QEventLoop(), QTimer(interval=10)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


def bare_frame(window):
    """The same points and mesh in a plot of the same size, with pyqtgraph's defaults."""
    frame, plot = window.tabs.session.scene.frame, pg.PlotWidget()
    plot.resize(window.bench.slots.view("plane").plot.size())
    plot.addItem(pg.ScatterPlotItem(pos=frame.learner.x[:2000], size=4, pen=None))
    plot.addItem(mesh := pg.PlotCurveItem(connect="pairs"))
    plot.addItem(nodes := pg.ScatterPlotItem(size=6))
    plot.disableAutoRange()
    plot.show()
    run_until(plot.windowHandle().isExposed)
    began = time.perf_counter()
    for i in range(FRAMES):
        weights = frame.state.weights + i * 1e-4
        mesh.setData(*weights[frame.learner.lattice.edges.ravel()].T, connect="pairs")
        nodes.setData(pos=weights)
        QApplication.processEvents()
    taken = time.perf_counter() - began
    plot.close()
    return taken / FRAMES


class Pictures(QObject):
    """Counts how often a widget is painted."""

    def __init__(self, widget):
        super().__init__()
        self.count = 0
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


def our_frame(window, points=2000, unit=Stride.PHASE, speed=500, marks=()):
    """The GUI thread's own time for a frame of play beside a bare one, and frames a second."""
    session, player = window.tabs.session, window.tabs.player
    run = experiment("som", uniform(points, 2), rows=20, columns=20, epochs=100_000 // points + 1)
    window.tabs.open(Snapshot(run, Position(40_000, 4)))
    session.mark(marks)
    run_until(lambda: not session.busy and session.scene.summary.outcome)
    player.set_unit(unit)
    player.set_speed(speed)

    def play():
        session.seek(Position(40_000, 4))
        run_until(lambda: not session.busy)
        shown = Pictures(window.bench.slots.view("plane").plot.viewport())
        player.toggle()
        began, busy = time.perf_counter(), time.thread_time()
        run_until(lambda: shown.count >= FRAMES)
        busy, taken = time.thread_time() - busy, time.perf_counter() - began
        player.pause()
        return busy / shown.count / bare_frame(window), shown.count / taken

    return np.median([play() for _repeat in range(5)], axis=0)


def flat_out(window, points):
    """The speed beside `run`, and the pictures shown in a second."""
    run = experiment("som", uniform(points, 2), rows=20, columns=20, epochs=200_000 // points)
    session, rates = window.tabs.session, []

    def in_window():
        window.tabs.open(Snapshot(run.edited({})))
        run_until(lambda: not session.busy)
        shown, began = set(), time.perf_counter()
        session.redrawn.connect(count := lambda: shown.add(session.scene.frame.position))
        window.tabs.player.to_end()
        run_until(lambda: session.at_end)
        session.redrawn.disconnect(count)
        rates.append(len(shown) / (time.perf_counter() - began))

    return ratio(lambda: report.run(run), in_window), median(rates)


def launch():
    """With compiled modules, as from the second start on."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    ours, bare = ([sys.executable, "-c", code] for code in (OUR_LAUNCH, BARE_LAUNCH))
    subprocess.check_call(ours)
    return ratio(partial(subprocess.check_call, ours), partial(subprocess.check_call, bare))


def main():
    gc.disable()
    make_application()
    window = Window()
    window.resize(1366, 768)
    window.show()
    window.tabs.switch("som")
    gliding = {"unit": Stride.STEP, "speed": 3}
    for how, options in {
        "in fast play": {},
        "under the pen's marks": {"marks": (SCRIBBLE,)},
        "gliding": gliding,
        "gliding under marks": {**gliding, "marks": (SCRIBBLE,)},
        "with 100,000 points": {"points": 100_000},
    }.items():
        cost, rate = our_frame(window, **options)
        print(f"a frame {how}: {cost:.1f}× bare pyqtgraph, {rate:.0f} frames a second")
    for points in (2000, 100_000):
        speed, pictures = flat_out(window, points)
        print(f"flat out, {points:,} rows: {speed:.2f}× run, {pictures:.0f} pictures a second")
    window.close()
    print(f"launch: {launch():.2f}× a bare window")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["NEUROCHALK_HOME"] = home
        main()
