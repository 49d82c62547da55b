"""Checks on everything that a window shows."""

import re
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import (
    QAction,
    QFontMetricsF,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QRawFont,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QLabel,
    QScrollArea,
    QTextBrowser,
    QWidget,
)

from gui.export.figure import paint
from gui.plots.canvas import Canvas, Plot
from gui.plots.shapes import Text
from gui.widgets.grid import Grid
from gui.widgets.theme import look
from models import RESOURCES
from tests.gui.driver import plain

SLACK = 1  # Ink may stray by this many pixels, as it is smoothed.
LEAST_PLOT = 120, 60


def visible(window, kind=QWidget):
    return [widget for widget in window.findChildren(kind) if widget.isVisible()]


def texts(window):
    found = [window.windowTitle(), *(a.text() for a in window.menuBar().findChildren(QAction))]
    for widget in visible(window):
        found += [widget.accessibleName(), plain(widget.toolTip())]
        if isinstance(widget, QLabel | QAbstractButton):
            found.append(plain(widget.text()))
        elif isinstance(widget, QComboBox):
            found += [widget.itemText(i) for i in range(widget.count())]
        elif isinstance(widget, QTextBrowser):
            found.append(widget.toPlainText())
        elif isinstance(widget, Grid):
            content = widget.content
            found += [*content.columns, *map(content.row_name, range(min(content.rows, 20)))]
        elif isinstance(widget, Canvas | Plot):
            layers = [widget] if isinstance(widget, Canvas) else [widget.steady, widget.over]
            found += [s.text for layer in layers for s in layer.shapes if isinstance(s, Text)]
    return found


def missing_glyphs(window):
    fonts = [QRawFont(str(file), 12) for file in (RESOURCES / "fonts").glob("*.ttf")]
    letters = {letter for letter in "".join(texts(window)) if letter.isprintable()}
    return {
        letter for letter in letters if not any(f.supportsCharacter(ord(letter)) for f in fonts)
    }


def english_words(window):
    names = "Neurochalk|Language|English|NAND|tanh|ReLU|sigmoid|argmin|Ctrl|Space|Home|Enter|Fisher"
    names += "|Fausett|Haykin|Hagan|Zurada|Negnevitsky|Mazur|LaTeX|Alpaydin|Kaynak"
    words = re.findall(r"[A-Za-z]{4,}", " ".join(texts(window)))
    return {word for word in words if not re.fullmatch(names, word)}


def cut_lines(browser):
    block, cut = browser.document().begin(), []
    while block.isValid():
        lines = map(block.layout().lineAt, range(block.layout().lineCount()))
        if any(line.naturalTextWidth() > browser.viewport().width() for line in lines):
            cut.append(block.text())
        block = block.next()
    return cut


def clipped(window):
    """The texts that do not fit their widget, or whose widget does not fit its parent."""
    faults = []
    for widget in visible(window, QLabel) + visible(window, QAbstractButton):
        if not widget.text():
            continue
        if isinstance(widget, QLabel) and widget.wordWrap():
            fits = widget.heightForWidth(widget.width()) <= widget.height()
        else:
            padding = 10 * isinstance(widget, QAbstractButton)
            fits = widget.sizeHint().width() - padding <= widget.width()
        scrolls = isinstance(widget.parent().parent(), QScrollArea)
        if not fits or not (scrolls or widget.parent().rect().contains(widget.geometry())):
            faults.append(widget.text())
    for browser in visible(window, QTextBrowser):
        faults += cut_lines(browser)
    for area in visible(window, QScrollArea):
        if area.widget().width() > area.viewport().width():
            faults.append(type(area).__name__)
    return faults


class Writing(NamedTuple):
    """A run of letters as Qt painted it. Boxes are in the window's pixels."""

    text: str
    ink: QRectF
    clip: QRectF
    widget: QWidget


