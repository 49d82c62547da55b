"""Each view's longest stall of the window, at 30,000 rows and at 300,000. It needs a display.

A stall is the GUI thread's own time between two turns of its event loop, so that other programs
on the machine do not count. Arguments such as `mlp/hidden` choose views.
"""

import gc
import os
import sys
import tempfile
import time

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from gui.open_tabs import TABS
from gui.shell.window import Window
from gui.widgets.theme import make_application
from models.run.clock import Position
from models.run.snapshot import Snapshot, ViewState
from tests.helpers import experiment

ROWS = 30_000, 300_000
MOST_GROWTH = 3
SECONDS = 0.7


def longest_stall(until):
    loop, timer, turns = QEventLoop(), QTimer(interval=1), [time.thread_time()]

    def turn():
        turns.append(time.thread_time())
        if until():
            loop.quit()

    timer.timeout.connect(turn)
    timer.start()
    loop.exec()
    return np.diff(turns).max()


def for_a_while():
    end = time.perf_counter() + SECONDS
    return lambda: time.perf_counter() > end


def runs(model, rows):
    """Some views need two features, a derived input, or a run that converges."""
    x = np.random.RandomState(0).standard_normal((rows, 4))
    y = np.where(x[:, 0] * x[:, 1] > 0, 1, -1).tolist()
    yield "", experiment(model, x, y, rule="online")
    settings = {"perceptron": {"initial_weights": "zeros"}, "mlp": {"hidden": [8, 8]}}.get(
        model, {}
    )
    apart = np.column_stack([x[:, 0] + np.multiply(y, 6), x[:, 1]])
    yield " (2-D)", experiment(model, apart, y, rule="online", **settings)
    if model != "som":
        yield " (derived)", experiment(model, x[:, :2], y, rule="online", derived=["x1*x2"])


def stalls(window, model, kind, run, wanted):
    """For each view: while it comes up and the run is computed behind it, then during play."""
    layers = dict.fromkeys(TABS[model].views[0].layers, True) if kind else {}
    view = ViewState(central="network", side="curves", layers=layers)
    window.tabs.open(Snapshot(run, Position(10, 4), view))
    session, player, found = window.tabs.session, window.tabs.player, {}
    longest_stall(lambda: session.scene and not session.scene.stale)
    for view in window.bench.tab.views:
        name = f"{model}/{view.key}"
        if view.suits(run) and (not wanted or name in wanted):
            window.bench.slots.view(view.key)  # making it costs the same at any size
            QTimer.singleShot(0, lambda key=view.key: session.adjust(central=key, side="network"))
            paused = longest_stall(for_a_while())
            player.set_speed(500)
            player.toggle()
            found[name + kind] = max(paused, longest_stall(for_a_while()))
            player.pause()
    window.tabs.start_blank()
    return found


def main(wanted):
    gc.disable()
    make_application()
    window, worst = Window(), 0
    window.resize(1366, 768)
    window.show()
    for model in dict.fromkeys(n.split("/")[0] for n in wanted or ("perceptron", "som", "mlp")):
        small, large = {}, {}
        for rows, found in zip(ROWS, (small, large), strict=True):
            for kind, run in runs(model, rows):
                found |= stalls(window, model, kind, run, wanted)
        for name, stall in small.items():
            worst = max(worst, growth := large[name] / stall)
            print(f"{name:30} {stall * 1000:5.0f} ms {large[name] * 1000:5.0f} ms {growth:5.1f}×")
    window.tabs.close()
    return worst <= MOST_GROWTH


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["NEUROCHALK_HOME"] = home
        sys.exit(0 if main(sys.argv[1:]) else 1)
