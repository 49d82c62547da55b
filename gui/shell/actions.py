"""Each menu is a table of actions with their shortcuts. A new action is one more row."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import starmap
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMessageBox

from gui.export.exporter import COMPARISON
from gui.open_tabs import TABS, OpenTabs
from gui.shell.lecture_actions import (
    example_items,
    lesson_items,
    marking_items,
    screen_items,
    slides_action,
)
from gui.shell.licences import show_licences
from gui.shell.linux import install_launcher
from gui.shell.menus import SEPARATOR, Action, Item, Menu
from gui.shell.new_exercise import NewExercise
from gui.shell.preferences import TEXT_SCALES
from gui.widgets.controls import message_box, run_dialog
from gui.workbench.blackboard import Blackboard
from models.disk import readable
from models.export.tables import results_table, steps_table, unseen_table, weights_table
from models.homework.checking import can_check
from models.language import LANGUAGES, _

if TYPE_CHECKING:
    from gui.shell.window import Window


def menus_of(window: "Window") -> list[Menu]:
    about = Action(_("About Neurochalk"), partial(_about, window))
    return [
        Menu(_("&File"), _file(window)),
        Menu(_("&Edit"), _edit(window)),
        Menu(_("&Run"), _run(window)),
        Menu(_("E&xamples"), example_items(window)),
        Menu(_("&Lessons"), lesson_items(window)),
        Menu(_("&View"), _view(window)),
        Menu(_("&Help"), [about, Action(_("Licences"), partial(show_licences, window))]),
    ]


def _file(window: "Window") -> list[Item]:
    documents, chosen = window.documents, window.preferences
    items: list[Item] = [
        Action(_("New"), window.tabs.start_blank, ["Ctrl+N"]),
        Action(_("New exercise…"), partial(_new_exercise, window), ["Ctrl+E"]),
        Action(_("Open…"), documents.choose_and_open, ["Ctrl+O"]),
        Menu(_("Open recent"), partial(_recent, window), enabled=lambda: bool(chosen.recent)),
        Action(_("Open test rows…"), documents.open_test_rows),
        Action(_("Save"), documents.save, ["Ctrl+S"], in_table=True),
        Action(_("Save as…"), partial(documents.save, True), ["Ctrl+Shift+S"], in_table=True),
        Menu(_("Export"), _export(window)),
        SEPARATOR,
    ]
    if sys.platform == "linux":
        items.append(Action(_("Add to the applications menu"), partial(_install, window.tabs)))
    return [*items, Action(_("Quit"), window.close, ["Ctrl+Q"])]


def _new_exercise(window: "Window") -> None:
    window.tabs.player.pause()
    NewExercise(window, window.tabs).open()


def _recent(window: "Window") -> list[Item]:
    """List the recent files. A file's folder is shown if another file has the same name."""
    paths = window.preferences.recent_files()
    names = [path.name for path in paths]
    items: list[Item] = []
    for path in paths:
        text = f"{path.name} – {path.parent}" if names.count(path.name) > 1 else path.name
        text = readable(text).replace("&", "&&").replace("\t", " ")
        items.append(Action(text, partial(window.documents.open, path)))
    return [*items, SEPARATOR, Action(_("Clear the list"), window.preferences.forget_all)]


def _install(tabs: OpenTabs) -> None:
    install_launcher()
    tabs.session.noticed.emit(_("Neurochalk is in the menu now, and opens .chalk files."))


def _export(window: "Window") -> list[Item]:
    exporter, table = window.exporter, window.exporter.save_table
    worksheet, slide_size = exporter.save_worksheet, exporter.toggle_slide_size
    with_test_rows = partial(Action, enabled=partial(_has_test_rows, window.tabs))
    return [
        Menu(_("Picture as PNG or SVG"), partial(_pages, window, exporter.save_picture)),
        Menu(_("Picture to the clipboard"), partial(_pages, window, exporter.copy_picture)),
        Menu(_("Animation as GIF"), partial(_views, window, exporter.save_animation)),
        Action(_("Pictures at slide size"), slide_size, ticked=lambda: exporter.for_slides),
        slides_action(window),
        SEPARATOR,
        Action(_("Steps as CSV…"), partial(table, steps_table, _("steps"), whole=True)),
        Action(_("Steps as LaTeX…"), exporter.save_latex),
        Action(_("Weights as CSV…"), partial(table, weights_table, _("weights"))),
        Action(_("Data and results as CSV…"), partial(table, results_table, _("results"))),
        with_test_rows(_("Test rows and results as CSV…"), partial(table, unseen_table, _("test"))),
        Action(_("Python script…"), exporter.save_script),
        SEPARATOR,
        Action(_("Worksheet and key…"), worksheet),
        Action(_("Worksheets in several versions…"), partial(worksheet, several=True)),
    ]


def _views(window: "Window", act: Callable[[str], None]) -> list[Item]:
    kinds = window.bench.tab.views_for(window.tabs.session.experiment)
    kinds[Blackboard.key] = Blackboard
    return [Action(_(kind.title), partial(act, key)) for key, kind in kinds.items()]


def _pages(window: "Window", act: Callable[[str], None]) -> list[Item]:
    """List the views, and the comparison if there is one."""
    comparison = Action(_("Comparison"), partial(act, COMPARISON))
    return [comparison, *_views(window, act)] if window.comparison.runs else _views(window, act)


