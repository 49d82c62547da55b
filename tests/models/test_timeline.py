import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.examples import EXAMPLES
from models.run import timeline as timeline_module
from models.run.clock import END, START, Clock, Position, Stride
from models.run.timeline import Outcome, Timeline
from tests.helpers import cases, experiment, frame_bits

X = np.random.RandomState(0).standard_normal((37, 9))
Y = (X[:, 0] * X[:, 1] > 0).astype(int).tolist()
RUNS = [
    experiment("perceptron", X, Y, rule="online", order="shuffled", decay=0.9, epochs=30),
    experiment("perceptron", X, Y, epochs=700),
    experiment("perceptron", X, (X[:, 0] > 0).astype(int).tolist(), rule="online"),
    experiment("perceptron", X, Y, rule="online", learning_rate=2e307),
    experiment("som", X, rows=3, columns=4, epochs=20),
    experiment("som", X, rows=4, columns=3, rule="batch", lattice="hexagonal", epochs=20),
    experiment("som", X[:3], rows=1, columns=1, decay=1e-100, epochs=300),
    experiment("mlp", X, Y, hidden=[5, 3], order="shuffled", epochs=10),
    experiment("mlp", X, Y, activation="relu", rule="batch", epochs=60),
]


@pytest.mark.parametrize("run", RUNS)
@cases(20)
@given(shares=st.lists(st.floats(0, 1.1), min_size=1, max_size=6), ahead=st.booleans())
def test_any_seeks_give_the_frame_of_a_straight_run(run, shares, ahead):
    wandering, clock = Timeline(run), run.clock
    phases = clock.phases_done(clock.after(clock.last_step))
    for share in shares:
        position = clock.nth_phase(int(share**3 * phases))
        frame = wandering.seek(position)
        if ahead:
            wandering.run_ahead(0)
    assert frame_bits(frame) == frame_bits(Timeline(run).seek(position))


@pytest.mark.parametrize("run", RUNS)
def test_stepping_and_jumping_agree(run):
    stepping, jumping = Timeline(run), Timeline(run)
    jumping.seek(END)
    frames = [stepping.seek(run.clock.nth_phase(n)) for n in range(170)]
    for frame in frames[::-7]:
        assert frame_bits(jumping.seek(frame.position)) == frame_bits(frame)


def test_a_trail_runs_from_the_start_to_the_weights_on_screen():
    timeline = Timeline(RUNS[4])
    frame = timeline.seek(Position(600, 2))
    assert (frame.trail[0] == timeline.seek(START).state.weights).all()
    assert (frame.trail[-1] == frame.before.weights).all()
    assert (frame.trail[-2] == timeline.seek(Position(598, 4)).state.weights).all()
    assert len(frame.trail) < 300


def test_history_stays_within_its_budget(monkeypatch):
    monkeypatch.setattr(timeline_module, "HISTORY_BYTES", 30 * 12 * 9 * 8)
    timeline = Timeline(RUNS[4])
    frame = timeline.seek(END)
    assert len(timeline._checkpoints) + len(timeline._recent) <= 30
    monkeypatch.undo()
    assert (frame.state.weights == Timeline(RUNS[4]).seek(END).state.weights).all()


def test_a_far_seek_can_be_taken_in_slices():
    timeline, passed = Timeline(RUNS[4]), []
    while (position := timeline.approach(END, 0)) != END:
        passed.append(timeline.seek(position).position)
    assert len(passed) > 5
    assert passed == sorted(passed)
    assert frame_bits(timeline.seek(END)) == frame_bits(Timeline(RUNS[4]).seek(END))


def test_the_lesson_stands_still_after_about_forty_epochs():
    timeline = Timeline(EXAMPLES["som-lesson"].open().experiment)
    assert timeline.seek(END).position == Position(40_000, 5)
    summary = timeline.summary()
    assert summary.outcome is Outcome.FINISHED
    assert 38 <= timeline.clock.epoch(summary.still_from) <= 44


def test_the_summary_knows_where_a_run_converges():
    timeline = Timeline(EXAMPLES["or-learned"].open().experiment)
    timeline.run_ahead(60)
    summary = timeline.summary()
    assert (summary.end, summary.outcome) == (Position(5, 5), Outcome.CONVERGED)
    assert summary.curves["wrong"].tolist() == [2, 1, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("position", "unit", "count", "expected"),
    [
        (START, Stride.PHASE, 1, (1, 1)),
        (START, Stride.PHASE, -1, START),
        ((2, 4), Stride.PHASE, 1, (3, 1)),
        ((3, 4), Stride.PHASE, 1, (3, 5)),
        ((4, 1), Stride.PHASE, -1, (3, 5)),
        ((2, 1), Stride.STEP, 1, (2, 4)),
        ((2, 4), Stride.STEP, 1, (3, 4)),
        ((2, 2), Stride.STEP, -1, (1, 4)),
        ((6, 4), Stride.STEP, 1, (6, 5)),
        ((1, 2), Stride.EPOCH, 1, (3, 5)),
        ((3, 5), Stride.EPOCH, 5, (6, 5)),
        ((5, 2), Stride.EPOCH, -1, (3, 5)),
        ((3, 5), Stride.EPOCH, -1, START),
    ],
)
def test_moving(position, unit, count, expected):
    assert Clock(per_epoch=3, epochs=2).moved(Position(*position), unit, count) == expected


@pytest.mark.parametrize(
    ("position", "clock", "expected"),
    [
        ((5, 2), Clock(10, 9), (12, 2)),
        ((5, 2), Clock(1, 9), (2, 2)),
        ((6, 5), Clock(10, 9), (20, 5)),
        ((5, 2), Clock(3, 1), (3, 5)),
    ],
)
def test_an_edit_keeps_epoch_sample_and_phase(position, clock, expected):
    assert clock.carried(Position(*position), Clock(3, 2)) == expected
