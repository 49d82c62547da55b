"""Each tab opens on its first example. Lessons refer to an example by its name."""

from . import mlp, perceptron, som
from .example import Example as Example

EXAMPLES = perceptron.EXAMPLES | som.EXAMPLES | mlp.EXAMPLES


def examples_of(model: str) -> dict[str, Example]:
    return {name: example for name, example in EXAMPLES.items() if example.model == model}
