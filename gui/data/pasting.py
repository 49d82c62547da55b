"""Find the picture in what was pasted or dropped."""

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage

from models.data.photo import Photo
from models.data.photo_colours import photo_in

KINDS = "image/png", "image/jpeg"


def has_picture(carried: QMimeData) -> bool:
    """Return False for a spreadsheet's cells, which come with a picture of themselves."""
    is_table = "\t" in (text := carried.text().strip()) or "\n" in text
    return not is_table and (carried.hasImage() or any(map(carried.hasFormat, KINDS)))


def picture_in(carried: QMimeData) -> bytes | QImage:
    """Prefer the bytes of a file, which also tell which way is up."""
    files = (bytes(carried.data(kind).data()) for kind in KINDS if carried.hasFormat(kind))
    return next(filter(None, files), None) or QImage(carried.imageData() or QImage())


def photo_of(picture: bytes | QImage) -> Photo:
    from PIL import Image

    if isinstance(picture, bytes) or picture.isNull():
        return photo_in(picture if isinstance(picture, bytes) else b"")
    rgba = picture.convertToFormat(QImage.Format.Format_RGBA8888)
    return Photo.of(Image.frombytes("RGBA", (rgba.width(), rgba.height()), bytes(rgba.constBits())))
