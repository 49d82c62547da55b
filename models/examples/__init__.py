"""The Examples menu. Each tab opens on its first. Lessons refer to an example by its name."""

from models.examples import mlp, perceptron, som
from models.examples.example import Example as Example

EXAMPLES = perceptron.EXAMPLES | som.EXAMPLES | mlp.EXAMPLES


def examples_of(model: str) -> list[Example]:
    return [example for example in EXAMPLES.values() if example.model == model]
