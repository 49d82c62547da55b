"""An experiment at a position, as it is being looked at."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from msgspec import Meta

from ..working.digits import DIGITS, FEWEST_DIGITS, MOST_DIGITS
from ..working.focus import Focus, Index
from .clock import START, Position
from .experiment import Experiment
from .marks import Mark

Answers = Mapping[tuple[int, str], str]  # what a student has typed, by step and column
Place = Annotated[float, Meta(ge=0, le=100)]  # on a slider with numbered stops
Values = Annotated[tuple[float, ...], Meta(min_length=2, max_length=40)]
Share = Annotated[float, Meta(ge=0, le=1)]
Stroke = Annotated[tuple[tuple[Share, Share], ...], Meta(min_length=1)]
MOST_PINNED = 3


@dataclass(frozen=True)
class ViewState:
    """Choices that change what is shown and not the run. Views pass over any that do not fit."""

    central: str = "plane"
    side: str = ""
    axes: tuple[Index, Index, Index] | None = None  # chosen features; the third is for 3-D
    pca: bool = False
    layers: dict[str, bool] = field(default_factory=dict)  # those that were switched
    chosen: Focus | None = None
    unfolded: bool = False  # the blackboard shows the lines it would fold away
    matrix: bool = False  # and writes the step with vectors and matrices
    digits: Annotated[int, Meta(ge=FEWEST_DIGITS, le=MOST_DIGITS)] = DIGITS
    checking: Literal["", "all", "weights"] = ""  # what the Steps view has blanked
    unasked: tuple[str, ...] = ()  # groups of quantities that it then leaves out
    updates_only: bool = False  # the Steps view lists only the steps that update
    probe: tuple[float, ...] | None = None  # an input being tried, in the data's own units
    strokes: tuple[Stroke, ...] = ()  # on the pad, if that input was drawn
    pair: tuple[Index, Index] | None = None  # two of the perceptron's weights, or two hidden units
    weight_pair: tuple[Index, Index] | None = None  # the axes of the network's error surface
    map: str = "u-matrix"
    angles: tuple[Index, Index] = (148, 110)  # the 3-D view's turn and tilt, in degrees
    lift: Place | None = None  # from 0, flat, to 1, raised; None is the last stop
    bend: Place | None = None  # of Hidden space, from 0, the input plane; None is the last stop
    nudge: Annotated[float, Meta(ge=-1000, le=1000)] = 0  # of the chosen weight; only a try
    results: str = ""  # the table that the Results view shows
    cell: tuple[int, int] | None = None  # of its confusion matrix: a true and a predicted class
    chart: Index | None = None  # the one of the curves that has their whole view
    layout: Literal["alone", "board", "pair", "pair-board"] = "board"  # when it is presented
    marks: tuple[Mark, ...] = ()
    over: Annotated[tuple[str, ...], Meta(max_length=2)] = ()  # the settings that Explore varies
    outcome: str = ""  # what it measures
    values: dict[str, Values] = field(default_factory=dict)  # in place of those that it would try
    compared: str = ""  # the view in which pinned runs are compared

    @property
    def paired(self) -> bool:
        return self.layout in ("pair", "pair-board")

    @property
    def with_board(self) -> bool:
        return self.layout in ("board", "pair-board")

    @property
    def chose_axes(self) -> bool:
        """Return whether the user chose axes. Otherwise each sample is drawn on its true side."""
        return self.axes is not None or self.pca

    def for_other_data(self) -> "ViewState":
        """Reset the choices that are about particular samples, features or weights."""
        reset = "marks", "axes", "pca", "chosen", "probe", "pair", "cell", "checking", "unasked"
        return replace(
            self, **{name: getattr(ViewState, name) for name in (*reset, "weight_pair", "strokes")}
        )


@dataclass(frozen=True)
class Snapshot:
    experiment: Experiment
    position: Position = START
    view: ViewState = field(default_factory=ViewState)
    answers: Answers = field(default_factory=dict)
    pinned: tuple[Experiment, ...] = ()  # the runs that it is compared with
