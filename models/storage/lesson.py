"""A lesson: a series of stages, each a few sentences and an experiment to look at."""

import operator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec

from models import RESOURCES
from models.disk import Waiter, write_slowly
from models.errors import InputError, quoted
from models.examples import EXAMPLES
from models.language import _, current_language
from models.run.clock import Position
from models.run.snapshot import Snapshot
from models.storage import chalk
from models.text import read_text

SUFFIX = ".lesson"
BUILT_IN = [RESOURCES / "lessons" / f"{name}{SUFFIX}" for name in ("perceptron", "som")]

Words = str | dict[str, str]  # plain text, or one for each language


def spoken(words: Words) -> str:
    if isinstance(words, str):
        return words
    return words.get(current_language()) or next(iter(words.values()), "")


def reworded(words: Words, text: str) -> Words:
    return text if isinstance(words, str) else words | {current_language(): text}


@dataclass(frozen=True)
class Stage:
    title: Words
    text: Words
    snapshot: Snapshot
    until: Position  # how far a clicker runs it before the next stage


@dataclass(frozen=True)
class Lesson:
    title: Words
    stages: tuple[Stage, ...]


class _Stage(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """With an `experiment`, or with the name of an `example` and any changes to it."""

    title: Words
    text: Words
    experiment: chalk.ExperimentFile | None = None
    example: str | None = None
    settings: dict[str, Any] = {}
    position: chalk.SavedPosition | None = None
    view: dict[str, Any] | None = None
    until: chalk.SavedPosition | None = None


class LessonFile(chalk.Versioned, forbid_unknown_fields=True):
    title: Words
    stages: Annotated[list[_Stage], msgspec.Meta(min_length=1)]


def load(path: Path) -> Lesson:
    return unpack(chalk.decode(read_text(path), LessonFile))


def save(path: Path, lesson: Lesson, wait: Waiter = operator.call) -> None:
    write_slowly(path, lambda: chalk.encode(pack(lesson)), wait)


def pack(lesson: Lesson) -> LessonFile:
    stages = [
        _Stage(
            stage.title,
            stage.text,
            chalk.pack(stage.snapshot),
            until=chalk.pack_position(stage.until),
        )
        for stage in lesson.stages
    ]
    return LessonFile(chalk.FORMAT, lesson.title, stages)


def unpack(file: LessonFile) -> Lesson:
    stages = []
    for number, stage in enumerate(file.stages, 1):
        try:
            stages.append(_stage(stage))
        except InputError as error:
            raise InputError(
                _("Stage {number}: {fault}").format(number=number, fault=error)
            ) from None
    return Lesson(file.title, tuple(stages))


def _stage(stage: _Stage) -> Stage:
    if stage.experiment:
        base = chalk.unpack(stage.experiment)
    elif stage.example in EXAMPLES:
        base = EXAMPLES[stage.example].open()
    else:
        message = _("It has no “experiment”, and {name} is not one of the examples.")
        raise InputError(message.format(name=quoted(stage.example or "")))
    experiment = base.experiment.edited(stage.settings)
    clock = experiment.clock
    position = (
        chalk.unpack_position(stage.position, clock)
        if stage.position
        else clock.clamped(base.position)
    )
    until = max(position, chalk.unpack_position(stage.until, clock))
    view = base.view if stage.view is None else chalk.unpack_view(stage.view)
    return Stage(stage.title, stage.text, Snapshot(experiment, position, view, base.answers), until)
