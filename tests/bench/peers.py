"""Learning speed beside other libraries. Above 1, Neurochalk is faster."""

import time
import tracemalloc
import warnings
from contextlib import redirect_stdout
from statistics import median

import numpy as np
from minisom import MiniSom
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPRegressor

from models.examples import EXAMPLES
from models.exploring.sweep import combinations, sweep
from models.run.clock import END, Position
from models.run.timeline import Timeline
from tests.helpers import experiment, final_state


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def ratio(one, other):
    """Of their times. They take turns, so that both meet the same load."""
    return median(seconds(one) / seconds(other) for _repeat in range(5))


def uniform(rows, features):
    return np.random.RandomState(0).random_sample((rows, features))


def online_map(side, features):
    x = uniform(2000, features)
    run = experiment("som", x, rows=side, columns=side, epochs=10)
    return ratio(
        lambda: MiniSom(side, side, features, sigma=side / 2).train(x, 20_000, True),
        lambda: Timeline(run).seek(END),
    )


def batch_map():
    from xpysom import XPySom

    x = uniform(20_000, 4)
    run = experiment("som", x, rows=20, columns=20, epochs=10, rule="batch")
    return ratio(lambda: XPySom(20, 20, 4, xp=np).train(x, 10), lambda: final_state(run))


def batch_map_beside_torch():
    from fastersom import SOM

    x = uniform(20_000, 4)
    run = experiment("som", x, rows=20, columns=20, epochs=10, rule="batch")
    return ratio(lambda: SOM(20, 20, 10, device="cpu").fit(x), lambda: final_state(run))


def compiled_maps(x, side, steps, count=1):
    """Return the work of that many of numbasom's maps. It is compiled beforehand."""
    from numbasom import SOM

    def work(steps=steps):
        with redirect_stdout(None):
            for _run in range(count):
                SOM((side, side)).train(x, steps)

    work(10)
    return work


def online_map_beside_numba():
    x = uniform(2000, 4)
    run = experiment("som", x, rows=20, columns=20, epochs=10)
    return ratio(compiled_maps(x, 20, 20_000), lambda: final_state(run))


def hundred(run):
    rates = [n / 20 for n in range(1, 11)]
    return [run.edited(mix) for mix in combinations({"learning_rate": rates, "seed": range(10)})]


def stacked(run):
    runs = hundred(run)
    return ratio(lambda: list(map(final_state, runs)), lambda: list(sweep(runs)))


def stacked_maps_beside_numba(run):
    runs, peer = hundred(run), compiled_maps(run.data.x.copy(), 10, run.clock.last_step, 100)
    return ratio(peer, lambda: list(sweep(runs)))


def noisy(rows):
    x = uniform(rows, 2) - 0.5
    return x, np.where((x.sum(axis=1) > 0) ^ (np.arange(rows) % 10 == 0), 1, -1).tolist()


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
    return ratio(lambda: peer.fit(x, y), lambda: final_state(run))


def hidden_layer():
    run = EXAMPLES["moons"].open().experiment.edited({"epochs": 20})
    settings, x = run.settings, run.learner().x
    peer = MLPRegressor(
        hidden_layer_sizes=settings.hidden, activation="tanh", solver="sgd", batch_size=1,
        momentum=0, alpha=0, learning_rate_init=settings.learning_rate, max_iter=20,
        n_iter_no_change=20,
    )  # fmt: skip
    with warnings.catch_warnings(action="ignore"):  # that it has not converged
        return ratio(lambda: peer.fit(x, run.data.y), lambda: final_state(run))


def jump_back():
    timeline = Timeline(experiment("som", uniform(2000, 4), rows=20, columns=20, epochs=500))
    whole = seconds(lambda: timeline.seek(END))
    steps = np.random.RandomState(0).randint(1, 10**6, 200).tolist()
    return max(seconds(lambda s=step: timeline.seek(Position(s, 4))) for step in steps) / whole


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
    few, many = (lambda run=run: Timeline(run).seek(END) for run in runs)
    memory = peak_megabytes(many) / peak_megabytes(few)
    return f"{ratio(many, few):.1f}× the time, {memory:.1f}× the memory"


if __name__ == "__main__":
    print(f"online SOM, 20×20×4: {online_map(20, 4):.2f}× MiniSom")
    print(f"online SOM, 30×30×64: {online_map(30, 64):.2f}× MiniSom")
    print(f"batch SOM, 20×20×4: {batch_map():.2f}× XPySom")
    print(f"online SOM, 20×20×4: {online_map_beside_numba():.2f}× numbasom")
    print(f"batch SOM, 20×20×4: {batch_map_beside_torch():.2f}× fastersom")
    square = experiment("som", uniform(500, 2), epochs=20)
    print(f"100 maps of 10×10×2: {stacked(square):.1f}× one by one")
    print(f"100 maps of 10×10×2: {stacked_maps_beside_numba(square):.2f}× numbasom")
    network = EXAMPLES["moons"].open().experiment.edited({"hidden": [5], "epochs": 50})
    print(f"100 networks of 5 hidden units: {stacked(network):.1f}× one by one")
    perceptron = experiment("perceptron", *noisy(200), rule="online", epochs=20, order="shuffled")
    print(f"100 online perceptrons, noisy data: {stacked(perceptron):.1f}× one by one")
    print(f"online perceptron, separable: {online_perceptron(0):.2f}× scikit-learn")
    print(f"online perceptron, 10% flipped: {online_perceptron(0.1):.3f}× scikit-learn")
    print(f"hidden layer on Moons: {hidden_layer():.1f}× scikit-learn at batch size 1")
    print(f"slowest jump back: {jump_back():.2%} of the run")
    print(f"peak memory, 30×30×64 for 20,000 steps: {history(30, 64, 1000):.0f} MB")
    print(f"peak memory, 100×100×200 for 200 steps: {history(100, 200, 10):.0f} MB")
    print(f"ten times the rows: {ten_times_the_rows()}")
