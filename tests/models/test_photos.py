"""Pictures as people save them become a map's data."""

import base64
import io
import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import cdist

from models.commands.opening import TableOptions, read_file
from models.data.photo_colours import colours, photo_in
from models.errors import InputError
from models.examples import EXAMPLES
from models.notebook import load
from models.run.clock import END, START
from models.run.timeline import Timeline
from models.som.fast import best_nodes
from models.som.palette import palette, pixel_winners
from models.storage import chalk

RED, GREEN, BLUE, GREY = (220, 30, 30), (30, 200, 60), (20, 40, 210), (128, 128, 128)


def quarters(width=80, height=60):
    small = Image.fromarray(np.array([[RED, GREEN], [BLUE, GREY]], np.uint8))
    return small.resize((width, height), Image.Resampling.NEAREST)


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def corners(content):
    return photo_in(content).pixels[[2, 2, -3, -3], [2, -3, 2, -3]].astype(int)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
@pytest.mark.parametrize(
    ("orientation", "expected", "shape"),
    [
        (1, [RED, GREEN, BLUE, GREY], (300, 400)),
        (3, [GREY, BLUE, GREEN, RED], (300, 400)),
        (6, [BLUE, RED, GREY, GREEN], (400, 300)),
        (8, [GREEN, GREY, RED, BLUE], (400, 300)),
    ],
)
def test_a_phones_photo_is_upright_and_small(kind, orientation, expected, shape):
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = saved(quarters(1000, 750), kind, exif=exif)
    assert corners(content) == pytest.approx(np.array(expected), abs=4)
    assert photo_in(content).pixels.shape == (*shape, 3)


@pytest.mark.parametrize(
    ("image", "kind", "colour"),
    [
        (quarters().convert("CMYK"), "JPEG", RED),
        (quarters().quantize(4), "PNG", RED),
        (Image.new("L", (9, 9), 70), "JPEG", (70,) * 3),
        (Image.new("1", (9, 9), 1), "PNG", (255,) * 3),
        (Image.new("I;16", (900, 9), 257 * 70), "PNG", (70,) * 3),
        (Image.new("RGBA", (9, 9), (9, 9, 9, 0)), "PNG", (255,) * 3),
        (Image.new("LA", (9, 9), (0, 128)), "PNG", (127,) * 3),
    ],
    ids=lambda value: getattr(value, "mode", ""),
)
def test_every_kind_of_pixel_keeps_its_colour(image, kind, colour):
    assert corners(saved(image, kind))[0] == pytest.approx(colour, abs=3)


def test_a_saved_file_has_the_small_picture_and_no_metadata(write, tmp_path):
    exif = Image.Exif()
    exif[0x010F], exif.get_ifd(0x8825)[1] = "SecretPhone", "N"
    options = {"exif": exif, "comment": "SecretPlace", "icc_profile": b"SecretProfile"}
    path = write(saved(quarters(1600, 1200), "JPEG", **options), "holiday.JPG")
    snapshot = read_file(path, TableOptions())({}).snapshot
    chalk.save(tmp_path / "a.chalk", snapshot)
    png = base64.b64decode(json.loads((tmp_path / "a.chalk").read_bytes())["data"]["photo"]["png"])
    kept = Image.open(io.BytesIO(png))
    assert (kept.size, kept.info, dict(kept.getexif())) == ((400, 300), {}, {})
    assert b"Secret" not in png + (tmp_path / "a.chalk").read_bytes()
    assert chalk.load(tmp_path / "a.chalk").experiment.data.photo == snapshot.experiment.data.photo


def claiming(width, height):
    """A PNG file whose header alone is that large."""
    content = bytearray(saved(quarters()))
    content[16:24] = struct.pack(">II", width, height)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    return bytes(content)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.png", claiming(12_000, 10_001), "over the limit of 120,000,000 pixels"),
        ("a.png", claiming(2**30, 2**30), "over the limit"),
        ("a.jpg", saved(quarters(800, 600), "JPEG")[:900], "damaged, or only partly there"),
        ("a.png", saved(quarters())[:20], "damaged"),
        ("a.png", b"", "Only PNG and JPEG"),
        ("a.heic", b"\0\0\0\x18ftypheic", "Only PNG and JPEG"),
        ("a.jpg", saved(quarters(), "GIF"), "Only PNG and JPEG"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_picture_is_refused_with_its_cause(command, write, name, content, cause):
    status, _report, message = command("run", write(content, name))
    assert (status, cause in message) == (2, True), message


@pytest.mark.parametrize("png", [b"junk", claiming(9000, 9000), saved(quarters())[:60]], ids=len)
def test_a_bad_picture_in_an_experiment_is_refused(write, png):
    data = {"x": [[1, 2, 3]], "photo": {"png": base64.b64encode(png).decode()}}
    with pytest.raises(InputError, match="picture"):
        chalk.load(write({"format": 3, "model": "som", "data": data}))


def test_the_command_line_and_python_learn_the_palette(command, write):
    path = write(saved(quarters()), "mislabelled.jpeg")
    report = command("run", path, "--set", "rows=2", "--set", "columns=2", "--set", "radius=1")[1]
    assert report["data"]["features"] == ["red", "green", "blue"]
    assert report["table"]["sampling"].startswith(
        "The samples are 2,000 pixels of the picture at 80×60"
    )
    assert cdist([RED, GREEN, BLUE, GREY], report["weights"]).min(axis=1).max() < 1
    assert load(path).weights_.shape == (36, 3)
    assert "is for tables, not pictures" in command("run", path, "--label", "red")[2]
    tiny = command("run", write(saved(quarters(2, 2)), "tiny.png"))[1]
    assert (tiny["data"]["rows"], "all the pixels" in tiny["table"]["sampling"]) == (4, True)


@pytest.mark.parametrize("scaling", ["none", "standard"])
def test_each_pixel_takes_its_nearest_nodes_colour_and_the_picture_sharpens(scaling):
    experiment = EXAMPLES["photo"].open().experiment.edited({"scaling": scaling})
    pixels, timeline, errors = experiment.data.photo.pixels.reshape(-1, 3), Timeline(experiment), []
    for frame in map(timeline.seek, (START, END)):
        nearest = cdist(experiment.scaled.from_raw(pixels), frame.state.weights).argmin(axis=1)
        assert (pixel_winners(frame).ravel() == nearest).all()
        errors.append(np.abs(palette(frame)[nearest] - pixels.astype(int)).mean())
    assert errors[1] < 9 < errors[0] / 2


def test_a_picture_gives_the_same_samples_each_time():
    noise = saved(Image.fromarray(np.random.RandomState(1).randint(0, 256, (60, 80, 3), np.uint8)))
    first, second = (colours(photo_in(noise), "").x for _time in range(2))
    assert first.tolist() == second.tolist()


def test_equal_pixels_between_equal_nodes_go_to_the_first():
    nodes = np.array([GREEN, RED, RED, BLUE, GREEN, BLUE], float)
    run = EXAMPLES["photo"].open().experiment.edited({"rows": 2, "columns": 3})
    pixels = np.array([BLUE, RED, GREEN, RED, BLUE] * 4, float)
    best = best_nodes(pixels, nodes, run.learner().rule, 2)
    assert best.tolist() == [[3, 5], [1, 2], [0, 4], [1, 2], [3, 5]] * 4
