"""Break equations into lines as a book does: before an operator, and aligned on their signs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

# A bond says how firmly a word holds on to the word before it. The weakest gives way first.
NEW_FACT, RELATION, SUM, PRODUCT = range(4)
BRACKET = 2  # Each bracket around a word adds this to its bond.
WIDEST_HEAD = 0.4  # A left side that takes more than this share of the line is not aligned.
MOST_ALIGNED = 3  # More equations in one statement are a list, which is set flush left.

_JOINT = re.compile(r"(\s(?=[=≈←+−×/] )|(?<=,) |\N{EN SPACE})")


class Word(NamedTuple):
    text: str
    width: float
    bond: int
    is_sign: bool = False  # It starts with = or ≈.


class Row(NamedTuple):
    indent: float
    words: list[Word]


@lru_cache(maxsize=1024)
def joints(markup: str, depth: int) -> tuple[tuple[tuple[int | None, str], ...], int]:
    """Cut markup where a line may break, within `depth` brackets. Also return the depth after it.

    Each part comes with its bond, or with None if it continues the word before it.
    """
    parts: list[tuple[int | None, str]] = []
    for number, part in enumerate(_JOINT.split(markup)[::2]):
        own = PRODUCT if part.startswith(("×", "/")) else SUM
        if part.startswith(("=", "≈", "←")):
            own = PRODUCT if depth else RELATION
        if number or part:
            parts.append((own + BRACKET * depth if number else None, part))
        depth += sum(map(part.count, "([⦃")) - sum(map(part.count, ")]⦄"))
    return tuple(parts), depth


@dataclass
class LineBreaker:
    """Set the statements of one block. The widths are in any one unit."""

    room: float
    space: float
    hang: float  # A row that starts with an operator stands this far right of the signs.
    _column: float = 0  # The signs stand here.
    _heads: dict[int, float] = field(default_factory=dict)

    def rows(self, statements: Sequence[Sequence[Word]]) -> list[list[Row]]:
        heads = [self._heads_of(words) for words in statements]
        column = max((width for each in heads for width in each.values()), default=0)
        result = []
        for words, self._heads in zip(statements, heads, strict=True):
            self._column = column if 0 in self._heads else 0
            result.append(rows := [Row(self._indent(words, 0), [])])
            self._set(words, range(len(words)), rows)
        return result

    def _width(self, words: Sequence[Word]) -> float:
        return sum(word.width + self.space for word in words)

    def _heads_of(self, words: Sequence[Word]) -> dict[int, float]:
        """Return the width of each equation's left side, by the place where it starts."""
        heads: dict[int, float] = {}
        start: int | None = 0
        for place, word in enumerate(words):
            if word.bond == NEW_FACT:
                start = place
            elif word.is_sign and start is not None:
                if (width := self._width(words[start:place])) <= self.room * WIDEST_HEAD:
                    heads[start] = width
                start = None
        return heads if len(heads) <= MOST_ALIGNED else dict.fromkeys(heads, 0)

    def _indent(self, words: Sequence[Word], place: int) -> float:
        if place in self._heads:
            return max(self._column - self._heads[place], 0)
        if self._column:
            return self._column + self.hang * (not words[place].is_sign)
        return self.hang * (words[place].bond != RELATION or words[place].is_sign) if place else 0

    def _set(self, words: Sequence[Word], span: range, rows: list[Row]) -> None:
        """Add words to the last row, or to a new one, or else cut them at the weakest bonds."""
        own, indent = words[span.start : span.stop], self._indent(words, span.start)
        width, last = self._width(own) - self.space, rows[-1]
        if last.indent + self._width(last.words) + width <= self.room:
            last.words.extend(own)
            return
        inner = span[1:]
        if span.start in self._heads:  # A left side stays with its sign and what follows that.
            inner = range(next(i for i in inner if words[i].is_sign) + 1, span.stop)
        whole = indent + width <= self.room or not inner
        if last.words and (whole or (span.start in self._heads and own[0].bond == NEW_FACT)):
            rows.append(Row(indent, []))
        if whole:
            rows[-1].words.extend(own)
            return
        weakest = min(words[place].bond for place in inner)
        cuts = [span.start, *(i for i in inner if words[i].bond == weakest), span.stop]
        for start, stop in pairwise(cuts):
            self._set(words, range(start, stop), rows)
