"""What a number or a mark points at."""

from typing import Annotated, Literal

import msgspec

Index = Annotated[int, msgspec.Meta(ge=0, le=10**7)]
Kind = Literal["sample", "node", "weight", "row", "column"]  # Rows and columns are a lattice's.


class Focus(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    kind: Kind
    index: Index
