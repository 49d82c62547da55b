"""What is typed or pasted is taken as it was meant, or else refused with its cause."""

import pytest
from PySide6.QtWidgets import QApplication, QWidget

from gui.data.samples import Samples
from gui.shell.new_exercise import Draft
from gui.workbench.initial_weights import InitialWeights
from gui.workbench.worker import Worker
from models.blank import blank_exercise
from models.data import editing
from models.run.snapshot import Snapshot
from tests.gui.driver import cells
from tests.gui.test_new_exercise import begin, keys
from tests.helpers import experiment

LAST, THRESHOLD = {"notation": "fausett"}, {"notation": "negnevitsky"}


@pytest.fixture
def table(application):
    """Make a table of a blank exercise with two features, and enter a text at one of its cells."""
    window = QWidget()
    (worker := Worker(window)).start()
    drafts = []

    def enter(kind, model, settings, cell, text, pasted=True):
        drafts.append(Draft(worker, Snapshot(blank_exercise(model)), window))
        draft = drafts[-1]
        if settings.get("multiclass"):
            draft.edit(
                draft.experiment.edited({}, editing.with_class(draft.experiment.source, "2"))
            )
        draft.edit(draft.experiment.edited(settings))
        (made := kind(draft)).setParent(window)
        made.grid.setCurrentIndex(index := made.grid.model().index(*cell))
        QApplication.clipboard().setText(text)
        made.paste() if pasted else made.grid.model().setData(index, text)
        return made

    yield enter
    for draft in drafts:
        draft.close()
    worker.stop()
    window.deleteLater()


def shown(made):
    return "; ".join(" ".join(filter(None, row)) for row in cells(made.grid)).strip("; ")


@pytest.mark.parametrize(
    ("model", "settings", "cell", "text", "wanted"),
    [
        ("perceptron", {}, (0, 0), "(1, 2)", "0; 1; 2"),
        ("perceptron", {}, (2, 0), "(1, 2, 3)", "1; 2; 3"),
        ("perceptron", {"bias": False}, (0, 0), "(1, 2)ᵀ", "1; 2"),
        ("perceptron", LAST, (1, 0), "(1, 2)", "1; 2; 0"),
        ("perceptron", {}, (0, 0), "w₁ = 1, w_2 = 2, b = 3", "3; 1; 2"),
        ("perceptron", {}, (0, 0), "w = (1, 2), w0 = 3", "3; 1; 2"),
        ("perceptron", THRESHOLD, (0, 0), "θ = 3, w = [1 2]", "1; 2; 3"),
        ("perceptron", {}, (1, 0), "0,5", "0.0; 0.5; 0.0"),
        ("perceptron", {"multiclass": True}, (0, 0), "[1 2; 3 4; 5 6]", "0 1 2; 0 3 4; 0 5 6"),
        ("perceptron", {"multiclass": True}, (1, 0), "(1, 2)", "0 0 0; 0 1 2; 0 0 0"),
        ("som", {}, (0, 0), "w₁ = (1, 2), w₂ = (3, 4)", "1 3; 2 4"),
        ("som", {}, (0, 0), "W = [1 2; 3 4]", "1 2; 3 4"),
        ("som", {}, (0, 1), "(1, 2)", "0 1; 0 2"),
        ("mlp", {}, (0, 0), "[1 2; 3 4]", "0 1 2; 0 3 4; 0 0 0"),
        ("mlp", {}, (0, 0), "[1 2 3; 4 5 6]", "1 2 3; 4 5 6; 0 0 0"),
        ("mlp", {}, (2, 0), "[1 2]", "0 0 0; 0 0 0; 0 1 2"),
        ("mlp", {}, (0, 0), "b = (1, 2)", "1 0 0; 2 0 0; 0 0 0"),
        ("mlp", {}, (0, 0), "V = [1 2; 3 4], b = (5, 6), W = [7 8], b = 9", "5 1 2; 6 3 4; 9 7 8"),
        ("mlp", THRESHOLD, (0, 1), "[1 2; 3 4]", "1 2 0; 3 4 0; 0 0 0"),
        ("mlp", THRESHOLD, (0, 2), "(1, 2)", "0 0 1; 0 0 2; 0 0 0"),
        ("mlp", {"hidden": [3]}, (0, 0), "[1 2 3; 4 5 6]", "0 1 4; 0 2 5; 0 3 6; 0 0 0 0"),
        ("mlp", LAST | {"hidden": [3]}, (1, 0), "(1, 2, 3)", "0 0 0; 1 2 3; 0 0 0; 0 0 0 0"),
        ("mlp", {"hidden": [1, 2]}, (1, 0), "[1 2; 3 4]", "0 0 0; 1 2; 3 4; 0 0 0"),
    ],
)
def test_weights_go_where_they_are_meant_to(table, model, settings, cell, text, wanted):
    for pasted in (True, False):
        made = table(InitialWeights, model, settings, cell, text, pasted)
        assert (made.error.text(), shown(made)) == ("", wanted)


