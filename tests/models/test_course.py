"""The gallery's questions, its hints, and its search."""

import pytest

from models.examples import EXAMPLES
from models.examples.course import CARDS, COURSE
from models.language import set_language
from models.registry import diagnoses_of
from models.run.clock import END
from models.run.timeline import Timeline
from models.storage.lesson import SHIPPED
from models.storage.search import matches


def test_every_example_and_lesson_has_one_card_with_a_question():
    names = [card.name for cards in COURSE.values() for card in cards]
    assert sorted(names) == sorted([*EXAMPLES, *(file.name for file in SHIPPED)])
    assert all(CARDS[file.name].minutes > 0 for file in SHIPPED)
    assert len({card.question for card in CARDS.values()}) == len(names)
    assert all(card.question.endswith("?") for card in CARDS.values())
    for name in EXAMPLES:
        assert CARDS[name].hint.startswith("Watch ")
        assert "try" in CARDS[name].hint.casefold()


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize(
    ("query", "found", "left_out"),
    [
        ("radius too small", "twisted", "untwisted"),
        ("a radius that starts too small", "twisted", "untwisted"),
        ("one line cannot separate XOR", "xor-fails", "xor-learned"),
        ("linearly separable", "xor-fails", "moons"),
        ("clustering", "three-nodes", "moons"),
        ("군집화", "three-nodes", "moons"),
        ("overfitting", "unseen.lesson", "moons"),
        ("dashed", "moons", "hebb"),  # Only hints have this word.
        ("반경", "twisted", "moons"),
        ("반겨", "twisted", "moons"),  # The last syllable is still being typed.
        ("자기 조직화 지도", "digits", "moons"),
        ("자기조직화지도", "iris-map", "iris-setosa"),
        ("SOM iris", "iris-map", "iris-classes"),
        ("붓꽃", "iris-classes", "moons"),
        ("OR", "or-learned", "xor-fails"),
        ("AND", "hebb", "three-nodes"),
        ("xor", "momentum", "or-learned"),
        ("kmeans", "k-means.lesson", "colours"),
        ("K-Means", "k-means", "colours"),
        ("Colors", "colours", "digits"),
        ("neighbors", "clusters", "moons"),
        ("self-organising", "square", "moons"),
        ("backprop", "backpropagation.lesson", "hebb"),
        ("lesson", "unseen.lesson", "overfitting"),
        ("손으로 만드는 XOR", "xor-weights.lesson", "xor-by-hand"),
        ("challenge", "nand.lesson", "unseen.lesson"),
        ("수업", "unseen.lesson", "overfitting"),
        ("Hebb's", "hebb", "adaline"),
        ("과적합", "overfitting", "moons"),
    ],
)
def test_words_of_either_language_find_a_card(language, query, found, left_out):
    set_language(language)
    assert matches(query) & {found, left_out} == {found}


def test_a_smaller_network_does_better_on_new_data_as_the_hint_proposes():
    assert "1 hidden unit" in CARDS["overfitting"].hint
    experiment = EXAMPLES["overfitting"].open().experiment
    large, small = (
        Timeline(each).seek(END) for each in (experiment, experiment.edited({"hidden": [1]}))
    )
    assert small.test.error < 0.7 * large.test.error


def ending(experiment):
    timeline = Timeline(experiment)
    timeline.findings = timeline.learner.analyse_data()
    frame = timeline.seek(END)
    return " ".join(each.sentence() for each in diagnoses_of(frame, timeline.summary()))


@pytest.mark.parametrize(
    ("name", "words", "change", "lesson"),
    [
        ("iris-setosa", "versicolor", {"positive": "versicolor"}, "No hyperplane"),
        ("adaline", "0.05", {"learning_rate": 0.05}, "too large"),
        ("adaline-or", "0.8", {"learning_rate": 0.8}, "too large"),
        ("xor-learned", "1 hidden unit", {"hidden": [1]}, "wrong"),
        ("xor-hidden", "sigmoid", {"activation": "sigmoid"}, "stuck"),
        ("circles", "2 hidden units", {"hidden": [2]}, "wrong"),
        ("l2-penalty", "penalty of 0", {"l2": 0}, "overfits"),
        ("clusters", "radius of 0", {"radius": 0}, "never win"),
        ("untwisted", "decay of 1", {"radius_decay": 1}, "too wide"),
        ("colours", "radius of 1", {"radius": 1}, "folded"),
        ("fixed-threshold", "0.3", {"learning_rate": 0.3}, "too coarse"),
        ("listed-pulls", "1, 0", {"pulls": [1, 0]}, "never wins"),
    ],
)
def test_what_a_hint_proposes_shows_something_new(name, words, change, lesson):
    experiment = EXAMPLES[name].open().experiment
    assert words in CARDS[name].hint
    assert lesson not in ending(experiment)
    assert lesson in ending(experiment.edited(change))
