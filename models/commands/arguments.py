"""Define the options of the command line."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields
from pathlib import Path

from ..disk import check_ending, readable
from ..errors import InputError, quoted
from ..export.exercise import MOST_VERSIONS
from ..export.measures import MEASURES
from ..export.tables import TABLES
from ..language import LANGUAGES, _, set_language
from ..storage import lesson
from .opening import Opened, Opener, TableOptions, is_experiment, read_file
from .repeating import as_options

EXPORTS = ".png", ".svg", ".gif", ".pdf", ".csv", ".tex", ".py"
TABLE_NAMES = *TABLES, *MEASURES, "explore"


def for_window() -> ArgumentParser:
    parser = ArgumentParser(
        prog="neurochalk",
        description=_("A simulator of the perceptron and the self-organizing map."),
        epilog=_("The commands “run”, “sweep” and “export” need no window; add --help to any."),
    )
    parser.add_argument("file", nargs="?", type=Path, help=_("an experiment, a lesson or a table"))
    return parser


def for_run() -> ArgumentParser:
    parser = _command("run", _("Trains with no window and prints one JSON object."))
    parser.add_argument("--trace", action="store_true", help=_("add every step"))
    parser.add_argument("--cure", action="store_true", help=_("try cures if the run goes badly"))
    return parser


def for_sweep() -> ArgumentParser:
    parser = _command("sweep", _("Runs every mix of some settings, and prints one JSON object."))
    text = _("a setting, and a JSON list of its values; may be repeated")
    parser.add_argument(
        "--over", type=_setting, action="append", required=True, metavar="KEY=LIST", help=text
    )
    return parser


def for_export() -> ArgumentParser:
    text = _("Writes a picture, an animation, a worksheet, a table, a script or a lesson's slides.")
    parser = _command("export", text)
    add = parser.add_argument
    add("out", type=Path, help=" ".join(EXPORTS))
    add("--view", help=_("the view to draw, in place of the data plane"))
    add("--slide", action="store_true", help=_("a picture of 16:9 with large labels"))
    add("--table", choices=TABLE_NAMES, help=_("what a CSV file holds"))
    add("--report", action="store_true", help=_("a PDF report, in place of a worksheet"))
    add("--versions", type=_count, default=0, metavar="N", help=_("make N easy worksheets"))
    return parser


def opened(given: Namespace) -> Opened:
    return opener(given)(dict(given.set))


def opener(given: Namespace) -> Opener:
    if given.language:
        set_language(given.language)
    options = {each.name: getattr(given, each.name) for each in fields(TableOptions)}
    return read_file(given.file, TableOptions(**options), given.test)


def repeated(given: Namespace) -> list[str] | None:
    """Return the options that change an experiment's file, or None if the file is a table."""
    if not is_experiment(given.file):
        return None
    return as_options(dict(given.set), readable(given.test.name) if given.test else "")


def swept_values(given: Namespace) -> dict[str, list[object]]:
    values: dict[str, list[object]] = {}
    for key, listed in given.over:
        if not (isinstance(listed, list) and listed):
            message = _('--over needs a JSON list for {key}, such as [0.1,0.5] or ["a","b"].')
            raise InputError(message.format(key=quoted(key)))
        if key in values:
            raise InputError(_("--over names {key} twice.").format(key=quoted(key)))
        values[key] = listed
    return values


def opened_lesson(given: Namespace) -> lesson.Lesson:
    if given.language:
        set_language(given.language)
    check_ending(given.out, (".pdf",))
    defaults = for_export().parse_args(["file", "out"])
    for option, value in vars(given).items():
        if option not in ("file", "out", "language") and value != getattr(defaults, option):
            raise InputError(_("{option} is not for lessons.").format(option=f"--{option}"))
    return lesson.load(given.file)


def check_output(given: Namespace) -> None:
    check_ending(given.out, (".pdf",) if given.report else EXPORTS)
    sources = [path for path in (given.file, given.test) if path and path.exists()]
    if given.out.exists() and any(map(given.out.samefile, sources)):
        raise InputError(_("The export would replace the file that it is made from."))
    if given.versions > MOST_VERSIONS:
        raise InputError(_("There can be at most {most} versions.").format(most=MOST_VERSIONS))


def _command(name: str, description: str) -> ArgumentParser:
    parser = ArgumentParser(prog=f"neurochalk {name}", description=description)
    add = parser.add_argument
    add("file", type=Path, help=_("an experiment or a table"))
    add("--model", help=_("the model for a table"))
    add("--label", help=_("a table's label column, by name or number, or none"))
    add("--features", metavar="A,B", help=_("a table's feature columns, by name or number"))
    add("--targets", metavar="A,B", help=_("a table's columns of numeric targets, for mlp"))
    add("--encoding", metavar="NAME", help=_("a table's encoding, such as cp949, gbk or shift-jis"))
    add("--sheet", help=_("the sheet of a workbook"))
    add("--header", type=_count, metavar="ROW", help=_("a table's header row, or 0 for none"))
    add("--decimal", choices=[".", ","], metavar="MARK", help=_("a table's decimal mark: . or ,"))
    add("--gap", action="append", metavar="VALUE", help=_("a cell that means a gap, such as -999"))
    add("--not-gap", action="append", metavar="VALUE", help=_("a cell that does not, such as NA"))
    add("--case", choices=["keep", "ignore"], help=_("whether a and A are different words"))
    text = _("drop the rows that have a word where a number belongs")
    add("--drop-strays", action="store_true", default=None, help=text)
    add("--test", type=Path, metavar="FILE", help=_("a table of rows to test the model on"))
    overrides = _("override a setting; VALUE is JSON or a bare word")
    add("--set", type=_setting, action="append", default=[], metavar="KEY=VALUE", help=overrides)
    add("--steps", type=_count, metavar="N", help=_("stop after N steps"))
    add("--language", choices=LANGUAGES, help=_("in place of the system's language"))
    return parser


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(_("must be a whole number from 0 up"))
    return int(text)


def _setting(text: str) -> tuple[str, object]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(_("must be KEY=VALUE"))
    try:
        return key, json.loads(value)
    except (ValueError, RecursionError):
        return key, value
