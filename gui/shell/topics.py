"""Find the part of the manual that is about what is on screen."""

import re
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtWidgets import QApplication, QWidget

from gui.classroom.lesson_editor import LessonEditor
from gui.data.editor import TableEditor
from gui.data.preview import Preview
from gui.data.section import DataSection
from gui.export.dialog import ExportDialog
from gui.export.worksheet_dialog import WorksheetDialog
from gui.manual.pages import DOCS, anchor_of, manual_pages
from gui.manual.reader import Reader
from gui.shell.keys import KeySheet
from gui.shell.new_exercise import NewExercise
from gui.shell.unsaved import UnsavedDialog
from gui.widgets.view import View
from gui.workbench.fields import Field
from gui.workbench.initial_weights import InitialWeights
from gui.workbench.own_symbols import SymbolsDialog
from gui.workbench.transport import Transport
from models.language import N_, _

if TYPE_CHECKING:
    from gui.shell.window import Window

# Each topic is a link, as the English pages would write it.
OF_WIDGETS: dict[type[QWidget], str] = {
    DataSection: "using.md#your-own-data",
    ExportDialog: "teaching.md#export",
    KeySheet: "using.md#moving-through-a-run",
    LessonEditor: "teaching.md#lessons",
    NewExercise: "homework.md#entering-an-exercise",
    Preview: "tables.md",
    SymbolsDialog: "mathematics.md#notation",
    TableEditor: "using.md#your-own-data",
    Transport: "using.md#moving-through-a-run",
    UnsavedDialog: "using.md#your-work",
    WorksheetDialog: "teaching.md#worksheets",
}
OF_NAMES = {"gallery": "using.md#the-gallery"}  # These widgets are known by their object names.
OF_STATES = {
    "quiz": "teaching.md#quiz",
    "check": "homework.md#check-my-work",
    "comparison": "teaching.md#compare",
    "presenting": "teaching.md#presenting",
    "lesson": "teaching.md#lessons",
}
OF_VIEWS = {"steps": "homework.md#the-steps-table", "board": "using.md#the-blackboard"}
OF_OTHER_VIEWS = "using.md#views"
OF_MODELS = {
    "perceptron": "mathematics.md#perceptron",
    "som": "mathematics.md#self-organizing-map",
    "mlp": "mathematics.md#hidden-layer",
}
# A setting that its model's section does not name is looked for in these, in turn.
OF_SHARED_SETTINGS = (
    "mathematics.md#schedules",
    "mathematics.md#notation",
    "mathematics.md#derived-inputs",
    "mathematics.md#test-rows",
    "mathematics.md#the-mathematics",
)


class Topic(NamedTuple):
    link: str
    word: str = ""  # It is marked in the section.
    translated: str = ""  # In a translated page, this is marked in its place.


def topic_of_setting(model: str, key: str) -> Topic:
    """Return the first section that names the setting, preferring one with a table row for it."""
    parts = re.split(r"^#+ (.*)$", (DOCS / "mathematics.md").read_text("utf-8"), flags=re.M)
    links = [f"mathematics.md#{anchor_of(heading)}" for heading in parts[1::2]]
    texts = dict(zip(links, parts[2::2], strict=True))
    for pattern in (rf"^\| [^|]*`{key}`", f"`{key}`"):
        for link in (OF_MODELS[model], *OF_SHARED_SETTINGS):
            if re.search(pattern, texts[link], re.M):
                return Topic(link, key, key)
    return Topic(OF_MODELS[model])


def _of_view(view: View[Any]) -> Topic:
    if view.key in OF_VIEWS:
        return Topic(OF_VIEWS[view.key])
    return Topic(OF_OTHER_VIEWS, view.title, _(view.title))


def _of_widget(widget: QWidget, window: "Window") -> Topic | None:
    panel, model = window.bench.panel, window.tabs.model
    if isinstance(widget, Field | InitialWeights):
        for key, field in (*panel.fields.items(), ("initial_weights", panel.weights)):
            if field is widget:
                return topic_of_setting(model, key)
    link = OF_WIDGETS.get(type(widget)) or OF_NAMES.get(widget.objectName())
    return Topic(link) if link else None


def topic_on_screen(window: "Window") -> Topic:
    """Return the topic of the focused control or its dialog, or else of the window's state."""
    widget = QApplication.focusWidget() or QApplication.activeWindow()
    view, wanted = window.bench.slots.centre.view, window.tabs.session.wanted
    while widget:
        if topic := _of_widget(widget, window):
            return topic
        view = widget if isinstance(widget, View) else view
        widget = widget.parentWidget()
    states = {
        "quiz": window.quiz.on,
        "check": wanted.view.checking and wanted.view.central == "steps",
        "comparison": window.comparison.runs,
        "presenting": window.presenting,
        "lesson": window.lessons.lesson,
    }
    if state := next((state for state, holds in states.items() if holds), None):
        return Topic(OF_STATES[state])
    return _of_view(view) if view else Topic(OF_OTHER_VIEWS)


def show_manual(window: "Window") -> None:
    active = QApplication.activeWindow()
    if isinstance(active, Reader) and active.objectName() == "Manual":
        return
    link, word, translated = topic_on_screen(window)
    reader = Reader.over(window, N_("Manual"), manual_pages)
    reader.search.clear()
    reader.appear()
    place = reader.place_of(link) or (0, 0)
    reader.go(place, translated if reader.pages[place[0]].english else word)
