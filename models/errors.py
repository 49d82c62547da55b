"""Define the errors for bad input, and the limits past which input is refused."""

from collections.abc import Sequence
from typing import NamedTuple

from .language import N_, _


class InputError(ValueError):
    """The user can put this right. The message is plain text that names the cause."""


class EncodingError(InputError):
    """The bytes may be text in some other encoding."""


class LimitError(InputError):
    """The input is larger than one of the limits below."""


def quoted(value: object, longest: int = 40) -> str:
    text = str(value)
    return f"“{text if len(text) <= longest else text[:longest] + '…'}”"


def listed(names: Sequence[str], most: int = 20, longest: int = 40) -> str:
    text = ", ".join(quoted(name, longest) for name in names[:most])
    return text if len(names) <= most else f"{text}, …"


class Limit(NamedTuple):
    most: int
    message: str

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise LimitError(_(self.message).format(most=self.most))


MEGABYTE = 2**20
FILE_MEGABYTES = Limit(256, N_("The file is over the limit of {most} MB."))
ROWS = Limit(1_000_000, N_("The data are over the limit of {most:,} rows."))
COLUMNS = Limit(2_000, N_("The data are over the limit of {most:,} columns."))
CELLS = Limit(10_000_000, N_("The data are over the limit of {most:,} cells."))
NODES = Limit(10_000, N_("The map is over the limit of {most:,} nodes."))
PIXELS = Limit(120_000_000, N_("The picture is over the limit of {most:,} pixels."))
WEIGHTS = Limit(2_000_000, N_("The model is over the limit of {most:,} weights."))


def check_size(rows: int, columns: int) -> None:
    ROWS.check(rows)
    COLUMNS.check(columns)
    CELLS.check(rows * columns)
