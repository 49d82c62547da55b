import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog, nnls
from sklearn.svm import SVC

from models.perceptron.landscape import Landscape
from models.perceptron.separability import Inseparable, Separable, judge
from tests.helpers import GATE, XOR, cases, experiment, final_state


@st.composite
def labelled_points(draw):
    """Small whole numbers, so that points often coincide or lie in line."""
    features, rows = draw(st.integers(1, 4)), draw(st.integers(1, 12))
    point = st.lists(st.integers(-3, 3), min_size=features, max_size=features)
    x = draw(st.lists(point, min_size=rows, max_size=rows))
    y = draw(st.lists(st.sampled_from([-1, 1]), min_size=rows, max_size=rows))
    return np.array(x, dtype=float), np.array(y, dtype=float)


def signed(x, y, bias):
    return y[:, None] * (np.column_stack([np.ones(len(x)), x]) if bias else x)


@cases(400)
@given(points=labelled_points(), bias=st.booleans(), unit=st.sampled_from([1, 1e-12, 1e12]))
def test_every_verdict_is_right_and_every_proof_adds_up(points, bias, unit):
    x, y = points
    z = signed(x, y, bias)
    feasible = linprog(np.zeros(z.shape[1]), -z, -np.ones(len(z)), bounds=(None, None)).success
    verdict = judge(x * unit, y, bias)
    assert isinstance(verdict, Separable) == feasible
    if feasible:
        assert verdict.margin > 0
        return
    k, shares = verdict.samples, verdict.shares
    assert (shares > 0).all()
    assert len(k) <= z.shape[1] + 1
    assert shares @ z[k] == pytest.approx(0, abs=1e-9)
    for side in (1, -1) * bias:
        mine = y[k] == side
        assert shares[mine].sum() == pytest.approx(1)
        assert shares[mine] @ x[k][mine] == pytest.approx(verdict.meeting / unit, abs=1e-9)


@cases(200)
@given(points=labelled_points(), bias=st.booleans())
def test_the_margin_is_the_largest_and_bounds_the_updates(points, bias):
    x, y = points
    verdict = judge(x, y, bias)
    if isinstance(verdict, Inseparable):
        return
    z = signed(x, y, bias)
    wanted = np.append(np.zeros(z.shape[1]), 1)
    residual = nnls(np.vstack([z.T, np.ones(len(z))]), wanted)[1]  # least distance programming
    assert verdict.margin == pytest.approx(residual / np.sqrt(1 - residual**2), rel=1e-6)
    run = experiment(
        "perceptron", x, y.tolist(), bias=bias, rule="online", initial_weights="zeros", epochs=10**6
    )
    state = final_state(run)
    assert state.converged
    assert state.updates <= verdict.bound * (1 + 1e-9)


@pytest.mark.parametrize("features", [2, 10, 50])
def test_the_widest_margin_is_a_support_vector_machine(features):
    random = np.random.RandomState(features)
    x = random.standard_normal((5000 if features == 2 else 600, features)) + 3
    heights = (x - 3) @ random.standard_normal(features)
    x, y = x[abs(heights) > 0.3], np.sign(heights[abs(heights) > 0.3])
    machine = SVC(kernel="linear", C=1e8, tol=1e-7).fit(x, y)
    length, verdict = np.linalg.norm(machine.coef_), judge(x, y, bias=True)
    assert verdict.clearance == pytest.approx(1 / length, rel=1e-3)
    assert verdict.widest == pytest.approx(
        np.append(machine.intercept_, machine.coef_) / length, abs=1e-2
    )


def test_one_wrong_label_among_many_rows_is_found():
    x = np.random.RandomState(0).standard_normal((20_000, 5))
    y = np.sign(x.sum(axis=1))
    assert isinstance(judge(x, y, bias=True), Separable)
    y[12_345] *= -1
    assert 12_345 in judge(x, y, bias=True).samples


def test_close_values_far_from_zero_are_separable():
    assert isinstance(judge(np.array([[1e9], [1e9 + 0.1]]), np.array([1.0, -1]), True), Separable)


def test_xor_repeats_and_keeps_its_best():
    run = experiment("perceptron", GATE, XOR, initial_weights=[-0.5, 1, 1], epochs=30)
    state, learner = final_state(run), run.learner()
    assert (state.period, state.pocket.wrong, state.pocket.weights.tolist()) == (2, 1, [-0.5, 1, 1])
    earlier = learner.advance(learner.start(), 28)
    assert earlier.weights == pytest.approx(state.weights)
    assert final_state(run.edited({"decay": 0.99})).period is None


def test_the_landscape_is_the_cost():
    learner = experiment("perceptron", GATE, XOR, initial_weights=[0.2, -1, 0.7]).learner()
    state = learner.start()
    landscape = Landscape.of(learner, np.array([9, -1, 9.0]), [2, 0])
    assert landscape.cost(np.array([0.7, 0.2])) == pytest.approx(learner.evaluate(state).cost)


@pytest.mark.parametrize("bias", [True, False])
def test_the_largest_numbers_get_a_verdict(bias):
    for seed in range(60):
        random = np.random.RandomState(seed)
        x = random.choice([-1.7e308, -1e308, 0, 1, 1e308, 1.7e308], (4, seed % 3 + 1))
        x[:, 0] = 1e308, 1.7e308, -1e308, -1.5e308
        assert isinstance(judge(x, np.array([1.0, 1, -1, -1]), bias), Separable)
