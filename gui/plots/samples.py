"""Draw the samples, on the data plane and in every other view."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from gui.plots.shapes import MARKERS, Cloud, Dots, Label, Shape, at, key, marker
from gui.widgets.names import shortened
from gui.widgets.theme import faded, look
from models.data.dataset import Dataset
from models.language import _
from models.numeric import Floats, Ints, Mask
from models.run.experiment import Experiment

MOST_NAMED = 16
MOST_IN_LEGEND = 10
MOST_RINGS = 3000
MOST_MOVING = 20_000  # No more are drawn in a view where they move from frame to frame.
RARE = 500  # A class of up to this many is always drawn whole.
SIGNS = "+1", "−1"


@dataclass(frozen=True)
class Group:
    """The samples of a group are drawn alike."""

    members: Ints
    title: str
    colour: str
    marker: str = "o"
    label: str | None = None  # It names the class, if the group is one.


def alike(data: Dataset) -> list[Group]:
    return [Group(np.arange(len(data)), _("data"), look.colours.neutral)]


@lru_cache(maxsize=4)
def _members(data: Dataset) -> list[Ints]:
    assert data.y is not None
    ends = np.bincount(data.y, minlength=len(data.classes)).cumsum()
    order = np.argsort(data.y.astype(np.min_scalar_type(len(ends))), kind="stable")
    return np.split(order, ends[:-1])


def by_class(data: Dataset) -> list[Group]:
    if data.y is None:
        return alike(data)
    groups = {
        name: Group(members, data.class_title(name), look.colours.of_class(i), marker(i), name)
        for i, (name, members) in enumerate(zip(data.classes, _members(data), strict=False))
    }
    return [groups[name] for name in data.listed_classes()]


def by_sign(data: Dataset, positive: str, targets: tuple[str, str]) -> list[Group]:
    """Colour the positive class against all the others, which keep shapes of their own."""
    ordered, groups = sorted(by_class(data), key=lambda group: group.label != positive), []
    for i, group in enumerate(ordered, 0 if positive in data.classes else 1):
        title, target = group.title, targets[1] if i else targets[0]
        if title not in (target, f"+{target}"):
            title = f"{title} ({target})"
        colour = look.colours.negative if i else look.colours.positive
        groups.append(replace(group, title=title, colour=colour, marker=marker(i)))
    return groups


def thinned(groups: list[Group], count: int) -> list[Group]:
    """Keep the same share of each group of the `count` samples, but keep rare groups whole."""
    stride = (count - 1) // MOST_MOVING + 1 or 1
    return [
        replace(g, members=g.members[:: min(stride, len(g.members) // RARE + 1)]) for g in groups
    ]


def thinning_remarks(count: int) -> list[str]:
    return [_("Only some of the samples are drawn.")] if count > MOST_MOVING else []


def dot_size(samples: int) -> float:
    return float(np.interp(np.log10(max(samples, 1)), [1, 1.6, 2.4, 4], [19, 11, 6.5, 3]))


def dots(groups: list[Group], places: Floats, opacity: float = 1, scale: float = 1) -> list[Shape]:
    size = dot_size(len(places)) * scale
    opacity *= 1 if len(places) < 100 else 0.8
    parts = [
        Dots(places.take(g.members, axis=0), size, faded(g.colour, opacity), marker=g.marker)
        for g in groups
    ]
    return [Cloud.of(parts, tag="samples")]


def hollow(groups: list[Group], data: Dataset, places: Floats, scale: float = 1) -> list[Shape]:
    """Draw the test rows at their `places`, as outlines of their classes' marks."""
    if not data.test:
        return []
    stride, size = len(places) // MOST_MOVING + 1, max(dot_size(len(data) + len(places)), 5) * scale
    looks = {group.label: (group.colour, group.marker) for group in groups if group.label}
    rows: dict[tuple[str, str], list[int]] = {}
    for j in range(0, len(places), stride):
        style = looks.get(data.test.labels[j] or "", (look.colours.muted, "d"))
        rows.setdefault(style, []).append(j)
    parts = [
        Dots(places[members], size, look.colours.card, colour, min(size / 5, 2), shape)
        for (colour, shape), members in rows.items()
    ]
    return [Cloud.of(parts, tag="test")]


def hollow_keys(data: Dataset) -> list[str]:
    return [key("◇", look.colours.muted, _("hollow: test rows"))] if data.test else []


def marks(places: Floats, samples: int) -> list[Shape]:
    """Mark the samples in the chosen cell of a confusion matrix."""
    size, c = dot_size(samples) * 1.6 + 9, look.colours
    some = places[:: len(places) // MOST_RINGS + 1]
    return [Dots(some, size, faded(c.accent, 0.22), c.ink, 1, tag="marked")] if len(some) else []


def names(data: Dataset, places: Floats, scale: float = 1) -> list[Shape]:
    """Write each sample's name, if they are few. Samples at the same place share a label."""
    if len(places) > MOST_NAMED:
        return []
    together: dict[tuple[float, ...], list[str]] = {}
    for k, place in enumerate(places.round(12).tolist()):
        together.setdefault(tuple(place), []).append(data.sample_name(k))
    return [
        name_tag(np.array(p), " ".join(texts), len(places), scale=scale)
        for p, texts in together.items()
    ]


def name_tag(place: Floats, text: str, samples: int, bold: bool = False, scale: float = 1) -> Label:
    """Write a name beside its marker, or else outside the ring or the square around that."""
    size = dot_size(samples)
    away, orbits = (
        size * 0.6 * scale + 3,
        (size * 0.6 * scale + 3, size * 0.8 + 6, size * scale + 12),
    )
    colour, beside = look.colours.ink if bold else look.colours.muted, (away, -away * 0.7)
    return Label(
        at(place),
        text,
        colour,
        12,
        (0, 1),
        beside,
        False,
        bold,
        bold,
        rank=4 * bold,
        orbits=orbits,
        tag="name",
    )


def ringed(marked: Mask) -> Ints:
    """Return the indices of the marked samples, or of as many as are worth a ring."""
    found = np.flatnonzero(marked)
    return found[:: len(found) // MOST_RINGS + 1]


def rings(places: Floats, samples: int, tag: str) -> Dots:
    size = dot_size(samples)
    return Dots(places, size * 1.6 + 4, None, look.colours.accent, min(size / 8, 2.4), tag=tag)


def wrong_key() -> str:
    return key("○", look.colours.accent, _("wrong now"))


def tried(place: Floats) -> Dots:
    return Dots(place, 15, look.colours.ink, look.colours.card, marker="+", tag="probe")


def halo(place: Floats, size: float, tag: str) -> Dots:
    """Draw a soft disc behind whatever is pointed at."""
    return Dots(at(place), size * 1.6 + 14, faded(look.colours.accent, 0.22), tag=tag)


def keys(groups: list[Group]) -> list[str]:
    groups = [group for group in groups if len(group.members) and group.title]
    shown = [key(MARKERS[g.marker], g.colour, shortened(g.title, 26)) for g in groups]
    return shown if len(shown) <= MOST_IN_LEGEND else [*shown[:MOST_IN_LEGEND], "…"]


def grouped(experiment: Experiment, targets: tuple[str, str] = SIGNS) -> list[Group]:
    """Group the samples. `targets` are the outputs for the positive class and for the others."""
    data, positive = experiment.data, experiment.settings.positive
    if positive is None or data.y is None:
        return by_class(data)
    return by_sign(data, positive, targets)
