"""A name in any script becomes LaTeX that compiles. Only the last test needs TeX."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.export.latex import board_latex, write_latex
from models.export.latex_text import text
from models.working.board import Board
from tests.helpers import GATE, OR, experiment

NAMES = {
    "㎡": "m$^{2}$",
    "℃": r"$^\circ$C",
    "café": r"caf\'{e}",
    "cafe\u0301": r"caf\'{e}",
    "Łódź": r"\L{}\'{o}d\'{z}",
    "Αά": r"A$\alpha$",
    "溫度 ひらがな": "溫度 ひらがな",
    "\u1112\u1161\u11ab": "한",
    "Да": r"{\font\cyrillic=wncyr10 at 1em\cyrillic\char68\kern0pt\char97}",
    "😀\ufe0f": r"{[}grinning face{]}\allowbreak{}",
    "∉": r"{[}not an element of{]}\allowbreak{}",
    "ก": r"{[}U+0E01{]}\allowbreak{}",
    "a\x00b\u200dc\ud800": "a bc ",
}


def document(title):
    run = experiment("perceptron", GATE, OR)
    return write_latex(run.edited({}, replace(run.source, title=title)), 1)


@pytest.mark.parametrize(("name", "latex"), NAMES.items(), ids=ascii)
def test_a_name_stays_legible(name, latex):
    assert text(name) == latex


@given(st.text())
def test_only_ascii_and_korean_signs_are_left_and_braces_match(name):
    latex = text(name)
    latex.encode("cp949")
    bare = re.sub(r"\\.", "", latex)
    assert bare.count("{") == bare.count("}")
    assert bare.count("$") % 2 == 0
    assert not re.search("[\x00-\x1f\x7f-\u24ff%#&]", bare)


@pytest.mark.parametrize(("name", "needed"), [("溫度", True), ("かな", True), ("㎡ Да é", False)])
def test_kotex_is_asked_for_only_where_it_is_needed(name, needed):
    assert (b"kotex" in document(name)) is needed
    assert ("kotex" in board_latex(Board(name, [], []))) is needed


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")
def test_the_document_compiles(tmp_path):
    source = document(" ".join(name for name, latex in NAMES.items() if latex.isascii()))
    (tmp_path / "steps.tex").write_bytes(source)
    subprocess.run(["pdflatex", "-interaction=batchmode", "steps.tex"], cwd=tmp_path, check=True)
