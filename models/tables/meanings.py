"""Cells that may not mean what they spell: a code for a gap, NA as a name, or a slip of case."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..data.dataset import class_name
from .columns import Column, label_key, yes_of
from .numbers import typed_number

_NINES = re.compile(r"(-99+|999+)(\.9+)?")
_ROUND = re.compile(r"-[1-9]00+")
_LESSER = "0", "-1", "-9", "99"  # These are mostly values, so they are only asked about.
MANY_VALUES = 12


@dataclass(frozen=True)
class Meanings:
    """What the user has decided about such cells. The rest is guessed."""

    gaps: tuple[str, ...] = ()
    not_gaps: tuple[str, ...] = ()
    case: str | None = None  # "keep" tells a from A, and "ignore" does not.

    def settles(self, text: str) -> bool:
        return _key(text) in map(_key, (*self.gaps, *self.not_gaps))


def _key(text: str) -> str:
    number = typed_number(text)
    return label_key(text) if number is None else class_name(number)


def suspected_codes(column: Column) -> dict[str, bool]:
    """Return each extreme value that may stand for a gap, and whether it very likely does."""
    values, found = column.distinct, {}
    if len(values) < 3 or not column.is_numeric:
        return {}
    for value, others in ((values[0], values[1:]), (values[-1], values[:-1])):
        text = class_name(float(value))
        if not (_NINES.fullmatch(text) or _ROUND.fullmatch(text) or text in _LESSER):
            continue
        is_code = column.numbers == value
        count, distance = int(is_code.sum()), float(np.abs(others - value).min())
        is_only_negative = value < 0 <= others[0]
        if text not in _LESSER:
            is_far = distance / 3 > others[-1] - others[0] and (value < 0 or len(others) > 4)
            if is_only_negative or is_far:
                found[text] = count > 1 or text.startswith("-99")
        elif count > 2 and len(others) > MANY_VALUES:
            with np.errstate(all="ignore"):
                is_apart = distance > np.nanstd(column.numbers[~is_code])
            if is_only_negative or (is_apart and 5 * count < len(is_code)):
                found[text] = False
    return found


def with_meanings(columns: Sequence[Column], decided: Meanings) -> list[Column]:
    suspects = [suspected_codes(column) for column in columns]
    gaps, not_gaps = set(map(_key, decided.gaps)), set(map(_key, decided.not_gaps))
    likely = {text for each in suspects for text, is_likely in each.items() if is_likely}
    everywhere = gaps - {text for each in suspects for text in each}
    found = []
    for column, own in zip(columns, suspects, strict=True):
        # A negative code that one column shows holds in the others, but a 999 or a −1 may be real.
        lowest = {class_name(value) for value in column.distinct[:1].tolist() if value < -9}
        codes = (((own.keys() | lowest) & (likely | gaps)) | everywhere) - not_gaps
        if own or codes:
            column = _with_gaps(column, codes, tuple(own))
        if not column.is_numeric:
            keeps_na = "na" in not_gaps or ("na" not in gaps and _is_na_a_name(column))
            keeps_case = decided.case == "keep" or (not decided.case and _case_matters(column))
            if keeps_na or keeps_case:
                column = replace(column, keeps_na=keeps_na, keeps_case=keeps_case)
        found.append(column)
    return found


def _with_gaps(column: Column, codes: set[str], suspects: tuple[str, ...]) -> Column:
    values = [number for number in map(typed_number, codes) if number is not None]
    coded = np.isin(column.numbers, values)
    for k in np.flatnonzero(column.words).tolist():
        coded[k] = label_key(column.cells[k]) in codes
    cells = frozenset(column.cells[k] for k in np.flatnonzero(coded).tolist())
    used = {*map(class_name, np.unique(column.numbers[coded]).tolist()), *map(label_key, cells)}
    return replace(
        column,
        numbers=np.where(coded, np.nan, column.numbers),
        gap_cells=cells,
        gap_codes=tuple(sorted(codes & used)),
        suspects=suspects,
    )


def _is_na_a_name(column: Column) -> bool:
    """Tell whether NA stands among other short names in capitals, such as EU and AS."""
    if "NA" not in column.cells or yes_of(column.values):
        return False
    are_short = all(re.fullmatch("[A-Z]{2,5}", value) for value in column.values)
    return are_short and any(re.fullmatch("..|EMEA|APAC", value) for value in column.values)


def case_twins(column: Column) -> list[tuple[str, str]]:
    """Return the pairs of words that differ only in case, and are both too common to be slips."""
    first: dict[str, tuple[str, int]] = {}
    twins = []
    for word, count in Counter(column.cells).most_common():
        usual, most = first.setdefault(word.casefold(), (word, count))
        if word != usual and count > 1 and 4 * count >= most:
            twins.append((usual, word))
    return twins


def _case_matters(column: Column) -> bool:
    """Tell hid and hId, or a and A, from Oak and OAK, which are one word written in two styles."""

    def is_styled(word: str) -> bool:
        styles = word.lower(), word.upper(), word.title(), word.capitalize()
        return len(word) > 2 and word in styles

    odd = any(not all(map(is_styled, pair)) for pair in case_twins(column))
    return odd and not yes_of(column.values)
