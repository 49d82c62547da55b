"""The guesses about a table over which a careful person would hesitate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import listed, quoted
from ..language import _
from .columns import Column, Kind
from .roles import RoleChoices, is_called_label, is_incidental, possible_labels, usable
from .rows import Sheet
from .table import Role, Table

COSTLY_GAPS = 0.1  # the share of the rows
MOST_LISTED = 4


@dataclass(frozen=True)
class Doubt:
    text: str
    answers: dict[str, RoleChoices]  # what a button says, and the wishes that settle it that way


def doubts(
    sheet: Sheet, chosen_encoding: bool, table: Table, roles: Sequence[Role], wishes: RoleChoices
) -> list[Doubt]:
    """List the doubtful guesses. Nothing that the user has decided is in doubt."""
    guessed = {c: r for c, r in zip(table.columns, roles, strict=True) if c not in wishes.roles}
    found = []
    if not chosen_encoding and sheet.encoding and not sheet.encoding.startswith("utf"):
        text = _("The text was read as {name}. If its words look wrong, choose another encoding.")
        found.append(Doubt(text.format(name=sheet.encoding.upper()), {}))
    if not wishes.settle_label:
        found += _about_the_label(table, guessed, wishes)
    if not wishes.no_other_features:
        found += _about_features(table, guessed, wishes)
    return found


def _about_the_label(
    table: Table, guessed: dict[Column, Role], wishes: RoleChoices
) -> Iterator[Doubt]:
    chosen = [column for column, role in guessed.items() if role is Role.LABEL]
    rivals = [c for c in possible_labels(table) if c in guessed and c not in chosen]
    words = [c for c in usable(table) if c in guessed and c not in chosen and not c.is_numeric]
    if not chosen:
        rivals += words
    elif _is_vouched_for(chosen[0], table):
        rivals = [c for c in rivals if c.kind is Kind.YES_NO or is_called_label(c)]
    elif chosen[0].kind is not Kind.YES_NO:  # only its place speaks for it
        rivals += [c for c in words if guessed[c] is Role.IGNORED]
    rivals = list(dict.fromkeys(rivals))[: MOST_LISTED - 1]
    answers = {quoted(c.name, 16): wishes.giving(Role.LABEL, (c,)) for c in chosen + rivals}
    unlabelled = {_("No label"): wishes.giving(Role.LABEL, (), no_label=True)}
    if chosen and rivals:
        text = _("The label is taken to be {label}, but it could be {others}.")
        yield Doubt(text.format(label=_listed(chosen), others=_listed(rivals)), answers)
    elif rivals:
        text = _("No column is taken as the label, but it could be {others}.")
        yield Doubt(text.format(others=_listed(rivals)), answers | unlabelled)
    elif chosen and _is_weak(chosen[0], table):
        text = _("The label is taken to be {label}, but the table may have none.")
        yield Doubt(text.format(label=_listed(chosen)), answers | unlabelled)


def _is_vouched_for(label: Column, table: Table) -> bool:
    return is_called_label(label) or label.place == table.label


def _is_weak(label: Column, table: Table) -> bool:
    """Return whether a label was chosen only for being first, or is unrelated to the rest."""
    columns = usable(table)
    weak = [label] == columns[:1] or is_incidental(label, columns)
    return weak and bool(label.header) and not _is_vouched_for(label, table)


def _about_features(
    table: Table, guessed: dict[Column, Role], wishes: RoleChoices
) -> Iterator[Doubt]:
    used = [column for column, role in guessed.items() if role is Role.FEATURE]
    unused = [column for column, role in guessed.items() if role in (Role.IGNORED, Role.NAME)]
    candidates = usable(table)
    words = [c for c in unused if c in candidates and not c.is_numeric]
    ids = [c for c in unused if c.kind is Kind.ID and not c.is_called_id and not c.counts_rows]
    mixed = [c for c in unused if c.kind is Kind.NAME and len(c.distinct)]
    codes = [c for c in mixed if 2 * np.count_nonzero(c.words) <= len(c.cells)]
    for columns, text in (
        (words, _("Words are not used as features: {columns}.")),
        (ids, _("Taken for ids, and not used as a feature: {columns}.")),
    ):
        if columns:
            answers = {_("Use as features"): wishes.giving(Role.FEATURE, tuple(columns))}
            yield Doubt(text.format(columns=_listed(columns)), answers)
    if codes:
        text = _("Numbers mixed with words are taken for codes, and not used: {columns}.")
        yield Doubt(text.format(columns=_listed(codes)), {})
    if costly := [c for c in used if c.gaps.mean() > COSTLY_GAPS and c.gaps.sum() > 2]:
        worst = max(costly, key=lambda column: int(column.gaps.sum()))
        text = _("The gaps in {column} cost {count:,} rows.")
        answers = {_("Ignore the column"): wishes.giving(Role.IGNORED, (worst,))}
        yield Doubt(text.format(column=_listed([worst]), count=worst.gaps.sum()), answers)


def _listed(columns: list[Column]) -> str:
    return listed([column.name for column in columns], MOST_LISTED, 24)
