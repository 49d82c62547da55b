"""The blackboard and the table of steps as LaTeX. It needs amsmath, and kotex for Korean."""

import re
from itertools import pairwise, product

from models.errors import Limit
from models.export.latex_text import needs_kotex, text
from models.homework.table import Layout, cell_text, place, place_names, workings
from models.language import N_, _
from models.run.experiment import Experiment
from models.working.board import (
    Board,
    Fact,
    Line,
    Matrices,
    Note,
    Statement,
    cells,
    matrix_pieces,
    pieces,
)
from models.working.digits import DIGITS
from models.working.markup import indexed, to_latex
from models.working.printing import Formula, joined
from models.working.terms import Matrix

ROWS = Limit(10_000, N_("A table in LaTeX can have at most {most:,} steps. Export fewer steps."))
SIGNS_ACROSS, ROWS_DOWN = 130, 32  # a larger table is continued in another
KOTEX = r"\usepackage{kotex}"


def board_latex(board: Board, digits: int = DIGITS) -> str:
    parts = [text(board.caption), *(rf"\[ {formula.latex} \]" for formula in board.formulas)]
    parts += [_line(line, digits) for line in board.lines]
    body = "\n\n".join(filter(None, parts)) + "\n"
    return (f"% This needs {KOTEX}\n" if needs_kotex(body) else "") + body


def _line(line: Line, digits: int) -> str:
    if isinstance(line, Statement):
        return re.sub(":, ", ": ", ", ".join(_fact(fact, digits) for fact in line.facts))
    if isinstance(line, Matrices):
        return r"\[ " + r" \qquad ".join(_matrices(each, digits) for each in line.shown) + r" \]"
    return text(line.text) if isinstance(line, Note) else r"\dots"


def _fact(fact: Fact, digits: int) -> str:
    return text(fact) if isinstance(fact, str) else f"${to_latex(joined(pieces(fact, digits)))}$"


def _matrices(shown: Matrix | Formula, digits: int) -> str:
    def written(matrix: Matrix) -> str:
        rows = (
            " & ".join(to_latex(piece.markup) for piece, _active in row)
            for row in cells(matrix, digits)
        )
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"

    parts = matrix_pieces(shown, digits)
    return " ".join(
        written(p.source) if isinstance(p.source, Matrix) else to_latex(p.markup) for p in parts
    )


def table_latex(experiment: Experiment, steps: int, digits: int = DIGITS) -> str:
    """Write the columns of the Steps view, with a line after each epoch."""
    learner = experiment.learner()
    layout, names = Layout.of(learner), list(map(text, place_names(learner)))
    initial = [f"${to_latex(cell_text(q, digits))}$" if q else "" for q in layout.initial()]
    rows = [(["0", *[""] * (len(names) - 1)], initial, True)]
    for working in workings(learner, learner.start(), steps):
        ROWS.check(working.step)
        texts = (cell_text(working.item(column), digits) for column in layout.columns)
        values = [f"${to_latex(each.replace('{', '⦃').replace('}', '⦄'))}$" for each in texts]
        rows.append(
            (list(map(str, place(working))), values, learner.clock.ends_epoch(working.step))
        )
    titles, tables = [f"${to_latex(column.title)}$" for column in layout.columns], []
    parts = _across([titles, *(values for _where, values, _ruled in rows)])
    for top, part in product(range(0, len(rows), ROWS_DOWN), parts):
        lines = [rf"\begin{{tabular}}{{{'r' * len(names)}|{'r' * len(titles[part])}}}"]
        lines.append(" & ".join(names + titles[part]) + r" \\ \hline")
        for where, values, ruled in rows[top : top + ROWS_DOWN]:
            lines.append(" & ".join(where + values[part]) + (r" \\ \hline" if ruled else r" \\"))
        tables.append("\n".join([*lines, r"\end{tabular}"]))
    return "\n\n\\bigskip\n".join(tables) + "\n"


def _across(rows: list[list[str]]) -> list[slice]:
    """The columns, in runs that fit the page."""
    starts, used = [0], 0
    for i, column in enumerate(zip(*rows, strict=True)):
        signs = (re.sub(r"[$_^{} ]", "", re.sub(r"\\[a-zA-Z]+", "##", cell)) for cell in column)
        width = max(map(len, signs)) + 3
        if used + width > SIGNS_ACROSS:
            starts, used = [*starts, i], 0
        used += width
    return [slice(*ends) for ends in pairwise([*starts, len(rows[0])])]


def write_latex(experiment: Experiment, steps: int, digits: int = DIGITS) -> bytes:
    """Write a whole document, with the features' names, the rule and the table."""
    learner, data = experiment.learner(), experiment.data
    working, letter = Layout.of(learner).first, experiment.settings.symbols.input
    named = [
        f"${to_latex(indexed(letter, i + 1))}$: {text(working.feature_name(i))}"
        for i in working.features_shown(whole=False)
        if working.feature_name(i) != f"x{i + 1}"
    ]
    parts = [rf"\section*{{{text(data.word(data.title) or _('Steps'))}}}", ", ".join(named)]
    parts += [rf"\[ {formula.latex} \]" for formula in working.formulas()]
    body = "\n\n".join(filter(None, [*parts, r"\small", table_latex(experiment, steps, digits)]))
    packages = (
        r"\usepackage[a4paper,landscape,margin=15mm]{geometry}",
        r"\usepackage{amsmath}",
    )
    korean = [KOTEX] if needs_kotex(body) else []
    lines = [
        r"\documentclass{article}",
        *packages,
        *korean,
        r"\begin{document}",
        body + r"\end{document}",
    ]
    return ("\n".join(lines) + "\n").encode()
