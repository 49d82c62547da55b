"""The pad and a picture's colours, in the real window."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent, QImage
from PySide6.QtWidgets import QApplication

from models.data.ready import READY
from models.registry import MODELS
from models.run.experiment import Experiment
from models.storage import chalk
from tests.gui.driver import NO_BUTTON, plain, send_mouse
from tests.gui.inspection import clipped, english_words, illegible
from tests.models.test_photos import BLUE, RED, quarters, saved
from tests.strokes import HANDS, drawn

CROSS, BOX = [[(0, 0), (1, 1)], [(1, 0), (0, 1)]], [[(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]]


def draw(app, strokes, each=None):
    pad = app.slots.view("pad")
    low, _right, high, _left = app.drawn("frame", pad)[0].points
    for stroke in strokes:
        places = low + (0.05 + 0.9 * np.array(stroke)) * (high - low)
        app.drag(*places, on=pad.canvas, each=each)
    return answer(app)


def answer(app):
    return "".join(shape.text for shape in app.drawn("answer", app.slots.view("pad")))


def test_the_network_answers_as_the_hand_moves(launch):
    app, seen = launch(1280, 720).example("draw-digit"), set()
    pad = app.slots.view("pad")
    assert "learned nothing yet" in plain(pad.caption.text())
    assert draw(app.press("End"), drawn(HANDS["3"][0]), lambda: seen.add(answer(app))) == "→ 3"
    assert len(seen) > 1
    assert "Predicted class: 3" in app.board
    shown = [float(each.text.strip("≈")) for each in app.drawn("value", pad)]
    assert (len(shown), sum(shown), np.argmax(shown)) == (10, pytest.approx(1, abs=0.03), 3)
    assert not illegible(app.window)
    assert draw(app.click(pad.clear), drawn(HANDS["4"][0])) == "→ 4"
    app.window.prefer(language="ko")
    assert (answer(app.settle()), english_words(app.window)) == ("→ 4", set())
    assert not clipped(app.window) + illegible(app.window)


@pytest.mark.parametrize("model", MODELS)
def test_try_is_the_pad_where_the_features_are_pixels(app, model):
    data = READY["digits"].load().subset(np.arange(300))
    settings = {"epochs": 5, "rule": "online", "scaling": "minmax"}
    settings |= {"hidden": [], "output": "softmax"} if model == "mlp" else {}
    settings |= {"radius": 1} if model == "som" else {}
    app.open(Experiment.of(MODELS[model], data, settings)).press("End")
    assert app.click(app.button("Try")).slots.centre.view.key == "pad"
    assert draw(app, drawn(HANDS["0"][0])) == "→ 0"
    assert len(app.drawn("counted", app.slots.view("pad"))) == 1
    app.press("F5", "T")
    assert (app.scene.probe, app.slots.centre.view.key != "pad") == (None, True)
    assert app.press("T").slots.centre.view.key == "pad"
    assert draw(app, BOX)


def test_a_class_teaches_it_two_signs_from_nothing(app, tmp_path, command):
    pad = app.example("two-signs").slots.view("pad")
    assert not pad.add.isEnabled()
    draw(app, CROSS)
    draw(app.click(pad.add).pick(pad.classes, "B (0)"), BOX)
    assert app.click(pad.add).data.counts() == {"A": 1, "B": 1}
    assert (app.scene.outcome, app.session.history.current.unsaved) == ("converged", True)
    assert draw(app, [[(0.2, 0.1), (0.6, 0.6)], [(0.65, 0.1), (0.2, 0.55)]]) == "→ A"
    assert draw(app.click(pad.clear), np.array(BOX) * (0.5, 0.45) + 0.3) == "→ B"
    chalk.save(path := tmp_path / "signs.chalk", app.session.snapshot)
    assert chalk.load(path).view.strokes == app.scene.view.strokes
    assert command("export", path, tmp_path / "pad.svg", "--view", "pad")[0] == 0
    assert "→ B" in (tmp_path / "pad.svg").read_text("utf-8")
    assert (app.press("Ctrl+Z").scene.probe, answer(app.press("Ctrl+Z"))) == (None, "→ A")
    assert app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z").data.counts() == {"A": 1}


def test_only_the_left_button_draws_and_only_on_the_pad(app):
    pad = app.example("two-signs").slots.view("pad")
    right = Qt.MouseButton.RightButton
    send_mouse(pad.canvas, QEvent.Type.MouseButtonPress, QPointF(60, 60), right, right)
    send_mouse(pad.canvas, QEvent.Type.MouseButtonRelease, QPointF(60, 60), right, NO_BUTTON)
    app.drag((pad.canvas.room[0] - 5, 60), (60, 60), on=pad.canvas)
    assert app.scene.probe is None


def redrawn(app):
    return app.drawn("redrawn", app.slots.view("picture"))[0].rgba


def test_a_photo_is_redrawn_from_the_nodes(launch, write, command, tmp_path):
    app = launch(1280, 720)
    app.window.open(path := write(saved(quarters()), "flag.png"))
    view = app.settle().slots.centre.view
    assert (app.window.tabs.model, view.key) == ("som", "picture")
    assert "2,000 pixels of the picture at 80×60" in app.bench.data.facts.text()
    assert np.abs(redrawn(app)[..., :3] - np.array(quarters(), int)).max() > 10
    assert np.abs(redrawn(app.press("End"))[..., :3] - np.array(quarters(), int)).max() <= 2
    assert app.drawn("title", view)[2].text == "in 4 colours"
    app.hover(app.drawn("original", view)[0].points[0] + 9, on=view.canvas)
    assert app.frame.state.weights[app.scene.pointed.index] == pytest.approx(RED, abs=2)
    assert (redrawn(app)[..., 3] == 255).mean() == 0.25
    assert not illegible(app.window) + clipped(app.window)
    assert command("export", path, tmp_path / "out.png", "--view", "picture")[0] == 0
    exported = np.array(Image.open(tmp_path / "out.png").convert("RGB"), int)
    halves = np.array_split((np.abs(exported - BLUE).max(axis=2) <= 2), 2, axis=1)
    assert min(half.sum() for half in halves) > 20_000
    assert app.press("Ctrl+Z").data.photo is None


def carrying(kind, tmp_path):
    carried, image = QMimeData(), QImage(30, 20, QImage.Format.Format_RGB32)
    image.fill(QColor(*RED))
    image.save(str(tmp_path / "red.png"))
    if kind == "file":
        carried.setUrls([QUrl.fromLocalFile(tmp_path / "red.png")])
    elif kind == "bytes":
        carried.setData("image/png", (tmp_path / "red.png").read_bytes())
    else:
        carried.setImageData(image)
    return carried


@pytest.mark.sample(4)
@pytest.mark.parametrize(
    ("kind", "dropped"), [("file", True), ("bytes", True), ("image", False), ("file", False)]
)
def test_a_picture_can_be_dropped_or_pasted(app, tmp_path, kind, dropped):
    carried = carrying(kind, tmp_path)
    if dropped:
        no_keys = Qt.KeyboardModifier.NoModifier
        app.window.dropEvent(
            QDropEvent(QPointF(), Qt.DropAction.CopyAction, carried, NO_BUTTON, no_keys)
        )
    else:
        QApplication.clipboard().setMimeData(carried)
        app.press("Ctrl+V")
        QApplication.clipboard().clear()
    assert app.settle().settle().data.x.tolist() == [list(RED)] * 600
    assert app.session.history.current.unsaved == (kind != "file")


def test_a_spreadsheets_cells_are_a_table_and_not_their_picture(app, tmp_path):
    carried = carrying("image", tmp_path)
    carried.setText("a\tb\n1\t2\n3\t5\n")
    QApplication.clipboard().setMimeData(carried)
    app.answering(lambda preview: preview.accept()).press("Ctrl+V")
    app.activate(app.window)
    assert app.settle().data.features == ("a", "b")
    QApplication.clipboard().setText("word")
    assert app.press("Ctrl+V").slots.notice.text() == "The clipboard holds no picture and no table."
