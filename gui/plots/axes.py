"""Which features, or principal components, lie along the axes."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from PySide6.QtWidgets import QWidget

from gui.widgets.controls import Combo, row
from gui.widgets.names import feature_with_symbol
from gui.widgets.view import View
from models.data.dataset import Dataset
from models.data.projection import Projection, principal_components
from models.data.scaling import scaled
from models.language import _
from models.numeric import Floats
from models.run.experiment import Experiment
from models.run.snapshot import ViewState

PCA = -1


@dataclass(frozen=True, eq=False)
class Outlook:
    projection: Projection
    places: Floats  # of the samples
    names: tuple[str, ...]  # of the axes


def feature_axes(data: Dataset, view: ViewState) -> list[int]:
    """Three different axes; one past the last feature stays empty."""
    count = len(data.features)
    chosen = [axis for axis in view.axes if axis < count] if count > 2 else []
    return list(dict.fromkeys([*chosen, 0, 1, 2]))[:3]


def outlook(experiment: Experiment, view: ViewState, dimensions: int) -> Outlook:
    data = experiment.data
    axes = feature_axes(data, view)[:dimensions]
    if view.pca and len(data.features) > 2:
        axes = [PCA] * dimensions
    return _outlook(data, experiment.settings.scaling, tuple(axes), _("{axis}, scaled"))


@lru_cache(maxsize=6)
def _outlook(data: Dataset, scaling: str, axes: tuple[int, ...], scaled_name: str) -> Outlook:
    x = scaled(data, scaling).x
    if PCA in axes:
        components = principal_components(x, len(axes))
        projection = Projection.through_mean(x, components.directions)
        name = _("PC{number} ({share:.0%} of the variance)")
        names = [name.format(number=i + 1, share=s) for i, s in enumerate(components.shares)]
    else:
        projection = Projection.on_features(x, axes)
        names = [feature_with_symbol(data, i) if i < len(data.features) else "" for i in axes]
        names = [scaled_name.format(axis=n) if n and scaling != "none" else n for n in names]
    return Outlook(projection, projection.project(x), tuple(names))


class AxisChooser:
    def __init__(self, owner: View[Any], dimensions: int) -> None:
        self._owner = owner
        self._axes = [0, 1, 2]
        self._offered: object = None
        names = _("Horizontal axis"), _("Vertical axis"), _("Depth axis")
        self.widgets = [
            Combo(name, partial(self._choose, i), letters=9)
            for i, name in enumerate(names[:dimensions])
        ]
        for combo in self.widgets:
            combo.setObjectName("tool")

    def offer(self, experiment: Experiment, view: ViewState) -> None:
        data = experiment.data
        if (data.features, view.axes, view.pca) == self._offered:
            return
        self._offered, self._axes = (data.features, view.axes, view.pca), feature_axes(data, view)
        features = [(i, feature_with_symbol(data, i)) for i in range(len(data.features))]
        for place, combo in enumerate(self.widgets):
            component = PCA, _("PCA {number}").format(number=place + 1)
            combo.offer([component, *features], PCA if view.pca else self._axes[place])
            combo.setVisible(len(data.features) > 2)

    def _choose(self, place: int, feature: int) -> None:
        view = replace(self._owner.scene.view, pca=feature == PCA)
        if feature != PCA:
            across, up, depth = _with_axis(self._axes, place, feature)
            view = replace(view, axes=(across, up, depth))
        self._owner.adjusted.emit(view)


class PairChooser(QWidget):
    """Two different weights, or hidden units, for the axes."""

    def __init__(self, owner: View[Any]) -> None:
        super().__init__()
        self._owner, self.pair = owner, [0, 1]
        names = _("Horizontal axis"), _("Vertical axis")
        self.combos = [
            Combo(name, partial(self._choose, i), letters=3) for i, name in enumerate(names)
        ]
        self.setLayout(row(*self.combos, None))

    def offer(
        self, names: list[str], chosen: tuple[int, int] | None, default: tuple[int, int]
    ) -> list[int]:
        fits = chosen and max(chosen) < len(names) and chosen[0] != chosen[1]
        self.pair = list(chosen if chosen and fits else default)
        for combo, each in zip(self.combos, self.pair, strict=True):
            combo.offer(enumerate(names), each)
        return self.pair

    def _choose(self, place: int, choice: int) -> None:
        across, up = _with_axis(self.pair, place, choice)
        self._owner.adjusted.emit(replace(self._owner.scene.view, pair=(across, up)))


def _with_axis(axes: list[int], place: int, choice: int) -> tuple[int, ...]:
    """An axis that had this choice takes the one it replaces."""
    return tuple(
        choice if i == place else axes[place] if a == choice else a for i, a in enumerate(axes)
    )
