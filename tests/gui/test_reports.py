"""From a table to results that can be handed in, in the real window."""

import io
import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pypdf
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QContextMenuEvent, QEnterEvent
from PySide6.QtWidgets import QApplication, QMenu
from sklearn import metrics

from gui.export.report import Subject, report_pdf
from models.examples import EXAMPLES
from models.language import LANGUAGES, set_language
from models.notebook import Perceptron
from models.som.learner import Som
from models.tables.table import Role
from tests.gui.driver import cells, choosing, plain
from tests.gui.exporting import choose, export
from tests.gui.inspection import visible
from tests.models.test_clusters import by_scipy
from tests.models.test_measures import TABLE, X, Y
from tests.models.test_real_tables import THREE, A, B, one_hot, table

MAIN = Path(__file__).parents[2] / "main.py"


def open_table(app, file, *acts):
    def preview(dialog):
        for act in acts:
            act(dialog)
        dialog.ok.click()

    app.answering(preview).window.open(file)
    app.activate(app.window)
    return app.settle()


def in_tab(title):
    return lambda dialog: dialog.models.activated.emit(dialog.models.findText(title))


def answer(text):
    def click(dialog):
        QApplication.processEvents()
        (button,) = (b for b in visible(dialog.doubts, type(dialog.ok)) if b.text() == text)
        button.click()

    return click


def report(app, folder):
    export(app, "Report", choosing(folder / "report.pdf"))
    return pypdf.PdfReader(folder / "report.pdf").pages


def words(pages):
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def repeated(pages):
    """Runs the report's command in the system's own shell."""
    text = re.sub(r" [\\^] ", " ", words(pages).partition("neurochalk ")[2])
    return json.loads(subprocess.check_output(f'"{sys.executable}" "{MAIN}" {text}', shell=True))


def test_the_previews_answers_are_one_click(app, write):
    content = table(
        "a,b,twin,kind", [-999, *A[1:]], B, THREE, [("hid", "hId", "x")[k] for k in THREE]
    )
    file = write(content, "t.csv")
    data = open_table(app, file).data
    assert (len(data), len(data.classes), len(data.features)) == (23, 3, 3)
    data = open_table(app, file, answer("Leave it out"), answer("A value"), answer("The same")).data
    assert (len(data), len(data.classes), data.features) == (24, 2, ("a", "b"))


def test_a_one_hot_label_is_chosen_and_given_up_as_a_whole(app, write):
    file = write(table("a,oak,elm,ash,b", A, *one_hot(), B), "t.csv")
    labelling = lambda dialog: dialog.assign(2, Role.LABEL)  # noqa: E731
    assert open_table(app, file, labelling).data.classes == ("oak", "elm", "ash")
    assert open_table(app, file, labelling, lambda d: d.assign(1, Role.IGNORED)).data.y is None


def test_results_give_the_baseline_and_each_classs_scores(app, write):
    open_table(app, write(TABLE, "t.csv"), in_tab("Hidden layer")).set("epochs", 5).press("End")
    view = app.slots.view("results")
    assert f"always guessing “=elm” gets {np.mean(Y == '=elm'):.1%}" in plain(view.scores.text())
    app.pick(view.chooser, "Precision and recall")
    predicted = np.array(app.data.classes)[app.frame.training.predicted.classes]
    *shares, rows = metrics.precision_recall_fscore_support(Y, predicted)
    expected = [
        [str(n), *(f"{s:.3f}" for s in each)] for n, *each in zip(rows, *shares, strict=True)
    ]
    assert cells(view.grid) == expected
    app.set("hold_out", 0.2)
    assert plain(view.caption.text()).startswith("Test rows.")
    assert sum(int(row[0]) for row in cells(view.grid)) == len(app.data.test)


def menu_of(app, widget):
    place = QPoint(20, 20)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, widget.mapToGlobal(place))
    QApplication.sendEvent(widget, event)
    menus = visible(app.window, QMenu)
    for menu in menus:
        menu.hide()
    return {action.text(): action for menu in menus for action in menu.actions()}


def test_a_table_and_a_curve_are_copied_and_saved_from_where_they_are(app, write, tmp_path):
    open_table(app, write(TABLE, "t.csv"), in_tab("Hidden layer")).set("epochs", 5).press("End")
    grid = app.slots.view("results").grid
    grid.setFocus()
    app.press("Ctrl+C")
    copied = [line.split("\t")[1:] for line in QApplication.clipboard().text().splitlines()]
    assert copied[1:] == cells(grid)
    QApplication.clipboard().clear()
    app.window.setFocus()
    QApplication.sendEvent(app.slots.upper, QEnterEvent(*[QPointF(30, 60)] * 3))
    app.press("Ctrl+C")
    assert QApplication.clipboard().text().startswith("true ↓ predicted →\t'=elm\tash\toak\n")
    plot = app.view("curves").charts[0].plot.viewport()
    app.answering(choosing(tmp_path / "c.csv"))
    menu_of(app, plot)["Save as CSV: Curves…"].trigger()
    saved = np.genfromtxt(tmp_path / "c.csv", delimiter=",", names=True, encoding="utf-8-sig")
    assert (saved["epoch"][-1], saved["cost"][-1]) == (5, pytest.approx(app.frame.metrics.cost))
    assert not menu_of(app, app.plane)


def test_compared_curves_are_all_exported_and_a_quiz_gives_none(app):
    app.press("Ctrl+P").set("learning_rate", 0.1).press("End")
    choose(app, "Tables and curves", "Curves").copy.click()
    assert {line[0] for line in QApplication.clipboard().text().splitlines()[1:]} == {"1", "2"}
    app.activate(app.window)
    app.press("Ctrl+R")
    assert not app.window.exporter.tables(["curves", "steps"])


