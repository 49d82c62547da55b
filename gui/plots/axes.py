"""Choose what lies along the axes: features, principal components, or the model's own view."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from gui.widgets.controls import Combo, row
from gui.widgets.names import feature_with_symbol
from gui.widgets.view import View
from models.data.dataset import Dataset
from models.data.projection import Components, Projection, mean, principal_components
from models.data.scaling import scaled
from models.language import _, current_language
from models.numeric import Floats
from models.run.experiment import Experiment
from models.run.snapshot import ViewState
from models.working.markup import indexed, to_plain

Axes = tuple[int, ...]
MOST_FOR_PCA = 10_000  # This many samples settle the direction of the widest spread.
PCA = -1
TRUE_SIDES = -2  # In this view, every sample is on its true side.


@dataclass(frozen=True, eq=False)
class PlotAxes:
    projection: Projection
    places: Floats  # Each sample has a row.
    names: tuple[str, ...]  # Each axis has one.
    follows_model: bool = False  # The samples move as the weights change.
    answer: Callable[[Floats], Floats] | None = None  # If given, it makes the first axis.
    units: tuple[tuple[float, float], ...] = ()  # Each feature's axis has an offset and a unit.

    @property
    def readings(self) -> tuple[tuple[float, float], ...]:
        """Return each axis's offset and unit. A place p on it reads as offset + unit × p."""
        return self.units or ((0.0, 1.0),) * len(self.names)

    def test_places(self, experiment: Experiment) -> Floats:
        if not (test := experiment.data.test):
            return self.places[:0]
        return np.nan_to_num(self.place(experiment.scaled.bounded(test.x)))

    def place(self, inputs: Floats) -> Floats:
        places = self.projection.project(np.atleast_2d(inputs))
        if self.answer:
            places[:, 0] = self.answer(np.atleast_2d(inputs))
        return places


def feature_axes(data: Dataset, view: ViewState) -> list[int]:
    """Return three different features for the axes. An axis past the last feature stays empty."""
    count = len(data.features)
    chosen = [axis for axis in view.axes or () if axis < count] if count > 2 else []
    return list(dict.fromkeys([*chosen, 0, 1, 2]))[:3]


def plot_axes(experiment: Experiment, view: ViewState, dimensions: int) -> PlotAxes:
    data, settings, language = experiment.data, experiment.settings, current_language()
    if view.pca and len(data.features) > 2:
        return _on_components(data, settings.scaling, dimensions, language)
    axes = tuple(feature_axes(data, view)[:dimensions])
    return _on_features(data, settings.scaling, axes, settings.symbols.input, language)


@lru_cache(maxsize=6)  # The language is in the key, as the axes' names are translated.
def _on_components(data: Dataset, scaling: str, count: int, _language: str) -> PlotAxes:
    x, name = scaled(data, scaling).x, _("PC{number} ({share:.0%} of the variance)")
    components = principal_components(x, count)
    projection = Projection.through_mean(x, components.directions)
    names = (name.format(number=i, share=share) for i, share in enumerate(components.shares, 1))
    return PlotAxes(projection, projection.project(x), tuple(names))


@lru_cache(maxsize=6)
def _on_features(data: Dataset, scaling: str, axes: Axes, letter: str, _language: str) -> PlotAxes:
    scale, count = scaled(data, scaling), len(data.features)
    projection = Projection.on_features(scale.x, axes)
    names = tuple(feature_with_symbol(data, i, letter) if i < count else "" for i in axes)
    known = list(zip(scale.offset.tolist(), scale.unit.tolist(), strict=True))
    units = tuple(known[i] if i < count else (0.0, 1.0) for i in axes)
    return PlotAxes(projection, projection.project(scale.x), names, units=units)


