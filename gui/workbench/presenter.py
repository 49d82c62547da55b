"""Give a presenter quick access to the layout, the pen, Try and the settings."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from gui.plots.pad import Pad
from gui.plots.tools import Tool, probe_at
from gui.widgets.controls import button, row
from gui.workbench.pen import Pen, PenTool
from gui.workbench.session import Session
from gui.workbench.slots import Slots
from gui.workbench.tab import Tab
from models.language import N_, _

LAYOUTS = {
    "alone": N_("One view"),
    "board": N_("One view and the blackboard"),
    "pair": N_("Two views"),
    "pair-board": N_("Two views and the blackboard"),
}


class PresenterTools(QWidget):
    def __init__(
        self, tab: Tab, session: Session, slots: Slots, pen: Pen, settings: QWidget
    ) -> None:
        super().__init__()
        self._tab, self._session, self._slots, self._pen = tab, session, slots, pen
        self._settings = settings
        self.pens = {
            tool: button(_(tool.value[0]), partial(pen.pick, tool), _(tool.value[1]), "tool")
            for tool in PenTool
        }
        self.trying = button(_("Try"), self.toggle_trying, _(Tool.TRY.value[1]), "tool")
        self.sliders = button(_("Settings"), self.toggle_settings, style="tool")
        self.layouts = button(_("Layout") + " ▾", None, style="tool", name=_("Layout"))
        self.layouts.setMenu(QMenu(self))
        self.layouts.menu().aboutToShow.connect(self._offer_layouts)
        switches = *self.pens.values(), self.trying, self.sliders
        for each in switches:
            each.setCheckable(True)
        self.setLayout(row(*switches, self.layouts, None, spacing=0))
        pen.changed.connect(self.refresh)
        session.redrawn.connect(self.refresh)

    @property
    def _is_trying(self) -> bool:
        view = self._session.wanted.view
        return view.probe is not None or view.central == Pad.key

    def refresh(self) -> None:
        scene = self._session.scene
        for tool, each in self.pens.items():
            each.setChecked(tool is self._pen.tool)
        self.trying.setChecked(self._is_trying)
        self.trying.setEnabled(bool(scene and not scene.quiz))
        self.sliders.setChecked(not self._settings.isHidden())

    def toggle_trying(self) -> None:
        """Start or stop trying an input. Starting brings up the data plane or the pad."""
        session = self._session
        view, data = session.wanted.view, session.experiment.source
        if self._is_trying or not session.scene or session.scene.quiz:
            session.adjust(probe=None)
            if view.central == Pad.key:
                session.adjust(central=view.side or "plane", side="")
            return
        self._pen.pick(None)
        if data.picture_side:
            session.adjust(central=Pad.key, side=view.central)
            return
        if not self._slots.view("plane").isVisible():
            session.adjust(central="plane", side=view.central)
        session.adjust(probe=probe_at(data, data.means()))

    def toggle_settings(self) -> None:
        self._settings.setVisible(self._settings.isHidden())
        self.refresh()

    def _offer_layouts(self) -> None:
        menu, view = self.layouts.menu(), self._session.wanted.view
        first, _upper, second = (slot.view.key if slot.view else "" for slot in self._slots.all)

        def offer(within: QMenu, text: str, ticked: bool, **changes: object) -> None:
            action = within.addAction(text, partial(self._session.adjust, **changes))
            action.setCheckable(True)
            action.setChecked(ticked)

        menu.clear()
        for layout, text in LAYOUTS.items():
            offer(menu, _(text), layout == view.layout, layout=layout)
        menu.addSeparator()
        left, right = menu.addMenu(_("First view")), menu.addMenu(_("Second view"))
        paired = {"alone": "pair", "board": "pair-board"}.get(view.layout, view.layout)
        for key, kind in self._tab.views_for(self._session.experiment).items():
            title, ticked = _(kind.title), key == second and paired == view.layout
            offer(left, title, key == first, central=key, side=first if key == second else second)
            if key != first:
                offer(right, title, ticked, side=key, layout=paired)
        offer(left, _("Blackboard"), first == "board", central="board")
