"""Set a page of Markdown in the theme's type and colours."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)

from gui.manual.pages import blocks_of
from gui.widgets.dialogs import MONO
from gui.widgets.theme import SERIF, look

HEADING_SIZES = {1: 24, 2: 18}
BODY_SIZE, CODE_SIZE, SMALL_HEADING = 14, 13, 15
Property = QTextFormat.Property


def typeset(document: QTextDocument, folder: Path, can_follow: Callable[[str], bool]) -> None:
    """Style the document. Its pictures are looked for from `folder`."""
    editing = QTextCursor(document)
    editing.beginEditBlock()  # It is then laid out only once.
    for block in list(blocks_of(document)):
        _set_paragraph(block)
        pieces = [(p.fragment().position(), p.fragment().length()) for p in block]  # type: ignore[attr-defined]
        for start, length in reversed(pieces):
            cursor = QTextCursor(document)
            cursor.setPosition(start)
            cursor.setPosition(start + length, QTextCursor.MoveMode.KeepAnchor)
            if cursor.charFormat().isImageFormat():
                _set_picture(cursor, folder)
            else:
                cursor.setCharFormat(_letters(cursor.charFormat(), block, can_follow))
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            _set_table(frame)
    editing.endEditBlock()


def _is_code(block: QTextBlock) -> bool:
    return block.blockFormat().hasProperty(Property.BlockCodeLanguage)


def _set_paragraph(block: QTextBlock) -> None:
    style, cursor = block.blockFormat(), QTextCursor(block)
    above, below = (3, 3) if block.textList() else (8, 8)
    if style.headingLevel():
        above, below = (26 if style.headingLevel() > 1 else 0), 8
    elif cursor.currentTable() or _is_code(block) or not block.text():
        above = below = 0
    if _is_code(block):
        style.setNonBreakableLines(False)
        style.setLeftMargin(look.px(20))
    if not cursor.currentTable() and block.text() != "\N{OBJECT REPLACEMENT CHARACTER}":
        style.setLineHeight(look.px(4), QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
    style.setTopMargin(look.px(above))
    style.setBottomMargin(look.px(below))
    cursor.setBlockFormat(style)


def _letters(
    style: QTextCharFormat, block: QTextBlock, can_follow: Callable[[str], bool]
) -> QTextCharFormat:
    if level := block.blockFormat().headingLevel():
        style.clearProperty(Property.FontSizeAdjustment)
        style.setProperty(Property.FontPixelSize, look.px(HEADING_SIZES.get(level, SMALL_HEADING)))
    elif style.fontFixedPitch() or _is_code(block):
        is_formula = _is_code(block) and not block.text().isascii()
        style.setFontFamilies(SERIF if is_formula else MONO)
        style.clearProperty(Property.FontPointSize)
        style.setProperty(Property.FontPixelSize, look.px(BODY_SIZE if is_formula else CODE_SIZE))
        if not _is_code(block):
            style.setBackground(QColor(look.colours.window))
    if style.isAnchor() and can_follow(style.anchorHref()):
        style.setForeground(QColor(look.colours.accent))
    elif style.isAnchor():  # It leads out of the manual, so it only tells its address.
        style.setToolTip(style.anchorHref())
        for each in (Property.IsAnchor, Property.AnchorHref, Property.ForegroundBrush):
            style.clearProperty(each)
        style.setFontUnderline(False)
    return style


def _set_picture(cursor: QTextCursor, folder: Path) -> None:
    """Give a picture its full address. One that was not installed is left out."""
    picture = cursor.charFormat().toImageFormat()
    if (file := folder / picture.name()).is_file():
        picture.setName(file.resolve().as_uri())
        cursor.setCharFormat(picture)
    else:
        cursor.removeSelectedText()
        cursor.block().setVisible(bool(cursor.block().text()))


def fit_pictures(document: QTextDocument, width: int, density: float) -> None:
    """Shrink the pictures to the width. Qt's own scaling would leave their lettering jagged."""
    room = round((width - 2 * document.documentMargin() - 2) * density)
    for style in document.allFormats():
        if (url := QUrl(style.toImageFormat().name())).isLocalFile():
            image = QImage(url.toLocalFile())
            pixels = max(min(room, round(image.width() * density)), 1)
            image = image.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(density)
            document.addResource(QTextDocument.ResourceType.ImageResource, url, image)
            document.markContentsDirty(0, document.characterCount())


def _widths(table: QTextTable) -> list[QTextLength]:
    """Give the columns with more words more room. Qt would go by the longest cell alone."""
    needs = []
    for column in range(table.columns()):
        cells = (table.cellAt(row, column) for row in range(table.rows()))
        texts = [cell.firstCursorPosition().block().text() for cell in cells]
        longest_word = max(map(len, " ".join(texts).split()), default=1)
        needs.append(max((sum(map(len, texts)) / len(texts)) ** 0.85, longest_word) + 3)
    return [QTextLength(QTextLength.Type.PercentageLength, 100 * n / sum(needs)) for n in needs]


def _set_table(table: QTextTable) -> None:
    style = table.format()
    style.setBorder(0)
    style.setBorderCollapse(True)
    style.setCellSpacing(0)
    style.setCellPadding(look.px(6))
    style.setColumnWidthConstraints(_widths(table))
    style.setTopMargin(look.px(6))
    style.setBottomMargin(look.px(10))
    table.setFormat(style)
    for row in range(table.rows()):
        for column in range(table.columns()):
            cell = table.cellAt(row, column)
            ruled = cell.format().toTableCellFormat()
            ruled.setBottomBorder(1)
            ruled.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            ruled.setBottomBorderBrush(QColor(look.colours.line if row else look.colours.muted))
            cell.setFormat(ruled)
