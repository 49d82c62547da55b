"""Digits as strokes of a pen, in several hands. They were written after the pad was settled."""

import numpy as np

# A stroke is a list of places, each of two digits: across and then down. A comma lifts the pen.
HANDS = {
    "0": ["30 11 04 07 29 49 67 63 51 30", "40 21 14 18 39 58 65 62 40 31"],
    "1": ["40 44 49", "22 40 45 49"],
    "2": ["02 11 30 51 53 36 09 39 69", "12 20 40 52 45 28 19 08 28 49 69"],
    "3": ["11 30 51 52 34 24 45 66 58 39 08", "01 20 40 52 34 55 57 49 29 08"],
    "4": ["20 13 06 36 66, 42 45 49", "40 23 06 36 76, 53 56 49"],
    "5": ["10 12 04 33 55 57 39 08, 10 30 60", "60 30 10 12 14 34 55 58 39 08"],
    "6": ["40 21 04 07 29 49 67 55 35 07", "30 12 05 08 29 58 56 35 16"],
    "7": ["00 30 60 44 29", "10 40 60 54 39, 25 45 75"],
    "8": ["51 30 11 12 34 56 58 39 18 16 34 52 51", "30 11 13 34 53 51 30, 34 16 18 39 58 56 34"],
    "9": ["51 30 11 13 34 53 51 55 58 39 18", "61 40 11 03 25 54 61 65 59"],
}


def smoothed(points):
    for _round in range(2):
        between = np.stack(
            [0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], 1
        )
        points = np.vstack([points[:1], between.reshape(-1, 2), points[-1:]])
    return points


def drawn(hand, random=None):
    """The strokes on a pad of side 1. `random` shakes, slants, shrinks and shifts them."""
    strokes = [
        np.array([[int(p[0]), int(p[1])] for p in each.split()], float) for each in hand.split(",")
    ]
    if random is None:
        return [smoothed(each) / 11 + 0.1 for each in strokes]
    size, slant = random.uniform(0.03, 0.08), random.normal(-0.1, 0.12)
    shape, place = (
        size * np.array([[random.uniform(0.7, 1.2), 0], [slant, 1]]),
        random.uniform(0.15, 0.25, 2),
    )
    return [smoothed(each + random.normal(0, 0.25, each.shape)) @ shape + place for each in strokes]
