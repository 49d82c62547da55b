"""Every menu, as a table of its actions with their shortcuts. A new action is one more row."""

import operator
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMessageBox

from gui.export.exporter import COMPARISON
from gui.open_tabs import TABS, OpenTabs
from gui.shell.lecture_actions import lesson_items, marking_items, screen_items, slides_action
from gui.shell.licences import show_licences
from gui.shell.linux import install_launcher
from gui.shell.menus import SEPARATOR, Action, Item, Menu
from gui.shell.new_exercise import NewExercise
from gui.shell.preferences import TEXT_SCALES
from gui.shell.shell import Shell
from gui.widgets.controls import message_box
from gui.widgets.view import View
from gui.workbench.blackboard import Blackboard
from models.disk import readable
from models.examples import Example, examples_of
from models.export.tables import results_table, steps_table, unseen_table, weights_table
from models.homework.checking import can_check
from models.language import LANGUAGES, _
from models.run.clock import Stride


def menus_of(shell: Shell) -> list[Menu]:
    return [
        Menu(_("&File"), _file(shell)),
        Menu(_("&Edit"), _edit(shell)),
        Menu(_("&Run"), _run(shell)),
        Menu(_("E&xamples"), _examples(shell.tabs)),
        Menu(_("&Lessons"), lesson_items(shell), name="lessons"),
        Menu(_("&View"), _view(shell)),
        Menu(_("&Help"), _help(shell)),
    ]


def _file(shell: Shell) -> list[Item]:
    documents = shell.documents
    items: list[Item] = [
        Action(_("New"), shell.tabs.start_blank, ["Ctrl+N"]),
        Action(_("New exercise…"), partial(_new_exercise, shell), ["Ctrl+E"]),
        Action(_("Open…"), documents.choose_and_open, ["Ctrl+O"]),
        Menu(
            _("Open recent"),
            partial(_recent, shell),
            enabled=lambda: bool(shell.preferences.recent),
        ),
        Action(_("Open test rows…"), documents.open_test_rows),
        Action(_("Save"), documents.save, ["Ctrl+S"], in_table=True),
        Action(_("Save as…"), partial(documents.save, True), ["Ctrl+Shift+S"], in_table=True),
        Menu(_("Export"), _export(shell), name="export"),
        SEPARATOR,
    ]
    if sys.platform == "linux":
        items.append(Action(_("Add to the applications menu"), partial(_install, shell.tabs)))
    return [*items, Action(_("Quit"), shell.close, ["Ctrl+Q"])]


def _new_exercise(shell: Shell) -> None:
    shell.tabs.player.pause()
    NewExercise(shell.window(), shell.tabs).open()


def _recent(shell: Shell) -> list[Item]:
    """A file's folder is shown where its name alone would not tell it from another."""
    paths = shell.preferences.recent_files()
    names = [path.name for path in paths]
    items: list[Item] = []
    for path in paths:
        text = f"{path.name} – {path.parent}" if names.count(path.name) > 1 else path.name
        text = readable(text).replace("&", "&&").replace("\t", " ")
        items.append(Action(text, partial(shell.documents.open, path)))
    return [*items, SEPARATOR, Action(_("Clear the list"), shell.preferences.forget_all)]


def _install(tabs: OpenTabs) -> None:
    install_launcher()
    tabs.session.noticed.emit(_("Neurochalk is in the menu now, and opens .chalk files."))


