"""Make a picture of any view, or an animation of the run."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Self

import numpy as np
from PySide6.QtCore import QBuffer, QEvent, QMargins, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsItem, QSizePolicy, QWidget

from gui.classroom.compared_runs import ComparedRuns
from gui.plots.canvas import Plot
from gui.plots.curves import active_steps
from gui.widgets.controls import Part, SteadyLabel, boxed, column
from gui.widgets.grid import Grid
from gui.widgets.motion import SECONDS, Motion
from gui.widgets.theme import apply_style_sheet, look
from gui.widgets.typeset import png_bytes
from gui.widgets.view import AnyScene, Scene, View
from gui.workbench.blackboard import Blackboard
from gui.workbench.pen import PenOverlay
from gui.workbench.slots import status_html
from gui.workbench.tab import Tab, phase_titles
from gui.workbench.transport import place_in_run
from models.progress import report_progress
from models.registry import model_for
from models.run.clock import Position
from models.run.snapshot import Snapshot
from models.run.timeline import Timeline

SIZE = QSize(720, 640)
WIDE = QSize(1080, 640)  # A comparison has this size.
TALLEST = 4000  # A picture of a long table grows up to this height.
SLIDE = QSize(640, 360)  # A slide is laid out small, so that its labels come out large.
SLIDE_PIXELS = 1920
SHARPNESS = 2  # A PNG has this many pixels for each one on the screen.
MARGIN = 12
MOST_FRAMES = 60
MOST_BETWEEN = 120  # At most this many further frames show the motion between steps.
BETWEEN_MS = 40
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def scenes_of(snapshot: Snapshot, animated: bool = False) -> list[AnyScene]:
    """Return the scene at the snapshot's position. If `animated`, earlier ones come before it."""
    timeline = Timeline(snapshot.experiment, model=model_for(snapshot))
    clock, timeline.findings = timeline.clock, timeline.learner.analyse_data()
    last = timeline.reach(snapshot.position).position
    timeline.run_ahead(0.05)  # This finds out whether the run ends here.
    summary, positions = timeline.summary(), list[Position]()
    if animated and clock.phases_done(last) <= MOST_FRAMES:
        positions = [clock.nth_phase(n) for n in range(clock.phases_done(last))]
    elif animated:  # The film is slower at the start, where most happens.
        steps = np.linspace(0, 1, MOST_FRAMES) ** 2 * min(last.step, active_steps(summary))
        positions = [p for p in map(clock.after, np.unique(steps.astype(int)).tolist()) if p < last]
    scenes: list[AnyScene] = []
    for position in [*positions, last]:
        report_progress(len(scenes) / (len(positions) + 1))
        frame, view = timeline.seek(position), snapshot.view
        scenes.append(Scene(frame, summary, view, snapshot.experiment, answers=snapshot.answers))
    return scenes


def compared_scenes(snapshot: Snapshot) -> list[AnyScene]:
    """Return the pinned runs' scenes at the same epoch, and then the snapshot's own."""
    epochs = snapshot.position.step / snapshot.experiment.clock.per_epoch
    pinned = [
        replace(snapshot, experiment=each, position=each.clock.after_epochs(epochs))
        for each in snapshot.pinned
    ]
    return [scenes_of(each)[-1] for each in (*pinned, snapshot)]


class OffscreenPage(QWidget):
    """The page is laid out but never shown. It is deleted at the end of its `with` block."""

    def __init__(self, size: QSize, for_slide: bool = False) -> None:
        super().__init__()
        self._for_slide = for_slide
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setWindowFlag(Qt.WindowType.Tool)
        self.setFixedSize(size * look.scale)
        apply_style_sheet(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.hide()
        self.deleteLater()

    @property
    def sharpness(self) -> float:
        return SLIDE_PIXELS / self.width() if self._for_slide else SHARPNESS

    def area(self) -> QRect:
        """Return the part that goes into a picture."""
        return self.rect()

    def lay_out(self, above: Sequence[Part], body: QWidget, below: Sequence[Part] = ()) -> None:
        layout = column(*above, body, *below, spacing=4, margin=MARGIN, stretch=len(above))
        self.setLayout(column(boxed(layout, "sheet")))
        self.show()

    @staticmethod
    def view_of(tab: Tab, key: str, scene: AnyScene) -> View[Any]:
        kinds = tab.views_for(scene.experiment)
        view = Blackboard() if key == "board" else kinds.get(key, tab.views[0])()
        view.interactive = False
        view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        return view

    def settle(self, views: Sequence[View[Any]], scene: AnyScene) -> None:
        scene = scene.without_future()
        for _round in range(3):  # Labels take their room, and the views follow.
            for view in views:
                view.present(scene)
                PenOverlay.over(view).show_marks(scene.view.marks)
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def compare(self, runs: ComparedRuns, scenes: Sequence[AnyScene]) -> None:
        for _round in range(3):
            runs.present([scene.without_future() for scene in scenes])
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        for card in runs.cards:
            PenOverlay.over(card.view).show_marks(scenes[-1].view.marks)


class Figure(OffscreenPage):
    """A figure is a view under the status sentence. On a slide, the view is alone."""

    def __init__(self, tab: Tab, key: str, scene: AnyScene, for_slide: bool = False) -> None:
        super().__init__(SLIDE if for_slide else SIZE, for_slide)
        self.view = self.view_of(tab, key, scene)
        self._status, self._place = SteadyLabel("status"), SteadyLabel("muted")
        self.lay_out([] if for_slide else [self._place, self._status], self.view)
        self.present(scene)
        if overflow := self.view.overflow():
            wider = self.size() + QSize(overflow, 0)
            self.setFixedSize(self.size() * (wider.width() / self.width()) if for_slide else wider)
            self.present(scene)
        spare = 0 if for_slide else self.view.spare_height()
        if spare < 0 or (spare and scene.frame.state.step):  # An animation may need it later.
            self.setFixedHeight(min(self.height() - spare, look.px(TALLEST)))
            self.present(scene)
            for grid in self.view.findChildren(Grid):
                QApplication.sendPostedEvents(grid)  # This removes its scroll bar.

    def present(self, scene: AnyScene) -> None:
        names, told = ["", *phase_titles(scene.experiment)], scene.without_future()
        parts = place_in_run(told), names[scene.frame.position.phase]
        self._place.say(" · ".join(filter(None, parts)))
        self._status.say(status_html(told))
        self.settle([self.view], scene)

    def area(self) -> QRect:
        """Return the part that goes into a picture. The blackboard is cropped to its writing."""
        if not isinstance(self.view, Blackboard):
            return self.rect()
        image = _image(self, self.rect(), 1)
        pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
        rows, columns = np.nonzero(pixels != pixels[0, 0])
        corner = QPoint(int(columns.max(initial=0)), int(rows.max(initial=0)))
        return (QRect(QPoint(), corner) + QMargins(0, 0, MARGIN, MARGIN)) & self.rect()


def comparison_figure(
    tab: Tab, scenes: Sequence[AnyScene], for_slide: bool = False
) -> OffscreenPage:
    page = OffscreenPage(SLIDE * 1.4 if for_slide else WIDE, for_slide)
    runs = ComparedRuns(tab, live=False, chart_height=90 if for_slide else 120)
    page.lay_out([], runs)
    page.compare(runs, scenes)
    for card in runs.cards if for_slide else ():
        card.status.hide()
    page.compare(runs, scenes)
    return page


def paint(widget: QWidget, painter: QPainter) -> None:
    layers = [layer for plot in widget.findChildren(Plot) for layer in (plot.grid, plot.steady)]
    for layer in layers:  # A cached layer would come out as a blurred bitmap.
        layer.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    widget.render(painter, QPoint())
    for layer in layers:
        layer.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)


