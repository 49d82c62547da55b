import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import GATE, OR

ROOT = Path(__file__).parent.parent
CASES = json.loads((ROOT / "tests/fixtures/worked-examples.json").read_text("utf-8"))
OR_FILE = {"format": 1, "model": "perceptron", "data": {"x": GATE, "y": OR}}


def assert_matches(got, want, tolerance):
    if isinstance(want, dict):
        for key, part in want.items():
            assert_matches(got[key][: len(part)] if key == "trace" else got[key], part, tolerance)
    elif isinstance(want, list):
        for got_part, part in zip(got, want, strict=True):
            assert_matches(got_part, part, tolerance)
    elif want is None or isinstance(want, str | bool):
        assert got == want
    else:
        assert got == pytest.approx(want, abs=tolerance, rel=0)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_worked_example(case, command, write):
    options = ["--steps", case["steps"]] if "steps" in case else []
    options += ["--trace"] * ("trace" in case["expect"])
    status, report, _message = command("run", write(case["experiment"]), *options)
    assert status == 0
    assert_matches(report, case["expect"], case.get("tolerance", 1e-9))


def test_set_takes_json_or_a_bare_word(command, write):
    options = "--set", "rule=online", "--set", "initial_weights=[-0.5, 1, 1]"
    report = command("run", write(OR_FILE), *options)[1]
    assert (report["steps"], report["settings"]["rule"]) == (4, "online")
    assert report["data"]["classes"] == {"-1": 1, "1": 3}


def test_the_printed_settings_repeat_the_run(command, write):
    first = command("run", write(OR_FILE), "--set", "seed=7")[1]
    assert command("run", write(OR_FILE | {"settings": first["settings"]}))[1] == first


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--set", "learning_rate=0"], "learning_rate"),
        (["--set", "learning_rate=NaN"], "learning_rate"),
        (["--set", "epochs=1000001"], "1,000,000"),
        (["--set", "epochs=true"], "whole number"),
        (["--set", "speed=2"], "speed"),
        (["--set", "rule"], "KEY=VALUE"),
        (["--set", "initial_weights=[1,2]"], "needs 3"),
        (["--set", "positive=cat"], "cat"),
        (["--steps", "-1"], "--steps"),
        (["--model", "som"], "for tables"),
    ],
)
def test_bad_options_are_named(options, cause, command, write):
    status, report, message = command("run", write(OR_FILE), *options)
    assert (status, report) == (2, None)
    assert cause in message


def test_typed_weights_are_not_silently_replaced(command, write):
    file = write(OR_FILE | {"settings": {"initial_weights": [1, 2, 3]}})
    status, _report, message = command("run", file, "--set", "bias=false")
    assert status == 2
    assert "initial_weights" in message


def test_a_missing_file_is_named(command, tmp_path):
    status, _report, message = command("run", tmp_path / "gone.csv")
    assert status == 2
    assert "gone.csv" in message


def test_overflow_stops_at_the_last_finite_step(command, write):
    data = {"x": [[1], [1e200], [2]], "y": [1, -1, 1]}
    settings = {"rule": "online", "bias": False, "initial_weights": [1], "learning_rate": 1}
    report = command("run", write(OR_FILE | {"data": data, "settings": settings}))[1]
    assert (report["status"], report["steps"], report["weights"]) == ("diverged", 4, [-1e200])


def test_run_imports_no_qt(write):
    code = "import main, sys; main.main(sys.argv[1:]); assert 'PySide6' not in sys.modules"
    done = subprocess.run(
        [sys.executable, "-c", code, "run", write(OR_FILE)], cwd=ROOT, capture_output=True
    )
    assert done.returncode == 0
    assert json.loads(done.stdout)["status"] == "converged"
