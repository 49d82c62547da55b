"""A column of a table, and the one kind that it is of."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..data.dataset import class_name
from ..language import N_, _
from ..numeric import Floats, Mask
from .numbers import GAPS, is_gap, is_number

MOST_NUMERIC_CLASSES = 12
MOST_TEXT_CLASSES = 100
STRAY_SHARE = 0.05  # words that are rarer than this among numbers are slips

TRUTH = {"true": 1.0, "false": 0.0, "wahr": 1.0, "falsch": 0.0, "vrai": 1.0, "faux": 0.0}
YES = {"yes", "y", "true", "t", "wahr", "vrai", "ja", "oui", "o", "pass", "positive", "+"}
YES |= {"예", "네", "참", "유", "있음", "합격", "양성"}
NO = {"no", "n", "false", "f", "falsch", "faux", "nein", "non", "x", "fail", "negative", "-"}
NO |= {"아니오", "아니요", "거짓", "무", "없음", "불합격", "음성"}

INPUT = re.compile(r"x_?\d*", re.IGNORECASE)
_ID = re.compile(
    r"(?i:(.*[\W_])?(id|no|nr|index|idx|code|number)\.?|#|row(\W?(names?|num(ber)?))?|obs"
    r"|unnamed: 0|(user|customer|student|patient|passenger)id)"
    r"|.*[a-z]I[dD]|.*(번호|코드)|순번|연번|학번"
)
_SPLIT = re.compile(
    r"(?i)((is|in)[\W_]?)?(train(ing)?|hold[\W_]?out)([\W_]?(set|flag))?|split|fold"
    r"|(is|in)[\W_]?(test|val(id(ation)?)?)|test[\W_]?(set|flag)|(학습|훈련|테스트|검증)용"
)
_PARTS = re.compile(r"(?i)(train|test)(ing)?|val(id(ation)?)?|dev|훈련|학습|검증|테스트")
_WRITTEN_DATE = re.compile(r"\d{4}[-/.] ?\d\d?[-/.] ?\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}")
_DATE = r"(.*[\W_])?(date|datum|day|time|datetime|timestamp)|date[\W_].*|.*(날짜|일자|일시)"
_CALENDAR = (  # Each name comes with the lowest and the highest number that it can mean.
    ("year|yr|jahr|연도|년도|년", 1000, 2200),
    ("month|monat|월", 1, 12),
    ("day|일", 1, 31),
    ("hour|시", 0, 24),
    (_DATE, 20_000, 70_000),  # as a spreadsheet counts days
    (_DATE, 190_001, 1e14),  # 202403, 20240301, or seconds since 1970
)


class Kind(StrEnum):
    NUMBER = N_("numbers")
    YES_NO = N_("yes or no")
    CATEGORY = N_("categories")
    NAME = N_("names or codes")
    ID = N_("ids")
    DATE = N_("dates")
    SPLIT = N_("a flag for training or test rows")


def label_key(text: str, keeps_case: bool = False) -> str:
    """Return a key that ignores spaces, a closing full stop and, as a rule, case."""
    text = unicodedata.normalize("NFKC", text)
    return "".join((text if keeps_case else text.casefold()).split()).rstrip(".")


def yes_of(values: Sequence[str]) -> str | None:
    """Return the value that means yes, if the values are a yes and a no."""
    yes = [value for value in values if label_key(value) in YES]
    paired = len(values) == 2 and yes and any(label_key(value) in NO for value in values)
    return yes[0] if paired else None


@dataclass(frozen=True, eq=False)
class Column:
    header: str  # may be empty
    place: int  # from 1
    cells: Sequence[str]
    numbers: Floats  # NaN for gaps and words; TRUE is 1 and FALSE is 0
    disputed: int | None  # a row whose value depends on a decimal mark that nothing settles
    incidental: Kind | None = None  # ID or DATE, for numbers that measure nothing
    gap_codes: tuple[str, ...] = ()  # such as −999, where it is taken for a gap
    gap_cells: frozenset[str] = frozenset()  # the same, as the cells spell them
    suspects: tuple[
        str, ...
    ] = ()  # values that may be such codes, whether or not they are taken so
    keeps_na: bool = False  # NA is a word here
    keeps_case: bool = False

    @property
    def name(self) -> str:
        return self.header or _("column {number}").format(number=self.place)

    @cached_property
    def kind(self) -> Kind:
        if _SPLIT.fullmatch(self.header) and 1 < len(self.values) <= 10 and self.is_whole:
            return Kind.SPLIT
        if self.is_numeric:
            if set(self.distinct[:3].tolist()) in ({0}, {1}, {0, 1}, {-1, 1}):
                return Kind.YES_NO
            return self.incidental or Kind.NUMBER
        if yes_of(self.values):
            return Kind.YES_NO
        if not self._repeats(len(self.values), MOST_TEXT_CLASSES):
            return Kind.NAME
        if self.values and all(map(_PARTS.fullmatch, self.values)):
            return Kind.SPLIT
        is_date = self.values and all(map(_WRITTEN_DATE.match, self.values))
        return Kind.DATE if is_date else Kind.CATEGORY

    def _is_gap(self, cell: str) -> bool:
        if cell in self.gap_cells:
            return True
        if self.is_numeric:
            return is_gap(cell)
        return cell.casefold() in GAPS and not (self.keeps_na and cell.casefold() == "na")

    @cached_property
    def words(self) -> Mask:
        """Mark the cells that are neither numbers nor gaps."""
        words = np.isnan(self.numbers)
        cells = (self.cells[i] for i in np.flatnonzero(words).tolist())
        words[words] = [not (is_gap(cell) or cell in self.gap_cells) for cell in cells]
        return words

    @cached_property
    def distinct(self) -> Floats:
        return np.unique(self.numbers[~np.isnan(self.numbers)])

    @cached_property
    def is_numeric(self) -> bool:
        """Return whether the column holds numbers, and any words among them are mistakes."""
        numbers = np.count_nonzero(~np.isnan(self.numbers))
        if not numbers:
            return False
        cells = (self.cells[i] for i in np.flatnonzero(self.words).tolist())
        words = Counter(cell for cell in cells if not is_number(cell))  # not those in another unit
        count = words.total()
        if count > numbers + np.count_nonzero(self.words) - count:
            return False
        if count < max(2, STRAY_SHARE * len(self.cells)) or not self.is_whole:
            return True
        codes = 2 * sum(bool(re.search(r"[^\W\d].*\d|\d[^\W\d]", w)) for w in words) > len(words)
        grades = len(self.distinct) + len(words) <= MOST_NUMERIC_CLASSES and min(words.values()) > 1
        return not (codes or grades)  # such as B 207 among 4410, or “more” among 2 and 4

    @cached_property
    def labels(self) -> list[str | None]:
        """Return each cell's class, or None for a gap. Spaces, and mostly case, do not count."""
        spellings: dict[str, str] = {}
        classes: dict[str, str | None] = {}
        numbers = dict(zip(self.cells, self.numbers.tolist(), strict=True))
        for cell, _count in Counter(self.cells).most_common():
            if self.is_numeric and not np.isnan(numbers[cell]) and not cell.isalpha():
                classes[cell] = class_name(numbers[cell])
            elif self._is_gap(cell):
                classes[cell] = None
            else:
                key = label_key(cell, self.keeps_case)
                classes[cell] = spellings.setdefault(key, " ".join(cell.split()))
        return [classes[cell] for cell in self.cells]

    @cached_property
    def values(self) -> list[str]:
        """Return the different labels, in an order that does not depend on the rows' order."""
        return sorted(sorted({label for label in self.labels if label is not None}), key=label_key)

    @cached_property
    def places(self) -> Floats:
        """Return each cell's place among the `values`, or NaN for a gap."""
        places: dict[str | None, float] = {value: i for i, value in enumerate(self.values)}
        return np.array([places.get(label, np.nan) for label in self.labels], dtype=float)

    @cached_property
    def gaps(self) -> Mask:
        if self.is_numeric:
            return np.isnan(self.numbers) & ~self.words
        return np.array([label is None for label in self.labels])

    @cached_property
    def holds_classes(self) -> bool:
        if not self.is_numeric:
            return self.kind is not Kind.NAME and len(self.values) > 1
        most = MOST_NUMERIC_CLASSES if self.is_whole else min(len(self.cells) // 10, 3)
        if (np.abs(self.distinct) > 9).any():  # then a chance repeat in a short table is not enough
            most = min(most, len(self.cells) // 2)
        return len(self.distinct) > 1 and self._repeats(len(self.distinct), most)

    @property
    def marked(self) -> list[str]:
        """Return the words that get a 0/1 feature. Of two words, only the yes or the last does."""
        return [yes_of(self.values) or self.values[1]] if len(self.values) == 2 else self.values

    def features(self, name: str) -> dict[str, Floats]:
        """Return the features by name. A word's is “column=word”, which another table can match."""
        if self.is_numeric:
            return {name: self.numbers}
        marked = set(self.marked)
        return {
            f"{name}={word}": np.where(self.gaps, np.nan, self.places == place)
            for place, word in enumerate(self.values)
            if word in marked
        }

    @property
    def counts_rows(self) -> bool:
        """Tell whether the numbers count the rows. A rank may repeat the one above, for a tie."""
        first, is_tie = self.numbers[0], np.diff(self.numbers, prepend=np.nan) == 0
        counts = self.numbers == first + np.arange(len(self.numbers))
        return first in (0, 1) and bool((counts | is_tie).all() and is_tie.mean() <= 0.25)

    @property
    def is_called_id(self) -> bool:
        return bool(_ID.fullmatch(self.header))

    @property
    def is_surely_id(self) -> bool:
        """Tell a count of the rows, or a patient's id, from what may be a dose or a price index."""
        is_measure = re.search(r"(?i)[\W_](index|number)$", self.header)
        if self.counts_rows:
            return self.is_called_id or not self.header
        return self.is_called_id and not is_measure

    @property
    def has_serial_numbers(self) -> bool:
        """Amounts tend to be round. Serial numbers are long, all differ, and end in any digit."""
        values = self.distinct
        if self.header or not self.is_whole or not len(values) > 0.8 * len(self.cells) > 3:
            return False
        return bool(values[len(values) // 2] >= 10_000 and np.mean(values % 10 == 0) <= 0.5)

    @property
    def is_calendar(self) -> bool:
        """Tell whether the header and the numbers are those of a date, or of a part of one."""
        return self.is_numeric and any(
            re.fullmatch(name, self.header, re.IGNORECASE)
            and low <= self.distinct[0] <= self.distinct[-1] <= high
            and (self.is_whole or high > 10_000)
            for name, low, high in _CALENDAR
        )

    @property
    def is_whole(self) -> bool:
        return not (self.distinct % 1).any()

    def _repeats(self, count: int, most: int) -> bool:
        rows = len(self.cells)
        return count <= most and count < rows and (2 * count <= rows or count <= 3)


def with_incidentals(columns: Sequence[Column]) -> list[Column]:
    """Mark the ids, and the dates that stand beside at least two measurements."""
    columns = [replace(c, incidental=Kind.ID) if _is_id(c, columns) else c for c in columns]
    dates = [column for column in columns if column.is_calendar]
    if sum(column.kind is Kind.NUMBER for column in columns if column not in dates) < 2:
        return columns
    return [replace(c, incidental=Kind.DATE) if c in dates else c for c in columns]


def _is_id(column: Column, columns: Sequence[Column]) -> bool:
    """Return whether a column of whole numbers only tells the rows apart."""
    rows, values, first = len(column.cells), column.distinct, column is columns[0]
    if not (first or column.is_called_id) or not column.is_numeric or not column.is_whole:
        return False
    numeric = sum(other.kind is Kind.NUMBER for other in columns if other is not column)
    alone = len(columns) < 3 and not numeric
    if alone or INPUT.fullmatch(column.header):
        return False  # it is what there is to learn from
    if column.is_called_id or (not column.header and columns[1].header):
        return 2 * len(values) > rows or column.header.casefold() == "id"
    if column.counts_rows:  # in a short exercise, a feature may happen to count
        in_words = sum(not other.is_numeric for other in columns) > 1 and not numeric
        wide = not column.header and sum(other.is_numeric for other in columns) > 3
        return rows >= (4 if in_words or wide else 10)
    if not column.header and rows == len(values) == values[-1] - values[0] + 1 >= 20:
        return True  # The rows were counted, and then shuffled.
    # Serial numbers are handed out in order, or lie in a narrow band. A measurement does neither.
    in_order = np.mean([one <= other for one, other in pairwise(column.cells)] or [False]) > 0.75
    return column.has_serial_numbers and bool(in_order or 2 * values[0] > values[-1])
