"""Set formulas as a book does, and make them into pictures for rich text."""

import re
from base64 import b64encode
from functools import cache, lru_cache
from html import escape
from math import ceil, inf
from xml.etree import ElementTree

import msgspec
from PySide6.QtCore import QBuffer, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from models import RESOURCES

SIZE = 100  # Formulas are set in type of this size, and then scaled.
SET_AHEAD = RESOURCES / "formulas.json"  # It spares start-up the slow typesetter.

LONGEST = 1000  # A user's formula may have this many characters.
# Macros can grow without end, and the rest would hide or misplace part of a formula.
UNSAFE = re.compile(
    r"\\(def|let|(re)?new(command|environment)|DeclareMathOperator|tag|href|class|style|verb"
    r"|(math)?[clr]lap|mathchoice|raise|lower|move(left|right)|smash|sideset)(?![a-z])"
    r"|\\begin(?!\{([pbBvV]?matrix|smallmatrix|array|cases|aligned|align\*|split)\})"
    r"|\\not\s*[=<>]|\\text[a-z]*\{[^}]*\{"
)
# In MathML: an unknown command, an array's lines, which are not drawn, or a huge length.
UNDRAWN = re.compile(r'\\|lines="[^"]*(solid|dashed)|="[-+]?(\d{3}|\d\d(?![\d.]*(pt|mu|mm)))')
ROWS = "math", "mrow", "mtd", "mpadded", "mphantom"  # MathML lays these out as rows.


class SetAhead(msgspec.Struct):
    """The first example's formulas are drawn ahead, and those of all examples are measured."""

    drawings: dict[str, str]
    extents: dict[str, tuple[float, float]]


@cache
def _set_ahead() -> SetAhead:
    return msgspec.json.decode(SET_AHEAD.read_bytes(), type=SetAhead)


@lru_cache(maxsize=256)
def _drawing(latex: str) -> str:
    return _set_ahead().drawings.get(latex) or typeset(latex)


def typeset(latex: str) -> str:
    """Return a formula as SVG text."""
    from ziamath.config import config
    from ziamath.zmath import Latex

    config.svg2 = False  # Qt draws no <symbol>.
    return Latex(latex, size=SIZE, color="black").svg()


@lru_cache(maxsize=256)
def effort(latex: str) -> float:
    """Count the pieces that would be laid out, or return infinity if some would come out wrong."""
    from ziamath.escapes import unescape
    from ziamath.tex import tex2mml
    from ziamath.zmath import loadedfonts

    if len(latex) > LONGEST or UNSAFE.search(latex):
        return inf
    mathml = tex2mml(latex)
    # The typesetter can swallow all that comes before a hyphen.
    if UNDRAWN.search(mathml) or unescape(mathml).count("<") != mathml.count("<"):
        return inf
    root, font = ElementTree.fromstring(mathml), loadedfonts["default"]
    known = all(sign.isspace() or font.glyphindex(sign) for sign in "".join(root.itertext()))
    return _pieces(root) if known else inf


def _pieces(element: ElementTree.Element) -> int:
    """Count an element's pieces. A row lays its contents out twice, so they count double."""
    times = 2 if element.tag.endswith(ROWS) else 1
    return 1 + len(element.text or "") // 2 + times * sum(map(_pieces, element))


@lru_cache(maxsize=256)
def extent(latex: str) -> QSizeF:
    """Return a formula's width and height as multiples of the size of its type."""
    if known := _set_ahead().extents.get(latex):
        return QSizeF(*known)
    return QSvgRenderer(_drawing(latex).encode()).viewBoxF().size() / SIZE


def formula_html(
    latex: str, words: str, size: float, colour: str, sharpness: float = 1, widest: float = 1e4
) -> str:
    """Return a formula as an image tag with `words` as its alt text. The sizes are in pixels.

    With no sharpness, the tag takes the formula's room but holds no picture.
    """
    size = min(size, max(widest // max(extent(latex).width(), 0.01), 6))
    return f'<img {_picture(latex, size, colour, sharpness)} alt="{escape(words)}">'


@lru_cache(maxsize=512)
def _picture(latex: str, size: float, colour: str, sharpness: float) -> str:
    box = extent(latex) * size
    width, height = ceil(box.width()), ceil(box.height())
    room = f'width="{width}" height="{height}" style="vertical-align: middle"'
    if not sharpness:
        return f'src="{_data(QImage(1, 1, QImage.Format.Format_Mono))}" {room}'
    renderer = QSvgRenderer(_drawing(latex).replace('"black"', f'"{colour}"').encode())
    image = QImage(round(width * sharpness), round(height * sharpness), QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(0, 0, box.width() * sharpness, box.height() * sharpness))
    return f'src="{_data(image)}" {room}'


def _data(image: QImage) -> str:
    return f"data:image/png;base64,{b64encode(png_bytes(image)).decode()}"


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
