"""Write the command that repeats a run."""

import json
import re
import shlex
import sys
from collections.abc import Iterator, Mapping

from ..run.experiment import Experiment
from ..working.wrapping import wrapped
from .starting import started

LINE = 84  # letters


def from_table(experiment: Experiment, steps: int | None) -> str | None:
    """Return the command that starts from the table, if the data are still as they were read."""
    source = experiment.source
    origin, test = source.origin, source.test
    if not (origin and origin.file) or source.edited or (test and not test.file):
        return None
    options = [f"--model={experiment.model.name}", *origin.options]
    options += as_options(_decided(experiment), test.file if test else "")
    command = written(origin.file, options, steps)
    # A longer line would be broken on the page, and could not be copied.
    return command if max(map(len, command.splitlines())) <= LINE + 6 else None


def _decided(experiment: Experiment) -> dict[str, object]:
    """Return the settings that are not the defaults, and any that a table would start otherwise."""
    own, defaults = experiment.settings.written(), experiment.model.defaults.written()
    keys = {key for key in own if own[key] != defaults[key]}
    while True:
        decided = {key: value for key, value in own.items() if key in keys}
        if not (chosen := started(experiment.model.name, experiment.source, decided)[1]):
            return decided
        keys |= chosen.keys()


def as_options(settings: Mapping[str, object], test_file: str) -> list[str]:
    options = [f"--set={key}={_value(value)}" for key, value in settings.items()]
    return [f"--test={test_file}", *options] if test_file else options


def written(file: str, options: list[str], steps: int | None) -> str:
    """Write `neurochalk run` for this system's shell. An option comes as --name=value."""
    options = options if steps is None else [*options, f"--steps={steps}"]
    first = f"neurochalk run {_quoted('./' * file.startswith('-') + file)}"
    parts = [first, *(" ".join(map(_quoted, _words(option))) for option in options)]
    lines = wrapped(parts, lambda part: len(part) + 1, LINE)
    return (" ^\n  " if sys.platform == "win32" else " \\\n  ").join(map(" ".join, lines))


def _words(option: str) -> Iterator[str]:
    name, _equals, value = option.partition("=")
    yield from [option] if value[:1] in ("-", "") else [name, value]


def _value(value: object) -> str:
    is_bare = isinstance(value, str) and re.fullmatch(
        r"(?!(true|false|null|NaN|Infinity)$)[^\W\d]\w*", value
    )
    return str(value) if is_bare else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w=,./-]+", word):
        return word
    return '"' + word.replace('"', '""') + '"' if sys.platform == "win32" else shlex.quote(word)
