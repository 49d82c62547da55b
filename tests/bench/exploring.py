"""Steps and play while Explore fills in, beside the same once it is full. It needs a display."""

import gc
import os
import tempfile
import time
from statistics import median

from PySide6.QtWidgets import QApplication

from gui.shell.window import Window
from gui.widgets.theme import make_application
from models.run.clock import Position
from models.run.snapshot import Snapshot, ViewState
from tests.bench.peers import uniform
from tests.bench.window import run_until
from tests.helpers import experiment


def timings(window):
    """Return the usual wait for a step to be drawn, and the time from frame to frame in play."""
    session, player, waits, shown = window.tabs.session, window.tabs.player, [], []
    for _step in range(8):
        rested = time.perf_counter() + 0.15
        run_until(lambda rested=rested: time.perf_counter() > rested)
        began = time.perf_counter()
        player.step()
        run_until(lambda: not session.busy)
        QApplication.processEvents()
        waits.append(time.perf_counter() - began)
    player.set_speed(500)
    session.redrawn.connect(count := lambda: shown.append(time.perf_counter()))
    player.toggle()
    run_until(lambda: len(shown) > 60)
    player.pause()
    session.redrawn.disconnect(count)
    return median(waits), (shown[-1] - shown[0]) / (len(shown) - 1)


def ratios(window, seed):
    run = experiment("som", uniform(500, 2), epochs=60, seed=5 * seed)
    window.tabs.open(Snapshot(run, Position(100, 4), ViewState("explore", "plane")))
    session = window.tabs.session
    run_until(lambda: not session.busy and session.scene.summary.outcome)
    work = window.bench.slots.view("explore")._work
    work.go_on()
    filling = timings(window)
    assert work.busy
    run_until(lambda: not work.busy)
    return [busy / idle for busy, idle in zip(filling, timings(window), strict=True)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["NEUROCHALK_HOME"] = home
        gc.disable()
        make_application()
        window = Window()
        window.resize(1366, 768)
        window.show()
        step, frame = map(median, zip(*(ratios(window, seed) for seed in range(5)), strict=True))
        print(f"while Explore fills in: a step takes {step:.2f}×, and a frame in play {frame:.2f}×")
        window.tabs.close()
