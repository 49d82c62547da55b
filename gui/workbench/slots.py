"""Keep the views in their three places: the centre, the blackboard's, and the small one."""

from functools import partial
from html import escape
from typing import Any

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from gui.exploring.view import Explore
from gui.plots.plane import DataPlane
from gui.results.score_texts import measures
from gui.results.view import Results
from gui.widgets.controls import (
    Combo,
    Part,
    SteadyLabel,
    announce,
    boxed,
    button,
    column,
    label,
    row,
)
from gui.widgets.theme import faded, look
from gui.widgets.view import AnyScene, PlotState, View
from gui.workbench.blackboard import Blackboard, chained_weight
from gui.workbench.cures import CureOffer
from gui.workbench.session import Session
from gui.workbench.steps import Steps
from gui.workbench.tab import Tab
from models.language import _
from models.perceptron import record
from models.run.diagnosis import Common
from models.run.timeline import Outcome

NOTICE_MS = 7000
MOST_ON_BOARD = 16  # A run on more samples than this ends on Results.


def _status(scene: AnyScene) -> list[str]:
    """Return the status as a headline and further sentences."""
    frame = scene.frame
    if not len(frame.experiment.data):
        return [_("No data."), _("Add samples with the tools below, or choose a data set.")]
    if scene.quiz and not scene.outcome:
        return [_("Quiz."), _("What would give an answer away is hidden.")]
    said = [each.sentence(scene.view.digits) for each in scene.diagnoses]
    if frame.test and scene.diagnoses[0].kind not in (Common.DIVERGED, Common.OVERFITS):
        said += [f"{_('Test rows')}: {score}." for score in measures(frame.test)[:1]]
    return said


def status_html(scene: AnyScene, linked: bool = False) -> str:
    headline, *details = map(escape, _status(scene))
    model = next((each.better_model for each in scene.diagnoses if each.better_model), None)
    if model and linked and (scene.outcome or not scene.quiz):
        words = _("Try a hidden layer").replace(" ", "&nbsp;")
        details.append(f'<a href="{model}">{words}&nbsp;→</a>')
    return " ".join([f"<b>{headline}</b>", *details])


class Slot(QFrame):
    """A slot is a card that holds one view at a time."""

    def __init__(self, *heading: Part) -> None:
        super().__init__()
        self.setObjectName("card")
        self.view: View[Any] | None = None
        self._content = column()
        self._holder = boxed(self._content)
        self._holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(column(*heading, self._holder, spacing=3, margin=10, stretch=len(heading)))
        self.dimmer = QFrame(self)  # It dims results that an edit has made stale.
        self.dimmer.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.dimmer.setStyleSheet(f"background: rgba{faded(look.colours.card, 0.6).getRgb()}")
        self.dimmer.hide()

    def release(self) -> None:
        view, self.view = self.view, None  # This goes first, as hiding may cause a redraw.
        if view:
            view.hide()

    def hold(self, view: View[Any], is_large: bool) -> None:
        self.view, view.is_large = view, is_large
        self._content.addWidget(view)

    def present(self, scene: AnyScene) -> None:
        if self.view:
            self.view.present(scene)
            self.view.show()
            self.dimmer.setGeometry(self._holder.geometry())
            self.dimmer.setVisible(scene.dimmed and self.view.key != "plane")


