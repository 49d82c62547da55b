"""Show which side a sample is on, where a boundary passes under its marker."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gui.plots import samples
from gui.plots.plane import DataPlane, Drawing
from gui.plots.shapes import Arrow, Label, Shape, at, key
from gui.widgets.theme import look
from gui.widgets.view import FrameT, Scene
from models.language import _
from models.numeric import Floats, Ints
from models.run.scores import UNKNOWN

MOST_SAMPLES = 100  # Among more samples, arrows would be clutter.
HAIR = 1e-7  # A sample is on the boundary if that passes within this share of its marker.
TURNS = np.linspace(0, 2 * np.pi, 32, endpoint=False)
RIM = np.column_stack([np.cos(TURNS), np.sin(TURNS)])


def needs_sides(scene: Scene[FrameT]) -> bool:
    learner = scene.frame.learner
    few = 0 < len(learner.x) <= MOST_SAMPLES - len(learner.test_x)
    return few and not (scene.quiz or scene.stale or scene.frame.transient)


def side_marks(
    places: Floats,
    answers: Ints,
    answer_at: Callable[[Floats], Ints],
    pixel: Floats,
    size: float,
) -> list[Shape]:
    """Where a boundary crosses a marker, draw an arrow towards the class that the model gives."""

    def agreeing(chosen: Ints, radius: float) -> np.ndarray:
        around = answer_at(at(places[chosen, None] + RIM * radius * pixel))
        return np.asarray(around.reshape(len(chosen), -1) == answers[chosen, None])

    c, radius = look.colours, size * 0.6 + 1
    agree = agreeing(np.arange(len(places)), radius)
    if not len(touched := np.flatnonzero(~agree.all(axis=1))):
        return []
    exact = touched[~agreeing(touched, radius * HAIR).all(axis=1)]
    few = len(places) <= samples.MOST_NAMED
    note = partial(Label, colour=c.ink, size=11, anchor=(0.5, 0), backed=few, tag="side note")
    shapes: list[Shape] = []
    for k in touched.tolist():
        way, words = RIM[agree[k]].sum(axis=0), [_("on the boundary")] if k in exact else []
        place, orbits = at(places[k]), (size * 0.8 + 8, size + 16, size + 28)
        if (length := np.hypot(*way)) > 1:  # A sample that counts for neither side has no way.
            colour = c.muted if answers[k] == UNKNOWN else c.of_class(answers[k])
            ends = places[k] + np.outer([size / 2, size * 1.3 + 10], way / length) * pixel
            shapes.append(Arrow(ends, colour, min(size / 6, 3), tag="side"))
            place, orbits = ends[1:], (5, 12, 24)
            words.append(_("counts as this side") if words else _("on this side"))
        if words and (few or len(touched) == 1):  # In a crowd, words would cover samples.
            shapes.append(note(place, ",\n".join(words), offset=(0, orbits[0]), orbits=orbits))
    return shapes


def draw_sides_on(
    plane: DataPlane[FrameT], drawing: Drawing, by_place: Callable[[Floats], Ints] | None = None
) -> None:
    """Draw the sides on a model's plane. In a view by output, `by_place` gives the classes."""
    scene, view = plane.scene, plane.plot_axes
    frame = scene.frame
    is_slice = len(frame.learner.data.features) > 2 and not view.follows_model
    if is_slice or not needs_sides(scene):  # In a slice, no side is true.
        return

    def answer_at(places: Floats) -> Ints:
        return frame.classes_of(view.projection.lift(places))

    answers = frame.classes_of(np.vstack([frame.learner.x, frame.learner.test_x]))
    size = samples.dot_size(len(view.places)) * plane.marker_scale
    marks = side_marks(plane.places, answers, by_place or answer_at, plane.plot.pixel, size)
    if not scene.motion:  # The arrows wait for the boundary to arrive, but the legend stays still.
        drawing.over += marks
    if marks and not any(isinstance(mark, Label) for mark in marks):
        drawing.keys.append(key("→", look.colours.muted, _("its side")))
