"""The settings that a table starts with, chosen so that it learns well at the first try."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from ..data.dataset import Dataset
from ..data.holding_out import training_rows
from ..data.scaling import suggested_scaling
from ..examples.som import FOR_PHOTOS, PHOTO_VIEW
from ..numeric import Floats
from ..perceptron.learner import Perceptron
from ..registry import model_named
from ..run.experiment import Experiment
from ..run.shared_settings import HOLD_OUT
from ..run.snapshot import ViewState
from ..tables.columns import TRUTH, yes_of

EXERCISE_ROWS = 12  # a table this short is likely to be checked by hand
DECAYS = 0.95, 0.9, 0.85, 0.8
MOST_TRIED_CELLS = 500_000
UNEQUAL_FOR_MAP = 3  # A range 3 times as wide counts 9 times in a squared distance.
MANY_ROWS = 1000
REGRESSION_RATE = 0.03  # a linear output over 16 tanh units overshoots from 2/17 up
NARROW = 0.25  # a column of unscaled values that spans less than this is learned too slowly


def started(
    model: str, data: Dataset, decided: Mapping[str, object]
) -> tuple[Experiment, dict[str, object]]:
    """Return the experiment that a table opens as, and the settings that were chosen for it."""
    training = training_rows(data, HOLD_OUT.checked("hold_out", decided.get("hold_out", 0)))
    kind, chosen = model_named(model), starting_settings(model, training, decided)
    return Experiment.of(kind, data, {**chosen, **decided}), chosen


def starting_settings(
    model: str, data: Dataset, decided: Mapping[str, object]
) -> dict[str, object]:
    """Return the settings that should differ from the defaults, unless they are `decided`."""
    if data.photo and model == "som":
        return {key: value for key, value in FOR_PHOTOS.items() if key not in decided}
    chosen: dict[str, object] = {}
    learns = model != "som" and len(data) > EXERCISE_ROWS
    if learns or (map_scaling(data) if model == "som" else suggested_scaling(data)) != "none":
        chosen["scaling"] = "standard"
    yes = yes_of(data.classes)
    if yes and model != "som" and (learns or yes.casefold() in TRUTH):
        chosen["positive"] = yes
    if learns and model == "mlp":
        chosen |= _network(data)
    elif learns and model == "perceptron" and "decay" not in decided:
        positive = {"positive": decided.get("positive", yes)}
        chosen["decay"] = _decay(Experiment.of(Perceptron, data, chosen | positive))
    if model == "mlp" and data.targets is not None and len(data):
        chosen |= _regression(data, data.targets, decided)
    if isinstance(decided.get("initial_weights"), list):
        chosen.pop("hidden", None)  # typed weights are for the layers that the user knows of
    return {key: value for key, value in chosen.items() if key not in decided}


def map_scaling(data: Dataset) -> str:
    """Scale features of unequal range, as the widest would decide every winner.

    Pixels and colours share one unit. A short table may be checked by hand, so it is allowed more.
    """
    if data.picture_side or data.is_colour:
        return suggested_scaling(data)
    return suggested_scaling(data, UNEQUAL_FOR_MAP if len(data) > EXERCISE_ROWS else 10)


def starting_view(experiment: Experiment) -> ViewState:
    """Open on the data plane, unless it would be only a line, or a mesh tangled by projection."""
    data, features = experiment.data, len(experiment.data.features)
    if experiment.settings.takes_targets and data.targets is not None and features == 1:
        return ViewState(central="regression", side="network")
    if experiment.model.name == "som" and data.photo and data.is_colour:
        return PHOTO_VIEW
    if experiment.model.name == "som" and features > 2:
        return ViewState(central="map", side="curves")
    return ViewState()


def _regression(data: Dataset, targets: Floats, decided: Mapping[str, object]) -> dict[str, object]:
    """Scale the features and the targets, unless they suit the default network as they are."""
    is_short = len(data) <= EXERCISE_ROWS
    if isinstance(decided.get("initial_weights"), list):  # they were typed for unscaled targets
        low = -1 if decided.get("output") == "tanh" else 0
        reachable = ((targets >= low) & (targets <= 1)).all()
        return {} if reachable else {"output": "linear", "learning_rate": _gentle_rate(targets)}
    if np.isin(targets, (0, 1)).all() or (is_short and _fills(targets, 0, 1)):
        return {} if _fills(data.x, -1, 1) else {"scaling": "standard"}
    chosen = _network(data) | {"scaling": "standard"}
    if decided.get("output") in ("sigmoid", "tanh"):
        return chosen | {"target_scaling": "minmax"}
    unscaled = decided.get("target_scaling") == "none"
    return chosen | {
        "output": "linear",
        "target_scaling": "rounded",
        "learning_rate": _gentle_rate(targets) if unscaled else REGRESSION_RATE,
        "decay": _decay_to_a_tenth(len(data)),
    }


def _gentle_rate(targets: Floats) -> float:
    """Large unscaled targets make large errors, so they need a lower rate."""
    return float(f"{REGRESSION_RATE / np.abs(targets).max(initial=1) ** 0.5:.1g}")


def _fills(values: Floats, low: float, high: float) -> bool:
    """Tell whether the values lie between `low` and `high`, and none of the columns is tiny."""
    if not ((values >= low) & (values <= high)).all() or np.abs(values).max(initial=0) < 0.1:
        return False
    spans = np.ptp(values, axis=0)
    return bool(((spans == 0) | (spans >= NARROW)).all())


@lru_cache(maxsize=1)  # A sweep asks the same for each of its runs.
def _decay(experiment: Experiment) -> float:
    """Return the best decay. A slow one finds a narrow gap, and a fast one settles an overlap."""

    def wrong(decay: float) -> int:
        learner = experiment.edited({"decay": decay}).learner()
        end = learner.advance(learner.start(), experiment.clock.last_step)
        return int(learner.evaluate(end).wrong_count)

    return min(DECAYS, key=wrong) if experiment.data.x.size <= MOST_TRIED_CELLS else 0.85


def _epochs(rows: int) -> int:
    if rows <= MANY_ROWS:
        return int(min(round(30_000 / rows, -1), 1000))
    return max(100_000 // rows, 1)


def _decay_to_a_tenth(rows: int) -> float:
    return float(round(0.1 ** (1 / _epochs(rows)), 3))


def _network(data: Dataset) -> dict[str, object]:
    rows, features = data.x.shape
    chosen: dict[str, object] = {"epochs": _epochs(rows), "order": "shuffled"}
    if rows <= MANY_ROWS:
        units = 8 if features <= 10 and len(data.classes) <= 3 else 16
        return chosen | {"hidden": [units], "learning_rate": 0.1}
    hidden = [16, 16] if len(data.classes) <= 10 else [16]
    return chosen | {"hidden": hidden, "learning_rate": 0.2, "decay": _decay_to_a_tenth(rows)}
