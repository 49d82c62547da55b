import json
import os
import zlib
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings

from main import main  # First, or pytest would give this name to a checkout called main.

os.environ["QT_QPA_PLATFORM"] = os.environ.get("NEUROCHALK_TEST_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each core has a test of its own

WINDOW_CASES = 2


def pytest_configure(config):
    settings.register_profile(
        "seeded",
        derandomize=True,
        deadline=None,
        database=None,
        max_examples=60 if config.getoption("all") else 20,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("seeded")


@pytest.fixture
def command(capsysbinary):
    """Runs the command line, and returns its exit status, output and message."""

    def command(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        out, err = capsysbinary.readouterr()
        return status, json.loads(out) if out else None, err.decode()

    return command


@pytest.fixture
def write(tmp_path):
    def write(content, name="case.chalk"):
        if isinstance(content, dict):
            content = json.dumps(content)
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(autouse=True)
def _english():
    from models.language import set_language

    set_language("en")


def pytest_collection_modifyitems(config, items):
    """Unless `--all` is given, keep the same few cases of each test that is slow."""
    taken, left_out = Counter(), set()
    for item in sorted(items, key=lambda item: zlib.crc32(item.name.encode())):
        marker = item.get_closest_marker("sample")
        if (marker or "launch" in item.fixturenames) and not config.getoption("all"):
            taken[item.function] += 1
            if taken[item.function] > (marker.args[0] if marker else WINDOW_CASES):
                left_out.add(item)
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="every case of the sampled tests")
    parser.addoption("--actions", type=int, default=120, help="for the monkey test, in all")
    parser.addoption("--effort", type=int, default=1, help="times the seeded sweeps and cures")
