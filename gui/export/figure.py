"""Any view as a picture of its own, and the run as an animation."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QBuffer, QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication, QGraphicsItem, QSizePolicy, QWidget

from gui.plots.canvas import Plot
from gui.plots.curves import lively_steps
from gui.widgets.controls import SteadyLabel, boxed, column
from gui.widgets.theme import look
from gui.widgets.view import Scene
from gui.workbench.blackboard import Blackboard
from gui.workbench.slots import status_html
from gui.workbench.tab import Tab, phase_titles
from gui.workbench.transport import place_in_run
from models.progress import report_progress
from models.run.clock import Position
from models.run.snapshot import Snapshot
from models.run.timeline import AnyFrame, Timeline

SIZE = QSize(720, 640)
SHARPNESS = 2  # pixels of a PNG for each on the screen
MOST_FRAMES = 60
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def scenes_of(snapshot: Snapshot, animated: bool = False) -> list[Scene[AnyFrame]]:
    """The scene at the snapshot's position, after those on the way there if `animated`."""
    timeline = Timeline(snapshot.experiment)
    clock, timeline.findings = timeline.clock, timeline.learner.study()
    while (passed := timeline.approach(snapshot.position, 0.05)) != snapshot.position:
        report_progress(passed.step / min(snapshot.position.step, clock.last_step))
    last = timeline.seek(snapshot.position).position
    timeline.run_ahead(0.5)  # so that the curves of a short run are whole
    summary, positions = timeline.summary(), list[Position]()
    if animated and clock.phases_done(last) <= MOST_FRAMES:
        positions = [clock.nth_phase(n) for n in range(clock.phases_done(last))]
    elif animated:  # slower at the start, where most happens
        steps = np.linspace(0, 1, MOST_FRAMES) ** 2 * min(last.step, lively_steps(summary))
        positions = [
            p for step in np.unique(steps.astype(int)).tolist() if (p := clock.after(step)) < last
        ]
    scenes: list[Scene[AnyFrame]] = []
    for position in [*positions, last]:
        report_progress(len(scenes) / (len(positions) + 1))
        scenes.append(
            Scene(
                timeline.seek(position),
                summary,
                snapshot.view,
                snapshot.experiment,
                answers=snapshot.answers,
            )
        )
    return scenes


class Figure(QWidget):
    """A view under the status sentence, laid out but never on the screen."""

    def __init__(self, tab: Tab, key: str, scene: Scene[AnyFrame]) -> None:
        super().__init__()
        kinds = {kind.key: kind for kind in tab.views if kind.suits(scene.experiment)}
        self.view = Blackboard() if key == "board" else kinds.get(key, tab.views[0])()
        self.view.interactive = False
        self.view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._tab, self._status, self._place = tab, SteadyLabel("status"), SteadyLabel("muted")
        layout = column(self._place, self._status, self.view, spacing=4, margin=12)
        layout.setStretch(2, 1)
        self.setLayout(column(boxed(layout, "sheet")))
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setWindowFlag(Qt.WindowType.Tool)
        self.resize(SIZE * look.scale)
        self.show()
        self.present(scene)
        if overflow := self.view.overflow():
            self.resize(self.size() + QSize(overflow, 0))
            self.present(scene)

    def present(self, scene: Scene[AnyFrame]) -> None:
        names = ["", *phase_titles(scene.experiment)]
        self._place.say(
            " · ".join(filter(None, (place_in_run(scene), names[scene.frame.position.phase])))
        )
        self._status.say(status_html(self._tab, scene))
        for _round in range(3):  # labels take their room, and the view follows
            self.view.present(scene)
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


@contextmanager
def figure(tab: Tab, key: str, scene: Scene[AnyFrame]) -> Iterator[Figure]:
    made = Figure(tab, key, scene)
    try:
        yield made
    finally:
        made.hide()
        made.deleteLater()


def _paint(widget: QWidget, painter: QPainter) -> None:
    layers = [layer for plot in widget.findChildren(Plot) for layer in (plot.grid, plot.steady)]
    for layer in layers:  # a cached layer would come out as a blurred bitmap
        layer.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    widget.render(painter, QPoint())
    for layer in layers:
        layer.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)


def image_of(widget: QWidget, sharpness: int = SHARPNESS) -> QImage:
    image = QImage(widget.size() * sharpness, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(sharpness)
    with QPainter(image) as painter:
        _paint(widget, painter)
    return image


def png_of(widget: QWidget) -> bytes:
    buffer = QBuffer()
    image_of(widget).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg_of(widget: QWidget) -> bytes:
    from PySide6.QtSvg import QSvgGenerator

    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setSize(widget.size())
    generator.setViewBox(QRect(QPoint(), widget.size()))
    generator.setResolution(widget.logicalDpiX())
    generator.setTitle("Neurochalk")
    with QPainter(generator) as painter:
        _paint(widget, painter)
    return NOT_XML.sub(" ", bytes(buffer.data().data()).decode()).encode()


def film(made: Figure, scenes: list[Scene[AnyFrame]]) -> list[QImage]:
    for scene in scenes:  # labels grow to their full size first, so that the plot stands still
        made.present(scene)
    images: list[QImage] = []
    for scene in scenes:
        report_progress(len(images) / len(scenes))
        made.present(scene)
        images.append(image_of(made, 1))
    return images


def gif_of(images: list[QImage]) -> bytes:
    """It loops, and rests on the first and the last frame."""
    from PIL import Image

    frames: list[Image.Image] = []
    for image in images:
        report_progress(len(frames) / len(images))
        size = image.width(), image.height()
        rgb = Image.frombuffer("RGB", size, bytes(image.constBits()), "raw", "BGRX", 0, 1)
        frames.append(rgb.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE))
    durations = [min(max(8000 // len(frames), 100), 700)] * len(frames)
    durations[0], durations[-1] = 900, 2200
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()
