"""The kinds of setting. The panel, validation, file and command line follow from a declaration."""

import json
import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeGuard, TypeVar

import msgspec

from ..data.dataset import Dataset, class_label, class_name
from ..errors import InputError, quoted
from ..language import _
from ..tables.numbers import typed_share
from ..working.markup import indexed, to_plain
from ..working.notation import LETTERS, Notation, typed_symbol

T = TypeVar("T")
Nested = tuple[Any, ...]  # numbers, or rows of them
Words = tuple[str, str]  # a label and its help, as some notation or coding has them


def _is_number(value: object) -> TypeGuard[float]:
    numeric = isinstance(value, int | float) and not isinstance(value, bool)
    return numeric and abs(value) <= sys.float_info.max  # type: ignore[arg-type]


@dataclass(frozen=True)
class Setting:
    label: str
    help: str
    basic: bool = field(default=False, kw_only=True)  # in view, not folded away
    # If this is given, the setting is in view only with such data, or where it is in use.
    in_view_with: Callable[[Dataset], bool] | None = field(default=None, kw_only=True)
    applies: Callable[[Any], bool] = field(default=lambda settings: True, kw_only=True)
    symbol: Callable[[Any], str] = field(default=lambda settings: "", kw_only=True)
    reworded: Callable[[Any], Words | None] = field(default=lambda settings: None, kw_only=True)
    changes_run: bool = field(default=True, kw_only=True)  # If not, it only reads the result.
    explored: tuple[float, ...] = field(default=(), kw_only=True)  # Explore tries these values.

    def _words(self, settings: object) -> Words:
        return self.reworded(settings) or (self.label, self.help)

    def title(self, settings: object) -> str:
        """Return the label, with its symbol in the notation of `settings`."""
        return f"{_(self._words(settings)[0])} {to_plain(indexed(self.symbol(settings)))}".strip()

    def explained(self, settings: object) -> str:
        return _(self._words(settings)[1])

    def read(self, value: object) -> object:
        """Return the value as settings hold it. Raises ValueError where it is not allowed."""
        raise NotImplementedError

    def allowed(self) -> str:
        raise NotImplementedError

    def write(self, value: Any) -> object:
        return value

    def checked(self, key: str, value: object) -> Any:
        try:
            return self.read(value)
        except ValueError:
            given = quoted(
                value
                if isinstance(value, str)
                else json.dumps(value, default=str, ensure_ascii=False)
            )
            message = _("{label} ({key}) must be {allowed}, not {value}.")
            raise InputError(
                message.format(label=_(self.label), key=key, allowed=self.allowed(), value=given)
            ) from None


@dataclass(frozen=True, kw_only=True)
class Number(Setting):
    low: float
    high: float = math.inf
    above_low: bool = False
    whole: bool = False
    share: bool = False  # it may also be typed as a percentage
    auto: Callable[[Any], float] | None = None  # what the word "auto" means, if it is allowed
    slider: tuple[float, ...] = ()  # the values a slider stops at

    def read(self, value: object) -> object:
        if self.auto and value == "auto":
            return value
        if self.share and isinstance(value, str):
            value = typed_share(value)
        if not _is_number(value) or not self.low <= value <= self.high:
            raise ValueError
        if (self.above_low and value == self.low) or (self.whole and value != int(value)):
            raise ValueError
        return int(value) if self.whole else float(value)

    def allowed(self) -> str:
        if self.whole:
            text = _("a whole number from {low:,} to {high:,}")
        elif not self.above_low:
            bounded = self.high < math.inf
            text = _("a number from {low} to {high}") if bounded else _("a number from {low} up")
        elif self.high == math.inf:
            text = _("a number above {low}")
        else:
            text = _("a number above {low} and at most {high}")
        text = text.format(low=self.low, high=self.high)
        return _("{number}, or auto").format(number=text) if self.auto else text


@dataclass(frozen=True, kw_only=True)
class Choice(Setting):
    options: Mapping[str, str]  # value → label

    def read(self, value: object) -> object:
        if not isinstance(value, str) or value not in self.options:
            raise ValueError
        return value

    def allowed(self) -> str:
        return _("one of: {options}").format(options=", ".join(self.options))


