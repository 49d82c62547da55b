"""Plants faults at random in the code that chooses sentences and advice, and counts those caught.

    python -m tests.bench.planted_faults [SEED [COUNT]]

Each fault is planted in a copy of the checkout. The tests of what is said run first, and the other
tests of the models only if those pass.
"""

import ast
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCES = "*/diagnosis.py", "*/blackboard.py", "*/worksheet.py", "*/*_terms.py", "run/cures.py"
SOURCES += "run/curves.py", "som/neighbours.py", "homework/slips.py", "homework/feedback.py"
TOPICS = {"perceptron": "perceptron", "som": "map", "mlp": "network", "homework": "slips"}
OPPOSITE = {ast.Lt: ">=", ast.LtE: ">", ast.Gt: "<=", ast.GtE: "<", ast.Eq: "!=", ast.NotEq: "=="}


def faults_in(path):
    """Yield each node that chooses, with a text that makes it choose wrongly."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.If | ast.IfExp):
            yield node.test, f"not ({ast.unparse(node.test)})"
        elif isinstance(node, ast.BoolOp):
            other = " or " if isinstance(node.op, ast.And) else " and "
            yield node, other.join(f"({ast.unparse(part)})" for part in node.values)
        elif isinstance(node, ast.Compare) and (other := OPPOSITE.get(type(node.ops[0]))):
            yield node, f"({ast.unparse(node.left)}) {other} ({ast.unparse(node.comparators[0])})"


def planted(source, node, text):
    lines = source.splitlines(keepends=True)
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
    return before + f"({text})".encode() + after


def is_caught(folder, topic):
    files = [path.relative_to(folder) for path in sorted(folder.glob("tests/models/test_*.py"))]
    first = [path for path in files if topic in path.name]
    first += [path for path in files if "diagnoses" in path.name and path not in first]
    pytest = [sys.executable, "-B", "-m", "pytest", "-x", "-q", "-p", "no:cacheprovider"]
    return any(
        subprocess.run([*pytest, *tests], cwd=folder, capture_output=True).returncode == 1
        for tests in (first, [path for path in files if path not in first])
    )


def main(seed=0, count=30):
    paths = sorted({path for pattern in SOURCES for path in (ROOT / "models").glob(pattern)})
    faults = [(path, *fault) for path in paths for fault in faults_in(path)]
    caught = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "copy"
        shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "__*__", "build", "dist"))
        assert not is_caught(folder, "perceptron"), "The tests fail without any fault."
        for path, node, text in random.Random(seed).sample(faults, count):
            name, source = path.relative_to(ROOT), path.read_bytes()
            (folder / name).write_bytes(planted(source, node, text))
            found = is_caught(folder, TOPICS.get(path.parent.name, "perceptron"))
            (folder / name).write_bytes(source)
            caught += found
            print("caught" if found else "MISSED", f"{name}:{node.lineno}", text, flush=True)
    print(f"{caught} of {count} caught, out of {len(faults)} possible faults")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
