"""Two-dimensional data of a chosen shape, size and noise."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import RandomState

from ..language import N_
from ..numeric import Floats, Ints
from .dataset import Dataset, Recipe

DECIMALS = 3  # few enough to copy into a calculator


@dataclass(frozen=True)
class Pattern:
    title: str
    note: str
    points: Callable[[RandomState, Ints], Floats]  # without noise, from each sample's group
    classes: tuple[int, ...]  # of each group; none for data without labels
    size: int
    noise: float


def _on_circle(turns: Floats, radius: Floats | float) -> Floats:
    return np.column_stack([radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)])


def _around(*centres: tuple[float, float]) -> Callable[[RandomState, Ints], Floats]:
    return lambda random, group: np.array(centres)[group]


def _quadrants(random: RandomState, group: Ints) -> Floats:
    corners = np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)])
    points: Floats = random.uniform(0.1, 1, (len(group), 2)) * corners[group]
    return points


def _moons(random: RandomState, group: Ints) -> Floats:
    upper = _on_circle(random.uniform(0, 0.5, len(group)), 1.0) - (0.5, 0.25)
    points: Floats = upper * (1 - 2 * group)[:, None]
    return points


def _circles(random: RandomState, group: Ints) -> Floats:
    return _on_circle(random.random_sample(len(group)), np.where(group, 1.0, 0.4))


def _spiral(random: RandomState, group: Ints) -> Floats:
    along = np.sqrt(random.uniform(0.02, 1, len(group)))
    return _on_circle(1.25 * along + group / 2, along)


def _square(random: RandomState, group: Ints) -> Floats:
    return random.random_sample((len(group), 2))


def _triangle(random: RandomState, group: Ints) -> Floats:
    corners: Floats = np.array([(0, 0), (1, 0), (0.5, 0.866)])
    return random.dirichlet((1, 1, 1), len(group)) @ corners


def _ring(random: RandomState, group: Ints) -> Floats:
    return _on_circle(random.random_sample(len(group)), 0.4) + 0.5


SIGNS = 1, -1
PATTERNS = {
    "clouds": Pattern(
        N_("Two clouds, apart"), N_("Two round clouds that a line can separate."),
        _around((0.6, 0.5), (-0.6, -0.5)), SIGNS, 40, 0.25,
    ),
    "overlap": Pattern(
        N_("Two clouds, overlapping"), N_("Two round clouds that mix in the middle."),
        _around((0.4, 0.3), (-0.4, -0.3)), SIGNS, 80, 0.45,
    ),
    "quadrants": Pattern(
        N_("XOR quadrants"), N_("Opposite quadrants share a class."),
        _quadrants, SIGNS * 2, 100, 0.02,
    ),
    "moons": Pattern(N_("Moons"), N_("Two interlocking half circles."), _moons, SIGNS, 100, 0.08),
    "circles": Pattern(
        N_("Circles"), N_("One class encloses the other."), _circles, SIGNS, 100, 0.07
    ),
    "spiral": Pattern(N_("Spiral"), N_("Two arms wound together."), _spiral, SIGNS, 160, 0.02),
    "clusters": Pattern(
        N_("Three clusters"), N_("Three round groups of points."),
        _around((0.22, 0.3), (0.78, 0.32), (0.5, 0.82)), (1, 2, 3), 300, 0.06,
    ),
    "square": Pattern(
        N_("Square"), N_("Points spread evenly over a square."), _square, (), 500, 0.0
    ),
    "triangle": Pattern(
        N_("Triangle"), N_("Points spread evenly over a triangle."), _triangle, (), 500, 0.0
    ),
    "ring": Pattern(N_("Ring"), N_("Points around a circle."), _ring, (), 300, 0.03),
}  # fmt: skip


def generate(recipe: Recipe) -> Dataset:
    shape, random = PATTERNS[recipe.shape], RandomState(recipe.seed)
    group = np.arange(recipe.size) % max(len(shape.classes), 1)
    x = shape.points(random, group) + recipe.noise * random.standard_normal((recipe.size, 2))
    labels = [shape.classes[i] for i in group.tolist()] if shape.classes else None
    data = Dataset.of(x.round(DECIMALS) + 0.0, labels)
    return replace(data, title=shape.title, note=shape.note, builtin=True, recipe=recipe)
