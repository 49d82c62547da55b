"""Where each node wins, and where the samples that pull it would take it."""

import numpy as np

from ..numeric import Floats, Ints
from .batch_rule import BatchRule
from .learner import SomFrame

TURNS = np.linspace(0, 2 * np.pi, 24, endpoint=False)
OUTWARDS = np.column_stack([np.cos(TURNS), np.sin(TURNS)])  # An outline has a side for each.
NEAREST = 6  # So many nodes around a node give its cell most of its shape.
ROUNDING = 1e-14


def destinations(frame: SomFrame) -> Floats:
    """Return for each node the place at which the pulls on it cancel, or NaN if there is none.

    That is Σₖ h xₖ / Σₖ h with the winners as they are, and the σ of the next update.
    """
    learner, winners = frame.learner, frame.metrics.winners
    rule, x, places = learner.rule, learner.x, np.full(frame.state.weights.T.shape, np.nan)
    if not len(x):
        return places.T
    if not rule.supervised:
        sigma = learner.rates_at(frame.state.step + 1)["radius"]
        return BatchRule(**vars(rule)).to_means(places, x, winners, sigma).weights.T
    h = np.where(np.array(rule.classes)[winners] == learner.y, 1.0, -1.0)  # −1 pushes away.
    total, *sums = (np.bincount(winners, h * each, len(rule.classes)) for each in (1, *x.T))
    if rule.normalise:  # Only the direction counts, and the node turns to it in any case.
        total = np.hypot.reduce(sums, axis=0, initial=0.0)
    np.divide(sums, total, out=places, where=total > 0)
    return places.T


def cells(weights: Floats, match: str, box: Floats) -> Floats:
    """Return the part of the polygon `box` in which each node wins, as nodes × corners × axes.

    The weights have two features. A cell with fewer corners than another repeats its last one,
    and an empty cell is all NaN.
    """
    centre = box.mean(axis=0) * (match == "distance")
    size = np.abs(np.vstack([weights, box]) - centre).max()
    w, polygons = (weights - centre) / size, np.tile((box - centre) / size, (len(weights), 1, 1))
    # A node's score at the point p is (p, 1)·its row of `scoring`, and the highest wins.
    scoring = np.column_stack([w, -(w * w).sum(axis=1) / 2 * (match == "distance")])
    points, unfinished = w[:, 0] + 1j * w[:, 1], np.arange(len(w))
    gaps = abs(points - points[:, None])
    polygons[np.tril(gaps == 0, -1).any(axis=1)] = np.nan  # An earlier twin wins every tie.
    for rivals in np.argpartition(gaps, min(NEAREST, len(w) - 1)).T[: NEAREST + 1]:
        leads = scoring - scoring[rivals]
        polygons = _cut_off(polygons, (polygons @ leads[:, :2, None])[..., 0] + leads[:, 2:])
    for _cut in range(len(w)):  # Each cell is now cut by the node that wins a corner most clearly.
        corners = np.insert(polygons[unfinished], 2, 1, axis=2)
        rivals = (corners @ scoring.T).argmax(axis=2)
        leads = (scoring[unfinished, None] - scoring[rivals]) @ corners.swapaxes(1, 2)
        heights = np.zeros(polygons.shape[:2])
        heights[unfinished] = leads[range(len(leads)), leads.min(axis=2).argmin(axis=1)]
        unfinished = np.flatnonzero((heights < -ROUNDING).any(axis=1))
        if not len(unfinished):
            break
        polygons = _cut_off(polygons, heights)
    return np.asarray(polygons * size + centre)


def _cut_off(polygons: Floats, heights: Floats) -> Floats:
    """Return the part of each polygon where the height, given at its corners, is not negative."""
    earlier, earlier_heights = np.roll(polygons, 1, axis=1), np.roll(heights, 1, axis=1)
    crossed = (heights < 0) != (earlier_heights < 0)
    shares = np.divide(heights, heights - earlier_heights, out=heights * 0, where=crossed)
    crossings = polygons + (earlier - polygons) * shares[..., None]
    corners = np.dstack([crossings, polygons]).reshape(len(polygons), -1, 2)
    is_new = (polygons != np.roll(polygons, -1, axis=1)).any(axis=2)
    kept = np.dstack([crossed, (heights >= 0) & is_new]).reshape(len(polygons), -1)
    counts, rows = kept.sum(axis=1, keepdims=True), np.arange(len(polygons))[:, None]
    places = np.minimum(np.arange(max(counts.max(), 1)), counts - 1)
    corners = corners[rows, np.argsort(~kept, axis=1, kind="stable")[rows, places]]
    return np.where(counts[..., None] > 0, corners, np.nan)


def outlines(places: Floats, winners: Ints, nodes: int) -> Floats:
    """Return a polygon around the places of each node's samples, in the form that `cells` has."""
    reach = np.full((len(OUTWARDS), nodes), np.nan)
    for furthest, way in zip(reach, OUTWARDS, strict=True):
        np.fmax.at(furthest, winners, places @ way)
    sides = np.stack([OUTWARDS, np.roll(OUTWARDS, 1, axis=0)], axis=1)
    corners = np.linalg.inv(sides) @ np.stack([reach, np.roll(reach, 1, axis=0)], axis=1)
    return np.asarray(corners.transpose(2, 0, 1))
