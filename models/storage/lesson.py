"""A lesson is a series of stages, each with a few sentences and an experiment to look at."""

import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from .. import RESOURCES
from ..disk import Waiter, write_slowly
from ..errors import InputError, quoted
from ..examples import EXAMPLES
from ..homework.goals import AIMS, Attempt, Verdict, judge
from ..language import _, current_language
from ..run.clock import END, START, Position, Stride
from ..run.experiment import Experiment
from ..run.marks import Coordinate
from ..run.setting_texts import named_setting
from ..run.snapshot import Snapshot
from ..text import read_text
from . import chalk

SUFFIX = ".lesson"
BUILT_IN = [
    RESOURCES / "lessons" / f"{name}{SUFFIX}"
    for name in ("perceptron", "som", "adaline", "unseen", "k-means", "backpropagation")
]
CHALLENGES = [
    RESOURCES / "lessons" / f"{name}{SUFFIX}"
    for name in ("be-the-perceptron", "nand", "spoiler", "slow-learner", "ring", "xor-weights",
                 "few-units", "downhill", "untwist", "palette")
]  # fmt: skip
SHIPPED = *BUILT_IN, *CHALLENGES
LETTERS = "ABCDEF"  # They name a question's choices.

Words = str | dict[str, str]  # Words are one text, or a text for each language.
Advance = Literal["auto", "phase", "sample", "epoch", "play"]  # It says what a clicker does.
STRIDES = {"phase": Stride.PHASE, "sample": Stride.STEP, "epoch": Stride.EPOCH}


def localized(words: Words) -> str:
    if isinstance(words, str):
        return words
    return words.get(current_language()) or next(iter(words.values()), "")


def reworded(words: Words, text: str) -> Words:
    return text if isinstance(words, str) else words | {current_language(): text}


