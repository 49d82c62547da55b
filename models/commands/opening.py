"""Open an experiment file or a table with no questions asked, as the command line does."""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

from ..data.dataset import Dataset
from ..data.origin import Origin
from ..data.photo_colours import is_picture, read_picture, sampling_note
from ..disk import readable
from ..errors import InputError, quoted
from ..language import _
from ..registry import MODELS
from ..run.clock import END
from ..run.snapshot import Snapshot
from ..storage import chalk, lesson
from ..tables.columns import Column
from ..tables.doubts import doubts
from ..tables.matching import read_test_rows
from ..tables.meanings import Meanings
from ..tables.roles import RoleChoices, guess_roles
from ..tables.sheets import Sheet, read_sheet
from ..tables.table import Role, Table
from .starting import started, starting_view


@dataclass(frozen=True)
class TableOptions:
    """An option that is None is left to a guess."""

    model: str | None = None
    label: str | None = None
    sheet: str | None = None
    header: int | None = None
    decimal: str | None = None
    encoding: str | None = None
    features: str | None = None  # It has names or numbers, with commas between them.
    targets: str | None = None
    gap: Sequence[str] | None = None
    not_gap: Sequence[str] | None = None
    case: str | None = None
    drop_strays: bool | None = None


@dataclass(frozen=True)
class Opened:
    snapshot: Snapshot  # It is at the file's position, or else at the end.
    reading: dict[str, object]  # These are the guesses made about a table.

    @property
    def doubts(self) -> list[str]:
        return cast(list[str], self.reading.get("doubts", []))


Opener = Callable[[dict[str, object]], Opened]


def is_experiment(path: Path) -> bool:
    return path.suffix.lower() in (chalk.SUFFIX, ".json")


def read_file(path: Path, options: TableOptions, test: Path | None = None) -> Opener:
    """Read the file once, and return a function that opens it under any changes of settings."""

    def tested(data: Dataset) -> Dataset:
        if test is None:
            return data
        return replace(data, test=read_test_rows(test, data, options.encoding, options.decimal))

    if path.suffix.lower() == lesson.SUFFIX:
        raise InputError(_("A lesson cannot be run. Open it in the window, or export its slides."))
    if is_picture(path):
        _refuse_options(options, "som", _("{option} is for tables, not pictures."))
        return partial(_open_picture, tested(read_picture(path, readable(path.name))))
    if not is_experiment(path):
        data, reading = _read_table(path, options)
        return partial(_open_table, tested(data), options.model or models_for(data)[0], reading)
    saved = chalk.load(path, otherwise=END)
    own = replace(options, encoding=None, decimal=None) if test else options
    _refuse_options(own, saved.experiment.model.name, _("{option} is for tables, not experiments."))
    return partial(_open_experiment, saved, tested(saved.experiment.source))


def _refuse_options(options: TableOptions, model: str, message: str) -> None:
    for option, value in vars(options).items():
        if value is not None and (option, value) != ("model", model):
            raise InputError(message.format(option=f"--{option}".replace("_", "-")))


def _open_picture(data: Dataset, settings: dict[str, object]) -> Opened:
    experiment, chosen = started("som", data, settings)
    reading: dict[str, object] = {"sampling": sampling_note(data), "starting_settings": chosen}
    return Opened(Snapshot(experiment, END, starting_view(experiment)), reading)


def _open_experiment(saved: Snapshot, data: Dataset, settings: dict[str, object]) -> Opened:
    experiment = saved.experiment
    edited = experiment.edited(settings, data)
    if edited.outgrew(experiment) and "initial_weights" not in settings:
        message = _("The file's initial_weights no longer fit. Add --set initial_weights=random.")
        raise InputError(message)
    position = edited.clock.carried(saved.position, experiment.clock)
    return Opened(replace(saved, experiment=edited, position=position), {})


def _read_table(path: Path, options: TableOptions) -> tuple[Dataset, dict[str, object]]:
    if options.targets is not None and options.model not in (None, "mlp"):
        raise InputError(_("Only the model mlp learns from --targets."))
    sheet = read_sheet(path, options.sheet, options.encoding)
    meanings = Meanings(tuple(options.gap or ()), tuple(options.not_gap or ()), options.case)
    table = Table.of(sheet, options.header, options.decimal, meanings)
    wishes, for_map = _wishes(table, options), options.model == "som"
    roles = guess_roles(table, wishes, for_map)
    data = table_data(sheet, table, roles, options, readable(path.name))
    unsure = doubts(sheet, options.encoding is not None, table, roles, wishes, for_map)
    return data, {
        "sheet": sheet.name or None,
        "encoding": sheet.encoding,
        "header_row": table.header_row or None,
        "skipped_rows": table.skipped_rows,
        "kinds": {column.name: column.kind.name.lower() for column in table.columns},
        "row_names": next((column.name for column in table.in_role(roles, Role.NAME)), None),
        "targets": [column.name for column in table.in_role(roles, Role.TARGET)],
        "ignored_columns": [column.name for column in table.in_role(roles, Role.IGNORED)],
        "doubts": [doubt.text for doubt in unsure],
    }


