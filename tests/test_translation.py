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
SAME_IN_KOREAN = {"tanh", "ReLU", "Fausett", "Haykin", "Hagan", "Zurada", "Negnevitsky"}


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


# Where the Korean has the word on the left, the English has one on the right.
MEANS_ONLY = {
    "단계": "phase",
    "스텝": "step",
    "장면": "stage",
    "에폭": "epoch|passes",
    # These name the lessons' two settings.
    "반복": "^epochs$|try 3 epochs|^decay$|epochs (have run|ran) out",
}
# Where the English has the words on the left, the Korean has one on the right.
TERMS = {
    r"\bphases?\b": "단계",
    r"\bstages?\b": "장면",
    r"\bepochs?\b": "에폭|최대 반복 횟수|더 학습해도",
    r"(?<!--)\btargets?\b": "목푯값",
    r"\bbias(es)?\b": "편향",
    r"\bthresholds?\b": "임계값",
    "learning rate": "학습률",
    "hidden layer": "은닉층",
    "backpropagation": "오류 역전파",
    "self-organizing map": "자기조직화지도",
    r"\bgradient(?! descent)": "기울기",
    "confusion": "혼동 행렬",
    "worksheet": "연습 문제",
    "continue from here": "현재 가중치에서 이어서 학습",
}


def pairs():
    """Each English text, in lower case and without its placeholders, with its Korean."""
    for text, korean in translations().items():
        yield re.sub(r"\{.*?\}", "", text if isinstance(text, str) else text[1]).lower(), korean


@pytest.mark.parametrize(("word", "meaning"), MEANS_ONLY.items())
def test_a_korean_term_means_one_thing(word, meaning):
    assert [ko for en, ko in pairs() if word in ko and not re.search(meaning, en)] == []


@pytest.mark.parametrize(("words", "term"), TERMS.items())
def test_a_term_has_one_translation(words, term):
    assert [ko for en, ko in pairs() if re.search(words, en) and not re.search(term, ko)] == []


def test_no_particle_depends_on_what_fills_a_placeholder():
    """Every {boundary} ends in a consonant: 결정점, 결정 직선, 결정 평면 and 결정 초평면."""
    guessed = r"(?<!\{boundary)\}(</b>|[”’])?(이|가|은|는|을|를|과|와|로|으로)(?![가-힣])"
    both = r"\((이|가|은|는|을|를|과|와|으)\)"
    assert [ko for _en, ko in pairs() if re.search(f"{guessed}|{both}", ko)] == []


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
