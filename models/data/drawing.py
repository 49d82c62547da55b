"""Turn the strokes of a pen into pixels, with the size, place and weight of the data's pictures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..numeric import Floats, Mask
from .dataset import Dataset
from .planes import segment_distances

Strokes = Sequence[Sequence[tuple[float, float]]]  # The second number of a point counts downwards.

FINE = 32  # The strokes are drawn with about this many dots along a side, which are then counted.
FEWEST_MEASURED = 100  # Fewer pictures do not tell how the data were made.
MOST_MEASURED = 2000
MOST_POINTS = 600  # A longer drawing is thinned out.
FLAT = 1.6  # A drawing that is this many times as wide as it is tall is fitted by its width.
THINNEST, THICKEST = 0.04, 0.11  # These are the pen's radii, as shares of the picture's side.
PEN_ROOM = 0.14  # The pen's width adds about this much to a drawing's size.
MOST_SLANT = 0.4
SLIM, WIDENING = 0.22, 1.6  # A narrow drawing is widened, unless it is as slim as a 1.
FULL_INK = 16.0  # Drawings from nothing have this value under the pen, as Digits do.


@dataclass(frozen=True)
class Handwriting:
    """This is how the data's pictures usually look. Lengths are shares of a picture's side."""

    side: int  # It counts pixels.
    paper: float
    ink: float
    size: tuple[float, float] = 0.9, 0.9
    centre: tuple[float, float] = 0.5, 0.5  # This is where the ink would balance.
    covered: float = 0.35  # The ink covers this share of the picture.
    is_upright: bool = False  # If so, a drawing is also straightened and widened to match.

    def pixels(self, strokes: Strokes) -> Floats:
        """Return the features that the data would have for a drawing of any size and place."""
        segments = _segments(strokes)
        segments = _straightened(segments) if self.is_upright else segments
        low, high = segments.min(axis=(0, 1)), segments.max(axis=(0, 1))
        (across, down), (width, height) = (
            np.maximum(high - low, 1e-9),
            np.subtract(self.size, PEN_ROOM),
        )
        tall = height / max(down, across / FLAT)
        widening = WIDENING if self.is_upright and across > SLIM * down else 1
        scale = np.array([min(tall * widening, width / across), tall])
        segments = (segments - (low + high) / 2) * scale + 0.5
        per_pixel = max(round(FINE / self.side), 2)
        dots = _centres(self.side * per_pixel)
        free = (1 - (high - low) * scale) / 2 - THINNEST  # The drawing may move this far.
        segments += np.clip(
            self.centre - dots[self._inked(segments, dots)].mean(axis=0), -free, free
        )
        inked = self._inked(segments, dots).reshape(self.side, per_pixel, self.side, per_pixel)
        return np.asarray(self.paper + inked.mean(axis=(1, 3)).ravel() * (self.ink - self.paper))

    def _inked(self, segments: Floats, dots: Floats) -> Mask:
        """Mark the dots under a pen that is wide enough to lay down the usual amount of ink."""
        away = segment_distances(segments[0], segments[1], dots[:, None]).min(axis=1)
        return np.asarray(away <= np.clip(np.quantile(away, self.covered), THINNEST, THICKEST))


def _segments(strokes: Strokes) -> Floats:
    """Return the starts, and then the ends, of the straight pieces. A tap is a piece too."""
    every = sum(map(len, strokes)) // MOST_POINTS + 1
    lines = [np.array([*stroke[::every], stroke[-1]], dtype=float) for stroke in strokes]
    return np.hstack([[line[:-1], line[1:]] for line in lines])


def _straightened(segments: Floats) -> Floats:
    """Shear the drawing until the line that fits it best stands upright."""
    lengths = np.hypot(*(segments[1] - segments[0]).T) + 1e-9
    points = np.linspace(segments[0], segments[1], 5).reshape(-1, 2)
    spread = np.cov(points.T, aweights=np.tile(lengths, 5))
    slant = np.clip(spread[0, 1] / (spread[1, 1] + 1e-12), -MOST_SLANT, MOST_SLANT)
    return np.asarray(segments @ [[1, 0], [-slant, 1]])


def _centres(side: int) -> Floats:
    along = (np.arange(side) + 0.5) / side
    return np.stack(np.meshgrid(along, along), axis=-1).reshape(-1, 2)


@lru_cache(maxsize=2)
def handwriting_of(data: Dataset) -> Handwriting:
    side, x = data.picture_side or 1, data.x[:: len(data) // MOST_MEASURED + 1]
    if (
        not len(x)
        or x.min() == x.max()
        or (x.min() == 0 and 1 < x.max() <= FULL_INK and len(x) < FEWEST_MEASURED)
    ):
        return Handwriting(side, 0.0, FULL_INK)
    usual = np.median(x)  # Most of a picture is paper.
    paper, ink = sorted([float(x.min()), float(x.max())], key=lambda end: abs(end - usual))
    shares = (x / 2 - paper / 2) / (ink / 2 - paper / 2)
    shares = shares[shares.any(axis=1)]
    if len(shares) < FEWEST_MEASURED:
        return Handwriting(side, paper, ink)
    images = shares.reshape(-1, side, side)
    width = max(np.median(images.max(axis=1).mean(axis=1)), 0.4)
    height = max(np.median((images.max(axis=2) > 0.3).mean(axis=1)), 0.4)
    across, down = np.median(shares @ _centres(side) / shares.sum(axis=1)[:, None], axis=0)
    covered = float(np.median(shares.mean(axis=1)))
    return Handwriting(side, paper, ink, (width, height), (across, down), covered, is_upright=True)
