import pytest

from tests.gui.driver import plain, wait_until
from tests.gui.inspection import clipped


def settle_runs(app):
    runs = app.window.comparison.runs
    wait_until(lambda: all(run.scene and not run.busy for run in runs))
    return [run.scene.frame for run in runs]


def test_runs_play_side_by_side_aligned_by_epoch(app):
    app.click(app.button("Compare")).pick(app.bench.panel.fields["rule"].combo, "Online")
    page = app.bench.guest
    app.click(page.pin).set("learning_rate", 0.1).press("Right", "Right")
    frames = settle_runs(app)
    assert [frame.position.step for frame in frames] == [2, 8, 8]
    assert frames[0].state.weights == pytest.approx([-0.025, -0.1, 0.75])
    assert [plain(card.title.text()) for card in page.cards.values()] == [
        "A · pinned Rule: Batch, Learning rate ρ: 0.4",
        "B · pinned Rule: Online, Learning rate ρ: 0.4",
        "C · current Rule: Online, Learning rate ρ: 0.1",
    ]
    assert len(app.drawn("curve", page.chart)) == 3
    app.click(page.pin).set("decay", 0.99).press("End")
    assert len(settle_runs(app)) == 4
    assert not page.pin.isEnabled()
    assert not clipped(app.settle().window)
    app.press("Home", "Space")
    wait_until(lambda: app.window.comparison.epochs > 0.1)
    app.click(next(iter(page.cards.values())).remove)
    assert len(page.cards) == 3
    app.click(app.button("Stop comparing"))
    assert app.plane.isVisible()
    assert app.settings.decay == 0.99


@pytest.mark.parametrize(
    ("tab", "key", "value"), [("Ctrl+2", "radius", 0), ("Ctrl+3", "hidden", 1)]
)
def test_comparing_in_the_other_tabs(app, tab, key, value):
    app.press(tab, "Ctrl+P").set(key, value).press("End")
    pinned, current = settle_runs(app)
    assert pinned.epoch == current.epoch == app.settings.epochs
    assert pinned.experiment.settings != current.experiment.settings
    assert app.press("Ctrl+1").plane.isVisible()
    assert app.press(tab).bench.guest.isVisible()
    assert settle_runs(app)[0].experiment is pinned.experiment


def test_every_run_that_converges_says_so_at_the_end(app):
    app.press("Ctrl+P").set("learning_rate", 0.1)
    wait_until(lambda: app.window.comparison.length == 12)
    settle_runs(app.press("End"))
    assert all("Converged" in card.status.text() for card in app.bench.guest.cards.values())


def test_each_tab_keeps_a_comparison_of_its_own(app):
    app.press("Ctrl+P", "Ctrl+2", "Ctrl+P", "Ctrl+1")
    assert [frame.learner.name for frame in settle_runs(app)] == ["perceptron"] * 2
    assert [frame.learner.name for frame in settle_runs(app.press("Ctrl+2"))] == ["som"] * 2
