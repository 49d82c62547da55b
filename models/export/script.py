"""A short numpy script that repeats a run and prints its weights."""

import textwrap

from models.export.steps import state_after
from models.language import _
from models.run.experiment import Experiment
from models.run.learner import Script, literal


def write_script(experiment: Experiment, steps: int) -> bytes:
    """Names from the data appear only as string literals."""
    learner, settings, data = experiment.learner(), experiment.settings, experiment.data
    data.require_samples()
    script: Script = learner.script()
    lines = [
        "# " + _("A run exported from Neurochalk. It needs only numpy."),
        "import numpy as np",
        "",
        f"features = {[data.word(name) for name in data.features]!r}",
        f"X = {literal(data.x)}",
    ]
    if settings.scaling != "none":
        scaled = experiment.scaled
        lines.append(f"X = (X - {literal(scaled.offset)}) / {literal(scaled.unit)}")
    lines += [script.setup, "", f"for step in range({state_after(learner, steps).step}):"]
    if settings.rule == "batch":
        loop = ["epoch, k = step, np.arange(len(X))"]
    elif settings.order == "fixed":
        loop = ["epoch, k = divmod(step, len(X))"]
    else:
        loop = [
            "epoch, turn = divmod(step, len(X))",
            "if turn == 0:",
            f"    order = np.random.RandomState([{settings.seed}, epoch + 1]).permutation(len(X))",
            "k = order[turn]",
        ]
    if "rate" in script.step:
        loop.append(f"rate = {settings.learning_rate!r} * {settings.decay!r} ** epoch")
    lines += [
        textwrap.indent("\n".join([*loop, script.step]), "    "),
        "",
        f"print({script.result})",
        "",
    ]
    return "\n".join(lines).encode()
