"""A worksheet and its answer key. They read the working, and know no model."""

from collections.abc import Callable, Iterator, Sequence
from html import escape
from itertools import chain, groupby
from pathlib import Path

from gui.export.graph_paper import graph_paper
from gui.export.pages import WIDTH, Header, Page, paginated, pdf_of, side_by_side, table, width_of
from gui.widgets.names import shortened
from gui.widgets.typeset import formula_html
from models.export import solution
from models.export.assignment import Assignment, Problem, group
from models.homework.table import place
from models.language import N_, _, ngettext
from models.progress import report_progress
from models.run.working import AnyWorking, Column
from models.run.worksheet import given
from models.storage import chalk
from models.working.digits import marked
from models.working.markup import indexed, to_html, to_plain
from models.working.wrapping import wrapped

DERIVED_DIGITS = 6
SIMPLIFIED = N_("The experiment was cut down or rounded so that it can be worked by hand.")
NO_LINE = N_("After the last step the output does not depend on the input, so there is no line.")
MOST_ROWS = 25  # of one table
MOST_LINES = 24  # of working, kept together
PLACE_WIDTH, LEAST_WIDTH, MOST_WIDTH = 44, 52, 96  # of the columns, in pixels


def key_path(sheets: Path) -> Path:
    return sheets.with_stem(sheets.stem + "-key")


def practice_files(
    assignment: Assignment, problems: Sequence[Problem], sheets: Path
) -> dict[Path, bytes]:
    """Return the exercises as files that open with the table blanked."""
    files = {}
    for problem in problems:
        path = sheets.with_name(f"{sheets.stem}-{problem.version or 'practice'}{chalk.SUFFIX}")
        files[path] = chalk.encode(chalk.pack(assignment.for_practice(problem)))
    return files


def worksheets(assignment: Assignment, problems: Sequence[Problem], out: Path) -> dict[Path, bytes]:
    def pages(of: Callable[[Assignment, Problem], list[Page]], half: int) -> Iterator[Page]:
        for number, problem in enumerate(problems):
            report_progress((half + number / len(problems)) / 2)
            yield from of(assignment, problem)

    sheets = pdf_of(assignment.title, (page.paint for page in pages(sheet_pages, 0)))
    keys = chain(summary_pages(assignment, problems), pages(key_pages, 1))
    key = pdf_of(f"{assignment.title} · {_('Answer key')}", (page.paint for page in keys))
    return {out: sheets, key_path(out): key}


def sheet_pages(assignment: Assignment, problem: Problem) -> list[Page]:
    header = Header(assignment.title, _version(problem), (_("Name"), _("Student number")))
    task = assignment.task_for(problem).strip()
    if points := assignment.points:
        worth = ngettext("({count} point)", "({count} points)", points).format(count=points)
        task = f"{task} {worth}"
    opening, *paragraphs = (f"<p>{escape(line)}</p>" for line in task.split("\n"))
    blocks = [
        _headed(_("Task"), opening),
        *paragraphs,
        _headed(_("Rule"), f"<p>{to_html(' '.join(problem.worksheet.rule()))}</p>"),
        _formulas(problem),
        *_given(assignment, problem, filled=False),
        *_steps(assignment, problem, filled=False),
    ]
    return paginated(header, blocks)


def key_pages(assignment: Assignment, problem: Problem) -> list[Page]:
    corner = " · ".join(filter(None, [_("Answer key"), _version(problem)]))
    blocks = [f"<p>{_(SIMPLIFIED)}</p>"] if assignment.is_cut_down else []
    blocks += _given(assignment, problem, filled=True)
    if assignment.draws(problem) and problem.has_no_line:
        blocks.append(f"<p>{_(NO_LINE)}</p>")
    blocks += _steps(assignment, problem, filled=True)
    working = [block for each in problem.workings for block in _working(assignment, problem, each)]
    remark = _("Numbers within a line have more places where its result needs them.")
    blocks.append(_headed(_("Working"), f'<p style="margin-bottom: 6px">{remark}</p>{working[0]}'))
    return paginated(Header(assignment.title, corner), blocks + working[1:])


def summary_pages(assignment: Assignment, problems: Sequence[Problem]) -> list[Page]:
    """List every version's final answer, if there are versions."""
    if not assignment.versions:
        return []
    rows = [(str(each.version), *each.final_answer(assignment.places)) for each in problems]
    first, *others = _tables([_("Version")], problems[0].final_columns, rows, filled=True)
    header = Header(assignment.title, _("Answer key"))
    return paginated(header, [_headed(_("Final answers"), first), *others])


def _version(problem: Problem) -> str:
    return _("Version {number}").format(number=problem.version) if problem.version else ""


def _headed(heading: str, html: str) -> str:
    return f"<h3>{escape(heading)}</h3>{html}"


def _formulas(problem: Problem) -> str:
    pictures = " &nbsp; &nbsp; &nbsp; ".join(
        formula_html(each.latex, to_plain(each.markup()), 15, "black", 4, WIDTH - 20)
        for each in problem.worksheet.formulas()
    )
    return f'<p align="center" style="line-height: 115%">{pictures}</p>'


def _given(assignment: Assignment, problem: Problem, filled: bool) -> list[str]:
    """Lay out the samples and the weights, with the grid beside them."""
    samples = _headed(_("Samples"), _samples(problem))
    weights = _headed(_("Initial weights"), _weights(problem))
    if not assignment.draws(problem):
        return side_by_side(samples, weights)
    drawing = _headed(_("Drawing"), graph_paper(problem, filled))
    blocks = side_by_side(samples, weights, drawing)
    return blocks if len(blocks) == 1 else side_by_side(f"{samples}<p>&nbsp;</p>{weights}", drawing)