def table_data(
    sheet: Sheet, table: Table, roles: Sequence[Role], options: TableOptions, title: str
) -> Dataset:
    """Return the table's data, with a note of how they were read."""
    origin = Origin(
        title if sheet.name or sheet.encoding else "",  # Pasted text has neither.
        options=tuple(_as_options(table, roles, options)),
        sheet=sheet.name,
        encoding=sheet.encoding or "",
        header_row=table.header_row,
        skipped_rows=len(table.skipped_rows),
        label_columns=tuple(column.name for column in table.in_role(roles, Role.LABEL)),
        unused=tuple(
            c.name for role in (Role.NAME, Role.IGNORED) for c in table.in_role(roles, role)
        ),
        gap_codes=tuple(sorted({code for column in table.columns for code in column.gap_codes})),
        not_gaps=table.meanings.not_gaps,
        first_index=sheet.first_index,
    )
    return replace(table.dataset(roles, title, bool(options.drop_strays)), origin=origin)


def _as_options(table: Table, roles: Sequence[Role], options: TableOptions) -> Iterator[str]:
    """Yield the options that make the command line read the table in these roles."""

    def names(role: Role) -> str:
        """List the columns by their names, or by their numbers where those are much shorter."""
        columns = table.in_role(roles, role)
        text = ",".join(column.header for column in columns)
        is_plain = all(c.header and not {",", '"'} & set(c.header) for c in columns)
        numbers = [str(column.place) for column in columns]
        if (is_plain and len(text) <= 60) or table.named(*numbers):
            return text
        return ",".join(numbers)

    for option in ("sheet", "encoding", "header", "decimal"):
        if (value := getattr(options, option)) is not None:
            yield f"--{option}={value}"
    yield from (f"--gap={value}" for value in table.meanings.gaps)
    yield from (f"--not-gap={value}" for value in table.meanings.not_gaps)
    yield from [f"--case={table.meanings.case}"] * bool(table.meanings.case)
    yield from ["--drop-strays"] * bool(options.drop_strays)
    yield (
        f"--targets={names(Role.TARGET)}"
        if Role.TARGET in roles
        else f"--label={names(Role.LABEL) or 'none'}"
    )
    answers = {
        c: r for c, r in zip(table.columns, roles, strict=True) if r in (Role.LABEL, Role.TARGET)
    }
    usual = table.in_role(guess_roles(table, RoleChoices(answers, no_label=True)), Role.FEATURE)
    if table.in_role(roles, Role.FEATURE) != usual:
        yield f"--features={names(Role.FEATURE)}"


def _open_table(
    data: Dataset, name: str, reading: dict[str, object], settings: dict[str, object]
) -> Opened:
    experiment, chosen = started(name, data, settings)
    return Opened(Snapshot(experiment, END), reading | {"starting_settings": chosen})


def models_for(data: Dataset) -> list[str]:
    """Return the models that can learn from the data, the usual one first."""
    if data.targets is not None:
        return ["mlp"]
    return ["som"] if data.y is None else list(MODELS)


def _wishes(table: Table, options: TableOptions) -> RoleChoices:
    label = options.label
    if label and label.casefold() == "none" and all(c.header != label for c in table.columns):
        label = None
    if label is not None and options.targets is not None:
        raise InputError(_("A table has either a label or targets, not both."))
    roles: dict[Column, Role] = {}
    for role, names in (
        (Role.LABEL, _listed(label, table)),
        (Role.TARGET, _listed(options.targets, table)),
        (Role.FEATURE, _listed(options.features, table)),
    ):
        for column in map(table.column, names):
            if roles.setdefault(column, role) is not role:
                message = _("The column {name} is given two roles.")
                raise InputError(message.format(name=quoted(column.name)))
    return RoleChoices(roles, options.label is not None, options.features is not None)


def _listed(names: str | None, table: Table) -> list[str]:
    """Split a list of column names. A name with a comma needs quotes, unless it stands alone."""
    if names is None:
        return []
    if not names or any(column.header == names for column in table.columns):
        return [names]
    return next(csv.reader([" ".join(names.split())], skipinitialspace=True), [names])