def _export(shell: Shell) -> list[Item]:
    exporter, table = shell.exporter, shell.exporter.save_table
    return [
        Menu(_("Picture as PNG or SVG"), partial(_pages, shell, exporter.save_picture)),
        Menu(_("Picture to the clipboard"), partial(_pages, shell, exporter.copy_picture)),
        Menu(_("Animation as GIF"), partial(_views, shell, exporter.save_animation)),
        Action(
            _("Pictures at slide size"),
            exporter.toggle_slide_size,
            ticked=lambda: exporter.for_slides,
        ),
        slides_action(shell),
        SEPARATOR,
        Action(_("Steps as CSV…"), partial(table, steps_table, _("steps"), whole=True)),
        Action(_("Steps as LaTeX…"), exporter.save_latex),
        Action(_("Weights as CSV…"), partial(table, weights_table, _("weights"))),
        Action(_("Data and results as CSV…"), partial(table, results_table, _("results"))),
        Action(
            _("Test rows and results as CSV…"),
            partial(table, unseen_table, _("test")),
            enabled=lambda: bool(shell.tabs.session.experiment.data.test),
        ),
        Action(_("Python script…"), exporter.save_script),
        SEPARATOR,
        Action(_("Worksheet and key…"), exporter.save_worksheet),
        Action(
            _("Worksheets in several versions…"), partial(exporter.save_worksheet, several=True)
        ),
    ]


def _views(shell: Shell, act: Callable[[str], None]) -> list[Item]:
    experiment = shell.tabs.session.experiment
    kinds: list[type[View[Any]]] = [*shell.bench.tab.views, Blackboard]
    return [Action(_(k.title), partial(act, k.key)) for k in kinds if k.suits(experiment)]


def _pages(shell: Shell, act: Callable[[str], None]) -> list[Item]:
    """The views, and a comparison if there is one."""
    if shell.comparison.runs:
        return [Action(_("Comparison"), partial(act, COMPARISON)), *_views(shell, act)]
    return _views(shell, act)


def _edit(shell: Shell) -> list[Item]:
    tabs, undo = shell.tabs, shell.writer.undo

    def sending(model: str) -> Action:
        title = _(TABS[model].title)
        return Action(title, partial(tabs.send_data, model), enabled=lambda: tabs.model != model)

    return [
        Action(_("Undo"), undo.undo, ["Ctrl+Z"], lambda: undo.can_undo, in_table=True),
        Action(
            _("Redo"), undo.redo, ["Ctrl+Shift+Z", "Ctrl+Y"], lambda: undo.can_redo, in_table=True
        ),
        SEPARATOR,
        Action(_("Table…"), shell.edit_table, ["Ctrl+T"]),
        Menu(_("Send the data to"), [sending(model) for model in TABS]),
        Action(
            _("Remove the test rows"),
            partial(_remove_test_rows, tabs),
            enabled=lambda: bool(tabs.session.experiment.data.test),
        ),
    ]


def _remove_test_rows(tabs: OpenTabs) -> None:
    """Those that were held out go back to the training rows."""
    experiment = tabs.session.experiment
    tabs.session.edit(experiment.edited({"hold_out": 0}, replace(experiment.source, test=None)))


def _run(shell: Shell) -> list[Item]:
    runs, onwards, backwards = shell.comparison, ["Right", "PgDown"], ["Left", "PgUp"]
    if shell.presenting:  # clickers send any of the keys that slide programs take
        onwards += ["Down", "Return", "Enter"]
        backwards += ["Up", "Backspace"]
    return [
        Action(_("Next"), lambda: shell.mover.step(), onwards),
        Action(_("Back"), lambda: shell.mover.back(), backwards),
        Action(_("Play or pause"), lambda: shell.mover.toggle(), ["Space"]),
        Action(_("Go to the start"), lambda: shell.mover.to_start(), ["Home"]),
        Action(_("Run to the end"), lambda: shell.mover.to_end(), ["End"]),
        SEPARATOR,
        Action(_("Continue from here"), lambda: shell.tabs.session.continue_from_here()),
        SEPARATOR,
        Action(
            _("Predict, then reveal"), shell.toggle_quiz, ["Ctrl+R"], ticked=lambda: shell.quiz.on
        ),
        Action(
            _("Check my work"),
            partial(_check_my_work, shell),
            ["Ctrl+K"],
            enabled=lambda: can_check(shell.tabs.session.experiment),
        ),
        Action(
            _("Pin this run and compare"),
            shell.pin,
            ["Ctrl+P"],
            enabled=lambda: runs.can_pin or not runs.runs,
        ),
        Action(
            _("Stop comparing"), runs.end, enabled=lambda: bool(shell.tabs.session.wanted.pinned)
        ),
    ]