@lru_cache(maxsize=4)
def _spread(data: Dataset, scaling: str) -> tuple[Floats, Components]:
    x = scaled(data, scaling).x[:: len(data) // MOST_FOR_PCA + 1]
    return mean(x), principal_components(x, 4)


def edge_on(experiment: Experiment, normal: Floats, dimensions: int) -> PlotAxes:
    """Return the view along a hyperplane, in which each sample is on its true side."""
    centre, components = _spread(experiment.data, experiment.settings.scaling)
    projection = Projection.through(centre, components.edge_on(normal, dimensions))
    places = projection.project(experiment.scaled.x)
    names = edge_on_names(experiment.settings.symbols.weight)
    return PlotAxes(projection, places, names[:dimensions], follows_model=True)


def edge_on_names(weight: str) -> tuple[str, ...]:
    names = (
        _("∥{w} (along {w})"),
        _("⊥{w} (widest spread across {w})"),
        _("⊥{w} (next widest spread)"),
    )
    return tuple(name.format(w=to_plain(indexed(weight))) for name in names)


def by_answer(
    experiment: Experiment, name: str, answer: Callable[[Floats], Floats], answers: Floats
) -> PlotAxes:
    """Return the view with the model's answer across and the first principal component up."""
    pca = _on_components(experiment.data, experiment.settings.scaling, 2, current_language())
    projection = Projection(pca.projection.basis[::-1], pca.projection.anchor)
    places = np.column_stack([answers, pca.places[:, 0]])
    return PlotAxes(projection, places, (name, pca.names[0]), follows_model=True, answer=answer)


def _axis_combos(choose: Callable[[int, int], None], count: int, letters: int) -> list[Combo]:
    names = _("Horizontal axis"), _("Vertical axis"), _("Depth axis")
    return [Combo(names[i], partial(choose, i), letters=letters) for i in range(count)]


class AxisChooser:
    def __init__(self, owner: View[Any], dimensions: int) -> None:
        self._owner = owner
        self._axes = [0, 1, 2]
        self._offered: object = None
        self.widgets = _axis_combos(self._choose, dimensions, letters=9)
        for combo in self.widgets:
            combo.setObjectName("tool")

    def offer(self, experiment: Experiment, view: ViewState, true_view: str = "") -> None:
        """Fill the boxes. `true_view` is the title of the model's own view, if it has one."""
        data, letter = experiment.data, experiment.settings.symbols.input
        if (offer := (data.features, letter, view.axes, view.pca, true_view)) == self._offered:
            return
        self._offered, self._axes = offer, feature_axes(data, view)
        features = [(i, feature_with_symbol(data, i, letter)) for i in range(len(data.features))]
        for place, combo in enumerate(self.widgets):
            options = [(PCA, _("PCA {number}").format(number=place + 1)), *features]
            chosen = PCA if view.pca else self._axes[place]
            if true_view:
                options.insert(0, (TRUE_SIDES, true_view))
                chosen = chosen if view.chose_axes else TRUE_SIDES
            combo.offer(options, chosen)
            combo.setVisible(len(data.features) > 2 and (chosen != TRUE_SIDES or place == 0))

    def _choose(self, place: int, choice: int) -> None:
        if choice == PCA:
            self._owner.adjust(pca=True)
        else:
            axes = None if choice == TRUE_SIDES else _with_axis(self._axes, place, choice)
            self._owner.adjust(pca=False, axes=axes)


class PairChooser(QWidget):
    """Two boxes choose different weights, or hidden units, for the axes."""

    def __init__(self, owner: View[Any], field: str = "pair") -> None:
        """Make the boxes. The choice is kept in this `field` of the view state."""
        super().__init__()
        self._owner, self._field, self.pair = owner, field, [0, 1]
        self.combos = _axis_combos(self._choose, 2, letters=3)
        self.setLayout(row(*self.combos, None))

    def offer(
        self,
        names: dict[int, str],
        chosen: tuple[int, int] | None,
        default: tuple[int, int],
        true_view: str = "",
    ) -> list[int]:
        fits = chosen and names.keys() >= set(chosen) and chosen[0] != chosen[1]
        self.pair = list(chosen if chosen and fits else default)
        options = list(names.items())
        if true_view:
            options.insert(0, (TRUE_SIDES, true_view))
        own = bool(true_view) and chosen is None
        for combo, each in zip(self.combos, self.pair, strict=True):
            combo.setMinimumContentsLength(len(true_view) if own else max(len(names[each]), 3))
            combo.offer(options, TRUE_SIDES if own else each)
        self.combos[1].setVisible(not own)
        return self.pair

    def _choose(self, place: int, choice: int) -> None:
        pair = None if choice == TRUE_SIDES else _with_axis(self.pair, place, choice)
        self._owner.adjust(**{self._field: pair})


def _with_axis(axes: list[int], place: int, choice: int) -> Axes:
    """Return the axes with `choice` at `place`. If another axis had that choice, the two swap."""
    swapped = {choice: axes[place], axes[place]: choice}
    return tuple(swapped.get(axis, axis) for axis in axes)
