"""The blackboard and the table of steps as LaTeX. It needs amsmath, and kotex for Korean."""

import re
from collections.abc import Callable
from itertools import chain, pairwise, product

from ..errors import Limit
from ..homework.table import Layout, workings
from ..language import N_, _
from ..registry import WORKSHEETS
from ..run.experiment import Experiment
from ..run.worksheet import given
from ..working import board as boards
from ..working.board import Board, Line, Matrices, Note, Statement
from ..working.columns import Entry, tabulated
from ..working.digits import DIGITS
from ..working.markup import indexed, to_latex
from ..working.printing import Formula, Piece, joined
from ..working.terms import Matrix
from ..working.wrapping import wrapped
from .latex_text import needs_kotex, text

ROWS = Limit(10_000, N_("A table in LaTeX can have at most {most:,} steps. Export fewer steps."))
SIGNS_ACROSS, ROWS_DOWN = 130, 32  # a larger table is continued in another
KOTEX = r"\usepackage{kotex}"
PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,landscape,margin=15mm]{geometry}
\usepackage{amsmath}
"""


def board_latex(board: Board, digits: int = DIGITS) -> str:
    body = "\n\n".join(paragraphs(board, digits, text, r"\[ {} \]")) + "\n"
    return (f"% This needs {KOTEX}\n" if needs_kotex(body) else "") + body


def paragraphs(board: Board, digits: int, words: Callable[[str], str], display: str) -> list[str]:
    """Write a board. `words` escapes plain text, and `display` sets a formula on its own line."""

    def fact(each: boards.Fact) -> str:
        return words(each) if isinstance(each, str) else _math(joined(boards.pieces(each, digits)))

    def line(each: Line) -> str:
        if isinstance(each, Statement):
            return ", ".join(map(fact, each.facts)).replace(":, ", ": ")
        if isinstance(each, Matrices):
            return display.format(r" \qquad ".join(_matrices(m, digits) for m in each.shown))
        return words(each.text) if isinstance(each, Note) else r"$\dots$"

    formulas = (display.format(formula.latex) for formula in board.formulas)
    return list(filter(None, [words(board.caption), *formulas, *map(line, board.lines)]))


def _math(markup: str) -> str:
    return f"${to_latex(markup)}$" if markup else ""


def _matrices(shown: Matrix | Formula, digits: int) -> str:
    def written(piece: Piece) -> str:
        if not isinstance(piece.source, Matrix):
            return to_latex(piece.markup)
        cells = boards.cells(piece.source, digits)
        rows = (" & ".join(written(cell.piece) for cell in row) for row in cells)
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"

    return " ".join(map(written, boards.matrix_pieces(shown, digits)))


def table_latex(
    experiment: Experiment, steps: int, digits: int = DIGITS, updates_only: bool = False
) -> str:
    """Write the columns of the Steps view, with a line after each epoch."""
    learner = experiment.learner()
    layout, tables = Layout.of(learner), []
    entries, endings = list[list[Entry]](), list[str]()
    names, titles = list(map(text, layout.places)), [_math(c.title) for c in layout.columns]
    listed = workings(learner, learner.start(), steps, updates_only)
    for working, following in pairwise(chain([None], listed, [None])):
        ROWS.check(len(entries))
        entries.append(layout.entries(working, digits))
        step, epoch = working.step if working else 0, learner.clock.epoch
        ruled = not step or epoch(following.step if following else step + 1) > epoch(step)
        endings.append(r" \\ \hline" if ruled else r" \\")
    rows: list[tuple[list[str], list[str], str]] = []  # each one's place, values and line ending
    for top in range(0, len(entries), ROWS_DOWN):  # Each page's columns have their own precision.
        for texts in tabulated(entries[top : top + ROWS_DOWN]):
            marked_up = (each.replace("{", "⦃").replace("}", "⦄") for each in texts[len(names) :])
            rows.append((texts[: len(names)], list(map(_math, marked_up)), endings[len(rows)]))
    columns = zip(titles, *(values for _where, values, _end in rows), strict=True)
    widths = [max(map(_width, column)) + 3 for column in columns]
    bands = wrapped(range(len(titles)), widths.__getitem__, SIGNS_ACROSS)
    for top, band in product(range(0, len(rows), ROWS_DOWN), bands):
        lines = [rf"\begin{{tabular}}{{{'r' * len(names)}|{'r' * len(band)}}}"]
        for where, values, end in [(names, titles, r" \\ \hline"), *rows[top : top + ROWS_DOWN]]:
            lines.append(" & ".join([*where, *(values[i] for i in band)]) + end)
        tables.append("\n".join([*lines, r"\end{tabular}"]))
    return "\n\n\\bigskip\n".join(tables) + "\n"


def _width(latex: str) -> int:
    """Estimate the printed width in signs. A command counts as two."""
    return len(re.sub(r"[$_^{} ]", "", re.sub(r"\\[a-zA-Z]+", "##", latex)))


def write_latex(
    experiment: Experiment, steps: int, digits: int = DIGITS, updates_only: bool = False
) -> bytes:
    """Write a whole document, with the features' names, the rule and the table."""
    learner, data = experiment.learner(), experiment.data
    working, letter = Layout.of(learner).first, experiment.settings.symbols.input
    named = [
        f"{_math(indexed(letter, i + 1))}: {text(working.feature_name(i))}"
        for i in working.features_shown(whole=False)
        if working.feature_name(i) != f"x{i + 1}"
    ]
    parts = [rf"\section*{{{text(data.word(data.title) or _('Steps'))}}}", ", ".join(named)]
    parts += [rf"\[ {each.latex} \]" for each in WORKSHEETS[learner.name](working).formulas()]
    parts.append(", ".join(_math(f"{q.symbol} = {given(q.value)}") for q in working.constants()))
    parts += [r"\small", table_latex(experiment, steps, digits, updates_only)]
    body = "\n\n".join(filter(None, parts))
    preamble = PREAMBLE + (KOTEX + "\n" if needs_kotex(body) else "")
    return f"{preamble}\\begin{{document}}\n{body}\\end{{document}}\n".encode()
