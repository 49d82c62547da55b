"""Mathematics as text with _{subscripts} and ^{superscripts}, and its three renderings.

Users' names never go into it: they are plain text.
"""

import re
import unicodedata
from functools import lru_cache
from html import escape

Label = str | int  # a letter, or a number as it is printed

RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
GREEK |= {name.title(): letter.upper() for name, letter in GREEK.items() if letter in "γδθλξπσφψω"}
_COMMANDS = {letter: "\\" + name for name, letter in GREEK.items()} | {
    "−": "-", "×": r"\times", "·": r"\cdot", "∑": r"\sum", "∂": r"\partial", "∈": r"\in",
    "≥": r"\geq", "≤": r"\leq", "≠": r"\neq", "≈": r"\approx", "←": r"\leftarrow",
    "→": r"\rightarrow", "…": r"\dots", "⋯": r"\cdots", "⋮": r"\vdots", "⋱": r"\ddots",
    "½": r"\frac{1}{2}", "∞": r"\infty", "⊙": r"\odot", "′": "'", "ŷ": r"\hat{y}",
    "—": r"\text{--}", "⦃": r"\{", "⦄": r"\}", "\N{THIN SPACE}": r"\,",
    "\N{NO-BREAK SPACE}": "", "\N{EN SPACE}": r"\;", "\N{EM SPACE}": r"\quad",
    "√": r"\surd", "‖": r"\Vert",
}  # fmt: skip
_FUNCTIONS = "exp", "ln", "tanh", "max", "cos", "sin"
_UNRAISED = {raised: low for low, raised in RAISED.items()}
_SET_BRACES = str.maketrans("⦃⦄", "{}")  # ordinary braces are taken by the markup


def indexed(symbol: str, *labels: Label) -> str:
    """Add subscripts, as in w_{21}. Long labels get commas, and empty ones are left out."""
    base, _mark, own = symbol.partition("_")
    parts = [part for part in (own.strip("{}"), *map(str, labels)) if part]
    comma = "," if any(len(part) > 1 for part in parts) else ""
    return f"{base}_{{{comma.join(parts)}}}" if parts else base


@lru_cache(maxsize=1024)
def to_plain(markup: str) -> str:
    def lowered(found: re.Match[str]) -> str:
        return found[1].translate(LOWERED) if re.fullmatch(r"[\d,]+", found[1]) else f"_{found[1]}"

    markup = re.sub(r"\^\{(.*?)\}", r"^\1", markup.replace("^{T}", "ᵀ"))
    return re.sub(r"_\{(.*?)\}", lowered, markup).translate(_SET_BRACES)


def to_heading(markup: str) -> str:
    """Write markup for a table's header, which has no lowered letters: Y_d becomes Yd."""
    return to_plain(markup).replace("_", "")


@lru_cache(maxsize=1024)
def to_html(markup: str) -> str:
    html = re.sub(r"_\{(.*?)\}", r"<sub>\1</sub>", escape(markup))
    return re.sub(r"\^\{(.*?)\}", r"<sup>\1</sup>", html).translate(_SET_BRACES)


def to_latex(markup: str) -> str:
    """Write markup as LaTeX. Commands that are already in it, such as \\frac, stay."""

    def word(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        if found[1] in ("argmin", "argmax"):
            return rf"\operatorname*{{{found[1]}}}"
        return f"\\{found[1]} " if found[1] in _FUNCTIONS else rf"\mathit{{{found[1]}}}"

    kept = r"\\(?:begin|end)\{\w+\}|\\[a-z]+|_\{.*?\}"
    latex = re.sub(kept + r"|([A-Za-z]{2,})", word, markup)
    latex = re.sub("−(?! )", "{-}", latex)  # a sign, not a subtraction
    latex = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda found: f"^{{{found[0].translate(_UNRAISED)}}}", latex)
    latex = "".join(f"{_COMMANDS[sign]} " if sign in _COMMANDS else sign for sign in latex)
    return re.sub(r" +([_^}])", r"\1", " ".join(latex.split()))
