from hypothesis import strategies as st

from models.data.dataset import Dataset
from models.registry import MODELS
from models.run.experiment import Experiment
from tests.exercises.parts import inputs, matrix, one_of, shared_settings, tenths


@st.composite
def maps(
    draw, neighbourhoods=("gaussian", "bubble", "square", "listed"), normalise=(False, False, True)
):
    rows, columns = draw(one_of([(1, 2), (1, 4), (2, 2), (2, 3)]))
    neighbourhood = draw(one_of(neighbourhoods))
    hexagonal = neighbourhood != "square" and draw(st.booleans())
    settings = shared_settings(draw) | {
        "rows": rows,
        "columns": columns,
        "match": draw(one_of(["distance", "dot"])),
        "neighbourhood": neighbourhood,
        "pulls": draw(one_of([[1, 0.5], [0.8], [1, 0, 0.2]])),
        "radius": draw(one_of([0, 1, 2])),
        "radius_decay": draw(one_of([1, 0.5])),
        "lattice": "hexagonal" if hexagonal else "rectangular",
        "wrap": draw(st.booleans()),
        "initial_weights": draw(matrix(rows * columns, 2, tenths(-4, 4))),
        "root": draw(st.booleans()),
        "normalise": draw(one_of(normalise)),
        "lvq": draw(one_of([False, False, True])),
        "node_classes": draw(one_of([None, list("baabba")[: rows * columns]])),
    }
    labels = draw(one_of(["abab", "baab"])) if settings["lvq"] or draw(st.booleans()) else None
    return Experiment.of(MODELS["som"], Dataset.of(inputs(draw), labels), settings)
