"""Show the buttons and the timeline along the bottom of a tab."""

import math

from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from gui.widgets.controls import Combo, Slider, boxed, button, column, label, row
from gui.widgets.theme import look
from gui.widgets.view import AnyScene
from gui.workbench.player import AUTO, SPEEDS, Player
from gui.workbench.tab import Tab, phase_titles
from gui.workbench.timeline_bar import TimelineBar
from models.language import N_, _
from models.run.clock import START, Stride
from models.run.timeline import Outcome

SPEED_HELP = N_(
    "How fast Play goes. Auto, at the left end, starts slowly and then spends its time where the "
    "weights change."
)


def place_in_run(scene: AnyScene) -> str:
    """Return rich text, such as "Epoch 8 of 30 · sample 42 of 300"."""
    frame, summary, clock = scene.frame, scene.summary, scene.frame.learner.clock
    parts = [_("Epoch <b>{epoch:,}</b> of {limit:,}").format(epoch=frame.epoch, limit=clock.epochs)]
    if frame.position == START:
        parts = [f"<b>{_('Start')}</b>"]
    elif frame.experiment.settings.online:
        text = _("input <b>{turn:,}</b> of {count:,}")
        parts.append(text.format(turn=clock.turn(frame.position.step), count=clock.per_epoch))
    if summary.outcome is Outcome.CONVERGED and not (scene.quiz or scene.outcome):
        parts.append(_("converges in epoch {epoch:,}").format(epoch=clock.epoch(summary.end.step)))
    return " · ".join(parts)


class Transport(QFrame):
    def __init__(self, tab: Tab, player: Player, tools: QWidget | None) -> None:
        """Make the bar. A presenter's `tools` take the place of the unit and the speed."""
        super().__init__()
        self.setObjectName("card")
        self._tab, self._player, self._session = tab, player, player.session
        self._presenting = tools is not None
        self.start = button("|◀", player.to_start, _("Go to the start (Home)"), name=_("Start"))
        self.back = button("◀", player.back, _("Go back (←)"), name=_("Back"))
        self.next = button("", player.step, _("Go on (→)"), "primary", _("Next"))
        self.play = button(_("Play"), player.toggle, _("Play or pause (Space)"))
        self.end = button("▶|", player.to_end, _("Run to the end (End)"), name=_("End"))
        buttons = self.start, self.back, self.next, self.play, self.end
        for each, width in zip(buttons, (38, 38, 196, 74, 38), strict=True):
            each.setFixedSize(look.px(width), look.px(26 if tools else 32))
        self.unit = Combo(_("Step by"), player.set_unit, _("How far Next and Back go."), 5)
        self.unit.setObjectName("tool")
        self.speed = Slider(_("Speed"), len(SPEEDS), _(SPEED_HELP))
        self.speed.valueChanged.connect(lambda stop: player.set_speed(SPEEDS[stop]))
        self._speed_label = label(style="muted")
        self._speed_label.setFixedWidth(look.px(66))
        self.place = label(rich=True)
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.bar = TimelineBar(to_limit=tools is not None)
        self.bar.scrubbed.connect(player.go_to)
        unit, speed = label(_("Step by"), "muted"), label(_("Speed"), "muted")
        self._pace = boxed(row(speed, self.speed, self._speed_label))
        options = boxed(row(unit, self.unit, self._pace, stretch=2))
        policy = self._pace.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._pace.setSizePolicy(policy)
        self.measure = label(_(tab.error), "muted")
        left = column(row(*buttons), options, *filter(None, [tools]), spacing=3 if tools else 5)
        right = column(row(self.place, self.measure, stretch=0), self.bar, spacing=2)
        self.setLayout(row(left, right, spacing=18, margin=5 if tools else 8, stretch=1))
        options.setVisible(tools is None)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        player.changed.connect(self._show_player)
        self._session.changed.connect(self._show_player)
        self._show_player()

    def present(self, scene: AnyScene, legible: bool) -> None:
        """Show the scene. The words follow only the frames that are `legible`."""
        self.bar.present(scene)
        if not legible:
            return
        self.place.setText(place_in_run(scene))
        self.measure.setText(self._tab.error_name(scene))
        for each in (self.play, self.unit, self.speed):
            each.setEnabled(not scene.quiz)
        self._show_buttons(scene)

    def _show_buttons(self, scene: AnyScene) -> None:
        ended = bool(scene.outcome)
        guided = next(filter(None, (guide.next_words() for guide in self._player.guides)), None)
        why_not = _("The run has ended") if len(scene.frame.learner.x) else _("No data yet")
        self.next.setText(guided or (why_not if ended else self._next_text(scene)))
        self.next.setEnabled(bool(guided) or not ended)
        self.end.setEnabled(not ended)
        self.start.setEnabled(begun := scene.frame.position != START)
        self._pace.setVisible(begun or self._player.speed != AUTO)
        self.back.setEnabled(begun or self._presenting)  # It may lead to the stage before.

    def _next_text(self, scene: AnyScene) -> str:
        frame, online = scene.frame, scene.frame.experiment.settings.online
        unit = Stride.PHASE if scene.quiz else self._player.unit
        if unit is not Stride.PHASE:
            return _("Next sample ▶") if unit is Stride.STEP and online else _("Next epoch ▶")
        phase = frame.upcoming.position.phase if frame.upcoming else frame.next_phase
        name = phase_titles(frame.experiment)[phase - 1]
        return _("Next: {phase} ▶").format(phase=name[0].lower() + name[1:])

    def _show_player(self) -> None:
        player, online = self._player, self._session.experiment.settings.online
        self.play.setText(_("Pause") if player.playing else _("Play"))
        step = _("sample") if online else _("step")
        units = {Stride.PHASE: _("phase"), Stride.STEP: step, Stride.EPOCH: _("epoch")}
        self.unit.offer(units.items(), player.unit)
        self.speed.setValue(SPEEDS.index(player.speed))
        text = {AUTO: _("Auto"), math.inf: _("flat out")}.get(player.speed, _("{speed:g} / s"))
        self._speed_label.setText(text.format(speed=player.speed))
        if self._session.scene:
            self._show_buttons(self._session.scene)
