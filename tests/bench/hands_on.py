"""The time of opening a photo beside Pillow's, of redrawing it beside SciPy's, and of the pad."""

import gc
import io
import os
import tempfile
from functools import partial
from itertools import product
from timeit import timeit

import numpy as np
from PIL import Image
from PySide6.QtCore import QEvent, QPointF
from scipy.cluster.vq import vq

from gui.shell.window import Window
from gui.widgets.theme import make_application
from models.data.dataset import Dataset
from models.data.photo_colours import photo_in
from models.data.ready import READY
from models.examples import EXAMPLES
from models.registry import MODELS
from models.run.clock import Position
from models.run.experiment import Experiment
from models.run.timeline import Timeline
from models.som.palette import pixel_winners
from tests.bench.peers import ratio
from tests.gui.driver import NO_BUTTON, Driver, send_mouse


def opening(kind, width):
    picture = Image.fromarray(READY["balloons"].load().photo.pixels).resize((width, width * 3 // 4))
    grain = np.random.RandomState(0).randint(0, 12, (picture.height, width, 3), np.uint8)
    Image.fromarray(np.array(picture).clip(max=243) + grain).save(file := io.BytesIO(), kind)
    return ratio(lambda: photo_in(file.getvalue()), lambda: Image.open(file).load())


def redrawing(side):
    experiment = EXAMPLES["photo"].open().experiment.edited({"rows": side, "columns": side})
    frame = Timeline(experiment).seek(Position(10_000, 4))
    pixels = experiment.data.photo.pixels.reshape(-1, 3).astype(float)
    return ratio(partial(pixel_winners, frame), partial(vq, pixels, frame.state.weights))


def pen_moves(app, model, side):
    """The time of a move of the pen, beside that of a sample's drag on the opening example."""

    def moving(widget, places):
        send_mouse(widget, QEvent.Type.MouseButtonPress, QPointF(*places[0]))
        for place in places:
            send_mouse(widget, QEvent.Type.MouseMove, QPointF(*place), NO_BUTTON)
            app.settle(wholly=False)
        send_mouse(widget, QEvent.Type.MouseButtonRelease, QPointF(*place), held=NO_BUTTON)

    digits, turns = READY["digits"].load(), np.linspace(0, 6, 100)
    rows = np.arange(side) * 8 // side
    large = digits.x.reshape(-1, 8, 8)[:, rows][:, :, rows].reshape(len(digits), -1)
    run = Experiment.of(MODELS[model], Dataset.of(large, digits.y.tolist()), {"epochs": 1})
    circle = np.column_stack([np.cos(turns), np.sin(turns)])

    def drawing():
        app.open(run).press("End").adjust(central="pad")
        return partial(moving, app.slots.view("pad").canvas, 120 + 80 * circle)

    def dragging():
        plot = app.example("or-learned").plane.plot
        widget, pixels = app._pixels(plot, [1, 1] + 0.3 * (circle - (1, 0)))
        return partial(moving, widget, [pixel.toTuple() for pixel in pixels])

    drawn, dragged = (
        min(timeit(make(), number=1) for _try in range(3)) for make in (drawing, dragging)
    )
    return drawn / dragged, drawn / len(circle)


if __name__ == "__main__":
    for kind, width in ("JPEG", 640), ("JPEG", 4032), ("JPEG", 8160), ("PNG", 640), ("PNG", 4032):
        print(
            f"opening a {kind}, {width} wide: {opening(kind, width):.2f}× the time of decoding it"
        )
    for side in (3, 6, 30):
        print(f"redrawing from {side}×{side} nodes: {redrawing(side):.2f}× the time of SciPy's vq")
    with tempfile.TemporaryDirectory() as os.environ["NEUROCHALK_HOME"]:
        gc.disable()
        make_application()
        app = Driver(Window())
        for model, side in product(MODELS, (8, 28)):
            times, seconds = pen_moves(app, model, side)
            print(f"the pen, {model}, {side}×{side}: {times:.2f}× a drag, {seconds * 1000:.0f} ms")
        app.window.tabs.close()
