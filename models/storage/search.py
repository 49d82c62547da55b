"""Find examples and lessons by words of either language."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from ..data.ready import READY
from ..examples import EXAMPLES
from ..examples.course import CARDS, COURSE, Card
from ..language import N_, _, in_every_language
from .lesson import CHALLENGES, SHIPPED, localized, title_of

KEYWORDS = {
    "perceptron": N_("perceptron, linear separability, classification"),
    "som": N_("SOM, self-organizing map, Kohonen, clustering, unsupervised"),
    "mlp": N_("hidden layer, neural network, backpropagation"),
}
LESSON, CHALLENGE = N_("Lesson: {title}"), N_("Challenge: {title}")


def lesson_file(name: str) -> Path | None:
    """Return the file of the lesson that a card names, or None if it names an example."""
    return next((file for file in SHIPPED if file.name == name), None)


def title_of_card(name: str) -> str:
    if file := lesson_file(name):
        title = _(CHALLENGE if file in CHALLENGES else LESSON).format(
            title=localized(title_of(file))
        )
        length = _("{minutes} min").format(minutes=CARDS[name].minutes)
        return f"{title} · " + length.replace(" ", "\N{NO-BREAK SPACE}")
    return _(EXAMPLES[name].title)


def _plain(text: str) -> str:
    """Even out the spellings. Hangul is split into letters, so a half-typed syllable matches."""
    text = re.sub("(?<=[bl]o)ur", "r", text.replace("organis", "organiz"))
    return unicodedata.normalize("NFKD", text)


@cache
def _titles(file: Path) -> list[str]:
    title = title_of(file)
    return [title] if isinstance(title, str) else [*title.values()]


@cache
def _words(topic: str, card: Card) -> tuple[str, str]:
    """Return what a card is about in every language: without its hint, and with it."""
    texts, titles = [topic, card.question], []
    if file := lesson_file(card.name):
        texts.append(CHALLENGE if file in CHALLENGES else LESSON)
        titles += _titles(file)
    else:
        example = EXAMPLES[card.name]
        data = [READY[example.data].title] if isinstance(example.data, str) else []
        texts += [example.title, KEYWORDS[example.model], *data]
    titles += [each.replace("{title}", "") for text in texts for each in in_every_language(text)]
    about = _plain("\n".join(titles))
    return about, "\n".join(
        [about, *map(_plain, in_every_language(card.hint) if card.hint else ())]
    )


def _pattern(word: str) -> str:
    """Match the stem of an English word, or any part of a Korean one, however it is spaced."""
    letters = "".join(filter(str.isalnum, _plain(word)))
    if not letters.isascii():
        return "(?i)" + "[ -]?".join(letters)
    is_gate = word in ("OR", "AND")  # In small letters they are in every other sentence.
    stem = re.sub("(?i)(?<=.{4})(t?ing|able|ly|ed|s)$", "", letters)
    return ("" if is_gate else "(?i)") + r"\b" + "[-']?".join(stem)


def matches(query: str) -> set[str]:
    """Return the names of the cards that have the most words of the query, and over half of them.

    Hints count only where they give a better match, as they name much in passing.
    """
    for file in CHALLENGES:  # An example with the same words would show the solution.
        if query.strip().casefold() in map(str.casefold, _titles(file)):
            return {file.name}
    patterns = list(map(_pattern, query.split()))
    texts = {card.name: _words(topic, card) for topic, cards in COURSE.items() for card in cards}
    found = [
        {name: sum(bool(re.search(p, both[i])) for p in patterns) for name, both in texts.items()}
        for i in (0, 1)
    ]
    counts = max(found, key=lambda each: max(each.values()))
    best = max(counts.values())
    is_enough = 2 * best > len(patterns) or not patterns
    return {name for name, count in counts.items() if count == best and is_enough}
