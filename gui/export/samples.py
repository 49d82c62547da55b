"""Show a sample of an export: a picture, the first rows of a table, or the first lines of text."""

import re
from collections.abc import Iterator
from itertools import islice

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QScrollArea, QStackedWidget

from gui.export.figure import SHARPNESS
from gui.export.pages import PAPER, Page
from gui.widgets.controls import label
from gui.widgets.dialogs import MONO
from gui.widgets.grid import Cell, Content, Grid
from gui.widgets.theme import look
from models.language import _

Sample = QImage | list[list[str]] | str | None  # None stands for one that is too large to make.

SAMPLE_ROWS, SAMPLE_COLUMNS = 40, 60
LONGEST_LINE = 240
TALL = 1.1  # A picture that is this many times as high as it is wide scrolls, and stays legible.
# The csv module refuses very long cells, such as the set of all wrong samples.
_CELL = re.compile(rb'(?:"((?:[^"]++|"")*+)"|([^,\r]*+))(,|\r\n)')


def csv_rows(content: bytes) -> Iterator[list[str]]:
    """Yield the rows of one of our own CSV files, with each cell on one line."""
    cells: list[str] = []
    for found in _CELL.finditer(content, len("\ufeff".encode())):
        text = (found[1] or found[2] or b"").decode().replace('""', '"')
        cells.append(re.sub(r"[\t\r\n]", " ", text))
        if found[3] != b",":
            yield cells
            cells = []


def first_rows(content: bytes, most: int = SAMPLE_ROWS) -> list[list[str]]:
    """Return a table's heading and its first rows. Dots stand for whatever is left out."""
    rows = [
        [*map(_cut, cells[:SAMPLE_COLUMNS]), *["…"] * (len(cells) > SAMPLE_COLUMNS)]
        for cells in islice(csv_rows(content), most + 2)
    ]
    return rows[: most + 1] + [["⋮"] * len(cells) for cells in rows[most + 1 :]]


def first_lines(text: str, most: int) -> str:
    lines = text.split("\n", most)
    return "\n".join([*map(_cut, lines[:most]), *["⋮"] * any(lines[most:])])


def paper_image(*pages: Page) -> QImage:
    """Draw the pages one below the other."""
    size = QSize(PAPER.width(), PAPER.height() * len(pages))
    image = QImage(size * SHARPNESS, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    image.setDevicePixelRatio(SHARPNESS)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for page in pages:
            page.paint(painter)
            painter.translate(0, PAPER.height())
    return image


def _cut(line: str) -> str:
    return line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE] + "…"


class FittedPicture(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.image, self._label = QImage(), QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self._label.setObjectName("body")
        self.setWidget(self._label)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_image(self, image: QImage) -> None:
        self.image, density = image, self.devicePixelRatioF()
        tall = image.height() > TALL * image.width()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if tall else Qt.FocusPolicy.NoFocus)
        if not image.isNull():
            beside_bar = self.width() - self.verticalScrollBar().sizeHint().width()
            room = QSize(beside_bar, image.height()) if tall else self.size()
            fitted = image.scaled(
                (room * density).boundedTo(image.size()),
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            fitted.setDevicePixelRatio(1)
            with QPainter(fitted) as painter:  # This shows where the picture ends.
                painter.setPen(QColor(look.colours.line))
                painter.drawRect(fitted.rect().adjusted(0, 0, -1, -1))
            fitted.setDevicePixelRatio(density)
            self._label.setPixmap(QPixmap.fromImage(fitted))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_image(self.image)


class SamplePane(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture, self.table = FittedPicture(), Grid(_("Preview"))
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setStyleSheet("QPlainTextEdit, QTableView, ::corner { border: none; }")
        self.text.setFont(QFont(MONO))
        self.table.verticalHeader().hide()
        self.message, self.error = label(wrap=True), label(wrap=True)
        self.error.setStyleSheet(f"color: {look.colours.error}")
        for words in (self.message, self.error):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
            words.setMargin(look.px(40))
            self.addWidget(words)
        for each in (self.picture, self.table, self.text):
            each.setAccessibleName(_("Preview"))
            self.addWidget(each)

    def say(self, text: str, is_error: bool = False) -> None:
        words = self.error if is_error else self.message
        words.setText(text)
        self.setCurrentWidget(words)

    def show_sample(self, sample: Sample) -> None:
        if isinstance(sample, QImage):
            self.setCurrentWidget(self.picture)
            self.picture.show_image(sample)
        elif isinstance(sample, str):
            self.text.setPlainText(sample)
            self.setCurrentWidget(self.text)
        elif sample:
            names, *rows = sample
            self.table.show_content(Content(len(rows), names, cell=lambda r, c: Cell(rows[r][c])))
            self.table.horizontalHeader().setMinimumSectionSize(look.px(56))
            self.table.resizeColumnsToContents()
            self.table.scrollToTop()
            self.table.horizontalScrollBar().setValue(0)
            self.setCurrentWidget(self.table)
        else:
            self.say(_("This is too large for a preview, but it can be saved."))
