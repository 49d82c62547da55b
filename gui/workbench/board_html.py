"""A board as rich text. Numbers are real text, and each links to the quantity that it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from itertools import chain, groupby
from operator import attrgetter

from PySide6.QtGui import QFont, QFontMetricsF

from gui.widgets.theme import SANS, SERIF, look
from gui.widgets.typeset import extent, formula_html
from models.language import _
from models.working import board as boards
from models.working.board import Board, Fact, Fold, Line, Matrices, Note, Statement, Worked
from models.working.breaking import (
    BRACKET,
    NEW_FACT,
    PRODUCT,
    RELATION,
    SUM,
    LineBreaker,
    Row,
    Word,
    joints,
)
from models.working.focus import Focus
from models.working.markup import to_html, to_plain
from models.working.printing import Formula, Piece
from models.working.terms import Key, Matrix, Quantity
from models.working.wrapping import wrapped

FORMULA_SCALE = 1.1  # the typesetter's letters look smaller than the text's
SQUEEZED = 0.8
INDENT = "\N{HAIR SPACE}"  # It is stretched to indent a row that continues a line.
MARGIN = 10  # The table's cells leave this many pixels of the width unused.
SPACE = "&nbsp;"  # Qt breaks no row: they are measured and broken beforehand.


@lru_cache(maxsize=4096)
def _advance(text: str, pixels: int, bold: bool = False) -> float:
    font = QFont(SERIF)
    font.setPixelSize(pixels)
    font.setBold(bold)
    return QFontMetricsF(font).horizontalAdvance(text)


@lru_cache(maxsize=4096)
def _markup_width(markup: str, pixels: int, bold: bool = False) -> float:
    """Measure markup as Qt sets it, with subscripts and superscripts in two thirds of the size."""
    parts = re.split(r"[_^]\{(.*?)\}", markup)
    sizes = pixels, pixels * 2 // 3
    return sum(_advance(to_plain(part), sizes[i % 2], bold) for i, part in enumerate(parts))


@dataclass
class BoardHtml:
    digits: int
    size: int = 16  # of the arithmetic, before the look's scale
    width: float = 1e4  # in pixels
    sharpness: float = 1
    linked: bool = False
    foci: Sequence[Focus] = ()
    pointed: Key | None = None
    unfolded: bool = False
    # The rest is found out in writing. The link "number:3" leads to the fourth quantity.
    quantities: list[Quantity] = field(default_factory=list, init=False)
    firmest: int = field(default=NEW_FACT, init=False)  # No firmer bond than this was broken.
    _folded: bool = field(default=False, init=False)

    @property
    def font(self) -> QFont:
        return look.font(self.size, serif=True)

    @property
    def _pixels(self) -> int:
        return look.px(self.size)

    def board(self, board: Board, heading: str = "") -> str:
        """Write a board, under a heading in rich text if there is one."""
        rows = [_row(self._sans(heading, look.colours.ink, self.size))] if heading else []
        rows += [_row(self.aside(board.caption))] if board.caption else []
        if board.formulas:
            spaced = f'<div style="line-height:106%">{self.formulas(board.formulas)}</div>'
            rows.append(_row(spaced, 'align="center"'))
        for _kind, run in groupby(board.lines, type):
            lines = list(run)
            statements = [line for line in lines if isinstance(line, Statement)]
            rows += self._block(statements) if statements else map(self._other, lines)
        if self._folded:
            remark = _("[ ] holds the sum of the terms that are not written out.")
            rows.append(_row(self.aside(remark)))
        return f'<table width="100%" cellspacing="1" cellpadding="2">{"".join(rows)}</table>'

    def formulas(self, formulas: Sequence[Formula]) -> str:
        """Set formulas side by side. They may be a little smaller, to share one row."""
        room, size = self.width - MARGIN, self._pixels * FORMULA_SCALE
        gaps = (len(formulas) - 1) * _advance(" " * 5, self._pixels) + len(formulas)
        in_one_row = (room - gaps) // sum(extent(each.latex).width() for each in formulas)
        size = in_one_row if size * SQUEEZED <= in_one_row < size else size
        style = size, look.colours.ink, self.sharpness, room
        pictures = (formula_html(each.latex, to_plain(each.markup()), *style) for each in formulas)
        return " &nbsp; &nbsp; ".join(pictures)

    def aside(self, text: str) -> str:
        return self._sans(escape(text), look.colours.muted, min(max(self.size * 0.68, 12), 17))

    def _sans(self, html: str, colour: str, size: float) -> str:
        families = ",".join(f"'{family}'" for family in SANS)
        style = f"color:{colour}; font-family:{families}; font-size:{look.px(size)}px"
        return f'<span style="{style}">{html}</span>'

    def _other(self, line: Line) -> str:
        if isinstance(line, Matrices):
            return _row(self._matrices(line), 'align="center"')
        if isinstance(line, Fold):
            arrow = "▴" if self.unfolded else "▸"
            return _row(self._link("fold:", self.aside(f"{arrow} {line.text}")))
        assert isinstance(line, Note)
        return _row(self.aside(line.text))

    def _block(self, statements: Sequence[Statement]) -> Iterator[str]:
        """Write statements that follow each other, with their signs one under the other."""
        space, hang = _advance(" ", self._pixels), _advance("= ", self._pixels)
        breaker, c = LineBreaker(self.width - MARGIN, space, hang), look.colours
        words = [self._words(line) for line in statements]
        set_out = breaker.rows(words)
        # Rather than break a bracket, write fewer of its terms.
        if not self.unfolded and (wide := [i for i, r in enumerate(set_out) if _breaks_bracket(r)]):
            self.firmest = max(self.firmest, PRODUCT if self._folded else SUM + BRACKET)
            for i in wide:
                words[i] = self._words(statements[i].shortened)
            set_out = breaker.rows(words)
        for line, rows in zip(statements, set_out, strict=True):
            if not all(isinstance(fact, str) for fact in line.facts):
                self.firmest = max([self.firmest, *map(_broken_bond, rows[1:])])
            own = [fact.quantity.key for fact in line.facts if isinstance(fact, Worked)]
            pointed = self.pointed in own or line.focus in self.foci
            fill = c.line if pointed else c.accent_soft if line.marked else None
            yield _row(self._rows(rows), f'bgcolor="{fill}"' if fill else "")

    def _rows(self, rows: Sequence[Row]) -> str:
        html = f'<div style="margin-left:0; text-indent:{rows[0].indent:.0f}px">'
        for number, row in enumerate(rows):
            if number:
                stretch = max(row.indent - _advance(INDENT, self._pixels), 0)
                style = f"white-space:pre; letter-spacing:{stretch:.0f}px"
                html += f'<br><span style="{style}">{INDENT}</span>'
            html += SPACE.join(word.text for word in row.words)
        return html + "</div>"

    def statement(self, line: Statement) -> str:
        """Write one statement to stand in running text, which may break between its terms."""
        words = self._words(line)
        return "".join((SPACE if w.bond > SUM else " ") + w.text for w in words).strip()

    def _words(self, line: Statement) -> list[Word]:
        target = f"{line.focus.kind}:{line.focus.index}" if line.focus else ""
        words: list[Word] = []

        def extend(html: str, width: float) -> None:
            last = words[-1]
            words[-1] = Word(last.text + html, last.width + width, last.bond, last.is_sign)

        named = False  # The fact before was a name, such as "#1:".
        for fact in line.facts:
            if words and not named:
                extend(f",{SPACE}", _advance(", ", self._pixels))
            words.append(Word("", 0, RELATION if named else NEW_FACT))
            for bond, text, html, width in self._parts(fact, target, line.marked):
                if bond is None:
                    extend(html, width)
                else:
                    words.append(Word(html, width, bond, bond == RELATION and text in ("=", "≈")))
            named = isinstance(fact, str) and fact.endswith(":")
        return words

    def _parts(
        self, fact: Fact, target: str, marked: bool
    ) -> Iterator[tuple[int | None, str, str, float]]:
        """Yield each part's bond, its first sign, its rich text and its width."""
        if isinstance(fact, str):
            for i, word in enumerate(fact.split(" ")):
                html = self._link(target, escape(word))
                yield RELATION if i else None, "", html, _advance(word, self._pixels)
            return
        depth = 0
        for piece in filter(attrgetter("markup"), boards.pieces(fact, self.digits)):
            parts, depth = joints(piece.markup, depth)
            self._folded |= piece.markup == "[" or piece.markup.endswith(" [")
            result = isinstance(fact, Worked) and piece.source is fact.quantity
            colour = look.colours.accent if marked and result else ""
            for bond, markup in parts:
                html = self._piece(Piece(markup, piece.source), target, colour)
                width = _markup_width(markup, self._pixels, result)
                yield bond, markup[:1], f"<b>{html}</b>" if result else html, width

    def _piece(self, piece: Piece, target: str = "", colour: str = "") -> str:
        html = to_html(piece.markup).replace(" ", SPACE)
        if isinstance(piece.source, Quantity):
            # Qt tells of a link only if it differs from the last, which may be another board's.
            target = f"number:{len(self.quantities)}#{hash(piece.source.key)}"
            self.quantities.append(piece.source)
            if piece.source.key == self.pointed:
                html, colour = f"<u>{html}</u>", look.colours.accent
        return self._link(target, html, colour)

    def _link(self, target: str, html: str, colour: str = "") -> str:
        if not (self.linked and target and html):
            return f'<span style="color:{colour}">{html}</span>' if colour else html
        style = f"color:{colour or look.colours.ink}; text-decoration:none"
        return f'<a href="{target}" style="{style}">{html}</a>'

    def _matrices(self, line: Matrices) -> str:
        """A row that is too wide breaks before a sign or a plus, or between two equations."""
        sides: list[list[Piece]] = []
        for shown in line.shown:
            sides.append([Piece("\N{EM SPACE}")] if sides else [])
            for piece in boards.matrix_pieces(shown, self.digits):
                if piece.markup in (" = ", " ≈ ", " + ") and len(sides[-1]) > 2:
                    sides.append([])
                sides[-1].append(piece)
        html, room = "", self.width - MARGIN
        measured = [(side, sum(map(self._width, side))) for side in sides]
        if any(width > room for _side, width in measured):
            self.firmest = max(self.firmest, SUM + BRACKET)
        for number, row in enumerate(wrapped(measured, lambda each: each[1], room)):
            self.firmest = max(self.firmest, RELATION if number else NEW_FACT)
            html += '<table align="center" cellspacing="0" cellpadding="1"><tr>'
            for piece in chain(*(side for side, _width in row)):
                own = piece.source
                cell = self._matrix(own) if isinstance(own, Matrix) else self._piece(piece)
                html += f'<td valign="middle" style="white-space:pre">{cell}</td>'
            html += "</tr></table>"
        return html

    def _width(self, piece: Piece) -> float:
        """Return a piece's width in pixels, with the padding of its cell."""
        if not isinstance(piece.source, Matrix):
            return _markup_width(piece.markup, self._pixels) + 2
        columns = zip(*boards.cells(piece.source, self.digits), strict=True)
        widths = (max(self._width(cell.piece) for cell in each) for each in columns)
        return 14 + sum(width + 2 * (self._pixels // 3) for width in widths)

    def _matrix(self, matrix: Matrix) -> str:
        rows, stroke, lines = boards.cells(matrix, self.digits), f"1px solid {look.colours.ink}", []
        for number, row in enumerate(rows):
            ends = [side for side, end in (("top", 0), ("bottom", len(rows) - 1)) if number == end]
            left, right = (
                "".join(f"border-{side}: {stroke};" for side in (outer, *ends))
                for outer in ("left", "right")
            )
            inner = "".join(
                f'<td align="right" style="white-space:nowrap; padding:0 {self._pixels // 3}px"'
                + (f' bgcolor="{look.colours.accent_soft}">' if active else ">")
                + f"{self._piece(piece)}</td>"
                for piece, active, _exact in row
            )
            bracket = '<td style="font-size:4px; padding:1px; {}">&nbsp;</td>'
            lines.append(f"<tr>{bracket.format(left)}{inner}{bracket.format(right)}</tr>")
        return f'<table cellspacing="0" style="border-collapse:collapse">{"".join(lines)}</table>'


def _broken_bond(row: Row) -> int:
    """Return the bond that was broken to start a row. A lone word is as bad as half a term."""
    first = row.words[0]
    return PRODUCT if len(row.words) == 1 and first.bond == NEW_FACT else first.bond


def _breaks_bracket(rows: Sequence[Row]) -> bool:
    return any(row.words[0].bond > PRODUCT for row in rows[1:])


def _row(html: str, attributes: str = "") -> str:
    return f"<tr><td {attributes}>{html}</td></tr>"
