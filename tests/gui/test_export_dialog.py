import csv
import io
import threading

import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QCheckBox, QPushButton

from gui.export import kinds as export_kinds
from gui.export.dialog import ExportDialog
from gui.widgets import progress
from gui.widgets.controls import Combo
from models.examples import EXAMPLES
from models.progress import Cancelled, report_progress
from models.storage import lesson
from tests.gui.driver import cells, choosing, wait_until
from tests.gui.exporting import choose, export, kinds
from tests.gui.inspection import clipped, english_words, missing_glyphs, visible
from tests.helpers import GATE, OR, experiment

ALWAYS = [
    "Picture", "Animation", "Steps", "Weights", "Data and results", "Tables and curves", "Report",
    "Python script", "Worksheets",
]  # fmt: skip


def rows(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"), newline="")))


def table_of(dialog):
    assert dialog.pane.table.isVisible()
    return [list(dialog.pane.table.content.columns), *cells(dialog.pane.table)]


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return image.size(), bytes(image.constBits())


def test_it_opens_on_the_central_view_and_the_preview_is_the_file(app, tmp_path):
    app.adjust(central="network")
    dialog = choose(app.settle())
    assert (dialog.heading.text(), dialog.view.currentText()) == ("Picture", "Network")
    shown = pixels(dialog.pane.picture.image)
    export(app, "Picture", choosing(tmp_path / "a"))
    assert pixels(QImage(str(tmp_path / "a.png"))) == shown
    assert not visible(app.window, ExportDialog)
    assert pixels(choose(app, "Picture", "Data").pane.picture.image) != shown


def test_it_remembers_the_last_choice_but_follows_a_new_central_view(app, tmp_path):
    export(app, "Picture", choosing(tmp_path / "a"), options=["Blackboard", "SVG", "Slide size"])
    assert "0.375" in (tmp_path / "a.svg").read_text("utf-8")
    dialog = choose(app)
    assert (dialog.view.currentText(), dialog.format.currentText()) == ("Blackboard", "SVG")
    assert dialog.for_slide.isChecked()
    choose(app, "Animation").reject()
    app.adjust(central="curves")
    dialog = choose(app.settle())
    assert (dialog.heading.text(), dialog.view.currentText()) == ("Animation", "Curves")
    assert choose(app, "Picture").pane.picture.image.size().toTuple() == (1920, 1080)


def test_only_what_applies_is_shown(app):
    dialog, shown = choose(app), {}
    assert kinds(dialog) == ALWAYS
    for kind in ALWAYS:
        choose(app, kind)
        controls = [each for of in (Combo, QCheckBox, QPushButton) for each in visible(dialog, of)]
        shown[kind] = {each.accessibleName() for each in controls} - {"Cancel"}
    assert shown == {
        "Picture": {"View to export", "Format", "Slide size", "Copy", "Save…"},
        "Animation": {"View to export", "Slide size", "Save…"},
        "Steps": {"Format", "Copy", "Save…"},
        "Weights": {"Copy", "Save…"},
        "Data and results": {"Copy", "Save…"},
        "Tables and curves": {"View to export", "Copy", "Save…"},
        "Report": {"Save…"},
        "Python script": {"Copy", "Save…"},
        "Worksheets": {"Versions", "Set up…"},
    }


@pytest.mark.parametrize("kind", ["Steps", "Weights", "Data and results", "Test rows and results"])
def test_a_tables_preview_is_the_files_first_rows_and_copy_is_all_of_it(app, tmp_path, kind):
    app.open(EXAMPLES["iris-setosa"].open().experiment.edited({"hold_out": 0.4, "rule": "online"}))
    app.press("End")
    shown = table_of(choose(app, kind))
    export(app, kind, choosing(tmp_path / "a"))
    saved = rows(tmp_path / "a.csv")
    assert shown == saved[:41] + [["⋮"] * len(row) for row in saved[41:42]]
    assert (len(saved) > 41) == (kind != "Weights")
    app.click(choose(app, kind).copy)
    assert [line.split("\t") for line in QApplication.clipboard().text().splitlines()] == saved


def test_names_with_quotes_and_line_breaks_stay_in_their_cells(app, write):
    data = {"x": GATE, "y": OR, "features": ['a,"b"', "<b>키\r\n\t=1"]}
    app.window.open(write({"format": 1, "model": "perceptron", "data": data}))
    assert table_of(choose(app.settle(), "Weights"))[0] == ["", "bias", 'a,"b"', "<b>키   =1"]


@pytest.mark.parametrize(
    ("kind", "options", "name"), [("Python script", [], "a.py"), ("Steps", ["LaTeX"], "a.tex")]
)
def test_a_texts_preview_is_the_files_first_lines(app, tmp_path, kind, options, name):
    app.open(EXAMPLES["xor-learned"].open().experiment.edited({"epochs": 30}))
    *shown, dots = choose(app, kind, *options).pane.text.toPlainText().split("\n")
    export(app, kind, choosing(tmp_path / "a"))
    saved = (tmp_path / name).read_text("utf-8")
    assert (dots, len(shown) > 40) == ("⋮", True)
    for line, whole in zip(shown, saved.split("\n"), strict=False):
        assert whole.startswith(line[:-1]) if line.endswith("…") else line == whole
    app.click(choose(app).copy)
    assert QApplication.clipboard().text() == saved


@pytest.mark.sample(0)
def test_an_animations_preview_is_its_first_frame(app, tmp_path):
    shown = choose(app.press("Right", "Right"), "Animation", "Weight space").pane.picture.image
    export(app, "Animation", choosing(tmp_path / "a"))
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.size, gif.n_frames > 13) == (shown.size().toTuple(), True)


