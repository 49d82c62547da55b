"""Each menu is a table of actions with their shortcuts. A new action is one more row."""

import sys
from dataclasses import replace
from functools import partial
from itertools import starmap
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMessageBox

from gui.exploring.view import Explore
from gui.export.kinds import COMPARISON, Slides
from gui.open_tabs import TABS, OpenTabs
from gui.shell.lecture_actions import (
    example_items,
    lesson_items,
    marking_items,
    screen_items,
)
from gui.shell.linux import install_launcher
from gui.shell.menus import SEPARATOR, Action, Item, Menu
from gui.shell.new_exercise import NewExercise
from gui.shell.preferences import TEXT_SCALES
from gui.widgets.controls import message_box, run_dialog
from models.disk import readable
from models.homework.checking import can_check
from models.language import LANGUAGES, _

if TYPE_CHECKING:
    from gui.shell.window import Window


def menus_of(window: "Window") -> list[Menu]:
    return [
        Menu(_("&File"), _file(window)),
        Menu(_("&Edit"), _edit(window)),
        Menu(_("&Run"), _run(window)),
        Menu(_("E&xamples"), example_items(window)),
        Menu(_("&Lessons"), lesson_items(window)),
        Menu(_("&View"), _view(window)),
        Menu(_("&Help"), _help(window)),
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
        Action(_("Export…"), partial(_export, window), ["Ctrl+Shift+E"]),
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


def _export(window: "Window") -> None:
    from gui.export.dialog import ExportDialog

    window.active_player.pause()
    exporter, lessons, view = window.exporter, window.lessons, window.bench.slots.centre.view
    centre = COMPARISON if window.comparison.runs else view.key if view else ""
    source = partial(exporter.source, lessons.lesson, lessons.index)
    if lessons.words_only:  # No view is on screen.
        exporter.kind = Slides
    ExportDialog(window, exporter, source, centre).open()


def _help(window: "Window") -> list[Item]:
    """List the Help menu. Its windows are loaded when they are first needed."""

    def manual() -> None:
        from gui.shell.topics import show_manual

        show_manual(window)

    def keys() -> None:
        from gui.shell.keys import KeySheet

        KeySheet(window, partial(_menus_while, window)).open()

    def licences() -> None:
        from gui.shell.licences import show_licences

        show_licences(window)

    return [
        Action(_("Manual"), manual, ["F1"], in_dialogs=True),
        Action(_("Keys"), keys, ["Ctrl+/"]),
        SEPARATOR,
        Action(_("About Neurochalk"), partial(_about, window)),
        Action(_("Licences"), licences),
    ]


def _menus_while(window: "Window", presenting: bool) -> list[Menu]:
    """Return the menus as they are while presenting, or while not."""
    actual, window.presenting = window.presenting, presenting
    try:
        return menus_of(window)
    finally:
        window.presenting = actual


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
        Action(_("Paste a picture or a table"), window.documents.paste),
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
    explorable = partial(Action, enabled=partial(_can_explore, window))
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
        Action(_("Quiz: predict, then reveal"), quiz.toggle, ["Ctrl+R"], ticked=lambda: quiz.on),
        checkable(_("Check my work"), partial(_check_my_work, window), ["Ctrl+K"]),
        explorable(_("Explore the settings"), lambda: window.bench.slots.explore(), ["Ctrl+J"]),
        pinnable(_("Pin this run and compare"), window.pin, ["Ctrl+P"]),
        Action(_("Stop comparing"), runs.end, enabled=lambda: bool(tabs.session.wanted.pinned)),
    ]


def _can_explore(window: "Window") -> bool:
    return not window.quiz.on and Explore.suits(window.tabs.session.experiment)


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