class Slots(QWidget):
    """This keeps the views where the view state says. The workbench lays out the three slots."""

    model_wanted = Signal(str)
    tables_wanted = Signal(
        object, object
    )  # It sends their names, and a menu's place or None to copy.

    def __init__(self, tab: Tab, session: Session, presenting: bool, bench: QWidget) -> None:
        super().__init__(bench)
        self.hide()
        self._tab, self._session, self._presenting, self._bench = tab, session, presenting, bench
        self._kinds = {kind.key: kind for kind in tab.views}
        self._home = tab.views[0].key
        self._arranged: object = None
        self._fresh = True
        self._told: AnyScene | None = None  # The status is about this scene.
        self._board_kept = False  # If so, the board stays although the run has ended.
        self.board = Blackboard()
        self._views: dict[str, View[Any]] = {"board": self._connected(self.board)}
        self.status = SteadyLabel("status")
        self.status.setAccessibleName(_("Status"))
        self.status.linkActivated.connect(self.model_wanted)
        self.cure = CureOffer(session, self._say_status)
        self._after_drag = QTimer(self, singleShot=True, interval=200)
        self._after_drag.timeout.connect(self._say_status)
        help = _("Put the data plane back")
        self.restore = button(_("Shrink"), partial(self._enlarge, self._home), help, "link")
        self.pages = Combo(_("Small view"), self._show_small, _("Choose the view below."), 11)
        self.pages.setObjectName("page")
        enlarger = partial(button, _("Enlarge"), help=_("Enlarge into the centre"), style="link")
        self.enlarge = enlarger(self._enlarge_side)
        self.enlarge_results = enlarger(partial(self._enlarge, Results.key))
        paging = boxed(row(self.pages, None, self.enlarge))
        self.centre = Slot(row(self.status, column(self.restore, None), stretch=0), self.cure)
        self.upper, self.side = Slot(), Slot(row(paging))
        self.all = self.centre, self.upper, self.side
        paging.setVisible(not presenting)
        options = self.board.options
        options.addSeparator()
        self.enlarge_board = options.addAction(_("Enlarge"), partial(self._enlarge, "board"))
        self.to_results = options.addAction(_("Results"), partial(self._keep_board, False))
        self.to_board = button(_(Blackboard.title), partial(self._keep_board, True), style="link")
        self._views[Results.key] = self._connected(results := Results())
        for each in (self.to_board, self.enlarge_results):
            results.corner.addWidget(each)
        self.notice = label(style="notice", wrap=True)
        self.notice.setParent(self.centre)
        self.notice.hide()
        self._notice_timer = QTimer(self, singleShot=True, interval=NOTICE_MS)
        self._notice_timer.timeout.connect(self.notice.hide)
        session.noticed.connect(self.tell)
        session.opened.connect(self._on_opened)

    def view(self, key: str) -> View[Any]:
        """Return the view with this key, which is made when it is first needed."""
        if key not in self._views:
            self._views[key] = self._connected(self._kinds[key]())
        return self._views[key]

    def handlings(self) -> dict[str, PlotState]:
        held = (slot.view for slot in self.all if slot.view)
        return {view.key: plot_state for view in held if (plot_state := view.plot_state())}

    def resume(self, handlings: dict[str, PlotState]) -> None:
        for key, plot_state in handlings.items():
            if plot_state.experiment is self._session.experiment:
                self.view(key).resume(plot_state)

    def _connected(self, view: View[Any]) -> View[Any]:
        view.setParent(self)
        view.interactive = not self._presenting
        view.pointed.connect(self._session.point)
        view.adjusted.connect(lambda changes: self._session.adjust(**changes))
        view.edited.connect(self._session.edit)
        view.sought.connect(self._session.seek)
        view.answered.connect(self._session.answer)
        view.pinned.connect(self._session.pin_another)
        view.drawn.connect(self._session.change_view)
        view.guessed.connect(self._session.guessed)
        view.refused.connect(self.tell)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(partial(self._want_tables, view))
        if view.key != Steps.key:  # That view copies its selected cells.
            within = Qt.ShortcutContext.WidgetWithChildrenShortcut
            copy = QShortcut(QKeySequence.StandardKey.Copy, view, context=within)
            copy.activated.connect(partial(self._want_tables, view, None))
        return view

    def copy_pointed(self) -> None:
        """Copy the table under the pointer. A click leaves the focus with the window."""
        for view in (slot.view for slot in self.all if slot.view and slot.underMouse()):
            self._want_tables(view, None)

    def _want_tables(self, view: View[Any], point: QPoint | None) -> None:
        if view.interactive and hasattr(view, "scene"):
            self.tables_wanted.emit(
                view.tables(), None if point is None else view.mapToGlobal(point)
            )

    def present(self, scene: AnyScene, legible: bool) -> None:
        """Show the scene. Text and the small view follow only the frames that are `legible`."""
        moved = self._arrange(scene)
        if self._presenting:
            self.upper.setVisible(scene.view.with_board)
            self.side.setVisible(scene.view.paired and not scene.quiz)
            for view in self._views.values():
                is_tried = view.key == self._home and scene.probe is not None
                view.interactive = is_tried or (scene.hands_on and view.key != "board")
        self.centre.present(scene)
        if legible or moved:
            self._say_status(scene)
            self.status.setEnabled(not scene.dimmed)
            self.upper.present(scene)
            self.side.present(scene)
        if self._fresh and not scene.stale:  # Text may take less room than it did before.
            self._fresh = False
            self.board.relax()
            self.cure.relax()
            for slot in self.all:
                for each in slot.findChildren(SteadyLabel):
                    each.relax()

    def _say_status(self, scene: AnyScene | None = None) -> None:
        if scene := scene or self._told:
            self._told = scene
            remark = escape(self.cure.follow(scene, self.status.held))
            self.status.say(f"{status_html(scene, linked=True)} {remark}".strip())
            if self.status.held:  # The button waits for the end of the drag.
                self._after_drag.start()

    def _arrange(self, scene: AnyScene) -> bool:
        """Put the views in their slots, and return whether any has changed its place."""
        keys = list(self._tab.views_for(scene.frame.experiment))
        allowed = [key for key in keys if self._kinds[key].quiz_safe or not scene.quiz]
        central = scene.view.central if scene.view.central in (*allowed, "board") else self._home
        upper = self._home if central == "board" else "board"
        placed = Results.key in (central, scene.view.side)
        is_small = len(scene.frame.learner.x) <= MOST_ON_BOARD and not scene.frame.test
        ended = not is_small and scene.outcome in (Outcome.CONVERGED, Outcome.FINISHED)
        self._board_kept &= ended
        on_offer = (
            ended
            and upper == "board"
            and not (placed or scene.quiz or scene.captioned)
            and scene.probe is None
            and chained_weight(scene) is None
            and not scene.view.layers.get(record.LAYER)  # The board has the weights as a sum.
        )
        self.to_results.setVisible(on_offer and self._board_kept)
        if on_offer and not self._board_kept:
            upper = Results.key
        small = [key for key in keys if key not in (central, upper)]
        lower = scene.view.side if scene.view.side in small else small[0]
        if (central, upper, lower, small) == self._arranged:
            return False
        self._arranged = central, upper, lower, small
        self.to_board.setVisible(upper == Results.key)
        self.enlarge_results.setVisible(upper == Results.key and not self._presenting)
        self.pages.offer([(key, _(self._kinds[key].title)) for key in small], lower)
        self.restore.setVisible(central != self._home and not self._presenting)
        self.enlarge_board.setVisible(central != "board" and not self._presenting)
        wanted = zip(self.all, map(self.view, (central, upper, lower)), strict=True)
        moves = [(slot, view) for slot, view in wanted if slot.view is not view]
        for slot, _view in moves:
            slot.release()
        for slot, view in moves:
            slot.hold(view, is_large=slot is self.centre or self._presenting)
        return True

    def tell(self, text: str) -> None:
        """Show a notice over the centre, or over the whole tab while a comparison hides that."""
        area = self.centre if self.centre.isVisibleTo(self._bench) else self._bench
        self.notice.setParent(area)
        self.notice.setText(text)
        width = area.width() - look.px(80)
        self.notice.resize(width, self.notice.heightForWidth(width))
        self.notice.move(look.px(40), area.height() - self.notice.height() - look.px(70))
        self.notice.show()
        self.notice.raise_()
        self._notice_timer.start()
        announce(self.notice, text)

    def _on_opened(self) -> None:
        self.notice.hide()
        self._fresh = True
        if isinstance(plane := self._views.get(self._home), DataPlane):
            plane.tools.reset()
            plane.redraw()

    def _keep_board(self, kept: bool) -> None:
        self._board_kept = kept
        self._session.adjust()

    def _show_small(self, key: str) -> None:
        self._session.adjust(side=key)

    def _enlarge(self, key: str) -> None:
        leaving = self.centre.view.key if self.centre.view else ""
        view = self._session.wanted.view
        side = view.side if {"board", Results.key} & {key, leaving} else leaving
        self._session.adjust(central=key, side=side)

    def explore(self) -> None:
        """Put Explore in the centre, or the data plane back."""
        is_open = self._session.wanted.view.central == Explore.key
        self._enlarge(self._home if is_open else Explore.key)

    def _enlarge_side(self) -> None:
        if self.side.view:
            self._enlarge(self.side.view.key)