def _check_my_work(shell: Shell) -> None:
    if shell.quiz.on:
        shell.toggle_quiz()
    session = shell.tabs.session
    session.adjust(central="steps", checking=session.wanted.view.checking or "all")
    shell.bench.slots.view("steps").setFocus()


def _examples(tabs: OpenTabs) -> list[Item]:
    def show(example: Example) -> None:
        tabs.open(example.open())
        tabs.player.set_unit(Stride.PHASE)

    return [
        Menu(_(tab.title), [Action(_(e.title), partial(show, e)) for e in examples_of(model)])
        for model, tab in TABS.items()
    ]


def _escape(shell: Shell) -> None:
    """The pen is put down first."""
    if shell.nib:
        shell.bench.pen.pick(None)
    elif shell.presenting:
        shell.toggle_presenting()


def _view(shell: Shell) -> list[Item]:
    chosen, prefer = shell.preferences, shell.prefer
    larger = [scale for scale in TEXT_SCALES if scale > chosen.text_scale]
    smaller = [scale for scale in TEXT_SCALES if scale < chosen.text_scale]
    tabs = [
        Action(_(tab.title), partial(shell.tabs.switch, model), [f"Ctrl+{number}"])
        for number, (model, tab) in enumerate(TABS.items(), 1)
    ]
    languages = [
        Action(
            name, partial(prefer, language=code), ticked=partial(operator.eq, code, chosen.language)
        )
        for code, name in {"": _("As the system"), **LANGUAGES}.items()
    ]
    return [
        *tabs,
        SEPARATOR,
        Action(
            _("Matrix form"),
            lambda: shell.tabs.session.adjust(matrix=not shell.tabs.session.wanted.view.matrix),
            ["Ctrl+Shift+M" if sys.platform == "darwin" else "Ctrl+M"],  # ⌘M minimises the window
            ticked=lambda: shell.tabs.session.wanted.view.matrix,
        ),
        SEPARATOR,
        Action(_("Present"), shell.toggle_presenting, ["F5", "Shift+F5"]),
        Menu(_("Present on"), partial(screen_items, shell)),
        Menu(_("Pen and spotlight"), marking_items(shell)),
        Action(
            _("Put the pen down, or stop presenting"),
            partial(_escape, shell),
            ["Esc"],
            enabled=lambda: shell.presenting or shell.nib is not None,
        ),
        Action(
            _("Dark theme"),
            partial(prefer, dark=not chosen.dark),
            ["Ctrl+D"],
            ticked=lambda: chosen.dark,
        ),
        Action(
            _("Smooth motion"),
            partial(prefer, motion=not chosen.motion),
            ticked=lambda: chosen.motion,
        ),
        Action(
            _("Larger text"),
            lambda: prefer(text_scale=larger[0]),
            ["Ctrl++", "Ctrl+="],
            enabled=lambda: bool(larger),
        ),
        Action(
            _("Smaller text"),
            lambda: prefer(text_scale=smaller[-1]),
            ["Ctrl+-"],
            enabled=lambda: bool(smaller),
        ),
        Menu("Language · 언어", languages),  # to be found in either
    ]


def _help(shell: Shell) -> list[Item]:
    return [
        Action(_("About Neurochalk"), partial(_about, shell)),
        Action(_("Licences"), lambda: show_licences(shell.window())),
    ]


def _about(shell: Shell) -> None:
    text = _(
        "Neurochalk is a simulator for teaching the perceptron and the self-organizing map.\n\n"
        "Iris (Fisher), Wine (Forina and others) and Digits (Alpaydin and Kaynak) come from "
        "the UCI Machine Learning Repository. The fonts are DejaVu and NanumGothic.\n\n"
        "It is built with Qt through PySide6 (LGPL 3), pyqtgraph and numpy."
    )
    box = message_box(shell.window(), text)
    box.setIcon(QMessageBox.Icon.Information)
    box.exec()
    box.deleteLater()
