"""What a teacher draws over a view."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ..working.focus import Index

Coordinate = Annotated[float, Meta(ge=-1e300, le=1e300)]
Point = tuple[Coordinate, Coordinate]


class Mark(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Its points are measured from what it is `on`, and so it moves with that.

    "plot": the axes of the view's plot number `index`.
    "view": shares of the view's width and height, from its top left corner.
    "text": letter heights from the character `index` of `under`, or else of the blackboard.
    "cell": shares of a table's cell in row `index` and `column`.
    Anything else is the tag of a diagram's dots: diameters from the centre of dot `index`.
    """

    view: str
    points: Annotated[tuple[Point, ...], Meta(min_length=1)]
    kind: Literal["line", "arrow", "ring", "box", "label", "spotlight"] = "line"
    on: str = "plot"
    index: Index = 0
    column: Index = 0
    text: str | dict[str, str] = ""  # plain, or one for each language
    under: str | None = None  # The mark shows only while its lines or cells hold this text.
