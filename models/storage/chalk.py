"""The experiment file: UTF-8 JSON that holds its data."""

import operator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np

from ..data.dataset import Dataset, Recipe, class_label, class_name, default_features
from ..data.origin import Origin
from ..data.photo import Photo
from ..data.unseen import UnseenRows
from ..disk import Waiter, write_slowly
from ..errors import FILE_MEGABYTES, MEGABYTE, InputError, check_size
from ..language import _
from ..numeric import Floats
from ..registry import model_named
from ..run.clock import START, Clock, Position
from ..run.experiment import Experiment
from ..run.snapshot import MOST_PINNED, Snapshot, ViewState
from ..text import read_text

FORMAT = 3
SUFFIX = ".chalk"

Count = Annotated[int, msgspec.Meta(ge=0)]


class Versioned(msgspec.Struct):
    format: Annotated[int, msgspec.Meta(ge=1)]


FileT = TypeVar("FileT", bound=Versioned)

_ABOUT = (
    "target_columns",
    "title",
    "note",
    "dropped_rows",
    "builtin",
    "recipe",
    "edited",
    "origin",
    "photo",
)


class _Test(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    x: list[list[float]]
    y: list[str | int | float | list[float] | None] | None = None  # null where it is not known
    names: list[str] | None = None
    dropped_rows: Count = 0
    file: str = ""


class _Data(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    x: list[list[float]]
    y: list[str | int | float | list[float]] | None = None
    features: list[str] | None = None
    label: str | None = None
    classes: list[str | int | float] = []
    names: list[str] | None = None
    target_columns: tuple[tuple[str, int], ...] = ()
    title: str = ""
    note: str = ""
    dropped_rows: Count = 0
    builtin: bool = False
    recipe: Recipe | None = None
    edited: bool = False
    origin: Origin | None = None
    photo: Photo | None = None
    test: _Test | None = None


class SavedPosition(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    step: Count
    phase: int | None = None


class OtherRun(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A pinned run or a solution. Without data, it is the experiment with other settings."""

    settings: dict[str, Any] = {}
    data: _Data | None = None


PinnedRuns = Annotated[list[OtherRun], msgspec.Meta(max_length=MOST_PINNED)]


class ExperimentFile(Versioned, forbid_unknown_fields=True):
    model: str
    data: _Data
    settings: dict[str, Any] = {}
    position: SavedPosition | None = None
    view: dict[str, Any] = {}
    answers: dict[Count, dict[str, str]] = {}  # a student's, by step and column
    pinned: PinnedRuns = []


def load(path: Path, otherwise: Position = START) -> Snapshot:
    file = decode(read_text(path), ExperimentFile)
    return unpack(file) if file.position else replace(unpack(file), position=otherwise)


def save(path: Path, snapshot: Snapshot, wait: Waiter = operator.call) -> None:
    write_slowly(path, lambda: encode(pack(snapshot)), wait)


def decode(text: str, kind: type[FileT]) -> FileT:
    try:
        version = msgspec.json.decode(text, type=Versioned).format
        if version > FORMAT:
            message = _("The file is in format {found}, which needs a newer Neurochalk.")
            raise InputError(message.format(found=version))
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise _damaged(error) from None


def encode(file: Versioned) -> bytes:
    """Write JSON with a line for each top-level key."""
    lines = (
        b'  "%s": %s' % (key.encode(), msgspec.json.encode(value))
        for key, value in msgspec.structs.asdict(file).items()
    )
    content = b"{\n" + b",\n".join(lines) + b"\n}\n"
    FILE_MEGABYTES.check(len(content) / MEGABYTE)  # never write what could not be opened
    return content


def unpack(file: ExperimentFile) -> Snapshot:
    experiment = Experiment.of(model_named(file.model), _dataset(file.data), file.settings)
    position = unpack_position(file.position, experiment.clock)
    answers = {(step, key): text for step, row in file.answers.items() for key, text in row.items()}
    pinned = unpack_pinned(file.pinned, experiment)
    return Snapshot(experiment, position, unpack_view(file.view), answers, pinned)


def pack(snapshot: Snapshot) -> ExperimentFile:
    experiment = snapshot.experiment
    position = experiment.clock.clamped(snapshot.position)
    answers: dict[int, dict[str, str]] = {}
    for (step, column), text in sorted(snapshot.answers.items()):
        answers.setdefault(step, {})[column] = text
    return ExperimentFile(
        FORMAT,
        experiment.model.name,
        _pack_data(experiment.source),
        experiment.settings.written(),
        pack_position(position),
        pack_view(snapshot.view),
        answers,
        [pack_other(run, experiment) for run in snapshot.pinned],
    )


def _pack_data(data: Dataset) -> _Data:
    classes = [class_label(name) for name in data.classes]
    targets = None if data.targets is None else data.targets.tolist()
    return _Data(
        x=data.x.tolist(),
        y=targets if data.y is None else [classes[i] for i in data.y.tolist()],
        features=list(data.features),
        label=data.label,
        classes=classes,
        names=None if data.names is None else list(data.names),
        test=_pack_test(data.test, data) if data.test else None,
        **{key: getattr(data, key) for key in _ABOUT},
    )


def pack_other(run: Experiment, current: Experiment) -> OtherRun:
    data = None if run.source is current.source else _pack_data(run.source)
    return OtherRun(run.settings.written(), data)


def unpack_other(run: OtherRun, current: Experiment) -> Experiment:
    if run.data:
        return Experiment.of(current.model, _dataset(run.data), run.settings)
    return Experiment.of(current.model, current.source, current.settings.written() | run.settings)


def unpack_pinned(saved: PinnedRuns, current: Experiment) -> tuple[Experiment, ...]:
    return tuple(unpack_other(run, current) for run in saved)


def _pack_test(test: UnseenRows, data: Dataset) -> _Test:
    """Pack the test rows, with their answers if those are of the kind that the data have."""
    y: list[Any] = [None if name is None else class_label(name) for name in test.labels]
    if data.targets is not None:
        targets = test.known_targets(data.targets.shape[1])
        y = [None if np.isnan(row).any() else row.tolist() for row in targets]
    known = any(each is not None for each in y)
    names = list(test.names) if any(test.names) else None
    return _Test(test.x.tolist(), y if known else None, names, test.dropped_rows, test.file)


def _unpack_test(test: _Test, data: Dataset) -> UnseenRows:
    x = _matrix("test.x", test.x, len(data.features))
    labels = targets = None
    if test.y is not None:
        given = [each for each in test.y if each is not None]
        if any(isinstance(each, list) != (data.targets is not None) for each in given):
            raise InputError(_("“y” mixes labels with rows of targets."))
        if data.targets is None:
            labels = [None if isinstance(y, list | None) else class_name(y) for y in test.y]
        else:
            unknown = [np.nan] * data.targets.shape[1]
            rows = [each if isinstance(each, list) else unknown for each in test.y]
            targets = _matrix("test.y", rows, len(unknown))
    unseen = UnseenRows.of(x, labels, test.names, targets)
    return replace(unseen, dropped_rows=test.dropped_rows, file=test.file)


def _dataset(data: _Data) -> Dataset:
    dataset = _table(data)
    if data.photo:
        _checked = data.photo.pixels  # A damaged picture is refused now, and not when it is drawn.
    if data.test is None or not data.test.x:
        return dataset
    return replace(dataset, test=_unpack_test(data.test, dataset))


def _table(data: _Data) -> Dataset:
    if not data.x and not data.features:
        raise InputError(_("There are no data: “x” has no rows."))
    x = _matrix("x", data.x, len(data.x[0] if data.x else data.features or ()))
    dataset = Dataset(
        x,
        default_features(x.shape[1]) if data.features is None else tuple(data.features),
        names=None if data.names is None else tuple(data.names),
        **{key: getattr(data, key) for key in _ABOUT},
    )
    if data.y is None:
        return dataset
    if labels := [label for label in data.y if not isinstance(label, list)]:
        if len(labels) < len(data.y):
            raise InputError(_("“y” mixes labels with rows of targets."))
    elif rows := [row for row in data.y if isinstance(row, list)]:
        return replace(dataset, targets=_matrix("y", rows, len(rows[0]) or 1))
    return replace(dataset.labelled(labels, data.classes), label=data.label)


def _matrix(key: str, rows: list[list[float]], width: int) -> Floats:
    check_size(len(rows), width)
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            message = _("Row {row} of “{key}” has {found} numbers, but needs {needed}.")
            raise InputError(message.format(row=number, key=key, found=len(row), needed=width))
    return np.array(rows, dtype=float).reshape(len(rows), width)


def pack_view(view: ViewState) -> dict[str, Any]:
    """Keep only what differs from the default view."""
    default = vars(ViewState())
    return {key: value for key, value in vars(view).items() if value != default[key]}


def unpack_view(saved: dict[str, Any]) -> ViewState:
    try:
        if unknown := saved.keys() - vars(ViewState()).keys():
            raise msgspec.ValidationError(f"`view` contains unknown field `{min(unknown)}`")
        return msgspec.convert(saved, ViewState)
    except msgspec.ValidationError as error:
        raise _damaged(error) from None


def _damaged(reason: Exception) -> InputError:
    message = _("The file is damaged, or not of this kind: {reason}.")
    return InputError(message.format(reason=reason))


def pack_position(position: Position) -> SavedPosition:
    return SavedPosition(position.step, position.phase or None)


def unpack_position(saved: SavedPosition | None, clock: Clock) -> Position:
    if saved is None or (saved.step == 0 and saved.phase is None):
        return START
    if saved.step > clock.last_step:
        message = _("The position is at step {step}, but the run has at most {last} steps.")
        raise InputError(message.format(step=saved.step, last=clock.last_step))
    phase = clock.phases if saved.phase is None else saved.phase
    if not 1 <= phase <= clock.after(saved.step).phase:
        message = _("The position is at phase {phase}, which step {step} does not have.")
        raise InputError(message.format(phase=phase, step=saved.step))
    return Position(saved.step, phase)