class Switch(Setting):
    def read(self, value: object) -> object:
        if not isinstance(value, bool):
            raise ValueError
        return value

    def allowed(self) -> str:
        return _("true or false")


@dataclass(frozen=True, kw_only=True)
class Numbers(Setting):
    most: int
    each: Number

    def read(self, value: object) -> object:
        if not isinstance(value, list | tuple) or not 1 <= len(value) <= self.most:
            raise ValueError
        return tuple(map(self.each.read, value))

    def allowed(self) -> str:
        text = _("a list of 1 to {most} numbers, each {allowed}")
        return text.format(most=self.most, allowed=self.each.allowed())


@dataclass(frozen=True, kw_only=True)
class Ticks(Setting):
    """Any of some names, in the order in which they were ticked."""

    names: tuple[str, ...]
    offered: Callable[[Any], Mapping[str, str]]  # the names that now apply, with their labels

    def read(self, value: object) -> object:
        if not isinstance(value, list | tuple) or any(name not in self.names for name in value):
            raise ValueError
        if len(set(value)) < len(value):
            raise ValueError
        return tuple(value)

    def allowed(self) -> str:
        return _("a list with any of these, once each: {names}").format(names=", ".join(self.names))


class ClassName(Setting):
    def read(self, value: object) -> object:
        if value is None:
            return None
        if isinstance(value, str) or _is_number(value):
            return class_name(value)
        raise ValueError

    def allowed(self) -> str:
        return _("one of the labels")

    def write(self, value: str | None) -> object:
        return None if value is None else class_label(value)


class ClassNames(Setting):
    def read(self, value: object) -> object:
        if value is None:
            return None
        listed = value if isinstance(value, list | tuple) else []
        if not listed or not all(isinstance(each, str) or _is_number(each) for each in listed):
            raise ValueError
        return tuple(map(class_name, listed))

    def allowed(self) -> str:
        return _("a list of labels")

    def write(self, value: tuple[str, ...] | None) -> object:
        return value and list(map(class_label, value))


@dataclass(frozen=True, kw_only=True)
class Weights(Choice):
    """Typed numbers, or a word for a way to choose them."""

    depths: tuple[int, ...]  # 1 for a list, 2 for a matrix, 3 for a list of matrices

    def read(self, value: object) -> object:
        if isinstance(value, str):
            return Choice.read(self, value)
        rows = isinstance(value, list | tuple) and value and not _is_number(value[0])
        return _nested(value, self.depths[-1 if rows else 0])

    def allowed(self) -> str:
        shapes = _("a list of numbers"), _("a list of rows of numbers"), _("a list of matrices")
        return _("{shape}, or {words}").format(
            shape=", ".join(shapes[depth - 1] for depth in self.depths), words=Choice.allowed(self)
        )


class Symbols(Choice):
    """The name of a textbook's notation, or the user's own symbols."""

    def read(self, value: object) -> object:
        if isinstance(value, str):
            return Choice.read(self, value)
        own = vars(value) if isinstance(value, Notation) else value
        if not isinstance(own, dict) or own.keys() - vars(Notation()).keys():
            raise ValueError
        notation = msgspec.convert(own, Notation)  # its errors are ValueErrors
        typed: dict[str, Any] = {key: typed_symbol(getattr(notation, key)) for key in LETTERS}
        return replace(
            Notation(),
            bias_place=notation.bias_place,
            delta=notation.delta,
            **{k: v for k, v in typed.items() if v},
        )

    def allowed(self) -> str:
        text = _("{names}; or short symbols in Latin or Greek letters for: {keys}")
        return text.format(names=Choice.allowed(self), keys=", ".join(LETTERS))

    def write(self, value: str | Notation) -> object:
        return value if isinstance(value, str) else dict(vars(value))


def _nested(value: object, depth: int) -> Any:
    if depth == 0 and _is_number(value):
        return float(value)
    if depth > 0 and isinstance(value, list | tuple):
        return tuple(_nested(part, depth - 1) for part in value)
    raise ValueError


def setting(default: T, declaration: Setting) -> T:
    return field(default=default, metadata={"setting": declaration})
