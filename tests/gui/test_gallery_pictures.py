"""To draw the gallery's pictures anew, run: python -m tests.gui.test_gallery_pictures [NAME …]"""

import os
import re
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QImage, QPainter

from gui.export.figure import OffscreenPage, paint, scenes_of
from gui.open_tabs import TABS
from gui.plots.canvas import Canvas, Plot
from gui.plots.shapes import Text
from gui.shell.gallery_card import PICTURE, picture_file
from gui.widgets.theme import DARK, LIGHT, apply_look, look, make_application
from models.data.drawing import handwriting_of
from models.examples import EXAMPLES
from models.examples.course import CARDS
from models.run.clock import END, START, Position
from models.storage import lesson
from models.storage.search import lesson_file
from tests import strokes as pen

PLAIN = {"proof": False, "pocket": False}
# Other cards show the data plane at the end of their example.
SUBJECTS = {
    "perceptron.lesson": ("or-solved", "network", START),
    "adaline.lesson": ("adaline", "curves", END),
    "backpropagation.lesson": ("xor-learned", "network", START),
    "unseen.lesson": ("overfitting", "curves", END),
    "som.lesson": ("square", "plane", Position(2500, 5)),
    "k-means.lesson": ("k-means-map", "plane", Position(4, 5)),
    "or-learned": ("or-learned", "plane", Position(2, 5)),
    "xor-fails": ("xor-fails", "plane", START),
    "similarity": ("similarity", "network", END),
    "adaline": ("adaline", "cost", END),
    "xor-hidden": ("xor-hidden", "hidden", END),
    "regression": ("regression", "regression", END),
    "update-arrows": ("update-arrows", "plane", Position(1, 4)),
    "convergence": ("convergence", "proof", END),
    "ring-lifted": ("ring-lifted", "lift", END),
    "xor-lifted": ("xor-lifted", "lift", START),
    "bent-plane": ("bent-plane", "hidden", END),
    "heading": ("heading", "plane", Position(300, 4)),
    "order": ("order", "order", Position(5000, 4)),
    **{name: (name, "cost", END) for name in ("local-minimum", "valley")},
    **{name: (name, "network", END) for name in ("unit-pictures", "chain-rule", "digit-units")},
    **{name: (name, "explore", END) for name in CARDS if name.startswith("explore")},
    "photo": ("photo", "picture", END),
    "draw-digit": ("draw-digit", "pad", END),
    "two-signs": ("two-signs", "pad", START),
    "momentum": ("momentum", "curves", END),
    **{name: (name, "network", START) for name in ("mazur", "no-biases", "one-neuron")},
    **{name: (name, "network", START) for name in ("som-lesson", "som-fausett")},
    **{name: (name, "map", END) for name in ("colours", "iris-map", "wine-clusters")},
    **{name: (name, "map", END) for name in ("animals", "digits")},
}
TURNS = np.linspace(0, 2 * np.pi, 40)
HEART = (
    np.sin(TURNS) ** 3,
    np.cos(2 * TURNS) * 0.35 + np.cos(3 * TURNS) * 0.13 - np.cos(TURNS) * 0.9,
)
DRAWINGS = {
    "draw-digit": pen.drawn(pen.HANDS["3"][0]),
    "two-signs": [0.5 + 0.35 * np.transpose(HEART)],
}


def scene_of(name):
    example, key, position = SUBJECTS.get(name, (name, "plane", END))
    if (file := lesson_file(name)) in lesson.CHALLENGES:
        snapshot = lesson.load(file).stages[0].snapshot
        key = snapshot.view.central
    else:
        snapshot = replace(EXAMPLES[example].open(), position=position)
    if strokes := DRAWINGS.get(name):
        probe = tuple(handwriting_of(snapshot.experiment.data).pixels(strokes))
        snapshot = replace(snapshot, view=replace(snapshot.view, strokes=strokes, probe=probe))
    style = "classes" if snapshot.view.map == "names" else snapshot.view.map
    view = replace(snapshot.view, map=style, chart=0, layers=snapshot.view.layers | PLAIN)
    return key, scenes_of(replace(snapshot, view=view))[-1]


def picture(key, scene):
    """The view's plot or diagram alone, with no word of any language."""
    with OffscreenPage(QSize(900, 600)) as page:
        view = page.view_of(TABS[scene.experiment.model.name], key, scene)
        view.is_large = key == "map"
        view.interactive = True
        page.lay_out([], view)
        page.settle([view], scene)
        surface = next(
            s for s in view.findChildren(Canvas) + view.findChildren(Plot) if s.isVisible()
        )
        layers = [surface]
        if isinstance(surface, Plot):
            surface.getPlotItem().layout.setContentsMargins(0, 0, 0, 0)
            surface.showAxes(False)
            layers = [surface.under, surface.steady, surface.over]
        is_crowded = key in ("map", "picture", "pad") or (
            key == "plane" and len(scene.experiment.data) > 20
        )
        surface.setFixedSize(PICTURE * (2.4 if is_crowded else 1.7))
        page.settle([view], scene)
        if hasattr(view, "fit"):
            view.fit()
        for layer in layers:
            layer.show_shapes([s for s in layer.shapes if not is_words(s)])
        if isinstance(surface, Plot):
            surface.grid.show_shapes([])
        corner, image = (
            surface.mapTo(page, QPoint()),
            QImage(PICTURE * 2, QImage.Format.Format_RGB888),
        )
        image.setDevicePixelRatio(image.width() / surface.width())
        with QPainter(image) as painter:
            painter.translate(-corner)
            paint(page, painter)
        size = image.width(), image.height()
        return Image.frombytes(
            "RGB", size, bytes(image.constBits()), "raw", "RGB", image.bytesPerLine()
        )


def is_words(shape):
    if isinstance(shape, Text) and re.search("old|epoch|→ un", shape.text):
        return True
    return (
        isinstance(shape, Text)
        and not (shape.bold or shape.serif)
        and bool(re.search("[A-Za-z]{3}|#|^[≈−0-9.]*$", shape.text))
    )


def in_both_themes(name):
    key, scene = scene_of(name)
    for look.colours in (DARK, LIGHT):
        apply_look()
        yield picture_file(name), picture(key, scene)


@pytest.mark.sample(6)
@pytest.mark.parametrize("name", CARDS)
def test_a_cards_picture_is_what_the_app_draws_today(application, name):
    for file, drawn in list(in_both_themes(name)):
        kept, drawn = (
            np.array(each.convert("RGB").reduce(8), float) for each in (Image.open(file), drawn)
        )
        assert np.abs(kept - drawn).mean() < 0.35 * drawn.std(axis=(0, 1)).mean()


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = make_application()
    for card in sys.argv[1:] or CARDS:
        for file, image in in_both_themes(card):
            image.quantize(96, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(
                file, optimize=True
            )
