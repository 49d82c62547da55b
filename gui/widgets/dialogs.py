"""Make the parts that the dialogs for export and for help have in common."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QWidget

from gui.widgets.theme import SANS, look

MONO = ["DejaVu Sans Mono", "Consolas", "Menlo", *SANS]


def fit_on_screen(dialog: QWidget, width: int, height: int) -> None:
    room = dialog.screen().availableSize() * 0.92
    dialog.resize(QSize(look.px(width), look.px(height)).boundedTo(room))


class SideList(QListWidget):
    """The list stands at the side of a dialog, and chooses what the rest of it shows."""

    def __init__(self) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.restyle()

    def restyle(self, padding: int = 7) -> None:
        colours = look.colours
        self.setStyleSheet(
            f"QListWidget {{ background: transparent; border: none; outline: none; }}"
            f"QListWidget::item {{ padding: {look.px(padding)}px {look.px(8)}px;"
            f" border: 1px solid transparent; border-radius: 6px; }}"
            f"QListWidget::item:selected {{ background: {colours.accent_soft};"
            f" color: {colours.accent}; }}"
            f"QListWidget::item:selected:focus {{ border-color: {colours.accent}; }}"
        )
