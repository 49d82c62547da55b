"""Students who work random exercises in plain arithmetic, and make one kind of slip on the way."""

import math
import random
from dataclasses import dataclass
from itertools import product

from models.homework.slips import Slip
from tests.helpers import experiment

SAMPLES, STEPS = 3, 6
SLIPS = {
    "perceptron": ("SIGN", "BIAS", "RATE", "OLD_RATE", "STALE", "RIGHT_SAMPLE", "BATCH"),
    "som": ("SIGN", "RATE", "OLD_RATE", "STALE", "NODE", "ROOT", "BATCH"),
    "mlp": ("SIGN", "BIAS", "RATE", "OLD_RATE", "STALE", "EARLY", "BATCH"),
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
        return run.edited(changes | own)

    def steps(self, w):
        """Yield each step's sample, slip and rate, and the weights that its sums are made with."""
        self.w = earlier = opening = w
        for self.step in range(1, STEPS + 1):
            k, before = (self.step - 1) % SAMPLES, self.w
            slip = self.slip if self.step in self.when else None
            opening = opening if k else before
            rate = self.rate if self.step <= SAMPLES or slip is Slip.OLD_RATE else self.rate / 2
            rate = {Slip.RATE: 1, Slip.SIGN: -rate}.get(slip, rate)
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
            if slip is Slip.RIGHT_SAMPLE and o == t:
                push = labels[k] * (2 if self.book in ("haykin", "zurada") else 1)
            x[0] = int(self.book != "negnevitsky")
            self.w = self.moved(0, self.w, [rate * push * each for each in x])
            if self.book == "negnevitsky":
                del self.table[self.step, "change:0:0"]
        return self.exercise("perceptron", labels, initial_weights=w)

    def som(self):
        w = self.matrix(3, 2)
        for k, slip, rate, used in self.steps(w):
            power, x = 0.5 if slip is Slip.ROOT else 1, self.x[k]
            squares = [sum((a - b) ** 2 for a, b in zip(node, x, strict=True)) for node in used]
            d = [self.note(f"score:0:{j}", square**power) for j, square in enumerate(squares)]
            c = self.note("winner:0", d.index(max(d) if slip is Slip.NODE else min(d)) + 1) - 1
            toward = used if slip is Slip.BATCH else self.w
            self.w = [list(node) for node in self.w]
            for j, i in product(range(3), range(2)):
                change = self.note(f"change:{i}:{j}", (j == c) * rate * (x[i] - toward[j][i]))
                self.w[j][i] = self.note(f"new weight:{i}:{j}", self.w[j][i] + change)
        return self.exercise("som", rows=1, columns=3, radius=0, initial_weights=w)

    def mlp(self):
        w, targets = self.matrix(3, 3), [1, 0, 1]
        sign = 1 if self.book in ("lesson", "hagan") else -1

        def unit(name, w, x, slip):
            a = self.weighted(f"sum:0:{name}", w, x, slip)
            return self.note(f"output:0:{name}", 1 / (1 + math.exp(-a)))

        for k, slip, rate, used in self.steps(w):
            x = [1, *self.x[k]]
            h = [1, *(unit(f"0:{j}", used[j], x, slip) for j in range(2))]
            o = unit("1:0", used[2], h, slip)
            slope = (2 if self.book == "hagan" else 1) * (o - targets[k]) * o * (1 - o)
            delta = self.note("delta:0:1:0", slope, sign)
            last = self.moved("1:0", self.w[2], [-rate * delta * each for each in h])
            through, hidden = last if slip is Slip.EARLY else used[2], []
            for j in range(2):
                back = through[j + 1] * delta * h[j + 1] * (1 - h[j + 1])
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
