"""A board as rich text. Numbers are real text, and each links to the quantity that it is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import chain

from gui.widgets.theme import SANS, Colours
from gui.widgets.typeset import formula_html
from models.language import _
from models.working import board as boards
from models.working.board import Board, Fact, Fold, Line, Matrices, Note, Statement, Worked
from models.working.focus import Focus
from models.working.markup import to_html, to_plain
from models.working.printing import Formula, Piece
from models.working.terms import Key, Matrix, Quantity
from models.working.wrapping import wrapped

FORMULA_SCALE = 1.12  # the typesetter's letters look smaller than the text's


@dataclass
class BoardHtml:
    colours: Colours
    digits: int
    size: float = 16  # of the arithmetic, in pixels
    aside_size: int = 12
    sharpness: float = 1
    width: float = 1e4
    linked: bool = False
    foci: Sequence[Focus] = ()
    pointed: Key | None = None
    unfolded: bool = False
    quantities: list[Quantity] = field(default_factory=list)  # the link "number:3" is the fourth
    _folded: bool = False

    def board(self, board: Board) -> str:
        rows = [_row(self.aside(board.caption))]
        if board.formulas:
            spaced = f'<div style="line-height:112%">{self.formulas(board.formulas)}</div>'
            rows.append(_row(spaced, 'align="center"'))
        rows += map(self.line, board.lines)
        if self._folded:
            remark = _("[ ] holds the sum of the terms that are not written out.")
            rows.append(_row(self.aside(remark)))
        return f'<table width="100%" cellspacing="1" cellpadding="3">{"".join(rows)}</table>'

    def formulas(self, formulas: Sequence[Formula]) -> str:
        style = self.size * FORMULA_SCALE, self.colours.ink, self.sharpness, self.width - 12
        pictures = (formula_html(each.latex, to_plain(each.markup()), *style) for each in formulas)
        return " &nbsp; &nbsp; ".join(pictures)

    def aside(self, text: str) -> str:
        families = ",".join(f"'{family}'" for family in SANS)
        style = f"color:{self.colours.muted}; font-family:{families}; font-size:{self.aside_size}px"
        return f'<span style="{style}">{escape(text)}</span>'

    def line(self, line: Line) -> str:
        c = self.colours
        if isinstance(line, Note):
            return _row(self.aside(line.text))
        if isinstance(line, Fold):
            arrow = "▴" if self.unfolded else "▸"
            return _row(self._link("fold:", self.aside(f"{arrow} {line.text}")))
        if isinstance(line, Matrices):
            return _row(self._matrices(line), 'align="center"')
        source = any(isinstance(f, Worked) and f.quantity.key == self.pointed for f in line.facts)
        pointed = source or line.focus in self.foci
        fill = c.line if pointed else c.accent_soft if line.marked else None
        return _row(self.statement(line), f'bgcolor="{fill}"' if fill else "")

    def statement(self, line: Statement) -> str:
        target = f"{line.focus.kind}:{line.focus.index}" if line.focus else ""
        html = ""
        for fact in line.facts:
            html += self._fact(fact, target, line.marked)
            html += " " if isinstance(fact, str) and fact.endswith(":") else ",&nbsp; "
        return html.removesuffix(",&nbsp; ")

    def _fact(self, fact: Fact, target: str, marked: bool) -> str:
        if isinstance(fact, str):
            return self._link(target, escape(fact))
        html = ""
        for piece in boards.pieces(fact, self.digits):
            self._folded |= piece.markup == "[" or piece.markup.endswith(" [")
            own = self._piece(piece, target)
            if isinstance(fact, Worked) and piece.source is fact.quantity:
                own = f"<b>{self._piece(piece, target, self.colours.accent if marked else '')}</b>"
            html += own
        return html

    def _piece(self, piece: Piece, target: str = "", colour: str = "") -> str:
        # Lines break before a plus, minus or equals sign, and after a comma: not within a term.
        html = to_html(piece.markup).replace(" ", "&nbsp;").replace(",&nbsp;", ", ")
        for sign in "+−=≈(":
            html = html.replace(f"&nbsp;{sign}&nbsp;", f" {sign}&nbsp;")
        if isinstance(piece.source, Quantity):
            target = f"number:{len(self.quantities)}"
            self.quantities.append(piece.source)
            if piece.source.key == self.pointed:
                html, colour = f"<u>{html}</u>", self.colours.accent
        return self._link(target, html, colour)

    def _link(self, target: str, html: str, colour: str = "") -> str:
        if not (self.linked and target and html):
            return f'<span style="color:{colour}">{html}</span>' if colour else html
        style = f"color:{colour or self.colours.ink}; text-decoration:none"
        return f'<a href="{target}" style="{style}">{html}</a>'

    def _matrices(self, line: Matrices) -> str:
        """A row that is too wide breaks before an equals sign, or between two equations."""
        sides: list[list[Piece]] = []
        for shown in line.shown:
            sides.append([Piece("\N{EM SPACE}")] if sides else [])
            for piece in boards.matrix_pieces(shown, self.digits):
                if piece.markup in (" = ", " ≈ ") and len(sides[-1]) > 2:
                    sides.append([])
                sides[-1].append(piece)
        html = ""
        for row in wrapped(sides, lambda side: sum(map(self._width, side)), self.width):
            html += '<table align="center" cellspacing="0" cellpadding="1"><tr>'
            for piece in chain(*row):
                own = piece.source
                cell = self._matrix(own) if isinstance(own, Matrix) else self._piece(piece)
                html += f'<td valign="middle" style="white-space:pre">{cell}</td>'
            html += "</tr></table>"
        return html

    def _width(self, piece: Piece) -> float:
        """Estimate a piece's width in pixels."""
        if not isinstance(piece.source, Matrix):
            return len(to_plain(piece.markup)) * self.size * 0.55
        columns = zip(*boards.cells(piece.source, self.digits), strict=True)
        widths = (max(self._width(cell) for cell, _active in each) for each in columns)
        return self.size + sum(width + self.size / 2 for width in widths)

    def _matrix(self, matrix: Matrix) -> str:
        rows, stroke, lines = boards.cells(matrix, self.digits), f"1px solid {self.colours.ink}", []
        for number, row in enumerate(rows):
            ends = [side for side, end in (("top", 0), ("bottom", len(rows) - 1)) if number == end]
            left, right = (
                "".join(f"border-{side}: {stroke};" for side in (outer, *ends))
                for outer in ("left", "right")
            )
            inner = "".join(
                f'<td align="right" style="white-space:nowrap; padding:0 {self.size / 4:.0f}px"'
                + (f' bgcolor="{self.colours.accent_soft}">' if active else ">")
                + f"{self._piece(piece)}</td>"
                for piece, active in row
            )
            bracket = '<td style="font-size:4px; padding:1px; {}">&nbsp;</td>'
            lines.append(f"<tr>{bracket.format(left)}{inner}{bracket.format(right)}</tr>")
        return f'<table cellspacing="0" style="border-collapse:collapse">{"".join(lines)}</table>'


def _row(html: str, attributes: str = "") -> str:
    return f"<tr><td {attributes}>{html}</td></tr>"