def _samples(problem: Problem) -> str:
    data, letter = problem.experiment.data, problem.experiment.settings.symbols.input
    columns = [[_("sample"), *map(str, data.numbers)]]
    for i, (name, values) in enumerate(zip(data.features, data.x.T, strict=True), 1):
        named = f"<br><small>{escape(shortened(data.word(name), 14))}</small>"
        words = "" if name == f"x{i}" else named
        columns.append([to_html(indexed(letter, i)) + words, *map(given, values)])
    derived = problem.learner.extended(data.x).T[len(data.features) :]
    for definition, values in zip(problem.layout.first.definitions(), derived, strict=True):
        columns.append([to_html(definition), *(marked(value, DERIVED_DIGITS) for value in values)])
    targets = problem.worksheet.targets()
    wanted = [[to_html(symbol), *map(given, values)] for symbol, values in targets.items()]
    if wanted and data.y is not None and not set(data.classes) <= {"-1", "0", "1"}:
        names = [escape(shortened(data.class_title(data.classes[i]), 16)) for i in data.y]
        if names != wanted[0][1:]:
            columns.append([_("class"), *names])
    return table(list(zip(*columns, *wanted, strict=True)))


def _weights(problem: Problem) -> str:
    layout = problem.experiment.settings.weight_grid(problem.experiment.data)
    weights = layout.shown(problem.learner.start().weights)
    rows = [["", *map(escape, layout.columns)]]
    for name, values, cells in zip(layout.rows, weights, layout.cells, strict=True):
        numbers = (given(w) if cell >= 0 else "" for w, cell in zip(values, cells, strict=True))
        rows.append([escape(shortened(name, 16)), *numbers])
    return table(rows)


def _steps(assignment: Assignment, problem: Problem, filled: bool) -> list[str]:
    columns = assignment.asked(problem)
    if not columns:
        return [f"<p>{assignment.rounding}</p>"]
    rows = []
    for working in problem.workings:
        answers = (solution.answer(working.item(c), assignment.places) for c in columns)
        rows.append([*map(str, place(working)), *answers])
    first, *others = _tables(problem.layout.places, columns, rows, filled)
    remark = assignment.rounding
    if any(group(column) == "change" for column in columns):
        remark = f"{problem.worksheet.meaning_of_change()} {remark}"
    if any(group(column) == "new weight" for column in columns):
        remark = f"{_('The weights are those after each step.')} {remark}"
    return [_headed(_("Steps"), f'<p style="margin-bottom: 4px">{remark}</p>{first}'), *others]


def _tables(
    places: Sequence[str], columns: Sequence[Column], rows: Sequence[Sequence[str]], filled: bool
) -> list[str]:
    """Each row starts with its place. What is too wide or too long goes on in another table."""
    count, titles = len(places), [to_html(column.title) for column in columns]
    longest = [max((row[count + c] for row in rows), key=len) for c in range(len(columns))]
    widest = (max(map(width_of, texts)) for texts in zip(titles, longest, strict=True))
    needs = [max(width + 6, LEAST_WIDTH) for width in widest]
    room, tables = WIDTH - 16 - count * PLACE_WIDTH, []
    for band in _bands(columns, needs, room):
        spare = (room - sum(needs[c] for c in band)) / len(band)
        widths = [PLACE_WIDTH] * count
        widths += [int(min(needs[c] + spare, max(needs[c], MOST_WIDTH))) for c in band]
        lines = [[*row[:count], *(row[count + c] if filled else "" for c in band)] for row in rows]
        head = [*places, *(titles[c] for c in band)]
        for top in range(0, len(lines), MOST_ROWS):
            tables.append(table([head, *lines[top : top + MOST_ROWS]], count, widths))
    return tables


def _bands(columns: Sequence[Column], needs: Sequence[float], room: float) -> list[list[int]]:
    """Group the columns that fit side by side. Those of one phase stay together if they can."""
    bands: list[list[int]] = []
    for _phase, run in groupby(range(len(columns)), lambda c: columns[c].phase):
        phase = list(run)
        if bands and sum(needs[c] for c in bands[-1] + phase) <= room:
            bands[-1] += phase
        else:
            bands += wrapped(phase, needs.__getitem__, room)
    return bands


def _working(assignment: Assignment, problem: Problem, working: AnyWorking) -> list[str]:
    asked = assignment.asked(problem)
    columns = [c for c in problem.columns if c in asked or group(c) != "change"]
    untold = problem.worksheet.self_evident
    lines = [to_html(line) for line in solution.lines(working, columns, assignment.places, untold)]
    if problem.has_stayed(working):
        lines.append(_("The weights stay as they are."))
    names = zip(problem.layout.places, place(working), strict=False)
    heading = f"<p><b>{', '.join(f'{name} {number}' for name, number in names)}</b></p>"
    tops = range(0, len(lines), MOST_LINES)
    first, *others = (_in_columns(lines[top : top + MOST_LINES]) for top in tops)
    return [heading + first, *others]


def _in_columns(lines: Sequence[str]) -> str:
    """Set the lines in two columns if they are short, and otherwise in one."""
    if len(lines) < 2 or width_of("<br>".join(lines)) > WIDTH / 2 - 16:
        return f"<p>{'<br>'.join(lines)}</p>"
    half = (len(lines) + 1) // 2
    parts = (f'<td width="50%">{"<br>".join(part)}</td>' for part in (lines[:half], lines[half:]))
    return f'<table width="100%" cellspacing="0"><tr>{"".join(parts)}</tr></table>'
