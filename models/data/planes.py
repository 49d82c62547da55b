"""Units as planes. `planes` has a row for each unit: its bias, and then its weights."""

import numpy as np

from ..numeric import Floats


def planes_of(weights: Floats, has_bias: bool) -> Floats:
    """Return one or more units' weights with the biases first, which are 0 if there are none."""
    rows = np.atleast_2d(weights)
    return rows if has_bias else np.insert(rows, 0, 0, axis=1)


def side_leads(planes: Floats, inputs: Floats) -> Floats:
    """Return how far each side is ahead at each input. The boundary is where a lead is 0.

    One unit has two sides, with the leads a and −a. Of several, each is set against its best rival.
    """
    sums = planes[:, 1:] @ inputs.T + planes[:, :1]
    if len(planes) == 1:
        return np.vstack([sums, -sums])
    second, best = np.sort(sums, axis=0)[-2:]
    return np.asarray(sums - np.where(sums == best, second, best))


def segment_distances(starts: Floats, ends: Floats, point: Floats) -> Floats:
    """Return how far a point in the plane is from each segment. Points may come in any array."""
    as_complex = np.array([1, 1j])
    ways, offsets = (ends - starts) @ as_complex, point @ as_complex - starts @ as_complex
    shares = (offsets * ways.conj()).real / np.square(np.abs(ways)).clip(1e-300)
    return np.asarray(np.abs(offsets - shares.clip(0, 1) * ways))
