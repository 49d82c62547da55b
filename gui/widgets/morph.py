"""Let a picture glide between forms, such as flat and raised, or be held anywhere on the way."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPushButton, QWidget

from gui.widgets.controls import FlowLayout, Slider, button
from gui.widgets.theme import look
from gui.widgets.view import View

NOTCHES = 50  # The slider has this many from one stop to the next.
GLIDE_MS = 1300  # Going from one stop to the next takes this long.


class Morph(QWidget):
    """A slider with a button for each stop. It sets one field of the view state."""

    def __init__(
        self, view: View[Any], field: str, name: str, help: str, glides_in: bool = False
    ) -> None:
        """Make the slider. If it `glides_in`, a picture that appears starts at the first stop."""
        super().__init__()
        self._view, self._field = view, field
        self.place = 0.0
        self._first = 0.0 if glides_in else None
        self._wanted = self._first
        self.slider = Slider(name, 2, help)
        self.slider.setFixedWidth(look.px(110))
        self.slider.actionTriggered.connect(self._slid)
        self.stops: list[QPushButton] = []
        self._row = FlowLayout(self.slider)
        self.setLayout(self._row)
        self.glide = QVariantAnimation(self)
        self.glide.setEasingCurve(QEasingCurve.Type.InOutSine)
        self.glide.valueChanged.connect(view.redraw)

    def follow(self, titles: list[str]) -> float:
        """Offer these stops, and return the place to draw now. Stop n is at the place n.

        A small view has no room for the slider, and stays at the last stop.
        """
        view, last = self._view, len(titles) - 1
        chosen = getattr(view.scene.view, self._field) if view.is_large else None
        wanted = float(last if chosen is None else min(chosen, last))
        was, is_new, self._wanted = self._place(), wanted != self._wanted, wanted
        if is_new and was is not None:
            self.glide.stop()
            if look.moving and view.is_large and not (view.exported or self.slider.isSliderDown()):
                self.glide.setStartValue(was)
                self.glide.setEndValue(wanted)
                self.glide.setDuration(round(GLIDE_MS * abs(wanted - was)))
                self.glide.start()
        self.place = place = min(self._place() or 0.0, last)
        self._show(titles, place)
        return place

    @property
    def gliding(self) -> bool:
        return self.glide.state() == QVariantAnimation.State.Running

    def _place(self) -> float | None:
        return float(self.glide.currentValue()) if self.gliding else self._wanted

    def _show(self, titles: list[str], place: float) -> None:
        self.setVisible(self._view.is_large and not self._view.exported)
        for number in range(len(self.stops), len(titles)):
            self.stops.append(button("", partial(self._go, number), style="tool"))
            self.stops[-1].setCheckable(True)
            self._row.addWidget(self.stops[-1])
        for number, stop in enumerate(self.stops):
            stop.setVisible(number < len(titles))
            stop.setChecked(number == self._wanted)
        for stop, title in zip(self.stops, titles, strict=False):
            stop.setText(title)
            stop.setAccessibleName(title)
        self.slider.setMaximum(NOTCHES * (len(titles) - 1))
        self.slider.setPageStep(NOTCHES // 5)
        self.slider.setValue(round(NOTCHES * place))

    def _go(self, place: float) -> None:
        is_last = place * NOTCHES >= self.slider.maximum()
        self._view.adjust(**{self._field: None if is_last else float(place)})

    def _slid(self) -> None:
        self._go(self.slider.sliderPosition() / NOTCHES)

    def hideEvent(self, event: QHideEvent) -> None:
        self.glide.stop()
        self._wanted = self._first
