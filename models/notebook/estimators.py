"""The three models, with scikit-learn's conventions."""

import os
import subprocess
import sys
import tempfile
import warnings
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import Thread
from typing import Any, ClassVar, Self

import numpy as np

from .. import RESOURCES
from ..commands import report
from ..commands.opening import TableOptions, read_file
from ..commands.starting import started, starting_view
from ..data.dataset import Dataset, class_label, default_features
from ..data.unseen import check_length
from ..disk import check_ending
from ..errors import InputError
from ..language import _
from ..numeric import Ints
from ..registry import MODELS
from ..run.experiment import Experiment
from ..run.learner import AnyLearner
from ..run.scores import UNKNOWN, Prediction, Score
from ..run.snapshot import Snapshot
from ..run.timeline import Outcome
from ..screen import has_screen
from ..som.clusters import node_clusters
from ..storage import chalk
from . import arrays
from .step import Step

FileName = str | os.PathLike[str]


class Estimator:
    """The keywords are the app's settings. One that is None is chosen to suit the data."""

    model: ClassVar[str]

    def __init__(self, **settings: object) -> None:
        self.set_params(**dict.fromkeys(MODELS[self.model].defaults.declared()) | settings)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {key: getattr(self, key) for key in MODELS[self.model].defaults.declared()}

    def set_params(self, **settings: object) -> Self:
        MODELS[self.model].defaults.check_keys(settings)
        vars(self).update(settings)
        return self

    def _given(self) -> dict[str, object]:
        settings = self.get_params().items()
        return {key: arrays.plain(value) for key, value in settings if value is not None}

    def __repr__(self) -> str:
        settings = ", ".join(f"{key}={value!r}" for key, value in self._given().items())
        return f"{type(self).__name__}({settings})"

    def fit(self, x: Any, y: Any = None) -> Self:
        """Learn from the rows of `x`, up to the last epoch or until the run converges."""
        data, labels = arrays.dataset(x), np.array([])
        if y is not None and self._learns_targets(y):
            data = replace(data, targets=arrays.targets(y))
        elif y is not None:
            data, labels = arrays.with_labels(data, y)
        settings = self._settings_for(data)
        if labels.dtype == bool and "True" in data.classes and self.model != "som":
            settings = {"positive": "True"} | settings  # True is 1, also in a short exercise.
        weights = settings.get("initial_weights")
        if isinstance(weights, list) or weights == "zeros":  # It is an exercise to work by hand.
            experiment = Experiment.of(MODELS[self.model], data, settings)
        else:
            experiment = started(self.model, data, settings)[0]
        return self._learn(experiment, labels, is_flat=np.ndim(y) == 1)

    def _learns_targets(self, y: Any) -> bool:
        if arrays.are_measurements(y):
            raise InputError(_("“y” holds measurements, not classes. Only Network learns those."))
        return False

    def _settings_for(self, data: Dataset) -> dict[str, object]:
        return self._given()

    def _learn(self, experiment: Experiment, labels: arrays.Labels, is_flat: bool) -> Self:
        learner, data, last = experiment.learner(), experiment.data, experiment.clock.last_step
        data.require_samples()
        state = learner.advance(learner.start(), last)
        for name in ("_evaluated", "classes_", "feature_names_in_"):  # of an earlier fit
            vars(self).pop(name, None)
        self._run, self._labels, self._is_flat = (experiment, state), labels, is_flat
        weights = experiment.settings.nested(state.weights, data)
        self.weights_ = list(map(np.array, weights)) if self.model == "mlp" else np.array(weights)
        self.settings_ = experiment.settings.written()
        self.status_, self.steps_ = str(Outcome.of(state, last, learner.clock)), state.step
        self.n_features_in_ = len(data.features)
        if data.features != default_features(len(data.features)):
            self.feature_names_in_ = np.array(data.features, dtype=object)
        if len(labels):
            self.classes_ = labels  # They are in the order of the units, if each class has one.
            if self.model == "som" or experiment.settings.positive is not None:
                self.classes_ = np.array(
                    sorted(labels, key=lambda c: (isinstance(c, str), c)), labels.dtype
                )
        if self.status_ == Outcome.DIVERGED:
            warnings.warn(self.results()["diagnoses"][0]["text"], RuntimeWarning, stacklevel=3)
        return self

    @property
    def _experiment(self) -> Experiment:
        if not hasattr(self, "_run"):
            raise InputError(_("The model has learned nothing yet. Call fit first."))
        return self._run[0]

    @cached_property
    def _evaluated(self) -> tuple[AnyLearner, Any]:
        learner = self._experiment.learner()
        with np.errstate(all="ignore"):
            return learner, learner.evaluate(self._run[1])

    def __getstate__(self) -> dict[str, object]:
        """Leave the learner out of a pickle. It is made again when it is needed."""
        return {name: value for name, value in vars(self).items() if name != "_evaluated"}

    def _predicted(self, x: Any) -> Prediction:
        experiment, (learner, metrics) = self._experiment, self._evaluated
        rows = experiment.scaled.bounded(arrays.rows_for(x, experiment.data))
        with np.errstate(all="ignore"):
            return learner.predict(self._run[1], metrics, rows)

    def predict(self, x: Any) -> arrays.Labels:
        """Return each row's label, or None where the model is undecided; or else its outputs."""
        found = self._predicted(x)
        if found.values is not None:
            return found.values[:, 0] if self._is_flat else found.values
        assert found.classes is not None
        classes, names = self._experiment.data.classes, self._evaluated[0].categories.names
        used, places = np.unique(found.classes, return_inverse=True)
        wanted = [None if place == UNKNOWN else names[place] for place in used.tolist()]
        own: dict[str | None, object] = dict(zip(classes, self._labels.tolist(), strict=True))
        kind = self._labels.dtype if own.keys() >= set(wanted) else object
        return np.array([own.get(name, name) for name in wanted], dtype=kind)[places]

    def score(self, x: Any, y: Any = None) -> float:
        """Return the share of the rows that are right, or R² for numeric targets."""
        found, truth = self._predicted(x), np.full(len(x), UNKNOWN)
        if found.values is not None:
            targets = arrays.targets(y)
            check_length("y", targets, len(truth))
            check_length("y", targets.T, found.values.shape[1])
            return Score(found, truth, targets).regression()["r2"]
        names = arrays.labels(y)[1]
        check_length("y", names, len(truth))
        truth = self._evaluated[0].categories.places(names)
        truth[truth == UNKNOWN] = len(self._labels) + 2  # A class that was never seen is wrong.
        return Score(found, truth, None).accuracy

    def results(self) -> dict[str, Any]:
        """Return what `neurochalk run` prints. The run is made again for it."""
        return report.run(self._experiment)

    def step(self, number: int, matrix: bool = False) -> Step:
        """Return the working of a step, counted from 1, or with `matrix` its matrix form."""
        learner = self._experiment.learner()
        if number not in range(1, self.steps_ + 1):
            raise InputError(_("The run has the steps 1 to {last:,}.").format(last=self.steps_))
        return Step.of(learner, int(number), matrix)

    def _snapshot(self) -> Snapshot:
        experiment = self._experiment
        return Snapshot(experiment, experiment.clock.after(self.steps_), starting_view(experiment))

    def save(self, file: FileName) -> None:
        """Write the run, with its data, as a .chalk file."""
        check_ending(Path(file), [chalk.SUFFIX])
        chalk.save(Path(file), self._snapshot())

    def show(self) -> None:
        """Open the run in the window. That is a program of its own, so this returns at once."""
        content = chalk.encode(chalk.pack(self._snapshot()))
        if not has_screen():
            raise InputError(_("There is no display. Save the run, and open that file in the app."))
        with tempfile.TemporaryFile() as file:
            file.write(content)
            file.seek(0)
            command = [sys.executable, str(RESOURCES.parent / "main.py"), "-"]
            window = subprocess.Popen(command, stdin=file, start_new_session=True)
        Thread(target=window.wait, daemon=True).start()

    def _is_regressor(self) -> bool:
        return False

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it is installed whenever this runs."""
        from sklearn.utils import ClassifierTags, RegressorTags, Tags, TargetTags

        needs = TargetTags(required=MODELS[self.model].defaults.needs_labels)
        if self._is_regressor():
            return Tags("regressor", needs, regressor_tags=RegressorTags())
        return Tags("classifier", needs, classifier_tags=ClassifierTags())


class Perceptron(Estimator):
    """A single unit, or one for each class if there are more than two."""

    model = "perceptron"

    def _settings_for(self, data: Dataset) -> dict[str, object]:
        given = self._given()
        weights = given.get("initial_weights")
        is_vector = isinstance(weights, list) and not any(isinstance(w, list) for w in weights)
        is_single = is_vector or "positive" in given or given.get("update") == "hebb"
        return {"multiclass": len(data.classes) > 2 and not is_single} | given


class Network(Estimator):
    """A network with hidden layers. It learns classes, or numbers if `y` holds measurements."""

    model = "mlp"

    def _learns_targets(self, y: Any) -> bool:
        is_linear = self._given().get("output") == "linear"
        if arrays.are_measurements(y) or arrays.are_amounts(y):
            return True
        return is_linear and np.asarray(y).dtype.kind in "iuf"

    def _is_regressor(self) -> bool:
        is_linear = self._given().get("output") == "linear"
        return not len(self._labels) if hasattr(self, "_run") else is_linear


class SOM(Estimator):
    """A self-organizing map. Labels are optional: they name the nodes, and LVQ learns from them."""

    model = "som"

    def winners(self, x: Any) -> Ints:
        """Return each sample's winner as a row of `weights_`, from 0. The window counts from 1."""
        winners = self._predicted(x).winners
        assert winners is not None
        return winners

    def predict(self, x: Any) -> arrays.Labels:
        """Return each row's label. Without labels, return its cluster if any, else its winner."""
        if self._experiment.data.y is not None:
            return super().predict(x)
        winners, count = self.winners(x), self._evaluated[0].settings.clusters
        return node_clusters(self._run[1].weights, count)[winners] if count else winners

    def score(self, x: Any, y: Any = None) -> float:
        """Return the share that is right, or without labels minus the quantization error."""
        found = self._predicted(x)
        if found.distances is None or (y is not None and found.classes is not None):
            return super().score(x, y)
        return -Score(found, np.full(len(found.distances), UNKNOWN), None).error


def load(file: FileName) -> Estimator:
    """Open an experiment or a table as `neurochalk run` does, and return its model, fitted."""
    opened = read_file(Path(file), TableOptions())({})
    for doubt in opened.doubts:
        warnings.warn(doubt, stacklevel=2)
    experiment = opened.snapshot.experiment
    kind = {each.model: each for each in (Perceptron, Network, SOM)}[experiment.model.name]
    data, truth = experiment.data, {"True": True, "False": False}
    labels = [truth.get(name, class_label(name)) for name in data.classes]
    if len(set(map(type, labels))) > 1:
        labels = list(data.classes)
    is_flat = data.targets is not None and data.targets.shape[1] == 1
    return kind(**experiment.settings.written())._learn(experiment, np.array(labels), is_flat)