def test_a_comparison_and_a_lesson_can_be_exported(app, tmp_path):
    app.press("Ctrl+P").set("learning_rate", 1)
    dialog = choose(app)
    assert dialog.view.currentText() == "Comparison"
    assert dialog.pane.picture.image.width() == 2160
    assert choose(app, "Animation").view.findText("Comparison") < 0
    dialog.reject()
    app.window.open(next(path for path in lesson.BUILT_IN if path.stem == "adaline"))
    dialog = choose(app.settle())  # Its first stage is a page of words.
    assert dialog.heading.text() == "The lesson as slides"
    assert dialog.pane.picture.image.size().toTuple() == (1920, 1080)
    export(app, None, choosing(tmp_path / "a"))
    assert "Learning rate 0.02" in " ".join(
        PdfReader(tmp_path / "a.pdf").pages[-1].extract_text().split()
    )


def test_keys_alone_copy_and_save(app, tmp_path):
    choose(app)
    app.press("Ctrl+C")
    assert QApplication.clipboard().image().width() == 1440
    choose(app)
    app.press("Down", "Down", "Tab", "Down")
    app.answering(choosing(tmp_path / "a")).press("Return")
    assert r"\begin{tabular}" in (tmp_path / "a.tex").read_text("utf-8")
    choose(app).copy.setFocus()
    app.press("Return")
    assert QApplication.clipboard().text().startswith(r"\documentclass")
    choose(app)
    assert not visible(app.press("Esc").window, ExportDialog)


def test_what_cannot_be_exported_says_why_in_the_preview(app):
    app.open(experiment("som", GATE, rows=1, columns=2, epochs=2501))
    dialog = choose(app, "Steps", "LaTeX")
    assert dialog.pane.error.isVisible()
    assert "at most 10,000 steps" in dialog.pane.error.text()
    assert not any(each.isEnabled() for each in (dialog.save, dialog.copy))
    assert choose(app, "Steps", "CSV").save.isEnabled()
    dialog.reject()
    app.window.tabs.start_blank()
    for kind in ("Steps", "Data and results", "Python script", "Worksheets"):
        assert choose(app.settle(), kind).pane.currentWidget().text() == "There are no data."


@pytest.mark.parametrize("key", ["Ctrl+R", "Ctrl+K"])
def test_a_preview_gives_no_answer_away(app, key):
    dialog = choose(app.press(key), "Steps")
    assert dialog.pane.currentWidget().text() == "What would give an answer away is hidden."
    assert dialog.save.isEnabled()
    assert choose(app, "Picture", "Data").pane.picture.isVisible()
    assert choose(app, "Picture", "Curves").pane.picture.isVisible() == (key == "Ctrl+K")


def test_a_slow_preview_holds_nothing_up_and_is_dropped_when_left(app, monkeypatch):
    dropped = threading.Event()

    def endless(self, steps):
        try:
            while not dropped.wait(0.001):
                report_progress(0)
        except Cancelled:
            dropped.set()
            raise

    monkeypatch.setattr(export_kinds.Weights, "write", endless)
    dialog = choose(app)
    try:
        dialog.list.setCurrentRow(ALWAYS.index("Weights"))
        wait_until(lambda: dialog.pane.message.isVisible())
        assert dialog.pane.message.text() == "Working…"
        assert len(table_of(choose(app, "Data and results"))) == 5
        wait_until(dropped.is_set, 10)
    finally:
        dropped.set()


def test_a_cancelled_export_leaves_no_file_and_the_dialog_stays(app, tmp_path, monkeypatch):
    def cancelled(parent, text):
        dialog = make(parent, text)
        dialog.cancel()
        return dialog

    make = progress.progress_dialog
    monkeypatch.setattr(progress, "progress_dialog", cancelled)
    monkeypatch.setattr(progress, "QUICK", 60)
    export(app, "Animation", choosing(tmp_path / "a"))
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
    assert visible(app.window, ExportDialog)


@pytest.mark.sample(1)
@pytest.mark.parametrize("language", ["en", "ko"])
def test_its_words_fit(app, language):
    app.window.prefer(language=language)
    dialog = choose(app.settle())
    dialog.resize(960, 600)
    for kind in kinds(dialog):
        choose(app, kind)
        assert (clipped(dialog), missing_glyphs(app.window)) == ([], set())
        assert language == "en" or english_words(app.window) <= {"numpy"}
