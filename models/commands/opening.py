"""Opens an experiment file or a table with no questions asked, as the command line does."""

from dataclasses import dataclass
from pathlib import Path

from models.data.scaling import suggested_scaling
from models.errors import InputError
from models.language import _
from models.registry import model_named
from models.run.clock import END
from models.run.experiment import Experiment
from models.run.snapshot import Snapshot
from models.storage import chalk
from models.tables.roles import guess_roles
from models.tables.sheets import read_sheet
from models.tables.table import Role, Table


@dataclass(frozen=True)
class TableOptions:
    """None leaves each of these to a guess."""

    model: str | None = None
    label: str | None = None
    sheet: str | None = None
    header: int | None = None
    decimal: str | None = None


@dataclass(frozen=True)
class Opened:
    snapshot: Snapshot  # at the file's position, or else at the end
    reading: dict[str, object]  # the guesses made about a table


def is_experiment(path: Path) -> bool:
    return path.suffix.lower() in (chalk.SUFFIX, ".json")


def open_file(path: Path, options: TableOptions, settings: dict[str, object]) -> Opened:
    if not is_experiment(path):
        return _open_table(path, options, settings)
    saved = chalk.load(path, otherwise=END)
    experiment = saved.experiment
    if options not in (TableOptions(), TableOptions(model=experiment.model.name)):
        raise InputError(
            _("--model, --label, --sheet, --header and --decimal are for tables, not experiments.")
        )
    edited = experiment.edited(settings)
    if edited.outgrew(experiment) and "initial_weights" not in settings:
        raise InputError(
            _("The file's initial_weights no longer fit. Add --set initial_weights=random.")
        )
    position = edited.clock.carried(saved.position, experiment.clock)
    return Opened(Snapshot(edited, position, saved.view), {})


def _open_table(path: Path, options: TableOptions, settings: dict[str, object]) -> Opened:
    sheet = read_sheet(path, options.sheet)
    table = Table.of(sheet, options.header, options.decimal)
    roles = guess_roles(table, options.label, for_map=options.model == "som")
    data = table.dataset(roles, path.name)
    model = model_named(options.model or ("som" if data.y is None else "perceptron"))
    experiment = Experiment.of(model, data, {"scaling": suggested_scaling(data)} | settings)
    reading: dict[str, object] = {
        "sheet": sheet.name or None,
        "header_row": table.header_row or None,
        "skipped_rows": table.skipped_rows,
        "row_names": next((column.name for column in table.in_role(roles, Role.NAME)), None),
        "ignored_columns": [column.name for column in table.in_role(roles, Role.IGNORED)],
    }
    return Opened(Snapshot(experiment, END), reading)
