"""The settings that a table starts with, chosen so that it learns well at the first try."""

from collections.abc import Mapping

from models.data.dataset import Dataset
from models.data.scaling import suggested_scaling
from models.perceptron.learner import Perceptron
from models.run.experiment import Experiment
from models.tables.columns import TRUTH, yes_of

EXERCISE_ROWS = 12  # a table this short is likely to be checked by hand
DECAYS = 0.95, 0.9, 0.85, 0.8
MOST_TRIED_CELLS = 500_000
MANY_ROWS = 1000


def starting_settings(
    model: str, data: Dataset, decided: Mapping[str, object]
) -> dict[str, object]:
    """What should differ from the model's defaults, among the settings not yet `decided`."""
    chosen: dict[str, object] = {}
    learns = model != "som" and len(data) > EXERCISE_ROWS
    if learns or suggested_scaling(data) != "none":
        chosen["scaling"] = "standard"
    yes = yes_of(data.classes)
    if yes and model != "som" and (learns or yes.casefold() in TRUTH):
        chosen["positive"] = yes
    if learns and model == "mlp":
        chosen |= _network(data)
        if isinstance(decided.get("initial_weights"), list):
            del chosen["hidden"]  # typed weights are for the layers that the user knows of
    elif learns and model == "perceptron" and "decay" not in decided:
        positive = {"positive": decided.get("positive", yes)}
        chosen["decay"] = _decay(Experiment.of(Perceptron, data, chosen | positive))
    if data.targets is not None and not ((data.targets >= 0) & (data.targets <= 1)).all():
        chosen["output"] = "linear"  # a sigmoid cannot reach these
        if learns:  # large targets make large errors
            size = max(float(abs(data.targets).max()), 1)
            chosen["learning_rate"] = float(f"{0.03 / size**0.5:.1g}")
    return {key: value for key, value in chosen.items() if key not in decided}


def _decay(experiment: Experiment) -> float:
    """A slow decay finds a narrow gap between the classes, and a fast one settles an overlap."""

    def wrong(decay: float) -> int:
        learner = experiment.edited({"decay": decay}).learner()
        end = learner.advance(learner.start(), experiment.clock.last_step)
        return int(learner.survey(end).wrong_count)

    return min(DECAYS, key=wrong) if experiment.data.x.size <= MOST_TRIED_CELLS else 0.85


def _network(data: Dataset) -> dict[str, object]:
    rows, features = data.x.shape
    if rows <= MANY_ROWS:
        units = 8 if features <= 10 and len(data.classes) <= 3 else 16
        epochs = min(round(30_000 / rows, -1), 1000)
        return {"hidden": [units], "learning_rate": 0.1, "epochs": int(epochs), "order": "shuffled"}
    epochs = max(100_000 // rows, 1)
    return {
        "hidden": [16, 16] if len(data.classes) <= 10 else [16],
        "learning_rate": 0.2,
        "decay": round(0.1 ** (1 / epochs), 3),  # to a tenth of the rate by the end
        "epochs": epochs,
        "order": "shuffled",
    }
