"""Damaged input, and input at the limits: each gives a result or a clear refusal."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.errors import CELLS, MEGABYTE, InputError
from models.run.timeline import Timeline
from models.storage import chalk, lesson
from tests.helpers import cases
from tests.models.test_tables import SAME_AS_CLEAN

ROOT = Path(__file__).parent.parent.parent
SAVED = sorted((ROOT / "tests/fixtures").glob("format-*/*.chalk"))
ODD = [
    None,
    True,
    -1,
    0,
    1,
    2.5,
    1e308,
    -1e308,
    5e-324,
    10**30,
    "",
    "auto",
    "step",
    [],
    [[]],
    [1],
    {},
]
SCRAPS = [
    b"",
    b'"',
    b",",
    b";",
    b"\t",
    b"\n",
    b"#",
    b"\xff",
    b"\0",
    b"1e999",
    b"1e308",
    b"-",
    b"NA",
]


def assert_result_or_refusal(outcome):
    status, report, message = outcome
    assert (status, bool(report), bool(message)) in ((0, True, False), (2, False, True))


def places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


@cases(500)
@given(
    source=st.sampled_from(SAVED),
    changes=st.lists(
        st.tuples(st.integers(0, 999), st.sampled_from([*ODD, ...])), min_size=1, max_size=2
    ),
)
def test_a_mutated_experiment(source, changes, command, write):
    file = json.loads(source.read_bytes())
    for number, value in changes:
        parent, key = (each := list(places(file)))[number % len(each)]
        if value is ...:
            del parent[key]
        else:
            parent[key] = json.loads(json.dumps(value))
    assert_result_or_refusal(command("run", write(file), "--steps", 9, "--trace"))


@cases(500)
@given(
    source=st.sampled_from(list(SAME_AS_CLEAN.values())),
    changes=st.lists(
        st.tuples(st.integers(0, 150), st.integers(0, 40), st.sampled_from(SCRAPS)),
        min_size=1,
        max_size=4,
    ),
)
def test_a_mutated_table(source, changes, command, write):
    content = bytearray(source if isinstance(source, bytes) else source.encode())
    for place, length, scrap in changes:
        content[place : place + length**2 // 40] = scrap
    assert_result_or_refusal(command("run", write(bytes(content), "t.csv"), "--steps", 2))


def has_all_of(new, old):
    """A later format may add keys at any depth, but changes and drops nothing."""
    if isinstance(old, dict):
        return all(key in new and has_all_of(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(has_all_of, new, old))
    return new == old


@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_saved_file_opens_whole_with_the_weights_it_had(path):
    saved = chalk.load(path)
    written, kept = (
        json.loads(text) for text in (chalk.encode(chalk.pack(saved)), path.read_bytes())
    )
    assert path.parent.name == f"format-{kept.pop('format')}"
    assert has_all_of(written, kept)
    weights = Timeline(saved.experiment).seek(saved.position).state.weights.ravel()
    expected = json.loads(path.with_name("weights.json").read_bytes())[path.stem]
    assert weights == pytest.approx(expected, abs=1e-9)


def test_a_format_1_lesson_opens():
    (stage,) = lesson.load(SAVED[0].with_name("mine.lesson")).stages
    assert (stage.text, stage.snapshot.position, stage.until) == ("설명", (7, 2), (8, 4))


def test_a_format_2_lesson_opens():
    words, quiz, compared = lesson.load(ROOT / "tests/fixtures/format-2/mine.lesson").stages
    assert (words.text, words.snapshot) == (r"**Bold**, $w_1$ and \$5", None)
    assert (quiz.text["ko"], quiz.until, quiz.advance) == ("넘겨 보세요.", (1, 4), "phase")
    view = quiz.snapshot.view
    assert (quiz.quiz, view.layout, view.marks[0].text) == (True, "pair", "this one")
    (pinned,) = compared.snapshot.pinned
    assert (compared.snapshot.position, pinned.settings.learning_rate) == ((2, 1), 0.1)
    assert pinned.source.target_columns == (("가격", 1),)
    assert pinned.source.test.targets.tolist() == [[0.2], [0.4], [0.7]]


def test_a_format_3_lesson_opens():
    asking, *challenges = lesson.load(ROOT / "tests/fixtures/format-3/mine.lesson").stages
    assert asking.guess == lesson.Guess(("one", {"en": "two", "ko": "둘"}), 2, (1, 0.5), "Because.")
    goals = [lesson.Goal("by_hand", hint="Lower w₀."), lesson.Goal("inseparable", 1)]
    assert [stage.goal for stage in challenges] == goals
    for stage in challenges:
        assert stage.goal.judge(stage.snapshot.experiment, stage.solution).is_met


CAPPED = """
import resource, sys, main
resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (120,) * 2)
sys.exit(main.main(sys.argv[1:]))
"""


def table(rows, columns):
    return "".join(f"{k % 2}.5" + ",7" * (columns - 1) + "\n" for k in range(2)) * (rows // 2) + (
        "3.5" + ",7" * (columns - 1)
    ) * (rows % 2)


def som(features=1, **chosen):
    return json.dumps(
        {"format": 1, "model": "som", "data": {"x": [[0] * features]}, "settings": chosen}
    )


LIMITS = {
    "1,000,000 rows": ("t.csv", lambda over: table(1_000_000 + over, 1)),
    "2,000 columns": ("t.csv", lambda over: table(2, 2000 + over)),
    "10,000,000 cells": ("t.csv", lambda over: table(10_000 + over, 1000)),
    "10,000 nodes": (
        "a.chalk",
        lambda over: som(rows=73 if over else 100, columns=137 if over else 100),
    ),
    "2,000,000 weights": ("a.chalk", lambda over: som(200 + over, rows=100, columns=100)),
    "to 1,000,000": ("a.chalk", lambda over: som(epochs=1_000_000 + over)),
    "256 MB": ("a.chalk", lambda over: som().ljust(256 * MEGABYTE + over)),
}


@pytest.mark.sample(1)
@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("over", [0, 1])
@pytest.mark.parametrize("limit", LIMITS)
def test_each_limit_from_both_sides_under_caps(limit, over, write):
    name, make = LIMITS[limit]
    path = write(make(over), name)
    options = ["--steps", "1", *["--label", "none", "--set", "rows=2"] * (name == "t.csv")]
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, "run", path, *options], cwd=ROOT, capture_output=True
    )
    path.unlink()
    assert (done.returncode, limit.encode() in done.stderr) == ((2, True) if over else (0, False))


@pytest.mark.parametrize("limit", ["1,000,000 rows", "10,000,000 cells"])
def test_a_table_just_past_a_limit_is_refused_unparsed(limit, command, write, monkeypatch):
    monkeypatch.setattr("models.tables.sheets.decoded", None)
    assert limit in command("run", write(LIMITS[limit][1](1), "t.csv"))[2]


def test_titles_totals_and_a_label_do_not_count_towards_a_limit(command, write, monkeypatch):
    monkeypatch.setattr("models.errors.CELLS", CELLS._replace(most=2 * 3000))
    rows = "".join(f"{k}.5,7.25,{'ab'[k % 2] * 400}\n" for k in range(3000))
    text = "Title\n\nx,z,kind\n{}Total,1,\n"
    assert command("run", write(text.format(rows), "t.csv"), "--steps", 0)[0] == 0
    monkeypatch.setattr("models.tables.sheets.decoded", None)
    assert "6,000 cells" in command("run", write(text.format(rows + "1,2,a\n"), "t.csv"))[2]


def test_a_workbook_is_measured_unpacked(command, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/sharedStrings.xml", bytes(256 * MEGABYTE + 1))
    assert "256 MB" in command("run", tmp_path / "a.xlsx")[2]


KILLED = """
import os, sys
from pathlib import Path
from models.disk import write_atomically
os.fsync = lambda descriptor: os._exit(9)
write_atomically(Path(sys.argv[1]), b"new")
"""


def test_a_kill_during_a_save_leaves_the_earlier_file_whole(write):
    path = write("old")
    assert subprocess.run([sys.executable, "-c", KILLED, path], cwd=ROOT).returncode == 9
    assert path.read_text() == "old"


def test_a_read_only_folder_leaves_the_earlier_file_whole(write, monkeypatch):
    def refuse(path, mode="r", *arguments, **options):
        if mode != "r":
            raise PermissionError(13, "Permission denied")
        return opener(path, mode, *arguments, **options)

    path, opener, saved = write("old"), Path.open, chalk.load(SAVED[0])
    monkeypatch.setattr(Path, "open", refuse)  # permissions do not bind the superuser
    with pytest.raises(InputError, match="Permission denied"):
        chalk.save(path, saved)
    assert path.read_text() == "old"
