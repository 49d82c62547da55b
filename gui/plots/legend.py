"""Keep a legend from taking the room of the picture that it explains."""

from collections.abc import Iterator
from html import escape

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gui.plots.shapes import KEY_GAP, legend
from gui.widgets.controls import SteadyLabel
from gui.widgets.theme import look

LEAST_PICTURE = 100  # A picture with its axes should be this tall.
MOST_SHARE = 0.35  # A legend takes at most this share of its view's height.


def _shorter_and_shorter(html: str) -> Iterator[str]:
    """Give the whole text, then leave out sentences from the end, and then keys."""
    lines = html.split("<br>")
    while lines:
        last = lines.pop()
        if KEY_GAP in last:
            keys = last.split(KEY_GAP)
            parts = [legend([*keys[:count], "…"]) for count in range(len(keys) - 1, 0, -1)]
        else:
            sentences = last.split(". ")
            parts = [". ".join(sentences[:n]) + "." for n in range(len(sentences) - 1, 0, -1)]
        yield from ("<br>".join([*lines, part]) for part in (last, *parts))


class Legend(SteadyLabel):
    """A legend that would be too tall is shortened, and its tooltip then has all of it."""

    def __init__(self, owner: QWidget) -> None:
        """Make a legend that shares the height of `owner` with a picture."""
        super().__init__("muted")
        self.beside = False  # If so, it stands beside the picture, and may reach down as far.
        self._owner, self._whole = owner, ""
        self._said: object = None

    def _room(self) -> int:
        height = self._owner.height()
        room = min(int(height * MOST_SHARE), height - look.px(LEAST_PICTURE))
        return max(height - self.y() if self.beside else room, self.fontMetrics().height() + 4)

    def say(self, html: str) -> None:
        room = self.height() if self.held else self._room()
        if (said := (html, room, self.width(), self.held)) == self._said:
            return
        self._whole, self._said = html, said
        if self.height() > room:
            self.setFixedHeight(room)  # A label never asks for less than its least height.
        for text in _shorter_and_shorter(html):
            self.setText(text)
            if self.heightForWidth(self.width()) <= room:
                break
        self.setToolTip("" if text == html else f"<qt>{html}</qt>")
        super().say(text)

    def explain(self, keys: list[str], remarks: list[str], is_large: bool) -> None:
        """Write the keys, and in a large view the remarks under them."""
        lines = legend(keys), escape(" ".join(remarks)) if is_large else ""
        self.say("<br>".join(filter(None, lines)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.say(self._whole)
        super().resizeEvent(event)
