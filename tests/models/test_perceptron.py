from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

from models.commands import report
from tests.helpers import GATE, OR, cases, experiment, final_state

tenths = st.integers(-10, 10).map(lambda n: Fraction(n, 10))


def by_hand(x, y, w, rate, decay, rule, at_zero, epochs):
    """The weights after each step, in exact arithmetic."""
    x = [[1, *row] for row in x]
    groups = [range(len(x))] if rule == "batch" else [[k] for k in range(len(x))]
    trace = []
    for _epoch in range(epochs):
        clean = True
        for group in groups:
            a = {k: sum(wi * xi for wi, xi in zip(w, x[k], strict=True)) for k in group}
            wrong = [k for k in group if (1 if a[k] >= 0 else -1) != y[k]]
            if at_zero == "wrong":
                wrong = [k for k in group if y[k] * a[k] <= 0]
            w = [wi + rate * sum(y[k] * x[k][i] for k in wrong) for i, wi in enumerate(w)]
            clean = clean and not wrong
            trace.append(w)
        if clean:
            break
        rate *= decay
    return trace


@cases(300)
@given(
    x=st.one_of(
        st.just(GATE), st.lists(st.lists(tenths, min_size=2, max_size=2), min_size=4, max_size=4)
    ),
    y=st.lists(st.sampled_from([-1, 1]), min_size=4, max_size=4),
    w=st.lists(tenths, min_size=3, max_size=3),
    rate=tenths.filter(lambda value: value > 0),
    decay=st.sampled_from([Fraction(1), Fraction(1, 2)]),
    rule=st.sampled_from(["batch", "online"]),
    at_zero=st.sampled_from(["positive", "wrong"]),
    unit=st.sampled_from([1, Fraction(1, 10**15), 10**9]),
)
def test_agrees_with_exact_arithmetic(x, y, w, rate, decay, rule, at_zero, unit):
    w, rate = [wi * unit for wi in w], rate * unit
    run = experiment(
        "perceptron", x, y, initial_weights=list(map(float, w)), learning_rate=float(rate),
        decay=float(decay), rule=rule, at_zero=at_zero, epochs=15,
    )  # fmt: skip
    got = np.array([step["weights"] for step in report.run(run, trace=True)["trace"]])
    want = np.array(by_hand(x, y, w, rate, decay, rule, at_zero, 15), dtype=float)
    assert got == pytest.approx(want, abs=1e-12 * unit, rel=0)
    assert ((got == 0) == (want == 0)).all()
    assert final_state(run).weights.tolist() == got[-1].tolist()


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_scikit_learn(seed):
    random = np.random.RandomState(seed)
    x = random.standard_normal((300, 4))
    y = np.where(
        x @ random.standard_normal(4) + random.standard_normal(300) * seed / 4 > 0.3, 1, -1
    )
    theirs = Perceptron(eta0=0.4, shuffle=False, max_iter=20, tol=None).fit(x, y)
    ours = experiment(
        "perceptron",
        x,
        y.tolist(),
        rule="online",
        at_zero="wrong",
        initial_weights="zeros",
        epochs=20,
    )
    assert final_state(ours).weights == pytest.approx([*theirs.intercept_, *theirs.coef_[0]])


@pytest.mark.parametrize(
    ("labels", "positive"),
    [(OR, "1"), ([0, 0, 0, 0], "1"), (["b", "a", "a", "c"], "b"), ([2, 1, 1, 2.0], "2")],
)
def test_the_default_positive_class(labels, positive):
    assert experiment("perceptron", GATE, labels).settings.positive == positive


def test_more_epochs_extend_the_same_run():
    def trace(epochs):
        run = experiment(
            "perceptron", GATE, [-1, 1, 1, -1], rule="online", order="shuffled", epochs=epochs
        )
        return [(s["sample"], s["weights"]) for s in report.run(run, trace=True)["trace"]]

    short, long = trace(3), trace(9)
    assert long[:12] == short
    assert len({tuple(s for s, _w in long[i : i + 4]) for i in range(0, 36, 4)}) > 3
