"""Numbers as people and spreadsheets spell them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..numeric import Floats

GAPS = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null", "<na>"})
NUMBER_GAPS = GAPS | {"-", "--", "–", "—", ".", "none"}  # these could be labels

SCRIPTS = "[⁰¹²³⁴-⁹₀-₉]"
AMBIGUOUS_NUMBER = re.compile(r"[-−–+]?[1-9]\d{0,2}[, ]\d{3}")  # 1,250 and 1 250
UNLIKE = 10  # numbers this many times the size of those with a unit are in some other unit

_PLAIN = re.compile(r"[-+.0-9eE]*")
_DECIMAL = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_RAISED = re.compile(rf"(^|[\d.,\s]){SCRIPTS}")  # A power or a footnote would pass for a digit.
_TIED_RANK = re.compile(r"= ?(\d+)|(\d+) ?=")
_CURRENCIES = set("$€£₩¥원")
_UNIT = r"[%$€£₩¥원명개세점kKM만억]|°[CF]?|[kcmμ]?[mgls][23]?|(?<= )[^\W\d]{1,6}"
_PARTS = re.compile(
    r"(?P<open>\()?(?P<sign>[-+])? ?(?P<currency>[$€£₩¥])? ?(?P<late_sign>-)?"
    r"(?P<digits>[0-9.,][0-9.,' ]*?)(?P<exponent>[eE][-+]?[0-9]+)?"
    rf" ?(?P<unit>{_UNIT})?(?P<end_sign>-)?(?(open)\))"
)
_DIGITS = {
    mark: re.compile(rf"(?=.*\d)(\d*|[1-9]\d{{0,2}}([{group}' ])\d{{3}}(\2\d{{3}})*)([{mark}]\d*)?")
    for mark, group in (".,", ",.")
}


class Stored(str):
    """A number that a workbook holds as a number, so that its spelling leaves nothing to guess."""


def is_gap(cell: str) -> bool:
    return cell.casefold() in NUMBER_GAPS


def spellings(cell: str) -> tuple[dict[str, float], str]:
    """Return a cell's value under each decimal mark that can read it, and its unit."""
    text = unicodedata.normalize("NFKC", cell).translate({0x2212: "-", 0x2013: "-", 0x2019: "'"})
    text = tied[1] or tied[2] if (tied := _TIED_RANK.fullmatch(text)) else text
    parts = _PARTS.fullmatch(text) if len(text) < 400 else None
    if not parts or _RAISED.search(cell):
        return {}, ""
    negative = parts["open"] or "-" in (parts["sign"], parts["late_sign"], parts["end_sign"])
    values = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(parts["digits"]):
            digits = re.sub(f"[^0-9{mark}]", "", parts["digits"]).replace(",", ".")
            value = float(digits + (parts["exponent"] or ""))
            if math.isfinite(value):
                values[mark] = -value if negative else value
    return values, parts["currency"] or parts["unit"] or ""


def is_number(cell: str) -> bool:
    return bool(_DECIMAL.fullmatch(cell) or spellings(cell)[0])


def typed_number(text: str) -> float | None:
    """Read a number typed into a field: a decimal with either mark, or a fraction."""
    # Brackets and a minus behind make a number negative only in a table of accounts.
    pieces = re.sub(r"\(([^()]*)\)", r" \1 ", text).split("/")
    parts = [spellings(piece.strip()) for piece in pieces]
    if len(parts) > 2 or any(unit or not values for values, unit in parts):
        return None
    if re.search(r"[\d)]\s*[-−–(]|\)\s*\d", text):
        return None
    top, *bottom = (Fraction(str(values.get(".", values.get(",")))) for values, _unit in parts)
    try:
        return float(top / bottom[0] if bottom else top)
    except ArithmeticError:
        return None


