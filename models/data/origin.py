"""How a data set was read from its table, for a report to say."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Origin:
    file: str  # It is only a name, with no folder, and is empty for a pasted table.
    options: tuple[str, ...] = ()  # With these, the command line reads the table in the same way.
    sheet: str = ""
    encoding: str = ""
    header_row: int = 0
    skipped_rows: int = 0
    label_columns: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()  # columns
    gap_codes: tuple[str, ...] = ()
    not_gaps: tuple[str, ...] = ()  # The user said that these are values.
    first_index: int | None = None  # of a libsvm file's features
