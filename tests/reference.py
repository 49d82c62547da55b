"""The rules as a student would work them: in exact fractions, one number at a time."""

import itertools
import math
from fractions import Fraction


def exact(values):
    return (
        [exact(v) for v in values] if isinstance(values, list | tuple) else Fraction(repr(values))
    )


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def steps(s, count):
    """For each step its samples, its time t and the run's length T."""
    groups = (
        [[k] for k in range(count)]
        if s.rule == "online" or getattr(s, "lvq", False)
        else [list(range(count))]
    )
    for n, (epoch, group) in enumerate(itertools.product(range(s.epochs), groups)):
        each_step = s.decay_each == "step"
        yield group, n if each_step else epoch, s.epochs * (len(groups) if each_step else 1)


def fallen(s, first, decay, t, length):
    if s.schedule == "linear":
        return exact(first) * (1 - Fraction(t, length))
    if s.schedule == "inverse":
        return exact(first) / (1 + t / exact(s.half_life))
    return exact(first) * exact(decay) ** t


def perceptron(run):
    s, labels = run.settings, run.data.y.tolist()
    x = [([1] if s.bias else []) + row for row in exact(run.data.x.tolist())]
    several = s.multiclass and s.activation == "step"
    rows, clean = exact(s.initial_weights if several else [s.initial_weights]), True
    low = 0 if s.coding == "binary" and s.activation == "step" else -1

    def errors(k):
        sums = [dot(row, x[k]) for row in rows]
        if several:
            return [(j == labels[k]) - (j == sums.index(max(sums))) for j in range(len(rows))]
        a, t = sums[0], 1 if run.data.classes[labels[k]] == s.positive else low
        if s.activation == "linear":
            return [(t - a) * (1 if s.halved or s.absorb_two else 2)]
        if s.update == "hebb":
            return [t]
        o = 1 if a > 0 or (a == 0 and s.at_zero == "positive") else low
        if s.at_zero == "wrong" and abs(a) <= exact(s.dead_zone):
            o = 0
        return [t - o if s.update == "error" or low == 0 else t if o != t else 0]

    for group, t, length in steps(s, len(x)):
        rate, e = fallen(s, s.learning_rate, s.decay, t, length), {k: errors(k) for k in group}
        held = 1 if s.bias and not s.train_bias else 0
        rows = [
            [
                w + rate * sum(e[k][j] * x[k][i] for k in group) * (i >= held)
                for i, w in enumerate(row)
            ]
            for j, row in enumerate(rows)
        ]
        yield rows if several else rows[0]
        clean = clean and not any(any(each) for each in e.values())
        if group[-1] == len(x) - 1:
            if clean and s.activation == "step" and (several or s.update != "hebb"):
                return
            clean = True


def pull(s, winner, node, sigma):
    def place(j):
        row, column = divmod(j, s.columns)
        return column + (Fraction(row % 2, 2) if s.lattice == "hexagonal" else 0), row

    across, down = (abs(a - b) for a, b in zip(place(winner), place(node), strict=True))
    if s.wrap:
        across, down = min(across, s.columns - across), min(down, s.rows - down)
    squared = across**2 + down**2 * (Fraction(3, 4) if s.lattice == "hexagonal" else 1)
    if s.neighbourhood == "listed":
        return [*exact(s.pulls), *[0] * 9][math.ceil(math.sqrt(squared))]
    return int(max(across, down) <= sigma if s.neighbourhood == "square" else squared <= sigma**2)


def som(run):
    s, x, w = run.settings, exact(run.data.x.tolist()), exact(run.settings.initial_weights)

    def winner(sample):
        gaps = [[a - b for a, b in zip(node, sample, strict=True)] for node in w]
        scores = (
            [-dot(node, sample) for node in w] if s.match == "dot" else [dot(g, g) for g in gaps]
        )
        return scores.index(min(scores))

    for group, t, length in steps(s, len(x)):
        rate = fallen(s, s.learning_rate, s.decay, t, length)
        sigma = s.radius if s.radius_decay == 1 else fallen(s, s.radius, s.radius_decay, t, length)
        winners, w = [winner(x[k]) for k in group], list(w)
        for j, node in enumerate(w):
            h = [pull(s, c, j, sigma) for c in winners]
            if s.lvq:
                own = (s.node_classes or run.data.classes * len(w))[j]
                same = own == run.data.classes[run.data.y[group[0]]]
                h = [(j == winners[0]) * (1 if same else -1)]
            if s.rule == "online" or s.lvq:
                w[j] = [a + rate * h[0] * (b - a) for a, b in zip(node, x[group[0]], strict=True)]
            elif any(h):
                w[j] = [dot(h, feature) / sum(h) for feature in zip(*x, strict=True)]
        yield w


def mlp(run):
    """For linear outputs, and hidden units that are linear or ReLU."""
    s, x, layers = run.settings, exact(run.data.x.tolist()), exact(run.settings.initial_weights)
    one = [1] if s.bias else []
    changes = [[[0] * len(row) for row in layer] for layer in layers]
    for group, t, length in steps(s, len(x)):
        rate = fallen(s, s.learning_rate, s.decay, t, length)
        for layer, own in zip(layers, changes, strict=True):
            for row, change in zip(layer, own, strict=True):
                for i, w in enumerate(row):
                    change[i] *= exact(s.momentum)
                    change[i] -= rate * exact(s.l2) * w * (i >= len(one))
        for k in group:
            values = [x[k]]
            for layer in layers:
                sums = [dot(row, one + values[-1]) for row in layer]
                clipped = s.activation == "relu" and layer is not layers[-1]
                values.append([max(a, 0) for a in sums] if clipped else sums)
            label = run.data.y[k]
            wanted = (
                [run.data.classes[label] == s.positive]
                if s.positive
                else [j == label for j in range(3)]
            )
            deltas = [
                (o - t) * (1 if s.halved or s.absorb_two else 2)
                for o, t in zip(values[-1], wanted, strict=True)
            ]
            for n in reversed(range(len(layers))):
                for row, delta in zip(changes[n], deltas, strict=True):
                    for i, carried in enumerate([int(s.train_bias)] * len(one) + values[n]):
                        row[i] -= rate * delta * carried
                deltas = [
                    dot([row[i + len(one)] for row in layers[n]], deltas)
                    * (h > 0 or s.activation == "linear")
                    for i, h in enumerate(values[n])
                ]
        for layer, own in zip(layers, changes, strict=True):
            for row, change in zip(layer, own, strict=True):
                row[:] = [w + each for w, each in zip(row, change, strict=True)]
        yield [w for layer in layers for row in layer for w in row]
