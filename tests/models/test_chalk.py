import json
import os
from dataclasses import replace

import numpy as np
import pytest

from models.data import editing, pointing
from models.data.dataset import Dataset
from models.data.unseen import UnseenRows
from models.errors import InputError
from models.examples import EXAMPLES
from models.registry import MODELS
from models.run.clock import END, Position
from models.run.experiment import Experiment
from models.run.timeline import Timeline
from models.storage import chalk, lesson
from tests.helpers import GATE, OR, bits, experiment, frame_bits

FILE = {"format": 1, "model": "perceptron", "data": {"x": GATE, "y": OR}}


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_a_saved_file_reopens_whole_at_the_same_frame(example, tmp_path):
    saved = example.open()
    saved = replace(saved, position=saved.experiment.clock.clamped(Position(1, 1)))
    chalk.save(tmp_path / "a.chalk", saved)
    opened = chalk.load(tmp_path / "a.chalk")
    assert (opened.position, opened.view) == (saved.position, saved.view)
    assert opened.experiment.settings == saved.experiment.settings
    assert bits(opened.experiment.data) == bits(saved.experiment.data)
    frames = (Timeline(each.experiment).seek(each.position) for each in (saved, opened))
    assert frame_bits(next(frames)) == frame_bits(next(frames))
    written = json.loads((tmp_path / "a.chalk").read_bytes())["settings"]
    assert written.keys() == saved.experiment.settings.declared().keys()


def test_labels_keep_their_spelling(tmp_path):
    labels = ["01", "1", "1e3", "한글"]
    chalk.save(tmp_path / "a.chalk", chalk.Snapshot(experiment("perceptron", GATE, labels), END))
    assert chalk.load(tmp_path / "a.chalk").experiment.data.classes == tuple(labels)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_a_file_typed_in_notepad_opens(encoding, write):
    file = FILE | {"data": {"x": GATE, "y": OR, "features": ["길이", "너비"]}}
    path = write(json.dumps(file, ensure_ascii=False).encode(encoding))
    assert chalk.load(path).experiment.data.features == ("길이", "너비")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(FILE)[:-9], "truncated"),
        ("", "truncated"),
        ("[" * 100_000, "damaged"),
        (FILE | {"format": 4, "new": 1}, "format 4"),
        (FILE | {"colour": 1}, "colour"),
        (FILE | {"model": "svm"}, "svm"),
        (FILE | {"settings": {"decay": 1.5}}, "decay"),
        (FILE | {"settings": {"initial_weights": [[1, 2, 3]]}}, "initial_weights"),
        (FILE | {"model": "som", "settings": {"initial_weights": [[1, 2]]}}, "100 rows"),
        (FILE | {"data": {"x": []}}, "no data"),
        (FILE | {"data": {"x": [[]], "y": [1]}}, "no features"),
        (FILE | {"data": {"x": GATE}}, "labels"),
        (FILE | {"data": {"x": [[1, 2], [3]], "y": [1, 1]}}, "Row 2"),
        (FILE | {"data": {"x": [[1, "a"]], "y": [1]}}, r"data\.x"),
        (FILE | {"data": {"x": GATE, "y": [1]}}, "“y” has 1"),
        (FILE | {"position": {"step": 101}}, "step 101"),
        (FILE | {"position": {"step": 1, "phase": 6}}, "phase 6"),
        (FILE | {"position": {"step": 0, "phase": 1}}, "phase 1"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_file_gets_its_cause_named(content, cause, write):
    with pytest.raises(InputError, match=cause):
        chalk.load(write(content))


def test_a_full_disk_leaves_the_earlier_file_whole(write, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = write(FILE)
    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        chalk.save(path, EXAMPLES["square"].open())
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def reopened(data, tmp_path):
    chalk.save(tmp_path / "a.chalk", chalk.Snapshot(Experiment.of(MODELS["mlp"], data)))
    return chalk.load(tmp_path / "a.chalk").experiment.source


def test_test_rows_reopen_after_labels_became_targets(tmp_path):
    data = pointing.with_test_rows(Dataset.of(GATE, OR), np.array([[2.0, 3]]), "1")
    assert reopened(editing.with_targets(data, 1), tmp_path).test.x.tolist() == [[2, 3]]


@pytest.mark.parametrize(
    ("edit", "targets"),
    [
        (lambda data: editing.with_targets(data, 0), None),
        (lambda data: editing.with_targets(data, 3), None),
        (lambda data: editing.without(data, np.arange(4)), None),
        (lambda data: editing.with_targets(data, 1), [[5]]),
        (lambda data: editing.without_targets(data, [0]), [[7]]),
        (lambda data: editing.with_targets(editing.without_targets(data, [0]), 2), None),
    ],
)
def test_test_rows_keep_the_targets_that_still_fit(edit, targets, tmp_path):
    test = UnseenRows.of(np.array([[2.0, 3]]), targets=np.array([[5.0, 7]]))
    data = replace(Dataset.of(GATE), targets=np.array(GATE, dtype=float), test=test)
    test = reopened(edit(data), tmp_path).test
    assert test.x.tolist() == [[2, 3]]
    assert (None if test.targets is None else test.targets.tolist()) == targets


def test_a_page_of_words_reopens_whatever_else_it_was_given(tmp_path):
    page = lesson.Stage("Title", "Words", advance="epoch")
    lesson.save(tmp_path / "a.lesson", lesson.Lesson("Mine", (page,)))
    assert lesson.load(tmp_path / "a.lesson").stages[0].text == "Words"


def test_a_lesson_is_not_taken_for_a_table(command):
    status, _report, message = command("run", lesson.BUILT_IN[0])
    assert (status, "lesson" in message, "CSV" in message) == (2, True, False)