def _image(page: OffscreenPage, area: QRect, sharpness: float) -> QImage:
    image = QImage(area.size() * sharpness, QImage.Format.Format_RGB32)
    image.fill(look.colours.card)
    image.setDevicePixelRatio(sharpness)
    with QPainter(image) as painter:
        paint(page, painter)
    return image


def image_of(page: OffscreenPage) -> QImage:
    return _image(page, page.area(), page.sharpness)


def frame_of(page: OffscreenPage) -> QImage:
    """Return the page as a frame of an animation, which is never cropped."""
    return _image(page, page.rect(), page.sharpness / SHARPNESS)


def picture_of(page: OffscreenPage, ending: str) -> bytes:
    return svg_of(page) if ending.lower() == ".svg" else png_bytes(image_of(page))


def svg_of(page: OffscreenPage) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator()
    area = page.area()
    generator.setOutputDevice(buffer)
    generator.setSize(area.size())
    generator.setViewBox(area)
    generator.setResolution(page.logicalDpiX())
    generator.setTitle("Neurochalk")
    with QPainter(generator) as painter:
        paint(page, painter)
    return NOT_XML.sub(" ", bytes(buffer.data().data()).decode()).encode()


def _with_motion(view: View[Any], scenes: list[AnyScene]) -> list[tuple[AnyScene, int]]:
    """Add the scenes of motion between the given ones, and give each its time in milliseconds."""
    moves = [
        look.moving
        and reached.frame.position.step <= left.frame.position.step + 1  # It is no time-lapse.
        and view.shows_motion(Motion(left.frame, reached.frame, 0))
        for left, reached in pairwise(scenes)
    ]
    count = min(int(1000 * SECONDS / BETWEEN_MS), MOST_BETWEEN // max(sum(moves), 1))
    usual = min(max(8000 // len(scenes), 100), 700)
    timed = [(scenes[0], 900)]
    for (left, reached), moving in zip(pairwise(scenes), moves, strict=True):
        times = np.linspace(0, 1, count + 2)[1:-1].tolist() if moving else []
        for elapsed in times:
            motion = Motion.between(left.frame, reached.frame, elapsed)
            timed.append((replace(reached, motion=motion), BETWEEN_MS))
        timed.append((reached, usual))
    return [*timed[:-1], (scenes[-1], 2200)]


def film(page: Figure, scenes: list[AnyScene]) -> list[tuple[QImage, int]]:
    """Return the images of an animation, each with its time in milliseconds."""
    for scene in scenes:  # Labels grow to their full size first, so that the plot stands still.
        page.present(scene)
    timed, images = _with_motion(page.view, scenes), []
    for done, (scene, milliseconds) in enumerate(timed):
        report_progress(done / len(timed))
        page.present(scene)
        images.append((frame_of(page), milliseconds))
    return images


def gif_of(images: list[tuple[QImage, int]]) -> bytes:
    from PIL import Image

    frames: list[Image.Image] = []
    for image, _milliseconds in images:
        report_progress(len(frames) / len(images))
        size = image.width(), image.height()
        rgb = Image.frombuffer("RGB", size, bytes(image.constBits()), "raw", "BGRX", 0, 1)
        frames.append(rgb.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE))
    file, durations = io.BytesIO(), [milliseconds for _image, milliseconds in images]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()
