"""A stage's words as rich text: **bold**, $formulas$, and a backslash before a plain * or $."""

import re
from html import escape

from PySide6.QtGui import QTextDocument

from gui.widgets.theme import look
from gui.widgets.typeset import formula_html
from models.storage.lesson import Stage, spoken

# As in "$5 or $10", a dollar sign with a space inside it or a digit after it makes no formula.
PIECE = re.compile(
    r"\\(?P<plain>[\\*$])"
    r"|\$(?P<latex>[^\s$](?:[^$\n]*[^\s$])?)\$(?!\d)"
    r"|\*\*(?P<bold>\S(?:.*?\S)??)\*\*"
    r"|.",
    re.DOTALL,
)
UNSET = re.compile("[\u1100-\u11ff\u3000-\ud7ff]")  # the typesetter's font has no Korean or Chinese
SHARPNESS = 3


def _formula(latex: str, size: float, widest: float) -> str:
    """What cannot be typeset is shown as it was typed."""
    if UNSET.search(latex) or latex.count("{") != latex.count("}"):
        return escape(latex)
    try:
        inline = rf"\textstyle {latex}"
        return formula_html(inline, latex, size * 1.15, look.colours.ink, SHARPNESS, widest)
    except Exception:  # the typesetter has no error of its own
        return escape(latex)


def caption_html(text: str, size: float, widest: float) -> str:
    """`size` and `widest` are in pixels."""

    def piece(found: re.Match[str]) -> str:
        if found["latex"]:
            return _formula(found["latex"], size, widest)
        if found["bold"]:
            return f"<b>{caption_html(found['bold'], size, widest)}</b>"
        return escape(found["plain"] or found[0]).replace("\n", "<br>")

    return PIECE.sub(piece, text)


def strip_html(stage: Stage) -> str:
    """The title and the text in one paragraph, above the views."""
    text = caption_html(spoken(stage.text), look.px(14), look.px(520))
    return f'<b style="color:{look.colours.accent}">{escape(spoken(stage.title))}</b> &nbsp;{text}'


def page_html(title: str, text: str, width: int, height: int) -> str:
    """Words that have a whole page, in the largest type that fits it."""
    document = QTextDocument()
    document.setDefaultFont(look.font())
    document.setTextWidth(width)
    for size in map(look.px, (26, 22, 19, 16, 14, 12, 10)):
        html = (
            f'<p style="font-size:{round(size * 1.4)}px; color:{look.colours.accent}">'
            f"<b>{escape(title)}</b></p>"
            f'<p style="font-size:{size}px; line-height:125%">{caption_html(text, size, width)}</p>'
        )
        document.setHtml(html)
        if document.size().height() <= height:
            break
    return html
