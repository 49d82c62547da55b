"""A numpy script that repeats a run with the rule's own source, and prints its weights."""

import ast
import re
import textwrap
from collections.abc import Iterator
from importlib import import_module
from importlib.util import resolve_name
from itertools import chain
from pathlib import Path

from ..data import derived
from ..language import _
from ..run import schedule
from ..run.experiment import Experiment
from ..run.learner import AnyLearner, literal
from .steps import state_after

# The data are left out of the search for names, as parsing a large table would stall the window.
_ROW_OF_NUMBERS = re.compile(r"^    \[[-+.,e\d ]*\],\n", re.MULTILINE)


def write_script(experiment: Experiment, steps: int) -> bytes:
    """Return the script. Names from the data appear in it only as string literals."""
    learner, data = experiment.learner(), experiment.data
    data.require_samples()
    script = learner.script()
    lines = [
        f"features = {[data.word(name) for name in data.features]!r}",
        f"X = {literal(data.x)}",
    ]
    if experiment.settings.scaling != "none":
        scaled = experiment.scaled
        lines.append(f"X = (X - {literal(scaled.offset)}) / {literal(scaled.unit)}")
    if names := experiment.settings.derived_inputs:
        lines.append(f"X = extended(X, {names})")
    loop = textwrap.indent("\n".join([*_loop(learner), script.step]), "    ")
    lines += [*script.setup, "", f"for n in range({state_after(learner, steps).step}):", loop]
    run = "\n".join([*lines, "", *script.ending, f"print({script.result})", ""])
    source = _source(run, type(learner.rule).__module__)
    title = "# " + _("A run exported from Neurochalk. It needs only numpy.")
    return "\n".join([title, source, "", "", run]).encode()


def _loop(learner: AnyLearner) -> list[str]:
    """Return lines that find the samples k of step n, and the rate."""
    settings = learner.settings
    if not settings.online:
        lines = ["epoch, k = n, slice(None)"]
    elif settings.order == "fixed":
        lines = ["epoch, k = n // len(X), [n % len(X)]"]
    else:
        lines = [
            "epoch, turn = divmod(n, len(X))",
            "if turn == 0:",
            f"    order = np.random.RandomState([{settings.seed}, epoch + 1]).permutation(len(X))",
            "k = [order[turn]]",
        ]
    for name, each in learner.schedules.items():
        time = "n" if each.each_step else "epoch"
        lines.append(
            f"{name} = scheduled({each.first!r}, {time}, {each.kind!r}, {each.constant!r})"
        )
    return lines


def _statements(module: str, follow_imports: bool) -> Iterator[tuple[str, ast.stmt]]:
    """Yield a module's statements with their text, and perhaps those of the modules it uses."""
    path = Path(str(import_module(module).__file__)).with_suffix(".py")
    lines = path.read_text(encoding="utf-8").splitlines()
    for node in ast.parse("\n".join(lines)).body:
        if isinstance(node, ast.ImportFrom) and node.level:  # It imports a module of our own.
            used = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from _statements(used, True) if follow_imports else ()
        else:
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
            yield "\n".join(lines[first - 1 : node.end_lineno]), node


def _source(code: str, rule_module: str) -> str:
    """Return the imports and definitions that `code` needs, as they are written in our source."""
    statements = chain(
        _statements(schedule.__name__, False),
        _statements(rule_module, True),
        _statements(derived.__name__, False),
    )
    found = {name: (text, node) for text, node in statements for name in _defined(node)}
    needed, unread = set[str](), [ast.parse(_ROW_OF_NUMBERS.sub("", code))]
    while unread:
        used = {node.id for node in ast.walk(unread.pop()) if isinstance(node, ast.Name)}
        unread += [ast.Module([found[name][1]], []) for name in used & found.keys() - needed]
        needed |= used
    parts = dict(found[name] for name in found if name in needed)
    imports = [
        text for text, node in parts.items() if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    return "\n\n\n".join(["\n".join(imports), *(text for text in parts if text not in imports)])


def _defined(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
            return [name]
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            return [each.asname or each.name for each in names]
    return []
