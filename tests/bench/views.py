"""A frame of play with each view in the centre, beside the tab's usual frame. It needs a display.

Arguments choose views, as in `mlp/cost` or `som/plane+territories` for a view with a layer.
"""

import gc
import os
import sys
import tempfile
import time
from statistics import median

from PySide6.QtWidgets import QApplication

from gui.shell.window import Window
from gui.widgets.morph import Morph
from gui.widgets.theme import make_application
from models.run.clock import Position
from models.run.snapshot import Snapshot, ViewState
from models.working.focus import Focus
from tests.bench.peers import uniform
from tests.bench.window import run_until
from tests.helpers import experiment

FRAMES = 60
USUAL = [
    *("perceptron/" + name for name in ("proof", "plane+updates", "lift", "curve")),
    *("mlp/" + name for name in ("network", "chain", "hidden", "cost", "lift", "curve")),
    *("som/" + name for name in ("order", "plane+cells", "plane+cells+destinations")),
]


def run_for(model, derived):
    x = uniform(2000 if model == "som" else 400, 2) * 2 - 1
    if model == "som":
        return experiment(model, x, rows=20, columns=20, epochs=20)
    gap = x[:, 0] * x[:, 1] if derived or model == "mlp" else x[:, 0] + x[:, 1] / 2 - 0.2
    settings = {"hidden": [8, 8], "learning_rate": 0.05}
    if model == "perceptron":
        settings = {"rule": "online", "initial_weights": "zeros"}
    return experiment(model, x, (gap > 0).tolist(), derived=derived, epochs=50, **settings)


def frame_time(window, model, key="plane", layers=(), chosen=None):
    """The GUI thread's own time for each frame, with the painting and the other views' share."""
    run = run_for(model, ["x1*x2"] if key in ("lift", "curve") else [])
    central = {"curve": "plane", "chain": "network"}.get(key, key)
    view = ViewState(central, "curves", layers=dict.fromkeys(layers, True), chosen=chosen)
    window.tabs.open(Snapshot(run, Position(100, 4), view))
    session, player, shown = window.tabs.session, window.tabs.player, []
    run_until(lambda: not session.busy and session.scene.summary.outcome)
    assert window.bench.slots.centre.view.key == central
    run_until(lambda: not any(each.gliding for each in window.findChildren(Morph)))
    player.set_speed(500)
    session.redrawn.connect(count := lambda: shown.append(session.scene.frame.position))
    player.toggle()
    busy = time.thread_time()
    run_until(lambda: len(shown) >= FRAMES or not player.playing)
    QApplication.processEvents()
    busy = time.thread_time() - busy
    player.pause()
    session.redrawn.disconnect(count)
    return busy / len(shown)


def main(wanted):
    gc.disable()
    make_application()
    window = Window()
    window.resize(1366, 768)
    window.show()
    for name in wanted or USUAL:
        model, key, *layers = name.replace("+", "/").split("/")
        chosen = Focus("weight", 1) if key == "chain" else None
        pairs = [
            (frame_time(window, model, key, layers, chosen), frame_time(window, model))
            for _repeat in range(5)
        ]
        own, usual = (1000 * median(times) for times in zip(*pairs, strict=True))
        print(f"{name:32} {own:5.1f} ms, {own / usual:.2f}× the usual {usual:.1f} ms")
    window.tabs.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["NEUROCHALK_HOME"] = home
        main(sys.argv[1:])
