import csv
import inspect
import io
import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from gui.widgets.theme import Look, look
from models.commands import report
from models.examples import EXAMPLES
from models.export.script import write_script
from models.export.tables import steps_table
from models.storage import chalk
from tests.helpers import GATE, OR, experiment

pytestmark = pytest.mark.usefixtures("application")

HOSTILE = ['=1+2";@x', "키\n'''); raise SystemExit(1) #"]


@pytest.fixture
def export(command, tmp_path, monkeypatch):
    for name, usual in vars(Look()).items():  # An earlier test's window may have changed them.
        monkeypatch.setattr(look, name, usual)

    def export(source, name, *options):
        if isinstance(source, str):
            chalk.save(path := tmp_path / "source.chalk", EXAMPLES[source].open())
            source = path
        status, _report, message = command("export", source, tmp_path / name, *options)
        assert (status, message) == (0, "")
        return tmp_path / name

    return export


def rows(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


@pytest.mark.sample(3)
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("or-learned", {}),
        ("or-learned", {"rule": "online", "learning_rate": 0.2, "initial_weights": [0.3, -0.1, 0]}),
        ("similarity", {"at_zero": "wrong", "initial_weights": "zeros"}),
        ("iris-setosa", {"rule": "online", "order": "shuffled", "scaling": "minmax", "decay": 0.9}),
        ("som-lesson", {"epochs": 900}),
        ("iris-map", {"epochs": 3, "lattice": "hexagonal", "wrap": True, "columns": 7}),
        ("clusters", {"rule": "batch", "neighbourhood": "bubble", "epochs": 5}),
        ("xor-learned", {"epochs": 50}),
        ("xor-by-hand", {}),
        (
            "iris-classes",
            {"epochs": 3, "hidden": [5, 3], "activation": "relu", "train_bias": False},
        ),
        ("moons", {"epochs": 9, "rule": "batch", "activation": "sigmoid", "learning_rate": 0.05}),
    ],
)
def test_an_exported_script_prints_the_apps_weights(name, settings):
    run = EXAMPLES[name].open().experiment.edited(settings)
    script = write_script(run, sys.maxsize)
    printed = subprocess.run([sys.executable, "-"], input=script, capture_output=True, check=True)
    for got, want in zip(json.loads(printed.stdout), report.run(run)["weights"], strict=True):
        assert np.array(got) == pytest.approx(np.array(want), abs=1e-9)
    assert inspect.getsource(type(run.learner().rule)).encode() in script


def test_each_heading_of_a_maps_steps_stands_over_its_number():
    """Node 2 wins (0, 1) and goes half of the way. Node 1 is pulled a quarter as far."""
    pulled = {
        "neighbourhood": "listed",
        "pulls": [1, 0.25],
        "initial_weights": [[1, 0], [0.2, 0.4]],
    }
    run = experiment("som", [[0, 1]], rows=1, columns=2, **pulled)

    def first_step(run):
        names, _start, values = csv.reader(steps_table(run, 1).decode("utf-8-sig").splitlines())
        return " | ".join(map(" = ".join, zip(names, values, strict=True)))

    assert first_step(run) == (
        "step = 1 | epoch = 1 | sample = 1 | α = 0.5 | x1 = 0 | x2 = 1 | D1 = 2 | D2 = 0.4 | "
        "winner = 2 | h1 = 0.25 | h2 = 1 | Δ node 1: x1 = -0.125 | Δ node 1: x2 = 0.125 | "
        "Δ node 2: x1 = -0.1 | Δ node 2: x2 = 0.3 | node 1: x1 = 0.875 | node 1: x2 = 0.125 | "
        "node 2: x1 = 0.1 | node 2: x2 = 0.7"
    )
    assert "| S1 = 0 | S2 = 0.4 |" in first_step(run.edited({"match": "dot"}))
    assert "epoch = 1 | winner #1 = 2 | Δ" in first_step(run.edited({"rule": "batch"}))


