"""Seeded runs with settings that are likely to go badly, and a reader of what a cure promises."""

import random
import re

import numpy as np

from models.commands import report
from tests.helpers import GATE, XOR, experiment


def clouds(chance, gap):
    y = np.arange(30) % 2 * 2 - 1
    noise = np.random.RandomState(chance.randrange(1000)).standard_normal((30, 2))
    return (noise + gap * y[:, None] + 1).round(2) * chance.choice([1, 1, 30]), y.tolist()


def bad_run(seed):
    chance = random.Random(seed)
    pick, shared = chance.choice, {"seed": seed, "decay": chance.choice([1, 1, 1, 0.3])}
    if seed % 3 == 0:
        x, y = pick([clouds(chance, 3), clouds(chance, 3), clouds(chance, 0.7), (GATE, XOR)])
        shared |= {"activation": pick(["step", "linear", "sigmoid"]), "epochs": pick([3, 20])}
        shared |= {"rule": pick(["online", "batch"]), "learning_rate": pick([1e-4, 0.01, 1, 20])}
        return experiment("perceptron", x, y, **shared)
    if seed % 3 == 1:
        x, y = pick([clouds(chance, 3), clouds(chance, 1), (GATE, XOR)])
        shared |= {"hidden": pick([[], [1], [3]]), "output": pick(["sigmoid", "linear"])}
        shared |= {"learning_rate": pick([1e-4, 0.05, 5, 50]), "epochs": 60 if x is GATE else 8}
        return experiment("mlp", x, y, **shared)
    x = np.random.RandomState(seed).random_sample((60, 2))
    shared |= {"rows": pick([1, 4]), "columns": 5, "radius": pick([0, 0.3, 3]), "epochs": 10}
    shared |= {"learning_rate": pick([0.001, 0.5]), "radius_decay": pick([0.3, 0.85, 1])}
    return experiment("som", x, **shared)


def broken_promise(trial):
    """Compare the button's words with what `run` prints for the same settings."""
    before = report.run(trial.experiment)
    after = report.run(trial.experiment.edited(trial.cure))
    promise, rows = trial.offer().split(": ")[1], after["data"]["rows"]
    settles = promise.startswith("E no longer grows, ")
    promise = promise.removeprefix("E no longer grows, ")
    if found := re.fullmatch(r"converges in ([\d,]+) epochs?", promise):
        kept = (after["status"], f"{after['epochs']:,}") == ("converged", found[1])
    elif found := re.fullmatch(r"all (\d+) right|(\d+) of (\d+) wrong", promise):
        kept = (after["wrong"], rows) == (int(found[2] or 0), int(found[1] or found[3]))
        if settles:
            kept &= not after["cost"] >= before["cost"]
        else:
            kept &= after["wrong"] < before["wrong"]
    elif promise == "the map is in order":
        said = [{each["kind"] for each in run["diagnoses"]} for run in (before, after)]
        kept = [bool(kinds & {"twisted", "folded"}) for kinds in said] == [True, False]
    else:
        error = float(re.fullmatch(r"ends well, quantization error\s[=≈]\s(.*)", promise)[1])
        kept = abs(error - after["quantization_error"]) < 0.006 * error
        kept &= not any(each["cures"] for each in after["diagnoses"])
    return not kept or after["status"] == "diverged"
