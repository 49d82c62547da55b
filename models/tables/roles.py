"""Derives what each column of a table is for from the columns' kinds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from .columns import INPUT, Column, Kind
from .one_hot import FEW_ROWS, one_hot_group
from .table import Role, Table

_LABELS = [  # the surest first: a class may also be that of a school or a cabin
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(class\W?)?label|target|레이블|라벨|정답",
        r"survived|outcome|diagnosis|churn|attrition|생존\s?(여부)?",
        r"class|클래스",
    )
]
_HINT = re.compile(
    r"y|default|response|result|admit|species|type|cluster|결과|.*여부", re.IGNORECASE
)
_GATES = r"(?<![a-z])(n?and|x?n?or|not)(?![a-z])"
_GATE = re.compile(_GATES + r"|^[ytd]_?\d+$", re.IGNORECASE)
_GENDER = re.compile(r"gender|sex|성별", re.IGNORECASE)
CLEARLY_BETTER = 0.3  # in the share of a column's variation that the others account for
UNRELATED = 0.1  # likewise


@dataclass(frozen=True)
class RoleChoices:
    """What the user has decided. The rest is guessed."""

    roles: Mapping[Column, Role] = field(default_factory=dict)
    no_label: bool = False
    no_other_features: bool = False

    @property
    def settle_label(self) -> bool:
        return self.no_label or bool({Role.LABEL, Role.TARGET} & set(self.roles.values()))

    def giving(self, role: Role, columns: tuple[Column, ...], no_label: bool = False) -> Self:
        """Give columns a role. There is at most one row name, and one label or else targets."""
        rivals = {
            Role.NAME: [Role.NAME],
            Role.LABEL: [Role.LABEL, Role.TARGET],
            Role.TARGET: [Role.LABEL],
        }.get(role, [])
        rivals += [Role.LABEL] * no_label
        kept = {column: its for column, its in self.roles.items() if its not in rivals}
        roles = kept | dict.fromkeys(columns, role)
        return replace(self, roles=roles, no_label=self.no_label or no_label)

    def carried(self, table: Table) -> Self:
        """Carry the wishes over to the same columns, read with another header or decimal mark."""
        by_place = {column.place: role for column, role in self.roles.items()}
        roles = {c: by_place[c.place] for c in table.columns if c.place in by_place}
        return replace(self, roles=roles)


def guess_roles(
    table: Table, wishes: RoleChoices | None = None, for_map: bool = False
) -> list[Role]:
    wishes = wishes or RoleChoices()
    roles = dict(wishes.roles)
    if not wishes.settle_label:
        labels = [column for column in possible_labels(table, for_map) if column not in roles]
        if labels:
            roles = dict.fromkeys(label_columns(labels[0], table), Role.LABEL) | roles
        elif declared := [column for column in table.columns if column.place == table.label]:
            roles = dict.fromkeys(declared, Role.IGNORED if for_map else Role.TARGET) | roles
    wanted = [column for column, role in roles.items() if role in (Role.LABEL, Role.TARGET)]
    if not wishes.no_other_features:
        roles = dict.fromkeys(_features(table, wanted), Role.FEATURE) | roles
    if Role.NAME not in roles.values():
        roles |= dict.fromkeys([c for c in _row_names(table) if c not in roles][:1], Role.NAME)
    return [roles.get(column, Role.IGNORED) for column in table.columns]


def label_columns(column: Column, table: Table) -> list[Column]:
    """Return the columns of a label: this one, or all the one-hot columns that it is among."""
    return [column] if _is_gate(column, table) else one_hot_group(column, table.columns)


def _is_gate(column: Column, table: Table) -> bool:
    """Tell whether the column is an output of a truth table, such as XOR beside XNOR."""
    return bool(re.search(_GATES, column.header, re.IGNORECASE)) and column in _outputs(
        usable(table)
    )


def usable(table: Table) -> list[Column]:
    """Return the columns that measure or classify something, vary, and are not mostly gaps."""
    return [
        column
        for column in table.columns
        if column.kind not in (Kind.ID, Kind.NAME, Kind.DATE, Kind.SPLIT)
        and (column.is_numeric or len(column.values) > 1)
        and 2 * np.count_nonzero(column.gaps) <= len(column.cells)
    ]


def possible_labels(table: Table, for_map: bool = False) -> list[Column]:
    """Return the columns that could be the label, starting with the likeliest."""
    columns = usable(table)
    if len(columns) < 2 and not any(c.is_numeric for c in columns):
        return []
    named = [c for c in table.columns if c.place == table.label]
    named += [c for pattern in _LABELS for c in table.columns if pattern.fullmatch(c.header)]
    named = [c for c in named if _may_be_classes(c) and any(o is not c for o in columns)]
    is_for_map = for_map or table.columns[-1].kind is Kind.NAME
    if len(columns) < 2 or (is_for_map and not named and holds_traits(table)):
        return named
    hinted = [c for c in columns if _HINT.fullmatch(c.header) and c.holds_classes]
    hinted = [c for c in hinted if c.header.casefold() != "y" or not table.named("x")]
    ends, gates = _ends(table, columns), reversed(_outputs(columns))
    return list(dict.fromkeys([*named, *ends, *gates, *hinted]))


def is_called_label(column: Column) -> bool:
    return any(pattern.fullmatch(column.header) for pattern in _LABELS)


def _may_be_classes(column: Column) -> bool:
    """Return whether a column with a label's name holds anything but measurements."""
    if column.holds_classes or not column.is_numeric:
        return len(column.values) > 1 or column.kind is Kind.CATEGORY
    return column.is_whole and len(column.distinct) <= max(min(len(column.cells) / 4, 100), 12)


