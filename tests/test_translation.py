import ast
import io
import re
from pathlib import Path
from string import Formatter

import pytest
from babel.messages import mofile, pofile

from models.language import best_language

ROOT = Path(__file__).parent.parent
CATALOGUE = ROOT / "resources/translations/ko/LC_MESSAGES/neurochalk.po"
SOURCES = [
    ROOT / "main.py",
    *sorted(ROOT.glob("gui/**/*.py")),
    *sorted(ROOT.glob("models/**/*.py")),
]
SAME_IN_KOREAN = {"tanh", "ReLU"}


def marked_texts():
    """Each text that goes through a translation call; with a plural, both forms."""
    texts = {}
    for source in SOURCES:
        calls = (n for n in ast.walk(ast.parse(source.read_bytes())) if isinstance(n, ast.Call))
        for call in sorted(calls, key=lambda call: call.lineno):
            if getattr(call.func, "id", "") in ("_", "N_", "N_plural", "ngettext"):
                forms = tuple(a.value for a in call.args if isinstance(a, ast.Constant))
                texts[forms[0] if len(forms) == 1 else forms] = None
    return [text for text in texts if text]


def translations():
    with CATALOGUE.open("rb") as file:
        return {
            m.id: m.string[0] if m.pluralizable else m.string for m in pofile.read_po(file) if m.id
        }


def test_every_text_has_a_translation_and_no_translation_is_left_over():
    assert set(marked_texts()) == set(translations())
    for text, korean in translations().items():
        assert re.search("[가-힣]", korean) or text in SAME_IN_KOREAN, text


def test_translations_keep_their_placeholders_and_tags():
    def parts(text):
        return {part[1:3] for part in Formatter().parse(text) if part[1]}, re.findall("</?b>", text)

    for text, korean in translations().items():
        assert parts(text if isinstance(text, str) else text[1]) == parts(korean), text


def test_every_placeholder_gets_a_value():
    calls = (node for source in SOURCES for node in ast.walk(ast.parse(source.read_bytes())))
    for call in calls:
        match call:
            case ast.Call(ast.Attribute(ast.Call(args=[ast.Constant(str(text))]), "format")):
                given = {keyword.arg for keyword in call.keywords}
                assert None in given or given >= {p[1] for p in Formatter().parse(text) if p[1]}, (
                    text
                )


def test_the_compiled_catalogue_is_current():
    compiled = mofile.read_mo(io.BytesIO(CATALOGUE.with_suffix(".mo").read_bytes()))
    strings = {m.string[0] if m.pluralizable else m.string for m in compiled if m.id}
    assert strings == set(translations().values())


@pytest.mark.parametrize(
    ("names", "code"),
    [
        (["ko_KR.UTF-8"], "ko"),
        (["Korean_Korea.949"], "ko"),
        (["de-DE", "ko-KR"], "ko"),
        (["C"], "en"),
    ],
)
def test_the_systems_language(names, code):
    assert best_language(names) == code


def test_the_command_line_speaks_korean(command, write, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "ko")
    assert "숫자가 아닙니다" in command("run", write("a,b\n1,2\n3,x\n5,6\n", "t.csv"))[2]
