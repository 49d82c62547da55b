"""Open Neurochalk's window, or run a command."""

import gc
import io
import sys
from dataclasses import replace
from pathlib import Path


def main(arguments: list[str] | None = None) -> int:
    # Installed, `gui` and `models` lie inside the package's folder, not in site-packages.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from models.errors import InputError
    from models.language import set_language, system_language

    set_language(system_language())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)  # Windows would differ.
    arguments = sys.argv[1:] if arguments is None else arguments
    commands = {"run": _run, "sweep": _sweep, "export": _export}
    try:
        if arguments and arguments[0] in commands:
            return commands[arguments[0]](arguments[1:])
        return _open_window(arguments)
    except InputError as error:
        _complain(str(error))
        return 2
    except KeyboardInterrupt:
        return 130


def _complain(message: str) -> None:
    if sys.platform == "win32" and not sys.stderr:  # The windowed program has no console.
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, message, "Neurochalk", 0)
    else:
        print(f"neurochalk: {message}", file=sys.stderr)


def _open_window(arguments: list[str]) -> int:
    from gui.shell.linux import check_libraries, choose_input_method
    from models.commands import arguments as parsers

    file = parsers.for_window().parse_args(arguments).file
    check_libraries(for_screen=True)
    choose_input_method()
    gc.disable()  # Collecting would slow the start. The window collects on its own timer.
    from gui.shell.app import start

    return start(file)


def _run(arguments: list[str]) -> int:
    from models.commands import arguments as parsers
    from models.commands import report
    from models.progress import watching

    _require_console("run")
    given = parsers.for_run().parse_args(arguments)
    opened = parsers.opened(given)
    experiment = opened.snapshot.experiment
    with watching(_show_progress):
        result = report.run(experiment, given.steps, given.trace, given.cure)
    return _print(result | ({"table": opened.reading} if opened.reading else {}))


def _sweep(arguments: list[str]) -> int:
    from models.commands import arguments as parsers
    from models.commands import report
    from models.exploring.sweep import combinations
    from models.progress import watching

    _require_console("sweep")
    given = parsers.for_sweep().parse_args(arguments)
    mixes, open_with = combinations(parsers.swept_values(given)), parsers.opener(given)
    opened = [open_with(dict(given.set) | mix) for mix in mixes]
    experiments = [each.snapshot.experiment for each in opened]
    with watching(_show_progress):
        result = report.sweep_report(mixes, experiments, given.steps)
    return _print(result | ({"table": opened[0].reading} if opened[0].reading else {}))


def _require_console(command: str) -> None:
    from models.errors import InputError
    from models.language import _

    if not sys.stdout:
        program = "neurochalk-cli.exe" if getattr(sys, "frozen", False) else "neurochalk"
        message = _("This program has no console to print to. Use “{program} {command}”.")
        raise InputError(message.format(program=program, command=command))


def _print(result: dict[str, object]) -> int:
    from models.commands.report import to_json

    _show_progress(1)
    sys.stdout.buffer.write(to_json(result) + b"\n")
    return 0


def _export(arguments: list[str]) -> int:
    from gui.shell.linux import check_libraries
    from models.commands import arguments as parsers
    from models.disk import write_atomically
    from models.exploring.answer import Answer
    from models.export.latex import write_latex
    from models.export.measures import MEASURES, measured_table
    from models.export.script import write_script
    from models.export.tables import TABLES, explored_table
    from models.progress import watching
    from models.storage import lesson

    given = parsers.for_export().parse_args(arguments)
    if given.file.suffix.lower() == lesson.SUFFIX:
        opened = parsers.opened_lesson(given)
        check_libraries(for_screen=False)
        from gui.export.command import render_slides

        write_atomically(given.out, render_slides(opened))
        return 0
    snapshot, kind = parsers.opened(given).snapshot, given.out.suffix.lower()
    parsers.check_output(given)
    clock, view = snapshot.experiment.clock, snapshot.view
    if given.steps is not None:
        snapshot = replace(snapshot, position=clock.after(min(given.steps, clock.last_step)))
    experiment, steps = snapshot.experiment, clock.steps_done(snapshot.position)
    with watching(_show_progress):
        table = given.table or (given.view if given.view in parsers.TABLE_NAMES else "steps")
        if kind == ".csv" and table == "explore":
            files = {given.out: explored_table(Answer.worked_out(experiment, view))}
        elif kind == ".csv" and table in MEASURES:
            files = {given.out: measured_table(table, snapshot)}
        elif kind == ".csv":
            files = {given.out: TABLES[table](experiment, steps)}
        elif given.report:
            check_libraries(for_screen=False)
            from gui.export.command import render_report

            files = {given.out: render_report(snapshot, given.file, parsers.repeated(given))}
        elif kind == ".tex":
            files = {given.out: write_latex(experiment, steps, view.digits, view.updates_only)}
        elif kind == ".py":
            files = {given.out: write_script(experiment, steps)}
        else:
            check_libraries(for_screen=False)
            from gui.export.command import render

            files = render(snapshot, given.out, given.view, given.versions, given.slide)
    _show_progress(1)
    for path, content in files.items():
        write_atomically(path, content)
    return 0


def _show_progress(share: float) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(f"{share:4.0%}" if share < 1 else "    ", end="\r", file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main())
