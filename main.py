"""Neurochalk's command line: opens the window, or runs a command."""

import argparse
import json
import sys
from pathlib import Path


def main(arguments: list[str] | None = None) -> int:
    # Installed, `gui` and `models` lie inside the package's folder, not in site-packages.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from models.errors import InputError

    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if arguments[:1] == ["run"]:
            return _run(arguments[1:])
        return _open_window(arguments)
    except InputError as error:
        print(f"neurochalk: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _open_window(arguments: list[str]) -> int:
    from models.language import _

    parser = argparse.ArgumentParser(
        prog="neurochalk",
        description=_("A simulator of the perceptron and the self-organizing map."),
        epilog=_("“neurochalk run FILE” trains with no window."),
    )
    parser.add_argument("file", nargs="?", type=Path, help=_("an experiment or a table to open"))
    file = parser.parse_args(arguments).file
    from gui.app import start

    return start(file)


def _run(arguments: list[str]) -> int:
    from models import report
    from models.files import TableOptions, open_file
    from models.language import _

    parser = _command("run", _("Trains with no window and prints one JSON object."))
    parser.add_argument("--trace", action="store_true", help=_("add every step"))
    given = parser.parse_args(arguments)
    options = TableOptions(given.model, given.label, given.sheet, given.header, given.decimal)
    opened = open_file(given.file, options, dict(given.set))
    result = report.run(opened.snapshot.experiment, given.steps, given.trace, _show_progress)
    _show_progress(1)
    if opened.reading:
        result["table"] = opened.reading
    sys.stdout.buffer.write(report.to_json(result) + b"\n")
    return 0


def _command(name: str, description: str) -> argparse.ArgumentParser:
    from models.language import _

    def count(text: str) -> int:
        if not text.isdecimal():
            raise argparse.ArgumentTypeError(_("must be a whole number from 0 up"))
        return int(text)

    def setting(text: str) -> tuple[str, object]:
        key, equals, value = text.partition("=")
        if not equals:
            raise argparse.ArgumentTypeError(_("must be KEY=VALUE"))
        try:
            return key, json.loads(value)
        except (ValueError, RecursionError):
            return key, value

    parser = argparse.ArgumentParser(prog=f"neurochalk {name}", description=description)
    add = parser.add_argument
    add("file", type=Path, help=_("an experiment or a table"))
    add("--model", help=_("the model for a table"))
    add("--label", help=_("a table's label column, by name or number, or none"))
    add("--sheet", help=_("the sheet of a workbook"))
    add("--header", type=count, metavar="ROW", help=_("a table's header row, or 0 for none"))
    add("--decimal", choices=".,", metavar="MARK", help=_("a table's decimal mark: . or ,"))
    add("--set", type=setting, action="append", default=[], metavar="KEY=VALUE",
        help=_("override a setting; VALUE is JSON or a bare word"))  # fmt: skip
    add("--steps", type=count, metavar="N", help=_("stop after N steps"))
    return parser


def _show_progress(share: float) -> None:
    if sys.stderr.isatty():
        print(f"{share:4.0%}" if share < 1 else "    ", end="\r", file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main())