def test_dragging_the_cut_chooses_the_clusters_and_learns_nothing_again(app, monkeypatch):
    app.example("wine-clusters").set("epochs", 3).press("End")
    tree, steps = app.slots.view("clusters").dendrogram, []
    monkeypatch.setattr(
        Som,
        "learn_quickly",
        lambda *arguments: steps.append(arguments),
    )
    tops = sorted(shape.points[:, 1].min() for shape in app.drawn("join", tree))
    counts = []
    places = [(50, (tops[k - 2] + tops[k - 1]) / 2) for k in (3, 2, 4, 5)]
    app.drag(*places, on=tree, each=lambda: counts.append(app.settings.clusters))
    assert (counts, steps) == ([2, 4, 5], [])
    expected = np.bincount(by_scipy(app.frame.state.weights, 5)).tolist()
    assert cells(app.slots.view("clusters").grid)[0] == [*map(str, expected), "100"]
    assert tops[3] < app.points("cut", tree)[0, 1] < tops[4]
    assert (app.press("Ctrl+Z").settings.clusters, app.frame.learner.settings.clusters) == (3, 3)


@pytest.mark.sample(1)
@pytest.mark.parametrize("tab", ["Perceptron", "SOM", "Hidden layer"])
def test_a_reports_command_repeats_its_run(app, write, tmp_path, monkeypatch, tab):
    monkeypatch.chdir(tmp_path)
    content = table(
        "a;b c;d;kind", ["lost", -999, *A[2:]], B, A[::-1], ["xyz"[k] for k in THREE], between=";"
    )
    acts = (
        lambda d: d.drop.click(),
        answer("A value"),
        lambda d: d.assign(2, Role.IGNORED),
        in_tab(tab),
    )
    open_table(app, write(content, "my data.csv"), *acts)
    app.set("epochs", 6).set("hold_out", 0.25).set("decay", 1)
    app.session.seek(app.session.experiment.clock.after(4))
    app.settle()
    pages = report(app, tmp_path)
    printed = repeated(pages)
    assert printed["settings"] == json.loads(json.dumps(app.settings.written()))
    assert printed["weights"] == app.settings.nested(app.frame.state.weights, app.data)
    for said in ("Columns that are not used: “d”", "6 rows are held out", "after step 4,"):
        assert said in words(pages)
    assert sum(len(page.images) for page in pages) >= 2


def test_a_report_at_the_start_is_of_the_end_and_says_what_weakens_it(
    app, write, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    open_table(app, write(table("<b>a,twin,kind", A, THREE, ["xyz"[k] for k in THREE]), "t.csv"))
    text = words(pages := report(app, tmp_path))
    printed = repeated(pages)
    assert f"after step {printed['steps']}," in text
    assert "--steps" not in text
    assert f"{24 - printed['wrong']} of 24 right" in text
    assert f"<b>a {np.mean(A):.4g} {np.std(A):.4g}" in text
    assert "read off “twin” alone" in text
    assert "too hopeful" in text


def test_edited_data_are_repeated_from_a_saved_file(app, write, tmp_path):
    open_table(app, write(TABLE, "t.csv")).add_row()
    text = words(report(app, tmp_path))
    assert "edited afterwards" in text
    assert "Save the experiment as “t, edited.chalk”" in text
    assert "t.csv --model" not in text


def test_a_report_is_light_in_the_dark_theme_and_leaves_the_theme(app, tmp_path):
    app.press("Ctrl+D")
    pictures = [each.image for page in report(app, tmp_path) for each in page.images]
    assert pictures
    assert all(np.median(np.asarray(each.convert("L"))) > 200 for each in pictures)
    assert app.window.grab().toImage().pixelColor(2, 300).lightness() < 60


def test_the_command_line_reports_on_a_file_and_on_a_table(
    command, write, tmp_path, monkeypatch, application
):
    monkeypatch.chdir(tmp_path)
    Perceptron().fit(X, Y).save("run.chalk")
    test = write("a,b,kind\n0,0,oak\n1,1,ash\n", "unseen.csv")
    for file, options in (
        (Path("run.chalk"), ["--set", "decay=1", "--set", 'derived=["x1*x2"]', "--test", test]),
        (
            write(TABLE, "t.csv"),
            ["--model", "som", "--set", "clusters=2", "--steps", 99, "--test", test],
        ),
    ):
        assert command("export", file, "r.pdf", "--report", *options)[0] == 0
        again = repeated(pypdf.PdfReader("r.pdf").pages)
        printed = command("run", file, *options)[1]
        assert (again["weights"], again["test"]) == (printed["weights"], printed["test"])


def test_show_hands_the_run_to_a_window_in_which_it_has_no_file(app, monkeypatch):
    started = []

    class Program:
        def __init__(self, arguments, stdin, **_options):
            started.append((arguments, stdin.read()))

        def wait(self):
            return 0

    model = Perceptron().fit(X, Y)
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "Popen", Program)
        model.show()
    ((arguments, content),) = started
    assert (Path(arguments[1]).name, arguments[2]) == ("main.py", "-")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    app.window.documents.open_standard_input()
    assert app.settle().frame.state.weights.tolist() == model.weights_.tolist()
    assert app.session.document.path is None


@pytest.mark.parametrize("name", ["or-learned", "moons", "som-lesson"])
def test_an_example_has_a_report_in_both_languages(application, name):
    for language in LANGUAGES:
        set_language(language)
        snapshot = EXAMPLES[name].open()
        snapshot = replace(snapshot, position=snapshot.experiment.clock.after(2))
        pages = pypdf.PdfReader(io.BytesIO(report_pdf(Subject.of(snapshot, "a.chalk")))).pages
        assert words(pages).endswith("neurochalk run a.chalk --steps 2")
