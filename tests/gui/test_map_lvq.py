"""LVQ, rooted distances and nodes of length 1, in the window."""

import pytest
from PySide6.QtWidgets import QApplication

from gui.shell.new_exercise import NewExercise
from gui.som.map_styles import styles_for
from gui.som.tab import TAB
from models.examples import EXAMPLES
from tests.gui.driver import cells
from tests.gui.test_quiz import answer, next_question


@pytest.mark.sample(1)
@pytest.mark.parametrize("name", ["rooted-distances", "unit-nodes", "lvq", "lvq-moons"])
def test_every_view_draws_every_phase(app, name):
    app.example(name)
    for view in TAB.views[1:-1]:
        if view.suits(app.session.experiment):
            app.press("Home").view(view.key)
            app.press(*["Right"] * 4, "End")
    app.view("map")
    for style in styles_for(app.frame):
        app.adjust(map=style)
        app.settle()
    assert app.status.startswith("Finished.")


def test_each_node_shows_its_class_and_typed_classes_can_be_undone(app):
    app.example("lvq").click(app.bench.panel.folds[1].button)
    fields = app.bench.panel.fields
    assert not any(fields[key].isVisible() for key in ("radius", "rule", "neighbourhood"))
    assert [dots.points.tolist() for dots in app.drawn("node class")] == [[[5, 3]], [[4, 6]]]
    app.set("node_classes", "B A")
    assert app.view("weights").grid.content.columns == ["node 1 (B)", "node 2 (A)"]
    assert [text.text for text in app.drawn("label", app.view("map"))] == ["B", "A"]
    assert "4 of 6 wrong" in app.status
    app.set("node_classes", "B, C")
    assert "not among the labels" in fields["node_classes"].error.text()
    app.session.undo()
    assert app.settle().settings.node_classes is None


def test_the_quiz_gives_both_classes_and_asks_which_way_the_winner_moves(app):
    app.example("lvq").press(*["Right"] * 6).click(app.button("Quiz"))
    assert next_question(app) == {"C(c)": 1, "C(x)": 2}
    assert app.legend.startswith("● A ■ B")
    assert answer(app, -1).startswith("Right")
    g = next_question(app)
    moved = [g[f"w{i}1"] + g["s"] * g["α"] * (g[f"x{i}"] - g[f"w{i}1"]) for i in (1, 2)]
    assert answer(app, *moved).startswith("Right")


def test_the_weight_table_shows_rooted_distances(app):
    app.example("rooted-distances").press("Right")
    assert cells(app.view("weights").grid)[2] == ["5", "10"]


def test_lvq_in_a_new_exercise_brings_labels(app):
    app.window.tabs.switch("som")
    dialog = NewExercise(app.window, app.window.tabs)
    page = dialog.page
    page.fields["lvq"].box.click()
    for row, values in enumerate([("0", "1", "cat"), ("1", "0", "dog")]):
        for column, text in enumerate(values):
            page.samples.grid.model().setData(page.samples.grid.model().index(row, column), text)
    assert list(page.weights.grid.content.columns) == ["node 1 (cat)", "node 2 (dog)"]
    dialog.start.click()
    assert app.settle().settings.lvq


def test_the_flow_chart_names_the_rates_that_fall(app):
    app.open(EXAMPLES["unit-nodes"].open().experiment.edited({"decay_each": "step"}))
    flow = app.press(*["Right"] * 3).view("flow")
    assert app.drawn("now", flow)[0].text == "Move it towards the input; scale to length 1; lower α"


def test_the_cluster_table_has_room_for_its_row_names(app):
    header = app.example("wine-clusters").slots.view("clusters").grid.verticalHeader()
    QApplication.processEvents()
    assert header.sectionSizeHint(2) <= header.sectionSize(2)