def _edit(window: "Window") -> list[Item]:
    tabs, undo, redo_keys = window.tabs, window.writer.undo, ["Ctrl+Shift+Z", "Ctrl+Y"]
    with_test_rows = partial(Action, enabled=partial(_has_test_rows, tabs))

    def sending(model: str) -> Action:
        title = _(TABS[model].title)
        return Action(title, partial(tabs.send_data, model), enabled=lambda: tabs.model != model)

    return [
        Action(_("Undo"), undo.undo, ["Ctrl+Z"], lambda: undo.can_undo, in_table=True),
        Action(_("Redo"), undo.redo, redo_keys, lambda: undo.can_redo, in_table=True),
        SEPARATOR,
        Action(_("Table…"), window.edit_table, ["Ctrl+T"]),
        Menu(_("Send the data to"), [sending(model) for model in TABS]),
        with_test_rows(_("Remove the test rows"), partial(_remove_test_rows, tabs)),
    ]


def _has_test_rows(tabs: OpenTabs) -> bool:
    return bool(tabs.session.experiment.data.test)


def _remove_test_rows(tabs: OpenTabs) -> None:
    """Remove the test rows. Those that were held out go back to the training rows."""
    experiment = tabs.session.experiment
    tabs.session.edit(experiment.edited({"hold_out": 0}, replace(experiment.source, test=None)))


def _run(window: "Window") -> list[Item]:
    tabs, quiz, runs = window.tabs, window.quiz, window.comparison
    onwards, backwards = ["Right", "PgDown"], ["Left", "PgUp"]
    checkable = partial(Action, enabled=lambda: can_check(tabs.session.experiment))
    pinnable = partial(Action, enabled=lambda: runs.can_pin or not runs.runs)
    if window.presenting:  # Clickers send any of the keys that slide programs take.
        onwards += ["Down", "Return", "Enter"]
        backwards += ["Up", "Backspace"]
    return [
        Action(_("Next"), lambda: window.active_player.step(), onwards),
        Action(_("Back"), lambda: window.active_player.back(), backwards),
        Action(_("Play or pause"), lambda: window.active_player.toggle(), ["Space"]),
        Action(_("Go to the start"), lambda: window.active_player.to_start(), ["Home"]),
        Action(_("Run to the end"), lambda: window.active_player.to_end(), ["End"]),
        SEPARATOR,
        Action(_("Continue from here"), lambda: tabs.session.continue_from_here()),
        SEPARATOR,
        Action(_("Predict, then reveal"), quiz.toggle, ["Ctrl+R"], ticked=lambda: quiz.on),
        checkable(_("Check my work"), partial(_check_my_work, window), ["Ctrl+K"]),
        pinnable(_("Pin this run and compare"), window.pin, ["Ctrl+P"]),
        Action(_("Stop comparing"), runs.end, enabled=lambda: bool(tabs.session.wanted.pinned)),
    ]


def _check_my_work(window: "Window") -> None:
    if window.quiz.on:
        window.quiz.toggle()
    session = window.tabs.session
    session.adjust(central="steps", checking=session.wanted.view.checking or "all")
    window.bench.slots.view("steps").setFocus()


def _escape(window: "Window") -> None:
    """Put the pen down if one is in hand, and otherwise stop presenting."""
    if window.pen_tool:
        window.bench.pen.pick(None)
    elif window.presenting:
        window.toggle_presenting()


def _view(window: "Window") -> list[Item]:
    chosen = window.preferences
    larger = min((scale for scale in TEXT_SCALES if scale > chosen.text_scale), default=None)
    smaller = max((scale for scale in TEXT_SCALES if scale < chosen.text_scale), default=None)

    def switch(text: str, key: str, *keys: str) -> Action:
        on = getattr(chosen, key)
        return Action(text, partial(window.prefer, **{key: not on}), keys, ticked=lambda: on)

    def resize(text: str, scale: float | None, *keys: str) -> Action:
        return Action(text, partial(window.prefer, text_scale=scale), keys, lambda: bool(scale))

    def language(code: str, name: str) -> Action:
        choose = partial(window.prefer, language=code)
        return Action(name, choose, ticked=lambda: code == chosen.language)

    tabs = [
        Action(_(tab.title), partial(window.tabs.switch, model), [f"Ctrl+{number}"])
        for number, (model, tab) in enumerate(TABS.items(), 1)
    ]
    languages = [language("", _("As the system")), *starmap(language, LANGUAGES.items())]
    escapable = partial(Action, enabled=lambda: window.presenting or window.pen_tool is not None)
    return [
        *tabs,
        SEPARATOR,
        Action(
            _("Matrix form"),
            lambda: window.tabs.session.adjust(matrix=not window.tabs.session.wanted.view.matrix),
            ["Ctrl+Shift+M" if sys.platform == "darwin" else "Ctrl+M"],  # ⌘M minimises the window.
            ticked=lambda: window.tabs.session.wanted.view.matrix,
        ),
        SEPARATOR,
        Action(_("Present"), window.toggle_presenting, ["F5", "Shift+F5"]),
        Menu(_("Present on"), partial(screen_items, window)),
        Menu(_("Pen and spotlight"), marking_items(window)),
        escapable(_("Put the pen down, or stop presenting"), partial(_escape, window), ["Esc"]),
        switch(_("Dark theme"), "dark", "Ctrl+D"),
        switch(_("Smooth motion"), "motion"),
        resize(_("Larger text"), larger, "Ctrl++", "Ctrl+="),
        resize(_("Smaller text"), smaller, "Ctrl+-"),
        Menu("Language · 언어", languages),  # It can be found in either language.
    ]


def _about(window: "Window") -> None:
    text = _(
        "Neurochalk is a simulator for teaching the perceptron and the self-organizing map.\n\n"
        "Iris (Fisher), Wine (Forina and others) and Digits (Alpaydin and Kaynak) come from "
        "the UCI Machine Learning Repository. The fonts are DejaVu and NanumGothic.\n\n"
        "It is built with Qt through PySide6 (LGPL 3), pyqtgraph and numpy."
    )
    box = message_box(window, text)
    box.setIcon(QMessageBox.Icon.Information)
    run_dialog(box)
