"""Make data from a picture: each sample is the colour of one pixel."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..disk import read_bytes
from ..language import _
from .dataset import COLOURS, Dataset
from .origin import Origin
from .photo import Photo, opened

SAMPLED = 2000
ENDINGS = ".png", ".jpg", ".jpeg", ".jfif"
OTHER_ENDINGS = ".avif", ".bmp", ".gif", ".heic", ".heif", ".tif", ".tiff", ".webp"


def is_picture(path: Path) -> bool:
    """Tell whether a file is named as a picture, even one of a kind that will be refused."""
    return path.suffix.lower() in (*ENDINGS, *OTHER_ENDINGS)


def colours(photo: Photo, title: str) -> Dataset:
    """Draw the same sample of pixels every time."""
    pixels = photo.pixels.reshape(-1, 3)
    chosen = np.sort(np.random.RandomState(0).permutation(len(pixels))[:SAMPLED])
    return Dataset(pixels[chosen].astype(float), COLOURS, title=title, photo=photo)


def photo_in(content: bytes) -> Photo:
    with opened(content) as image:
        return Photo.of(image)


def read_picture(path: Path, name: str) -> Dataset:
    return replace(colours(photo_in(read_bytes(path)), name), origin=Origin(name))


def sampling_note(data: Dataset) -> str:
    """Say where the samples of a picture come from. Other data have no such note."""
    if not data.photo or data.edited:
        return ""
    height, width = data.photo.pixels.shape[:2]
    text = _(
        "The samples are {count:,} pixels of the picture at {width}×{height}, drawn at random."
    )
    if len(data) == width * height:
        text = _("The samples are all the pixels of the picture at {width}×{height}.")
    return text.format(count=len(data), width=width, height=height)
