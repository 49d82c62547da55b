"""Show which side a sample is on, where a boundary passes under its marker."""

from collections.abc import Callable

import numpy as np

from gui.plots import samples
from gui.plots.plane import DataPlane, Drawing
from gui.plots.shapes import Arrow, Dots, Label, at, key
from gui.widgets.theme import look
from gui.widgets.view import AnyScene, FrameT
from models.language import _
from models.numeric import Floats, Ints
from models.run.scores import UNKNOWN

MOST_SAMPLES = 100  # More samples have markers so small that they hide nothing.
HAIR = 1e-7  # A sample is on the boundary if that passes within this share of its marker.
TURNS = np.linspace(0, 2 * np.pi, 32, endpoint=False)
RIM = np.column_stack([np.cos(TURNS), np.sin(TURNS)])


def needs_sides(scene: AnyScene) -> bool:
    few = 0 < len(scene.frame.learner.x) <= MOST_SAMPLES
    return few and not (scene.quiz or scene.stale or scene.frame.transient)


def draw_sides(
    drawing: Drawing,
    places: Floats,
    answers: Ints,
    answer_at: Callable[[Floats], Ints],
    pixel: Floats,
    size: float,
) -> None:
    """Point from each such marker into the region of the class that the model gives its sample."""

    def agreeing(chosen: Ints, radius: float) -> np.ndarray:
        around = answer_at(at(places[chosen, None] + RIM * radius * pixel))
        return np.asarray(around.reshape(len(chosen), -1) == answers[chosen, None])

    c, radius = look.colours, size * 0.6 + 1
    agree = agreeing(np.arange(len(places)), radius)
    if not len(touched := np.flatnonzero(~agree.all(axis=1))):
        return
    exact, pointing = ~agreeing(touched, radius * HAIR).all(axis=1), False
    for k, is_exact in zip(touched.tolist(), exact.tolist(), strict=True):
        way = RIM[agree[k]].sum(axis=0)
        if (length := np.hypot(*way)) > 1:  # A sample that counts for neither side has no way.
            colour = c.muted if answers[k] == UNKNOWN else c.of_class(answers[k])
            ends = places[k] + np.outer([0, size * 1.3 + 10], way / length) * pixel
            drawing.over.append(Arrow(ends, colour, min(size / 6, 3), tag="side"))
            pointing = True
        if is_exact:
            radii, words = (size * 0.8 + 8, size + 16), _("on the boundary")
            below = (0.5, 0), (0, radii[0])
            note = Label(at(places[k]), words, c.ink, 11, *below, backed=True, orbits=radii)
            note.tag = "on the boundary"
            drawing.over.append(note)
    drawing.over.append(Dots(places[touched], size / 4, c.card, tag="centre"))
    if pointing:
        drawing.keys.append(key("➜", c.muted, _("the side that it counts for")))


def draw_sides_on(plane: DataPlane[FrameT], drawing: Drawing) -> None:
    """Draw the sides on a model's plane, unless that is a slice, where no side is true."""
    scene, view = plane.scene, plane.plot_axes
    frame = scene.drawn
    is_slice = len(frame.learner.data.features) > 2 and not view.follows_model
    if is_slice or view.answer or not needs_sides(scene):
        return

    def classes(x: Floats) -> Ints:
        found = frame.learner.predict(frame.state, frame.metrics, x).classes
        assert found is not None
        return found

    def answer_at(places: Floats) -> Ints:
        return classes(view.projection.lift(places))

    answers = classes(frame.learner.x.copy())  # A copy is judged by the weights that are drawn.
    size = samples.dot_size(len(answers)) * (1 if plane.is_large else 0.65)
    draw_sides(drawing, view.places, answers, answer_at, plane.plot.pixel, size)