class _Recorder(QPaintEngine):
    """It paints nothing, and notes where the ink of each text would go."""

    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.found, self.widget = [], None

    def drawTextItem(self, place, item):
        painter, text = self.painter(), item.text()
        if not text.strip():
            return
        ink = QFontMetricsF(item.font()).tightBoundingRect(text).translated(place)
        ink.setRight(min(ink.right(), place.x() + item.width()))
        to_window, clip = painter.deviceTransform(), QRectF(self.systemClip().boundingRect())
        if painter.hasClipping():
            clip &= to_window.mapRect(painter.clipBoundingRect())
        self.found.append(Writing(text, to_window.mapRect(ink), clip, self.widget))

    def type(self):
        return QPaintEngine.Type.User

    def _ignore(self, *_arguments):
        return True

    begin = end = _ignore

    def _skip(self, *_arguments):
        pass

    updateState = drawPixmap = drawImage = drawTiledPixmap = drawPath = drawEllipse = _skip
    drawPolygon = drawLines = drawRects = drawPoints = _skip


class _Paper(QPaintDevice):
    def __init__(self, window):
        super().__init__()
        self.engine, self._like = _Recorder(), QImage(window.size(), QImage.Format.Format_Mono)

    def paintEngine(self):
        return self.engine

    def metric(self, metric):
        return self._like.metric(metric)


class _Watcher(QObject):
    def __init__(self, engine):
        super().__init__()
        self._engine = engine

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self._engine.widget = watched
        return False


def painted(window):
    """Every text of the window, whoever paints it: widgets, tables, axes and shapes."""
    paper = _Paper(window)
    watcher = _Watcher(paper.engine)
    QApplication.instance().installEventFilter(watcher)
    try:
        with QPainter(paper) as painter:
            paint(window, painter)
    finally:
        QApplication.instance().removeEventFilter(watcher)
    return paper.engine.found


def _scrolls(widget):
    """Whether what is cut off across, and down, can be scrolled to."""
    across = down = False
    while widget := widget.parentWidget():
        if isinstance(widget, QAbstractScrollArea) and not isinstance(widget, Plot):
            across |= widget.horizontalScrollBar().isVisible()
            down |= widget.verticalScrollBar().isVisible()
    return across, down


def _is_cut(writing):
    ink, clip = writing.ink, writing.clip.adjusted(-SLACK, -SLACK, SLACK, SLACK)
    across, down = _scrolls(writing.widget)
    wide = ink.left() < clip.left() or ink.right() > clip.right()
    tall = ink.top() < clip.top() or ink.bottom() > clip.bottom()
    gone = not ink.intersects(clip)
    return not (gone and (across or down)) and ((wide and not across) or (tall and not down))


def _is_elided(writing):
    """Whether Qt has cut a table's text short. A text that the app shortened itself is whole."""
    table = writing.widget.parentWidget()
    if not (isinstance(table, QAbstractItemView) and writing.text.endswith("…")):
        return False
    model = table.model()
    rows, columns = range(min(model.rowCount(), 200)), range(min(model.columnCount(), 200))
    meant = [model.headerData(i, Qt.Orientation.Horizontal, 0) for i in columns]
    meant += [model.headerData(i, Qt.Orientation.Vertical, 0) for i in rows]
    meant += [model.index(r, c).data() for r in rows for c in columns]
    return not any(writing.text in str(text) for text in meant)


def _place_of(writing):
    widget, names = writing.widget, []
    while widget:
        if type(widget).__module__.startswith("gui"):
            names.append(type(widget).__name__)
        widget = widget.parentWidget()
    return "/".join(names[1::-1])


def illegible(window):
    """The painted texts that are cut off, or that lie over another."""
    found = painted(window)
    faults = [f"{_place_of(w)}: {w.text!r} is cut" for w in found if _is_cut(w) or _is_elided(w)]
    seen = [(w, ink) for w in found if not (ink := w.ink & w.clip).isEmpty()]
    boxes = np.array([ink.getCoords() for _writing, ink in seen]).reshape(-1, 4)
    low, high = boxes[:, :2], boxes[:, 2:]
    common = np.minimum(high[:, None], high) - np.maximum(low[:, None], low)
    for i, j in np.argwhere(np.triu((common > SLACK).all(axis=2), 1)):
        under, over = seen[i][0], seen[j][0]
        faults.append(f"{_place_of(over)}: {over.text!r} lies over {under.text!r}")
    return faults


def squeezed(window):
    """The plots whose area inside the axes is too small to read."""
    boxes = ((plot, plot.getViewBox()) for plot in visible(window, Plot))
    return [
        f"{plot.accessibleName()} is only {box.width():.0f}×{box.height():.0f}"
        for plot, box in boxes
        if box.width() < look.px(LEAST_PLOT[0]) or box.height() < look.px(LEAST_PLOT[1])
    ]
