"""How samples look, on the data plane and in every other view."""

from dataclasses import dataclass

import numpy as np

from gui.plots.shapes import MARKERS, Dots, Shape, Text, at, key, marker
from gui.widgets.names import class_title, sample_name, shortened
from gui.widgets.theme import faded, look
from models.data.dataset import Dataset
from models.language import _
from models.numeric import Floats, Ints
from models.run.experiment import Experiment

MOST_NAMED = 16
MOST_IN_LEGEND = 10
MOST_RINGS = 3000


@dataclass(frozen=True)
class Group:
    """Samples that are drawn alike."""

    members: Ints
    title: str
    colour: str
    marker: str = "o"


def alike(data: Dataset) -> list[Group]:
    return [Group(np.arange(len(data)), _("data"), look.colours.neutral)]


def by_class(data: Dataset) -> list[Group]:
    if data.y is None:
        return alike(data)
    members = np.split(np.argsort(data.y, kind="stable"), np.bincount(data.y).cumsum()[:-1])
    return [
        Group(each, class_title(data, name), look.colours.of_class(i), marker(i))
        for i, (name, each) in enumerate(zip(data.classes, members, strict=False))
    ]


def by_sign(data: Dataset, positive: str | None) -> list[Group]:
    """The positive class against all the others, which keep shapes of their own."""
    named = dict(zip(data.classes, by_class(data), strict=False))
    ordered = sorted(named.items(), key=lambda pair: pair[0] != positive)
    skipped = positive not in named
    return [
        Group(
            group.members,
            group.title if group.title == sign else f"{group.title} ({sign})",
            look.colours.positive if name == positive else look.colours.negative,
            marker(i + skipped),
        )
        for i, (name, group) in enumerate(ordered)
        for sign in ["+1" if name == positive else "−1"]
    ]


def dot_size(samples: int) -> float:
    return float(np.interp(np.log10(max(samples, 1)), [1, 1.6, 2.4, 4], [19, 11, 6.5, 3]))


def dots(groups: list[Group], places: Floats, opacity: float = 1, scale: float = 1) -> list[Shape]:
    size = dot_size(len(places)) * scale
    opacity *= 1 if len(places) < 100 else 0.8
    return [
        Dots(places[g.members], size, faded(g.colour, opacity), marker=g.marker, tag="samples")
        for g in groups
    ]


def names(data: Dataset, places: Floats, scale: float = 1) -> list[Shape]:
    """Each sample's name, where they are few. Samples that coincide share a label."""
    if len(places) > MOST_NAMED:
        return []
    together: dict[tuple[float, ...], list[str]] = {}
    for k, place in enumerate(places.round(12).tolist()):
        together.setdefault(tuple(place), []).append(sample_name(data, k))
    return [
        name_tag(np.array(p), " ".join(texts), len(places), scale=scale)
        for p, texts in together.items()
    ]


def name_tag(place: Floats, text: str, samples: int, bold: bool = False, scale: float = 1) -> Text:
    away = dot_size(samples) * 0.6 * scale + 3
    colour = look.colours.ink if bold else look.colours.muted
    return Text(at(place), text, colour, 12, (0, 1), (away, -away * 0.7), bold=bold, backed=bold)


def rings(places: Floats, samples: int, tag: str) -> Dots:
    thinned = places[:: len(places) // MOST_RINGS + 1]
    size = dot_size(samples)
    return Dots(thinned, size * 1.6 + 4, None, look.colours.accent, min(size / 8, 2.4), tag=tag)


def halo(place: Floats, size: float, tag: str) -> Dots:
    """Marks whatever is pointed at."""
    return Dots(at(place), size * 1.6 + 14, faded(look.colours.accent, 0.22), tag=tag)


def keys(groups: list[Group]) -> list[str]:
    groups = [group for group in groups if len(group.members) and group.title]
    shown = [key(MARKERS[g.marker], g.colour, shortened(g.title, 26)) for g in groups]
    return shown[:MOST_IN_LEGEND] + ["…"] * (len(shown) > MOST_IN_LEGEND)


def grouped(experiment: Experiment) -> list[Group]:
    positive = experiment.settings.positive
    return by_class(experiment.data) if positive is None else by_sign(experiment.data, positive)
