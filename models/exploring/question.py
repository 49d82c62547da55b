"""What Explore asks: which settings vary, and over which values."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..errors import InputError
from ..numeric import tidy
from ..run.declarations import Number, Numbers
from ..run.experiment import Experiment
from ..run.shared_settings import SEED
from ..run.snapshot import ViewState

SEEDS_ALONE, SEEDS_ON_A_CURVE = 24, 5
ZOOM_REACH = 2  # Zooming in keeps the range of this many values on either side.
ZOOMED_VALUES = 13
PARTNERS = "radius", "decay"  # Real data open on the rate and the first that applies.

Cell = tuple[int, ...]  # It has a place among the values of each axis.


def explorable(experiment: Experiment) -> list[str]:
    """Return the settings that Explore can vary, with the seed last."""
    settings = experiment.settings
    keys = [
        k for k, each in settings.declared().items() if each.explored and each.applies(settings)
    ]
    return [*sorted(keys, key=lambda key: key != "learning_rate"), "seed"]


def value_of(experiment: Experiment, key: str) -> float:
    """Return a setting as one number. Of several hidden layers it is the first one's size."""
    setting, value = experiment.settings.declared()[key], getattr(experiment.settings, key)
    if isinstance(setting, Number) and setting.auto and value == "auto":
        return setting.auto(experiment.settings)
    return float((value or [0])[0] if isinstance(value, tuple) else value)


def _seed_matters(experiment: Experiment) -> bool:
    settings = experiment.settings
    shuffles = settings.online and settings.order == "shuffled"
    return shuffles or settings.initial_weights in ("random", "samples")


def _seeds(experiment: Experiment, count: int) -> tuple[float, ...]:
    """Return the block of seeds that holds the current one, so that choosing another keeps it."""
    first = experiment.settings.seed // count * count
    return tuple(range(first, min(first + count, int(SEED.high) + 1)))


def _usual_values(experiment: Experiment, key: str) -> tuple[float, ...]:
    """Return the declared values, made to reach the current one."""
    values, now = experiment.settings.declared()[key].explored, value_of(experiment, key)
    if key == "epochs":  # Far longer runs than this one would take too long.
        values = tuple(each for each in values if each <= 5 * now)
    if key == "learning_rate":  # Unscaled data may need far lower rates.
        powers = range(max(math.floor(math.log10(now)) - 1, -9), -3) if now < values[0] else ()
        values = (*(float(f"{n}e{power}") for power in powers for n in (1, 3)), *values)
    return values if values[0] <= now <= values[-1] else tuple(sorted((*values, now)))


@dataclass(frozen=True)
class Question:
    """A question names the settings to vary, and the values to try for each.

    With one setting, each value is tried under several seeds. With two, the seed stays as it is.
    """

    experiment: Experiment
    over: tuple[str, ...]
    axes: tuple[tuple[str, tuple[float, ...]], ...]  # Each is a setting with its values.

    @classmethod
    def of(cls, experiment: Experiment, view: ViewState) -> Self:
        offered = explorable(experiment)
        over = [key for key in dict.fromkeys(view.over) if key in offered]
        if not over:
            partners = [key for key in PARTNERS if key in offered and experiment.data.is_real]
            over = list(dict.fromkeys([offered[0], *partners[:1]]))
        over = [key for key in over if key != "seed"] or ["seed"]
        if over == ["seed"]:
            return cls(experiment, ("seed",), (("seed", _seeds(experiment, SEEDS_ALONE)),))
        chosen = {key: tuple(sorted(set(values))) for key, values in view.values.items()}
        axes = [(key, chosen.get(key) or _usual_values(experiment, key)) for key in over]
        if len(over) == 1:
            seeds = SEEDS_ON_A_CURVE if _seed_matters(experiment) else 1
            axes.append(("seed", _seeds(experiment, seeds)))
        return cls(experiment, tuple(over), tuple(axes))

    @property
    def is_curve(self) -> bool:
        return len(self.over) < len(self.axes)

    @property
    def varied(self) -> list[str]:
        """These are the settings in which the runs differ."""
        return [key for key, values in self.axes if len(values) > 1]

    @cached_property
    def runs(self) -> dict[Cell, Experiment]:
        """These are the runs that are allowed, with those of a coarse picture first."""
        cells, runs = np.ndindex(*(len(values) for _key, values in self.axes)), {}
        for cell in sorted(cells, key=self._fineness):
            with suppress(InputError):
                runs[cell] = self.experiment.edited(self.changes(cell))
        return runs

    def _fineness(self, cell: Cell) -> int:
        """Every fourth value comes first, then every second. A curve comes seed by seed."""
        if len(self.over) == 1:
            return cell[-1]
        return -math.gcd(4, *cell)

    def changes(self, cell: Cell) -> dict[str, object]:
        settings, changes = self.experiment.settings, dict[str, object]()
        for (key, values), place in zip(self.axes, cell, strict=True):
            changes[key] = value = values[place]
            if isinstance(settings.declared()[key], Numbers):  # All layers get the same size.
                changes[key] = [value] * max(len(getattr(settings, key)), 1) if value else []
        if self.over == ("seed",) and not _seed_matters(self.experiment):
            changes["initial_weights"] = "random"
        return changes

    def place(self, axis: int) -> float | None:
        """Return where the current setting lies among an axis's values, unless it is outside."""
        key, values = self.axes[axis]
        now = value_of(self.experiment, key)
        if self.over == ("seed",) and not _seed_matters(self.experiment):
            return None
        if not values[0] <= now <= values[-1]:
            return None
        spaced = np.log if 0 < 100 * values[0] <= values[-1] else np.asarray
        return float(np.interp(spaced(now), spaced(values), range(len(values))))

    def closer(self) -> dict[str, tuple[float, ...]]:
        """Return finer values around the current setting, for each axis that has finer ones."""
        found = {}
        for axis, (key, values) in enumerate(self.axes):
            if key == "seed" or (place := self.place(axis)) is None:
                continue
            low = values[max(round(place) - ZOOM_REACH, 0)]
            high = values[min(round(place) + ZOOM_REACH, len(values) - 1)]
            finer = _round_values(low, high, self._is_whole(key))
            if len(finer) > sum(low <= value <= high for value in values):
                found[key] = finer
        return found

    def _is_whole(self, key: str) -> bool:
        setting = self.experiment.settings.declared()[key]
        return not isinstance(setting, Number) or setting.whole


def _round_values(low: float, high: float, whole: bool) -> tuple[float, ...]:
    """Return about ZOOMED_VALUES round numbers from `low` to `high`, at equal distances."""
    if not 1e-300 < high - low > 1e-9 * high:
        return ()
    power = 10.0 ** math.floor(math.log10((high - low) / ZOOMED_VALUES))
    gap = next(
        n * power for n in (1, 2, 5, 10) if (high - low) / (n * power) <= 1.5 * ZOOMED_VALUES
    )
    gap = max(gap, 1) if whole else gap
    inner = (tidy(n * gap) for n in range(math.ceil(low / gap), int(high / gap) + 1))
    return tuple(sorted({low, high, *(each for each in inner if low < each < high)}))
