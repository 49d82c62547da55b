"""Keep a small copy of a picture. Pillow is slow to load, so it is imported when it is needed."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..errors import PIXELS, InputError, LimitError
from ..language import _
from ..numeric import Floats, Ints

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 400  # No more of a picture is kept than its view needs.
PNG, JPEG = b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"  # Their files begin with these bytes.


@dataclass(frozen=True)
class Photo:
    png: bytes  # It holds the pixels of the small copy, and nothing else.

    @classmethod
    def of(cls, image: "Image") -> "Photo":
        """Shrink a picture and turn it upright. What is transparent becomes white."""
        from PIL import Image, ImageOps

        PIXELS.check(image.width * image.height)
        image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))  # A JPEG is then decoded at a small size.
        if image.mode.startswith("I"):  # Such a grey has 16 bits.
            image = image.point(lambda grey: grey / 257)
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BOX)
        image = ImageOps.exif_transpose(image).convert("RGBA")
        bare, file = Image.new("RGB", image.size, "white"), io.BytesIO()
        bare.paste(image, mask=image)
        bare.save(file, "PNG", compress_level=3)
        return cls(file.getvalue())

    @property
    def pixels(self) -> np.ndarray:
        """These are the red, green and blue of each pixel, row by row."""
        return _decoded(self.png)


@contextmanager
def opened(content: bytes) -> Iterator["Image"]:
    """Read a picture's header. Whatever is wrong with the file comes out as an InputError."""
    from PIL.JpegImagePlugin import JpegImageFile
    from PIL.PngImagePlugin import PngImageFile

    if not content.startswith((PNG, JPEG)):
        raise InputError(_("Only PNG and JPEG pictures can be opened. Save it as one of those."))
    try:
        yield (PngImageFile if content.startswith(PNG) else JpegImageFile)(io.BytesIO(content))
    except LimitError:
        raise
    except (OSError, SyntaxError, ValueError):
        raise InputError(_("The picture is damaged, or only partly there.")) from None


@lru_cache(maxsize=4)
def _decoded(png: bytes) -> np.ndarray:
    with opened(png) as image:
        if max(image.size) > LONGEST_SIDE:
            message = _("A saved picture may have up to {most} pixels along a side.")
            raise LimitError(message.format(most=LONGEST_SIDE))
        return np.asarray(image.convert("RGB"))


@lru_cache(maxsize=4)
def colours_of(photo: Photo, stride: int = 1) -> tuple[Floats, Ints]:
    """Return the different colours, and which of them each pixel has. A stride skips pixels."""
    pixels = photo.pixels[::stride, ::stride]
    codes = (pixels @ np.array([2**16, 2**8, 1])).ravel()
    _codes, first, places = np.unique(codes, return_index=True, return_inverse=True)
    return pixels.reshape(-1, 3)[first].astype(float), places.reshape(pixels.shape[:2])
