"""Names in any script as LaTeX that pdfLaTeX, XeLaTeX and LuaLaTeX all compile."""

import re
import unicodedata

from ..working.markup import to_latex

_SPELLED = {
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}",
    "*": "{*}", '"': r'\texttt{"}', "`": r"\`{}", **{sign: "\\" + sign for sign in "&%$#_{}"},
    "“": "{``}", "”": "{''}", "‘": "{`}", "’": "{'}", "–": "{--}", "‐": "-", "ー": "{---}",
    "⁄": "/", "∕": "/", "・": r"$\cdot$", "•": r"$\bullet$", "°": r"$^\circ$", "±": r"$\pm$",
    "÷": r"$\div$", "√": r"$\surd$", "∆": r"$\Delta$", "↑": r"$\uparrow$", "↓": r"$\downarrow$",
    "€": r"\texteuro{}", "£": r"\pounds{}", "¥": r"\textyen{}", "₩": r"\textwon{}",
    "‰": r"\textperthousand{}", "§": r"\S{}", "¿": "{?`}", "¡": "{!`}", "ς": r"$\varsigma$",
    "ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ø": r"\o{}",
    "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "ı": r"\i{}", "þ": "th", "Þ": "Th",
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοđĐðÐ", "ABEZHIKMNOPTYXodDdD", strict=True)),
}  # fmt: skip
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvdcc", strict=True))
_FORMS = {
    "<super>": r"\textsuperscript{%s}",
    "<sub>": r"\textsubscript{%s}",
    "<circle>": "(%s)",
    "<fraction>": " %s",
}
# The places of the letters in wncyr10, a font that every TeX has
_CYRILLIC = {
    letter: place
    for first, letters in (
        (0, "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя"),
        (65, "АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ"),
        (94, "ЬЪ"),
        (97, "абцдефгхијклмнопчрстувщшыз"),
        (126, "ьъ"),
    )
    for place, letter in enumerate(letters, first)
}
_PIECE = re.compile(f"[{''.join(_CYRILLIC)}]+|.[\u0300-\u036f]*", re.DOTALL)


def text(words: str) -> str:
    """Return plain text as LaTeX in which nothing is a command of the user's."""
    pieces = _PIECE.findall(unicodedata.normalize("NFC", words))
    return "".join(map(_piece, pieces)).replace("$$", "${}$")


def needs_kotex(latex: str) -> bool:
    """Return whether any sign is left that is not ASCII. `text` leaves only those of kotex."""
    return not latex.isascii()


def _piece(piece: str) -> str:
    """Spell a run of Cyrillic letters, or one sign with its accents."""
    if piece[0] in _CYRILLIC:
        # The kern keeps the font from joining two letters into a third.
        letters = r"\kern0pt".join(rf"\char{_CYRILLIC[c]}" for c in piece if c in _CYRILLIC)
        return rf"{{\font\cyrillic=wncyr10 at 1em\cyrillic{letters}}}"
    base, *marks = list(unicodedata.normalize("NFD", piece))
    if not (base.isascii() and base.isalpha()):
        return _sign(piece[0])
    accents = [_ACCENTS[mark] for mark in marks if mark in _ACCENTS]  # TeX cannot stack them
    return rf"\{accents[0]}{{{base}}}" if accents else base


def _sign(sign: str) -> str:
    category, name = unicodedata.category(sign), unicodedata.name(sign, "")
    invisible = category == "Cf" or re.search("VARIATION SEL|HANGUL.*FILLER", name)
    if invisible or "\u0300" <= sign <= "\u036f":
        return ""
    if category in ("Cc", "Cs") or category[0] == "Z":
        return " "
    if sign in _SPELLED or sign.isascii():
        return _SPELLED.get(sign, sign)
    if (math := to_latex(sign)) != sign:
        return f"${math}$"
    in_kotex = sign >= "─" and len(sign.encode("cp949", "ignore")) == 2
    if (parts := unicodedata.decomposition(sign).split()) and not (in_kotex and category == "Lo"):
        form = parts.pop(0) if parts[0].startswith("<") else ""  # ㎡ is <square> m ²
        signs = "".join(chr(int(part, 16)) for part in parts)
        if form or len(signs) == 1 or category[0] == "L":  # a letter may lose its accent; ∉ not
            return _FORMS.get(form, "%s") % text(signs if form else signs[0])
    if in_kotex:
        return sign
    described = name.lower() if category[0] in "SP" and name else f"U+{ord(sign):04X}"
    return rf"{{[}}{described}{{]}}\allowbreak{{}}"