class Guess(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A stage asks for a guess before its run: one of the choices, or a place on the plot."""

    choices: Annotated[tuple[Words, ...], msgspec.Meta(max_length=len(LETTERS))] = ()
    answer: int = 0  # It counts the choices from 1. With 0, none is marked as right.
    place: tuple[Coordinate, ...] = ()  # The right place is an input, in the data's own units.
    reason: Words = ""  # Afterwards it stands in place of the stage's text.

    def __post_init__(self) -> None:
        if not 0 <= self.answer <= len(self.choices):
            raise InputError(_("The answer must be the number of one of the choices."))

    def lettered(self, number: int, is_told: bool) -> str:
        """Return a choice after its letter. Once the answer is told, the right one has a tick."""
        tick = " ✓" if is_told and number == self.answer else ""
        return f"({LETTERS[number - 1]}) {localized(self.choices[number - 1])}{tick}"


class Goal(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    aim: str  # It is one of AIMS.
    limit: Annotated[float, msgspec.Meta(ge=0, le=1e300)] | None = None
    hint: Words = ""

    def __post_init__(self) -> None:
        if self.aim not in AIMS:
            message = _("There is no aim {name}. The aims are: {names}.")
            raise InputError(message.format(name=quoted(self.aim), names=", ".join(AIMS)))

    @property
    def bound(self) -> float:
        """This is the limit, or else the aim's usual one."""
        return AIMS[self.aim].limit or 0 if self.limit is None else self.limit

    @property
    def stated(self) -> str:
        return AIMS[self.aim].stated(self.bound)

    @property
    def shown_at(self) -> Position:
        """This is where in its run an attempt is seen to succeed or fail."""
        return START if AIMS[self.aim].at_start else END

    def changes(self, start: Experiment, now: Experiment) -> str:
        """Name the changed settings with their values. Weights are seen in the picture."""
        keys = (key for key in Attempt(start, now, self.bound).changed if key != "initial_weights")
        return " · ".join(named_setting(now, key) for key in keys)

    def judge(self, start: Experiment, now: Experiment) -> Verdict:
        return judge(AIMS[self.aim], Attempt(start, now, self.bound))


@dataclass(frozen=True)
class Stage:
    title: Words
    text: Words  # It may have **bold** and $formulas$.
    snapshot: Snapshot | None = None  # It is None for a stage of text alone.
    until: Position = START  # A clicker runs the stage this far before it goes to the next.
    advance: Advance = "auto"
    quiz: bool = False
    guess: Guess | None = None
    goal: Goal | None = None
    solution: Experiment | None = None  # It reaches the goal.
    original: "Stage | None" = None  # This was the stage before its unsaved changes on screen.

    @property
    def ending(self) -> Snapshot | None:
        return self.snapshot and replace(self.snapshot, position=self.until)

    def changed_to(self, screen: Snapshot) -> "Stage":
        """Take up what the screen shows, but still begin and end at the same places."""
        assert self.snapshot
        old, new = self.snapshot.experiment.clock, screen.experiment.clock
        return replace(
            self,
            snapshot=replace(screen, position=new.carried(self.snapshot.position, old)),
            until=new.carried(self.until, old),
            original=self.original or self,
        )

    def reverted(self) -> "Stage":
        """Return the stage without the changes that were made on screen."""
        was = self.original or self
        return replace(self, snapshot=was.snapshot, until=was.until, quiz=was.quiz, original=None)


@dataclass(frozen=True)
class Lesson:
    title: Words
    stages: tuple[Stage, ...]

    def with_stages(self, stages: Iterable[Stage]) -> "Lesson":
        return replace(self, stages=tuple(stages))

    def with_stage(self, index: int, stage: Stage) -> "Lesson":
        return self.with_stages([*self.stages[:index], stage, *self.stages[index + 1 :]])


class _Stage(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A stage has an `experiment`, or an `example`'s name and any changes to it, or neither."""

    title: Words
    text: Words
    experiment: chalk.ExperimentFile | None = None
    example: str | None = None
    settings: dict[str, Any] = {}
    position: chalk.SavedPosition | None = None
    view: dict[str, Any] | None = None
    until: chalk.SavedPosition | None = None
    pinned: chalk.PinnedRuns | None = None
    advance: Advance = "auto"
    quiz: bool = False
    guess: Guess | None = None
    goal: Goal | None = None
    solution: chalk.OtherRun | None = None


class _Titled(msgspec.Struct):
    title: Words


class LessonFile(chalk.Versioned, forbid_unknown_fields=True):
    title: Words
    stages: Annotated[list[_Stage], msgspec.Meta(min_length=1)]


def load(path: Path) -> Lesson:
    return unpack(chalk.decode(read_text(path), LessonFile))


def title_of(path: Path) -> Words:
    """Return a built-in lesson's title, without the work of making its experiments."""
    return msgspec.json.decode(path.read_bytes(), type=_Titled).title


def save(path: Path, lesson: Lesson, wait: Waiter = operator.call) -> None:
    write_slowly(path, lambda: chalk.encode(pack(lesson)), wait)


def pack(lesson: Lesson) -> LessonFile:
    return LessonFile(chalk.FORMAT, lesson.title, [_pack_stage(each) for each in lesson.stages])


def _pack_stage(stage: Stage) -> _Stage:
    if stage.snapshot is None:
        return _Stage(stage.title, stage.text)
    packed = _Stage(stage.title, stage.text, advance=stage.advance, quiz=stage.quiz)
    packed.experiment, packed.until = chalk.pack(stage.snapshot), chalk.pack_position(stage.until)
    packed.guess, packed.goal = stage.guess, stage.goal
    if stage.solution:
        packed.solution = chalk.pack_other(stage.solution, stage.snapshot.experiment)
    return packed


def unpack(file: LessonFile) -> Lesson:
    stages = []
    for number, stage in enumerate(file.stages, 1):
        if file.format == 1:
            stage.text = literal(stage.text)
        try:
            stages.append(_stage(stage))
        except InputError as error:
            message = _("Stage {number}: {fault}")
            raise InputError(message.format(number=number, fault=error)) from None
    return Lesson(file.title, tuple(stages))


def literal(words: Words) -> Words:
    """Escape plain text, so that as a caption nothing in it is bold or a formula."""
    escaped = partial(re.sub, r"[*$]|\\(?=[\\*$])", r"\\\g<0>")
    if isinstance(words, str):
        return escaped(words)
    return {language: escaped(text) for language, text in words.items()}


def _stage(stage: _Stage) -> Stage:
    if stage == _Stage(stage.title, stage.text):
        return Stage(stage.title, stage.text)
    if stage.experiment:
        base = chalk.unpack(stage.experiment)
    elif stage.example in EXAMPLES:
        base = EXAMPLES[stage.example].open()
    else:
        message = _("It has no “experiment”, and {name} is not one of the examples.")
        raise InputError(message.format(name=quoted(stage.example or "")))
    experiment = base.experiment.edited(stage.settings)
    clock = experiment.clock
    position = clock.clamped(base.position)
    if stage.position:
        position = chalk.unpack_position(stage.position, clock)
    until = max(position, chalk.unpack_position(stage.until, clock))
    view = base.view if stage.view is None else chalk.unpack_view(stage.view)
    pinned = base.pinned if stage.pinned is None else chalk.unpack_pinned(stage.pinned, experiment)
    snapshot = replace(base, experiment=experiment, position=position, view=view, pinned=pinned)
    solution = chalk.unpack_other(stage.solution, experiment) if stage.solution else None
    asks = stage.quiz, stage.guess, stage.goal, solution
    return Stage(stage.title, stage.text, snapshot, until, stage.advance, *asks)
