"""Turn a caption into rich text. It may have **bold**, $formulas$, and an escaped * or $."""

import re
from contextlib import suppress
from html import escape
from itertools import accumulate

from PySide6.QtGui import QGuiApplication, QTextDocument

from gui.widgets.theme import look
from gui.widgets.typeset import effort, extent, formula_html
from models.storage.lesson import Stage, localized

# As in "$5 or $10", a dollar sign with a space inside it or a digit after it makes no formula.
PIECE = re.compile(
    r"\\(?P<plain>[\\*$])"
    r"|\n?\$\$(?=\s*[^\s$])(?P<display>(?:\\.|[^\\$])+)\$\$(?![\d$])\n?"
    r"|\$(?!\s)(?P<inline>(?:\\[^\n]|[^\\$\n])+)(?<!\s)\$(?!\d)"
    r"|\*\*(?P<bold>\S(?:.{0,2000}?\S)??)\*\*"
    r"|[^\\$*\n]+|.",
    re.DOTALL,
)
TOKEN = re.compile(
    r"(?P<text>\\(?:text[a-z]{0,6}|mbox)\s*\{)(?P<words>(?:\\.|[^\\{}])*)\}|\\?.", re.S
)
PRINT_SHARPNESS = 3
SMALLEST = 8  # A formula shrinks to fit, but not below this many pixels.
TALLEST = 12  # A formula may be this many times as tall as its type.
# Effort is counted in the typesetter's pieces, of which it sets about 10,000 a second.
FORMULA_EFFORT, CAPTION_EFFORT, PICTURE_EFFORT = 2500, 8000, 100


def _for_typesetter(latex: str) -> str:
    """Spell the signs that the typesetter would swallow so that it draws them."""
    signs = {"%": r"\%", "#": r"\#"}
    if r"\begin" not in latex:
        signs["&"] = r"\&"

    def respelled(token: re.Match[str]) -> str:
        if not token["text"]:
            return signs.get(token[0], token[0])
        words = re.sub(r"\\([%#&$_{} ])|([&<>-])", lambda s: f"&#{ord(s[0][-1])};", token["words"])
        return f"{token['text']}{words}}}"

    latex = re.sub(r"\\[bB]igg?[lr]?(?=\\)", "", latex)  # The typesetter's \big takes only ( or [.
    return TOKEN.sub(respelled, latex)


def _is_formula(latex: str) -> bool:
    """Return False for unmatched braces, and for words such as "50% of x"."""
    depths = [0, *accumulate({"{": 1, "}": -1}.get(t[0], 0) for t in TOKEN.finditer(latex))]
    is_prose = re.search("[%#&]", latex) and not re.search(r"[\\^_]", latex)
    return min(depths) == depths[-1] == 0 and not is_prose


def _plain(text: str) -> str:
    """A line is not broken beside a sign of equality."""
    return re.sub(" ([=≈]) ", r"&nbsp;\1&nbsp;", escape(text)).replace("\n", "<br>")


def _as_typed(latex: str) -> str:
    """Return a formula's source as HTML that can wrap even where it has no spaces."""
    return _plain(re.sub(r"\S{32}(?=\S)", "\\g<0>\N{ZERO WIDTH SPACE}", latex))


def caption_html(text: str, size: float, widest: float, printed: bool = False) -> str:
    """Return a caption as HTML. The type's `size` and the `widest` formula are in pixels.

    A formula is shown as it was typed if it cannot be typeset, or if that would hold the window up.
    """
    # A label shrinks a picture jaggedly, so a formula has just the pixels of the screen.
    density = max(screen.devicePixelRatio() for screen in QGuiApplication.screens())
    spent, sharpness = 0.0, PRINT_SHARPNESS if printed else density

    def formula(typed: str, style: str) -> str:
        nonlocal spent
        spent += PICTURE_EFFORT
        if spent > CAPTION_EFFORT or not _is_formula(typed):
            return _as_typed(typed)
        latex = f"{style} {_for_typesetter(typed)}"
        with suppress(Exception):  # The typesetter has no error of its own.
            if effort(latex) <= min(FORMULA_EFFORT, CAPTION_EFFORT - spent):
                spent += effort(latex)
                box = extent(latex)
                if 0 < box.width() * SMALLEST <= widest and 0 < box.height() <= TALLEST:
                    ink = look.colours.ink
                    return formula_html(latex, typed, size * 1.15, ink, sharpness, widest)
        return _as_typed(typed)

    def piece(found: re.Match[str]) -> str:
        if found["inline"]:
            return formula(found["inline"], r"\textstyle")
        if found["display"]:
            above = "<br>" if found.start() else ""
            below = "<br>" if found.end() < len(found.string) else ""
            return above + formula(found["display"].strip(), r"\displaystyle") + below
        if found["bold"]:
            return f"<b>{PIECE.sub(piece, found['bold'])}</b>"
        return _plain(found["plain"] or found[0])

    return PIECE.sub(piece, text)


def strip_html(stage: Stage, is_told: bool = False, printed: bool = False) -> str:
    """Return a stage's title and text as one paragraph. A told answer has its reason instead."""
    reason = localized(stage.guess.reason) if stage.guess and is_told else ""
    text = caption_html(reason or localized(stage.text), look.px(14), look.px(520), printed)
    return (
        f'<b style="color:{look.colours.accent}">{escape(localized(stage.title))}</b> &nbsp;{text}'
    )


def page_html(title: str, text: str, width: int, height: int, printed: bool = False) -> str:
    """Return a title and a text as a whole page, in the largest type that fits."""
    document = QTextDocument()
    document.setDefaultFont(look.font())
    document.setTextWidth(width)
    sizes = [look.px(size) for size in (26, 22, 19, 16, 14, 12, 10)]
    while True:
        size = sizes.pop(0)
        body = caption_html(text, size, width, printed)
        html = (
            f'<p style="font-size:{round(size * 1.4)}px; color:{look.colours.accent}">'
            f"<b>{escape(title)}</b></p>"
            f'<p style="font-size:{size}px; line-height:125%">{body}</p>'
        )
        if not sizes:
            return html
        document.setHtml(html)
        if (needed := document.size().height()) <= height:
            return html
        # Text shrinks with about the square of its size, so a long one can skip several sizes.
        sizes = [each for each in sizes if needed * (each / size) ** 2 < 2 * height] or sizes[-1:]
