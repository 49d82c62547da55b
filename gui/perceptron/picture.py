"""The weights as an image, where the features are pixels."""

import math

import numpy as np

from gui.perceptron.labels import letter, output_text, targets
from gui.plots.colour_scale import BAR_ROOM, ColourScale, blend
from gui.plots.diagram import Diagram, unseen_input
from gui.plots.shapes import Label, Picture, Shape, at
from gui.widgets.names import shortened
from gui.widgets.theme import look
from models.language import N_, _
from models.numeric import Floats
from models.perceptron.learner import PerceptronFrame
from models.run.experiment import Experiment

MOST_PICTURES = 36
HEADING = 20  # the height of a picture's title


class WeightPicture(Diagram[PerceptronFrame]):
    key = "picture"
    title = N_("Picture")

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return experiment.data.picture_side is not None

    def shapes(self, width: float, height: float) -> list[Shape]:
        frame, data = self.scene.frame, self.scene.frame.experiment.data
        learner = frame.learner
        rows = np.atleast_2d(frame.state.weights)[:MOST_PICTURES, int(learner.settings.bias) :]
        if learner.multiclass:
            titles = [data.class_title(name) for name in data.classes[:MOST_PICTURES]]
            caption = _("Ink on a blue pixel speaks for that class, and on an orange one against.")
        else:
            titles, (yes, no) = [_("weights")], targets(learner.settings)
            caption = _("Ink on a blue pixel speaks for {yes}, and on an orange one for {no}.")
            caption = caption.format(yes=yes, no=no)
        self.caption.say(caption)
        scale = ColourScale.signed(rows)
        images = [
            (title, scale.of(row), "weights") for title, row in zip(titles, rows, strict=True)
        ]
        if len(data):
            images.append((*self._input(), "input"))

        def side_with(columns: int) -> float:
            lines = math.ceil(len(images) / columns)
            return min((width - BAR_ROOM) / columns - 8, height / lines - HEADING - 2)

        columns = max(range(1, len(images) + 1), key=side_with)
        side, pixels = max(side_with(columns), 1), data.picture_side or 1
        whole = math.ceil(len(images) / columns) * (side + HEADING)
        top = (height - whole) / 2 + HEADING
        shapes = scale.bar(0, top, top + whole - HEADING)
        for i, (title, image, tag) in enumerate(images):
            line, column = divmod(i, columns)
            corner = np.array([BAR_ROOM + column * (side + 8), top + line * (side + HEADING)])
            words = title if tag == "input" else shortened(title, max(int(side / 7), 2))
            shapes += [
                Label(at(np.add(corner, (side / 2, -HEADING / 2))), words, look.colours.ink),
                Picture(at(corner, corner + side), image.reshape(pixels, pixels, 4), tag=tag),
            ]
        return shapes

    def _input(self) -> tuple[str, Floats]:
        """Return the title and the colours of the input that is being looked at."""
        scene, frame, c = self.scene, self.scene.frame, look.colours
        learner, data = frame.learner, frame.experiment.data
        k = scene.focused("sample", len(data) + len(learner.test_x))
        if k is None:
            k = int(frame.metrics.wrong.argmax()) if frame.sample is None else frame.sample
        if (x := unseen_input(scene)) is None:
            x = learner.x[k]
        name = (
            data.sample_name(k) if scene.probe is None else letter(learner.settings.symbols.input)
        )
        output = learner.respond(frame.state, x).output
        if learner.multiclass:
            answer = shortened(data.class_title(data.classes[int(output)]), 10)
        else:
            answer = output_text(learner, output, scene.view.digits)
        ink = ColourScale.between(data.x.min(), data.x.max(), blend(c.window, c.ink))
        return f"{name} → {answer}", ink.of(frame.experiment.scaled.to_raw(x))
