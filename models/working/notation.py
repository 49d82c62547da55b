"""The symbols of a textbook. They change how numbers are written, never the run."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ..numeric import Floats
from .markup import GREEK, Label, indexed
from .terms import DOT, Index, Sum, Term

LETTERS = "rate", "sum", "output", "target", "input", "weight", "bias"


@dataclass(frozen=True)
class Notation:
    """The symbols of one textbook. The model chooses any that is empty."""

    rate: str = ""
    sum: str = "a"
    output: str = ""
    target: str = ""
    input: str = "x"
    weight: str = "w"
    bias: str = ""  # empty: it is numbered like the other weights, and has the input 1
    bias_place: Literal["first", "last", "threshold"] = "first"  # a threshold is −w₀
    delta: Literal["o-t", "t-o"] = "o-t"


NOTATIONS = {
    "lesson": Notation(),
    "fausett": Notation("α", "y_in", "y", "t", bias="b", bias_place="last", delta="t-o"),
    "haykin": Notation("η", "v", "y", "d", bias="b", delta="t-o"),
    "hagan": Notation("α", "n", "a", "t", "p", bias="b", bias_place="last"),
    "zurada": Notation("c", "net", "o", "d", bias_place="last", delta="t-o"),
    "negnevitsky": Notation("α", "X", "Y", "Y_d", bias="θ", bias_place="threshold", delta="t-o"),
}


def typed_symbol(text: str) -> str:
    """Read eta or \\eta as η, and y_{in} as y_in. Raise ValueError if it cannot be typeset."""
    base, mark, index = re.sub(r"[\\{}\s]", "", text).replace("'", "′").partition("_")
    symbol = GREEK.get(base, base) + mark + index
    letter = f"[A-Za-zŷ{''.join(GREEK.values())}]"
    if symbol and not re.fullmatch(f"{letter}{{1,6}}′?(_[A-Za-z0-9]{{1,6}})?", symbol):
        raise ValueError
    return symbol


@dataclass(frozen=True)
class Inputs:
    """A unit's inputs and weights as a notation has them. Places count as in a file: bias first."""

    notation: Notation
    features: int
    has_bias: bool = True

    def __len__(self) -> int:
        return self.features + self.has_bias

    @cached_property
    def order(self) -> list[int]:
        places = list(range(len(self)))
        last = self.has_bias and self.notation.bias_place != "first"
        return places[1:] + places[:1] if last else places

    @cached_property
    def signs(self) -> Floats:
        """Return each input's sign. A threshold is the weight of the input −1."""
        signs = np.ones(len(self))
        if self.has_bias and self.notation.bias_place == "threshold":
            signs[0] = -1
        return signs

    @property
    def bias_symbol(self) -> str:
        """Return the bias's own symbol, or "" where it is written as one more weight."""
        threshold = self.notation.bias_place == "threshold"
        return (self.notation.bias or ("θ" if threshold else "")) if self.has_bias else ""

    def is_bias(self, place: Index) -> bool:
        return self.has_bias and isinstance(place, int) and place == 0

    def label(self, place: Index) -> Label:
        if isinstance(place, str):
            return place
        if self.is_bias(place):
            return 0 if self.notation.bias_place == "first" else self.features + 1
        return int(place) + 1 - self.has_bias

    def weight(self, place: Index, unit: Label = "") -> str:
        if self.is_bias(place) and self.bias_symbol:
            return indexed(self.bias_symbol, unit)
        return indexed(self.notation.weight, unit, self.label(place))

    def input(self, place: Index, sample: Label = "") -> str:
        return indexed(self.notation.input, sample, self.label(place))

    @property
    def general(self) -> list[Index]:
        """Return the places that each need a formula of their own."""
        return ["i", 0] if self.bias_symbol else ["i"]

    def weighted_sum(self, w: Callable[[Index], Term], x: Callable[[Index], Term]) -> Term:
        def product(i: Index) -> Term:
            return DOT(w(i), x(i))

        first = int(self.has_bias)
        if self.has_bias and not self.bias_symbol and self.notation.bias_place == "first":
            return Sum("i", f"_{{i=0}}^{{{self.features}}}", range(len(self)), product)
        features = Sum("i", f"_{{i=1}}^{{{self.features}}}", range(first, len(self)), product)
        if not self.has_bias:
            return features
        if self.notation.bias_place == "threshold":
            return features - w(0)
        return w(0) + features if self.notation.bias_place == "first" else features + w(0)

    def carrying(self, factor: Term, x: Callable[[Index], Term], place: Index) -> Term:
        """Multiply `factor` by the input at a place. A bias with its own symbol has no input."""
        if self.is_bias(place) and self.bias_symbol:
            return -factor if self.signs[0] < 0 else factor
        return DOT(factor, x(place))