def test_the_three_tables(export):
    steps = rows(export("or-learned", "steps.csv", "--steps", 2))
    names = "ρ", "a2", "Y", "J", "Δw(x1)", "w(bias)", "w(x1)", "w(x2)"
    assert [[row[steps[0].index(name)] for name in names] for row in steps[1:]] == [
        ["", "", "", "", "", "0.375", "-0.5", "0.75"],
        ["0.4", "-0.125", "{1, 2}", "0.5", "0.4", "0.375", "-0.1", "0.75"],
        ["0.4", "0.275", "{1}", "0.375", "0", "-0.025", "-0.1", "0.75"],
    ]
    weights = rows(export("som-lesson", "w.csv", "--steps", 4, "--table", "weights"))
    assert weights[2] == ["node 2", "0.0064", "0.2848", "0.7472", "0.3488"]
    assert rows(export("iris-map", "w.csv", "--table", "weights"))[0][1] == "sepal length, scaled"
    results = rows(export("iris-classes", "r.csv", "--table", "results", "--language", "ko"))
    assert (results[0][0], results[1][:5]) == (
        "꽃받침 길이",
        ["5.1", "3.5", "1.4", "0.2", "세토사"],
    )


@pytest.mark.parametrize("model", ["perceptron", "som", "mlp"])
def test_no_name_becomes_a_formula_or_code(export, write, model):
    data = {
        "x": GATE,
        "y": ["-a", "+b"] * 2,
        "features": HOSTILE,
        "names": ["@n", "\t=m", "-1", "＝x"],
    }
    source = write({"format": 1, "model": model, "data": data, "settings": {"epochs": 2}})
    for table in ("steps", "weights", "results"):
        for cell in (
            cell for row in rows(export(source, "t.csv", "--table", table)) for cell in row
        ):
            assert cell.strip()[:1] not in {*"=+-@＝"} or np.isfinite(float(cell))
    subprocess.run([sys.executable, export(source, "run.py")], capture_output=True, check=True)


def test_export_goes_to_the_files_position_or_else_the_end(export, write):
    file = {"format": 1, "model": "perceptron", "data": {"x": GATE, "y": OR}}
    file["settings"] = {"initial_weights": [0.375, -0.5, 0.75]}
    assert rows(export(write(file), "t.csv"))[-1][0] == "5"
    assert rows(export(write(file | {"position": {"step": 3, "phase": 2}}), "t.csv"))[-1][0] == "2"


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [("t.csv", [], "replace the file"), ("a.bmp", [], ".png"), ("no/a.py", [], "cannot be written"),
     ("a.png", ["--view", "x"], "plane, network")],
)  # fmt: skip
def test_a_failed_export_names_the_cause_and_leaves_nothing(command, write, name, options, cause):
    source = write("a,b,c\n0,0,n\n1,0,y\n0,1,y\n", "t.csv")
    status, _report, message = command("export", source, source.parent / name, *options)
    assert (status, cause in message) == (2, True)
    assert list(source.parent.iterdir()) == [source]


@pytest.mark.sample(1)
@pytest.mark.parametrize("name", ["or-learned", "three-nodes", "xor-hidden"])
def test_pictures_and_a_looping_animation(export, name):
    with Image.open(export(name, "a.png", "--steps", 3)) as image:
        colours = {colour for _count, colour in image.getcolors(10**6)}
        assert image.size == (1440, 1280)
    assert any(max(red, green) > 200 and blue < 150 for red, green, blue in colours)
    drawing = ElementTree.parse(export(name, "a.svg", "--steps", 3, "--language", "ko")).getroot()
    assert "에폭" in "".join(drawing.itertext())
    assert len(drawing.findall(".//{*}path")) > 3
    with Image.open(export(name, "a.gif", "--steps", 3)) as image:
        assert (image.info["loop"], image.n_frames >= 13) == (0, True)


def test_a_worksheet_is_blank_and_its_key_is_a_file_of_its_own(export):
    sheet = export("som-lesson", "sheet.pdf", "--language", "ko")
    assert "연습 문제" in pdf_text(sheet)
    assert "0.7472" not in pdf_text(sheet)
    assert "0.7472" in pdf_text(sheet.with_name("sheet-key.pdf"))
    several = pdf_text(export("xor-learned", "v.pdf", "--versions", 3))
    assert all(f"Version {number}" in several for number in (1, 2, 3))