@pytest.mark.parametrize(
    ("kind", "model", "settings", "cell", "text", "cause"),
    [
        (InitialWeights, "mlp", {}, (0, 0), "(1, 2)", "could be biases"),
        (InitialWeights, "mlp", {"hidden": [4]}, (4, 0), "(1, 2, 3)", "4 weights and a bias"),
        (InitialWeights, "mlp", {}, (0, 0), "b1 = 1, b2 = 2", "no weight “b1”"),
        (InitialWeights, "mlp", {}, (0, 0), "W = [1 2; 3 4], b = 5", "do not fit"),
        (InitialWeights, "perceptron", {}, (0, 0), "w = (1, 2), θ = 3", "no weight “θ”"),
        (InitialWeights, "som", {}, (0, 0), "a = (1, 2), c = (3, 4), d = (5, 6)", "do not fit"),
        (InitialWeights, "perceptron", {}, (0, 0), "1/2 (1, 1)", "before the brackets"),
        (InitialWeights, "perceptron", {}, (0, 0), "(1, , 3)", "missing"),
        (InitialWeights, "perceptron", {}, (0, 0), "10²", "plain decimal"),
        (InitialWeights, "perceptron", {}, (0, 0), "1,250", "decimals or thousands"),
        (InitialWeights, "perceptron", {}, (0, 0), "1 100", "more than one way"),
        (Samples, "som", {}, (0, 0), "2²", "plain decimal"),
        (Samples, "som", {}, (0, 0), "50%", "plain decimal"),
        (Samples, "som", {}, (0, 0), "3k", "plain decimal"),
        (Samples, "mlp", {}, (0, 2), "1 0 0", "more than one way"),
        (Samples, "perceptron", {}, (0, 2), "0.5", "“0.5” is not a class"),
        (Samples, "perceptron", {}, (0, 0), "[1 2 1/2]", "“0.5” is not a class"),
    ],
)
def test_what_could_be_misread_is_refused(table, kind, model, settings, cell, text, cause):
    made = table(kind, model, settings, cell, text, pasted=False)
    assert cause in made.error.text()
    assert not any(digit in shown(made) for digit in "123456789")


def test_a_typed_target_of_a_half_is_learned_as_a_half(app):
    page = begin(app, "Ctrl+3").page
    page.samples.grid.setFocus()
    keys(app, "1→2→1→" + "3→4→0.5↵")
    assert page.samples.targets.currentText() == "1 target"
    app.press("Ctrl+Return").activate(app.window)
    assert app.settle().data.targets.tolist() == [[1], [0.5]]


@pytest.mark.parametrize("text", ["[1 2 0.5; 3 4 1]", "1\t2\t0.5\n3\t4\t1"])
def test_pasted_targets_stay_numbers(table, text):
    assert table(Samples, "mlp", {}, (0, 0), text).data.targets.tolist() == [[0.5], [1]]


def test_a_number_among_named_classes_is_refused(table):
    made = table(Samples, "mlp", {}, (0, 0), "1\t2\tcat\n3\t4\t0.5")
    assert "“0.5” is not a class" in made.error.text()


def test_a_refused_matrix_can_be_transposed(table):
    made = table(Samples, "perceptron", {}, (0, 0), "[0.1 0.2 0.3; 0.4 0.5 0.6]")
    made.transpose()
    assert made.data.x.tolist() == [[0.1, 0.4], [0.2, 0.5], [0.3, 0.6]]


@pytest.mark.parametrize(
    ("model", "text", "note"),
    [
        ("perceptron", "[0 1 1; 1 0 -1]", ""),
        ("mlp", "[0 1 1; 1 0 0]", ""),
        (
            "perceptron",
            "[0 1 1; 1 0 0]",
            "The target is +1 for the class “1”, and −1 for any other.",
        ),
        ("mlp", "[0 1 5; 1 0 2]", "The target is 1 for the class “5”, and 0 for any other. For"),
        ("mlp", "[0 1 1; 1 0 4; 1 1 9]", "Each class has an output of its own. For"),
    ],
)
def test_labels_that_stand_for_other_targets_say_so(table, model, text, note):
    assert table(Samples, model, {}, (0, 0), text).note.text().partition(" numbers")[0] == note


def test_numbers_that_were_labels_stay_as_targets():
    data = experiment("mlp", [[0], [1]], [5, 2]).source
    assert editing.with_targets(data, 1, "5").targets.tolist() == [[5], [2]]
