"""The time of `fit` beside that of the same learning in `run`."""

import numpy as np
from sklearn import datasets

from models.commands import report
from models.commands.starting import started
from models.data.dataset import Dataset
from models.notebook import SOM, Network, Perceptron
from models.run.clock import END
from models.run.timeline import Timeline
from tests.bench.peers import ratio

TABLES = {
    "4 rows": (np.array([[0, 0], [1, 0], [0, 1], [1, 1]]), np.array([-1, 1, 1, -1])),
    "569 rows": datasets.load_breast_cancer(return_X_y=True),
    "50,000 rows": datasets.make_classification(50_000, 12, random_state=0),
}


def beside_run(kind, x, y):
    """The settings are given, so that neither has to choose any."""
    epochs = {"epochs": 2} if len(x) > 1000 and kind is not Perceptron else {}
    experiment = started(kind.model, Dataset.of(x, y.tolist()), epochs)[0]
    model = kind(**experiment.settings.written())

    def fresh():
        return experiment.edited({}, Dataset.of(x, y.tolist()))

    runs = [fresh() for _each in range(10)]
    learning = ratio(lambda: model.fit(x, y), lambda: Timeline(runs.pop(), drawn=False).reach(END))
    return learning, ratio(lambda: model.fit(x, y), lambda: report.run(runs.pop()))


if __name__ == "__main__":
    for name, table in TABLES.items():
        for kind in (Perceptron, SOM, Network):
            learning, whole = beside_run(kind, *table)
            print(
                f"{kind.__name__}, {name}: {learning:.2f}× run's learning, {whole:.2f}× all of run"
            )
