"""Play at the automatic speed, on a clock that the test turns."""

from types import SimpleNamespace

import numpy as np
import pytest

from gui.workbench import player
from models.run.clock import Stride
from tests.helpers import experiment

TICK = 0.25  # seconds


@pytest.fixture
def play(app, monkeypatch):
    """Presses Play once, and returns the epochs done after each tick."""
    clock = SimpleNamespace(now=0.0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(player, "time", clock)

    def play(most_seconds=60):
        epochs = []
        app.press("Space")
        while app.player.playing and len(epochs) * TICK < most_seconds:
            clock.now += TICK
            app.player._tick()
            epochs.append(app.settle().frame.state.step / app.frame.learner.clock.per_epoch)
        return np.array(epochs)

    return play


@pytest.mark.sample(1)
@pytest.mark.parametrize("name", ["clusters", "xor-learned", "som-lesson", "xor-fails"])
def test_a_long_run_starts_slowly_and_ends_in_15_to_40_seconds(app, play, name):
    epochs = play() if app.example(name) else None
    assert app.scene.outcome
    assert 15 <= len(epochs) * TICK <= 40
    assert epochs[round(2 / TICK)] <= 1 / app.frame.learner.clock.per_epoch  # one step at most


def test_a_short_run_shows_every_phase(app, play):
    seen = set()
    app.session.redrawn.connect(lambda: seen.add(app.frame.position))
    play()
    every = {(step, phase) for step in range(1, 6) for phase in range(1, 6)}
    assert every - seen == {(5, 3), (5, 4)}  # The last epoch has no gradient and no update.


@pytest.mark.sample(0)
def test_the_time_goes_where_the_weights_move(app, play):
    """With the rate falling to 0.4 of itself each epoch, little moves after 5 of 10,000."""
    app.example("som-lesson")
    assert np.mean(play() <= 5) > 0.5


@pytest.mark.sample(0)
def test_a_plateau_does_not_use_up_the_time(app, play):
    """From nearly equal weights, XOR is learned late and suddenly."""
    small = [[[0.01, 0.02, 0.01], [0.01, -0.01, 0.02]], [[0, 0.01, 0.02]]]
    x, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    app.open(experiment("mlp", x, y, hidden=[2], rule="batch", epochs=20000, initial_weights=small))
    summary = app.scene.summary
    cost = summary.curves["cost"]
    begins, ends = (summary.steps[np.argmax(cost < level)] for level in (0.49, cost[-1] + 0.02))
    epochs = play()
    assert np.mean((begins < epochs) & (epochs < ends)) > 2 * (ends - begins) / 20000 > 0


def test_stepping_by_epoch_plays_whole_epochs(app, play):
    app.example("clusters").player.set_unit(Stride.EPOCH)
    epochs = play()
    assert (epochs[-1], np.unique(epochs % 1).tolist()) == (30, [0])
    assert len(epochs) * TICK <= 40


def test_the_slider_overrides_it_until_something_else_is_opened(app, play):
    transport = app.press("Ctrl+3").bench.transport
    assert transport._speed_label.text() == "Auto"
    transport.speed.setValue(player.SPEEDS.index(2))
    play(most_seconds=10)
    assert app.frame.position.step in (5, 6)  # 20 phases, and 4 or 5 to a step
    app.example("moons")
    assert (transport._speed_label.text(), transport.speed.value()) == ("Auto", 0)
