"""Learning speed beside MiniSom, XPySom and scikit-learn. Above 1, Neurochalk is faster."""

import time
import tracemalloc

import numpy as np
from minisom import MiniSom
from sklearn.linear_model import Perceptron

from models.run.clock import END, Position
from models.run.timeline import Timeline
from tests.helpers import experiment, final_state


def seconds(work, repeats=3):
    times = []
    for _repeat in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def uniform(rows, features):
    return np.random.RandomState(0).random_sample((rows, features))


def online_map(side, features):
    x = uniform(2000, features)
    run = experiment("som", x, rows=side, columns=side, epochs=10)
    peer = seconds(lambda: MiniSom(side, side, features, sigma=side / 2).train(x, 20_000, True))
    return peer / seconds(lambda: Timeline(run).seek(END))


def batch_map():
    from xpysom import XPySom

    x = uniform(20_000, 4)
    run = experiment("som", x, rows=20, columns=20, epochs=10, rule="batch")
    peer = seconds(lambda: XPySom(20, 20, 4, xp=np).train(x, 10))
    return peer / seconds(lambda: final_state(run))


def online_perceptron(flipped):
    random = np.random.RandomState(0)
    x = random.standard_normal((130_000, 10))
    heights = x.sum(axis=1) / np.sqrt(10)
    x, y = x[abs(heights) > 0.1][:100_000], np.sign(heights[abs(heights) > 0.1])[:100_000]
    y[random.random_sample(len(y)) < flipped] *= -1
    run = experiment(
        "perceptron",
        x,
        y.tolist(),
        rule="online",
        initial_weights="zeros",
        at_zero="wrong",
        epochs=5,
    )
    epochs = final_state(run).step // len(y)
    peer = Perceptron(eta0=0.4, shuffle=False, max_iter=epochs, tol=None)
    return seconds(lambda: peer.fit(x, y)) / seconds(lambda: final_state(run))


def jump_back():
    timeline = Timeline(experiment("som", uniform(2000, 4), rows=20, columns=20, epochs=500))
    whole = seconds(lambda: timeline.seek(END), 1)
    steps = np.random.RandomState(0).randint(1, 10**6, 200).tolist()
    return max(seconds(lambda s=step: timeline.seek(Position(s, 4)), 1) for step in steps) / whole


def peak_megabytes(work):
    tracemalloc.start()
    kept = work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    del kept
    return peak / 2**20


def history(side, features, epochs):
    run = experiment("som", uniform(20, features), rows=side, columns=side, epochs=epochs, decay=1)
    return peak_megabytes(lambda: (timeline := Timeline(run), timeline.seek(END)))


def ten_times_the_rows():
    runs = [experiment("som", uniform(n, 4), rows=20, columns=20, epochs=1) for n in (10**4, 10**5)]
    times = [seconds(lambda run=run: Timeline(run).seek(END)) for run in runs]
    peaks = [peak_megabytes(lambda run=run: Timeline(run).seek(END)) for run in runs]
    return f"{times[1] / times[0]:.1f}× the time, {peaks[1] / peaks[0]:.1f}× the memory"


if __name__ == "__main__":
    print(f"online SOM, 20×20×4: {online_map(20, 4):.2f}× MiniSom")
    print(f"online SOM, 30×30×64: {online_map(30, 64):.2f}× MiniSom")
    print(f"batch SOM, 20×20×4: {batch_map():.2f}× XPySom")
    print(f"online perceptron, separable: {online_perceptron(0):.2f}× scikit-learn")
    print(f"online perceptron, 10% flipped: {online_perceptron(0.1):.3f}× scikit-learn")
    print(f"slowest jump back: {jump_back():.2%} of the run")
    print(f"peak memory, 30×30×64 for 20,000 steps: {history(30, 64, 1000):.0f} MB")
    print(f"peak memory, 100×100×200 for 200 steps: {history(100, 200, 10):.0f} MB")
    print(f"ten times the rows: {ten_times_the_rows()}")
