"""Find examples and lessons by words of either language."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from models.data.ready import READY
from models.examples import EXAMPLES
from models.examples.course import COURSE, Card
from models.language import N_, _, in_every_language
from models.storage.lesson import BUILT_IN, localized, title_of

MODEL_TITLES = {"perceptron": N_("Perceptron"), "som": N_("SOM"), "mlp": N_("Hidden layer")}
LESSON = N_("Lesson: {title}")


def lesson_file(name: str) -> Path | None:
    """Return the file of the lesson that a card names, or None if it names an example."""
    return next((file for file in BUILT_IN if file.name == name), None)


def title_of_card(name: str) -> str:
    if file := lesson_file(name):
        return _(LESSON).format(title=localized(title_of(file)))
    return _(EXAMPLES[name].title)


def _plain(text: str) -> str:
    """Even out the spellings. Hangul is split into letters, so a half-typed syllable matches."""
    text = re.sub("(?<=[bl]o)ur", "r", text.replace("organis", "organiz"))
    return unicodedata.normalize("NFKD", text)


@cache
def _words(topic: str, card: Card) -> str:
    texts, titles = [topic, card.question, card.hint or LESSON], []
    if file := lesson_file(card.name):
        title = title_of(file)
        titles = [title] if isinstance(title, str) else list(title.values())
    else:
        example = EXAMPLES[card.name]
        data = [READY[example.data].title] if isinstance(example.data, str) else []
        texts += [example.title, MODEL_TITLES[example.model], *data]
    titles += [each for text in texts for each in in_every_language(text)]
    return _plain("\n".join(titles).replace("{title}", ""))


def _pattern(word: str) -> str:
    """Match the start of an English word, or any part of a Korean one, however it is spaced."""
    letters = list(filter(str.isalnum, _plain(word)))
    if not all(map(str.isascii, letters)):
        return "(?i)" + "[ -]?".join(letters)
    is_gate = word in ("OR", "AND")  # In small letters they are in every other sentence.
    return ("" if is_gate else "(?i)") + r"\b" + "[-']?".join(letters)


def matches(query: str) -> set[str]:
    """Return the names of the cards that have every word of the query."""
    patterns = list(map(_pattern, query.split()))
    return {
        card.name
        for topic, cards in COURSE.items()
        for card in cards
        if all(re.search(pattern, _words(topic, card)) for pattern in patterns)
    }
