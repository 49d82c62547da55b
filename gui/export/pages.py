"""Blocks of rich text on A4 pages, under a header that every page repeats."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QSize
from PySide6.QtGui import QFont, QImage, QPageSize, QPainter, QPdfWriter, QTextDocument

from gui.widgets.theme import SANS
from gui.widgets.typeset import png_bytes
from models.language import _
from models.working.wrapping import wrapped

PAPER = QSize(794, 1123)  # A4, at 96 pixels to the inch
MARGIN = 58
WIDTH, HEIGHT = PAPER.width() - 2 * MARGIN, PAPER.height() - 2 * MARGIN
GAP, BETWEEN = 8, 14  # above a block, and beside one
STYLE = """
    table.ruled { border-collapse: collapse; }
    td.cell, th { border: 1px solid #777; padding: 4px 3px; white-space: nowrap; }
    th { background: #eee; font-weight: normal; }
    h3 { font-size: 14px; margin: 0 0 4px 0; }
    p { margin: 0; }
"""


def _document(html: str) -> QTextDocument:
    font, document = QFont(SANS), QTextDocument()
    font.setPixelSize(12)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)  # A joined “ff” would be copied as one letter.
    document.setDefaultFont(font)
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(2)
    document.setDefaultStyleSheet(STYLE)
    document.setHtml(f'<body style="color: black">{html}</body>')
    document.setTextWidth(WIDTH)
    return document


@dataclass(frozen=True)
class Header:
    """The top of every page. Its strings are plain text."""

    title: str
    corner: str
    blanks: Sequence[str] = ()  # for the student to fill in

    def html(self, page: int, pages: int) -> str:
        number = _("page {page} of {pages}").format(page=page, pages=pages)
        corner = f"{self.corner} · {number}" if self.corner else number
        rule = "border-bottom: 1px solid black"
        blanks = "".join(
            f'<td style="white-space: nowrap; padding: 14px 6px 0 0">{escape(name)}</td>'
            f'<td width="{72 // len(self.blanks)}%" style="{rule}">&nbsp;</td><td>&nbsp;</td>'
            for name in self.blanks
        )
        return (
            f'<table width="100%"><tr><td style="font-size: 17px"><b>{escape(self.title)}</b></td>'
            f'<td align="right" style="white-space: nowrap">{escape(corner)}</td></tr></table>'
            + (f'<table width="100%" class="ruled"><tr>{blanks}</tr></table>' if blanks else "")
        )


@dataclass(frozen=True)
class Page:
    blocks: Sequence[QTextDocument]

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.translate(QPointF(MARGIN, MARGIN))
        for block in self.blocks:
            block.drawContents(painter)
            painter.translate(0, block.size().height() + GAP)
        painter.restore()


def paginated(header: Header, blocks: Iterable[str]) -> list[Page]:
    """Put the blocks on pages. A block is never cut: it starts the next page."""
    room = HEIGHT - _document(header.html(1, 1)).size().height()
    pages = wrapped(map(_document, blocks), lambda block: block.size().height() + GAP, room)
    return [Page([_document(header.html(n, len(pages))), *page]) for n, page in enumerate(pages, 1)]


def pdf_of(
    title: str, pages: Iterable[Callable[[QPainter], None]], size: QPageSize | None = None
) -> bytes:
    """Each page paints itself, at 96 pixels to the inch. They are A4, unless a `size` is given."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Neurochalk")
    writer.setResolution(96)
    writer.setPageSize(size or QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number, paint in enumerate(pages):
            if number:
                writer.newPage()
            paint(painter)
    return bytes(buffer.data().data())


def table(rows: Sequence[Sequence[str]], headings: int = 1, widths: Sequence[int] = ()) -> str:
    """Make a table of rich text. The first row, and the first `headings` columns, are shaded."""

    def cell(row: int, column: int, html: str) -> str:
        tag = "th" if not row or column < headings else "td"
        width = f'width="{widths[column]}"' if widths else ""
        html = (html if widths else f"&nbsp;{html}&nbsp;") or "&nbsp;"
        return f'<{tag} class="cell" align="center" valign="middle" {width}>{html}</{tag}>'

    lines = ("".join(cell(r, c, html) for c, html in enumerate(row)) for r, row in enumerate(rows))
    return f'<table class="ruled">{"".join(f"<tr>{line}</tr>" for line in lines)}</table>'


def paragraph(*sentences: str) -> str:
    """Join sentences of plain text."""
    return f"<p>{escape(' '.join(filter(None, sentences)))}</p>"


def picture(image: QImage, width: int) -> str:
    source = f"data:image/png;base64,{b64encode(png_bytes(image)).decode()}"
    height = round(width * image.height() / image.width())
    return f'<p><img src="{source}" width="{width}" height="{height}"></p>'


@lru_cache(maxsize=1024)
def width_of(html: str) -> float:
    return _document(html).idealWidth()


def side_by_side(*parts: str) -> list[str]:
    """Set the parts beside each other, in as few blocks as there is room for."""
    rows = wrapped(parts, lambda part: width_of(part) + BETWEEN, WIDTH)
    cell = f'<td style="padding-right: {BETWEEN}px">'
    return [
        f'<table cellspacing="0"><tr>{"".join(f"{cell}{part}</td>" for part in row)}</tr></table>'
        for row in rows
    ]
