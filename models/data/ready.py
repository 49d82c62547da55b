"""The data sets that come with the app."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from .. import RESOURCES
from ..language import N_
from .animals import animals
from .dataset import COLOURS, Dataset, Recipe
from .generators import PATTERNS, generate
from .photo_colours import colours, photo_in

PIXELS = tuple(f"p{row + 1}{column + 1}" for row in range(8) for column in range(8))


@dataclass(frozen=True)
class Ready:
    title: str
    note: str
    make: Callable[[], Dataset]
    labelled: bool = True

    def load(self) -> Dataset:
        return replace(self.make(), title=self.title, note=self.note, builtin=True)


def _gate(*labels: int) -> Callable[[], Dataset]:
    return lambda: Dataset.of([[0, 0], [1, 0], [0, 1], [1, 1]]).labelled(labels, (1, -1))


def _stored(file: str, features: Sequence[str], label: str, classes: Sequence[str]) -> Dataset:
    table = np.loadtxt(RESOURCES / "data" / file, delimiter=",")
    y = table[:, -1].astype(np.intp)
    return Dataset(table[:, :-1].copy(), tuple(features), y, tuple(classes), label)


def _iris() -> Dataset:
    features = N_("sepal length"), N_("sepal width"), N_("petal length"), N_("petal width")
    classes = N_("setosa"), N_("versicolor"), N_("virginica")
    return _stored("iris.csv", features, N_("species"), classes)


def _wine() -> Dataset:
    features = (
        N_("alcohol"), N_("malic acid"), N_("ash"), N_("alkalinity of ash"), N_("magnesium"),
        N_("total phenols"), N_("flavanoids"), N_("other phenols"), N_("proanthocyanins"),
        N_("colour intensity"), N_("hue"), "OD280/OD315", N_("proline"),
    )  # fmt: skip
    return _stored("wine.csv", features, N_("cultivar"), "ABC")


def _digits() -> Dataset:
    return _stored("digits.csv", PIXELS, N_("digit"), "0123456789")


def _signs() -> Dataset:
    return Dataset(np.zeros((0, len(PIXELS))), PIXELS).labelled([], "AB")


def _balloons() -> Dataset:
    return colours(photo_in((RESOURCES / "data" / "balloons.jpg").read_bytes()), "")


def _colours() -> Dataset:
    x = np.random.RandomState(300).random_sample((300, 3)).round(2)
    return Dataset(x, COLOURS)


def _cities() -> Dataset:
    return Dataset.of(np.random.RandomState(4).uniform(0, 100, (30, 2)).round())


def _generated(key: str) -> Ready:
    shape = PATTERNS[key]
    make = partial(generate, Recipe(key, shape.size, shape.noise))
    return Ready(shape.title, shape.note, make, labelled=bool(shape.classes))


READY = {
    "or": Ready(N_("OR gate"), N_("+1 if either input is 1."), _gate(-1, 1, 1, 1)),
    "and": Ready(N_("AND gate"), N_("+1 if both inputs are 1."), _gate(-1, -1, -1, 1)),
    "nand": Ready(N_("NAND gate"), N_("+1 unless both inputs are 1."), _gate(1, 1, 1, -1)),
    "xor": Ready(N_("XOR gate"), N_("+1 if the inputs differ."), _gate(-1, 1, 1, -1)),
    "similarity": Ready(
        N_("Three features"),
        N_("x₁ equals the label, x₂ is its opposite, and x₃ is unrelated."),
        lambda: Dataset.of([[1, -1, 1], [-1, 1, 1], [1, -1, -1], [-1, 1, -1]], [1, -1, 1, -1]),
    ),
    "vectors": Ready(
        N_("Four vectors"),
        N_("The inputs of the lesson's worked example."),
        lambda: Dataset.of([[1, 0, 0, 1], [0, 0, 1, 1], [0, 1, 0, 1], [0, 0, 1, 0]]),
        labelled=False,
    ),
    **{key: _generated(key) for key in PATTERNS},
    "iris": Ready(N_("Iris"), N_("Three species of iris, in cm (Fisher, 1936)."), _iris),
    "wine": Ready(N_("Wine"), N_("Chemistry of three Italian wines (Forina and others)."), _wine),
    "digits": Ready(
        N_("Digits"), N_("Handwritten digits of 8×8 pixels (Alpaydin and Kaynak)."), _digits
    ),
    "signs": Ready(N_("Your own signs"), N_("Pictures of 8×8 pixels that you draw."), _signs),
    "balloons": Ready(N_("Balloons"), N_("The colours of a picture."), _balloons, False),
    "colours": Ready(N_("Colours"), N_("Random mixes of red, green and blue."), _colours, False),
    "cities": Ready(N_("Cities"), N_("Thirty made-up places to visit."), _cities, False),
    "animals": Ready(N_("Animals"), N_("Twenty-four animals and what they are like."), animals),
}
