"""Students who work random exercises in plain arithmetic, and make one kind of slip on the way."""

import math
import random
from dataclasses import dataclass
from itertools import product

from models.homework.slips import Slip
from models.working.notation import NOTATIONS
from tests.helpers import experiment

SAMPLES, STEPS = 3, 6
COMMON = "SIGN", "RATE", "OLD_RATE", "STEP_DECAY", "EPOCH_DECAY", "STALE", "BATCH"
SQUARES = "NO_HALF", "EXTRA_HALF", "NO_TWO", "EXTRA_TWO"
SLIPS = {
    "perceptron": (*COMMON, "BIAS", "RIGHT_SAMPLE", "ACTIVATION"),
    "adaline": (*COMMON, "BIAS", *SQUARES),
    "som": (*COMMON, "NODE", "ROOT"),
    "chain": (*COMMON, "NODE", "NO_NEIGHBOURS", "FULL_PULL"),
    "mlp": (*COMMON, "BIAS", "EARLY", "ACTIVATION", "SLOPE", *SQUARES),
}


@dataclass
class Student:
    seed: int
    book: str
    digits: int  # the decimals that every result is rounded to
    slip: Slip | None = None
    when: range = range(1, STEPS + 1)  # the steps in which the slip is made

    def work(self, model):
        """Return the exercise, and the student's numbers by step and column."""
        self.random, self.table = random.Random(self.seed), {}
        self.rate = self.random.choice([0.2, 0.4, 0.5, 0.6])
        self.x = self.matrix(SAMPLES, 2, self.random.choice([1, 1, 0]), 2)
        return getattr(self, model)(), self.table

    def matrix(self, rows, columns, decimals=1, size=1):
        draw = self.random.uniform
        return [[round(draw(-size, size), decimals) for _ in range(columns)] for _ in range(rows)]

    def exercise(self, model, y=None, **settings):
        run = experiment(model, self.x, y, decay=0.5, epochs=2, **settings)
        changes = run.settings.textbook(self.book)
        own = {"learning_rate": self.rate, "rule": "online", "order": "fixed"}
        own["decay_each"] = "step" if self.slip is Slip.EPOCH_DECAY else "epoch"
        if settings.get("activation") == "linear":
            own["halved"] = self.book != "hagan"
        return run.edited(changes | own | settings)

    def steps(self, w):
        """Yield each step's sample, slip and rate, and the weights that its sums are made with."""
        self.w = earlier = opening = w
        for self.step in range(1, STEPS + 1):
            k, before = (self.step - 1) % SAMPLES, self.w
            slip = self.slip if self.step in self.when else None
            opening = opening if k else before
            each_step = slip is Slip.STEP_DECAY or (self.slip is Slip.EPOCH_DECAY and not slip)
            rate = self.rate / 2 ** ((self.step - 1) // (1 if each_step else SAMPLES))
            rate = {Slip.RATE: 1, Slip.SIGN: -rate, Slip.OLD_RATE: self.rate}.get(slip, rate)
            yield k, slip, rate, {Slip.STALE: earlier, Slip.BATCH: opening}.get(slip, before)
            earlier = earlier if self.w == before else before

    def note(self, label, value, sign=1):
        value = round(value, self.digits)
        self.table[self.step, label] = sign * value + 0
        return value

    def moved(self, unit, w, changes):
        """A threshold is written with the other sign."""
        signs = [-1 if self.book == "negnevitsky" else 1, 1, 1]
        return [
            self.note(f"new weight:{unit}:{i}", w[i] + self.note(f"change:{unit}:{i}", c, s), s)
            for i, (c, s) in enumerate(zip(changes, signs, strict=True))
        ]

    def weighted(self, label, w, x, slip):
        return self.note(label, sum(w[i] * x[i] for i in range(slip is Slip.BIAS, 3)))

    def perceptron(self):
        labels, (w,) = self.random.sample([1, -1, 1, -1], SAMPLES), self.matrix(1, 3)
        low = 0 if self.book in ("hagan", "negnevitsky") else -1
        for k, slip, rate, used in self.steps(w):
            x, t = [1, *self.x[k]], max(labels[k], low)
            a = self.weighted("sum:0:0", used, x, slip)
            o = 1 if a > 0 or (a == 0 and self.book != "haykin") else low
            o = self.note("output:0", 0 if self.book == "fausett" and abs(a) <= 0.2 else o)
            push = t * (o != t) if self.book in ("lesson", "fausett") else t - o
            if slip is Slip.ACTIVATION:
                self.note("output:0", a)
                push = push if self.book in ("lesson", "fausett") else t - a
            if slip is Slip.RIGHT_SAMPLE and o == t:
                push = labels[k] * (2 if self.book in ("haykin", "zurada") else 1)
            x[0] = int(self.book != "negnevitsky")
            self.w = self.moved(0, self.w, [rate * push * each for each in x])
            if self.book == "negnevitsky":
                del self.table[self.step, "change:0:0"]
        return self.exercise("perceptron", labels, initial_weights=w)

    def squared(self, error, slip):
        """Note the cost, and return the factor of its slope. Only Hagan's E has no ½."""
        half = 1 if self.book == "hagan" else 0.5
        self.note("cost", {Slip.NO_HALF: 1, Slip.EXTRA_HALF: 0.5}.get(slip, half) * error**2)
        return {Slip.NO_TWO: 1, Slip.EXTRA_TWO: 2}.get(slip, 2 * half)

    def adaline(self):
        labels, (w,) = self.random.sample([1, -1, 1, -1], SAMPLES), self.matrix(1, 3)
        for k, slip, rate, used in self.steps(w):
            x = [1, *self.x[k]]
            error = labels[k] - self.weighted("sum:0:0", used, x, slip)
            push = self.squared(error, slip) * error
            self.w = self.moved(0, self.w, [rate * push * each for each in x])
        settings = {"activation": "linear", "train_bias": True, "initial_weights": w}
        return self.exercise("perceptron", labels, **settings)

    def chain(self):
        """Work a map of three nodes in a row, whose neighbours get half the winner's pull."""
        return self.som(0.5).edited({"neighbourhood": "listed", "pulls": [1, 0.5]})

    def som(self, pull=0):
        w = self.matrix(3, 2)
        for k, slip, rate, used in self.steps(w):
            power, x = 0.5 if slip is Slip.ROOT else 1, self.x[k]
            squares = [sum((a - b) ** 2 for a, b in zip(node, x, strict=True)) for node in used]
            d = [self.note(f"score:0:{j}", square**power) for j, square in enumerate(squares)]
            c = self.note("winner:0", d.index(max(d) if slip is Slip.NODE else min(d)) + 1) - 1
            toward = used if slip is Slip.BATCH else self.w
            self.w = [list(node) for node in self.w]
            h = 1, {Slip.NO_NEIGHBOURS: 0, Slip.FULL_PULL: 1}.get(slip, pull), 0
            for j, i in product(range(3), range(2)):
                change = self.note(f"change:{i}:{j}", h[abs(j - c)] * rate * (x[i] - toward[j][i]))
                self.w[j][i] = self.note(f"new weight:{i}:{j}", self.w[j][i] + change)
        return self.exercise("som", rows=1, columns=3, radius=0, initial_weights=w)

    def mlp(self):
        w, targets = self.matrix(3, 3), [1, 0, 1]
        sign = 1 if self.book in ("lesson", "hagan") else -1
        layers = ("01", "1", "0")[self.seed % 3]  # in which a unit's slip is made

        def unit(name, w, x, slip):
            a = self.weighted(f"sum:0:{name}", w, x, slip)
            skipped = slip is Slip.ACTIVATION and name[0] in layers
            return self.note(f"output:0:{name}", a if skipped else (1 + math.tanh(a / 2)) / 2)

        def slope(layer, o, slip):
            return 1 if slip is Slip.SLOPE and layer in layers else o * (1 - o)

        for k, slip, rate, used in self.steps(w):
            x = [1, *self.x[k]]
            h = [1, *(unit(f"0:{j}", used[j], x, slip) for j in range(2))]
            o = unit("1:0", used[2], h, slip)
            error = self.squared(o - targets[k], slip) * (o - targets[k])
            delta = self.note("delta:0:1:0", error * slope("1", o, slip), sign)
            last = self.moved("1:0", self.w[2], [-rate * delta * each for each in h])
            through, hidden = last if slip is Slip.EARLY else used[2], []
            for j in range(2):
                back = through[j + 1] * delta * slope("0", h[j + 1], slip)
                own = self.note(f"delta:0:0:{j}", back, sign)
                hidden.append(self.moved(f"0:{j}", self.w[j], [-rate * own * each for each in x]))
            self.w = [*hidden, last]
        settings = {"hidden": [2], "activation": "sigmoid", "initial_weights": [w[:2], w[2:]]}
        return self.exercise("mlp", targets, **settings)


def written(table, part):
    """Return what is typed of a table: "all", the "weights", or those at the ends of "epochs"."""
    return {
        (step, label): f"{value:.10f}".rstrip("0").rstrip(".")
        for (step, label), value in table.items()
        if part == "all" or (label.startswith("new") and (part == "weights" or step % SAMPLES == 0))
    }


def books_for(name):
    """Return the books in which a slip can be made. Only Hagan's E has no ½, and its slope a 2."""
    if name in ("EXTRA_HALF", "NO_TWO"):
        return ["hagan"]
    return [book for book in NOTATIONS if book != "hagan" or name not in SQUARES]
