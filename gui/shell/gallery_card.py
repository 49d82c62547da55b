"""Draw one card of the gallery: a picture, a question, and a title."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
)
from PySide6.QtWidgets import QPushButton, QSizePolicy

from gui.widgets.controls import describe
from gui.widgets.theme import DARK, look
from models import RESOURCES
from models.examples.course import Card
from models.language import _
from models.storage.search import lesson_file, title_of_card

PICTURE = QSize(184, 100)  # The files have twice as many pixels each way.
LINE_HEIGHT, PADDING = 15, 8


def picture_file(name: str) -> Path:
    """Return a card's picture. They are drawn ahead, since some of the runs take seconds."""
    return RESOURCES / "gallery" / f"{name}{'-dark' if look.colours is DARK else ''}.png"


def _font(is_question: bool) -> QFont:
    return look.font(12, bold=True) if is_question else look.font(11)


def _wrapped(text: str, metrics: QFontMetrics, width: int) -> list[str]:
    """Break the text at spaces alone. Qt would also break inside a Korean word."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and metrics.horizontalAdvance(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


class CardButton(QPushButton):
    def __init__(self, card: Card) -> None:
        super().__init__()
        self.card, self.question, self.title = card, _(card.question), title_of_card(card.name)
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.lines = list(self._placed_lines())
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        describe(self, f"{self.question} {self.title}", _(card.hint))

    def sizeHint(self) -> QSize:
        return QSize(look.px(PICTURE.width()), self.lines[-1][0].y() + look.px(PADDING + 2))

    def _placed_lines(self) -> Iterator[tuple[QPoint, str, bool]]:
        """Yield each line's place and text, and whether it is part of the question."""
        place, width = QPoint(PADDING, PICTURE.height() + 1), look.px(PICTURE.width() - 2 * PADDING)
        for text, is_question in (self.question, True), (self.title, False):
            place += QPoint(0, 2)
            for line in _wrapped(text, QFontMetrics(_font(is_question)), width):
                place += QPoint(0, LINE_HEIGHT)
                yield place * look.scale, line, is_question

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Hand every key but Space to the gallery, before the scroll area can take the arrows."""
        if event.key() == Qt.Key.Key_Space:
            super().keyPressEvent(event)
        else:
            self.window().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        c, outline, is_lit = look.colours, QPainterPath(), self.hasFocus() or self.underMouse()
        outline.addRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 8, 8)
        picture = QRect(self.rect().topLeft(), PICTURE * look.scale)
        with QPainter(self) as painter:
            hint = QPainter.RenderHint
            painter.setRenderHints(hint.Antialiasing | hint.SmoothPixmapTransform)
            painter.fillPath(
                outline, QColor(c.accent_soft if lesson_file(self.card.name) else c.window)
            )
            painter.setClipPath(outline)
            painter.drawPixmap(picture, QPixmap(picture_file(self.card.name)))
            painter.setClipping(False)
            for place, line, is_question in self.lines:
                painter.setFont(_font(is_question))
                painter.setPen(QColor(c.ink if is_question else c.muted))
                painter.drawText(place, line)
            painter.strokePath(outline, QPen(QColor(c.accent if is_lit else c.line), 1 + is_lit))
