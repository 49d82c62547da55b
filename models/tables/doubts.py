"""The guesses about a table over which a careful person would hesitate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..data.leaks import LEAK, leaking
from ..errors import listed, quoted
from ..language import _
from .columns import Column, Kind
from .meanings import Meanings, case_twins
from .one_hot import FEW_ROWS, is_one_hot, joined, one_hot_group
from .roles import (
    RoleChoices,
    better_neighbour,
    holds_traits,
    is_called_label,
    is_incidental,
    label_columns,
    possible_labels,
    usable,
)
from .rows import Sheet
from .table import Role, Table

COSTLY_GAPS = 0.1  # the share of the rows
MOST_LISTED = 4
MOST_GROUPED = 100  # Among more features than this, one-hot groups are not searched for.


@dataclass(frozen=True)
class Doubt:
    text: str
    answers: dict[str, RoleChoices | Meanings]  # what a button says, and what it decides


def doubts(
    sheet: Sheet,
    chosen_encoding: bool,
    table: Table,
    roles: Sequence[Role],
    wishes: RoleChoices,
    for_map: bool = False,
) -> list[Doubt]:
    """List the doubtful guesses. What the user has decided is not in doubt, except for a leak."""
    guessed = {c: r for c, r in zip(table.columns, roles, strict=True) if c not in wishes.roles}
    used = [
        c for role in (Role.FEATURE, Role.LABEL, Role.TARGET) for c in table.in_role(roles, role)
    ]
    found = []
    if not chosen_encoding and sheet.encoding and not sheet.encoding.startswith("utf"):
        text = _("The text was read as {name}. If its words look wrong, choose another encoding.")
        found.append(Doubt(text.format(name=sheet.encoding.upper()), {}))
    if not wishes.settle_label:
        found += _about_the_label(table, guessed, wishes, for_map)
    found += _about_leaks(table, roles, wishes)
    if not wishes.no_other_features:
        found += _about_features(table, guessed, wishes)
    found += _about_cells(table, used)
    if not wishes.no_other_features:
        found += _about_lost_rows(used, guessed, wishes)
    return found


def _about_the_label(
    table: Table, guessed: dict[Column, Role], wishes: RoleChoices, for_map: bool
) -> Iterator[Doubt]:
    def taking(column: Column) -> RoleChoices:
        return wishes.giving(Role.LABEL, tuple(label_columns(column, table)))

    chosen = [column for column, role in guessed.items() if role is Role.LABEL]
    unlabelled = {_("No label"): wishes.giving(Role.LABEL, (), no_label=True)}
    rivals = _rivals(table, guessed, chosen, for_map)[: MOST_LISTED - 1]
    answers = {quoted(c.name, 16): taking(c) for c in rivals}
    if len(chosen) > 1:
        text = _("The columns {columns} each mark one class, and are taken together as the label.")
        answers = {_("One label"): taking(chosen[0])} | answers
        yield Doubt(text.format(columns=_listed(chosen)), {**answers, **unlabelled})
    elif chosen:
        answers = {quoted(chosen[0].name, 16): taking(chosen[0])} | answers
        if rivals:
            text = _("The label is taken to be {label}, but it could be {others}.")
            if not _is_vouched_for(chosen[0], table):
                text = _("The label is taken to be {label}, but it could be {others}, or none.")
                answers |= unlabelled
            yield Doubt(text.format(label=_listed(chosen), others=_listed(rivals)), {**answers})
        elif _is_weak(chosen[0], table, for_map):
            text = _("The label is taken to be {label}, but the table may have none.")
            yield Doubt(text.format(label=_listed(chosen)), {**answers, **unlabelled})
    elif rivals:
        text = _("No column is taken as the label, but it could be {others}.")
        yield Doubt(text.format(others=_listed(rivals)), {**answers, **unlabelled})


def _rivals(
    table: Table, guessed: dict[Column, Role], chosen: list[Column], for_map: bool
) -> list[Column]:
    """Return the other columns that could be the label, starting with the likeliest."""
    others = [c for c in usable(table) if c in guessed and c not in chosen]
    rivals = [c for c in possible_labels(table, for_map) if c in guessed and c not in chosen]
    words = [c for c in others if not c.is_numeric]
    if not chosen:
        numbers = [c for c in others if c.is_numeric and c.holds_classes and c.header]
        is_long = len(table.row_numbers) > FEW_ROWS
        rivals += words + (numbers if is_long and len(numbers) < 3 and not for_map else [])
    elif _is_vouched_for(chosen[0], table):
        rivals = [c for c in rivals if c.kind is Kind.YES_NO or is_called_label(c)]
    elif chosen[0].kind is not Kind.YES_NO:  # Only its place speaks for it.
        answers = [c for c in others if c.kind is Kind.YES_NO and c.holds_classes]
        if (
            chosen[0].is_numeric
            and len(answers) < MOST_LISTED
            and len(table.row_numbers) > FEW_ROWS
        ):
            rivals += answers
        rivals += [c for c in words if guessed[c] is Role.IGNORED]
    if len(chosen) == 1 and not _is_vouched_for(chosen[0], table):
        rivals += [c for c in better_neighbour(chosen[0], table) if c in guessed]
    return list(dict.fromkeys(rivals))


def _is_vouched_for(label: Column, table: Table) -> bool:
    return is_called_label(label) or label.place == table.label


def _is_weak(label: Column, table: Table, for_map: bool) -> bool:
    """Return whether a label could as well be a trait, or was chosen only for being first."""
    columns = usable(table)
    if _is_vouched_for(label, table):
        return False
    has_names = any(column.kind is Kind.NAME for column in table.columns)
    if label.is_numeric and (for_map or (has_names and holds_traits(table))):
        return True
    if label is columns[-1]:
        return is_incidental(label, columns)
    return bool(label.header) or label.kind is Kind.NUMBER


def _about_leaks(table: Table, roles: Sequence[Role], wishes: RoleChoices) -> Iterator[Doubt]:
    labels, features = table.in_role(roles, Role.LABEL), table.in_role(roles, Role.FEATURE)
    if not labels or (len(labels) > 1 and not is_one_hot(labels)):
        return
    label, is_narrow = joined(labels), len(features) <= MOST_GROUPED
    wholes = (joined(one_hot_group(c, features)) if is_narrow else c for c in features)
    values = [(c.numbers if c.is_numeric else c.places)[~label.gaps] for c in wholes]
    if leaks := [features[i] for i in leaking(values, label.places[~label.gaps].astype(np.intp))]:
        ignoring = wishes.giving(Role.IGNORED, tuple(leaks))
        yield Doubt(_(LEAK).format(columns=_listed(leaks)), {_("Leave it out"): ignoring})


def _about_features(
    table: Table, guessed: dict[Column, Role], wishes: RoleChoices
) -> Iterator[Doubt]:
    unused = [column for column, role in guessed.items() if role in (Role.IGNORED, Role.NAME)]
    candidates = usable(table)
    words = [c for c in unused if c in candidates and not c.is_numeric]
    ids = [c for c in unused if c.kind is Kind.ID and not c.is_surely_id]
    dates = [c for c in unused if c.kind is Kind.DATE and c.is_numeric]
    for columns, text in (
        (words, _("Words are not used as features: {columns}.")),
        (ids, _("Taken for ids, and not used as a feature: {columns}.")),
        (dates, _("Taken for dates, and not used as a feature: {columns}.")),
    ):
        if columns:
            using = wishes.giving(Role.FEATURE, tuple(columns))
            yield Doubt(text.format(columns=_listed(columns)), {_("Use as features"): using})
    for flag in (c for c in unused if c.kind is Kind.SPLIT):
        text = _("{column} is taken to mark the training and the test rows, and is not used.")
        using = wishes.giving(Role.LABEL, (flag,))
        yield Doubt(text.format(column=_listed([flag])), {_("Use as the label"): using})
    first = table.columns[0]
    if guessed.get(first) is Role.FEATURE and first.has_serial_numbers:
        text = _("{column} is taken for a measurement, but it could hold ids.")
        naming = wishes.giving(Role.NAME, (first,))
        yield Doubt(text.format(column=_listed([first])), {_("They are ids"): naming})
    mixed = [c for c in unused if c.kind is Kind.NAME and len(c.distinct)]
    if codes := [c for c in mixed if 2 * np.count_nonzero(c.words) <= len(c.cells)]:
        text = _("Numbers mixed with words are taken for codes, and not used: {columns}.")
        yield Doubt(text.format(columns=_listed(codes)), {})


def _about_cells(table: Table, used: list[Column]) -> Iterator[Doubt]:
    decided = table.meanings
    unsure: dict[tuple[str, bool], list[Column]] = {}  # by the value, and whether it is a gap
    for column in table.columns:  # A column may be unused only because it is mostly such gaps.
        found = dict.fromkeys(column.suspects * (column in used), False)
        found |= dict.fromkeys(column.gap_codes, True)
        if column in used and column.kind is Kind.CATEGORY and column.cells.count("NA") > 1:
            is_common = column.cells.count("NA") > COSTLY_GAPS * len(column.cells)
            found |= {"NA": not column.keeps_na} if column.keeps_na or is_common else {}
        for each in found.items():
            unsure.setdefault(each, []).append(column)
    for (value, is_gap), columns in unsure.items():
        if decided.settles(value):
            continue
        text = _("{value} is taken for a value in {columns}, but it could stand for a gap.")
        if is_gap:
            text = _("{value} is taken for a gap in {columns}, but it could be a value.")
        yield Doubt(
            text.format(value=quoted(value), columns=_listed(columns)),
            {
                _("A gap"): replace(decided, gaps=(*decided.gaps, value)),
                _("A value"): replace(decided, not_gaps=(*decided.not_gaps, value)),
            },
        )
    for column in used if decided.case is None else ():
        if column.kind is Kind.CATEGORY and (twins := case_twins(column)):
            text = _("In {column}, {one} and {other} are taken to be the same.")
            if column.keeps_case:
                text = _("In {column}, {one} and {other} are taken to be different.")
            one, other = map(quoted, twins[0])
            yield Doubt(
                text.format(column=_listed([column]), one=one, other=other),
                {_("The same"): replace(decided, case="ignore"),
                 _("Different"): replace(decided, case="keep")},
            )  # fmt: skip
            return


def _about_lost_rows(
    used: list[Column], guessed: dict[Column, Role], wishes: RoleChoices
) -> Iterator[Doubt]:
    if not used:
        return
    gaps = np.column_stack([column.gaps for column in used])
    per_row = gaps.sum(axis=1)
    if (lost := np.count_nonzero(per_row)) <= max(2, COSTLY_GAPS * len(gaps)):
        return
    text = _("Gaps cost {count:,} of the {rows:,} rows.").format(count=lost, rows=len(gaps))
    saved = gaps[per_row == 1].sum(axis=0) * [guessed.get(c) is Role.FEATURE for c in used]
    if not saved.any():
        yield Doubt(text, {})
        return
    worst = used[int(saved.argmax())]
    gain = _("Without {column}, {count:,} of them would stay.")
    if saved.max() == lost:
        gain = _("They are all in {column}.")
    ignoring = wishes.giving(Role.IGNORED, (worst,))
    text += " " + gain.format(column=_listed([worst]), count=saved.max())
    yield Doubt(text, {_("Ignore the column"): ignoring})


def _listed(columns: list[Column]) -> str:
    return listed([column.name for column in columns], MOST_LISTED, 24)
