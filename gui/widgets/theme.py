"""Define colours, fonts and sizes. Widgets read them once, and are rebuilt when they change."""

import os
import sys
from dataclasses import dataclass
from functools import cache
from string import Template

from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from gui.widgets.composing import HangulKeyFilter
from models import RESOURCES

SANS = ["DejaVu Sans", "NanumGothic"]
SERIF = ["DejaVu Serif", *SANS]
TEXT_SIZE = 13


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    line: str
    ink: str
    muted: str
    accent: str
    accent_soft: str
    on_accent: str
    neutral: str  # Samples without a class have this colour.
    trail: str
    error: str
    classes: tuple[str, ...]  # They are safe for colour-blind eyes, and shapes differ too.
    # These are for what is no class, such as a cluster or a node. They differ from each other and
    # from the classes, also to colour-blind eyes, and the first ones differ most.
    groups: tuple[str, ...]

    @property
    def positive(self) -> str:
        return self.classes[0]

    @property
    def negative(self) -> str:
        return self.classes[1]

    def of_class(self, index: int) -> str:
        return self.classes[index % len(self.classes)]

    def of_group(self, index: int) -> str:
        return self.groups[index % len(self.groups)]


LIGHT = Colours(
    window="#f3f4f8", card="#ffffff", line="#d9dce5", ink="#1d2130", muted="#5b6477",
    accent="#5a3fd0", accent_soft="#eee9ff", on_accent="#ffffff", neutral="#8f96a8",
    trail="#009e73", error="#b3261e",
    classes=("#0072b2", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9", "#009e73", "#882255",
             "#999933", "#332288", "#666666"),
    groups=("#87001e", "#87d269", "#b487ff", "#3c3c69", "#e1b4a5", "#78874b", "#00d2d2",
            "#874b4b", "#a52d96", "#873c00"),
)  # fmt: skip
DARK = Colours(
    window="#14161d", card="#1e212b", line="#3a3f4f", ink="#e9ebf2", muted="#a3abbe",
    accent="#ab9aff", accent_soft="#332d57", on_accent="#14161d", neutral="#7f879b",
    trail="#35c79b", error="#ff8a80",
    classes=("#4db2f0", "#ff8c3a", "#e79bc5", "#f0d442", "#b5e3ff", "#35c79b", "#d9638f",
             "#b8b85a", "#8f86e8", "#bbbbbb"),
    groups=("#b43c96", "#78ff96", "#8f7d5a", "#0069e1", "#c3e1c3", "#4b7800", "#ff4b78",
            "#c3874b", "#e1f069", "#a578c3"),
)  # fmt: skip


@dataclass
class Look:
    colours: Colours = LIGHT
    scale: float = 1.0
    moving: bool = True  # Pictures glide from one frame to the next.

    def px(self, size: float) -> int:
        return round(size * self.scale)

    def font(self, size: float = TEXT_SIZE, *, serif: bool = False, bold: bool = False) -> QFont:
        return _font(self.px(float(size)), serif, bold)


look = Look()


@cache
def _font(pixels: int, serif: bool, bold: bool) -> QFont:
    font = QFont(SERIF if serif else SANS)
    font.setPixelSize(max(pixels, 1))
    font.setBold(bold)
    return font


@cache
def _load_fonts() -> None:
    for file in sorted((RESOURCES / "fonts").glob("*.ttf")):
        QFontDatabase.addApplicationFont(str(file))


def faded(colour: str | QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def apply_look() -> None:
    _load_fonts()
    _font.cache_clear()  # A font that has been used holds on to its file and its glyphs.
    c, role = look.colours, QPalette.ColorRole
    palette = QPalette(QColor(c.card), QColor(c.window))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), c.ink),
        ((role.Base, role.ToolTipBase), c.card),
        ((role.AlternateBase,), c.window),
        ((role.Highlight, role.Accent, role.Link), c.accent),
        ((role.HighlightedText,), c.on_accent),
        ((role.PlaceholderText,), c.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(c.neutral))
    QApplication.setPalette(palette)
    QApplication.setFont(look.font())


def apply_style_sheet(window: QWidget) -> None:
    """Give a window, and all that is put into it, the style sheet.

    With the application's own sheet, a widget would be restyled for each box that it is packed in.
    """
    values = vars(look.colours) | {"icons": (RESOURCES / "icons").as_posix()}
    values["sans"] = ", ".join(f'"{family}"' for family in SANS)
    values |= {f"px{size}": f"{look.px(size)}px" for size in range(1, 40)}
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8")).substitute(values)
    if sheet != window.styleSheet():
        window.setStyleSheet("")  # Replacing a sheet would restyle each widget many times.
        window.setStyleSheet(sheet)


def make_application() -> QApplication:
    app = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(app, QApplication)
    app.setApplicationName("Neurochalk")
    app.setDesktopFileName("neurochalk")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "neurochalk.png")))
    if "IBUS_USE_PORTAL" in os.environ:
        HangulKeyFilter(app)
    sys.setswitchinterval(0.0005)  # Otherwise each call into Qt may wait 5 ms for the worker.
    return app