def _ends(table: Table, columns: list[Column]) -> list[Column]:
    """Return the last and the first column, where they hold a few values that repeat."""
    first, last = columns[0], columns[-1]
    # Numbers next to the rows' names are most likely measurements.
    named = [c.place for c in table.columns if c.kind is Kind.NAME]
    inner = {
        first: min(named, default=first.place) < first.place,
        last: max(named, default=0) > last.place and last.kind is Kind.NUMBER,
    }
    ends = [c for c in (last, first) if c.holds_classes and not INPUT.fullmatch(c.header)]
    ends = [c for c in ends if not (c.is_numeric and inner[c])]
    if ends == [first] and is_incidental(first, columns):
        return []
    if len(ends) < 2:
        return ends
    if first.is_numeric and (last.is_numeric or first.kind is Kind.NUMBER):
        return _numeric_ends(table, columns)
    if last.kind is Kind.NUMBER:
        return [first, last]
    if last.kind is Kind.YES_NO and not last.gaps.any():
        return [last, first]
    margin = 0 if last.gaps.any() and not first.gaps.any() else CLEARLY_BETTER
    between = columns[1:-1]
    return ends[::-1] if _r_squared(first, between) > _r_squared(last, between) + margin else ends


def _numeric_ends(table: Table, columns: list[Column]) -> list[Column]:
    """Return the last column, and the first too if it could as well be the label."""
    first, last, rows = columns[0], columns[-1], len(table.row_numbers)
    is_truth_table = rows == 2 ** (len(columns) - 1) and last.kind is Kind.YES_NO
    if rows <= FEW_ROWS or is_truth_table or not last.is_numeric:
        return [last]
    own = {*label_columns(first, table), *label_columns(last, table)}
    alike = [c for c in columns if c not in own and c.kind is first.kind and c.holds_classes]
    if first.kind is Kind.NUMBER:
        return [last] if 2 * len(alike) >= len(columns) - len(own) else [last, first]
    is_outcome = first.header and not _GENDER.fullmatch(first.header) and not alike
    is_grade = last.kind is Kind.NUMBER and not _HINT.fullmatch(last.header)
    return [first, last] if is_outcome and is_grade else [last, first]


def better_neighbour(label: Column, table: Table) -> list[Column]:
    """Return the column before a last one, if the rest tell its classes better.

    The last column may then only mark some rows, such as those for testing.
    """
    *others, last = usable(table) or [label]
    if label is not last or len(others) < 2 or len(table.row_numbers) <= FEW_ROWS:
        return []
    *rest, neighbour = others
    if not neighbour.holds_classes or INPUT.fullmatch(neighbour.header) or not label.header:
        return []
    return [neighbour] if _r_squared(neighbour, rest) > _r_squared(label, rest) else []


def is_incidental(label: Column, columns: list[Column]) -> bool:
    """Return whether a column gives people's gender, and the rest has nothing to do with it."""
    if len(label.cells) < 30 or not _GENDER.fullmatch(label.header):
        return False
    return _r_squared(label, [column for column in columns if column is not label]) < UNRELATED


def _r_squared(label: Column, others: list[Column]) -> float:
    """Return the adjusted R² of a linear fit of this column's classes on the other columns."""
    rows = np.flatnonzero(~label.gaps)
    rows = rows[:: len(rows) // 2000 + 1]
    features = [each[rows] for c in others[:50] for each in c.features("").values()][:300]
    x = np.nan_to_num(np.column_stack([np.ones(len(rows)), *features]))
    x /= np.abs(x).max(axis=0).clip(min=1)
    y = np.array([[label.labels[k] == value for value in label.values] for k in rows], dtype=float)
    fit, _residuals, rank, _singular = np.linalg.lstsq(x, y)
    if rank >= len(rows) or not (variation := y.var(axis=0, ddof=1).sum()):
        return 0.0
    return max(0.0, float(1 - np.square(y - x @ fit).sum() / (len(rows) - rank) / variation))


def holds_traits(table: Table) -> bool:
    """Return whether the table is a textbook's for a map: 0, 1, and a few values between."""
    bare = not table.header_row or any(column.kind is Kind.NAME for column in table.columns)
    values = (column.distinct for column in usable(table))
    return bare and all(0 < len(v) <= 4 and 0 <= v[0] <= v[-1] <= 1 for v in values)


def _outputs(columns: list[Column]) -> list[Column]:
    """Return a truth table's gates, and the columns that follow its inputs."""
    if not all(column.kind is Kind.YES_NO for column in columns):
        return []
    varied = [column for column in columns if column.holds_classes]
    rows = len(columns[0].cells)
    inputs = rows.bit_length() - 1
    cases = set(zip(*(column.labels for column in varied[:inputs]), strict=True))
    following = varied[inputs:] if len(cases) == rows > 2 else []
    named = [c for c in following if c.header and not INPUT.match(c.header)]
    return [c for c in varied if _GATE.search(c.header) or c in named]


def _features(table: Table, wanted: list[Column]) -> list[Column]:
    """Return the columns of numbers. Words are added where the only numbers are yes or no."""
    columns = usable(table)
    left_out = [*wanted, *(_outputs(columns) if wanted and columns else ())]
    left_out += label_columns(wanted[0], table) if len(wanted) == 1 else []
    columns = [column for column in columns if column not in left_out]
    if any(column.kind is Kind.NUMBER for column in columns):
        return [column for column in columns if column.is_numeric]
    return columns


def _row_names(table: Table) -> list[Column]:
    """Return the columns that could name rows: names, then codes, then ids that do not count."""
    names = [c for c in table.columns if c.kind is Kind.NAME and 2 * len(c.values) > len(c.cells)]
    names.sort(key=lambda column: len(column.distinct) > 0)
    return names + [c for c in table.columns if c.kind is Kind.ID and not c.counts_rows]