def typed_numbers(text: str) -> list[float] | None:
    """Read a typed vector, such as (0.5, −1/3), with or without its brackets.

    In 0,5 1,5 the commas are decimal marks, as something else stands between the numbers.
    """
    parts = [each for word in re.split(r"[\s;()\[\]{}#]", text) if (each := word.strip(","))]
    if len(parts) == 1 or "." in text or any(part.count(",") > 1 for part in parts):
        parts = [each for part in parts for each in part.split(",") if each]
    # The 000 of 1,000 or the 05 of 0,05 is no number of its own.
    if any(AMBIGUOUS_NUMBER.fullmatch(part) or re.match(r"0\d", part) for part in parts):
        return None
    values = list(map(typed_number, parts))
    return None if None in values else [value for value in values if value is not None]


def typed_share(text: str) -> float | None:
    """Read a percentage, such as 25%, as a share of 1."""
    number, sign, rest = unicodedata.normalize("NFKC", text).strip().partition("%")
    value = typed_number(number) if sign and not rest else None
    return None if value is None else float(Fraction(str(value)) / 100)


@dataclass(frozen=True)
class ColumnNumbers:
    """A column read under both decimal marks, with NaN for each cell that a mark cannot read."""

    by_mark: dict[str, Floats]

    @classmethod
    def of(cls, cells: Sequence[str]) -> "ColumnNumbers":
        parsed = cls._plain(cells) or cls._with_units(cells)
        if Stored in map(type, cells):
            stored = [k for k, cell in enumerate(cells) if isinstance(cell, Stored)]
            for values in parsed.by_mark.values():
                values[stored] = [float(cells[k]) for k in stored]
        return parsed

    @classmethod
    def _with_units(cls, cells: Sequence[str]) -> "ColumnNumbers":
        read = {cell: spellings(cell) for cell in set(cells)}
        by_mark = {m: np.array([read[cell][0].get(m, np.nan) for cell in cells]) for m in ".,"}
        if any(unit for _values, unit in read.values()):
            units = [read[cell][1] for cell in cells]
            sizes = np.abs(np.where(np.isnan(by_mark["."]), by_mark[","], by_mark["."]))
            factors = _unit_factors(units, sizes)
            by_mark = {mark: values / factors for mark, values in by_mark.items()}
        return cls(by_mark)

    @classmethod
    def _plain(cls, cells: Sequence[str]) -> "ColumnNumbers | None":
        """Read a large column quickly, if it has plain numbers whose decimal point is clear."""
        joined = "".join(cells)
        if len(cells) < 1000 or not _PLAIN.fullmatch(joined):
            return None
        if "." in joined and all("," in spellings(cell)[0] for cell in cells[:1000] if cell):
            return None
        try:
            values = np.array([cell or "nan" for cell in cells], dtype=float)
        except ValueError:
            return None
        values[np.isinf(values)] = np.nan
        return cls({".": values, ",": np.full(len(cells), np.nan) if "." in joined else values})

    def evidence(self) -> str | None:
        """Return the decimal mark that reads more of the column."""
        point, comma = (np.count_nonzero(~np.isnan(self.by_mark[mark])) for mark in ".,")
        return None if point == comma else "." if point > comma else ","

    def disputed(self) -> list[int]:
        """Return the rows, such as 1,395, whose value depends on the decimal mark."""
        point, comma = self.by_mark["."], self.by_mark[","]
        return list(np.flatnonzero((point < comma) | (point > comma)).tolist())


def _unit_factors(units: list[str], sizes: Floats) -> Floats:
    """Return what to divide each number by to give a column one unit. NaN means unknown."""
    usual = Counter(filter(None, units)).most_common(1)[0][0]
    marked, bare = (np.array([unit == each for unit in units]) for each in (usual, ""))
    factors = np.where(marked | bare, 1.0, np.nan)
    with_unit, without = sizes[marked & (sizes > 0)], sizes[bare & (sizes > 0)]
    if len(with_unit) and len(without) and usual not in _CURRENCIES:
        apart = abs(np.median(np.log(with_unit)) - np.median(np.log(without)))
        if usual == "%" and without.max() <= 1:
            factors[marked] = 100
        elif apart > math.log(UNLIKE):
            factors[marked] = np.nan
    return factors
