"""What `import neurochalk` offers: a thin layer on what `run` uses."""

from ..language import set_language
from .estimators import SOM, Network, Perceptron, load

__all__ = ["SOM", "Network", "Perceptron", "load", "set_language"]
