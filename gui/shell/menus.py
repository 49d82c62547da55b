"""The menu bar, which holds every action with its shortcut."""

import operator
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from gui.classroom.lesson_bar import ask_caption
from gui.open_tabs import TABS
from gui.shell.linux import install_launcher
from gui.shell.preferences import TEXT_SCALES
from gui.widgets.controls import ask, message_box
from gui.widgets.view import View
from gui.workbench.blackboard import Blackboard
from models.examples import Example, examples_of
from models.export.tables import results_table, steps_table, weights_table
from models.language import LANGUAGES, _
from models.run.clock import Stride
from models.storage.lesson import BUILT_IN, reworded, spoken

if TYPE_CHECKING:
    from gui.shell.window import Window


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window, self._tabs = window, window.tabs
        self._rules: dict[QAction, Callable[[], bool]] = {}
        self._ticks: dict[QAction, Callable[[], bool]] = {}
        self._menus: list[QMenu] = []
        for title, fill in (
            (_("&File"), self._file),
            (_("&Edit"), self._edit),
            (_("&Run"), self._run),
            (_("E&xamples"), self._examples),
            (_("&Lessons"), self._lessons),
            (_("&View"), self._view),
            (_("&Help"), self._help),
        ):
            self._menus.append(menu := window.menuBar().addMenu(title))
            fill(menu)
        self.refresh()

    def remove(self) -> None:
        self._window.menuBar().clear()
        for action in self._window.actions():
            self._window.removeAction(action)
        for menu in self._menus:
            menu.deleteLater()

    def refresh(self) -> None:
        for action, rule in self._rules.items():
            action.setEnabled(rule())
        for action, rule in self._ticks.items():
            action.setChecked(rule())

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        *keys: str,
        enabled: Callable[[], bool] | None = None,
        ticked: Callable[[], bool] | None = None,
    ) -> None:
        action = menu.addAction(text)
        action.triggered.connect(partial(self._window.perform, act))
        if keys:
            action.setShortcuts([QKeySequence(key) for key in keys])
            self._window.addAction(action)  # so that the keys work while the menu bar is hidden
        if enabled:
            self._rules[action] = enabled
        if ticked:
            action.setCheckable(True)
            self._ticks[action] = ticked

    def _file(self, menu: QMenu) -> None:
        add, documents = partial(self._add, menu), self._window.documents
        add(_("New"), self._tabs.start_blank, "Ctrl+N")
        add(_("Open…"), documents.choose_and_open, "Ctrl+O")
        add(_("Save"), documents.save, "Ctrl+S")
        add(_("Save as…"), partial(documents.save, elsewhere=True), "Ctrl+Shift+S")
        self.export = menu.addMenu(_("Export"))
        self._export(self.export)
        menu.addSeparator()
        if sys.platform == "linux":
            add(_("Add to the applications menu"), self._install)
        add(_("Quit"), self._window.close, "Ctrl+Q")

    def _install(self) -> None:
        install_launcher()
        self._tabs.session.noticed.emit(_("Neurochalk is in the menu now, and opens .chalk files."))

    def _export(self, menu: QMenu) -> None:
        add, exporter = partial(self._add, menu), self._window.exporter
        for title, act, whole_page in (
            (_("Picture as PNG or SVG"), exporter.save_picture, True),
            (_("Picture to the clipboard"), exporter.copy_picture, True),
            (_("Animation as GIF"), exporter.save_animation, False),
        ):
            views = menu.addMenu(title)
            views.aboutToShow.connect(partial(self._list_views, views, act, whole_page))
        menu.addSeparator()
        add(_("Steps as CSV…"), lambda: exporter.save_table(steps_table, _("steps"), whole=True))
        add(_("Weights as CSV…"), lambda: exporter.save_table(weights_table, _("weights")))
        add(_("Data and results as CSV…"), lambda: exporter.save_table(results_table, _("results")))
        add(_("Python script…"), exporter.save_script)
        menu.addSeparator()
        add(_("Worksheet and key…"), exporter.save_worksheet)
        add(_("Worksheets in several versions…"), partial(exporter.save_worksheet, several=True))

    def _list_views(self, menu: QMenu, act: Callable[[Any], None], whole_page: bool) -> None:
        menu.clear()
        bench, experiment = self._window.bench, self._tabs.session.experiment
        if bench.guest and whole_page:
            self._add(menu, _("Comparison"), partial(act, bench.guest))
        kinds: list[type[View[Any]]] = [*bench.tab.views, Blackboard]
        for kind in kinds:
            if kind.suits(experiment):
                self._add(menu, _(kind.title), partial(act, kind.key))

    def _edit(self, menu: QMenu) -> None:
        add, tabs = partial(self._add, menu), self._tabs
        add(
            _("Undo"),
            lambda: tabs.session.undo(),
            "Ctrl+Z",
            enabled=lambda: tabs.session.history.can_undo,
        )
        add(
            _("Redo"),
            lambda: tabs.session.redo(),
            "Ctrl+Shift+Z",
            "Ctrl+Y",
            enabled=lambda: tabs.session.history.can_redo,
        )
        menu.addSeparator()
        add(_("Table…"), self._window.edit_table, "Ctrl+T")
        send = menu.addMenu(_("Send the data to"))
        for model, tab in TABS.items():
            elsewhere = partial(self._is_behind, model)
            self._add(send, _(tab.title), partial(tabs.send_data, model), enabled=elsewhere)

    def _is_behind(self, model: str) -> bool:
        return self._tabs.model != model

    def _run(self, menu: QMenu) -> None:
        add, tabs, window = partial(self._add, menu), self._tabs, self._window
        add(_("Next"), lambda: window.mover.step(), "Right", "PgDown")
        add(_("Back"), lambda: window.mover.back(), "Left", "PgUp")
        add(_("Play or pause"), lambda: window.mover.toggle(), "Space")
        add(_("Go to the start"), lambda: window.mover.to_start(), "Home")
        add(_("Run to the end"), lambda: window.mover.to_end(), "End")
        menu.addSeparator()
        add(_("Continue from here"), lambda: tabs.session.continue_from_here())
        menu.addSeparator()
        add(_("Predict, then reveal"), window.toggle_quiz, "Ctrl+R", ticked=lambda: window.quiz.on)
        comparison = window.comparison
        add(_("Pin this run and compare"), window.pin, "Ctrl+P", enabled=lambda: comparison.can_pin)
        add(_("Stop comparing"), comparison.end, enabled=lambda: bool(comparison.runs))

    def _examples(self, menu: QMenu) -> None:
        for model, tab in TABS.items():
            menu.addSeparator()
            menu.addAction(_(tab.title)).setEnabled(False)
            for example in examples_of(model):
                self._add(menu, "    " + _(example.title), partial(self._open_example, example))

    def _open_example(self, example: Example) -> None:
        self._tabs.open(example.open())
        self._tabs.player.set_unit(Stride.PHASE)
        self._tabs.player.set_speed(example.speed)

    def _lessons(self, menu: QMenu) -> None:
        self.lessons, lessons, documents = menu, self._window.lessons, self._window.documents
        add = partial(self._add, menu)
        during = partial(add, enabled=lambda: lessons.lesson is not None)
        for title, path in zip(
            (_("The perceptron"), _("The self-organizing map")), BUILT_IN, strict=True
        ):
            add(title, partial(documents.open, path))
        add(_("Open a lesson…"), documents.choose_and_open)
        menu.addSeparator()
        during(_("Next stage"), partial(lessons.turn, 1), "Alt+Right")
        during(_("Previous stage"), partial(lessons.turn, -1), "Alt+Left")
        during(_("Back to the stage"), partial(lessons.turn, 0), "Alt+Home")
        during(_("End the lesson"), documents.end_lesson)
        menu.addSeparator()
        add(
            _("Add this state as a stage…"),
            lambda: lessons.add_stage(*ask_caption(self._window)),
            "Ctrl+L",
        )
        add(
            _("Let the stage run on to here"),
            lessons.run_on_to_here,
            enabled=lambda: lessons.on_path,
        )
        during(_("Edit the caption…"), self._edit_caption)
        add(
            _("Move the stage earlier"),
            lessons.move_stage_earlier,
            enabled=lambda: lessons.index > 0,
        )
        add(
            _("Remove the stage"),
            self._remove_stage,
            enabled=lambda: bool(lessons.lesson and lessons.lesson.stages[1:]),
        )
        during(_("Save the lesson…"), documents.save_lesson)

    def _remove_stage(self) -> None:
        lessons, text = self._window.lessons, _("The stage “{title}” cannot be brought back.")
        ask(self._window, text.format(title=spoken(lessons.stage.title)), _("Remove the stage"))
        lessons.remove_stage()

    def _edit_caption(self) -> None:
        lessons, stage = self._window.lessons, self._window.lessons.stage
        title, text = ask_caption(self._window, spoken(stage.title), spoken(stage.text))
        lessons.replace_stage(
            replace(stage, title=reworded(stage.title, title), text=reworded(stage.text, text))
        )

    def _view(self, menu: QMenu) -> None:
        add, window, chosen = partial(self._add, menu), self._window, self._window.preferences
        for number, (model, tab) in enumerate(TABS.items(), 1):
            add(_(tab.title), partial(self._tabs.switch, model), f"Ctrl+{number}")
        menu.addSeparator()
        add(_("Present"), window.toggle_presenting, "F5", *["Esc"] * window.presenting)
        add(
            _("Dark theme"),
            partial(window.prefer, dark=not chosen.dark),
            "Ctrl+D",
            ticked=lambda: chosen.dark,
        )
        larger = [scale for scale in TEXT_SCALES if scale > chosen.text_scale][:1]
        smaller = [scale for scale in TEXT_SCALES if scale < chosen.text_scale][-1:]
        add(
            _("Larger text"),
            lambda: window.prefer(text_scale=larger[0]),
            "Ctrl++",
            "Ctrl+=",
            enabled=lambda: bool(larger),
        )
        add(
            _("Smaller text"),
            lambda: window.prefer(text_scale=smaller[0]),
            "Ctrl+-",
            enabled=lambda: bool(smaller),
        )
        languages = menu.addMenu("Language · 언어")  # to be found in either
        for code, name in {"": _("As the system"), **LANGUAGES}.items():
            ticked = partial(operator.eq, code, chosen.language)
            self._add(languages, name, partial(window.prefer, language=code), ticked=ticked)

    def _help(self, menu: QMenu) -> None:
        self._add(menu, _("About Neurochalk"), self._about)

    def _about(self) -> None:
        text = _(
            "Neurochalk is a simulator for teaching the perceptron and the self-organizing map.\n\n"
            "Iris (Fisher), Wine (Forina and others) and Digits (Alpaydin and Kaynak) come from "
            "the UCI Machine Learning Repository. The fonts are DejaVu and NanumGothic.\n\n"
            "It is built with Qt through PySide6 (LGPL 3), pyqtgraph and numpy."
        )
        box = message_box(self._window, text)
        box.setIcon(QMessageBox.Icon.Information)
        box.exec()
        box.deleteLater()
